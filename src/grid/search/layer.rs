//! The positions that are alive at one point of the game, grouped by fleet.

use crate::grid::model::{Model, Position};
use crate::grid::relax::whole;

/// How a node came about: its parent's number in the layer before, and the component activated, if any.
#[derive(Clone, Copy, Debug, Default)]
pub struct Link {
    pub parent: u32,
    pub activated: Option<u8>,
}

/// A position, or several that one stands in for.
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
    /// For each node, the highest stocks of the positions that it stands for, then the lowest.
    pub spans: Vec<i64>,
}

impl Group {
    /// Keeps the nodes for which `keep`, given the node and its span, says so.
    #[inline]
    pub fn retain(&mut self, mut keep: impl FnMut(&mut Node, &[i64]) -> bool) {
        let width = self.spans.len() / self.nodes.len().max(1);
        let mut kept = 0;
        for index in 0..self.nodes.len() {
            let span = index * width..(index + 1) * width;
            if keep(&mut self.nodes[index], &self.spans[span.clone()]) {
                if kept < index {
                    self.nodes[kept] = self.nodes[index];
                    self.spans.copy_within(span, kept * width);
                }
                kept += 1;
            }
        }
        self.nodes.truncate(kept);
        self.spans.truncate(kept * width);
    }
}

/// Nodes are numbered through the groups in order.
#[derive(Debug)]
pub struct Layer {
    pub groups: Vec<Group>,
    /// Rounds to play, this one included.
    pub left: usize,
    /// Activations to go in this round.
    pub slots: usize,
}

impl Layer {
    pub fn start(model: &Model, start: Position) -> Self {
        let nodes = vec![Node { bound: f64::INFINITY, link: Link::default() }];
        let group = Group { fleet: start.fleet.to_vec(), nodes, spans: start.stocks.repeat(2) };
        Self { groups: vec![group], left: model.rounds, slots: model.activations }
    }

    pub fn len(&self) -> usize {
        self.groups.iter().map(|group| group.nodes.len()).sum()
    }

    pub fn nodes(&self) -> impl Iterator<Item = &Node> {
        self.groups.iter().flat_map(|group| &group.nodes)
    }

    /// Each node, with the highest stocks of its span.
    pub fn positions(&self) -> impl Iterator<Item = (&Node, Position<'_>)> {
        self.groups.iter().flat_map(|group| {
            let spans = group.spans.chunks_exact(group.spans.len() / group.nodes.len());
            group.nodes.iter().zip(spans.map(|span| Position { stocks: &span[..span.len() / 2], fleet: &group.fleet }))
        })
    }

    /// No play through this layer makes more.
    pub fn highest_bound(&self, model: &Model) -> i64 {
        if self.left == 0 {
            return self.positions().map(|(_, position)| position.stocks[model.goal()]).max().unwrap_or(0);
        }
        whole(self.nodes().map(|node| node.bound).fold(0.0, f64::max))
    }

    /// The highest bound outside the best `width` nodes, if there are more than that.
    pub fn cutoff(&self, width: usize) -> Option<f64> {
        (self.len() > width).then(|| {
            let mut bounds: Vec<f64> = self.nodes().map(|node| node.bound).collect();
            *bounds.select_nth_unstable_by(width, |a, b| b.total_cmp(a)).1
        })
    }

    /// Keeps the best `width` nodes. Returns the highest bound among the rest.
    pub fn narrow(&mut self, width: usize) -> Option<f64> {
        let cutoff = self.cutoff(width)?;
        let mut ties = width - self.nodes().filter(|node| node.bound > cutoff).count();
        for group in &mut self.groups {
            group.retain(|node, _| {
                node.bound > cutoff || (node.bound >= cutoff && ties.checked_sub(1).map(|left| ties = left).is_some())
            });
            group.nodes.shrink_to_fit();
            group.spans.shrink_to_fit();
        }
        self.groups.retain(|group| !group.nodes.is_empty());
        Some(cutoff)
    }
}
