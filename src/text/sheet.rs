//! CSV and TSV, as spreadsheets save them. Maps, tables of things and baselines are all read through this.

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;

use csv::StringRecord;

use super::numbers::{decimal_parts, may_be_thousands, whole};
use super::workbook::{self, SheetName};
use crate::support::error::{Error, Result};
use crate::support::words::{list, plain_key};

pub struct Sheet {
    text: String,
    pub delimiter: u8,
    /// Which it is, if it is from a workbook.
    pub name: Option<SheetName>,
    /// The bytes of the file's text before `text`.
    skipped: usize,
}

/// One row of a sheet.
pub struct Record {
    /// From 1.
    pub line: usize,
    /// Where it starts in the file's text.
    pub start: usize,
    cells: StringRecord,
    has_decimal_commas: bool,
}

/// The delimiter that the most of the first lines have outside quotes. Commas lose a tie: they may be decimal.
pub fn delimiter(text: &[u8]) -> u8 {
    let lines = first_lines(text);
    let has =
        |line: &[u8], delimiter: &u8| line.split(|&byte| byte == b'"').step_by(2).any(|bare| bare.contains(delimiter));
    let lines_with = |delimiter: &u8| lines.iter().filter(|line| has(line, delimiter)).count();
    [b',', b';', b'\t'].into_iter().max_by_key(lines_with).filter(|best| lines_with(best) > 0).unwrap_or(b',')
}

/// The first hundred lines that hold anything. A cell in quotes stays in one line, whatever line ends it holds.
fn first_lines(text: &[u8]) -> Vec<&[u8]> {
    let mut is_quoted = false;
    let mut previous = b'\n';
    let ends_line = |&byte: &u8| {
        // A quote in the middle of a cell, as in `12" sword`, opens nothing.
        if byte == b'"' && (is_quoted || matches!(previous, b'"' | b',' | b';' | b'\t' | b'\r' | b'\n')) {
            is_quoted = !is_quoted;
        }
        previous = byte;
        !is_quoted && matches!(byte, b'\r' | b'\n')
    };
    text.split(ends_line).filter(|line| !line.is_empty()).take(100).collect()
}

impl Sheet {
    pub fn read(path: &Path) -> Result<Self> {
        super::read(path).map(Self::new)
    }

    /// The `wanted` sheet of a workbook, or else its first.
    pub fn read_from_workbook(path: &Path, wanted: Option<&str>) -> Result<Self> {
        let (text, name) = workbook::export(&super::read_bytes(path)?, wanted).map_err(|error| error.in_file(path))?;
        Ok(Self { name: Some(name), ..Self::new(text) })
    }

    pub fn new(mut text: String) -> Self {
        let length = text.len();
        // Excel's way of naming the delimiter.
        let delimiter = match *text.as_bytes() {
            [b's', b'e', b'p', b'=', delimiter, b'\r' | b'\n', ..] => {
                text.drain(..5);
                delimiter
            }
            _ => delimiter(text.as_bytes()),
        };
        Self { skipped: length - text.len(), text, delimiter, name: None }
    }

    /// Every row but those on lines of nothing but spaces.
    pub fn rows(&self) -> impl Iterator<Item = Result<Record>> {
        let mut builder = csv::ReaderBuilder::new();
        let mut reader =
            builder.has_headers(false).flexible(true).delimiter(self.delimiter).from_reader(self.text.as_bytes());
        let mut buffer = StringRecord::new();
        // The reader's own iterator would copy room for the widest row so far into every row.
        std::iter::from_fn(move || {
            loop {
                match reader.read_record(&mut buffer) {
                    Ok(false) => return None,
                    Ok(true) if buffer.len() == 1 && buffer[0].trim().is_empty() => {}
                    Ok(true) => return Some(Ok(self.record(fitted(&buffer)))),
                    Err(error) => return Some(Err(Error::invalid(format!("this is not a sheet: {error}")))),
                }
            }
        })
    }

    fn record(&self, cells: StringRecord) -> Record {
        // The reader gives the position of the line ends before the row, and not of the row itself.
        let (line, start) = cells.position().map_or((1, 0), |at| (at.line() as usize, at.byte() as usize));
        let line_ends = self.text.bytes().skip(start).take_while(|byte| matches!(byte, b'\r' | b'\n'));
        Record {
            line: line + line_ends.clone().filter(|&byte| byte == b'\n').count(),
            start: self.skipped + start + line_ends.count(),
            cells,
            has_decimal_commas: self.delimiter != b',',
        }
    }

    /// Whether more of its numbers have a decimal comma than a point. Without any, semicolons tell: spreadsheets
    /// write those where the comma is taken.
    pub fn prefers_decimal_commas(&self) -> bool {
        let mut commas = 0;
        let mut points = 0;
        for row in self.rows().flatten() {
            for (units, mark, places) in row.cells().filter_map(decimal_parts) {
                match mark {
                    _ if may_be_thousands(units, places) => {}
                    ',' => commas += 1,
                    _ => points += 1,
                }
            }
        }
        if commas == points { self.delimiter == b';' } else { commas > points }
    }

    /// Finds the header, the first row with all of the `needed` columns. Gives the place of each of `columns` in it,
    /// and the rows below it that hold anything.
    pub fn table<const N: usize>(
        &self,
        columns: [&str; N],
        needed: &[&str],
    ) -> Result<([Option<usize>; N], Vec<Record>)> {
        let mut rows = self.rows();
        while let Some(header) = rows.next().transpose()? {
            let places = |name| header.cells().enumerate().filter(move |(_, cell)| plain_key(cell) == name);
            if !needed.iter().all(|&name| places(name).next().is_some()) {
                continue;
            }
            if let Some(name) = columns.into_iter().find(|&name| places(name).count() > 1) {
                let error = Error::invalid(format!("two columns are called `{name}`"));
                return Err(error.fix("rename one of them").on_line(header.line));
            }
            let body: Vec<Record> =
                rows.filter(|row| !row.as_ref().is_ok_and(Record::is_blank)).collect::<Result<_>>()?;
            for row in &body {
                row.check_width(header.width()).map_err(|error| error.on_line(row.line))?;
            }
            return Ok((columns.map(|name| places(name).next().map(|(place, _)| place)), body));
        }
        let names = list(needed.iter().map(|name| format!("`{name}`")));
        Err(Error::invalid("the sheet has no header row").fix(format!("add one above the rows, with {names}")))
    }
}

/// A copy with no room to spare.
fn fitted(record: &StringRecord) -> StringRecord {
    let mut copy = StringRecord::with_capacity(record.as_slice().len(), record.len());
    copy.extend(record);
    copy.set_position(record.position().cloned());
    copy
}

/// Where a cell of the row at `start` stands, without the spaces round it; and how many delimiters a shorter row lacks.
pub fn cell_span(text: &str, delimiter: u8, start: usize, column: usize) -> (Range<usize>, usize) {
    let mut first = start;
    let mut end = text.len();
    let mut passed = 0;
    let mut is_quoted = false;
    for (at, byte) in text.bytes().enumerate().skip(start) {
        // Quotes count only in a cell that starts with one.
        is_quoted ^= byte == b'"' && text[first..].starts_with('"');
        if !is_quoted && byte == delimiter && passed < column {
            first = at + 1;
            passed += 1;
        } else if !is_quoted && (byte == delimiter || matches!(byte, b'\r' | b'\n')) {
            end = at;
            break;
        }
    }
    let first = if passed < column { end } else { end - text[first..end].trim_start().len() };
    (first..first + text[first..end].trim_end().len(), column - passed)
}

impl Record {
    pub fn width(&self) -> usize {
        self.cells.len()
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(str::trim)
    }

    /// Refuses a row that holds anything to the right of a header of this `width`.
    pub fn check_width(&self, width: usize) -> Result<()> {
        if self.cells().skip(width).all(str::is_empty) {
            return Ok(());
        }
        Err(Error::invalid("this row has more cells than the header")
            .fix("put text with a delimiter in it in \"quotes\""))
    }

    pub fn is_blank(&self) -> bool {
        self.cells().all(str::is_empty)
    }

    /// The cell in a column; nothing where the sheet or this row lacks it.
    pub fn cell(&self, column: Option<usize>) -> &str {
        column.and_then(|column| self.cells.get(column)).unwrap_or_default().trim()
    }

    /// The cell in a column, with a decimal comma in a whole number turned into a point.
    pub fn value(&self, column: Option<usize>) -> Cow<'_, str> {
        let cell = self.cell(column);
        if self.has_decimal_commas && cell.contains(',') {
            let with_point = cell.replace(',', ".");
            if whole(&with_point).is_some() {
                return Cow::Owned(with_point);
            }
        }
        Cow::Borrowed(cell)
    }
}
