//! A bound in whole numbers: play a game in which stocks must be shown but are never spent.
//!
//! Every component gets all of a minute's activations, and every stock only grows. By induction on the steps, no
//! real play ever has more of any stock or any unit. The bound is loose, but it is instant, it rounds nothing, and it
//! knows what cannot be had in time at all.

use crate::grid::model::{Model, affordable};

/// For each minute from 1, the most that the goal's stock can be.
pub fn ceilings(model: &Model) -> Vec<i64> {
    let mut stocks: Vec<i64> = model.grid.resources.iter().map(|resource| resource.start).collect();
    // For each component, the most that it can own after each minute's activations, from minute 0.
    let mut owned: Vec<Vec<i64>> = model.grid.components.iter().map(|component| vec![component.start]).collect();
    let minutes = (0..=model.rounds).map(|past| {
        let active = |owned: &[Vec<i64>], c: usize| owned[c][past.saturating_sub(model.recipes[c].delay)];
        for (component, recipe) in model.recipes.iter().enumerate() {
            let runs = recipe.runs(active(&owned, component), &stocks);
            for &(resource, change) in recipe.change.iter().filter(|&&(_, change)| change > 0) {
                stocks[resource] = model.changed(resource, stocks[resource], runs, change).unwrap_or(i64::MAX);
            }
        }
        for (component, recipe) in model.recipes.iter().enumerate() {
            let allowed = recipe.requires.iter().all(|&required| active(&owned, required) > 0);
            let more = if allowed { affordable(&recipe.cost, model.activations as i64, &stocks) } else { 0 };
            let total = owned[component][past] + more;
            owned[component].push(total.min(recipe.max.unwrap_or(total)));
        }
        stocks[model.goal()]
    });
    minutes.collect()
}
