//! Whether some order of doors leads into one of some nodes.

use std::collections::{HashSet, VecDeque};
use std::rc::Rc;

use fixedbitset::FixedBitSet;

use crate::dungeon::effort::{Effort, GaveUp};
use crate::dungeon::graph::{DoorFacts, Exploration, GraphPosition, MapGraph, NodeId, safe};

/// The choices that lead to a position, the last first.
struct Trail {
    choice: NodeId,
    before: Option<Rc<Trail>>,
}

/// The choices after which one of the `targets` can be entered, and then that target, if there are any. Between them
/// the hero makes every move that is [`safe::for_reaching`].
///
/// It is a depth-first search from `start`. On its way it tells `visit` of nodes that some order enters.
pub fn find_way(
    doors: &DoorFacts,
    start: Exploration,
    targets: &[NodeId],
    mut visit: impl FnMut(&FixedBitSet),
    effort: &mut Effort,
) -> Result<Option<Vec<NodeId>>, GaveUp> {
    let graph = doors.graph;
    let mut seen = HashSet::new();
    // Each entry is a position, and a trail whose last choice has yet to be made in it.
    let mut stack: Vec<(Rc<Exploration>, Option<Rc<Trail>>)> = vec![(Rc::new(start), None)];
    while let Some((before, trail)) = stack.pop() {
        effort.spend(16 + graph.nodes.len() / 8)?;
        let mut exploration = Exploration::clone(&before);
        if let Some(place) = trail.as_ref().and_then(|trail| exploration.place_of(trail.choice)) {
            exploration.enter(graph, place, |_, _, _| ());
        }
        exploration.enter_all(graph, |position, node| safe::for_reaching(doors, position, node), |_, _, _| ());
        if !seen.insert(exploration.position.identity().into_owned()) {
            continue;
        }
        effort.spend(2 * graph.size())?;
        let open = open_nodes(graph, &exploration);
        visit(&open);
        if let Some(&target) = targets.iter().find(|&&target| open[target]) {
            let steps = std::iter::successors(trail.as_deref(), |step| step.before.as_deref());
            let mut way: Vec<NodeId> = [target].into_iter().chain(steps.map(|step| step.choice)).collect();
            way.reverse();
            return Ok(Some(way));
        }
        let hopeful = with_endless_keys(graph, &exploration);
        if targets.iter().any(|&target| hopeful[target]) {
            let useful = useful_choices(doors, &exploration, &hopeful, targets);
            let exploration = Rc::new(exploration);
            for choice in useful.into_iter().rev().filter(|&choice| open[choice]) {
                stack.push((exploration.clone(), Some(Rc::new(Trail { choice, before: trail.clone() }))));
            }
        }
    }
    Ok(None)
}

/// Every node that is entered on a way from [`find_way`] that begins before the start.
pub fn in_full(doors: &DoorFacts, way: &[NodeId]) -> Vec<NodeId> {
    let graph = doors.graph;
    let mut exploration = Exploration::new(graph);
    let mut order = Vec::new();
    for &choice in way {
        let is_safe = |position: &GraphPosition, node| {
            let is_safe = safe::for_reaching(doors, position, node);
            if is_safe {
                order.push(node);
            }
            is_safe
        };
        exploration.enter_all(graph, is_safe, |_, _, _| ());
        if let Some(place) = exploration.place_of(choice) {
            exploration.enter(graph, place, |_, _, _| ());
            order.push(choice);
        }
    }
    order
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

/// The doors of the frontier that are worth a key, those nearest a target first, and the offers.
///
/// A door is worth one if a target, a key or an offer lies behind it, by a way that does not touch the frontier again.
/// A key that only repays its own door does not count, because leaving both alone costs nothing. An offer counts if its
/// shop sells keys, since buying it may make those cheaper.
fn useful_choices(
    doors: &DoorFacts,
    exploration: &Exploration,
    hopeful: &FixedBitSet,
    targets: &[NodeId],
) -> Vec<NodeId> {
    let graph = doors.graph;
    let is_way = |node: NodeId| hopeful[node] && !graph.is_goal(node);
    if !doors.is_simple {
        return exploration.frontier.iter().copied().filter(|&node| is_way(node)).collect();
    }
    let has_key = |node| !doors.repayments[node] && graph.things(node).iter().any(|thing| thing.event.key().is_some());
    let is_in_key_shop = |node| {
        let is_key_offer = |other| graph.offer(other).is_some() && has_key(other);
        graph.offer(node).is_some() && graph.around(node).flat_map(|shop| graph.around(shop)).any(is_key_offer)
    };
    let keys = hopeful.ones().filter(|&node| is_way(node) && (has_key(node) || is_in_key_shop(node))).collect();
    let mut seen = graph.empty_set();
    let mut useful = Vec::new();
    for sources in [targets.to_vec(), keys] {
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
