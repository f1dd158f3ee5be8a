//! Pairing the items of a new list with those of an old one, by one key after another.

use std::collections::{HashMap, VecDeque};
use std::hash::Hash;

/// How far out of order an item is looked for, so that lists that nowhere agree take no quadratic time.
const MOST_SKIPPED: usize = 400;

pub struct Pairing<'a, T> {
    old: &'a [T],
    new: &'a [T],
    /// For each new item, its place among the old. No place is given twice.
    pub places: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl<'a, T> Pairing<'a, T> {
    pub fn new(old: &'a [T], new: &'a [T]) -> Self {
        Self { old, new, places: vec![None; new.len()], is_taken: vec![false; old.len()] }
    }

    /// The places of the old items and of the new that are not paired yet.
    pub fn unpaired(&self) -> [Vec<usize>; 2] {
        let old = (0..self.old.len()).filter(|&at| !self.is_taken[at]);
        [old.collect(), (0..self.new.len()).filter(|&at| self.places[at].is_none()).collect()]
    }

    /// Pairs these two, unless either is paired already.
    pub fn join(&mut self, old: usize, new: usize) {
        if !self.is_taken[old] && self.places[new].is_none() {
            self.is_taken[old] = true;
            self.places[new] = Some(old);
        }
    }

    /// Pairs, in order, the unpaired items that have the same `key`.
    pub fn by<K: Hash + Eq>(&mut self, key: impl Fn(&T) -> Option<K>) {
        self.by_where(key, |_, _| true);
    }

    /// Like [`Pairing::by`], where the old item and the new also `agree`.
    pub fn by_where<K: Hash + Eq>(&mut self, key: impl Fn(&T) -> Option<K>, agree: impl Fn(&T, &T) -> bool) {
        let [old, new] = self.unpaired();
        let mut waiting: HashMap<K, VecDeque<usize>> = HashMap::new();
        for at in old {
            if let Some(key) = key(&self.old[at]) {
                waiting.entry(key).or_default().push_back(at);
            }
        }
        for at in new {
            let Some(alike) = key(&self.new[at]).and_then(|key| waiting.get_mut(&key)) else { continue };
            let found = alike.iter().take(MOST_SKIPPED).position(|&old| agree(&self.old[old], &self.new[at]));
            if let Some(old) = found.and_then(|found| alike.remove(found)) {
                self.join(old, at);
            }
        }
    }
}
