//! A grid and a horizon, laid out for the solver.
//!
//! The solver looks at a game just after a production step, when the player is about to choose. From there play goes
//! in *rounds*: one minute's activations, then the next minute's production step. A horizon of `n` minutes has
//! `n - 1` rounds, since an activation in the last minute can only cost. Throughout the solver, `left` is the number
//! of rounds still to play, and `slots` is the number of activations still to make in this round.
//!
//! A position is its stocks and its *fleet*: the active units of each component, then for each component a queue
//! whose slot `j` counts the units that first run `j` rounds after this one.

use std::ops::Range;

use super::Grid;
use super::level::Amounts;
use super::recipe::{Flow, Recipe, amount_of};
use super::structure::harmless;
use crate::support::pruning::fired;

/// The stocks and the fleet of a position at the start of a round.
#[derive(Clone, Copy)]
pub struct Snapshot<'a> {
    pub stocks: &'a [i64],
    pub fleet: &'a [i64],
}

/// The points of a game at which quotas apply, as the number of rounds then left. The first is the end.
pub const MARKS: [usize; 2] = [0, 5];

/// The range of units of a component, active or waiting, that a play must have at a mark.
#[derive(Clone, Copy, Debug)]
pub struct Quota {
    pub least: i64,
    pub most: i64,
}

/// One question for the solver.
#[derive(Clone, Debug)]
pub struct Model<'a> {
    pub grid: &'a Grid,
    pub rounds: usize,
    pub activations: usize,
    pub recipes: Vec<Recipe>,
    /// A quota for each component and mark. The question is only about plays that meet them. At first every play does.
    pub quotas: Vec<[Quota; MARKS.len()]>,
    /// The caps before any unit raises them.
    pub caps: Vec<Option<i64>>,
    /// For each resource, the components that raise its cap, each with the amount.
    pub raisers: Vec<Vec<(usize, i64)>>,
    /// For each resource, whether some component consumes it. Only those stocks decide which units run.
    pub consumed: Vec<bool>,
    /// For each resource, whether a play can do no worse with more of it.
    pub harmless: Vec<bool>,
}

impl<'a> Model<'a> {
    pub fn new(grid: &'a Grid, horizon: u32) -> Self {
        let mut recipes = Vec::with_capacity(grid.components.len());
        let mut quotas = Vec::with_capacity(grid.components.len());
        let mut queue_start = grid.components.len();
        for index in 0..grid.components.len() {
            let recipe = Recipe::new(grid, index, horizon, queue_start);
            queue_start = recipe.queue.end;
            quotas.push([Quota { least: recipe.start, most: most_units(grid, index, &recipe, horizon) }; MARKS.len()]);
            recipes.push(recipe);
        }
        let resources = 0..grid.resources.len();
        let is_consumed = |resource: usize| grid.components.iter().any(|component| component.consumes[resource] > 0);
        Self {
            grid,
            rounds: horizon as usize - 1,
            activations: grid.activations_per_minute as usize,
            recipes,
            quotas,
            caps: grid.resources.iter().map(|resource| resource.cap).collect(),
            raisers: resources.clone().map(|resource| raisers(grid, resource)).collect(),
            consumed: resources.map(is_consumed).collect(),
            harmless: harmless(grid),
        }
    }

    pub fn with_quota(&self, component: usize, mark: usize, quota: Quota) -> Self {
        let mut model = self.clone();
        model.quotas[component][mark] = quota;
        model
    }

    /// Whether costs are flat and nothing is boosted. Otherwise the linear program is loose, since it ignores
    /// the growth of costs and takes every boost as given.
    pub fn is_linear(&self) -> bool {
        self.recipes.iter().all(|recipe| recipe.rising_costs.is_none() && recipe.boosters.is_empty())
    }

    pub fn resources(&self) -> usize {
        self.caps.len()
    }

    pub fn goal(&self) -> usize {
        self.grid.maximize
    }

    /// The most that the goal's stock can be without passing `bound`. If it only ever changes by twos, say, it keeps
    /// the parity that it starts with.
    pub fn attainable(&self, bound: i64) -> i64 {
        if bound == i64::MAX {
            return bound;
        }
        let start = self.grid.resources[self.goal()].start;
        bound - (bound - start).rem_euclid(self.goal_step())
    }

    /// The least final stock of the goal that gives a better result than `stock`.
    pub fn better_than(&self, stock: i64) -> i64 {
        let as_good = self.grid.stock_for(self.grid.result(stock)).saturating_add(self.grid.stock_for(1) - 1);
        self.attainable(as_good).saturating_add(self.goal_step())
    }

    /// A number that divides the difference between any two results.
    pub fn goal_step(&self) -> i64 {
        let goal = self.goal();
        let mut step = self.caps[goal].map_or(0, |cap| (cap - self.grid.resources[goal].start).abs());
        for (component, recipe) in self.grid.components.iter().zip(&self.recipes) {
            step = gcd(step, component.cost[goal]);
            step = gcd(step, (component.produces[goal] - component.consumes[goal]).abs());
            step = gcd(step, component.grants[goal]);
            step = gcd(step, component.raises_cap[goal]);
            if !recipe.boosters.is_empty() {
                step = gcd(step, component.produces[goal]);
            }
            if component.rising_costs.is_some() && component.cost[goal] > 0 {
                // Costs that grow are rounded to whole ones.
                step = gcd(step, self.grid.stock_for(1));
            }
        }
        step.max(1)
    }

    /// The most that one run or grant adds to the goal, which is the scale on which bounds differ.
    pub fn goal_scale(&self) -> f64 {
        let gains = self.recipes.iter().flat_map(|recipe| [&recipe.most_produced, &recipe.grants]);
        gains.map(|gains| amount_of(gains, self.goal())).fold(1, i64::max) as f64
    }

    pub fn fleet_len(&self) -> usize {
        self.recipes.last().map_or(0, |recipe| recipe.queue.end)
    }

    /// The minute of the production step that leaves `left` rounds to play.
    pub fn minute(&self, left: usize) -> u32 {
        (self.rounds + 1 - left) as u32
    }

    /// Active and waiting units of a component.
    pub fn owned(&self, fleet: &[i64], component: usize) -> i64 {
        fleet[component] + fleet[self.recipes[component].queue.clone()].iter().sum::<i64>()
    }

    /// What one more unit of a component costs a fleet, unless that is more than any stock holds.
    #[inline]
    pub fn next_cost(&self, fleet: &[i64], component: usize) -> Option<&Amounts> {
        let recipe = &self.recipes[component];
        if recipe.rising_costs.is_some() { recipe.next_cost(self.owned(fleet, component)) } else { Some(&recipe.cost) }
    }

    /// A component's quotas that are still ahead when `left` rounds remain, each with the rounds until then.
    fn quotas_ahead(&self, component: usize, left: usize) -> impl Iterator<Item = (Quota, usize)> {
        let ahead = self.quotas[component].into_iter().zip(MARKS).filter(move |&(_, mark)| mark < left);
        ahead.map(move |(quota, mark)| (quota, left - mark))
    }

    /// Whether a component's quotas and its `requires` allow another unit just now.
    pub fn allows(&self, fleet: &[i64], component: usize, left: usize) -> bool {
        let owned = self.owned(fleet, component);
        (self.is_saturated(fleet, component) || self.quotas_ahead(component, left).all(|(quota, _)| owned < quota.most))
            && self.recipes[component].requires.iter().all(|&required| fleet[required] > 0)
    }

    /// Whether a further unit of a component would leave a fleet as it is.
    #[inline]
    pub fn is_saturated(&self, fleet: &[i64], component: usize) -> bool {
        self.recipes[component].saturation.is_some_and(|units| self.owned(fleet, component) >= units)
    }

    /// Whether no play from this fleet can pay for another unit of a component.
    #[inline]
    pub fn is_locked_out(&self, fleet: &[i64], component: usize) -> bool {
        self.recipes[component].lockouts.iter().any(|lockout| fleet[lockout.drain] >= lockout.units)
    }

    /// The units that a component's last quota has room for, but that a fleet is locked out of.
    fn forfeited(&self, fleet: &[i64], component: usize) -> i64 {
        if !self.is_locked_out(fleet, component) {
            return 0;
        }
        fired("minutes: the unit is locked out");
        (self.quotas[component][0].most - self.owned(fleet, component)).max(0)
    }

    /// Whether a fleet falls short of a quota that is due when `left` rounds remain.
    pub fn falls_short(&self, fleet: &[i64], left: usize) -> bool {
        let Some(mark) = MARKS.iter().position(|&mark| mark == left) else { return false };
        (0..self.recipes.len()).any(|component| self.owned(fleet, component) < self.quotas[component][mark].least)
    }

    /// Moves every queue on by a round.
    pub fn advance(&self, fleet: &mut [i64]) {
        for (component, recipe) in self.recipes.iter().enumerate() {
            let Range { start, end } = recipe.queue;
            fleet[component] += fleet[start];
            if recipe.delay > 0 {
                fleet.copy_within(start + 1..end, start);
            }
            fleet[end - 1] = 0;
        }
    }

    /// A resource's cap with these active units. A cap that is past 64 bits counts as no cap.
    #[inline]
    pub fn cap(&self, resource: usize, active: &[i64]) -> Option<i64> {
        let mut cap = self.caps[resource]?;
        for &(component, raise) in &self.raisers[resource] {
            cap = cap.checked_add(raise.checked_mul(active[component])?)?;
        }
        Some(cap)
    }

    /// What a run of a component does with these active units. If they change its flows, the result is built in
    /// `scratch`.
    #[inline]
    pub fn flows<'s>(&'s self, component: usize, active: &[i64], scratch: &'s mut Vec<Flow>) -> &'s [Flow] {
        let recipe = &self.recipes[component];
        if recipe.flows_vary { self.varied_flows(component, active, scratch) } else { &recipe.flows }
    }

    fn varied_flows<'s>(&self, component: usize, active: &[i64], scratch: &'s mut Vec<Flow>) -> &'s [Flow] {
        let recipe = &self.recipes[component];
        let unit = &self.grid.components[component];
        let boost = recipe.boost(active);
        scratch.clear();
        scratch.extend(recipe.flows.iter().map(|&Flow { resource, .. }| {
            let made = unit.produces[resource].saturating_mul(boost);
            let change = if made == i64::MAX { made } else { made - unit.consumes[resource] };
            Flow { resource, change, cap: self.cap(resource, active) }
        }));
        scratch
    }

    /// What a new unit of a component grants. `active` counts all that arrive with it.
    pub fn grants(&self, component: usize, active: &[i64]) -> impl Iterator<Item = Flow> {
        let grants = self.recipes[component].grants.iter();
        grants.map(|&(resource, change)| Flow { resource, change, cap: self.cap(resource, active) })
    }

    /// Fills `counts` with what a fleet implies for the bounds: the forced runs of each component, and then the
    /// forfeited units of each.
    pub fn implied(&self, fleet: &[i64], counts: &mut [i64]) {
        let (forced, forfeited) = counts.split_at_mut(self.recipes.len());
        self.forced_runs(fleet, forced);
        for (component, units) in forfeited.iter_mut().enumerate() {
            *units = self.forfeited(fleet, component);
        }
    }

    /// For each component, how many units must run in every later production step, whatever the player does.
    ///
    /// Units are never lost, so what the active ones surely make is there to be consumed, less the most that units
    /// earlier in line could take. The first sweep finds the stocks that any production step leaves behind. The second
    /// finds what must run on those stocks, even if activations spend all that they can.
    pub fn forced_runs(&self, fleet: &[i64], forced: &mut [i64]) {
        let mut sure = [0; crate::support::limits::GRID_PARTS];
        for _sweep in 0..2 {
            for &(resource, _) in self.recipes.iter().filter(|recipe| recipe.for_sale).flat_map(|recipe| &recipe.cost) {
                sure[resource] = 0;
            }
            for (component, recipe) in self.recipes.iter().enumerate() {
                let runs = recipe.runs(fleet[component], &sure);
                forced[component] = runs;
                for &(resource, amount) in &recipe.consumes {
                    let most = self.quotas[component][0].most.saturating_mul(amount);
                    sure[resource] = (sure[resource] - most).max(0);
                }
                for &(resource, amount) in &recipe.produces {
                    let flow = Flow { resource, change: amount, cap: self.caps[resource] };
                    sure[resource] = flow.apply(sure[resource], runs).unwrap_or(i64::MAX);
                }
            }
        }
    }
}

/// The most units of a component that a fleet can count within the horizon.
fn most_units(grid: &Grid, index: usize, recipe: &Recipe, horizon: u32) -> i64 {
    let activations = i64::from(grid.activations_per_minute);
    let mut most = recipe.start + activations * i64::from(horizon);
    most = most.min(recipe.max.unwrap_or(most));
    most = most.min(recipe.saturation.unwrap_or(most));
    for lockout in recipe.lockouts.iter().filter(|lockout| lockout.drain == index) {
        // While it is one unit short of locking itself out, it can fill every round until the next unit arrives.
        most = most.min((lockout.units - 1).saturating_add(activations * (recipe.delay as i64 + 1)));
    }
    most.max(recipe.start)
}

/// The components that raise a resource's cap, each with the amount.
fn raisers(grid: &Grid, resource: usize) -> Vec<(usize, i64)> {
    if grid.resources[resource].cap.is_none() {
        return Vec::new();
    }
    let raises = grid.components.iter().map(|component| component.raises_cap[resource]);
    raises.enumerate().filter(|&(_, raise)| raise > 0).collect()
}

fn gcd(a: i64, b: i64) -> i64 {
    if b == 0 { a } else { gcd(b, a % b) }
}
