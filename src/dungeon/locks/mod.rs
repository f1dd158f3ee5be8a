//! Keys, doors, purchases and one-way steps, for a hero who cannot be hurt and whom no enemy can stop.
//!
//! - `reach` asks whether some order of doors leads to a place.
//! - `strand` asks whether some order leaves the hero with no way to the goal.
//!
//! Each question gets a fixed amount of work, so it has the same answer on every machine unless it is stopped.

mod reach;
mod strand;

use std::collections::HashSet;

use super::effort::{Effort, GaveUp, unless_too_large};
use super::graph::{Detail, DoorFacts, Exploration, GraphPosition, MapEvents, MapGraph, NodeId, safe};
use super::{Cell, Dungeon};
use crate::result::outcome::{ChoiceKind, SoftLock};
use crate::support::budget::{Budget, Stopped};

/// The work that each question gets.
const WORK: u64 = 40_000_000;

/// One choice on the way to being stranded, and the cell in which it is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Choice {
    pub cell: usize,
    pub kind: ChoiceKind,
}

/// Every node that is entered on some way to a goal, if there is one. The graph must be that of an unhurt hero.
pub fn way_to_a_goal(
    graph: &MapGraph,
    budget: &Budget<'_>,
    effort: &mut Effort,
) -> Result<Option<Vec<NodeId>>, GaveUp> {
    if !graph.is_whole {
        return Err(GaveUp::TooLarge);
    }
    let doors = DoorFacts::new(graph, budget)?;
    let way = reach::find_way(&doors, Exploration::new(graph), &graph.goals, |_| (), effort)?;
    Ok(way.map(|way| reach::in_full(&doors, &way)))
}

/// Answers a `question` about the doors of a dungeon, unless the map is too large or the question too hard.
fn ask<T>(
    dungeon: &Dungeon,
    budget: &Budget<'_>,
    question: impl FnOnce(&DoorFacts) -> Result<T, GaveUp>,
) -> Result<Option<T>, Stopped> {
    let unhurt = dungeon.unhurt();
    let events = MapEvents::new(&unhurt);
    let Some(graph) = unless_too_large(MapGraph::whole(&events, Detail::Events, budget))? else { return Ok(None) };
    let doors = DoorFacts::new(&graph, budget)?;
    unless_too_large(question(&doors))
}

pub fn soft_lock(dungeon: &Dungeon, budget: &Budget<'_>) -> Result<SoftLock, Stopped> {
    let found = ask(dungeon, budget, |doors| strand::find_dead_end(doors, &mut Effort::at_most(WORK, budget)))?;
    Ok(match found {
        Some(Some(_)) => SoftLock::Yes,
        Some(None) => SoftLock::No,
        None => SoftLock::Unknown,
    })
}

/// The choices after which no goal can be reached, in order and with as few as can be found. Before the
/// last of them it still can, unless that was too hard to tell.
pub fn fatal_order(dungeon: &Dungeon, budget: &Budget<'_>) -> Result<Option<Vec<Choice>>, Stopped> {
    let choices = ask(dungeon, budget, |doors| {
        let Some(mut order) = strand::find_dead_end(doors, &mut Effort::at_most(WORK, budget))? else {
            return Ok(None);
        };
        shorten_fatal_order(doors, &mut order, &mut Effort::at_most(WORK, budget))?;
        let mut choices = Vec::new();
        make_in_order(doors, &order, |position, node| choices.extend(describe(doors.graph, position, node)));
        Ok(Some(choices))
    })?;
    Ok(choices.flatten())
}

/// What sort of choice it is to enter a node of the frontier. Stepping off one-way floor is none.
fn describe(graph: &MapGraph, position: &GraphPosition, node: NodeId) -> Option<Choice> {
    let cell = graph.nodes[node].cell;
    let kind = if let Some(offer) = graph.offer(node) {
        ChoiceKind::Purchase(offer.index)
    } else if graph.has_shut_door(position, node) {
        ChoiceKind::Door
    } else if let Some(cell) = one_way_cell(graph, position, node) {
        let is_left_behind = |&other: &NodeId| other != node && graph.offer(other).is_none() && !graph.is_goal(other);
        let leaves_keys = position.frontier().filter(is_left_behind).any(|other| graph.has_key(position, other));
        return Some(Choice { cell, kind: ChoiceKind::OneWayStep { leaves_keys } });
    } else if graph.has_key(position, node) && cell != graph.events.dungeon.start {
        ChoiceKind::Keys
    } else {
        return None;
    };
    Some(Choice { cell, kind })
}

/// The one-way floor or the portal by which the hero would leave the zone for a node, unless they can step back.
fn one_way_cell(graph: &MapGraph, position: &GraphPosition, node: NodeId) -> Option<usize> {
    let map = &graph.events.dungeon.map;
    if graph.is_reversible(position, node) {
        return None;
    }
    let cell = graph.nodes[node].cell;
    if map.one_ways.contains_key(&cell) {
        return Some(cell);
    }
    let is_in_zone = |&cell: &usize| graph.node_at(cell).is_some_and(|from| position.entered[from]);
    let leads_there = |&cell: &usize| map.beyond(cell).any(|exit| graph.node_at(exit) == Some(node));
    map.passages.keys().copied().filter(is_in_zone).find(leads_there)
}

/// Takes choices out of a fatal order for as long as it stays fatal.
fn shorten_fatal_order(doors: &DoorFacts, order: &mut Vec<NodeId>, effort: &mut Effort) -> Result<(), Stopped> {
    loop {
        let length = order.len();
        cut_after_the_fatal_choice(doors, order, effort)?;
        for place in (0..order.len()).rev() {
            let choice = order.remove(place);
            if !is_fatal(doors, order, effort)? {
                order.insert(place, choice);
            }
        }
        if order.len() == length {
            return Ok(());
        }
    }
}

/// Finds the shortest beginning of a fatal order that is fatal too, by bisection.
fn cut_after_the_fatal_choice(doors: &DoorFacts, order: &mut Vec<NodeId>, effort: &mut Effort) -> Result<(), Stopped> {
    let lengths: Vec<usize> = (0..order.len()).collect();
    let mut was_stopped = false;
    let shortest = lengths.partition_point(|&length| {
        let verdict = is_fatal(doors, &order[..length], effort);
        was_stopped |= verdict.is_err();
        verdict == Ok(false)
    });
    if was_stopped {
        return Err(Stopped);
    }
    order.truncate(shortest);
    Ok(())
}

/// Whether these choices can be made in this order, and every goal is then proven to be out of reach.
fn is_fatal(doors: &DoorFacts, order: &[NodeId], effort: &mut Effort) -> Result<bool, Stopped> {
    let can_finish = effort.within(WORK / 20, |effort| {
        effort.spend(doors.graph.size())?;
        match make_in_order(doors, order, |_, _| ()) {
            Some(from) => Ok(reach::find_way(doors, from, &doors.graph.goals, |_| (), effort)?.is_some()),
            None => Ok(true),
        }
    });
    Ok(unless_too_large(can_finish)? == Some(false))
}

/// Where these choices lead, if they can be made in this order. `note` is told of each before it is made.
fn make_in_order(
    doors: &DoorFacts,
    order: &[NodeId],
    mut note: impl FnMut(&GraphPosition, NodeId),
) -> Option<Exploration> {
    let graph = doors.graph;
    let mut exploration = Exploration::new(graph);
    for &choice in order {
        let may_be_cut_off = doors.may_be_cut_off(&exploration.position);
        let is_no_choice = |position: &GraphPosition, node| {
            safe::when_unhurt(doors, position, node) && safe::for_stranding(doors, position, node, &[], may_be_cut_off)
        };
        exploration.enter_all(graph, is_no_choice, |_, _, _| ());
        if exploration.position.entered[choice] {
            continue;
        }
        let place = exploration.place_of(choice)?;
        if !graph.can_unlock(&exploration.position, choice) {
            return None;
        }
        note(&exploration.position, choice);
        exploration.enter(graph, place, |_, _, _| ());
    }
    Some(exploration)
}

/// The things that are proven never to act, whatever the order, each with its first cell.
pub fn unreachable(dungeon: &Dungeon, budget: &Budget<'_>) -> Result<Vec<(usize, Cell)>, Stopped> {
    let things = ask(dungeon, budget, |doors| {
        let is_lost = unreachable_nodes(doors, &mut Effort::at_most(WORK / 2, budget))?;
        Ok(things_in_lost_cells(dungeon, |cell| doors.graph.node_at(cell).is_none_or(|node| is_lost[node])))
    })?;
    Ok(things.unwrap_or_default())
}

/// For each node, whether it is proven that no order of doors leads into it.
fn unreachable_nodes(doors: &DoorFacts, effort: &mut Effort) -> Result<Vec<bool>, Stopped> {
    let graph = doors.graph;
    let hopeful = reach::with_endless_keys(graph, &Exploration::new(graph));
    let mut is_lost: Vec<bool> = (0..graph.nodes.len()).map(|node| !hopeful[node]).collect();
    let mut visited = graph.empty_set();
    // The far nodes come first, because the way to one passes many near ones.
    for node in hopeful.ones().rev() {
        if visited[node] || graph.offer(node).is_some() {
            continue;
        }
        let way = effort.within(WORK / 40, |effort| {
            reach::find_way(doors, Exploration::new(graph), &[node], |nodes| visited.union_with(nodes), effort)
        });
        is_lost[node] = unless_too_large(way)? == Some(None);
    }
    Ok(is_lost)
}

/// An object of many cells is listed once, and only if all its cells are lost.
fn things_in_lost_cells(dungeon: &Dungeon, is_lost: impl Fn(usize) -> bool) -> Vec<(usize, Cell)> {
    let map = &dungeon.map;
    let mut things = Vec::new();
    let mut settled_objects = HashSet::new();
    for cell in (0..map.cells.len()).filter(|&cell| map.actor(cell).is_some()) {
        if is_lost(cell) {
            things.extend(map.contents(cell).map(|content| (cell, content)));
        } else {
            settled_objects.extend(map.contents(cell).filter(|&content| map.is_object(content)));
        }
    }
    things.retain(|&(_, content)| !map.is_object(content) || settled_objects.insert(content));
    things
}
