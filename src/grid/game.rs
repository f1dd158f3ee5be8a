//! A faster twin of the plain rules, which activates units by the batch.

use super::Schedule;
use super::model::Model;
use super::recipe::{Flow, affordable, covers};
use super::rules::{Overflow, Stall};

/// A schedule as the number of units of each component activated in each round.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plan {
    components: usize,
    counts: Vec<u16>,
}

impl Plan {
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
        let minute = |round| {
            let mut activated = Vec::new();
            for (component, &count) in self.round(round).iter().enumerate() {
                activated.resize(activated.len() + usize::from(count), component);
            }
            activated
        };
        (0..model.rounds).map(minute).chain([Vec::new()]).collect()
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

    pub fn round(&self, round: usize) -> &[u16] {
        &self.counts[round * self.components..][..self.components]
    }

    pub fn round_mut(&mut self, round: usize) -> &mut [u16] {
        &mut self.counts[round * self.components..][..self.components]
    }

    /// The goal's final stock, or `None` if the plan breaks a rule.
    pub fn result(&self, model: &Model) -> Result<Option<i64>, Overflow> {
        Game::new(model)?.finish(model, self)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Waste {
    /// The units that could not run.
    pub stalls: Vec<Stall>,
    /// The resources of which a cap cut some off.
    pub spilled: Vec<usize>,
}

/// A game at the start of a round, or part of the way through its activations.
#[derive(Clone, Debug)]
pub struct Game {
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

impl Game {
    /// The game after the first minute's production step.
    pub fn new(model: &Model) -> Result<Self, Overflow> {
        Self::begin(model, None)
    }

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
        (self.round, self.slots) = (other.round, other.slots);
    }

    /// How many units of a component can be activated just now.
    pub fn most(&self, model: &Model, component: usize) -> i64 {
        let recipe = &model.recipes[component];
        if recipe.requires.iter().any(|&required| self.active[required] == 0) {
            return 0;
        }
        let room = recipe.max.map_or(self.slots, |max| self.slots.min(max - self.owned[component]));
        let Some(costs) = &recipe.rising_costs else { return affordable(&recipe.cost, room, &self.stocks) };
        let mut left = [0; crate::limits::GRID_PARTS];
        left[..self.stocks.len()].copy_from_slice(&self.stocks);
        let next = costs.iter().skip((self.owned[component] - recipe.start) as usize).take(room as usize);
        let paid = next.take_while(|cost| {
            let is_paid = covers(&left, cost);
            cost.iter().for_each(|&(resource, amount)| left[resource] -= amount);
            is_paid
        });
        paid.count() as i64
    }

    /// Pays for units: no more than [`Self::most`].
    pub fn activate(&mut self, model: &Model, component: usize, count: i64) {
        let recipe = &model.recipes[component];
        let (costs, each) = match &recipe.rising_costs {
            Some(costs) => (&costs[(self.owned[component] - recipe.start) as usize..][..count as usize], 1),
            None => (std::slice::from_ref(&recipe.cost), count),
        };
        for &(resource, amount) in costs.iter().flatten() {
            self.stocks[resource] -= each * amount;
        }
        self.owned[component] += count;
        self.slots -= count;
    }

    /// Goes on to the next production step. `plan` must hold the activations made so far.
    pub fn end_round(&mut self, model: &Model, plan: &Plan) -> Result<(), Overflow> {
        let now = self.round;
        let arrivals = |component: usize| {
            now.checked_sub(model.recipes[component].delay).map_or(0, |round| i64::from(plan.round(round)[component]))
        };
        for (component, active) in self.active.iter_mut().enumerate() {
            *active += arrivals(component);
        }
        self.round += 1;
        if let Some(waste) = &mut self.waste {
            *waste = Waste::default();
        }
        for component in (0..model.recipes.len()).filter(|&component| !model.recipes[component].grants.is_empty()) {
            for flow in model.grants(component, &self.active) {
                pour(flow, arrivals(component), &mut self.stocks, self.round, &mut self.waste)?;
            }
        }
        self.produce(model)
    }

    fn produce(&mut self, model: &Model) -> Result<(), Overflow> {
        self.slots = model.activations as i64;
        for (component, (recipe, &active)) in model.recipes.iter().zip(&self.active).enumerate() {
            let runs = recipe.runs(active, &self.stocks);
            if let Some(waste) = self.waste.as_mut().filter(|_| runs < active) {
                let short = recipe.consumes.iter().find(|&&(r, amount)| self.stocks[r] - runs * amount < amount);
                waste.stalls.extend(short.map(|&(wanting, _)| Stall { component, units: active - runs, wanting }));
            }
            if runs > 0 {
                for &flow in model.flows(component, &self.active, &mut self.scratch) {
                    pour(flow, runs, &mut self.stocks, self.round, &mut self.waste)?;
                }
            }
        }
        Ok(())
    }

    /// Makes this round's activations of a plan. Returns whether they were all legal.
    pub fn follow(&mut self, model: &Model, plan: &Plan) -> bool {
        plan.round(self.round).iter().enumerate().filter(|&(_, &count)| count > 0).all(|(component, &count)| {
            let legal = i64::from(count) <= self.most(model, component);
            if legal {
                self.activate(model, component, count.into());
            }
            legal
        })
    }

    /// Plays the rest of a plan. Returns the goal's final stock, or `None` if the plan breaks a rule.
    pub fn finish(mut self, model: &Model, plan: &Plan) -> Result<Option<i64>, Overflow> {
        while self.round < model.rounds {
            if !self.follow(model, plan) {
                return Ok(None);
            }
            self.end_round(model, plan)?;
        }
        Ok(Some(self.stocks[model.goal()]))
    }

    /// The game's fleet at the start of a round. `plan` must hold the activations made so far.
    pub fn fleet(&self, model: &Model, plan: &Plan) -> Vec<i64> {
        let mut fleet = self.active.clone();
        for (component, recipe) in model.recipes.iter().enumerate() {
            let activated = |wait: usize| (self.round + wait).checked_sub(recipe.delay);
            let waiting = |wait| activated(wait).map_or(0, |round| i64::from(plan.round(round)[component]));
            fleet.extend((0..recipe.delay).map(waiting).chain([0]));
            let mut room = recipe.saturation.unwrap_or(i64::MAX);
            for place in std::iter::once(component).chain(recipe.queue.clone()) {
                fleet[place] = fleet[place].min(room);
                room -= fleet[place];
            }
        }
        fleet
    }
}

/// Applies a flow so many times, after `round` rounds.
#[inline]
fn pour(flow: Flow, times: i64, stocks: &mut [i64], round: usize, waste: &mut Option<Waste>) -> Result<(), Overflow> {
    let (resource, before) = (flow.resource, stocks[flow.resource]);
    stocks[resource] = flow.apply(before, times).ok_or(Overflow { resource, minute: round as u32 + 1 })?;
    if let Some(waste) = waste.as_mut().filter(|_| stocks[resource] - before < times.saturating_mul(flow.change)) {
        waste.spilled.push(resource);
    }
    Ok(())
}
