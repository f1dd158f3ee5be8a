//! Upper bounds from a relaxed game, in which units may be fractional and may rest.
//!
//! [`program`] states that game as a linear program, [`interior`] solves it approximately, and [`prices`] turns the
//! multipliers into a bound that holds for every position whatever their accuracy. [`ceiling`] is a cruder bound that
//! takes no time.

mod advice;
mod ceiling;
mod checkpoints;
mod interior;
pub mod lanes;
mod prices;
mod program;
mod skyline;
#[cfg(test)]
mod tests;

pub use advice::Advice;
pub use ceiling::ceilings;
pub use prices::{Prices, whole};
pub use program::Program;
