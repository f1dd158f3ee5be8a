//! Named enemies and medkits.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::spec::Things;
use crate::error::{Error, Result};
use crate::hero::{Dice, Effect, Scaling};
use crate::load::text::numbers::whole;
use crate::load::toml::Site;
use crate::load::toml::forms::Word;
use crate::words::{quote, suggest};

/// A project's things. One whose row cannot be read is that row's error.
pub type Shared = BTreeMap<String, Result<Effect>>;

/// The things that a level can name, and the mode's percentages. The project's are shared, never copied.
#[derive(Clone, Debug)]
pub struct Vocabulary {
    shared: Arc<Shared>,
    pub scaling: Scaling,
    own: BTreeMap<String, Effect>,
}

impl Vocabulary {
    pub fn new(shared: &Arc<Shared>, scaling: Scaling) -> Self {
        Self { shared: shared.clone(), scaling, own: BTreeMap::new() }
    }

    /// Adds the `[things]` of the level at `site`.
    pub fn with(self, site: Site<'_>, written: &Things) -> Result<Self> {
        Ok(Self { own: things(site, written)?, ..self })
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.shared.keys().chain(self.own.keys()).map(String::as_str)
    }

    /// The thing with this name, if there is one. A level's own override the project's.
    pub fn get(&self, name: &str) -> Option<Result<Effect>> {
        self.own.get(name).cloned().map(Ok).or_else(|| self.shared.get(name).cloned())
    }

    pub fn thing(&self, name: &str) -> Result<Effect> {
        self.get(name).unwrap_or_else(|| {
            let as_dice = name.parse::<Dice>().ok().filter(|dice| !dice.groups.is_empty());
            Err(Error::invalid(format!("there is no thing called {}", quote(name)))
                .fix("describe it under [things], here or in calibra.toml")
                .or_fix(suggest(name, self.names()))
                .or_fix(
                    as_dice.map(|dice| format!("for dice, write {{ damage = \"{dice}\" }} or {{ heal = \"{dice}\" }}")),
                ))
        })
    }
}

/// Whether each name means the same in both, whatever the mode's percentages.
impl PartialEq for Vocabulary {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.shared, &other.shared) && self.own == other.own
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
