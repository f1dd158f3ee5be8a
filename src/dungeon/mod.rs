//! Dungeons: the least starting health that gets the hero from the start to the goal.

mod level;
pub mod rules;

pub use level::{Action, Cell, Dungeon, Feature, Map, MaxHealth, Moves};
