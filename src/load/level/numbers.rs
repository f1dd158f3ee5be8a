//! Numbers that are read as damage or healing although a thing has that number for its name.

use std::collections::BTreeSet;

use crate::dungeon::Cell;
use crate::error::Error;
use crate::level::Puzzle;
use crate::lint::Lint;
use crate::load::common::Loaded;
use crate::load::project::Project;
use crate::load::toml::{Node, Site, Value};

/// A lint for the least such number in the level at `site`, if there is one.
pub fn taken_for_amounts(site: Site<'_>, project: &Project, loaded: &Loaded) -> Option<Error> {
    let own = site.node.entries_of("things");
    let starts_like_a_number = project.things.range("-".to_owned()..":".to_owned()).map(|(name, _)| name);
    let mut names = starts_like_a_number.chain(own.iter().map(|(name, _)| name));
    if !names.any(|name| name.parse::<i64>().is_ok()) {
        return None;
    }
    let mut amounts = BTreeSet::new();
    if let Some(encounters) = site.node.get("encounters") {
        add_bare_numbers(encounters, &mut amounts);
    }
    for (_, level) in &loaded.levels {
        if let Ok(Puzzle::Dungeon(dungeon)) = level.as_ref().map(|level| &level.puzzle) {
            for &packed in &dungeon.map.cells {
                if let Cell::Amount(amount) = Cell::unpack(packed)
                    && amount != 0
                {
                    amounts.insert(amount.into());
                }
            }
        }
    }
    let is_name = |name: &str| project.things.contains_key(name) || own.iter().any(|(own, _)| own == name);
    let number = amounts.into_iter().find(|amount| is_name(&amount.to_string()))?;
    let key = if number < 0 { "damage" } else { "heal" };
    let place = ["encounters", "map", "map_file", "floors"].into_iter().find(|key| site.node.get(key).is_some())?;
    let for_thing = match place {
        "encounters" => format!("write \"{number}\" in quotes"),
        _ => format!("give it a symbol in [legend] that stands for \"{number}\", in quotes"),
    };
    let error = site.get(place).key_error(format!("{number} is read as an amount, but a thing has that name too"));
    Some(
        error
            .fix(format!("for the thing, {for_thing}; for the amount, use {{ {key} = … }}"))
            .linted(Lint::AmbiguousName),
    )
}

fn add_bare_numbers(encounters: &Node, amounts: &mut BTreeSet<i64>) {
    match &encounters.value {
        Value::Integer(number) => _ = amounts.insert(*number),
        Value::Numbers(numbers) => amounts.extend(numbers.iter().map(|&number| i64::from(number))),
        Value::List(items) => {
            for item in items {
                add_bare_numbers(item.get("one_of").unwrap_or(item), amounts);
            }
        }
        _ => {}
    }
}
