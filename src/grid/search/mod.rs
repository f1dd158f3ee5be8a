//! One pass through the game, layer by layer, in search of a result of at least `wanted`.
//!
//! A layer holds the positions after so many activations. Nodes whose bound is below `wanted` are dropped, which
//! loses nothing. If more than `width` remain, only those with the highest bounds go on, and the highest bound among
//! the rest limits what the pass proves. So a narrow pass finds a good plan quickly, and one that is wide enough is a
//! proof.

mod dominance;
mod expand;
mod layer;
mod library;
mod pool;
mod refine;
mod span;
#[cfg(test)]
mod tests;
mod threads;

use std::sync::Arc;
use std::time::Instant;

pub use dominance::Dominance;
use expand::Expansion;
pub use layer::Probes;
use layer::{Layer, Link};
pub use library::{Programs, Shelves};
use pool::Bounds;
use refine::Refiner;

use super::game::Plan;
use super::model::{Model, Position};
use super::relax::{Prices, whole};
use super::rules::Overflow;
use crate::budget::Budget;

/// The nodes that a thread takes on at a time. A layer with fewer starts no thread.
const BATCH: usize = 4096;
/// How many of the last layer's best nodes are traced back to plans.
const FINALISTS: usize = 16;
/// The memory for a layer together with its offspring, and for the links of all layers.
const LAYER_BYTES: usize = 480 << 20;
const HISTORY_BYTES: usize = 160 << 20;

/// Why a pass stopped short.
#[derive(Clone, Copy, Debug)]
pub enum Halt {
    OutOfTime,
    OutOfMemory,
    /// The spans grew too wide to be of use.
    Blurred,
    Overflow(Overflow),
}

/// The terms of a pass.
#[derive(Clone, Copy)]
pub struct Pass<'a> {
    pub model: &'a Model<'a>,
    pub wanted: i64,
    pub width: usize,
    pub dominance: Dominance,
    pub budget: &'a Budget<'a>,
    pub deadline: Instant,
}

/// What a pass found.
pub struct Outcome {
    /// The most promising plans, best first. Under [`Dominance::Spanned`] they may make less than they seemed to, or
    /// even break a rule.
    pub plans: Vec<Plan>,
    /// No play makes more.
    pub bound: i64,
    /// Whether any node was dropped for want of width.
    pub narrowed: bool,
    /// Whether memory set the width, so that asking for more is no use.
    pub cramped: bool,
    /// Positions from where narrowing began.
    pub probes: Option<Probes>,
    pub halt: Option<Halt>,
}

impl Pass<'_> {
    /// `shelves` must hold prices for the start.
    pub fn run(&self, start: Position, programs: &mut Programs, shelves: &mut Shelves) -> Outcome {
        let mut progress = Progress {
            layer: Layer::start(self.model, start),
            pool: shelves.get(self.model.rounds).to_vec(),
            refiner: Refiner::default(),
            history: Vec::new(),
            lost: None,
            history_bytes: 0,
            cramped: false,
            probes: None,
        };
        let (mut bound, mut halt) = (i64::MAX, None);
        while halt.is_none() && progress.layer.left > 0 && !progress.layer.groups.is_empty() {
            halt = self.step(&mut progress, programs, shelves).err();
            // Every play that makes `wanted` goes through this layer or through a node that was lost on the way.
            let alive = progress.layer.highest_bound(self.model);
            bound = bound.min(alive.max(progress.lost.map_or(0, whole)).max(self.wanted - 1));
        }
        let plans = if halt.is_none() { progress.plans(self.model) } else { Vec::new() };
        Outcome {
            plans,
            bound,
            narrowed: progress.lost.is_some(),
            cramped: progress.cramped,
            probes: progress.probes,
            halt,
        }
    }

    fn step(&self, progress: &mut Progress, programs: &mut Programs, shelves: &mut Shelves) -> Result<(), Halt> {
        let round = self.model.rounds - progress.layer.left;
        let made = self.expand(progress, shelves)?;
        let Progress { layer, pool, refiner, .. } = progress;
        let new_round = layer.left > 0 && self.model.rounds - layer.left > round;
        refiner.handicap(self, layer);
        if new_round && refiner.earn(made, layer) {
            for prices in refiner.refine(self, &programs.get(self.model, layer.left), layer)? {
                shelves.put(layer.left, &prices);
                pool.push(prices);
            }
        }
        progress.narrow(self);
        if new_round && progress.lost.is_some() && progress.probes.is_none() {
            progress.probes = progress.layer.probes();
        }
        progress.record(round)
    }

    /// Replaces the layer with the next. Returns how many nodes were looked at.
    fn expand(&self, Progress { layer: parents, pool, .. }: &mut Progress, shelves: &Shelves) -> Result<usize, Halt> {
        let mut moves = expand::moves(self.model, parents);
        let ends_round = parents.slots <= 1 || moves.iter().all(|step| step.activated.is_none());
        let (mut left, mut slots) = (parents.left, parents.slots.saturating_sub(1));
        if ends_round {
            (left, slots) = (left - 1, self.model.activations);
            pool.extend_from_slice(shelves.get(left));
        }
        let bounds = Bounds::new(self.model, pool, left, slots);
        let expansion = Expansion { pass: self, parents, ends_round, bounds: &bounds };
        let batches = expansion.batches(&mut moves, BATCH);
        let (mut groups, mut uses) = (Vec::new(), vec![0; pool.len()]);
        for offspring in threads::map(batches, self.threads(), |batch| expansion.offspring(batch)) {
            let offspring = offspring?;
            groups.extend(offspring.groups);
            uses.iter_mut().zip(offspring.uses).for_each(|(all, uses)| *all += uses);
        }
        pool::keep_busiest(pool, &uses);
        *parents = Layer { groups, left, slots };
        Ok(uses.iter().map(|&uses| uses as usize).sum())
    }

    fn threads(&self) -> usize {
        self.budget.threads()
    }

    fn check_time(&self) -> Result<(), Halt> {
        if Instant::now() < self.deadline { Ok(()) } else { Err(Halt::OutOfTime) }
    }
}

/// How far a pass has come.
struct Progress {
    layer: Layer,
    pool: Vec<Arc<Prices>>,
    refiner: Refiner,
    /// For each layer after the first, the round of the activations that led to it, and how each node came about.
    history: Vec<(usize, Vec<Link>)>,
    history_bytes: usize,
    /// The highest bound of any node that was dropped for want of width.
    lost: Option<f64>,
    cramped: bool,
    probes: Option<Probes>,
}

impl Progress {
    /// Cuts the layer down to the pass's width, and to what memory allows.
    fn narrow(&mut self, pass: &Pass) {
        let room = LAYER_BYTES / (pass.model.recipes.len() + 2);
        let mut width = pass.width;
        loop {
            if let Some(lost) = self.layer.narrow(width) {
                self.lost = Some(self.lost.map_or(lost, |before| before.max(lost)));
            }
            let (len, bytes) = (self.layer.len(), self.layer.bytes());
            if bytes <= room || len <= 1 {
                return;
            }
            (width, self.cramped) = ((len * room / bytes * 9 / 10).max(1), true);
        }
    }

    fn record(&mut self, round: usize) -> Result<(), Halt> {
        let mut links = Vec::with_capacity(self.layer.len());
        links.extend(self.layer.nodes().map(|node| node.link));
        self.history_bytes += size_of_val(&links[..]) + 3 * size_of_val(&links);
        self.history.push((round, links));
        if self.history_bytes > HISTORY_BYTES { Err(Halt::OutOfMemory) } else { Ok(()) }
    }

    fn plans(&self, model: &Model) -> Vec<Plan> {
        let results = self.layer.positions().map(|position| std::cmp::Reverse(position.stocks[model.goal()]));
        let mut finalists: Vec<_> = results.zip(0..).collect();
        finalists.sort_unstable();
        let trace = |&(_, mut node): &(_, usize)| {
            let mut plan = Plan::new(model);
            for (round, links) in self.history.iter().rev() {
                if let Some(component) = links[node].activated {
                    plan.round_mut(*round)[usize::from(component)] += 1;
                }
                node = links[node].parent as usize;
            }
            plan
        };
        finalists.iter().take(FINALISTS).map(trace).collect()
    }
}
