//! How long work on a dungeon may go on.
//!
//! Work is cut off by a count, so that it does the same on every run. The clock only ever ends a whole job.

use crate::support::budget::{Budget, Deadline, Meter, Stopped};

/// Units of work between two looks at the clock.
const WORK_BETWEEN_CHECKS: u64 = 1 << 14;
/// Roughly how long one unit of work takes.
const NANOSECONDS_PER_UNIT: u64 = 20;

/// Why a piece of work has no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GaveUp {
    /// It needs more counted work, more memory or wider tables than it may have.
    TooLarge,
    /// Its time has run out, or the run was cancelled.
    OutOfTime,
}

impl From<Stopped> for GaveUp {
    fn from(_: Stopped) -> Self {
        Self::OutOfTime
    }
}

/// Gives `None` for work that is too large. That is a fact about the level, whereas running out of time is not.
pub fn unless_too_large<T>(result: Result<T, GaveUp>) -> Result<Option<T>, Stopped> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(GaveUp::TooLarge) => Ok(None),
        Err(GaveUp::OutOfTime) => Err(Stopped),
    }
}

enum TimeLimit<'a> {
    Search(Deadline<'a>),
    OtherWork(Meter<'a>),
}

/// A count of work. One unit is about one node or cell looked at.
pub struct Effort<'a> {
    time_limit: TimeLimit<'a>,
    is_late: bool,
    spent: u64,
    most: u64,
    /// What was spent at the last look at the clock.
    checked: u64,
}

impl<'a> Effort<'a> {
    /// For a search, which may do any amount of work until its `deadline`.
    pub fn until(deadline: Deadline<'a>) -> Self {
        Self::new(TimeLimit::Search(deadline), u64::MAX)
    }

    /// For work that the default time limit does not bind. It may take at `most` so many units.
    pub fn at_most(most: u64, budget: &Budget<'a>) -> Self {
        Self::new(TimeLimit::OtherWork(budget.meter()), most)
    }

    fn new(time_limit: TimeLimit<'a>, most: u64) -> Self {
        Self { time_limit, is_late: false, spent: 0, most, checked: 0 }
    }

    pub fn spent(&self) -> u64 {
        self.spent
    }

    /// Runs `task` with at most `allowance` units of work.
    pub fn within<T>(&mut self, allowance: u64, task: impl FnOnce(&mut Self) -> T) -> T {
        let most = self.most;
        self.most = most.min(self.spent.saturating_add(allowance));
        let result = task(self);
        self.most = most;
        result
    }

    #[inline]
    pub fn spend(&mut self, work: usize) -> Result<(), GaveUp> {
        self.spent += work as u64;
        if self.spent - self.checked >= WORK_BETWEEN_CHECKS {
            self.check_the_clock();
        }
        if self.is_late {
            Err(GaveUp::OutOfTime)
        } else if self.spent > self.most {
            Err(GaveUp::TooLarge)
        } else {
            Ok(())
        }
    }

    #[cold]
    fn check_the_clock(&mut self) {
        let nanoseconds = (self.spent - self.checked).saturating_mul(NANOSECONDS_PER_UNIT);
        self.checked = self.spent;
        self.is_late = match &mut self.time_limit {
            TimeLimit::Search(deadline) => deadline.has_passed(),
            TimeLimit::OtherWork(meter) => meter.spend(nanoseconds as usize).is_err(),
        };
    }
}
