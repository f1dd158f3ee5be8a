//! A predictor-corrector interior-point method for `maximise objective·x` subject to `row·x ≤ limit` for each row.
//!
//! It suits the search better than the simplex method would. Its time is linear in the horizon. Programs that differ
//! only in their limits take the same steps, so they can share vector instructions. And it ends in the middle of the
//! optimal multipliers, which therefore also fit the positions nearby. Nothing relies on its accuracy.
#![expect(clippy::inline_always, reason = "code must be inlined into `vectorised` to use the wider instructions")]

use super::lanes::{Lanes, vectorised};
use super::skyline::Skyline;
use crate::support::budget::Deadline;

const MOST_STEPS: usize = 80;
/// A lane stops if its step is shorter than `STALLED` while its gap is below the share `NEARLY_DONE` of its value.
const STALLED: f64 = 1e-3;
const NEARLY_DONE: f64 = 1e-3;

/// How much of the way to the boundary a step goes.
const STRIDE: f64 = 0.995;
/// The first point has at least this slack in every row, and this product of each slack and its multiplier.
const FIRST_SLACK: f64 = 10.0;
const FIRST_PRODUCT: f64 = 50.0;
/// The share of the first point that the second keeps, so that nothing in it is near zero.
const KEPT_SHARE: f64 = 0.02;

/// How many times larger than in a small level the slacks and the multipliers are likely to be.
#[derive(Clone, Copy)]
pub struct Scale {
    pub slacks: f64,
    pub multipliers: f64,
}

/// The left-hand sides and the objective. Every variable is free in sign.
pub struct Inequalities {
    pub objective: Vec<f64>,
    scale: Scale,
    terms: Vec<(usize, f64)>,
    /// Where each row starts in `terms`, and where the last one ends.
    starts: Vec<usize>,
    /// For each variable, the first one with which it shares a row.
    first: Vec<usize>,
}

/// A solution in each lane, or a step from one to the next.
pub struct Point {
    pub variables: Vec<Lanes>,
    slacks: Vec<Lanes>,
    pub multipliers: Vec<Lanes>,
}

impl Inequalities {
    pub fn new(variables: usize, scale: Scale) -> Self {
        Self {
            objective: vec![0.0; variables],
            scale,
            terms: Vec::new(),
            starts: vec![0],
            first: (0..variables).collect(),
        }
    }

    /// Adds a row and empties `terms`. Returns the factor by which the row was scaled.
    pub fn push(&mut self, terms: &mut Vec<(usize, f64)>) -> f64 {
        terms.sort_unstable_by_key(|term| term.0);
        terms.dedup_by(|next, kept| {
            let is_same_variable = next.0 == kept.0;
            if is_same_variable {
                kept.1 += next.1;
            }
            is_same_variable
        });
        terms.retain(|term| term.1 != 0.0);
        let scale = 1.0 / terms.iter().map(|term| term.1.abs()).fold(1.0, f64::max);
        for &(variable, factor) in terms.iter() {
            self.first[variable] = self.first[variable].min(terms[0].0);
            self.terms.push((variable, factor * scale));
        }
        self.starts.push(self.terms.len());
        terms.clear();
        scale
    }

    /// About how many multiplications a step takes.
    pub fn step_work(&self) -> usize {
        let widths = self.first.iter().enumerate().map(|(row, first)| row + 1 - first);
        let factoring: usize = widths.map(|width| width * (width / 2 + 8)).sum();
        factoring + self.rows().map(|row| row.len() * (row.len() / 2 + 6) + 20).sum::<usize>()
    }

    #[inline(always)]
    fn rows(&self) -> impl Iterator<Item = &[(usize, f64)]> {
        self.starts.windows(2).map(|ends| &self.terms[ends[0]..ends[1]])
    }

    /// The objective at a point.
    #[inline(always)]
    pub fn value(&self, point: &Point) -> Lanes {
        let terms = point.variables.iter().zip(&self.objective);
        terms.fold(Lanes::ZERO, |sum, (&variable, &factor)| sum + variable * factor)
    }

    /// Comes within about `tolerance` of the optimum in each lane, or as near as the deadline allows.
    pub fn maximise(&self, limits: &[Lanes], tolerance: f64, deadline: Deadline) -> Point {
        let mut descent = Descent::new(self, limits);
        vectorised(
            #[inline(always)]
            || {
                descent.find_scale();
                for _ in 0..MOST_STEPS {
                    if deadline.has_passed() || !descent.step(tolerance) {
                        break;
                    }
                }
            },
        );
        descent.point
    }
}

/// The state of the method between its steps.
struct Descent<'a> {
    program: &'a Inequalities,
    limits: &'a [Lanes],
    /// The matrix of the normal equations.
    normal: Skyline<'a>,
    point: Point,
    direction: Point,
    /// By how much each row and its slack miss the limit.
    residuals: Vec<Lanes>,
    /// The reciprocal of each slack.
    per_slack: Vec<Lanes>,
    /// What each product of a slack and its multiplier should become.
    aims: Vec<Lanes>,
    /// 1 in each lane until it stalls, then 0.
    unstalled: Lanes,
}

impl<'a> Descent<'a> {
    fn new(program: &'a Inequalities, limits: &'a [Lanes]) -> Self {
        let zeros = || vec![Lanes::ZERO; limits.len()];
        let origin = || vec![Lanes::ZERO; program.objective.len()];
        let least_slack = Lanes::all(FIRST_SLACK * program.scale.slacks);
        let product = Lanes::all(FIRST_PRODUCT * program.scale.slacks * program.scale.multipliers);
        let slacks: Vec<Lanes> = limits.iter().map(|limit| limit.abs() + least_slack).collect();
        let multipliers = slacks.iter().map(|&slack| product / slack).collect();
        Self {
            program,
            limits,
            normal: Skyline::new(&program.first),
            point: Point { variables: origin(), slacks, multipliers },
            direction: Point { variables: origin(), slacks: zeros(), multipliers: zeros() },
            residuals: zeros(),
            per_slack: zeros(),
            aims: zeros(),
            unstalled: Lanes::ONE,
        }
    }

    /// Jumps to where one full Newton step leads, and from there well into the interior. The first point knows nothing
    /// of how large the solution is, and short steps would take long to find out.
    #[inline(always)]
    fn find_scale(&mut self) {
        self.factor();
        self.find_direction();
        advance(&mut self.point.variables, &self.direction.variables, Lanes::ONE);
        let Self { point, direction, .. } = self;
        let slacks = point.slacks.iter_mut().zip(&direction.slacks);
        for (value, &change) in slacks.chain(point.multipliers.iter_mut().zip(&direction.multipliers)) {
            *value = (*value + change).abs() + *value * KEPT_SHARE;
        }
    }

    /// Takes a step in each lane that needs one. Returns whether any did.
    #[inline(always)]
    fn step(&mut self, tolerance: f64) -> bool {
        let gap = Lanes::dot(&self.point.slacks, &self.point.multipliers);
        let moving = self.unfinished(gap, tolerance);
        if moving.0.iter().all(|&lane| lane == 0.0) {
            return false;
        }
        self.factor();
        self.aims.fill(Lanes::ZERO);
        let (primal, dual) = self.find_direction();
        self.correct_aims(gap, primal, dual);
        let (primal, dual) = self.find_direction();
        // Near the end, steps this short mean that round-off has spoiled the direction, as it would every later one.
        let stalled = primal.max(dual).select_below(Lanes::all(STALLED), Lanes::ZERO, self.unstalled);
        self.unstalled = gap.select_below(self.program.value(&self.point).abs() * NEARLY_DONE, stalled, self.unstalled);
        let moving = moving * self.unstalled;
        let primal = primal * moving * STRIDE;
        let dual = dual * moving * STRIDE;
        advance(&mut self.point.variables, &self.direction.variables, primal);
        advance(&mut self.point.slacks, &self.direction.slacks, primal);
        advance(&mut self.point.multipliers, &self.direction.multipliers, dual);
        true
    }

    /// 1 in each lane that is still worth a step, and 0 in the others.
    #[inline(always)]
    fn unfinished(&self, gap: Lanes, tolerance: f64) -> Lanes {
        let primal = self.program.value(&self.point);
        let dual = Lanes::dot(self.limits, &self.point.multipliers);
        // Once the gap is far smaller than the difference in value, what remains is round-off that no step removes.
        let error = gap.max((dual - primal).abs().min(gap * 20.0));
        let far = error.zip(primal, |error, primal| f64::from(error > tolerance + 1e-8 * primal.abs()));
        // When no point meets the rows, the dual value falls without end. Once it is far below the primal value,
        // the prices already rule the position out.
        let may_be_feasible = dual.zip(primal, |dual, primal| f64::from(dual > -1e3 * (1e2 + primal.abs())));
        self.unstalled * far * may_be_feasible
    }

    /// Sets up the normal equations at the present point, and factors them.
    #[inline(always)]
    fn factor(&mut self) {
        self.normal.clear();
        for (index, row) in self.program.rows().enumerate() {
            let slack = self.point.slacks[index];
            self.residuals[index] = self.limits[index] - slack - apply(row, &self.point.variables);
            self.per_slack[index] = Lanes::ONE / slack;
            self.normal.add_square(row, self.point.multipliers[index] * self.per_slack[index]);
        }
        self.normal.factor();
    }

    /// Solves Newton's equations. Returns how far the slacks and the multipliers can follow them and stay positive.
    #[inline(always)]
    fn find_direction(&mut self) -> (Lanes, Lanes) {
        let Self { point, direction, .. } = self;
        for (change, &factor) in direction.variables.iter_mut().zip(&self.program.objective) {
            *change = Lanes::all(factor);
        }
        for (index, row) in self.program.rows().enumerate() {
            let pull = (point.multipliers[index] * self.residuals[index] - self.aims[index]) * self.per_slack[index];
            for &(variable, factor) in row {
                direction.variables[variable] += pull * factor;
            }
        }
        self.normal.solve(&mut direction.variables);
        let mut primal = Lanes::all(-1.0);
        let mut dual = Lanes::all(-1.0);
        for (index, row) in self.program.rows().enumerate() {
            let multiplier = point.multipliers[index];
            let slack = self.residuals[index] - apply(row, &direction.variables);
            let change = (self.aims[index] - multiplier * slack) * self.per_slack[index] - multiplier;
            direction.slacks[index] = slack;
            direction.multipliers[index] = change;
            primal = primal.min(slack * self.per_slack[index]);
            dual = dual.min(change / multiplier);
        }
        (Lanes::all(-1.0) / primal, Lanes::all(-1.0) / dual)
    }

    /// Mehrotra's rule: aim the nearer to zero the better the trial direction did, and allow for its curvature.
    #[inline(always)]
    fn correct_aims(&mut self, gap: Lanes, primal: Lanes, dual: Lanes) {
        let Self { point, direction, .. } = self;
        let mut trial = Lanes::ZERO;
        for index in 0..self.aims.len() {
            let slack = point.slacks[index] + direction.slacks[index] * primal;
            trial += slack * (point.multipliers[index] + direction.multipliers[index] * dual);
        }

        let ratio = (trial / gap).min(Lanes::ONE);
        let centre = ratio * ratio * ratio * gap * (1.0 / self.aims.len() as f64);
        for (index, aim) in self.aims.iter_mut().enumerate() {
            *aim = centre - direction.slacks[index] * direction.multipliers[index];
        }
    }
}

/// The left-hand side of a row.
#[inline(always)]
fn apply(row: &[(usize, f64)], variables: &[Lanes]) -> Lanes {
    let mut sum = Lanes::ZERO;
    for &(variable, factor) in row {
        sum += variables[variable] * factor;
    }
    sum
}

#[inline(always)]
fn advance(values: &mut [Lanes], changes: &[Lanes], length: Lanes) {
    for (value, &change) in values.iter_mut().zip(changes) {
        *value += change * length;
    }
}
