//! How long a search may go on. Searches are cut off by counted work, so that they do the same on every run; the clock
//! only ever ends the whole solve.

use std::time::Instant;

/// Units of work between two looks at the clock.
const GLANCE: u64 = 1 << 14;

/// The allowance is used up, or the time is.
#[derive(Clone, Copy, Debug)]
pub struct Exhausted;

/// One unit of work is about one node or cell looked at.
pub struct Effort {
    deadline: Option<Instant>,
    is_late: bool,
    spent: u64,
    most: u64,
    next_glance: u64,
}

impl Effort {
    pub fn until(deadline: Instant) -> Self {
        Self { deadline: Some(deadline), ..Self::of(u64::MAX) }
    }

    /// At `most` this much work, however long that takes.
    pub fn of(most: u64) -> Self {
        Self { deadline: None, is_late: false, spent: 0, most, next_glance: GLANCE }
    }

    pub fn is_late(&self) -> bool {
        self.is_late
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
    pub fn spend(&mut self, work: usize) -> Result<(), Exhausted> {
        self.spent += work as u64;
        if self.spent >= self.next_glance {
            self.next_glance = self.spent + GLANCE;
            self.is_late = self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        }
        if self.is_late || self.spent > self.most { Err(Exhausted) } else { Ok(()) }
    }
}
