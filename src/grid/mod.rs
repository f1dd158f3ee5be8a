//! Production grids: which component to activate in which minute to make the most of one resource.
//!
//! [`rules`] is the game. `solve` finds the best schedule and proves it: `solver` makes ever wider passes over the
//! positions that no bound rules out, until the best plan meets the bound. A pass jumps between `purchases` where
//! nothing is consumed, and otherwise is a `search` of every minute under the bounds of `relax`. `greedy`, `rounding`
//! and `anneal` only supply plans. `docs/grid-search.md` has the whole argument.

mod anneal;
mod bottleneck;
mod cases;
mod earliest;
mod fallback;
mod game;
mod growth;
mod level;
mod model;
mod order;
mod outcome;
mod purchases;
mod recipe;
mod relax;
pub mod replay;
mod rounding;
pub mod rules;
mod search;
mod solve;
mod solver;
mod structure;
#[cfg(test)]
mod tests;
mod threads;
mod tidy;

pub use growth::rising_costs;
pub use level::{Component, Grid, Resource, Schedule};
pub use outcome::Answer;
