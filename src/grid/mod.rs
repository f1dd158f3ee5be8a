//! Production grids: which component to activate in which minute to make the most of one resource.
//!
//! [`rules`] is the game. `solve` finds the best schedule and proves it: `relax` bounds what any position can still
//! make, `search` goes through the positions that those bounds cannot rule out, and `solver` repeats that ever more
//! widely until the best plan meets the bound. `docs/grid-search.md` has the whole argument.

mod bottleneck;
mod cases;
mod earliest;
mod game;
mod growth;
mod level;
mod model;
mod outcome;
mod recipe;
mod relax;
pub mod replay;
mod rounding;
pub mod rules;
mod search;
mod solve;
mod solver;
#[cfg(test)]
mod tests;
mod threads;
mod tidy;

pub use growth::rising_costs;
pub use level::{Component, Grid, Resource, Schedule};
pub use outcome::Answer;
