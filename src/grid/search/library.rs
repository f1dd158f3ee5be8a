//! What one pass leaves for the next: linear programs, and the prices that they gave.

use std::collections::HashMap;
use std::sync::Arc;

use crate::grid::model::Model;
use crate::grid::relax::{Prices, Program};

/// The most work that one step of a program may take. It keeps a step short enough to stop on time.
const STEP_WORK: usize = 12_000_000;
/// Programs are kept until a step of each would come to this much work, which is also a measure of their size.
const KEPT_WORK: usize = 20_000_000;
/// Prices are kept up to so many for each number of rounds left, and so many bytes in all.
const SHELF: usize = 16;
const SHELF_BYTES: usize = 32 << 20;

/// The programs for each number of rounds left. The rules do not change with time, so all horizons share them.
#[derive(Default)]
pub struct Programs {
    by_left: HashMap<usize, Arc<Program>>,
    work: usize,
}

impl Programs {
    pub fn get(&mut self, model: &Model, left: usize) -> Arc<Program> {
        if let Some(program) = self.by_left.get(&left) {
            return Arc::clone(program);
        }
        let program = Arc::new(Program::new(model, left, left, STEP_WORK));
        if self.work < KEPT_WORK {
            self.work += program.step_work();
            self.by_left.insert(left, Arc::clone(&program));
        }
        program
    }
}

/// Prices, by the number of rounds that were left where they were found.
#[derive(Default)]
pub struct Shelves {
    by_left: HashMap<usize, Vec<Arc<Prices>>>,
    bytes: usize,
}

impl Shelves {
    pub fn get(&self, left: usize) -> &[Arc<Prices>] {
        self.by_left.get(&left).map_or(&[], Vec::as_slice)
    }

    pub fn put(&mut self, left: usize, prices: &Arc<Prices>) {
        let kept = self.by_left.entry(left).or_default();
        if kept.len() < SHELF && self.bytes < SHELF_BYTES {
            self.bytes += prices.bytes();
            kept.push(Arc::clone(prices));
        }
    }
}
