//! Splitting the question by how many units of a component a play has at the end, or shortly before.
//!
//! The relaxed game likes to end with five and a half assemblers. A real play has at most five or at least six, but a
//! pass finds that out only in its last layers, after carrying every position that the half unit flattered. Asking
//! the two questions separately gives each a lower bound from the start. Every play falls under one or the other, so
//! the choice of split affects only the time taken.
//!
//! It pays on long factories: without it, the benchmark's `circuits` at 45 minutes is not proven in ten times the time.

use super::layer::Probes;
use super::{MinuteResult, map_on_threads};
use crate::grid::model::{MARKS, Model, Quota, Snapshot};
use crate::grid::relax::{Program, RelaxedSolution};
use crate::support::budget::{Budget, Deadline};

/// The width of the first pass.
const FIRST_WIDTH: usize = 16;
/// Each pass over a case is wider than the last by this factor. From [`SPLIT_WIDTH`] on, passes are mostly attempts at
/// a proof, and the late factor applies.
const WIDENING: usize = 4;
const LATE_WIDENING: usize = 16;
/// A case is split only after a pass this wide has failed to settle it.
const SPLIT_WIDTH: usize = 1024;

const MOST_CASES: usize = 256;

/// A split must promise to bring the time down to this share.
const WORTHWHILE: f64 = 0.85;

/// Some of the plays, and how far the search among them has come.
#[derive(Clone)]
pub struct Case<'a> {
    pub model: Model<'a>,
    /// None of the plays makes more.
    pub bound: i64,
    /// The width of the last pass.
    searched: usize,
    /// The width of the next pass.
    pub width: usize,
    /// Whether no further pass can help.
    stuck: bool,
}

impl Case<'_> {
    /// Takes in the result of a pass, which may have `improved` the best plan.
    pub fn learn(&mut self, result: &MinuteResult, improved: bool) {
        self.bound = self.bound.min(result.bound);
        self.searched = self.width;
        if result.halt.is_none() && result.narrowed && !result.limited_by_memory {
            self.width *= if self.width < SPLIT_WIDTH { WIDENING } else { LATE_WIDENING };
        } else {
            // Only a better plan, by ruling out more, gives the same width another chance.
            self.stuck = !improved;
        }
    }
}

/// Cases that between them hold every play.
pub struct Cases<'a>(Vec<Case<'a>>);

impl<'a> Cases<'a> {
    pub fn new(model: &Model<'a>, bound: i64) -> Self {
        Self(vec![Case { model: model.clone(), bound, searched: 0, width: FIRST_WIDTH, stuck: false }])
    }

    /// No play makes more. Every case that was taken must have been put back.
    pub fn bound(&self) -> i64 {
        self.0.iter().map(|case| case.bound).max().unwrap_or(i64::MAX)
    }

    /// Takes out the case to search next: the narrowest that may hold `wanted`, and of those the most promising.
    pub fn take(&mut self, wanted: i64) -> Option<Case<'a>> {
        let open = self.0.iter().enumerate().filter(|(_, case)| case.bound >= wanted && !case.stuck);
        let (index, _) = open.min_by_key(|(_, case)| (case.width, -case.bound))?;
        Some(self.0.remove(index))
    }

    pub fn put(&mut self, case: Case<'a>) {
        self.0.push(case);
    }

    /// Puts a case back, split as often as promises to pay.
    pub fn divide(&mut self, case: Case<'a>, splitter: &Splitter) {
        if case.searched >= SPLIT_WIDTH
            && self.0.len() < MOST_CASES
            && let Some(halves) = splitter.split(&case.model, case.bound)
        {
            for model in halves {
                self.divide(Case { model, width: case.searched, stuck: false, ..case }, splitter);
            }
        } else {
            self.put(case);
        }
    }
}

/// Judges splits by what they do to the bounds of a few typical positions.
pub struct Splitter<'a> {
    pub program: &'a Program,
    pub probes: &'a Probes,
    pub budget: &'a Budget<'a>,
    pub deadline: Deadline<'a>,
}

impl Splitter<'_> {
    /// The two halves of `model` that promise to settle `result` soonest, if they beat searching it whole.
    fn split<'m>(&self, model: &Model<'m>, result: i64) -> Option<[Model<'m>; 2]> {
        let (time_whole, solutions) = self.estimate(model, result);
        if time_whole <= 0.0 {
            return None;
        }
        let mut splits = Vec::new();
        for mark in (0..MARKS.len()).filter(|&mark| MARKS[mark] < self.probes.left) {
            for component in 0..model.recipes.len() {
                splits.extend(self.halves(model, &solutions, component, mark));
            }
        }
        let timed = map_on_threads(splits, self.budget, |halves: [Model<'m>; 2]| {
            if self.deadline.has_passed() {
                return None;
            }
            let time: f64 = halves.iter().map(|half| self.estimate(half, result).0).sum();
            Some((time, halves))
        });
        let (time, halves) = timed.into_iter().flatten().min_by(|a, b| a.0.total_cmp(&b.0))?;
        (time < time_whole * WORTHWHILE).then_some(halves)
    }

    /// A measure of the time that it takes to settle `result`, and the relaxed solution for each probe. Passes grow
    /// roughly as the square of the room between their bounds and the result.
    fn estimate(&self, model: &Model, result: i64) -> (f64, Vec<RelaxedSolution>) {
        let positions: Vec<Snapshot> = self.probes.positions().collect();
        let solutions = self.program.solve(model, &positions, self.deadline);
        let mut time = 0.0;
        for (solution, position) in solutions.iter().zip(positions) {
            let bound = solution.prices.bound(model, position, self.probes.left);
            time += (bound - result as f64).max(0.0).powi(2);
        }
        (time, solutions)
    }

    /// The plays with fewer units of a component at a mark than the relaxed game has, and those with more. `None` if
    /// the quota leaves no plays on one side.
    fn halves<'m>(
        &self,
        model: &Model<'m>,
        solutions: &[RelaxedSolution],
        component: usize,
        mark: usize,
    ) -> Option<[Model<'m>; 2]> {
        let rounds = (self.probes.left - MARKS[mark]) as f64;
        let mut units = 0.0;
        for (solution, position) in solutions.iter().zip(self.probes.positions()) {
            units += model.owned(position.fleet, component) as f64 + solution.play.activated_by(component, rounds);
        }
        let mean = (units / solutions.len() as f64) as i64;
        let quota = model.quotas[component][mark];
        if mean < quota.least || mean >= quota.most {
            return None;
        }
        let fewer = model.with_quota(component, mark, Quota { most: mean, ..quota });
        let more = model.with_quota(component, mark, Quota { least: mean + 1, ..quota });
        Some([fewer, more])
    }
}
