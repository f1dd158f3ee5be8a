//! From a winning order of nodes to a path that a designer can follow.
//!
//! The search picks up whatever is safe, but a designer wants to see what the win really depends on. So [`trim`] first
//! takes the needless detours out. Then [`walk`] finds the cells.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use crate::dungeon::effort::{Effort, GaveUp};
use crate::dungeon::graph::{EventSequence, MapEvent, MapEvents, MapGraph, NodeId, START, safe};
use crate::dungeon::map::Actor;
use crate::dungeon::path::{Path, PathBuilder};

/// Nodes looked at, past which the rest of the detours are left in.
const MOST_TRIMMING: usize = 5_000_000;
/// Stops replayed in all, to see whether a nearer one can be made out of turn.
const MOST_REORDERING: usize = 10_000_000;

/// The path of a winning order, without what it does not need. Gives `None` for an order that cannot be survived.
pub fn path_of(graph: &MapGraph, order: Vec<NodeId>, effort: &mut Effort) -> Result<Option<Path>, GaveUp> {
    let Some(mut order) = trim(graph, first_visits(graph, order), effort)? else { return Ok(None) };
    if graph.is_simplified() {
        return walk(graph, &order, effort).map(Some);
    }
    order.retain(|&node| graph.nodes[node].is_exit || !graph.things(node).is_empty());
    graph.path_through(&order, effort).map(Some)
}

/// An order without the nodes that the hero comes back to by one-way steps.
fn first_visits(graph: &MapGraph, mut order: Vec<NodeId>) -> Vec<NodeId> {
    let mut seen = graph.empty_set();
    order.retain(|&node| !seen.put(node) || graph.offer(node).is_some());
    order
}

/// Drops all that it can from `order`, in long runs first and single nodes last, without raising its cost.
fn trim(graph: &MapGraph, mut order: Vec<NodeId>, effort: &mut Effort) -> Result<Option<Vec<NodeId>>, GaveUp> {
    let Some(mut cost) = cost_of(graph, &order) else { return Ok(None) };
    let mut trimmer = Trimmer { graph, marks: vec![0; graph.nodes.len()], round: 0, detours: 0 };
    let mut run = order.len();
    let mut work = 0;
    while work < MOST_TRIMMING {
        let length_before = order.len();
        // Dropping a node of the main way would cut off the exit, so long runs spare them.
        let is_on_main_way = main_way(graph, &order);
        let mut end = length_before;
        while end > 0 && work < MOST_TRIMMING {
            let dropped = end.saturating_sub(run)..end;
            end = dropped.start;
            let shorter = trimmer.without(&order, dropped, |node| run > 1 && is_on_main_way[node]);
            let looked_at = order.len() + std::mem::take(&mut trimmer.detours);
            effort.spend(looked_at)?;
            work += looked_at;
            if let Some(new_cost) = cost_of(graph, &shorter)
                && new_cost <= cost
            {
                order = shorter;
                cost = new_cost;
            }
        }
        if run == 1 && order.len() == length_before {
            break;
        }
        run = run.min(order.len()).div_ceil(2);
    }
    Ok(Some(order))
}

/// Marks one chain of nodes in `order` from the start to the exit.
fn main_way(graph: &MapGraph, order: &[NodeId]) -> Vec<bool> {
    let mut places = vec![usize::MAX; graph.nodes.len()];
    for (place, &node) in order.iter().enumerate() {
        places[node] = place;
    }
    let mut is_on_way = vec![false; places.len()];
    let mut link = order.last().copied();
    while let Some(node) = link {
        is_on_way[node] = true;
        link = graph.leading_to(node).filter(|&next| places[next] < places[node]).min_by_key(|&next| places[next]);
    }
    is_on_way
}

/// The cost of an order that can be walked, if it wins.
fn cost_of(graph: &MapGraph, order: &[NodeId]) -> Option<i64> {
    if !graph.nodes[*order.last()?].is_exit {
        return None;
    }
    let mut sequence = EventSequence::new(graph.events);
    let mut has_acted = graph.empty_set_of_shared_things();
    let mut purchases = graph.no_purchases();
    for &node in order {
        if let Some(offer) = graph.offer(node) {
            if !offer.can_buy(&sequence.keys, &purchases) {
                return None;
            }
            offer.pay(&mut sequence.keys, &mut purchases);
        }
        for thing in graph.things(node) {
            if thing.is_shared && has_acted.put(thing.number as usize) {
                continue;
            }
            sequence.push(thing.event)?;
        }
    }
    sequence.cost()
}

struct Trimmer<'a> {
    graph: &'a MapGraph<'a>,
    /// The last round in which each node was kept.
    marks: Vec<u32>,
    round: u32,
    /// The nodes looked at to find ways round one-way steps.
    detours: usize,
}

impl Trimmer<'_> {
    /// The order without the nodes at the `dropped` places, except those that are spared, and without the nodes that
    /// can then no longer be reached when their turn comes.
    fn without(&mut self, order: &[NodeId], dropped: Range<usize>, is_spared: impl Fn(NodeId) -> bool) -> Vec<NodeId> {
        self.round += 1;
        let mut kept = Vec::with_capacity(order.len());
        for (place, &node) in order.iter().enumerate() {
            if dropped.contains(&place) && !is_spared(node) {
                continue;
            }
            if node == START || kept.last().is_some_and(|&last| self.can_walk(last, node)) {
                self.marks[node] = self.round;
                kept.push(node);
            }
        }
        kept
    }

    /// Whether a hero can walk between two nodes over those that are kept so far, or with one-way steps over bare
    /// floor.
    #[inline]
    fn can_walk(&mut self, from: NodeId, to: NodeId) -> bool {
        let graph = self.graph;
        if !graph.is_directed() {
            return graph.around(to).any(|next| self.marks[next] == self.round);
        }
        if graph.around(from).any(|next| next == to) {
            return true;
        }
        let ahead = graph.flood([from], |node| self.marks[node] == self.round || graph.things(node).is_empty());
        self.detours += ahead.count_ones(..) + graph.nodes.len() / 64;
        graph.leading_to(to).any(|before| ahead[before])
    }
}

/// Every cell walked by a hero who enters the nodes of a winning `order` on a simplified graph.
///
/// The hero walks to the nearest stop that can be made next at no cost in health, by the shortest way over cells that
/// do no harm. Taking a near fight out of turn can spare a long way back, or lead astray, so both are tried.
fn walk(graph: &MapGraph, order: &[NodeId], effort: &mut Effort) -> Result<Path, GaveUp> {
    let cautious = Itinerary::new(graph, order).walk(MapEvent::is_reward, effort)?;
    let bold = Itinerary::new(graph, order).walk(|_| true, effort)?;
    Ok(if bold.len() < cautious.len() { bold } else { cautious })
}

/// Something that is to act on the hero.
struct Stop<'a> {
    actor: Actor,
    event: MapEvent,
    dropped: &'a [MapEvent],
}

/// What acts on the hero before the goal, in order.
struct Itinerary<'a> {
    events: &'a MapEvents<'a>,
    stops: Vec<Stop<'a>>,
    /// The place of each stop.
    places: HashMap<Actor, usize>,
    /// How many stops have been made.
    made: usize,
    /// The cell of the goal in which the order ends.
    goal: usize,
    /// What that then does.
    goal_event: MapEvent,
    /// The cost of the stops in their first order.
    first_cost: Option<i64>,
}

impl<'a> Itinerary<'a> {
    fn new(graph: &MapGraph<'a>, order: &[NodeId]) -> Self {
        let events = graph.events;
        let map = &events.dungeon.map;
        let mut itinerary = Self {
            events,
            stops: Vec::new(),
            places: HashMap::new(),
            made: 0,
            goal_event: MapEvent::Nothing,
            goal: graph.nodes[order[order.len() - 1]].cell,
            first_cost: None,
        };
        for node in order.iter().map(|&node| &graph.nodes[node]) {
            let Some(actor) = map.actor(node.cell) else { continue };
            if node.event == MapEvent::Nothing || itinerary.places.contains_key(&actor) {
                continue;
            }
            if node.is_exit {
                itinerary.goal_event = node.event;
            } else {
                let dropped = events.dropped_by(map.cell(node.cell));
                itinerary.places.insert(actor, itinerary.stops.len());
                itinerary.stops.push(Stop { actor, event: node.event, dropped });
            }
        }
        itinerary.first_cost = itinerary.cost();
        itinerary
    }

    /// A stop whose event `may_come_early` is made out of turn if it is nearer, and if that costs no more.
    fn walk(mut self, may_come_early: fn(MapEvent) -> bool, effort: &mut Effort) -> Result<Path, GaveUp> {
        let events = self.events;
        let dungeon = events.dungeon;
        let mut spent: HashSet<Actor> = dungeon.map.actor(dungeon.start).into_iter().collect();
        let mut path = PathBuilder::new(dungeon);
        let most_tries = MOST_REORDERING / self.stops.len().max(1).pow(2);
        while self.made < self.stops.len() {
            if !spent.contains(&self.stops[self.made].actor) {
                let mut tries = 0;
                let is_next_stop = |cell| match self.place_ahead(cell) {
                    Some(place) if place == self.made => true,
                    Some(place) if tries < most_tries && may_come_early(self.stops[place].event) => {
                        tries += 1;
                        self.bring_forward(place)
                    }
                    _ => false,
                };
                let leg = path.go_to(is_next_stop, |cell| can_cross(events, &spent, cell), effort)?;
                spent.extend(leg.iter().filter_map(|&cell| dungeon.map.actor(cell)));
                effort.spend(tries * self.stops.len())?;
            }
            self.made += 1;
        }
        if dungeon.start != self.goal {
            path.go_to(|cell| cell == self.goal, |cell| can_cross(events, &spent, cell), effort)?;
        }
        Ok(path.into_path())
    }

    fn cost(&self) -> Option<i64> {
        let mut sequence = EventSequence::new(self.events);
        for stop in &self.stops {
            sequence.push(stop.event)?;
            for &key in stop.dropped {
                sequence.push(key)?;
            }
        }
        sequence.push(self.goal_event)?;
        sequence.cost()
    }

    /// The place of the stop that can be made in a cell, unless it has been made. None can be made in the goal.
    fn place_ahead(&self, cell: usize) -> Option<usize> {
        let dungeon = self.events.dungeon;
        let place = *self.places.get(&dungeon.map.actor(cell)?)?;
        (place >= self.made && !dungeon.is_goal(cell)).then_some(place)
    }

    /// Makes the stop at `place` the next one, if the hero then wins at no more cost.
    fn bring_forward(&mut self, place: usize) -> bool {
        self.stops[self.made..=place].rotate_right(1);
        let still_wins = self.cost().is_some_and(|cost| Some(cost) <= self.first_cost);
        if still_wins {
            for moved in self.made..=place {
                self.places.insert(self.stops[moved].actor, moved);
            }
        } else {
            self.stops[self.made..=place].rotate_left(1);
        }
        still_wins
    }
}

fn can_cross(events: &MapEvents, spent: &HashSet<Actor>, cell: usize) -> bool {
    let dungeon = events.dungeon;
    let is_spent = || dungeon.map.actor(cell).is_some_and(|actor| spent.contains(&actor));
    !dungeon.is_goal(cell) && (safe::in_any_position(events, events.in_cell(cell)) || is_spent())
}
