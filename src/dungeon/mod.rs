//! Dungeons: the least starting health that gets the hero from the start to the goal.

mod four_way;
mod level;
mod need;
mod outcome;
#[cfg(feature = "cli")]
pub mod replay;
mod right_down;
pub mod rules;
mod solution;
mod stacks;
#[cfg(test)]
mod tests;

pub use level::{Action, Cell, Dungeon, Feature, Map, MaxHealth, Moves};
pub use outcome::Answer;
pub use solution::Solution;
