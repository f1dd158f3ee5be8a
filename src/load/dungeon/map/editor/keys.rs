//! The keys of a legend that match a tile or an object, in the order in which they win.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::label::{Label, Role, Tile};
use crate::error::Result;
use crate::load::dungeon::map::legend::Legend;
use crate::load::dungeon::map::meaning::Meaning;
use crate::load::dungeon::map::pattern::is_same_value;

/// An earlier one wins, and equal ones tie. A bare number is a place among the label's names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// `Name:field=value`, and how many fields.
    Fields(Reverse<usize>, usize),
    /// `Name:value`.
    Value(usize),
    /// `tile:dungeon/107`, then `tile:107`.
    Tile(usize),
    /// `property=value`, and how many properties.
    Property(Reverse<usize>),
    Collision,
    /// A plain name. `Layer:value` is one too, and comes before the layer's other names.
    Plain(Role, usize),
}

pub struct Match {
    pub rank: Rank,
    pub key: String,
    pub meaning: Result<Meaning>,
    /// For a key with one value, the place of the property that has it.
    pub property: Option<usize>,
}

/// A tileset or an auto-layer often has the same name as a layer or a value, and holds more than that. So it does not
/// answer to a name that is `taken` by anything else in the map.
pub fn matches(label: &Label, legend: &Legend, taken: &HashSet<&str>) -> Vec<Match> {
    let mut found = Vec::new();
    let mut offer = |rank, key: &str, meaning: Option<Result<Meaning>>, property| {
        found.extend(meaning.map(|meaning| Match { rank, key: key.to_owned(), meaning, property }));
    };
    let is_free = |role, text: &str| !matches!(role, Role::Tileset | Role::AutoLayer) || !taken.contains(text);
    let names = || label.names.iter().enumerate().filter(|(_, name)| is_free(name.role, &name.text));
    // Nothing but their order in the editor sets tags and terrains apart.
    let place = |at: usize| if matches!(label.names[at].role, Role::Tag | Role::Terrain(_)) { 0 } else { at + 1 };

    for pattern in legend.patterns() {
        let holder = |(field, wanted): &(String, String)| {
            label.properties.iter().position(|property| {
                property.name.trim() == field && property.spellings().any(|value| is_same_value(wanted, value))
            })
        };
        let count = Reverse(pattern.fields.len());
        let rank = match &pattern.name {
            Some(wanted) => names().find(|(_, name)| name.text.trim() == wanted).map(|(at, _)| Rank::Fields(count, at)),
            None => Some(Rank::Property(count)),
        };
        if let Some(rank) = rank.filter(|_| pattern.fields.iter().all(|field| holder(field).is_some())) {
            offer(rank, &pattern.key, legend.entry(&pattern.key), holder(&pattern.fields[0]).filter(|_| count.0 == 1));
        }
    }
    for (at, name) in names() {
        let (text, plain) = (name.text.as_str(), Rank::Plain(name.role, place(at)));
        if !matches!(name.role, Role::Own | Role::Layer) {
            offer(plain, text, legend.entry(text), None);
            continue;
        }
        offer(plain, text, legend.get(text), None);
        let rank = if name.role == Role::Own { Rank::Value(at) } else { Rank::Plain(Role::Layer, 0) };
        for (index, property) in label.properties.iter().enumerate().filter(|(_, property)| !property.is_member) {
            for value in property.spellings().filter(|_| name.role == Role::Own || property.is_from_layer) {
                let key = format!("{text}:{value}");
                offer(rank, &key, legend.get(&key), Some(index));
            }
        }
    }
    if let Some(tile) = &label.tile {
        for (at, key) in tile.keys().iter().enumerate() {
            offer(Rank::Tile(at), key, legend.entry(key), None);
        }
        // The shapes of an object that the legend knows by name are its hit box.
        let is_known = label.is_object && names().any(|(_, name)| name.role == Role::Own && legend.has(&name.text));
        if tile.has_collision && !is_known {
            offer(Rank::Collision, Tile::COLLISION, legend.entry(Tile::COLLISION), None);
        }
    }
    found.sort_by_key(|found| found.rank);
    found
}
