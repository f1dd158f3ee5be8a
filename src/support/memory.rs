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

/// Room in a pool. Dropping it gives the room back.
pub struct Reservation<'a> {
    pool: &'a Pool,
    bytes: usize,
}

impl Pool {
    const fn new(capacity: usize) -> Self {
        Self { capacity, used: Mutex::new(0), freed: Condvar::new() }
    }

    /// Waits until `bytes` fit. Work that needs more than the whole pool is let in alone.
    pub fn reserve(&self, bytes: usize) -> Option<Reservation<'_>> {
        if bytes < SMALL {
            return None;
        }
        let bytes = bytes.min(self.capacity);
        let mut used = self.used.lock().unwrap_or_else(PoisonError::into_inner);
        while *used + bytes > self.capacity {
            used = self.freed.wait(used).unwrap_or_else(PoisonError::into_inner);
        }
        *used += bytes;
        Some(Reservation { pool: self, bytes })
    }
}

impl Drop for Reservation<'_> {
    fn drop(&mut self) {
        *self.pool.used.lock().unwrap_or_else(PoisonError::into_inner) -= self.bytes;
        self.pool.freed.notify_all();
    }
}
