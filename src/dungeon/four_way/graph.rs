//! The map as a graph. Walking over floor and over cells that have acted is free, so a whole stretch of floor is one
//! node, and so is each enemy, potion, key and door. Only the order in which nodes are first entered matters.

use std::collections::BTreeMap;

use super::cells::{Cells, Deed};
use super::effort::{Effort, Exhausted};
use crate::dungeon::level::Actor;

/// Nodes in the largest graph.
pub const MOST_NODES: usize = 1 << 20;
/// Cells that a graph may cover. Building it takes 8 bytes for each.
const MOST_CELLS: usize = 25_000_000;

/// An index into [`Graph::nodes`].
pub type NodeId = usize;

/// The distance to a node that has not been reached.
pub const FAR: i64 = i64::MAX;

/// The node of the start.
pub const START: NodeId = 0;

#[derive(Clone, Debug)]
pub struct Node {
    pub deed: Deed,
    /// One of its cells.
    pub cell: usize,
    /// Whether entering it alive wins: the goal, or the rim of a graph that was cut short. Nothing lies behind it.
    pub is_exit: bool,
    /// Where an object falls into several pieces, an index into [`Graph::split_objects`].
    pub split: Option<u32>,
}

pub struct Graph {
    pub nodes: Vec<Node>,
    /// The pieces of each object that has several. The first piece entered acts for all.
    pub split_objects: Vec<Vec<NodeId>>,
    pub colours: usize,
    /// False if the graph is only the surroundings of the start. A hero who wins must get out of them, so what that
    /// takes is a lower bound.
    pub is_whole: bool,
    links: Links,
}

impl Graph {
    /// The graph of about `most_nodes` nodes nearest the start.
    pub fn new(cells: &Cells, most_nodes: usize, effort: &mut Effort) -> Result<Self, Exhausted> {
        let mut regions = Regions::new(cells);
        let (edges, is_whole) = regions.explore(most_nodes, effort)?;
        let mut nodes = regions.into_nodes();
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
        Ok(Self { links: Links::new(nodes.len(), &edges), nodes, split_objects, colours: cells.colours, is_whole })
    }

    #[inline]
    pub fn around(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        self.links.around(node)
    }

    /// The work of looking at every node and edge once.
    pub fn size(&self) -> usize {
        self.nodes.len() + self.links.targets.len() / 2
    }
}

/// Each node's neighbours, in one array.
struct Links {
    starts: Vec<u32>,
    targets: Vec<u32>,
}

impl Links {
    fn new(nodes: usize, edges: &[[u32; 2]]) -> Self {
        let mut starts = vec![0; nodes + 1];
        for &end in edges.as_flattened() {
            starts[end as usize] += 1;
        }
        for node in 0..nodes {
            starts[node + 1] += starts[node];
        }
        let mut targets = vec![0; edges.len() * 2];
        for (from, to) in edges.iter().rev().flat_map(|&[a, b]| [(a, b), (b, a)]) {
            starts[from as usize] -= 1;
            targets[starts[from as usize] as usize] = to;
        }
        Self { starts, targets }
    }

    #[inline]
    fn around(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        self.targets[self.starts[node] as usize..self.starts[node + 1] as usize].iter().map(|&next| next as usize)
    }
}

/// The cells of each node found so far.
struct Regions<'a> {
    cells: &'a Cells<'a>,
    /// For each cell, its node plus 1, or 0.
    labels: Vec<u32>,
    members: Vec<u32>,
    /// Where each node's members end.
    ends: Vec<usize>,
    nodes: Vec<Node>,
}

impl<'a> Regions<'a> {
    fn new(cells: &'a Cells<'a>) -> Self {
        Self { cells, labels: vec![0; cells.count()], members: Vec::new(), ends: vec![0], nodes: Vec::new() }
    }

    fn into_nodes(self) -> Vec<Node> {
        self.nodes
    }

    /// Finds nodes breadth first. Gives the edges, and whether every node was found.
    fn explore(&mut self, most_nodes: usize, effort: &mut Effort) -> Result<(Vec<[u32; 2]>, bool), Exhausted> {
        self.node_at(self.cells.dungeon.start, effort)?;
        let mut edges = Vec::new();
        let mut node = START;
        while node < self.nodes.len() && self.nodes.len() < most_nodes {
            let mut neighbours = Vec::new();
            let members = if self.nodes[node].is_exit { 0..0 } else { self.ends[node]..self.ends[node + 1] };
            for member in members {
                effort.spend(1)?;
                for (cell, _) in self.cells.around(self.members[member] as usize) {
                    let next = self.node_at(cell, effort)?;
                    // An earlier node has listed this edge already, unless it is the goal.
                    if next > node || self.nodes[next].is_exit {
                        neighbours.push(next as u32);
                    }
                }
                if self.nodes.len() > MOST_NODES * 2 {
                    return Err(Exhausted);
                }
            }
            neighbours.sort_unstable();
            neighbours.dedup();
            edges.extend(neighbours.into_iter().map(|next| [node as u32, next]));
            node += 1;
        }
        self.nodes[node..].iter_mut().for_each(|rim| rim.is_exit = true);
        Ok((edges, node == self.nodes.len()))
    }

    /// The node of a cell, which is made if the cell is new.
    fn node_at(&mut self, cell: usize, effort: &mut Effort) -> Result<NodeId, Exhausted> {
        if self.labels[cell] == 0 {
            let (cells, goal) = (self.cells, self.cells.dungeon.goal);
            let owner = |cell| if cells.deed(cell) == Deed::Nothing { None } else { cells.dungeon.map.actor(cell) };
            self.nodes.push(Node { deed: cells.deed(cell), cell, is_exit: cell == goal, split: None });
            let (label, own) = (self.nodes.len() as u32, owner(cell));
            let mut member = self.members.len();
            self.members.push(cell as u32);
            self.labels[cell] = label;
            while member < self.members.len() && cell != goal && !matches!(own, Some(Actor::Cell(_))) {
                effort.spend(1)?;
                if self.members.len() > MOST_CELLS {
                    return Err(Exhausted);
                }
                for (next, _) in cells.around(self.members[member] as usize) {
                    if self.labels[next] == 0 && next != goal && owner(next) == own {
                        self.labels[next] = label;
                        self.members.push(next as u32);
                    }
                }
                member += 1;
            }
            self.ends.push(self.members.len());
        }
        Ok(self.labels[cell] as usize - 1)
    }
}

fn mark_split_objects(cells: &Cells, nodes: &mut [Node]) -> Vec<Vec<NodeId>> {
    let mut objects: BTreeMap<usize, Vec<NodeId>> = BTreeMap::new();
    for (id, node) in nodes.iter().enumerate().filter(|(_, node)| node.deed != Deed::Nothing) {
        if let Some(Actor::Object(object)) = cells.dungeon.map.actor(node.cell) {
            objects.entry(object).or_default().push(id);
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
