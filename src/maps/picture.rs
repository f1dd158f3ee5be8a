//! Reads a map that is drawn as text, with one character for each cell.

use super::drawing::{Drawing, ragged};
use super::symbols::Symbols;
use crate::dungeon::Cell;
use crate::support::error::{Error, Result};

#[derive(Clone, Copy)]
struct PictureRow<'a> {
    text: &'a str,
    /// Its line in the picture's text, from 1.
    line: usize,
}

impl PictureRow<'_> {
    fn width(&self) -> usize {
        self.text.chars().count()
    }

    /// Its symbols, and then spaces without end.
    fn symbols(&self) -> impl Iterator<Item = &str> {
        self.text.split_inclusive(|_| true).chain(std::iter::repeat(" "))
    }
}

/// Reads a picture. If the legend gives the space a meaning, short rows are filled with spaces. An error gives its line
/// within `text`.
pub fn read(text: &str, symbols: &mut Symbols<'_>) -> Result<Drawing> {
    let keeps_spaces = symbols.legend.has(" ");
    let rows = if keeps_spaces { rows_with_spaces(text) } else { trimmed_rows(text) };
    let columns = if keeps_spaces { widest(&rows) } else { common_width(&rows)? };
    let mut drawing = Drawing::filled(rows.len(), columns, Cell::Amount(0))?;
    for (index, row) in rows.iter().enumerate() {
        for (column, symbol) in row.symbols().take(columns).enumerate() {
            let locate = |error: Error| error.about(format!("cell [{index}, {column}]")).on_line(row.line);
            drawing.draw(index * columns + column, symbol, symbols.meaning(symbol).map_err(locate)?);
        }
    }
    Ok(drawing)
}

/// Tells `see` of each symbol and its cell. Spaces count as symbols if the picture could not be read without them.
#[cfg(feature = "cli")]
pub fn each_symbol(text: &str, see: &mut dyn FnMut(&str, [usize; 2])) {
    let mut rows = trimmed_rows(text);
    if common_width(&rows).is_err() || rows.iter().any(|row| row.text.contains(' ')) {
        rows = rows_with_spaces(text);
    }
    let columns = widest(&rows);
    let is_within_limit = super::drawing::cell_count(rows.len(), columns).is_ok();
    for (index, row) in rows.iter().enumerate() {
        // A picture past the limit is counted without the spaces that would fill it.
        let width = if is_within_limit { columns } else { row.width() };
        for (column, symbol) in row.symbols().take(width).enumerate() {
            see(symbol, [index, column]);
        }
    }
}

fn widest(rows: &[PictureRow<'_>]) -> usize {
    rows.iter().map(PictureRow::width).max().unwrap_or(0)
}

/// The width of the first row. Fails if another row differs.
fn common_width(rows: &[PictureRow<'_>]) -> Result<usize> {
    let columns = rows.first().map_or(0, PictureRow::width);
    let Some(index) = rows.iter().position(|row| row.width() != columns) else { return Ok(columns) };
    let remedy = "make every row the same length (rows count from 0), or have the short ones filled by adding \
                  \" \" = \"wall\" or \"floor\" to [legend]";
    Err(ragged(index, rows[index].width(), columns).fix(remedy).on_line(rows[index].line))
}

/// The rows of a picture in which a space is a cell. A line of spaces above or below is a row only if it is full width.
fn rows_with_spaces(text: &str) -> Vec<PictureRow<'_>> {
    let widest = text.lines().map(|line| line.chars().count()).max().unwrap_or(0);
    let is_blank = |line: &str| line.is_empty() || (line.trim().is_empty() && line.chars().count() < widest);
    without_blank_ends(text.lines(), is_blank)
}

/// The rows of a picture, without the indentation that they all share and without the spaces after them.
fn trimmed_rows(text: &str) -> Vec<PictureRow<'_>> {
    let mut rows = without_blank_ends(text.lines().map(str::trim_end), str::is_empty);
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let shared = rows.iter().filter(|row| !row.text.is_empty()).map(|row| indent(row.text)).min().unwrap_or(0);
    for row in &mut rows {
        row.text = row.text.get(shared..).unwrap_or_default();
    }
    rows
}

fn without_blank_ends<'a>(
    lines: impl Iterator<Item = &'a str>,
    is_blank: impl Fn(&str) -> bool,
) -> Vec<PictureRow<'a>> {
    let all = lines.zip(1..).map(|(text, line)| PictureRow { text, line });
    let mut rows: Vec<_> = all.skip_while(|row| is_blank(row.text)).collect();
    while rows.last().is_some_and(|row| is_blank(row.text)) {
        rows.pop();
    }
    rows
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::maps::Legend;

    proptest! {
        #![proptest_config(crate::testing::seeded(500))]

        #[test]
        fn any_text_is_refused_or_keeps_every_symbol(text in "[.#SG]{0,3}([ \t\r\né]{0,2}\n[ \t]?[.#SG]{0,3}){0,4}") {
            if let Ok(drawing) = read(&text, &mut Symbols::new(&Legend::default())) {
                prop_assert_eq!(drawing.map.cells.len(), text.chars().filter(|c| !c.is_whitespace()).count());
            }
        }

        #[test]
        fn indentation_and_line_ends_change_nothing(
            rows in prop::collection::vec("[.#SG]{4}", 1..5), indent in "[ \t]{0,4}", end in " {0,2}\r?\n",
        ) {
            let untidy = format!("\n{indent}{}{end}{indent}", rows.join(&format!("{end}{indent}")));
            let drawn = |text: &str| read(text, &mut Symbols::new(&Legend::default())).map(|drawn| (drawn.map, drawn.marks)).unwrap();
            prop_assert_eq!(drawn(&untidy), drawn(&rows.join("\n")));
        }
    }
}
