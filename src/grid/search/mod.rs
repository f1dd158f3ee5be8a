//! One pass through the game, layer by layer, in search of a result of at least `wanted`.
//!
//! A layer holds the positions after so many activations. Nodes whose bound is below `wanted` are dropped, which
//! loses nothing. If more than `width` remain, only those with the highest bounds go on, and the highest bound among
//! the rest limits what the pass proves. So a narrow pass finds a good plan quickly, and one that is wide enough is a
//! proof.

mod course;
mod dominance;
mod expand;
mod layer;
mod library;
mod pool;
mod refine;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::Instant;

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
use super::threads;
use crate::budget::Budget;

/// The nodes that a thread takes on at a time. A layer with fewer starts no thread.
const BATCH: usize = 4096;
/// Making a node takes about as long as so many of a program's multiplications.
const NODE_WORK: usize = 120;
/// The memory for a layer together with its offspring, and for the links of all layers.
const LAYER_BYTES: usize = 480 << 20;
const HISTORY_BYTES: usize = 160 << 20;

/// Why a pass stopped short.
#[derive(Clone, Copy, Debug)]
pub enum Halt {
    OutOfTime,
    OutOfMemory,

    Overflow(Overflow),
}

/// The terms of a pass.
#[derive(Clone, Copy)]
pub struct Pass<'a> {
    pub model: &'a Model<'a>,
    pub wanted: i64,
    pub width: usize,

    pub budget: &'a Budget<'a>,
    pub deadline: Instant,
}

/// What a pass found.
pub struct Outcome {
    /// The best plan that makes at least `wanted`, if the pass came upon one.
    pub plan: Option<Plan>,
    /// No play makes more.
    pub bound: i64,
    /// Whether any node was dropped for want of width.
    pub narrowed: bool,
    /// Whether memory set the width, so that asking for more is no use.
    pub cramped: bool,
    /// Positions from where narrowing began.
    pub probes: Option<Probes>,
    pub halt: Option<Halt>,
    /// About how long it took, in a program's multiplications.
    pub work: usize,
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
            made: 0,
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
        let plan = if halt.is_none() { progress.plan(self.model) } else { None };
        Outcome {
            plan,
            bound,
            narrowed: progress.lost.is_some(),
            cramped: progress.cramped,
            probes: progress.probes,
            halt,
            work: progress.refiner.spent + progress.made * NODE_WORK,
        }
    }

    fn step(&self, progress: &mut Progress, programs: &mut Programs, shelves: &mut Shelves) -> Result<(), Halt> {
        let round = self.model.rounds - progress.layer.left;
        let made = self.expand(progress, shelves)?;
        progress.made += made;
        let Progress { layer, pool, refiner, .. } = progress;
        let new_round = layer.left > 0 && self.model.rounds - layer.left > round;
        if let Some(course) = refiner.course.as_ref().filter(|_| layer.len() > self.width) {
            course.handicap(self.model, layer);
        }
        if new_round && refiner.earn(made) {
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
        let (mut groups, mut appraised, mut uses) = (Vec::new(), 0, vec![0; pool.len()]);
        for offspring in threads::map(batches, self.threads(), |batch| expansion.offspring(batch)) {
            let offspring = offspring?;
            groups.extend(offspring.groups);
            appraised += offspring.appraised;
            uses.iter_mut().zip(offspring.uses).for_each(|(all, uses)| *all += uses);
        }
        pool::keep_busiest(pool, &uses);
        *parents = Layer { groups, left, slots };
        Ok(appraised)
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
    /// The nodes that have been looked at.
    made: usize,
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

    /// The way to the last layer's best node.
    fn plan(&self, model: &Model) -> Option<Plan> {
        let (mut node, _) = self.layer.positions().enumerate().max_by_key(|(_, end)| end.stocks[model.goal()])?;
        let mut plan = Plan::new(model);
        for (round, links) in self.history.iter().rev() {
            if let Some(component) = links[node].activated {
                plan.round_mut(*round)[usize::from(component)] += 1;
            }
            node = links[node].parent as usize;
        }
        Some(plan)
    }
}
