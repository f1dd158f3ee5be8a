//! The rules of a dungeon, written plainly. Replays, step tables and the tests' brute force all use these.

use std::collections::{BTreeMap, BTreeSet};

use super::level::Actor;
use super::{Action, Cell, Dungeon, MaxHealth, Moves};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Up,
    Down,
    Left,
    Right,
}

/// The rule that a step breaks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Illegal {
    /// The hero is dead, or has reached the goal.
    Over,
    /// Up or left, under right-down.
    Backwards,
    OffTheMap,
    Wall,
    /// A door of this colour, and no key for it.
    Locked(String),
}

/// What a cell did as it was entered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    pub cell: usize,
    /// False where the cell, or the object in it, had acted before.
    pub acted: bool,
    pub health: i64,
}

/// A game in progress.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Hero {
    pub cell: usize,
    pub health: i64,
    cap: i64,
    keys: BTreeMap<String, u32>,
    spent: BTreeSet<Actor>,
}

impl Hero {
    /// Enters the start cell with `health`.
    pub fn start(dungeon: &Dungeon, health: i64) -> Result<(Self, Step), Illegal> {
        let cap = match dungeon.max_health {
            MaxHealth::Unlimited => i64::MAX,
            MaxHealth::Start => health,
            MaxHealth::Fixed(cap) => cap,
        };
        let mut hero = Self { cell: dungeon.start, health, cap, keys: BTreeMap::new(), spent: BTreeSet::new() };
        let step = hero.enter(dungeon, dungeon.start)?;
        Ok((hero, step))
    }

    /// Takes one step. An illegal one changes nothing.
    pub fn walk(&mut self, dungeon: &Dungeon, direction: Direction) -> Result<Step, Illegal> {
        if self.health <= 0 || self.cell == dungeon.goal {
            return Err(Illegal::Over);
        }
        if dungeon.moves == Moves::RightDown && matches!(direction, Direction::Up | Direction::Left) {
            return Err(Illegal::Backwards);
        }
        let map = &dungeon.map;
        let [row, column] = map.position(self.cell);
        match direction {
            Direction::Up if row > 0 => self.enter(dungeon, self.cell - map.columns),
            Direction::Down if row + 1 < map.rows() => self.enter(dungeon, self.cell + map.columns),
            Direction::Left if column > 0 => self.enter(dungeon, self.cell - 1),
            Direction::Right if column + 1 < map.columns => self.enter(dungeon, self.cell + 1),
            _ => Err(Illegal::OffTheMap),
        }
    }

    fn enter(&mut self, dungeon: &Dungeon, cell: usize) -> Result<Step, Illegal> {
        if dungeon.map.cell(cell) == Cell::Wall {
            return Err(Illegal::Wall);
        }
        let fresh = dungeon.map.actor(cell).filter(|actor| !self.spent.contains(actor));
        if let Some(actor) = fresh {
            match dungeon.map.feature(cell).map(|feature| &feature.action) {
                Some(Action::Key(colour)) => *self.keys.entry(colour.clone()).or_default() += 1,
                Some(Action::Door(colour)) => match self.keys.get_mut(colour) {
                    Some(held @ 1..) => *held -= 1,
                    _ => return Err(Illegal::Locked(colour.clone())),
                },
                _ => self.health = (self.health + dungeon.change(cell)).min(self.cap),
            }
            self.spent.insert(actor);
        }
        self.cell = cell;
        Ok(Step { cell, acted: fresh.is_some(), health: self.health })
    }
}

/// The directions that walk a path of neighbouring cells.
pub fn directions<'a>(dungeon: &'a Dungeon, path: &'a [usize]) -> impl Iterator<Item = Direction> + 'a {
    path.windows(2).map(|pair| match (pair[1] > pair[0], pair[0].abs_diff(pair[1]) == dungeon.map.columns) {
        (true, true) => Direction::Down,
        (false, true) => Direction::Up,
        (true, false) => Direction::Right,
        (false, false) => Direction::Left,
    })
}

/// Plays from the start with `health` until the directions end, the hero dies, or a step is illegal.
#[cfg(any(test, feature = "cli"))]
pub fn play(
    dungeon: &Dungeon,
    health: i64,
    directions: impl IntoIterator<Item = Direction>,
) -> (Vec<Step>, Option<Illegal>) {
    let (mut hero, mut steps) = match Hero::start(dungeon, health) {
        Ok((hero, step)) => (hero, vec![step]),
        Err(illegal) => return (Vec::new(), Some(illegal)),
    };
    for direction in directions {
        if hero.health <= 0 {
            break;
        }
        match hero.walk(dungeon, direction) {
            Ok(step) => steps.push(step),
            Err(illegal) => return (steps, Some(illegal)),
        }
    }
    (steps, None)
}
