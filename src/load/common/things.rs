//! Named enemies and medkits.

use std::collections::BTreeMap;

use super::spec::Things;
use crate::error::{Error, Result};
use crate::hero::{Dice, Effect, Scaling};
use crate::load::text::numbers::whole;
use crate::load::toml::Site;
use crate::load::toml::forms::Word;
use crate::words::{quote, suggest};

/// The things that a level can name, and the mode's percentages.
pub struct Vocabulary<'a> {
    shared: &'a BTreeMap<String, Effect>,
    pub scaling: Scaling,
    own: BTreeMap<String, Effect>,
}

impl<'a> Vocabulary<'a> {
    pub fn new(shared: &'a BTreeMap<String, Effect>, scaling: Scaling) -> Self {
        Self { shared, scaling, own: BTreeMap::new() }
    }

    /// Adds the `[things]` of the level at `site`.
    pub fn with(self, site: Site<'_>, written: &Things) -> Result<Self> {
        Ok(Self { own: things(site, written)?, ..self })
    }

    /// Every thing; a level's own come after the project's, which they override.
    pub fn all(&self) -> impl Iterator<Item = (&String, &Effect)> {
        self.shared.iter().chain(&self.own)
    }

    pub fn thing(&self, name: &str) -> Result<&Effect> {
        self.own.get(name).or_else(|| self.shared.get(name)).ok_or_else(|| {
            let as_dice = name.parse::<Dice>().ok().filter(|dice| !dice.groups.is_empty());
            Error::invalid(format!("there is no thing called {}", quote(name)))
                .fix("describe it under [things], here or in calibra.toml")
                .or_fix(suggest(name, self.all().map(|(name, _)| name.as_str())))
                .or_fix(
                    as_dice.map(|dice| format!("for dice, write {{ damage = \"{dice}\" }} or {{ heal = \"{dice}\" }}")),
                )
        })
    }
}

/// The `[things]` of the level or project at `site`.
pub fn things(site: Site<'_>, written: &Things) -> Result<BTreeMap<String, Effect>> {
    let mut things = BTreeMap::new();
    for (name, thing) in written {
        let site = site.get("things").get(name);
        let found = effects(site, thing.damage.as_ref(), thing.heal.as_ref())?;
        things.insert(name.clone(), only(site, found, "`damage` and `heal`")?);
    }
    Ok(things)
}

/// Those of `damage` and `heal` that the table at `site` has.
pub fn effects(site: Site<'_>, damage: Option<&Word>, heal: Option<&Word>) -> Result<Vec<Effect>> {
    let dice = |key, word: &Word| dice(&word.to_string()).map_err(|error| site.get(key).blame(error));
    let damage = damage.map(|word| dice("damage", word).map(Effect::Damage));
    damage.into_iter().chain(heal.map(|word| dice("heal", word).map(Effect::Heal))).collect()
}

/// Dice, or a fixed amount in any spelling of a whole number.
pub fn dice(text: &str) -> Result<Dice> {
    whole(text).map_or_else(|| text.parse(), |number| number.to_string().parse())
}

/// The one choice that the table at `site` made among `keys`.
pub fn only<T>(site: Site<'_>, found: Vec<T>, keys: &str) -> Result<T> {
    let cause = if found.is_empty() { "none" } else { "more than one" };
    let wrong = |_| site.error(format!("this has {cause} of {keys}")).fix("give it exactly one");
    <[T; 1]>::try_from(found).map(|[one]| one).map_err(wrong)
}
