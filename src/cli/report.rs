//! `calibra report`.

use std::ops::ControlFlow;
use std::path::PathBuf;

use clap::Args;

use super::args::{Selection, WhatIf};
use super::console::Exit;
use super::session::Session;
use crate::calibrate::drift::Baseline;
use crate::calibrate::{Extra, Options, Purpose, Solved};
use crate::error::{Error, Result, Warning};
use crate::lint::Lint;
use crate::load::project::baseline;
use crate::report::{Files, Format, Fragment};
use crate::row::Row;
use crate::words::{count, list};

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
        let (listing, formats) = (session.listing.clone()?, &self.format);
        let mut extras = Extra::COLUMNS.to_vec();
        extras.extend([Extra::Witness, Extra::Meta].into_iter().filter(|_| formats.contains(&Format::Json)));
        let purpose = if formats.contains(&Format::Html) { Purpose::Check } else { Purpose::Solve };
        let mut options = Options { purpose, ..self.selection.options_in_all_modes(&self.whatif.set, &extras) };
        options.scope.adds_unswept = formats.contains(&Format::Html);
        let folder = self.out.as_ref().unwrap_or(&listing.project().reports);
        // The CSV says what the report that is there holds.
        let csv = folder.join(Format::Csv.file_name());
        let replaces = formats.iter().any(|format| folder.join(format.file_name()).exists());
        let files = || listing.files.iter().map(|file| file.name.as_str()).collect();
        let drops_files = || !self.selection.paths.is_empty() && !baseline::is_only_of(&csv, &files());
        let may_lose = replaces && (self.selection.is_partial() || !self.whatif.set.is_empty() || drops_files());
        let mut stored = may_lose.then(|| Baseline::read(&csv, 0.0, listing.project()).ok()).flatten();
        let keeps_rows = stored.is_some();
        let (mut files, mut rows, mut written, mut kept) = (Files::new(folder, formats)?, 0, Ok(()), Vec::<Row>::new());
        let digest = |solved: Solved| {
            let rows = if solved.is_unswept { &[] } else { &solved.rows[..] };
            let names = rows.iter().filter(|_| keeps_rows).map(|row| Row { witness: None, ..row.clone() });
            (rows.len(), names.collect::<Vec<_>>(), Fragment::new(&solved, formats))
        };
        let mut tick_off = |rows: &mut Vec<Row>| {
            if let Some(stored) = &mut stored {
                stored.take(&rows.iter().collect::<Vec<_>>());
            }
            rows.clear();
        };
        session.solve(&options, digest, |(count, names, piece), _| {
            if kept.last().zip(names.first()).is_some_and(|(last, next)| last.file != next.file) {
                tick_off(&mut kept);
            }
            kept.extend(names);
            (rows, written) = (rows + count, files.add(piece));
            if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        written?;
        tick_off(&mut kept);
        let lost = stored.as_ref().and_then(|stored| loss(&stored.unmatched()));
        match lost.and_then(|lint| Warning::new(lint.in_file(&csv), listing.project().policy)) {
            Some(Warning { error, is_denied: true }) => return Err(error),
            Some(Warning { error, .. }) => session.console.warn(&error),
            None => {}
        }
        let paths = files.finish(&listing.warnings())?;
        session.tell(&format!(
            "Wrote {} to {}",
            count(rows, "result", "results"),
            list(paths.iter().map(|path| path.display()))
        ));
        Ok(Exit::Done)
    }
}

/// The lint for replacing a report that has these rows by one that has not.
fn loss(rows: &[&Row]) -> Option<Error> {
    let (number, first) = (count(rows.len(), "result", "results"), rows.first()?.label());
    let error = Error::usage(format!("this replaces a fuller report: it leaves out {number}, starting with {first}"));
    Some(
        error
            .fix("run `calibra report` alone to have them back, and give a part its own folder with --out")
            .linted(Lint::PartialReport),
    )
}
