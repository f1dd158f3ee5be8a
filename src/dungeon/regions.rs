//! A map as a graph, in which each stretch of like cells is one node.

use super::Dungeon;
use super::effort::{Effort, Exhausted};

/// Nodes in the largest graph.
pub const MOST_NODES: usize = 1 << 20;
/// Cells that a graph may cover. Building it takes 8 bytes for each.
const MOST_CELLS: usize = 25_000_000;

/// Nodes are numbered outwards from the start.
pub type NodeId = usize;

/// The node of the start.
pub const START: NodeId = 0;

/// Each node's neighbours, in one array.
pub struct Links {
    starts: Vec<u32>,
    targets: Vec<u32>,
}

impl Links {
    pub fn new(nodes: usize, edges: &[[u32; 2]]) -> Self {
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
    pub fn around(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        self.targets[self.starts[node] as usize..self.starts[node + 1] as usize].iter().map(|&next| next as usize)
    }

    /// The work of looking at every node and edge once.
    pub fn size(&self) -> usize {
        self.starts.len() - 1 + self.targets.len() / 2
    }
}

/// The goal is a node of its own, and nothing lies behind it.
pub struct Regions {
    /// For each cell, its node plus 1, or 0.
    labels: Vec<u32>,
    members: Vec<u32>,
    /// Where each node's members end.
    ends: Vec<usize>,
    pub edges: Vec<[u32; 2]>,
    /// The nodes from this one on are the rim of a graph that was cut short.
    pub rim: NodeId,
}

impl Regions {
    /// About `most_nodes` nodes nearest the start. Neighbouring cells with the same `owner` share one.
    pub fn new<T: PartialEq>(
        dungeon: &Dungeon,
        owner: impl Fn(usize) -> T,
        most_nodes: usize,
        effort: &mut Effort,
    ) -> Result<Self, Exhausted> {
        let labels = vec![0; dungeon.map.cells.len()];
        let mut regions = Self { labels, members: Vec::new(), ends: vec![0], edges: Vec::new(), rim: START };
        regions.add(dungeon, &owner, dungeon.start, effort)?;
        let mut neighbours = Vec::new();
        while regions.rim < regions.count() && regions.count() < most_nodes {
            let node = regions.rim;
            let members =
                if regions.cell(node) == dungeon.goal { 0..0 } else { regions.ends[node]..regions.ends[node + 1] };
            for member in members {
                effort.spend(1)?;
                for (cell, _) in dungeon.map.around(regions.members[member] as usize) {
                    let next = regions.node(cell).map_or_else(|| regions.add(dungeon, &owner, cell, effort), Ok)?;
                    // An earlier node has listed this edge already, unless it is the goal.
                    if next > node || cell == dungeon.goal {
                        neighbours.push(next as u32);
                    }
                }
                if regions.count() > MOST_NODES * 2 {
                    return Err(Exhausted);
                }
            }
            neighbours.sort_unstable();
            neighbours.dedup();
            regions.edges.extend(neighbours.drain(..).map(|next| [node as u32, next]));
            regions.rim += 1;
        }
        Ok(regions)
    }

    pub fn count(&self) -> usize {
        self.ends.len() - 1
    }

    pub fn is_whole(&self) -> bool {
        self.rim == self.count()
    }

    /// The first cell of a node.
    pub fn cell(&self, node: NodeId) -> usize {
        self.members[self.ends[node]] as usize
    }

    pub fn node(&self, cell: usize) -> Option<NodeId> {
        (self.labels[cell] as usize).checked_sub(1)
    }

    fn add<T: PartialEq>(
        &mut self,
        dungeon: &Dungeon,
        owner: &impl Fn(usize) -> T,
        cell: usize,
        effort: &mut Effort,
    ) -> Result<NodeId, Exhausted> {
        let (node, own, mut member) = (self.count(), owner(cell), self.members.len());
        self.members.push(cell as u32);
        self.labels[cell] = node as u32 + 1;
        while member < self.members.len() && cell != dungeon.goal {
            effort.spend(1)?;
            if self.members.len() > MOST_CELLS {
                return Err(Exhausted);
            }
            for (next, _) in dungeon.map.around(self.members[member] as usize) {
                if self.labels[next] == 0 && next != dungeon.goal && owner(next) == own {
                    self.labels[next] = node as u32 + 1;
                    self.members.push(next as u32);
                }
            }
            member += 1;
        }
        self.ends.push(self.members.len());
        Ok(node)
    }
}
