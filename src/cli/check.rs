//! `calibra check`: passes every result and lint through the gate, and compares them with a baseline.

use std::collections::HashSet;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use super::args::{Selection, WhatIf, share};
use super::console::{Console, Exit};
use super::session::Session;
use crate::calibrate::check::Checked;
use crate::calibrate::drift::Baseline;
use crate::calibrate::{Extra, Options, Purpose, Solved};
use crate::load::Listing;
use crate::load::level::{ALL_MODES, Scope};
use crate::load::project::wide_tolerance;
use crate::report::gate::{self, Gate};
use crate::report::lints;
use crate::result::row::Row;
use crate::support::error::{Error, Result, Warning};
use crate::support::lint::Policy;
use crate::support::paths::{absolute, composed, relative};

#[derive(Args)]
pub struct Check {
    /// Also fail where results differ from this stored difficulty.csv
    #[arg(long, value_name = "FILE.csv")]
    baseline: Option<PathBuf>,
    /// How far a number may differ from the baseline's: 0.05 is 5% [default: 0]
    #[arg(long, value_name = "SHARE", value_parser = share, requires = "baseline")]
    tolerance: Option<f64>,
    /// Fail on every lint that would warn
    #[arg(long)]
    deny_warnings: bool,
    /// How to print the findings
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    pub selection: Selection,
    #[command(flatten)]
    pub whatif: WhatIf,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    /// For reading
    Text,
    /// Annotations for GitHub Actions
    Github,
    /// Test results for build servers, as XML
    Junit,
    /// For scripts
    Json,
}

impl Check {
    pub fn run(&self, session: &mut Session<'_>) -> Result<Exit> {
        if let Some(baseline) = &self.baseline {
            session.note_input(baseline);
        }
        let here = absolute(Path::new(""));
        let mut gate = Gate::new(self.printer(&here), self.deny_warnings);
        let gone = match self.judge(session, &mut gate) {
            Ok(gone) => gone,
            Err(error) if self.format == Format::Text => return Err(error),
            // A build server reads nothing but this output, so what stopped the check must be in it.
            Err(error) => {
                session.console.error(&error);
                self.pass_on(&mut gate, &[broken_project(error, &here)], Vec::new(), session.console)?;
                Vec::new()
            }
        };
        let has_failed = self.print(session.console, |out| gate.finish(&gone, out))?;
        Ok(Exit::unmet_if(has_failed))
    }

    fn printer(&self, here: &Path) -> Box<dyn gate::Printer> {
        match self.format {
            Format::Text => Box::new(gate::Text::default()),
            Format::Github => {
                let workspace = std::env::var_os("GITHUB_WORKSPACE").map(PathBuf::from);
                let top = workspace.filter(|top| here.starts_with(top)).unwrap_or_else(|| here.to_owned());
                Box::new(gate::Github::new(top))
            }
            Format::Junit => Box::new(gate::Junit::default()),
            Format::Json => Box::new(gate::Json::default()),
        }
    }

    fn options(&self) -> Options {
        let extras: &[Extra] = match self.format {
            Format::Json => &[&Extra::COLUMNS[..], &[Extra::Meta]].concat(),
            _ if self.baseline.is_some() => &[Extra::WinChance, Extra::Rank, Extra::SoftLock],
            _ => &[],
        };
        Options { purpose: Purpose::Check, ..self.selection.options_in_all_modes(&self.whatif.set, extras) }
    }

    /// Puts every result and lint through the gate, and gives the baseline's rows that are no more.
    fn judge(&self, session: &mut Session<'_>, gate: &mut Gate) -> Result<Vec<Row>> {
        let listing = session.listing.clone()?;
        let options = self.options();
        let Some(path) = &self.baseline else {
            self.judge_levels(session, &options, gate, None)?;
            return Ok(Vec::new());
        };
        let tolerance = self.tolerance.unwrap_or(0.0);
        let mut baseline = Baseline::read(path, tolerance, listing.project())?;
        self.judge_levels(session, &options, gate, Some(&mut baseline))?;
        baseline.check_matched()?;

        let listed: HashSet<String> = listing.files.iter().map(|file| composed(&file.name)).collect();
        let mut gone = Vec::new();
        for stored in baseline.unmatched() {
            if self.asks_for_file(&stored.file, listing, &listed) && selects(&options.scope, stored) {
                gone.push(stored.clone());
            }
        }
        let policy = listing.project().policy;
        let mut warnings: Vec<Warning> = gone.iter().filter_map(|row| lints::gone(row, path, policy)).collect();
        if let Some(lint) = wide_tolerance(tolerance) {
            warnings.extend(Warning::new(lint.in_file(path), policy));
        }
        self.pass_on(gate, &[], warnings, session.console)?;
        Ok(gone)
    }

    /// A baseline is matched a file at a time, so with one, rows wait until their file is done.
    fn judge_levels(
        &self,
        session: &mut Session<'_>,
        options: &Options,
        gate: &mut Gate,
        mut baseline: Option<&mut Baseline<'_>>,
    ) -> Result<()> {
        let mut waiting = Vec::new();
        let mut waiting_file = 0;
        let mut printed = Ok(());
        let digest = |solved: Solved| (solved.id.file, solved.checked, solved.warnings);
        session.solve_without_warnings(options, digest, |(file, checked, warnings), console| {
            let mut ready = Vec::new();
            if let Some(baseline) = &mut baseline {
                if file != waiting_file {
                    ready = std::mem::take(&mut waiting);
                    baseline.compare(&mut ready);
                    waiting_file = file;
                }
                waiting.extend(checked);
            } else {
                ready = checked;
            }
            printed = self.pass_on(gate, &ready, warnings, console);
            if printed.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        printed?;
        if let Some(baseline) = baseline {
            baseline.compare(&mut waiting);
        }
        let warnings = session.listing.clone()?.warnings();
        self.pass_on(gate, &waiting, warnings, session.console)
    }

    fn pass_on(&self, gate: &mut Gate, rows: &[Checked], warnings: Vec<Warning>, console: &mut Console) -> Result<()> {
        self.print(console, |out| {
            for checked in rows {
                gate.result(checked, out)?;
            }
            for warning in warnings {
                gate.lint(warning, out)?;
            }
            Ok(())
        })
    }

    /// Text has styles, which the console may have to take out. The other formats can be too long to hold.
    fn print<T>(&self, console: &mut Console, write: impl FnOnce(&mut dyn Write) -> io::Result<T>) -> Result<T> {
        let mut text = Vec::new();
        let written = write(if self.format == Format::Text { &mut text } else { console });
        console.print(&String::from_utf8_lossy(&text));
        written.map_err(|error| Error::io("write into", &std::env::temp_dir(), &error))
    }

    /// Whether a file that the baseline names would have been read if it still existed. `listed` are those that were.
    fn asks_for_file(&self, file: &str, listing: &Listing, listed: &HashSet<String>) -> bool {
        let given = &self.selection.paths;
        if given.is_empty() || listed.contains(&composed(file)) {
            return true;
        }
        let path = absolute(&listing.project().root.join(file));
        given.iter().any(|folder| path.starts_with(absolute(folder)))
    }
}

/// Whether the level, mode, hero and horizon of a `stored` row are among those that were asked for.
fn selects(scope: &Scope, stored: &Row) -> bool {
    let is_asked_for = |minutes| scope.horizons.as_ref().is_none_or(|asked| asked.contains(&minutes));
    scope.selects(&stored.level)
        && scope.modes.iter().any(|mode| mode == ALL_MODES || Some(mode) == stored.mode.as_ref())
        && stored.hero.as_ref().is_none_or(|hero| scope.selects_hero(hero))
        && stored.horizon.is_none_or(is_asked_for)
}

/// An error that stops the whole check, as a result of its own.
fn broken_project(error: Error, here: &Path) -> Checked {
    let file = error.file().map(|file| relative(file, here)).unwrap_or_default();
    let place = error.place().clone();
    let row = Row { level: "the project".to_owned(), file, ..Row::default() };
    Checked::new(&row.failed(error, here), place, Policy::default())
}
