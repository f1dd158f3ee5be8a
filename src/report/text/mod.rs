//! What a designer reads in a terminal. Styles are ANSI codes, which the console drops where they are not wanted.

pub mod diagnostic;
mod dungeon;
mod energy;
mod grid;
mod map;
mod summary;
mod table;
pub mod tuning;

pub use summary::{summary, value};

use crate::budget::Budget;
use crate::calibrate::replay::Replay;
use crate::calibrate::{Answer, Case, Row};
use crate::words::{self, printable};

pub const BOLD: &str = "\x1b[1m";
pub const RED: &str = "\x1b[1;31m";
pub const GREEN: &str = "\x1b[1;32m";
pub const YELLOW: &str = "\x1b[1;33m";
pub const PLAIN: &str = "\x1b[0m";

/// One level's answer in a sentence, why it is so, and the play that achieves it. No row may be an error.
pub fn explain(case: &Case, rows: &[Row], budget: &Budget<'_>) -> String {
    let row = &rows[rows.len() - 1];
    match &*case.answer {
        Answer::Energy(level, required) => energy::explain(row, level, *required),
        Answer::Grid(level, solutions) => grid::explain(rows, level, solutions, budget),
        Answer::Dungeon(level, solution) => dungeon::explain(row, level, solution),
    }
}

/// A designer's own run, beside the optimum in `row`.
pub fn replay(replay: &Replay<'_>, row: &Row) -> String {
    match replay {
        Replay::Energy(run) => energy::replay(row, run),
        Replay::Grid(run) => grid::replay(row, run),
        Replay::Dungeon(run) => dungeon::replay(row, run),
    }
}

/// Sentences, the first in bold, above blocks of lines.
fn page(sentences: &[String], blocks: &[String]) -> String {
    let line = |(index, sentence): (usize, &String)| match index {
        0 => format!("{BOLD}{}{PLAIN}\n", printable(sentence)),
        _ => format!("{}\n", printable(sentence)),
    };
    let sentences: String = sentences.iter().enumerate().map(line).collect();
    std::iter::once(&sentences).chain(blocks).map(String::as_str).collect::<Vec<_>>().join("\n")
}

/// ": difficulty 0.8000", if there is one.
fn difficulty(row: &Row) -> String {
    row.ratio().map(|ratio| format!(": difficulty {}", words::difficulty(ratio))).unwrap_or_default()
}

fn bottleneck(row: &Row) -> Option<String> {
    row.bottleneck.as_ref().map(|bottleneck| format!("Bottleneck: {bottleneck}."))
}
