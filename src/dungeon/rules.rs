//! The rules of a dungeon, written plainly. Replays, step tables and the tests' brute force all use these.

use std::collections::{BTreeMap, BTreeSet};

use super::level::Actor;
use super::{Action, Cell, Dungeon, Map, MaxHealth, Moves};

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
    /// A bit for each of the cell's contents, from the lowest, that is set if it acted now.
    pub acted: u32,
    /// The least health that one of them left, or else `health`.
    pub lowest: i64,
    pub health: i64,
}

impl Step {
    /// What acted, in order.
    pub fn met(self, map: &Map) -> impl Iterator<Item = Cell> {
        map.contents(self.cell).zip(0..).filter(move |(_, bit)| self.acted >> bit & 1 == 1).map(|(content, _)| content)
    }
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

    /// The contents of a cell that have yet to act, each with its bit in [`Step::acted`].
    fn fresh(&self, map: &Map, cell: usize) -> impl Iterator<Item = (Cell, Actor, u32)> {
        let all = map.contents(cell).zip(0..).filter_map(move |(it, bit)| Some((it, map.actor_of(cell, it)?, bit)));
        all.filter(|(_, actor, _)| !self.spent.contains(actor))
    }

    pub(super) fn meets_something(&self, dungeon: &Dungeon, cell: usize) -> bool {
        self.fresh(&dungeon.map, cell).next().is_some()
    }

    /// Enters a cell, wherever it is. Its contents act in order, as long as the hero lives.
    pub(super) fn enter(&mut self, dungeon: &Dungeon, cell: usize) -> Result<Step, Illegal> {
        let map = &dungeon.map;
        if map.cell(cell) == Cell::Wall {
            return Err(Illegal::Wall);
        }
        let fresh: Vec<_> = self.fresh(map, cell).collect();
        let action = |content| map.feature_of(content).map(|feature| &feature.action);
        if fresh.iter().any(|&(content, ..)| map.is_lock(content)) {
            let mut keys = self.keys.clone();
            for &(content, ..) in &fresh {
                match action(content) {
                    Some(Action::Key(colour)) => *keys.entry(colour.clone()).or_default() += 1,
                    Some(Action::Door(colour)) => match keys.get_mut(colour) {
                        Some(held @ 1..) => *held -= 1,
                        _ => return Err(Illegal::Locked(colour.clone())),
                    },
                    _ => {}
                }
            }
            self.keys = keys;
        }
        let (mut acted, mut lowest) = (0, i64::MAX);
        for (content, actor, bit) in fresh {
            self.health = (self.health + dungeon.change_of(content)).min(self.cap);
            self.spent.insert(actor);
            (acted, lowest) = (acted | 1 << bit, lowest.min(self.health));
            if self.health <= 0 {
                break;
            }
        }
        self.cell = cell;
        Ok(Step { cell, acted, lowest: lowest.min(self.health), health: self.health })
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
