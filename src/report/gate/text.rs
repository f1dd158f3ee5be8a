//! A check, for a terminal.

use crate::calibrate::check::{Gate, Verdict};
use crate::report::text::{GREEN, PLAIN, RED, diagnostic};
use crate::words::printable;

/// Levels that could not be read are only counted: their errors go to standard error.
pub fn render(gate: &Gate) -> String {
    let failed = gate.rows.iter().filter(|checked| checked.verdict == Some(Verdict::Failed));
    let mut lines: Vec<String> = failed
        .flat_map(|checked| &checked.failures)
        .map(|failure| diagnostic::render("failed", RED, failure))
        .collect();
    let notes = gate
        .rows
        .iter()
        .flat_map(|checked| checked.notes.iter().map(|note| format!("{}: {note}", checked.row.label())));
    lines.extend(
        notes.chain(gate.gone.iter().map(|row| super::gone(row))).map(|note| format!("note: {}", printable(&note))),
    );
    let is_clean = gate.count(Verdict::Failed) + gate.count(Verdict::Broken) == 0;
    lines.push(format!("{}Checked:{PLAIN} {}.\n", if is_clean { GREEN } else { RED }, super::totals(gate)));
    lines.join("\n")
}
