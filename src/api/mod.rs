//! The library's front door: levels in, results out, and nothing printed.

mod balance;
mod campaign;
mod level;
mod parts;
mod progress;
mod project;
mod rebalancing;
mod report;
mod tuning;

pub use balance::{Balance, Limit, Varied};
pub use campaign::Campaign;
pub use level::Level;
pub use parts::{Cell, Component, Heading, Moves, Offer};
pub use progress::Progress;
pub use project::Project;
pub use report::Report;
pub use tuning::{Proposal, Tuning};
