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
//! Three more terms are never negative in the plays in question, so adding them keeps the bound true. They are the
//! Lagrangian terms of the quotas and of `requires`:
//!
//! - A *toll* is paid back for each unit by which a play stays under a quota's most, unless it is locked out of it.
//! - A *bounty* is paid for each unit by which a play passes a quota's least.
//! - Each activation pays a *fee* to every component that it requires. Each active unit of that component gets a whole
//!   minute's fees back, as its *refund*.
//!
//! So the sum bounds the result for **any** prices, tolls, bounties and fees, however badly they were chosen. It
//! is computed in floating point with every operation rounded upwards.

use std::ops::{Add, Mul};

use super::checkpoints::{Check, Checkpoint, GRANTING, PAYING, consuming, producing};
use crate::grid::level::Amounts;
use crate::grid::model::{MARKS, Model, Snapshot};
use crate::support::limits::GRID_PARTS;

/// The multipliers on the two sides of a quota.
#[derive(Clone, Copy, Debug, Default)]
pub struct QuotaPrices {
    pub toll: f64,
    pub bounty: f64,
}

/// Multipliers as a solver proposes them. `jumps` and `fees` have a row for each round, from the last to the first.
pub struct Proposal {
    /// How far the price falls (at a floor) or rises (at a cap) at each checkpoint.
    pub jumps: Vec<f64>,
    /// The fee for requiring each component.
    pub fees: Vec<f64>,
    /// The toll and the bounty for each component and mark.
    pub quotas: Vec<[QuotaPrices; MARKS.len()]>,
}

/// What everything is worth at most. The first three tables have a row for each number of rounds left, from 0.
#[derive(Debug)]
pub struct Prices {
    stocks: Vec<f64>,
    units: Vec<UnitValue>,
    rounds: Vec<RoundValue>,
    quotas: Vec<[QuotaPrices; MARKS.len()]>,
}

#[derive(Clone, Copy, Debug, Default)]
struct UnitValue {
    /// The worth of a unit that runs from this round on.
    worth: Up,
    /// The grant, which a unit adds to its worth if it first runs in this round.
    grant: Up,
    /// This round's refund, which a unit adds to its worth if it is active already.
    refund: Up,
    /// The loss from one forced run in each round. It is at most zero.
    loss: Up,
}

impl UnitValue {
    /// The value of a unit that first runs in this round.
    fn when_new(self) -> Up {
        if self.grant.0 > 0.0 { self.worth + self.grant } else { self.worth }
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct RoundValue {
    /// The value of one activation in this round.
    activation: Up,
    /// The value of the caps from this round on, and of later rounds' activations.
    rest: Up,
}

/// A walk backwards through the moments of one round, which keeps the price of each resource up to date.
struct Rewind<'a> {
    model: &'a Model<'a>,
    price: &'a mut [f64],
    /// The checkpoints that the walk has yet to pass, and the round's jump at each checkpoint.
    checkpoints: &'a [Checkpoint],
    jumps: &'a [f64],
    /// The round's [`RoundValue::rest`], as far as the walk has come.
    rest: Up,
    /// For each component, the value of what one unit adds to the caps that the walk has passed.
    cap_room: [Up; GRID_PARTS],
}

impl Rewind<'_> {
    /// Goes back to the prices at which the changes of a moment are made.
    #[inline]
    fn back_to(&mut self, moment: usize) {
        while let [earlier @ .., checkpoint] = self.checkpoints
            && checkpoint.moment >= moment
        {
            self.checkpoints = earlier;
            self.pass(checkpoint, sane(self.jumps[earlier.len()]));
        }
    }

    #[inline]
    fn pass(&mut self, checkpoint: &Checkpoint, jump: f64) {
        let after = self.price[checkpoint.resource];
        let Check::Cap(cap) = checkpoint.check else {
            self.price[checkpoint.resource] = after + jump;
            return;
        };
        let before = (after - jump).max(0.0);
        let rise = Up(after) + Up(-before);
        self.rest = self.rest + rise * cap;
        for &(component, raise) in &self.model.raisers[checkpoint.resource] {
            self.cap_room[component] = self.cap_room[component] + rise * raise;
        }
        self.price[checkpoint.resource] = before;
    }
}

impl Prices {
    pub fn new(model: &Model, checkpoints: &[Checkpoint], rounds: usize, proposal: &Proposal) -> Self {
        let components = model.recipes.len();
        let mut price = vec![0.0; model.resources()];
        price[model.goal()] = 1.0;
        let sane_quota = |quota: QuotaPrices| QuotaPrices { toll: sane(quota.toll), bounty: sane(quota.bounty) };
        let mut prices = Self {
            stocks: Vec::with_capacity((rounds + 1) * price.len()),
            units: Vec::with_capacity((rounds + 1) * components),
            rounds: vec![RoundValue::default()],
            quotas: proposal.quotas.iter().map(|marks| marks.map(sane_quota)).collect(),
        };
        prices.stocks.extend(&price);
        prices.units.resize(components, UnitValue::default());
        for round in 0..rounds {
            let later = prices.rounds[round];
            let mut rewind = Rewind {
                model,
                price: &mut price,
                checkpoints,
                jumps: &proposal.jumps[round * checkpoints.len()..][..checkpoints.len()],
                rest: later.rest + later.activation * model.activations as i64,
                cap_room: [Up(0.0); GRID_PARTS],
            };
            prices.prepend_round(model, &mut rewind, &proposal.fees[round * components..][..components]);
        }
        prices
    }

    /// Adds the rows for one more round left, by walking from the end of that round to its start.
    fn prepend_round(&mut self, model: &Model, rewind: &mut Rewind, fees: &[f64]) {
        let components = model.recipes.len();
        let left = self.rounds.len();
        self.units.extend_from_within((left - 1) * components..);
        let units = &mut self.units[left * components..];
        for (component, recipe) in model.recipes.iter().enumerate().rev() {
            rewind.back_to(producing(component));
            let made = value(&recipe.most_produced, rewind.price, 1.0);
            rewind.back_to(consuming(component));
            let Up(profit) = made + value(&recipe.consumes, rewind.price, -1.0);
            let unit = &mut units[component];
            unit.worth = unit.worth + unit.refund + Up(profit.max(0.0));
            unit.loss = unit.loss + Up(profit.min(0.0));
            unit.refund = Up(sane(fees[component])) * model.activations as i64;
        }
        rewind.back_to(GRANTING);
        for (unit, recipe) in units.iter_mut().zip(&model.recipes) {
            unit.grant = value(&recipe.grants, rewind.price, 1.0);
        }
        rewind.back_to(PAYING);
        for (unit, &room) in units.iter_mut().zip(&rewind.cap_room) {
            if room.0 > 0.0 {
                unit.worth = unit.worth + room;
            }
        }
        let activation = self.best_activation(model, left, rewind.price, fees);
        self.rounds.push(RoundValue { activation, rest: rewind.rest });
        self.stocks.extend(&*rewind.price);
    }

    /// The most that one activation can gain with `left` rounds to play. Passing gains zero.
    fn best_activation(&self, model: &Model, left: usize, price: &[f64], fees: &[f64]) -> Up {
        let mut best = 0.0_f64;
        for (component, recipe) in model.recipes.iter().enumerate().filter(|(_, recipe)| recipe.for_sale) {
            let worth = self.unit(left.saturating_sub(recipe.delay), component).when_new();
            let mut gain = worth + value(&recipe.cost, price, -1.0) + self.owning(component, left);
            for &required in &recipe.requires {
                gain = gain + Up(-sane(fees[required]));
            }
            best = best.max(gain.0);
        }
        Up(best)
    }

    fn unit(&self, left: usize, component: usize) -> UnitValue {
        self.units[left * self.quotas.len() + component]
    }

    /// What owning one more unit of a component adds in bounty and takes in toll.
    fn owning(&self, component: usize, left: usize) -> Up {
        let mut sum = Up(0.0);
        for (quota, mark) in self.quotas[component].iter().zip(MARKS) {
            if mark < left {
                sum = sum + Up(quota.bounty) + Up(-quota.toll);
            }
        }
        sum
    }

    /// The part of the bound that is the same for every position.
    fn constant(&self, model: &Model, left: usize, slots: usize) -> Up {
        let mut constant = self.rounds[left].rest + self.rounds[left].activation * slots as i64;
        for (prices, quotas) in self.quotas.iter().zip(&model.quotas) {
            for mark in (0..MARKS.len()).filter(|&mark| MARKS[mark] < left) {
                let QuotaPrices { toll, bounty } = prices[mark];
                constant = constant + Up(toll) * quotas[mark].most + Up(-bounty) * quotas[mark].least;
            }
        }
        constant
    }

    /// The bound as a linear function, for positions with `left` rounds to play and `slots` activations to go in the
    /// first. The weights are of the stocks, the fleet, what [`Model::implied`] counts, and the number 1.
    ///
    /// Each is raised by more than a plain floating-point sum of their products with counts could lose.
    pub fn weights(&self, model: &Model, left: usize, slots: usize, weights: &mut Vec<f64>) {
        weights.clear();
        weights.extend(&self.stocks[left * model.resources()..][..model.resources()]);
        // The fleet: the active units, and then the queues.
        for component in 0..model.recipes.len() {
            let unit = self.unit(left, component);
            weights.push((unit.worth + unit.refund + self.owning(component, left)).0);
        }
        for (component, recipe) in model.recipes.iter().enumerate() {
            let owning = self.owning(component, left);
            for wait in 0..=recipe.delay {
                weights.push((self.unit(left.saturating_sub(wait), component).when_new() + owning).0);
            }
        }
        // What the fleet implies: the forced runs, and then the forfeited units.
        weights.extend((0..model.recipes.len()).map(|component| self.unit(left, component).loss.0));
        weights.extend(self.quotas.iter().map(|marks| if left > 0 { -marks[0].toll } else { 0.0 }));
        weights.push(self.constant(model, left, slots).0);
        let margin = (weights.len() + 4) as f64 * f64::EPSILON;
        for weight in weights {
            *weight += weight.abs() * margin;
        }
    }

    /// The bound on one position.
    pub fn bound(&self, model: &Model, position: Snapshot, left: usize) -> f64 {
        let mut weights = Vec::new();
        let mut implied = vec![0; 2 * model.recipes.len()];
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

/// `sign` times the value of some amounts.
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
