//! Turns levels into results: batches, checks, drift and tuning.
//!
//! It knows a solved level only by its `Outcome`, and names no kind, except in `figures`, and in `proposal` and
//! `troops`, which are for RPG Maker games.

mod batch;
mod calibration;
pub mod check;
pub mod clear_rate;
mod curve;
pub mod drift;
pub mod figures;
mod identity;
mod memo;
pub mod noise;
mod options;
mod pairing;
mod piece;
#[cfg(feature = "cli")]
pub mod proposal;
mod reach;
pub mod settled;
mod solved;
mod standard;
pub mod troops;
pub mod tune;

pub use batch::{Batch, Lot};
pub use calibration::Calibration;
pub use curve::Places;
pub use memo::Memo;
#[cfg(feature = "cli")]
pub use options::Time;
pub use options::{Extra, Goal, Observer, Options, Purpose};
pub use pairing::Pairing;
pub use reach::Reach;
pub use solved::{LevelId, Solved};
