//! `calibra report`: writes the report's files, and warns where they replace a fuller report.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use clap::Args;

use super::args::{Selection, WhatIf};
use super::console::Exit;
use super::session::Session;
use crate::calibrate::drift::Baseline;
use crate::calibrate::troops::{Fight, Troops};
use crate::calibrate::{Extra, Options, Purpose, Solved};
use crate::load::Listing;
use crate::load::project::baseline;
use crate::report::{Files, Format, Fragment, text};
use crate::result::row::Row;
use crate::support::error::{Error, Result, Warning};
use crate::support::lint::Lint;
use crate::support::words::{count, list};

#[derive(Args)]
pub struct Report {
    /// The folder to write into [default: the project's `reports`]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Which files to write
    #[arg(long, value_delimiter = ',', default_value = "csv,html")]
    format: Vec<Format>,
    #[command(flatten)]
    pub selection: Selection,
    #[command(flatten)]
    pub whatif: WhatIf,
}

impl Report {
    pub fn run(&self, session: &mut Session<'_>) -> Result<Exit> {
        let listing = session.listing.clone()?;
        let folder = self.out.as_ref().unwrap_or(&listing.project().reports);
        // The CSV says what the report that is there holds.
        let csv = folder.join(Format::Csv.file_name());
        let mut old_report = None;
        if self.may_lose_rows(listing, folder, &csv)
            && let Ok(stored) = Baseline::read(&csv, 0.0, listing.project())
        {
            old_report = Some(OldReport { stored, waiting: Vec::new() });
        }
        let mut files = Files::new(folder, &self.format)?;
        let mut troops = Troops::default();
        let rows = self.solve_into(session, &mut files, old_report.as_mut(), &mut troops)?;
        if let Some(lint) = old_report.and_then(OldReport::loss) {
            match Warning::new(lint.in_file(&csv), listing.project().policy) {
                Some(Warning { error, is_denied: true }) => return Err(error),
                Some(Warning { error, .. }) => session.console.warn(&error),
                None => {}
            }
        }
        let paths = files.finish(&listing.warnings())?;
        if !troops.is_empty() && !session.quiet {
            session.console.print(&text::troops::troops(&troops));
        }
        let names = list(paths.iter().map(|path| path.display()));
        session.tell(&format!("Wrote {} to {names}", count(rows, "result", "results")));
        Ok(Exit::Done)
    }

    fn options(&self) -> Options {
        let mut extras = Extra::COLUMNS.to_vec();
        if self.format.contains(&Format::Json) {
            extras.extend([Extra::Witness, Extra::Meta]);
        }
        let mut options = self.selection.options_in_all_modes(&self.whatif.set, &extras);
        // The page judges the levels, and does so as they are written.
        if self.format.contains(&Format::Html) {
            options.purpose = Purpose::Check;
            options.scope.adds_unswept = true;
        }
        options
    }

    /// Whether this replaces a report in `folder` that may have rows which were not asked for now.
    fn may_lose_rows(&self, listing: &Listing, folder: &Path, csv: &Path) -> bool {
        if !self.format.iter().any(|format| folder.join(format.file_name()).exists()) {
            return false;
        }
        if self.selection.is_partial() || !self.whatif.set.is_empty() {
            return true;
        }
        let names = listing.files.iter().map(|file| file.name.as_str());
        !self.selection.paths.is_empty() && !baseline::is_only_of(csv, &names.collect())
    }

    /// Solves the levels into `files`, and those of a game into `troops` too. It gives the number of rows.
    fn solve_into(
        &self,
        session: &mut Session<'_>,
        files: &mut Files<'_>,
        mut old_report: Option<&mut OldReport<'_>>,
        troops: &mut Troops<()>,
    ) -> Result<usize> {
        let keeps_rows = old_report.is_some();
        let digest = |solved: Solved| {
            let rows = if solved.is_unswept { &[] } else { &solved.rows[..] };
            let mut kept = Vec::new();
            if keeps_rows {
                kept.extend(rows.iter().map(|row| Row { witness: None, ..row.clone() }));
            }
            (rows.len(), kept, Fight::of(&solved), Fragment::new(&solved, &self.format))
        };
        let mut total = 0;
        let mut written = Ok(());
        session.solve(&self.options(), digest, |(rows, kept, fight, fragment), _| {
            if let Some(fight) = fight {
                troops.add(fight, ());
            }
            if let Some(old_report) = &mut old_report {
                old_report.add(kept);
            }
            total += rows;
            written = files.add(fragment);
            if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        written?;
        Ok(total)
    }
}

/// The report that is being replaced. Its rows are matched with the new ones a file at a time.
struct OldReport<'a> {
    stored: Baseline<'a>,
    /// The new rows of the file that is being solved.
    waiting: Vec<Row>,
}

impl OldReport<'_> {
    fn add(&mut self, rows: Vec<Row>) {
        if let (Some(last), Some(next)) = (self.waiting.last(), rows.first())
            && last.file != next.file
        {
            self.match_waiting();
        }
        self.waiting.extend(rows);
    }

    fn match_waiting(&mut self) {
        self.stored.take(&self.waiting.iter().collect::<Vec<_>>());
        self.waiting.clear();
    }

    /// The lint for the rows that the new report lacks, if there are any.
    fn loss(mut self) -> Option<Error> {
        self.match_waiting();
        let lost = self.stored.unmatched();
        let first = lost.first()?.label();
        let number = count(lost.len(), "result", "results");
        let error =
            Error::usage(format!("this replaces a fuller report: it leaves out {number}, starting with {first}"))
                .fix("run `calibra report` alone to have them back, and give a part its own folder with --out");
        Some(error.linted(Lint::PartialReport))
    }
}
