//! A named row of one of the game's own tables.

use std::sync::Arc;

use super::columns::{Cells, Columns, is_dash};
use crate::support::error::{Error, Place, Result};
use crate::support::words::{column_key, quote};
use crate::text::workbook::check_calculated;

#[derive(Clone, Debug)]
pub struct Record {
    pub name: String,
    pub columns: Arc<Columns>,
    pub cells: Cells,
    pub place: Place,
    /// Where it starts in its file's text.
    pub start: usize,
    /// The columns in which it has a fraction where other rows have dice, so that it is taken for a date.
    pub dates: Vec<usize>,
    /// Why none of its cells can be trusted.
    pub fault: Option<Error>,
    /// Why its cells, which are still read, may not be what was meant.
    pub doubt: Option<Error>,
}

impl Record {
    /// A row that has these written `cells`, and no name yet.
    pub fn new(columns: &Arc<Columns>, mut cells: Cells, place: Place, start: usize) -> Self {
        columns.derive(&mut cells);
        let columns = columns.clone();
        Self { name: String::new(), columns, cells, place, start, dates: Vec::new(), fault: None, doubt: None }
    }

    /// What stands in a column, unless that is nothing.
    pub fn text(&self, column: usize) -> Option<&str> {
        self.cells.iter().find(|(at, _)| *at == column).map(|(_, text)| text.as_str())
    }

    /// The cell of `key`, unless it is empty or there is no such column.
    pub fn cell(&self, key: &str) -> Result<Option<&str>> {
        let Some(column) = self.columns.find(key)? else { return Ok(None) };
        let text = self.text(column);
        let checked = text.map_or_else(|| self.check_empty(key, column), check_calculated);
        checked.map_err(|error| self.blame_cell(key, error.about(quote(key))))?;
        Ok(text.filter(|text| !is_dash(text)))
    }

    /// Refuses a range that is empty only because its ends are unfit.
    fn check_empty(&self, key: &str, column: usize) -> Result<()> {
        let ends = self.columns.origins(column, &self.cells);
        let &[low, high] = &ends[..] else { return Ok(()) };
        if low.is_none() && high.is_none() {
            return Ok(());
        }
        for (_, text) in ends.iter().flatten() {
            check_calculated(text)?;
        }
        let [low, high] = [low, high].map(|end| end.map_or_else(|| "nothing".to_owned(), |(_, text)| quote(text)));
        let mapped = self.columns.mapped().filter(|(own, _)| *own == column_key(key));
        let headers: Vec<String> = mapped.flat_map(|(_, headers)| headers).map(|header| quote(header)).collect();
        Err(Error::invalid(format!("there is no range from {low} to {high}"))
            .fix(format!("give {} whole numbers from 0 up, the lesser first", headers.join(" and "))))
    }

    /// The written columns that `key` is read from in this row: one, or the two of a range.
    pub fn origins(&self, key: &str) -> Vec<usize> {
        match self.columns.find(key) {
            Ok(Some(column)) if column < self.columns.headers.len() => vec![column],
            Ok(Some(column)) => {
                self.columns.origins(column, &self.cells).into_iter().flatten().map(|(at, _)| *at).collect()
            }
            Ok(None) | Err(_) => Vec::new(),
        }
    }

    /// Whether a fraction under `key` is taken for a date.
    pub fn has_date_under(&self, key: &str) -> bool {
        !self.dates.is_empty() && self.columns.find(key).ok().flatten().is_some_and(|at| self.dates.contains(&at))
    }

    /// Its place, with its sheet if it is in a workbook.
    pub fn location(&self) -> String {
        match &self.columns.sheet {
            Some(sheet) => format!("{} ({sheet})", self.place),
            None => self.place.to_string(),
        }
    }

    /// Points `error` at this row, and names the row unless the error is about another place.
    pub fn blame(&self, error: Error) -> Error {
        self.blame_column(None, error)
    }

    /// The same for an error about the cell of `key`, which is named too if it is in a workbook.
    pub fn blame_cell(&self, key: &str, error: Error) -> Error {
        self.blame_column(self.origins(key).first().copied(), error)
    }

    fn blame_column(&self, column: Option<usize>, mut error: Error) -> Error {
        if error.file().is_some() {
            return error;
        }
        if !self.name.is_empty() {
            error = error.about(quote(&self.name));
        }
        if let (Some(sheet), Some(line)) = (&self.columns.sheet, self.place.line) {
            error = error.about(column.map_or_else(|| format!("{sheet}, row {line}"), |at| sheet.cell(line, at)));
        }
        error.at(self.place.clone())
    }
}
