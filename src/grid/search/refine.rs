//! Tightening a layer's bounds with prices made for a sample of its own nodes.
//!
//! Prices made for one node fit its neighbours too, but a linear program costs as much as some thousands of nodes.
//! So programs are paid for out of a credit, which the search earns by its own work and by what new prices rule out.
//! Work is counted, never timed, so that a search takes the same course on every run.

use std::sync::Arc;

use super::course::Course;
use super::layer::Layer;
use super::pool::{Appraiser, Bounds};
use super::{Halt, Pass};

use crate::grid::relax::lanes::LANES;
use crate::grid::relax::{Advice, Prices, Program};
use crate::grid::threads;

/// The work, in a program's multiplications, that the search earns for making a node and for ruling one out.
const PER_NODE: f64 = 40.0;
const PER_NODE_RULED_OUT: f64 = 10_000.0;
/// The most work that ruling out can earn in one layer, for each node that goes on.
const ALLOWANCE: f64 = 10_000.0;
/// The usual number of steps that a program takes.
const STEPS: f64 = 15.0;
/// Without credit, the pause between samples doubles, up to so many rounds or to this part of those that are left.
const LONGEST_PAUSE: usize = 4;
const PAUSE_PART: usize = 12;
/// A beam that loses this share of its nodes to new prices was misled, and gets up to so many more samples free.
const MISLED: f64 = 0.3;
const FREE_SAMPLES: usize = 4;
/// A bound that falls by less than this has only shown the programs' tolerance.
const NOISE: f64 = 0.05;
/// Applying new prices takes a sweep over the layer, so a sample has a further batch for every so many nodes.
const NODES_PER_BATCH: usize = 3_000;
/// A sweep over fewer nodes is not worth a thread.
const SHARED_SWEEP: usize = 8_000;
/// The most bytes of new prices in one layer.
const FRESH_BYTES: usize = 48 << 20;

/// Decides when new prices are worth their cost, and finds them.
#[derive(Default)]
pub struct Refiner {
    credit: f64,
    /// The work of all its programs.
    pub spent: usize,
    /// What a batch of programs cost when last known.
    cost: f64,
    samples: usize,
    /// Rounds since the last sample, and how many may pass without one.
    waited: usize,
    pause: usize,
    /// From the last sample.
    pub course: Option<Course>,
}

impl Refiner {
    /// Credits the work of making a round's layer. Returns whether it is time for new prices.
    pub fn earn(&mut self, nodes: usize) -> bool {
        self.credit += nodes as f64 * PER_NODE;
        self.waited += 1;
        self.credit >= self.cost || self.waited >= self.pause
    }

    /// Tightens the bounds of a layer at the start of a round while that pays. Returns the new prices.
    pub fn refine(&mut self, pass: &Pass, program: &Program, layer: &mut Layer) -> Result<Vec<Arc<Prices>>, Halt> {
        self.cost = program.step_work() as f64 * STEPS;
        self.credit = self.credit.max(self.cost);
        self.waited = 0;
        self.pause = (2 * self.pause).clamp(2, LONGEST_PAUSE.max(layer.left / PAUSE_PART));
        let (mut found, mut bytes, mut free) = (Vec::new(), 0, FREE_SAMPLES);
        let mut allowance = layer.len().min(pass.width) as f64 * ALLOWANCE;
        while self.credit >= self.cost && bytes < FRESH_BYTES && !layer.groups.is_empty() {
            let cutoff = layer.cutoff(pass.width);
            let beam = layer.ranks().filter(|&rank| rank >= cutoff).count();
            let batches = 1 + (layer.len() / NODES_PER_BATCH).min((allowance / self.cost) as usize);
            let fresh = self.price_sample(pass, program, layer, cutoff, batches);
            pass.check_time()?;
            let ruled_out = tighten(pass, layer, &fresh, cutoff) as f64;
            bytes += fresh.iter().map(|prices| prices.bytes()).sum::<usize>();
            found.extend(fresh);
            let cost = self.cost * batches as f64;
            allowance -= cost;
            self.spent += cost as usize;
            if ruled_out >= MISLED * beam as f64 && free > 0 {
                (free, self.pause) = (free - 1, 1);
            } else if ruled_out * PER_NODE_RULED_OUT < cost || allowance < 0.0 {
                self.credit -= cost;
            }
        }
        self.credit = self.credit.min(self.cost);
        Ok(found)
    }

    /// Prices for some `batches` of the nodes whose ranks reach `cutoff`.
    fn price_sample(
        &mut self,
        pass: &Pass,
        program: &Program,
        layer: &Layer,
        cutoff: f64,
        batches: usize,
    ) -> Vec<Arc<Prices>> {
        self.samples += 1;
        let sample = layer.sample(cutoff, batches * LANES, self.samples);
        let solve =
            |positions| pass.check_time().map_or(Vec::new(), |()| program.advise(pass.model, positions, pass.deadline));
        let advice = threads::map(sample.chunks(LANES).collect(), pass.threads(), solve);
        let advice: Vec<Advice> = advice.into_iter().flatten().collect();
        let prices = advice.iter().map(|advice| Arc::clone(&advice.prices)).collect();
        self.course = Course::best(pass.model, layer.left, &sample, advice);
        prices
    }
}

/// Applies new prices to a layer. Returns how many nodes that reached `cutoff` fell well below it or out altogether.
fn tighten(pass: &Pass, layer: &mut Layer, fresh: &[Arc<Prices>], cutoff: f64) -> usize {
    let bounds = Bounds::new(pass.model, fresh, layer.left, layer.slots);
    let noise = NOISE * pass.model.grain();
    let size = if layer.len() < SHARED_SWEEP { usize::MAX } else { layer.groups.len().div_ceil(16) };
    let fallen = threads::map(layer.groups.chunks_mut(size).collect(), pass.threads(), |groups| {
        let mut appraiser = Appraiser::new(pass.model, &bounds);
        let mut fallen = 0;
        for group in groups {
            let cutoff = cutoff + group.handicap;
            appraiser.sift(group, pass.wanted, |before, after| {
                fallen += usize::from(before >= cutoff && after.is_none_or(|after| after < cutoff - noise));
            });
        }
        fallen
    });
    layer.groups.retain(|group| !group.nodes.is_empty());
    fallen.iter().sum()
}
