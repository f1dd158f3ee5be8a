//! A validated dungeon level. A cell is named by its index: row × columns + column.

use std::sync::Arc;

use crate::hero::{Effect, Scaling};
use crate::limits;

/// A map and the rules for crossing it. Neither `start` nor `goal` is a wall; keys and doors come with four-way only.
#[derive(Clone, Debug, Hash)]
pub struct Dungeon {
    pub map: Arc<Map>,
    pub start: usize,
    pub goal: usize,
    pub moves: Moves,
    pub max_health: MaxHealth,
    pub scaling: Scaling,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Moves {
    RightDown,
    FourWay,
}

/// Where healing stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MaxHealth {
    Unlimited,
    Start,
    Fixed(i64),
}

/// A rectangle of at least one cell.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Map {
    pub columns: usize,
    /// Row by row, each cell packed by [`Cell::pack`], since a map can have a hundred million.
    pub cells: Vec<i32>,
    pub features: Vec<Feature>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cell {
    Wall,
    /// A fixed change to health, within [`limits::AMOUNT`]; 0 is plain floor.
    Amount(i32),
    /// An index into [`Map::features`].
    Feature(usize),
}

/// Something with a name that stands in cells.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Feature {
    pub name: String,
    pub action: Action,
    /// Whether its cells are one object, which acts once in all, rather than a copy each.
    pub is_one_object: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    Effect(Effect),
    /// Gives one key of this colour.
    Key(String),
    /// Takes one key of this colour.
    Door(String),
}

/// What acts once: a cell, or all the cells of one object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Actor {
    Cell(usize),
    /// An index into [`Map::features`].
    Object(usize),
}

impl Cell {
    /// An amount is itself; walls and features take the numbers below every amount.
    #[inline]
    pub fn pack(self) -> i32 {
        match self {
            Self::Amount(amount) => amount,
            Self::Wall => i32::MIN,
            Self::Feature(index) => i32::MIN + 1 + index as i32,
        }
    }

    #[inline]
    pub fn unpack(packed: i32) -> Self {
        match packed {
            _ if i64::from(packed) >= -limits::AMOUNT => Self::Amount(packed),
            i32::MIN => Self::Wall,
            _ => Self::Feature((packed - (i32::MIN + 1)) as usize),
        }
    }
}

impl Map {
    pub fn rows(&self) -> usize {
        self.cells.len() / self.columns
    }

    #[inline]
    pub fn cell(&self, index: usize) -> Cell {
        Cell::unpack(self.cells[index])
    }

    /// The feature in a cell, if it has one.
    pub fn feature(&self, index: usize) -> Option<&Feature> {
        match self.cell(index) {
            Cell::Feature(feature) => Some(&self.features[feature]),
            _ => None,
        }
    }

    /// `[row, column]`, as designers name a cell.
    pub fn position(&self, index: usize) -> [usize; 2] {
        [index / self.columns, index % self.columns]
    }

    /// What acts when a cell is entered, unless it is plain floor or a wall.
    #[inline]
    pub(super) fn actor(&self, index: usize) -> Option<Actor> {
        match self.cell(index) {
            Cell::Wall | Cell::Amount(0) => None,
            Cell::Feature(feature) if self.features[feature].is_one_object => Some(Actor::Object(feature)),
            _ => Some(Actor::Cell(index)),
        }
    }
}

impl Dungeon {
    /// The most health that a hero may start with.
    pub fn highest_health(&self) -> i64 {
        if let MaxHealth::Fixed(cap) = self.max_health { cap } else { limits::GRANT }
    }

    /// What a cell does to health when it acts, under the worst dice.
    #[inline]
    pub fn change(&self, index: usize) -> i64 {
        match self.map.cell(index) {
            Cell::Wall => 0,
            Cell::Amount(amount) => self.scaling.apply(amount.into()),
            Cell::Feature(feature) => match &self.map.features[feature].action {
                Action::Effect(effect) => effect.worst(self.scaling),
                Action::Key(_) | Action::Door(_) => 0,
            },
        }
    }
}
