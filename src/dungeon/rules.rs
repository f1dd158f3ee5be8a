//! The rules of a dungeon, written plainly. Replays, step tables and the tests' brute force all use these.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use super::map::{Actor, WAY_DOWN, WAY_LEFT, WAY_RIGHT, WAY_UP};
use super::{Action, Cell, Dungeon, Feature, Map, Moves};
use crate::hero::foes::Strength;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Up,
    Down,
    Left,
    Right,
    /// By the stairs or the portal underfoot. Where that leads to several cells, the number says to which, from 1.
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
    /// The least health that the hero had after any of them. It is `health` if nothing acted.
    pub lowest: i64,
    /// The health after the step.
    pub health: i64,
    /// The hero's strength before the step.
    pub strength: Strength,
}

impl Step {
    /// What acted, in order, and what each did to health.
    pub fn met(self, dungeon: &Dungeon) -> impl Iterator<Item = (Cell, Option<i64>)> {
        let contents = dungeon.map.contents(self.cell).enumerate();
        let mut strength = self.strength;
        contents.filter(move |&(place, _)| self.acted >> place & 1 == 1).map(move |(_, content)| {
            let change = dungeon.change(content, strength);
            strength = dungeon.strength_after(content, strength);
            (content, change)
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
    /// Takes the keys that a feature gives, or spends one on it.
    fn meet(&mut self, feature: &Feature) -> Result<(), Illegal> {
        match &feature.action {
            Action::Key(colour) => *self.counts.entry(colour.clone()).or_default() += 1,
            Action::MasterKey(colour) => {
                self.masters.insert(colour.clone());
            }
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
        let [row, column] = map.position(self.cell);
        let (_, floor) = map.floor_of(self.cell);
        match direction {
            Direction::Up if row > floor.top => self.enter(dungeon, self.cell - map.columns),
            Direction::Down if row + 1 < floor.top + floor.rows => self.enter(dungeon, self.cell + map.columns),
            Direction::Left if column > 0 => self.enter(dungeon, self.cell - 1),
            Direction::Right if column + 1 < floor.columns => self.enter(dungeon, self.cell + 1),
            Direction::Through(number) => self.enter(dungeon, through_passage(map, self.cell, number)?),
            _ => Err(Illegal::OffTheMap),
        }
    }

    /// Enters a cell, wherever it is. Its contents act in order, as long as the hero lives.
    fn enter(&mut self, dungeon: &Dungeon, cell: usize) -> Result<Step, Illegal> {
        let map = &dungeon.map;
        if map.cell(cell) == Cell::Wall {
            return Err(Illegal::Wall);
        }
        let fresh = self.yet_to_act(map, cell);
        self.use_keys(map, &fresh)?;
        let mut step = Step { cell, acted: 0, lowest: i64::MAX, health: self.health, strength: self.strength };
        for (place, content, actor) in fresh {
            self.health = match dungeon.change(content, self.strength) {
                Some(change) => self.cap.min(self.health + change),
                None => 0,
            };
            self.strength = dungeon.strength_after(content, self.strength);
            self.spent.insert(actor);
            step.acted |= 1 << place;
            step.lowest = step.lowest.min(self.health);
            if self.health <= 0 {
                break;
            }
        }
        self.cell = cell;
        Ok(Step { lowest: step.lowest.min(self.health), health: self.health, ..step })
    }

    /// The contents of a cell that have yet to act, each with its place among all the contents.
    fn yet_to_act(&self, map: &Map, cell: usize) -> Vec<(usize, Cell, Actor)> {
        let mut fresh = Vec::new();
        for (place, content) in map.contents(cell).enumerate() {
            if let Some(actor) = map.actor_of(cell, content)
                && !self.spent.contains(&actor)
            {
                fresh.push((place, content, actor));
            }
        }
        fresh
    }

    /// Takes and spends the keys of these contents. If a door stays locked, nothing changes.
    fn use_keys(&mut self, map: &Map, contents: &[(usize, Cell, Actor)]) -> Result<(), Illegal> {
        if !contents.iter().any(|&(_, content, _)| map.is_lock(content) || map.drops_key(content)) {
            return Ok(());
        }
        let mut keys = self.keys.clone();
        for feature in contents.iter().filter_map(|&(_, content, _)| map.feature_of(content)) {
            keys.meet(feature)?;
        }
        self.keys = keys;
        Ok(())
    }
}

/// The cell to which [`Direction::Through`] with this `number` leads.
fn through_passage(map: &Map, from: usize, number: Option<usize>) -> Result<usize, Illegal> {
    let cells: Vec<usize> = map.beyond(from).collect();
    match number {
        None if cells.len() == 1 => Ok(cells[0]),
        Some(number) if (1..=cells.len()).contains(&number) => Ok(cells[number - 1]),
        _ => Err(Illegal::Passage(cells.len())),
    }
}

/// The directions that walk a path of neighbouring cells.
pub fn directions<'a>(dungeon: &'a Dungeon, path: &'a [usize]) -> impl Iterator<Item = Direction> + 'a {
    let map = &dungeon.map;
    path.array_windows().map(|&[from, to]| match map.around(from).find(|&(next, _)| next == to) {
        Some((_, WAY_RIGHT)) => Direction::Right,
        Some((_, WAY_DOWN)) => Direction::Down,
        Some((_, WAY_LEFT)) => Direction::Left,
        Some((_, WAY_UP)) => Direction::Up,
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
