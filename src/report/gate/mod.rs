//! What a check found, for people and for build servers.

pub mod github;
pub mod json;
pub mod junit;
pub mod text;
mod totals;

pub use totals::Gate;
