//! A map drawn as text, with one character for each cell.

use super::drawing::Drawing;
use super::legend::Legend;
use super::matrix::ragged;
use crate::dungeon::Cell;
use crate::error::{Error, Result};
use crate::load::toml::Site;

/// Blank lines above and below, the indentation that all rows share and spaces after a row are not part of the map,
/// unless the legend gives the space a meaning. Errors give the line within `text`.
pub fn picture(text: &str, legend: &Legend) -> Result<Drawing> {
    let keeps_spaces = legend.get(" ").is_some();
    let lines = text.lines().map(|line| if keeps_spaces { line } else { line.trim_end() });
    let mut rows: Vec<(&str, usize)> = lines.zip(1..).skip_while(|(line, _)| line.is_empty()).collect();
    while rows.pop_if(|(line, _)| line.is_empty()).is_some() {}
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let shared = rows.iter().filter(|(line, _)| !line.is_empty()).map(|(line, _)| indent(line)).min();
    for (line, _) in &mut rows {
        *line = line.get(shared.filter(|_| !keeps_spaces).unwrap_or(0)..).unwrap_or_default();
    }
    let columns = rows.first().map_or(0, |(line, _)| line.chars().count());
    if let Some((row, (line, number))) = rows.iter().enumerate().find(|(_, (line, _))| line.chars().count() != columns)
    {
        return Err(ragged(row, line.chars().count(), columns).on_line(*number));
    }
    let mut drawing = Drawing::filled(rows.len(), columns, Cell::Amount(0))?;
    for (row, &(line, number)) in rows.iter().enumerate() {
        for (column, (at, character)) in line.char_indices().enumerate() {
            let symbol = &line[at..at + character.len_utf8()];
            let locate = |error: Error| error.about(format!("cell [{row}, {column}]")).on_line(number);
            drawing.draw(row * columns + column, symbol, legend.symbol(symbol).map_err(locate)?);
        }
    }
    Ok(drawing)
}

/// A picture that is the value at `site`. Errors point at the row in the level's file.
pub fn inline_picture(site: Site<'_>, text: &str, legend: &Legend) -> Result<Drawing> {
    picture(text, legend).map_err(|error| {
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

    proptest! {
        #![proptest_config(crate::testing::seeded(500))]

        #[test]
        fn any_text_is_refused_or_keeps_every_symbol(text in "[.#SG]{0,3}([ \t\r\né]{0,2}\n[ \t]?[.#SG]{0,3}){0,4}") {
            if let Ok(drawing) = picture(&text, &Legend::default()) {
                prop_assert_eq!(drawing.map.cells.len(), text.chars().filter(|c| !c.is_whitespace()).count());
            }
        }

        #[test]
        fn indentation_and_line_ends_change_nothing(
            rows in prop::collection::vec("[.#SG]{4}", 1..5), indent in "[ \t]{0,4}", end in " {0,2}\r?\n",
        ) {
            let untidy = format!("\n{indent}{}{end}{indent}", rows.join(&format!("{end}{indent}")));
            let read = |text: &str| picture(text, &Legend::default()).map(|drawn| (drawn.map, drawn.starts)).unwrap();
            prop_assert_eq!(read(&untidy), read(&rows.join("\n")));
        }
    }
}
