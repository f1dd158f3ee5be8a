//! The library's front door: levels in, a report out, and nothing printed.

mod builder;
mod campaign;
mod report;

pub use builder::{Component, Level};
pub use campaign::Campaign;
pub use report::Report;
