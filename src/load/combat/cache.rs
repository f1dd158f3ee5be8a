//! Working out each turn, duel and fight once for all the levels of a project.

use std::sync::{Arc, PoisonError, RwLock};

use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::hero::fight::{Duel, Fight, Turns};
use crate::hero::turn::Turn;

/// The numbers that one cache may hold before it starts afresh.
const CAPACITY: usize = 1 << 23;

#[derive(Debug, Default)]
pub struct Fights {
    pub(super) turns: Cache<Turn>,
    pub(super) kills: Cache<Option<Arc<Turns>>>,
    pub(super) duels: Cache<Duel>,
    pub(super) groups: Cache<Fight>,
}

/// Values by the fingerprint of all that they depend on, and the sum of their sizes.
#[derive(Debug)]
pub(super) struct Cache<T>(RwLock<(FxHashMap<u128, Arc<T>>, usize)>);

impl<T> Default for Cache<T> {
    fn default() -> Self {
        Self(RwLock::default())
    }
}

impl<T> Cache<T> {
    /// Errors are not kept, since each points into its own level.
    pub fn get(&self, key: u128, size: fn(&T) -> usize, make: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
        if let Some(known) = self.0.read().unwrap_or_else(PoisonError::into_inner).0.get(&key) {
            return Ok(known.clone());
        }
        let value = Arc::new(make()?);
        let mut cache = self.0.write().unwrap_or_else(PoisonError::into_inner);
        if cache.1 > CAPACITY {
            *cache = (FxHashMap::default(), 0);
        }
        cache.1 += 32 + size(&value);
        cache.0.insert(key, value.clone());
        Ok(value)
    }
}
