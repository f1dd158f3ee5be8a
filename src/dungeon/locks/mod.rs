//! Keys and doors, for a hero who cannot be hurt and whom no enemy can stop.
//!
//! - `reach` asks whether some order of doors leads to a place.
//! - `strand` asks whether some order leaves the hero with no way to the goal.
//!
//! Both take a fixed amount of work and never look at the clock, so they answer alike on every machine.

mod doors;
mod reach;
mod strand;

use std::collections::HashSet;

use fixedbitset::FixedBitSet;

use self::doors::Doors;
use super::cells::{Cells, Deed};
use super::effort::{Effort, Exhausted};
use super::layout::Layout;
use super::regions::NodeId;
use super::{Cell, Dungeon};
use crate::hero::Luck;
use crate::outcome::SoftLock;

/// The work that each question gets.
const WORK: u64 = 40_000_000;

fn with_doors<T>(dungeon: &Dungeon, ask: impl FnOnce(&Doors) -> T) -> Option<T> {
    let unhurt = dungeon.with_luck(Luck::Unhurt);
    let cells = Cells::new(&unhurt);
    let layout = Layout::new(&cells, |content| cells.deeds(content)[0] != Deed::Nothing)?;
    layout.regions.is_whole().then(|| ask(&Doors::new(&layout)))
}

pub fn soft_lock(dungeon: &Dungeon) -> SoftLock {
    match with_doors(dungeon, |doors| strand::find(doors, &mut Effort::of(WORK))) {
        Some(Ok(Some(_))) => SoftLock::Yes,
        Some(Ok(None)) => SoftLock::No,
        Some(Err(Exhausted)) | None => SoftLock::Unknown,
    }
}

/// The cells of doors after which the goal cannot be reached, in order and with as few as can be found. Before the
/// last of them it still can, unless that was too hard to tell.
pub fn fatal_order(dungeon: &Dungeon) -> Option<Vec<usize>> {
    with_doors(dungeon, |doors| {
        let (mut order, effort) = (strand::find(doors, &mut Effort::of(WORK)).ok()??, &mut Effort::of(WORK));
        let mut is_lost = |order: &[NodeId]| {
            let reaches = |effort: &mut Effort| {
                effort.spend(doors.layout.links.size())?;
                doors
                    .after(order)
                    .zip(doors.layout.goal)
                    .map_or(Ok(true), |(from, goal)| reach::can(doors, from, goal, |_| (), effort))
            };
            matches!(effort.within(WORK / 20, reaches), Ok(false))
        };
        loop {
            let (length, lengths) = (order.len(), (0..order.len()).collect::<Vec<_>>());
            order.truncate(lengths.partition_point(|&length| !is_lost(&order[..length])));
            for at in (0..order.len()).rev() {
                let door = order.remove(at);
                if !is_lost(&order) {
                    order.insert(at, door);
                }
            }
            if order.len() == length {
                return Some(order.iter().map(|&door| doors.layout.regions.cell(door)).collect());
            }
        }
    })?
}

/// The things that are proven never to act, whatever the order, each with its first cell.
pub fn unreachable(dungeon: &Dungeon) -> Vec<(usize, Cell)> {
    let list = |doors: &Doors| {
        let (layout, map, effort) = (doors.layout, &dungeon.map, &mut Effort::of(WORK / 2));
        let (hopeful, mut entered) = (doors.hopeful(&layout.begin()), FixedBitSet::with_capacity(layout.count()));
        let mut is_lost: Vec<bool> = (0..layout.count()).map(|node| !hopeful[node]).collect();
        // The way to a far node passes many near ones.
        for node in hopeful.ones().rev() {
            if !entered[node] {
                let search = |effort: &mut Effort| {
                    reach::can(doors, layout.begin(), node, |more| entered.union_with(more), effort)
                };
                is_lost[node] = matches!(effort.within(WORK / 40, search), Ok(false));
            }
        }
        let is_lost = |cell: usize| layout.regions.node(cell).is_none_or(|node| is_lost[node]);
        let cells = || (0..map.cells.len()).filter(|&cell| map.actor(cell).is_some());
        let objects = cells().filter(|&cell| !is_lost(cell)).flat_map(|cell| map.contents(cell));
        let mut told: HashSet<Cell> = objects.filter(|&content| map.is_object(content)).collect();
        let things =
            cells().filter(|&cell| is_lost(cell)).flat_map(|cell| map.contents(cell).map(move |it| (cell, it)));
        things.filter(|&(_, content)| !map.is_object(content) || told.insert(content)).collect()
    };
    with_doors(dungeon, list).unwrap_or_default()
}
