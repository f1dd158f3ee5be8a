//! The positions that are alive at one point of the game, grouped by fleet.

use crate::grid::model::{Model, Snapshot};
use crate::grid::relax::lanes::LANES;
use crate::grid::relax::whole;

/// Probes come from the best quarter of a layer.
const PROBED_PART: usize = 4;

/// A prime that scatters the first nodes of successive samples.
const SCATTER: usize = 7919;

/// How a node came about: its parent's number in the layer before, and the component activated, if any.
#[derive(Clone, Copy, Debug, Default)]
pub struct Link {
    pub parent: u32,
    pub activated: Option<u8>,
}

/// A position in a layer.
#[derive(Clone, Copy, Debug)]
pub struct Node {
    /// No play from here makes more.
    pub bound: f64,
    pub link: Link,
}

/// The nodes that have the same fleet.
#[derive(Clone, Debug, Default)]
pub struct Group {
    pub fleet: Vec<i64>,
    pub nodes: Vec<Node>,
    /// The stocks of each node in turn.
    pub stocks: Vec<i64>,
    /// What is taken off the bounds to rank the nodes. It has no part in any proof.
    pub penalty: f64,
}

impl Group {
    /// Gives back spare memory, if there is much.
    pub fn shrink(&mut self) {
        if self.nodes.capacity() > 4 {
            self.nodes.shrink_to_fit();
            self.stocks.shrink_to_fit();
        }
    }

    /// Keeps the nodes for which `keep`, given the node and its stocks, says so.
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "it must be inlined into `vectorised` to use the wider instructions")]
    pub fn retain(&mut self, mut keep: impl FnMut(&mut Node, &[i64]) -> bool) {
        let width = self.stocks.len() / self.nodes.len().max(1);
        let mut kept = 0;
        for index in 0..self.nodes.len() {
            let place = index * width..(index + 1) * width;
            if keep(&mut self.nodes[index], &self.stocks[place.clone()]) {
                if kept < index {
                    self.nodes[kept] = self.nodes[index];
                    self.stocks.copy_within(place, kept * width);
                }
                kept += 1;
            }
        }
        self.nodes.truncate(kept);
        self.stocks.truncate(kept * width);
    }
}

/// The positions after a number of activations. Nodes are numbered through the groups in order.
#[derive(Debug)]
pub struct Layer {
    pub groups: Vec<Group>,
    /// Rounds to play, this one included.
    pub left: usize,
    /// Activations to go in this round.
    pub slots: usize,
}

/// A few positions from the start of one round that are typical of a pass.
pub struct Probes {
    pub left: usize,
    stocks_and_fleets: Vec<(Vec<i64>, Vec<i64>)>,
}

impl Probes {
    pub fn positions(&self) -> impl Iterator<Item = Snapshot<'_>> {
        self.stocks_and_fleets.iter().map(|(stocks, fleet)| Snapshot { stocks, fleet })
    }
}

impl Layer {
    /// Up to `count` positions, spread evenly over the nodes whose ranks reach `cutoff`. `turn` varies the choice.
    pub fn sample(&self, cutoff: f64, count: usize, turn: usize) -> Vec<Snapshot<'_>> {
        let stride = (self.ranks().filter(|&rank| rank >= cutoff).count() / count).max(1);
        let positions = self.positions().zip(self.ranks()).filter(|&(_, rank)| rank >= cutoff).map(|(at, _)| at);
        positions.skip(turn * SCATTER % stride).step_by(stride).take(count).collect()
    }

    /// Some of the most promising positions.
    pub fn probes(&self) -> Option<Probes> {
        let sample = self.sample(self.cutoff(self.len() / PROBED_PART), LANES, 1);
        if sample.is_empty() {
            return None;
        }
        let stocks_and_fleets = sample.iter().map(|at| (at.stocks.to_vec(), at.fleet.to_vec())).collect();
        Some(Probes { left: self.left, stocks_and_fleets })
    }

    pub fn start(model: &Model, start: Snapshot) -> Self {
        let nodes = vec![Node { bound: f64::INFINITY, link: Link::default() }];
        let group = Group { fleet: start.fleet.to_vec(), nodes, stocks: start.stocks.to_vec(), penalty: 0.0 };
        Self { groups: vec![group], left: model.rounds, slots: model.activations }
    }

    pub fn len(&self) -> usize {
        self.groups.iter().map(|group| group.nodes.len()).sum()
    }

    /// About how much memory the layer takes.
    pub fn bytes(&self) -> usize {
        let bytes = |Group { fleet, nodes, stocks, .. }: &Group| {
            2 * size_of::<Group>() + size_of_val(&fleet[..]) + size_of_val(&nodes[..]) + size_of_val(&stocks[..])
        };
        self.groups.iter().map(bytes).sum()
    }

    pub fn nodes(&self) -> impl Iterator<Item = &Node> {
        self.groups.iter().flat_map(|group| &group.nodes)
    }

    pub fn positions(&self) -> impl Iterator<Item = Snapshot<'_>> {
        self.groups.iter().flat_map(|group| {
            let stocks = group.stocks.chunks_exact(group.stocks.len() / group.nodes.len());
            stocks.map(|stocks| Snapshot { stocks, fleet: &group.fleet })
        })
    }

    /// No play through this layer makes more.
    pub fn highest_bound(&self, model: &Model) -> i64 {
        if self.left == 0 {
            return self.positions().map(|position| position.stocks[model.goal()]).max().unwrap_or(0);
        }
        whole(self.nodes().map(|node| node.bound).fold(0.0, f64::max))
    }

    /// Each node's bound less its penalty.
    pub fn ranks(&self) -> impl Iterator<Item = f64> {
        self.groups.iter().flat_map(|group| group.nodes.iter().map(|node| node.bound - group.penalty))
    }

    /// The lowest rank among the best `width` nodes, or minus infinity if there are no more than that.
    pub fn cutoff(&self, width: usize) -> f64 {
        if self.len() <= width {
            return f64::NEG_INFINITY;
        }
        let mut ranks: Vec<f64> = self.ranks().collect();
        *ranks.select_nth_unstable_by(width.saturating_sub(1), |a, b| b.total_cmp(a)).1
    }

    /// Keeps the best `width` nodes. Returns the highest bound among the rest.
    pub fn narrow(&mut self, width: usize) -> Option<f64> {
        if self.len() <= width {
            return None;
        }
        let cutoff = self.cutoff(width);
        let mut room_for_ties = width - self.ranks().filter(|&rank| rank > cutoff).count();
        let mut dropped_bound = 0.0_f64;
        for group in &mut self.groups {
            let penalty = group.penalty;
            group.retain(|node, _| {
                let rank = node.bound - penalty;
                if rank > cutoff {
                    return true;
                }
                if rank >= cutoff && room_for_ties > 0 {
                    room_for_ties -= 1;
                    return true;
                }
                dropped_bound = dropped_bound.max(node.bound);
                false
            });
            group.shrink();
        }
        self.groups.retain(|group| !group.nodes.is_empty());
        Some(dropped_bound)
    }
}
