//! Aligned columns, and which rows of a long run to show.

use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use super::style::BOLD;
use crate::words::{clip, printable};

/// A run of more steps is shortened.
pub const STEPS_IN_FULL: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Align {
    Left,
    Right,
}

/// A column that no row fills is left out.
pub struct Table {
    columns: Vec<(String, Align)>,
    lines: Vec<Line>,
}

enum Line {
    Cells(Vec<String>),
    Gap(usize),
}

fn safe(text: &str) -> String {
    printable(&clip(text, 200)).into_owned()
}

impl Table {
    pub fn new(columns: impl IntoIterator<Item = (impl AsRef<str>, Align)>) -> Self {
        Self {
            columns: columns.into_iter().map(|(title, align)| (safe(title.as_ref()), align)).collect(),
            lines: Vec::new(),
        }
    }

    pub fn push(&mut self, cells: impl IntoIterator<Item = String>) {
        self.lines.push(Line::Cells(cells.into_iter().map(|cell| safe(&cell)).collect()));
    }

    /// Adds a row for each of `count` steps; of a long run, for the first, the last and those round each of `marks`.
    pub fn push_steps<S>(
        &mut self,
        steps: impl Iterator<Item = S>,
        count: usize,
        marks: &[usize],
        mut cells: impl FnMut(usize, S) -> Vec<String>,
    ) {
        const AT_ENDS: usize = 12;
        const ROUND_MARKS: usize = 5;
        let mut shown: Vec<Range<usize>> = vec![0..AT_ENDS, count.saturating_sub(AT_ENDS)..count];
        shown.extend(marks.iter().map(|&mark| mark.saturating_sub(ROUND_MARKS)..mark + ROUND_MARKS + 1));
        for (index, step) in steps.enumerate() {
            if count <= STEPS_IN_FULL || shown.iter().any(|range| range.contains(&index)) {
                self.push(cells(index, step));
            } else if let Some(Line::Gap(skipped)) = self.lines.last_mut() {
                *skipped += 1;
            } else {
                self.lines.push(Line::Gap(1));
            }
        }
    }

    pub fn render(&self) -> String {
        let rows =
            || self.lines.iter().filter_map(|line| if let Line::Cells(cells) = line { Some(cells) } else { None });
        let width = |(column, (title, _)): (usize, &(String, Align))| {
            let widest = rows().map(|cells| cells[column].width()).max().filter(|&widest| widest > 0)?;
            Some((column, widest.max(title.width())))
        };
        let widths: Vec<(usize, usize)> = self.columns.iter().enumerate().filter_map(width).collect();
        let join = |cells: &[String]| {
            let pad = |&(column, width): &(usize, usize)| {
                let (cell, spaces) = (&cells[column], " ".repeat(width - cells[column].width()));
                if self.columns[column].1 == Align::Left {
                    format!("{cell}{spaces}")
                } else {
                    format!("{spaces}{cell}")
                }
            };
            widths.iter().map(pad).collect::<Vec<_>>().join("  ").trim_end().to_owned()
        };
        let titles: Vec<String> = self.columns.iter().map(|(title, _)| title.clone()).collect();
        let line = |line: &Line| match line {
            Line::Cells(cells) => format!("{}\n", join(cells)),
            Line::Gap(skipped) => format!("  … {skipped} more …\n"),
        };
        format!("{BOLD}{}{BOLD:#}\n{}", join(&titles), self.lines.iter().map(line).collect::<String>())
    }
}

/// A number's cell; empty if there is none.
pub fn cell(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}
