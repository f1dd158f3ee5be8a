//! Tightening a layer's bounds with prices made for a sample of its own nodes.
//!
//! Prices made for one node fit its neighbours too, but a linear program costs as much as some thousands of nodes.
//! So programs are paid for out of a credit, which the search earns by its own work and by what new prices rule out.
//! Work is counted, never timed, so that a search takes the same course on every run.

use std::sync::Arc;

use super::layer::Layer;
use super::pool::{Appraiser, Bounds};
use super::{Halt, Pass, threads};
use crate::grid::model::{Model, Position};
use crate::grid::relax::lanes::LANES;
use crate::grid::relax::{Advice, Prices, Program};

/// The work, in a program's multiplications, that the search earns for making a node and for ruling one out.
const PER_NODE: f64 = 30.0;
const PER_NODE_RULED_OUT: f64 = 10_000.0;
/// The usual number of steps that a program takes.
const STEPS: f64 = 15.0;
/// However small the layers, a program is earned at least this often in the rounds that are left.
const CHECKS: usize = 12;
const MOST_PAUSE: usize = 4;
/// A beam that loses this share of its nodes to new prices was badly chosen, so that the next sample is free too.
const MISLED: f64 = 0.3;
const LEAST_PAUSE: usize = 1;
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
    /// Rounds since the last sample, and how many may pass without one.
    waited: usize,
    pause: usize,
    course: Option<Course>,
}

/// The relaxed game's play from the best position of the last sample.
struct Course {
    left: usize,
    owned: Vec<i64>,
    advice: Advice,
}

impl Course {
    fn best(model: &Model, left: usize, sample: &[Position], advice: Vec<Advice>) -> Option<Self> {
        let promise = |(at, advice): &(&Position, Advice)| at.stocks[model.goal()] as f64 + advice.gain;
        let (at, advice) = sample.iter().zip(advice).max_by(|a, b| promise(a).total_cmp(&promise(b)))?;
        Some(Self { left, owned: (0..model.recipes.len()).map(|c| model.owned(at.fleet, c)).collect(), advice })
    }
}
const STRAYING: f64 = 0.01;

impl Refiner {
    /// Handicaps each group by how far its fleet is from the relaxed game's. Many fleets tie on their bounds, and a
    /// beam that chose among them blindly would drift to where the prices no longer fit before it found out.
    pub fn handicap(&self, pass: &Pass, layer: &mut Layer) {
        let Some(course) = self.course.as_ref().filter(|_| layer.len() > pass.width) else { return };
        let rounds = (course.left + 1 - layer.left) as f64 - layer.slots as f64 / pass.model.activations as f64;
        let aims: Vec<f64> = course
            .owned
            .iter()
            .enumerate()
            .map(|(c, &owned)| owned as f64 + course.advice.activated_by(c, rounds))
            .collect();
        let weight = STRAYING * pass.model.grain();
        for group in &mut layer.groups {
            let offs = aims.iter().enumerate().map(|(c, aim)| pass.model.owned(&group.fleet, c) as f64 - aim);
            group.handicap = weight * offs.map(|off| off * off).sum::<f64>();
        }
    }

    /// Credits the work of making a layer. Returns whether it is time for new prices.
    pub fn earn(&mut self, nodes: usize, layer: &Layer) -> bool {
        self.credit += nodes as f64 * PER_NODE;
        self.waited += 1;
        self.credit >= self.cost || self.waited >= self.pause.min(MOST_PAUSE.max(layer.left / CHECKS))
    }

    /// Tightens the bounds of a layer at the start of a round while that pays. Returns the new prices.
    pub fn refine(&mut self, pass: &Pass, program: &Program, layer: &mut Layer) -> Result<Vec<Arc<Prices>>, Halt> {
        self.cost = program.step_work() as f64 * STEPS;
        let (mut found, mut free) = (Vec::<Arc<Prices>>::new(), FREE_SAMPLES);
        (self.waited, self.pause, self.credit) =
            (0, (2 * self.pause).clamp(2, layer.left.max(2)), self.credit.max(self.cost));
        let mut allowance = layer.len().min(pass.width) as f64 * ALLOWANCE;
        while !layer.groups.is_empty() {
            let cutoff = layer.cutoff(pass.width);

            let beam = layer.ranks().filter(|&rank| rank >= cutoff).count();
            let batches = (1 + layer.len() / NODES_PER_BATCH).min(1 + (4.0 * allowance / self.cost) as usize);
            self.samples += 1;
            let sample = layer.sample(cutoff, batches * LANES, self.samples);
            let solve = |positions| program.advise(pass.model, positions, pass.deadline);
            let advice = threads::map(sample.chunks(LANES).collect(), pass.threads(), solve);
            let advice: Vec<Advice> = advice.into_iter().flatten().collect();
            let fresh: Vec<Arc<Prices>> = advice.iter().map(|advice| Arc::clone(&advice.prices)).collect();
            self.course = Course::best(pass.model, layer.left, &sample, advice);
            pass.check_time()?;
            let ruled_out = tighten(pass, layer, &fresh, cutoff) as f64;
            found.extend(fresh);
            let cost = self.cost * batches as f64;
            allowance -= cost;
            if ruled_out >= MISLED * beam as f64 && free > 0 {
                (free, self.pause) = (free - 1, LEAST_PAUSE);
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
}

const ALLOWANCE: f64 = 10_000.0;

/// Applies new prices to a layer. Returns how many nodes that reached `cutoff` fell well below it or out altogether.
fn tighten(pass: &Pass, layer: &mut Layer, fresh: &[Arc<Prices>], cutoff: f64) -> usize {
    let bounds = Bounds::new(pass.model, fresh, layer.left, layer.slots);
    let noise = NOISE * pass.model.grain();
    let size = if layer.len() < 4 * NODES_PER_BATCH { usize::MAX } else { layer.groups.len().div_ceil(16) };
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
