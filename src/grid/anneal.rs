//! Simulated annealing over build orders, and its share of a search's work.
//!
//! It proves nothing, but it plays by the real rules, so it does well where the linear program misleads. For instance,
//! the program may let a unit rest which in the game would drain a battery.

use fastrand::Rng;

use super::model::Model;
use super::order::{OrderPlayer, WAIT};
use super::simulation::BuildPlan;
use crate::support::budget::Deadline;

/// An order with more units than this is not worth changing one entry at a time.
const LONGEST_ORDER: usize = 5_000;
/// The trials in the first cooling. Each later one is half as long again, up to the longest.
const FIRST_COOLING: usize = 2_000;
const LONGEST_COOLING: usize = 60_000;
/// The temperatures at which coolings start, in turn, as shares of the best result.
const TEMPERATURES: [f64; 3] = [0.01, 0.05, 0.02];
/// For the temperature, the best result counts as at least this many times the goal's scale.
const LEAST_RESULT: f64 = 30.0;
/// After this much work without a better order, annealing gets half its share.
const PATIENCE: f64 = 3e7;
/// The work between checks of the deadline, in the unit of [`Annealer::trial_work`].
const WORK_BETWEEN_CHECKS: usize = 20_000;

/// Passes do this much work before any annealing, since they settle most levels by then. They do less if they leave a
/// wide gap. The work is counted in a linear program's multiplications.
pub const HEAD_START: usize = 120_000_000;
/// At this gap, as a share of the bound, annealing gets as much work as the passes.
const WIDE_GAP: f64 = 0.05;
/// Annealing never gets more than this many times the work of the passes.
const MOST_SHARE: f64 = 1.5;
/// The work of playing one component for one round, in a linear program's multiplications.
const STEP_WORK: usize = 6;

/// Runs annealing between the passes of a search, in proportion to their work and to the gap that they leave.
pub struct AnnealingShare<'a> {
    model: &'a Model<'a>,
    annealer: Option<Annealer<'a>>,
    /// The work of passes of which annealing has not had its share.
    unshared: usize,
    has_begun: bool,
}

impl<'a> AnnealingShare<'a> {
    pub fn new(model: &'a Model) -> Self {
        Self { model, annealer: None, unshared: 0, has_begun: false }
    }

    /// Sets annealing up, and returns the best of its openings. `None` if nothing can be bought.
    pub fn best_opening(&mut self, deadline: Deadline) -> Option<BuildPlan> {
        let annealer = self.annealer.insert(Annealer::new(self.model)?);
        annealer.try_openings(deadline);
        Some(annealer.plan())
    }

    /// Counts a pass's work, and anneals from the `best` plan if that is due. It stops at a final stock of `enough`.
    pub fn after_pass(
        &mut self,
        work: usize,
        gap: f64,
        best: &BuildPlan,
        enough: i64,
        deadline: Deadline,
    ) -> Option<BuildPlan> {
        self.unshared += work;
        self.has_begun |= self.unshared as f64 * (gap / WIDE_GAP).max(1.0) >= HEAD_START as f64;
        if !self.has_begun {
            return None;
        }
        let annealer = self.annealer.as_mut()?;
        annealer.adopt(best);
        let work = std::mem::take(&mut self.unshared) as f64 * (gap / WIDE_GAP).min(MOST_SHARE) * annealer.promise();
        let trials = work as usize / (Annealer::trial_work(self.model) * STEP_WORK);
        annealer.run(trials, enough, Some(deadline));
        Some(annealer.plan())
    }
}

/// A build order, and the goal's final stock when it is played.
#[derive(Clone)]
struct Candidate {
    order: Vec<usize>,
    stock: i64,
}

/// Its random numbers are seeded, so it takes the same course on every run.
pub struct Annealer<'a> {
    model: &'a Model<'a>,
    player: OrderPlayer<'a>,
    for_sale: Vec<usize>,
    rng: Rng,
    current: Candidate,
    best: Candidate,
    /// The number of coolings begun.
    coolings: usize,
    /// The trials in this cooling, and how many of them are left.
    cooling_length: usize,
    trials_left: usize,
    /// The work since it last improved on the best order.
    fruitless_work: usize,
}

impl<'a> Annealer<'a> {
    /// `None` if nothing can be bought.
    pub fn new(model: &'a Model) -> Option<Self> {
        let for_sale: Vec<usize> = (0..model.recipes.len()).filter(|&index| model.recipes[index].for_sale).collect();
        if for_sale.is_empty() {
            return None;
        }
        let unplayed = Candidate { order: Vec::new(), stock: -1 };
        Some(Self {
            model,
            player: OrderPlayer::new(model)?,
            for_sale,
            rng: Rng::with_seed(0),
            current: unplayed.clone(),
            best: unplayed,
            coolings: 0,
            cooling_length: 0,
            trials_left: 0,
            fruitless_work: 0,
        })
    }

    /// The work of a trial, in steps of one component for one round.
    pub fn trial_work(model: &Model) -> usize {
        (model.rounds + 1) * model.recipes.len()
    }

    /// How promising more work is. It falls from 1 towards 0 while nothing better is found.
    fn promise(&self) -> f64 {
        1.0 / (1.0 + (self.fruitless_work as f64 / PATIENCE).powi(2))
    }

    /// Goes on from a plan, with its waits or without them, if that is better than any so far.
    pub fn adopt(&mut self, plan: &BuildPlan) {
        if plan.activations() <= LONGEST_ORDER {
            let order = self.player.order_of(plan);
            let without_waits = order.iter().copied().filter(|&entry| entry != WAIT).collect();
            self.try_order(order);
            self.try_order(without_waits);
        }
    }

    /// Tries orders that buy some of each source, and then one of everything. A chain makes nothing until it has every
    /// link, so no single change leads there.
    pub fn try_openings(&mut self, deadline: Deadline) {
        let is_source = |&component: &usize| self.model.recipes[component].consumes.is_empty();
        let sources: Vec<usize> = self.for_sale.iter().copied().filter(is_source).collect();
        for count in [0, 1, 2, 4, 8, 16] {
            self.try_order([sources.repeat(count), self.for_sale.clone()].concat());
            if deadline.has_passed() {
                return;
            }
        }
    }

    fn try_order(&mut self, order: Vec<usize>) {
        if let Some(stock) = self.player.play(&order)
            && stock > self.best.stock
        {
            self.best = Candidate { order, stock };
            self.current = self.best.clone();
        }
    }

    /// Makes up to so many `trials`, or stops at a final stock of `enough`. Returns the best final stock so far.
    pub fn run(&mut self, trials: usize, enough: i64, deadline: Option<Deadline>) -> i64 {
        let trial_work = Self::trial_work(self.model);
        let trials_between_checks = WORK_BETWEEN_CHECKS.div_ceil(trial_work);
        let mut order = Vec::new();
        for trial in 0..trials {
            let is_late = trial % trials_between_checks == 0 && deadline.is_some_and(|deadline| deadline.has_passed());
            if is_late || self.best.stock >= enough {
                break;
            }
            self.fruitless_work += trial_work;
            self.make_trial(&mut order);
        }
        self.best.stock
    }

    /// Plays a changed copy of the current order, and takes it by the Metropolis rule. `order` is room for the copy.
    fn make_trial(&mut self, order: &mut Vec<usize>) {
        let temperature = self.cool();
        order.clone_from(&self.current.order);
        self.change(order);
        // A third of the time, one more change follows.
        while self.rng.u8(..3) == 0 {
            self.change(order);
        }
        let Some(stock) = self.player.play(order) else { return };
        if (self.current.stock - stock) as f64 <= -temperature * self.rng.f64().ln() {
            order.truncate(self.player.reached);
            std::mem::swap(&mut self.current.order, order);
            self.current.stock = stock;
            if stock > self.best.stock {
                self.best.clone_from(&self.current);
                self.fruitless_work = 0;
            }
        }
    }

    /// The plan of the best order so far.
    pub fn plan(&mut self) -> BuildPlan {
        self.player.play(&self.best.order);
        self.player.plan.clone()
    }

    /// The next trial's temperature. Each cooling starts from the best order.
    fn cool(&mut self) -> f64 {
        if self.trials_left == 0 {
            self.cooling_length = (self.cooling_length + self.cooling_length / 2).clamp(FIRST_COOLING, LONGEST_COOLING);
            self.trials_left = self.cooling_length;
            self.coolings += 1;
            self.current.clone_from(&self.best);
        }
        self.trials_left -= 1;
        let result = (self.best.stock as f64).max(LEAST_RESULT * self.model.goal_scale());
        let first_temperature = TEMPERATURES[(self.coolings - 1) % TEMPERATURES.len()] * result;
        first_temperature * (self.trials_left as f64 / self.cooling_length as f64).powi(2)
    }

    /// Inserts, removes, replaces or moves an entry.
    fn change(&mut self, order: &mut Vec<usize>) {
        let rng = &mut self.rng;
        let entry = if rng.u8(..8) == 0 { WAIT } else { self.for_sale[rng.usize(..self.for_sale.len())] };
        let place = rng.usize(..=order.len());
        match rng.u8(..6) {
            _ if place == order.len() => order.push(entry),
            0 => order.insert(place, entry),
            1 => {
                order.remove(place);
            }
            2 => order[place] = entry,
            kind => {
                // One move in three may go anywhere, and the others stay close.
                let moved = order.remove(place);
                let reach = if kind == 3 { order.len() } else { 3 };
                order.insert(rng.usize(place.saturating_sub(reach)..=order.len().min(place + reach)), moved);
            }
        }
    }
}
