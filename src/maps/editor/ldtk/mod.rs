//! Reads projects of the LDtk editor.

mod json;
mod level;
mod project;

pub use self::level::Matters;
pub use self::project::{each_level, each_world};

const EDITOR: &str = "LDtk";
