//! The results of a campaign.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::calibrate::Solved;
use crate::calibrate::check::Checked;
use crate::calibrate::clear_rate::{ClearRate, clear_rates};
use crate::calibrate::drift::Baseline;
use crate::load::project::{Project, wide_tolerance};
use crate::report::findings::errors;
use crate::report::lints::{self, Told};
use crate::report::{Files, Format, Fragment, html};
use crate::result::row::Row;
use crate::support::error::{Error, Result, Warning};
use crate::support::lint::Lint;

/// What solving a [`Campaign`](crate::Campaign) found.
#[derive(Debug)]
pub struct Report {
    pub(super) results: Vec<Solved>,
    pub(super) project: Arc<Project>,
    pub(super) inputs: BTreeSet<PathBuf>,
    pub(super) warnings: Vec<Warning>,
}

impl Report {
    /// A row for each level, mode, hero and horizon, in the levels' order.
    pub fn rows(&self) -> impl Iterator<Item = &Row> {
        self.results.iter().flat_map(|solved| &solved.rows)
    }

    /// For each mode and hero, the chance of winning every level in turn.
    #[must_use]
    pub fn clear_rates(&self) -> Vec<ClearRate> {
        let rows = self.results.iter().flat_map(|it| it.rows.iter().map(|row| (it.id, &*it.settings, row)));
        clear_rates(&rows.collect::<Vec<_>>())
    }

    /// Every file and folder that the results depend on, for `cargo::rerun-if-changed`.
    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        self.inputs.iter().map(PathBuf::as_path)
    }

    /// The lints that warn, such as objects in a map that the legend does not name. See [`Error::lint`].
    pub fn warnings(&self) -> impl Iterator<Item = &Error> {
        self.warnings.iter().filter(|warning| !warning.is_denied).map(|warning| &warning.error)
    }

    /// What `calibra check` would fail on: levels that are broken, cannot be won or miss their expectations, and lints
    /// that are denied.
    #[must_use = "the levels pass only if this is empty"]
    pub fn check(&self) -> Vec<Error> {
        let failures = self.results.iter().flat_map(|solved| &solved.checked).flat_map(errors);
        failures.chain(denied(&self.warnings)).collect()
    }

    /// Like [`Report::check`], and also the results that differ from a stored `difficulty.csv` by more than
    /// `tolerance` (0.05 is 5%).
    ///
    /// # Errors
    ///
    /// If the baseline cannot be read or matches no row, or the tolerance is negative.
    pub fn check_against(&self, baseline: impl AsRef<Path>, tolerance: f64) -> Result<Vec<Error>> {
        let (rows, lints) = self.compare(baseline.as_ref(), tolerance)?;
        Ok(rows.iter().flat_map(errors).chain(denied(&self.warnings)).chain(denied(&lints)).collect())
    }

    /// The lints that [`Report::check_against`] adds and that only warn: results that the baseline lacks, its rows that
    /// are not in this report, and a tolerance of 100% or more.
    ///
    /// # Errors
    ///
    /// As for [`Report::check_against`].
    pub fn warnings_against(&self, baseline: impl AsRef<Path>, tolerance: f64) -> Result<Vec<Error>> {
        let (_, lints) = self.compare(baseline.as_ref(), tolerance)?;
        Ok(lints.into_iter().filter(|warning| !warning.is_denied).map(|warning| warning.error).collect())
    }

    /// Writes `difficulty.csv`, `.html` or `.json` into `folder`. Each file is replaced whole or not at all.
    ///
    /// # Errors
    ///
    /// If the folder or a file cannot be written.
    pub fn write(&self, folder: impl AsRef<Path>, formats: &[Format]) -> Result<()> {
        let mut files = Files::new(folder.as_ref(), formats)?;
        for solved in &self.results {
            files.add(Fragment::new(solved, formats))?;
        }
        files.finish(&self.warnings).map(drop)
    }

    /// The page that [`Report::write`] saves as `difficulty.html`.
    #[must_use]
    pub fn html(&self) -> String {
        let mut page = html::Page::default();
        for solved in &self.results {
            page.add(html::Entry::new(solved));
        }
        page.render(&self.warnings)
    }

    fn compare(&self, path: &Path, tolerance: f64) -> Result<(Vec<Checked>, Vec<Warning>)> {
        let mut baseline = Baseline::read(path, tolerance, &self.project)?;
        let policy = self.project.policy;
        let mut rows: Vec<Checked> = self.results.iter().flat_map(|solved| solved.checked.clone()).collect();
        for rows_of_file in rows.chunk_by_mut(|a, b| a.row.file == b.row.file) {
            baseline.compare(rows_of_file);
        }
        baseline.check_matched()?;
        let new =
            rows.iter().flat_map(lints::of_result).filter(|warning| warning.error.lint() == Some(Lint::BaselineGap));
        let gone = baseline.unmatched().into_iter().filter_map(|row| lints::gone(row, path, policy));
        let wide = wide_tolerance(tolerance).and_then(|lint| Warning::new(lint.in_file(path), policy));
        let lints = new.chain(gone).chain(wide).collect();
        Ok((rows, lints))
    }
}

/// Each lint of the results, and then of `others`, once.
pub(super) fn warnings(results: &[Solved], others: Vec<Warning>) -> Vec<Warning> {
    let mut told = Told::default();
    for row in results.iter().flat_map(|solved| &solved.rows) {
        told.note(row);
    }
    let of_level = |solved: &Solved| {
        [solved.warnings.clone(), solved.checked.iter().flat_map(lints::of_result).collect()].concat()
    };
    results.iter().flat_map(of_level).chain(others).filter(|warning| told.admit(warning)).collect()
}

fn denied(warnings: &[Warning]) -> impl Iterator<Item = Error> {
    warnings.iter().filter(|warning| warning.is_denied).map(|warning| warning.error.clone())
}
