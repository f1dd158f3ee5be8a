//! A game's own formulas and dice, and the exact chance of each value that they can take.
//!
//! `parse` reads a formula's `tokens` and `functions` into the `tree`, and gives `hints` where it cannot. `evaluate`
//! works out its `outcomes` by exact `arithmetic`, and `suspect` finds what is legal and almost never meant. An
//! `estimate` works out a formula without dice in floating point, at one point or as an `interval`.
//!
//! `notation` reads `dice`, and tells their `labels` from words that matter. A `distribution` holds the chances of whole
//! numbers, and adds them by `convolution`. Dice that explode or are left out have `uneven` chances.

mod arithmetic;
mod compound;
pub mod convolution;
pub mod dice;
mod distribution;
mod estimate;
mod evaluate;
mod fourier;
mod functions;
mod hints;
mod interval;
mod labels;
mod notation;
mod outcomes;
mod parse;
mod period;
mod suspect;
mod tokens;
mod tree;
pub mod uneven;
mod zero;

pub use arithmetic::floor;
pub use dice::Dice;
pub use distribution::Distribution;
pub use estimate::Estimate;
pub use evaluate::Evaluator;
pub use interval::Interval;
pub use outcomes::{Outcomes, Truth};
pub use period::Period;
pub use suspect::{Sample, Usage};
pub use tokens::decimal;
pub use tree::{Combatant, Dialect, Fault, Formula, Rational, Stat, Stats};
