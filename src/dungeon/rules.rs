//! The rules of a dungeon, written plainly. Replays, step tables and the tests' brute force all use these.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use super::map::{Actor, WAY_DOWN, WAY_LEFT, WAY_RIGHT, WAY_UP};
use super::moves::Direction;
use super::{Action, Cell, Dungeon, Feature, Heading, Map, Moves, Path};
use crate::hero::foes::Strength;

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
    /// The step is into or out of floor that leads only this way.
    OneWay(Heading),
    /// The portal underfoot is only an exit.
    ExitOnly,
    /// A door or an offer takes more keys of a colour than the hero holds.
    TooFewKeys {
        colour: String,
        needed: u32,
        held: u32,
    },
    /// What is underfoot has this many offers, and none of them was chosen.
    NoSuchOffer(usize),
    /// The offer has been bought its `max` times.
    SoldOut(u32),
    /// The offer costs more than any hero could have left.
    TooDear,
}

impl fmt::Display for Illegal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Over => f.write_str("entering the goal has ended the level"),
            Self::Backwards => f.write_str("moves = \"right-down\" allows only right and down"),
            Self::OffTheMap => f.write_str("it leads off the edge of the map"),
            Self::Passage(0) => f.write_str("there are no stairs and no portal here"),
            Self::Passage(1) => f.write_str("there is only one way through here: write T"),
            Self::Passage(count) => write!(f, "the portal leads to {count} cells: write T1 to T{count}"),
            Self::Wall => f.write_str("that cell is a wall"),
            Self::Locked(colour) => write!(f, "that cell is a {colour} door, and the hero has no {colour} key"),
            Self::OneWay(heading) => write!(f, "the floor there leads only {}", heading.word()),
            Self::ExitOnly => f.write_str("this end of the portal is only an exit"),
            Self::TooFewKeys { colour, needed, held } => {
                write!(f, "it takes {needed} {colour}, and the hero has {held}")
            }
            Self::NoSuchOffer(0) => f.write_str("there is no shop here"),
            Self::NoSuchOffer(1) => f.write_str("the shop has only one offer: write B1"),
            Self::NoSuchOffer(count) => write!(f, "the shop has {count} offers: write B1 to B{count}"),
            Self::SoldOut(max) => write!(f, "that offer is sold out: its `max` is {max}"),
            Self::TooDear => f.write_str("the hero cannot pay for that offer"),
        }
    }
}

/// What a cell did as it was entered, or what a purchase did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    pub cell: usize,
    /// A bit for each of the cell's contents, from the lowest, that is set if it acted now.
    pub acted: u32,
    /// What was bought.
    pub ware: Option<Cell>,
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
        let acted = contents.filter(move |&(place, _)| self.acted >> place & 1 == 1).map(|(_, content)| content);
        acted.chain(self.ware).map(move |content| {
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
    /// Takes the keys that a feature gives, or spends keys on it.
    fn meet(&mut self, feature: &Feature) -> Result<(), Illegal> {
        match &feature.action {
            Action::Key(colour) => *self.counts.entry(colour.clone()).or_default() += feature.count,
            Action::MasterKey(colour) => {
                self.masters.insert(colour.clone());
            }
            Action::Door(colour) if !self.masters.contains(colour) => match self.spend(colour, feature.count) {
                Err(_) if feature.count == 1 => return Err(Illegal::Locked(colour.clone())),
                spent => spent?,
            },
            _ => {}
        }
        for (colour, count) in &feature.drops {
            *self.counts.entry(colour.clone()).or_default() += count;
        }
        Ok(())
    }

    fn spend(&mut self, colour: &str, needed: u32) -> Result<(), Illegal> {
        let held = self.counts.entry(colour.to_owned()).or_default();
        if *held < needed {
            return Err(Illegal::TooFewKeys { colour: colour.to_owned(), needed, held: *held });
        }
        *held -= needed;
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
    /// For each shop, how often each of its offers has been bought.
    purchases: BTreeMap<Actor, Vec<u32>>,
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
            purchases: BTreeMap::new(),
        };
        let step = hero.enter(dungeon, dungeon.start)?;
        Ok((hero, step))
    }

    /// Takes one step. An illegal one changes nothing.
    pub fn walk(&mut self, dungeon: &Dungeon, direction: Direction) -> Result<Step, Illegal> {
        if self.health <= 0 || dungeon.is_goal(self.cell) {
            return Err(Illegal::Over);
        }
        if dungeon.moves == Moves::RightDown && matches!(direction, Direction::Up | Direction::Left) {
            return Err(Illegal::Backwards);
        }
        let map = &dungeon.map;
        let [row, column] = map.position(self.cell);
        let (_, floor) = map.floor_of(self.cell);
        let (next, way) = match direction {
            Direction::Up if row > floor.top => (self.cell - map.columns, WAY_UP),
            Direction::Down if row + 1 < floor.top + floor.rows => (self.cell + map.columns, WAY_DOWN),
            Direction::Left if column > 0 => (self.cell - 1, WAY_LEFT),
            Direction::Right if column + 1 < floor.columns => (self.cell + 1, WAY_RIGHT),
            Direction::Through(number) => return self.enter(dungeon, through_passage(map, self.cell, number)?),
            Direction::Buy(number) => return self.buy(dungeon, number),
            _ => return Err(Illegal::OffTheMap),
        };
        for cell in [self.cell, next] {
            if let Some(&heading) = map.one_ways.get(&cell)
                && heading as u8 != way
            {
                return Err(Illegal::OneWay(heading));
            }
        }
        self.enter(dungeon, next)
    }

    /// Buys the offer with this `number`, from 1, at the shop underfoot.
    fn buy(&mut self, dungeon: &Dungeon, number: usize) -> Result<Step, Illegal> {
        let map = &dungeon.map;
        let shop = map.shop_at(self.cell).ok_or(Illegal::NoSuchOffer(0))?;
        let offers = map.features[shop].offers();
        let index = number.wrapping_sub(1);
        let offer = offers.get(index).ok_or(Illegal::NoSuchOffer(offers.len()))?;
        let actor = map.actor_of(self.cell, Cell::Feature(shop)).expect("a feature acts");
        let mut purchases = self.purchases.get(&actor).cloned().unwrap_or_else(|| vec![0; offers.len()]);
        if offer.max == Some(purchases[index]) {
            return Err(Illegal::SoldOut(purchases[index]));
        }
        let bought: u32 = purchases.iter().sum();
        let amounts = dungeon.prices[&shop][index].amounts.get(bought as usize).ok_or(Illegal::TooDear)?;
        let mut keys = self.keys.clone();
        for ((colour, _), &amount) in offer.cost.iter().zip(amounts) {
            keys.spend(colour, amount)?;
        }
        keys.meet(&offer.ware)?;
        self.keys = keys;
        purchases[index] += 1;
        self.purchases.insert(actor, purchases);

        let ware = map.ware(shop, index);
        let strength = self.strength;
        self.undergo(dungeon, ware);
        Ok(Step { cell: self.cell, acted: 0, ware: Some(ware), lowest: self.health, health: self.health, strength })
    }

    /// Lets one thing change the hero's health and strength.
    fn undergo(&mut self, dungeon: &Dungeon, content: Cell) {
        self.health = match dungeon.change(content, self.strength) {
            Some(change) => self.cap.min(self.health + change),
            None => 0,
        };
        self.strength = dungeon.strength_after(content, self.strength);
    }

    /// Enters a cell, wherever it is. Its contents act in order, as long as the hero lives.
    fn enter(&mut self, dungeon: &Dungeon, cell: usize) -> Result<Step, Illegal> {
        let map = &dungeon.map;
        if map.cell(cell) == Cell::Wall {
            return Err(Illegal::Wall);
        }
        let fresh = self.yet_to_act(map, cell);
        self.use_keys(map, &fresh)?;
        let mut step =
            Step { cell, acted: 0, ware: None, lowest: i64::MAX, health: self.health, strength: self.strength };
        for (place, content, actor) in fresh {
            self.undergo(dungeon, content);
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
    if map.exits_only.contains(&from) {
        return Err(Illegal::ExitOnly);
    }
    let cells: Vec<usize> = map.beyond(from).collect();
    match number {
        None if cells.len() == 1 => Ok(cells[0]),
        Some(number) if (1..=cells.len()).contains(&number) => Ok(cells[number - 1]),
        _ => Err(Illegal::Passage(cells.len())),
    }
}

/// The directions that walk a path of neighbouring cells.
pub fn directions<'a>(dungeon: &'a Dungeon, path: &'a Path) -> impl Iterator<Item = Direction> + 'a {
    let map = &dungeon.map;
    let mut offers = path.offers.iter();
    path.array_windows().map(move |&[from, to]| match map.around(from).find(|&(next, _)| next == to) {
        _ if from == to => Direction::Buy(offers.next().map_or(0, |offer| offer + 1)),
        Some((_, WAY_RIGHT)) => Direction::Right,
        Some((_, WAY_DOWN)) => Direction::Down,
        Some((_, WAY_LEFT)) => Direction::Left,
        Some((_, WAY_UP)) => Direction::Up,
        _ if map.beyond(from).count() == 1 => Direction::Through(None),
        _ => Direction::Through(map.beyond(from).position(|cell| cell == to).map(|place| place + 1)),
    })
}

/// The moves of a path, as they are typed.
pub fn spell(dungeon: &Dungeon, path: &Path) -> String {
    directions(dungeon, path).map(|direction| direction.to_string()).collect()
}

/// The path of these moves, if they are legal for a hero who cannot be hurt, and end in a goal.
pub fn path_of(dungeon: &Dungeon, moves: &[Direction]) -> Option<Path> {
    let (steps, illegal) = play(&dungeon.unhurt(), 1, moves.iter().copied());
    if illegal.is_some() || !dungeon.is_goal(steps.last()?.cell) {
        return None;
    }
    let mut path = Path { cells: steps.iter().map(|step| step.cell).collect(), offers: Vec::new() };
    for direction in moves {
        if let Direction::Buy(number) = direction {
            path.offers.push(number - 1);
        }
    }
    Some(path)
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
