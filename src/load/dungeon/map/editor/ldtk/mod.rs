//! Projects of the LDtk editor.

mod json;
mod level;
mod project;

pub use self::level::HasUse;
pub use self::project::{read, worlds};

const EDITOR: &str = "LDtk";
