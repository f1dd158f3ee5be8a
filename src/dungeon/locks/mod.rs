//! Keys and doors, for a hero who cannot be hurt and whom no enemy can stop.
//!
//! - `reach` asks whether some order of doors leads to a place.
//! - `strand` asks whether some order leaves the hero with no way to the goal.
//!
//! Each question gets a fixed amount of work, so it has the same answer on every machine unless it is stopped.

mod reach;
mod strand;

use std::collections::HashSet;

use super::effort::{Effort, GaveUp, unless_too_large};
use super::graph::{Detail, DoorFacts, Exploration, MapEvents, MapGraph, NodeId, safe};
use super::{Cell, Dungeon};
use crate::hero::Luck;
use crate::result::outcome::SoftLock;
use crate::support::budget::{Budget, Stopped};

/// The work that each question gets.
const WORK: u64 = 40_000_000;

/// Answers a `question` about the doors of a dungeon, unless the map is too large or the question too hard.
fn ask<T>(
    dungeon: &Dungeon,
    budget: &Budget<'_>,
    question: impl FnOnce(&DoorFacts) -> Result<T, GaveUp>,
) -> Result<Option<T>, Stopped> {
    let unhurt = dungeon.with_luck(Luck::Unhurt);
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

/// The cells of doors after which the goal cannot be reached, in order and with as few as can be found. Before the
/// last of them it still can, unless that was too hard to tell.
pub fn fatal_order(dungeon: &Dungeon, budget: &Budget<'_>) -> Result<Option<Vec<usize>>, Stopped> {
    let cells = ask(dungeon, budget, |doors| {
        let Some(mut order) = strand::find_dead_end(doors, &mut Effort::at_most(WORK, budget))? else {
            return Ok(None);
        };
        shorten_fatal_order(doors, &mut order, &mut Effort::at_most(WORK, budget))?;
        Ok(Some(order.iter().map(|&door| doors.graph.nodes[door].cell).collect()))
    })?;
    Ok(cells.flatten())
}

/// Takes doors out of a fatal order for as long as it stays fatal.
fn shorten_fatal_order(doors: &DoorFacts, order: &mut Vec<NodeId>, effort: &mut Effort) -> Result<(), Stopped> {
    loop {
        let length = order.len();
        cut_after_the_fatal_door(doors, order, effort)?;
        for place in (0..order.len()).rev() {
            let door = order.remove(place);
            if !is_fatal(doors, order, effort)? {
                order.insert(place, door);
            }
        }
        if order.len() == length {
            return Ok(());
        }
    }
}

/// Finds the shortest beginning of a fatal order that is fatal too, by bisection.
fn cut_after_the_fatal_door(doors: &DoorFacts, order: &mut Vec<NodeId>, effort: &mut Effort) -> Result<(), Stopped> {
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

/// Whether these doors can be opened in this order, and the goal is then proven to be out of reach.
fn is_fatal(doors: &DoorFacts, order: &[NodeId], effort: &mut Effort) -> Result<bool, Stopped> {
    let can_finish = effort.within(WORK / 20, |effort| {
        effort.spend(doors.graph.size())?;
        match (open_in_order(doors, order), doors.graph.goal) {
            (Some(from), Some(goal)) => reach::can_reach(doors, from, goal, |_| (), effort),
            _ => Ok(true),
        }
    });
    Ok(unless_too_large(can_finish)? == Some(false))
}

/// Where these doors lead, if they can be opened in this order.
fn open_in_order(doors: &DoorFacts, order: &[NodeId]) -> Option<Exploration> {
    let graph = doors.graph;
    let mut exploration = Exploration::new(graph);
    for &door in order {
        exploration.enter_all(graph, |position, node| safe::when_unhurt(doors, position, node), |_, _, _| ());
        let place = exploration.place_of(door)?;
        if !graph.can_unlock(&exploration.position, door) {
            return None;
        }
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
        if visited[node] {
            continue;
        }
        let is_reached = effort.within(WORK / 40, |effort| {
            reach::can_reach(doors, Exploration::new(graph), node, |nodes| visited.union_with(nodes), effort)
        });
        is_lost[node] = unless_too_large(is_reached)? == Some(false);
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
