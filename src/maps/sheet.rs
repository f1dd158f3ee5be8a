//! Reads a map that was saved from a spreadsheet, or is a sheet of a workbook.

use std::ops::Range;
use std::path::Path;

use super::drawing::{Drawing, ragged};
use super::file::ReadOptions;
use super::legend::Legend;
use super::plain_sheet;
use super::symbols::Symbols;
use crate::dungeon::Cell;
use crate::support::error::{Error, Result};
use crate::support::lint::Lint;
use crate::support::words::{near, quote};
use crate::text::numbers::whole;
use crate::text::sheet::{Record, Sheet};
use crate::text::{self, workbook};

/// The part of a sheet that holds the map.
#[derive(Default)]
struct Region {
    rows: Range<usize>,
    columns: Range<usize>,
}

pub fn read(
    path: &Path,
    symbols: &mut Symbols<'_>,
    options: &ReadOptions,
    warnings: &mut Vec<Error>,
) -> Result<Drawing> {
    let has_labels = options.labels == Some(true);
    let drawing = if !has_labels && let Some(drawing) = read_plain(path, symbols.legend)? {
        drawing
    } else {
        let sheet = open(path, options.sheet.as_deref())?;
        let mut warn = |warning: Error| warnings.push(about_sheet(&sheet, warning).in_file(path));
        let drawing = read_any(&sheet, symbols, has_labels, &mut warn)?;
        if let Some(warning) = number_as_thing(symbols) {
            warn(warning);
        }
        drawing
    };
    if options.labels.is_none() {
        check_for_labels(&drawing)?;
    }
    Ok(drawing)
}

/// What the fast reader makes of the file, if it can read it.
fn read_plain(path: &Path, legend: &Legend) -> Result<Option<Drawing>> {
    let (file, bytes) = text::open(path)?;
    // The fast reader takes every number for an amount, so no name may be a number. With more names than the file has
    // bytes, checking that would take longer than the general reader does.
    let may_be_plain = !workbook::has_ending(path)
        && legend.size() as u64 <= bytes
        && legend.names().all(|name| whole(name).is_none());
    Ok(if may_be_plain { plain_sheet::read(file, legend) } else { None })
}

fn open(path: &Path, sheet: Option<&str>) -> Result<Sheet> {
    if workbook::has_ending(path) { Sheet::read_from_workbook(path, sheet) } else { Sheet::read(path) }
}

/// Names the sheet, if it is one of a workbook.
fn about_sheet(sheet: &Sheet, error: Error) -> Error {
    match &sheet.name {
        Some(name) => error.about(name),
        None => error,
    }
}

/// Tells `see` of each filled cell and its place.
#[cfg(feature = "cli")]
pub fn each_symbol(path: &Path, sheet: Option<&str>, see: &mut dyn FnMut(&str, [usize; 2])) -> Result<()> {
    let sheet = open(path, sheet)?;
    let Region { rows, columns } = filled_region(&sheet, &Legend::default(), &mut drop)?;
    for (index, row) in sheet.rows().skip(rows.start).take(rows.len()).enumerate() {
        for (column, text) in row?.cells().skip(columns.start).enumerate() {
            if !text.is_empty() {
                see(text, [index, column]);
            }
        }
    }
    Ok(())
}

/// The general reader. A title and blank rows and columns may lie round the map, and empty cells are floor.
fn read_any(
    sheet: &Sheet,
    symbols: &mut Symbols<'_>,
    has_labels: bool,
    warn: &mut dyn FnMut(Error),
) -> Result<Drawing> {
    let mut region = filled_region(sheet, symbols.legend, warn)?;
    if has_labels {
        region = without_labels(sheet, region).map_err(|error| about_sheet(sheet, error))?;
    }
    let Region { rows, columns } = region;
    let drawing = Drawing::filled(rows.len(), columns.len(), Cell::Amount(0));
    let mut drawing = drawing.map_err(|error| about_sheet(sheet, error))?;
    let mut doubts = DoubtfulLines::new(symbols.legend);
    for (index, row) in sheet.rows().skip(rows.start).take(rows.len()).enumerate() {
        let row = row?;
        doubts.look_at(&row);
        if row.width() < columns.end {
            return Err(ragged(index, row.width().saturating_sub(columns.start), columns.len()).on_line(row.line));
        }
        for (column, place) in columns.clone().enumerate() {
            let locate = |error: Error| match &sheet.name {
                Some(name) => error.about(name.cell(row.line, place)).on_line(row.line),
                None => error.about(format!("cell [{index}, {column}]")).on_line(row.line),
            };
            let text = row.value(Some(place));
            workbook::check_calculated(&text).map_err(locate)?;
            symbols.fill(&mut drawing, index * columns.len() + column, &text).map_err(locate)?;
        }
    }
    doubts.report(warn);
    Ok(drawing)
}

/// Finds the lines of a sheet that could be meant in another way than they are read.
struct DoubtfulLines {
    /// Whether the legend has tile numbers and does not say what -1 is. Editors export -1 for a cell with no tile.
    doubts_minus_one: bool,
    /// The line after the last row so far.
    next_line: Option<usize>,
    first_blank: Option<usize>,
    first_minus_one: Option<usize>,
}

impl DoubtfulLines {
    fn new(legend: &Legend) -> Self {
        let doubts_minus_one = legend.keys().any(|key| whole(key).is_some()) && !legend.has("-1");
        Self { doubts_minus_one, next_line: None, first_blank: None, first_minus_one: None }
    }

    fn look_at(&mut self, row: &Record) {
        if self.first_blank.is_none() && self.next_line.is_some_and(|next| row.line > next) {
            self.first_blank = self.next_line;
        }
        let line_breaks: usize = row.cells().map(|cell| cell.matches('\n').count()).sum();
        self.next_line = Some(row.line + line_breaks + 1);
        if self.doubts_minus_one && self.first_minus_one.is_none() && row.cells().any(|cell| cell == "-1") {
            self.first_minus_one = Some(row.line);
        }
    }

    fn report(self, warn: &mut dyn FnMut(Error)) {
        if let Some(line) = self.first_blank {
            let cause = "this line inside the map is blank, and was left out";
            let remedy = "remove it, or put a 0 in each of its cells if it is a row of floor";
            warn(Error::invalid(cause).linted(Lint::AmbiguousMap).fix(remedy).on_line(line));
        }
        if let Some(line) = self.first_minus_one {
            let cause = "`-1` was read as 1 damage, but in a sheet of tile numbers it means no tile";
            let remedy = "add -1 = \"floor\" to [legend], or -1 = -1 if it is damage";
            warn(Error::invalid(cause).linted(Lint::AmbiguousMap).fix(remedy).on_line(line));
        }
    }
}

/// A warning, if a number in the sheet was taken for the thing with that name.
fn number_as_thing(symbols: &Symbols<'_>) -> Option<Error> {
    let number = symbols.names().find(|&name| whole(name).is_some() && symbols.legend.entry(name).is_none())?;
    let warning = Error::invalid(format!("cells that hold {} are the thing with that name", quote(number)));
    Some(warning.linted(Lint::AmbiguousMap).fix("say in the legend what the number means, or rename the thing"))
}

/// The rows and columns from the first filled cell to the last. Titles above them are left out with a warning.
fn filled_region(sheet: &Sheet, legend: &Legend, warn: &mut dyn FnMut(Error)) -> Result<Region> {
    let mut region: Option<Region> = None;
    for (index, row) in sheet.rows().enumerate() {
        let row = row?;
        let mut filled = row.cells().enumerate().filter(|(_, cell)| !cell.is_empty()).map(|(column, _)| column);
        let Some(first) = filled.next() else { continue };
        let last = filled.last().unwrap_or(first);
        if let Some(Region { rows, columns }) = &mut region {
            rows.end = index + 1;
            *columns = columns.start.min(first)..columns.end.max(last + 1);
        } else if is_title(&row, legend) {
            let cause = format!("took {} for a title", quote(row.cell(Some(first))));
            let remedy = "if it is a cell of the map, add it to [legend]";
            warn(Error::invalid(cause).linted(Lint::IgnoredInMap).fix(remedy).on_line(row.line));
        } else {
            region = Some(Region { rows: index..index + 1, columns: first..last + 1 });
        }
    }
    Ok(region.unwrap_or_default())
}

/// Whether a row holds one or two captions and nothing else.
fn is_title(row: &Record, legend: &Legend) -> bool {
    let filled: Vec<&str> = row.cells().filter(|cell| !cell.is_empty()).take(3).collect();
    filled.len() < 3 && filled.into_iter().all(|text| is_caption(text, legend))
}

/// Whether `text` has at least three letters, and is neither a name in the legend nor a misspelling of one.
fn is_caption(text: &str, legend: &Legend) -> bool {
    if text.chars().filter(|c| c.is_alphabetic()).count() < 3 {
        return false;
    }
    if text.len() >= 200 {
        return true;
    }
    let is_close = |name: &&str| {
        name.len().abs_diff(text.len()) <= 8
            && strsim::damerau_levenshtein(&name.to_lowercase(), &text.to_lowercase()) <= 2
    };
    !legend.has(text) && near(text, legend.names().filter(is_close)).is_empty()
}

/// Fails if the first row or column of a map looks like numbered labels.
fn check_for_labels(drawing: &Drawing) -> Result<()> {
    let map = &drawing.map;
    let number = |cell: &i32| Some(i64::from(*cell));
    let top = map.cells[..map.columns].iter().map(number);
    let left = map.cells.iter().step_by(map.columns).map(number);
    let which = if map.rows() > 1 && counts_up(top, 3) {
        "row"
    } else if map.columns > 1 && counts_up(left, 3) {
        "column"
    } else {
        return Ok(());
    };
    Err(Error::invalid(format!("the map's first {which} counts up, so it may be a numbered header and not cells"))
        .fix("in the level, add map_labels = true to leave it out, or map_labels = false if those are cells"))
}

/// The region without its first row, its first column or both, whichever count up.
fn without_labels(sheet: &Sheet, mut region: Region) -> Result<Region> {
    let number = |row: &Record, column| whole(&row.value(Some(column)));
    let mut top = Vec::new();
    let mut left = Vec::new();
    for row in sheet.rows().skip(region.rows.start).take(region.rows.len()) {
        let row = row?;
        if left.is_empty() {
            top = region.columns.clone().map(|column| number(&row, column)).collect();
        }
        left.push(number(&row, region.columns.start));
    }
    let has_top_labels = are_labels(&top);
    let has_left_labels = are_labels(&left);
    if !has_top_labels && !has_left_labels {
        let cause = "neither the first row nor the first column counts up";
        return Err(Error::invalid(cause).fix("remove `map_labels`"));
    }
    region.rows.start += usize::from(has_top_labels);
    region.columns.start += usize::from(has_left_labels);
    Ok(region)
}

/// Whether a row or a column counts up. Its first cell is the corner, which may hold anything.
fn are_labels(numbers: &[Option<i64>]) -> bool {
    if numbers.len() < 2 {
        return false;
    }
    let with_empty_corner = [Some(0)].into_iter().chain(numbers[1..].iter().copied());
    counts_up(numbers.iter().copied(), 2) || counts_up(with_empty_corner, 2)
}

/// Whether these are at least `shortest` numbers in a row from 0 or 1. An empty corner, which reads as 0, may come
/// first.
fn counts_up(mut numbers: impl Iterator<Item = Option<i64>> + Clone, shortest: usize) -> bool {
    if is_sequence(numbers.clone(), shortest) {
        return true;
    }
    numbers.next() == Some(Some(0)) && is_sequence(numbers, shortest)
}

fn is_sequence(numbers: impl Iterator<Item = Option<i64>> + Clone, shortest: usize) -> bool {
    let Some(Some(first @ 0..=1)) = numbers.clone().next() else { return false };
    let is_long_enough = numbers.clone().nth(shortest - 1).is_some();
    is_long_enough && numbers.zip(first..).all(|(number, wanted)| number == Some(wanted))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn read_generally(text: &str) -> Result<crate::dungeon::Map> {
        let mut warnings = Vec::new();
        let drawing =
            read_any(&Sheet::new(text.to_owned()), &mut Symbols::new(&Legend::default()), false, &mut |warning| {
                warnings.push(warning);
            })?;
        warnings.pop().map_or(Ok(drawing.map), Err)
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(500))]

        #[test]
        fn the_fast_twin_agrees_whenever_it_answers(
            cells in prop::collection::vec(prop_oneof![300 => " ?-?[0-9]{1,9}|#", 1 => "[0-9,;\t\r\n\" .+−Sx]{0,4}"], 1..120),
            columns in 1..40_usize, delimiter in "[,;\t]", end in prop_oneof![9 => "\r?\n", 1 => "(\r?\n){2}"],
        ) {
            let rows: Vec<String> = cells.chunks_exact(columns).map(|row| row.join(&delimiter)).collect();
            let text = rows.join(&end);
            let general = read_generally(&text);
            if let Some(fast) = plain_sheet::read(text.as_bytes(), &Legend::default()) {
                prop_assert_eq!(Ok(fast.map), general);
            }
        }

        #[test]
        fn any_text_is_refused_or_is_a_rectangle(text in "([0-9]{1,2}|[-,;\t\r\n\" .#SG]|sep=|Title|9{20}){0,24}", labels: bool) {
            if let Ok(drawing) = read_any(&Sheet::new(text), &mut Symbols::new(&Legend::default()), labels, &mut drop) {
                prop_assert!(drawing.map.rows() > 0 && drawing.map.cells.len() % drawing.map.columns == 0);
            }
        }
    }

    #[test]
    fn the_fast_twin_reads_across_blocks() {
        let row =
            |row: i32| (0..300).map(|column| (row * column % 2001 - 1000).to_string()).collect::<Vec<_>>().join(",");
        let text = (0..400).map(row).collect::<Vec<_>>().join("\r\n");
        assert_eq!(Ok(plain_sheet::read(text.as_bytes(), &Legend::default()).unwrap().map), read_generally(&text));
    }
}
