//! The least starting health for one given path.

use std::collections::HashSet;

use super::{Dungeon, MaxHealth};

/// The least starting health that survives `changes` in this order, unless the cap is too low for them.
///
/// Going backwards, the health needed before a change is what is needed after it less the change, and at least 1. A cap
/// takes nothing away from a hero who has just what is needed, as long as no need is above it.
pub fn for_changes(changes: impl DoubleEndedIterator<Item = i64>, max_health: MaxHealth) -> Option<i64> {
    let (first, peak) = changes.rev().fold((1, 1), |(after, peak): (i64, i64), change| {
        let before = (after - change).max(1);
        (before, peak.max(before))
    });
    match max_health {
        MaxHealth::Unlimited => Some(first),
        MaxHealth::Start => Some(peak),
        MaxHealth::Fixed(cap) => (peak <= cap).then_some(first),
    }
}

/// The least starting health that survives a legal path, unless the cap is too low for it.
pub fn for_path(dungeon: &Dungeon, path: &[usize]) -> Option<i64> {
    let (map, mut spent, mut changes) = (&dungeon.map, HashSet::new(), Vec::new());
    for &cell in path {
        let actors = || map.contents(cell).filter_map(|content| Some((content, map.actor_of(cell, content)?)));
        changes.extend(actors().filter(|(_, actor)| !spent.contains(actor)).map(|(it, _)| dungeon.change_of(it)));
        spent.extend(actors().map(|(_, actor)| actor));
    }
    for_changes(changes.into_iter(), dungeon.max_health)
}
