//! The results of a campaign.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;

use crate::calibrate::Solved;
use crate::calibrate::check::{Checked, check};
use crate::calibrate::drift::Baseline;
use crate::error::{Error, Result};
use crate::load::project::Project;
use crate::report::findings::errors;
use crate::report::{Files, Format, Piece, html};
use crate::row::Row;

/// What solving a [`Campaign`](crate::Campaign) found.
#[derive(Debug)]
pub struct Report {
    pub(super) results: Vec<Solved>,
    pub(super) project: Arc<Project>,
    pub(super) inputs: BTreeSet<PathBuf>,
}

impl Report {
    /// A row for each level, mode and horizon, in the levels' order.
    pub fn rows(&self) -> impl Iterator<Item = &Row> {
        self.results.iter().flat_map(|solved| &solved.rows)
    }

    /// Every file and folder that the results depend on, for `cargo::rerun-if-changed`.
    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        self.inputs.iter().map(PathBuf::as_path)
    }

    /// What was passed over while reading, such as objects in a map that the legend does not name.
    pub fn warnings(&self) -> impl Iterator<Item = &Error> {
        let all = self.results.iter().flat_map(|solved| &solved.warnings);
        all.map(|warning| (warning.to_string(), warning)).collect::<IndexMap<_, _>>().into_values()
    }

    /// What `calibra check` would fail on: levels that are broken, cannot be won or miss their expectations.
    #[must_use = "the levels pass only if this is empty"]
    pub fn check(&self) -> Vec<Error> {
        self.checked().iter().flat_map(errors).collect()
    }

    /// Like [`Report::check`], and also the results that differ from a stored `difficulty.csv` by more than
    /// `tolerance` (0.05 is 5%).
    ///
    /// # Errors
    ///
    /// If the baseline cannot be read or matches no row, or the tolerance is negative.
    pub fn check_against(&self, baseline: impl AsRef<Path>, tolerance: f64) -> Result<Vec<Error>> {
        let mut rows = self.checked();
        Baseline::read(baseline.as_ref(), tolerance, &self.project)?.compare(&mut rows)?;
        Ok(rows.iter().flat_map(errors).collect())
    }

    /// Writes `difficulty.csv`, `.html` or `.json` into `folder`. Each file is replaced whole or not at all.
    ///
    /// # Errors
    ///
    /// If the folder or a file cannot be written.
    pub fn write(&self, folder: impl AsRef<Path>, formats: &[Format]) -> Result<()> {
        let mut files = Files::new(folder.as_ref(), formats)?;
        self.results.iter().try_for_each(|solved| files.add(Piece::new(solved, formats, check)))?;
        files.finish().map(drop)
    }

    /// The page that [`Report::write`] saves as `difficulty.html`.
    #[must_use]
    pub fn html(&self) -> String {
        let mut page = html::Page::default();
        self.results.iter().for_each(|solved| page.add(html::Entry::new(solved, check(solved))));
        page.render()
    }

    fn checked(&self) -> Vec<Checked> {
        self.results.iter().flat_map(check).collect()
    }
}
