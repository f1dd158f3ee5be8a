//! A game in which nothing is consumed, played from one purchase to the next.

use crate::grid::level::Amounts;
use crate::grid::model::Model;
use crate::grid::recipe::Flow;
use crate::grid::rules::Overflow;
use crate::support::limits::GRID_PARTS;

/// A game at the start of a round, or part of the way through its activations.
#[derive(Clone, Debug)]
pub struct Economy {
    /// Rounds played.
    pub round: usize,
    /// Activations to go in this round.
    pub slots: usize,
    resources: usize,
    components: usize,
    /// The stocks, the incomes, the units owned and the waiting units, in one row that is quick to copy and to store.
    /// The waiting units come soonest first. Each takes two places: the round in which it is active, and its component.
    pub row: Vec<i64>,
}

impl Economy {
    /// The game after the first minute's production step.
    pub fn new(model: &Model) -> Result<Self, Overflow> {
        let resources = model.resources();
        let components = model.recipes.len();
        let mut row: Vec<i64> = model.grid.resources.iter().map(|resource| resource.start).collect();
        row.resize(2 * resources, 0);
        row.extend(model.recipes.iter().map(|recipe| recipe.start));
        let mut position = Self { round: 0, slots: model.activations, resources, components, row };
        position.count_income(model);
        position.earn(model, 1).map_err(|overflow| Overflow { minute: 1, ..overflow })?;
        Ok(position)
    }

    /// Becomes the position with this row.
    #[inline]
    pub fn load(&mut self, round: usize, slots: usize, row: &[i64]) {
        self.round = round;
        self.slots = slots;
        self.row.clear();
        self.row.extend_from_slice(row);
    }

    #[inline]
    pub fn stocks(&self) -> &[i64] {
        &self.row[..self.resources]
    }

    /// What the active units make in a round.
    #[inline]
    pub fn income(&self) -> &[i64] {
        &self.row[self.resources..2 * self.resources]
    }

    /// Active and waiting units.
    #[inline]
    pub fn owned(&self) -> &[i64] {
        &self.row[2 * self.resources..][..self.components]
    }

    /// Where the waiting units start in the row.
    #[inline]
    fn queue_start(&self) -> usize {
        2 * self.resources + self.components
    }

    /// The round in which each waiting unit is active, and its component.
    #[inline]
    pub fn waiting(&self) -> impl Iterator<Item = (usize, usize)> {
        let pairs = self.row[self.queue_start()..].chunks_exact(2);
        pairs.map(|pair| (pair[0] as usize, pair[1] as usize))
    }

    /// The work of playing on from here. It is 1 for a position with few waiting units.
    #[inline]
    pub fn work(&self) -> usize {
        1 + self.waiting().count().pow(2) / 32
    }

    /// The active units of each component.
    pub fn active(&self) -> [i64; GRID_PARTS] {
        let mut active = [0; GRID_PARTS];
        active[..self.components].copy_from_slice(self.owned());
        for (_, component) in self.waiting() {
            active[component] -= 1;
        }
        active
    }

    #[inline]
    fn cap(&self, model: &Model, resource: usize) -> Option<i64> {
        if model.raisers[resource].is_empty() { model.caps[resource] } else { model.cap(resource, &self.active()) }
    }

    fn count_income(&mut self, model: &Model) {
        let active = self.active();
        let income = &mut self.row[self.resources..2 * self.resources];
        income.fill(0);
        for (recipe, &units) in model.recipes.iter().zip(&active) {
            let runs = units.saturating_mul(recipe.boost(&active));
            for &(resource, amount) in &recipe.produces {
                income[resource] = income[resource].saturating_add(runs.saturating_mul(amount));
            }
        }
    }

    /// Adds the income of so many rounds, in which no unit arrives.
    #[inline]
    fn earn(&mut self, model: &Model, rounds: usize) -> Result<(), Overflow> {
        for resource in 0..self.resources {
            self.row[resource] = self.stock_after(model, resource, rounds)?;
        }
        Ok(())
    }

    /// A stock after so many rounds at the present income and cap.
    #[inline]
    pub fn stock_after(&self, model: &Model, resource: usize, rounds: usize) -> Result<i64, Overflow> {
        let stock = self.row[resource];
        let change = self.income()[resource];
        let overflow =
            || Overflow { resource, minute: (self.round as i64 + 2 + (i64::MAX - 1 - stock) / change) as u32 };
        Flow { resource, change, cap: self.cap(model, resource) }.apply(stock, rounds as i64).ok_or_else(overflow)
    }

    /// Buys nothing until a later round.
    #[inline]
    pub fn wait_until(&mut self, model: &Model, round: usize) -> Result<(), Overflow> {
        while let Some(arrival) = self.next_arrival()
            && arrival <= round
        {
            self.earn(model, arrival - 1 - self.round)?;
            self.round = arrival - 1;
            self.admit(model, arrival)?;
        }
        self.earn(model, round - self.round)?;
        self.round = round;
        self.slots = model.activations;
        Ok(())
    }

    #[inline]
    fn next_arrival(&self) -> Option<usize> {
        self.waiting().next().map(|(arrival, _)| arrival)
    }

    /// Makes active the units that arrive in this round.
    fn admit(&mut self, model: &Model, round: usize) -> Result<(), Overflow> {
        let first = self.queue_start();
        let count = self.waiting().take_while(|&(arrival, _)| arrival == round).count();
        let mut active = self.active();
        for (_, component) in self.waiting().take(count) {
            active[component] += 1;
        }
        let mut is_boosted = false;
        for place in (first..).step_by(2).take(count) {
            let component = self.row[place + 1] as usize;
            for flow @ Flow { resource, .. } in model.grants(component, &active) {
                let after = flow.apply(self.row[resource], 1);
                self.row[resource] = after.ok_or(Overflow { resource, minute: round as u32 + 1 })?;
            }
            let recipe = &model.recipes[component];
            for &(resource, amount) in &recipe.produces {
                let income = &mut self.row[self.resources + resource];
                *income = income.saturating_add(amount.saturating_mul(recipe.boost(&active)));
            }
            is_boosted |= !model.grid.components[component].boosts.is_empty();
        }
        self.row.drain(first..first + 2 * count);
        if is_boosted {
            self.count_income(model);
        }
        Ok(())
    }

    /// Buys a unit as early as the rules allow, and goes on to the next round if that uses up this one. Returns the
    /// round of the purchase, unless the unit cannot be had in time to run.
    #[inline]
    pub fn buy(&mut self, model: &Model, component: usize) -> Result<Option<usize>, Overflow> {
        let recipe = &model.recipes[component];
        let Some(cost) = recipe.next_cost_below_max(self.owned()[component]) else { return Ok(None) };
        loop {
            let is_allowed = recipe.requires.iter().all(|&required| self.active()[required] > 0);
            let wait = if is_allowed { self.rounds_to_afford(model, cost) } else { i64::MAX };
            // An arrival may change what is possible.
            let round = self.round.saturating_add(wait as usize).min(self.next_arrival().unwrap_or(usize::MAX));
            if round.saturating_add(recipe.delay) >= model.rounds {
                return Ok(None);
            }
            if wait == 0 {
                break;
            }
            self.wait_until(model, round)?;
        }
        let round = self.round;
        for &(resource, amount) in cost {
            self.row[resource] -= amount;
        }
        self.enqueue(component, round + 1 + recipe.delay);
        self.slots -= 1;
        if self.slots == 0 {
            self.wait_until(model, round + 1)?;
        }
        Ok(Some(round))
    }

    /// The rounds until the stocks cover a cost, at the present incomes and caps. `i64::MAX` stands for never.
    #[inline]
    fn rounds_to_afford(&self, model: &Model, cost: &Amounts) -> i64 {
        let mut rounds = 0;
        for &(resource, amount) in cost {
            let missing = amount - self.row[resource];
            if missing <= 0 {
                continue;
            }
            let income = self.income()[resource];
            if income <= 0 || self.cap(model, resource).is_some_and(|cap| cap < amount) {
                return i64::MAX;
            }
            rounds = rounds.max((missing - 1) / income + 1);
        }
        rounds
    }

    /// Adds a unit that will be active in the round `arrival`, and keeps the waiting units in order.
    #[inline]
    fn enqueue(&mut self, component: usize, arrival: usize) {
        self.row[2 * self.resources + component] += 1;
        let later_units = self.waiting().filter(|&other| other > (arrival, component)).count();
        let place = self.row.len() - 2 * later_units;
        self.row.extend([arrival as i64, component as i64]);
        if later_units > 0 {
            self.row[place..].rotate_right(2);
        }
    }

    /// The goal's final stock if nothing more is bought.
    #[inline]
    pub fn idle_result(&self, model: &Model) -> Result<i64, Overflow> {
        if self.next_arrival().is_none() {
            return self.stock_after(model, model.goal(), model.rounds - self.round);
        }
        Ok(self.idle_ending(model)?.stocks()[model.goal()])
    }

    /// The game at its end if nothing more is bought.
    #[inline]
    pub fn idle_ending(&self, model: &Model) -> Result<Self, Overflow> {
        let mut end = self.clone();
        end.wait_until(model, model.rounds)?;
        Ok(end)
    }
}
