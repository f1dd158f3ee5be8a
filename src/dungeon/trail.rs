//! A path that is walked leg by leg, each by the shortest way.

use super::effort::{Effort, Exhausted};
use super::{Dungeon, Map};

/// Cells in a path, past which it is given up for the memory that it takes.
pub const LONGEST_PATH: usize = 1 << 23;

pub struct Trail<'a> {
    map: &'a Map,
    pub path: Vec<usize>,
    /// During one leg, the way by which each cell was reached, or 0.
    ways: Vec<u8>,
}

impl<'a> Trail<'a> {
    pub fn new(dungeon: &'a Dungeon) -> Self {
        Self { map: &dungeon.map, path: vec![dungeon.start], ways: vec![0; dungeon.map.cells.len()] }
    }

    /// Walks to the nearest target over open cells, and gives the cells of that leg. There must be one within reach.
    pub fn go_to(
        &mut self,
        mut is_target: impl FnMut(usize) -> bool,
        is_open: impl Fn(usize) -> bool,
        effort: &mut Effort,
    ) -> Result<&[usize], Exhausted> {
        let (from, walked) = (self.path[self.path.len() - 1], self.path.len());
        let mut seen = vec![from as u32];
        self.ways[from] = 1;
        let mut head = 0;
        let mut cell = loop {
            effort.spend(1)?;
            let cell = seen[head] as usize;
            if head > 0 && is_target(cell) {
                break cell;
            }
            if is_open(cell) {
                for (next, way) in self.map.around(cell) {
                    if self.ways[next] == 0 {
                        self.ways[next] = way;
                        seen.push(next as u32);
                    }
                }
            }
            head += 1;
        };
        while cell != from {
            self.path.push(cell);
            cell = self.map.before(cell, self.ways[cell]);
        }
        self.path[walked..].reverse();
        for cell in seen {
            self.ways[cell as usize] = 0;
        }
        if self.path.len() > LONGEST_PATH { Err(Exhausted) } else { Ok(&self.path[walked..]) }
    }
}
