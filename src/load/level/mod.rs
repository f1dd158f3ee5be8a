//! Level files: the levels in them, their modes and sweeps, and edits to them.

mod document;
pub mod edit;
mod file;
mod footprint;
mod heroes;
mod keys;
mod scope;
pub mod sweep;
mod unused;
mod written;

pub use file::{Draft, LevelFile, Origin};
pub use scope::{ALL_MODES, Scope, Variations};
pub use written::{Variation, Written};
