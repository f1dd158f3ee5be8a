//! All that can happen to a hero, in any kind of level: dice, formulas and fights.

pub mod convolution;
pub mod dice;
mod distribution;
mod effect;
pub mod fight;
pub mod formula;
mod notation;
pub mod turn;

pub use dice::Dice;
pub use distribution::Distribution;
pub use effect::{Effect, Scaling};
