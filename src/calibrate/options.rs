//! What to solve, what to work out beside the answers, and with how much time.

use std::time::Duration;

use crate::load::level::Scope;

#[derive(Clone, Debug)]
pub struct Options {
    pub scope: Scope,
    pub extras: Vec<Extra>,
    /// For each result.
    pub time_limit: Duration,
    /// Threads; by default one for each core.
    pub jobs: Option<usize>,
}

/// Something that takes work, and so is left out unless the output shows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extra {
    WinChance,
    Bottleneck,
    Witness,
    Insights,
    /// Each level's place on the project's curve, for which all of its levels must be counted.
    Curve,
}

impl Default for Options {
    fn default() -> Self {
        Self { scope: Scope::default(), extras: Vec::new(), time_limit: Duration::from_secs(10), jobs: None }
    }
}

impl Options {
    pub fn threads(&self) -> usize {
        self.jobs.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from))
    }
}
