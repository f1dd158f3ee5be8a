//! One entry of a legend, to its meaning.
//!
//! The outer error is a mistake in the entry. The inner is for a map that has the symbol, since a project's legend also
//! serves levels that do not.

use super::meaning::{Meaning, Sign};
use crate::dungeon::{Action, Feature};
use crate::error::{Error, Result};
use crate::hero::foes::Fighter;
use crate::hero::formula::Stat;
use crate::hero::ladder::Gain;
use crate::load::combat::stat;
use crate::load::common::amount;
use crate::load::common::profile::Profile;
use crate::load::common::things::{self, Vocabulary, drops_in_vain};
use crate::load::dungeon::spec::SymbolSpec;
use crate::load::toml::forms::{Shorthand, Word};
use crate::load::toml::{Node, Site, Value};
use crate::words::{did_you_mean, plain_key, quote, suggest};

pub fn meaning(
    site: Site<'_>,
    symbol: &str,
    entry: &Shorthand<SymbolSpec>,
    vocabulary: &Vocabulary,
) -> Result<Result<Meaning>> {
    match entry {
        Shorthand::Word(word) => named(word, vocabulary).map_err(|error| site.blame(error)),
        Shorthand::Table(table) => described(site, symbol, table, vocabulary),
    }
}

/// The thing with this name, if there is one.
pub fn thing(name: &str, vocabulary: &Vocabulary) -> Option<Result<Meaning>> {
    let action = match vocabulary.fighter(name) {
        Some(_) => Ok(Action::Fight(Fighter { thing: name.to_owned(), stats: Vec::new() })),
        None => vocabulary.get(name)?.map(Action::Effect),
    };
    let drops = |action: &Action| vocabulary.drops(name).filter(|_| action.is_enemy());
    Some(action.map(|action| Meaning::Thing(Feature { drops: drops(&action), ..Feature::new(name, action) })))
}

fn existing_thing(name: &str, vocabulary: &Vocabulary) -> Result<Result<Meaning>> {
    let missing = || vocabulary.thing(name).map(|effect| Ok(Meaning::acts(name, Action::Effect(effect))));
    thing(name, vocabulary).map_or_else(missing, Ok)
}

fn named(word: &Word, vocabulary: &Vocabulary) -> Result<Result<Meaning>> {
    let built_in = [
        ("wall", Meaning::Wall),
        ("floor", Meaning::Floor),
        ("start", Meaning::Mark(Sign::Start)),
        ("goal", Meaning::Mark(Sign::Goal)),
        ("scenery", Meaning::Scenery),
        ("up", Meaning::Mark(Sign::Up)),
        ("down", Meaning::Mark(Sign::Down)),
    ];
    if let Some(number) = vocabulary.amount(word) {
        return amount(number).map(|amount| Ok(Meaning::Amount(amount)));
    }
    let name = word.to_string();
    match built_in.iter().find(|(built_in, _)| *built_in == plain_key(&name)) {
        Some(("up" | "down", _)) if vocabulary.get(&name).is_some() => {}
        Some((_, meaning)) => return Ok(Ok(meaning.clone())),
        None => {}
    }
    let nearest = || did_you_mean(&name, built_in.map(|(word, _)| word));
    existing_thing(&name, vocabulary).map_err(|error| error.or_fix(nearest()))
}

fn described(site: Site<'_>, symbol: &str, table: &SymbolSpec, vocabulary: &Vocabulary) -> Result<Result<Meaning>> {
    let effects = things::effects(site, table.damage.as_ref(), table.heal.as_ref())?.into_iter().map(Action::Effect);
    let key = table.key.clone().map(if table.keep == Some(true) { Action::MasterKey } else { Action::Key });
    let actions = effects.chain(key).chain(table.door.clone().map(Action::Door));
    let mut found: Vec<_> = actions.map(|action| Ok(Meaning::acts(symbol, action))).collect();
    found.extend(table.portal.clone().map(|name| Ok(Meaning::Mark(Sign::Portal(name)))));
    if table.gain.is_some() {
        found.push(gain(site.get("gain"), vocabulary)?.map(|gain| Meaning::acts(symbol, Action::Gain(gain))));
    }
    if let Some(name) = &table.thing {
        found.push(existing_thing(name, vocabulary).map_err(|error| site.get("thing").blame(error))?);
    }
    if table.keep.is_some() && table.key.is_none() {
        return Err(site.get("keep").key_error("`keep` is only for a key").fix("add `key`, or remove it"));
    }
    match (things::only(site, found, "`thing`, `damage`, `heal`, `key`, `door`, `portal` and `gain`")?, &table.drops) {
        (Ok(Meaning::Thing(feature)), Some(colour)) if feature.action.is_enemy() => {
            Ok(Ok(Meaning::Thing(Feature { drops: Some(colour.clone()), ..feature })))
        }
        (Ok(_), Some(_)) => Err(drops_in_vain(site)),
        (meaning, _) => Ok(meaning),
    }
}

fn gain(site: Site<'_>, vocabulary: &Vocabulary) -> Result<Result<Gain>> {
    let is_list = |node: &Node| matches!(node.value, Value::List(_) | Value::Numbers(_));
    if let Some((key, _)) = site.node.entries().iter().find(|(_, node)| is_list(node)) {
        return Err(site
            .get(key)
            .error("a gain cannot be a list")
            .fix("write one number: it is the same at every rank"));
    }
    let (written, mut gain) = (Profile::from_toml("gain", site, None)?, Gain::new());
    let stats = || vocabulary.stats.iter().flatten().map(String::as_str).filter(|&stat| stat != "hp");
    for (key, place) in written.keys() {
        let amount = |text: &str| match stat(text)? {
            Stat::Number(amount) => Ok(amount),
            Stat::Dice(_) => Err(Error::invalid("a gain cannot be dice").fix("write a number")),
        };
        gain.extend(written.stat(key, 1, amount)?.map(|amount| (key.to_owned(), amount)));
        if key == "hp" {
            return Err(Error::invalid("a gain cannot add `hp`").fix("write { heal = … } instead").at(place()));
        } else if stats().all(|stat| stat != key) {
            let error = Error::invalid(format!("no formula names {}, so gaining it does nothing", quote(key)));
            let known: indexmap::IndexSet<&str> = stats().collect();
            return Ok(Err(error.fix("add a [combat] table that names it").or_fix(suggest(key, known)).at(place())));
        }
    }
    gain.sort();
    if gain.is_empty() { Err(site.error("this gains nothing").fix("write { attack = 2 }")) } else { Ok(Ok(gain)) }
}
