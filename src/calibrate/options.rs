//! What to solve, and with how much time.

use std::time::Duration;

use crate::load::Sweep;

/// The mode that stands for the level as written and then each of its modes.
pub const ALL_MODES: &str = "all";

#[derive(Clone, Debug)]
pub struct Options {
    /// The names of the levels to solve; none stands for all.
    pub levels: Vec<String>,
    /// The modes to solve them in; none stands for the level as written.
    pub modes: Vec<String>,
    pub sweeps: Vec<Sweep>,
    pub horizons: Option<Vec<u32>>,
    /// For each result.
    pub time_limit: Duration,
    /// Threads; by default one for each core.
    pub jobs: Option<usize>,
    /// Whether rows are to carry their witness.
    pub witnesses: bool,
    /// Whether levels are to be held to the project's curve, for which all of its levels must be counted.
    pub curve: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            levels: Vec::new(),
            modes: Vec::new(),
            sweeps: Vec::new(),
            horizons: None,
            time_limit: Duration::from_secs(10),
            jobs: None,
            witnesses: false,
            curve: false,
        }
    }
}

impl Options {
    pub fn threads(&self) -> usize {
        self.jobs.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from))
    }

    pub fn selects(&self, name: &str) -> bool {
        self.levels.is_empty() || self.levels.iter().any(|level| level == name)
    }
}
