//! What a campaign can say about a change.

use std::ffi::OsStr;
use std::ops::ControlFlow;

use super::balance::Balance;
use super::campaign::Campaign;
use crate::calibrate::Batch;
use crate::load::Listing;
use crate::load::base::Base;
use crate::load::level::sweep::Sweep;
use crate::rebalance::diff::{Diff, compare};
use crate::rebalance::impact::{Impact, weigh};
use crate::rebalance::vary;
use crate::report::markdown;
use crate::support::error::{Error, Result};

impl Campaign {
    /// Chooses among values, each written `KEY=VALUES`, so that every level of the project that reads them passes its check
    /// in every mode and for every hero.
    ///
    /// ```
    /// let balance = calibra::Campaign::load("calibra.toml")?.vary(["things.goblin.damage=d4,d8,d20"])?;
    /// assert_eq!(balance.places().next().unwrap().passing, ["d8"]);
    /// # Ok::<(), calibra::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a key is written nowhere that these levels read, a level's file cannot be read, or there are too many values.
    pub fn vary(&self, values: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Balance> {
        let sweeps: Vec<Sweep> = values.into_iter().map(|text| text.as_ref().parse()).collect::<Result<_>>()?;
        vary::plan(self.batch(&self.options)?, &sweeps).map(Balance::new)
    }

    /// Solves each level, as written or in the modes that were chosen, without each of its named things, legend entries or
    /// components. Each result's parts come together, the weightiest first.
    ///
    /// ```
    /// let impacts = calibra::Campaign::load("levels/16-gem-spire.toml")?.impact()?;
    /// assert_eq!((impacts[0].without.as_str(), impacts[0].verdict), ("k", calibra::Weight::Essential));
    /// # Ok::<(), calibra::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`Campaign::solve`], or if a level is broken.
    pub fn impact(&self) -> Result<Vec<Impact>> {
        let mut all = Vec::new();
        let mut broken: Option<Error> = None;
        weigh(self.batch(&self.options)?, |(whole, impacts)| {
            all.extend(impacts);
            broken = whole.error;
            if broken.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        match broken {
            Some(error) => Err(error),
            None => Ok(all),
        }
    }

    /// Compares the whole project of these levels with an earlier version: a folder, or a Git revision, for which `git` is run.
    ///
    /// # Errors
    ///
    /// If there is no such folder or revision, a project file cannot be read, or Git cannot give a file that is needed.
    pub fn diff(&self, base: impl AsRef<OsStr>) -> Result<Diff> {
        let batch = self.batch(&self.options)?;
        let project = self.listing.project();
        let listing = Listing::of_project(project)?;
        let base = Base::open(base.as_ref(), project)?;
        compare(Batch { listing: &listing, ..batch }, &project.root, &base)
    }
}

impl Diff {
    /// The page for a pull request. However much has changed, it fits a GitHub comment.
    #[must_use]
    pub fn markdown(&self) -> String {
        markdown::diff(self)
    }
}
