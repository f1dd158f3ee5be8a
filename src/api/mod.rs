//! The library's front door: levels in, results out, and nothing printed.

mod balance;
mod campaign;
mod cell;
mod component;
mod level;
mod progress;
mod project;
mod rebalancing;
mod report;
mod tuning;

pub use balance::{Balance, Limit, Varied};
pub use campaign::Campaign;
pub use cell::{Cell, Moves};
pub use component::Component;
pub use level::Level;
pub use progress::Progress;
pub use project::Project;
pub use report::Report;
pub use tuning::{Proposal, Tuning};
