//! Tightening a layer's bounds with prices made for a sample of its own nodes.
//!
//! Prices made for one node fit its neighbours too, but a linear program costs as much as some thousands of nodes.
//! So programs are paid for out of a credit, which the search earns by its own work and by what new prices rule out.
//! Work is counted, never timed, so that a search takes the same course on every run.

use std::sync::Arc;

use super::layer::Layer;
use super::pool::{Appraiser, Bounds};
use super::{Halt, Pass, threads};
use crate::grid::model::Position;
use crate::grid::relax::lanes::LANES;
use crate::grid::relax::{Prices, Program};

/// The work, in a program's multiplications, that the search earns for making a node and for ruling one out.
const PER_NODE: f64 = 30.0;
const PER_NODE_RULED_OUT: f64 = 10_000.0;
/// The usual number of steps that a program takes.
const STEPS: f64 = 15.0;
/// However small the layers, a program is earned at least this often in the rounds that are left.
const CHECKS: f64 = 8.0;
/// A beam that loses this share of its nodes to new prices was badly chosen, so that the next sample is free too.
const MISLED: f64 = 0.3;
const FREE_SAMPLES: usize = 4;
/// A bound that falls by less than this has only shown the programs' tolerance.
const NOISE: f64 = 0.05;
/// Applying new prices takes a sweep over the layer, so a sample has a further batch for every so many nodes.
const NODES_PER_BATCH: usize = 8_000;
/// The most bytes of new prices in one layer.
const FRESH_BYTES: usize = 64 << 20;

/// Decides when new prices are worth their cost, and finds them.
#[derive(Default)]
pub struct Refiner {
    credit: f64,
    /// What a batch cost when last known.
    cost: f64,
    samples: usize,
}

impl Refiner {
    /// Credits the work of making a layer. Returns whether it is time for new prices.
    pub fn earn(&mut self, nodes: usize, layer: &Layer) -> bool {
        self.credit += nodes as f64 * PER_NODE + self.cost * (CHECKS / layer.left as f64).min(MOST_CHECKS);
        self.credit >= self.cost
    }

    /// Tightens the bounds of a layer at the start of a round while that pays. Returns the new prices.
    pub fn refine(&mut self, pass: &Pass, program: &Program, layer: &mut Layer) -> Result<Vec<Arc<Prices>>, Halt> {
        self.cost = program.step_work() as f64 * STEPS;
        let (mut found, mut free) = (Vec::<Arc<Prices>>::new(), FREE_SAMPLES);
        let mut allowance = layer.len().min(pass.width) as f64 * ALLOWANCE;
        while !layer.groups.is_empty() {
            let cutoff = layer.cutoff(pass.width).unwrap_or(f64::NEG_INFINITY);

            let beam = layer.nodes().filter(|node| node.bound >= cutoff).count();
            let batches = (1 + layer.len() / NODES_PER_BATCH).min(1 + (4.0 * allowance / self.cost) as usize);
            let sample = self.sample(layer, cutoff, beam, batches * LANES);
            let solve = |positions| program.advise(pass.model, positions, pass.deadline);
            let advice = threads::map(sample.chunks(LANES).collect(), pass.threads(), solve);
            let fresh: Vec<Arc<Prices>> = advice.into_iter().flatten().map(|advice| Arc::new(advice.prices)).collect();
            pass.check_time()?;
            let ruled_out = tighten(pass, layer, &fresh, cutoff) as f64;
            found.extend(fresh);
            let cost = self.cost * batches as f64;
            allowance -= cost;
            if ruled_out >= MISLED * beam as f64 && free > 0 {
                free -= 1;
            } else if ruled_out * PER_NODE_RULED_OUT < cost || allowance < 0.0 {
                self.credit -= cost;
            }
            if self.credit < self.cost || found.len() * found[0].bytes() > FRESH_BYTES {
                break;
            }
        }
        self.credit = self.credit.min(self.cost);
        Ok(found)
    }

    /// Up to `count` positions, spread evenly over the `beam` nodes whose bounds reach `cutoff`.
    fn sample<'a>(&mut self, layer: &'a Layer, cutoff: f64, beam: usize, count: usize) -> Vec<Position<'a>> {
        self.samples += 1;
        let stride = (beam / count).max(1);
        let positions = layer.positions().filter(|(node, _)| node.bound >= cutoff).map(|(_, position)| position);
        positions.skip(self.samples * 7919 % stride).step_by(stride).take(count).collect()
    }
}
const MOST_CHECKS: f64 = 0.34;
const ALLOWANCE: f64 = 10_000.0;

/// Applies new prices to a layer. Returns how many nodes that reached `cutoff` fell well below it or out altogether.
fn tighten(pass: &Pass, layer: &mut Layer, fresh: &[Arc<Prices>], cutoff: f64) -> usize {
    let bounds = Bounds::new(pass.model, fresh, layer.left, layer.slots);
    let size = if layer.len() < 4 * NODES_PER_BATCH { usize::MAX } else { layer.groups.len().div_ceil(16) };
    let fallen = threads::map(layer.groups.chunks_mut(size).collect(), pass.threads(), |groups| {
        let mut appraiser = Appraiser::new(pass.model, &bounds);
        let mut fallen = 0;
        for group in groups {
            appraiser.sift(group, pass.wanted, |before, after| {
                fallen += usize::from(before >= cutoff && after.is_none_or(|after| after < cutoff - NOISE));
            });
        }
        fallen
    });
    layer.groups.retain(|group| !group.nodes.is_empty());
    fallen.iter().sum()
}
