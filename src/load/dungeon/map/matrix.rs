//! A map written as rows of numbers and names.

use super::drawing::{Drawing, cell_count};
use super::symbols::Symbols;
use crate::error::{Error, Result};
use crate::load::common::amount;
use crate::load::text::numbers::whole;
use crate::load::toml::Site;
use crate::load::toml::forms::Word;
use crate::words::count;

pub fn matrix(site: Site<'_>, rows: &[Vec<Word>], symbols: &mut Symbols<'_>) -> Result<Drawing> {
    let columns = rows.first().map_or(0, Vec::len);
    if let Some(row) = rows.iter().position(|row| row.len() != columns) {
        return Err(site.item(row).blame(ragged(row, rows[row].len(), columns)));
    }
    let cells = cell_count(rows.len(), columns).map_err(|error| site.blame(error))?;
    let mut drawing = Drawing::from_cells(columns, vec![0; cells]);
    for (row, words) in rows.iter().enumerate() {
        for (column, word) in words.iter().enumerate() {
            let cell = row * columns + column;
            match word {
                Word::Number(number) => amount(*number).map(|amount| drawing.map.cells[cell] = amount),
                Word::Text(text) => drawing.write(cell, text, symbols),
            }
            .map_err(|error| site.item(row).item(column).blame(error.about(format!("cell [{row}, {column}]"))))?;
        }
    }
    Ok(drawing)
}

pub fn ragged(row: usize, length: usize, wanted: usize) -> Error {
    Error::invalid(format!("the map is ragged: row {row} has {}, not {wanted}", count(length, "cell", "cells")))
        .fix("make every row the same length (rows count from 0)")
}

impl Drawing {
    /// Fills a cell of a matrix or a sheet from its text: a name, a number, or nothing for floor.
    pub(super) fn write(&mut self, cell: usize, text: &str, symbols: &mut Symbols<'_>) -> Result<()> {
        let text = text.trim();
        match whole(text) {
            Some(number) if !symbols.legend.has(text) => self.map.cells[cell] = amount(number)?,
            None if text.is_empty() => {}
            _ => self.draw(cell, text, symbols.meaning(text)?),
        }
        Ok(())
    }
}
