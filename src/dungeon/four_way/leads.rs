//! Which moves lead anywhere, and which to try first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::game::{Game, State};
use super::graph::{FAR, NodeId};
use crate::dungeon::cells::Deed;

/// The nodes of the frontier that lead to something, the most promising last, and then the others.
///
/// A node leads to something if a potion, key, gain or exit lies behind it that is not on the frontier yet, by a way that
/// does not touch the frontier again. Whatever else lies behind the others can be entered without them. An exit
/// counts itself, and so do a gain that was left for later and a piece of a split object, which acts for pieces elsewhere.
pub fn leads(game: Game, state: &State) -> (Vec<NodeId>, Vec<NodeId>) {
    let mut distances = vec![FAR; game.graph.nodes.len()];
    let mut heap = BinaryHeap::new();
    let damage = |id: NodeId| game.cells.at_strength(game.graph.nodes[id].deed, state.strength).damage();
    for id in state.entered.zeroes() {
        let node = &game.graph.nodes[id];
        let is_sought = matches!(node.deed, Deed::Gain(_)) || (node.deed.is_reward() && !state.reached[id]);
        if node.is_exit || node.split.is_some() || is_sought {
            distances[id] = damage(id) - node.deed.heal().min(game.cap);
            heap.push(Reverse((distances[id], id)));
        }
    }
    while let Some(Reverse((distance, node))) = heap.pop() {
        if distance > distances[node] || state.reached[node] {
            continue;
        }
        for next in game.graph.around(node) {
            let through = distance + damage(next);
            if through < distances[next] && !game.graph.nodes[next].is_exit {
                distances[next] = through;
                heap.push(Reverse((through, next)));
            }
        }
    }
    let (mut leads, idle): (Vec<_>, Vec<_>) = state.frontier().partition(|&node| distances[node] != FAR);
    leads.sort_by_key(|&node| Reverse(distances[node]));
    (leads, idle)
}
