//! `calibra check`.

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
use crate::error::{Error, Result, Warning};
use crate::lint::Policy;
use crate::load::Listing;
use crate::load::level::{ALL_MODES, Scope};
use crate::load::project::wide_tolerance;
use crate::paths::{absolute, composed, relative};
use crate::report::gate::{self, Gate};
use crate::report::lints;
use crate::row::Row;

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
        session.note_inputs(self.baseline.clone());
        let here = absolute(Path::new(""));
        let format: Box<dyn gate::Format> = match self.format {
            Format::Text => Box::new(gate::Text::default()),
            Format::Github => {
                let workspace =
                    std::env::var_os("GITHUB_WORKSPACE").map(PathBuf::from).filter(|top| here.starts_with(top));
                Box::new(gate::Github::new(workspace.unwrap_or(here.clone())))
            }
            Format::Junit => Box::new(gate::Junit::default()),
            Format::Json => Box::new(gate::Json::default()),
        };
        let mut gate = Gate::new(format, self.deny_warnings);
        let gone = match self.judge(session, &mut gate) {
            Ok(gone) => gone,
            Err(error) if self.format == Format::Text => return Err(error),
            // A build server reads nothing but this output, so what stopped the check must be in it.
            Err(error) => {
                session.console.error(&error);
                let file = error.file().map(|file| relative(file, &here)).unwrap_or_default();
                let (place, row) =
                    (error.place().clone(), Row { level: "the project".to_owned(), file, ..Row::default() });
                let checked = Checked::new(&row.failed(error, &here), place, Policy::default());
                self.print(session.console, |out| gate.result(&checked, out))?;
                Vec::new()
            }
        };
        self.print(session.console, |out| gate.finish(&gone, out)).map(Exit::unmet_if)
    }

    /// Puts every result and lint through the gate, and gives the baseline's rows that are no more.
    fn judge(&self, session: &mut Session<'_>, gate: &mut Gate) -> Result<Vec<Row>> {
        let (listing, tolerance) = (session.listing.clone()?, self.tolerance.unwrap_or(0.0));
        let read = |path| Baseline::read(PathBuf::as_path(path), tolerance, listing.project());
        let mut baseline = self.baseline.as_ref().map(read).transpose()?;
        let extras: &[Extra] = match self.format {
            Format::Json => &[&Extra::COLUMNS[..], &[Extra::Meta]].concat(),
            _ if baseline.is_some() => &[Extra::WinChance, Extra::SoftLock],
            _ => &[],
        };
        let options =
            Options { purpose: Purpose::Check, ..self.selection.options_in_all_modes(&self.whatif.set, extras) };
        // Rows wait only for a baseline, which is matched a file at a time.
        let (waits, mut waiting, mut file) = (baseline.is_some(), Vec::new(), 0);
        let mut pass = |rows: &mut Vec<Checked>, warnings: Vec<Warning>, console: &mut Console| {
            if let Some(baseline) = &mut baseline {
                baseline.compare(rows);
            }
            self.print(console, |out| {
                rows.drain(..).try_for_each(|checked| gate.result(&checked, out))?;
                warnings.into_iter().try_for_each(|warning| gate.lint(warning, out))
            })
        };
        let (digest, mut printed) = (|solved: Solved| (solved.id.file, solved.checked, solved.warnings), Ok(()));
        session.solve_without_warnings(&options, digest, |(id, checked, warnings), console| {
            let mut ready =
                if std::mem::replace(&mut file, id) == id { Vec::new() } else { std::mem::take(&mut waiting) };
            if waits { &mut waiting } else { &mut ready }.extend(checked);
            printed = pass(&mut ready, warnings, console);
            if printed.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        printed?;
        pass(&mut waiting, listing.warnings(), session.console)?;
        let Some(baseline) = baseline else { return Ok(Vec::new()) };
        baseline.check_matched()?;
        let was_asked_for = self.was_asked_for(listing, &options.scope);
        let gone: Vec<Row> = baseline.unmatched().into_iter().filter(|row| was_asked_for(row)).cloned().collect();
        let policy = listing.project().policy;
        let wide = wide_tolerance(tolerance).and_then(|lint| Warning::new(lint.in_file(baseline.path), policy));
        let mut warnings = gone.iter().filter_map(|row| lints::gone(row, baseline.path, policy)).chain(wide);
        self.print(session.console, |out| warnings.try_for_each(|warning| gate.lint(warning, out)))?;
        Ok(gone)
    }

    /// Only text has styles, and only the other formats can be too long to hold.
    fn print<T>(&self, console: &mut Console, write: impl FnOnce(&mut dyn Write) -> io::Result<T>) -> Result<T> {
        let mut text = Vec::new();
        let written = write(if self.format == Format::Text { &mut text } else { console });
        console.print(&String::from_utf8_lossy(&text));
        written.map_err(|error| Error::io("write into", &std::env::temp_dir(), &error))
    }

    /// Whether a row of the baseline would have been solved if it still existed.
    fn was_asked_for<'a>(&'a self, listing: &'a Listing, scope: &'a Scope) -> impl Fn(&Row) -> bool + use<'a> {
        let files = &listing.files;
        let project = listing.project();
        let listed: HashSet<String> = files.iter().map(|file| composed(&file.name)).collect();
        move |stored| {
            let path = absolute(&project.root.join(&stored.file));
            let paths = &self.selection.paths;
            let is_horizon = |minutes| scope.horizons.as_ref().is_none_or(|asked| asked.contains(&minutes));
            (paths.is_empty()
                || listed.contains(&composed(&stored.file))
                || paths.iter().any(|given| path.starts_with(absolute(given))))
                && scope.selects(&stored.level)
                && scope.modes.iter().any(|mode| mode == ALL_MODES || Some(mode) == stored.mode.as_ref())
                && stored.hero.as_ref().is_none_or(|hero| scope.selects_hero(hero))
                && stored.horizon.is_none_or(is_horizon)
        }
    }
}
