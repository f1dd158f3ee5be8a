//! Energy levels: the least starting energy that wins surely enough, and the chance of a win under fair dice.
//!
//! `least` and `flasks` solve a level under fixed dice. `chance` gives the odds of a plain level at any size, and
//! `strategy` those of one with fights or choices, over which `crate::confidence` searches.

mod answer;
mod chance;
mod flasks;
mod hazard;
mod lanes;
mod least;
mod level;
mod outcome;
mod replay;
mod roll;
pub mod rules;
mod runs;
mod strategy;
#[cfg(test)]
mod tests;

pub use answer::Answer;
#[cfg(feature = "cli")]
pub use least::least_energy;
pub use level::{Encounter, Energy, Event, Flasks, Thing};
#[cfg(feature = "cli")]
pub use outcome::title;
pub use replay::Replay;
