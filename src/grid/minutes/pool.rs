//! A pool of prices. A position's bound is the least that any of them gives it.
#![expect(clippy::inline_always, reason = "code must be inlined into `vectorised` to use the wider instructions")]

use std::sync::Arc;

use super::layer::Group;
use crate::grid::model::Model;
use crate::grid::relax::Prices;
use crate::grid::relax::lanes::{LANES, Lanes, vectorised};
use crate::support::pruning::fired;

/// A pool keeps this many prices even if they go unused.
const FEWEST: usize = 16;
/// A pool keeps no more prices than this, and no more bytes of them.
const MOST: usize = 128;
const POOL_BYTES: usize = 48 << 20;
/// Uses are counted for each of the first `ALL_COUNTED` positions, and then for one in every `COUNTING_STRIDE`.
const ALL_COUNTED: usize = 512;
const COUNTING_STRIDE: usize = 4;

/// The number of prices that are evaluated together, as a block.
const BLOCK: usize = 4 * LANES;
type Block = [Lanes; BLOCK / LANES];
const ZEROS: Block = [Lanes::ZERO; BLOCK / LANES];

#[inline(always)]
fn add_multiple(sum: &mut Block, weights: &Block, count: f64) {
    for (sum, &weights) in sum.iter_mut().zip(weights) {
        *sum += weights * count;
    }
}

/// Some prices as linear functions for one layer, in blocks that are evaluated together.
pub struct PoolWeights {
    /// For each block, the weights of the stocks.
    stock_weights: Vec<Block>,
    /// For each block, the weights of the fleet, what it implies and the number 1.
    fleet_weights: Vec<Block>,
    blocks: usize,
}

impl PoolWeights {
    /// `pool` must not be empty.
    pub fn new(model: &Model, pool: &[Arc<Prices>], left: usize, slots: usize) -> Self {
        let resources = model.resources();
        let per_fleet = model.fleet_len() + 2 * model.recipes.len() + 1;
        let blocks = pool.len().div_ceil(BLOCK);
        let mut stock_weights = vec![ZEROS; blocks * resources];
        let mut fleet_weights = vec![ZEROS; blocks * per_fleet];
        let mut weights = Vec::new();
        for index in 0..blocks * BLOCK {
            // The last block is filled up with copies of the last prices.
            if let Some(prices) = pool.get(index) {
                prices.weights(model, left, slots, &mut weights);
            }
            let block = index / BLOCK;
            let lane = index % BLOCK;
            let places = stock_weights[block * resources..][..resources].iter_mut();
            for (place, &weight) in places.chain(&mut fleet_weights[block * per_fleet..]).zip(&weights) {
                place[lane / LANES].0[lane % LANES] = weight;
            }
        }
        Self { stock_weights, fleet_weights, blocks }
    }
}

/// Bounds positions a fleet at a time, and counts which prices did the work.
pub struct Evaluator<'a> {
    model: &'a Model<'a>,
    weights: &'a PoolWeights,
    /// The fleet's counts that are not zero, each with the index of its weight.
    counts: Vec<(usize, f64)>,
    implied: Vec<i64>,
    /// What the fleet adds to the bound, for as many blocks as have been needed.
    fleet_values: Vec<Block>,
    /// The block that last ruled out a position of this fleet, and is the likeliest to rule out the next.
    first_block: usize,
    stocks: Vec<f64>,
    pub evaluated: usize,
    /// How often each of the prices gave the bound, in a sample of the positions.
    pub uses: Vec<u32>,
}

impl<'a> Evaluator<'a> {
    pub fn new(model: &'a Model<'a>, weights: &'a PoolWeights) -> Self {
        Self {
            model,
            weights,
            counts: Vec::new(),
            implied: vec![0; 2 * model.recipes.len()],
            fleet_values: Vec::new(),
            first_block: 0,
            stocks: vec![0.0; model.resources()],
            evaluated: 0,
            uses: vec![0; weights.blocks * BLOCK],
        }
    }

    /// Lowers the bounds of a group's nodes to what these prices give, and drops those below `wanted`. `observe`
    /// is told each node's old bound, and its new one if it stays.
    pub fn prune(&mut self, group: &mut Group, wanted: i64, mut observe: impl FnMut(f64, Option<f64>)) {
        self.set_fleet(&group.fleet);
        vectorised(
            #[inline(always)]
            || {
                group.retain(
                    #[inline(always)]
                    |node, stocks| {
                        // No float lies between `wanted` and its rounding, so a bound below one is below both.
                        let bound = self.bound(stocks, wanted as f64).map(|bound| bound.min(node.bound));
                        observe(node.bound, bound);
                        let Some(bound) = bound else { return false };
                        node.bound = bound;
                        true
                    },
                );
            },
        );
    }

    fn set_fleet(&mut self, fleet: &[i64]) {
        self.model.implied(fleet, &mut self.implied);
        let counts = fleet.iter().chain(&self.implied).chain(&[1]).enumerate();
        self.counts.clear();
        self.counts.extend(counts.filter(|&(_, &count)| count != 0).map(|(index, &count)| (index, count as f64)));
        self.fleet_values.clear();
        self.first_block = 0;
    }

    /// The bound on the fleet with these stocks, or `None` if it is below `wanted`.
    #[inline(always)]
    fn bound(&mut self, stocks: &[i64], wanted: f64) -> Option<f64> {
        for (float, &stock) in self.stocks.iter_mut().zip(stocks) {
            *float = stock as f64;
        }
        let mut least = f64::INFINITY;
        let mut least_block = 0;
        let mut least_values = ZEROS;
        for turn in 0..self.weights.blocks {
            // After the block that goes first, the rest keep their order.
            let block = if turn == 0 { self.first_block } else { turn - usize::from(turn <= self.first_block) };
            let values @ [a, b, c, d] = self.values(block);
            let bound = a.min(b).min(c.min(d)).least();
            if bound < least {
                least = bound;
                least_block = block;
                least_values = values;
                if least < wanted {
                    fired("minutes: the bound is too low");
                    self.first_block = block;
                    break;
                }
            }
        }
        if self.evaluated < ALL_COUNTED || self.evaluated.is_multiple_of(COUNTING_STRIDE) {
            let lane = least_values.iter().flat_map(|lanes| lanes.0).position(|value| value <= least);
            self.uses[least_block * BLOCK + lane.unwrap_or(0)] += 1;
        }
        self.evaluated += 1;
        (least >= wanted).then_some(least)
    }

    /// The bound that each of a block's prices gives. A fleet must reach its blocks for the first time in order.
    #[inline(always)]
    fn values(&mut self, block: usize) -> Block {
        if block == self.fleet_values.len() {
            let weights = &self.weights.fleet_weights[block * self.weights.fleet_weights.len() / self.weights.blocks..];
            let mut sum = ZEROS;
            for &(index, count) in &self.counts {
                add_multiple(&mut sum, &weights[index], count);
            }
            self.fleet_values.push(sum);
        }
        let mut sum = self.fleet_values[block];
        for (weights, &stock) in self.weights.stock_weights[block * self.stocks.len()..].iter().zip(&self.stocks) {
            add_multiple(&mut sum, weights, stock);
        }
        sum
    }
}

/// Keeps the prices that were used most, the most used first.
pub fn keep_most_used(pool: &mut Vec<Arc<Prices>>, uses: &[u32]) {
    let mut ranked: Vec<(u32, Arc<Prices>)> = uses.iter().copied().zip(pool.drain(..)).collect();
    ranked.sort_by_key(|&(uses, _)| std::cmp::Reverse(uses));
    let fitting = 1 + POOL_BYTES / ranked.iter().map(|(_, prices)| prices.bytes()).fold(1, usize::max);
    let in_use = ranked.partition_point(|&(uses, _)| uses > 0);
    pool.extend(ranked.into_iter().take(in_use.clamp(FEWEST, MOST).min(fitting)).map(|(_, prices)| prices));
}
