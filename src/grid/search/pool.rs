//! A pool of prices. A position's bound is the least that any of them gives it.
#![expect(clippy::inline_always, reason = "code must be inlined into `vectorised` to use the wider instructions")]

use std::sync::Arc;

use super::layer::Group;
use crate::grid::model::Model;
use crate::grid::relax::Prices;
use crate::grid::relax::lanes::{LANES, Lanes, vectorised};

/// A pool keeps this many prices even if they go unused, and no more than [`MOST`] however busy.
const FEWEST: usize = 16;
const MOST: usize = 128;
const POOL_BYTES: usize = 48 << 20;

/// Some prices as linear functions for one layer, in blocks that are evaluated together.
pub struct Bounds {
    /// For each block, the weights of the stocks.
    stock_weights: Vec<Lanes>,
    /// For each block, the weights of the fleet, the forced runs and the number 1.
    fleet_weights: Vec<Lanes>,
    blocks: usize,
}

impl Bounds {
    /// `pool` must not be empty.
    pub fn new(model: &Model, pool: &[Arc<Prices>], left: usize, slots: usize) -> Self {
        let (resources, rest) = (model.resources(), model.fleet_len() + model.recipes.len() + 1);
        let blocks = pool.len().div_ceil(LANES);
        let mut stock_weights = vec![Lanes::ZERO; blocks * resources];
        let mut fleet_weights = vec![Lanes::ZERO; blocks * rest];
        let mut weights = Vec::new();
        for index in 0..blocks * LANES {
            // The last block is filled up with copies.
            if let Some(prices) = pool.get(index) {
                prices.weights(model, left, slots, &mut weights);
            }
            let (block, lane) = (index / LANES, index % LANES);
            let places = stock_weights[block * resources..][..resources].iter_mut();
            for (place, &weight) in places.chain(&mut fleet_weights[block * rest..]).zip(&weights) {
                place.0[lane] = weight;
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
    forced: Vec<i64>,
    /// What the fleet adds to the bound, for as many blocks as have been needed.
    fleet_values: Vec<Lanes>,
    /// The block that last ruled out a position of this fleet, and is the likeliest to rule out the next.
    favourite: usize,
    stocks: Vec<f64>,
    /// How often each of the prices gave the bound.
    pub uses: Vec<u32>,
}

impl<'a> Appraiser<'a> {
    pub fn new(model: &'a Model<'a>, bounds: &'a Bounds) -> Self {
        Self {
            model,
            bounds,
            counts: Vec::new(),
            forced: vec![0; model.recipes.len()],
            fleet_values: Vec::new(),
            favourite: 0,
            stocks: vec![0.0; model.resources()],
            uses: vec![0; bounds.blocks * LANES],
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
                    |node, span| {
                        // No float lies between `wanted` and its rounding, so a bound below the one is below the other.
                        let bound = self.bound(span, wanted as f64).map(|bound| bound.min(node.bound));
                        notice(node.bound, bound);
                        bound.map(|bound| node.bound = bound).is_some()
                    },
                );
            },
        );
    }

    fn set_fleet(&mut self, fleet: &[i64]) {
        self.model.forced_runs(fleet, &mut self.forced);
        let counts = fleet.iter().chain(&self.forced).chain(&[1]).enumerate();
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
        let (mut least, mut blocks) = (Lanes::all(f64::INFINITY), Lanes::ZERO);
        for turn in 0..self.bounds.blocks {
            // The favourite goes first, and the rest keep their order.
            let block = if turn == 0 { self.favourite } else { turn - usize::from(turn <= self.favourite) };
            let values = self.values(block);
            if values.any_below(wanted) {
                self.favourite = block;
                self.uses[block * LANES + values.least().0] += 1;
                return None;
            }
            blocks = values.select_below(least, Lanes::all(block as f64), blocks);
            least = least.min(values);
        }
        let (lane, bound) = least.least();
        self.uses[blocks.0[lane] as usize * LANES + lane] += 1;
        Some(bound)
    }

    #[inline(always)]
    fn values(&mut self, block: usize) -> Lanes {
        if block == self.fleet_values.len() {
            let weights = &self.bounds.fleet_weights[block * (self.counts[self.counts.len() - 1].0 + 1)..];
            let mut sum = Lanes::ZERO;
            for &(index, count) in &self.counts {
                sum += weights[index] * count;
            }
            self.fleet_values.push(sum);
        }
        let mut sum = self.fleet_values[block];
        for (&weight, &stock) in self.bounds.stock_weights[block * self.stocks.len()..].iter().zip(&self.stocks) {
            sum += weight * stock;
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
