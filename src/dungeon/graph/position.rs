//! A game in progress, and the move that leads from one position to the next.
//!
//! Health is no part of a position, because each question keeps it in its own way: the search as one number, the
//! chances as a table, and the locks not at all. A move tells its caller of each thing that acts, so that it can do so.

use fixedbitset::FixedBitSet;

use super::{Colour, MapEvent, MapGraph, MapThing, NodeId, START};
use crate::hero::foes::Strength;

/// What has happened so far. The hero can walk back to any node entered, so where the hero stands does not matter.
/// All the rest follows from the nodes that are entered.
#[derive(Clone)]
pub struct GraphPosition {
    pub entered: FixedBitSet,
    /// The nodes that are entered, and the frontier: those that could be entered next.
    pub reached: FixedBitSet,
    pub strength: Strength,
    /// The numbers of the shared things that have acted.
    spent: FixedBitSet,
    /// For each colour the keys in hand, and then for each the doors in nodes that are not entered. They share one
    /// array because positions are copied very often.
    keys_and_doors: Vec<u32>,
}

impl GraphPosition {
    /// The nodes that could be entered next, by their numbers.
    pub fn frontier(&self) -> impl Iterator<Item = NodeId> {
        self.reached.difference(&self.entered)
    }

    /// The keys in hand, for each colour.
    #[inline]
    pub fn keys(&self) -> &[u32] {
        &self.keys_and_doors[..self.keys_and_doors.len() / 2]
    }

    /// How many doors of a colour stand in nodes that are not entered. A shared door counts in each such node, even if
    /// it has been opened elsewhere.
    #[inline]
    pub fn doors_ahead(&self, colour: Colour) -> u32 {
        self.keys_and_doors[self.keys().len() + colour]
    }

    /// Whether a thing in a node that is not entered has acted elsewhere.
    #[inline]
    fn has_acted(&self, thing: &MapThing) -> bool {
        thing.is_shared && self.spent[thing.number as usize]
    }
}

impl MapGraph<'_> {
    /// The hero about to enter the start.
    pub fn first_position(&self) -> GraphPosition {
        let mut reached = self.empty_set();
        reached.insert(START);
        GraphPosition {
            entered: self.empty_set(),
            reached,
            strength: Strength::default(),
            spent: self.empty_set_of_shared_things(),
            keys_and_doors: [self.events.start_keys.as_slice(), &self.doors].concat(),
        }
    }

    /// Enters a node of the frontier that [`Self::can_unlock`].
    ///
    /// `meet` is told of each thing that acts, with the hero's strength before it. `found` is told of each node that
    /// joins the frontier.
    #[inline]
    pub fn enter(
        &self,
        position: &mut GraphPosition,
        node: NodeId,
        mut meet: impl FnMut(&MapThing, Strength),
        mut found: impl FnMut(NodeId),
    ) {
        for thing in self.things(node) {
            if let MapEvent::Door(colour) = thing.event {
                position.keys_and_doors[self.doors.len() + colour] -= 1;
            }
            if thing.is_shared && position.spent.put(thing.number as usize) {
                continue;
            }
            meet(thing, position.strength);
            position.strength = self.events.strength_after(thing.event, position.strength);
            thing.event.change_keys(&mut position.keys_and_doors);
            if let Some(key) = thing.dropped_key() {
                key.change_keys(&mut position.keys_and_doors);
            }
        }
        position.entered.insert(node);
        if self.is_goal(node) {
            return;
        }
        for next in self.around(node) {
            if !position.reached.put(next) {
                found(next);
            }
        }
    }

    /// The things that would act if a node were now entered for the first time.
    #[inline]
    pub fn things_to_meet(&self, position: &GraphPosition, node: NodeId) -> impl Iterator<Item = &MapThing> {
        self.things(node).iter().filter(|thing| !position.has_acted(thing))
    }

    /// The [`Self::things_to_meet`], each with the strength that the hero would have on meeting it.
    pub fn meetings_in(&self, position: &GraphPosition, node: NodeId) -> impl Iterator<Item = (&MapThing, Strength)> {
        let mut strength = position.strength;
        self.things_to_meet(position, node).map(move |thing| {
            let before = strength;
            strength = self.events.strength_after(thing.event, strength);
            (thing, before)
        })
    }

    /// What would happen if a node that is not compound were now entered for the first time.
    #[inline]
    pub fn only_event(&self, position: &GraphPosition, id: NodeId) -> MapEvent {
        let node = &self.nodes[id];
        if node.has_shared_thing && position.has_acted(&self.things(id)[0]) { MapEvent::Nothing } else { node.event }
    }

    /// Whether a node that is not entered has a door that is still shut.
    #[inline]
    pub fn has_shut_door(&self, position: &GraphPosition, node: NodeId) -> bool {
        self.things_to_meet(position, node).any(|thing| thing.event.door().is_some())
    }

    /// Whether the hero has a key for each door in a node that is not entered, or finds it there in time.
    #[inline]
    pub fn can_unlock(&self, position: &GraphPosition, node: NodeId) -> bool {
        if self.things(node).len() < 2 {
            let door = self.things_to_meet(position, node).find_map(|thing| thing.event.door());
            return door.is_none_or(|colour| position.keys()[colour] > 0);
        }
        let mut keys = position.keys().to_vec();
        self.things_to_meet(position, node).flat_map(MapThing::events).all(|event| event.change_keys(&mut keys))
    }

    /// How many things have acted, and their numbers. Once all empty nodes in reach are entered, this tells positions
    /// apart, and sorts each before those that it leads to.
    pub fn things_met(&self, position: &GraphPosition) -> (usize, FixedBitSet) {
        let mut met = FixedBitSet::with_capacity(self.thing_count);
        for node in position.entered.ones() {
            for thing in self.things(node) {
                met.insert(thing.number as usize);
            }
        }
        (met.count_ones(..), met)
    }
}

/// A position with its frontier as a list, for those who draw from the frontier or go through it again and again.
#[derive(Clone)]
pub struct Exploration {
    pub position: GraphPosition,
    /// Its order depends on how the position came about.
    pub frontier: Vec<NodeId>,
}

impl Exploration {
    /// The hero about to enter the start.
    pub fn new(graph: &MapGraph) -> Self {
        Self { position: graph.first_position(), frontier: vec![START] }
    }

    /// The place of a node in the frontier, if it is there.
    pub fn place_of(&self, node: NodeId) -> Option<usize> {
        self.frontier.iter().position(|&other| other == node)
    }

    /// Enters the node at this place in the frontier, and moves the last node there. `meet` is told of each thing that
    /// acts, with its node and the hero's strength before it.
    #[inline]
    pub fn enter(&mut self, graph: &MapGraph, place: usize, mut meet: impl FnMut(NodeId, &MapThing, Strength)) {
        let node = self.frontier.swap_remove(place);
        let found = |next| self.frontier.push(next);
        graph.enter(&mut self.position, node, |thing, strength| meet(node, thing, strength), found);
    }

    /// Goes through the frontier once, from the place `first` on and including the nodes that join it meanwhile. Enters
    /// each node but the goal that `is_wanted`, and gives whether there was one.
    #[inline]
    pub fn enter_each(
        &mut self,
        graph: &MapGraph,
        first: usize,
        is_wanted: impl Fn(&GraphPosition, NodeId) -> bool,
        mut meet: impl FnMut(NodeId, &MapThing, Strength),
    ) -> bool {
        let mut place = first;
        let mut has_moved = false;
        while let Some(&node) = self.frontier.get(place) {
            if !graph.is_goal(node) && is_wanted(&self.position, node) {
                self.enter(graph, place, &mut meet);
                has_moved = true;
            } else {
                place += 1;
            }
        }
        has_moved
    }

    /// Enters nodes other than the goal until none of the frontier `is_wanted`, and gives whether there was one.
    #[inline]
    pub fn enter_all(
        &mut self,
        graph: &MapGraph,
        is_wanted: impl Fn(&GraphPosition, NodeId) -> bool,
        mut meet: impl FnMut(NodeId, &MapThing, Strength),
    ) -> bool {
        let mut has_moved = false;
        while self.enter_each(graph, 0, &is_wanted, &mut meet) {
            has_moved = true;
        }
        has_moved
    }
}
