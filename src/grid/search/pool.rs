//! A pool of prices. A position's bound is the least that any of them gives it.
#![expect(clippy::inline_always, reason = "code must be inlined into `vectorised` to use the wider instructions")]

use std::sync::Arc;

use super::layer::Group;
use crate::grid::model::Model;
use crate::grid::relax::Prices;
use crate::grid::relax::lanes::{LANES, Lanes, vectorised};
use crate::pruning::fired;

/// A pool keeps this many prices even if they go unused, and no more than [`MOST`] however busy.
const FEWEST: usize = 16;
const MOST: usize = 128;
const POOL_BYTES: usize = 48 << 20;
/// Uses are counted for so many positions, and then for one in so many.
const EVERY_USE: usize = 512;
const SOME_USES: usize = 4;

/// The values of so many prices, which are worked out together.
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
pub struct Bounds {
    /// For each block, the weights of the stocks.
    stock_weights: Vec<Block>,
    /// For each block, the weights of the fleet, what it implies and the number 1.
    fleet_weights: Vec<Block>,
    blocks: usize,
}

impl Bounds {
    /// `pool` must not be empty.
    pub fn new(model: &Model, pool: &[Arc<Prices>], left: usize, slots: usize) -> Self {
        let (resources, rest) = (model.resources(), model.fleet_len() + 2 * model.recipes.len() + 1);
        let blocks = pool.len().div_ceil(BLOCK);
        let mut stock_weights = vec![ZEROS; blocks * resources];
        let mut fleet_weights = vec![ZEROS; blocks * rest];
        let mut weights = Vec::new();
        for index in 0..blocks * BLOCK {
            // The last block is filled up with copies.
            if let Some(prices) = pool.get(index) {
                prices.weights(model, left, slots, &mut weights);
            }
            let (block, lane) = (index / BLOCK, index % BLOCK);
            let places = stock_weights[block * resources..][..resources].iter_mut();
            for (place, &weight) in places.chain(&mut fleet_weights[block * rest..]).zip(&weights) {
                place[lane / LANES].0[lane % LANES] = weight;
            }
        }
        Self { stock_weights, fleet_weights, blocks }
    }
}

/// Bounds positions a fleet at a time, and counts which prices did the work.
pub struct Appraiser<'a> {
    model: &'a Model<'a>,
    bounds: &'a Bounds,
    /// The fleet's counts that are not zero, each with the index of its weight.
    counts: Vec<(usize, f64)>,
    implied: Vec<i64>,
    /// What the fleet adds to the bound, for as many blocks as have been needed.
    fleet_values: Vec<Block>,
    /// The block that last ruled out a position of this fleet, and is the likeliest to rule out the next.
    favourite: usize,
    stocks: Vec<f64>,
    pub appraised: usize,
    /// How often each of the prices gave the bound, in a sample of the positions.
    pub uses: Vec<u32>,
}

impl<'a> Appraiser<'a> {
    pub fn new(model: &'a Model<'a>, bounds: &'a Bounds) -> Self {
        Self {
            model,
            bounds,
            counts: Vec::new(),
            implied: vec![0; 2 * model.recipes.len()],
            fleet_values: Vec::new(),
            favourite: 0,
            stocks: vec![0.0; model.resources()],
            appraised: 0,
            uses: vec![0; bounds.blocks * BLOCK],
        }
    }

    /// Lowers the bounds of a group's nodes to what these prices give, and drops those below `wanted`. `notice` is
    /// told each node's old bound, and its new one if it stays.
    pub fn sift(&mut self, group: &mut Group, wanted: i64, mut notice: impl FnMut(f64, Option<f64>)) {
        self.set_fleet(&group.fleet);
        vectorised(
            #[inline(always)]
            || {
                group.retain(
                    #[inline(always)]
                    |node, stocks| {
                        // No float lies between `wanted` and its rounding, so a bound below the one is below the other.
                        let bound = self.bound(stocks, wanted as f64).map(|bound| bound.min(node.bound));
                        notice(node.bound, bound);
                        bound.map(|bound| node.bound = bound).is_some()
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
        self.favourite = 0;
    }

    /// The bound on the fleet with these stocks, or `None` if it is below `wanted`.
    #[inline(always)]
    fn bound(&mut self, stocks: &[i64], wanted: f64) -> Option<f64> {
        for (float, &stock) in self.stocks.iter_mut().zip(stocks) {
            *float = stock as f64;
        }
        let mut best = (f64::INFINITY, 0, ZEROS);
        for turn in 0..self.bounds.blocks {
            // The favourite goes first, and the rest keep their order.
            let block = if turn == 0 { self.favourite } else { turn - usize::from(turn <= self.favourite) };
            let values @ [a, b, c, d] = self.values(block);
            let least = a.min(b).min(c.min(d)).least();
            if least < best.0 {
                best = (least, block, values);
                if least < wanted {
                    fired("minutes: the bound is too low");
                    self.favourite = block;
                    break;
                }
            }
        }
        let (least, block, values) = best;
        if self.appraised < EVERY_USE || self.appraised.is_multiple_of(SOME_USES) {
            let lane = values.iter().flat_map(|lanes| lanes.0).position(|value| value <= least);
            self.uses[block * BLOCK + lane.unwrap_or(0)] += 1;
        }
        self.appraised += 1;
        (least >= wanted).then_some(least)
    }

    #[inline(always)]
    fn values(&mut self, block: usize) -> Block {
        if block == self.fleet_values.len() {
            let weights = &self.bounds.fleet_weights[block * self.bounds.fleet_weights.len() / self.bounds.blocks..];
            let mut sum = ZEROS;
            for &(index, count) in &self.counts {
                add_multiple(&mut sum, &weights[index], count);
            }
            self.fleet_values.push(sum);
        }
        let mut sum = self.fleet_values[block];
        for (weights, &stock) in self.bounds.stock_weights[block * self.stocks.len()..].iter().zip(&self.stocks) {
            add_multiple(&mut sum, weights, stock);
        }
        sum
    }
}

/// Keeps the prices that were used most, busiest first.
pub fn keep_busiest(pool: &mut Vec<Arc<Prices>>, uses: &[u32]) {
    let mut ranked: Vec<(u32, Arc<Prices>)> = uses.iter().copied().zip(pool.drain(..)).collect();
    ranked.sort_by_key(|&(uses, _)| std::cmp::Reverse(uses));
    let fit = 1 + POOL_BYTES / ranked.iter().map(|(_, prices)| prices.bytes()).fold(1, usize::max);
    let busy = ranked.partition_point(|&(uses, _)| uses > 0);
    pool.extend(ranked.into_iter().take(busy.clamp(FEWEST, MOST).min(fit)).map(|(_, prices)| prices));
}
