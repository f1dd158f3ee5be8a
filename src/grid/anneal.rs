//! Simulated annealing over build orders. It proves nothing, but it plays by the real rules, so it does well where the
//! linear program misleads: for instance, where that lets a unit rest which in the game would drain a battery.

use std::time::Instant;

use fastrand::Rng;

use super::game::Plan;
use super::model::Model;
use super::order::{Player, WAIT};

/// A longer order is not worth changing one entry at a time.
const LONGEST: usize = 5_000;
/// The trials in the first cooling. Each later one is longer by a part, up to a limit.
const FIRST_COOLING: usize = 2_000;
const LONGEST_COOLING: usize = 60_000;
/// The temperatures at which a cooling may start, in turn, as shares of the result.
const HEATS: [f64; 3] = [0.01, 0.05, 0.02];
/// A result below so many runs of the goal's maker is heated as if it were that.
const LEAST_HEATED: f64 = 30.0;
/// The fruitless work after which more is half as promising.
const PATIENCE: f64 = 3e7;
/// The clock is read once in so many trials.
const GLANCE: usize = 16;

/// Its dice are seeded, so it takes the same course on every run.
pub struct Annealer<'a> {
    model: &'a Model<'a>,
    player: Player<'a>,
    wares: Vec<usize>,
    dice: Rng,
    current: (Vec<usize>, i64),
    best: (Vec<usize>, i64),
    /// Coolings begun, and the trials left in this one and in all of it.
    coolings: usize,
    left: usize,
    length: usize,
    /// The work since it last improved on the best order.
    stale: usize,
}

impl<'a> Annealer<'a> {
    /// `None` if nothing can be bought.
    pub fn new(model: &'a Model) -> Option<Self> {
        let wares: Vec<usize> = (0..model.recipes.len()).filter(|&ware| model.recipes[ware].for_sale).collect();
        let (player, none) = (Player::new(model).filter(|_| !wares.is_empty())?, (Vec::new(), -1));
        let dice = Rng::with_seed(0);
        Some(Self {
            model,
            player,
            wares,
            dice,
            current: none.clone(),
            best: none,
            coolings: 0,
            left: 0,
            length: 0,
            stale: 0,
        })
    }

    /// The work of a trial, in steps of one component for one round.
    pub fn trial_work(model: &Model) -> usize {
        (model.rounds + 1) * model.recipes.len()
    }

    /// From 1 down to 0, the longer it has found nothing.
    pub fn promise(&self) -> f64 {
        1.0 / (1.0 + (self.stale as f64 / PATIENCE).powi(2))
    }

    /// Goes on from a plan, with its waits or without them, if that is better than any so far.
    pub fn adopt(&mut self, plan: &Plan) {
        if plan.activations() <= LONGEST {
            let order = self.player.order_of(plan);
            let hurried = order.iter().copied().filter(|&entry| entry != WAIT).collect();
            self.try_order(order);
            self.try_order(hurried);
        }
    }

    /// Tries orders that buy some of each source, and then one of everything. A chain makes nothing until it has every
    /// link, so no single change leads there.
    pub fn try_openings(&mut self) {
        let sources: Vec<usize> =
            self.wares.iter().copied().filter(|&ware| self.model.recipes[ware].consumes.is_empty()).collect();
        for count in [0, 1, 2, 4, 8, 16] {
            self.try_order([sources.repeat(count), self.wares.clone()].concat());
        }
    }

    fn try_order(&mut self, order: Vec<usize>) {
        if let Some(result) = self.player.play(&order).filter(|&result| result > self.best.1) {
            self.best = (order, result);
            self.current = self.best.clone();
        }
    }

    /// Makes up to so many trials, or stops at a final stock of `enough`. Returns the best final stock so far.
    pub fn run(&mut self, trials: usize, enough: i64, deadline: Option<Instant>) -> i64 {
        let mut order = Vec::new();
        for trial in 0..trials {
            let is_late = trial % GLANCE == 0 && deadline.is_some_and(|deadline| Instant::now() >= deadline);
            if is_late || self.best.1 >= enough {
                break;
            }
            self.stale += Self::trial_work(self.model);
            let temperature = self.cool();
            order.clone_from(&self.current.0);
            self.change(&mut order);
            let Some(result) = self.player.play(&order) else { continue };
            if (self.current.1 - result) as f64 <= -temperature * self.dice.f64().ln() {
                order.truncate(self.player.reached);
                self.current.1 = result;
                std::mem::swap(&mut self.current.0, &mut order);
                if result > self.best.1 {
                    self.best.clone_from(&self.current);
                    self.stale = 0;
                }
            }
        }
        self.best.1
    }

    /// The plan of the best order so far.
    pub fn plan(&mut self) -> Plan {
        self.player.play(&self.best.0);
        self.player.plan.clone()
    }

    /// The next trial's temperature. Each cooling starts from the best order.
    fn cool(&mut self) -> f64 {
        if self.left == 0 {
            self.length = (self.length + self.length / 2).clamp(FIRST_COOLING, LONGEST_COOLING);
            (self.left, self.coolings) = (self.length, self.coolings + 1);
            self.current.clone_from(&self.best);
        }
        self.left -= 1;
        let heat =
            HEATS[(self.coolings - 1) % HEATS.len()] * (self.best.1 as f64).max(LEAST_HEATED * self.model.grain());
        heat * (self.left as f64 / self.length as f64).powi(2)
    }

    /// Inserts, removes, replaces or moves an entry, and sometimes several.
    fn change(&mut self, order: &mut Vec<usize>) {
        loop {
            let dice = &mut self.dice;
            let entry = if dice.u8(..8) == 0 { WAIT } else { self.wares[dice.usize(..self.wares.len())] };
            let place = dice.usize(..=order.len());
            match dice.u8(..6) {
                _ if place == order.len() => order.push(entry),
                0 => order.insert(place, entry),
                1 => _ = order.remove(place),
                2 => order[place] = entry,
                kind => {
                    let (moved, reach) = (order.remove(place), if kind == 3 { order.len() } else { 3 });
                    order.insert(dice.usize(place.saturating_sub(reach)..=order.len().min(place + reach)), moved);
                }
            }
            if dice.u8(..3) > 0 {
                return;
            }
        }
    }
}
