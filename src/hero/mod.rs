//! All that can happen to a hero, in any kind of level: hits, heals and fights.

mod effect;
pub mod fight;
pub mod foes;
mod kill;
pub mod ladder;
pub mod turn;

pub use effect::{Effect, Luck, Scaling};

pub(crate) use crate::formula::{self, Dice, Distribution, convolution, dice};
