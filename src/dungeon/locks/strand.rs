//! Whether some order of doors strands the hero.
//!
//! A hero who cannot reach the goal any more may as well go on until no door can be opened. So the search is for such a
//! dead end: every key in reach taken, the goal not in reach, and no key left for any door in reach.

use std::collections::HashSet;
use std::rc::Rc;

use fixedbitset::FixedBitSet;

use super::doors::Doors;
use crate::dungeon::effort::{Effort, Exhausted};
use crate::dungeon::layout::Progress;
use crate::dungeon::regions::NodeId;

#[derive(Clone)]
struct Attempt {
    progress: Progress,
    /// The doors that are to stay shut to the end.
    sealed: FixedBitSet,
    order: Vec<NodeId>,
}

#[derive(Clone, Copy)]
enum Move {
    Open(NodeId),
    Seal(NodeId),
}

/// The doors that lead to a dead end, in order, if there is one.
pub fn find(doors: &Doors, effort: &mut Effort) -> Result<Option<Vec<NodeId>>, Exhausted> {
    let layout = doors.layout;
    let start =
        Attempt { progress: layout.begin(), sealed: FixedBitSet::with_capacity(layout.count()), order: Vec::new() };
    let (mut seen, mut stack) = (HashSet::new(), vec![(Rc::new(start), None)]);
    while let Some((before, next)) = stack.pop() {
        effort.spend(16 + layout.count() / 8)?;
        let mut attempt = Attempt::clone(&before);
        match next {
            Some(Move::Open(door)) => attempt.open(doors, door),
            Some(Move::Seal(door)) => attempt.sealed.insert(door),
            None => {}
        }
        doors.settle(&mut attempt.progress, &mut attempt.order, |_, door| doors.barren[door]);
        if !seen.insert((attempt.progress.acted.clone(), attempt.sealed.clone())) || !attempt.may_end(doors, effort)? {
            continue;
        }
        let progress = &attempt.progress;
        let mut open: Vec<NodeId> =
            progress.frontier.iter().copied().filter(|&door| layout.can_unlock(progress, door)).collect();
        if open.is_empty() {
            return Ok(Some(attempt.order));
        }
        open.retain(|&door| !attempt.sealed[door] && Some(door) != layout.goal);
        // If a repaid door is opened at all it may as well be now, since no other door then lacks a key.
        let moves = if let Some(&door) = open.iter().find(|&&door| doors.repaid[door]) {
            vec![Move::Open(door), Move::Seal(door)]
        } else {
            effort.spend(open.len() * (16 + layout.count() / 8))?;
            open.sort_by_cached_key(|&door| std::cmp::Reverse(attempt.keys_after(doors, door)));
            open.into_iter().map(Move::Open).collect()
        };
        let attempt = Rc::new(attempt);
        stack.extend(moves.into_iter().map(|next| (attempt.clone(), Some(next))));
    }
    Ok(None)
}

impl Attempt {
    fn open(&mut self, doors: &Doors, door: NodeId) {
        self.progress
            .place(door)
            .into_iter()
            .for_each(|place| doors.layout.enter(&mut self.progress, place, |_, _, _| ()));
        self.order.push(door);
    }

    /// The fewer keys a door leaves, the sooner it is tried.
    fn keys_after(&self, doors: &Doors, door: NodeId) -> u64 {
        let mut after = Self { progress: self.progress.clone(), sealed: FixedBitSet::new(), order: Vec::new() };
        after.open(doors, door);
        doors.settle(&mut after.progress, &mut after.order, |_, _| false);
        after.progress.keys.iter().map(|&keys| u64::from(keys)).sum()
    }

    /// Opens the doors that cannot stand in the way of a dead end, and gives false if there can be none.
    ///
    /// A colour with more keys in hand than there are doors of it that do not repay never runs out. So no door of it
    /// stays shut, and each may be opened at once. A barren door may be too: it changes no count of keys, and whatever
    /// is opened behind it at the end brings back no colour that has run out.
    fn may_end(&mut self, doors: &Doors, effort: &mut Effort) -> Result<bool, Exhausted> {
        let layout = doors.layout;
        loop {
            let progress = &self.progress;
            if layout.goal.is_some_and(|goal| progress.reached[goal] && !layout.has_door(progress, goal)) {
                return Ok(false);
            } else if !doors.is_simple {
                return Ok(true);
            }
            effort.spend(layout.links.size())?;
            let sources = progress.frontier.iter().copied().filter(|&door| !self.sealed[door]);
            let mut spare = progress.keys.clone();
            for node in doors.flood(sources, |node| !progress.reached[node]).difference(&doors.repaid) {
                doors.colours[node].into_iter().for_each(|colour| spare[colour] = spare[colour].saturating_sub(1));
            }
            let is_plentiful = |door: NodeId| doors.colours[door].is_some_and(|colour| spare[colour] > 0);
            if self.sealed.ones().chain(layout.goal.filter(|&goal| progress.reached[goal])).any(is_plentiful) {
                return Ok(false);
            } else if !doors
                .settle(&mut self.progress, &mut self.order, |_, door| doors.barren[door] || is_plentiful(door))
            {
                return Ok(true);
            }
        }
    }
}
