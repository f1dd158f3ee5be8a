//! The win chance that a level's required energy or health must secure.

use crate::confidence::Confidence;
use crate::error::Result;
use crate::load::toml::Site;
use crate::load::toml::forms::Number;

/// The confidence of a level with a fight, unless it or its project says otherwise.
const USUAL: f64 = 0.99;

/// A level's confidence, and the table that asks for it.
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
        let (site, confidence) = own.or(shared).unwrap_or((site, if has_fight { USUAL } else { 1.0 }));
        Ok(Self { confidence: Confidence(confidence), site })
    }

    /// Refuses the worst dice if the fight against this `enemy` has none. `unit` is what the level grants.
    pub fn check_endless(&self, enemy: Option<&str>, unit: &str) -> Result<()> {
        enemy.filter(|_| self.confidence.0 >= 1.0).map_or(Ok(()), |name| {
            let cause = format!(
                "no {unit} gives a `confidence` of 1: against {name} the hero may miss for ever, so there are no worst dice"
            );
            Err(self.site.get("confidence").error(cause).fix("ask for less, such as 0.99"))
        })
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
