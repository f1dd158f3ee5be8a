//! A validated dungeon level. A cell is named by its index: row × columns + column.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::hero::{Dice, Effect, Scaling};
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
    /// For a cell that holds several things, those that act after the one in `cells`. None is a wall or plain floor.
    pub stacked: BTreeMap<usize, Vec<Cell>>,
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

/// What acts once: all the copies in a cell, or all the cells of one object.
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

impl Action {
    /// A fixed change to health.
    pub fn fixed(change: i64) -> Self {
        let effect = if change < 0 { Effect::Damage } else { Effect::Heal };
        Self::Effect(effect(Dice::fixed(change.abs())))
    }
}

impl Map {
    /// The most things in one cell.
    pub const DEEPEST_STACK: usize = 32;

    /// A map of nothing but walls and amounts.
    pub fn plain(columns: usize, cells: Vec<i32>) -> Self {
        Self { columns, cells, features: Vec::new(), stacked: BTreeMap::new() }
    }

    pub fn rows(&self) -> usize {
        self.cells.len() / self.columns
    }

    #[inline]
    pub fn cell(&self, index: usize) -> Cell {
        Cell::unpack(self.cells[index])
    }

    /// All that a cell holds, in the order in which it acts.
    #[inline]
    pub fn contents(&self, index: usize) -> impl Iterator<Item = Cell> {
        std::iter::once(self.cell(index)).chain(self.stacked.get(&index).into_iter().flatten().copied())
    }

    /// The feature in a cell, if it has one. Of several, the first key or door, or else the first.
    pub fn feature(&self, index: usize) -> Option<&Feature> {
        let features = self.contents(index).filter_map(|content| self.feature_of(content));
        features.min_by_key(|feature| matches!(feature.action, Action::Effect(_)))
    }

    pub fn feature_of(&self, content: Cell) -> Option<&Feature> {
        if let Cell::Feature(feature) = content { Some(&self.features[feature]) } else { None }
    }

    /// Whether this is a key or a door.
    pub fn is_lock(&self, content: Cell) -> bool {
        self.feature_of(content).is_some_and(|feature| !matches!(feature.action, Action::Effect(_)))
    }

    /// The neighbours of a cell that are not walls, each with the way to it: a number from 1 to 4.
    #[inline]
    pub(super) fn around(&self, cell: usize) -> impl Iterator<Item = (usize, u8)> {
        let column = (cell as u32 % self.columns as u32) as usize;
        let right = if column + 1 < self.columns { cell + 1 } else { usize::MAX };
        let left = if column > 0 { cell - 1 } else { usize::MAX };
        [(right, 1), (cell + self.columns, 2), (left, 3), (cell.wrapping_sub(self.columns), 4)]
            .into_iter()
            .filter(|&(next, _)| self.cells.get(next).is_some_and(|&packed| packed != Cell::Wall.pack()))
    }

    /// `[row, column]`, as designers name a cell.
    pub fn position(&self, index: usize) -> [usize; 2] {
        [index / self.columns, index % self.columns]
    }

    /// What acts first when a cell is entered, unless it is plain floor or a wall.
    #[inline]
    pub(super) fn actor(&self, index: usize) -> Option<Actor> {
        self.actor_of(index, self.cell(index))
    }

    #[inline]
    pub(super) fn actor_of(&self, index: usize, content: Cell) -> Option<Actor> {
        match content {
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
        self.map.contents(index).map(|content| self.change_of(content)).sum()
    }

    #[inline]
    pub fn change_of(&self, content: Cell) -> i64 {
        match content {
            Cell::Wall => 0,
            Cell::Amount(amount) => self.scaling.apply(amount.into()),
            Cell::Feature(feature) => match &self.map.features[feature].action {
                Action::Effect(effect) => effect.worst(self.scaling),
                Action::Key(_) | Action::Door(_) => 0,
            },
        }
    }
}
