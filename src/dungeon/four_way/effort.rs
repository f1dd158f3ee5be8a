//! How long a search may go on. Searches are cut off by counted work, so that they do the same on every run; the clock
//! only ever ends the whole solve.

use std::time::Instant;

/// Units of work between two looks at the clock.
const GLANCE: u64 = 1 << 16;

/// The allowance is used up, or the time is.
#[derive(Clone, Copy, Debug)]
pub struct Exhausted;

/// One unit of work is about one node or cell looked at.
pub struct Effort {
    deadline: Instant,
    is_late: bool,
    allowance: u64,
    unclocked: u64,
}

impl Effort {
    pub fn until(deadline: Instant) -> Self {
        Self { deadline, is_late: false, allowance: u64::MAX, unclocked: 0 }
    }

    pub fn is_late(&self) -> bool {
        self.is_late
    }

    /// Runs `task` with at most `allowance` units of work.
    pub fn within<T>(&mut self, allowance: u64, task: impl FnOnce(&mut Self) -> T) -> T {
        self.allowance = allowance;
        let result = task(self);
        self.allowance = u64::MAX;
        result
    }

    #[inline]
    pub fn spend(&mut self, work: usize) -> Result<(), Exhausted> {
        self.allowance = self.allowance.saturating_sub(work as u64);
        self.unclocked += work as u64;
        if self.unclocked >= GLANCE {
            self.unclocked = 0;
            self.is_late = Instant::now() >= self.deadline;
        }
        if self.is_late || self.allowance == 0 { Err(Exhausted) } else { Ok(()) }
    }
}
