//! All that can happen to a hero, in any kind of level.

pub mod dice;
mod effect;
mod notation;

pub use dice::Dice;
pub use effect::{Effect, Scaling};
