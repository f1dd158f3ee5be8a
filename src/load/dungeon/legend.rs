//! Turns the `[legend]` of a level or a project into meanings, and lets maps look up the level's things.

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexSet;

use super::prices::Price;
use super::spec::{HeadingSpec, LegendSpec, OfferSpec, SymbolSpec};
use crate::dungeon::{Action, Drops, Feature, Heading, Offer};
use crate::formula::Stat;
use crate::hero::foes::Fighter;
use crate::hero::ladder::Gain;
use crate::load::combat::{hit_points, stat};
use crate::load::common::drops;
use crate::load::common::profile::Profile;
use crate::load::common::things::{self, Vocabulary, drops_in_vain};
use crate::load::toml::forms::{Shorthand, Word};
use crate::load::toml::{Node, Site, Value};
use crate::maps::{Legend, MarkKind, Meaning, ThingLookup};
use crate::support::error::{Error, Result};
use crate::support::limits;
use crate::support::words::{did_you_mean, plain_key, quote, suggest};
use crate::text::numbers::amount;

/// A value, or an error that is reported only if a map uses the entry. A project's legend also serves levels that do
/// not, and those must still load. In `Result<IfUsed<T>>`, the outer error is a mistake in the entry itself.
type IfUsed<T> = Result<T>;

const BUILT_IN_WORDS: [(&str, Meaning); 7] = [
    ("wall", Meaning::Wall),
    ("floor", Meaning::Floor),
    ("start", Meaning::Mark(MarkKind::Start)),
    ("goal", Meaning::Mark(MarkKind::Goal)),
    ("scenery", Meaning::Scenery),
    ("up", Meaning::Mark(MarkKind::Up)),
    ("down", Meaning::Mark(MarkKind::Down)),
];

/// Reads the legends of the tables at these sites as one. A later entry replaces an earlier one with the same key.
pub fn read<'a>(
    legends: impl Iterator<Item = (Site<'a>, &'a LegendSpec)>,
    vocabulary: &Arc<Vocabulary>,
) -> Result<Legend> {
    let mut entries = BTreeMap::new();
    for (site, written) in legends {
        for (key, entry) in written {
            let site = site.get("legend").get(key);
            let meaning = match entry {
                Shorthand::Word(word) => word_meaning(word, vocabulary).map_err(|error| site.blame(error))?,
                Shorthand::Table(table) => table_meaning(site, key, table, vocabulary)?,
            };
            entries.insert(key.clone(), meaning);
        }
    }
    let mut legend = Legend::new(entries);
    legend.things = Some(vocabulary.clone());
    Ok(legend)
}

impl ThingLookup for Vocabulary {
    fn meaning(&self, name: &str) -> Option<Result<Meaning>> {
        let action = match self.fighter(name) {
            Some(_) => Ok(Action::Fight(Fighter { thing: name.to_owned(), stats: Vec::new() })),
            None => self.get(name)?.map(Action::Effect),
        };
        Some(action.and_then(|action| {
            let drops = if action.is_enemy() { self.drops(name)? } else { Drops::new() };
            Ok(Meaning::Thing(Feature { drops, ..Feature::new(name, action) }))
        }))
    }

    fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    fn all_names(&self) -> Box<dyn Iterator<Item = &str> + '_> {
        Box::new(self.names())
    }

    fn count(&self) -> usize {
        self.names().size_hint().0
    }

    fn is_left_out(&self, part: &str) -> bool {
        self.lacks(part)
    }

    fn stat_names(&self) -> &[String] {
        self.stats.as_deref().unwrap_or_default()
    }

    fn check_stat(&self, name: &str, value: &str) -> Result<()> {
        if name == "hp" {
            hit_points(value, 100)?;
        } else {
            stat(value)?;
        }
        Ok(())
    }
}

/// The meaning of a thing that an entry names. It is a mistake in the entry if there is no such thing.
fn thing_meaning(name: &str, vocabulary: &Vocabulary) -> Result<IfUsed<Meaning>> {
    match vocabulary.meaning(name) {
        Some(meaning) => Ok(meaning),
        None => Ok(Ok(Meaning::thing(name, Action::Effect(vocabulary.thing(name)?)))),
    }
}

/// The meaning of an entry that is a number, a built-in word or the name of a thing.
fn word_meaning(word: &Word, vocabulary: &Vocabulary) -> Result<IfUsed<Meaning>> {
    if let Some(number) = vocabulary.amount(word) {
        return Ok(Ok(Meaning::Amount(amount(number)?)));
    }
    let name = word.to_string();
    if let Some((built_in, meaning)) = BUILT_IN_WORDS.into_iter().find(|(built_in, _)| *built_in == plain_key(&name)) {
        // A thing may be called `up` or `down`, and then it wins over the stairs.
        let is_thing = matches!(built_in, "up" | "down") && vocabulary.has(&name);
        if !is_thing {
            return Ok(Ok(meaning));
        }
    }
    let nearest_built_in = || did_you_mean(&name, BUILT_IN_WORDS.map(|(word, _)| word));
    thing_meaning(&name, vocabulary).map_err(|error| error.or_fix(nearest_built_in()))
}

/// The meaning of an entry that is a table, such as `{ damage = "d6", drops = "red" }`.
fn table_meaning(site: Site<'_>, key: &str, table: &SymbolSpec, vocabulary: &Vocabulary) -> Result<IfUsed<Meaning>> {
    let meanings = all_meanings(site, key, table, vocabulary)?;
    check_companions(site, table)?;
    let keys = "`thing`, `damage`, `heal`, `key`, `door`, `portal`, `gain`, `one_way` and `shop`";
    let mut meaning = things::only(site, meanings, keys)?;
    if let (Some(count), Ok(Meaning::Thing(feature))) = (table.count, &mut meaning) {
        feature.count = count.0 as u32;
    }
    if table.drops.is_some() {
        let drops = drops::read(site.get("drops"), Drops::new())?;
        match &mut meaning {
            Ok(Meaning::Thing(feature)) if feature.action.is_enemy() => feature.drops = drops,
            Ok(_) => return Err(drops_in_vain(site)),
            Err(_) => {}
        }
    }
    Ok(meaning)
}

/// Refuses a key of an entry that means nothing without another.
fn check_companions(site: Site<'_>, table: &SymbolSpec) -> Result<()> {
    let (key, cause, remedy) = if table.keep.is_some() && table.key.is_none() {
        ("keep", "`keep` is only for a key", "add `key`, or remove it")
    } else if table.count.is_some() && table.key.is_none() && table.door.is_none() {
        ("count", "`count` is only for a key or a door", "remove it; for an enemy's keys, write drops = { gold = 3 }")
    } else if table.count.is_some() && table.keep == Some(true) {
        ("count", "a key that is kept opens every door of its colour, so it has no `count`", "remove one of the two")
    } else if table.exit_only.is_some() && table.portal.is_none() {
        ("exit_only", "`exit_only` is only for a portal", "add `portal`, or remove it")
    } else {
        return Ok(());
    };
    Err(site.get(key).key_error(cause).fix(remedy))
}

/// A meaning for each key of the table that gives one. A sound table has exactly one.
fn all_meanings(
    site: Site<'_>,
    key: &str,
    table: &SymbolSpec,
    vocabulary: &Vocabulary,
) -> Result<Vec<IfUsed<Meaning>>> {
    let thing = |action| Meaning::thing(key, action);
    let mut meanings = Vec::new();
    for effect in things::effects(site, table.damage.as_ref(), table.heal.as_ref())? {
        meanings.push(Ok(thing(Action::Effect(effect))));
    }
    if let Some(colour) = table.key.clone() {
        let action = if table.keep == Some(true) { Action::MasterKey(colour) } else { Action::Key(colour) };
        meanings.push(Ok(thing(action)));
    }
    if let Some(colour) = &table.door {
        meanings.push(Ok(thing(Action::Door(colour.clone()))));
    }
    if let Some(name) = &table.portal {
        let kind = if table.exit_only == Some(true) { MarkKind::PortalExit } else { MarkKind::Portal };
        meanings.push(Ok(Meaning::Mark(kind(name.clone()))));
    }
    if let Some(heading) = table.one_way {
        meanings.push(Ok(Meaning::Mark(MarkKind::OneWay(match heading {
            HeadingSpec::Up => Heading::Up,
            HeadingSpec::Down => Heading::Down,
            HeadingSpec::Left => Heading::Left,
            HeadingSpec::Right => Heading::Right,
        }))));
    }
    if let Some(offers) = &table.shop {
        meanings.push(read_shop(site.get("shop"), offers, vocabulary)?.map(|offers| thing(Action::Shop(offers))));
    }
    if table.gain.is_some() {
        meanings.push(read_gain(site.get("gain"), vocabulary)?.map(|gain| thing(Action::Gain(gain))));
    }
    if let Some(name) = &table.thing {
        meanings.push(thing_meaning(name, vocabulary).map_err(|error| site.get("thing").blame(error))?);
    }
    Ok(meanings)
}

fn read_shop(site: Site<'_>, written: &[OfferSpec], vocabulary: &Vocabulary) -> Result<IfUsed<Vec<Offer>>> {
    if !(1..=limits::OFFERS).contains(&written.len()) {
        let cause = format!("a shop has from 1 offer up to the limit of {}, not {}", limits::OFFERS, written.len());
        return Err(site.error(cause).fix("write shop = [{ cost = { gold = 20 }, heal = 100 }]"));
    }
    let mut offers = Vec::new();
    for (index, offer) in written.iter().enumerate() {
        offers.push(read_offer(site.item(index), offer, vocabulary)?);
    }
    Ok(offers.into_iter().collect())
}

fn read_offer(site: Site<'_>, offer: &OfferSpec, vocabulary: &Vocabulary) -> Result<IfUsed<Offer>> {
    if offer.cost.is_empty() {
        return Err(site.get("cost").error("this offer costs nothing").fix("write cost = { gold = 20 }"));
    }
    let mut cost = Vec::new();
    for (colour, price) in &offer.cost {
        let text = price.to_string();
        Price::parse(&text).map_err(|error| site.get("cost").get(colour).blame(error))?;
        cost.push((colour.clone(), text));
    }
    if offer.count.is_some() && offer.key.is_none() {
        let error = site.get("count").key_error("`count` is only for an offer of a `key`");
        return Err(error.fix("remove it; `max` is the most times that an offer can be bought"));
    }
    let mut wares = Vec::new();
    for effect in things::effects(site, None, offer.heal.as_ref())? {
        wares.push(Ok(Action::Effect(effect)));
    }
    if offer.gain.is_some() {
        wares.push(read_gain(site.get("gain"), vocabulary)?.map(Action::Gain));
    }
    if let Some(colour) = &offer.key {
        wares.push(Ok(Action::Key(colour.clone())));
    }
    let count = offer.count.map_or(1, |count| count.0 as u32);
    let max = offer.max.map(|max| max.0 as u32);
    let action = things::only(site, wares, "`heal`, `gain` and `key`")?;
    Ok(action.map(|action| Offer { cost, ware: Feature { count, ..Feature::new("purchase", action) }, max }))
}

fn read_gain(site: Site<'_>, vocabulary: &Vocabulary) -> Result<IfUsed<Gain>> {
    let is_list = |node: &Node| matches!(node.value, Value::List(_) | Value::Numbers(_));
    if let Some((key, _)) = site.node.entries().iter().find(|(_, node)| is_list(node)) {
        let error = site.get(key).error("a gain cannot be a list");
        return Err(error.fix("write one number: it is the same at every rank"));
    }
    let written = Profile::from_toml("gain", site, None)?;
    let number = |text: &str| match stat(text)? {
        Stat::Number(amount) => Ok(amount),
        Stat::Dice(_) | Stat::Derived(_) => Err(Error::invalid("a gain cannot be dice").fix("write a number")),
    };
    let mut gain = Gain::new();
    for (key, place) in written.keys() {
        if let Some(amount) = written.stat(key, 1, number)? {
            gain.push((key.to_owned(), amount));
        }
        if key == "hp" {
            return Err(Error::invalid("a gain cannot add `hp`").fix("write { heal = … } instead").at(place()));
        }
        if vocabulary.stat_names().iter().all(|stat| stat != key) {
            return Ok(Err(useless_gain(key, vocabulary).at(place())));
        }
    }
    if gain.is_empty() {
        return Err(site.error("this gains nothing").fix("write { attack = 2 }"));
    }
    gain.sort();
    Ok(Ok(gain))
}

fn useless_gain(stat: &str, vocabulary: &Vocabulary) -> Error {
    let known: IndexSet<&str> = vocabulary.stat_names().iter().map(String::as_str).filter(|&it| it != "hp").collect();
    let error = Error::invalid(format!("no formula names {}, so gaining it does nothing", quote(stat)));
    error.fix("add a [combat] table that names it").or_fix(suggest(stat, known))
}
