//! A game's own formulas, and the exact chance of each value that one can take.

mod evaluate;
mod parse;
mod tree;

pub use evaluate::{Evaluator, Outcomes, floor, truth};
pub use parse::decimal;
pub use tree::{Fault, Formula, Number, Side, Stat, Stats};
