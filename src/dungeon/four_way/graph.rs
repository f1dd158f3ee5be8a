//! The map as a graph. Walking over floor and over cells that have acted is free, so a whole stretch of floor is one
//! node, and so is each enemy, potion, key and door. Only the order in which nodes are first entered matters. A key
//! that an enemy drops is a node behind that enemy.

use std::collections::BTreeMap;

use crate::dungeon::cells::{Cells, Deed};
use crate::dungeon::effort::{Effort, Exhausted};
use crate::dungeon::map::Actor;
use crate::dungeon::regions::{Links, Regions};
pub use crate::dungeon::regions::{MOST_NODES, NodeId, START};

/// The distance to a node that has not been reached.
pub const FAR: i64 = i64::MAX;

#[derive(Clone, Debug)]
pub struct Node {
    pub deed: Deed,
    /// One of its cells.
    pub cell: usize,
    /// Whether entering it alive wins: the goal, or the rim of a graph that was cut short. Nothing lies behind it.
    pub is_exit: bool,
    /// Where an object falls into several pieces, an index into [`Graph::split_objects`].
    pub split: Option<u32>,
    /// Whether it is the key that the enemy in its cell drops.
    pub is_dropped: bool,
}

pub struct Graph {
    pub nodes: Vec<Node>,
    /// The pieces of each object that has several. The first piece entered acts for all.
    pub split_objects: Vec<Vec<NodeId>>,
    /// False if the graph is only the surroundings of the start. A hero who wins must get out of them, so what that
    /// takes is a lower bound.
    pub is_whole: bool,
    links: Links,
}

impl Graph {
    /// The graph of about `most_nodes` nodes nearest the start.
    pub fn new(cells: &Cells, most_nodes: usize, effort: &mut Effort) -> Result<Self, Exhausted> {
        let owner = |cell| if cells.deed(cell) == Deed::Nothing { None } else { cells.dungeon.map.actor(cell) };
        let regions = Regions::new(cells.dungeon, owner, most_nodes, effort)?;
        let node = |id: NodeId| {
            let cell = regions.cell(id);
            let is_exit = id >= regions.rim || cell == cells.dungeon.goal;
            Node { deed: cells.deed(cell), cell, is_exit, split: None, is_dropped: false }
        };
        let mut nodes: Vec<Node> = (0..regions.count()).map(node).collect();
        let (is_whole, mut edges) = (regions.is_whole(), { regions }.edges);
        for enemy in 0..nodes.len() {
            if let (deed @ Deed::Key(_), false) = (cells.dropped(nodes[enemy].cell), nodes[enemy].is_exit) {
                edges.push([enemy as u32, nodes.len() as u32]);
                nodes.push(Node { deed, is_dropped: true, ..nodes[enemy] });
            }
        }
        let mut split_objects = mark_split_objects(cells, &mut nodes);

        let kept = without_dead_ends(&nodes, &Links::new(nodes.len(), &edges));
        let mut numbers = vec![None; nodes.len()];
        for (number, &node) in kept.iter().enumerate() {
            numbers[node] = Some(number as u32);
        }
        let renumber = |&[a, b]: &[u32; 2]| Some([numbers[a as usize]?, numbers[b as usize]?]);
        let edges: Vec<[u32; 2]> = edges.iter().filter_map(renumber).collect();
        for pieces in &mut split_objects {
            *pieces = pieces.iter().filter_map(|&piece| Some(numbers[piece]? as usize)).collect();
        }
        let nodes: Vec<Node> = kept.iter().map(|&node| nodes[node].clone()).collect();
        Ok(Self { links: Links::new(nodes.len(), &edges), nodes, split_objects, is_whole })
    }

    #[inline]
    pub fn around(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        self.links.around(node)
    }

    /// The work of looking at every node and edge once.
    pub fn size(&self) -> usize {
        self.links.size()
    }
}

fn mark_split_objects(cells: &Cells, nodes: &mut [Node]) -> Vec<Vec<NodeId>> {
    let mut objects: BTreeMap<(usize, bool), Vec<NodeId>> = BTreeMap::new();
    for (id, node) in nodes.iter().enumerate().filter(|(_, node)| node.deed != Deed::Nothing) {
        if let Some(Actor::Object(object)) = cells.dungeon.map.actor(node.cell) {
            objects.entry((object, node.is_dropped)).or_default().push(id);
        }
    }
    let split: Vec<Vec<NodeId>> = objects.into_values().filter(|pieces| pieces.len() > 1).collect();
    for (index, pieces) in split.iter().enumerate() {
        for &piece in pieces {
            nodes[piece].split = Some(index as u32);
        }
    }
    split
}

/// The nodes left when those that give nothing and lead nowhere are peeled off: an enemy in the middle of a room, an
/// empty room and then its door. Leaving such a node out of a winning order costs no health, key or way.
fn without_dead_ends(nodes: &[Node], links: &Links) -> Vec<NodeId> {
    let is_idle = |id: NodeId| {
        let node = &nodes[id];
        id != START && !node.is_exit && !node.deed.is_reward() && node.split.is_none()
    };
    let mut degrees: Vec<usize> = (0..nodes.len()).map(|node| links.around(node).count()).collect();
    let mut is_kept = vec![true; nodes.len()];
    let mut ends: Vec<NodeId> = (0..nodes.len()).filter(|&node| degrees[node] == 1 && is_idle(node)).collect();
    while let Some(end) = ends.pop() {
        is_kept[end] = false;
        for next in links.around(end) {
            degrees[next] -= 1;
            if degrees[next] == 1 && is_idle(next) {
                ends.push(next);
            }
        }
    }
    (0..nodes.len()).filter(|&node| is_kept[node]).collect()
}
