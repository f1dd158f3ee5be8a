//! What a symbol or a name in a map can stand for.

use crate::dungeon::{Action, Feature};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Meaning {
    Wall,
    Floor,
    /// It stands on plain floor, in one cell.
    Mark(Sign),
    /// Ignored without a warning.
    Scenery,
    /// A fixed change to health, within the limit on amounts.
    Amount(i32),
    Thing(Feature),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sign {
    Start,
    Goal,
    Up,
    Down,
    Portal(String),
}

impl Meaning {
    /// `name` is what step tables call it.
    pub fn acts(name: &str, action: Action) -> Self {
        Self::Thing(Feature::new(name, action))
    }

    /// Whether the two do the same, whatever they are called.
    pub fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Thing(one), Self::Thing(other)) => (&one.action, &one.drops) == (&other.action, &other.drops),
            _ => self == other,
        }
    }
}
