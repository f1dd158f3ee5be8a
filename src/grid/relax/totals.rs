//! The variables of the linear program, and the play that their values describe.
//!
//! They are running totals, so that each row touches only a round or two: units activated, runs made, and stock lost
//! at caps. They are kept at *knots* and are linear in between. With a knot at every round the program is exact. A
//! level too large for that gets fewer knots and rougher prices, which prove a looser but equally true bound.

use super::checkpoints::{Check, Checkpoint, GRANTING, checkpoints, consuming, producing};
use super::lanes::Lanes;
use crate::grid::model::Model;
use crate::grid::recipe::amount_of;

/// A linear expression: variables, each with its factor.
pub type Terms = Vec<(usize, f64)>;

/// A running total, as its place among the variables of a knot. `None` is a total that is always zero.
pub type Total = Option<usize>;

/// Which running totals there are, and at which rounds they are kept.
pub struct Totals {
    pub checkpoints: Vec<Checkpoint>,
    /// The rounds of the knots, from 0.
    pub knots: Vec<usize>,
    /// For each component, the units activated.
    pub activated: Vec<Total>,
    /// For each component, the runs made.
    pub runs: Vec<Total>,
    /// For each checkpoint, the stock lost to a cap.
    pub lost: Vec<Total>,
    /// The number of variables at each knot.
    pub per_knot: usize,
}

impl Totals {
    pub fn new(model: &Model, knots: Vec<usize>) -> Self {
        let checkpoints = checkpoints(model);
        let mut per_knot = 0;
        let mut total_if = |is_needed: bool| {
            if !is_needed {
                return None;
            }
            per_knot += 1;
            Some(per_knot - 1)
        };
        let activated = model.recipes.iter().map(|recipe| total_if(recipe.for_sale)).collect();
        let runs = model.recipes.iter().map(|it| total_if(it.consumes.len() + it.produces.len() > 0)).collect();
        let lost = checkpoints.iter().map(|checkpoint| total_if(matches!(checkpoint.check, Check::Cap(_)))).collect();
        Self { checkpoints, knots, activated, runs, lost, per_knot }
    }

    /// The rounds from the first knot to the last.
    pub fn rounds(&self) -> usize {
        self.knots[self.knots.len() - 1]
    }

    /// The variable that holds a total at a knot after the first.
    fn variable(&self, knot: usize, place: usize) -> usize {
        (knot - 1) * self.per_knot + place
    }

    /// The first knot at or after a round.
    fn next_knot(&self, round: f64) -> usize {
        // An exact program has a knot at every round, which spares the search.
        let guess = round as usize;
        if self.knots.get(guess) == Some(&guess) && guess as f64 >= round {
            return guess;
        }
        self.knots.partition_point(|&knot| (knot as f64) < round)
    }

    /// Adds `factor` times a running total at the end of a round. Totals are zero up to round 0.
    pub fn add(&self, terms: &mut Terms, total: Total, round: f64, factor: f64) {
        let Some(place) = total else { return };
        if round <= 0.0 || factor == 0.0 {
            return;
        }
        let next = self.next_knot(round);
        let from = self.knots[next - 1] as f64;
        let to = self.knots[next] as f64;
        let share = (round - from) / (to - from);
        terms.push((self.variable(next, place), factor * share));
        if next > 1 && share < 1.0 {
            terms.push((self.variable(next - 1, place), factor * (1.0 - share)));
        }
    }

    /// Adds `sign` times what a stock has gained by just after a moment of a round.
    pub fn add_gain(&self, terms: &mut Terms, model: &Model, resource: usize, round: usize, moment: usize, sign: f64) {
        // The last round in which an event has happened by then.
        let latest = |event: usize| (round - usize::from(event > moment)) as f64;
        let mut largest_run = 1;
        for (index, component) in model.grid.components.iter().enumerate() {
            let recipe = &model.recipes[index];
            let produced = amount_of(&recipe.most_produced, resource);
            let arrived = latest(GRANTING) - recipe.delay as f64;
            self.add(terms, self.activated[index], arrived, sign * component.grants[resource] as f64);
            self.add(terms, self.activated[index], round as f64, -sign * component.cost[resource] as f64);
            self.add(terms, self.runs[index], latest(consuming(index)), -sign * component.consumes[resource] as f64);
            self.add(terms, self.runs[index], latest(producing(index)), sign * produced as f64);
            largest_run = largest_run.max(produced);
        }
        for (checkpoint, &lost) in self.checkpoints.iter().zip(&self.lost) {
            if checkpoint.resource == resource {
                // Losses are counted in runs, to be of a size with the other variables.
                self.add(terms, lost, latest(checkpoint.moment), -sign * largest_run as f64);
            }
        }
    }

    /// The play that one lane of a solution describes.
    pub fn play(&self, variables: &[Lanes], lane: usize) -> RelaxedPlay {
        let value = |total: Total, knot: usize| match total {
            Some(place) if knot > 0 => variables[self.variable(knot, place)].0[lane],
            _ => 0.0,
        };
        let values = |&total: &Total| (0..self.knots.len()).map(|knot| value(total, knot)).collect();
        RelaxedPlay { knots: self.knots.clone(), activated: self.activated.iter().map(values).collect() }
    }
}

/// Cuts `rounds` into `spans`, which lengthen with time: an economy changes fastest while it is small.
pub fn knots(rounds: usize, spans: usize) -> Vec<usize> {
    (0..=spans).map(|knot| knot + (rounds - spans) * knot.pow(2) / spans.pow(2)).collect()
}

/// The activations of the relaxed game, counted from the position that it was solved for.
pub struct RelaxedPlay {
    knots: Vec<usize>,
    /// For each component and knot, the units activated by then.
    activated: Vec<Vec<f64>>,
}

impl RelaxedPlay {
    /// How many units of a component are activated within a number of rounds.
    pub fn activated_by(&self, component: usize, rounds: f64) -> f64 {
        let totals = &self.activated[component];
        let next = self.knots.partition_point(|&knot| (knot as f64) < rounds).clamp(1, self.knots.len() - 1);
        let from = self.knots[next - 1] as f64;
        let to = self.knots[next] as f64;
        totals[next - 1] + (totals[next] - totals[next - 1]) * ((rounds - from) / (to - from)).min(1.0)
    }

    /// After how many rounds a number of units of a component have been activated.
    pub fn round_of(&self, component: usize, units: f64) -> f64 {
        let totals = &self.activated[component];
        let next = totals.partition_point(|&total| total < units).clamp(1, totals.len() - 1);
        let from = self.knots[next - 1] as f64;
        let to = self.knots[next] as f64;
        from + (to - from) * (units - totals[next - 1]) / (totals[next] - totals[next - 1]).max(1e-9)
    }
}
