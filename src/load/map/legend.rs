//! What the symbols and names in a map stand for.

use std::collections::BTreeMap;

use crate::dungeon::Action;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Meaning {
    Wall,
    Floor,
    Start,
    Goal,
    /// Ignored without a warning.
    Scenery,
    /// A fixed change to health, within the limit on amounts.
    Amount(i32),
    /// `name` is what step tables call it.
    Action {
        name: String,
        action: Action,
    },
}

/// The level's legend over the project's, and under both the names of things.
#[derive(Clone, Debug, Default)]
pub struct Legend {
    pub entries: BTreeMap<String, Meaning>,
}

impl Legend {
    /// What the designer has said that `name` stands for. This is all that an editor's map goes by.
    pub fn get(&self, name: &str) -> Option<&Meaning> {
        self.entries.get(name)
    }

    /// What a symbol in a picture, matrix or sheet stands for: the built-in ones count too.
    pub fn symbol(&self, symbol: &str) -> Option<&Meaning> {
        self.get(symbol).or(match symbol {
            "." => Some(&Meaning::Floor),
            "#" => Some(&Meaning::Wall),
            "S" => Some(&Meaning::Start),
            "G" => Some(&Meaning::Goal),
            _ => None,
        })
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.entries.keys().map(String::as_str)
    }
}
