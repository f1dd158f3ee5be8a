//! One piece of a batch's work: a level in one mode, for one hero, with one set of swept values.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use super::calibration::Calibration;
use super::check::Checked;
use super::curve::Places;
use super::memo::Memo;
use super::observer::Observer;
use super::options::{Extra, Goal, Options, Purpose};
use super::purpose::{self, Relatives};
use super::reach::Reach;
use super::solved::{LevelId, Solved};
use super::tune::decide;
use crate::budget::Budget;
use crate::error::{Error, Result, Warning, guarded};
use crate::level::{Answer, Level, Part, Puzzle};
use crate::load::level::{LevelFile, Variation, Variations, Written};
use crate::load::{HeroRole, Loaded};
use crate::row::Row;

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
    pub level: Written,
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

impl Piece<'_> {
    /// Solves what was loaded, and checks or tunes it.
    pub fn conclude(self, loaded: Loaded) -> Vec<Solved> {
        let mut results = self.solve(loaded);
        for solved in &mut results {
            match (self.run.options.purpose, &mut solved.calibration, solved.rows.last_mut()) {
                (Purpose::Check, ..) => solved.checked = self.check(solved),
                (Purpose::Tune(goal), Some(calibration), Some(row @ Row { error: None, .. })) => {
                    solved.decision = Some(purpose::tune(calibration, row, goal, &self));
                }
                _ => {}
            }
        }
        results
    }

    /// A fault in judging breaks the verdicts, and leaves the rows as they are.
    fn check(self, solved: &Solved) -> Vec<Checked> {
        let level = &self.task.level;
        guarded(|| Ok(purpose::check(solved, level.policy(), &self))).unwrap_or_else(|fault| {
            let fault = fault.in_file(level.path());
            let broken = |row: &Row| {
                let row = row.clone().failed(fault.clone(), &level.project.root);
                Checked::new(&row, fault.place().clone(), level.policy())
            };
            solved.rows.iter().map(broken).collect()
        })
    }

    /// The same level in another variation.
    fn relative(self, variation: &Variation<'_>) -> Option<(Calibration, Row)> {
        let mut solved = Piece { variation, ..self }.solve(self.task.level.load(variation)).pop()?;
        solved.calibration.zip(solved.rows.pop())
    }

    fn solve(self, loaded: Loaded) -> Vec<Solved> {
        let Self { run, file, task, variation } = self;
        let (Loaded { levels, mut inputs, mut warnings, hero, .. }, written) = (loaded, &task.level);
        let (options, shares_grant) = (run.options, levels.len() > 1);
        let memo = run.memo.or((task.variations.count() > 1).then_some(&file.memo));
        let settings: Vec<(String, String)> =
            variation.settings.iter().map(|setting| (setting.key.to_string(), setting.spelling.to_owned())).collect();
        let variant =
            settings.iter().map(|(key, value)| format!("{key}={value}")).reduce(|all, next| all + " " + &next);
        let mut results = Vec::with_capacity(levels.len());
        for (map, (name, level)) in levels.into_iter().enumerate() {
            // Of several maps, only some may have a fight.
            let is_peaceful = shares_grant && level.as_ref().is_ok_and(|level| !level.puzzle.has_fight());
            let hero = if hero == HeroRole::Fights && is_peaceful { HeroRole::None } else { hero };
            if shares_grant && !task.variations.wants(variation, hero) {
                continue;
            }
            let blank = Row {
                level: name.unwrap_or_else(|| written.name().to_owned()),
                file: file.file.name.clone(),
                kind: written.kind().ok(),
                mode: variation.mode.map(String::from),
                hero: variation.hero.filter(|_| hero != HeroRole::None).map(String::from),
                is_granted_by_hero: hero == HeroRole::Grants,
                is_listed: !written.is_alone(),
                variant: variant.clone(),
                meta: options.extras.contains(&Extra::Meta).then(|| written.meta()).flatten(),
                ..Row::default()
            };
            if !options.scope.selects(written.name()) && !options.scope.selects(&blank.level) {
                continue;
            }
            let observer = |standing| run.observer.searching(&blank, standing);
            let budget = Budget::new(options.time_limit).with_idle_threads(&run.idle).observed_by(&observer);
            let failed = |horizon, error: Error| Row { horizon, ..blank.clone() }.failed(error, &written.project.root);
            let solve = |Level { puzzle, grant, expect }| {
                let answers = match memo {
                    Some(memo) => memo.answer(puzzle, |puzzle| run.solve(puzzle, &budget)),
                    None => run.solve(puzzle, &budget),
                };
                let by_chance = answers[0].outcome().follows_chance_curve();
                let curve =
                    expect.is_none().then(|| run.places.expect(written, map, variation.mode, by_chance)).flatten();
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
                    Err(error) => failed(outcome.horizon(), error.at(written.place(&blank, Part::Rules))),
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
}

impl Relatives for Piece<'_> {
    fn inherited(&self, row: &Row) -> Option<i64> {
        let goal = match self.run.options.purpose {
            Purpose::Tune(goal) => self.task.variations.has_plain().then_some(goal)?,
            _ => Goal::Expectations,
        };
        let variation = &Variation { mode: None, settings: Vec::new(), ..*self.variation };
        let inherits = row.mode.is_some() && self.task.level.own_grant(row).is_none();
        let (calibration, row) = inherits.then(|| self.relative(variation))??;
        decide(&calibration, &row, &Piece { variation, ..*self }.other_heroes(&row), goal).grant()
    }

    fn other_heroes(&self, row: &Row) -> Vec<(Calibration, Row)> {
        let Some(own) = row.hero.as_deref().filter(|_| !row.is_granted_by_hero) else { return Vec::new() };
        // Advice must suit every hero. Tuning is for those that were asked for.
        let counts = |hero: &&str| {
            *hero != own && (self.run.options.purpose == Purpose::Check || self.run.options.scope.selects_hero(hero))
        };
        let others = self.task.level.heroes().into_iter().filter(counts);
        others.filter_map(|hero| self.relative(&Variation { hero: Some(hero), ..self.variation.clone() })).collect()
    }

    fn fits_file(&self, row: &Row) -> bool {
        self.task.level.fits_file(self.variation, row)
    }
}

impl Run<'_> {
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
