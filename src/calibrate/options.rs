//! What to solve, what to work out beside the answers, and with how much time.

use std::time::Duration;

use crate::battle::level::Sampling;
use crate::load::level::Scope;
use crate::result::row::Row;
use crate::support::budget::{Budget, Cancel, Standing};

/// What each search may take if the user gives no limit.
const DEFAULT_SEARCH_TIME: Duration = Duration::from_secs(10);
const HURRIED_SEARCH_TIME: Duration = Duration::from_millis(250);

#[derive(Clone, Debug)]
pub struct Options {
    pub scope: Scope,
    pub purpose: Purpose,
    pub extras: Vec<Extra>,
    pub time: Time,
    pub sampling: Sampling,
    /// Whether a check leaves out the advice for which a battle must be solved at other ranks.
    pub is_brief: bool,
    /// Whether a grid's optimum is wanted only to set beside a schedule that the user has given.
    pub has_own_schedule: bool,
    /// Threads; by default one for each core.
    pub jobs: Option<usize>,
}

/// How long the work on a result may go on.
#[derive(Clone, Debug, Default)]
pub struct Time {
    /// The limit that the user gave, which binds all work. Without one, a default binds only the searches.
    pub limit: Option<Duration>,
    /// Whether a search is only for comparison, and so gets just a moment.
    pub is_hurried: bool,
    pub cancel: Cancel,
}

impl Time {
    pub fn search_time(&self) -> Duration {
        let time = self.limit.unwrap_or(DEFAULT_SEARCH_TIME);
        if self.is_hurried { time.min(HURRIED_SEARCH_TIME) } else { time }
    }

    /// The budget for work that starts now.
    pub fn budget(&self) -> Budget<'_> {
        let budget = Budget::new(self.search_time()).with_cancel(&self.cancel);
        match self.limit {
            Some(limit) => budget.with_total(limit),
            None => budget,
        }
    }
}

/// Is told how a batch is getting on. A piece of work is one level in one mode, for one hero, with one set of values.
pub trait Observer: Sync {
    fn more_work(&self, _pieces: usize) {}
    fn piece_done(&self) {}
    fn searching(&self, _row: &Row, _standing: Standing) {}
}

impl Observer for () {}

/// Something that takes work, and so is left out unless the output shows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extra {
    WinChance,
    NoviceChance,
    /// The rank that a battle requires.
    Rank,
    SoftLock,
    Bottleneck,
    Witness,
    /// The most of a dungeon's granted health that can be left.
    HealthLeft,
    Insights,
    Meta,
}

impl Extra {
    /// What fills in every column of the report.
    pub const COLUMNS: [Self; 5] = [Self::WinChance, Self::NoviceChance, Self::Rank, Self::SoftLock, Self::Bottleneck];

    /// What a message calls it.
    pub fn title(self) -> &'static str {
        match self {
            Self::WinChance => "`win_chance`",
            Self::NoviceChance => "`novice_chance`",
            Self::Rank => "`required`",
            Self::SoftLock => "`soft_lock`",
            Self::Bottleneck => "`bottleneck`",
            Self::Witness => "the witness",
            Self::HealthLeft => "the health that is left",
            Self::Insights => "the explanation",
            Self::Meta => "`meta`",
        }
    }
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
            time: Time::default(),
            sampling: Sampling::default(),
            is_brief: false,
            has_own_schedule: false,
            jobs: None,
        }
    }
}

impl Options {
    pub fn threads(&self) -> usize {
        self.jobs.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from))
    }
}
