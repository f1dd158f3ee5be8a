//! Working a value out once, in bounded memory.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, RwLock, RwLockWriteGuard};

use rustc_hash::FxHashMap;

/// What an entry takes beside its value, in the same unit as sizes: numbers of eight bytes.
const ENTRY_SIZE: usize = 32;

/// A short stand-in for a value, to use as its key. It is wide enough that two values never share one by chance.
pub fn fingerprint(value: &impl Hash) -> u128 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    let half = hasher.finish();
    hasher.write_u8(0);
    u128::from(half) << 64 | u128::from(hasher.finish())
}

/// Values that threads share. Once their sizes add up past the capacity, it forgets them all and starts afresh.
#[derive(Debug)]
pub struct Cache<K, V> {
    entries: RwLock<Entries<K, V>>,
    capacity: usize,
    size_of: fn(&V) -> usize,
}

#[derive(Debug)]
struct Entries<K, V> {
    slots: FxHashMap<K, Arc<Slot<V>>>,
    size: usize,
}

#[derive(Debug)]
struct Slot<V> {
    value: OnceLock<V>,
    /// Held by the thread that is working the value out.
    making: Mutex<()>,
}

impl<K: Eq + Hash, V: Clone> Cache<K, V> {
    /// `size_of` says roughly how many numbers a value holds, and `capacity` how many the cache may.
    pub fn new(capacity: usize, size_of: fn(&V) -> usize) -> Self {
        Self { entries: RwLock::new(Entries { slots: FxHashMap::default(), size: 0 }), capacity, size_of }
    }

    pub fn get(&self, key: &K) -> Option<V> {
        self.entries.read().unwrap_or_else(PoisonError::into_inner).slots.get(key)?.value.get().cloned()
    }

    /// The value for `key`, which `make` works out if it is not known. An error is not kept.
    ///
    /// A thread that asks for a value which another is working out waits for that. So `make` must not ask for `key`.
    pub fn get_or_make<E>(&self, key: K, make: impl FnOnce() -> Result<V, E>) -> Result<V, E> {
        if let Some(known) = self.get(&key) {
            return Ok(known);
        }
        let slot = self.slot(key);
        let _making = slot.making.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = slot.value.get() {
            return Ok(known.clone());
        }
        let value = make()?;
        self.entries().size += (self.size_of)(&value);
        Ok(slot.value.get_or_init(|| value).clone())
    }

    /// Takes over the values of `other`.
    #[cfg(feature = "cli")]
    pub fn merge(&self, other: Self) {
        let other = other.entries.into_inner().unwrap_or_else(PoisonError::into_inner);
        let mut entries = self.entries();
        entries.size += other.size;
        entries.slots.extend(other.slots);
    }

    fn slot(&self, key: K) -> Arc<Slot<V>> {
        let mut entries = self.entries();
        if let Some(slot) = entries.slots.get(&key) {
            return slot.clone();
        }
        if entries.size > self.capacity {
            *entries = Entries { slots: FxHashMap::default(), size: 0 };
        }
        let slot = Arc::new(Slot { value: OnceLock::new(), making: Mutex::new(()) });
        entries.size += ENTRY_SIZE;
        entries.slots.insert(key, slot.clone());
        slot
    }

    fn entries(&self) -> RwLockWriteGuard<'_, Entries<K, V>> {
        self.entries.write().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The value in `cell`, which `make` works out if it is empty. An error is not kept.
pub fn get_or_try_init<T, E>(cell: &OnceLock<T>, make: impl FnOnce() -> Result<T, E>) -> Result<&T, E> {
    if let Some(known) = cell.get() {
        return Ok(known);
    }
    let value = make()?;
    Ok(cell.get_or_init(|| value))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_keeps_values_until_it_is_full_and_never_keeps_an_error() {
        let cache = Cache::new(1000, |&size: &usize| size);
        assert_eq!(cache.get_or_make('a', || Err("stopped")), Err("stopped"));
        assert_eq!(cache.get_or_make('a', || Ok::<_, ()>(600)), Ok(600));
        assert_eq!(cache.get_or_make('a', || Err(())), Ok(600));
        assert_eq!(cache.get_or_make('b', || Ok::<_, ()>(600)), Ok(600));
        assert_eq!(cache.get_or_make('c', || Ok::<_, ()>(1)), Ok(1));
        assert_eq!(['a', 'b', 'c'].map(|key| cache.get(&key)), [None, None, Some(1)]);
    }
}
