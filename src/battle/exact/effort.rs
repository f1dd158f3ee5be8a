//! Counts the work and the room that exact solving takes. Whether a battle is too large depends on these counts alone,
//! and never on the clock.

use crate::support::budget::{Budget, Meter, Stopped};
use crate::support::error::Error;
use crate::support::limits;

/// Why exact solving ends without an answer.
#[derive(Debug)]
pub enum Halt {
    TooLarge,
    /// A formula failed, or the work was stopped.
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl From<Stopped> for Halt {
    fn from(stopped: Stopped) -> Self {
        Self::Failed(stopped.into())
    }
}

pub struct Effort<'a> {
    meter: Meter<'a>,
    /// In rough nanoseconds.
    work: u64,
    /// What is kept until the end.
    pub bytes: usize,
}

impl<'a> Effort<'a> {
    pub fn new(budget: &Budget<'a>) -> Self {
        Self { meter: budget.meter(), work: 0, bytes: 0 }
    }

    #[inline]
    pub fn spend(&mut self, work: usize) -> Result<(), Halt> {
        self.work += work as u64;
        if self.work > limits::EXACT_BATTLE_WORK {
            return Err(Halt::TooLarge);
        }
        Ok(self.meter.spend(work)?)
    }

    /// Whether there is room for what is kept, and for so many `more` bytes.
    #[inline]
    pub fn check_room(&self, more: usize) -> Result<(), Halt> {
        if self.bytes + more > limits::EXACT_BATTLE_BYTES { Err(Halt::TooLarge) } else { Ok(()) }
    }
}
