//! Keeping the large allocations of all threads within a bound: work waits until there is room for it.

use std::sync::{Condvar, Mutex, PoisonError};

/// For levels as they are parsed, loaded and solved. No thread may wait here while it holds any reservation.
pub static LEVELS: Pool = Pool::new(512 << 20);
/// For the tables of win chances.
pub static TABLES: Pool = Pool::new(512 << 20);

/// Less than this is not worth counting.
const SMALL: usize = 1 << 20;

pub struct Pool {
    capacity: usize,
    used: Mutex<usize>,
    freed: Condvar,
}

/// Dropping it gives the room back.
pub struct Reservation<'a>(&'a Pool, usize);

impl Pool {
    const fn new(capacity: usize) -> Self {
        Self { capacity, used: Mutex::new(0), freed: Condvar::new() }
    }

    /// Waits until `bytes` fit. More than the whole pool is let in alone.
    pub fn reserve(&self, bytes: usize) -> Option<Reservation<'_>> {
        let bytes = Some(bytes.min(self.capacity)).filter(|&bytes| bytes >= SMALL)?;
        let used = self.used.lock().unwrap_or_else(PoisonError::into_inner);
        *self.freed.wait_while(used, |used| *used + bytes > self.capacity).unwrap_or_else(PoisonError::into_inner) +=
            bytes;
        Some(Reservation(self, bytes))
    }
}

impl Drop for Reservation<'_> {
    fn drop(&mut self) {
        *self.0.used.lock().unwrap_or_else(PoisonError::into_inner) -= self.1;
        self.0.freed.notify_all();
    }
}
