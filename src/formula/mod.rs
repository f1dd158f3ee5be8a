//! A game's own formulas and dice, and the exact chance of each value that they can take.
//!
//! `parse` reads a formula into the `tree`, and `evaluate` works out its `outcomes`, which are exact fractions.
//! `notation` reads `dice`. A `distribution` holds the chances of whole numbers, and adds them by `convolution`.

pub mod convolution;
pub mod dice;
mod distribution;
mod evaluate;
mod notation;
mod outcomes;
mod parse;
mod tree;

pub use dice::Dice;
pub use distribution::Distribution;
pub use evaluate::Evaluator;
pub use outcomes::{Outcomes, Truth, floor};
pub use parse::decimal;
pub use tree::{Combatant, Dialect, Fault, Formula, Rational, Stat, Stats};
