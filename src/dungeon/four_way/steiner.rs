//! A bound from a hero on credit: one who may be in debt until the goal, and needs no keys.
//!
//! Order no longer matters to such a hero, only the connected set of nodes that is entered. No real hero ends with more
//! health, so the best set gives a bound. Where the last fight is the hardest, it is the answer.
//!
//! This is the prize-collecting Steiner tree problem, which dynamic programming solves on a narrow map. A line sweeps
//! over the map, and each node in turn is taken into the set or left out. All that the nodes ahead need to know of
//! those behind is which nodes on the line are in the set, and which of those are connected already.
//!
//! It pays on the benchmark's `boss 12`: a second proves all 40 levels with it, and 22 without.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::FAR;
use crate::dungeon::effort::{Effort, GaveUp};
use crate::dungeon::graph::{MapGraph, MapNode, NodeId, START};

/// The nodes on the line, sorted into connected components. Each node has a slot of four bits, which holds 0 if it is
/// not in the set, and otherwise the label of its component: 1 more than that component's first slot.
type Partition = u64;
/// A set of slots: all four bits of each are set.
type SlotMask = u64;

const SLOTS: usize = 15;
/// This bit is set once a node next to the goal is in the set. The goal itself leads nowhere, so it has no slot.
const AT_GOAL: Partition = 1 << (4 * SLOTS);
/// 1 in every slot.
const ONES: Partition = (AT_GOAL - 1) / 15;
/// Partitions that may be remembered, at four bytes each.
const MOST_PARTITIONS: usize = 20_000_000;
/// Putting a set in order takes time in the square of its nodes.
const MOST_NODES: usize = 3000;

/// A sweep that can be taken up again when there is more work to spare.
pub struct SteinerSweep<'a> {
    graph: &'a MapGraph<'a>,
    goal: NodeId,
    /// The most that each node can add to health. It is missing for an enemy that cannot be beaten.
    profits: Vec<Option<i64>>,
    stages: Vec<Stage>,
    /// The partitions after the stages done so far, each with the best profit of a set that gives it.
    partitions: IndexMap<Partition, i64, FxBuildHasher>,
    /// For each stage done, how each partition after it came about.
    origins: Vec<Vec<Origin>>,
    /// The best finished set: its profit, its last stage, and what that stage did.
    best: Option<(i64, usize, Origin)>,
}

/// The place of a partition among those before a stage, and whether the stage's node was then taken.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Origin(u32);

impl Origin {
    fn new(place: usize, is_taken: bool) -> Self {
        Self(2 * place as u32 + u32::from(is_taken))
    }

    fn place(self) -> usize {
        self.0 as usize / 2
    }

    fn is_taken(self) -> bool {
        self.0 % 2 == 1
    }
}

/// The stage at which one node is taken or left out.
struct Stage {
    node: NodeId,
    slot: usize,
    /// Its neighbours on the line.
    neighbours: SlotMask,
    /// Those of them that do no harm.
    harmless: SlotMask,
    /// The nodes that leave the line after this stage, because they have no neighbour ahead.
    leaving: SlotMask,
    is_next_to_goal: bool,
    is_past_start: bool,
}

impl<'a> SteinerSweep<'a> {
    /// For a simplified graph with one goal, unless the map is too wide or too large.
    pub fn new(graph: &'a MapGraph<'a>) -> Option<Self> {
        let [goal] = graph.goals[..] else { return None };
        if goal == START || !graph.is_simplified() || !graph.is_whole || graph.nodes.len() > MOST_NODES {
            return None;
        }
        let profits: Vec<Option<i64>> = graph.nodes.iter().map(|node| best_profit(graph, node)).collect();
        // The line runs along the rows or the columns, whichever needs fewer slots.
        let plans = (0..2).filter_map(|axis| plan_stages(graph, &profits, &sweep_order(graph, axis)));
        let stages = plans.min_by_key(|stages| stages.iter().map(|stage| stage.slot).max())?;
        let partitions = [(0, 0)].into_iter().collect();
        Some(Self { graph, goal, profits, stages, partitions, origins: Vec::new(), best: None })
    }

    /// The least health of a hero on credit, and an order of that hero's set. Gives `None` if no set leads to the goal,
    /// or if the sweep takes too much memory.
    pub fn finish(&mut self, effort: &mut Effort) -> Result<Option<(i64, Vec<NodeId>)>, GaveUp> {
        while self.origins.len() < self.stages.len() {
            if self.origins.iter().map(Vec::len).sum::<usize>() + 2 * self.partitions.len() > MOST_PARTITIONS {
                return Ok(None);
            }
            effort.spend(2 * self.partitions.len())?;
            self.do_next_stage();
        }
        let Some((profit, last_stage, origin)) = self.best else { return Ok(None) };
        let Some(profit_at_goal) = self.profits[self.goal] else { return Ok(None) };
        let order = self.put_in_order(self.trace_back(last_stage, origin), effort)?;
        Ok(Some((1 - profit - profit_at_goal, order)))
    }

    fn do_next_stage(&mut self) {
        let stage = &self.stages[self.origins.len()];
        let own_profit = self.profits[stage.node];
        let mut partitions = IndexMap::with_capacity_and_hasher(self.partitions.len(), FxBuildHasher);
        let mut origins = Vec::new();
        for (place, (&partition, &profit_before)) in self.partitions.iter().enumerate() {
            for is_taken in [false, true] {
                let Some(added) = stage.profit_of_choice(partition, own_profit, is_taken) else { continue };
                let profit = profit_before + added;
                let origin = Origin::new(place, is_taken);
                let joined = if is_taken { stage.join(partition) } else { partition };
                let (next, closed_components) = remove_slots(joined, stage.leaving);
                if closed_components == 0 {
                    let entry = partitions.entry(next);
                    let index = entry.index();
                    let best_profit = entry.or_insert(i64::MIN);
                    if index == origins.len() {
                        origins.push(origin);
                    }
                    if profit > *best_profit {
                        *best_profit = profit;
                        origins[index] = origin;
                    }
                } else if closed_components == 1 && next == AT_GOAL && stage.is_past_start {
                    self.best = self.best.max(Some((profit, self.origins.len(), origin)));
                }
            }
        }
        self.partitions = partitions;
        self.origins.push(origins);
    }

    /// For each node, whether it is in the set that was finished at `last_stage`.
    fn trace_back(&self, last_stage: usize, mut origin: Origin) -> Vec<bool> {
        let mut is_taken = vec![false; self.profits.len()];
        for stage in (0..=last_stage).rev() {
            is_taken[self.stages[stage].node] = origin.is_taken();
            if stage > 0 {
                origin = self.origins[stage - 1][origin.place()];
            }
        }
        is_taken
    }

    /// A set in an order that can be walked: always on to the nearest reward, and last to the goal.
    fn put_in_order(&self, mut is_ahead: Vec<bool>, effort: &mut Effort) -> Result<Vec<NodeId>, GaveUp> {
        let mut order = vec![START];
        is_ahead[START] = false;
        is_ahead[self.goal] = true;
        while is_ahead[self.goal] {
            effort.spend(self.graph.size())?;
            for node in self.way_to_next_reward(&order, &is_ahead).into_iter().rev() {
                is_ahead[node] = false;
                order.push(node);
            }
        }
        Ok(order)
    }

    /// The nodes ahead on the cheapest way from those `entered` to a reward, or else to the goal, from the end back.
    fn way_to_next_reward(&self, entered: &[NodeId], is_ahead: &[bool]) -> Vec<NodeId> {
        let mut before = vec![None; is_ahead.len()];
        let mut heap: BinaryHeap<_> = entered.iter().map(|&node| Reverse((0, node))).collect();
        let mut end = self.goal;
        while let Some(Reverse((damage, node))) = heap.pop() {
            if is_ahead[node] && (node == self.goal || self.graph.nodes[node].has_reward) {
                end = node;
                break;
            }
            for next in self.graph.around(node) {
                if is_ahead[next] && before[next].is_none() {
                    before[next] = Some(node);
                    let more = self.profits[next].map_or(0, |profit| (-profit).max(0));
                    heap.push(Reverse((if next == self.goal { FAR } else { damage + more }, next)));
                }
            }
        }
        std::iter::successors(Some(end), |&node| before[node]).take_while(|&node| is_ahead[node]).collect()
    }
}

fn best_profit(graph: &MapGraph, node: &MapNode) -> Option<i64> {
    let event = graph.events.at_best(node.event);
    if node.has_shared_thing {
        // It may have acted in another node.
        return Some(event.healing());
    }
    event.damage().least().map(|damage| -damage)
}

/// All nodes but the goal, row by row for `axis` 0 and column by column for 1.
fn sweep_order(graph: &MapGraph, axis: usize) -> Vec<NodeId> {
    let mut order: Vec<NodeId> = (0..graph.nodes.len()).filter(|&node| !graph.is_goal(node)).collect();
    order.sort_by_key(|&node| {
        let position = graph.events.dungeon.map.position(graph.nodes[node].cell);
        (position[axis], position[1 - axis])
    });
    order
}

/// Gives each node a slot from its own stage until that of its last neighbour, unless there are too few slots.
fn plan_stages(graph: &MapGraph, profits: &[Option<i64>], order: &[NodeId]) -> Option<Vec<Stage>> {
    let neighbours = |node: NodeId| graph.around(node).filter(|&next| !graph.is_goal(next));
    let mut slot_of = vec![None; profits.len()];
    let mut in_use: SlotMask = 0;
    let mut stages = Vec::new();
    for &node in order {
        let slot = (0..SLOTS).find(|&slot| label(in_use, slot) == 0)?;
        slot_of[node] = Some(slot);
        let is_finished = |other: NodeId| neighbours(other).all(|next| slot_of[next].is_some());
        let mut stage = Stage {
            node,
            slot,
            neighbours: 0,
            harmless: 0,
            leaving: if is_finished(node) { mask(slot) } else { 0 },
            is_next_to_goal: graph.around(node).any(|next| graph.is_goal(next)),
            is_past_start: slot_of[START].is_some(),
        };
        for other in neighbours(node) {
            let Some(other_slot) = slot_of[other] else { continue };
            stage.neighbours |= mask(other_slot);
            if profits[other].is_some_and(|profit| profit >= 0) {
                stage.harmless |= mask(other_slot);
            }
            if is_finished(other) {
                stage.leaving |= mask(other_slot);
            }
        }
        in_use = (in_use | mask(slot)) & !stage.leaving;
        stages.push(stage);
    }
    Some(stages)
}

impl Stage {
    /// What taking the node or leaving it out adds, unless that choice need not be tried. A set may as well have every
    /// harmless node that it touches, so no choice is tried that would leave one out.
    #[inline]
    fn profit_of_choice(&self, partition: Partition, own_profit: Option<i64>, is_taken: bool) -> Option<i64> {
        if is_taken {
            let has_all_harmless = slots(self.harmless).all(|slot| label(partition, slot) != 0);
            return if has_all_harmless { own_profit } else { None };
        }
        let is_harmless = own_profit.is_some_and(|profit| profit >= 0);
        let is_touched = partition & self.neighbours != 0;
        if self.node == START || (is_harmless && is_touched) { None } else { Some(0) }
    }

    /// The partition with this node taken, in one component with its neighbours.
    #[inline]
    fn join(&self, partition: Partition) -> Partition {
        let mut joined = mask(self.slot);
        for slot in slots(partition & self.neighbours) {
            joined |= component(partition, label(partition, slot));
        }
        let partition = as_one_component(partition, joined);
        if self.is_next_to_goal { partition | AT_GOAL } else { partition }
    }
}

/// The partition without the `leaving` slots, and how many components have no slot left. Those can never be joined.
fn remove_slots(mut partition: Partition, leaving: SlotMask) -> (Partition, u32) {
    let mut closed = 0;
    while let Some(slot) = slots(partition & leaving).next() {
        let members = component(partition, label(partition, slot));
        let staying = members & !leaving;
        partition &= !members;
        if staying == 0 {
            closed += 1;
        } else {
            partition = as_one_component(partition, staying);
        }
    }
    (partition, closed)
}

fn mask(slot: usize) -> SlotMask {
    15 << (4 * slot)
}

fn label(partition: Partition, slot: usize) -> u64 {
    partition >> (4 * slot) & 15
}

/// 1 in each slot that is not 0.
fn occupied(partition: Partition) -> u64 {
    (partition | partition >> 1 | partition >> 2 | partition >> 3) & ONES
}

/// The slots that are not 0.
fn slots(partition: Partition) -> impl Iterator<Item = usize> {
    let rests = std::iter::successors(Some(occupied(partition)), |&rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize / 4)
}

/// The slots that have this label.
fn component(partition: Partition, label: u64) -> SlotMask {
    (occupied(partition ^ (ONES * label)) ^ ONES) * 15
}

fn as_one_component(partition: Partition, members: SlotMask) -> Partition {
    let label = u64::from(members.trailing_zeros() / 4 + 1);
    (partition & !members) | ((ONES * label) & members)
}
