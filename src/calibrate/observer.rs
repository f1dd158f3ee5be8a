//! Progress.

use crate::budget::Standing;
use crate::row::Row;

/// Told how a batch is getting on.
pub trait Observer: Sync {
    fn more_work(&self, _pieces: usize) {}
    fn piece_done(&self) {}
    fn searching(&self, _row: &Row, _standing: Standing) {}
}

impl Observer for () {}
