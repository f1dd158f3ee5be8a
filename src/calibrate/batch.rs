//! Solving every level of a listing, in every mode and variant asked for, on all cores and in a fixed order.

use std::ops::ControlFlow;
use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;

use super::check::Checked;
use super::curve::Places;
use super::memo::Memo;
use super::options::{Goal, Observer, Options, Purpose};
use super::piece::{OpenFile, Piece, Run, Task};
use super::reach::Reach;
use super::solved::{LevelId, Solved};
use crate::load::level::{LevelDefinition, LevelFile, Variation};
use crate::load::{HeroRole, Listing, Loaded};
use crate::result::row::Row;
use crate::support::budget::Budget;
use crate::support::error::{Error, ErrorKind, Result, Warning};
use crate::support::lint::Lint;
use crate::support::{memory, parallel};

/// The size of the answers that are remembered for the other modes and variants in a file.
const REMEMBERED: usize = 1 << 18;
/// The same for tuning, in which each result asks again for those of the other heroes and of the level as written.
const REMEMBERED_IN_TUNING: usize = 1 << 24;

#[derive(Clone, Copy)]
pub struct Batch<'a> {
    pub listing: &'a Listing,
    pub options: &'a Options,
    pub observer: &'a dyn Observer,
    /// Answers kept from one run to the next.
    pub memo: Option<&'a Memo>,
}

/// Levels to solve: those of a file, or other versions of them.
pub struct Lot<'a> {
    pub file: &'a LevelFile,
    pub levels: Result<Vec<LevelDefinition>>,
    /// Only the results that one of these reaches are wanted.
    pub reaches: &'a [Reach],
}

impl<'a> Batch<'a> {
    /// Solves everything. `digest` boils each result down on the thread that found it; `deliver` gets those in order.
    pub fn run<T: Send>(
        self,
        digest: impl Fn(Solved) -> T + Sync,
        deliver: impl FnMut(T) -> ControlFlow<()> + Send,
    ) -> Result<()> {
        let files = &self.listing.files;
        let threads = self.options.threads();
        self.options.scope.validate(files, threads)?;
        let places = match self.options.purpose {
            Purpose::Check | Purpose::Tune(Goal::Expectations) => Places::count(self.listing, threads)?,
            Purpose::Solve | Purpose::Tune(_) => Places::default(),
        };
        let lot = |index: usize| Lot { file: &files[index], levels: files[index].levels(), reaches: Reach::ALL };
        self.run_lots(&places, files.len(), lot, digest, deliver);
        Ok(())
    }

    /// Like [`Batch::run`], over this many `lots` instead of the listing's files. A result's `id.file` is its lot.
    pub fn run_lots<T: Send>(
        self,
        places: &'a Places,
        lots: usize,
        lot: impl Fn(usize) -> Lot<'a> + Sync,
        digest: impl Fn(Solved) -> T + Sync,
        mut deliver: impl FnMut(T) -> ControlFlow<()> + Send,
    ) {
        let Self { options, observer, memo, .. } = self;
        let threads = options.threads();
        let run = Run { options, observer, memo, places, idle: AtomicUsize::new(threads) };
        let work = |file: &OpenFile<'_>, piece| {
            let results: Vec<T> = run.piece(file, piece).into_iter().map(&digest).collect();
            self.observer.piece_done();
            results
        };
        let deliver = |results: Vec<T>| results.into_iter().try_for_each(&mut deliver);
        observer.more_work(lots);
        parallel::flat_map(threads, lots, |index| run.open(index, lot(index)), work, deliver);
    }
}

impl<'a> Run<'a> {
    fn open(&self, index: usize, Lot { file, levels, reaches }: Lot<'a>) -> (OpenFile<'a>, usize) {
        let scope = &self.options.scope;
        let mut pieces = 0;
        let task = |level: LevelDefinition| {
            let variations = scope.variations(&level);
            let first_piece = pieces;
            pieces += variations.count();
            Task { level, variations, first_piece, is_broken: OnceLock::new() }
        };
        let tasks = levels.map(|levels| levels.into_iter().filter(|level| scope.includes(level)).map(task).collect());
        self.observer.more_work(pieces.max(1) - 1);
        let is_tuning = matches!(self.options.purpose, Purpose::Tune(_));
        let memo = Memo::new(if is_tuning { REMEMBERED_IN_TUNING } else { REMEMBERED });
        (OpenFile { index, file, reaches, tasks, memo }, pieces.max(1))
    }

    fn piece(&self, file: &OpenFile<'_>, piece: usize) -> Vec<Solved> {
        let task = match &file.tasks {
            Ok(tasks) if tasks.is_empty() => return Vec::new(),
            Ok(tasks) => &tasks[tasks.partition_point(|task| task.first_piece <= piece) - 1],
            Err(error) => return vec![self.unreadable(file, error.clone())],
        };
        let Task { level, variations, .. } = task;
        let index = piece - task.first_piece;
        let variation = variations.get(index);
        if !file.reaches.iter().any(|reach| reach.covers(variation.mode, variation.hero)) {
            return Vec::new();
        }
        let _memory = memory::LEVELS.reserve(level.footprint(&variation));
        let budget = self.options.time.budget();
        let loaded = level.load_within(&variation, &budget);
        let is_unswept = variations.is_unswept(&variation);

        let plain = Variation { hero: variation.hero, horizons: variations.horizons, ..Variation::default() };
        if variations.are_several() && *task.is_broken.get_or_init(|| is_always_broken(task, index, &loaded, &budget)) {
            let loads_at_own_horizons = variations.sweeps_horizons()
                && level.load_within(&Variation { horizons: None, ..plain.clone() }, &budget).error().is_none();
            if index == 0 {
                let piece = Piece { run: self, file, task, variation: &plain };
                let results = piece.conclude(Loaded { hero: HeroRole::None, ..loaded }, &budget).into_iter();
                return results.map(|solved| Solved { has_swept_horizons: loads_at_own_horizons, ..solved }).collect();
            }
            if !(is_unswept && loads_at_own_horizons) {
                return Vec::new();
            }
        }
        if loaded.levels.len() <= 1 && !variations.wants(&variation, loaded.hero) {
            return Vec::new();
        }
        let has_swept_horizons = variations.sweeps_horizons() && !is_unswept;
        let results = Piece { run: self, file, task, variation: &variation }.conclude(loaded, &budget);
        results.into_iter().map(|solved| Solved { is_unswept, has_swept_horizons, ..solved }).collect()
    }

    fn unreadable(&self, &OpenFile { index, file, .. }: &OpenFile<'_>, error: Error) -> Solved {
        let mut solved = Solved { id: LevelId { file: index, ..LevelId::default() }, ..Solved::default() };
        if self.options.scope.selects(&file.stem()) || file.is_unreachable() {
            let row = Row { level: file.stem(), file: file.name.clone(), ..Row::default() };
            let (place, row) = (error.place().clone(), row.failed(error, &file.project.root));
            solved.checked.push(Checked::new(&row, place, file.project.policy));
            solved.rows.push(row);
        } else {
            solved.warnings.extend(Warning::new(error.linted(Lint::SkippedFile), file.project.policy));
        }
        solved
    }
}

/// Whether the level's first variation fails to load, and the level as written fails in the same way for every hero.
/// `loaded` is the variation with this `index`.
fn is_always_broken(task: &Task<'_>, index: usize, loaded: &Loaded, budget: &Budget<'_>) -> bool {
    let Task { level, variations, .. } = task;
    let first = if index == 0 { loaded } else { &level.load_within(&variations.get(0), budget) };
    let Some(error) = first.error() else { return false };
    let fails_alike = |hero: &Option<String>| {
        let plain = Variation { hero: hero.as_deref(), horizons: variations.horizons, ..Variation::default() };
        level.load_within(&plain, budget).error() == Some(error)
    };
    error.kind() != ErrorKind::Stopped && variations.heroes.iter().all(fails_alike)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::load::level::Draft;
    use crate::load::project::Project;
    use crate::result::row::Status;
    use crate::support::budget::Standing;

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
