//! Files to validated levels. This is the only part of calibra that knows where in a file a value stands.
//!
//! Each of these imports only from those before it: `toml`, `difference`, `slot`, `common`, `combat`, the
//! four kinds, `rpg_maker`, `project`, `level`, `skipped`, `walk`, and then `base`, `contest` and `schema`.

pub mod base;
pub mod battle;
mod combat;
mod common;
#[cfg(feature = "cli")]
pub mod contest;
pub mod difference;
mod dungeon;
mod energy;
pub mod grid;
pub mod level;
pub mod project;
pub mod rpg_maker;
#[cfg(feature = "cli")]
pub mod schema;
mod skipped;
pub mod slot;
pub mod toml;
mod walk;
#[cfg(feature = "cli")]
pub mod watched;

pub use common::{HeroRole, Loaded};
pub use walk::Listing;
