//! What one pass leaves for the next: linear programs, and the prices that they gave.
//!
//! Every pass goes through the rounds in the same order. So when these are full they keep what they have and take no
//! more. A cache that made room would always drop an entry before the next pass came to it.

use std::collections::HashMap;
use std::sync::Arc;

use crate::grid::model::Model;
use crate::grid::relax::{Prices, Program};

/// The most work that one step of a program may take. It keeps a step short enough to stop on time.
const STEP_WORK: usize = 12_000_000;
/// Programs are kept until a step of each would come to this much work, which is also a measure of their size.
const KEPT_WORK: usize = 20_000_000;
/// The most prices that are kept for each number of rounds left.
const KEPT_PRICES: usize = 16;
/// The memory for all kept prices.
const PRICE_BYTES: usize = 32 << 20;

/// The programs for each number of rounds left. The rules do not change with time, so all horizons share them.
#[derive(Default)]
pub struct ProgramCache {
    by_left: HashMap<usize, Arc<Program>>,
    work: usize,
}

impl ProgramCache {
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
pub struct PriceCache {
    by_left: HashMap<usize, Vec<Arc<Prices>>>,
    bytes: usize,
}

impl PriceCache {
    pub fn get(&self, left: usize) -> &[Arc<Prices>] {
        self.by_left.get(&left).map_or(&[], Vec::as_slice)
    }

    pub fn put(&mut self, left: usize, prices: &Arc<Prices>) {
        let kept = self.by_left.entry(left).or_default();
        if kept.len() < KEPT_PRICES && self.bytes < PRICE_BYTES {
            self.bytes += prices.bytes();
            kept.push(Arc::clone(prices));
        }
    }
}
