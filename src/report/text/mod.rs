//! What a designer reads in a terminal.

mod campaign;
pub mod diagnostic;
pub mod diff;
pub mod dungeon;
pub mod energy;
mod fights;
pub mod grid;
pub mod impact;
pub mod legend;
mod map;
mod page;
mod steps;
pub mod style;
mod summary;
mod table;
pub mod tuning;
pub mod vary;

pub use summary::{summary, value};

use crate::level::Answer;
use crate::row::Row;

/// One level's answer in a sentence, why it is so, and the play that achieves it. No row may be an error.
pub fn explain(answer: &Answer, rows: &[Row]) -> String {
    let row = &rows[rows.len() - 1];
    match answer {
        Answer::Energy(answer) => energy::explain(row, answer),
        Answer::Grid(answer) => grid::explain(rows, answer),
        Answer::Dungeon(answer) => dungeon::explain(row, answer),
    }
}
