//! Whether some order of doors leads into a node.

use std::collections::{HashSet, VecDeque};
use std::rc::Rc;

use fixedbitset::FixedBitSet;

use super::doors::Doors;
use crate::dungeon::effort::{Effort, Exhausted};
use crate::dungeon::layout::Progress;
use crate::dungeon::regions::NodeId;

/// A depth-first search from `start`. `see` is told of nodes that some order enters.
pub fn can(
    doors: &Doors,
    start: Progress,
    target: NodeId,
    mut see: impl FnMut(&FixedBitSet),
    effort: &mut Effort,
) -> Result<bool, Exhausted> {
    let layout = doors.layout;
    let (mut seen, mut stack) = (HashSet::new(), vec![(Rc::new(start), None)]);
    while let Some((before, place)) = stack.pop() {
        effort.spend(16 + layout.count() / 8)?;
        let mut progress = Progress::clone(&before);
        if let Some(place) = place {
            layout.enter(&mut progress, place, |_, _, _| ());
        }
        doors.settle(&mut progress, &mut Vec::new(), |_, door| doors.repaid[door]);
        if !seen.insert(progress.acted.clone()) {
            continue;
        }
        effort.spend(2 * layout.links.size())?;
        let mut entered = progress.reached.clone();
        progress.frontier.iter().for_each(|&node| entered.set(node, layout.can_unlock(&progress, node)));
        see(&entered);
        if entered[target] {
            return Ok(true);
        }
        let hopeful = doors.hopeful(&progress);
        if hopeful[target] {
            let (leads, progress) = (leads(doors, &progress, &hopeful, target), Rc::new(progress));
            let open = leads.into_iter().rev().filter(|&door| layout.can_unlock(&progress, door));
            stack.extend(open.map(|door| (progress.clone(), progress.place(door))));
        }
    }
    Ok(false)
}

/// The doors of the frontier that are worth a key, those nearest the target first.
///
/// A door is worth one if the target or a key lies behind it, by a way that does not touch the frontier again. A key
/// that only repays its own door does not count: to leave both alone costs nothing.
fn leads(doors: &Doors, progress: &Progress, hopeful: &FixedBitSet, target: NodeId) -> Vec<NodeId> {
    let layout = doors.layout;
    let is_way = |node: NodeId| hopeful[node] && Some(node) != layout.goal;
    if !doors.is_simple {
        return progress.frontier.iter().copied().filter(|&node| is_way(node)).collect();
    }
    let has_key = |node| !doors.repayments[node] && layout.things(node).any(|thing| thing.deeds[0].key().is_some());
    let (mut seen, mut leads) = (FixedBitSet::with_capacity(layout.count()), Vec::new());
    for sources in [vec![target], hopeful.ones().filter(|&node| is_way(node) && has_key(node)).collect()] {
        let mut queue: VecDeque<NodeId> = sources.into_iter().filter(|&node| !seen.put(node)).collect();
        while let Some(node) = queue.pop_front() {
            if progress.reached[node] {
                leads.push(node);
            } else {
                queue.extend(layout.links.around(node).filter(|&next| is_way(next) && !seen.put(next)));
            }
        }
    }
    leads
}
