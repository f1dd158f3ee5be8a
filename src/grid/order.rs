//! A plan as a build order: each unit is bought as soon as the rules allow, after the one before it.
//!
//! Every order is legal, so a small change to a good one is often good too.

use super::model::Model;
use super::simulation::{BuildPlan, Simulation};

/// An entry of an order that lets one round go by in which the next unit could be bought. Running is forced, so a unit
/// can be worse early than late.
pub const WAIT: usize = usize::MAX;

/// Plays build orders on one level.
pub struct OrderPlayer<'a> {
    model: &'a Model<'a>,
    start: Simulation,
    game: Simulation,
    /// The plan of the last order played.
    pub plan: BuildPlan,
    /// How many entries of that order were reached.
    pub reached: usize,
}

impl<'a> OrderPlayer<'a> {
    /// `None` if the first minute overflows.
    pub fn new(model: &'a Model) -> Option<Self> {
        let start = Simulation::new(model).ok()?;
        Some(Self { model, game: start.clone(), start, plan: BuildPlan::new(model), reached: 0 })
    }

    /// Plays an order. Returns the goal's final stock, unless some stock overflows.
    pub fn play(&mut self, order: &[usize]) -> Option<i64> {
        self.game.restore(&self.start);
        self.reached = 0;
        for round in 0..self.model.rounds {
            self.activate_for_round(order, round);
            self.game.end_round(self.model, &self.plan).ok()?;
        }
        Some(self.game.stocks[self.model.goal()])
    }

    /// Buys the next units of an order, as far as this round allows. A unit that is at its `max` is passed over.
    #[inline]
    fn activate_for_round(&mut self, order: &[usize], round: usize) {
        let activated = self.plan.round_mut(round);
        activated.fill(0);
        while self.game.slots > 0 {
            let Some(waits) = order[self.reached..].iter().position(|&entry| entry != WAIT) else { return };
            let next = order[self.reached + waits];
            if self.game.most(self.model, next) > 0 {
                // This uses up either one wait or the unit's own entry.
                self.reached += 1;
                if waits > 0 {
                    return;
                }
                self.game.activate(self.model, next, 1);
                activated[next] += 1;
            } else if self.model.recipes[next].max == Some(self.game.owned[next]) {
                self.reached += waits + 1;
            } else {
                return;
            }
        }
    }

    /// The order that plays a legal plan.
    pub fn order_of(&self, plan: &BuildPlan) -> Vec<usize> {
        let mut game = self.start.clone();
        let mut order = Vec::new();
        for (round, component) in plan.purchases() {
            while game.round < round {
                if game.most(self.model, component) > 0 {
                    order.push(WAIT);
                }
                if game.end_round(self.model, plan).is_err() {
                    return order;
                }
            }
            game.activate(self.model, component, 1);
            order.push(component);
        }
        order
    }
}
