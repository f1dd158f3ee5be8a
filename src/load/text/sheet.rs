//! CSV and TSV, as spreadsheets save them. Maps, tables of things and baselines are all read through this.

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;

use csv::StringRecord;

use super::numbers::whole;
use crate::error::{Error, Result};
use crate::words::{is_minus, list, plain_key};

pub struct Sheet {
    text: String,
    pub delimiter: u8,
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
    let lines = || text.split(|&byte| byte == b'\n' || byte == b'\r').filter(|line| !line.is_empty()).take(100);
    let has =
        |line: &[u8], delimiter: &u8| line.split(|&byte| byte == b'"').step_by(2).any(|bare| bare.contains(delimiter));
    let lines_with = |delimiter: &u8| lines().filter(|line| has(line, delimiter)).count();
    [b',', b';', b'\t'].into_iter().max_by_key(lines_with).filter(|best| lines_with(best) > 0).unwrap_or(b',')
}

impl Sheet {
    pub fn read(path: &Path) -> Result<Self> {
        super::file::read(path).map(Self::new)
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
        Self { skipped: length - text.len(), text, delimiter }
    }

    /// Every row but those on lines of nothing but spaces.
    pub fn rows(&self) -> impl Iterator<Item = Result<Record>> {
        let mut builder = csv::ReaderBuilder::new();
        let mut reader =
            builder.has_headers(false).flexible(true).delimiter(self.delimiter).from_reader(self.text.as_bytes());
        let is_spaces = |cells: &StringRecord| cells.len() == 1 && cells[0].trim().is_empty();
        let mut buffer = StringRecord::new();
        // The reader's own iterator would copy room for the widest row so far into every row.
        let next = move || reader.read_record(&mut buffer).map(|is_read| is_read.then(|| fitted(&buffer))).transpose();
        std::iter::from_fn(next).filter(move |cells| !cells.as_ref().is_ok_and(is_spaces)).map(|cells| {
            let cells = cells.map_err(|error| Error::invalid(format!("this is not a sheet: {error}")))?;
            // A record's position is that of the line ends before it.
            let (line, start) = cells.position().map_or((1, 0), |at| (at.line() as usize, at.byte() as usize));
            let line_ends = self.text.bytes().skip(start).take_while(|byte| matches!(byte, b'\r' | b'\n'));
            let line = line + line_ends.clone().filter(|&byte| byte == b'\n').count();
            Ok(Record {
                line,
                start: self.skipped + start + line_ends.count(),
                cells,
                has_decimal_commas: self.delimiter != b',',
            })
        })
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
            if let Some(row) = body.iter().find(|row| row.cells().skip(header.width()).any(|cell| !cell.is_empty())) {
                let error = Error::invalid("this row has more cells than the header");
                return Err(error.fix("put text with a delimiter in it in \"quotes\"").on_line(row.line));
            }
            return Ok((columns.map(|name| places(name).next().map(|(place, _)| place)), body));
        }
        let names = list(needed.iter().map(|name| format!("`{name}`")));
        Err(Error::invalid("the sheet has no header row").fix(format!("add one above the rows, with {names}")))
    }
}

/// The units, the point or comma, and the places of a number such as `-1,25`.
pub fn decimal_parts(text: &str) -> Option<(&str, char, &str)> {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let (units, places) = text.split_once(['.', ','])?;
    let mark = if text.contains(',') { ',' } else { '.' };
    (is_digits(units.trim_start_matches(is_minus)) && is_digits(places)).then_some((units, mark, places))
}

fn may_be_thousands(units: &str, places: &str) -> bool {
    places.len() == 3 && units.trim_start_matches(is_minus) != "0"
}

/// A number that has decimals, as a sheet of decimal commas must have it to be read back.
pub fn with_decimal_comma(text: &str) -> Option<String> {
    let (units, _, places) = decimal_parts(text)?;
    Some(match places.trim_end_matches('0') {
        "" => units.to_owned(),
        places if may_be_thousands(units, places) => format!("{units},{places}0"),
        places => format!("{units},{places}"),
    })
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
    let (mut first, mut end, mut passed, mut is_quoted) = (start, text.len(), 0, false);
    for (at, byte) in text.bytes().enumerate().skip(start) {
        // Quotes count only in a cell that starts with one.
        is_quoted ^= byte == b'"' && text[first..].starts_with('"');
        if !is_quoted && byte == delimiter && passed < column {
            (first, passed) = (at + 1, passed + 1);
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
        let pointed = (self.has_decimal_commas && cell.contains(',')).then(|| cell.replace(',', "."));
        pointed.filter(|pointed| whole(pointed).is_some()).map_or(cell.into(), Cow::Owned)
    }
}
