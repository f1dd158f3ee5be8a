//! A table saved from a spreadsheet.

use std::sync::Arc;

use super::Table;
use super::files::TableFile;
use crate::load::common::columns::Columns;
use crate::load::common::record::Record;
use crate::load::toml::Source;
use crate::support::error::{Error, Place, Result};
use crate::support::words::count;
use crate::text::sheet::{self, Sheet};
use crate::text::workbook::check_calculated;

/// The header is the first row with a column of names, and rows above it are titles.
pub fn read(
    source: &Source,
    file: &TableFile,
    columns: &dyn Fn(Vec<String>, Option<usize>) -> Arc<Columns>,
) -> Result<Table> {
    let rows: Vec<sheet::Record> = Sheet::new(source.text.to_string())
        .rows()
        .filter(|row| !row.as_ref().is_ok_and(sheet::Record::is_blank))
        .collect::<Result<_>>()?;
    let as_header = |row: &sheet::Record| columns(row.cells().map(String::from).collect(), Some(row.line));
    let Some(top) = rows.iter().position(|row| as_header(row).find("name") != Ok(None)) else {
        if let [header, _] = &rows[..]
            && file.is_in_folder
        {
            let header = as_header(header);
            let mut records = records(&header, &rows[1..])?;
            records[0].name = file.record_name();
            return Ok((header, records));
        }
        let is_wide = |row: &&sheet::Record| row.cells().filter(|cell| !cell.is_empty()).count() > 1;
        let header = rows.iter().find(is_wide).or(rows.first()).map_or_else(|| columns(Vec::new(), None), as_header);
        return Err(no_names(&header, file));
    };
    let header = as_header(&rows[top]);
    let records = records(&header, &rows[top + 1..])?;
    Ok((header, records))
}

/// The error for a sheet without a column of names. `header` is its likeliest header.
fn no_names(header: &Columns, file: &TableFile) -> Error {
    let error = match header.headers.first() {
        Some(first) => header.missing("name", header.likely("name").or(Some(first))),
        None => header.blame(Error::invalid("the table is empty").fix("give it a header, with `name`")),
    };
    if header.sheet.is_none() || file.sheet.is_some() {
        return error;
    }
    let otherwise = error.remedy().unwrap_or_default();
    let remedy = format!("if the table is in another sheet, name that, as in \"game.xlsx#Monsters\"; or {otherwise}");
    error.fix(remedy)
}

/// Whether the text is plainly a sheet: it has several rows, which all have the same several cells.
pub fn has_columns(source: &Source) -> bool {
    let widths: Vec<usize> = Sheet::new(source.text.to_string()).rows().flatten().map(|row| row.width()).collect();
    widths.len() > 1 && widths.iter().all(|&width| width > 1 && width == widths[0])
}

fn records(header: &Arc<Columns>, rows: &[sheet::Record]) -> Result<Vec<Record>> {
    let name_column = header.find("name")?;
    let width = header.headers.len();
    let named_width = header.headers.iter().rposition(|header| !header.is_empty()).map_or(0, |last| last + 1);
    // People who type a table may leave out the empty cells at the end of every row.
    let most_are_full = 2 * rows.iter().filter(|row| row.width() < named_width).count() < rows.len();
    let mut records = Vec::with_capacity(rows.len());
    for row in rows {
        let cells = (0..width).map(|column| (column, row.value(Some(column)).into_owned()));
        let cells = cells.filter(|(_, text)| !text.is_empty()).collect();
        let place = Place { line: Some(row.line), ..header.place.clone() };
        let mut record = Record::new(header, cells, place, row.start);
        row.cell(name_column).clone_into(&mut record.name);
        record.fault = row.check_width(width).and_then(|()| check_words(&record)).err();
        if most_are_full && row.width() < named_width {
            let cells = count(row.width(), "cell", "cells");
            let cause =
                format!("this row has {cells} where the others have {named_width}, so some may have moved left");
            record.doubt = Some(Error::invalid(cause).fix("give it a cell for each column, even if that is empty"));
        }
        records.push(record);
    }
    Ok(records)
}

/// Any text may be a name or a key's colour, so nothing else would refuse a formula there that has no value.
fn check_words(record: &Record) -> Result<()> {
    if record.columns.is_mapped("drops") {
        record.cell("drops")?;
    }
    check_calculated(&record.name)
}
