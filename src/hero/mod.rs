//! All that can happen to a hero, in any kind of level: dice, formulas and fights.

pub mod convolution;
pub mod dice;
mod distribution;
mod effect;
pub mod fight;
pub mod foes;
pub mod formula;
mod kill;
pub mod ladder;
mod notation;
pub mod turn;

pub use dice::Dice;
pub use distribution::Distribution;
pub use effect::{Effect, Luck, Scaling};
