//! The rules of a dungeon, written plainly. Replays, step tables and the tests' brute force all use these.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use super::map::Actor;
use super::{Action, Cell, Dungeon, Feature, Map, Moves};
use crate::hero::foes::Strength;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Up,
    Down,
    Left,
    Right,
    /// By the stairs or the portal underfoot; where there is a choice, to this one of its other cells, from 1.
    Through(Option<usize>),
}

/// As a path is typed.
impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Up => f.write_str("U"),
            Self::Down => f.write_str("D"),
            Self::Left => f.write_str("L"),
            Self::Right => f.write_str("R"),
            Self::Through(None) => f.write_str("T"),
            Self::Through(Some(number)) => write!(f, "T{number}"),
        }
    }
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
    /// What is underfoot leads to this many cells, and none of them was chosen.
    Passage(usize),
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
    /// The hero's, before the step.
    pub strength: Strength,
}

impl Step {
    /// What acted, in order, and what each did to health.
    pub fn met(self, dungeon: &Dungeon) -> impl Iterator<Item = (Cell, Option<i64>)> {
        let acted = dungeon.map.contents(self.cell).zip(0..).filter(move |(_, bit)| self.acted >> bit & 1 == 1);
        acted.scan(self.strength, |strength, (content, _)| {
            let change = dungeon.change(content, *strength);
            *strength = dungeon.strength_after(content, *strength);
            Some((content, change))
        })
    }
}

/// The keys in hand.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Keys {
    counts: BTreeMap<String, u32>,
    masters: BTreeSet<String>,
}

impl Keys {
    fn meet(&mut self, feature: &Feature) -> Result<(), Illegal> {
        match &feature.action {
            Action::Key(colour) => *self.counts.entry(colour.clone()).or_default() += 1,
            Action::MasterKey(colour) => _ = self.masters.insert(colour.clone()),
            Action::Door(colour) if !self.masters.contains(colour) => match self.counts.get_mut(colour) {
                Some(held @ 1..) => *held -= 1,
                _ => return Err(Illegal::Locked(colour.clone())),
            },
            _ => {}
        }
        if let Some(colour) = &feature.drops {
            *self.counts.entry(colour.clone()).or_default() += 1;
        }
        Ok(())
    }
}

/// A game in progress.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Hero {
    pub cell: usize,
    pub health: i64,
    cap: i64,
    strength: Strength,
    keys: Keys,
    spent: BTreeSet<Actor>,
}

impl Hero {
    /// Enters the start cell with `health`.
    pub fn start(dungeon: &Dungeon, health: i64) -> Result<(Self, Step), Illegal> {
        let mut hero = Self {
            cell: dungeon.start,
            health,
            cap: dungeon.cap(health),
            strength: Strength::default(),
            keys: Keys { counts: dungeon.start_keys.clone(), masters: BTreeSet::new() },
            spent: BTreeSet::new(),
        };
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
        let ([row, column], (_, floor)) = (map.position(self.cell), map.floor_of(self.cell));
        match direction {
            Direction::Up if row > floor.top => self.enter(dungeon, self.cell - map.columns),
            Direction::Down if row + 1 < floor.top + floor.rows => self.enter(dungeon, self.cell + map.columns),
            Direction::Left if column > 0 => self.enter(dungeon, self.cell - 1),
            Direction::Right if column + 1 < floor.columns => self.enter(dungeon, self.cell + 1),
            Direction::Through(number) => {
                let cells: Vec<usize> = map.beyond(self.cell).collect();
                let number = number.or((cells.len() == 1).then_some(1));
                let cell = number.and_then(|number| cells.get(number.checked_sub(1)?));
                self.enter(dungeon, *cell.ok_or(Illegal::Passage(cells.len()))?)
            }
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
        let features = || fresh.iter().filter_map(|&(content, ..)| map.feature_of(content));
        if features().any(|feature| feature.action.is_lock() || feature.drops.is_some()) {
            let mut keys = self.keys.clone();
            features().try_for_each(|feature| keys.meet(feature))?;
            self.keys = keys;
        }
        let (mut acted, mut lowest, strength) = (0, i64::MAX, self.strength);
        for (content, actor, bit) in fresh {
            self.health = dungeon.change(content, self.strength).map_or(0, |change| self.cap.min(self.health + change));
            self.strength = dungeon.strength_after(content, self.strength);
            self.spent.insert(actor);
            (acted, lowest) = (acted | 1 << bit, lowest.min(self.health));
            if self.health <= 0 {
                break;
            }
        }
        self.cell = cell;
        Ok(Step { cell, acted, lowest: lowest.min(self.health), health: self.health, strength })
    }
}

/// The directions that walk a path of neighbouring cells.
pub fn directions<'a>(dungeon: &'a Dungeon, path: &'a [usize]) -> impl Iterator<Item = Direction> + 'a {
    let map = &dungeon.map;
    path.array_windows().map(|&[from, to]| match map.around(from).find(|&(next, _)| next == to) {
        Some((_, 1)) => Direction::Right,
        Some((_, 2)) => Direction::Down,
        Some((_, 3)) => Direction::Left,
        Some((_, 4)) => Direction::Up,
        _ if map.beyond(from).count() == 1 => Direction::Through(None),
        _ => Direction::Through(map.beyond(from).position(|cell| cell == to).map(|place| place + 1)),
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
