//! A dungeon drawn in characters, with a path on it.

use std::collections::HashSet;
use std::ops::Range;

use indexmap::IndexMap;

use super::style::{GREEN, RED};
use crate::dungeon::{Action, Cell, Dungeon, Feature};
use crate::words::{list, shown};

const MOST_ROWS: usize = 48;
const MOST_CHARACTERS: usize = 160;
/// The rows and the columns of the largest map that is drawn whole, at one character a cell.
const LONGEST_SIDE: usize = 200;

/// The map, and the named things on it.
pub fn draw(level: &Dungeon, path: &[usize], tightest: Option<usize>) -> String {
    let map = &level.map;
    let (detail, is_whole) = in_detail(level, path, tightest);
    let is_walled = || map.cells.contains(&Cell::Wall.pack());
    let is_outlined = !is_whole && map.rows().max(map.columns) <= LONGEST_SIDE && is_walled();
    (if is_outlined { in_outline(level, path, tightest) } else { detail }) + &things(level)
}

pub fn describe(feature: &Feature) -> String {
    match &feature.action {
        Action::Effect(effect) => format!("{} ({effect})", feature.name),
        Action::Key(colour) => format!("{colour} key"),
        Action::Door(colour) => format!("{colour} door"),
    }
}

/// How many there are of each named thing, so that one that the legend missed is seen to be missing.
fn things(level: &Dungeon) -> String {
    let map = &level.map;
    if map.features.is_empty() {
        return String::new();
    }
    let (mut cells, mut amounts) = (vec![0_usize; map.features.len()], 0);
    for content in (0..map.cells.len()).flat_map(|cell| map.contents(cell)) {
        match content {
            Cell::Feature(feature) => cells[feature] += 1,
            Cell::Wall | Cell::Amount(0) => {}
            Cell::Amount(_) => amounts += 1,
        }
    }
    let mut counts: IndexMap<String, usize> = IndexMap::new();
    for (feature, cells) in map.features.iter().zip(cells).filter(|&(_, cells)| cells > 0) {
        *counts.entry(shown(&describe(feature))).or_default() += if feature.is_one_object { 1 } else { cells };
    }
    counts.extend((amounts > 0).then(|| ("plain amount".to_owned(), amounts)));
    let things = list(counts.iter().map(|(thing, count)| format!("{count} × {thing}")));
    if things.is_empty() { things } else { format!("On the map: {things}.\n") }
}

/// The whole map, with one character for each cell.
fn in_outline(level: &Dungeon, path: &[usize], tightest: Option<usize>) -> String {
    let walked: HashSet<usize> = path.iter().copied().collect();
    let mark = |cell: usize| match symbol(level, cell).chars().next() {
        Some(end @ ('S' | 'G')) => end,
        _ if tightest == Some(cell) => '!',
        Some('.') | None if walked.contains(&cell) => '*',
        mark => mark.unwrap_or('.'),
    };
    let marks: Vec<char> = (0..level.map.cells.len()).map(mark).collect();
    let drawn = |(cell, mark): (usize, &char)| match mark {
        '!' => format!("{RED}!{RED:#}"),
        _ if walked.contains(&cell) => format!("{GREEN}{mark}{GREEN:#}"),
        _ => mark.to_string(),
    };
    let drawn: Vec<String> = marks.iter().enumerate().map(drawn).collect();
    let mut lines: Vec<String> = drawn.chunks(level.map.columns).map(<[String]>::concat).collect();
    let meanings = MARKS.into_iter().chain([('-', "hurts"), ('+', "heals"), ('*', "path"), ('!', "tightest")]);
    lines.push(key(meanings.filter(|(mark, _)| marks.contains(mark))));
    lines.join("\n") + "\n"
}

const MARKS: [(char, &str); 5] = [('S', "start"), ('G', "goal"), ('#', "wall"), ('k', "key"), ('D', "door")];

fn key(marks: impl Iterator<Item = (char, &'static str)>) -> String {
    marks.map(|(mark, meaning)| format!("{mark} {meaning}")).collect::<Vec<_>>().join("   ")
}

/// The map with its amounts, and whether that is all of it. Of a large one it is the part round the tightest cell.
fn in_detail(level: &Dungeon, path: &[usize], tightest: Option<usize>) -> (String, bool) {
    let map = &level.map;
    let [row, column] = map.position(tightest.unwrap_or(level.start));
    let rows = window(row, MOST_ROWS, map.rows());
    let walked: HashSet<usize> = path.iter().copied().filter(|&cell| rows.contains(&(cell / map.columns))).collect();
    let cells = |columns: Range<usize>| {
        rows.clone().flat_map(move |row| columns.clone().map(move |column| row * map.columns + column))
    };
    let width = |columns| cells(columns).map(|cell| symbol(level, cell).len()).max().unwrap_or(1);
    let fitting = MOST_CHARACTERS / (width(window(column, MOST_CHARACTERS / 2, map.columns)) + 1);
    let columns = window(column, fitting.max(1), map.columns);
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
    let shows = |wanted: char| cells(columns.clone()).any(|cell| symbol(level, cell).contains(wanted));
    let marks = MARKS.into_iter().filter(|&(mark, _)| shows(mark));
    lines.push(key(marks.chain(path.first().map(|_| ('*', "path"))).chain(tightest.map(|_| ('!', "tightest")))));
    let is_whole = rows.len() * columns.len() == map.cells.len();
    if !is_whole {
        let (first, last) = ([rows.start, columns.start], [rows.end - 1, columns.end - 1]);
        lines.push(format!("Cells {first:?} to {last:?} of {} × {}.", map.rows(), map.columns));
    }
    (lines.join("\n") + "\n", is_whole)
}

/// At most `length` of the numbers below `total`, round `middle`.
fn window(middle: usize, length: usize, total: usize) -> Range<usize> {
    let start = middle.saturating_sub(length / 2).min(total.saturating_sub(length));
    start..total.min(start + length)
}

fn symbol(level: &Dungeon, cell: usize) -> String {
    let part = |content| match (level.map.feature_of(content).map(|feature| &feature.action), level.change_of(content))
    {
        (Some(Action::Key(_)), _) => "k".to_owned(),
        (Some(Action::Door(_)), _) => "D".to_owned(),
        _ if content == Cell::Wall => "#".to_owned(),
        (_, 0) => String::new(),
        (_, change) => format!("{change:+}"),
    };
    let content: String = level.map.contents(cell).map(part).collect();
    let (start, goal) = (if cell == level.start { "S" } else { "" }, if cell == level.goal { "G" } else { "" });
    Some(format!("{start}{goal}{content}")).filter(|symbol| !symbol.is_empty()).unwrap_or_else(|| ".".to_owned())
}
