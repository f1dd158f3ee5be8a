//! Dungeons: the least starting health that gets the hero from the start to the goal, and how players fare on the way.
//!
//! - `map` and `level` hold a dungeon, and `rules` says plainly how it is played, cell by cell.
//! - `graph` is the model that all questions about four-way dungeons share.
//! - `solution` finds the least health, or the most that is left, by `right_down`, `four_way` or `stacks`.
//! - `chance` works with fair dice, and `locks` with keys and doors.
//! - `solved` and `outcome` give all of that to the rest of the program.

pub mod chance;
mod damage;
mod effort;
mod four_way;
mod graph;
mod level;
mod locks;
mod map;
pub mod moves;
mod outcome;
mod path;
pub mod replay;
mod right_down;
pub mod rules;
mod solution;
mod solved;
mod stacks;
#[cfg(test)]
mod tests;

pub use level::{Aim, Dungeon, MaxHealth, Moves, PriceList, Prices, stock};
pub use locks::Choice;
pub use map::{Action, Cell, Drops, Feature, Floor, Heading, Map, Offer};
pub use path::{Path, meetings};
pub use solution::Solution;
pub use solved::SolvedDungeon;
