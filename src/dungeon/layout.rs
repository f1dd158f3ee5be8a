//! A four-way dungeon as a graph that keeps every thing, for the questions in which a player may do anything legal.

use std::collections::HashMap;
use std::ops::Range;

use fixedbitset::FixedBitSet;

use super::Cell;
use super::cells::{Cells, Deed};
use super::effort::Effort;
use super::map::Actor;
use super::regions::{Links, MOST_NODES, NodeId, Regions, START};
use super::trail::Trail;
use crate::hero::foes::Strength;

/// Something that acts once.
#[derive(Clone, Copy)]
pub struct Thing {
    pub content: Cell,
    /// With the key that it drops.
    pub deeds: [Deed; 2],
    /// Whether it is a door or an enemy.
    pub is_obstacle: bool,
}

pub struct Layout<'a> {
    pub cells: &'a Cells<'a>,
    pub regions: Regions,
    pub links: Links,
    pub goal: Option<NodeId>,
    things: Vec<Thing>,
    /// For each node, the part of `held` that lists its things, in the order in which they act.
    holdings: Vec<Range<u32>>,
    held: Vec<u32>,
    /// Whether some thing stands in several nodes.
    pub has_shared_things: bool,
}

/// A game in progress, but for health. The hero can walk back to any node entered, so where they stand does not matter.
#[derive(Clone)]
pub struct Progress {
    /// By thing. Once all empty nodes in reach are entered, the rest follows from this.
    pub acted: FixedBitSet,
    /// The nodes entered, and the frontier.
    pub reached: FixedBitSet,
    /// The nodes that could be entered next.
    pub frontier: Vec<NodeId>,
    pub keys: Vec<u32>,
    pub strength: Strength,
}

impl<'a> Layout<'a> {
    /// What does not `count` is floor. Of a vast map it is the part round the start, or nothing.
    pub fn new(cells: &'a Cells<'a>, counts: impl Fn(Cell) -> bool) -> Option<Self> {
        let map = &cells.dungeon.map;
        let actors = |cell| {
            map.contents(cell).filter_map(move |it| Some((it, map.actor_of(cell, it)?))).filter(|&(it, _)| counts(it))
        };
        let owner = |cell| {
            let mut actors = actors(cell).map(|(_, actor)| actor);
            (actors.next(), actors.collect::<Vec<_>>())
        };
        let mut regions = Regions::new(cells.dungeon, owner, MOST_NODES, &mut Effort::of(u64::MAX)).ok()?;
        let (mut things, mut holdings, mut held, mut objects) = (Vec::new(), Vec::new(), Vec::new(), HashMap::new());
        for node in 0..regions.count() {
            let first = held.len() as u32;
            for (content, actor) in actors(regions.cell(node)) {
                let new = things.len() as u32;
                held.push(if let Actor::Object(object) = actor { *objects.entry(object).or_insert(new) } else { new });
                if held.last() == Some(&new) {
                    let is_obstacle = map.is_enemy(content) || map.is_door(content);
                    things.push(Thing { content, deeds: cells.deeds(content), is_obstacle });
                }
            }
            holdings.push(first..held.len() as u32);
        }
        let links = Links::new(regions.count(), &std::mem::take(&mut regions.edges));
        let (goal, has_shared_things) = (regions.node(cells.dungeon.goal), held.len() > things.len());
        Some(Self { cells, regions, links, goal, things, holdings, held, has_shared_things })
    }

    pub fn count(&self) -> usize {
        self.holdings.len()
    }

    /// The hero about to enter the start.
    pub fn begin(&self) -> Progress {
        let mut reached = FixedBitSet::with_capacity(self.count());
        reached.insert(START);
        let (acted, keys) = (FixedBitSet::with_capacity(self.things.len()), self.cells.start_keys.clone());
        Progress { acted, reached, frontier: vec![START], keys, strength: Strength::default() }
    }

    /// The numbers of a node's things.
    #[inline]
    pub fn held(&self, node: NodeId) -> &[u32] {
        &self.held[self.holdings[node].start as usize..self.holdings[node].end as usize]
    }

    pub fn things(&self, node: NodeId) -> impl Iterator<Item = &Thing> {
        self.held(node).iter().map(|&thing| &self.things[thing as usize])
    }

    /// The things in a node that have yet to act.
    #[inline]
    pub fn fresh(&self, progress: &Progress, node: NodeId) -> impl Iterator<Item = &Thing> {
        let fresh = self.held(node).iter().filter(|&&thing| !progress.acted[thing as usize]);
        fresh.map(|&thing| &self.things[thing as usize])
    }

    pub fn has_door(&self, progress: &Progress, node: NodeId) -> bool {
        self.fresh(progress, node).any(|thing| thing.deeds[0].door().is_some())
    }

    /// Whether there is a key for each door in a node.
    #[inline]
    pub fn can_unlock(&self, progress: &Progress, node: NodeId) -> bool {
        if self.held(node).len() < 2 {
            let door = self.fresh(progress, node).find_map(|thing| thing.deeds[0].door());
            return door.is_none_or(|colour| progress.keys[colour] > 0);
        }
        let mut keys = progress.keys.clone();
        self.fresh(progress, node).flat_map(|thing| thing.deeds).all(|deed| deed.turn(&mut keys))
    }

    /// Enters the node at this place in the frontier, which the last one takes. `meet` is told of each thing that acts.
    #[inline]
    pub fn enter(&self, progress: &mut Progress, place: usize, mut meet: impl FnMut(NodeId, &Thing, Strength)) {
        let node = progress.frontier.swap_remove(place);
        for &number in self.held(node) {
            if !progress.acted.put(number as usize) {
                let thing = &self.things[number as usize];
                meet(node, thing, progress.strength);
                for deed in thing.deeds {
                    deed.turn(&mut progress.keys);
                }
                progress.strength = self.cells.strength_after(thing.deeds[0], progress.strength);
            }
        }
        if Some(node) != self.goal {
            progress.frontier.extend(self.links.around(node).filter(|&next| !progress.reached.put(next)));
        }
    }

    /// Enters each node but the goal that `is_taken`, from the place `first` in the frontier on and as it joins. Gives
    /// whether there was one.
    #[inline]
    pub fn sweep(
        &self,
        progress: &mut Progress,
        first: usize,
        is_taken: impl Fn(&Progress, NodeId) -> bool,
        mut meet: impl FnMut(NodeId, &Thing, Strength),
    ) -> bool {
        let (mut place, mut has_taken) = (first, false);
        while let Some(&node) = progress.frontier.get(place) {
            if Some(node) != self.goal && is_taken(progress, node) {
                self.enter(progress, place, &mut meet);
                has_taken = true;
            } else {
                place += 1;
            }
        }
        has_taken
    }

    /// Every cell walked by a hero for whom things act in these `stops`, in turn, and who then enters the goal.
    pub fn path(&self, stops: &[NodeId]) -> Option<Vec<usize>> {
        let (dungeon, effort) = (self.cells.dungeon, &mut Effort::of(200_000_000));
        let (mut trail, mut acted) = (Trail::new(dungeon), FixedBitSet::with_capacity(self.things.len()));
        for stop in [START].iter().chain(stops).chain(&self.goal).copied() {
            if self.regions.node(trail.path[trail.path.len() - 1]) != Some(stop) {
                let is_spent = |node: NodeId| self.held(node).iter().all(|&thing| acted[thing as usize]);
                let is_open = |cell| cell != dungeon.goal && self.regions.node(cell).is_some_and(is_spent);
                trail.go_to(|cell| self.regions.node(cell) == Some(stop), is_open, effort).ok()?;
            }
            acted.extend(self.held(stop).iter().map(|&thing| thing as usize));
        }
        Some(trail.path)
    }
}

impl Progress {
    pub fn place(&self, node: NodeId) -> Option<usize> {
        self.frontier.iter().position(|&other| other == node)
    }
}
