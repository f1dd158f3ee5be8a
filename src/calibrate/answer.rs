//! Handing a puzzle to its solver, and not doing so twice.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use crate::budget::Budget;
use crate::dungeon::{self, Dungeon};
use crate::energy::{Energy, least_energy};
use crate::grid::rules::Overflow;
use crate::grid::{self, Grid};
use crate::level::{Kind, Puzzle};

/// A puzzle with its solution.
#[derive(Debug)]
pub enum Answer {
    /// With the energy required.
    Energy(Energy, i64),
    /// With a solution for each horizon, ascending.
    Grid(Grid, Vec<(u32, Result<grid::Solution, Overflow>)>),
    Dungeon(Dungeon, dungeon::Solution),
}

impl Answer {
    pub fn solve(puzzle: Puzzle, budget: &Budget<'_>) -> Self {
        match puzzle {
            Puzzle::Energy(level) => {
                let required = least_energy(&level.worst(), level.lives);
                Self::Energy(level, required)
            }
            Puzzle::Grid(level, horizons) => {
                let solutions = grid::solve(&level, &horizons, budget);
                Self::Grid(level, horizons.into_iter().zip(solutions).collect())
            }
            Puzzle::Dungeon(level) => {
                let solution = dungeon::solve(&level, budget);
                Self::Dungeon(level, solution)
            }
        }
    }

    pub fn kind(&self) -> Kind {
        match self {
            Self::Energy(..) => Kind::Energy,
            Self::Grid(..) => Kind::Grid,
            Self::Dungeon(..) => Kind::Dungeon,
        }
    }
}

type Slot = Arc<OnceLock<Arc<Answer>>>;

/// Answers by the fingerprint of their puzzle. Modes often leave a puzzle as it is, and so does most of an edit.
#[derive(Debug, Default)]
pub struct Memo {
    current: Mutex<HashMap<[u64; 2], Slot>>,
    previous: HashMap<[u64; 2], Slot>,
}

impl Memo {
    pub fn answer(&self, puzzle: Puzzle, solve: impl FnOnce(Puzzle) -> Answer) -> Arc<Answer> {
        let mut hasher = DefaultHasher::new();
        puzzle.hash(&mut hasher);
        let half = hasher.finish();
        hasher.write_u8(0);
        let key = [half, hasher.finish()];
        let slot =
            self.current().entry(key).or_insert_with(|| self.previous.get(&key).cloned().unwrap_or_default()).clone();
        slot.get_or_init(|| Arc::new(solve(puzzle))).clone()
    }

    /// Forgets what the round that has ended did not ask for. Gives how many puzzles it solved and how many it reused.
    pub fn end_round(&mut self) -> (usize, usize) {
        let current = std::mem::take(&mut *self.current());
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

    fn current(&self) -> MutexGuard<'_, HashMap<[u64; 2], Slot>> {
        self.current.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
