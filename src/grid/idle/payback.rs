//! The first order of purchases: that of a player who buys whatever has the least wait plus payback time.

use super::sketch::{Attempt, Game, Sketch};
use crate::support::budget::Deadline;

/// No order is longer than this.
pub const LONGEST_ORDER: usize = 200_000;
/// The player gets this much work even when time is up, which is enough for a day of a large game.
const LEAST_WORK: usize = 4_000_000;
/// An order's beginnings are tried on this much work at most.
const TRIMMING_WORK: usize = 2_000_000;

/// The units that the player buys by the horizon, repaid or not. The wait counts `impatience` times.
pub fn payback_order(sketch: &Sketch, impatience: f64, deadline: Deadline) -> Vec<usize> {
    let mut game = Game::new(sketch);
    let mut player = Player { sketch, impatience, before: game.clone(), after: game.clone(), costs: Vec::new() };
    let mut order = Vec::new();
    let may_go_on = |work: usize| work < sketch.allowance && (work < LEAST_WORK || !deadline.has_passed());
    while order.len() < LONGEST_ORDER && may_go_on(player.after.work) {
        match player.choose(&game) {
            Some(component) if game.buy(sketch, component) == Attempt::Bought => order.push(component),
            _ => break,
        }
    }
    order
}

struct Player<'a> {
    sketch: &'a Sketch<'a>,
    impatience: f64,
    /// The game with all its units active, and the same with those of the bundle that is being weighed.
    before: Game,
    after: Game,
    /// What that bundle costs of each resource.
    costs: Vec<f64>,
}

impl Player<'_> {
    /// The first unit of the bundle that is soonest repaid.
    fn choose(&mut self, game: &Game) -> Option<usize> {
        self.before.restore(game);
        self.before.skip_delays(self.sketch);
        let mut owned = game.owned.clone();
        let mut bundle = Vec::new();
        let mut choice = None;
        let mut soonest = f64::INFINITY;
        for &component in &self.sketch.for_sale {
            bundle.clear();
            if self.sketch.add_bundle(component, &mut owned, &mut bundle) {
                let minutes = self.minutes_to_repay(&bundle);
                if minutes < soonest {
                    soonest = minutes;
                    choice = Some(bundle[0]);
                }
            }
            for &unit in &bundle {
                owned[unit] -= 1.0;
            }
        }
        choice
    }

    /// The wait for a bundle, plus the time in which it repays its cost. With several resources, a cost is the minutes
    /// of income that it takes, and a gain is the shares by which incomes grow.
    fn minutes_to_repay(&mut self, bundle: &[usize]) -> f64 {
        let Self { sketch, before, after, costs, .. } = self;
        after.restore(before);
        costs.clear();
        costs.resize(before.stores.len(), 0.0);
        // An income of nothing counts as one part in the rest of the game.
        let minutes_left = f64::from(sketch.horizon - before.minute).max(1.0);
        let income = |resource: usize| before.income(resource).max(1.0 / minutes_left);
        let mut growth = 0.0;
        for (place, &component) in bundle.iter().enumerate() {
            for (resource, cost) in after.price(sketch, component) {
                let store = after.stores[resource];
                if cost > store.cap || (cost > store.stock && after.income(resource) <= 0.0) {
                    return f64::INFINITY;
                }
                costs[resource] += cost;
            }
            after.add_free_unit(sketch, component);
            // An upgrade may require hundreds of one building, and formulas are too slow to work out for each.
            if bundle.get(place + 1) != Some(&component) {
                after.update_incomes(sketch, component);
            }
            for &(resource, amount) in &sketch.units[component].grants {
                growth += amount / minutes_left / income(resource);
            }
        }
        let mut wait = 0.0_f64;
        // Even a bundle that is free takes up activations.
        let mut effort = bundle.len() as f64 / f64::from(sketch.grid.activations_per_minute);
        for &resource in &sketch.useful {
            wait = wait.max((costs[resource] - before.stores[resource].stock) / income(resource));
            effort = effort.max(costs[resource] / income(resource));
            growth += (after.income(resource) - before.income(resource)) / income(resource);
        }
        if growth > 0.0 { self.impatience * wait + effort / growth } else { f64::INFINITY }
    }
}

/// The beginning of an order after which the game has the highest `merit`, and that merit. The function may play on in
/// the game that it is given. Where that is slow, only evenly spaced beginnings are tried.
pub fn best_beginning<'a>(sketch: &Sketch, order: &'a [usize], merit: impl Fn(&mut Game) -> f64) -> (&'a [usize], f64) {
    let mut game = Game::new(sketch);
    let mut rest = game.clone();
    let mut best = (&order[..0], merit(&mut rest));
    for (place, &component) in order.iter().enumerate() {
        if game.buy(sketch, component) != Attempt::Bought {
            break;
        }
        let length = place + 1;
        if length < order.len() && rest.work * order.len() > TRIMMING_WORK * length {
            continue;
        }
        rest.restore(&game);
        let found = merit(&mut rest);
        if found > best.1 {
            best = (&order[..length], found);
        }
    }
    best
}
