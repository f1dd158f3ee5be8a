//! The cells of a sheet, from their stored values to CSV.

use calamine::{Data, ExcelDateTime};
use csv::{QuoteStyle, WriterBuilder};

use super::{address, size};
use crate::support::error::Result;
use crate::support::limits;

#[derive(Default)]
pub struct Grid {
    /// Those that hold anything, each with its row and column.
    cells: Vec<((usize, usize), String)>,
    rows: usize,
    columns: usize,
    bytes: u64,
}

impl Grid {
    /// Rows and columns count from 0.
    pub fn add(&mut self, row: usize, column: usize, value: &Data) -> Result<()> {
        let text = text(value);
        self.bytes += text.len() as u64;
        if self.bytes > limits::WORKBOOK_BYTES {
            return Err(size::too_many_bytes());
        }
        if text.trim().is_empty() {
            return Ok(());
        }
        self.rows = self.rows.max(row + 1);
        self.columns = self.columns.max(column + 1);
        if self.rows.saturating_mul(self.columns).max(self.cells.len()) as u64 > limits::WORKBOOK_CELLS {
            return Err(size::too_many_cells(&format!("with the cell {}, it is", address(row + 1, column))));
        }
        self.cells.push(((row, column), text));
        Ok(())
    }

    /// All text is in quotes, so that a semicolon in it is never taken for the delimiter.
    pub fn into_csv(mut self) -> String {
        const IN_MEMORY: &str = "writing to memory does not fail";
        self.cells.sort_by_key(|&(position, _)| position);
        self.cells.dedup_by_key(|&mut (position, _)| position);
        let mut cells = self.cells.into_iter().peekable();
        let mut csv = WriterBuilder::new().quote_style(QuoteStyle::NonNumeric).from_writer(Vec::new());
        for row in 0..self.rows {
            let texts = (0..self.columns).map(|column| {
                cells.next_if(|&(position, _)| position == (row, column)).map(|(_, text)| text).unwrap_or_default()
            });
            csv.write_record(texts).expect(IN_MEMORY);
        }
        String::from_utf8(csv.into_inner().expect(IN_MEMORY)).expect("it was written from text")
    }
}

/// A value on one line.
fn text(value: &Data) -> String {
    match value {
        Data::Empty => String::new(),
        Data::Int(number) => number.to_string(),
        Data::Float(number) => decimal(*number),
        Data::Bool(flag) => flag.to_string().to_uppercase(),
        Data::Error(error) => one_line(&error.to_string()),
        Data::DateTime(date) => date_or_time(date),
        Data::DateTimeIso(date) => one_line(&date.replace('T', " ")),
        // A time is stored as `PT02H05M00S`.
        Data::DurationIso(time) => one_line(&time.replace(['P', 'T', 'S'], "").replace(['H', 'M'], ":")),
        Data::String(text) => one_line(text),
    }
}

fn one_line(text: &str) -> String {
    text.replace("\r\n", " ").replace(char::is_control, " ")
}

/// Spreadsheets show fifteen digits, so that `=0.1 * 3 * 10` is 3 and not a little more.
fn decimal(number: f64) -> String {
    if number.fract() == 0.0 && number.abs() < 1e15 {
        return (number as i64).to_string();
    }
    format!("{number:.14e}").parse().unwrap_or(number).to_string()
}

fn date_or_time(value: &ExcelDateTime) -> String {
    /// The days from 1900 to the year 10000, where the dates of spreadsheets end.
    const LAST_DAY: f64 = 2_958_466.0;
    let days = value.as_f64();
    if value.is_duration() || !(1.0..LAST_DAY).contains(&days) {
        let minutes = (days * 24.0 * 60.0).round() as i64;
        return format!("{}:{:02}", minutes / 60, (minutes % 60).abs());
    }
    let (year, month, day, ..) = value.to_ymd_hms_milli();
    format!("{year}-{month:02}-{day:02}")
}
