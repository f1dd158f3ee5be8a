//! The time and threads that one result may use, and the way to cancel it.
//!
//! There are two sorts of work. A *search* always holds an answer and improves it, so every time limit binds it, and it
//! gives what it has when its [`Deadline`] passes. Other work, such as a win chance, has no answer until it is done. The
//! default limit lets that finish. A limit that the user gives does not, and nor does cancelling: its [`Meter`] then
//! gives [`Stopped`].

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

/// After a search has used all of the user's limit, the other work may take one part in so many more.
const GRACE: u32 = 10;
/// A meter looks at the clock once in so much work, which is a few milliseconds.
const WORK_BETWEEN_CHECKS: usize = 4_000_000;

/// Stops a campaign that is being solved, from any thread. Its clones all stand for the same signal.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// A signal that has not been given.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives the signal. It cannot be taken back.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether the signal has been given.
    #[must_use]
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// The work was given up, because the user's time limit passed or the run was cancelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stopped;

/// How long work is getting on.
#[derive(Clone, Copy, Debug)]
pub enum Standing {
    /// The optimum lies between the two numbers.
    Searching {
        /// The value of the best play found, if there is one yet.
        best: Option<i64>,
        /// The proven limit on that value.
        bound: i64,
    },
    /// A play is being learned. Both numbers are shares: of the work, and of its latest runs.
    Learning { done: f64, wins: f64 },
}

/// What the work on one result may use. The front ends make it, and solvers only pass it on.
#[derive(Clone, Copy)]
pub struct Budget<'a> {
    /// For each search.
    search_time: Duration,
    /// Missing unless the user gave the limit.
    limit: Option<Limit>,
    cancel: Option<&'a Cancel>,
    idle_threads: Option<&'a AtomicUsize>,
    observer: Option<&'a (dyn Fn(Standing) + Sync)>,
}

#[derive(Clone, Copy)]
struct Limit {
    searches_end: Instant,
    work_ends: Instant,
}

impl<'a> Budget<'a> {
    /// One thread, `search_time` for each search, and no limit on other work.
    pub fn new(search_time: Duration) -> Self {
        Self { search_time, limit: None, cancel: None, idle_threads: None, observer: None }
    }

    /// For work that no limit binds.
    pub fn unlimited() -> Self {
        Self::new(crate::support::limits::TIME)
    }

    /// Lets all the work together take `total`, from now.
    pub fn with_total(self, total: Duration) -> Self {
        let searches_end = Instant::now() + total;
        Self { limit: Some(Limit { searches_end, work_ends: searches_end + total / GRACE }), ..self }
    }

    /// Adds `more` to the total, if there is one.
    pub fn extended(self, more: Duration) -> Self {
        let extend =
            |limit: Limit| Limit { searches_end: limit.searches_end + more, work_ends: limit.work_ends + more };
        Self { limit: self.limit.map(extend), ..self }
    }

    pub fn with_cancel(self, cancel: &'a Cancel) -> Self {
        Self { cancel: Some(cancel), ..self }
    }

    /// Lets a search also use the threads that the rest of the batch leaves idle.
    pub fn with_idle_threads(self, idle: &'a AtomicUsize) -> Self {
        Self { idle_threads: Some(idle), ..self }
    }

    /// Has a search's progress sent to `observer`.
    pub fn observed_by(self, observer: &'a (dyn Fn(Standing) + Sync)) -> Self {
        Self { observer: Some(observer), ..self }
    }

    /// Gives each search `search_time`, within the same total.
    pub fn with_search_time(self, search_time: Duration) -> Self {
        Self { search_time, ..self }
    }

    /// For a search of another question than the result's own, whose progress would mislead.
    pub fn unobserved(self) -> Self {
        Self { observer: None, ..self }
    }

    /// The time that a search which starts now may take.
    pub fn time_limit(&self) -> Duration {
        match self.limit {
            Some(limit) => self.search_time.min(limit.searches_end.saturating_duration_since(Instant::now())),
            None => self.search_time,
        }
    }

    /// When a search that starts now must have returned.
    pub fn deadline(&self) -> Deadline<'a> {
        Deadline { at: Instant::now() + self.time_limit(), cancel: self.cancel }
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancel.is_some_and(Cancel::is_cancelled)
    }

    /// For one piece of work that is no search.
    pub fn meter(&self) -> Meter<'a> {
        Meter { ends: self.limit.map(|limit| limit.work_ends), cancel: self.cancel, unchecked: 0 }
    }

    /// How many threads a search may use just now, its own included. No result may depend on it.
    pub fn threads(&self) -> usize {
        1 + self.idle_threads.map_or(0, |idle| idle.load(Ordering::Relaxed))
    }

    /// Tells the observer, if there is one, where the search stands.
    pub fn report(&self, standing: Standing) {
        if let Some(observer) = self.observer {
            observer(standing);
        }
    }
}

/// When a search must give what it has.
#[derive(Clone, Copy)]
pub struct Deadline<'a> {
    at: Instant,
    cancel: Option<&'a Cancel>,
}

impl Deadline<'_> {
    pub fn has_passed(&self) -> bool {
        self.remaining().is_zero()
    }

    /// None is left once the run is cancelled.
    pub fn remaining(&self) -> Duration {
        if self.cancel.is_some_and(Cancel::is_cancelled) {
            return Duration::ZERO;
        }
        self.at.saturating_duration_since(Instant::now())
    }
}

/// Counts work that is no search, and says when it must be given up. A small job ends before it is ever asked.
pub struct Meter<'a> {
    ends: Option<Instant>,
    cancel: Option<&'a Cancel>,
    /// The work since it last looked at the clock.
    unchecked: usize,
}

impl Meter<'_> {
    /// `work` is in rough nanoseconds.
    #[inline]
    pub fn spend(&mut self, work: usize) -> Result<(), Stopped> {
        self.unchecked = self.unchecked.saturating_add(work);
        if self.unchecked < WORK_BETWEEN_CHECKS {
            return Ok(());
        }
        let is_late = self.ends.is_some_and(|ends| Instant::now() >= ends);
        if is_late || self.cancel.is_some_and(Cancel::is_cancelled) {
            return Err(Stopped);
        }
        self.unchecked = 0;
        Ok(())
    }
}

/// Does `work` for a caller that cannot be stopped, or that knows the work to be small.
pub fn run_to_end<T>(work: impl FnOnce(&mut Meter<'_>) -> Result<T, Stopped>) -> T {
    work(&mut Budget::unlimited().meter()).expect("nothing stops work that has no limit")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_default_limit_binds_only_searches() {
        let budget = Budget::new(Duration::ZERO);
        assert!(budget.deadline().has_passed());
        assert_eq!(budget.meter().spend(usize::MAX), Ok(()));
    }

    #[test]
    fn a_total_and_cancelling_bind_all_but_small_jobs() {
        let cancel = Cancel::new();
        let cancelled = Budget::unlimited().with_cancel(&cancel);
        assert!(!cancelled.deadline().has_passed());
        cancel.cancel();
        for budget in [cancelled, Budget::unlimited().with_total(Duration::ZERO)] {
            assert!(budget.with_search_time(Duration::from_hours(1)).deadline().has_passed());
            let mut meter = budget.meter();
            assert_eq!(meter.spend(1000), Ok(()));
            assert_eq!(meter.spend(WORK_BETWEEN_CHECKS), Err(Stopped));
        }
    }
}
