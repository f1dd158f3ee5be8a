//! A map saved from a spreadsheet.

use std::ops::Range;
use std::path::Path;

use super::drawing::Drawing;
use super::legend::Legend;
use super::matrix::ragged;
use super::plain_sheet::plain;
use super::symbols::Symbols;
use crate::dungeon::Cell;
use crate::error::{Error, Result};
use crate::lint::Lint;
use crate::load::text;
use crate::load::text::numbers::whole;
use crate::load::text::sheet::{Record, Sheet};
use crate::words::{near, quote};

pub fn read(
    path: &Path,
    symbols: &mut Symbols<'_>,
    labels: Option<bool>,
    warnings: &mut Vec<Error>,
) -> Result<Drawing> {
    let (legend, (file, bytes)) = (symbols.legend, text::open(path)?);
    // The fast twin takes every number for an amount. Making sure of that must not take longer than the sheet does.
    let is_worth_trying = labels != Some(true) && legend.size() as u64 <= bytes;
    if is_worth_trying
        && legend.names().all(|name| whole(name).is_none())
        && let Some(drawing) = plain(file, legend)
    {
        return check_labels(drawing, labels);
    }
    let mut warn = |warning: Error| warnings.push(warning.in_file(path));
    let drawing = general(&Sheet::read(path)?, symbols, labels == Some(true), &mut warn)?;
    if let Some(number) = symbols.names().find(|&name| whole(name).is_some() && legend.entry(name).is_none()) {
        let warning = Error::invalid(format!("cells that hold {} are the thing with that name", quote(number)));
        warn(warning.linted(Lint::AmbiguousMap).fix("say in the legend what the number means, or rename the thing"));
    }
    check_labels(drawing, labels)
}

/// Tells `see` of each filled cell and its place.
#[cfg(feature = "cli")]
pub fn each_symbol(path: &Path, see: &mut dyn FnMut(&str, [usize; 2])) -> Result<()> {
    let sheet = Sheet::read(path)?;
    let (rows, columns) = extent(&sheet, &Legend::default(), &mut drop)?;
    for (index, row) in sheet.rows().skip(rows.start).take(rows.len()).enumerate() {
        let row = row?;
        let cells = row.cells().skip(columns.start).enumerate();
        cells.filter(|(_, text)| !text.is_empty()).for_each(|(column, text)| see(text, [index, column]));
    }
    Ok(())
}

/// Any sheet: a title and blank rows and columns may lie round the map, and empty cells are floor.
fn general(sheet: &Sheet, symbols: &mut Symbols<'_>, has_labels: bool, warn: &mut dyn FnMut(Error)) -> Result<Drawing> {
    let legend = symbols.legend;
    let (mut rows, mut columns) = extent(sheet, legend, warn)?;
    if has_labels {
        (rows, columns) = without_labels(sheet, rows, columns)?;
    }
    let mut drawing = Drawing::filled(rows.len(), columns.len(), Cell::Amount(0))?;
    // The line after the last row, the first line that was blank, and the first with a -1 that may mean no tile.
    let (mut next, mut blank, mut minus_one) = (None, None, None);
    let is_of_tiles = legend.keys().any(|key| whole(key).is_some()) && !legend.has("-1");
    for (index, row) in sheet.rows().skip(rows.start).take(rows.len()).enumerate() {
        let row = row?;
        blank = blank.or(next.filter(|&next| row.line > next));
        next = Some(row.line + 1 + row.cells().map(|cell| cell.matches('\n').count()).sum::<usize>());
        minus_one = minus_one.or_else(|| (is_of_tiles && row.cells().any(|cell| cell == "-1")).then_some(row.line));
        if row.width() < columns.end {
            return Err(ragged(index, row.width().saturating_sub(columns.start), columns.len()).on_line(row.line));
        }
        for (column, place) in columns.clone().enumerate() {
            let locate = |error: Error| error.about(format!("cell [{index}, {column}]")).on_line(row.line);
            drawing.write(index * columns.len() + column, &row.value(Some(place)), symbols).map_err(locate)?;
        }
    }
    if let Some(line) = blank {
        let warning = Error::invalid("this line inside the map is blank, and was left out").linted(Lint::AmbiguousMap);
        warn(warning.fix("remove it, or put a 0 in each of its cells if it is a row of floor").on_line(line));
    }
    if let Some(line) = minus_one {
        let warning = Error::invalid("`-1` was read as 1 damage, but in a sheet of tile numbers it means no tile");
        let remedy = "add -1 = \"floor\" to [legend], or -1 = -1 if it is damage";
        warn(warning.linted(Lint::AmbiguousMap).fix(remedy).on_line(line));
    }
    Ok(drawing)
}

/// The rows and columns from the first filled cell to the last.
fn extent(sheet: &Sheet, legend: &Legend, warn: &mut dyn FnMut(Error)) -> Result<(Range<usize>, Range<usize>)> {
    let mut found: Option<(Range<usize>, Range<usize>)> = None;
    for (index, row) in sheet.rows().enumerate() {
        let row = row?;
        let mut filled = row.cells().enumerate().filter(|(_, cell)| !cell.is_empty()).map(|(column, _)| column);
        let Some(first) = filled.next() else { continue };
        let last = filled.last().unwrap_or(first);
        found = match found {
            Some((rows, columns)) => Some((rows.start..index + 1, columns.start.min(first)..columns.end.max(last + 1))),
            None if is_title(&row, legend) => {
                let warning = Error::invalid(format!("took {} for a title", quote(row.cell(Some(first)))));
                warn(
                    warning
                        .linted(Lint::IgnoredInMap)
                        .fix("if it is a cell of the map, add it to [legend]")
                        .on_line(row.line),
                );
                None
            }
            None => Some((index..index + 1, first..last + 1)),
        };
    }
    Ok(found.unwrap_or_default())
}

/// Whether a row holds only words that could not be cells, or slips of the pen for cells.
fn is_title(row: &Record, legend: &Legend) -> bool {
    let is_caption = |text: &str| {
        let is_slip = |name: &&str| {
            name.len().abs_diff(text.len()) <= 8
                && strsim::damerau_levenshtein(&name.to_lowercase(), &text.to_lowercase()) <= 2
        };
        text.chars().filter(|c| c.is_alphabetic()).count() >= 3
            && !(text.len() < 200 && (legend.has(text) || !near(text, legend.names().filter(is_slip)).is_empty()))
    };
    let filled: Vec<&str> = row.cells().filter(|cell| !cell.is_empty()).take(3).collect();
    filled.len() < 3 && filled.into_iter().all(is_caption)
}

/// Whether these are 0, 1, 2… or 1, 2, 3…, perhaps after an empty corner.
fn counts_up(mut numbers: impl Iterator<Item = Option<i64>> + Clone, shortest: usize) -> bool {
    fn runs(numbers: impl Iterator<Item = Option<i64>> + Clone, shortest: usize) -> bool {
        let Some(Some(first @ 0..=1)) = numbers.clone().next() else { return false };
        numbers.clone().nth(shortest - 1).is_some() && numbers.zip(first..).all(|(n, wanted)| n == Some(wanted))
    }
    runs(numbers.clone(), shortest) || (numbers.next() == Some(Some(0)) && runs(numbers, shortest))
}

fn check_labels(drawing: Drawing, labels: Option<bool>) -> Result<Drawing> {
    let map = &drawing.map;
    let number = |cell: &i32| Some(i64::from(*cell));
    let (top, left) = (map.cells[..map.columns].iter().map(number), map.cells.iter().step_by(map.columns).map(number));
    let which = match labels {
        None if map.rows() > 1 && counts_up(top, 3) => "row",
        None if map.columns > 1 && counts_up(left, 3) => "column",
        _ => return Ok(drawing),
    };
    Err(Error::invalid(format!("the map's first {which} counts up, so it may be a numbered header and not cells"))
        .fix("in the level, add map_labels = true to leave it out, or map_labels = false if those are cells"))
}

/// The extent without the first row, the first column or both, whichever count up.
fn without_labels(sheet: &Sheet, rows: Range<usize>, columns: Range<usize>) -> Result<(Range<usize>, Range<usize>)> {
    let number = |row: &Record, column| whole(&row.value(Some(column)));
    let (mut top, mut left) = (Vec::new(), Vec::new());
    for row in sheet.rows().skip(rows.start).take(rows.len()) {
        let row = row?;
        if left.is_empty() {
            top = columns.clone().map(|column| number(&row, column)).collect();
        }
        left.push(number(&row, columns.start));
    }
    let is_labels = |line: &[Option<i64>]| {
        // The corner may hold anything.
        let cornered = line.iter().enumerate().map(|(at, number)| if at == 0 { Some(0) } else { *number });
        usize::from(line.len() > 1 && (counts_up(line.iter().copied(), 2) || counts_up(cornered, 2)))
    };
    match (is_labels(&top), is_labels(&left)) {
        (0, 0) => {
            Err(Error::invalid("neither the first row nor the first column counts up").fix("remove `map_labels`"))
        }
        (top, left) => Ok((rows.start + top..rows.end, columns.start + left..columns.end)),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn read_generally(text: &str) -> Result<crate::dungeon::Map> {
        let mut warnings = Vec::new();
        let drawing =
            general(&Sheet::new(text.to_owned()), &mut Symbols::new(&Legend::default()), false, &mut |warning| {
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
            if let Some(fast) = plain(text.as_bytes(), &Legend::default()) {
                prop_assert_eq!(Ok(fast.map), general);
            }
        }

        #[test]
        fn any_text_is_refused_or_is_a_rectangle(text in "([0-9]{1,2}|[-,;\t\r\n\" .#SG]|sep=|Title|9{20}){0,24}", labels: bool) {
            if let Ok(drawing) = general(&Sheet::new(text), &mut Symbols::new(&Legend::default()), labels, &mut drop) {
                prop_assert!(drawing.map.rows() > 0 && drawing.map.cells.len() % drawing.map.columns == 0);
            }
        }
    }

    #[test]
    fn the_fast_twin_reads_across_blocks() {
        let row =
            |row: i32| (0..300).map(|column| (row * column % 2001 - 1000).to_string()).collect::<Vec<_>>().join(",");
        let text = (0..400).map(row).collect::<Vec<_>>().join("\r\n");
        assert_eq!(Ok(plain(text.as_bytes(), &Legend::default()).unwrap().map), read_generally(&text));
    }
}
