//! Small pieces that all the rest uses. None of them knows anything about a game.

pub mod atomic;
pub mod budget;
pub mod cache;
pub mod dates;
pub mod error;
pub mod limits;
pub mod lint;
pub mod memory;
pub mod numbers;
pub mod parallel;
pub mod paths;
pub mod pruning;
pub mod words;
