//! Named enemies and medkits.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use indexmap::IndexSet;

use super::drops;
use super::like::{self, LIKE, PATCH, base_name};
use super::profile::Profile;
use super::spec::{EffectSpec, Things};
use crate::dungeon::Drops;
use crate::formula::Dice;
use crate::hero::{Effect, Scaling};
use crate::load::toml::Site;
use crate::load::toml::forms::Word;
use crate::support::error::{Error, Result};
use crate::support::limits;
use crate::support::words::{quote, suggest};
use crate::text::numbers::dice;

/// A project's things.
pub type Shared = BTreeMap<String, Described>;

#[derive(Clone, Debug)]
pub struct Described {
    /// What it does where it does not fight; or why that cannot be read.
    pub effect: Result<Effect>,
    /// Its stats, if it has `hp` or is a row of a table.
    pub profile: Option<Arc<Profile>>,
    pub has_hp: bool,
    /// The keys that beating it gives; or why they cannot be read.
    pub drops: Result<Drops>,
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
        // Without `[combat]`, each thing must have a plain effect, whether or not it is used.
        if self.stats.is_none()
            && let Some(error) = own.values().find_map(|thing| thing.effect.as_ref().err())
        {
            return Err(error.clone());
        }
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
        self.own.values().filter(|thing| thing.has_hp).filter_map(|thing| thing.profile.as_deref())
    }

    pub fn drops(&self, name: &str) -> Result<Drops> {
        self.described(name).map_or(Ok(Drops::new()), |thing| thing.drops.clone())
    }

    /// What the thing with this name does where it does not fight, if there is one.
    pub fn get(&self, name: &str) -> Option<Result<Effect>> {
        self.described(name).map(|thing| thing.effect.clone())
    }

    pub fn thing(&self, name: &str) -> Result<Effect> {
        if let Some(effect) = self.get(name) {
            return effect;
        }
        let error = Error::invalid(format!("there is no thing called {}", quote(name)));
        match name.parse::<Dice>() {
            Ok(dice) if !dice.groups.is_empty() => {
                Err(error.fix(format!("for dice, write {{ damage = \"{dice}\" }} or {{ heal = \"{dice}\" }}")))
            }
            _ => Err(error
                .fix("describe it under [things], here or in calibra.toml")
                .or_fix(suggest(name, self.names()))),
        }
    }
}

/// Whether each name means the same in both, whatever the mode's percentages.
impl PartialEq for Vocabulary {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.shared, &other.shared)
            && (&self.own, &self.stats, &self.without) == (&other.own, &other.stats, &other.without)
    }
}

/// The `[things]` of the level or project at `site`. Each may be like another of them, or like one in `shared`.
pub fn things(site: Site<'_>, written: &Things, shared: &Shared) -> Result<Shared> {
    if written.is_empty() {
        return Ok(Shared::new());
    }
    let entries = site.node.entries_of("things");
    let tables: Tables<'_> = entries.iter().map(|(name, node)| (name.as_str(), Site { node, ..site })).collect();
    let mut things = Shared::new();
    for (name, _) in entries {
        for name in own_bases(name, &tables)?.into_iter().rev() {
            if !things.contains_key(name) {
                let thing = describe(name, tables[name], base(name, &tables, &things, shared)?)?;
                things.insert(name.to_owned(), thing);
            }
        }
    }
    Ok(things)
}

/// The tables under one file's `[things]`, by name.
type Tables<'a> = HashMap<&'a str, Site<'a>>;

/// The thing with this name, the one that it is like, and so on, as far as they are in `tables`.
fn own_bases<'a>(mut name: &'a str, tables: &Tables<'a>) -> Result<IndexSet<&'a str>> {
    let mut names = IndexSet::from([name]);
    while let Some(base) = base_name(name, tables[name].node)
        && base != name
        && tables.contains_key(base)
    {
        let site = tables[name].get(LIKE);
        if !names.insert(base) {
            let cause = format!("{} is like {}, which leads back to it", quote(name), quote(base));
            return Err(site.error(cause).fix("describe one of them without `like`"));
        }
        if names.len() > limits::LIKE_CHAIN {
            let cause = format!("this chain of `like` is past the limit of {} things", limits::LIKE_CHAIN);
            return Err(site.error(cause).fix("name the first thing of the chain"));
        }
        name = base;
    }
    Ok(names)
}

/// The thing that the one with this name starts from. If that is in `tables`, it is among the `own` ones already.
fn base<'a>(name: &str, tables: &Tables<'_>, own: &'a Shared, shared: &'a Shared) -> Result<Option<&'a Described>> {
    let site = tables[name];
    let Some(wanted) = base_name(name, site.node) else { return Ok(None) };
    let found = own.get(wanted).or_else(|| shared.get(wanted));
    if found.is_some() || like::is_stat(site.node) {
        return Ok(found);
    }
    let others = shared.keys().map(String::as_str).chain(tables.keys().copied()).filter(|&other| other != name);
    let mut others: Vec<&str> = others.collect();
    others.sort_unstable();
    let other = if wanted == name { "other " } else { "" };
    let error = site.get(LIKE).error(format!("there is no {other}thing called {}", quote(wanted)));
    Err(error.fix("describe it under [things], or remove `like`").or_fix(suggest(wanted, others)))
}

fn describe(name: &str, site: Site<'_>, base: Option<&Described>) -> Result<Described> {
    let fights = site.node.get("hp").is_some() || base.is_some_and(|base| base.has_hp);
    if fights { describe_fighter(name, site, base) } else { describe_effect(name, site, base) }
}

/// The stats of `base`, with the keys of the table at `site` over them.
fn changed_profile(name: &str, site: Site<'_>, base: &Described) -> Result<Profile> {
    let profile = match (&base.profile, &base.effect) {
        (Some(profile), _) => Profile::from_toml(name, site, Some(profile))?,
        (None, Ok(effect)) => {
            let amount = Profile::default().with_stats(&[(effect.key().to_owned(), effect.dice().to_string())]);
            Profile::from_toml(name, site, Some(&amount))?
        }
        (None, Err(error)) => return Err(error.clone()),
    };
    // A patch does not say `like`, so there it can only be a stat.
    Ok(if site.node.get(PATCH).is_some() { profile } else { profile.without(LIKE) })
}

/// A thing with `hp`.
fn describe_fighter(name: &str, site: Site<'_>, base: Option<&Described>) -> Result<Described> {
    let profile = match base {
        Some(base) => changed_profile(name, site, base)?,
        None => Profile::from_toml(name, site, None)?,
    };
    let effect = match base {
        // Without `[combat]`, a row of a table does its damage although it has hit points.
        Some(base) if profile.record.is_some() => changed_effect(site, base),
        _ => {
            let cause = format!("unknown key `hp`: {} can only fight under [combat]", quote(name));
            let remedy = "add a [combat] table, which may be empty; or give it only `damage` or `heal`";
            Err(site.get("hp").key_error(cause).fix(remedy))
        }
    };
    let drops = changed_drops(site, base)?;
    Ok(Described { effect, profile: Some(profile.into()), has_hp: true, drops })
}

/// A thing that only hurts or heals.
fn describe_effect(name: &str, site: Site<'_>, base: Option<&Described>) -> Result<Described> {
    let thing: EffectSpec = site.read().map_err(|error| {
        let is_stat = error.remedy().is_some_and(|remedy| remedy.starts_with("use one of"));
        if is_stat { error.fix("use `damage` or `heal`; only a thing with `hp` has other stats") } else { error }
    })?;
    let effect = match base {
        Some(base) => changed_effect(site, base)?,
        None if site.find(LIKE).is_some() => {
            return Err(site.get(LIKE).error("`like` takes the name of a thing").fix("write the name in \"quotes\""));
        }
        None => only(site, effects(site, thing.damage.as_ref(), thing.heal.as_ref())?, "`damage` and `heal`")?,
    };
    if thing.drops.is_some() && matches!(effect, Effect::Heal(_)) {
        return Err(drops_in_vain(site));
    }
    let profile = match base {
        // A row keeps its other columns, for a thing that is like this one and has `hp`.
        Some(base) if base.profile.is_some() => Some(changed_profile(name, site, base)?.into()),
        _ => None,
    };
    let drops = changed_drops(site, base)?;
    Ok(Described { effect: Ok(effect), profile, has_hp: false, drops })
}

/// What the table at `site` drops, or else its `base`. A patch changes only the colours that it names. The outer error
/// is a mistake in the table itself.
fn changed_drops(site: Site<'_>, base: Option<&Described>) -> Result<Result<Drops>> {
    let inherited = base.map_or(Ok(Drops::new()), |base| base.drops.clone());
    let Some(written) = site.find("drops") else { return Ok(inherited) };
    let kept = if site.node.get(PATCH).is_some() { inherited.unwrap_or_default() } else { Drops::new() };
    drops::read(written, kept).map(Ok)
}

/// What `base` does, with the amount that the table at `site` gives, if it gives one.
fn changed_effect(site: Site<'_>, base: &Described) -> Result<Effect> {
    let word = |key| site.find(key).map(Site::read::<Word>).transpose();
    let found = effects(site, word("damage")?.as_ref(), word("heal")?.as_ref())?;
    if found.is_empty() {
        return base.effect.clone();
    }
    let effect = only(site, found, "`damage` and `heal`")?;
    match &base.effect {
        Ok(old) if old.key() != effect.key() && *old.dice() != Dice::fixed(0) => {
            let cause = format!("the thing that this is like has `{}`, so this would have both", old.key());
            Err(site.get(effect.key()).key_error(cause).fix("remove `like`"))
        }
        _ => Ok(effect),
    }
}

pub fn drops_in_vain(site: Site<'_>) -> Error {
    site.get("drops").key_error("only an enemy `drops` a key").fix("remove it, and put the key in a cell of its own")
}

/// Those of `damage` and `heal` that the table at `site` has.
pub fn effects(site: Site<'_>, damage: Option<&Word>, heal: Option<&Word>) -> Result<Vec<Effect>> {
    let dice = |key, word: &Word| dice(&word.to_string()).map_err(|error| site.get(key).blame(error));
    let mut effects = Vec::new();
    if let Some(word) = damage {
        effects.push(Effect::Damage(dice("damage", word)?));
    }
    if let Some(word) = heal {
        effects.push(Effect::Heal(dice("heal", word)?));
    }
    Ok(effects)
}

/// The one choice that the table at `site` made among `keys`.
pub fn only<T>(site: Site<'_>, found: Vec<T>, keys: &str) -> Result<T> {
    let cause = if found.is_empty() { "none" } else { "more than one" };
    let wrong = |_| site.error(format!("this has {cause} of {keys}")).fix("give it exactly one");
    <[T; 1]>::try_from(found).map(|[one]| one).map_err(wrong)
}
