//! A component, laid out for the solver.

use std::ops::Range;
use std::sync::Arc;

use super::Grid;
use super::level::{Amounts, Boosted, sparse};
use super::structure::{Lockout, lockouts, saturation};

/// A component, with its tables made sparse.
#[derive(Clone, Debug)]
pub struct Recipe {
    /// The cost of the first unit that is bought. No later unit costs less.
    pub cost: Amounts,
    pub rising_costs: Option<Arc<[Amounts]>>,
    pub consumes: Amounts,
    /// What a run makes without any boost.
    pub produces: Amounts,
    /// What a run makes with every boost that there can be.
    pub most_produced: Amounts,
    /// What a run does to the stocks while no unit boosts it or raises a cap.
    pub flows: Vec<Flow>,
    /// Whether a boost or a raised cap can change the `flows`.
    pub flows_vary: bool,
    pub grants: Amounts,
    /// The components that boost this one, each with its factor.
    pub boosters: Vec<(usize, i64)>,
    /// The delay, cut to the horizon. A unit that waits so long never runs.
    pub delay: usize,
    /// Where its waiting units are in a fleet.
    pub queue: Range<usize>,
    /// False if no play can activate a unit.
    pub for_sale: bool,
    pub start: i64,
    pub max: Option<i64>,
    /// Fleets count no more units than this, since further ones change nothing.
    pub saturation: Option<i64>,
    pub lockouts: Vec<Lockout>,
    /// The required components. Each is listed once, so that a bound charges its fee only once.
    pub requires: Vec<usize>,
}

/// What one run or grant does to a stock.
#[derive(Clone, Copy, Debug)]
pub struct Flow {
    pub resource: usize,
    /// `i64::MAX` stands for a gain that is past 64 bits.
    pub change: i64,
    pub cap: Option<i64>,
}

impl Flow {
    /// The stock after the flow has been applied a number of `times`, or `None` if that overflows.
    #[inline]
    pub fn apply(self, stock: i64, times: i64) -> Option<i64> {
        let after = match times.checked_mul(self.change) {
            Some(gain) if gain < i64::MAX => stock.checked_add(gain),
            _ => None,
        };
        match self.cap {
            Some(cap) => Some(after.unwrap_or(cap).min(cap)),
            None => after,
        }
    }
}

impl Recipe {
    /// The recipe of the component at `index`, whose queue starts at `queue_start` in a fleet.
    pub fn new(grid: &Grid, index: usize, horizon: u32, queue_start: usize) -> Self {
        let component = &grid.components[index];
        let for_sale = component.max != Some(component.start) && grid.activations_per_minute > 0;
        let delay = if for_sale { component.delay.min(horizon) as usize } else { 0 };
        let boosters = boosters(grid, index);
        let most_boost = boost(&boosters, |booster| grid.components[booster].max.unwrap_or(0));
        let flows = flows(grid, index, most_boost > 1);
        let is_cap_raised = |flow: &Flow| grid.components.iter().any(|other| other.raises_cap[flow.resource] > 0);
        let produces = sparse(&component.produces);
        let most_produced = produces.iter().map(|&(resource, made)| (resource, made.saturating_mul(most_boost)));
        Self {
            cost: sparse(&component.cost),
            rising_costs: component.rising_costs.clone(),
            consumes: sparse(&component.consumes),
            most_produced: most_produced.collect(),
            produces,
            flows_vary: most_boost > 1 || flows.iter().any(is_cap_raised),
            flows,
            grants: if for_sale { sparse(&component.grants) } else { Vec::new() },
            boosters,
            delay,
            queue: queue_start..queue_start + delay + 1,
            for_sale,
            start: component.start,
            max: component.max,
            saturation: saturation(grid, index),
            lockouts: lockouts(grid, index),
            requires: (0..grid.components.len())
                .filter(|other| component.requires.iter().any(|(it, _)| it == other))
                .collect(),
        }
    }

    /// What one more unit costs beside `owned` others, unless that is more than any stock holds.
    #[inline]
    pub fn next_cost(&self, owned: i64) -> Option<&Amounts> {
        match &self.rising_costs {
            Some(costs) => costs.get((owned - self.start) as usize),
            None => Some(&self.cost),
        }
    }

    /// The same as [`Self::next_cost`], but also `None` at the component's `max`.
    #[inline]
    pub fn next_cost_below_max(&self, owned: i64) -> Option<&Amounts> {
        if self.max == Some(owned) { None } else { self.next_cost(owned) }
    }

    /// The factor by which these active units multiply what it produces.
    pub fn boost(&self, active: &[i64]) -> i64 {
        boost(&self.boosters, |booster| active[booster])
    }

    /// How many of `active` units the stocks can pay to run.
    #[inline]
    pub fn runs(&self, active: i64, stocks: &[i64]) -> i64 {
        affordable(&self.consumes, active, stocks)
    }
}

/// The components that boost the one at `index`, each with its factor.
fn boosters(grid: &Grid, index: usize) -> Vec<(usize, i64)> {
    let mut boosters = Vec::new();
    for (booster, component) in grid.components.iter().enumerate() {
        for boost in &component.boosts {
            let factor = boost.factor.to_integer() as i64;
            if boost.target == Boosted::Component(index) && factor > 1 {
                boosters.push((booster, factor));
            }
        }
    }
    boosters
}

/// A flow for each stock that a run of the component at `index` changes, or would change with a boost.
fn flows(grid: &Grid, index: usize, can_be_boosted: bool) -> Vec<Flow> {
    let component = &grid.components[index];
    let mut flows = Vec::new();
    for (resource, (&made, &used)) in component.produces.iter().zip(&component.consumes).enumerate() {
        if made != used || (made > 0 && can_be_boosted) {
            flows.push(Flow { resource, change: made - used, cap: grid.resources[resource].cap });
        }
    }
    flows
}

/// The product of the boosters' factors, given the number of `units` of each.
fn boost(boosters: &[(usize, i64)], units: impl Fn(usize) -> i64) -> i64 {
    let factors = boosters.iter().map(|&(booster, factor)| factor.saturating_pow(units(booster) as u32));
    factors.fold(1, i64::saturating_mul)
}

/// A resource's amount in a sparse table.
pub fn amount_of(amounts: &Amounts, resource: usize) -> i64 {
    amounts.iter().find(|&&(named, _)| named == resource).map_or(0, |&(_, amount)| amount)
}

/// Whether the stocks cover `amounts`.
#[inline]
pub fn covers(stocks: &[i64], amounts: &Amounts) -> bool {
    amounts.iter().all(|&(resource, amount)| stocks[resource] >= amount)
}

/// How many times, up to `wanted`, the stocks can pay `amounts`.
#[inline]
pub fn affordable(amounts: &Amounts, wanted: i64, stocks: &[i64]) -> i64 {
    let mut times = wanted;
    for &(resource, amount) in amounts {
        // Multiplying first spares most of the divisions.
        if times.checked_mul(amount).is_none_or(|total| stocks[resource] < total) {
            times = stocks[resource] / amount;
        }
    }
    times
}
