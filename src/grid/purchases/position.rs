//! A game in which nothing is consumed, played from one purchase to the next.

use crate::grid::model::Model;
use crate::grid::recipe::Flow;
use crate::grid::rules::Overflow;

/// A game at the start of a round, or part of the way through its activations.
#[derive(Clone, Debug)]
pub struct Position {
    /// Rounds played.
    pub round: usize,
    /// Activations to go in this round.
    pub slots: usize,
    resources: usize,
    components: usize,
    /// The stocks, the incomes and the units owned; then, soonest first, each waiting unit as the round that it is
    /// active in and its component. One row is quick to copy and to store.
    pub row: Vec<i64>,
}

impl Position {
    /// The game after the first minute's production step.
    pub fn new(model: &Model) -> Result<Self, Overflow> {
        let (resources, components) = (model.resources(), model.recipes.len());
        let starts = model.grid.resources.iter().map(|resource| resource.start);
        let row = starts.chain(vec![0; resources]).chain(model.recipes.iter().map(|recipe| recipe.start)).collect();
        let mut position = Self { round: 0, slots: model.activations, resources, components, row };
        position.count_income(model);
        position.earn(model, 1).map_err(|overflow| Overflow { minute: 1, ..overflow })?;
        Ok(position)
    }

    /// Becomes the position with this row.
    #[inline]
    pub fn load(&mut self, round: usize, slots: usize, row: &[i64]) {
        (self.round, self.slots) = (round, slots);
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

    /// The round in which each waiting unit is active, and its component.
    #[inline]
    pub fn waiting(&self) -> impl Iterator<Item = (usize, usize)> {
        let pairs = self.row[2 * self.resources + self.components..].chunks_exact(2);
        pairs.map(|pair| (pair[0] as usize, pair[1] as usize))
    }

    /// The work of playing on from here, in that of a position with no waiting units.
    #[inline]
    pub fn work(&self) -> usize {
        1 + self.waiting().count().pow(2) / 32
    }

    /// The active units of each component.
    pub fn active(&self) -> [i64; crate::limits::GRID_PARTS] {
        let mut active = [0; crate::limits::GRID_PARTS];
        active[..self.components].copy_from_slice(self.owned());
        self.waiting().for_each(|(_, component)| active[component] -= 1);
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
        let (stock, change) = (self.row[resource], self.income()[resource]);
        let overflow =
            || Overflow { resource, minute: (self.round as i64 + 2 + (i64::MAX - 1 - stock) / change) as u32 };
        Flow { resource, change, cap: self.cap(model, resource) }.apply(stock, rounds as i64).ok_or_else(overflow)
    }

    /// Buys nothing until a later round.
    #[inline]
    pub fn wait_until(&mut self, model: &Model, round: usize) -> Result<(), Overflow> {
        while let Some(arrival) = self.next_arrival().filter(|&arrival| arrival <= round) {
            self.earn(model, arrival - 1 - self.round)?;
            self.round = arrival - 1;
            self.admit(model, arrival)?;
        }
        self.earn(model, round - self.round)?;
        (self.round, self.slots) = (round, model.activations);
        Ok(())
    }

    #[inline]
    fn next_arrival(&self) -> Option<usize> {
        self.waiting().next().map(|(arrival, _)| arrival)
    }

    /// Makes active the units that arrive in this round.
    fn admit(&mut self, model: &Model, round: usize) -> Result<(), Overflow> {
        let (first, count) =
            (2 * self.resources + self.components, self.waiting().take_while(|unit| unit.0 == round).count());
        let (mut active, mut is_boosted) = (self.active(), false);
        self.waiting().take(count).for_each(|(_, component)| active[component] += 1);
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
        let (recipe, owned) = (&model.recipes[component], self.owned()[component]);
        let Some(cost) = recipe.next_cost(owned).filter(|_| recipe.max != Some(owned)) else { return Ok(None) };
        loop {
            let wait = |&(resource, amount): &(usize, i64)| match (amount - self.row[resource], self.income()[resource])
            {
                (..=0, _) => 0,
                (short, income @ 1..) if self.cap(model, resource).is_none_or(|cap| amount <= cap) => {
                    (short - 1) / income + 1
                }
                _ => i64::MAX,
            };
            let is_allowed = recipe.requires.iter().all(|&required| self.active()[required] > 0);
            let wait = if is_allowed { cost.iter().map(wait).max().unwrap_or(0) } else { i64::MAX };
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
        for &(resource, amount) in cost {
            self.row[resource] -= amount;
        }
        self.row[2 * self.resources + component] += 1;
        let (round, unit) = (self.round, (self.round + 1 + recipe.delay, component));
        let place = self.row.len() - 2 * self.waiting().filter(|&other| other > unit).count();
        self.row.extend([unit.0 as i64, component as i64]);
        if place + 2 < self.row.len() {
            self.row[place..].rotate_right(2);
        }
        self.slots -= 1;
        if self.slots == 0 {
            self.wait_until(model, round + 1)?;
        }
        Ok(Some(round))
    }

    /// The goal's final stock if nothing more is bought.
    #[inline]
    pub fn idle_result(&self, model: &Model) -> Result<i64, Overflow> {
        if self.next_arrival().is_none() {
            return self.stock_after(model, model.goal(), model.rounds - self.round);
        }
        let mut end = self.clone();
        end.wait_until(model, model.rounds)?;
        Ok(end.stocks()[model.goal()])
    }
}
