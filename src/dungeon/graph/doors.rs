//! What is known of each door before any search, for a hero who cannot be hurt.

use fixedbitset::FixedBitSet;

use super::{Colour, Exploration, GraphPosition, MapEvent, MapGraph, NodeId, START};
use crate::support::budget::{Budget, Stopped};

/// Doors × the size of the graph, past which no door is looked into.
const MOST_WORK: usize = 20_000_000;
/// Roughly how long looking behind a door takes for each node and edge.
const NANOSECONDS_PER_NODE: usize = 20;

pub struct DoorFacts<'a> {
    pub graph: &'a MapGraph<'a>,
    /// Whether each door has one node to itself, each key is in one node, and there is no one-way step. The rules that
    /// prune assume it, so the sets below are empty otherwise.
    pub is_simple: bool,
    /// The doors that are the only way to a key of their own colour, with no other door between. That colour comes
    /// and goes one key at a time, and is neither paid nor sold.
    pub repaid: FixedBitSet,
    /// One such key for each of those doors, if it is all that its node holds and is no master key.
    pub repayments: FixedBitSet,
    /// The repaid doors that lead to nothing else of use. Such a door is the only way to all that is behind it. There
    /// is no goal there, no other key at hand, and no key that can be had without spending one of its own colour.
    /// There are none where any key is counted, paid or sold.
    pub barren: FixedBitSet,
    /// For each node, the colour of its first door.
    colours: Vec<Option<Colour>>,
    /// For each colour, whether it comes and goes one key at a time, and is neither paid nor sold.
    is_single: Vec<bool>,
    /// The one-way steps, as the nodes that they lead from and to, after which no way without a door leads back.
    steps_without_return: Vec<[NodeId; 2]>,
}

impl<'a> DoorFacts<'a> {
    pub fn new(graph: &'a MapGraph<'a>, budget: &Budget<'_>) -> Result<Self, Stopped> {
        let first_door = |node| graph.things(node).iter().find_map(|thing| thing.event.door());
        let colours: Vec<Option<Colour>> = (0..graph.nodes.len()).map(first_door).collect();
        let doors: Vec<NodeId> = (0..graph.nodes.len()).filter(|&node| colours[node].is_some()).collect();
        let mut facts = Self {
            graph,
            is_simple: !graph.has_shared_things
                && !graph.is_directed()
                && doors.iter().all(|&door| graph.things(door).len() == 1),
            repaid: graph.empty_set(),
            repayments: graph.empty_set(),
            barren: graph.empty_set(),
            is_single: single_colours(graph),
            steps_without_return: steps_without_return(graph, &colours),
            colours,
        };
        let work_per_door = graph.size() * (1 + graph.events.start_keys.len() / 8);
        if facts.is_simple && doors.len() * work_per_door <= MOST_WORK {
            let mut meter = budget.meter();
            for door in doors.into_iter().filter(|&door| !graph.is_goal(door)) {
                meter.spend(work_per_door * NANOSECONDS_PER_NODE)?;
                facts.look_behind(door);
            }
        }
        Ok(facts)
    }

    /// For each colour, the keys that would be left after opening every door that does not repay its key and can be got
    /// to without opening a `sealed` one. The doors must be simple.
    pub fn spare_keys(&self, exploration: &Exploration, sealed: &FixedBitSet) -> Vec<u32> {
        let position = &exploration.position;
        let sources = exploration.frontier.iter().copied().filter(|&door| !sealed[door]);
        let ahead = self.graph.flood(sources, |node| !position.reached[node]);
        let mut spare = position.keys().to_vec();
        for node in ahead.difference(&self.repaid) {
            if let MapEvent::Door(colour, count) = self.graph.nodes[node].event {
                spare[colour] = spare[colour].saturating_sub(count);
            }
            for &colour in self.graph.offer(node).iter().flat_map(|offer| &offer.colours) {
                spare[colour] = 0;
            }
        }
        spare
    }

    /// Whether a node is a door of a colour of which there are `spare_keys`.
    pub fn has_spare_key(&self, node: NodeId, spare_keys: &[u32]) -> bool {
        self.colours[node].and_then(|colour| spare_keys.get(colour)).is_some_and(|&spare| spare > 0)
    }

    /// Whether a one-way step may yet part the hero from the zone for good. One within the zone never does.
    pub fn may_be_cut_off(&self, position: &GraphPosition) -> bool {
        if self.steps_without_return.is_empty() {
            return false;
        }
        let ahead = self.graph.flood(position.reached.ones(), |_| true);
        let is_within_zone = |from, to| position.entered[from] && position.entered[to];
        self.steps_without_return.iter().any(|&[from, to]| ahead[from] && !is_within_zone(from, to))
    }

    /// Finds out whether a door is repaid, and whether it is barren.
    fn look_behind(&mut self, door: NodeId) {
        let graph = self.graph;
        if !self.colours[door].is_some_and(|colour| self.is_single[colour]) {
            return;
        }
        let in_front = if door == START { graph.empty_set() } else { graph.flood([START], |node| node != door) };
        let first_room = graph.flood([door], |node| !in_front[node] && self.colours[node].is_none());
        let at_hand = self.keys_in(&first_room, door);
        let Some(&(key, event)) = at_hand.iter().find(|(_, event)| event.key() == self.colours[door]) else { return };
        let is_ordinary = matches!(event, MapEvent::Key(..));
        let is_all_single = self.is_single.iter().all(|&is_single| is_single);
        let is_barren =
            is_all_single && is_ordinary && at_hand.len() == 1 && self.hides_nothing_else(door, key, &in_front);
        self.repaid.insert(door);
        self.repayments.set(key, is_ordinary && graph.things(key).len() == 1);
        self.barren.set(door, is_barren);
    }

    /// Whether a door leads to nothing of use but its `repayment`. The nodes `in_front` can be reached without it.
    fn hides_nothing_else(&self, door: NodeId, repayment: NodeId, in_front: &FixedBitSet) -> bool {
        let graph = self.graph;
        let behind = graph.flood([door], |node| !in_front[node]);
        let ways_in = behind.ones().flat_map(|node| graph.around(node)).filter(|&next| !behind[next]).count();
        if ways_in > 1 || graph.goals.iter().any(|&goal| behind[goal]) {
            return false;
        }
        let mut colours: Vec<Colour> = self.keys_in(&behind, door).iter().filter_map(|(_, key)| key.key()).collect();
        colours.sort_unstable();
        colours.dedup();
        let has_free_key = |colour: Colour| {
            let without_spending = graph.flood([door], |node| !in_front[node] && self.colours[node] != Some(colour));
            let keys = self.keys_in(&without_spending, door);
            keys.iter().any(|&(node, key)| node != repayment && key.key() == Some(colour))
        };
        !colours.into_iter().any(has_free_key)
    }

    /// The keys in `nodes` other than the goal and the `door` itself, each with its node.
    fn keys_in(&self, nodes: &FixedBitSet, door: NodeId) -> Vec<(NodeId, MapEvent)> {
        let mut keys = Vec::new();
        for node in nodes.ones().filter(|&node| node != door && !self.graph.is_goal(node)) {
            for thing in self.graph.things(node) {
                if thing.event.key().is_some() {
                    keys.push((node, thing.event));
                }
            }
        }
        keys
    }
}

/// For each colour, whether it comes and goes one key at a time, and is neither paid nor sold.
fn single_colours(graph: &MapGraph) -> Vec<bool> {
    let mut is_single = vec![true; graph.events.start_keys.len()];
    for node in 0..graph.nodes.len() {
        let offer = graph.offer(node);
        for &colour in offer.iter().flat_map(|offer| &offer.colours) {
            is_single[colour] = false;
        }
        for thing in graph.things(node) {
            if let MapEvent::Key(colour, count) | MapEvent::Door(colour, count) = thing.event
                && (count > 1 || offer.is_some())
            {
                is_single[colour] = false;
            }
        }
    }
    is_single
}

/// The doors are the nodes that have one of the `colours`. Where there are too many steps to look into, all count.
fn steps_without_return(graph: &MapGraph, colours: &[Option<Colour>]) -> Vec<[NodeId; 2]> {
    let mut steps = Vec::new();
    for from in (0..graph.nodes.len()).filter(|&node| graph.nodes[node].is_junction) {
        steps.extend(graph.around(from).filter(|&to| graph.is_one_way(from, to)).map(|to| [from, to]));
    }
    if steps.len() * graph.size() <= MOST_WORK {
        steps.retain(|&[from, to]| !graph.flood([to], |node| node == from || colours[node].is_none())[from]);
    }
    steps
}
