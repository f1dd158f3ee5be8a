//! What the loaders of all kinds of level share.

mod amounts;
mod confidence;
mod expect;
mod lints;
mod loaded;
mod paths;
pub mod profile;
pub mod record;
pub mod spec;
pub mod things;

pub use amounts::{amount, check_total};
pub use confidence::{Asked, confidence};
pub use expect::{chance_above_one, expect, expect_of_hero, names_to_meet};
pub use lints::policy;
pub use loaded::{HeroRole, Loaded};
pub use paths::{existing_file, named_file, named_path};
