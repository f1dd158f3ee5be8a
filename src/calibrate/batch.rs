//! Solving every level of a listing, in every mode and variant asked for, on all cores and in a fixed order.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use indexmap::IndexSet;
use rayon::prelude::*;

use super::answer::{Answer, Memo};
use super::case::{Case, Solved};
use super::curve::Places;
use super::options::{ALL_MODES, Options};
use super::row::Row;
use super::survey::{is_selected, survey};
use crate::budget::{Budget, Standing};
use crate::error::{Error, Result, guarded};
use crate::level::{Level, Puzzle};
use crate::load::{LevelFile, Listing, Loaded, Setting, Sweep, Variation, Written};

/// Files whose results are held at once, so that memory does not grow with the batch.
const FILES_AT_ONCE: usize = 1024;
/// A level with more variants than this does not remember their answers.
const REMEMBERED_VARIANTS: usize = 1024;

/// Told how a batch is getting on. It starts with one piece of work for each file.
pub trait Observer: Sync {
    fn more_work(&self, _pieces: usize) {}
    fn piece_done(&self) {}
    fn searching(&self, _row: &Row, _standing: Standing) {}
}

impl Observer for () {}

#[derive(Clone, Copy)]
pub struct Batch<'a> {
    pub listing: &'a Listing,
    pub options: &'a Options,
    pub observer: &'a dyn Observer,
    /// Answers kept from one run to the next.
    pub memo: Option<&'a Memo>,
}

impl Batch<'_> {
    /// Solves everything. `digest` boils each result down on the thread that found it; `deliver` gets those in order.
    pub fn run<T: Send>(
        self,
        digest: impl Fn(Solved) -> T + Sync,
        mut deliver: impl FnMut(T) -> ControlFlow<()>,
    ) -> Result<()> {
        let threads = self.options.threads();
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let pool = pool.map_err(|error| Error::usage(format!("cannot start {threads} threads: {error}")))?;
        let places = pool.install(|| {
            survey(&self.listing.files, self.options)?;
            Ok::<_, Error>(if self.options.curve { Places::count(self.listing) } else { Places::default() })
        })?;
        let run = Run { batch: self, places, idle: AtomicUsize::new(threads), digest };
        for files in self.listing.files.chunks(FILES_AT_ONCE) {
            let results: Vec<Vec<T>> =
                pool.install(|| files.par_iter().with_max_len(1).map(|file| run.file(file)).collect());
            if results.into_iter().flatten().try_for_each(&mut deliver).is_break() {
                break;
            }
        }
        Ok(())
    }
}

struct Run<'a, D> {
    batch: Batch<'a>,
    places: Places,
    /// Threads that are not in a solver.
    idle: AtomicUsize,
    digest: D,
}

/// A level and the modes and sweeps that apply to it.
struct Task<'a> {
    file: &'a LevelFile,
    level: &'a Written,
    modes: IndexSet<Option<&'a str>>,
    sweeps: Vec<&'a Sweep>,
    combinations: usize,
}

impl<'a> Task<'a> {
    fn new(file: &'a LevelFile, level: &'a Written, options: &'a Options) -> Self {
        let mut modes = IndexSet::new();
        for mode in &options.modes {
            if mode == ALL_MODES {
                modes.extend([None].into_iter().chain(level.modes().map(Some)));
            } else {
                modes.insert(Some(mode.as_str()));
            }
        }
        if modes.is_empty() {
            modes.insert(None);
        }
        let sweeps: Vec<&Sweep> = options.sweeps.iter().filter(|sweep| level.accepts(&sweep.key)).collect();
        Self { file, level, modes, combinations: sweeps.iter().map(|sweep| sweep.count()).product(), sweeps }
    }

    fn count(&self) -> usize {
        self.modes.len() * self.combinations
    }

    /// The mode and settings of the variant numbered `index`. The last sweep turns fastest.
    fn variant(&self, index: usize) -> (Option<&'a str>, Vec<Setting<'a>>) {
        let mut stride = self.combinations;
        let setting = |sweep: &&'a Sweep| {
            stride /= sweep.count();
            sweep.setting(index / stride % sweep.count())
        };
        (self.modes[index / self.combinations], self.sweeps.iter().map(setting).collect())
    }

    fn load(&self, variation: Variation<'_>) -> Loaded {
        let failed = |error| Loaded { levels: vec![(None, Err(error))], ..Loaded::default() };
        guarded(|| Ok(self.level.load(variation))).unwrap_or_else(failed)
    }

    fn blank_row(&self, variation: Variation<'_>) -> Row {
        let settings = || variation.settings.iter().map(Setting::to_string).collect::<Vec<_>>().join(" ");
        Row {
            level: self.level.name().to_owned(),
            file: self.file.name.clone(),
            kind: self.level.kind().ok(),
            mode: variation.mode.map(String::from),
            variant: (!variation.settings.is_empty()).then(settings),
            ..Row::default()
        }
    }
}

impl<T: Send, D: Fn(Solved) -> T + Sync> Run<'_, D> {
    fn file(&self, file: &LevelFile) -> Vec<T> {
        let options = self.batch.options;
        match guarded(|| file.levels()) {
            Ok(mut levels) => {
                levels.retain(|level| is_selected(level, options));
                self.pieces(levels.len(), |index| self.level(&Task::new(file, &levels[index], options)))
            }
            Err(error) => {
                let mut solved = Solved::default();
                if options.selects(&file.stem()) || file.is_unreachable() {
                    let row = Row { level: file.stem(), file: file.name.clone(), ..Row::default() };
                    solved.rows.push(row.failed(error, &file.project.root));
                } else {
                    solved.warnings.push(error);
                }
                self.batch.observer.piece_done();
                vec![(self.digest)(solved)]
            }
        }
    }

    /// Splits one piece of work into `count`.
    fn pieces(&self, count: usize, work: impl Fn(usize) -> Vec<T> + Sync + Send) -> Vec<T> {
        match count {
            0 => {
                self.batch.observer.piece_done();
                Vec::new()
            }
            1 => work(0),
            _ => {
                self.batch.observer.more_work(count - 1);
                (0..count).into_par_iter().with_max_len(1).flat_map_iter(work).collect()
            }
        }
    }

    fn level(&self, task: &Task<'_>) -> Vec<T> {
        let plain = Variation { horizons: self.batch.options.horizons.as_deref(), ..Variation::default() };
        if task.count() > 1 {
            // A level that is broken whatever is varied gives one row, not one for each variant.
            let as_written = task.load(plain);
            let (mode, settings) = task.variant(0);
            if let Some(error) = as_written.error()
                && task.load(Variation { mode, settings: &settings, ..plain }).error() == Some(error)
            {
                return self.variant(task, plain, as_written, None);
            }
        }
        let own_memo = (2..=REMEMBERED_VARIANTS).contains(&task.count()).then(Memo::default);
        self.pieces(task.count(), |index| {
            let (mode, settings) = task.variant(index);
            let variation = Variation { mode, settings: &settings, ..plain };
            self.variant(task, variation, task.load(variation), self.batch.memo.or(own_memo.as_ref()))
        })
    }

    fn variant(&self, task: &Task<'_>, variation: Variation<'_>, loaded: Loaded, memo: Option<&Memo>) -> Vec<T> {
        let Loaded { levels, mut inputs, mut warnings } = loaded;
        let (options, shares_grant) = (self.batch.options, levels.len() > 1);
        let mut results = Vec::with_capacity(levels.len());
        for (map, (name, level)) in levels.into_iter().enumerate() {
            let mut blank = task.blank_row(variation);
            if let Some(name) = name {
                if !options.selects(&blank.level) && !options.selects(&name) {
                    continue;
                }
                blank.level = name;
            }
            let solve = |Level { puzzle, grant, expect }| {
                let is_held_to_curve = expect.is_none() && variation.mode.is_none();
                let curve = is_held_to_curve.then(|| self.places.expect(task.level, map, puzzle.kind())).flatten();
                let answer = match memo {
                    Some(memo) => memo.answer(puzzle, |puzzle| self.solve(puzzle, &blank)),
                    None => Arc::new(self.solve(puzzle, &blank)),
                };
                let (written, follows_curve) = (task.level.clone(), curve.is_some());
                let settings = variation
                    .settings
                    .iter()
                    .map(|setting| (setting.key.to_string(), setting.spelling.to_owned()))
                    .collect();
                let case =
                    Case { written, answer, settings, grant, expect: expect.or(curve), follows_curve, shares_grant };
                Ok((case.rows(blank.clone(), options.witnesses), Some(case)))
            };
            let failed = |error: Error| {
                (vec![blank.clone().failed(error.in_file(&task.file.path), &task.file.project.root)], None)
            };
            let (rows, case) = level.and_then(|level| guarded(|| solve(level))).unwrap_or_else(failed);
            let (inputs, warnings) = (std::mem::take(&mut inputs), std::mem::take(&mut warnings));
            results.push((self.digest)(Solved { rows, case, inputs, warnings }));
        }
        self.batch.observer.piece_done();
        results
    }

    fn solve(&self, puzzle: Puzzle, row: &Row) -> Answer {
        struct Busy<'a>(&'a AtomicUsize);
        impl Drop for Busy<'_> {
            fn drop(&mut self) {
                self.0.fetch_add(1, Ordering::Relaxed);
            }
        }
        self.idle.fetch_sub(1, Ordering::Relaxed);
        let _busy = Busy(&self.idle);
        let observer = |standing| self.batch.observer.searching(row, standing);
        Answer::solve(
            puzzle,
            &Budget::new(self.batch.options.time_limit).with_idle_threads(&self.idle).observed_by(&observer),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::calibrate::Status;
    use crate::error::ErrorKind;
    use crate::load::Project;

    /// Panics inside the search of the level called `cursed`.
    struct Curse;

    impl Observer for Curse {
        fn searching(&self, row: &Row, _: Standing) {
            assert!(row.level != "cursed", "the curse strikes");
        }
    }

    #[test]
    fn a_panic_in_a_solver_is_that_levels_error_row() {
        let grid = include_str!("../../tests/cases/grid/slow-start.toml").replace("[30, 50]", "20");
        let mut listing = Listing::default();
        for name in ["before", "cursed", "after"] {
            listing.files.push(LevelFile::in_memory(format!("{name}.toml").into(), &grid, Project::bare().into()));
        }
        let mut rows = Vec::new();
        let deliver = |found: Vec<Row>| {
            rows.extend(found);
            ControlFlow::Continue(())
        };
        Batch { listing: &listing, options: &Options::default(), observer: &Curse, memo: None }
            .run(|solved| solved.rows, deliver)
            .unwrap();
        assert_eq!(
            rows.iter().map(|row| row.status).collect::<Vec<_>>(),
            [Status::Optimal, Status::Error, Status::Optimal]
        );
        assert_eq!(rows[1].error.as_ref().unwrap().kind(), ErrorKind::Internal);
    }
}
