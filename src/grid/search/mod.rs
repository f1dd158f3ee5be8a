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
mod threads;

use std::sync::Arc;
use std::time::Instant;

pub use dominance::Dominance;
use expand::Expansion;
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

/// Why a pass stopped short.
#[derive(Clone, Copy, Debug)]
pub enum Halt {
    OutOfTime,
    Overflow(Overflow),
}

impl From<Overflow> for Halt {
    fn from(overflow: Overflow) -> Self {
        Self::Overflow(overflow)
    }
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
        };
        let (mut bound, mut halt) = (i64::MAX, None);
        while halt.is_none() && progress.layer.left > 0 && !progress.layer.groups.is_empty() {
            halt = self.step(&mut progress, programs, shelves).err();
            // Every play that makes `wanted` goes through this layer or through a node that was lost on the way.
            let alive = progress.layer.highest_bound(self.model);
            bound = bound.min(alive.max(progress.lost.map_or(0, whole)).max(self.wanted - 1));
        }
        let plans = if halt.is_none() { progress.plans(self.model) } else { Vec::new() };
        Outcome { plans, bound, narrowed: progress.lost.is_some(), halt }
    }

    fn step(&self, progress: &mut Progress, programs: &mut Programs, shelves: &mut Shelves) -> Result<(), Halt> {
        let Progress { layer: parents, pool, refiner, .. } = progress;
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
        let (mut layer, mut uses) = (Layer { groups: Vec::new(), left, slots }, vec![0; pool.len()]);
        for offspring in threads::map(batches, self.threads(), |batch| expansion.offspring(batch)) {
            let offspring = offspring?;
            layer.groups.extend(offspring.groups);
            uses.iter_mut().zip(offspring.uses).for_each(|(all, uses)| *all += uses);
        }
        let round = self.model.rounds - parents.left;
        pool::keep_busiest(pool, &uses);
        let made = uses.iter().map(|&uses| uses as usize).sum();
        *parents = layer;
        if ends_round && left > 0 && refiner.earn(made, parents) {
            let found = refiner.refine(self, &programs.get(self.model, left), parents)?;
            for prices in &found {
                shelves.put(left, prices);
            }
            pool.extend(found);
        }
        progress.narrow(self.width, round);
        Ok(())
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
    /// The highest bound of any node that was dropped for want of width.
    lost: Option<f64>,
}

impl Progress {
    fn narrow(&mut self, width: usize, round: usize) {
        if let Some(cutoff) = self.layer.narrow(width) {
            self.lost = Some(self.lost.map_or(cutoff, |lost| lost.max(cutoff)));
        }
        self.history.push((round, self.layer.nodes().map(|node| node.link).collect()));
    }

    fn plans(&self, model: &Model) -> Vec<Plan> {
        let results = self.layer.positions().map(|(_, position)| std::cmp::Reverse(position.stocks[model.goal()]));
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
