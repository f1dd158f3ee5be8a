//! Proves how hard game levels are: the least energy that survives the worst dice, the least health that crosses a
//! dungeon, the best schedule for a production grid, and how often a party wins a battle.
//!
//! Load a [`Campaign`] from files, or build it from [`Level`]s; solve it into a [`Report`]; then read its [`Row`]s,
//! check it, or write it out. Nothing here prints. With `default-features = false` the command line's dependencies are
//! left out, which suits a build script:
//!
//! ```
//! let report = calibra::Campaign::load("levels")?.solve()?;
//! for input in report.inputs() {
//!     println!("cargo::rerun-if-changed={}", input.display());
//! }
//! for failure in report.check() {
//!     println!("cargo::error={failure}");
//! }
//! assert!(report.rows().all(|row| matches!(row.status, calibra::Status::Optimal | calibra::Status::Sampled)));
//! # Ok::<(), calibra::Error>(())
//! ```
//!
//! # Design
//!
//! Data flows one way: `load` reads and validates, `energy`, `grid`, `dungeon` and `battle` solve, `calibrate` turns
//! solutions into results and verdicts, `rebalance` compares those of several versions, and `report` presents them.
//! `api` and `cli` are two front ends over that same flow.
//!
//! Each kind of level keeps its rules once, as a plain step function that replays use and that its solver is tested
//! against. Solvers know nothing of files or terminals.

mod api;
mod battle;
mod calibrate;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod dungeon;
mod energy;
mod formula;
mod grid;
mod hero;
mod level;
mod load;
mod maps;
mod rebalance;
mod report;
mod result;
#[cfg(feature = "cli")]
mod serve;
mod support;
#[cfg(test)]
mod testing;
mod text;

pub use api::{
    Balance, Campaign, Cell, Component, Heading, Level, Limit, Moves, Offer, Progress, Project, Proposal, Report,
    Tuning, Varied,
};
pub use calibrate::Goal;
pub use calibrate::clear_rate::ClearRate;
pub use rebalance::diff::{Cause, Diff, Judged, Moved};
pub use rebalance::impact::{Impact, Weight};
pub use report::Format;
pub use result::kind::Kind;
pub use result::outcome::{AdviceRange, Insight, Spot, Witness};
pub use result::row::{Row, Status};
pub use support::budget::Cancel;
pub use support::error::{Error, ErrorKind};
pub use support::lint::Lint;
