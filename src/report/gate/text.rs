//! A check, for a terminal.

use std::io::{self, Write};

use super::format::{Format, Totals, tolerated};
use crate::calibrate::check::Checked;
use crate::error::Warning;
use crate::report::findings::errors;
use crate::report::text::diagnostic;
use crate::report::text::style::{GREEN, RED};
use crate::row::Row;
use crate::words::printable;

/// Levels that could not be read are only counted: their errors go to standard error.
pub struct Text;

impl Format for Text {
    fn result(&mut self, checked: &Checked, out: &mut dyn Write) -> io::Result<()> {
        for failure in errors(checked).iter().filter(|_| checked.row.error.is_none()) {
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
        writeln!(out, "{0}Checked:{0:#} {totals}.", if totals.is_clean() { GREEN } else { RED })
    }
}
