//! A first look that leaves health and enemies aside: can the goal be reached at all, and by which path?
//!
//! One flood from the start, at a byte a cell. When it is stuck it opens a door with a key that it has come by. Failing
//! that it opens one with a key that it has used already, and failing that any door. A flood that had to force a door
//! of a colour with no key anywhere in reach proves that no choice of doors would have done.

use std::collections::{BTreeMap, BTreeSet, HashSet, VecDeque};

use super::graph::MOST_NODES;
use crate::dungeon::Action;
use crate::dungeon::cells::{Cells, Deed};
use crate::dungeon::effort::{Effort, Exhausted};
use crate::dungeon::map::Actor;
use crate::dungeon::trail::LONGEST_PATH;

pub enum Survey {
    /// A legal path, whatever health it takes.
    Path(Vec<usize>),
    /// The keys ran out, but another choice of doors may do. This says why, should none.
    ShortOfKeys(String),
    Impossible(String),
}

pub fn survey(cells: &Cells, effort: &mut Effort) -> Result<Survey, Exhausted> {
    let dungeon = cells.dungeon;
    let [start, goal] = [dungeon.start, dungeon.goal].map(|cell| dungeon.map.address(cell));
    let door = |cell: usize| match dungeon.map.feature(cell).map(|feature| &feature.action) {
        Some(Action::Door(colour)) => format!("the {colour} door at {:?}", dungeon.map.address(cell)),
        _ => unreachable!("only doors are opened"),
    };
    if cells.deed(dungeon.start).door().is_some_and(|colour| cells.start_keys[colour] == 0) {
        return Ok(Survey::Impossible(format!("the hero starts in {} with no key for it", door(dungeon.start))));
    }
    let mut flood = Flood::new(cells);
    if !flood.reach_goal(effort)? {
        return Ok(Survey::Impossible(format!("the goal at {goal:?} is walled off from the start at {start:?}")));
    }
    let doors = flood.needed_doors();
    if let Some(forced) = doors.iter().find(|opening| opening.key.is_none()) {
        let door = door(forced.cell);
        return Ok(Survey::Impossible(format!("{door} bars the way, and no key for it can be reached")));
    }
    if let Some(short) = doors.iter().find(|opening| opening.is_reused) {
        let door = door(short.cell);
        return Ok(Survey::ShortOfKeys(format!(
            "the keys run out whichever doors are opened: on one way there is no key left for {door}"
        )));
    }
    let mut fetched = HashSet::new();
    let stops = doors.iter().filter_map(|opening| opening.key).filter(|&key| fetched.insert(key)).chain([dungeon.goal]);
    flood.tour(stops, effort).map(Survey::Path)
}

/// A door that the flood opened, and the cell of the key that it took.
#[derive(Clone, Copy)]
struct Opening {
    cell: usize,
    key: Option<usize>,
    is_reused: bool,
}

#[derive(Clone, Default)]
struct Colour {
    keys: Vec<usize>,
    used: usize,
    /// How many more doors than one the next key opens: it stands for those in hand at the start, or is a master key.
    spare: u32,
    doors: VecDeque<Actor>,
}

struct Flood<'a> {
    cells: &'a Cells<'a>,
    /// The way by which each cell was first reached, or 0.
    ways: Vec<u8>,
    queue: VecDeque<usize>,
    /// Whether to head for the goal rather than spread evenly: on a huge map, any path soon beats a short one late.
    is_hurried: bool,
    colours: Vec<Colour>,
    /// The colours that have a door waiting, best first: a fresh key, a used one, none.
    choices: BTreeSet<(u8, usize)>,
    /// The cells at which each shut door has been met.
    shut: BTreeMap<Actor, Vec<usize>>,
    spent: HashSet<Actor>,
    openings: Vec<Opening>,
}

impl<'a> Flood<'a> {
    fn new(cells: &'a Cells<'a>) -> Self {
        let mut ways = vec![0; cells.count()];
        ways[cells.dungeon.start] = 1;
        let colour = |&keys: &u32| match keys {
            0 => Colour::default(),
            _ => Colour { keys: vec![cells.dungeon.start], spare: keys - 1, ..Colour::default() },
        };
        Self {
            cells,
            ways,
            queue: VecDeque::from([cells.dungeon.start]),
            is_hurried: cells.count() > MOST_NODES,
            colours: cells.start_keys.iter().map(colour).collect(),
            choices: BTreeSet::new(),
            shut: BTreeMap::new(),
            spent: HashSet::new(),
            openings: Vec::new(),
        }
    }

    fn reach_goal(&mut self, effort: &mut Effort) -> Result<bool, Exhausted> {
        loop {
            while let Some(cell) = self.queue.pop_front() {
                effort.spend(1)?;
                if !self.enter(cell) {
                    continue;
                }
                if cell == self.cells.dungeon.goal {
                    return Ok(true);
                }
                for (next, way) in self.cells.dungeon.map.around(cell) {
                    if self.ways[next] == 0 {
                        self.ways[next] = way;
                        if self.is_hurried && self.cells.steps_to_goal(next) < self.cells.steps_to_goal(cell) {
                            self.queue.push_front(next);
                        } else {
                            self.queue.push_back(next);
                        }
                    }
                }
            }
            let Some(&(_, colour)) = self.choices.first() else { return Ok(false) };
            self.open_a_door(colour);
        }
    }

    /// Picks up a key, or waits at a shut door and gives false.
    fn enter(&mut self, cell: usize) -> bool {
        let deed = Some(self.cells.dropped(cell)).filter(|&key| key != Deed::Nothing).unwrap_or(self.cells.deed(cell));
        let (Deed::Key(colour) | Deed::MasterKey(colour) | Deed::Door(colour)) = deed else { return true };
        let Some(actor) = self.cells.dungeon.map.actor(cell).filter(|actor| !self.spent.contains(actor)) else {
            return true;
        };
        if deed.is_reward() {
            self.spent.insert(actor);
            self.update(colour as usize, |colour| {
                if let Deed::Key(_) = deed {
                    colour.keys.push(cell);
                } else {
                    colour.keys.insert(colour.used, cell);
                    colour.spare = u32::MAX;
                }
            });
            return true;
        }
        if !self.shut.contains_key(&actor) {
            self.update(colour as usize, |colour| colour.doors.push_back(actor));
        }
        self.shut.entry(actor).or_default().push(cell);
        false
    }

    fn open_a_door(&mut self, colour: usize) {
        let Colour { keys, used, doors, .. } = &self.colours[colour];
        let (actor, fresh) = (doors[0], keys.get(*used).copied());
        let cells = self.shut.remove(&actor).unwrap_or_default();
        self.openings.push(Opening {
            cell: cells[0],
            key: fresh.or(keys.first().copied()),
            is_reused: fresh.is_none(),
        });
        self.spent.insert(actor);
        self.queue.extend(cells);
        self.update(colour, |colour| {
            colour.doors.pop_front();
            colour.used += usize::from(fresh.is_some() && colour.spare == 0);
            colour.spare = colour.spare.saturating_sub(1);
        });
    }

    /// Changes a colour, and keeps its place among the choices right.
    fn update(&mut self, index: usize, change: impl FnOnce(&mut Colour)) {
        let rank = |colour: &Colour| u8::from(colour.used == colour.keys.len()) + u8::from(colour.keys.is_empty());
        let colour = &mut self.colours[index];
        self.choices.remove(&(rank(colour), index));
        change(colour);
        if !colour.doors.is_empty() {
            self.choices.insert((rank(colour), index));
        }
    }

    /// The cells from `cell` back to the start.
    fn way_back(&self, cell: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(cell), |&cell| {
            (cell != self.cells.dungeon.start).then(|| self.cells.dungeon.map.before(cell, self.ways[cell]))
        })
    }

    /// The doors on the way to the goal and to those doors' keys, in the order in which they were opened.
    fn needed_doors(&self) -> Vec<Opening> {
        let map = &self.cells.dungeon.map;
        let mut traced = fixedbitset::FixedBitSet::with_capacity(self.ways.len());
        let mut trace = |from: usize, passed: &mut HashSet<Option<Actor>>| {
            let fresh = self.way_back(from).take_while(|&cell| !traced.put(cell));
            passed.extend(fresh.filter(|&cell| matches!(self.cells.deed(cell), Deed::Door(_))).map(|at| map.actor(at)));
        };
        let (mut passed, mut needed) = (HashSet::new(), Vec::new());
        trace(self.cells.dungeon.goal, &mut passed);
        // The way to a key leads only through doors opened before its own.
        for opening in self.openings.iter().rev() {
            if passed.contains(&map.actor(opening.cell)) {
                needed.push(*opening);
                opening.key.into_iter().for_each(|key| trace(key, &mut passed));
            }
        }
        needed.reverse();
        needed
    }

    /// Walks from the start to each stop in turn, along the ways that the flood took.
    fn tour(&self, stops: impl Iterator<Item = usize>, effort: &mut Effort) -> Result<Vec<usize>, Exhausted> {
        let mut path = vec![self.cells.dungeon.start];
        let mut here = path.clone();
        for stop in stops {
            let there: Vec<usize> = self.way_back(stop).take(LONGEST_PATH + 1).collect();
            effort.spend(there.len())?;
            if path.len() + there.len() > LONGEST_PATH {
                return Err(Exhausted);
            }
            let shared = here.iter().rev().zip(there.iter().rev()).take_while(|(a, b)| a == b).count();
            path.extend(&here[1..=here.len() - shared]);
            path.extend(there[..there.len() - shared].iter().rev());
            here = there;
        }
        Ok(path)
    }
}
