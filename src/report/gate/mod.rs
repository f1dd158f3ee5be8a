//! Prints what a check finds as it finds it, for people and for build servers, and counts the verdicts.

mod drift;
mod github;
mod json;
mod junit;
mod text;

use std::fmt;
use std::io::{self, Write};

pub use self::github::Github;
pub use self::json::Json;
pub use self::junit::Junit;
pub use self::text::Text;
use super::findings::changes;
use super::lints::{Told, of_result};
use crate::calibrate::check::{Checked, Note, Verdict};
use crate::result::row::Row;
use crate::support::error::Warning;
use crate::support::words::count;

/// A check in progress.
pub struct Gate {
    printer: Box<dyn Printer>,
    denies_warnings: bool,
    totals: Totals,
    told: Told,
}

impl Gate {
    pub fn new(printer: Box<dyn Printer>, denies_warnings: bool) -> Self {
        Self { printer, denies_warnings, totals: Totals::default(), told: Told::default() }
    }

    pub fn result(&mut self, checked: &Checked, out: &mut dyn Write) -> io::Result<()> {
        self.totals.count(checked.verdict);
        self.told.note(&checked.row);
        self.printer.result(checked, out)?;
        for warning in of_result(checked) {
            self.lint(warning, out)?;
        }
        Ok(())
    }

    pub fn lint(&mut self, mut warning: Warning, out: &mut dyn Write) -> io::Result<()> {
        if !self.told.admit(&warning) {
            return Ok(());
        }
        warning.is_denied |= self.denies_warnings;
        if warning.is_denied {
            self.totals.denied += 1;
        } else {
            self.totals.warnings += 1;
        }
        self.printer.lint(&warning, out)
    }

    /// Ends the output, and says whether anything failed. `gone` are the baseline's rows that are no more.
    pub fn finish(mut self, gone: &[Row], out: &mut dyn Write) -> io::Result<bool> {
        self.printer.finish(&self.totals, gone, out)?;
        Ok(self.totals.failed + self.totals.denied > 0)
    }
}

/// One format of a check. A format that starts with the totals holds the rest back in a spool.
pub trait Printer: Send {
    fn result(&mut self, checked: &Checked, out: &mut dyn Write) -> io::Result<()>;
    fn lint(&mut self, warning: &Warning, out: &mut dyn Write) -> io::Result<()>;
    fn finish(&mut self, totals: &Totals, gone: &[Row], out: &mut dyn Write) -> io::Result<()>;
}

#[derive(Default)]
pub struct Totals {
    pub passed: usize,
    pub failed: usize,
    pub unchecked: usize,
    pub errors: usize,
    pub warnings: usize,
    pub denied: usize,
}

impl Totals {
    pub fn count(&mut self, verdict: Option<Verdict>) {
        match verdict {
            Some(Verdict::Passed) => self.passed += 1,
            Some(Verdict::Failed) => self.failed += 1,
            Some(Verdict::Unchecked) => self.unchecked += 1,
            Some(Verdict::Broken) => self.errors += 1,
            None => {}
        }
    }

    pub fn is_clean(&self) -> bool {
        self.failed + self.errors + self.denied == 0
    }
}

/// "12 passed, 1 failed", and whatever else there was.
impl fmt::Display for Totals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} passed, {} failed", self.passed, self.failed)?;
        let rare = [
            (self.unchecked, "unchecked", "unchecked"),
            (self.errors, "could not be read", "could not be read"),
            (self.denied, "denied lint", "denied lints"),
            (self.warnings, "warning", "warnings"),
        ];
        for (number, one, many) in rare {
            if number > 0 {
                write!(f, ", {}", count(number, one, many))?;
            }
        }
        Ok(())
    }
}

/// How the row has changed within the tolerance, if it has.
fn tolerated(checked: &Checked) -> Option<String> {
    checked.notes.iter().find_map(|note| match note {
        Note::Tolerated(drift) => Some(format!("changed within the tolerance: {}", changes(&checked.row, drift))),
        Note::New => None,
    })
}
