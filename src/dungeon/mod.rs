//! Dungeons: the least starting health that gets the hero from the start to the goal, and how players fare on the way.

mod answer;
mod bypass;
mod cells;
pub mod chance;
mod effort;
mod four_way;
mod layout;
mod level;
mod locks;
mod map;
mod need;
mod outcome;
mod regions;
#[cfg(feature = "cli")]
pub mod replay;
mod right_down;
pub mod rules;
mod solution;
mod stacks;
#[cfg(test)]
mod tests;
mod trail;

pub use answer::Answer;
pub use level::{Dungeon, MaxHealth, Moves};
pub use map::{Action, Cell, Feature, Floor, Map};
pub use need::meetings;
pub use solution::Solution;
