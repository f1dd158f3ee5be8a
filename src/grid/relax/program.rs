//! The linear program that proposes prices: the game with fractional units that may rest.
//!
//! Its variables are running totals, so that each row touches only a round or two: units activated, runs made, and
//! stock lost at caps. They are kept at *knots* and are linear in between. With a knot at every round the program is
//! exact; a level too large for that gets fewer, and so rougher prices, which prove a looser but equally true bound.

use std::time::Instant;

use super::Advice;
use super::checkpoints::{Check, Checkpoint, GRANTING, checkpoints, consuming, producing};
use super::interior::Inequalities;
use super::lanes::{LANES, Lanes};
use super::prices::{Prices, Proposal, Tolls};
use crate::grid::model::{MARKS, Model, Position};
use crate::grid::recipe::amount_of;

/// Loosens every row, since the method needs an interior to move in.
const ELBOW_ROOM: f64 = 1e-6;
/// Past so many rounds, the method starts from a point that grows with the horizon.
const SHORT_HORIZON: f64 = 80.0;
/// How near the optimum is near enough, in steps of the goal.
const TOLERANCE: f64 = 0.01;

/// The program for positions with a given number of rounds left. Only its limits depend on the position.
pub struct Program {
    layout: Layout,
    inequalities: Inequalities,
    rows: Vec<Row>,
}

struct Row {
    rule: Rule,
    /// The rounds that it covers: after `from`, up to and including `to`.
    from: usize,
    to: usize,
    scale: f64,
}

#[derive(Clone, Copy)]
enum Rule {
    /// A running total does not fall.
    Rising,
    Activations,
    MostRuns(usize),
    LeastRuns(usize),
    Checkpoint(usize),
    Requires(usize),
    /// By component and mark.
    MostOwned(usize, usize),
    LeastOwned(usize, usize),
}

/// Which running totals there are, each as its place among a knot's variables.
struct Layout {
    checkpoints: Vec<Checkpoint>,
    knots: Vec<usize>,
    activated: Vec<Option<usize>>,
    runs: Vec<Option<usize>>,
    lost: Vec<Option<usize>>,
    per_knot: usize,
}

type Terms = Vec<(usize, f64)>;

impl Layout {
    fn new(model: &Model, knots: Vec<usize>) -> Self {
        let checkpoints = checkpoints(model);
        let mut per_knot = 0;
        let mut place = |needed: bool| {
            per_knot += usize::from(needed);
            needed.then(|| per_knot - 1)
        };
        let activated = model.recipes.iter().map(|recipe| place(recipe.for_sale)).collect();
        let runs =
            model.recipes.iter().map(|recipe| place(recipe.consumes.len() + recipe.produces.len() > 0)).collect();
        let lost = checkpoints.iter().map(|checkpoint| place(matches!(checkpoint.check, Check::Cap(_)))).collect();
        Self { checkpoints, knots, activated, runs, lost, per_knot }
    }

    /// Adds `factor` times a running total at the end of a round. Totals are zero up to round 0.
    fn add(&self, terms: &mut Terms, total: Option<usize>, round: f64, factor: f64) {
        let Some(place) = total.filter(|_| round > 0.0 && factor != 0.0) else { return };
        let exact = self.knots.get(round as usize).is_some_and(|&knot| knot as f64 >= round && knot == round as usize);
        let next = if exact { round as usize } else { self.knots.partition_point(|&knot| (knot as f64) < round) };
        let (from, to) = (self.knots[next - 1] as f64, self.knots[next] as f64);
        let share = (round - from) / (to - from);
        terms.push(((next - 1) * self.per_knot + place, factor * share));
        if next > 1 && share < 1.0 {
            terms.push(((next - 2) * self.per_knot + place, factor * (1.0 - share)));
        }
    }

    /// Adds `sign` times what a stock has gained by just after a moment of a round.
    fn add_gain(&self, terms: &mut Terms, model: &Model, resource: usize, (round, moment): (usize, usize), sign: f64) {
        let latest = |event: usize| (round - usize::from(event > moment)) as f64;
        let mut largest = 1;
        for (index, component) in model.grid.components.iter().enumerate() {
            let recipe = &model.recipes[index];
            let (consumed, produced) = (component.consumes[resource], amount_of(&recipe.most_produced, resource));
            let arrived = latest(GRANTING) - recipe.delay as f64;
            self.add(terms, self.activated[index], arrived, sign * component.grants[resource] as f64);
            self.add(terms, self.activated[index], round as f64, -sign * component.cost[resource] as f64);
            self.add(terms, self.runs[index], latest(consuming(index)), -sign * consumed as f64);
            self.add(terms, self.runs[index], latest(producing(index)), sign * produced as f64);
            largest = largest.max(produced);
        }
        for (checkpoint, &lost) in self.checkpoints.iter().zip(&self.lost) {
            if checkpoint.resource == resource {
                // Losses are counted in runs, to be of a size with the other variables.
                self.add(terms, lost, latest(checkpoint.moment), -sign * largest as f64);
            }
        }
    }
}

impl Program {
    /// The program for `left` rounds, at least one, in as many `spans` as keep a step within about `work`.
    pub fn new(model: &Model, left: usize, spans: usize, work: usize) -> Self {
        let per_knot = Layout::new(model, Vec::new()).per_knot;
        let mut spans = left.min(spans).min((work / (per_knot.pow(3) / 2 + 150 * per_knot + 1)).max(2));
        loop {
            let program = Self::with_knots(model, knots(left, spans));
            if spans <= 2 || program.step_work() <= work {
                return program;
            }
            spans = spans * 2 / 3;
        }
    }

    fn with_knots(model: &Model, knots: Vec<usize>) -> Self {
        let layout = Layout::new(model, knots);
        let spans = layout.knots.len() - 1;
        let rounds = layout.knots[spans] as f64;
        let long = (rounds / SHORT_HORIZON).max(1.0);
        let sizes = (long * model.activations.max(1) as f64, long * rounds / spans as f64);
        let inequalities = Inequalities::new(spans * layout.per_knot, sizes);
        let mut program = Self { layout, inequalities, rows: Vec::new() };
        let mut terms = Vec::new();
        for span in 0..spans {
            program.add_span(model, &mut terms, program.layout.knots[span], program.layout.knots[span + 1]);
        }
        program.layout.add_gain(&mut terms, model, model.goal(), (program.rounds(), usize::MAX), 1.0);
        for (variable, factor) in terms {
            program.inequalities.objective[variable] += factor / model.grain();
        }
        program
    }

    fn rounds(&self) -> usize {
        self.layout.knots[self.layout.knots.len() - 1]
    }

    /// About how many multiplications one step of the solution takes.
    pub fn step_work(&self) -> usize {
        self.inequalities.step_work()
    }

    fn add_span(&mut self, model: &Model, terms: &mut Terms, from: usize, to: usize) {
        let last = to == self.rounds();
        let mark = MARKS.iter().position(|&mark| to + mark == self.rounds());
        let Self { layout, inequalities, rows } = self;
        let mut finish = |terms: &mut Terms, rule| rows.push(Row { rule, from, to, scale: inequalities.push(terms) });
        let (length, middle) = ((to - from) as f64, (from + 1 + to) as f64 / 2.0);
        let add_rate = |terms: &mut Terms, total, sign: f64| {
            layout.add(terms, total, to as f64, sign / length);
            layout.add(terms, total, from as f64, -sign / length);
        };
        for &total in layout.activated.iter().chain(&layout.lost).filter(|total| total.is_some()) {
            add_rate(terms, total, -1.0);
            finish(terms, Rule::Rising);
        }
        layout.activated.iter().for_each(|&total| add_rate(terms, total, 1.0));
        finish(terms, Rule::Activations);
        for (component, recipe) in model.recipes.iter().enumerate() {
            let (activated, runs) = (layout.activated[component], layout.runs[component]);
            if runs.is_some() {
                add_rate(terms, runs, 1.0);
                layout.add(terms, activated, middle - recipe.delay as f64, -1.0);
                finish(terms, Rule::MostRuns(component));
                add_rate(terms, runs, -1.0);
                finish(terms, Rule::LeastRuns(component));
            }
            for (other, &total) in model.recipes.iter().zip(&layout.activated) {
                add_rate(terms, total, f64::from(other.requires.contains(&component)));
            }
            if !terms.is_empty() {
                layout.add(terms, activated, middle - (recipe.delay + 1) as f64, -(model.activations as f64));
                finish(terms, Rule::Requires(component));
            }
            if let Some(mark) = mark.filter(|_| recipe.for_sale) {
                layout.add(terms, activated, to as f64, 1.0);
                finish(terms, Rule::MostOwned(component, mark));
                layout.add(terms, activated, to as f64, -1.0);
                finish(terms, Rule::LeastOwned(component, mark));
            }
        }
        for (index, checkpoint) in layout.checkpoints.iter().enumerate() {
            if last || checkpoint.check != Check::LastFloor {
                let sign = if matches!(checkpoint.check, Check::Cap(_)) { 1.0 } else { -1.0 };
                layout.add_gain(terms, model, checkpoint.resource, (to, checkpoint.moment), sign);
                for &(component, raise) in model.raisers[checkpoint.resource].iter().filter(|_| sign > 0.0) {
                    let arrived = to as f64 - model.recipes[component].delay as f64;
                    layout.add(terms, layout.activated[component], arrived, -raise as f64);
                }
                finish(terms, Rule::Checkpoint(index));
            }
        }
    }

    /// Solves the program for up to [`LANES`] positions at once.
    pub fn advise(&self, model: &Model, positions: &[Position], deadline: Instant) -> Vec<Advice> {
        let mut limits = vec![Lanes::ZERO; self.rows.len()];
        for lane in 0..LANES {
            for (limit, value) in limits.iter_mut().zip(self.limits(model, positions[lane % positions.len()])) {
                limit.0[lane] = value;
            }
        }
        let point = self.inequalities.maximise(&limits, TOLERANCE * model.goal_step() as f64 / model.grain(), deadline);
        let advice = |lane| Advice {
            prices: self.prices(model, point.multipliers.iter().map(|multiplier| multiplier.0[lane])).into(),
            gain: self.inequalities.value(&point).0[lane] * model.grain(),
            knots: self.layout.knots.clone(),
            activated: self.activated(&point.variables, lane),
        };
        (0..positions.len()).map(advice).collect()
    }

    fn limits(&self, model: &Model, Position { stocks, fleet }: Position) -> impl Iterator<Item = f64> {
        let mut forced = vec![0; model.recipes.len()];
        model.forced_runs(fleet, &mut forced);
        let active = move |component: usize, round: usize| {
            fleet[component] + fleet[model.recipes[component].queue.clone()].iter().take(round).sum::<i64>()
        };
        let granting: Vec<usize> = (0..model.recipes.len()).filter(|&c| !model.recipes[c].grants.is_empty()).collect();
        self.rows.iter().map(move |row| {
            let middle = (row.from + 1 + row.to) / 2;
            let limit = match row.rule {
                Rule::Rising => 0,
                Rule::Activations => model.activations as i64,
                Rule::MostRuns(component) => active(component, middle),
                Rule::LeastRuns(component) => -forced[component],
                Rule::Requires(component) => active(component, middle - 1) * model.activations as i64,
                Rule::MostOwned(component, 0) if model.is_locked_out(fleet, component) => 0,
                Rule::MostOwned(component, mark) => model.quotas[component][mark].most - model.owned(fleet, component),
                // A quota that is met is given room, or the row would repeat those that keep totals from falling.
                Rule::LeastOwned(component, mark) => {
                    match model.owned(fleet, component) - model.quotas[component][mark].least {
                        short @ ..0 => short,
                        spare => spare + 1,
                    }
                }
                Rule::Checkpoint(index) => {
                    let Checkpoint { resource, check, moment } = self.layout.checkpoints[index];
                    let arrived = row.to - usize::from(moment < GRANTING);
                    let granted = granting.iter().map(|&c| {
                        (active(c, arrived) - fleet[c]).saturating_mul(model.grid.components[c].grants[resource])
                    });
                    let stock = granted.fold(stocks[resource], i64::saturating_add);
                    let raises =
                        model.raisers[resource].iter().map(|&(c, raise)| raise.saturating_mul(active(c, row.to)));
                    if let Check::Cap(cap) = check { raises.fold(cap, i64::saturating_add) - stock } else { stock }
                }
            };
            limit as f64 * row.scale + ELBOW_ROOM
        })
    }

    fn prices(&self, model: &Model, multipliers: impl Iterator<Item = f64>) -> Prices {
        let (rounds, components, checkpoints) = (self.rounds(), model.recipes.len(), &self.layout.checkpoints);
        let grain = model.grain();
        let mut proposal = Proposal {
            jumps: vec![0.0; rounds * checkpoints.len()],
            fees: vec![0.0; rounds * components],
            tolls: vec![Tolls::default(); components],
        };
        for (row, multiplier) in self.rows.iter().zip(multipliers) {
            let multiplier = multiplier * row.scale * grain;
            match row.rule {
                Rule::Checkpoint(index) => proposal.jumps[(rounds - row.to) * checkpoints.len() + index] = multiplier,
                Rule::MostOwned(component, mark) => proposal.tolls[component][mark][0] = multiplier,
                Rule::LeastOwned(component, mark) => proposal.tolls[component][mark][1] = multiplier,
                Rule::Requires(component) => {
                    for round in rounds - row.to..rounds - row.from {
                        proposal.fees[round * components + component] = multiplier / (row.to - row.from) as f64;
                    }
                }
                // `Prices` works out the best multipliers for the other rows itself.
                _ => {}
            }
        }
        Prices::new(model, checkpoints, rounds, &proposal)
    }

    fn activated(&self, variables: &[Lanes], lane: usize) -> Vec<Vec<f64>> {
        let Layout { knots, activated, per_knot, .. } = &self.layout;
        let total = |knot: usize, place: Option<usize>| match place {
            Some(place) if knot > 0 => variables[(knot - 1) * per_knot + place].0[lane],
            _ => 0.0,
        };
        activated.iter().map(|&place| (0..knots.len()).map(|knot| total(knot, place)).collect()).collect()
    }
}

/// Cuts `rounds` into `spans`, which lengthen with time: an economy changes fastest while it is small.
fn knots(rounds: usize, spans: usize) -> Vec<usize> {
    (0..=spans).map(|knot| knot + (rounds - spans) * knot.pow(2) / spans.pow(2)).collect()
}
