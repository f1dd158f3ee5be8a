//! One floor of a dungeon as squares to draw, and the row and column numbers round it.

use std::collections::BTreeMap;
use std::fmt::Write;

use maud::{Markup, html};

use super::chart::round_step;
use crate::dungeon::{Cell, Dungeon, Floor};

/// A larger floor is drawn in square blocks of cells.
const MOST_BLOCKS: usize = 100;
/// Units of the drawing to a block.
pub const UNIT: usize = 10;

/// A column and a row, in units of the drawing.
pub type Centre = (usize, usize);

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
        let Floor { top, rows, columns } = self.floor;
        let width = self.level.map.columns;
        (top..top + rows).flat_map(move |row| row * width..row * width + columns)
    }

    /// The middle of the block that holds a cell.
    pub fn centre(&self, cell: usize) -> Centre {
        let [row, column] = self.level.map.position(cell);
        let middle = |along: usize| along / self.side * UNIT + UNIT / 2;
        (middle(column), middle(row - self.floor.top))
    }

    /// Each block's mean change to health, or `None` where it is mostly wall.
    fn means(&self) -> Vec<Option<f64>> {
        let map = &self.level.map;
        let mut tallies = vec![Tally::default(); self.rows * self.columns];
        for row in 0..self.floor.rows {
            let first_cell = (self.floor.top + row) * map.columns;
            let row_of_blocks = &mut tallies[row / self.side * self.columns..][..self.columns];
            for (block, tally) in row_of_blocks.iter_mut().enumerate() {
                for column in block * self.side..self.floor.columns.min((block + 1) * self.side) {
                    if map.cell(first_cell + column) == Cell::Wall {
                        tally.walls += 1;
                    } else {
                        tally.floors += 1;
                    }
                    tally.change += self.level.first_change(first_cell + column).unwrap_or(0);
                }
            }
        }
        tallies.into_iter().map(Tally::mean).collect()
    }

    /// Each block's style class: `wall`, `d1` to `d4` for damage, `h1` to `h4` for healing, or an empty one.
    fn classes(&self) -> Vec<String> {
        let means = self.means();
        let sizes = means.iter().flatten().map(|mean| mean.abs());
        // Means of many cells lie close together, so there the shades span only what occurs.
        let weakest = if self.side > 1 { sizes.clone().fold(f64::MAX, f64::min) } else { 0.0 };
        let strongest = sizes.fold(0.0, f64::max);
        let shade = |mean: f64| ((mean.abs() - weakest) / (strongest - weakest) * 4.0).ceil().max(1.0);
        let class = |mean: Option<f64>| match mean {
            None => "wall".to_owned(),
            Some(0.0) => String::new(),
            Some(mean) if mean < 0.0 => format!("d{}", shade(mean)),
            Some(mean) => format!("h{}", shade(mean)),
        };
        means.into_iter().map(class).collect()
    }

    /// An outline for each style class, made of the runs of that class in each row.
    pub fn fills(&self) -> BTreeMap<String, String> {
        let mut fills: BTreeMap<String, String> = BTreeMap::new();
        for (row, classes) in self.classes().chunks(self.columns).enumerate() {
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
    pub fn turns(&self, path: &[usize]) -> Vec<Centre> {
        let heading = |from: Centre, to: Centre| (to.0.cmp(&from.0), to.1.cmp(&from.1));
        let mut turns: Vec<Centre> = Vec::new();
        for point in path.iter().map(|&cell| self.centre(cell)) {
            match turns[..] {
                [.., last] if last == point => {}
                [.., before, ref mut last] if heading(before, *last) == heading(*last, point) => *last = point,
                _ => turns.push(point),
            }
        }
        turns
    }
}

/// What the cells of one block add up to.
#[derive(Clone, Copy, Default)]
struct Tally {
    change: i64,
    floors: u32,
    walls: u32,
}

impl Tally {
    fn mean(self) -> Option<f64> {
        if self.floors >= self.walls { Some(self.change as f64 / f64::from(self.floors)) } else { None }
    }
}

/// The row and column numbers round a floor. They count from 0, as messages do.
pub struct Ruler<'a> {
    blocks: &'a Blocks<'a>,
    /// Units of the drawing to a pixel.
    pixel: f64,
}

impl<'a> Ruler<'a> {
    // In pixels: the size of the numbers, the margins that hold them, and the least distance from one to the next.
    const FONT: f64 = 11.0;
    const LEFT: f64 = 36.0;
    const TOP: f64 = 18.0;
    const SPACING: f64 = 32.0;

    pub fn new(blocks: &'a Blocks<'a>) -> Self {
        let pixels_to_a_block = (520.0 / blocks.rows as f64).min(1040.0 / blocks.columns as f64).min(44.0);
        Self { blocks, pixel: UNIT as f64 / pixels_to_a_block }
    }

    /// The width of the floor with its margin.
    pub fn pixels(&self) -> f64 {
        Self::LEFT + (self.blocks.columns * UNIT) as f64 / self.pixel
    }

    pub fn view_box(&self) -> String {
        let left = Self::LEFT * self.pixel;
        let top = Self::TOP * self.pixel;
        let width = (self.blocks.columns * UNIT) as f64;
        let height = (self.blocks.rows * UNIT) as f64;
        format!("{:.1} {:.1} {:.1} {:.1}", -left, -top, left + width, top + height)
    }

    pub fn render(&self) -> Markup {
        let cell = UNIT as f64 / self.blocks.side as f64;
        let step = round_step(Self::SPACING * self.pixel / cell).max(1.0) as usize;
        let middle = |number: usize| format!("{:.1}", (number as f64 + 0.5) * cell);
        let units = |pixels: f64| format!("{:.1}", pixels * self.pixel);
        html! { g.ruler font-size=(units(Self::FONT)) {
            @for column in (0..self.blocks.floor.columns).step_by(step) {
                text.column x=(middle(column)) y=(units(-Self::TOP / 2.0)) { (column) }
            }
            @for row in (0..self.blocks.floor.rows).step_by(step) { text.row x=(units(-5.0)) y=(middle(row)) { (row) } }
        } }
    }
}
