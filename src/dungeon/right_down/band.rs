//! The sweep in vector arithmetic, for a band of rows that hold bare numbers of ordinary size.
//!
//! Along a row each cell waits for the last, but the cells of one diagonal wait only for the diagonal before. So the
//! band is swept a diagonal at a time, a row to a lane, in 32-bit vector arithmetic.
#![allow(clippy::inline_always, reason = "only what is inlined is compiled for the vector instructions chosen")]

use pulp::{Simd, WithSimd};

use super::{BLOCKED, MOST_NEEDED};

/// Rows in a band.
pub const ROWS: usize = 16;
/// Diagonals that are copied out of the rows at a time.
const TILE: usize = 64;
/// Every real need in the band must stay below this. A blocked one starts at twice as much and cannot fall to it.
const REAL: i32 = 1 << 29;

/// Sweeping [`ROWS`] rows of a map. It gives false, with nothing changed, if they hold a wall, a feature or a number
/// that is too large.
pub struct Band<'a> {
    /// From the band's first cell to its last.
    pub cells: &'a [i32],
    /// The distance in `cells` from one row to the next.
    pub stride: usize,
    pub cap: i64,
    /// Before the sweep, the needs of the row below the band. After it, those of the band's top row.
    pub needs: &'a mut [i64],
    /// Bit `row` of `turns[row + column]` is set where the way goes down.
    pub turns: &'a mut [u16],
}

impl WithSimd for Band<'_> {
    type Output = bool;

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) -> bool {
        let fits = self.fits();
        if fits {
            self.sweep();
        }
        fits
    }
}

impl Band<'_> {
    /// Whether no need in the band can reach [`REAL`]. Walls and features are packed as huge numbers, so they fail too.
    #[inline(always)]
    fn fits(&self) -> bool {
        let mut largest = 0;
        for row in self.cells.chunks(self.stride) {
            for cell in &row[..self.needs.len()] {
                largest = cell.unsigned_abs().max(largest);
            }
        }
        let mut highest = 0;
        for &need in self.needs.iter() {
            highest = highest.max(if need > MOST_NEEDED { 0 } else { need });
        }
        highest + i64::from(largest) * ((self.needs.len() + ROWS) as i64) < REAL.into()
    }

    #[inline(always)]
    fn sweep(self) {
        let Self { cells, stride, needs, turns, .. } = self;
        let cap = self.cap.min(REAL.into()) as i32;
        // The needs on the last diagonal, a row to a lane, and then that of the cell below it.
        let mut last = [2 * REAL; ROWS + 1];
        let mut tile = [[0; ROWS]; TILE];
        for (index, turns) in turns.chunks_mut(TILE).enumerate().rev() {
            for row in 0..ROWS {
                let part_of_row = &cells[index * TILE + row * (stride - 1)..][..turns.len()];
                for (changes, &cell) in tile.iter_mut().zip(part_of_row) {
                    changes[row] = cell;
                }
            }
            for (offset, (turn, changes)) in turns.iter_mut().zip(&mut tile).enumerate().rev() {
                let diagonal = index * TILE + offset;
                // A lane past either end of its row has read some other cell. On the right it must stay blocked; on
                // the left nothing depends on it.
                if let Some(outside) = diagonal.checked_sub(needs.len()) {
                    changes[..=outside].fill(0);
                }
                let below = needs.get(diagonal.wrapping_sub(ROWS - 1)).map_or(BLOCKED, |&need| need);
                last[ROWS] = below.min((2 * REAL).into()) as i32;
                *turn = step(&mut last, changes, cap);
                if let Some(need) = needs.get_mut(diagonal) {
                    *need = if last[0] <= cap { last[0].into() } else { BLOCKED };
                }
            }
        }
    }
}

/// From the needs of one diagonal, and of the cell below it, to those of the next. Gives the turns.
#[inline(always)]
fn step(needs: &mut [i32; ROWS + 1], changes: &[i32; ROWS], cap: i32) -> u16 {
    let mut turns = 0_u32;
    for row in 0..ROWS {
        let right = needs[row];
        let down = needs[row + 1];
        turns |= u32::from(down < right) << row;
        let need = down.min(right).wrapping_sub(changes[row]).max(1);
        needs[row] = if need <= cap { need } else { 2 * REAL };
    }
    turns as u16
}
