//! Files to validated levels. This is the only part of calibra that knows where in a file a value stands.
//!
//! Each of these imports only from those before it: `text`, `fast`, `toml`, `slot`, `difference`, `common`, `combat`, the
//! three kinds, `project`, `level`, `skipped`, `walk`, and then `base`, `contest` and `schema`.

pub mod base;
mod combat;
mod common;
#[cfg(feature = "cli")]
pub mod contest;
pub mod difference;
mod dungeon;
mod energy;
pub mod fast;
mod grid;
pub mod level;
pub mod project;
#[cfg(feature = "cli")]
pub mod schema;
mod skipped;
pub mod slot;
pub mod text;
pub mod toml;
mod walk;

pub use common::{HeroRole, Loaded};
#[cfg(feature = "cli")]
pub use text::disk;
pub use text::{is_same_content, read_bytes};
pub use walk::Listing;
