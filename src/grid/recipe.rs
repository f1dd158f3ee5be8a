//! A component, laid out for the solver.

use std::ops::Range;
use std::sync::Arc;

use super::Grid;
use super::level::{Amounts, sparse};
use super::structure::{Lockout, lockouts, saturation};

/// A component, with its tables made sparse.
#[derive(Clone, Debug)]
pub struct Recipe {
    /// Of the first unit that is bought, which no later one undercuts.
    pub cost: Amounts,
    pub rising_costs: Option<Arc<[Amounts]>>,
    pub consumes: Amounts,
    /// Without any boost, and with all that there can be.
    pub produces: Amounts,
    pub most_produced: Amounts,
    /// What a run does while no unit boosts it or raises a cap.
    pub flows: Vec<Flow>,
    /// Whether units can change that.
    pub varies: bool,
    pub grants: Amounts,
    /// The components that boost this one, each with its factor.
    pub boosters: Vec<(usize, i64)>,
    /// At most the horizon, which is as good as never.
    pub delay: usize,
    /// Where its waiting units are in a fleet.
    pub queue: Range<usize>,
    /// False if no play can activate one.
    pub for_sale: bool,
    pub start: i64,
    pub max: Option<i64>,
    /// Fleets count no more units than this, since further ones change nothing.
    pub saturation: Option<i64>,
    pub lockouts: Vec<Lockout>,
    /// Each at most once, so that no fee is charged twice.
    pub requires: Vec<usize>,
}

/// What one run or grant does to a stock.
#[derive(Clone, Copy, Debug)]
pub struct Flow {
    pub resource: usize,
    /// `i64::MAX` stands for more than that.
    pub change: i64,
    pub cap: Option<i64>,
}

impl Flow {
    /// The stock after so many `times`, or `None` if that overflows.
    #[inline]
    pub fn apply(self, stock: i64, times: i64) -> Option<i64> {
        let after =
            times.checked_mul(self.change).filter(|&gain| gain < i64::MAX).and_then(|gain| stock.checked_add(gain));
        self.cap.map_or(after, |cap| Some(after.map_or(cap, |after| after.min(cap))))
    }
}

impl Recipe {
    /// `place` is where its queue starts in a fleet.
    pub fn new(grid: &Grid, index: usize, horizon: u32, place: usize) -> Self {
        let (component, all) = (&grid.components[index], grid.components.iter());
        let for_sale = component.max != Some(component.start) && grid.activations_per_minute > 0;
        let delay = if for_sale { component.delay.min(horizon) as usize } else { 0 };
        let boosters = all.clone().enumerate().flat_map(|(booster, other)| {
            let boosts = other.boosts.iter().filter(|&&(boosted, factor)| boosted == index && factor > 1);
            boosts.map(move |&(_, factor)| (booster, factor))
        });
        let boosters: Vec<_> = boosters.collect();
        let most = boost(&boosters, |booster| grid.components[booster].max.unwrap_or(0));
        let flow = |(resource, (&made, &used)): (usize, (&i64, &i64))| {
            let flow = Flow { resource, change: made - used, cap: grid.resources[resource].cap };
            (made != used || (made > 0 && most > 1)).then_some(flow)
        };
        let flows: Vec<Flow> =
            component.produces.iter().zip(&component.consumes).enumerate().filter_map(flow).collect();
        let is_raised = |flow: &Flow| all.clone().any(|other| other.raises_cap[flow.resource] > 0);
        let produces = sparse(&component.produces);
        Self {
            cost: sparse(&component.cost),
            rising_costs: component.rising_costs.clone(),
            consumes: sparse(&component.consumes),
            most_produced: produces.iter().map(|&(resource, made)| (resource, made.saturating_mul(most))).collect(),
            produces,
            varies: most > 1 || flows.iter().any(is_raised),
            flows,
            grants: if for_sale { sparse(&component.grants) } else { Vec::new() },
            boosters,
            delay,
            queue: place..place + delay + 1,
            for_sale,
            start: component.start,
            max: component.max,
            saturation: saturation(grid, index),
            lockouts: lockouts(grid, index),
            requires: (0..grid.components.len()).filter(|other| component.requires.contains(other)).collect(),
        }
    }

    /// What one more unit costs beside `owned` others, unless that is more than any stock holds.
    #[inline]
    pub fn next_cost(&self, owned: i64) -> Option<&Amounts> {
        self.rising_costs.as_ref().map_or(Some(&self.cost), |costs| costs.get((owned - self.start) as usize))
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
    // Multiplying first spares most of the divisions.
    let pays = |n: i64, stock: i64, amount: i64| n.checked_mul(amount).is_some_and(|all| stock >= all);
    amounts.iter().fold(wanted, |n, &(r, amount)| if pays(n, stocks[r], amount) { n } else { stocks[r] / amount })
}
