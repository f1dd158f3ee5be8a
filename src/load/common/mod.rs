//! What the loaders of all kinds of level share.

mod amounts;
mod expect;
mod lints;
mod loaded;
mod paths;
pub mod profile;
pub mod record;
pub mod spec;
pub mod things;

pub use amounts::{amount, check_total};
pub use expect::{chance_above_one, expect, expect_of_hero};
pub use lints::policy;
pub use loaded::{HeroRole, Loaded};
pub use paths::{named_file, named_path};
