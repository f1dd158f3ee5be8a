//! One floor of a dungeon, as squares to draw.

use std::collections::BTreeMap;
use std::fmt::Write;

use crate::dungeon::{Cell, Dungeon, Floor};

/// A larger floor is drawn in square blocks of cells.
const MOST_BLOCKS: usize = 100;
/// Units of the drawing to a block.
pub const UNIT: usize = 10;

/// The floor, cut into blocks of `side` × `side` cells.
pub struct Blocks<'a> {
    level: &'a Dungeon,
    pub floor: Floor,
    pub side: usize,
    pub rows: usize,
    pub columns: usize,
}

impl<'a> Blocks<'a> {
    pub fn new(level: &'a Dungeon, floor: Floor) -> Self {
        let side = floor.rows.max(floor.columns).div_ceil(MOST_BLOCKS);
        Self { level, floor, side, rows: floor.rows.div_ceil(side), columns: floor.columns.div_ceil(side) }
    }

    pub fn has(&self, cell: usize) -> bool {
        (self.floor.top..self.floor.top + self.floor.rows).contains(&self.level.map.position(cell)[0])
    }

    pub fn cells(&self) -> impl Iterator<Item = usize> {
        let (Floor { top, rows, columns }, width) = (self.floor, self.level.map.columns);
        (top..top + rows).flat_map(move |row| row * width..row * width + columns)
    }

    /// The middle of the block that holds a cell.
    pub fn centre(&self, cell: usize) -> (usize, usize) {
        let [row, column] = self.level.map.position(cell);
        let [row, column] = [row - self.floor.top, column].map(|along| along / self.side * UNIT + UNIT / 2);
        (column, row)
    }

    /// Each block's mean change to health, or nothing where it is mostly wall.
    fn means(&self) -> Vec<Option<f64>> {
        let map = &self.level.map;
        let mut sums = vec![(0_i64, 0_u32, 0_u32); self.rows * self.columns];
        for row in 0..self.floor.rows {
            for (block, (sum, floors, walls)) in
                sums[row / self.side * self.columns..][..self.columns].iter_mut().enumerate()
            {
                for cell in (block * self.side..self.floor.columns.min((block + 1) * self.side))
                    .map(|column| (self.floor.top + row) * map.columns + column)
                {
                    *(if map.cell(cell) == Cell::Wall { &mut *walls } else { &mut *floors }) += 1;
                    *sum += self.level.first_change(cell).unwrap_or(0);
                }
            }
        }
        sums.into_iter().map(|(sum, floors, walls)| (floors >= walls).then(|| sum as f64 / f64::from(floors))).collect()
    }

    /// An outline for each colour's class, made of the runs of that colour in each row.
    pub fn fills(&self) -> BTreeMap<String, String> {
        let means = self.means();
        let sizes = || means.iter().flatten().map(|mean| mean.abs());
        // Means of many cells lie close together, so there the shades span only what occurs.
        let (weakest, strongest) =
            (if self.side > 1 { sizes().fold(f64::MAX, f64::min) } else { 0.0 }, sizes().fold(0.0, f64::max));
        let shade = |mean: f64| ((mean.abs() - weakest) / (strongest - weakest) * 4.0).ceil().max(1.0);
        let class = |mean: &Option<f64>| match *mean {
            None => "wall".to_owned(),
            Some(0.0) => String::new(),
            Some(mean) => format!("{}{}", if mean < 0.0 { "d" } else { "h" }, shade(mean)),
        };
        let mut fills: BTreeMap<String, String> = BTreeMap::new();
        for (row, classes) in means.iter().map(class).collect::<Vec<_>>().chunks(self.columns).enumerate() {
            let mut column = 0;
            for run in classes.chunk_by(String::eq) {
                _ = write!(fills.entry(run[0].clone()).or_default(), "M{column} {row}h{0}v1h-{0}", run.len());
                column += run.len();
            }
        }
        fills.remove("");
        fills
    }

    /// The blocks in which the path starts, turns and ends.
    pub fn turns(&self, path: &[usize]) -> Vec<(usize, usize)> {
        let mut turns: Vec<(usize, usize)> = Vec::new();
        for point in path.iter().map(|&cell| self.centre(cell)) {
            let heading = |from: (usize, usize), to: (usize, usize)| (to.0.cmp(&from.0), to.1.cmp(&from.1));
            match turns[..] {
                [.., last] if last == point => {}
                [.., before, ref mut last] if heading(before, *last) == heading(*last, point) => *last = point,
                _ => turns.push(point),
            }
        }
        turns
    }
}
