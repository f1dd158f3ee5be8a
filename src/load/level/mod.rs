//! Level files: the levels in them, their modes and sweeps, and edits to them.

#[cfg(feature = "cli")]
pub mod amounts;
mod battles;
mod definition;
mod document;
pub mod edit;
mod file;
mod heroes;
mod keys;
mod lints;
mod loading;
mod outline;
mod scope;
pub mod sweep;
#[cfg(test)]
mod tests;
mod values;
mod variation;

pub use definition::{LevelDefinition, Variation};
pub use file::{Draft, LevelFile, Origin};
pub use outline::Outline;
pub use scope::{ALL_MODES, Scope, Variations, check_combinations, unknown_key};
