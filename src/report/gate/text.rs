//! A check, for a terminal.

use super::totals::{Gate, notes};
use crate::calibrate::check::Verdict;
use crate::report::findings::errors;
use crate::report::text::diagnostic;
use crate::report::text::style::{GREEN, RED};
use crate::words::printable;

/// Levels that could not be read are only counted: their errors go to standard error.
pub fn render(gate: &Gate) -> String {
    let failed = gate.rows.iter().filter(|checked| checked.verdict == Some(Verdict::Failed));
    let mut lines: Vec<String> = failed.flat_map(errors).map(|failure| diagnostic::failure(&failure)).collect();
    let notes = gate
        .rows
        .iter()
        .flat_map(|checked| notes(checked).into_iter().map(|note| format!("{}: {note}", checked.row.label())));
    lines.extend(notes.chain(gate.gone_notes()).map(|note| format!("note: {}", printable(&note))));
    let is_clean = gate.count(Verdict::Failed) + gate.count(Verdict::Broken) == 0;
    lines.push(format!("{0}Checked:{0:#} {1}.\n", if is_clean { GREEN } else { RED }, gate.totals()));
    lines.join("\n")
}
