//! Rows as CSV.

use std::borrow::Cow;

use crate::columns::COLUMNS;
use crate::row::Row;
use crate::words::{is_formula, printable};

pub fn header() -> String {
    COLUMNS.map(|column| column.key).join(",") + "\n"
}

/// A line for each row, which no spreadsheet will run as a formula. `for_terminal` writes control characters as escapes.
pub fn lines(rows: &[Row], for_terminal: bool) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new().buffer_capacity(256).from_writer(Vec::with_capacity(160));
    for row in rows {
        let cells = COLUMNS.each_ref().map(|column| cell(column.text(row).unwrap_or_default(), for_terminal));
        writer.write_record(cells.iter().map(|cell| cell.as_bytes())).expect("memory takes any record");
    }
    writer.into_inner().expect("memory takes any record")
}

/// A row's line for a terminal, with more texts and a number after its columns.
#[cfg(feature = "cli")]
pub fn line_with(row: &Row, texts: &[&str], number: &str) -> Vec<u8> {
    let texts =
        COLUMNS.iter().map(|column| column.text(row).unwrap_or_default()).chain(texts.iter().map(|&text| text.into()));
    let mut writer = csv::Writer::from_writer(Vec::new());
    let cells = texts.map(|text| cell(text, true).into_owned()).chain([number.to_owned()]);
    writer.write_record(cells).expect("memory takes any record");
    writer.into_inner().expect("memory takes any record")
}

fn cell(text: Cow<'_, str>, for_terminal: bool) -> Cow<'_, str> {
    let is_formula = is_formula(&text);
    let text = if for_terminal { printable(&text).into_owned().into() } else { text };
    if is_formula { format!("'{text}").into() } else { text }
}
