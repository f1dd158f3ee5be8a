//! The backward sweep. A cell needs the less of what its right and lower neighbours need, minus its own change, and at
//! least 1. One row of needs is kept, and one bit a cell for the way to turn.

use std::time::Instant;

use super::band::{self, Band};
use super::objects::Visits;
use crate::dungeon::{Action, Cell, Dungeon};
use crate::hero::Scaling;
use crate::hero::foes::Strength;

/// The need of a cell that leads nowhere. All the changes of a map cannot bring it down to [`MOST_NEEDED`].
pub const BLOCKED: i64 = 4_000_000_000_000_000_000;
/// Above every real need.
pub const MOST_NEEDED: i64 = BLOCKED / 2;

/// A path and the health that it needs.
pub struct Route {
    pub health: i64,
    pub path: Vec<usize>,
}

/// The rectangle between the start and the goal. Rows and columns count from the start.
pub struct Sweep<'a> {
    dungeon: &'a Dungeon,
    rows: usize,
    columns: usize,
    /// The change that each feature makes.
    features: Vec<i64>,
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
    visits_left: usize,
}

impl<'a> Sweep<'a> {
    /// The goal must be neither above nor to the left of the start.
    pub fn new(dungeon: &'a Dungeon, deadline: Instant) -> Self {
        let ([top, left], [bottom, right]) = (dungeon.map.position(dungeon.start), dungeon.map.position(dungeon.goal));
        let visits = Visits::list(dungeon, deadline);
        let is_exact = visits.is_some();
        let features = dungeon.map.features.iter().enumerate().map(|(index, feature)| {
            match (&feature.action, dungeon.change(Cell::Feature(index), Strength::default())) {
                (Action::Door(_), _) | (_, None) => -MOST_NEEDED,
                // An object that never hurts, and heals in each of its cells, is kinder than the real one.
                (_, Some(change)) if feature.is_one_object && !is_exact => change.max(0),
                (_, Some(change)) => change,
            }
        });
        let (rows, columns) = (bottom - top + 1, right - left + 1);
        Self { dungeon, rows, columns, features: features.collect(), visits: visits.unwrap_or_default(), is_exact }
    }

    /// False where objects were too tangled to follow, so that a route's health is only a lower bound.
    pub fn is_exact(&self) -> bool {
        self.is_exact
    }

    /// The route that needs the least starting health and never more than `cap`, if there is one.
    pub fn best_route(&self, cap: Option<i64>) -> Option<Route> {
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
            if !(is_plain && rows.len() == band::ROWS && self.sweep_band(top, &mut tables)) {
                rows.rev().for_each(|row| self.sweep_row(row, &mut tables));
            }
        }
        (tables.needs[0] <= tables.cap).then(|| Route { health: tables.needs[0], path: self.trace(&tables) })
    }

    fn first_cell(&self, row: usize) -> usize {
        self.dungeon.start + row * self.dungeon.map.columns
    }

    /// Gives false if the fast twin cannot take these rows.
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

    fn diagonals(&self) -> usize {
        self.columns + band::ROWS - 1
    }

    /// The word and the bit that hold a cell's turn.
    fn turn(&self, row: usize, column: usize) -> (usize, usize) {
        (row / band::ROWS * self.diagonals() + row % band::ROWS + column, row % band::ROWS)
    }

    fn sweep_row(&self, row: usize, tables: &mut Tables) {
        let cap = tables.cap;
        // Healing stops at the cap, so a need above it can never be met.
        let before = |after: i64, change: i64| match (after - change).max(1) {
            need if need <= cap && after <= cap => need,
            _ => BLOCKED,
        };
        let mut right = BLOCKED;
        let cells = &self.dungeon.map.cells[self.first_cell(row)..][..self.columns];
        for (column, &packed) in cells.iter().enumerate().rev() {
            let change = match Cell::unpack(packed) {
                Cell::Wall => -MOST_NEEDED,
                Cell::Amount(amount) => self.dungeon.scaling.apply(amount.into()),
                Cell::Feature(feature) => self.features[feature],
            };
            let down = tables.needs[column];
            let mut need = before(right.min(down), change);
            while let Some(&index) = self.visits.by_cell[..tables.visits_left].last()
                && let visit = &self.visits.all[index as usize]
                && visit.cell == self.first_cell(row) + column
            {
                let after = |way: usize, usual| visit.next[way].map_or(usual, |next| tables.visits[next as usize].0);
                let (right, down) = (after(0, right), after(1, down));
                let own = before(right.min(down), if visit.is_spent { 0 } else { change });
                tables.visits[index as usize] = (own, down < right);
                tables.visits_left -= 1;
                if visit.is_usual {
                    need = own;
                }
            }
            let (word, bit) = self.turn(row, column);
            tables.turns[word] |= u16::from(down < right) << bit;
            (tables.needs[column], right) = (need, need);
        }
    }

    fn trace(&self, tables: &Tables) -> Vec<usize> {
        let mut path = Vec::with_capacity(self.rows + self.columns - 1);
        let (mut row, mut column, mut visit) = (0, 0, None);
        while row < self.rows {
            let cell = self.first_cell(row) + column;
            path.push(cell);
            let (word, bit) = self.turn(row, column);
            let mut goes_down = tables.turns[word] >> bit & 1 == 1;
            if let Some(index) = visit.or_else(|| self.visits.usual(cell)) {
                goes_down = tables.visits[index as usize].1;
                visit = self.visits.all[index as usize].next[usize::from(goes_down)];
            }
            row += usize::from(goes_down);
            column += usize::from(!goes_down);
        }
        path
    }
}
