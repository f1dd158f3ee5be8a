//! The rules on the graph, and the moves that are always safe to make.

use std::collections::VecDeque;

use fixedbitset::FixedBitSet;

use super::graph::{Graph, NodeId, START};
use crate::dungeon::MaxHealth;
use crate::dungeon::cells::{Cells, Deed};
use crate::hero::foes::Strength;
use crate::pruning::fired;

/// A graph, and what the cap does in it.
#[derive(Clone, Copy)]
pub struct Game<'a> {
    pub cells: &'a Cells<'a>,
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
    pub strength: Strength,
    /// The most damage in all the nodes not yet entered.
    threat: i64,
    /// For each colour the keys in hand, and then for each the doors that are shut.
    locks: Vec<u32>,
}

impl State {
    /// The nodes that could be entered next.
    pub fn frontier(&self) -> impl Iterator<Item = NodeId> {
        self.reached.difference(&self.entered)
    }

    /// For each colour.
    pub fn keys(&self) -> &[u32] {
        &self.locks[..self.locks.len() / 2]
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + self.entered.len() / 4 + size_of_val(self.locks.as_slice())
    }
}

impl<'a> Game<'a> {
    /// The game of a hero who starts with `health`.
    pub fn new(cells: &'a Cells<'a>, graph: &'a Graph, health: i64) -> Self {
        let spills = cells.dungeon.max_health != MaxHealth::Unlimited;
        Self { cells, graph, cap: cells.dungeon.cap(health), spills }
    }

    /// The hero about to enter the start.
    pub fn start(&self, health: i64) -> State {
        let nodes = &self.graph.nodes;
        let entered = FixedBitSet::with_capacity(nodes.len());
        let mut reached = entered.clone();
        reached.insert(START);
        let (colours, mut locks) = (self.cells.start_keys.len(), self.cells.start_keys.clone());
        locks.resize(2 * colours, 0);
        nodes.iter().filter_map(|node| node.deed.door()).for_each(|colour| locks[colours + colour] += 1);
        let threat = nodes.iter().map(|node| self.cells.threat(node.deed)).sum();
        State { entered, reached, health, strength: Strength::default(), threat, locks }
    }

    /// What entering a node for the first time would do now. Only an enemy that cannot be beaten is still a foe.
    #[inline]
    pub fn deed(&self, state: &State, id: NodeId) -> Deed {
        let node = &self.graph.nodes[id];
        let has_acted = |object| self.graph.split_objects[object as usize].iter().any(|&piece| state.entered[piece]);
        match node.deed {
            _ if node.split.is_some_and(has_acted) => Deed::Nothing,
            Deed::Potion(heal) => Deed::Potion(heal.min(self.cap - 1)),
            deed => self.cells.at_strength(deed, state.strength),
        }
    }

    pub fn can_enter(&self, state: &State, node: NodeId) -> bool {
        match self.deed(state, node) {
            Deed::Fight(damage) => damage < state.health.min(self.cap),
            Deed::Door(colour) => state.locks[colour as usize] > 0,
            Deed::Foe(_) => false,
            _ => true,
        }
    }

    /// Enters a node of the frontier, and tells `found` of each node that joins the frontier by it.
    pub fn enter(&self, state: &mut State, node: NodeId, mut found: impl FnMut(NodeId)) {
        match self.deed(state, node) {
            Deed::Fight(damage) => state.health -= damage,
            Deed::Potion(heal) if self.spills => state.health = self.cap.min(state.health + heal),
            Deed::Potion(heal) => state.health += heal,
            deed @ Deed::Gain(_) => state.strength = self.cells.strength_after(deed, state.strength),
            deed => _ = deed.turn(&mut state.locks),
        }
        let (deed, colours) = (self.graph.nodes[node].deed, state.keys().len());
        state.threat -= self.cells.threat(deed);
        deed.door().into_iter().for_each(|colour| state.locks[colours + colour] -= 1);
        state.entered.insert(node);
        self.graph.around(node).filter(|&next| !state.reached.put(next)).for_each(&mut found);
    }

    /// Whether entering a node now, rather than later or never, cannot turn a win into a loss.
    fn is_safe(&self, state: &State, node: NodeId) -> bool {
        let outlasts_all = state.health > state.threat;
        match self.deed(state, node) {
            Deed::Nothing | Deed::Key(_) | Deed::MasterKey(_) | Deed::Fight(0) => true,
            // Every fight after it is as easy or easier, and none becomes unwinnable.
            Deed::Gain(_) => !self.cells.gains_may_hurt(),
            Deed::Foe(_) => false,
            // Health that cannot spill is as good early as late.
            Deed::Potion(_) => !self.spills || outlasts_all,
            Deed::Fight(_) => outlasts_all,
            // With a key for every door of the colour, no other door can miss this one's.
            Deed::Door(colour) => state.locks[colour as usize] >= state.locks[state.keys().len() + colour as usize],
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
                    match self.deed(state, node) {
                        Deed::Potion(_) => fired("dungeons: a potion is safe to drink"),
                        Deed::Fight(1..) => fired("dungeons: the hero outlasts every fight"),
                        Deed::Door(_) => fired("dungeons: there is a key for every door"),
                        _ => {}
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
