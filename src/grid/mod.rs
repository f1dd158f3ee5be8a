//! Production grids: which component to activate in which minute to make the most of one resource.
//!
//! [`rules`] is the game. `solve` finds the best schedule and proves it. For that, `solver` makes ever wider passes
//! over the positions that no bound rules out, until the best plan meets the bound. Where nothing is consumed, a pass
//! jumps between `purchases`. Otherwise it goes through all the `minutes`, under the bounds of `relax`. `rounding` and
//! `anneal` only supply plans. Levels with formulas and the like, and very long ones, go to the `idle` search
//! instead. `docs/engineering/solvers.md` has the whole argument.

mod anneal;
mod bottleneck;
mod earliest;
mod formula;
mod growth;
mod idle;
mod level;
mod minutes;
mod model;
mod order;
mod outcome;
pub mod pacing;
mod purchases;
mod recipe;
mod relax;
pub mod replay;
mod rounding;
pub mod rules;
mod simulation;
mod solve;
mod solver;
mod structure;
#[cfg(test)]
mod tests;

pub use formula::{AmountFormula, Count};
pub use growth::{narrow, rising_costs};
pub use level::{Boost, Boosted, Component, Formulas, Grid, Resource, Schedule};
pub use outcome::SolvedGrid;
