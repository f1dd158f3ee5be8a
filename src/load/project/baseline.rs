//! A stored `difficulty.csv`, perhaps saved again by a spreadsheet.

use std::path::Path;

use crate::result::columns::{COLUMNS, Column, FIRST_RELEASED, Role, with_role};
use crate::result::row::Row;
use crate::support::error::{Error, Result};
use crate::support::paths::{absolute, relative};
use crate::support::words::{quote, unguarded};
use crate::text::numbers::whole;
use crate::text::sheet::{Record, Sheet};

/// One row of a baseline.
#[derive(Clone, Debug)]
pub struct Stored {
    /// The columns that say which result it is. The others are empty.
    pub identity: Row,
    pub status: String,
    pub bound: Option<Figure>,
    pub margin: Option<Figure>,
    /// One for each of the columns that are compared.
    pub figures: Vec<Option<Figure>>,
}

/// A value as a cell shows it.
#[derive(Clone, Debug)]
pub struct Figure {
    pub text: String,
    /// Not a number where the column holds words.
    pub value: f64,
    /// The value, where it is written as a whole number in full.
    pub whole: Option<i64>,
    /// The size of the last digit that a spreadsheet would have kept.
    pub step: f64,
}

/// Reads a report. Where the levels have no project file, its files are named anew from the folder `here`.
pub fn read(path: &Path, here: Option<&Path>) -> Result<Vec<Stored>> {
    let needed: Vec<&str> = COLUMNS[..FIRST_RELEASED]
        .iter()
        .filter(|column| column.role != Role::Detail)
        .map(|column| column.key)
        .collect();
    let remedy = "use a difficulty.csv that `calibra report` wrote, with all of its columns";
    let table = Sheet::read(path)?.table(COLUMNS.map(|column| column.key), &needed);
    let (places, records) = table.map_err(|error| error.fix(remedy).in_file(path))?;
    let row = |record: &Record| stored(record, &places).map_err(|error| error.on_line(record.line).in_file(path));
    let mut rows: Vec<Stored> = records.iter().map(row).collect::<Result<_>>()?;
    if let Some(here) = here {
        name_files_from(here, path, &mut rows);
    }
    Ok(rows)
}

/// Whether the report at `path` plainly has no row of any but these `files`. Far quicker than reading it.
#[cfg(feature = "cli")]
pub fn is_only_of(path: &Path, files: &rustc_hash::FxHashSet<&str>) -> bool {
    let Ok(mut reader) = csv::Reader::from_path(path) else { return false };
    let mut record = csv::StringRecord::new();
    while let Ok(has_record) = reader.read_record(&mut record) {
        if !has_record {
            return true;
        }
        if !record.get(1).is_some_and(|file| files.contains(file)) {
            break;
        }
    }
    false
}

/// Without a project file, a report names files from where it was run. If that was not `here`, it is taken to be the
/// nearest folder above the report from which the names lead to files.
fn name_files_from(here: &Path, report: &Path, rows: &mut [Stored]) {
    let report = absolute(report);
    let leads_to_files = |folder: &Path| rows.iter().any(|row| folder.join(&row.identity.file).is_file());
    if leads_to_files(here) {
        return;
    }
    let Some(there) = report.ancestors().skip(1).find(|folder| leads_to_files(folder)) else { return };
    for row in rows {
        row.identity.file = relative(&there.join(&row.identity.file), here);
    }
}

/// A row of the sheet, to be read by the keys of the report's columns.
struct Cells<'a> {
    record: &'a Record,
    /// For each of the report's columns, where the sheet has it.
    places: &'a [Option<usize>],
}

impl Cells<'_> {
    fn get(&self, key: &str) -> &str {
        let column = COLUMNS.iter().position(|column| column.key == key);
        self.record.cell(column.and_then(|column| self.places[column]))
    }

    fn text(&self, key: &str) -> Option<String> {
        let text = unguarded(self.get(key));
        if text.is_empty() { None } else { Some(text.to_owned()) }
    }

    fn number(&self, key: &str, is_count: bool) -> Result<Option<Figure>> {
        let text = self.get(key);
        if text.is_empty() {
            return Ok(None);
        }
        figure(text, is_count).map(Some).ok_or_else(|| {
            Error::invalid(format!("{} is not a number", quote(text)))
                .fix("write the baseline again with `calibra report`")
        })
    }

    fn figure(&self, column: &Column) -> Result<Option<Figure>> {
        if !column.is_text() {
            return self.number(column.key, !column.is_chance());
        }
        let text = self.text(column.key);
        Ok(text.map(|text| Figure { text: text.to_lowercase(), value: f64::NAN, whole: None, step: 0.0 }))
    }
}

fn stored(record: &Record, places: &[Option<usize>]) -> Result<Stored> {
    let cells = Cells { record, places };
    let (Some(file), Some(status)) = (cells.text("file"), cells.text("status")) else {
        return Err(Error::invalid("this row has no `file` or no `status`, so it is not a result").fix("remove it"));
    };
    let identity = Row {
        file: file.replace('\\', "/"),
        level: cells.text("level").unwrap_or_default(),
        hero: cells.text("hero"),
        mode: cells.text("mode"),
        variant: cells.text("variant"),
        horizon: cells.number("horizon", true)?.map(|horizon| horizon.value as u32),
        ..Row::default()
    };
    let figures = with_role(Role::Figure).map(|column| cells.figure(column)).collect::<Result<_>>()?;
    let bound = cells.number("bound", true)?;
    Ok(Stored { identity, status: status.to_lowercase(), bound, margin: cells.number("margin", false)?, figures })
}

/// Reads decimal commas, exponents and percentages; and in a count, which has no fraction, groups of thousands.
fn figure(text: &str, is_count: bool) -> Option<Figure> {
    let plain = plainly_spelt(text, is_count);
    let (number, scale) = match plain.strip_suffix('%') {
        Some(percent) => (percent.trim(), 0.01),
        None => (plain.as_str(), 1.0),
    };
    let value = number.parse::<f64>().ok().filter(|value| value.is_finite())? * scale;
    let (mantissa, exponent) = match number.split_once('e') {
        Some((mantissa, exponent)) => (mantissa, exponent.parse::<i32>().ok()),
        None => (number, None),
    };
    let places = mantissa.split_once('.').map_or(0, |(_, places)| places.len().min(400) as i32);
    // A spreadsheet drops trailing zeros, but shows nine places in full, or five before an exponent.
    let step = match exponent {
        Some(exponent) => 10_f64.powi(exponent.saturating_sub(places.max(5))) * scale,
        None => (10_f64.powi(-places) * scale).min(1e-9),
    };
    let is_in_full = scale >= 1.0 && exponent.is_none();
    Some(Figure { text: text.to_owned(), value, whole: if is_in_full { whole(number) } else { None }, step })
}

/// A number in lower case, with a point for its decimals, or if it is a count without marks between its thousands.
fn plainly_spelt(text: &str, is_count: bool) -> String {
    let groups: Vec<&str> = text.split([',', '.', ' ', '\'', '\u{a0}', '\u{202f}']).collect();
    let is_thousands = |group: &&str| group.len() == 3 && group.bytes().all(|byte| byte.is_ascii_digit());
    let plain = if is_count && groups[1..].iter().all(is_thousands) { groups.concat() } else { text.replace(',', ".") };
    plain.to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_with_an_exponent_may_have_been_rounded() {
        for text in ["2E+12", "2e+12", "2,00001E+12"] {
            let Figure { whole, step, .. } = figure(text, true).unwrap();
            assert_eq!((whole, step.round() as i64), (None, 10_000_000), "{text}");
        }
    }
}
