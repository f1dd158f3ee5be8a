//! How much time annealing gets beside passes that have not settled a level.

use std::time::Instant;

use super::anneal::Annealer;
use super::game::Plan;
use super::model::Model;

/// Passes do so much work before any annealing, since they settle most levels by then; less if they leave a wide gap.
/// Work is counted in a linear program's multiplications.
pub const HEAD_START: usize = 120_000_000;
/// At this gap, as a share of the bound, annealing gets as much work as they do; at any, at most so many times that.
const WIDE_GAP: f64 = 0.05;
const MOST_SHARE: f64 = 1.5;
/// The work of playing one component for one round.
const STEP_WORK: usize = 6;

pub struct Fallback<'a> {
    model: &'a Model<'a>,
    annealer: Option<Annealer<'a>>,
    /// The work of passes of which annealing has not had its share.
    unshared: usize,
    has_begun: bool,
}

impl<'a> Fallback<'a> {
    pub fn new(model: &'a Model) -> Self {
        Self { model, annealer: None, unshared: 0, has_begun: false }
    }

    /// Sets annealing up. Returns the best of its openings.
    pub fn open(&mut self) -> Option<Plan> {
        let annealer = self.annealer.insert(Annealer::new(self.model)?);
        annealer.try_openings();
        Some(annealer.plan())
    }

    /// Counts a pass's work, and anneals from the best plan if that is due, until the goal's final stock is `enough`.
    pub fn after_pass(&mut self, work: usize, gap: f64, best: &Plan, enough: i64, deadline: Instant) -> Option<Plan> {
        self.unshared += work;
        self.has_begun |= self.unshared as f64 * (gap / WIDE_GAP).max(1.0) >= HEAD_START as f64;
        let annealer = self.annealer.as_mut().filter(|_| self.has_begun)?;
        annealer.adopt(best);
        let work = std::mem::take(&mut self.unshared) as f64 * (gap / WIDE_GAP).min(MOST_SHARE) * annealer.promise();
        annealer.run(work as usize / (Annealer::trial_work(self.model) * STEP_WORK), enough, Some(deadline));
        Some(annealer.plan())
    }
}
