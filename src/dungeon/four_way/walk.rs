//! From an order of nodes back to cells. The hero walks to the nearest stop that can be made next at no cost in health,
//! by the shortest way over cells that do nothing or no harm.

use std::collections::{HashMap, HashSet};

use super::graph::{Graph, NodeId};
use crate::dungeon::MaxHealth;
use crate::dungeon::cells::{Cells, Deed};
use crate::dungeon::effort::{Effort, Exhausted};
use crate::dungeon::map::Actor;
use crate::dungeon::trail::Trail;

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
    let mut spent: HashSet<Actor> = dungeon.map.actor(dungeon.start).into_iter().collect();
    let mut trail = Trail::new(dungeon);
    let tries_a_leg = MOST_WORK / plan.stops.len().max(1).pow(2);
    while plan.made < plan.stops.len() {
        if !spent.contains(&plan.stops[plan.made].0) {
            let mut tries = 0;
            let is_next = |cell| match dungeon.map.actor(cell).and_then(|actor| plan.place_ahead(actor)) {
                Some(place) if cell != dungeon.goal && place == plan.made => true,
                Some(place)
                    if cell != dungeon.goal && tries < tries_a_leg && may_come_early(plan.stops[place].1[0]) =>
                {
                    tries += 1;
                    plan.bring_forward(place)
                }
                _ => false,
            };
            let leg = trail.go_to(is_next, |cell| is_harmless(cells, &spent, cell), effort)?;
            spent.extend(leg.iter().filter_map(|&cell| dungeon.map.actor(cell)));
            effort.spend(tries * plan.stops.len())?;
        }
        plan.made += 1;
    }
    if dungeon.start != dungeon.goal {
        trail.go_to(|cell| cell == dungeon.goal, |cell| is_harmless(cells, &spent, cell), effort)?;
    }
    Ok(trail.path)
}

/// What acts on the hero before the goal, in order.
struct Plan<'a> {
    cells: &'a Cells<'a>,
    stops: Vec<(Actor, [Deed; 2])>,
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
                    plan.stops.push((actor, [node.deed, cells.dropped(node.cell)]));
                }
                None => {}
            }
        }
        plan.health = plan.least_health();
        plan
    }

    fn least_health(&self) -> Option<i64> {
        self.cells.least_health(self.stops.iter().flat_map(|stop| stop.1).chain([self.last]))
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

fn is_harmless(cells: &Cells, spent: &HashSet<Actor>, cell: usize) -> bool {
    let dungeon = cells.dungeon;
    match cells.deed(cell) {
        _ if cell == dungeon.goal => false,
        Deed::Nothing | Deed::Key(_) | Deed::MasterKey(_) => true,
        Deed::Potion(_) if dungeon.max_health == MaxHealth::Unlimited => true,
        Deed::Gain(_) if !cells.gains_may_hurt() => true,
        _ => dungeon.map.actor(cell).is_some_and(|actor| spent.contains(&actor)),
    }
}
