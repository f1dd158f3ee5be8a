//! What an anytime search may spend, and how it tells the caller how far it has come.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

/// Where a search stands: the optimum lies between the two numbers.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the progress bar reads it"))]
pub struct Standing {
    /// The value of the best play found, if there is one yet.
    pub best: Option<i64>,
    /// The proven limit on that value.
    pub bound: i64,
}

/// The time and threads that a search may use.
#[derive(Clone, Copy)]
pub struct Budget<'a> {
    time_limit: Duration,
    idle_threads: Option<&'a AtomicUsize>,
    observer: Option<&'a (dyn Fn(Standing) + Sync)>,
}

impl<'a> Budget<'a> {
    /// One thread, and `time_limit` for each result.
    pub fn new(time_limit: Duration) -> Self {
        Self { time_limit, idle_threads: None, observer: None }
    }

    /// Lets the search also use the threads that the rest of the batch leaves idle.
    pub fn with_idle_threads(self, idle: &'a AtomicUsize) -> Self {
        Self { idle_threads: Some(idle), ..self }
    }

    /// Has the search's progress sent to `observer`.
    pub fn observed_by(self, observer: &'a (dyn Fn(Standing) + Sync)) -> Self {
        Self { observer: Some(observer), ..self }
    }

    /// The time allowed for one result.
    pub fn time_limit(&self) -> Duration {
        self.time_limit
    }

    /// When a search for one result that starts now must have returned.
    pub fn deadline(&self) -> Instant {
        Instant::now() + self.time_limit
    }

    /// How many threads the search may use just now, its own included. No result may depend on it.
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
