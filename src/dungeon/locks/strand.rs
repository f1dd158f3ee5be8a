//! Whether some order of doors strands the hero.
//!
//! A hero who cannot reach the goal any more may as well go on until no door can be opened. So the search is for such a
//! dead end: every key in reach taken, the goal not in reach, and no key left for any door in reach.
//!
//! Purchases and one-way steps are choices too, and in a dead end none of those is left either. While a one-way step
//! may yet cut the hero off, so is picking up a key, and a goal in reach proves nothing.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::rc::Rc;

use fixedbitset::FixedBitSet;

use crate::dungeon::effort::{Effort, GaveUp};
use crate::dungeon::graph::{DoorFacts, Exploration, MapThing, NodeId, safe};

/// An attempt to get stranded.
#[derive(Clone)]
struct Attempt {
    exploration: Exploration,
    /// The doors that are to stay shut to the end.
    sealed: FixedBitSet,
    /// The choices so far, in order, with the doors that were safe to open.
    order: Vec<NodeId>,
}

#[derive(Clone, Copy)]
enum DoorChoice {
    Open(NodeId),
    Seal(NodeId),
}

/// The choices that lead to a dead end, in order, if there is one. The search is depth first.
pub fn find_dead_end(doors: &DoorFacts, effort: &mut Effort) -> Result<Option<Vec<NodeId>>, GaveUp> {
    let graph = doors.graph;
    let start = Attempt { exploration: Exploration::new(graph), sealed: graph.empty_set(), order: Vec::new() };
    let mut seen = HashSet::new();
    let mut stack = vec![(Rc::new(start), None)];
    while let Some((before, choice)) = stack.pop() {
        effort.spend(work_per_move(doors))?;
        let mut attempt = Attempt::clone(&before);
        match choice {
            Some(DoorChoice::Open(door)) => {
                open(doors, &mut attempt.exploration, door);
                attempt.order.push(door);
            }
            Some(DoorChoice::Seal(door)) => attempt.sealed.insert(door),
            None => {}
        }
        attempt.make_safe_moves(doors, &[]);
        let is_new = seen.insert((attempt.exploration.position.identity().into_owned(), attempt.sealed.clone()));
        if !is_new || !attempt.use_spare_keys(doors, effort)? {
            continue;
        }
        let Exploration { position, frontier } = &attempt.exploration;
        let unlockable: Vec<NodeId> =
            frontier.iter().copied().filter(|&door| graph.can_unlock(position, door)).collect();
        if unlockable.is_empty() {
            return Ok(Some(attempt.order));
        }
        let choices = attempt.choices(doors, unlockable, effort)?;
        let attempt = Rc::new(attempt);
        stack.extend(choices.into_iter().map(|choice| (attempt.clone(), Some(choice))));
    }
    Ok(None)
}

fn work_per_move(doors: &DoorFacts) -> usize {
    16 + if doors.graph.is_directed() { doors.graph.size() } else { doors.graph.nodes.len() / 8 }
}

fn open(doors: &DoorFacts, exploration: &mut Exploration, door: NodeId) {
    if let Some(place) = exploration.place_of(door) {
        exploration.enter(doors.graph, place, |_, _, _| ());
    }
}

impl Attempt {
    /// Makes safe moves until none is left, and gives whether there was one.
    fn make_safe_moves(&mut self, doors: &DoorFacts, spare_keys: &[u32]) -> bool {
        let note_door = |node, thing: &MapThing, _| {
            if thing.event.door().is_some() {
                self.order.push(node);
            }
        };
        let may_be_cut_off = doors.may_be_cut_off(&self.exploration.position);
        self.exploration.enter_all(
            doors.graph,
            |position, node| safe::for_stranding(doors, position, node, spare_keys, may_be_cut_off),
            note_door,
        )
    }

    /// Opens the doors of the colours that cannot run out. Gives false if that shows that no dead end lies ahead,
    /// because the goal or a sealed door could be entered to the end.
    fn use_spare_keys(&mut self, doors: &DoorFacts, effort: &mut Effort) -> Result<bool, GaveUp> {
        let graph = doors.graph;
        loop {
            let position = &self.exploration.position;
            let goals_in_reach = || graph.goals.iter().copied().filter(|&goal| position.reached[goal]);
            if goals_in_reach().any(|goal| !graph.has_shut_door(position, goal)) && !doors.may_be_cut_off(position) {
                return Ok(false);
            }
            if !doors.is_simple {
                return Ok(true);
            }
            effort.spend(graph.size())?;
            let spare_keys = doors.spare_keys(&self.exploration, &self.sealed);
            if self.sealed.ones().chain(goals_in_reach()).any(|door| doors.has_spare_key(door, &spare_keys)) {
                return Ok(false);
            }
            if !self.make_safe_moves(doors, &spare_keys) {
                return Ok(true);
            }
        }
    }

    /// What to try with the doors that could be opened now, the most promising last.
    fn choices(
        &self,
        doors: &DoorFacts,
        mut unlockable: Vec<NodeId>,
        effort: &mut Effort,
    ) -> Result<Vec<DoorChoice>, GaveUp> {
        unlockable.retain(|&door| !self.sealed[door] && !doors.graph.is_goal(door));
        // If a repaid door is opened at all it may as well be now, since no other door then lacks a key.
        if let Some(&door) = unlockable.iter().find(|&&door| doors.repaid[door]) {
            return Ok(vec![DoorChoice::Open(door), DoorChoice::Seal(door)]);
        }
        if doors.graph.is_directed() {
            // A hero is soonest stranded who goes on without the keys, and spends what they have.
            let position = &self.exploration.position;
            let graph = doors.graph;
            unlockable
                .sort_by_key(|&node| (!graph.has_key(position, node), !graph.is_reversible(position, node), node));
            return Ok(unlockable.into_iter().map(DoorChoice::Open).collect());
        }
        // The fewer keys a door leaves, the sooner it is tried.
        effort.spend(unlockable.len() * work_per_move(doors))?;
        unlockable.sort_by_cached_key(|&door| Reverse(self.keys_after(doors, door)));
        Ok(unlockable.into_iter().map(DoorChoice::Open).collect())
    }

    /// The keys in hand after opening a door and taking all that lies open behind it.
    fn keys_after(&self, doors: &DoorFacts, door: NodeId) -> u64 {
        let mut after = self.exploration.clone();
        open(doors, &mut after, door);
        after.enter_all(doors.graph, |position, node| safe::when_unhurt(doors, position, node), |_, _, _| ());
        after.position.keys().iter().map(|&keys| u64::from(keys)).sum()
    }
}
