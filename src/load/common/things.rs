//! Named enemies and medkits.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::profile::{PATCH, Profile};
use super::spec::{EffectSpec, Things};
use crate::error::{Error, Result};
use crate::hero::{Dice, Effect, Scaling};
use crate::load::text::numbers::whole;
use crate::load::toml::Site;
use crate::load::toml::forms::Word;
use crate::words::{quote, suggest};

/// A project's things.
pub type Shared = BTreeMap<String, Described>;

#[derive(Clone, Debug)]
pub struct Described {
    /// What it does where it does not fight; or why that cannot be read.
    pub effect: Result<Effect>,
    /// Its stats, if it has `hp` or is a row of a table.
    pub profile: Option<Arc<Profile>>,
    pub has_hp: bool,
    /// The colour of the key that beating it gives.
    pub drops: Option<String>,
}

impl PartialEq for Described {
    fn eq(&self, other: &Self) -> bool {
        (&self.effect, self.has_hp, &self.drops) == (&other.effect, other.has_hp, &other.drops)
    }
}

/// The things that a level can name, and the mode's percentages. The project's are shared, never copied.
#[derive(Clone, Debug)]
pub struct Vocabulary {
    shared: Arc<Shared>,
    pub scaling: Scaling,
    /// Under `[combat]`: `hp`, and the stats that its formulas name.
    pub stats: Option<Vec<String>>,
    /// The thing or legend entry that is to be nothing.
    pub without: Option<Arc<str>>,
    own: Shared,
}

impl Vocabulary {
    pub fn new(shared: &Arc<Shared>, scaling: Scaling) -> Self {
        Self { shared: shared.clone(), scaling, stats: None, without: None, own: Shared::new() }
    }

    /// Adds the `[things]` of the level at `site`.
    pub fn with(self, site: Site<'_>, written: &Things) -> Result<Self> {
        let own = things(site, written, &self.shared)?;
        own.values()
            .filter(|_| self.stats.is_none())
            .try_for_each(|thing| thing.effect.as_ref().map(drop).map_err(Error::clone))?;
        Ok(Self { own, ..self })
    }

    pub fn lacks(&self, name: &str) -> bool {
        self.without.as_deref() == Some(name)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.shared.keys().chain(self.own.keys()).map(String::as_str)
    }

    /// A level's own things override the project's.
    fn described(&self, name: &str) -> Option<&Described> {
        self.own.get(name).or_else(|| self.shared.get(name))
    }

    /// The stats of the thing with this name, if it fights.
    pub fn fighter(&self, name: &str) -> Option<&Profile> {
        self.described(name).filter(|thing| self.stats.is_some() && thing.has_hp)?.profile.as_deref()
    }

    /// The amount that `word` stands for. A number in quotes is a name if a thing has that name.
    pub fn amount(&self, word: &Word) -> Option<i64> {
        match word {
            Word::Text(name) if self.described(name).is_some() => None,
            _ => word.number(),
        }
    }

    pub fn own_fighters(&self) -> impl Iterator<Item = &Profile> {
        self.own.values().filter_map(|thing| thing.profile.as_deref())
    }

    pub fn drops(&self, name: &str) -> Option<String> {
        self.described(name)?.drops.clone()
    }

    /// What the thing with this name does where it does not fight, if there is one.
    pub fn get(&self, name: &str) -> Option<Result<Effect>> {
        self.described(name).map(|thing| thing.effect.clone())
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
        Arc::ptr_eq(&self.shared, &other.shared)
            && (&self.own, &self.stats, &self.without) == (&other.own, &other.stats, &other.without)
    }
}

/// The `[things]` of the level or project at `site`. Some may be patches to things in `shared`.
pub fn things(site: Site<'_>, written: &Things, shared: &Shared) -> Result<Shared> {
    let entries = site.get("things").node.entries().iter().filter(|_| !written.is_empty());
    entries.map(|(name, node)| Ok((name.clone(), describe(name, Site { node, ..site }, shared)?))).collect()
}

fn describe(name: &str, site: Site<'_>, shared: &Shared) -> Result<Described> {
    let base = shared.get(name).filter(|_| site.node.get(PATCH).is_some());
    if site.node.get("hp").is_some() || base.is_some_and(|base| base.has_hp) {
        let profile = Profile::from_toml(name, site, base.and_then(|base| base.profile.as_deref()))?;
        let error =
            site.get("hp").key_error(format!("unknown key `hp`: {} can only fight under [combat]", quote(name)));
        let effect = Err(error.fix("add a [combat] table, which may be empty; or give it only `damage` or `heal`"));
        let own = site.node.get("drops").map(|_| site.get("drops").read()).transpose()?;
        let drops = own.or_else(|| base?.drops.clone());
        return Ok(Described { effect, profile: Some(profile.into()), has_hp: true, drops });
    }
    let thing: EffectSpec = site.read().map_err(|error| {
        let is_stat = error.remedy().is_some_and(|remedy| remedy.starts_with("use one of"));
        error.or_fix(is_stat.then_some("use `damage` or `heal`; only a thing with `hp` has other stats"))
    })?;
    let found = effects(site, thing.damage.as_ref(), thing.heal.as_ref())?;
    let effect = only(site, found, "`damage` and `heal`")?;
    if thing.drops.is_some() && matches!(effect, Effect::Heal(_)) {
        return Err(drops_in_vain(site));
    }
    Ok(Described { effect: Ok(effect), profile: None, has_hp: false, drops: thing.drops })
}

pub fn drops_in_vain(site: Site<'_>) -> Error {
    site.get("drops").key_error("only an enemy `drops` a key").fix("remove it, and put the key in a cell of its own")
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
