//! What a designer reads in a terminal.

mod abridged;
pub mod battle;
pub mod battle_run;
pub mod diagnostic;
pub mod dungeon;
pub mod energy;
mod fights;
pub mod grid;
pub mod layout;
pub mod legend;
mod map;
pub mod rebalancing;
mod steps;
mod summary;
pub mod troops;

pub use summary::{summary, value};

use self::layout::{Explanation, cell};
use crate::level::Answer;
use crate::result::row::{Row, Status};
use crate::support::budget::Budget;

/// One level's answer in a sentence, why it is so, and the play that achieves it. No row may be an error.
pub fn explain(answer: &Answer, rows: &[Row], budget: &Budget<'_>) -> String {
    let row = &rows[rows.len() - 1];
    if row.status == Status::Unknown && row.bound.is_none() && row.novice_chance.is_none() {
        return unknown(row);
    }
    match answer {
        Answer::Energy(answer) => energy::explain(row, answer),
        Answer::Grid(answer) => grid::explain(rows, answer),
        Answer::Dungeon(answer) => dungeon::explain(row, answer, budget),
        Answer::Battle(answer) => battle::explain(row, answer),
    }
}

/// All that there is to say of a level that was stopped before it had any number.
pub fn unknown(row: &Row) -> String {
    let mut text = Explanation::new(format!("{} is unknown: {}.", row.label(), cell(row.message.as_ref())));
    text.say("Allow more time with --time-limit.");
    text.render()
}
