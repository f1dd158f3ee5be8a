//! The row and column numbers round a floor of a dungeon. They count from 0, as messages do.

use maud::{Markup, html};

use super::blocks::{Blocks, UNIT};
use super::chart::round_step;

/// In pixels: the size of the numbers, the margins that hold them, and the least distance from one to the next.
const FONT: f64 = 11.0;
const LEFT: f64 = 36.0;
const TOP: f64 = 18.0;
const SPACING: f64 = 32.0;

pub struct Ruler<'a> {
    blocks: &'a Blocks<'a>,
    /// Units of the drawing to a pixel.
    pixel: f64,
}

impl<'a> Ruler<'a> {
    pub fn new(blocks: &'a Blocks<'a>) -> Self {
        let block = (520.0 / blocks.rows as f64).min(1040.0 / blocks.columns as f64).min(44.0);
        Self { blocks, pixel: UNIT as f64 / block }
    }

    /// The width of the floor with its margin.
    pub fn pixels(&self) -> f64 {
        LEFT + (self.blocks.columns * UNIT) as f64 / self.pixel
    }

    pub fn view_box(&self) -> String {
        let [left, top] = [LEFT, TOP].map(|margin| margin * self.pixel);
        let [width, height] = [self.blocks.columns, self.blocks.rows].map(|blocks| (blocks * UNIT) as f64);
        format!("{:.1} {:.1} {:.1} {:.1}", -left, -top, left + width, top + height)
    }

    pub fn render(&self) -> Markup {
        let cell = UNIT as f64 / self.blocks.side as f64;
        let step = round_step(SPACING * self.pixel / cell).max(1.0) as usize;
        let middle = |number: usize| format!("{:.1}", (number as f64 + 0.5) * cell);
        let units = |pixels: f64| format!("{:.1}", pixels * self.pixel);
        html! { g.ruler font-size=(units(FONT)) {
            @for column in (0..self.blocks.floor.columns).step_by(step) { text.column x=(middle(column)) y=(units(-TOP / 2.0)) { (column) } }
            @for row in (0..self.blocks.floor.rows).step_by(step) { text.row x=(units(-5.0)) y=(middle(row)) { (row) } }
        } }
    }
}
