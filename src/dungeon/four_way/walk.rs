//! From an order of nodes back to cells: the shortest walk to each in turn, over cells that do nothing or no harm.

use std::collections::HashSet;

use super::cells::{Cells, Deed};
use super::effort::{Effort, Exhausted};
use super::graph::{Graph, NodeId};
use crate::dungeon::MaxHealth;
use crate::dungeon::level::Actor;

/// Cells in a path, past which it is given up for the memory that it takes.
pub const LONGEST_PATH: usize = 1 << 23;

/// Every cell walked by a hero who enters the nodes of a winning `order`.
pub fn walk(cells: &Cells, graph: &Graph, order: &[NodeId], effort: &mut Effort) -> Result<Vec<usize>, Exhausted> {
    let dungeon = cells.dungeon;
    let spent = dungeon.map.actor(dungeon.start).into_iter().collect();
    let mut walker = Walker { cells, path: vec![dungeon.start], spent, ways: vec![0; cells.count()] };
    let nodes = order.iter().map(|&node| &graph.nodes[node]);
    let stops: Vec<_> = nodes.filter(|node| node.deed != Deed::Nothing && !node.is_exit).collect();
    // Rewards in a row add up to the same in any order, also under a cap, so the nearest is taken first.
    for run in stops.chunk_by(|a, b| a.deed.is_reward() && b.deed.is_reward()) {
        let actors = run.iter().filter_map(|node| dungeon.map.actor(node.cell));
        let mut wanted: HashSet<Actor> = actors.filter(|actor| !walker.spent.contains(actor)).collect();
        while !wanted.is_empty() {
            let walked = walker.path.len();
            let is_wanted = |cell| dungeon.map.actor(cell).is_some_and(|actor| wanted.contains(&actor));
            walker.go_to(|cell| cell != dungeon.goal && is_wanted(cell), effort)?;
            for actor in walker.path[walked..].iter().filter_map(|&cell| dungeon.map.actor(cell)) {
                wanted.remove(&actor);
            }
        }
    }
    if dungeon.start != dungeon.goal {
        walker.go_to(|cell| cell == dungeon.goal, effort)?;
    }
    Ok(walker.path)
}

struct Walker<'a> {
    cells: &'a Cells<'a>,
    path: Vec<usize>,
    spent: HashSet<Actor>,
    /// During one leg, the way by which each cell was reached, or 0.
    ways: Vec<u8>,
}

impl Walker<'_> {
    fn is_harmless(&self, cell: usize) -> bool {
        let dungeon = self.cells.dungeon;
        match self.cells.deed(cell) {
            _ if cell == dungeon.goal => false,
            Deed::Nothing | Deed::Key(_) => true,
            Deed::Potion(_) if dungeon.max_health == MaxHealth::Unlimited => true,
            _ => dungeon.map.actor(cell).is_some_and(|actor| self.spent.contains(&actor)),
        }
    }

    /// Walks to the nearest target.
    fn go_to(&mut self, is_target: impl Fn(usize) -> bool, effort: &mut Effort) -> Result<(), Exhausted> {
        let (from, walked) = (self.path[self.path.len() - 1], self.path.len());
        let mut seen = vec![from as u32];
        self.ways[from] = 1;
        let mut head = 0;
        let mut cell = 'search: loop {
            effort.spend(1)?;
            for (next, way) in self.cells.around(seen[head] as usize) {
                if self.ways[next] == 0 && (is_target(next) || self.is_harmless(next)) {
                    self.ways[next] = way;
                    seen.push(next as u32);
                    if is_target(next) {
                        break 'search next;
                    }
                }
            }
            head += 1;
        };
        while cell != from {
            self.path.push(cell);
            self.spent.extend(self.cells.dungeon.map.actor(cell));
            cell = self.cells.before(cell, self.ways[cell]);
        }
        self.path[walked..].reverse();
        for cell in seen {
            self.ways[cell as usize] = 0;
        }
        if self.path.len() > LONGEST_PATH { Err(Exhausted) } else { Ok(()) }
    }
}
