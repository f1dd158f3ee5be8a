//! Rows as CSV, in which no text can run as a formula.

use std::borrow::Cow;

#[cfg(feature = "cli")]
use crate::rebalance::impact::Impact;
use crate::result::columns::COLUMNS;
use crate::result::row::Row;
use crate::support::words::{is_formula, printable};

pub fn header() -> String {
    COLUMNS.map(|column| column.key).join(",") + "\n"
}

/// A line for each row. `for_terminal` writes control characters as escapes.
pub fn lines(rows: &[Row], for_terminal: bool) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new().buffer_capacity(256).from_writer(Vec::with_capacity(160));
    for row in rows {
        let cells = COLUMNS.each_ref().map(|column| cell(column.text(row).unwrap_or_default(), for_terminal));
        writer.write_record(cells.iter().map(|cell| cell.as_bytes())).expect("memory takes any record");
    }
    writer.into_inner().expect("memory takes any record")
}

/// An impact's own three columns stand after this many of the report's. Those that the report gained later follow them.
#[cfg(feature = "cli")]
const BEFORE_IMPACT: usize = 19;

#[cfg(feature = "cli")]
pub fn impact_header() -> String {
    let mut keys = COLUMNS.map(|column| column.key).to_vec();
    keys.splice(BEFORE_IMPACT..BEFORE_IMPACT, ["without", "verdict", "change"]);
    keys.join(",") + "\n"
}

#[cfg(feature = "cli")]
pub fn impact_line(impact: &Impact) -> Vec<u8> {
    let mut cells: Vec<_> =
        COLUMNS.iter().map(|column| cell(column.text(&impact.row).unwrap_or_default(), true)).collect();
    // A number below 0 is no formula, and needs no guard.
    let change = impact.change().map(|change| change.to_string()).unwrap_or_default();
    let own = [cell(impact.without.as_str().into(), true), impact.verdict.as_str().into(), change.into()];
    cells.splice(BEFORE_IMPACT..BEFORE_IMPACT, own);
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(cells.iter().map(|cell| cell.as_bytes())).expect("memory takes any record");
    writer.into_inner().expect("memory takes any record")
}

/// A leading `'` keeps a spreadsheet from running the text as a formula.
fn cell(text: Cow<'_, str>, for_terminal: bool) -> Cow<'_, str> {
    let is_formula = is_formula(&text);
    let text = if for_terminal { printable(&text).into_owned().into() } else { text };
    if is_formula { format!("'{text}").into() } else { text }
}
