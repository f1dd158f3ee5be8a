//! Energy levels: the least starting energy that wins surely enough, and the chance of a win under fair dice.
//!
//! The `solver` chooses among three methods:
//!
//! - Under fixed dice, such as the worst, `least` finds the least energy. `flasks` does so for a hero who has some.
//! - A *plain* level has only single rolls, and asks for a win under the worst dice. `chance` gives its win chance at
//!   any size, by taking an `average` over each roll.
//! - For any other level, `strategy` gives the win chance from each encounter's `transition`, and `runs` says where the
//!   runs end.

mod average;
mod carrier;
mod chance;
mod flasks;
mod least;
mod level;
mod outcome;
mod replay;
pub mod rules;
mod runs;
mod solver;
mod strategy;
#[cfg(test)]
mod tests;
mod transition;

#[cfg(feature = "cli")]
pub use least::least_energy;
pub use level::{Encounter, Energy, Event, Flasks, Thing};
pub use replay::Replay;
pub use solver::SolvedEnergy;
