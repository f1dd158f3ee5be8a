//! Taking pointless activations out of a plan.

use std::time::Instant;

use super::game::{Game, Plan};
use super::model::Model;

/// Drops activations from a legal plan that makes `result`, until dropping any other would break a rule or change
/// the result, or until the deadline.
pub fn tidy(model: &Model, plan: &mut Plan, result: i64, deadline: Instant) {
    let mut changed = true;
    while std::mem::take(&mut changed) {
        // Latest first: a unit whose only purpose was to pay for a pointless one then goes in the same sweep.
        for game in openings(model, plan, deadline).iter().rev() {
            for component in 0..model.recipes.len() {
                let mut dropped = plan.round(game.round)[component];
                while dropped > 0 {
                    if Instant::now() >= deadline {
                        return;
                    }
                    plan.round_mut(game.round)[component] -= dropped;
                    match game.clone().finish(model, plan) {
                        Ok(Some(without)) if model.grid.result(without) == result => {
                            changed = true;
                            dropped = dropped.min(plan.round(game.round)[component]);
                        }
                        _ => {
                            plan.round_mut(game.round)[component] += dropped;
                            dropped /= 2;
                        }
                    }
                }
            }
        }
    }
}

/// The game at the start of each round in which the plan activates something.
fn openings(model: &Model, plan: &Plan, deadline: Instant) -> Vec<Game> {
    let mut openings = Vec::new();
    let Ok(mut game) = Game::new(model) else { return openings };
    while game.round < model.rounds && Instant::now() < deadline {
        if plan.round(game.round).iter().any(|&count| count > 0) {
            openings.push(game.clone());
        }
        if !game.follow(model, plan) || game.end_round(model, plan).is_err() {
            break;
        }
    }
    openings
}
