//! Solving every level of a listing, in every mode and variant asked for, on all cores and in a fixed order.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use super::calibration::Calibration;
use super::check::Checked;
use super::curve::Places;
use super::memo::Memo;
use super::options::{Extra, Goal, Options, Purpose};
use super::solved::{LevelId, Solved};
use super::{purpose, tune};
use crate::budget::{Budget, Standing};
use crate::error::{Error, Result, Warning, guarded};
use crate::level::{Answer, Level, Part, Puzzle};
use crate::lint::Lint;
use crate::load::level::{Variation, Variations, Written};
use crate::load::{Listing, Loaded};
use crate::row::Row;
use crate::{memory, parallel};

/// The size of the answers that are remembered for the other modes and variants in a file.
const REMEMBERED: usize = 1 << 18;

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
        mut deliver: impl FnMut(T) -> ControlFlow<()> + Send,
    ) -> Result<()> {
        let (files, threads) = (&self.listing.files, self.options.threads());
        self.options.scope.validate(files, threads)?;
        let places = matches!(self.options.purpose, Purpose::Check | Purpose::Tune(Goal::Expectations))
            .then(|| Places::count(self.listing, threads));
        let run = Run { batch: self, places: places.unwrap_or_default(), idle: AtomicUsize::new(threads) };
        let work = |file: &OpenFile<'_>, piece| {
            let results: Vec<T> = run.piece(file, piece).into_iter().map(&digest).collect();
            self.observer.piece_done();
            results
        };
        let deliver = |results: Vec<T>| results.into_iter().try_for_each(&mut deliver);
        parallel::flat_map(threads, files.len(), |file| run.open(file), work, deliver);
        Ok(())
    }
}

struct Run<'a> {
    batch: Batch<'a>,
    places: Places,
    /// Threads that are not in a solver.
    idle: AtomicUsize,
}

/// A file's levels. Each variation of each is one piece of work.
struct OpenFile<'a> {
    index: usize,
    tasks: Result<Vec<Task<'a>>>,
    memo: Memo,
}

struct Task<'a> {
    level: Written,
    variations: Variations<'a>,
    first_piece: usize,
    /// Whether the level is broken whatever is varied. It then gives one row, not one for each variation.
    is_broken: OnceLock<bool>,
    /// The new grant of the level as written, once that has been asked for.
    proposed: OnceLock<Option<i64>>,
}

impl<'a> Run<'a> {
    fn open(&self, index: usize) -> (OpenFile<'a>, usize) {
        let (scope, mut pieces) = (&self.batch.options.scope, 0);
        let task = |level: Written| {
            let (variations, first_piece) = (scope.variations(&level), pieces);
            pieces += variations.count();
            Task { level, variations, first_piece, is_broken: OnceLock::new(), proposed: OnceLock::new() }
        };
        let levels = self.batch.listing.files[index].levels();
        let tasks = levels.map(|levels| levels.into_iter().filter(|level| scope.includes(level)).map(task).collect());
        self.batch.observer.more_work(pieces.max(1) - 1);
        (OpenFile { index, tasks, memo: Memo::new(REMEMBERED) }, pieces.max(1))
    }

    fn piece(&self, file: &OpenFile<'_>, piece: usize) -> Vec<Solved> {
        let task = match &file.tasks {
            Ok(tasks) if tasks.is_empty() => return Vec::new(),
            Ok(tasks) => &tasks[tasks.partition_point(|task| task.first_piece <= piece) - 1],
            Err(error) => return vec![self.unreadable(file.index, error.clone())],
        };
        let (Task { level, variations, .. }, index) = (task, piece - task.first_piece);
        let (variation, plain) =
            (variations.get(index), Variation { horizons: variations.horizons, ..Variation::default() });
        let _memory = memory::LEVELS.reserve(level.footprint(&variation));
        let loaded = level.load(&variation);
        let is_broken = || {
            let first = (index > 0).then(|| level.load(&variations.get(0)));
            first.as_ref().unwrap_or(&loaded).error().is_some_and(|error| level.load(&plain).error() == Some(error))
        };
        match (variations.count() > 1 && *task.is_broken.get_or_init(is_broken), index) {
            (false, _) => self.conclude(file, task, &variation, loaded),
            (true, 0) => self.conclude(file, task, &plain, loaded),
            (true, _) => Vec::new(),
        }
    }

    /// Solves a variation, and checks or tunes it.
    fn conclude(&self, file: &OpenFile<'_>, task: &Task<'_>, variation: &Variation<'_>, loaded: Loaded) -> Vec<Solved> {
        let (mut results, Task { level, variations, .. }) = (self.variation(file, task, variation, loaded), task);
        let inherited = |goal| {
            let propose = || {
                let plain = Variation { horizons: variations.horizons, ..Variation::default() };
                let solved = self.variation(file, task, &plain, level.load(&plain)).pop()?;
                tune::decide(solved.calibration.as_ref()?, solved.rows.last()?, goal).grant()
            };
            (variation.mode.is_some() && level.own_grant(variation.mode).is_none())
                .then(|| *task.proposed.get_or_init(propose))?
        };
        for solved in &mut results {
            match (self.batch.options.purpose, &mut solved.calibration, solved.rows.last_mut()) {
                (Purpose::Check, ..) => {
                    solved.checked = purpose::check(solved, level.policy(), level.fits_file(variation), &|| {
                        inherited(Goal::Expectations)
                    });
                }
                (Purpose::Tune(goal), Some(calibration), Some(row @ Row { error: None, .. })) => {
                    let inherited = || variations.has_plain().then(|| inherited(goal))?;
                    let decision = solved.decision.insert(purpose::tune(calibration, row, goal, &inherited));
                    if variation.mode.is_none() {
                        _ = task.proposed.set(decision.grant());
                    }
                }
                _ => {}
            }
        }
        results
    }

    fn unreadable(&self, index: usize, error: Error) -> Solved {
        let file = &self.batch.listing.files[index];
        let mut solved = Solved { id: LevelId { file: index, ..LevelId::default() }, ..Solved::default() };
        if self.batch.options.scope.selects(&file.stem()) || file.is_unreachable() {
            let row = Row { level: file.stem(), file: file.name.clone(), ..Row::default() };
            let (place, row) = (error.place().clone(), row.failed(error, &file.project.root));
            solved.checked.push(Checked::new(&row, place, file.project.policy));
            solved.rows.push(row);
        } else {
            solved.warnings.extend(Warning::new(error.linted(Lint::SkippedFile), file.project.policy));
        }
        solved
    }

    fn variation(
        &self,
        file: &OpenFile<'_>,
        task: &Task<'_>,
        variation: &Variation<'_>,
        loaded: Loaded,
    ) -> Vec<Solved> {
        let (Loaded { levels, mut inputs, mut warnings }, written) = (loaded, &task.level);
        let (options, shares_grant) = (self.batch.options, levels.len() > 1);
        let memo = self.batch.memo.or((task.variations.count() > 1).then_some(&file.memo));
        let settings: Vec<(String, String)> =
            variation.settings.iter().map(|setting| (setting.key.to_string(), setting.spelling.to_owned())).collect();
        let variant =
            settings.iter().map(|(key, value)| format!("{key}={value}")).reduce(|all, next| all + " " + &next);
        let mut results = Vec::with_capacity(levels.len());
        for (map, (name, level)) in levels.into_iter().enumerate() {
            let blank = Row {
                level: name.unwrap_or_else(|| written.name().to_owned()),
                file: self.batch.listing.files[file.index].name.clone(),
                kind: written.kind().ok(),
                mode: variation.mode.map(String::from),
                variant: variant.clone(),
                meta: options.extras.contains(&Extra::Meta).then(|| written.meta()).flatten(),
                ..Row::default()
            };
            if !options.scope.selects(written.name()) && !options.scope.selects(&blank.level) {
                continue;
            }
            let observer = |standing| self.batch.observer.searching(&blank, standing);
            let budget = Budget::new(options.time_limit).with_idle_threads(&self.idle).observed_by(&observer);
            let failed = |horizon, error: Error| Row { horizon, ..blank.clone() }.failed(error, &written.project.root);
            let solve = |Level { puzzle, grant, expect }| {
                let answers = match memo {
                    Some(memo) => memo.answer(puzzle, |puzzle| self.solve(puzzle, &budget)),
                    None => self.solve(puzzle, &budget),
                };
                let is_held_to_curve = expect.is_none() && variation.mode.is_none();
                let curve = is_held_to_curve.then(|| self.places.expect(written, map, answers[0].outcome())).flatten();
                let calibration = Calibration {
                    answers,
                    grant,
                    follows_curve: curve.is_some(),
                    expect: expect.or(curve),
                    shares_grant,
                };
                let row = |outcome| match calibration.row(&blank, outcome) {
                    Ok(mut row) => {
                        calibration.add(&options.extras, &mut row, outcome, &budget);
                        row
                    }
                    Err(error) => failed(outcome.horizon(), error.at(written.place(None, Part::Rules))),
                };
                Ok((calibration.answers.iter().map(Answer::outcome).map(row).collect(), Some(calibration)))
            };
            let solved = level.and_then(|level| guarded(|| solve(level)));
            let (rows, calibration) =
                solved.unwrap_or_else(|error| (vec![failed(None, error.in_file(written.path()))], None));
            let (inputs, warnings) = (
                std::mem::take(&mut inputs),
                warnings.drain(..).filter_map(|lint| Warning::new(lint, written.policy())).collect(),
            );
            let (id, written) = (LevelId { file: file.index, table: written.index, map }, Some(written.clone()));
            results.push(Solved {
                id,
                rows,
                calibration,
                written,
                settings: settings.clone(),
                inputs,
                warnings,
                ..Solved::default()
            });
        }
        results
    }

    fn solve(&self, puzzle: Puzzle, budget: &Budget<'_>) -> Arc<[Answer]> {
        struct Busy<'a>(&'a AtomicUsize);
        impl Drop for Busy<'_> {
            fn drop(&mut self) {
                self.0.fetch_add(1, Ordering::Relaxed);
            }
        }
        self.idle.fetch_sub(1, Ordering::Relaxed);
        let _busy = Busy(&self.idle);
        puzzle.solve(budget)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::ErrorKind;
    use crate::load::level::{Draft, LevelFile};
    use crate::load::project::Project;
    use crate::row::Status;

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
            listing.files.push(LevelFile::in_memory(
                format!("{name}.toml"),
                Draft { text: grid.clone(), ..Draft::default() }.into(),
                Project::bare().into(),
            ));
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
