//! The search for the levels that `solver` cannot take: those with formulas, decimal or resource-wide boosts, counted
//! `requires` or `earned`, and those that are too long or too wide for it.
//!
//! A good play comes first. The `payback` player gives an order of purchases, and `local` search improves it on a
//! `sketch` of the game. The best `order` is then played by the rules. Beside that, `search` takes the `bound`, and
//! gives the `exhaustive` search its turns, which proves small levels.

mod bound;
mod earliest;
mod exhaustive;
mod local;
mod order;
mod payback;
mod search;
mod sketch;
#[cfg(test)]
mod tests;

pub use bound::out_of_reach;
pub use earliest::{earliest, peak};
pub use local::LocalSearch;
pub use order::{Play, Scoring, first_meeting, minutes_to_stock};
pub use search::IdleSearch;
pub use sketch::Sketch;
