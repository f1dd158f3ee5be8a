//! From an order of nodes back to cells. The hero walks to the nearest stop that can be made next at no cost in health,
//! by the shortest way over cells that do nothing or no harm.

use std::collections::{HashMap, HashSet};

use super::cells::{Cells, Deed};
use super::effort::{Effort, Exhausted};
use super::graph::{Graph, NodeId};
use crate::dungeon::MaxHealth;
use crate::dungeon::level::Actor;

/// Cells in a path, past which it is given up for the memory that it takes.
pub const LONGEST_PATH: usize = 1 << 23;
/// Stops replayed in all, to see whether a nearer one can be made out of turn.
const MOST_WORK: usize = 10_000_000;

/// Every cell walked by a hero who enters the nodes of a winning `order`.
pub fn walk(cells: &Cells, graph: &Graph, order: &[NodeId], effort: &mut Effort) -> Result<Vec<usize>, Exhausted> {
    // Taking a near fight out of turn can spare a long way back, or lead astray.
    let cautious = tour(cells, Plan::new(cells, graph, order), Deed::is_reward, effort)?;
    let bold = tour(cells, Plan::new(cells, graph, order), |_| true, effort)?;
    Ok(if bold.len() < cautious.len() { bold } else { cautious })
}

fn tour(
    cells: &Cells,
    mut plan: Plan,
    may_come_early: fn(Deed) -> bool,
    effort: &mut Effort,
) -> Result<Vec<usize>, Exhausted> {
    let dungeon = cells.dungeon;
    let spent = dungeon.map.actor(dungeon.start).into_iter().collect();
    let mut walker = Walker { cells, path: vec![dungeon.start], spent, ways: vec![0; cells.count()] };
    let tries_a_leg = MOST_WORK / plan.stops.len().max(1).pow(2);
    while plan.made < plan.stops.len() {
        if !walker.spent.contains(&plan.stops[plan.made].0) {
            let mut tries = 0;
            let is_next = |cell| match dungeon.map.actor(cell).and_then(|actor| plan.place_ahead(actor)) {
                Some(place) if cell != dungeon.goal && place == plan.made => true,
                Some(place) if cell != dungeon.goal && tries < tries_a_leg && may_come_early(plan.stops[place].1) => {
                    tries += 1;
                    plan.bring_forward(place)
                }
                _ => false,
            };
            walker.go_to(is_next, effort)?;
            effort.spend(tries * plan.stops.len())?;
        }
        plan.made += 1;
    }
    if dungeon.start != dungeon.goal {
        walker.go_to(|cell| cell == dungeon.goal, effort)?;
    }
    Ok(walker.path)
}

/// What acts on the hero before the goal, in order.
struct Plan<'a> {
    cells: &'a Cells<'a>,
    stops: Vec<(Actor, Deed)>,
    places: HashMap<Actor, usize>,
    made: usize,
    /// What the goal then does.
    last: Deed,
    health: Option<i64>,
}

impl<'a> Plan<'a> {
    fn new(cells: &'a Cells<'a>, graph: &Graph, order: &[NodeId]) -> Self {
        let mut plan =
            Self { cells, stops: Vec::new(), places: HashMap::new(), made: 0, last: Deed::Nothing, health: None };
        for node in order.iter().map(|&node| &graph.nodes[node]).filter(|node| node.deed != Deed::Nothing) {
            match cells.dungeon.map.actor(node.cell).filter(|actor| !plan.places.contains_key(actor)) {
                Some(_) if node.is_exit => plan.last = node.deed,
                Some(actor) => {
                    plan.places.insert(actor, plan.stops.len());
                    plan.stops.push((actor, node.deed));
                }
                None => {}
            }
        }
        plan.health = plan.least_health();
        plan
    }

    fn least_health(&self) -> Option<i64> {
        self.cells.least_health(self.stops.iter().map(|stop| stop.1).chain([self.last]))
    }

    fn place_ahead(&self, actor: Actor) -> Option<usize> {
        self.places.get(&actor).copied().filter(|&place| place >= self.made)
    }

    /// Makes the stop at `place` the next one, if the plan then wins with no more health.
    fn bring_forward(&mut self, place: usize) -> bool {
        self.stops[self.made..=place].rotate_right(1);
        let still_wins = self.least_health().is_some_and(|health| Some(health) <= self.health);
        if still_wins {
            self.places.extend((self.made..=place).map(|place| (self.stops[place].0, place)));
        } else {
            self.stops[self.made..=place].rotate_left(1);
        }
        still_wins
    }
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

    /// Walks to the nearest target. There must be one within reach.
    fn go_to(&mut self, mut is_target: impl FnMut(usize) -> bool, effort: &mut Effort) -> Result<(), Exhausted> {
        let (from, walked) = (self.path[self.path.len() - 1], self.path.len());
        let mut seen = vec![from as u32];
        self.ways[from] = 1;
        let mut head = 0;
        let mut cell = loop {
            effort.spend(1)?;
            let cell = seen[head] as usize;
            if head > 0 && is_target(cell) {
                break cell;
            }
            if self.is_harmless(cell) {
                for (next, way) in self.cells.around(cell) {
                    if self.ways[next] == 0 {
                        self.ways[next] = way;
                        seen.push(next as u32);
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
