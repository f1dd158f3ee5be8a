//! A map drawn as text, with one character for each cell.

use super::drawing::Drawing;
use super::matrix::ragged;
use super::symbols::Symbols;
use crate::dungeon::Cell;
use crate::error::{Error, Result};
use crate::load::toml::Site;

/// Short rows are filled with spaces, if the legend gives the space a meaning. Errors give the line within `text`.
pub fn picture(text: &str, symbols: &mut Symbols<'_>) -> Result<Drawing> {
    let keeps_spaces = symbols.legend.has(" ");
    let rows = rows(text, keeps_spaces);
    let lengths = || rows.iter().map(|(line, _)| line.chars().count());
    let columns = if keeps_spaces { lengths().max() } else { lengths().next() }.unwrap_or(0);
    if let Some((row, length)) = lengths().enumerate().find(|&(_, length)| !keeps_spaces && length != columns) {
        let remedy = "make every row the same length (rows count from 0), or have the short ones filled by adding \
                      \" \" = \"wall\" or \"floor\" to [legend]";
        return Err(ragged(row, length, columns).fix(remedy).on_line(rows[row].1));
    }
    let mut drawing = Drawing::filled(rows.len(), columns, Cell::Amount(0))?;
    for (row, &(line, number)) in rows.iter().enumerate() {
        for (column, symbol) in characters(line).chain(std::iter::repeat(" ")).take(columns).enumerate() {
            let locate = |error: Error| error.about(format!("cell [{row}, {column}]")).on_line(number);
            drawing.draw(row * columns + column, symbol, symbols.meaning(symbol).map_err(locate)?);
        }
    }
    Ok(drawing)
}

/// Each row, and its line. Blank lines above and below are not part of the map. Nor, unless spaces are kept, are the
/// indentation that all rows share and the spaces after a row.
fn rows(text: &str, keeps_spaces: bool) -> Vec<(&str, usize)> {
    let lines = || text.lines().map(|line| if keeps_spaces { line } else { line.trim_end() });
    let widest = lines().filter(|_| keeps_spaces).map(|line| line.chars().count()).max().unwrap_or(0);
    let is_blank = |line: &str| line.is_empty() || (line.trim().is_empty() && line.chars().count() < widest);
    let mut rows: Vec<(&str, usize)> = lines().zip(1..).skip_while(|(line, _)| is_blank(line)).collect();
    while rows.pop_if(|(line, _)| is_blank(line)).is_some() {}
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let shared = rows.iter().filter(|(line, _)| !line.is_empty()).map(|(line, _)| indent(line)).min();
    for (line, _) in &mut rows {
        *line = line.get(shared.filter(|_| !keeps_spaces).unwrap_or(0)..).unwrap_or_default();
    }
    rows
}

fn characters(line: &str) -> impl Iterator<Item = &str> {
    line.split_inclusive(|_| true)
}

/// Tells `see` of each symbol and its cell. A picture that needs the space to have a meaning is taken to have one.
#[cfg(feature = "cli")]
pub fn each_symbol(text: &str, see: &mut dyn FnMut(&str, [usize; 2])) {
    let trimmed = rows(text, false);
    let length = |(line, _): &(&str, usize)| line.chars().count();
    let has_spaces = trimmed.iter().any(|row| row.0.contains(' ') || length(row) != length(&trimmed[0]));
    let rows = if has_spaces { rows(text, true) } else { trimmed };
    let columns = rows.iter().map(length).max().unwrap_or(0);
    // A picture past the limit is counted without the spaces that would fill it.
    let filled = if super::drawing::cell_count(rows.len(), columns).is_ok() { columns } else { 0 };
    for (index, row) in rows.iter().enumerate() {
        let symbols = characters(row.0).chain(std::iter::repeat_n(" ", filled.saturating_sub(length(row))));
        symbols.enumerate().for_each(|(column, symbol)| see(symbol, [index, column]));
    }
}

/// A picture that is the value at `site`. Errors point at the row in the level's file.
pub fn inline_picture(site: Site<'_>, text: &str, symbols: &mut Symbols<'_>) -> Result<Drawing> {
    picture(text, symbols).map_err(|error| {
        let row = error.line().and_then(|line| {
            let (start, spelling) = (site.node.span.as_ref()?.start, site.spelling()?);
            // TOML drops a line break that comes straight after the opening quotes.
            let skipped = usize::from(spelling.get(3..)?.starts_with(['\r', '\n']));
            let mut lines = spelling.split_inclusive('\n');
            let start = start + lines.by_ref().take(line - 1 + skipped).map(str::len).sum::<usize>();
            Some(start..start + lines.next()?.len())
        });
        error.at(site.source.place(row.or(site.node.span.clone())))
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::load::dungeon::map::Legend;

    proptest! {
        #![proptest_config(crate::testing::seeded(500))]

        #[test]
        fn any_text_is_refused_or_keeps_every_symbol(text in "[.#SG]{0,3}([ \t\r\né]{0,2}\n[ \t]?[.#SG]{0,3}){0,4}") {
            if let Ok(drawing) = picture(&text, &mut Symbols::new(&Legend::default())) {
                prop_assert_eq!(drawing.map.cells.len(), text.chars().filter(|c| !c.is_whitespace()).count());
            }
        }

        #[test]
        fn indentation_and_line_ends_change_nothing(
            rows in prop::collection::vec("[.#SG]{4}", 1..5), indent in "[ \t]{0,4}", end in " {0,2}\r?\n",
        ) {
            let untidy = format!("\n{indent}{}{end}{indent}", rows.join(&format!("{end}{indent}")));
            let read = |text: &str| picture(text, &mut Symbols::new(&Legend::default())).map(|drawn| (drawn.map, drawn.marks)).unwrap();
            prop_assert_eq!(read(&untidy), read(&rows.join("\n")));
        }
    }
}
