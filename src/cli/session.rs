//! One run of a command over its levels.

use std::collections::HashSet;
use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::path::Path;

use super::console::{Console, progress_bar};
use crate::calibrate::{Batch, Memo, Observer, Options, Solved};
use crate::load::Listing;
use crate::result::row::Row;
use crate::support::error::{Error, Result};
use crate::support::lint::Lint;
use crate::text::disk::{Access, Journal};

pub struct Session<'a> {
    pub console: &'a mut Console,
    /// The levels, or why they could not be listed.
    pub listing: Result<&'a Listing>,
    pub quiet: bool,
    /// Only while watching: the answers of earlier runs, and where to note the files that this one reads.
    pub watch: Option<(&'a Memo, &'a Journal)>,
}

impl Session<'_> {
    /// Runs the batch, showing its progress, its errors, and the warnings that come up as levels are read.
    pub fn solve<T: Send>(
        &mut self,
        options: &Options,
        digest: impl Fn(Solved) -> T + Sync,
        mut deliver: impl FnMut(T, &mut Console) -> ControlFlow<()> + Send,
    ) -> Result<()> {
        for warning in self.listing.clone()?.warnings() {
            // Rows of a table that no level uses are for `check` to list, not for every save.
            if warning.error.lint() != Some(Lint::BadRow) {
                self.console.warn(&warning.error);
            }
        }
        let digest = |solved: Solved| (solved.warnings.clone(), digest(solved));
        self.solve_without_warnings(options, digest, |(warnings, result), console| {
            for warning in &warnings {
                console.warn(&warning.error);
            }
            deliver(result, console)
        })
    }

    /// Like [`Session::solve`], for a command that shows the warnings itself.
    pub fn solve_without_warnings<T: Send>(
        &mut self,
        options: &Options,
        digest: impl Fn(Solved) -> T + Sync,
        mut deliver: impl FnMut(T, &mut Console) -> ControlFlow<()> + Send,
    ) -> Result<()> {
        let digest = |solved: Solved| {
            let mut broken_rows = Vec::new();
            if !solved.is_unswept {
                broken_rows.extend(solved.rows.iter().filter(|row| row.error.is_some()).cloned());
            }
            (broken_rows, digest(solved))
        };
        let mut told = HashSet::new();
        self.with_batch(options, |batch, console| {
            batch.run(digest, |(broken_rows, result)| {
                for row in &broken_rows {
                    // A fault that all of a level's modes or horizons share is told once.
                    if let Some(error) = &row.error
                        && told.insert((row.level.clone(), error.to_string()))
                    {
                        console.error(&naming_its_result(error, row));
                    }
                }
                deliver(result, console)
            })
        })
    }

    /// Does some `work` on the levels, under a progress bar.
    pub fn with_batch<T>(
        &mut self,
        options: &Options,
        work: impl FnOnce(Batch<'_>, &mut Console) -> Result<T>,
    ) -> Result<T> {
        let listing = self.listing.clone()?;
        let bar = if !self.quiet && io::stderr().is_terminal() { Some(progress_bar()) } else { None };
        let observer: &dyn Observer = match &bar {
            Some(bar) => bar,
            None => &(),
        };
        self.console.bar.clone_from(&bar);
        let memo = self.watch.map(|(memo, _)| memo);
        let outcome = work(Batch { listing, options, observer, memo }, self.console);
        if let Some(bar) = self.console.bar.take() {
            bar.finish_and_clear();
        }
        outcome
    }

    /// Like [`Session::solve`], gathering what `digest` gives.
    pub fn collect<T: Send, I>(&mut self, options: &Options, digest: impl Fn(Solved) -> I + Sync) -> Result<Vec<T>>
    where
        I: IntoIterator<Item = T> + Send,
    {
        let mut all = Vec::new();
        self.solve(options, digest, |some, _| {
            all.extend(some);
            ControlFlow::Continue(())
        })?;
        Ok(all)
    }

    /// Watches a file that is read outside any project, such as a baseline.
    pub fn note_input(&mut self, path: &Path) {
        if let Some((_, journal)) = self.watch {
            journal.note(&Access::File(path.to_owned()));
        }
    }

    /// Says what was done, unless told to be quiet.
    pub fn tell(&mut self, text: &str) {
        if !self.quiet {
            self.console.say(&format!("{}\n", crate::support::words::printable(text)));
        }
    }
}

/// The error of a row, with the row's name unless the file's name gives that already.
fn naming_its_result(error: &Error, row: &Row) -> Error {
    let label = row.label();
    let is_named_by_file = error.file().and_then(Path::file_stem).is_some_and(|stem| *stem == *label);
    if is_named_by_file { error.clone() } else { error.clone().about(label) }
}
