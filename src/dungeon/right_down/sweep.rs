//! The backward sweep. A cell needs the lesser of what its right and lower neighbours need, minus its own change, and
//! at least 1. One row of needs is kept, and one bit a cell for the way to turn.

use super::band::{self, Band};
use super::objects::Visits;
use super::{BLOCKED, MOST_NEEDED};
use crate::dungeon::{Action, Cell, Dungeon, Path};
use crate::hero::Scaling;
use crate::hero::foes::Strength;
use crate::support::budget::Deadline;

/// A path and the health that it needs.
pub struct BestPath {
    pub health: i64,
    pub path: Path,
}

/// The rectangle between the start and the goal. Rows and columns count from the start.
pub struct BackwardSweep<'a> {
    dungeon: &'a Dungeon,
    rows: usize,
    columns: usize,
    /// The change that each feature makes.
    changes: Vec<i64>,
    visits: Visits,
    is_exact: bool,
}

/// A sweep in progress.
struct Tables {
    cap: i64,
    /// For each column, the need in the row last swept.
    needs: Vec<i64>,
    /// For each diagonal of each band of rows, a bit a row that is set where the way goes down.
    turns: Vec<u16>,
    /// For each visit, its need and whether its way goes down.
    visits: Vec<(i64, bool)>,
    /// How many visits have yet to be swept.
    visits_left: usize,
}

impl<'a> BackwardSweep<'a> {
    /// The goal must be neither above nor to the left of the start.
    pub fn new(dungeon: &'a Dungeon, deadline: Deadline) -> Self {
        let [top, left] = dungeon.map.position(dungeon.start);
        let [bottom, right] = dungeon.map.position(dungeon.goal());
        let visits = Visits::list(dungeon, deadline);
        let is_exact = visits.is_some();
        let changes = dungeon.map.features.iter().enumerate().map(|(index, feature)| {
            match (&feature.action, dungeon.change(Cell::Feature(index), Strength::default())) {
                (Action::Door(_), _) | (_, None) => -MOST_NEEDED,
                // An object that never hurts, and heals in each of its cells, is kinder than the real one.
                (_, Some(change)) if feature.is_one_object && !is_exact => change.max(0),
                (_, Some(change)) => change,
            }
        });
        Self {
            dungeon,
            rows: bottom - top + 1,
            columns: right - left + 1,
            changes: changes.collect(),
            visits: visits.unwrap_or_default(),
            is_exact,
        }
    }

    /// False where objects were too tangled to follow, so that a path's health is only a lower bound.
    pub fn is_exact(&self) -> bool {
        self.is_exact
    }

    /// The path that needs the least starting health and never more than `cap`, if there is one.
    pub fn best_path(&self, cap: Option<i64>) -> Option<BestPath> {
        let mut tables = Tables {
            cap: cap.unwrap_or(MOST_NEEDED),
            needs: vec![BLOCKED; self.columns],
            turns: vec![0; self.rows.div_ceil(band::ROWS) * self.diagonals()],
            visits: vec![(BLOCKED, false); self.visits.all.len()],
            visits_left: self.visits.all.len(),
        };
        // The hero leaves the goal downwards, alive.
        tables.needs[self.columns - 1] = 1;
        let is_plain = self.dungeon.scaling == Scaling::NONE && self.visits.all.is_empty();
        for top in (0..self.rows).step_by(band::ROWS).rev() {
            let rows = top..self.rows.min(top + band::ROWS);
            if is_plain && rows.len() == band::ROWS && self.sweep_band(top, &mut tables) {
                continue;
            }
            for row in rows.rev() {
                self.sweep_row(row, &mut tables);
            }
        }
        let health = tables.needs[0];
        if health > tables.cap {
            return None;
        }
        Some(BestPath { health, path: self.trace(&tables).into() })
    }

    fn first_cell(&self, row: usize) -> usize {
        self.dungeon.start + row * self.dungeon.map.columns
    }

    /// Sweeps the band of rows from `top` down in vector arithmetic. Gives false if these rows do not allow that.
    fn sweep_band(&self, top: usize, tables: &mut Tables) -> bool {
        let map = &self.dungeon.map;
        let end = self.first_cell(top + band::ROWS - 1) + self.columns;
        pulp::Arch::new().dispatch(Band {
            cells: &map.cells[self.first_cell(top)..end],
            stride: map.columns,
            cap: tables.cap,
            needs: &mut tables.needs,
            turns: &mut tables.turns[self.turn(top, 0).0..][..self.diagonals()],
        })
    }

    /// How many diagonals a band has.
    fn diagonals(&self) -> usize {
        self.columns + band::ROWS - 1
    }

    /// The word and the bit that hold a cell's turn.
    fn turn(&self, row: usize, column: usize) -> (usize, usize) {
        (row / band::ROWS * self.diagonals() + row % band::ROWS + column, row % band::ROWS)
    }

    fn sweep_row(&self, row: usize, tables: &mut Tables) {
        let cap = tables.cap;
        let first_cell = self.first_cell(row);
        let mut right = BLOCKED;
        for (column, &packed) in self.dungeon.map.cells[first_cell..][..self.columns].iter().enumerate().rev() {
            let change = match Cell::unpack(packed) {
                Cell::Wall => -MOST_NEEDED,
                Cell::Amount(amount) => self.dungeon.scaling.apply(amount.into()),
                Cell::Feature(feature) => self.changes[feature],
            };
            let down = tables.needs[column];
            let need = match self.sweep_visits(first_cell + column, change, right, down, tables) {
                Some(need) => need,
                None => need_before(right.min(down), change, cap),
            };
            let (word, bit) = self.turn(row, column);
            tables.turns[word] |= u16::from(down < right) << bit;
            tables.needs[column] = need;
            right = need;
        }
    }

    /// Settles the visits of a cell, given the usual needs of its neighbours. Gives the need of its own usual state, if
    /// that is among them.
    #[inline]
    fn sweep_visits(&self, cell: usize, change: i64, right: i64, down: i64, tables: &mut Tables) -> Option<i64> {
        let mut usual_need = None;
        while let Some(&index) = self.visits.by_cell[..tables.visits_left].last()
            && let visit = &self.visits.all[index as usize]
            && visit.cell == cell
        {
            let right = visit.right.map_or(right, |next| tables.visits[next as usize].0);
            let down = visit.down.map_or(down, |next| tables.visits[next as usize].0);
            let need = need_before(right.min(down), if visit.is_spent { 0 } else { change }, tables.cap);
            tables.visits[index as usize] = (need, down < right);
            tables.visits_left -= 1;
            if visit.is_usual {
                usual_need = Some(need);
            }
        }
        usual_need
    }

    /// Follows the turns from the start to the goal.
    fn trace(&self, tables: &Tables) -> Vec<usize> {
        let mut path = Vec::with_capacity(self.rows + self.columns - 1);
        let mut row = 0;
        let mut column = 0;
        let mut next_visit = None;
        while row < self.rows {
            let cell = self.first_cell(row) + column;
            path.push(cell);
            let (word, bit) = self.turn(row, column);
            let mut goes_down = tables.turns[word] >> bit & 1 == 1;
            if let Some(index) = next_visit.or_else(|| self.visits.usual(cell)) {
                let visit = &self.visits.all[index as usize];
                goes_down = tables.visits[index as usize].1;
                next_visit = if goes_down { visit.down } else { visit.right };
            }
            if goes_down {
                row += 1;
            } else {
                column += 1;
            }
        }
        path
    }
}

/// The need before a change, from the need `after` it. Healing stops at the cap, so a need above it can never be met.
#[inline]
fn need_before(after: i64, change: i64, cap: i64) -> i64 {
    let need = (after - change).max(1);
    if need <= cap && after <= cap { need } else { BLOCKED }
}
