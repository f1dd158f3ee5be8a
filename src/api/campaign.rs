//! Levels that are ready to solve.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::level::Level;
use super::progress::{Progress, Reporter};
use super::report::{Report, warnings};
use super::tuning::{Proposal, Tuning};
use crate::calibrate::{Batch, Extra, Goal, Options, Purpose, Solved};
use crate::load::Listing;
use crate::load::level::ALL_MODES;
use crate::load::project::Project;
use crate::result::row::Row;
use crate::support::budget::Cancel;
use crate::support::error::{Error, Result};
use crate::support::limits;

/// Levels from files or from code, to be solved as written and in every mode.
#[derive(Debug)]
pub struct Campaign {
    pub(super) listing: Listing,
    pub(super) options: Options,
    reporter: Reporter,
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
        Self::in_memory(levels, &Arc::new(Project::bare()))
    }

    pub(super) fn in_memory(levels: impl IntoIterator<Item = Level>, project: &Arc<Project>) -> Self {
        let mut listing = Listing::default();
        listing.files.extend(levels.into_iter().map(|level| level.file(project)));
        listing.inputs.clone_from(&project.inputs);
        Self::of(listing)
    }

    fn of(listing: Listing) -> Self {
        let extras = [&Extra::COLUMNS[..], &[Extra::Witness, Extra::Meta]].concat();
        Self { listing, options: Options { extras, ..Options::default() }, reporter: Reporter::default() }
    }

    /// Chooses a mode; call it again for more. `all` is the level as written and then every mode: the default, except
    /// for [`Campaign::tune`].
    #[must_use]
    pub fn mode(mut self, name: &str) -> Self {
        self.options.scope.modes.push(name.to_owned());
        self
    }

    /// Chooses a hero, or for battles a party; call it again for more. By default a level that depends on its hero is
    /// solved for each.
    #[must_use]
    pub fn hero(mut self, name: &str) -> Self {
        self.options.scope.heroes.push(name.to_owned());
        self
    }

    /// Also works out [`Row::insights`], which can take as long again as solving.
    #[must_use]
    pub fn explain(mut self) -> Self {
        self.options.extras.push(Extra::Insights);
        self
    }

    /// Sets how long all the work on each result may take. What that leaves out is named in [`Row::message`].
    ///
    /// By default a search may take ten seconds, and other work has no limit.
    #[must_use]
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.options.time.limit = Some(limit.min(limits::TIME));
        self
    }

    /// Samples battles, even those that are small enough to solve exactly.
    #[must_use]
    pub fn sample(mut self) -> Self {
        self.options.sampling.is_forced = true;
        self
    }

    /// Sets how many runs measure a sampled chance. The default, and 0, is enough for a [`Row::margin`] of 0.005.
    #[must_use]
    pub fn runs(mut self, runs: u32) -> Self {
        self.options.sampling.runs = if runs == 0 { None } else { Some(runs.min(limits::RUNS)) };
        self
    }

    /// Lets another thread, or the receiver of [`Campaign::on_progress`], stop the work.
    ///
    /// Every level still gets a row. A search gives the best play that it has found, and a level that was not begun is
    /// [`Status::Unknown`](crate::Status::Unknown), which fails [`Report::check`].
    ///
    /// ```
    /// use calibra::{Campaign, Cancel, Level, Status};
    ///
    /// let cancel = Cancel::new();
    /// let campaign = Campaign::new([Level::energy("duel", 1, [-10])]).cancel_with(&cancel);
    /// cancel.cancel();
    /// assert_eq!(campaign.solve()?.rows().next().unwrap().status, Status::Unknown);
    /// # Ok::<(), calibra::Error>(())
    /// ```
    #[must_use]
    pub fn cancel_with(mut self, cancel: &Cancel) -> Self {
        self.options.time.cancel = cancel.clone();
        self
    }

    /// Has `receive` told how the work is getting on. It is called on the threads that solve, so it should be quick.
    #[must_use]
    pub fn on_progress(mut self, receive: impl Fn(Progress<'_>) + Send + Sync + 'static) -> Self {
        self.reporter = Reporter::new(receive);
        self
    }

    /// Sets the number of threads. The default, and 0, is one for each core.
    #[must_use]
    pub fn jobs(mut self, threads: usize) -> Self {
        self.options.jobs = if threads == 0 { None } else { Some(threads) };
        self
    }

    /// Solves every level.
    ///
    /// # Errors
    ///
    /// If there are no levels, or none has a mode that was chosen.
    pub fn solve(&self) -> Result<Report> {
        let results = self.collect(&self.in_all_modes(Purpose::Check), Some)?;
        let files = self.listing.files.iter().filter(|file| file.is_on_disk()).map(|file| &file.path);
        let inputs = self.listing.inputs.iter().chain(files).chain(results.iter().flat_map(|solved| &solved.inputs));
        let inputs: BTreeSet<_> = inputs.cloned().collect();
        let warnings = warnings(&results, self.listing.warnings());
        Ok(Report { results, project: self.listing.project().clone(), inputs, warnings })
    }

    /// Hands over each row as soon as it and all before it are solved, until `receive` breaks off. Nothing is kept, so
    /// memory does not grow with the campaign.
    ///
    /// # Errors
    ///
    /// As for [`Campaign::solve`].
    pub fn for_each_row(&self, mut receive: impl FnMut(Row) -> ControlFlow<()> + Send) -> Result<()> {
        self.batch(&self.in_all_modes(Purpose::Solve))?
            .run(|solved| solved.rows, |rows| rows.into_iter().try_for_each(&mut receive))
    }

    /// Finds the grants that meet `goal`, for the levels as written or in the modes that were chosen.
    ///
    /// ```
    /// use calibra::{Campaign, Goal, Level};
    ///
    /// let tuning = Campaign::new([Level::energy("duel", 1, [-10])]).tune(Goal::WinChance(0.7))?;
    /// assert_eq!(tuning.proposals().next().unwrap().tuned.as_ref().unwrap().grant(), Some(8));
    /// # Ok::<(), calibra::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`Campaign::solve`], or if the goal's number is out of range.
    pub fn tune(&self, goal: Goal) -> Result<Tuning> {
        if !matches!(goal, Goal::Expectations | Goal::WinChance(0.0..=1.0) | Goal::Difficulty(0.0..=f64::MAX)) {
            return Err(Error::usage(format!("{goal:?} is not a goal")).fix("write 90% as 0.9"));
        }
        let options = Options { purpose: Purpose::Tune(goal), extras: vec![Extra::WinChance], ..self.options.clone() };
        let digest = |solved: Solved| {
            let edit = if self.listing.files[solved.id.file].is_on_disk() { solved.edit() } else { None };
            Some((Proposal::new(solved)?, edit))
        };
        let (proposals, edits): (_, Vec<_>) = self.collect(&options, digest)?.into_iter().unzip();
        Ok(Tuning { proposals, edits: edits.into_iter().flatten().collect() })
    }

    /// The last row of the only level, as written.
    pub(super) fn solve_one(self) -> Result<Row> {
        let campaign = self.jobs(1);
        let rows = campaign.collect(&campaign.options, |mut solved| solved.rows.pop())?;
        let several =
            |rows: Vec<Row>| Error::usage(format!("this gives {} results", rows.len())).fix("solve them as a campaign");
        let [mut row] = <[Row; 1]>::try_from(rows).map_err(several)?;
        match row.error.take() {
            Some(error) => Err(error),
            None => Ok(row),
        }
    }

    fn in_all_modes(&self, purpose: Purpose) -> Options {
        let mut options = Options { purpose, ..self.options.clone() };
        if options.scope.modes.is_empty() {
            options.scope.modes.push(ALL_MODES.to_owned());
        }
        options
    }

    pub(super) fn batch<'a>(&'a self, options: &'a Options) -> Result<Batch<'a>> {
        if self.listing.files.is_empty() {
            return Err(Error::usage("there are no levels").fix("give the campaign at least one"));
        }
        self.reporter.reset();
        Ok(Batch { listing: &self.listing, options, observer: &self.reporter, memo: None })
    }

    fn collect<T: Send>(&self, options: &Options, digest: impl Fn(Solved) -> Option<T> + Sync) -> Result<Vec<T>> {
        let mut all = Vec::new();
        self.batch(options)?.run(digest, |result| {
            all.extend(result);
            ControlFlow::Continue(())
        })?;
        Ok(all)
    }
}
