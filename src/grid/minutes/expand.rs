//! From one layer to the next: every node activates one unit or passes, and at the end of a round the units run.
//!
//! The work is arranged by the fleet that results, so that each new group is made, pruned and bounded in one go, in
//! cache, and independently of the others.

use super::dominance::undominated;
use super::layer::{Group, Layer, Link, Node};
use super::pool::{Evaluator, PoolWeights};
use super::{Halt, MinutePass};
use crate::grid::level::Amounts;
use crate::grid::model::Model;
use crate::grid::recipe::{Flow, covers};
use crate::grid::rules::Overflow;
use crate::support::pruning::fired;

/// One choice, made by every node of a group that can afford it.
#[derive(Clone, Copy)]
pub struct Move {
    /// A hash of the fleet that results.
    key: u64,
    group: u32,
    /// The number of the group's first node.
    first: u32,
    pub activated: Option<u8>,
}

/// The moves worth trying from a layer.
pub fn moves(model: &Model, layer: &Layer) -> Vec<Move> {
    let mut moves = Vec::new();
    let mut first = 0;
    for (index, group) in layer.groups.iter().enumerate() {
        let passing = Move { key: 0, group: index as u32, first, activated: None };
        moves.push(passing);
        for component in 0..model.recipes.len() {
            if may_help(model, &group.fleet, component, layer.left) && is_possible(model, group, component, layer.left)
            {
                moves.push(Move { activated: Some(component as u8), ..passing });
            }
        }
        first += group.nodes.len() as u32;
    }
    moves
}

/// Whether activating a unit could be better than passing.
///
/// A unit that would change nothing can still help, by spending what a harmful unit would have run on. If nothing
/// consumes what it costs, though, passing leaves the same units running and at least as much in stock.
fn may_help(model: &Model, fleet: &[i64], component: usize, left: usize) -> bool {
    let recipe = &model.recipes[component];
    if recipe.cost.iter().any(|&(resource, _)| model.consumed[resource]) {
        return true;
    }
    if recipe.delay >= left {
        fired("minutes: the unit is too late");
        return false;
    }
    if model.is_saturated(fleet, component) {
        fired("minutes: the unit is past saturation");
        return false;
    }
    true
}

/// Whether some node of a group can activate a unit of a component.
fn is_possible(model: &Model, group: &Group, component: usize, left: usize) -> bool {
    if !model.allows(&group.fleet, component, left) {
        return false;
    }
    let Some(cost) = model.next_cost(&group.fleet, component) else { return false };
    group.stocks.chunks_exact(model.resources()).any(|stocks| covers(stocks, cost))
}

/// The hash that orders fleets. That order decides ties, so another hash would give other schedules.
fn hash(fleet: &[i64]) -> u64 {
    fleet.iter().fold(0, |key: u64, &units| (key.rotate_left(23) ^ units as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15))
}

/// What making the next layer takes.
pub struct Expansion<'a> {
    pub pass: &'a MinutePass<'a>,
    pub parents: &'a Layer,
    pub ends_round: bool,
    pub weights: &'a PoolWeights,
}

/// Part of a new layer.
pub struct Children {
    pub groups: Vec<Group>,
    /// How many nodes were bounded, those that were dropped included.
    pub evaluated: usize,
    /// How often each of the pool's prices gave the bound.
    pub uses: Vec<u32>,
}

impl Expansion<'_> {
    /// Orders the moves by the fleet that results, and cuts them into batches of about `size` nodes. Moves that lead to
    /// the same fleet are in the same batch.
    pub fn batches<'m>(&self, moves: &'m mut [Move], size: usize) -> Vec<&'m [Move]> {
        let mut fleet = Vec::new();
        for step in moves.iter_mut() {
            self.fleet_after(*step, &mut fleet);
            step.key = hash(&fleet);
        }
        moves.sort_unstable_by_key(|step| (step.key, step.group, step.activated));
        let mut batches = Vec::new();
        let mut start = 0;
        let mut nodes = 0;
        for (index, step) in moves.iter().enumerate() {
            nodes += self.parents.groups[step.group as usize].nodes.len();
            if moves.get(index + 1).is_none_or(|next| nodes >= size && next.key != step.key) {
                batches.push(&moves[start..=index]);
                start = index + 1;
                nodes = 0;
            }
        }
        batches
    }

    /// Sets `fleet` to the one that a move leads to.
    fn fleet_after(&self, step: Move, fleet: &mut Vec<i64>) {
        let model = self.pass.model;
        fleet.clone_from(&self.parents.groups[step.group as usize].fleet);
        if let Some(component) = step.activated.map(usize::from)
            && !model.is_saturated(fleet, component)
        {
            fleet[model.recipes[component].queue.end - 1] += 1;
        }
        if self.ends_round {
            model.advance(fleet);
        }
    }

    /// The groups that a batch of moves leads to, without the nodes that are dominated or whose bound is too low.
    pub fn children(&self, mut moves: &[Move]) -> Result<Children, Halt> {
        let model = self.pass.model;
        let mut evaluator = Evaluator::new(model, self.weights);
        let mut groups = Vec::new();
        let mut candidates = Group::default();
        let mut scratch = Vec::new();
        while let Some(&first) = moves.first() {
            self.fleet_after(first, &mut candidates.fleet);
            let (siblings, later) = moves.split_at(self.count_siblings(moves, &candidates.fleet, &mut scratch));
            moves = later;
            if self.ends_round && model.falls_short(&candidates.fleet, self.parents.left - 1) {
                continue;
            }
            self.pass.check_time()?;
            self.play(siblings, &mut candidates)?;
            let mut group = undominated(model, &candidates);
            self.pass.check_time()?;
            evaluator.prune(&mut group, self.pass.wanted, |_, _| {});
            if !group.nodes.is_empty() {
                group.shrink();
                groups.push(group);
            }
        }
        Ok(Children { groups, evaluated: evaluator.evaluated, uses: evaluator.uses })
    }

    /// How many moves in a row lead to `fleet`, as the first of them does.
    fn count_siblings(&self, moves: &[Move], fleet: &[i64], scratch: &mut Vec<i64>) -> usize {
        let mut count = 1;
        while count < moves.len() && moves[count].key == moves[0].key {
            self.fleet_after(moves[count], scratch);
            if scratch != fleet {
                break;
            }
            count += 1;
        }
        count
    }

    /// Fills `children` with the outcomes of moves that all lead to its fleet.
    fn play(&self, moves: &[Move], children: &mut Group) -> Result<(), Halt> {
        children.nodes.clear();
        children.stocks.clear();
        for &step in moves {
            let start = children.stocks.len();
            self.pay(step, children);
            let old_fleet = &self.parents.groups[step.group as usize].fleet;
            self.add_grants(old_fleet, &children.fleet, &mut children.stocks[start..])?;
        }
        if self.ends_round {
            self.produce(&children.fleet, &mut children.stocks)?;
        }
        Ok(())
    }

    /// Adds a child for each node that can pay for a move.
    #[inline]
    fn pay(&self, Move { group, first, activated, .. }: Move, children: &mut Group) {
        let model = self.pass.model;
        let parents = &self.parents.groups[group as usize];
        let free = Amounts::new();
        let cost = activated.and_then(|component| model.next_cost(&parents.fleet, component.into())).unwrap_or(&free);
        for (parent, stocks) in (first..).zip(parents.stocks.chunks_exact(model.resources())) {
            if !covers(stocks, cost) {
                continue;
            }
            let start = children.stocks.len();
            children.stocks.extend_from_slice(stocks);
            for &(resource, amount) in cost {
                children.stocks[start + resource] -= amount;
            }
            children.nodes.push(Node { bound: f64::INFINITY, link: Link { parent, activated } });
        }
    }

    /// Adds the grants of the units that have become active, for many positions that went from one fleet to another.
    #[inline]
    fn add_grants(&self, old_fleet: &[i64], fleet: &[i64], all_stocks: &mut [i64]) -> Result<(), Halt> {
        let model = self.pass.model;
        for component in (0..model.recipes.len()).filter(|&component| fleet[component] > old_fleet[component]) {
            for flow in model.grants(component, fleet) {
                for stocks in all_stocks.chunks_exact_mut(model.resources()) {
                    self.apply(flow, fleet[component] - old_fleet[component], stocks)?;
                }
            }
        }
        Ok(())
    }

    /// The production step, for many positions with one fleet.
    fn produce(&self, fleet: &[i64], all_stocks: &mut [i64]) -> Result<(), Halt> {
        let model = self.pass.model;
        let mut scratch = Vec::new();
        for (component, recipe) in model.recipes.iter().enumerate().filter(|&(component, _)| fleet[component] > 0) {
            let flows = model.flows(component, fleet, &mut scratch);
            for stocks in all_stocks.chunks_exact_mut(model.resources()) {
                let runs = recipe.runs(fleet[component], stocks);
                for &flow in flows {
                    self.apply(flow, runs, stocks)?;
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn apply(&self, flow: Flow, times: i64, stocks: &mut [i64]) -> Result<(), Halt> {
        let resource = flow.resource;
        let overflow = || Halt::Overflow(Overflow { resource, minute: self.pass.model.minute(self.parents.left - 1) });
        stocks[resource] = flow.apply(stocks[resource], times).ok_or_else(overflow)?;
        Ok(())
    }
}
