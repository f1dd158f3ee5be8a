//! A table saved from a spreadsheet.

use std::sync::Arc;

use crate::error::{Error, Place, Result};
use crate::load::common::record::{Columns, Record};
use crate::load::text::sheet::{self, Sheet};
use crate::load::toml::Source;
use crate::words::count;

/// The header is the first row with a column of names, and rows above it are titles.
pub fn read(
    source: &Source,
    columns: &dyn Fn(Vec<String>, Option<usize>) -> Arc<Columns>,
) -> Result<(Arc<Columns>, Vec<Record>)> {
    let rows: Vec<sheet::Record> = Sheet::new(source.text.to_string())
        .rows()
        .filter(|row| !row.as_ref().is_ok_and(sheet::Record::is_blank))
        .collect::<Result<_>>()?;
    let as_header = |row: &sheet::Record| columns(row.cells().map(String::from).collect(), Some(row.line));
    let Some(top) = rows.iter().position(|row| as_header(row).find("name") != Ok(None)) else {
        let is_wide = |row: &&sheet::Record| row.cells().filter(|cell| !cell.is_empty()).count() > 1;
        let header = rows.iter().find(is_wide).or(rows.first()).map(as_header);
        let header = header.ok_or_else(|| Error::invalid("the table is empty").fix("give it a header, with `name`"))?;
        return Err(header.missing("name", header.likely("name").or(header.headers.first().map(String::as_str))));
    };
    let header = as_header(&rows[top]);
    let (names, width) = (header.find("name")?, header.headers.len());
    let body = &rows[top + 1..];
    let named_width = header.headers.iter().rposition(|header| !header.is_empty()).map_or(0, |last| last + 1);
    let is_short = |row: &sheet::Record| row.width() < named_width;
    // People who type a table may leave out the empty cells at the end of every row.
    let most_are_full = 2 * body.iter().filter(|row| is_short(row)).count() < body.len();
    let record = |row: &sheet::Record| {
        let cells = (0..width).map(|column| (column, row.value(Some(column)).into_owned()));
        let fault = row.cells().skip(width).any(|cell| !cell.is_empty()).then(|| {
            Error::invalid("this row has more cells than the header")
                .fix("put text with a delimiter in it in \"quotes\"")
        });
        let doubt = (most_are_full && is_short(row)).then(|| {
            let cells = count(row.width(), "cell", "cells");
            Error::invalid(format!(
                "this row has {cells} where the others have {named_width}, so some may have moved left"
            ))
            .fix("give it a cell for each column, even if that is empty")
        });
        Record {
            name: row.cell(names).to_owned(),
            columns: header.clone(),
            cells: cells.filter(|(_, text)| !text.is_empty()).collect(),
            place: Place { line: Some(row.line), ..header.place.clone() },
            start: row.start,
            fault,
            doubt,
        }
    };
    let records = body.iter().map(record).collect();
    Ok((header, records))
}
