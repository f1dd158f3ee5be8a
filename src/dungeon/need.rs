//! The least starting health for one given path.

use std::collections::HashSet;

use super::{Cell, Dungeon, MaxHealth};
use crate::hero::foes::Strength;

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

/// The least starting health that survives a legal path, unless the cap is too low for it or an enemy too strong.
pub fn for_path(dungeon: &Dungeon, path: &[usize]) -> Option<i64> {
    let changes = meetings(dungeon, path).map(|meeting| dungeon.change(meeting.content, meeting.strength));
    for_changes(changes.collect::<Option<Vec<_>>>()?.into_iter(), dungeon.max_health)
}

/// Something that acts on a path.
#[derive(Clone, Copy, Debug)]
pub struct Meeting {
    /// The place of its cell in the path.
    pub step: usize,
    pub content: Cell,
    /// The hero's, before it.
    pub strength: Strength,
}

/// All that acts on a hero who walks a legal path and lives.
pub fn meetings<'a>(dungeon: &'a Dungeon, path: &'a [usize]) -> impl Iterator<Item = Meeting> + 'a {
    let (map, mut spent, mut strength) = (&dungeon.map, HashSet::new(), Strength::default());
    path.iter().enumerate().flat_map(move |(step, &cell)| {
        let actors = || map.contents(cell).filter_map(|content| Some((content, map.actor_of(cell, content)?)));
        let meet = |(content, _)| {
            let after = dungeon.strength_after(content, strength);
            Meeting { step, content, strength: std::mem::replace(&mut strength, after) }
        };
        let fresh: Vec<Meeting> = actors().filter(|(_, actor)| !spent.contains(actor)).map(meet).collect();
        spent.extend(actors().map(|(_, actor)| actor));
        fresh
    })
}
