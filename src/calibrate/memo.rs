//! Not solving a puzzle twice.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use crate::fingerprint::fingerprint;
use crate::level::{Answer, Puzzle};

type Slots = HashMap<u128, Arc<OnceLock<Arc<[Answer]>>>>;

/// Answers by the fingerprint of their puzzle. Modes often leave a puzzle as it is, and so does most of an edit.
#[derive(Debug)]
pub struct Memo {
    /// With the sum of their sizes.
    current: Mutex<(Slots, usize)>,
    previous: Slots,
    capacity: usize,
}

impl Memo {
    /// It starts afresh whenever the sizes of its answers add up past `capacity`.
    pub fn new(capacity: usize) -> Self {
        Self { current: Mutex::default(), previous: Slots::new(), capacity }
    }

    pub fn answer(&self, puzzle: Puzzle, solve: impl FnOnce(Puzzle) -> Arc<[Answer]>) -> Arc<[Answer]> {
        let key = fingerprint(&puzzle);
        let slot =
            self.current().0.entry(key).or_insert_with(|| self.previous.get(&key).cloned().unwrap_or_default()).clone();
        let answers = slot.get_or_init(|| {
            let (answers, mut current) = (solve(puzzle), self.current());
            if current.1 > self.capacity {
                *current = ([(key, slot.clone())].into(), 0);
            }
            current.1 += answers.iter().map(|answer| 100 + answer.outcome().size()).sum::<usize>();
            answers
        });
        answers.clone()
    }

    #[cfg(feature = "cli")]
    /// Forgets what the round that has ended did not ask for. Gives how many puzzles it solved and how many it reused.
    pub fn end_round(&mut self) -> (usize, usize) {
        let (current, _) = std::mem::take(&mut *self.current());
        let reused = current.keys().filter(|&key| self.previous.contains_key(key)).count();
        let solved = current.len() - reused;
        // A file that is broken for a moment must not cost the answers to its levels.
        if solved == 0 {
            self.previous.extend(current);
        } else {
            self.previous = current;
        }
        (solved, reused)
    }

    fn current(&self) -> MutexGuard<'_, (Slots, usize)> {
        self.current.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
