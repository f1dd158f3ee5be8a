//! Splitting the question by how many units of a component the play ends with.
//!
//! The relaxed game likes to end with five and a half assemblers. A real play has at most five or at least six, but a
//! pass finds that out only in its last layers, after carrying every position that the half unit flattered. Asking
//! the two questions separately gives each a lower bound from the start. Every play falls under one or the other, so
//! the choice of split affects only the time taken.

use std::time::Instant;

use super::model::{Model, Position, Quota};
use super::relax::Program;
use super::search::{Dominance, Halt, Outcome, Probes};

/// Each pass over a case is wider than the last, by a factor that grows once passes are mostly attempts at a proof.
const FIRST_WIDTH: usize = 16;
const WIDENING: usize = 4;
const LATE_WIDENING: usize = 8;
/// A case is split only after a pass this wide has failed to settle it.
const SPLIT_WIDTH: usize = 1024;
const MOST_CASES: usize = 256;

/// A pass takes time roughly as this power of the room between its bounds and the wanted result.
const GROWTH: f64 = 3.0;
/// A split must promise to bring the time down to this share.
const WORTHWHILE: f64 = 0.7;

/// Some of the plays, and how far the search among them has come.
#[derive(Clone)]
pub struct Case<'a> {
    pub model: Model<'a>,
    /// None of the plays makes more.
    bound: i64,
    /// The width of the last pass, and of the next unless no further pass can help.
    searched: usize,
    width: Option<usize>,
    /// Spans seem to reach this result, although no play was found that does.
    phantom: i64,
}

impl Case<'_> {
    /// The width and the dominance for the next pass.
    pub fn terms(&self, wanted: i64) -> (usize, Dominance) {
        (self.width.unwrap_or(1), if wanted <= self.phantom { Dominance::Strict } else { Dominance::Spanned })
    }

    /// Takes in the outcome of a pass for `wanted`, after which the best plan makes `best`.
    pub fn learn(&mut self, outcome: &Outcome, wanted: i64, best: i64) {
        let (width, dominance) = self.terms(wanted);
        let wider = width.saturating_mul(if width < SPLIT_WIDTH { WIDENING } else { LATE_WIDENING });
        (self.bound, self.searched) = (self.bound.min(outcome.bound), width);
        match outcome.halt {
            Some(Halt::Blurred) => self.phantom = i64::MAX,
            Some(_) => self.width = None,
            None if best < wanted && !outcome.plans.is_empty() && dominance == Dominance::Spanned => {
                self.phantom = wanted;
            }
            None if outcome.narrowed && !outcome.cramped => self.width = Some(wider),
            // Only a new best plan, by ruling out more, gives the same width another chance.
            None if best < wanted => self.width = None,
            None => {}
        }
    }
}

/// Cases that between them hold every play.
pub struct Cases<'a>(Vec<Case<'a>>);

impl<'a> Cases<'a> {
    pub fn new(model: &Model<'a>, bound: i64) -> Self {
        Self(vec![Case { model: model.clone(), bound, searched: 0, width: Some(FIRST_WIDTH), phantom: -1 }])
    }

    /// No play makes more. Every case that was taken must have been put back.
    pub fn bound(&self) -> i64 {
        self.0.iter().map(|case| case.bound).max().unwrap_or(i64::MAX)
    }

    /// Takes out the case to search next: the narrowest that may hold `wanted`, and of those the most promising.
    pub fn take(&mut self, wanted: i64) -> Option<Case<'a>> {
        let open = self.0.iter().enumerate().filter(|(_, case)| case.bound >= wanted && case.width.is_some());
        let (index, _) = open.min_by_key(|(_, case)| (case.width, -case.bound))?;
        Some(self.0.remove(index))
    }

    pub fn put(&mut self, case: Case<'a>) {
        self.0.push(case);
    }

    /// Puts a case back, split as often as promises to pay.
    pub fn divide(&mut self, case: Case<'a>, program: &Program, probes: &Probes, wanted: i64, deadline: Instant) {
        let ripe = case.searched >= SPLIT_WIDTH && case.bound >= wanted && self.0.len() < MOST_CASES;
        let Some(halves) = ripe.then(|| split(&case.model, program, probes, wanted, deadline)).flatten() else {
            return self.put(case);
        };
        for model in halves {
            self.divide(Case { model, width: Some(case.searched), ..case }, program, probes, wanted, deadline);
        }
    }
}

/// The two cases that promise to be quickest to search in place of `model`, if they beat searching it whole.
fn split<'a>(
    model: &Model<'a>,
    program: &Program,
    probes: &Probes,
    wanted: i64,
    deadline: Instant,
) -> Option<[Model<'a>; 2]> {
    let positions: Vec<Position> = probes.positions().collect();
    let appraise = |model: &Model| {
        let advice = program.advise(model, &positions, deadline);
        let bounds = advice.iter().zip(&positions).map(|(advice, &at)| advice.prices.bound(model, at, probes.left));
        let rooms: Vec<f64> = bounds.map(|bound| (bound - wanted as f64).max(0.0)).collect();
        (rooms.iter().map(|room| room.powf(GROWTH)).sum::<f64>(), advice)
    };
    let (whole, advice) = appraise(model);
    if whole <= 0.0 {
        return None;
    }
    let halves = |component: usize| {
        let totals = advice.iter().zip(&positions).map(|(advice, at)| {
            model.owned(at.fleet, component) as f64 + advice.activated_by(component, probes.left as f64)
        });
        let most = (totals.sum::<f64>() / positions.len() as f64) as i64;
        let quota = model.quotas[component];
        (quota.least..quota.most).contains(&most).then(|| {
            [Quota { most, ..quota }, Quota { least: most + 1, ..quota }]
                .map(|quota| model.with_quota(component, quota))
        })
    };
    let splits = (0..model.recipes.len()).take_while(|_| Instant::now() < deadline).filter_map(halves);
    let timed = splits.map(|halves| (appraise(&halves[0]).0 + appraise(&halves[1]).0, halves));
    timed.filter(|(time, _)| *time < whole * WORTHWHILE).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, halves)| halves)
}
