//! A fast reader for a sheet that is a full rectangle of numbers and walls. It never holds the whole text, and gives
//! the same cells as the general reader in `sheet`.

use std::io::Read;
use std::path::Path;

use super::drawing::Drawing;
use super::legend::Legend;
use crate::dungeon::Cell;
use crate::support::error::{Error, Result};
use crate::text::fast::scan::{Blocks, Grammar, Rows, cells, previous};
use crate::text::numbers::{amount, whole};
use crate::text::sheet::delimiter;

/// Returns `None` for any other sheet, and leaves it to the general reader to say what is wrong.
pub fn read(reader: impl Read, legend: &Legend) -> Option<Drawing> {
    let mut grammar = PlainSheet { delimiter: b',', has_walls: !legend.has("#"), rows: Rows::default(), line_ends: 0 };
    let cells = cells(Blocks::new(reader, Path::new("")), &mut grammar).ok()?;
    if cells.is_empty() {
        return None;
    }
    grammar.rows.end(cells.len()).ok()?;
    Some(Drawing::from_cells(grammar.rows.columns, cells))
}

struct PlainSheet {
    delimiter: u8,
    has_walls: bool,
    rows: Rows,
    /// The line ends since the last cell.
    line_ends: usize,
}

fn not_plain() -> Error {
    Error::invalid("the sheet is not plain")
}

impl Grammar for PlainSheet {
    fn begin(&mut self, block: &[u8]) {
        self.delimiter = delimiter(block);
    }

    fn is_mark(&self, byte: u8) -> bool {
        byte == self.delimiter || byte == b'\n' || byte == b'\r'
    }

    fn is_separator(&self, byte: u8) -> bool {
        byte == self.delimiter
    }

    fn mark(&mut self, block: &[u8], at: usize, count: usize) -> Result<()> {
        if block[at] == self.delimiter || previous(block, at) == Some(self.delimiter) {
            return Err(not_plain());
        }
        self.line_ends += usize::from(block[at] == b'\n');
        self.rows.end(count).map_err(|_| not_plain())
    }

    fn word(&mut self, word: &[u8], count: usize) -> Result<i32> {
        // Two line ends between cells make a blank line inside the map.
        if std::mem::take(&mut self.line_ends) > 1 && count > 0 {
            return Err(not_plain());
        }
        match word {
            b"#" if self.has_walls => Ok(Cell::Wall.pack()),
            word => amount(str::from_utf8(word).ok().and_then(whole).ok_or_else(not_plain)?),
        }
    }
}
