//! Splitting the question by how many units of a component a play has at the end, or shortly before.
//!
//! The relaxed game likes to end with five and a half assemblers. A real play has at most five or at least six, but a
//! pass finds that out only in its last layers, after carrying every position that the half unit flattered. Asking
//! the two questions separately gives each a lower bound from the start. Every play falls under one or the other, so
//! the choice of split affects only the time taken.

use std::time::Instant;

use super::model::{MARKS, Model, Position, Quota};
use super::relax::{Advice, Program};
use super::search::{Outcome, Probes};
use super::threads;
use crate::budget::Budget;

/// Each pass over a case is wider than the last, by a factor that grows once passes are mostly attempts at a proof.
const FIRST_WIDTH: usize = 16;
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
    /// The widths of the last pass and of the next.
    searched: usize,
    pub width: usize,
    /// No further pass can help.
    stuck: bool,
}

impl Case<'_> {
    /// Takes in the outcome of a pass, which may have `improved` the best plan.
    pub fn learn(&mut self, outcome: &Outcome, improved: bool) {
        (self.bound, self.searched) = (self.bound.min(outcome.bound), self.width);
        if outcome.halt.is_none() && outcome.narrowed && !outcome.cramped {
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
        let ripe = case.searched >= SPLIT_WIDTH && self.0.len() < MOST_CASES;
        let Some(halves) = ripe.then(|| splitter.split(&case.model, case.bound)).flatten() else {
            return self.put(case);
        };
        for model in halves {
            self.divide(Case { model, width: case.searched, stuck: false, ..case }, splitter);
        }
    }
}

/// Judges splits by what they do to the bounds of a few typical positions.
pub struct Splitter<'a> {
    pub program: &'a Program,
    pub probes: &'a Probes,
    pub budget: &'a Budget<'a>,
    pub deadline: Instant,
}

impl Splitter<'_> {
    /// The two halves of `model` that promise to settle `result` soonest, if they beat searching it whole.
    fn split<'m>(&self, model: &Model<'m>, result: i64) -> Option<[Model<'m>; 2]> {
        let (whole, advice) = self.appraise(model, result);
        let marks = (0..MARKS.len()).filter(|&mark| MARKS[mark] < self.probes.left && whole > 0.0);
        let choices = marks.flat_map(|mark| (0..model.recipes.len()).map(move |component| (component, mark)));
        let splits = choices.filter_map(|(component, mark)| self.halves(model, &advice, component, mark)).collect();
        let timed = threads::map(splits, self.budget.threads(), |halves: [Model<'m>; 2]| {
            let time = |half: &Model| self.appraise(half, result).0;
            (Instant::now() < self.deadline).then(|| (halves.iter().map(time).sum::<f64>(), halves))
        });
        let (time, halves) = timed.into_iter().flatten().min_by(|a, b| a.0.total_cmp(&b.0))?;
        (time < whole * WORTHWHILE).then_some(halves)
    }

    /// A measure of the time that it takes to settle `result`, and the advice on each probe. Passes grow roughly as
    /// the square of the room between their bounds and the result.
    fn appraise(&self, model: &Model, result: i64) -> (f64, Vec<Advice>) {
        let positions: Vec<Position> = self.probes.positions().collect();
        let advice = self.program.advise(model, &positions, self.deadline);
        let bounds = advice.iter().zip(positions).map(|(advice, at)| advice.prices.bound(model, at, self.probes.left));
        (bounds.map(|bound| (bound - result as f64).max(0.0).powi(2)).sum(), advice)
    }

    /// The plays with fewer units of a component at a mark than the relaxed game has, and those with more.
    fn halves<'m>(
        &self,
        model: &Model<'m>,
        advice: &[Advice],
        component: usize,
        mark: usize,
    ) -> Option<[Model<'m>; 2]> {
        let rounds = (self.probes.left - MARKS[mark]) as f64;
        let totals = advice
            .iter()
            .zip(self.probes.positions())
            .map(|(advice, at)| model.owned(at.fleet, component) as f64 + advice.activated_by(component, rounds));
        let most = (totals.sum::<f64>() / advice.len() as f64) as i64;
        let quota = model.quotas[component][mark];
        let halves = [Quota { most, ..quota }, Quota { least: most + 1, ..quota }];
        (quota.least..quota.most).contains(&most).then(|| halves.map(|half| model.with_quota(component, mark, half)))
    }
}
