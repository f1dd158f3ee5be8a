//! Turns the `[legend]` of a level or a project into meanings, and lets maps look up the level's things.

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexSet;

use super::spec::{LegendSpec, SymbolSpec};
use crate::dungeon::{Action, Feature};
use crate::formula::Stat;
use crate::hero::foes::Fighter;
use crate::hero::ladder::Gain;
use crate::load::combat::{hit_points, stat};
use crate::load::common::profile::Profile;
use crate::load::common::things::{self, Vocabulary, drops_in_vain};
use crate::load::toml::forms::{Shorthand, Word};
use crate::load::toml::{Node, Site, Value};
use crate::maps::{Legend, MarkKind, Meaning, ThingLookup};
use crate::support::error::{Error, Result};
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
        Some(action.map(|action| {
            let drops = if action.is_enemy() { self.drops(name) } else { None };
            Meaning::Thing(Feature { drops, ..Feature::new(name, action) })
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
    if table.keep.is_some() && table.key.is_none() {
        return Err(site.get("keep").key_error("`keep` is only for a key").fix("add `key`, or remove it"));
    }
    let mut meaning = things::only(site, meanings, "`thing`, `damage`, `heal`, `key`, `door`, `portal` and `gain`")?;
    if let Some(colour) = &table.drops {
        match &mut meaning {
            Ok(Meaning::Thing(feature)) if feature.action.is_enemy() => feature.drops = Some(colour.clone()),
            Ok(_) => return Err(drops_in_vain(site)),
            Err(_) => {}
        }
    }
    Ok(meaning)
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
        meanings.push(Ok(Meaning::Mark(MarkKind::Portal(name.clone()))));
    }
    if table.gain.is_some() {
        meanings.push(read_gain(site.get("gain"), vocabulary)?.map(|gain| thing(Action::Gain(gain))));
    }
    if let Some(name) = &table.thing {
        meanings.push(thing_meaning(name, vocabulary).map_err(|error| site.get("thing").blame(error))?);
    }
    Ok(meanings)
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
