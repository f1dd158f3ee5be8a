//! A game in progress, and the move that leads from one position to the next.
//!
//! Health is no part of a position, because each question keeps it in its own way: the search as one number, the
//! chances as a table, and the locks not at all. A move tells its caller of each thing that acts, so that it can do so.
//!
//! With one-way steps, the nodes that count as entered are only the hero's *zone*: those that have been visited, and
//! that the hero can walk to and back from. The frontier is still what one step out of them leads to, and so it may
//! hold nodes that were visited before. Every move visits a new node, buys something, or leaves a zone that the hero
//! cannot walk back to as things are. So no position comes about twice in one game.

use std::borrow::Cow;

use fixedbitset::FixedBitSet;

use super::{Colour, MapEvent, MapGraph, MapThing, NodeId, START};
use crate::hero::foes::Strength;

/// What has happened so far. The hero can walk back to any node entered, so it does not matter in which of them the
/// hero stands.
#[derive(Clone)]
pub struct GraphPosition {
    pub entered: FixedBitSet,
    /// The nodes that are entered, and the frontier: those that could be entered next.
    pub reached: FixedBitSet,
    pub strength: Strength,
    /// The numbers of the shared things that have acted.
    spent: FixedBitSet,
    /// For each colour the keys in hand, and then for each the keys that the doors ahead take. They share one array
    /// because positions are copied very often.
    keys_and_doors: Vec<u32>,
    /// With one-way steps, the nodes in which nothing acts any more, in the zone or outside it. Otherwise it is empty.
    visited: FixedBitSet,
    /// The count of each shop and of each offer, at the places that [`super::MapOffer`] gives.
    pub purchases: Vec<u32>,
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

    /// How many keys of a colour the doors in unvisited nodes take. A shared door counts in each such node, even if it
    /// has been opened elsewhere.
    #[inline]
    pub fn doors_ahead(&self, colour: Colour) -> u32 {
        self.keys_and_doors[self.keys().len() + colour]
    }

    /// Whether nothing acts any more in a node that is not entered, because the hero has been there and left.
    #[inline]
    pub fn has_left(&self, node: NodeId) -> bool {
        self.visited.contains(node)
    }

    /// It is equal for two positions only if they are the same.
    #[inline]
    pub fn identity(&self) -> Cow<'_, FixedBitSet> {
        if self.visited.is_empty() && self.purchases.is_empty() {
            Cow::Borrowed(&self.entered)
        } else {
            Cow::Owned(self.with_history(&self.entered))
        }
    }

    /// A set, followed by the visited nodes and the purchases. The keys in hand follow too, since prices may depend on
    /// the order of purchases.
    fn with_history(&self, set: &FixedBitSet) -> FixedBitSet {
        let mut blocks = [set.as_slice(), self.visited.as_slice()].concat();
        if !self.purchases.is_empty() {
            blocks.extend(self.purchases.iter().chain(self.keys()).map(|&count| count as usize));
        }
        FixedBitSet::with_capacity_and_blocks(blocks.len() * usize::BITS as usize, blocks)
    }

    /// Whether a thing in a node that is not entered has acted elsewhere.
    #[inline]
    fn has_acted(&self, thing: &MapThing) -> bool {
        thing.is_shared && self.spent[thing.number as usize]
    }
}

impl MapGraph<'_> {
    /// A hero who knows the map, about to enter the start. Bare floor counts as visited, so a one-way step is no choice
    /// if bare floor leads back round it.
    pub fn first_position(&self) -> GraphPosition {
        let mut position = self.first_position_of_a_novice();
        if self.is_directed() {
            let is_bare = |&node: &NodeId| node != START && !self.nodes[node].is_exit && self.things(node).is_empty();
            position.visited.extend((0..self.nodes.len()).filter(is_bare));
        }
        position
    }

    /// A novice, who does not know where one-way steps lead, about to enter the start.
    pub fn first_position_of_a_novice(&self) -> GraphPosition {
        let mut reached = self.empty_set();
        reached.insert(START);
        GraphPosition {
            entered: self.empty_set(),
            reached,
            strength: Strength::default(),
            spent: self.empty_set_of_shared_things(),
            keys_and_doors: [self.events.start_keys.as_slice(), &self.keys_wanted].concat(),
            visited: if self.is_directed() { self.empty_set() } else { FixedBitSet::new() },
            purchases: self.no_purchases(),
        }
    }

    /// Enters a node of the frontier that [`Self::can_unlock`].
    ///
    /// `meet` is told of each thing that acts, with the hero's strength before it. `found` is told of each node that
    /// joins the frontier, and of an offer, which stays there. With one-way steps, nodes may leave the frontier too.
    #[inline]
    pub fn enter(
        &self,
        position: &mut GraphPosition,
        node: NodeId,
        mut meet: impl FnMut(&MapThing, Strength),
        mut found: impl FnMut(NodeId),
    ) {
        let offer = self.offer(node);
        if let Some(offer) = offer {
            offer.pay(&mut position.keys_and_doors, &mut position.purchases);
        }
        let things = if position.has_left(node) { &[] } else { self.things(node) };
        for thing in things {
            if let MapEvent::Door(colour, count) = thing.event {
                position.keys_and_doors[self.keys_wanted.len() + colour] -= count;
            }
            if thing.is_shared && position.spent.put(thing.number as usize) {
                continue;
            }
            meet(thing, position.strength);
            position.strength = self.events.strength_after(thing.event, position.strength);
            thing.event.change_keys(&mut position.keys_and_doors);
        }
        if offer.is_some() {
            found(node);
            return;
        }
        if self.is_directed() && !self.is_goal(node) {
            self.move_zone(position, node, &mut found);
            return;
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

    /// Makes the zone that of a hero who has just stepped into `node`.
    fn move_zone(&self, position: &mut GraphPosition, node: NodeId, found: &mut dyn FnMut(NodeId)) {
        position.visited.insert(node);
        // Away from one-way steps, the zone only grows by the node and the visited nodes that touch it.
        let mut joining = vec![node];
        while let Some(node) = joining.pop() {
            if self.nodes[node].is_junction {
                self.find_zone(position, node, found);
                return;
            }
            position.entered.insert(node);
            for next in self.around(node) {
                if position.entered[next] {
                    continue;
                }
                if position.visited[next] {
                    position.reached.insert(next);
                    joining.push(next);
                } else if !position.reached.put(next) {
                    found(next);
                }
            }
        }
    }

    /// Makes the zone the strongly connected component of `node` among the visited nodes.
    fn find_zone(&self, position: &mut GraphPosition, node: NodeId, found: &mut dyn FnMut(NodeId)) {
        let ahead = self.flood([node], |next| position.visited[next]);
        position.entered.clear();
        position.entered.insert(node);
        let mut stack = vec![node];
        while let Some(node) = stack.pop() {
            stack.extend(self.leading_to(node).filter(|&from| ahead[from] && !position.entered.put(from)));
        }
        let reached_before = std::mem::replace(&mut position.reached, position.entered.clone());
        for next in position.entered.ones().flat_map(|node| self.around(node)) {
            if !position.reached.put(next) && !reached_before[next] {
                found(next);
            }
        }
    }

    /// Whether a hero who enters a node of the frontier can step straight back.
    #[inline]
    pub fn is_reversible(&self, position: &GraphPosition, node: NodeId) -> bool {
        !self.nodes[node].is_junction
            || self.around(node).any(|next| position.entered[next])
            || position.entered.is_clear()
    }

    /// The things that would act if a node that is not entered were entered now.
    #[inline]
    pub fn things_to_meet(&self, position: &GraphPosition, node: NodeId) -> impl Iterator<Item = &MapThing> {
        let things = if position.has_left(node) { &[] } else { self.things(node) };
        things.iter().filter(|thing| !position.has_acted(thing))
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
        let has_acted = position.has_left(id) || (node.has_shared_thing && position.has_acted(&self.things(id)[0]));
        if has_acted { MapEvent::Nothing } else { node.event }
    }

    /// Whether a node that is not entered has a door that is still shut.
    #[inline]
    pub fn has_shut_door(&self, position: &GraphPosition, node: NodeId) -> bool {
        self.things_to_meet(position, node).any(|thing| thing.event.door().is_some())
    }

    /// Whether a node that is not entered has a key that is still there.
    #[inline]
    pub fn has_key(&self, position: &GraphPosition, node: NodeId) -> bool {
        self.things_to_meet(position, node).any(|thing| thing.event.key().is_some())
    }

    /// Whether the hero has the keys for each door in a node that is not entered, or finds them there in time. Of an
    /// offer, it is whether the hero can buy it.
    #[inline]
    pub fn can_unlock(&self, position: &GraphPosition, node: NodeId) -> bool {
        if let Some(offer) = self.offer(node) {
            return offer.can_buy(position.keys(), &position.purchases);
        }
        if self.things(node).len() < 2 {
            return match self.things_to_meet(position, node).next() {
                Some(&MapThing { event: MapEvent::Door(colour, count), .. }) => position.keys()[colour] >= count,
                _ => true,
            };
        }
        if !self.has_shut_door(position, node) {
            return true;
        }
        let mut keys = position.keys().to_vec();
        self.things_to_meet(position, node).all(|thing| thing.event.change_keys(&mut keys))
    }

    /// How far the game has come, and what has happened in it. Once all empty nodes in reach are entered, this tells
    /// positions apart, and sorts each before those that it leads to.
    pub fn progress(&self, position: &GraphPosition) -> (usize, FixedBitSet) {
        let purchases = position.purchases.iter().sum::<u32>() as usize;
        if self.is_directed() {
            // A move that neither buys nor visits anything new leaves more of the visited nodes behind.
            let moves = purchases + position.visited.count_ones(..);
            let nodes = self.nodes.len();
            let ahead = self.flood(position.entered.ones(), |node| position.visited[node]);
            let behind = nodes - ahead.count_ones(..);
            return (moves * (nodes + 1) + behind, position.identity().into_owned());
        }
        let mut met = FixedBitSet::with_capacity(self.thing_count);
        for node in position.entered.ones() {
            for thing in self.things(node) {
                met.insert(thing.number as usize);
            }
        }
        let count = met.count_ones(..);
        if self.has_offers() { (count + purchases, position.with_history(&met)) } else { (count, met) }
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

    /// The same for a novice, who does not know where one-way steps lead.
    pub fn of_a_novice(graph: &MapGraph) -> Self {
        Self { position: graph.first_position_of_a_novice(), frontier: vec![START] }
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
        if graph.is_directed() {
            let GraphPosition { entered, reached, .. } = &self.position;
            self.frontier.retain(|&node| reached[node] && !entered[node]);
        }
    }

    /// Goes through the frontier once, from the place `first` on and including the nodes that join it meanwhile. Enters
    /// each node but the goal that `is_wanted`, and gives whether there was one.
    #[inline]
    pub fn enter_each(
        &mut self,
        graph: &MapGraph,
        first: usize,
        mut is_wanted: impl FnMut(&GraphPosition, NodeId) -> bool,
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
        mut is_wanted: impl FnMut(&GraphPosition, NodeId) -> bool,
        mut meet: impl FnMut(NodeId, &MapThing, Strength),
    ) -> bool {
        let mut has_moved = false;
        while self.enter_each(graph, 0, &mut is_wanted, &mut meet) {
            has_moved = true;
        }
        has_moved
    }
}
