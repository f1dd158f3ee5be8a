//! A dungeon drawn in characters, with a path on it.

use std::collections::HashSet;
use std::ops::Range;

use super::style::{GREEN, RED};
use crate::dungeon::{Action, Cell, Dungeon};

const MOST_ROWS: usize = 48;
const MOST_CHARACTERS: usize = 160;

/// The map; of a large one, the part round the tightest cell.
pub fn draw(level: &Dungeon, path: &[usize], tightest: Option<usize>) -> String {
    let map = &level.map;
    let [row, column] = map.position(tightest.unwrap_or(level.start));
    let rows = window(row, MOST_ROWS, map.rows());
    let walked: HashSet<usize> = path.iter().copied().filter(|&cell| rows.contains(&(cell / map.columns))).collect();
    let cells = |columns: Range<usize>| {
        rows.clone().flat_map(move |row| columns.clone().map(move |column| row * map.columns + column))
    };
    let width = |columns| cells(columns).map(|cell| symbol(level, cell).len()).max().unwrap_or(1);
    let columns =
        window(column, MOST_CHARACTERS / (width(window(column, MOST_CHARACTERS / 2, map.columns)) + 1), map.columns);
    let width = width(columns.clone());
    let drawn = |cell: usize| match (symbol(level, cell), walked.contains(&cell)) {
        (symbol, _) if tightest == Some(cell) => format!("{RED}{symbol:>width$}!{RED:#}"),
        (symbol, true) if symbol == "." => format!("{GREEN}{:>width$}{GREEN:#} ", "*"),
        (symbol, true) => format!("{GREEN}{symbol:>width$}*{GREEN:#}"),
        (symbol, false) => format!("{symbol:>width$} "),
    };
    let drawn: Vec<String> = cells(columns.clone()).map(drawn).collect();
    let gap = if columns.len() * (width + 2) <= MOST_CHARACTERS / 2 { " " } else { "" };
    let mut lines: Vec<String> = drawn.chunks(columns.len()).map(|row| row.join(gap).trim_end().to_owned()).collect();
    let shows = |wanted: &str| cells(columns.clone()).any(|cell| symbol(level, cell).contains(wanted));
    let marks = [("S", "start"), ("G", "goal"), ("#", "wall"), ("k", "key"), ("D", "door")].into_iter();
    let marks = marks
        .filter(|(mark, _)| shows(mark))
        .chain(path.first().map(|_| ("*", "path")))
        .chain(tightest.map(|_| ("!", "tightest")));
    lines.push(marks.map(|(mark, meaning)| format!("{mark} {meaning}")).collect::<Vec<_>>().join("   "));
    if rows.len() * columns.len() < map.cells.len() {
        let (first, last) = ([rows.start, columns.start], [rows.end - 1, columns.end - 1]);
        lines.push(format!("Cells {first:?} to {last:?} of {} × {}.", map.rows(), map.columns));
    }
    lines.join("\n") + "\n"
}

/// At most `length` of the numbers below `total`, round `middle`.
fn window(middle: usize, length: usize, total: usize) -> Range<usize> {
    let start = middle.saturating_sub(length / 2).min(total.saturating_sub(length));
    start..total.min(start + length)
}

fn symbol(level: &Dungeon, cell: usize) -> String {
    let content = match (level.map.feature(cell).map(|feature| &feature.action), level.change(cell)) {
        (Some(Action::Key(_)), _) => "k".to_owned(),
        (Some(Action::Door(_)), _) => "D".to_owned(),
        _ if level.map.cell(cell) == Cell::Wall => "#".to_owned(),
        (_, 0) => String::new(),
        (_, change) => format!("{change:+}"),
    };
    let (start, goal) = (if cell == level.start { "S" } else { "" }, if cell == level.goal { "G" } else { "" });
    Some(format!("{start}{goal}{content}")).filter(|symbol| !symbol.is_empty()).unwrap_or_else(|| ".".to_owned())
}
