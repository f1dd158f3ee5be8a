//! Levels to results: batches, sweeps, expectations, drift, tuning and replays.

mod answer;
mod batch;
mod bisect;
mod case;
pub mod check;
mod curve;
pub mod drift;
pub mod insight;
mod options;
pub mod replay;
mod row;
mod standard;
mod survey;
pub mod tune;

pub use answer::{Answer, Memo};
pub use batch::{Batch, Observer};
pub use case::{Case, Solved};
pub use options::{ALL_MODES, Options};
pub use row::{Row, Status, Witness};
