//! Prices, and the bound that they prove. This file is all that a proof needs from the relaxation.
//!
//! Put a price of at least zero on each resource at each moment, ending at 1 for the goal and 0 for the rest, and
//! follow the value of the stocks through any play. It ends as the result, and it changes in only these ways:
//!
//! - A price falls. Stocks are not negative, so the value does not grow.
//! - The price of a capped resource rises. The value grows by at most the rise times the cap. What a unit adds to the
//!   cap is counted in its worth.
//! - A stock is clamped to its cap. The value does not grow.
//! - A unit runs, for a profit: what it produces, with every boost, less what it consumes. Allow every unit every
//!   positive profit from its first round on, and call that its *worth*. Count a loss only for runs that are surely
//!   forced.
//! - A unit is activated, for its worth and its grant less its cost, which is at least the first unit's. Allow every
//!   activation the best such gain, or none.
//!
//! Three more terms are never negative in the plays in question, so adding them keeps the bound true: a *toll* for
//! each unit by which a play stays under a quota's most and that it is not locked out of, a *bounty* for each by which
//! it passes the least, and for each required component a whole minute's *fees* per active unit, less a fee for every
//! activation that needs it.
//!
//! So the sum bounds the result for **any** prices, tolls, bounties and fees, however badly they were chosen. It
//! is computed in floating point with every operation rounded upwards.

use std::ops::{Add, Mul};

use super::checkpoints::{Check, Checkpoint, GRANTING, PAYING, consuming, producing};
use crate::grid::level::Amounts;
use crate::grid::model::{MARKS, Model, Position};

/// For each mark, the toll and the bounty on a component.
pub type Tolls = [[f64; 2]; MARKS.len()];

/// Multipliers as a solver proposes them. Each table has a row for each number of rounds left, less one.
pub struct Proposal {
    /// How far the price falls (at a floor) or rises (at a cap) at each checkpoint.
    pub jumps: Vec<f64>,
    /// The fee for needing each component.
    pub fees: Vec<f64>,
    /// By component, not by round.
    pub tolls: Vec<Tolls>,
}

/// What everything is worth at most, by the number of rounds left.
#[derive(Debug)]
pub struct Prices {
    stocks: Vec<f64>,
    units: Vec<UnitValue>,
    rounds: Vec<RoundValue>,
    tolls: Vec<Tolls>,
}

#[derive(Clone, Copy, Debug, Default)]
struct UnitValue {
    /// Of a unit that runs from this round on.
    worth: Up,
    /// What a unit that first runs in this round adds to that.
    grant: Up,
    /// What a unit that is active already adds to that, in refunds.
    refund: Up,
    /// Of one forced run in each round; at most zero.
    loss: Up,
}

impl UnitValue {
    /// Of a unit that first runs in this round.
    fn when_new(self) -> Up {
        if self.grant.0 > 0.0 { self.worth + self.grant } else { self.worth }
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct RoundValue {
    /// Of one activation in this round.
    activation: Up,
    /// Of the caps from this round on, and of later rounds' activations.
    rest: Up,
}

impl Prices {
    pub fn new(model: &Model, checkpoints: &[Checkpoint], rounds: usize, proposal: &Proposal) -> Self {
        let components = model.recipes.len();
        let mut price = vec![0.0; model.resources()];
        price[model.goal()] = 1.0;

        let mut prices = Self {
            stocks: Vec::with_capacity((rounds + 1) * price.len()),
            units: Vec::with_capacity((rounds + 1) * components),
            rounds: vec![RoundValue::default()],
            tolls: proposal.tolls.iter().map(|tolls| tolls.map(|pair| pair.map(sane))).collect(),
        };
        prices.stocks.extend(&price);
        prices.units.resize(components, UnitValue::default());
        for round in 0..rounds {
            let jumps = &proposal.jumps[round * checkpoints.len()..][..checkpoints.len()];
            let fees = &proposal.fees[round * components..][..components];
            prices.prepend_round(model, &mut price, checkpoints.iter().zip(jumps), fees);
        }
        prices
    }

    /// Walks backwards through one more round, from the `price` at its end to that at its start.
    fn prepend_round<'a>(
        &mut self,
        model: &Model,
        price: &mut [f64],
        jumps: impl DoubleEndedIterator<Item = (&'a Checkpoint, &'a f64)>,
        fees: &[f64],
    ) {
        let (components, left) = (model.recipes.len(), self.rounds.len());
        let activations = model.activations as i64;
        let mut rest = self.rounds[left - 1].rest + self.rounds[left - 1].activation * activations;
        let mut jumps = jumps.rev().peekable();
        let mut room = [Up(0.0); crate::limits::GRID_PARTS];
        let mut rewind_to = |moment: usize, price: &mut [f64]| {
            while let Some((checkpoint, &jump)) = jumps.next_if(|(checkpoint, _)| checkpoint.moment >= moment) {
                let after = price[checkpoint.resource];
                price[checkpoint.resource] = if let Check::Cap(cap) = checkpoint.check {
                    let before = (after - sane(jump)).max(0.0);
                    let rise = Up(after) + Up(-before);
                    rest = rest + rise * cap;
                    for &(component, raise) in &model.raisers[checkpoint.resource] {
                        room[component] = room[component] + rise * raise;
                    }
                    before
                } else {
                    after + sane(jump)
                };
            }
        };
        self.units.extend_from_within((left - 1) * components..);
        for (component, recipe) in model.recipes.iter().enumerate().rev() {
            rewind_to(producing(component), price);
            let made = value(&recipe.most_produced, price, 1.0);
            rewind_to(consuming(component), price);
            let Up(profit) = made + value(&recipe.consumes, price, -1.0);
            let unit = &mut self.units[left * components + component];
            unit.worth = unit.worth + unit.refund + Up(profit.max(0.0));
            unit.loss = unit.loss + Up(profit.min(0.0));
            unit.refund = Up(sane(fees[component])) * activations;
        }
        rewind_to(GRANTING, price);
        for (unit, recipe) in self.units[left * components..].iter_mut().zip(&model.recipes) {
            unit.grant = value(&recipe.grants, price, 1.0);
        }
        rewind_to(PAYING, price);
        for (unit, room) in self.units[left * components..].iter_mut().zip(room).filter(|(_, room)| room.0 > 0.0) {
            unit.worth = unit.worth + room;
        }
        let gains =
            model.recipes.iter().enumerate().filter(|(_, recipe)| recipe.for_sale).map(|(component, recipe)| {
                let worth = self.units[left.saturating_sub(recipe.delay) * components + component].when_new();
                let gain = worth + value(&recipe.cost, price, -1.0) + self.owning(component, left);
                recipe.requires.iter().fold(gain, |gain, &required| gain + Up(-sane(fees[required]))).0
            });
        self.rounds.push(RoundValue { activation: Up(gains.fold(0.0, f64::max)), rest });
        self.stocks.extend(&*price);
    }

    /// What owning one more unit of a component adds in bounty and takes in toll.
    fn owning(&self, component: usize, left: usize) -> Up {
        let ahead = self.tolls[component].iter().zip(MARKS).filter(|&(_, mark)| mark < left);
        ahead.fold(Up(0.0), |sum, (&[toll, bounty], _)| sum + Up(bounty) + Up(-toll))
    }

    /// The bound as a linear function, for positions with `left` rounds to play and `slots` activations to go in the
    /// first. The weights are of the stocks, the fleet, what [`Model::implied`] counts, and the number 1.
    ///
    /// Each is raised by more than a plain floating-point sum of their products with counts could lose.
    pub fn weights(&self, model: &Model, left: usize, slots: usize, weights: &mut Vec<f64>) {
        let (resources, components) = (model.resources(), model.recipes.len());
        let unit = |left: usize, component: usize| self.units[left * components + component];
        let toll = |component: usize| self.owning(component, left);
        weights.clear();
        weights.extend(&self.stocks[left * resources..][..resources]);
        weights.extend((0..components).map(|c| (unit(left, c).worth + unit(left, c).refund + toll(c)).0));
        let mut constant = self.rounds[left].rest + self.rounds[left].activation * slots as i64;
        for (c, recipe) in model.recipes.iter().enumerate() {
            weights.extend((0..=recipe.delay).map(|wait| (unit(left.saturating_sub(wait), c).when_new() + toll(c)).0));
            for mark in (0..MARKS.len()).filter(|&mark| MARKS[mark] < left) {
                let ([toll, bounty], quota) = (self.tolls[c][mark], model.quotas[c][mark]);
                constant = constant + Up(toll) * quota.most + Up(-bounty) * quota.least;
            }
        }
        weights.extend((0..components).map(|c| unit(left, c).loss.0));
        weights.extend(self.tolls.iter().map(|tolls| if left > 0 { -tolls[0][0] } else { 0.0 }));
        weights.push(constant.0);
        let margin = (weights.len() + 4) as f64 * f64::EPSILON;
        for weight in weights {
            *weight += weight.abs() * margin;
        }
    }

    /// The bound on one position.
    pub fn bound(&self, model: &Model, position: Position, left: usize) -> f64 {
        let (mut weights, mut implied) = (Vec::new(), vec![0; 2 * model.recipes.len()]);
        self.weights(model, left, model.activations, &mut weights);
        model.implied(position.fleet, &mut implied);
        let counts = position.stocks.iter().chain(position.fleet).chain(&implied).chain(&[1]);
        counts.zip(weights).map(|(&count, weight)| weight * count as f64).sum()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.stocks[..]) + size_of_val(&self.units[..]) + size_of_val(&self.rounds[..])
    }
}

/// A bound as a whole number. The cast saturates, and no result can be past that.
pub fn whole(bound: f64) -> i64 {
    bound.floor() as i64
}

/// A multiplier made safe: not negative, not NaN, and too moderate to overflow or underflow in any sum here.
fn sane(multiplier: f64) -> f64 {
    if multiplier > 1e-60 { multiplier.min(1e60) } else { 0.0 }
}

fn value(amounts: &Amounts, price: &[f64], sign: f64) -> Up {
    amounts.iter().fold(Up(0.0), |sum, &(resource, amount)| sum + Up(sign * price[resource]) * amount)
}

/// A number that is at least the exact result of the arithmetic that made it.
#[derive(Clone, Copy, Debug, Default)]
struct Up(f64);

impl Up {
    /// Makes up for two roundings to nearest.
    fn above(rounded: f64) -> Self {
        Self(rounded + rounded.abs() * (2.0 * f64::EPSILON))
    }
}

impl Add for Up {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::above(self.0 + other.0)
    }
}

impl Mul<i64> for Up {
    type Output = Self;
    /// `count` must not be negative.
    fn mul(self, count: i64) -> Self {
        Self::above(self.0 * count as f64)
    }
}
