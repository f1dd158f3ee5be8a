//! The shape of the graph: which cells make up each node, and which nodes touch.

use super::{MOST_NODES, NodeId, START};
use crate::dungeon::Dungeon;
use crate::dungeon::effort::{Effort, GaveUp};

/// Cells that a graph may cover. Building it takes 8 bytes for each.
const MOST_CELLS: usize = 25_000_000;

/// Each node's neighbours, in one array.
pub struct Adjacency {
    /// Where each node's neighbours begin in `targets`.
    starts: Vec<u32>,
    targets: Vec<u32>,
}

impl Adjacency {
    /// Each edge leads both ways. A node's neighbours are in the order of its edges.
    pub fn new(nodes: usize, edges: &[[u32; 2]]) -> Self {
        Self::directed(nodes, &edges.iter().flat_map(|&[one, other]| [[one, other], [other, one]]))
    }

    /// Each edge leads from its first node to its second.
    pub fn directed(nodes: usize, edges: &(impl DoubleEndedIterator<Item = [u32; 2]> + Clone)) -> Self {
        let mut starts = vec![0; nodes + 1];
        for [from, _] in edges.clone() {
            starts[from as usize] += 1;
        }
        for node in 0..nodes {
            starts[node + 1] += starts[node];
        }
        // Each start is now the end of its node's part, and falls into place as that part is filled from the back.
        let mut targets = vec![0; starts[nodes] as usize];
        for [from, to] in edges.clone().rev() {
            starts[from as usize] -= 1;
            targets[starts[from as usize] as usize] = to;
        }
        Self { starts, targets }
    }

    #[inline]
    pub fn around(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        self.targets[self.starts[node] as usize..self.starts[node + 1] as usize].iter().map(|&next| next as usize)
    }

    /// The number of nodes and edges.
    pub fn size(&self) -> usize {
        self.starts.len() - 1 + self.targets.len() / 2
    }
}

/// The map cut into stretches of like cells. The hero can walk from any cell of one to any other. A goal is a region of
/// its own, and nothing lies behind it.
pub struct Regions {
    /// For each cell, its region plus 1, or 0 if it is in none.
    pub labels: Vec<u32>,
    /// The cells of all regions, one region after another.
    members: Vec<u32>,
    /// Where each region begins in `members`, and last where they all end.
    starts: Vec<usize>,
    /// On a map with one-way steps each leads from its first region to its second. On any other, each leads both ways.
    pub edges: Vec<[u32; 2]>,
    /// The first region whose neighbours were not looked for. Those from it on are the rim of a map that was cut short.
    pub rim: NodeId,
}

impl Regions {
    /// About `most_nodes` regions nearest the start. Neighbouring cells with the same `owner` share one.
    pub fn new<T: PartialEq>(
        dungeon: &Dungeon,
        owner: impl Fn(usize) -> T,
        most_nodes: usize,
        effort: &mut Effort,
    ) -> Result<Self, GaveUp> {
        let labels = vec![0; dungeon.map.cells.len()];
        let mut regions = Self { labels, members: Vec::new(), starts: vec![0], edges: Vec::new(), rim: START };
        regions.add(dungeon, &owner, dungeon.start, effort)?;
        let mut neighbours = Vec::new();
        while regions.rim < regions.count() && regions.count() < most_nodes {
            let node = regions.rim;
            if !dungeon.is_goal(regions.first_cell(node)) {
                regions.find_neighbours(dungeon, &owner, node, &mut neighbours, effort)?;
            }
            neighbours.sort_unstable();
            neighbours.dedup();
            regions.edges.extend(neighbours.drain(..).map(|next| [node as u32, next]));
            regions.rim += 1;
        }
        Ok(regions)
    }

    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn first_cell(&self, node: NodeId) -> usize {
        self.members[self.starts[node]] as usize
    }

    /// Adds the regions around `node` that are new, and lists the neighbours to which it has no edge yet.
    fn find_neighbours<T: PartialEq>(
        &mut self,
        dungeon: &Dungeon,
        owner: &impl Fn(usize) -> T,
        node: NodeId,
        neighbours: &mut Vec<u32>,
        effort: &mut Effort,
    ) -> Result<(), GaveUp> {
        let is_directed = dungeon.map.has_one_way_steps();
        for member in self.starts[node]..self.starts[node + 1] {
            effort.spend(1)?;
            for (cell, _) in dungeon.map.around(self.members[member] as usize) {
                let next = match self.labels[cell] {
                    0 => self.add(dungeon, owner, cell, effort)?,
                    label => label as usize - 1,
                };
                // An earlier region has listed this edge already, unless it is a goal or edges lead only one way.
                if next > node || (next < node && (is_directed || dungeon.is_goal(cell))) {
                    neighbours.push(next as u32);
                }
            }
            if self.count() > MOST_NODES * 2 {
                return Err(GaveUp::TooLarge);
            }
        }
        Ok(())
    }

    /// Floods a new region from `cell`.
    fn add<T: PartialEq>(
        &mut self,
        dungeon: &Dungeon,
        owner: &impl Fn(usize) -> T,
        cell: usize,
        effort: &mut Effort,
    ) -> Result<NodeId, GaveUp> {
        let node = self.count();
        let own = owner(cell);
        let mut member = self.members.len();
        self.members.push(cell as u32);
        self.labels[cell] = node as u32 + 1;
        let map = &dungeon.map;
        let is_directed = map.has_one_way_steps();
        let is_goal = dungeon.is_goal(cell);
        while member < self.members.len() && !is_goal {
            effort.spend(1)?;
            if self.members.len() > MOST_CELLS {
                return Err(GaveUp::TooLarge);
            }
            let from = self.members[member] as usize;
            for (next, _) in map.around(from) {
                let leads_back = || !is_directed || map.around(next).any(|(back, _)| back == from);
                if self.labels[next] == 0 && !dungeon.is_goal(next) && owner(next) == own && leads_back() {
                    self.labels[next] = node as u32 + 1;
                    self.members.push(next as u32);
                }
            }
            member += 1;
        }
        self.starts.push(self.members.len());
        Ok(node)
    }
}
