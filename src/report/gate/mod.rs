//! What a check finds, as it finds it, for people and for build servers.

mod drift;
mod format;
mod github;
mod json;
mod junit;
mod text;

use std::io::{self, Write};

pub use self::format::Format;
use self::format::Totals;
pub use self::github::Github;
pub use self::json::{Json, verdict};
pub use self::junit::Junit;
pub use self::text::Text;
use super::lints::{Told, of_result};
use crate::calibrate::check::Checked;
use crate::error::Warning;
use crate::row::Row;

/// A check in progress.
pub struct Gate {
    format: Box<dyn Format>,
    denies_warnings: bool,
    totals: Totals,
    told: Told,
}

impl Gate {
    pub fn new(format: Box<dyn Format>, denies_warnings: bool) -> Self {
        Self { format, denies_warnings, totals: Totals::default(), told: Told::default() }
    }

    pub fn result(&mut self, checked: &Checked, out: &mut dyn Write) -> io::Result<()> {
        self.totals.count(checked.verdict);
        self.told.note(&checked.row);
        self.format.result(checked, out)?;
        of_result(checked).into_iter().try_for_each(|warning| self.lint(warning, out))
    }

    pub fn lint(&mut self, mut warning: Warning, out: &mut dyn Write) -> io::Result<()> {
        if !self.told.admit(&warning) {
            return Ok(());
        }
        warning.is_denied |= self.denies_warnings;
        *(if warning.is_denied { &mut self.totals.denied } else { &mut self.totals.warnings }) += 1;
        self.format.lint(&warning, out)
    }

    /// Ends the output, and says whether anything failed. `gone` are the baseline's rows that are no more.
    pub fn finish(mut self, gone: &[Row], out: &mut dyn Write) -> io::Result<bool> {
        self.format.finish(&self.totals, gone, out)?;
        Ok(self.totals.failed + self.totals.denied > 0)
    }
}
