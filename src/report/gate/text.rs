//! A check, for a terminal.

use std::io::{self, Write};

use super::drift::{Drift, Gathered};
use super::{Printer, Totals, tolerated};
use crate::calibrate::check::Checked;
use crate::report::text::diagnostic;
use crate::report::text::layout::{GREEN, RED};
use crate::result::row::Row;
use crate::support::error::Warning;
use crate::support::words::printable;

/// Levels that could not be read are only counted: their errors go to standard error.
#[derive(Default)]
pub struct Text(Gathered);

fn print_drift(drift: Drift, out: &mut dyn Write) -> io::Result<()> {
    let (failure, lines) = drift.into_failure();
    writeln!(out, "{}", diagnostic::failure_with(&failure, &lines))
}

impl Printer for Text {
    fn result(&mut self, checked: &Checked, out: &mut dyn Write) -> io::Result<()> {
        if let Some(drift) = self.0.end_before(&checked.row) {
            print_drift(drift, out)?;
        }
        let failures = self.0.add(checked);
        if checked.row.error.is_none() {
            for failure in &failures {
                writeln!(out, "{}", diagnostic::failure(failure))?;
            }
        }
        if let Some(note) = tolerated(checked) {
            writeln!(out, "note: {}: {}", printable(&checked.row.label()), printable(&note))?;
        }
        Ok(())
    }

    fn lint(&mut self, Warning { error, is_denied }: &Warning, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{}", if *is_denied { diagnostic::failure(error) } else { diagnostic::warning(error) })
    }

    fn finish(&mut self, totals: &Totals, _: &[Row], out: &mut dyn Write) -> io::Result<()> {
        if let Some(drift) = self.0.finish() {
            print_drift(drift, out)?;
        }
        let colour = if totals.is_clean() { GREEN } else { RED };
        writeln!(out, "{colour}Checked:{colour:#} {totals}.")
    }
}
