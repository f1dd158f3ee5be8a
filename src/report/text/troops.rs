//! A game's troops, a line each, and the skills that the best play never uses.

use std::fmt::Write;

use super::layout::Align::{Left, Right};
use super::layout::{BOLD, Table};
use crate::calibrate::troops::Troops;
use crate::report::troops::{COLUMNS, KEY, TITLE, cells, skills};
use crate::support::words::printable;

pub fn troops(troops: &Troops<()>) -> String {
    let mut table = Table::new(COLUMNS.into_iter().zip([Left, Right, Right, Right, Right, Left]));
    for (row, ()) in troops.in_order() {
        table.push(cells(row));
    }
    let (sentence, lines) = skills(troops);
    let mut text = format!("{BOLD}{TITLE}{BOLD:#}\n\n{}\n{KEY}\n\n{sentence}\n", table.render());
    for line in lines {
        _ = writeln!(text, "  {}", printable(&line));
    }
    text
}
