//! Lints about names: those that a level gives and nothing uses, and those that are read as numbers.
//!
//! An unused name is most often a misspelt override, which then changes nothing.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use crate::dungeon::Cell;
use crate::load::common::Loaded;
use crate::load::common::like::base_name;
use crate::load::project::Project;
use crate::load::toml::{Node, Site, Value};
use crate::support::error::Error;
use crate::support::lint::Lint;
use crate::support::words::{did_you_mean, quote, suggest};

/// The level's own things that neither it nor any of its modes uses.
pub fn unused_things(level: Site<'_>, project: &Project, loaded: &Loaded) -> Vec<Error> {
    let things = level.node.entries_of("things");
    unused(level, things.iter().map(|(name, node)| (name.as_str(), node)).collect(), project, loaded)
}

/// The things, resources and heroes that `mode` changes and the level, as `varied` by it, does not use.
pub fn unused_overrides(
    varied: Site<'_>,
    mode: &Node,
    heroes: &[&str],
    project: &Project,
    loaded: &Loaded,
) -> Vec<Error> {
    let overrides = mode.overrides();
    let mut names = Vec::new();
    let mut unknown_heroes = Vec::new();
    for (key, node) in &overrides {
        match key.steps()[..] {
            ["things" | "resources", name, ..] => names.push((name, *node)),
            ["heroes", name, ..] if !heroes.contains(&name) => {
                let cause = format!("this level is not played by a hero called {}", quote(name));
                let error = Site { node, ..varied }.key_error(cause).fix("remove it");
                unknown_heroes.push(error.or_fix(suggest(name, heroes.iter().copied())).linted(Lint::UnusedName));
            }
            _ => {}
        }
    }
    let mut lints = unused(varied, names, project, loaded);
    lints.extend(unknown_heroes);
    lints
}

/// A lint for each of the `names` that the level does not use. Each comes with the value that it is the key of.
fn unused(level: Site<'_>, names: Vec<(&str, &Node)>, project: &Project, loaded: &Loaded) -> Vec<Error> {
    if names.is_empty() || loaded.levels.iter().any(|(_, level)| level.is_err()) {
        return Vec::new();
    }
    let mut used = FxHashSet::default();
    mentions(level.node, &mut used);
    for (name, table) in level.node.entries_of("things") {
        used.extend(base_name(name, table).filter(|base| base != name));
    }
    for dungeon in loaded.dungeons() {
        used.extend(dungeon.map.features.iter().map(|feature| feature.name.as_str()));
        for (_, entry) in project.legend_entries() {
            mentions(entry, &mut used);
        }
    }
    let mut lints = Vec::new();
    for (name, node) in names {
        if !used.contains(name) {
            let nearest = did_you_mean(name, used.iter().copied());
            let error = Site { node, ..level }.key_error(format!("nothing uses {}", quote(name)));
            lints.push(error.fix("use it, or remove it").or_fix(nearest).linted(Lint::UnusedName));
        }
    }
    lints
}

/// Adds the names that `node` refers to: its text, and the resources that its components spend or make.
pub fn mentions<'a>(node: &'a Node, used: &mut FxHashSet<&'a str>) {
    if let Some(text) = node.text() {
        used.insert(text.trim());
    }
    for item in node.items() {
        mentions(item, used);
    }
    for (key, inner) in node.entries() {
        match key.as_str() {
            "name" | "kind" | "meta" | "things" | "lints" | "heroes" | "combat" | "actions" | "conditions"
            | "party" | "rest" => {}
            "cost" | "consumes" | "produces" => used.extend(inner.entries().iter().map(|(name, _)| name.as_str())),
            _ => mentions(inner, used),
        }
    }
}

/// The level's own modes that are a slip away from one of the project's.
pub fn mistyped_modes(level: Site<'_>, project: &Project) -> Vec<Error> {
    let mut lints = Vec::new();
    for (name, node) in level.node.entries_of("modes") {
        if project.modes.contains_key(name) {
            continue;
        }
        let mut unmentioned = project.modes.keys().filter(|mode| level.node.entry_of("modes", mode).is_none());
        if let Some(meant) = unmentioned.find(|mode| is_slip(name, mode)) {
            let error = Site { node, ..level }.key_error(format!("{} is a mode of this level alone", quote(name)));
            lints.push(error.fix(format!("did you mean the project's {}?", quote(meant))).linted(Lint::UnusedName));
        }
    }
    lints
}

fn is_slip(name: &str, meant: &str) -> bool {
    let allowed = if name.len().min(meant.len()) < 6 { 1 } else { 2 };
    name.len().abs_diff(meant.len()) <= 4
        && strsim::damerau_levenshtein(&name.to_lowercase(), &meant.to_lowercase()) <= allowed
}

/// A lint for the least number that is read as damage or healing although a thing has that number for its name.
pub fn name_read_as_amount(level: Site<'_>, project: &Project, loaded: &Loaded) -> Option<Error> {
    if !has_number_for_name(level.node, project) {
        return None;
    }
    let is_name = |name: &str| project.things.contains_key(name) || level.node.entry_of("things", name).is_some();
    let number = bare_amounts(level.node, loaded).into_iter().find(|amount| is_name(&amount.to_string()))?;
    let place = ["encounters", "map", "map_file", "floors"].into_iter().find(|key| level.node.get(key).is_some())?;
    let for_thing = match place {
        "encounters" => format!("write \"{number}\" in quotes"),
        _ => format!("give it a symbol in [legend] that stands for \"{number}\", in quotes"),
    };
    let key = if number < 0 { "damage" } else { "heal" };
    let remedy = format!("for the thing, {for_thing}; for the amount, use {{ {key} = … }}");
    let error = level.get(place).key_error(format!("{number} is read as an amount, but a thing has that name too"));
    Some(error.fix(remedy).linted(Lint::AmbiguousName))
}

fn has_number_for_name(level: &Node, project: &Project) -> bool {
    // The project's things may be thousands. They are sorted, and these are the ones that start with `-` or a digit.
    let shared = project.things.range("-".to_owned()..":".to_owned()).map(|(name, _)| name);
    let own = level.entries_of("things").iter().map(|(name, _)| name);
    shared.chain(own).any(|name| name.parse::<i64>().is_ok())
}

/// The bare numbers among the level's encounters, and in its maps.
fn bare_amounts(level: &Node, loaded: &Loaded) -> BTreeSet<i64> {
    let mut amounts = BTreeSet::new();
    if let Some(encounters) = level.get("encounters") {
        add_bare_numbers(encounters, &mut amounts);
    }
    for dungeon in loaded.dungeons() {
        for &packed in &dungeon.map.cells {
            if let Cell::Amount(amount) = Cell::unpack(packed)
                && amount != 0
            {
                amounts.insert(amount.into());
            }
        }
    }
    amounts
}

fn add_bare_numbers(encounters: &Node, amounts: &mut BTreeSet<i64>) {
    match &encounters.value {
        Value::Integer(number) => {
            amounts.insert(*number);
        }
        Value::Numbers(numbers) => amounts.extend(numbers.iter().map(|&number| i64::from(number))),
        Value::List(items) => {
            for item in items {
                add_bare_numbers(item.get("one_of").unwrap_or(item), amounts);
            }
        }
        _ => {}
    }
}
