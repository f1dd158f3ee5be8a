//! What to solve, what to work out beside the answers, and with how much time.

use std::time::Duration;

use crate::load::level::Scope;

#[derive(Clone, Debug)]
pub struct Options {
    pub scope: Scope,
    pub purpose: Purpose,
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
    NoviceChance,
    SoftLock,
    Bottleneck,
    Witness,
    Insights,
    Meta,
}

impl Extra {
    /// What fills in every column of the report.
    pub const COLUMNS: [Self; 4] = [Self::WinChance, Self::NoviceChance, Self::SoftLock, Self::Bottleneck];
}

/// What is to be made of the results.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    Solve,
    Check,
    Tune(Goal),
}

/// What tuning aims for.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Goal {
    /// The hardest grant with at most this difficulty.
    Difficulty(f64),
    /// The least grant with at least this chance.
    WinChance(f64),
    /// What a check asks: the passing grant nearest the middle of the level's range.
    Expectations,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            scope: Scope::default(),
            purpose: Purpose::Solve,
            extras: Vec::new(),
            time_limit: Duration::from_secs(10),
            jobs: None,
        }
    }
}

impl Options {
    pub fn threads(&self) -> usize {
        self.jobs.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from))
    }
}
