//! A bound for any level: what could be made if all that has been made so far were spent afresh in every minute.
//!
//! The units that a play owns have cost no more than all that it has had. That *budget* limits the units of each
//! component, and so the boosts, and by interval arithmetic the formulas. With those at their highest, the most income
//! that the budget can buy is at most that of a fractional knapsack. By induction on the minutes, no play has made more
//! than a game with that income, in which nothing is consumed or lost to a cap.
//!
//! A budget a little above what has been made holds for many minutes, so the work hardly grows with the horizon.

use num_traits::ToPrimitive;

use crate::formula::Interval;
use crate::grid::level::{Component, Grid};
use crate::support::budget::Deadline;

/// The factor by which a budget is above what has been made.
const HEADROOM: f64 = 1.04;
/// A step takes at most the minutes so far divided by this, and a [`Lot`] the units before it divided by this.
const FINENESS: u32 = 64;
/// A share of any sum that is far more than round-off can lose.
const MARGIN: f64 = 1e-9;

/// Units of one component that are bought one after another, and the least that each of them costs of each resource.
struct Lot {
    units: f64,
    costs: Vec<f64>,
}

/// No play has more of the goal than this in any minute up to the horizon. `None` if the formulas leave no such
/// amount within the goal's limit, or time runs out.
pub fn upper_bound(grid: &Grid, horizon: u32, deadline: Deadline) -> Option<i128> {
    let Ending { made, units } = play_freely(grid, horizon, deadline)?;
    let goal = grid.maximize;
    let mut bound = made[goal] + grid.first_score() as f64;
    if let Some(cap) = grid.resources[goal].cap
        && !grid.earned
    {
        let owned: Vec<f64> = grid.components.iter().zip(&units).map(|(it, units)| it.start as f64 + units).collect();
        bound = bound.min(cap as f64 + total(grid, &owned, |component| component.raises_cap[goal]));
    }
    (bound * (1.0 + MARGIN)).to_i128().filter(|&bound| bound < grid.resources[goal].limit())
}

/// The components of which no play can buy a unit in time for it to run.
pub fn out_of_reach(grid: &Grid, horizon: u32, deadline: Deadline) -> Vec<usize> {
    let Some(Ending { units, .. }) = play_freely(grid, horizon, deadline) else { return Vec::new() };
    (0..units.len()).filter(|&component| units[component] < 1.0).collect()
}

/// The most that any play has made of each resource, and bought of each component, by the horizon.
struct Ending {
    made: Vec<f64>,
    units: Vec<f64>,
}

/// Plays the [`FreeGame`] to the horizon. `None` if time runs out.
fn play_freely(grid: &Grid, horizon: u32, deadline: Deadline) -> Option<Ending> {
    let game = FreeGame::new(grid, horizon);
    let resources = 0..grid.resources.len();
    let starts: Vec<f64> = grid.resources.iter().map(|resource| resource.start as f64).collect();
    let mut produced = vec![0.0; starts.len()];
    let mut granted = vec![0.0; starts.len()];
    let mut units = vec![0.0; grid.components.len()];
    let mut minute = 0;
    while minute < horizon {
        if minute > FINENESS && deadline.has_passed() {
            return None;
        }
        let budgets: Vec<f64> =
            resources.clone().map(|it| (starts[it] + produced[it] + granted[it]) * HEADROOM).collect();
        let mut minutes = (minute / FINENESS).clamp(1, horizon - minute);
        // The units that run in the last of these minutes were bought before it.
        units = game.most_bought(&budgets, minute + minutes - 1);
        let incomes: Vec<f64> =
            resources.clone().map(|resource| game.most_income(resource, &units, &budgets)).collect();
        for resource in resources.clone() {
            granted[resource] = total(grid, &units, |component| component.grants[resource]);
            let room = budgets[resource] - (starts[resource] + produced[resource] + granted[resource]);
            if room < incomes[resource] * f64::from(minutes) {
                minutes = ((room / incomes[resource]) as u32).clamp(1, minutes);
            }
        }
        for resource in resources.clone() {
            produced[resource] += incomes[resource] * f64::from(minutes) * (1.0 + MARGIN);
        }
        minute += minutes;
    }
    Some(Ending { made: resources.map(|resource| produced[resource] + granted[resource]).collect(), units })
}

/// An amount of each component times its `units`, added up.
fn total(grid: &Grid, units: &[f64], amount: impl Fn(&Component) -> i64) -> f64 {
    grid.components.iter().zip(units).map(|(component, units)| amount(component) as f64 * units).sum()
}

/// The easier game, in which all that has been made is spent afresh in every minute.
struct FreeGame<'a> {
    grid: &'a Grid,
    /// For each component, all the units that the horizon leaves time to buy.
    lots: Vec<Vec<Lot>>,
}

impl<'a> FreeGame<'a> {
    fn new(grid: &'a Grid, horizon: u32) -> Self {
        let active = ranges_within(grid, horizon);
        let lots_of = |component| lots(grid, component, room(grid, component, horizon), &active);
        Self { grid, lots: grid.components.iter().map(lots_of).collect() }
    }

    /// For each component, the most units that the budgets can have paid for in time to run after so many `minutes`.
    fn most_bought(&self, budgets: &[f64], minutes: u32) -> Vec<f64> {
        let components = &self.grid.components;
        let mut units = vec![0.0; components.len()];
        let mut locked: Vec<usize> = (0..components.len()).collect();
        loop {
            let is_met = |&(other, count): &(usize, i64)| components[other].start as f64 + units[other] >= count as f64;
            let unlocked: Vec<usize> =
                locked.extract_if(.., |it| components[*it].requires.iter().all(is_met)).collect();
            if unlocked.is_empty() {
                return units;
            }
            for index in unlocked {
                let rounds = f64::from(minutes.saturating_sub(components[index].delay));
                let activations = f64::from(self.grid.activations_per_minute) * rounds;
                units[index] = affordable(&self.lots[index], budgets).min(activations);
            }
        }
    }

    /// The most of a resource that is produced in a minute, with at most these `units` bought within the budgets.
    fn most_income(&self, resource: usize, units: &[f64], budgets: &[f64]) -> f64 {
        let grid = self.grid;
        let mut active = ranges(grid, units);
        let mut rates = Vec::new();
        let mut from_start = 0.0;
        for (index, component) in grid.components.iter().enumerate() {
            if component.makes(resource) && active[index].high > 0.0 {
                let rate = self.most_rate(index, resource, &mut active);
                rates.push((index, rate));
                if component.start > 0 {
                    from_start += rate * component.start as f64;
                }
            }
        }
        let within = |currency: usize| self.knapsack(&rates, units, currency, budgets[currency]);
        from_start + (0..budgets.len()).map(within).fold(f64::INFINITY, f64::min)
    }

    /// The most that one unit of a component produces of a resource, with active units in these ranges.
    fn most_rate(&self, index: usize, resource: usize, active: &mut [Interval]) -> f64 {
        let component = &self.grid.components[index];
        let mut rate = component.produces[resource] as f64;
        if let Some(formula) = component.product_formula(resource) {
            // The formula is only worked out while a unit of its own runs.
            let own = active[index];
            active[index].low = own.low.max(1.0);
            rate = formula.interval(active, Interval::exactly(0.0)).high * self.grid.resources[resource].parts as f64;
            active[index] = own;
        }
        for (booster, units) in self.grid.components.iter().zip(active) {
            for boost in &booster.boosts {
                if rate > 0.0 && boost.applies_to(index, resource) {
                    rate *= num_traits::pow(boost.factor.to_f64().unwrap_or(f64::INFINITY), units.high as usize);
                }
            }
        }
        rate
    }

    /// The most income that a budget of one currency buys, if units may be split. `rates` has each producer's.
    fn knapsack(&self, rates: &[(usize, f64)], units: &[f64], currency: usize, mut budget: f64) -> f64 {
        let mut offers = Vec::new();
        for &(index, rate) in rates.iter().filter(|&&(_, rate)| rate > 0.0) {
            let mut left = units[index];
            for lot in &self.lots[index] {
                if left <= 0.0 {
                    break;
                }
                let count = lot.units.min(left);
                offers.push((count * lot.costs[currency], count * rate));
                left -= count;
            }
        }
        offers.sort_by(|(a_cost, a_gain), (b_cost, b_gain)| (a_cost / a_gain).total_cmp(&(b_cost / b_gain)));
        let mut income = 0.0;
        for (cost, gain) in offers {
            if cost > budget {
                return income + gain * (budget / cost);
            }
            budget -= cost;
            income += gain;
        }
        income
    }
}

/// The most units of a component that its `max` and the activations up to the horizon leave room to buy.
fn room(grid: &Grid, component: &Component, horizon: u32) -> i64 {
    let activations = i64::from(grid.activations_per_minute) * i64::from(horizon);
    component.max.map_or(activations, |max| activations.min(max - component.start))
}

/// The range of each component's active units in all plays up to the horizon.
pub fn ranges_within(grid: &Grid, horizon: u32) -> Vec<Interval> {
    let most: Vec<f64> = grid.components.iter().map(|component| room(grid, component, horizon) as f64).collect();
    ranges(grid, &most)
}

/// The range of each component's active units, if at most so many are `bought`.
fn ranges(grid: &Grid, bought: &[f64]) -> Vec<Interval> {
    let range = |(component, bought): (&Component, &f64)| {
        Interval::growing(component.start as f64, component.start as f64 + bought)
    };
    grid.components.iter().zip(bought).map(range).collect()
}

/// The first `room` units of a component. Listed costs never fall, so a lot's first unit has the least of those.
fn lots(grid: &Grid, component: &Component, room: i64, active: &[Interval]) -> Vec<Lot> {
    let mut lots = Vec::new();
    let mut bought = 0;
    while bought < room
        && let Some(listed) = component.listed_cost(bought)
    {
        let units = (bought / i64::from(FINENESS)).clamp(1, room - bought);
        let mut costs = vec![0.0; grid.resources.len()];
        for (resource, cost) in listed {
            costs[resource] = cost as f64;
        }
        for (resource, formula) in &component.cost_formulas {
            let range = Interval::growing(bought as f64, (bought + units - 1) as f64);
            costs[*resource] = formula.interval(active, range).low * grid.resources[*resource].parts as f64;
        }
        lots.push(Lot { units: units as f64, costs });
        bought += units;
    }
    lots
}

/// How many units the budgets pay for, from the first lot on.
fn affordable(lots: &[Lot], budgets: &[f64]) -> f64 {
    let mut left = budgets.to_vec();
    let mut units = 0.0;
    for lot in lots {
        let payable = left.iter().zip(&lot.costs).filter(|&(_, &cost)| cost > 0.0).map(|(left, cost)| left / cost);
        let count = payable.fold(lot.units, f64::min).max(0.0).floor();
        units += count;
        if count < lot.units {
            break;
        }
        for (left, cost) in left.iter_mut().zip(&lot.costs) {
            *left -= count * cost;
        }
    }
    units
}
