//! From one layer to the next: every node activates one unit or passes, and at the end of a round the units run.
//!
//! The work is arranged by the fleet that results, so that each new group is made, thinned and bounded in one go, in
//! cache, and independently of the others.

use super::dominance::thin;
use super::layer::{Group, Layer, Link, Node};
use super::pool::{Appraiser, Bounds};
use super::{Halt, Pass};
use crate::grid::model::Model;
use crate::grid::recipe::{Flow, covers};
use crate::grid::rules::Overflow;
use crate::pruning::fired;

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
    // A unit that would change nothing can still help, by spending what a harmful unit would have run on. If nothing
    // consumes what it costs, though, passing leaves the same units running and at least as much in stock.
    let useful = |fleet: &[i64], component: usize| {
        let recipe = &model.recipes[component];
        if recipe.cost.iter().any(|&(resource, _)| model.consumed[resource]) {
            true
        } else if recipe.delay >= layer.left {
            fired("minutes: the unit is too late");
            false
        } else if model.is_saturated(fleet, component) {
            fired("minutes: the unit is past saturation");
            false
        } else {
            true
        }
    };
    for (index, group) in layer.groups.iter().enumerate() {
        let possible = |&component: &usize| {
            let affords = |cost| group.stocks.chunks_exact(model.resources()).any(|stocks| covers(stocks, cost));
            model.allows(&group.fleet, component, layer.left)
                && model.next_cost(&group.fleet, component).is_some_and(affords)
        };
        let choices = (0..model.recipes.len())
            .filter(|&component| useful(&group.fleet, component))
            .filter(possible)
            .map(|component| Some(component as u8));
        let group_move = |activated| Move { key: 0, group: index as u32, first, activated };
        moves.extend(std::iter::once(None).chain(choices).map(group_move));
        first += group.nodes.len() as u32;
    }
    moves
}

/// What making the next layer takes.
pub struct Expansion<'a> {
    pub pass: &'a Pass<'a>,
    pub parents: &'a Layer,
    pub ends_round: bool,
    pub bounds: &'a Bounds,
}

/// Part of a new layer.
pub struct Offspring {
    pub groups: Vec<Group>,
    /// How many nodes were bounded, those that were dropped included.
    pub appraised: usize,
    /// How often each of the pool's prices gave the bound.
    pub uses: Vec<u32>,
}

impl Expansion<'_> {
    /// Orders the moves by the fleet that results, and cuts them into batches of about `size` nodes between fleets.
    pub fn batches<'m>(&self, moves: &'m mut [Move], size: usize) -> Vec<&'m [Move]> {
        let mut fleet = Vec::new();
        for step in moves.iter_mut() {
            self.fleet_after(*step, &mut fleet);
            step.key = fleet
                .iter()
                .fold(0, |key: u64, &n| (key.rotate_left(23) ^ n as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15));
        }
        moves.sort_unstable_by_key(|step| (step.key, step.group, step.activated));
        let mut nodes = 0;
        let same_batch = |step: &Move, next: &Move| {
            nodes += self.parents.groups[step.group as usize].nodes.len();
            step.key == next.key || nodes < size || std::mem::take(&mut nodes) == 0
        };
        moves.chunk_by(same_batch).collect()
    }

    fn fleet_after(&self, step: Move, fleet: &mut Vec<i64>) {
        fleet.clone_from(&self.parents.groups[step.group as usize].fleet);
        let activated = step.activated.map(usize::from);
        if let Some(component) = activated.filter(|&component| !self.pass.model.is_saturated(fleet, component)) {
            fleet[self.pass.model.recipes[component].queue.end - 1] += 1;
        }
        if self.ends_round {
            self.pass.model.advance(fleet);
        }
    }

    pub fn offspring(&self, mut moves: &[Move]) -> Result<Offspring, Halt> {
        let mut appraiser = Appraiser::new(self.pass.model, self.bounds);
        let mut groups = Vec::new();
        let (mut brood, mut other) = (Group::default(), Vec::new());

        while let [first, rest @ ..] = moves {
            self.fleet_after(*first, &mut brood.fleet);
            let same_fleet = |step: &&Move| {
                step.key == first.key && {
                    self.fleet_after(**step, &mut other);
                    other == brood.fleet
                }
            };
            let (siblings, later) = moves.split_at(1 + rest.iter().take_while(same_fleet).count());
            moves = later;
            if self.ends_round && self.pass.model.falls_short(&brood.fleet, self.parents.left - 1) {
                continue;
            }
            self.pass.check_time()?;
            self.breed(siblings, &mut brood)?;
            let mut group = thin(self.pass.model, &brood);
            self.pass.check_time()?;
            appraiser.sift(&mut group, self.pass.wanted, |_, _| {});
            if !group.nodes.is_empty() {
                group.shrink();
                groups.push(group);
            }
        }
        Ok(Offspring { groups, appraised: appraiser.appraised, uses: appraiser.uses })
    }

    /// Fills `brood` with the outcomes of moves that all lead to its fleet.
    fn breed(&self, moves: &[Move], brood: &mut Group) -> Result<(), Halt> {
        let model = self.pass.model;
        let Group { fleet, nodes, stocks, .. } = brood;
        nodes.clear();
        stocks.clear();
        for &Move { group, first, activated, .. } in moves {
            let (old, made) = (&self.parents.groups[group as usize], stocks.len());
            let cost = activated.and_then(|component| model.next_cost(&old.fleet, component.into()));
            let parents = (first..).zip(old.stocks.chunks_exact(model.resources()));
            for (parent, before) in parents.filter(|(_, before)| cost.is_none_or(|cost| covers(before, cost))) {
                let at = stocks.len();
                stocks.extend_from_slice(before);
                for &(resource, amount) in cost.map_or(&[][..], Vec::as_slice) {
                    stocks[at + resource] -= amount;
                }
                nodes.push(Node { bound: f64::INFINITY, link: Link { parent, activated } });
            }
            for component in (0..model.recipes.len()).filter(|&component| fleet[component] > old.fleet[component]) {
                for flow in model.grants(component, fleet) {
                    for stocks in stocks[made..].chunks_exact_mut(model.resources()) {
                        self.pour(flow, fleet[component] - old.fleet[component], stocks)?;
                    }
                }
            }
        }
        if self.ends_round { self.produce(fleet, stocks) } else { Ok(()) }
    }

    /// The production step, for many positions with one fleet.
    fn produce(&self, fleet: &[i64], all_stocks: &mut [i64]) -> Result<(), Halt> {
        let (model, mut scratch) = (self.pass.model, Vec::new());
        for (component, recipe) in model.recipes.iter().enumerate().filter(|&(component, _)| fleet[component] > 0) {
            let flows = model.flows(component, fleet, &mut scratch);
            for stocks in all_stocks.chunks_exact_mut(model.resources()) {
                let runs = recipe.runs(fleet[component], stocks);
                flows.iter().try_for_each(|&flow| self.pour(flow, runs, stocks))?;
            }
        }
        Ok(())
    }

    #[inline]
    fn pour(&self, flow: Flow, times: i64, stocks: &mut [i64]) -> Result<(), Halt> {
        let resource = flow.resource;
        let overflow = || Halt::Overflow(Overflow { resource, minute: self.pass.model.minute(self.parents.left - 1) });
        stocks[resource] = flow.apply(stocks[resource], times).ok_or_else(overflow)?;
        Ok(())
    }
}
