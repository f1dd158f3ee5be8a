//! A first look that leaves health and enemies aside: can the goal be reached at all, and by which path?
//!
//! It is one flood from the start, at a byte a cell, so it also works on maps too large for a graph. When the flood is
//! stuck it opens a door with a key that it has come by. Failing that it opens one with a key that it has used already,
//! and failing that any door. A flood that had to force a door of a colour with no key anywhere in reach proves that no
//! choice of doors would have done.
//!
//! The flood takes every key and door for a single one, and walks back over one-way floor. Where that is not how the
//! map is, its path may not be legal, but its proofs still hold. It knows neither shops nor stacks.

use std::collections::{BTreeMap, BTreeSet, HashSet, VecDeque};

use fixedbitset::FixedBitSet;

use crate::dungeon::Dungeon;
use crate::dungeon::effort::{Effort, GaveUp};
use crate::dungeon::graph::{Colour, MOST_NODES, MapEvent, MapEvents};
use crate::dungeon::map::Actor;
use crate::dungeon::path::LONGEST_PATH;

pub enum Survey {
    /// A path, whatever health it takes.
    Path(Vec<usize>),
    /// The keys ran out, but another choice of doors may do. The text says why the level is impossible if none does.
    ShortOfKeys(String),
    Impossible(String),
}

pub fn survey(events: &MapEvents, effort: &mut Effort) -> Result<Survey, GaveUp> {
    let dungeon = events.dungeon;
    if events.in_cell(dungeon.start).door().is_some_and(|colour| events.start_keys[colour] == 0) {
        let door = door_at(dungeon, dungeon.start);
        return Ok(Survey::Impossible(format!("the hero starts in {door} with no key for it")));
    }
    let mut flood = Flood::new(events);
    let Some(goal) = flood.reach_goal(effort)? else {
        let start = dungeon.map.address(dungeon.start);
        let goal = match dungeon.goals[..] {
            [goal] => format!("the goal at {:?}", dungeon.map.address(goal)),
            _ => "every goal".to_owned(),
        };
        let cut_off =
            if dungeon.map.has_one_way_steps() { "cut off, by walls or one-way steps," } else { "walled off" };
        return Ok(Survey::Impossible(format!("{goal} is {cut_off} from the start at {start:?}")));
    };
    let doors = flood.needed_doors(goal);
    if let Some(forced) = doors.iter().find(|door| door.key.is_none()) {
        let door = door_at(dungeon, forced.cell);
        return Ok(Survey::Impossible(format!("{door} bars the way, and no key for it can be reached")));
    }
    if let Some(short) = doors.iter().find(|door| door.is_key_reused) {
        let door = door_at(dungeon, short.cell);
        return Ok(Survey::ShortOfKeys(format!(
            "the keys run out whichever doors are opened: on one way there is no key left for {door}"
        )));
    }
    let mut fetched = HashSet::new();
    let keys = doors.iter().filter_map(|door| door.key).filter(|&key| fetched.insert(key));
    flood.walk(keys.chain([goal]), effort).map(Survey::Path)
}

fn door_at(dungeon: &Dungeon, cell: usize) -> String {
    let door = dungeon.map.feature(cell).expect("a door is a feature");
    format!("the {} at {:?}", door.title(), dungeon.map.address(cell))
}

/// A door that the flood opened.
#[derive(Clone, Copy)]
struct OpenedDoor {
    cell: usize,
    /// The cell of the key that it took, unless it was forced.
    key: Option<usize>,
    is_key_reused: bool,
}

/// The keys and the shut doors of one colour that the flood has come by.
#[derive(Clone, Default)]
struct KeysAndDoors {
    /// The cells of the keys, the used ones first.
    keys: Vec<usize>,
    used: usize,
    /// How many doors the next key opens before its last. It may stand for all keys held at the start, or be a master
    /// key.
    extra_uses: u32,
    doors: VecDeque<Actor>,
}

/// What a door would be opened with, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Opener {
    FreshKey,
    UsedKey,
    Force,
}

impl KeysAndDoors {
    fn opener(&self) -> Opener {
        if self.keys.is_empty() {
            Opener::Force
        } else if self.used == self.keys.len() {
            Opener::UsedKey
        } else {
            Opener::FreshKey
        }
    }
}

struct Flood<'a> {
    events: &'a MapEvents<'a>,
    dungeon: &'a Dungeon,
    /// The way by which each cell was first reached, or 0.
    ways: Vec<u8>,
    queue: VecDeque<usize>,
    /// Whether to head for the goal rather than spread evenly. On a huge map, any path soon beats a short one late.
    is_hurried: bool,
    colours: Vec<KeysAndDoors>,
    /// The colours that have a door waiting, best first.
    choices: BTreeSet<(Opener, Colour)>,
    /// The cells at which each shut door has been met.
    shut: BTreeMap<Actor, Vec<usize>>,
    /// The keys that are taken and the doors that are open.
    spent: HashSet<Actor>,
    opened: Vec<OpenedDoor>,
}

impl<'a> Flood<'a> {
    fn new(events: &'a MapEvents<'a>) -> Self {
        let dungeon = events.dungeon;
        let mut ways = vec![0; dungeon.map.cells.len()];
        ways[dungeon.start] = 1;
        let at_the_start = |&keys: &u32| match keys {
            0 => KeysAndDoors::default(),
            _ => KeysAndDoors { keys: vec![dungeon.start], extra_uses: keys - 1, ..KeysAndDoors::default() },
        };
        Self {
            events,
            dungeon,
            is_hurried: ways.len() > MOST_NODES,
            ways,
            queue: VecDeque::from([dungeon.start]),
            colours: events.start_keys.iter().map(at_the_start).collect(),
            choices: BTreeSet::new(),
            shut: BTreeMap::new(),
            spent: HashSet::new(),
            opened: Vec::new(),
        }
    }

    /// The first goal that the flood comes to, if it comes to any.
    fn reach_goal(&mut self, effort: &mut Effort) -> Result<Option<usize>, GaveUp> {
        loop {
            while let Some(cell) = self.queue.pop_front() {
                effort.spend(1)?;
                if !self.enter(cell) {
                    continue;
                }
                if self.dungeon.is_goal(cell) {
                    return Ok(Some(cell));
                }
                self.spread_from(cell);
            }
            let Some(&(_, colour)) = self.choices.first() else { return Ok(None) };
            self.open_a_door(colour);
        }
    }

    #[inline]
    fn spread_from(&mut self, cell: usize) {
        let dungeon = self.dungeon;
        for (next, way) in dungeon.map.around(cell) {
            if self.ways[next] != 0 {
                continue;
            }
            self.ways[next] = way;
            if self.is_hurried && dungeon.steps_to_goal(next) < dungeon.steps_to_goal(cell) {
                self.queue.push_front(next);
            } else {
                self.queue.push_back(next);
            }
        }
    }

    /// Picks up the keys in a cell, if there are any. At a shut door it waits instead, and gives false.
    fn enter(&mut self, cell: usize) -> bool {
        let content = self.dungeon.map.cell(cell);
        let event = self.events.of(content);
        let dropped = self.events.dropped_by(content);
        if event.key().or(event.door()).is_none() && dropped.is_empty() {
            return true;
        }
        let Some(actor) = self.dungeon.map.actor(cell) else { return true };
        if self.spent.contains(&actor) {
            return true;
        }
        if let Some(colour) = event.door() {
            if !self.shut.contains_key(&actor) {
                self.update(colour, |found| found.doors.push_back(actor));
            }
            self.shut.entry(actor).or_default().push(cell);
            return false;
        }
        self.spent.insert(actor);
        for &event in [event].iter().chain(dropped) {
            let Some(colour) = event.key() else { continue };
            self.update(colour, |found| {
                if let MapEvent::MasterKey(_) = event {
                    found.keys.insert(found.used, cell);
                    found.extra_uses = u32::MAX;
                } else {
                    found.keys.push(cell);
                }
            });
        }
        true
    }

    fn open_a_door(&mut self, colour: Colour) {
        let KeysAndDoors { keys, used, doors, .. } = &self.colours[colour];
        let door = doors[0];
        let fresh_key = keys.get(*used).copied();
        let key = fresh_key.or(keys.first().copied());
        let cells = self.shut.remove(&door).unwrap_or_default();
        self.opened.push(OpenedDoor { cell: cells[0], key, is_key_reused: fresh_key.is_none() });
        self.spent.insert(door);
        self.queue.extend(cells);
        self.update(colour, |found| {
            found.doors.pop_front();
            if found.extra_uses > 0 {
                found.extra_uses -= 1;
            } else if fresh_key.is_some() {
                found.used += 1;
            }
        });
    }

    /// Changes what has been found of a colour, and keeps its place among the choices right.
    fn update(&mut self, colour: Colour, change: impl FnOnce(&mut KeysAndDoors)) {
        let found = &mut self.colours[colour];
        self.choices.remove(&(found.opener(), colour));
        change(found);
        if !found.doors.is_empty() {
            self.choices.insert((found.opener(), colour));
        }
    }

    /// The cells from `cell` back to the start.
    fn way_back(&self, cell: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(cell), |&cell| {
            if cell == self.dungeon.start { None } else { Some(self.dungeon.map.before(cell, self.ways[cell])) }
        })
    }

    /// The doors on the way to the goal and to those doors' keys, in the order in which they were opened.
    fn needed_doors(&self, goal: usize) -> Vec<OpenedDoor> {
        let mut traced = FixedBitSet::with_capacity(self.ways.len());
        let mut passed = HashSet::new();
        self.note_doors_on_the_way(goal, &mut traced, &mut passed);
        let mut needed = Vec::new();
        // The way to a key leads only through doors that were opened before its own.
        for door in self.opened.iter().rev() {
            if self.dungeon.map.actor(door.cell).is_some_and(|actor| passed.contains(&actor)) {
                needed.push(*door);
                if let Some(key) = door.key {
                    self.note_doors_on_the_way(key, &mut traced, &mut passed);
                }
            }
        }
        needed.reverse();
        needed
    }

    /// Adds the doors between a cell and the start to those `passed`, as far as the way has not been `traced` before.
    fn note_doors_on_the_way(&self, from: usize, traced: &mut FixedBitSet, passed: &mut HashSet<Actor>) {
        for cell in self.way_back(from) {
            if traced.put(cell) {
                break;
            }
            if let MapEvent::Door(..) = self.events.in_cell(cell) {
                passed.extend(self.dungeon.map.actor(cell));
            }
        }
    }

    /// Walks from the start to each stop in turn, along the ways that the flood took.
    fn walk(&self, stops: impl Iterator<Item = usize>, effort: &mut Effort) -> Result<Vec<usize>, GaveUp> {
        let mut path = vec![self.dungeon.start];
        // The ways back to the start from where the hero is, and from the next stop.
        let mut here = path.clone();
        for stop in stops {
            let there: Vec<usize> = self.way_back(stop).take(LONGEST_PATH + 1).collect();
            effort.spend(there.len())?;
            if path.len() + there.len() > LONGEST_PATH {
                return Err(GaveUp::TooLarge);
            }
            let shared = here.iter().rev().zip(there.iter().rev()).take_while(|(one, other)| one == other).count();
            path.extend(&here[1..=here.len() - shared]);
            path.extend(there[..there.len() - shared].iter().rev());
            here = there;
        }
        Ok(path)
    }
}
