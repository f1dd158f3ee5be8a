//! Progress.

use crate::budget::Standing;
use crate::row::Row;

/// Told how a batch is getting on. It starts with one piece of work for each file.
pub trait Observer: Sync {
    fn more_work(&self, _pieces: usize) {}
    fn piece_done(&self) {}
    fn searching(&self, _row: &Row, _standing: Standing) {}
}

impl Observer for () {}
