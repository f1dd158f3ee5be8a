//! Energy levels: the least starting energy that survives the worst dice, and the chance of a win under fair ones.

mod chance;
mod lanes;
mod least;
mod level;
mod roll;
pub mod rules;
#[cfg(test)]
mod tests;

pub use chance::{LEAST_CHANCE, Odds};
pub use least::least_energy;
pub use level::{Encounter, Energy, Thing};
