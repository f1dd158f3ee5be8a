//! A plan as a build order: each unit is bought as soon as the rules allow, after the one before it.
//!
//! Every order is legal, so a small change to a good one is often good too.

use super::game::{Game, Plan};
use super::model::Model;

/// In an order, passes up one round in which the next unit could be bought. Running is forced, so a unit can be worse
/// early than late.
pub const WAIT: usize = usize::MAX;

/// Plays build orders on one level.
pub struct Player<'a> {
    model: &'a Model<'a>,
    start: Game,
    game: Game,
    /// That of the last order played.
    pub plan: Plan,
    /// How many entries of that order were reached.
    pub reached: usize,
}

impl<'a> Player<'a> {
    /// `None` if the first minute overflows.
    pub fn new(model: &'a Model) -> Option<Self> {
        let start = Game::new(model).ok()?;
        Some(Self { model, game: start.clone(), start, plan: Plan::new(model), reached: 0 })
    }

    /// The goal's final stock, unless some stock overflows. A unit that is at its `max` is passed over.
    pub fn play(&mut self, order: &[usize]) -> Option<i64> {
        let Self { model, game, plan, reached, .. } = self;
        game.restore(&self.start);
        *reached = 0;
        for round in 0..model.rounds {
            plan.round_mut(round).fill(0);
            while game.slots > 0 {
                let Some((waits, &next)) = order[*reached..].iter().enumerate().find(|entry| *entry.1 != WAIT) else {
                    break;
                };
                if game.most(model, next) == 0 {
                    if model.recipes[next].max != Some(game.owned[next]) {
                        break;
                    }
                    *reached += waits + 1;
                    continue;
                }
                *reached += 1;
                if waits > 0 {
                    break;
                }
                game.activate(model, next, 1);
                plan.round_mut(round)[next] += 1;
            }
            game.end_round(model, plan).ok()?;
        }
        Some(game.stocks[model.goal()])
    }

    /// The order that plays a legal plan.
    pub fn order_of(&self, plan: &Plan) -> Vec<usize> {
        let (model, mut game, mut order) = (self.model, self.start.clone(), Vec::new());
        for (round, component) in plan.purchases() {
            while game.round < round {
                order.extend((game.most(model, component) > 0).then_some(WAIT));
                if game.end_round(model, plan).is_err() {
                    return order;
                }
            }
            game.activate(model, component, 1);
            order.push(component);
        }
        order
    }
}
