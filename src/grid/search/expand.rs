//! From one layer to the next: every node activates one unit or passes, and at the end of a round the units run.
//!
//! The work is arranged by the fleet that results, so that each new group is made, thinned and bounded in one go, in
//! cache, and independently of the others.

use super::dominance::thin;
use super::layer::{Group, Layer, Link, Node};
use super::pool::{Appraiser, Bounds};
use super::{Halt, Pass};
use crate::grid::model::Model;

use crate::grid::rules::Overflow;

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
    // A unit that would never run can still help, by spending what a harmful unit would have run on. If nothing
    // consumes what it costs, though, passing leaves the same units running and at least as much in stock.
    let useful = |&component: &usize| {
        let recipe = &model.recipes[component];
        recipe.delay < layer.left || recipe.cost.iter().any(|&(resource, _)| model.consumed[resource])
    };
    for (index, group) in layer.groups.iter().enumerate() {
        let possible = |&component: &usize| {
            let affords = |stocks: &[i64]| model.recipes[component].is_paid_by(stocks);
            model.allows(&group.fleet, component, layer.left)
                && group.stocks.chunks_exact(model.resources()).any(affords)
        };
        let choices = (0..model.recipes.len()).filter(useful).filter(possible).map(|component| Some(component as u8));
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
        if let Some(component) = step.activated {
            fleet[self.pass.model.recipes[usize::from(component)].queue.end - 1] += 1;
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
            let recipe = activated.map(|component| &model.recipes[usize::from(component)]);
            let parents = (first..).zip(self.parents.groups[group as usize].stocks.chunks_exact(model.resources()));
            for (parent, before) in parents.filter(|(_, before)| recipe.is_none_or(|recipe| recipe.is_paid_by(before)))
            {
                let at = stocks.len();
                stocks.extend_from_slice(before);
                for &(resource, amount) in recipe.map_or(&[][..], |recipe| &recipe.cost) {
                    stocks[at + resource] -= amount;
                }
                nodes.push(Node { bound: f64::INFINITY, link: Link { parent, activated } });
            }
        }
        if self.ends_round { self.produce(fleet, stocks) } else { Ok(()) }
    }

    /// The production step, for many positions with one fleet.
    fn produce(&self, fleet: &[i64], all_stocks: &mut [i64]) -> Result<(), Halt> {
        let model = self.pass.model;
        let minute = model.minute(self.parents.left - 1);
        for (recipe, &active) in model.recipes.iter().zip(fleet).filter(|&(_, &active)| active > 0) {
            for stocks in all_stocks.chunks_exact_mut(model.resources()) {
                let runs = recipe.runs(active, stocks);
                for &(resource, change) in &recipe.change {
                    let after = model.changed(resource, stocks[resource], runs, change);
                    stocks[resource] = after.ok_or(Halt::Overflow(Overflow { resource, minute }))?;
                }
            }
        }
        Ok(())
    }
}
