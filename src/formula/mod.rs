//! A game's own formulas and dice, and the exact chance of each value that they can take.

pub mod convolution;
pub mod dice;
mod distribution;
mod evaluate;
mod notation;
mod parse;
mod tree;

pub use dice::Dice;
pub use distribution::Distribution;
pub use evaluate::{Evaluator, Outcomes, floor, truth};
pub use parse::decimal;
pub use tree::{Fault, Formula, Number, Side, Stat, Stats};
