//! Files to validated levels. This is the only part of calibra that knows where in a file a value stands.

pub mod baseline;
mod bestiary;
pub mod contest;
mod digits;
mod document;
mod dungeon;
pub mod edit;
mod energy;
mod grid;
mod keys;
mod map;
mod numbers;
mod paths;
mod project;
mod scan;
mod sheet;
pub mod spec;
mod sweep;
pub mod text;
mod things;
mod toml;
mod walk;
mod written;

pub use paths::{absolute, relative};
pub use project::{Curve, PROJECT_FILE, Project};
pub use sweep::{Setting, Sweep, horizons};
pub use walk::{LevelFile, Listing};
pub use written::{Loaded, Variation, Written};
