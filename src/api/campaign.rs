//! Levels that are ready to solve.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::{Level, Report};
use crate::calibrate::{ALL_MODES, Batch, Options};
use crate::error::{Error, Result};
use crate::limits;
use crate::load::{LevelFile, Listing, Project};

/// Levels from files or from code, to be solved as written and in every mode.
#[derive(Debug)]
pub struct Campaign {
    listing: Listing,
    options: Options,
}

impl Campaign {
    /// The levels in a file or a folder, with the nearest `calibra.toml` above it; or, given a `calibra.toml`, that
    /// project's levels.
    ///
    /// # Errors
    ///
    /// If the path leads to no level, or the project file is broken. A broken level is not an error here: it becomes a
    /// row with [`Status::Error`](crate::Status::Error), and fails [`Report::check`].
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let mut listing = Listing::default();
        listing.add(&[path.as_ref().to_owned()], None)?;
        Ok(Self::of(listing))
    }

    /// Levels built in code.
    pub fn new(levels: impl IntoIterator<Item = Level>) -> Self {
        let (mut listing, project) = (Listing::default(), Arc::new(Project::bare()));
        listing.files.extend(levels.into_iter().map(|level| {
            let (path, text) = level.into_file();
            LevelFile::in_memory(path, &text, project.clone())
        }));
        Self::of(listing)
    }

    fn of(listing: Listing) -> Self {
        Self {
            listing,
            options: Options { modes: vec![ALL_MODES.to_owned()], witnesses: true, curve: true, ..Options::default() },
        }
    }

    /// Sets how long a search may take for each result. The default is ten seconds.
    #[must_use]
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.options.time_limit = limit.min(limits::TIME);
        self
    }

    /// Sets the number of threads. The default, and 0, is one for each core.
    #[must_use]
    pub fn jobs(mut self, threads: usize) -> Self {
        self.options.jobs = Some(threads).filter(|&threads| threads > 0);
        self
    }

    /// Solves every level.
    ///
    /// # Errors
    ///
    /// If there are no levels, or threads cannot be started.
    pub fn solve(&self) -> Result<Report> {
        if self.listing.files.is_empty() {
            return Err(Error::usage("there are no levels").fix("give the campaign at least one"));
        }
        let mut results = Vec::new();
        let batch = Batch { listing: &self.listing, options: &self.options, observer: &(), memo: None };
        batch.run(std::convert::identity, |solved| {
            results.push(solved);
            ControlFlow::Continue(())
        })?;
        let files = self.listing.files.iter().filter(|file| file.is_on_disk()).map(|file| &file.path);
        let inputs = self.listing.inputs.iter().chain(files).chain(results.iter().flat_map(|solved| &solved.inputs));
        let inputs: BTreeSet<_> = inputs.cloned().collect();
        Ok(Report { results, project: self.listing.project().clone(), inputs })
    }
}
