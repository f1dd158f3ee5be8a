//! The one model of a four-way dungeon, which the least-health search, the chances, the novice and the locks all use.
//!
//! Walking over floor and over cells that have acted is free, so a whole stretch of floor is one node of a graph, and
//! so is each enemy, potion, key, door and stack of them. Only the order in which nodes are first entered matters.
//! With one-way steps, where the hero stands matters too, and `position` keeps track of that.
//!
//! - `events` says what each thing does.
//! - `offer` makes a node of each offer in a shop.
//! - `regions` and `build` make the graph.
//! - `position` has a game in progress, and [`MapGraph::enter`], the only move there is.
//! - `safe` says which moves can be made without a choice, with the help of `doors`.

mod build;
mod doors;
mod events;
mod offer;
mod position;
mod regions;
pub mod safe;

use std::ops::Range;

use fixedbitset::FixedBitSet;

pub use self::build::Detail;
pub use self::doors::DoorFacts;
pub use self::events::{Colour, EventSequence, MapEvent, MapEvents};
pub use self::offer::MapOffer;
pub use self::position::{Exploration, GraphPosition};
use self::regions::Adjacency;
use super::Cell;
use super::effort::{Effort, GaveUp};
use super::path::{Path, PathBuilder};

/// Nodes are numbered outwards from the start.
pub type NodeId = usize;

/// The node of the start.
pub const START: NodeId = 0;
/// Nodes in the largest graph.
pub const MOST_NODES: usize = 1 << 20;

/// Something that acts once. Each key that an enemy drops is a thing of its own, right after that enemy.
#[derive(Clone, Copy, Debug)]
pub struct MapThing {
    pub content: Cell,
    pub event: MapEvent,
    /// Tells it from other things. A thing that stands in several nodes has the same number in each.
    pub number: u32,
    /// Whether it stands in several nodes. It acts in the first of them that is entered.
    pub is_shared: bool,
    /// Whether it is a door, an enemy or an offer.
    pub is_obstacle: bool,
}

impl MapThing {
    /// The content of a dropped key, which does nothing to health.
    pub const DROPPED: Cell = Cell::Amount(0);
}

/// A stretch of cells that hold the same things, or none. Its flags sum those things up for the inner loops.
#[derive(Clone, Debug)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent facts")]
pub struct MapNode {
    /// One of its cells.
    pub cell: usize,
    /// Its part of the graph's list of things.
    things: Range<u32>,
    /// Its only event. That is `Nothing` if it has none, and also if it `is_compound`.
    pub event: MapEvent,
    /// Whether it has several events: it holds a stack of things, or an enemy and the key that it drops.
    pub is_compound: bool,
    /// Whether it gives a potion, a key or a gain, or is an offer.
    pub has_reward: bool,
    /// Whether one of its things stands in other nodes too.
    pub has_shared_thing: bool,
    /// Whether it lies on the rim of a graph that was cut short, so that what is behind it is not known.
    pub is_rim: bool,
    pub is_goal: bool,
    /// Whether it is a goal or on the rim. A hero who wins must enter such a node alive.
    pub is_exit: bool,
    /// Whether a one-way step leads into it or out of it.
    pub is_junction: bool,
    /// Its place among the graph's offers, if it is an offer. Its cell is then that of its shop.
    offer: Option<u32>,
}

pub struct MapGraph<'a> {
    pub events: &'a MapEvents<'a>,
    pub nodes: Vec<MapNode>,
    /// The goals that some way leads to, and that do not lie beyond the rim.
    pub goals: Vec<NodeId>,
    /// False if the graph is only the surroundings of the start.
    pub is_whole: bool,
    /// Whether some thing stands in several nodes.
    pub has_shared_things: bool,
    /// The things of all nodes, each node's in the order in which they act.
    things: Vec<MapThing>,
    /// How many different things there are.
    thing_count: usize,
    /// For each colour, the keys that all its doors take; or far more than there are, if it buys something.
    keys_wanted: Vec<u32>,
    offers: Vec<MapOffer<'a>>,
    /// The length of the array that counts purchases.
    counters: usize,
    adjacency: Adjacency,
    /// The edges backwards, if the map has one-way steps.
    incoming: Option<Adjacency>,
    /// For each cell, its node plus 1, or 0. It is empty in a simplified graph.
    labels: Vec<u32>,
}

impl<'a> MapGraph<'a> {
    /// The nodes that a step from this one leads to.
    #[inline]
    pub fn around(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        self.adjacency.around(node)
    }

    /// The nodes from which a step leads to this one.
    #[inline]
    pub fn leading_to(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        self.incoming.as_ref().unwrap_or(&self.adjacency).around(node)
    }

    /// Whether the map has one-way steps.
    #[inline]
    pub fn is_directed(&self) -> bool {
        self.incoming.is_some()
    }

    /// Whether the step along an edge has no step back. One into an exit does not count.
    #[inline]
    pub fn is_one_way(&self, from: NodeId, to: NodeId) -> bool {
        self.nodes[from].is_junction && self.nodes[to].is_junction && self.around(to).all(|back| back != from)
    }

    pub fn is_simplified(&self) -> bool {
        self.labels.is_empty()
    }

    /// What a node sells, if it is an offer.
    #[inline]
    pub fn offer(&self, node: NodeId) -> Option<&MapOffer<'a>> {
        self.nodes[node].offer.map(|place| &self.offers[place as usize])
    }

    /// The node of the offer with this `index`, of the shop that stands in a node.
    pub fn node_of_offer(&self, shop: NodeId, index: usize) -> Option<NodeId> {
        self.around(shop).find(|&node| self.offer(node).is_some_and(|offer| offer.index == index))
    }

    pub fn has_offers(&self) -> bool {
        !self.offers.is_empty()
    }

    /// The counts of purchases, before any.
    pub fn no_purchases(&self) -> Vec<u32> {
        vec![0; self.counters]
    }

    /// The cell by which to name the choice of a node. For floor behind a one-way step, it is that of the step.
    pub fn landmark(&self, node: NodeId) -> usize {
        let map = &self.events.dungeon.map;
        let own = self.nodes[node].cell;
        let is_obstacle = self.things(node).iter().any(|thing| thing.is_obstacle);
        if is_obstacle || !self.nodes[node].is_junction || map.one_ways.contains_key(&own) || node == START {
            return own;
        }
        let mut cells_before = self.leading_to(node).map(|from| self.nodes[from].cell);
        if let Some(ledge) = cells_before.find(|cell| map.one_ways.contains_key(cell)) {
            return ledge;
        }
        map.exits_only.iter().copied().find(|&cell| self.node_at(cell) == Some(node)).unwrap_or(own)
    }

    /// The work of looking at every node and edge once.
    pub fn size(&self) -> usize {
        self.adjacency.size()
    }

    #[inline]
    pub fn is_goal(&self, node: NodeId) -> bool {
        self.nodes[node].is_goal
    }

    /// The things in a node, in the order in which they act.
    #[inline]
    pub fn things(&self, node: NodeId) -> &[MapThing] {
        let Range { start, end } = self.nodes[node].things;
        &self.things[start as usize..end as usize]
    }

    /// The most health that the things in a node can take from a hero who lives through them.
    #[inline]
    pub fn threat(&self, node: NodeId) -> i64 {
        if self.nodes[node].is_compound {
            self.things(node).iter().map(|thing| self.events.threat(thing.event)).sum()
        } else {
            self.events.threat(self.nodes[node].event)
        }
    }

    /// The threat of all nodes together.
    pub fn total_threat(&self) -> i64 {
        (0..self.nodes.len()).map(|node| self.threat(node)).sum()
    }

    /// A set of nodes with none in it.
    pub fn empty_set(&self) -> FixedBitSet {
        FixedBitSet::with_capacity(self.nodes.len())
    }

    /// A set with room for the number of each shared thing. It takes no memory where nothing is shared.
    pub fn empty_set_of_shared_things(&self) -> FixedBitSet {
        FixedBitSet::with_capacity(if self.has_shared_things { self.thing_count } else { 0 })
    }

    /// The `sources`, and the open nodes that they lead to. Nothing lies behind the goal.
    pub fn flood(&self, sources: impl IntoIterator<Item = NodeId>, is_open: impl Fn(NodeId) -> bool) -> FixedBitSet {
        let mut stack = Vec::from_iter(sources);
        let mut seen = self.empty_set();
        seen.extend(stack.iter().copied());
        while let Some(node) = stack.pop() {
            if self.is_goal(node) {
                continue;
            }
            for next in self.around(node) {
                if is_open(next) && !seen.put(next) {
                    stack.push(next);
                }
            }
        }
        seen
    }

    /// The node that a cell belongs to. The graph must not be a simplified one.
    pub fn node_at(&self, cell: usize) -> Option<NodeId> {
        (self.labels[cell] as usize).checked_sub(1)
    }

    /// Every cell walked by a hero who enters these `stops` in turn. The ways between them lead only through
    /// nodes in which nothing acts any more. The graph must not be a simplified one.
    pub fn path_through(&self, stops: &[NodeId], effort: &mut Effort) -> Result<Path, GaveUp> {
        let dungeon = self.events.dungeon;
        let mut path = PathBuilder::new(dungeon);
        let mut has_acted = FixedBitSet::with_capacity(self.thing_count);
        for &stop in [START].iter().chain(stops) {
            // An offer is bought in the node of its shop.
            let target = self.node_at(self.nodes[stop].cell);
            if self.node_at(path.last_cell()) != target {
                let is_spent = |node| self.things(node).iter().all(|thing| has_acted[thing.number as usize]);
                let is_open = |cell| !dungeon.is_goal(cell) && self.node_at(cell).is_some_and(is_spent);
                path.go_to(|cell| self.node_at(cell) == target, is_open, effort)?;
            }
            if let Some(offer) = self.offer(stop) {
                path.buy(offer.index);
            }
            has_acted.extend(self.things(stop).iter().map(|thing| thing.number as usize));
        }
        Ok(path.into_path())
    }
}
