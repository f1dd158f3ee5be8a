//! Levels to results: batches, checks, drift and tuning. It knows a solved level by its `Outcome`, and no kind by name.

mod batch;
mod calibration;
pub mod check;
mod curve;
pub mod drift;
mod identity;
mod memo;
mod options;
mod purpose;
mod solved;
mod standard;
pub mod tune;

pub use batch::Batch;
#[cfg(feature = "cli")]
pub use batch::Observer;
pub use calibration::Calibration;
#[cfg(feature = "cli")]
pub use memo::Memo;
pub use options::{Extra, Goal, Options, Purpose};
pub use solved::{LevelId, Solved};
