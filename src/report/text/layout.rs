//! How text is laid out: its styles, the frame of an explanation, and tables with aligned columns.

use std::fmt::Write;
use std::ops::Range;

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use crate::result::row::Row;
use crate::support::words::{self, clip, printable};

// `{BOLD}` starts a style, and `{BOLD:#}` ends it. The console drops styles where they are not wanted.
pub const BOLD: Style = Style::new().bold();
pub const RED: Style = AnsiColor::Red.on_default().bold();
pub const GREEN: Style = AnsiColor::Green.on_default().bold();

/// Sentences, the first in bold, above blocks of lines.
pub struct Explanation {
    sentences: String,
    blocks: String,
}

impl Explanation {
    pub fn new(headline: impl AsRef<str>) -> Self {
        Self { sentences: format!("{BOLD}{}{BOLD:#}\n", printable(headline.as_ref())), blocks: String::new() }
    }

    pub fn say(&mut self, sentence: impl AsRef<str>) {
        _ = writeln!(self.sentences, "{}", printable(sentence.as_ref()));
    }

    pub fn say_bottleneck(&mut self, row: &Row) {
        if let Some(bottleneck) = &row.bottleneck {
            self.say(format!("Bottleneck: {bottleneck}."));
        }
    }

    pub fn say_message(&mut self, row: &Row) {
        if let Some(message) = &row.message {
            self.say(format!("Note: {message}."));
        }
    }

    /// Adds a block of whole lines, such as a table.
    pub fn show(&mut self, block: &str) {
        self.blocks.push('\n');
        self.blocks.push_str(block);
    }

    pub fn render(self) -> String {
        self.sentences + &self.blocks
    }
}

/// ": difficulty 0.8000", if there is one.
pub fn difficulty(row: &Row) -> String {
    row.ratio().map(|ratio| format!(": difficulty {}", words::difficulty(ratio))).unwrap_or_default()
}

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
    /// So many steps are left out.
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

    /// Adds a row for each of `count` steps. Of a long run, only the first, the last and those round `marks` get one.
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
        let widths = self.widths();
        let titles: Vec<String> = self.columns.iter().map(|(title, _)| title.clone()).collect();
        let mut text = format!("{BOLD}{}{BOLD:#}\n", self.aligned(&titles, &widths));
        for line in &self.lines {
            _ = match line {
                Line::Cells(cells) => writeln!(text, "{}", self.aligned(cells, &widths)),
                Line::Gap(skipped) => writeln!(text, "  … {skipped} more …"),
            };
        }
        text
    }

    /// The place and the width of each column that some row fills.
    fn widths(&self) -> Vec<(usize, usize)> {
        let mut widths = Vec::new();
        for (column, (title, _)) in self.columns.iter().enumerate() {
            let mut widest = 0;
            for line in &self.lines {
                if let Line::Cells(cells) = line {
                    widest = widest.max(cells[column].width());
                }
            }
            if widest > 0 {
                widths.push((column, widest.max(title.width())));
            }
        }
        widths
    }

    fn aligned(&self, cells: &[String], widths: &[(usize, usize)]) -> String {
        let mut line = String::new();
        for &(column, width) in widths {
            let cell = &cells[column];
            let spaces = " ".repeat(width - cell.width());
            _ = match self.columns[column].1 {
                Align::Left => write!(line, "{cell}{spaces}  "),
                Align::Right => write!(line, "{spaces}{cell}  "),
            };
        }
        line.trim_end().to_owned()
    }
}

/// A value as text, which is empty if there is no value.
pub fn cell(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}
