//! A bound in whole numbers: play a game in which stocks must be shown but are never spent.
//!
//! Every component gets all of a minute's activations at its first cost, every boost and raised cap is there from the
//! start, and every stock only grows. By induction on the steps, no real play ever has more of any stock or any unit.
//! The bound is loose, but it is instant, it rounds nothing, and it knows what cannot be had in time at all.

use crate::grid::model::Model;
use crate::grid::recipe::{Flow, affordable, amount_of};

/// For each minute from 1, the most that the goal's stock can be.
pub fn ceilings(model: &Model) -> Vec<i64> {
    let mut stocks: Vec<i64> = model.grid.resources.iter().map(|resource| resource.start).collect();
    // For each component, the most that it can own after each minute's activations, from minute 0.
    let mut owned: Vec<Vec<i64>> = model.grid.components.iter().map(|component| vec![component.start]).collect();
    let most: Vec<i64> = model.quotas.iter().map(|quotas| quotas[0].most).collect();
    let caps: Vec<Option<i64>> = (0..model.resources()).map(|resource| model.cap(resource, &most)).collect();
    let add = |stocks: &mut [i64], resource: usize, change: i64, times: i64| {
        let flow = Flow { resource, change: change.max(0), cap: caps[resource] };
        stocks[resource] = flow.apply(stocks[resource], times).unwrap_or(i64::MAX);
    };
    let minutes = (0..=model.rounds).map(|past| {
        let active = |owned: &[Vec<i64>], c: usize| owned[c][past.saturating_sub(model.recipes[c].delay)];
        for (component, recipe) in model.recipes.iter().enumerate() {
            let before = owned[component][past.saturating_sub(recipe.delay + 1)];
            for &(resource, amount) in &recipe.grants {
                add(&mut stocks, resource, amount, active(&owned, component) - before);
            }
        }
        for (component, recipe) in model.recipes.iter().enumerate() {
            let runs = recipe.runs(active(&owned, component), &stocks);
            for &(resource, made) in &recipe.most_produced {
                let used = if made == i64::MAX { 0 } else { amount_of(&recipe.consumes, resource) };
                add(&mut stocks, resource, made - used, runs);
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
