//! Build plans, and a simulation that plays them faster than the plain rules do, by activating units in batches.

use super::Schedule;
use super::model::Model;
use super::recipe::{Flow, Recipe, affordable, covers};
use super::rules::{Overflow, Stall};

/// A schedule as the number of units of each component activated in each round.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BuildPlan {
    components: usize,
    counts: Vec<u16>,
}

impl BuildPlan {
    /// The plan that activates nothing.
    pub fn new(model: &Model) -> Self {
        Self { components: model.recipes.len(), counts: vec![0; model.recipes.len() * model.rounds] }
    }

    pub fn from_schedule(model: &Model, schedule: &[Vec<usize>]) -> Self {
        let mut plan = Self::new(model);
        for (round, activated) in schedule.iter().enumerate().take(model.rounds) {
            for &component in activated {
                plan.round_mut(round)[component] += 1;
            }
        }
        plan
    }

    pub fn to_schedule(&self, model: &Model) -> Schedule {
        let mut schedule = vec![Vec::new(); model.rounds + 1];
        for (round, component) in self.purchases() {
            schedule[round].push(component);
        }
        schedule
    }

    /// The same plan, cut short or followed by waiting to fit another horizon.
    pub fn fitted(mut self, model: &Model) -> Self {
        self.counts.resize(self.components * model.rounds, 0);
        self
    }

    pub fn activations(&self) -> usize {
        self.counts.iter().map(|&count| usize::from(count)).sum()
    }

    /// Each unit's round and component, in order.
    pub fn purchases(&self) -> impl Iterator<Item = (usize, usize)> {
        let units = |(place, &count): (usize, &u16)| {
            std::iter::repeat_n((place / self.components, place % self.components), count.into())
        };
        self.counts.iter().enumerate().filter(|&(_, &count)| count > 0).flat_map(units)
    }

    /// Whether anything is activated in a round.
    pub fn activates_in(&self, round: usize) -> bool {
        self.round(round).iter().any(|&count| count > 0)
    }

    /// The units of a component that first run in the production step that ends a round.
    #[inline]
    fn arrivals(&self, model: &Model, component: usize, round: usize) -> i64 {
        match round.checked_sub(model.recipes[component].delay) {
            Some(activated_in) => self.round(activated_in)[component].into(),
            None => 0,
        }
    }

    /// The number of units of each component that are activated in a round.
    pub fn round(&self, round: usize) -> &[u16] {
        &self.counts[round * self.components..][..self.components]
    }

    pub fn round_mut(&mut self, round: usize) -> &mut [u16] {
        &mut self.counts[round * self.components..][..self.components]
    }

    /// The goal's final stock, or `None` if the plan breaks a rule.
    pub fn result(&self, model: &Model) -> Result<Option<i64>, Overflow> {
        Simulation::new(model)?.finish(model, self)
    }
}

/// What went to waste in a production step.
#[derive(Clone, Debug, Default)]
pub struct Waste {
    /// The units that could not run.
    pub stalls: Vec<Stall>,
    /// The resources that lost something to their cap.
    pub spilled: Vec<usize>,
}

/// A game at the start of a round, or part of the way through its activations.
#[derive(Clone, Debug)]
pub struct Simulation {
    /// Rounds played.
    pub round: usize,
    pub stocks: Vec<i64>,
    pub active: Vec<i64>,
    /// Active and waiting units.
    pub owned: Vec<i64>,
    /// Activations to go in this round.
    pub slots: i64,
    /// What went to waste in the last production step, if the game was begun with [`Self::noting_waste`].
    pub waste: Option<Waste>,
    scratch: Vec<Flow>,
}

impl Simulation {
    /// The game after the first minute's production step.
    pub fn new(model: &Model) -> Result<Self, Overflow> {
        Self::begin(model, None)
    }

    /// The same as [`Self::new`], for a game that keeps its `waste` up to date.
    pub fn noting_waste(model: &Model) -> Result<Self, Overflow> {
        Self::begin(model, Some(Waste::default()))
    }

    fn begin(model: &Model, waste: Option<Waste>) -> Result<Self, Overflow> {
        let stocks = model.grid.resources.iter().map(|resource| resource.start).collect();
        let active: Vec<i64> = model.grid.components.iter().map(|component| component.start).collect();
        let mut game = Self { round: 0, stocks, owned: active.clone(), active, slots: 0, waste, scratch: Vec::new() };
        game.produce(model)?;
        Ok(game)
    }

    /// Becomes another game of the same level, without allocating.
    pub fn restore(&mut self, other: &Self) {
        self.stocks.copy_from_slice(&other.stocks);
        self.active.copy_from_slice(&other.active);
        self.owned.copy_from_slice(&other.owned);
        self.round = other.round;
        self.slots = other.slots;
    }

    /// How many units of a component can be activated just now.
    pub fn most(&self, model: &Model, component: usize) -> i64 {
        let recipe = &model.recipes[component];
        if recipe.requires.iter().any(|&required| self.active[required] == 0) {
            return 0;
        }
        let room = recipe.max.map_or(self.slots, |max| self.slots.min(max - self.owned[component]));
        let Some(costs) = &recipe.rising_costs else { return affordable(&recipe.cost, room, &self.stocks) };
        let mut unspent = [0; crate::support::limits::GRID_PARTS];
        unspent[..self.stocks.len()].copy_from_slice(&self.stocks);
        let bought = (self.owned[component] - recipe.start) as usize;
        let mut units = 0;
        for cost in costs.iter().skip(bought).take(room as usize) {
            if !covers(&unspent, cost) {
                break;
            }
            for &(resource, amount) in cost {
                unspent[resource] -= amount;
            }
            units += 1;
        }
        units
    }

    /// Pays for `count` units, which must be no more than [`Self::most`].
    pub fn activate(&mut self, model: &Model, component: usize, count: i64) {
        let recipe = &model.recipes[component];
        if let Some(costs) = &recipe.rising_costs {
            let bought = (self.owned[component] - recipe.start) as usize;
            for &(resource, amount) in costs[bought..][..count as usize].iter().flatten() {
                self.stocks[resource] -= amount;
            }
        } else {
            for &(resource, amount) in &recipe.cost {
                self.stocks[resource] -= count * amount;
            }
        }
        self.owned[component] += count;
        self.slots -= count;
    }

    /// Goes on to the next production step. `plan` must hold the activations made so far.
    pub fn end_round(&mut self, model: &Model, plan: &BuildPlan) -> Result<(), Overflow> {
        let ended = self.round;
        for (component, active) in self.active.iter_mut().enumerate() {
            *active += plan.arrivals(model, component, ended);
        }
        self.round += 1;
        if let Some(waste) = &mut self.waste {
            *waste = Waste::default();
        }
        for component in 0..model.recipes.len() {
            for flow in model.grants(component, &self.active) {
                let arrivals = plan.arrivals(model, component, ended);
                apply_flow(flow, arrivals, &mut self.stocks, self.round, &mut self.waste)?;
            }
        }
        self.produce(model)
    }

    fn produce(&mut self, model: &Model) -> Result<(), Overflow> {
        self.slots = model.activations as i64;
        for (component, (recipe, &active)) in model.recipes.iter().zip(&self.active).enumerate() {
            let runs = recipe.runs(active, &self.stocks);
            if runs < active
                && let Some(waste) = &mut self.waste
                && let Some(wanting) = exhausted_input(recipe, runs, &self.stocks)
            {
                waste.stalls.push(Stall { component, units: active - runs, wanting });
            }
            if runs > 0 {
                for &flow in model.flows(component, &self.active, &mut self.scratch) {
                    apply_flow(flow, runs, &mut self.stocks, self.round, &mut self.waste)?;
                }
            }
        }
        Ok(())
    }

    /// Makes this round's activations of a plan. Returns whether they were all legal.
    pub fn follow(&mut self, model: &Model, plan: &BuildPlan) -> bool {
        for (component, &count) in plan.round(self.round).iter().enumerate() {
            if count == 0 {
                continue;
            }
            if i64::from(count) > self.most(model, component) {
                return false;
            }
            self.activate(model, component, count.into());
        }
        true
    }

    /// Plays the rest of a plan. Returns the goal's final stock, or `None` if the plan breaks a rule.
    pub fn finish(mut self, model: &Model, plan: &BuildPlan) -> Result<Option<i64>, Overflow> {
        while self.round < model.rounds {
            if !self.follow(model, plan) {
                return Ok(None);
            }
            self.end_round(model, plan)?;
        }
        Ok(Some(self.stocks[model.goal()]))
    }

    /// The game's fleet at the start of a round. `plan` must hold the activations made so far.
    pub fn fleet(&self, model: &Model, plan: &BuildPlan) -> Vec<i64> {
        let mut fleet = self.active.clone();
        for (component, recipe) in model.recipes.iter().enumerate() {
            for wait in 0..recipe.delay {
                fleet.push(plan.arrivals(model, component, self.round + wait));
            }
            // The queue's last slot is for this round's activations.
            fleet.push(0);
            let mut room = recipe.saturation.unwrap_or(i64::MAX);
            for place in std::iter::once(component).chain(recipe.queue.clone()) {
                fleet[place] = fleet[place].min(room);
                room -= fleet[place];
            }
        }
        fleet
    }
}

/// The first input of which `runs` runs leave too little for one more.
fn exhausted_input(recipe: &Recipe, runs: i64, stocks: &[i64]) -> Option<usize> {
    let short = recipe.consumes.iter().find(|&&(resource, amount)| stocks[resource] - runs * amount < amount);
    short.map(|&(resource, _)| resource)
}

/// Applies a flow a number of `times`, in the production step that follows `round` rounds.
#[inline]
fn apply_flow(
    flow: Flow,
    times: i64,
    stocks: &mut [i64],
    round: usize,
    waste: &mut Option<Waste>,
) -> Result<(), Overflow> {
    let resource = flow.resource;
    let before = stocks[resource];
    stocks[resource] = flow.apply(before, times).ok_or(Overflow { resource, minute: round as u32 + 1 })?;
    if let Some(waste) = waste
        && stocks[resource] - before < times.saturating_mul(flow.change)
    {
        waste.spilled.push(resource);
    }
    Ok(())
}
