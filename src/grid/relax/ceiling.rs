//! A bound in whole numbers: play a game in which stocks must be shown but are never spent.
//!
//! Every component gets all of a minute's activations at its first cost, every boost and raised cap is there from the
//! start, and every stock only grows. By induction on the steps, no real play ever has more of any stock or any unit.
//! The bound is loose, but it is instant, it rounds nothing, and it knows what cannot be had in time at all.

use crate::grid::model::Model;
use crate::grid::recipe::{Flow, affordable, amount_of};

/// For each minute from 1, the most that the goal's stock can be.
pub fn ceilings(model: &Model) -> Vec<i64> {
    let mut game = FreeGame::new(model);
    let mut ceilings = Vec::with_capacity(model.rounds + 1);
    for round in 0..=model.rounds {
        game.add_grants(round);
        game.produce(round);
        game.activate(round);
        ceilings.push(game.stocks[model.goal()]);
    }
    ceilings
}

/// The game in which nothing is spent. Its methods take the number of rounds that have been played.
struct FreeGame<'a> {
    model: &'a Model<'a>,
    stocks: Vec<i64>,
    /// The caps, raised as far as they ever can be.
    caps: Vec<Option<i64>>,
    /// For each component, the units owned after each number of rounds, from 0.
    owned: Vec<Vec<i64>>,
}

impl<'a> FreeGame<'a> {
    fn new(model: &'a Model) -> Self {
        let most_units: Vec<i64> = model.quotas.iter().map(|quotas| quotas[0].most).collect();
        Self {
            model,
            stocks: model.grid.resources.iter().map(|resource| resource.start).collect(),
            caps: (0..model.resources()).map(|resource| model.cap(resource, &most_units)).collect(),
            owned: model.grid.components.iter().map(|component| vec![component.start]).collect(),
        }
    }

    fn active(&self, component: usize, round: usize) -> i64 {
        self.owned[component][round.saturating_sub(self.model.recipes[component].delay)]
    }

    /// Changes a stock a number of `times`, unless the change is a loss.
    fn add(&mut self, resource: usize, change: i64, times: i64) {
        let flow = Flow { resource, change: change.max(0), cap: self.caps[resource] };
        self.stocks[resource] = flow.apply(self.stocks[resource], times).unwrap_or(i64::MAX);
    }

    fn add_grants(&mut self, round: usize) {
        for (component, recipe) in self.model.recipes.iter().enumerate() {
            let arrivals = self.active(component, round) - self.active(component, round.saturating_sub(1));
            for &(resource, amount) in &recipe.grants {
                self.add(resource, amount, arrivals);
            }
        }
    }

    fn produce(&mut self, round: usize) {
        for (component, recipe) in self.model.recipes.iter().enumerate() {
            let runs = recipe.runs(self.active(component, round), &self.stocks);
            for &(resource, made) in &recipe.most_produced {
                let used = if made == i64::MAX { 0 } else { amount_of(&recipe.consumes, resource) };
                self.add(resource, made - used, runs);
            }
        }
    }

    fn activate(&mut self, round: usize) {
        for (component, recipe) in self.model.recipes.iter().enumerate() {
            let mut total = self.owned[component][round];
            if recipe.requires.iter().all(|&required| self.active(required, round) > 0) {
                total += affordable(&recipe.cost, self.model.activations as i64, &self.stocks);
            }
            self.owned[component].push(total.min(recipe.max.unwrap_or(total)));
        }
    }
}
