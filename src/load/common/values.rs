//! Single values that mean the same wherever they are written: amounts, paths, `confidence` and `[lints]`.

use std::path::{Path, PathBuf};

use super::spec::{LintsSpec, SeveritySpec};
use crate::load::toml::Site;
use crate::load::toml::forms::Number;
use crate::result::confidence::Confidence;
use crate::support::error::{Error, Result};
use crate::support::limits;
use crate::support::lint::{Lint, Policy, Severity};
use crate::support::paths::absolute;
use crate::support::words::{did_you_mean, plain_key, quote, suggest};
use crate::text::{disk, workbook};

/// Refuses a level whose changes to energy or health could add up to more than a grant can hold.
pub fn check_total(changes: impl Iterator<Item = i64>) -> Result<()> {
    if changes.map(|change| i128::from(change.abs())).sum::<i128>() < limits::GRANT.into() {
        return Ok(());
    }
    Err(Error::invalid(format!("the amounts in this level add up past the limit of {}", limits::GRANT))
        .fix("use smaller ones"))
}

/// The path that the `text` at `site` names, from that file's folder. Backslashes part folders.
pub fn named_path(site: Site<'_>, text: &str) -> PathBuf {
    // In "maps\tower.csv", TOML has read a tab, so the path is taken as it was typed.
    let typed = match site.spelling() {
        Some(spelling) if text.contains(char::is_control) => spelling.trim_matches('"'),
        _ => text,
    };
    let text = typed.replace('\\', "/");
    let path = site.source.path.parent().unwrap_or(Path::new("")).join(text.trim());
    if path.as_os_str().is_empty() { ".".into() } else { path }
}

/// Like [`named_path`], for a file that must exist.
pub fn existing_file(site: Site<'_>, text: &str) -> Result<PathBuf> {
    existing(site, text, named_path(site, text))
}

/// Like [`existing_file`], for a path that may end in a workbook's sheet, as `game.xlsx#Monsters` does.
pub fn existing_file_and_sheet(site: Site<'_>, text: &str) -> Result<(PathBuf, Option<String>)> {
    let (path, sheet) = workbook::split_sheet(&named_path(site, text));
    Ok((existing(site, text, path)?, sheet))
}

fn existing(site: Site<'_>, text: &str, path: PathBuf) -> Result<PathBuf> {
    if disk::is_file(&path) {
        return Ok(path);
    }
    let siblings = absolute(&path).parent().and_then(|folder| disk::list(folder).ok()).unwrap_or_default();
    let siblings: Vec<String> = siblings.iter().map(|(name, _)| name.to_string_lossy().into_owned()).collect();
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let nearest = did_you_mean(&name, siblings.iter().map(String::as_str));
    let error = site.error(format!("there is no file {}", quote(text)));
    Err(error.fix("write its path from the folder of this file").or_fix(nearest))
}

/// The confidence of a level with a fight, unless it or its project says otherwise.
const USUAL_CONFIDENCE: f64 = 0.99;

/// The win chance that a level's required energy or health must secure, and the table that asks for it.
pub struct Asked<'a> {
    pub confidence: Confidence,
    site: Site<'a>,
}

impl<'a> Asked<'a> {
    /// What the level at `site` has `written`, or else what the project has, or else the usual.
    pub fn new(
        site: Site<'a>,
        written: Option<Number>,
        shared: Option<(Site<'a>, f64)>,
        has_fight: bool,
    ) -> Result<Self> {
        let own = confidence(site, written)?.map(|confidence| (site, confidence));
        let (site, confidence) = own.or(shared).unwrap_or((site, if has_fight { USUAL_CONFIDENCE } else { 1.0 }));
        Ok(Self { confidence: Confidence(confidence), site })
    }

    /// Refuses the worst dice if the fight against this `enemy` has none. `unit` is what the level grants.
    pub fn check_endless(&self, enemy: Option<&str>, unit: &str) -> Result<()> {
        if let Some(name) = enemy
            && self.confidence.0 >= 1.0
        {
            let cause = format!(
                "no {unit} gives a `confidence` of 1: against {name} the hero may miss for ever, so there are no worst dice"
            );
            return Err(self.site.get("confidence").error(cause).fix("ask for less, such as 0.99"));
        }
        Ok(())
    }
}

/// The `confidence` of the level or project at `site`.
pub fn confidence(site: Site<'_>, written: Option<Number>) -> Result<Option<f64>> {
    match written {
        None => Ok(None),
        Some(Number(chance @ (1e-9..=0.999_999_999 | 1.0))) => Ok(Some(chance)),
        Some(_) => {
            let error = site.get("confidence").error("a `confidence` is above 0 and at most 1, to nine decimals");
            Err(error.fix("write 95% as 0.95"))
        }
    }
}

/// `policy`, with what the table at `site` says over it.
pub fn policy(site: Site<'_>, mut policy: Policy) -> Result<Policy> {
    let Some(site) = site.find("lints") else { return Ok(policy) };
    for (code, severity) in site.read::<LintsSpec>()?.0 {
        let lint = Lint::ALL.iter().find(|lint| lint.as_str() == plain_key(&code)).ok_or_else(|| {
            let error = site.get(&code).key_error(format!("there is no lint called {}", quote(&code)));
            error.or_fix(suggest(&code, Lint::ALL.iter().map(|lint| lint.as_str())))
        })?;
        let severity = match severity {
            SeveritySpec::Allow => Severity::Allow,
            SeveritySpec::Warn => Severity::Warn,
            SeveritySpec::Deny => Severity::Deny,
        };
        policy.set(*lint, severity);
    }
    Ok(policy)
}
