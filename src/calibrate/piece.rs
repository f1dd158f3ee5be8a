//! One piece of a batch's work: a level in one mode, for one hero, with one set of swept values.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use super::calibration::{Calibration, note_missing};
use super::check::{Checked, check};
use super::curve::Places;
use super::memo::Memo;
use super::options::{Extra, Goal, Observer, Options, Purpose};
use super::reach::Reach;
use super::settled::advise_without_proof;
use super::solved::{LevelId, Solved};
use super::tune::{Relatives, decide, tune};
use crate::level::{Answer, Level, Part, Puzzle};
use crate::load::level::{LevelDefinition, LevelFile, Variation, Variations};
use crate::load::{HeroRole, Loaded};
use crate::result::row::Row;
use crate::support::budget::Budget;
use crate::support::error::{ErrorKind, Result, Warning, guarded};

/// What all the pieces of a batch share.
pub struct Run<'a> {
    pub options: &'a Options,
    pub observer: &'a dyn Observer,
    /// Answers kept from one run to the next.
    pub memo: Option<&'a Memo>,
    pub places: &'a Places,
    /// Threads that are not in a solver.
    pub idle: AtomicUsize,
}

/// A file's levels. Each variation of each is one piece of work.
pub struct OpenFile<'a> {
    pub index: usize,
    pub file: &'a LevelFile,
    pub reaches: &'a [Reach],
    pub tasks: Result<Vec<Task<'a>>>,
    pub memo: Memo,
}

pub struct Task<'a> {
    pub level: LevelDefinition,
    pub variations: Variations<'a>,
    pub first_piece: usize,
    /// Whether the level is broken whatever is varied. It then gives one row, not one for each variation.
    pub is_broken: OnceLock<bool>,
}

#[derive(Clone, Copy)]
pub struct Piece<'a> {
    pub run: &'a Run<'a>,
    pub file: &'a OpenFile<'a>,
    pub task: &'a Task<'a>,
    pub variation: &'a Variation<'a>,
}

/// Which of a level's maps is being solved. Only an LDtk project has more than one.
#[derive(Clone, Copy)]
struct MapPlace {
    index: usize,
    is_one_of_several: bool,
}

impl Piece<'_> {
    /// Solves what was loaded, and checks or tunes it. `budget` is what loading has left.
    pub fn conclude(self, loaded: Loaded, budget: &Budget<'_>) -> Vec<Solved> {
        let mut results = self.solve(loaded, budget);
        for solved in &mut results {
            match (self.run.options.purpose, &mut solved.calibration, solved.rows.last_mut()) {
                (Purpose::Check, ..) => solved.checked = self.check(solved),
                (Purpose::Tune(goal), Some(calibration), Some(row @ Row { error: None, .. })) => {
                    solved.decision = Some(tune(calibration, row, goal, &self));
                }
                _ => {}
            }
        }
        results
    }

    /// A fault in judging breaks the verdicts, and leaves the rows as they are.
    fn check(self, solved: &Solved) -> Vec<Checked> {
        let level = &self.task.level;
        let judge = || {
            let mut rows = check(level, &solved.rows, solved.calibration.as_ref(), &self);
            if let (Some(calibration), Some(last)) = (&solved.calibration, rows.last_mut()) {
                advise_without_proof(calibration, last, &self);
            }
            Ok(rows)
        };
        guarded(judge).unwrap_or_else(|fault| {
            let fault = fault.in_file(level.path());
            let broken = |row: &Row| {
                let row = row.clone().failed(fault.clone(), &level.project.root);
                Checked::new(&row, fault.place().clone(), level.policy())
            };
            solved.rows.iter().map(broken).collect()
        })
    }

    /// The same level in another variation. It is another result, so it has a budget of its own.
    fn relative(self, variation: &Variation<'_>) -> Option<(Calibration, Row)> {
        let budget = self.run.options.time.budget();
        let loaded = self.task.level.load_within(variation, &budget);
        let mut solved = Piece { variation, ..self }.solve(loaded, &budget).pop()?;
        Some((solved.calibration?, solved.rows.pop()?))
    }

    /// A result for each map that is asked for. The first gets the files that were read, and the lints.
    fn solve(self, loaded: Loaded, budget: &Budget<'_>) -> Vec<Solved> {
        let written = &self.task.level;
        let scope = &self.run.options.scope;
        let is_one_of_several = loaded.levels.len() > 1;
        let mut results = Vec::with_capacity(loaded.levels.len());
        for (index, (name, level)) in loaded.levels.into_iter().enumerate() {
            // Of several maps, only some may have a fight.
            let is_peaceful = is_one_of_several && level.as_ref().is_ok_and(|level| !level.puzzle.has_fight());
            let role = if loaded.hero == HeroRole::Fights && is_peaceful { HeroRole::None } else { loaded.hero };
            if is_one_of_several && !self.task.variations.wants(self.variation, role) {
                continue;
            }
            let blank = self.blank_row(name, role);
            if scope.selects(written.name()) || scope.selects(&blank.level) {
                let budget = if results.is_empty() { *budget } else { self.run.options.time.budget() };
                results.push(self.solve_map(level, MapPlace { index, is_one_of_several }, &blank, &budget));
            }
        }
        if let Some(first) = results.first_mut() {
            first.inputs = loaded.inputs;
            first.warnings =
                loaded.warnings.into_iter().filter_map(|lint| Warning::new(lint, written.policy())).collect();
        }
        results
    }

    /// The keys that sweeps set, each with its value.
    fn settings(self) -> Vec<(String, String)> {
        self.variation.settings.iter().map(|setting| (setting.key.to_string(), setting.spelling.to_owned())).collect()
    }

    /// A row that only says which result this is. `name` is that of the map, if it has its own.
    fn blank_row(self, name: Option<String>, role: HeroRole) -> Row {
        let written = &self.task.level;
        let settings = self.settings().into_iter().map(|(key, value)| format!("{key}={value}"));
        Row {
            level: name.unwrap_or_else(|| written.name().to_owned()),
            file: self.file.file.name.clone(),
            kind: written.kind().ok(),
            mode: self.variation.mode.map(String::from),
            hero: if role == HeroRole::None { None } else { self.variation.hero.map(String::from) },
            is_granted_by_hero: role == HeroRole::Grants,
            is_listed: !written.is_alone(),
            variant: settings.reduce(|all, next| all + " " + &next),
            meta: if self.run.options.extras.contains(&Extra::Meta) { written.meta() } else { None },
            ..Row::default()
        }
    }

    fn solve_map(self, level: Result<Level>, map: MapPlace, blank: &Row, budget: &Budget<'_>) -> Solved {
        let written = &self.task.level;
        let mut solved = Solved {
            id: LevelId { file: self.file.index, table: written.index, map: map.index },
            written: Some(written.clone()),
            settings: self.settings(),
            ..Solved::default()
        };
        match level.and_then(|level| guarded(|| Ok(self.solve_level(level, map, blank, budget)))) {
            Ok((calibration, rows)) => {
                solved.calibration = Some(calibration);
                solved.rows = rows;
            }
            Err(error) if error.kind() == ErrorKind::Stopped => {
                let mut row = blank.clone();
                note_missing(&mut row, "any number", &self.run.options.time);
                solved.rows.push(row);
            }
            Err(error) => solved.rows.push(blank.clone().failed(error.in_file(written.path()), &written.project.root)),
        }
        solved
    }

    fn solve_level(self, mut level: Level, map: MapPlace, blank: &Row, budget: &Budget<'_>) -> (Calibration, Vec<Row>) {
        let written = &self.task.level;
        let options = self.run.options;
        let observer = |standing| self.run.observer.searching(blank, standing);
        // The limit is for each result, and a grid has one for each horizon.
        let further_results = level.puzzle.results() as u32 - 1;
        let budget = budget.extended(options.time.search_time().saturating_mul(further_results));
        let budget = budget.with_idle_threads(&self.run.idle).observed_by(&observer);

        level.puzzle.set_sampling(options.sampling);
        if options.has_own_schedule {
            level.puzzle.keep_brief();
        }
        let answers = self.answers(level.puzzle, &budget);
        let mut curve = None;
        if level.expect.is_none() {
            let by_chance = answers[0].outcome().follows_chance_curve();
            curve = self.run.places.expect(written, map.index, self.variation.mode, by_chance);
        }
        let calibration = Calibration {
            answers,
            grant: level.grant,
            follows_curve: curve.is_some(),
            expect: level.expect.or(curve),
            shares_grant: map.is_one_of_several,
            is_brief: options.is_brief,
            time: options.time.clone(),
        };
        let mut rows = Vec::with_capacity(calibration.answers.len());
        for outcome in calibration.answers.iter().map(Answer::outcome) {
            match calibration.row(blank, outcome) {
                Ok(mut row) => {
                    calibration.add(&options.extras, &mut row, outcome, &budget);
                    rows.push(row);
                }
                Err(error) => {
                    let error = error.at(written.place(blank, Part::Rules));
                    rows.push(Row { horizon: outcome.horizon(), ..blank.clone() }.failed(error, &written.project.root));
                }
            }
        }
        (calibration, rows)
    }

    /// Solves a puzzle, unless the batch or another variation of the level has done so.
    fn answers(self, puzzle: Puzzle, budget: &Budget<'_>) -> Arc<[Answer]> {
        let solve = |puzzle: Puzzle| {
            let _busy = Busy::new(&self.run.idle);
            puzzle.solve(budget)
        };
        match self.run.memo {
            Some(memo) => memo.answer(puzzle, budget, solve),
            None if self.task.variations.count() > 1 => self.file.memo.answer(puzzle, budget, solve),
            None => solve(puzzle),
        }
    }
}

impl Relatives for Piece<'_> {
    fn inherited(&self, row: &Row) -> Option<i64> {
        let goal = match self.run.options.purpose {
            Purpose::Tune(goal) if self.task.variations.has_plain() => goal,
            Purpose::Tune(_) => return None,
            Purpose::Solve | Purpose::Check => Goal::Expectations,
        };
        if row.mode.is_none() || self.task.level.own_grant(row).is_some() {
            return None;
        }
        let variation = &Variation { mode: None, settings: Vec::new(), ..*self.variation };
        let (calibration, row) = self.relative(variation)?;
        decide(&calibration, &row, &Piece { variation, ..*self }.other_heroes(&row), goal).grant()
    }

    fn other_heroes(&self, row: &Row) -> Vec<(Calibration, Row)> {
        if row.hero.is_none() || row.is_granted_by_hero {
            return Vec::new();
        }
        let options = self.run.options;
        let mut others = self.task.level.heroes();
        // Advice must suit every hero. Tuning is for those that were asked for.
        others.retain(|&hero| Some(hero) != row.hero.as_deref());
        others.retain(|hero| options.purpose == Purpose::Check || options.scope.selects_hero(hero));
        let relative = |hero| self.relative(&Variation { hero: Some(hero), ..self.variation.clone() });
        others.into_iter().filter_map(relative).collect()
    }

    fn fits_file(&self, row: &Row) -> bool {
        self.task.level.fits_file(self.variation, row)
    }
}

/// Counts a thread as not idle for as long as it lives, even if the solver panics.
struct Busy<'a>(&'a AtomicUsize);

impl<'a> Busy<'a> {
    fn new(idle: &'a AtomicUsize) -> Self {
        idle.fetch_sub(1, Ordering::Relaxed);
        Self(idle)
    }
}

impl Drop for Busy<'_> {
    fn drop(&mut self) {
        self.0.fetch_add(1, Ordering::Relaxed);
    }
}
