//! Takes the needless detours out of a winning order. The search picks up whatever is safe; a designer wants to see
//! what the win really depends on.

use super::graph::{Graph, NodeId, START};
use crate::dungeon::cells::Cells;
use crate::dungeon::effort::{Effort, Exhausted};

/// Steps looked at, past which the rest of the detours are left in.
const MOST_WORK: usize = 5_000_000;

/// Drops all that it can from `order`, in long runs first and single nodes last, without raising the health needed.
/// Gives nothing for an order that no health wins.
pub fn trim(
    cells: &Cells,
    graph: &Graph,
    mut order: Vec<NodeId>,
    effort: &mut Effort,
) -> Result<Option<Vec<NodeId>>, Exhausted> {
    let mut trial = Trial { cells, graph, marks: vec![0; graph.nodes.len()], round: 0 };
    let Some(mut health) = trial.health_for(&order) else { return Ok(None) };
    let (mut run, mut work) = (order.len(), 0);
    while work < MOST_WORK {
        let (length, spine) = (order.len(), trial.spine(&order));
        let mut end = length;
        while end > 0 && work < MOST_WORK {
            let dropped = end.saturating_sub(run)..end;
            end = dropped.start;
            effort.spend(order.len())?;
            work += order.len();
            let stays = |&(at, &node): &(usize, &NodeId)| !dropped.contains(&at) || (run > 1 && spine[node]);
            let shorter = trial.connected(order.iter().enumerate().filter(stays).map(|(_, &node)| node));
            if let Some(needed) = trial.health_for(&shorter)
                && needed <= health
            {
                (order, health) = (shorter, needed);
            }
        }
        if run == 1 && order.len() == length {
            break;
        }
        run = run.min(order.len()).div_ceil(2);
    }
    Ok(Some(order))
}

struct Trial<'a> {
    graph: &'a Graph,
    cells: &'a Cells<'a>,
    /// The last round in which each node was entered.
    marks: Vec<u32>,
    round: u32,
}

impl Trial<'_> {
    /// Marks one chain of nodes in `order` from the start to the exit.
    fn spine(&self, order: &[NodeId]) -> Vec<bool> {
        let mut places = vec![usize::MAX; self.graph.nodes.len()];
        for (place, &node) in order.iter().enumerate() {
            places[node] = place;
        }
        let mut spine = vec![false; places.len()];
        let mut link = order.last().copied();
        while let Some(node) = link {
            spine[node] = true;
            link = self.graph.around(node).filter(|&next| places[next] < places[node]).min_by_key(|&next| places[next]);
        }
        spine
    }

    /// The nodes of `order` that can still be reached when their turn comes.
    fn connected(&mut self, order: impl Iterator<Item = NodeId>) -> Vec<NodeId> {
        self.round += 1;
        let reachable = |&node: &NodeId| {
            let is_reached = node == START || self.graph.around(node).any(|next| self.marks[next] == self.round);
            if is_reached {
                self.marks[node] = self.round;
            }
            is_reached
        };
        order.filter(reachable).collect()
    }

    /// The least health with which a connected order wins, if any does.
    fn health_for(&self, order: &[NodeId]) -> Option<i64> {
        order.last().filter(|&&last| self.graph.nodes[last].is_exit)?;
        let mut has_acted = vec![false; self.graph.split_objects.len()];
        let nodes = order.iter().map(|&node| &self.graph.nodes[node]);
        let mut acts = |object: u32| !std::mem::replace(&mut has_acted[object as usize], true);
        self.cells.least_health(nodes.filter(|node| node.split.is_none_or(&mut acts)).map(|node| node.deed))
    }
}
