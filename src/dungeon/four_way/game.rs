//! The rules on the graph, and the moves that are always safe to make.

use std::collections::VecDeque;

use fixedbitset::FixedBitSet;

use super::cells::Deed;
use super::graph::{Graph, NodeId, START};
use crate::dungeon::MaxHealth;

/// A graph, and what the cap does in it.
#[derive(Clone, Copy)]
pub struct Game<'a> {
    pub graph: &'a Graph,
    /// No fight of this much can be survived, and no potion gives this much.
    pub cap: i64,
    /// Whether healing past the cap is lost. A game in which it is not is kinder than the real one, and much simpler.
    pub spills: bool,
}

/// A game in progress. The hero can walk back to any node entered, so where the hero stands does not matter.
#[derive(Clone)]
pub struct State {
    pub entered: FixedBitSet,
    /// The nodes entered, and their neighbours.
    pub reached: FixedBitSet,
    pub health: i64,
    /// The damage in all the nodes not yet entered.
    threat: i64,
    pub locks: Vec<Lock>,
}

/// How one colour stands.
#[derive(Clone, Copy, Default)]
pub struct Lock {
    pub keys: u32,
    doors: u32,
}

impl State {
    /// The nodes that could be entered next.
    pub fn frontier(&self) -> impl Iterator<Item = NodeId> {
        self.reached.difference(&self.entered)
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + self.entered.len() / 4 + size_of_val(self.locks.as_slice())
    }
}

impl<'a> Game<'a> {
    /// The game of a hero who starts with `health`.
    pub fn new(graph: &'a Graph, max_health: MaxHealth, health: i64) -> Self {
        match max_health {
            MaxHealth::Unlimited => Self { graph, cap: i64::MAX, spills: false },
            MaxHealth::Start => Self { graph, cap: health, spills: true },
            MaxHealth::Fixed(cap) => Self { graph, cap, spills: true },
        }
    }

    /// The hero about to enter the start.
    pub fn start(&self, health: i64) -> State {
        let nodes = &self.graph.nodes;
        let entered = FixedBitSet::with_capacity(nodes.len());
        let mut reached = entered.clone();
        reached.insert(START);
        let mut locks = vec![Lock::default(); self.graph.colours];
        for node in nodes {
            if let Deed::Door(colour) = node.deed {
                locks[colour as usize].doors += 1;
            }
        }
        State { entered, reached, health, threat: nodes.iter().map(|node| node.deed.damage()).sum(), locks }
    }

    /// What entering a node for the first time would do now.
    #[inline]
    pub fn deed(&self, state: &State, id: NodeId) -> Deed {
        let node = &self.graph.nodes[id];
        let has_acted = |object| self.graph.split_objects[object as usize].iter().any(|&piece| state.entered[piece]);
        match node.deed {
            _ if node.split.is_some_and(has_acted) => Deed::Nothing,
            Deed::Potion(heal) => Deed::Potion(heal.min(self.cap - 1)),
            deed => deed,
        }
    }

    pub fn can_enter(&self, state: &State, node: NodeId) -> bool {
        match self.deed(state, node) {
            Deed::Fight(damage) => damage < state.health.min(self.cap),
            Deed::Door(colour) => state.locks[colour as usize].keys > 0,
            _ => true,
        }
    }

    /// Enters a node of the frontier, and tells `found` of each node that joins the frontier by it.
    pub fn enter(&self, state: &mut State, node: NodeId, mut found: impl FnMut(NodeId)) {
        match self.deed(state, node) {
            Deed::Nothing => {}
            Deed::Fight(damage) => state.health -= damage,
            Deed::Potion(heal) if self.spills => state.health = self.cap.min(state.health + heal),
            Deed::Potion(heal) => state.health += heal,
            Deed::Key(colour) => state.locks[colour as usize].keys += 1,
            Deed::Door(colour) => state.locks[colour as usize].keys -= 1,
        }
        match self.graph.nodes[node].deed {
            Deed::Fight(damage) => state.threat -= damage,
            Deed::Door(colour) => state.locks[colour as usize].doors -= 1,
            _ => {}
        }
        state.entered.insert(node);
        self.graph.around(node).filter(|&next| !state.reached.put(next)).for_each(&mut found);
    }

    /// Whether entering a node now, rather than later or never, cannot turn a win into a loss.
    fn is_safe(&self, state: &State, node: NodeId) -> bool {
        let outlasts_all = state.health > state.threat;
        match self.deed(state, node) {
            Deed::Nothing | Deed::Key(_) => true,
            // Health that cannot spill is as good early as late.
            Deed::Potion(_) => !self.spills || outlasts_all,
            Deed::Fight(_) => outlasts_all,
            // With a key for every door of the colour, no other door can miss this one's.
            Deed::Door(colour) => state.locks[colour as usize].keys >= state.locks[colour as usize].doors,
        }
    }

    /// Makes safe moves until none is left, adding them to `order`. Gives true if that ends in an exit.
    pub fn settle(&self, state: &mut State, order: &mut Vec<NodeId>) -> bool {
        let mut queue = VecDeque::new();
        loop {
            let before = order.len();
            queue.extend(state.frontier());
            while let Some(node) = queue.pop_front() {
                let is_exit = self.graph.nodes[node].is_exit;
                if (is_exit || self.is_safe(state, node)) && self.can_enter(state, node) {
                    order.push(node);
                    if is_exit {
                        return true;
                    }
                    self.enter(state, node, |next| queue.push_back(next));
                }
            }
            if order.len() == before {
                return false;
            }
        }
    }
}
