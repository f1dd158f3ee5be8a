//! Upper bounds from a relaxed game, in which units may be fractional and may rest.
//!
//! [`program`] states that game as a linear program in the variables of [`totals`], and [`interior`] solves it
//! approximately. [`prices`] turns the multipliers into a bound that holds for every position, however inaccurate they
//! are. [`ceiling`] is a cruder bound that takes no time.

mod ceiling;
mod checkpoints;
mod interior;
pub mod lanes;
mod prices;
mod program;
mod skyline;
#[cfg(test)]
mod tests;
mod totals;

pub use ceiling::ceilings;
pub use prices::{Prices, whole};
pub use program::{Program, RelaxedSolution};
pub use totals::RelaxedPlay;
