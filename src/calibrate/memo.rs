//! Not solving a puzzle twice. Modes often leave a puzzle as it is, and so does most of an edit.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::level::{Answer, Puzzle};
use crate::support::budget::Budget;
use crate::support::cache::{Cache, fingerprint};

/// What an answer takes beside the numbers that it says it holds.
const ANSWER_SIZE: usize = 100;

/// Answers by the fingerprint of their puzzle. `--watch` uses it in rounds, one for each save.
#[derive(Debug)]
pub struct Memo {
    current: Cache<u128, Arc<[Answer]>>,
    previous: Cache<u128, Arc<[Answer]>>,
    #[cfg(feature = "cli")]
    capacity: usize,
    solved: AtomicUsize,
    reused: AtomicUsize,
}

impl Memo {
    /// It starts afresh whenever the sizes of its answers add up past `capacity`.
    pub fn new(capacity: usize) -> Self {
        let size = |answers: &Arc<[Answer]>| answers.iter().map(|answer| ANSWER_SIZE + answer.outcome().size()).sum();
        Self {
            current: Cache::new(capacity, size),
            previous: Cache::new(capacity, size),
            #[cfg(feature = "cli")]
            capacity,
            solved: AtomicUsize::new(0),
            reused: AtomicUsize::new(0),
        }
    }

    /// One for the answers that are kept from one save to the next.
    #[cfg(feature = "cli")]
    pub fn for_watching() -> Self {
        Self::new(1 << 26)
    }

    /// What `solve` gives for `puzzle`, now or earlier. The answer of a solver that was cancelled is not kept.
    pub fn answer(
        &self,
        puzzle: Puzzle,
        budget: &Budget<'_>,
        solve: impl FnOnce(Puzzle) -> Arc<[Answer]>,
    ) -> Arc<[Answer]> {
        let key = fingerprint(&puzzle);
        let answers = self.current.get_or_make(key, || {
            if let Some(answers) = self.previous.get(&key) {
                self.reused.fetch_add(1, Ordering::Relaxed);
                return Ok(answers);
            }
            self.solved.fetch_add(1, Ordering::Relaxed);
            let answers = solve(puzzle);
            if budget.is_cancelled() { Err(answers) } else { Ok(answers) }
        });
        answers.unwrap_or_else(|cancelled| cancelled)
    }

    /// Forgets what the round that has ended did not ask for. Gives how many puzzles it solved and how many it reused.
    #[cfg(feature = "cli")]
    pub fn end_round(&mut self) -> (usize, usize) {
        let ended = std::mem::replace(self, Self::new(self.capacity));
        let solved = ended.solved.into_inner();
        // A file that is broken for a moment must not cost the answers to its levels.
        if solved == 0 {
            self.previous = ended.previous;
        }
        self.previous.merge(ended.current);
        (solved, ended.reused.into_inner())
    }
}
