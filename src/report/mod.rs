//! Turns results into text, CSV, JSON, Markdown and HTML. Each format is one file or folder, over the same rows.

mod battle;
pub mod csv;
mod files;
pub mod findings;
#[cfg(feature = "cli")]
pub mod gate;
pub mod html;
pub mod json;
pub mod lints;
pub mod markdown;
mod pacing;
mod review;
#[cfg(feature = "cli")]
pub mod text;
mod troops;

pub use files::{Files, Format, Fragment};
