//! The linear program that proposes prices: the game with fractional units that may rest.
//!
//! Its variables are the running [totals](super::totals). Each span between two knots has a row for each rule of the
//! game. The rows do not depend on the position, which only sets their limits.

use std::sync::Arc;

use super::checkpoints::{Check, Checkpoint, GRANTING};
use super::interior::{Inequalities, Scale};
use super::lanes::{LANES, Lanes};
use super::prices::{Prices, Proposal, QuotaPrices};
use super::totals::{RelaxedPlay, Terms, Total, Totals, knots};
use crate::grid::model::{MARKS, Model, Snapshot};
use crate::support::budget::Deadline;

/// Every row is loosened by this, since the method needs an interior to move in.
const LOOSENING: f64 = 1e-6;
/// With more rounds than this, the method starts from a point that grows with the horizon.
const SHORT_HORIZON: f64 = 80.0;
/// How near the optimum is near enough, in steps of the goal.
const TOLERANCE: f64 = 0.01;

/// The program for positions with a given number of rounds left.
pub struct Program {
    totals: Totals,
    inequalities: Inequalities,
    rows: Vec<Row>,
}

/// What the program makes of one position.
pub struct RelaxedSolution {
    /// Prices that bound the position.
    pub prices: Arc<Prices>,
    /// The play that the relaxed game makes from there.
    pub play: RelaxedPlay,
    /// About how much that play adds to the goal's stock.
    pub gain: f64,
}

/// The rounds after `from`, up to and including `to`.
#[derive(Clone, Copy)]
struct Span {
    from: usize,
    to: usize,
}

struct Row {
    rule: Rule,
    span: Span,
    /// The factor by which the row was scaled.
    scale: f64,
}

/// What a row says. Its number is that of a component, unless it is a checkpoint's.
#[derive(Clone, Copy)]
enum Rule {
    /// A running total does not fall.
    Rising,
    /// A round has only so many activations.
    Activations,
    /// Only active units run.
    MostRuns(usize),
    /// Forced runs are made.
    LeastRuns(usize),
    /// A stock is not below zero, or not above its cap.
    Checkpoint(usize),
    /// What requires this component is activated only once it has an active unit.
    Requires(usize),
    /// The two sides of a quota, by component and mark.
    MostOwned(usize, usize),
    LeastOwned(usize, usize),
}

impl Program {
    /// The program for `left` rounds, at least one. It has up to `spans` spans, and fewer if a step of the solution
    /// would take much more than `work`.
    pub fn new(model: &Model, left: usize, spans: usize, work: usize) -> Self {
        let per_knot = Totals::new(model, Vec::new()).per_knot;
        let work_per_span = per_knot.pow(3) / 2 + 150 * per_knot + 1;
        let mut spans = left.min(spans).min((work / work_per_span).max(2));
        loop {
            let program = Self::with_knots(model, knots(left, spans));
            if spans <= 2 || program.step_work() <= work {
                return program;
            }
            spans = spans * 2 / 3;
        }
    }

    fn with_knots(model: &Model, knots: Vec<usize>) -> Self {
        let totals = Totals::new(model, knots);
        let spans = totals.knots.len() - 1;
        let rounds = totals.rounds() as f64;
        let length = (rounds / SHORT_HORIZON).max(1.0);
        let scale =
            Scale { slacks: length * model.activations.max(1) as f64, multipliers: length * rounds / spans as f64 };
        let mut writer = RowWriter {
            model,
            totals: &totals,
            inequalities: Inequalities::new(spans * totals.per_knot, scale),
            rows: Vec::new(),
            span: Span { from: 0, to: 0 },
            terms: Vec::new(),
        };
        for ends in totals.knots.windows(2) {
            writer.write_span(Span { from: ends[0], to: ends[1] });
        }
        writer.write_objective();
        let RowWriter { inequalities, rows, .. } = writer;
        Self { totals, inequalities, rows }
    }

    /// About how many multiplications one step of the solution takes.
    pub fn step_work(&self) -> usize {
        self.inequalities.step_work()
    }

    /// Solves the program for up to [`LANES`] positions at once.
    pub fn solve(&self, model: &Model, positions: &[Snapshot], deadline: Deadline) -> Vec<RelaxedSolution> {
        let mut limits = vec![Lanes::ZERO; self.rows.len()];
        for lane in 0..LANES {
            let position = Limits::new(model, &self.totals.checkpoints, positions[lane % positions.len()]);
            for (limit, row) in limits.iter_mut().zip(&self.rows) {
                limit.0[lane] = position.of(row) as f64 * row.scale + LOOSENING;
            }
        }
        let tolerance = TOLERANCE * model.goal_step() as f64 / model.goal_scale();
        let point = self.inequalities.maximise(&limits, tolerance, deadline);
        let solution = |lane| RelaxedSolution {
            prices: Arc::new(self.prices(model, &point.multipliers, lane)),
            play: self.totals.play(&point.variables, lane),
            gain: self.inequalities.value(&point).0[lane] * model.goal_scale(),
        };
        (0..positions.len()).map(solution).collect()
    }

    /// The prices that one lane's multipliers propose.
    fn prices(&self, model: &Model, multipliers: &[Lanes], lane: usize) -> Prices {
        let rounds = self.totals.rounds();
        let components = model.recipes.len();
        let checkpoints = &self.totals.checkpoints;
        let goal_scale = model.goal_scale();
        let mut proposal = Proposal {
            jumps: vec![0.0; rounds * checkpoints.len()],
            fees: vec![0.0; rounds * components],
            quotas: vec![[QuotaPrices::default(); MARKS.len()]; components],
        };
        for (row, multiplier) in self.rows.iter().zip(multipliers) {
            let multiplier = multiplier.0[lane] * row.scale * goal_scale;
            let Span { from, to } = row.span;
            match row.rule {
                Rule::Checkpoint(index) => proposal.jumps[(rounds - to) * checkpoints.len() + index] = multiplier,
                Rule::MostOwned(component, mark) => proposal.quotas[component][mark].toll = multiplier,
                Rule::LeastOwned(component, mark) => proposal.quotas[component][mark].bounty = multiplier,
                Rule::Requires(component) => {
                    for round in rounds - to..rounds - from {
                        proposal.fees[round * components + component] = multiplier / (to - from) as f64;
                    }
                }
                // `Prices` works out the best multipliers for these rows itself.
                Rule::Rising | Rule::Activations | Rule::MostRuns(_) | Rule::LeastRuns(_) => {}
            }
        }
        Prices::new(model, checkpoints, rounds, &proposal)
    }
}

/// Writes the left-hand sides of a program, one row at a time.
struct RowWriter<'a> {
    model: &'a Model<'a>,
    totals: &'a Totals,
    inequalities: Inequalities,
    rows: Vec<Row>,
    /// The span and the terms of the row that is being written.
    span: Span,
    terms: Terms,
}

impl RowWriter<'_> {
    fn write_span(&mut self, span: Span) {
        self.span = span;
        let totals = self.totals;
        for &total in totals.activated.iter().chain(&totals.lost).filter(|total| total.is_some()) {
            self.add_rate(total, -1.0);
            self.finish_row(Rule::Rising);
        }
        for &total in &totals.activated {
            self.add_rate(total, 1.0);
        }
        self.finish_row(Rule::Activations);
        for component in 0..self.model.recipes.len() {
            self.write_runs(component);
            self.write_requirement(component);
            self.write_quota(component);
        }
        for (index, checkpoint) in totals.checkpoints.iter().enumerate() {
            if span.to == totals.rounds() || checkpoint.check != Check::LastFloor {
                self.write_checkpoint(index);
            }
        }
    }

    fn write_runs(&mut self, component: usize) {
        let runs = self.totals.runs[component];
        if runs.is_none() {
            return;
        }
        let delay = self.model.recipes[component].delay;
        self.add_rate(runs, 1.0);
        self.add_activated(component, self.middle() - delay as f64, -1.0);
        self.finish_row(Rule::MostRuns(component));
        self.add_rate(runs, -1.0);
        self.finish_row(Rule::LeastRuns(component));
    }

    fn write_requirement(&mut self, required: usize) {
        let model = self.model;
        for (component, recipe) in model.recipes.iter().enumerate() {
            if recipe.requires.contains(&required) {
                self.add_rate(self.totals.activated[component], 1.0);
            }
        }
        if !self.terms.is_empty() {
            let wait = model.recipes[required].delay + 1;
            self.add_activated(required, self.middle() - wait as f64, -(model.activations as f64));
            self.finish_row(Rule::Requires(required));
        }
    }

    /// Writes both sides of a component's quota, if the span ends at a mark.
    fn write_quota(&mut self, component: usize) {
        let end = self.span.to;
        if self.model.recipes[component].for_sale
            && let Some(mark) = MARKS.iter().position(|&mark| end + mark == self.totals.rounds())
        {
            self.add_activated(component, end as f64, 1.0);
            self.finish_row(Rule::MostOwned(component, mark));
            self.add_activated(component, end as f64, -1.0);
            self.finish_row(Rule::LeastOwned(component, mark));
        }
    }

    fn write_checkpoint(&mut self, index: usize) {
        let model = self.model;
        let end = self.span.to;
        let Checkpoint { moment, resource, check } = self.totals.checkpoints[index];
        if let Check::Cap(_) = check {
            self.totals.add_gain(&mut self.terms, model, resource, end, moment, 1.0);
            for &(component, raise) in &model.raisers[resource] {
                self.add_activated(component, end as f64 - model.recipes[component].delay as f64, -raise as f64);
            }
        } else {
            self.totals.add_gain(&mut self.terms, model, resource, end, moment, -1.0);
        }
        self.finish_row(Rule::Checkpoint(index));
    }

    /// The objective is what the goal has gained by the end of the last round.
    fn write_objective(&mut self) {
        self.totals.add_gain(&mut self.terms, self.model, self.model.goal(), self.totals.rounds(), usize::MAX, 1.0);
        for (variable, factor) in self.terms.drain(..) {
            self.inequalities.objective[variable] += factor / self.model.goal_scale();
        }
    }

    /// The mean of the span's rounds.
    fn middle(&self) -> f64 {
        (self.span.from + 1 + self.span.to) as f64 / 2.0
    }

    /// Adds `sign` times what a total gains in each round of the span.
    fn add_rate(&mut self, total: Total, sign: f64) {
        let Span { from, to } = self.span;
        let length = (to - from) as f64;
        self.totals.add(&mut self.terms, total, to as f64, sign / length);
        self.totals.add(&mut self.terms, total, from as f64, -sign / length);
    }

    /// Adds `factor` times the units of a component that are activated by the end of a round.
    fn add_activated(&mut self, component: usize, round: f64, factor: f64) {
        self.totals.add(&mut self.terms, self.totals.activated[component], round, factor);
    }

    fn finish_row(&mut self, rule: Rule) {
        let scale = self.inequalities.push(&mut self.terms);
        self.rows.push(Row { rule, span: self.span, scale });
    }
}

/// The right-hand sides of a program for one position, before they are scaled.
struct Limits<'a> {
    model: &'a Model<'a>,
    checkpoints: &'a [Checkpoint],
    position: Snapshot<'a>,
    forced_runs: Vec<i64>,
    /// The components that grant something.
    granting: Vec<usize>,
}

impl<'a> Limits<'a> {
    fn new(model: &'a Model, checkpoints: &'a [Checkpoint], position: Snapshot<'a>) -> Self {
        let mut forced_runs = vec![0; model.recipes.len()];
        model.forced_runs(position.fleet, &mut forced_runs);
        let granting = (0..model.recipes.len()).filter(|&index| !model.recipes[index].grants.is_empty()).collect();
        Self { model, checkpoints, position, forced_runs, granting }
    }

    #[inline]
    fn of(&self, row: &Row) -> i64 {
        let model = self.model;
        let fleet = self.position.fleet;
        let middle = (row.span.from + 1 + row.span.to) / 2;
        match row.rule {
            Rule::Rising => 0,
            Rule::Activations => model.activations as i64,
            Rule::MostRuns(component) => self.active(component, middle),
            Rule::LeastRuns(component) => -self.forced_runs[component],
            Rule::Requires(component) => self.active(component, middle - 1) * model.activations as i64,
            Rule::MostOwned(component, 0) if model.is_locked_out(fleet, component) => 0,
            Rule::MostOwned(component, mark) => model.quotas[component][mark].most - model.owned(fleet, component),
            Rule::LeastOwned(component, mark) => {
                let spare = model.owned(fleet, component) - model.quotas[component][mark].least;
                // A quota that is met is given room, or the row would repeat those that keep totals from falling.
                if spare < 0 { spare } else { spare + 1 }
            }
            Rule::Checkpoint(index) => self.room_at(self.checkpoints[index], row.span.to),
        }
    }

    /// The position's units of a component that are active after a number of rounds.
    fn active(&self, component: usize, rounds: usize) -> i64 {
        let fleet = self.position.fleet;
        fleet[component] + fleet[self.model.recipes[component].queue.clone()].iter().take(rounds).sum::<i64>()
    }

    /// How far a stock is from a checkpoint's floor or cap in a round, counting only the grants of waiting units.
    fn room_at(&self, Checkpoint { moment, resource, check }: Checkpoint, round: usize) -> i64 {
        let granted_by = round - usize::from(moment < GRANTING);
        let mut stock = self.position.stocks[resource];
        for &component in &self.granting {
            let arrivals = self.active(component, granted_by) - self.position.fleet[component];
            let grant = self.model.grid.components[component].grants[resource];
            stock = stock.saturating_add(arrivals.saturating_mul(grant));
        }
        let Check::Cap(mut cap) = check else { return stock };
        for &(component, raise) in &self.model.raisers[resource] {
            cap = cap.saturating_add(raise.saturating_mul(self.active(component, round)));
        }
        cap - stock
    }
}
