//! One pass through every minute of the game, in search of a result of at least `wanted`. It is a beam search.
//!
//! A layer holds the positions after a number of activations. Nodes whose bound is below `wanted` are dropped, which
//! loses nothing. If more than `width` remain, only those with the highest bounds go on, and the highest bound among
//! the rest limits what the pass proves. So a narrow pass finds a good plan quickly, and one that is wide enough is a
//! proof.

mod caches;
mod cases;
mod dominance;
mod expand;
mod layer;
mod pool;
mod refine;
#[cfg(test)]
mod tests;

use std::sync::{Arc, Mutex};

pub use caches::{PriceCache, ProgramCache};
pub use cases::{Cases, Splitter};
use expand::Expansion;
use layer::{Layer, Link, Probes};
use pool::PoolWeights;
use refine::Refiner;

use super::model::{Model, Snapshot};
use super::relax::{Prices, whole};
use super::rules::Overflow;
use super::simulation::BuildPlan;
use crate::support::budget::{Budget, Deadline};

/// The nodes that a thread takes on at a time. A layer with fewer starts no thread.
const BATCH: usize = 4096;
/// The work of making a node, in a linear program's multiplications.
const NODE_WORK: usize = 120;
/// The memory for a layer together with its children.
const LAYER_BYTES: usize = 480 << 20;
/// The memory for the links of all layers.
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
pub struct MinutePass<'a> {
    pub model: &'a Model<'a>,
    pub wanted: i64,
    pub width: usize,
    pub budget: &'a Budget<'a>,
    pub deadline: Deadline<'a>,
}

/// What a pass found.
pub struct MinuteResult {
    /// The best plan that makes at least `wanted`, if the pass came upon one.
    pub plan: Option<BuildPlan>,
    /// No play makes more.
    pub bound: i64,
    /// Whether any node was dropped for want of width.
    pub narrowed: bool,
    /// Whether memory set the width, so that asking for more is no use.
    pub limited_by_memory: bool,
    /// Positions from where narrowing began.
    pub probes: Option<Probes>,
    pub halt: Option<Halt>,
    /// About how long it took, in a linear program's multiplications.
    pub work: usize,
}

impl MinutePass<'_> {
    /// `prices` must hold some for the start.
    pub fn run(&self, start: Snapshot, programs: &mut ProgramCache, prices: &mut PriceCache) -> MinuteResult {
        let mut progress = Progress {
            layer: Layer::start(self.model, start),
            pool: prices.get(self.model.rounds).to_vec(),
            refiner: Refiner::default(),
            history: Vec::new(),
            history_bytes: 0,
            evaluated: 0,
            dropped_bound: None,
            limited_by_memory: false,
            probes: None,
        };
        let mut bound = i64::MAX;
        let mut halt = None;
        while halt.is_none() && progress.layer.left > 0 && !progress.layer.groups.is_empty() {
            halt = self.step(&mut progress, programs, prices).err();
            // Every play that makes `wanted` goes through this layer or through a node that was dropped on the way.
            let alive = progress.layer.highest_bound(self.model);
            let dropped = progress.dropped_bound.map_or(0, whole);
            bound = bound.min(alive.max(dropped).max(self.wanted - 1));
        }
        MinuteResult {
            plan: if halt.is_none() { progress.plan(self.model) } else { None },
            bound,
            narrowed: progress.dropped_bound.is_some(),
            limited_by_memory: progress.limited_by_memory,
            probes: progress.probes,
            halt,
            work: progress.refiner.spent + progress.evaluated * NODE_WORK,
        }
    }

    /// Makes the next layer, tightens its bounds if that is due, and cuts it to width.
    fn step(&self, progress: &mut Progress, programs: &mut ProgramCache, prices: &mut PriceCache) -> Result<(), Halt> {
        let left_before = progress.layer.left;
        let evaluated = self.expand(&mut progress.layer, &mut progress.pool, prices)?;
        progress.evaluated += evaluated;
        let left = progress.layer.left;
        let starts_round = 0 < left && left < left_before;
        if progress.layer.len() > self.width {
            progress.refiner.break_ties(self.model, &mut progress.layer);
        }
        if starts_round && progress.refiner.earn(evaluated) {
            for fresh in progress.refiner.refine(self, &programs.get(self.model, left), &mut progress.layer)? {
                prices.put(left, &fresh);
                progress.pool.push(fresh);
            }
        }
        progress.narrow(self);
        if starts_round && progress.dropped_bound.is_some() && progress.probes.is_none() {
            progress.probes = progress.layer.probes();
        }
        progress.record(self.model.rounds - left_before)
    }

    /// Replaces the layer with the next. Returns how many nodes were evaluated.
    fn expand(&self, layer: &mut Layer, pool: &mut Vec<Arc<Prices>>, prices: &PriceCache) -> Result<usize, Halt> {
        let mut moves = expand::moves(self.model, layer);
        let ends_round = layer.slots <= 1 || moves.iter().all(|step| step.activated.is_none());
        let mut next = Layer { groups: Vec::new(), left: layer.left, slots: layer.slots.saturating_sub(1) };
        if ends_round {
            next.left -= 1;
            next.slots = self.model.activations;
            pool.extend_from_slice(prices.get(next.left));
        }
        let weights = PoolWeights::new(self.model, pool, next.left, next.slots);
        let expansion = Expansion { pass: self, parents: layer, ends_round, weights: &weights };
        let batches = expansion.batches(&mut moves, BATCH);
        let mut evaluated = 0;
        let mut uses = vec![0; pool.len()];
        for children in map_on_threads(batches, self.budget, |batch| expansion.children(batch)) {
            let children = children?;
            next.groups.extend(children.groups);
            evaluated += children.evaluated;
            for (total, count) in uses.iter_mut().zip(children.uses) {
                *total += count;
            }
        }
        pool::keep_most_used(pool, &uses);
        *layer = next;
        Ok(evaluated)
    }

    fn check_time(&self) -> Result<(), Halt> {
        if self.deadline.has_passed() { Err(Halt::OutOfTime) } else { Ok(()) }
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
    /// The number of nodes whose bound has been worked out.
    evaluated: usize,
    /// The highest bound of any node that was dropped for want of width.
    dropped_bound: Option<f64>,
    limited_by_memory: bool,
    probes: Option<Probes>,
}

impl Progress {
    /// Cuts the layer down to the pass's width, and to what memory allows.
    fn narrow(&mut self, pass: &MinutePass) {
        let room = LAYER_BYTES / (pass.model.recipes.len() + 2);
        let mut width = pass.width;
        loop {
            if let Some(dropped) = self.layer.narrow(width) {
                self.dropped_bound = Some(self.dropped_bound.map_or(dropped, |before| before.max(dropped)));
            }
            let nodes = self.layer.len();
            let bytes = self.layer.bytes();
            if bytes <= room || nodes <= 1 {
                return;
            }
            width = (nodes * room / bytes * 9 / 10).max(1);
            self.limited_by_memory = true;
        }
    }

    /// Adds the layer to the history. The activations that led to it were made in `round`.
    fn record(&mut self, round: usize) -> Result<(), Halt> {
        let mut links = Vec::with_capacity(self.layer.len());
        links.extend(self.layer.nodes().map(|node| node.link));
        self.history_bytes += size_of_val(&links[..]) + 3 * size_of_val(&links);
        self.history.push((round, links));
        if self.history_bytes > HISTORY_BYTES { Err(Halt::OutOfMemory) } else { Ok(()) }
    }

    /// The way to the last layer's best node.
    fn plan(&self, model: &Model) -> Option<BuildPlan> {
        let (mut node, _) = self.layer.positions().enumerate().max_by_key(|(_, end)| end.stocks[model.goal()])?;
        let mut plan = BuildPlan::new(model);
        for (round, links) in self.history.iter().rev() {
            if let Some(component) = links[node].activated {
                plan.round_mut(*round)[usize::from(component)] += 1;
            }
            node = links[node].parent as usize;
        }
        Some(plan)
    }
}

/// The result of `work` on each job, in order, on as many threads as the budget has. A single job starts no thread.
fn map_on_threads<J: Send, R: Send>(jobs: Vec<J>, budget: &Budget, work: impl Fn(J) -> R + Sync) -> Vec<R> {
    let threads = budget.threads().min(jobs.len());
    if threads <= 1 {
        return jobs.into_iter().map(work).collect();
    }
    let mut results: Vec<Option<R>> = jobs.iter().map(|_| None).collect();
    let queue = Mutex::new(jobs.into_iter().zip(&mut results));
    let next_job = || queue.lock().ok()?.next();
    let serve = || {
        while let Some((job, result)) = next_job() {
            *result = Some(work(job));
        }
    };
    std::thread::scope(|scope| {
        for _ in 1..threads {
            // If the system has no thread to give, this one does the work.
            std::thread::Builder::new().spawn_scoped(scope, serve).ok();
        }
        serve();
    });
    results.into_iter().flatten().collect()
}
