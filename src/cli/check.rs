//! `calibra check`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use super::args::{Selection, WhatIf, share};
use super::console::Exit;
use super::session::Session;
use crate::calibrate::Extra;
use crate::calibrate::check::{Verdict, check};
use crate::calibrate::drift::Baseline;
use crate::error::Result;
use crate::load::level::{ALL_MODES, Scope};
use crate::paths::absolute;
use crate::report::gate::{self, Gate};
use crate::row::Row;

#[derive(Args)]
pub struct Check {
    /// Also fail where results differ from this stored difficulty.csv
    #[arg(long, value_name = "FILE.csv")]
    baseline: Option<PathBuf>,
    /// How far a number may differ from the baseline's: 0.05 is 5% [default: 0]
    #[arg(long, value_name = "SHARE", value_parser = share, requires = "baseline")]
    tolerance: Option<f64>,
    /// How to print the findings
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    pub selection: Selection,
    #[command(flatten)]
    pub whatif: WhatIf,
}

#[derive(Clone, Copy, ValueEnum)]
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
        let baseline = self
            .baseline
            .as_ref()
            .map(|path| Baseline::read(path, self.tolerance.unwrap_or(0.0), session.listing.project()))
            .transpose()?;
        let extras: &[Extra] = match self.format {
            Format::Json => &[Extra::Curve, Extra::WinChance, Extra::Bottleneck],
            _ if baseline.is_some() => &[Extra::Curve, Extra::WinChance],
            _ => &[Extra::Curve],
        };
        let options = self.selection.options_in_all_modes(&self.whatif.set, extras);
        let mut gate = Gate { rows: session.collect(&options, |solved| check(&solved))?, gone: Vec::new() };
        if let Some(baseline) = baseline {
            gate.gone = baseline.compare(&mut gate.rows)?;
            gate.gone.retain(self.was_asked_for(session, &options.scope));
        }
        let text = match self.format {
            Format::Text => gate::text::render(&gate),
            Format::Github => {
                let here = absolute(Path::new(""));
                let workspace =
                    std::env::var_os("GITHUB_WORKSPACE").map(PathBuf::from).filter(|top| here.starts_with(top));
                gate::github::render(&gate, workspace.as_ref().unwrap_or(&here))
            }
            Format::Junit => gate::junit::render(&gate),
            Format::Json => gate::json::render(&gate),
        };
        session.console.print(&text);
        Ok(Exit::unmet_if(gate.count(Verdict::Failed) > 0))
    }

    /// Whether a row of the baseline would have been solved if it still existed.
    fn was_asked_for<'a>(&'a self, session: &Session<'a>, scope: &'a Scope) -> impl Fn(&Row) -> bool + use<'a> {
        let files = &session.listing.files;
        let project = session.listing.project();
        let listed: HashSet<&str> = files.iter().map(|file| file.name.as_str()).collect();
        move |stored| {
            let path = absolute(&project.root.join(&stored.file));
            let paths = &self.selection.paths;
            let is_horizon = |minutes| scope.horizons.as_ref().is_none_or(|asked| asked.contains(&minutes));
            (paths.is_empty()
                || listed.contains(stored.file.as_str())
                || paths.iter().any(|given| path.starts_with(absolute(given))))
                && scope.selects(&stored.level)
                && scope.modes.iter().any(|mode| mode == ALL_MODES || Some(mode) == stored.mode.as_ref())
                && stored.horizon.is_none_or(is_horizon)
        }
    }
}
