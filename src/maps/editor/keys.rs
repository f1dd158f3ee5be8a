//! The keys by which a legend can name a tile or an object: those that a given legend has, and all that it could have.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::label::{Label, Name, Property, Role, Tile};
use crate::maps::guess::{self, Guess, RankedGuess};
use crate::maps::legend::{Legend, Meaning};
use crate::maps::pattern::{Pattern, is_same_value};
use crate::support::error::Result;

/// The names in a scene, other than those of tilesets and auto-layers. A tileset or an auto-layer often has the same
/// name as a layer or a value, and holds more than that does, so it does not answer to a name that is taken.
pub type TakenNames<'a> = HashSet<&'a str>;

/// Which of two matching keys wins: the lesser one. Equal ones tie.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precedence {
    /// `Name:field=value`, with the number of fields and the index of the name in the label.
    Fields(Reverse<usize>, usize),
    /// `Name:value`, with the index of the name in the label.
    Value(usize),
    /// `tile:dungeon/107` is 0, and `tile:107` is 1.
    Tile(usize),
    /// `property=value`, with the number of properties.
    Property(Reverse<usize>),
    Collision,
    /// A plain name, with its role and its order within that role. `Layer:value` is one too, and is the layer's first.
    Plain(Role, usize),
}

/// A key of the legend that matches a label.
pub struct KeyMatch {
    pub precedence: Precedence,
    pub key: String,
    pub meaning: Result<Meaning>,
    /// If the key asks for one value, this is the index of the property that has it.
    pub property: Option<usize>,
}

/// The keys of the legend that match a label, in the order in which they win.
pub fn matches(label: &Label, legend: &Legend, taken: &TakenNames<'_>) -> Vec<KeyMatch> {
    let mut matcher = Matcher { label, legend, taken, found: Vec::new() };
    for pattern in legend.patterns() {
        matcher.try_pattern(pattern);
    }
    for (index, name) in matcher.names() {
        matcher.try_name(index, name);
    }
    if let Some(tile) = &label.tile {
        matcher.try_tile(tile);
    }
    matcher.found.sort_by_key(|found| found.precedence);
    matcher.found
}

struct Matcher<'a> {
    label: &'a Label,
    legend: &'a Legend,
    taken: &'a TakenNames<'a>,
    found: Vec<KeyMatch>,
}

impl<'a> Matcher<'a> {
    /// The names that the label answers to, with their indices.
    fn names(&self) -> impl Iterator<Item = (usize, &'a Name)> + use<'a> {
        let taken = self.taken;
        let names = self.label.names.iter().enumerate();
        names.filter(move |(_, name)| !name.role.yields_its_name() || !taken.contains(name.text.as_str()))
    }

    /// Records a match if the legend has a `meaning` for the key.
    fn add(&mut self, precedence: Precedence, key: &str, meaning: Option<Result<Meaning>>, property: Option<usize>) {
        if let Some(meaning) = meaning {
            self.found.push(KeyMatch { precedence, key: key.to_owned(), meaning, property });
        }
    }

    fn try_pattern(&mut self, pattern: &Pattern) {
        let field_count = Reverse(pattern.fields.len());
        let precedence = if let Some(wanted) = &pattern.name {
            let Some((index, _)) = self.names().find(|(_, name)| name.text.trim() == wanted) else { return };
            Precedence::Fields(field_count, index)
        } else {
            Precedence::Property(field_count)
        };
        if pattern.fields.iter().any(|(field, value)| self.property_with(field, value).is_none()) {
            return;
        }
        let property = match &pattern.fields[..] {
            [(field, value)] => self.property_with(field, value),
            _ => None,
        };
        self.add(precedence, &pattern.key, self.legend.entry(&pattern.key), property);
    }

    /// The index of the label's property that has this name and value.
    fn property_with(&self, name: &str, wanted: &str) -> Option<usize> {
        self.label.properties.iter().position(|property| {
            property.name.trim() == name && property.spellings().any(|value| is_same_value(wanted, value))
        })
    }

    fn try_name(&mut self, index: usize, name: &Name) {
        // Tags tie, and so do terrains: nothing but their order in the editor would set them apart.
        let order = if matches!(name.role, Role::Tag | Role::Terrain(_)) { 0 } else { index + 1 };
        let plain = Precedence::Plain(name.role, order);
        if !matches!(name.role, Role::Own | Role::Layer) {
            self.add(plain, &name.text, self.legend.entry(&name.text), None);
            return;
        }
        // Only an own name or a layer's name can be the name of a thing, or have a value after it.
        self.add(plain, &name.text, self.legend.get(&name.text), None);
        let is_own = name.role == Role::Own;
        let with_value = if is_own { Precedence::Value(index) } else { Precedence::Plain(Role::Layer, 0) };
        for (property_index, property) in self.label.properties.iter().enumerate() {
            if property.is_member || !(is_own || property.is_from_layer) {
                continue;
            }
            for value in property.spellings() {
                let key = format!("{}:{value}", name.text);
                self.add(with_value, &key, self.legend.get(&key), Some(property_index));
            }
        }
    }

    fn try_tile(&mut self, tile: &Tile) {
        for (index, key) in tile.keys().iter().enumerate() {
            self.add(Precedence::Tile(index), key, self.legend.entry(key), None);
        }
        // The shapes of an object that the legend knows by name are its hit box, and not a wall.
        let is_known_object =
            self.label.is_object && self.names().any(|(_, name)| name.role == Role::Own && self.legend.has(&name.text));
        if tile.has_collision && !is_known_object {
            self.add(Precedence::Collision, Tile::COLLISION, self.legend.entry(Tile::COLLISION), None);
        }
    }
}

/// What a key goes by, roughly from the particular to the general.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum KeyKind {
    Object,
    Field,
    Class,
    Tag,
    Property,
    Layer,
    Tileset,
    Tile,
}

/// A key that would match a label, and what its wording suggests.
pub struct PossibleKey {
    pub kind: KeyKind,
    pub key: String,
    pub guess: Option<RankedGuess>,
}

impl PossibleKey {
    pub fn suggests_wall(&self) -> bool {
        matches!(self.guess, Some((Guess::Wall, _)))
    }
}

/// The keys that a legend could have for a label.
pub fn possible_keys(label: &Label) -> Vec<PossibleKey> {
    let is_passable = label
        .properties
        .iter()
        .any(|property| property.values.iter().any(|value| guess::is_passable(&property.name, value)));
    let mut keys: Vec<_> = label.names.iter().map(|name| name_key(name, label.is_object, is_passable)).collect();
    let class = label.names.iter().rfind(|name| name.role == Role::Own);
    for property in &label.properties {
        for value in property.values.iter().filter(|value| !value.is_empty() && *value != Property::PARTS) {
            let key = format!("{}={value}", property.name);
            let guess = guess::of_property(&property.name, value);
            keys.push(match class {
                Some(class) if label.is_object => {
                    PossibleKey { kind: KeyKind::Field, key: format!("{}:{key}", class.text), guess }
                }
                _ => PossibleKey { kind: KeyKind::Property, key, guess },
            });
        }
    }
    if let Some(tile) = &label.tile {
        if tile.has_collision {
            let key = Tile::COLLISION.to_owned();
            keys.push(PossibleKey { kind: KeyKind::Property, key, guess: Some((Guess::Wall, 0)) });
        }
        let [with_tileset, bare] = tile.keys();
        let key = if tile.tileset.is_empty() { bare } else { with_tileset };
        keys.push(PossibleKey { kind: KeyKind::Tile, key, guess: None });
    }
    keys
}

fn name_key(name: &Name, is_object: bool, is_passable: bool) -> PossibleKey {
    let kind = match name.role {
        Role::Own if is_object => KeyKind::Object,
        Role::Own => KeyKind::Class,
        Role::Terrain(_) | Role::Tag => KeyKind::Tag,
        Role::Layer | Role::TilesLayer | Role::AutoLayer | Role::Group => KeyKind::Layer,
        Role::Tileset => KeyKind::Tileset,
    };
    let guess = match guess::of_name(&name.text) {
        // Auto-layers and tilesets are named for their looks, which say nothing of what they do.
        _ if matches!(name.role, Role::AutoLayer | Role::Tileset) => None,
        Some((Guess::Wall, _)) if is_passable => Some((Guess::WallPicture, 0)),
        guess => guess,
    };
    PossibleKey { kind, key: name.text.clone(), guess }
}
