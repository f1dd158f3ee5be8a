//! What each format of a check must do, and the words that they share.

use std::fmt;
use std::io::{self, Write};

use crate::calibrate::check::{Checked, Note, Verdict};
use crate::error::Warning;
use crate::report::findings::changes;
use crate::row::Row;
use crate::words::count;

/// A format that starts with the totals holds the rest back in a spool.
pub trait Format: Send {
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
        rare.into_iter()
            .filter(|rare| rare.0 > 0)
            .try_for_each(|(number, one, many)| write!(f, ", {}", count(number, one, many)))
    }
}

/// How the row has changed within the tolerance, if it has.
pub fn tolerated(checked: &Checked) -> Option<String> {
    checked.notes.iter().find_map(|note| match note {
        Note::Tolerated(drift) => Some(format!("changed within the tolerance: {}", changes(&checked.row, drift))),
        Note::New => None,
    })
}
