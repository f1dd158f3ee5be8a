//! Whether some order of doors leads into a node.

use std::collections::{HashSet, VecDeque};
use std::rc::Rc;

use fixedbitset::FixedBitSet;

use crate::dungeon::effort::{Effort, GaveUp};
use crate::dungeon::graph::{DoorFacts, Exploration, GraphPosition, MapGraph, NodeId, safe};

/// A depth-first search from `start`. On its way it tells `visit` of nodes that some order enters.
pub fn can_reach(
    doors: &DoorFacts,
    start: Exploration,
    target: NodeId,
    mut visit: impl FnMut(&FixedBitSet),
    effort: &mut Effort,
) -> Result<bool, GaveUp> {
    let graph = doors.graph;
    let mut seen = HashSet::new();
    // Each entry is a position, and the place in its frontier of the door to open.
    let mut stack = vec![(Rc::new(start), None)];
    while let Some((before, door)) = stack.pop() {
        effort.spend(16 + graph.nodes.len() / 8)?;
        let mut exploration = Exploration::clone(&before);
        if let Some(place) = door {
            exploration.enter(graph, place, |_, _, _| ());
        }
        exploration.enter_all(graph, |position, node| safe::for_reaching(doors, position, node), |_, _, _| ());
        if !seen.insert(exploration.position.entered.clone()) {
            continue;
        }
        effort.spend(2 * graph.size())?;
        let open = open_nodes(graph, &exploration);
        visit(&open);
        if open[target] {
            return Ok(true);
        }
        let hopeful = with_endless_keys(graph, &exploration);
        if hopeful[target] {
            let useful = useful_doors(doors, &exploration, &hopeful, target);
            let exploration = Rc::new(exploration);
            for door in useful.into_iter().rev().filter(|&door| open[door]) {
                stack.push((exploration.clone(), exploration.place_of(door)));
            }
        }
    }
    Ok(false)
}

/// The nodes that are entered, or that could be now.
fn open_nodes(graph: &MapGraph, exploration: &Exploration) -> FixedBitSet {
    let mut open = exploration.position.entered.clone();
    for &node in &exploration.frontier {
        open.set(node, graph.can_unlock(&exploration.position, node));
    }
    open
}

/// The nodes that could still be entered if one key opened every door of its colour.
pub fn with_endless_keys(graph: &MapGraph, exploration: &Exploration) -> FixedBitSet {
    let position = &exploration.position;
    let mut seen = position.reached.clone();
    let mut stack = exploration.frontier.clone();
    let mut passed = graph.empty_set();
    // For each colour that has no key yet, the nodes that wait for one.
    let mut waiting: Vec<Option<Vec<NodeId>>> =
        position.keys().iter().map(|&keys| (keys == 0).then(Vec::new)).collect();
    while let Some(node) = stack.pop() {
        if !pass_or_wait(graph, position, node, &mut waiting, &mut stack) {
            continue;
        }
        passed.insert(node);
        if !graph.is_goal(node) {
            stack.extend(graph.around(node).filter(|&next| !seen.put(next)));
        }
    }
    passed
}

/// Goes through the things in a node. A key moves the nodes that were `waiting` for it to the `stack`. At a door
/// without a key the node begins to wait itself, and this gives false.
fn pass_or_wait(
    graph: &MapGraph,
    position: &GraphPosition,
    node: NodeId,
    waiting: &mut [Option<Vec<NodeId>>],
    stack: &mut Vec<NodeId>,
) -> bool {
    for thing in graph.things_to_meet(position, node) {
        if let Some(colour) = thing.event.door()
            && let Some(nodes) = &mut waiting[colour]
        {
            nodes.push(node);
            return false;
        }
        if let Some(colour) = thing.event.key()
            && let Some(nodes) = waiting[colour].take()
        {
            stack.extend(nodes);
        }
    }
    true
}

/// The doors of the frontier that are worth a key, those nearest the target first.
///
/// A door is worth one if the target or a key lies behind it, by a way that does not touch the frontier again. A key
/// that only repays its own door does not count, because leaving both alone costs nothing.
fn useful_doors(doors: &DoorFacts, exploration: &Exploration, hopeful: &FixedBitSet, target: NodeId) -> Vec<NodeId> {
    let graph = doors.graph;
    let is_way = |node: NodeId| hopeful[node] && !graph.is_goal(node);
    if !doors.is_simple {
        return exploration.frontier.iter().copied().filter(|&node| is_way(node)).collect();
    }
    let has_key = |node| !doors.repayments[node] && graph.things(node).iter().any(|thing| thing.event.key().is_some());
    let keys = hopeful.ones().filter(|&node| is_way(node) && has_key(node)).collect();
    let mut seen = graph.empty_set();
    let mut useful = Vec::new();
    for sources in [vec![target], keys] {
        let mut queue: VecDeque<NodeId> = sources.into_iter().filter(|&node| !seen.put(node)).collect();
        while let Some(node) = queue.pop_front() {
            if exploration.position.reached[node] {
                useful.push(node);
            } else {
                queue.extend(graph.around(node).filter(|&next| is_way(next) && !seen.put(next)));
            }
        }
    }
    useful
}
