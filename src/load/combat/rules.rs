//! A `[combat]` table.

use std::ops::Range;
use std::sync::Arc;

use super::stat::stat;
use crate::error::{Error, Place, Result};
use crate::fingerprint::fingerprint;
use crate::hero::formula::{Fault, Formula, Side, Stats};
use crate::hero::turn::Formulas;
use crate::load::common::profile::Profile;
use crate::load::common::spec::CombatSpec;
use crate::load::common::things::dice;
use crate::load::toml::{Site, Source, Value};
use crate::words::{list, near, quote, suggest};

/// Each formula's key, and what it is if it is not given.
const FORMULAS: [(&str, &str); 5] =
    [("roll", "0"), ("hit", "1"), ("damage", "a.damage"), ("strikes", "1"), ("first", "1")];

#[derive(Debug)]
pub struct Combat {
    /// In the order of `FORMULAS`.
    formulas: Vec<Arc<WrittenFormula>>,
    defaults: Profile,
    /// The stats that any formula of the project or the level names.
    named: Vec<String>,
    /// Alike for two tables only if they say the same.
    pub fingerprint: u128,
}

#[derive(Debug)]
struct WrittenFormula {
    formula: Formula,
    text: String,
    /// Missing for a formula that is not given.
    origin: Option<Origin>,
}

#[derive(Debug)]
struct Origin {
    source: Source,
    span: Option<Range<usize>>,
}

impl Origin {
    /// Where some bytes of the formula `text` stand in the file. Escapes and line ends may leave only the whole to point at.
    fn place(&self, text: &str, bytes: &Range<usize>) -> Place {
        let within = |span: &Range<usize>| self.source.text.get(span.clone())?.find(text).map(|at| span.start + at);
        let exact = self.span.as_ref().and_then(within).map(|start| start + bytes.start..start + bytes.end);
        self.source.place(exact.or(self.span.clone()))
    }
}

impl Combat {
    /// The `[combat]` of the project or level at `site`, over `base`.
    pub fn read(site: Site<'_>, base: Option<&Arc<Self>>) -> Result<Option<Arc<Self>>> {
        let Some(node) = site.node.get("combat") else { return Ok(base.cloned()) };
        let site = Site { node, ..site };
        site.read::<CombatSpec>()?;
        let formula = |(index, (key, default)): (usize, (&'static str, &str))| match (node.get(key), base) {
            (None, Some(base)) => Ok(base.formulas[index].clone()),
            (given, _) => WrittenFormula::read(key, given.map(|node| Site { node, ..site }), default).map(Arc::new),
        };
        let formulas: Vec<Arc<WrittenFormula>> =
            FORMULAS.into_iter().enumerate().map(formula).collect::<Result<_>>()?;
        let defaults = match (node.get("defaults"), base.map(|base| &base.defaults)) {
            (Some(node), base) => Profile::from_toml("defaults", Site { node, ..site }, base)?,
            (None, base) => base.cloned().unwrap_or_default(),
        };
        let own = formulas.iter().flat_map(|written| &written.formula.mentions).map(|mention| mention.stat.clone());
        let named = own.chain(base.iter().flat_map(|base| base.named.clone())).collect();
        let fingerprint =
            fingerprint(&(formulas.iter().map(|written| &written.text).collect::<Vec<_>>(), defaults.fingerprint));
        Ok(Some(Arc::new(Self { formulas, defaults, named, fingerprint })))
    }

    pub fn strike(&self) -> Formulas<'_> {
        let [roll, hit, damage, strikes] = [0, 1, 2, 3].map(|index| &self.formulas[index].formula);
        Formulas { roll, hit, damage, strikes }
    }

    pub fn first(&self) -> &Formula {
        &self.formulas[4].formula
    }

    pub fn named(&self) -> impl Iterator<Item = &str> {
        self.named.iter().map(String::as_str)
    }

    /// The stats that the formulas name and that have a default.
    pub fn defaulted(&self) -> impl Iterator<Item = &str> {
        self.defaults.keys().map(|(key, _)| key).filter(|key| self.named().any(|named| named == *key))
    }

    /// Points into the formula at fault, if it is written anywhere.
    pub fn locate(&self, Fault { key, span, error }: Fault) -> Error {
        let written = self.formulas.iter().find(|written| written.formula.key == key);
        let place = written.and_then(|written| Some(written.origin.as_ref()?.place(&written.text, &span)));
        error.about(format!("`{key}`")).at(place.unwrap_or_default())
    }

    /// Refuses a formula that names `roll` where there is none.
    pub fn check_roll(&self) -> Result<()> {
        for WrittenFormula { formula: Formula { key, roll, .. }, .. } in self.formulas.iter().map(Arc::as_ref) {
            let error = match (*key, &self.formulas[0].origin) {
                ("hit" | "damage", Some(_)) => continue,
                ("hit" | "damage", None) => {
                    Error::invalid("there is no `roll`").fix("add one to [combat], such as roll = \"d20\"")
                }
                _ => Error::invalid("only `hit` and `damage` can name `roll`").fix("write dice of its own here"),
            };
            roll.clone().map_or(Ok(()), |span| Err(self.locate(Fault { key, span, error })))?;
        }
        Ok(())
    }

    /// The stats that `formulas` name of a fighter on that `side`.
    pub fn stats(&self, formulas: &[&Formula], side: Side, fighter: &Profile, rank: usize) -> Result<Stats> {
        let mut stats = Stats::new();
        for (formula, mention) in
            formulas.iter().flat_map(|formula| formula.mentions.iter().map(move |it| (formula, it)))
        {
            if mention.side == side && !stats.contains_key(&mention.stat) {
                let found = [fighter, &self.defaults]
                    .into_iter()
                    .find_map(|profile| profile.stat(&mention.stat, rank, stat).transpose());
                let lacking = || {
                    self.locate(Fault {
                        key: formula.key,
                        span: mention.span.clone(),
                        error: lacking(fighter, &mention.stat),
                    })
                };
                stats.insert(mention.stat.clone(), found.ok_or_else(lacking)??);
            }
        }
        Ok(stats)
    }

    /// Refuses a key in TOML that means nothing.
    pub fn check_keys(combat: Option<&Self>, fighter: &Profile) -> Result<()> {
        let known = || ["hp", "damage", "heal", "drops"].into_iter().chain(combat.into_iter().flat_map(Self::named));
        let Some((key, place)) = fighter.keys().find(|(key, _)| !known().any(|known| known == *key)) else {
            return Ok(());
        };
        let error = Error::invalid(format!("unknown key {}: no formula names it", quote(key)));
        Err(error.or_fix(suggest(key, known().collect::<indexmap::IndexSet<_>>())).at(place()))
    }
}

/// Refuses a row whose hit points, or any stat that it has and the formulas name, cannot be read.
pub fn check_fighter(fighter: &Profile, combat: Option<&Combat>) -> Result<()> {
    fighter.stat("hp", 1, dice)?;
    combat.into_iter().flat_map(Combat::named).try_for_each(|key| fighter.stat(key, 1, stat).map(drop))
}

fn lacking(fighter: &Profile, stat: &str) -> Error {
    if fighter.name.is_empty() {
        return Error::invalid(format!("a fight needs a hero with {}", quote(stat)))
            .fix("add one under [heroes], here or in calibra.toml");
    }
    let headers = fighter.record.iter().flat_map(|record| &record.columns.headers).map(String::as_str);
    let known: Vec<&str> = fighter.keys().map(|(key, _)| key).chain(headers).collect();
    let error = Error::invalid(format!("{} has no {}", quote(&fighter.name), quote(stat)));
    let give = "give it one, or give `defaults` in [combat] one";
    match (near(stat, known.iter().copied()).first(), &fighter.record) {
        (_, Some(record)) if record.columns.find(stat) != Ok(None) => {
            error.fix(format!("its cell at {} is empty: {give}", record.place))
        }
        (Some(nearest), None) => error.fix(format!("did you mean {}?", quote(nearest))),
        (Some(nearest), Some(record)) => {
            let mapping = record.columns.missing(stat, Some(nearest));
            error.fix(format!(
                "did you mean the column {}? If so, name it, or {}",
                quote(nearest),
                mapping.remedy().unwrap_or_default()
            ))
        }
        (None, _) => error.fix(format!("{give}; it has {}", list(known.into_iter().map(quote)))),
    }
}

impl WrittenFormula {
    fn read(key: &'static str, site: Option<Site<'_>>, default: &str) -> Result<Self> {
        let text = match site.map(|site| (site, &site.node.value)) {
            None => default.to_owned(),
            Some((_, Value::Text(text))) => text.clone(),
            Some((_, Value::Integer(number))) => number.to_string(),
            Some((_, Value::Float(number))) => number.to_string(),
            Some((_, Value::Flag(flag))) => u8::from(*flag).to_string(),
            Some((site, _)) => {
                return Err(site.error(format!("`{key}` is not a formula")).fix("write it in \"quotes\""));
            }
        };
        let origin = site.map(|site| Origin { source: site.source.clone(), span: site.node.span.clone() });
        match Formula::parse(key, &text) {
            Ok(formula) => Ok(Self { formula, text, origin }),
            Err(Fault { span, error, .. }) => Err(error
                .about(format!("`{key}`"))
                .at(origin.map(|origin| origin.place(&text, &span)).unwrap_or_default())),
        }
    }
}
