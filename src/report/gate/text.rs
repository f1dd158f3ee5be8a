//! A check, for a terminal.

use std::io::{self, Write};

use super::drift::{Drift, Gathered};
use super::format::{Format, Totals, tolerated};
use crate::calibrate::check::Checked;
use crate::error::Warning;
use crate::report::text::diagnostic;
use crate::report::text::style::{GREEN, RED};
use crate::row::Row;
use crate::words::printable;

/// Levels that could not be read are only counted: their errors go to standard error.
#[derive(Default)]
pub struct Text(Gathered);

fn tell(drift: Option<Drift>, out: &mut dyn Write) -> io::Result<()> {
    let Some((failure, lines)) = drift.map(Drift::told) else { return Ok(()) };
    writeln!(out, "{}", diagnostic::failure_with(&failure, &lines))
}

impl Format for Text {
    fn result(&mut self, checked: &Checked, out: &mut dyn Write) -> io::Result<()> {
        let (drift, failures) = self.0.add(checked);
        tell(drift, out)?;
        for failure in failures.iter().filter(|_| checked.row.error.is_none()) {
            writeln!(out, "{}", diagnostic::failure(failure))?;
        }
        tolerated(checked)
            .iter()
            .try_for_each(|note| writeln!(out, "note: {}: {}", printable(&checked.row.label()), printable(note)))
    }

    fn lint(&mut self, Warning { error, is_denied }: &Warning, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{}", if *is_denied { diagnostic::failure(error) } else { diagnostic::warning(error) })
    }

    fn finish(&mut self, totals: &Totals, _: &[Row], out: &mut dyn Write) -> io::Result<()> {
        tell(self.0.finish(), out)?;
        writeln!(out, "{0}Checked:{0:#} {totals}.", if totals.is_clean() { GREEN } else { RED })
    }
}
