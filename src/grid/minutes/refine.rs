//! Tightening a layer's bounds with prices made for a sample of its own nodes.
//!
//! Prices made for one node fit its neighbours too, but a linear program costs as much as some thousands of nodes.
//! So programs are paid for out of a credit, which the search earns by its own work and by what new prices rule out.
//! Work is counted, never timed, so that a search takes the same course on every run.

use std::sync::Arc;

use super::layer::Layer;
use super::pool::{Evaluator, PoolWeights};
use super::{Halt, MinutePass, map_on_threads};
use crate::grid::model::{Model, Snapshot};
use crate::grid::relax::lanes::LANES;
use crate::grid::relax::{Prices, Program, RelaxedPlay, RelaxedSolution};

/// The credit, in a program's multiplications, that the search earns for making a node and for ruling one out.
const PER_NODE: f64 = 40.0;
const PER_NODE_RULED_OUT: f64 = 10_000.0;
/// The most work that ruling out can pay for in one layer, for each node that goes on.
const ALLOWANCE: f64 = 10_000.0;
/// The usual number of steps that a program takes.
const STEPS: f64 = 15.0;
/// Without credit, the pause between samples doubles. It stops at `LONGEST_PAUSE` rounds, or at the rounds left divided
/// by `PAUSE_PART` if that is more.
const LONGEST_PAUSE: usize = 4;
const PAUSE_PART: usize = 12;
/// A beam that loses this share of its nodes to new prices was misled. Up to `FREE_SAMPLES` such samples in a layer
/// cost no credit. On the `power` chains of the benchmark, that finds schedules up to 2% better in the first seconds.
const MISLED: f64 = 0.3;
const FREE_SAMPLES: usize = 4;
/// A bound that falls by less than this share of the goal's scale has only shown the programs' tolerance.
const NOISE: f64 = 0.05;
/// Applying new prices takes a sweep over the layer, so a sample has a further batch for every so many nodes.
const NODES_PER_BATCH: usize = 3_000;
/// A sweep over fewer nodes than this is not worth a thread. A larger one is cut into `SWEEP_PARTS`.
const SHARED_SWEEP: usize = 8_000;
const SWEEP_PARTS: usize = 16;
/// The most bytes of new prices in one layer.
const FRESH_BYTES: usize = 48 << 20;
/// The penalty for being one unit away from the relaxed game's play, as a share of the goal's scale.
const PENALTY: f64 = 0.01;

/// Decides when new prices are worth their cost, and finds them.
#[derive(Default)]
pub struct Refiner {
    credit: f64,
    /// The work of all its programs.
    pub spent: usize,
    /// The work of the latest program, which solves one batch of positions.
    batch_cost: f64,
    samples: usize,
    rounds_since_sample: usize,
    /// How many rounds may pass without a sample.
    pause: usize,
    /// The guide from the last sample.
    guide: Option<Guide>,
}

impl Refiner {
    /// Credits the work of making a round's layer. Returns whether it is time for new prices.
    pub fn earn(&mut self, nodes: usize) -> bool {
        self.credit += nodes as f64 * PER_NODE;
        self.rounds_since_sample += 1;
        self.credit >= self.batch_cost || self.rounds_since_sample >= self.pause
    }

    /// Sets the penalties that rank the groups of a layer, once there has been a sample.
    pub fn break_ties(&self, model: &Model, layer: &mut Layer) {
        if let Some(guide) = &self.guide {
            guide.set_penalties(model, layer);
        }
    }

    /// Tightens the bounds of a layer at the start of a round while that pays. Returns the new prices.
    pub fn refine(
        &mut self,
        pass: &MinutePass,
        program: &Program,
        layer: &mut Layer,
    ) -> Result<Vec<Arc<Prices>>, Halt> {
        self.batch_cost = program.step_work() as f64 * STEPS;
        self.credit = self.credit.max(self.batch_cost);
        self.rounds_since_sample = 0;
        self.pause = (2 * self.pause).clamp(2, LONGEST_PAUSE.max(layer.left / PAUSE_PART));
        let mut found = Vec::new();
        let mut bytes = 0;
        let mut free_samples = FREE_SAMPLES;
        let mut allowance = layer.len().min(pass.width) as f64 * ALLOWANCE;
        while self.credit >= self.batch_cost && bytes < FRESH_BYTES && !layer.groups.is_empty() {
            let cutoff = layer.cutoff(pass.width);
            let beam = layer.ranks().filter(|&rank| rank >= cutoff).count();
            let batches = 1 + (layer.len() / NODES_PER_BATCH).min((allowance / self.batch_cost) as usize);
            let fresh = self.price_sample(pass, program, layer, cutoff, batches);
            pass.check_time()?;
            let ruled_out = tighten(pass, layer, &fresh, cutoff) as f64;
            bytes += fresh.iter().map(|prices| prices.bytes()).sum::<usize>();
            found.extend(fresh);

            let cost = self.batch_cost * batches as f64;
            allowance -= cost;
            self.spent += cost as usize;
            if ruled_out >= MISLED * beam as f64 && free_samples > 0 {
                free_samples -= 1;
                self.pause = 1;
            } else if ruled_out * PER_NODE_RULED_OUT < cost || allowance < 0.0 {
                self.credit -= cost;
            }
        }
        self.credit = self.credit.min(self.batch_cost);
        Ok(found)
    }

    /// Prices for some `batches` of the nodes whose ranks reach `cutoff`.
    fn price_sample(
        &mut self,
        pass: &MinutePass,
        program: &Program,
        layer: &Layer,
        cutoff: f64,
        batches: usize,
    ) -> Vec<Arc<Prices>> {
        self.samples += 1;
        let sample = layer.sample(cutoff, batches * LANES, self.samples);
        let solved = map_on_threads(sample.chunks(LANES).collect(), pass.budget, |positions| {
            if pass.deadline.has_passed() { Vec::new() } else { program.solve(pass.model, positions, pass.deadline) }
        });
        let solutions: Vec<RelaxedSolution> = solved.into_iter().flatten().collect();
        let prices = solutions.iter().map(|solution| Arc::clone(&solution.prices)).collect();
        self.guide = Guide::best(pass.model, layer.left, &sample, solutions);
        prices
    }
}

/// Applies new prices to a layer. Returns how many nodes that reached `cutoff` fell well below it or were dropped.
fn tighten(pass: &MinutePass, layer: &mut Layer, fresh: &[Arc<Prices>], cutoff: f64) -> usize {
    let weights = PoolWeights::new(pass.model, fresh, layer.left, layer.slots);
    let noise = NOISE * pass.model.goal_scale();
    let size = if layer.len() < SHARED_SWEEP { usize::MAX } else { layer.groups.len().div_ceil(SWEEP_PARTS) };
    let fallen = map_on_threads(layer.groups.chunks_mut(size).collect(), pass.budget, |groups| {
        let mut evaluator = Evaluator::new(pass.model, &weights);
        let mut fallen = 0;
        for group in groups {
            let cutoff = cutoff + group.penalty;
            evaluator.prune(group, pass.wanted, |before, after| {
                fallen += usize::from(before >= cutoff && after.is_none_or(|after| after < cutoff - noise));
            });
        }
        fallen
    });
    layer.groups.retain(|group| !group.nodes.is_empty());
    fallen.iter().sum()
}

/// The relaxed game's play from one position, which breaks ties in a beam. With it the North Pole is proven over 240
/// minutes in under half a second, and without it not in three.
///
/// Many fleets tie on their bounds. A beam that chose among them blindly would drift, all together, to where its
/// prices no longer fit, and find that out too late. The guide only ranks nodes, and has no part in any proof.
struct Guide {
    /// The rounds left at that position, and its units of each component.
    left: usize,
    owned: Vec<i64>,
    play: RelaxedPlay,
}

impl Guide {
    /// The guide from the most promising of some positions, each with `left` rounds to play.
    fn best(model: &Model, left: usize, positions: &[Snapshot], solutions: Vec<RelaxedSolution>) -> Option<Self> {
        let promise = |(at, solution): &(&Snapshot, RelaxedSolution)| at.stocks[model.goal()] as f64 + solution.gain;
        let (at, solution) = positions.iter().zip(solutions).max_by(|a, b| promise(a).total_cmp(&promise(b)))?;
        let owned = (0..model.recipes.len()).map(|component| model.owned(at.fleet, component)).collect();
        Some(Self { left, owned, play: solution.play })
    }

    /// Gives each group of a later layer a penalty for the squared distance of its fleet from the guide's.
    fn set_penalties(&self, model: &Model, layer: &mut Layer) {
        let rounds = (self.left + 1 - layer.left) as f64 - layer.slots as f64 / model.activations as f64;
        let aim = |component: usize| self.owned[component] as f64 + self.play.activated_by(component, rounds);
        let aims: Vec<f64> = (0..self.owned.len()).map(aim).collect();
        let weight = PENALTY * model.goal_scale();
        for group in &mut layer.groups {
            let gaps =
                aims.iter().enumerate().map(|(component, aim)| model.owned(&group.fleet, component) as f64 - aim);
            let penalty = weight * gaps.map(|gap| gap * gap).sum::<f64>();
            // A program that broke down is no guide.
            group.penalty = if penalty.is_finite() { penalty } else { 0.0 };
        }
    }
}
