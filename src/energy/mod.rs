//! Energy levels: the least starting energy that survives the worst dice, and the chance of a win under fair ones.

mod chance;
mod lanes;
mod least;
mod level;
mod outcome;
mod roll;
pub mod rules;
#[cfg(test)]
mod tests;

#[cfg(feature = "cli")]
pub use least::least_energy;
pub use level::{Encounter, Energy, Thing};
pub use outcome::Answer;
