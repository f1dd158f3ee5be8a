//! Levels to results: batches, checks, drift and tuning. It knows a solved level by its `Outcome`, and no kind by name.

mod batch;
pub mod check;
mod curve;
pub mod drift;
mod memo;
mod options;
mod solved;
mod standard;
pub mod tune;

pub use batch::Batch;
#[cfg(feature = "cli")]
pub use batch::Observer;
#[cfg(feature = "cli")]
pub use memo::Memo;
pub use options::{Extra, Options};
pub use solved::{Calibration, LevelId, Solved};
