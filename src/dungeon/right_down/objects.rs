//! Objects of many cells, which act once in all.
//!
//! What a cell needs then depends on which objects have acted already, but only on those that the hero may still meet:
//! the ones that reach as far down and as far right as the hero is. So each cell has its usual state, in which none of
//! them has acted, and a few more near objects. This module lists those for the sweep. It assumes no shape: a path may
//! leave an object and come back to it.

use std::collections::BTreeMap;

use crate::dungeon::map::Actor;
use crate::dungeon::{Dungeon, Map};
use crate::support::budget::Deadline;

/// Visits, and objects remembered by them, past which a map counts as too tangled. They take some 300 MB.
const MOST_REMEMBERED: usize = 10_000_000;
/// Visits between two looks at the clock.
const VISITS_BETWEEN_CHECKS: usize = 4096;

/// Entering a cell with a certain set of objects spent.
#[derive(Clone, Copy, Debug, Default)]
pub struct Visit {
    pub cell: usize,
    /// Whether this is the cell's usual state.
    pub is_usual: bool,
    /// Whether the object in the cell has acted before.
    pub is_spent: bool,
    /// The visit that a step to the right leads to. `None` stands for the usual state of that cell.
    pub right: Option<u32>,
    /// The same for a step down.
    pub down: Option<u32>,
}

/// Every visit that enters an object or remembers one.
#[derive(Debug, Default)]
pub struct Visits {
    pub all: Vec<Visit>,
    /// Indices into `all`, in the order of their cells, and a cell's usual state first.
    pub by_cell: Vec<u32>,
}

impl Visits {
    /// Lists the visits between the start and the goal, unless memory or time runs out.
    pub fn list(dungeon: &Dungeon, deadline: Deadline) -> Option<Self> {
        let map = &*dungeon.map;
        if !map.features.iter().any(|feature| feature.is_one_object) {
            return Some(Self::default());
        }
        let mut lister =
            VisitLister { map, ends: object_ends(dungeon), visits: Self::default(), waiting: BTreeMap::new() };
        let mut remembered = 0;
        for cell in cells_on_the_way(dungeon) {
            if object_in(map, cell).is_some() {
                lister.visit_for(cell, Vec::new());
            }
            while let Some(entry) = lister.waiting.first_entry()
                && entry.key().0 == cell
            {
                let ((_, mut spent), index) = entry.remove_entry();
                lister.fill_in(index, cell, &mut spent);
                remembered += 1 + spent.len();
                let is_late =
                    lister.visits.by_cell.len().is_multiple_of(VISITS_BETWEEN_CHECKS) && deadline.has_passed();
                if remembered > MOST_REMEMBERED || is_late {
                    return None;
                }
            }
        }
        Some(lister.visits)
    }

    /// The usual state of a cell, if an object stands in it.
    pub fn usual(&self, cell: usize) -> Option<u32> {
        let first = self.by_cell.partition_point(|&index| self.all[index as usize].cell < cell);
        let index = *self.by_cell.get(first)?;
        let visit = &self.all[index as usize];
        (visit.cell == cell && visit.is_usual).then_some(index)
    }
}

struct VisitLister<'a> {
    map: &'a Map,
    /// The last row and column of each feature that is an object.
    ends: Vec<[usize; 2]>,
    visits: Visits,
    /// The indices of the visits that are yet to be filled in, by their cell and their spent objects.
    waiting: BTreeMap<(usize, Vec<usize>), u32>,
}

impl VisitLister<'_> {
    /// The index of a visit. A new one begins to wait.
    fn visit_for(&mut self, cell: usize, spent: Vec<usize>) -> u32 {
        *self.waiting.entry((cell, spent)).or_insert_with(|| {
            self.visits.all.push(Visit::default());
            self.visits.all.len() as u32 - 1
        })
    }

    /// Fills in a visit, and adds the object in its cell to those `spent`.
    fn fill_in(&mut self, index: u32, cell: usize, spent: &mut Vec<usize>) {
        let is_usual = spent.is_empty();
        let mut is_spent = false;
        if let Some(object) = object_in(self.map, cell) {
            match spent.binary_search(&object) {
                Ok(_) => is_spent = true,
                Err(place) => spent.insert(place, object),
            }
        }
        let [row, column] = self.map.position(cell);
        let right = self.visit_after_step(row, column + 1, spent);
        let down = self.visit_after_step(row + 1, column, spent);
        self.visits.all[index as usize] = Visit { cell, is_usual, is_spent, right, down };
        self.visits.by_cell.push(index);
    }

    /// Gives `None` if none of the `spent` objects can be met again from this row and column.
    fn visit_after_step(&mut self, row: usize, column: usize, spent: &[usize]) -> Option<u32> {
        let lies_ahead = |&object: &usize| row <= self.ends[object][0] && column <= self.ends[object][1];
        let ahead: Vec<usize> = spent.iter().copied().filter(lies_ahead).collect();
        if ahead.is_empty() { None } else { Some(self.visit_for(row * self.map.columns + column, ahead)) }
    }
}

/// The rectangle between the start and the goal, row by row.
fn cells_on_the_way(dungeon: &Dungeon) -> impl Iterator<Item = usize> {
    let [top, left] = dungeon.map.position(dungeon.start);
    let [bottom, right] = dungeon.map.position(dungeon.goal());
    let columns = dungeon.map.columns;
    (top..=bottom).flat_map(move |row| row * columns + left..=row * columns + right)
}

fn object_in(map: &Map, cell: usize) -> Option<usize> {
    if let Some(Actor::Object(object)) = map.actor(cell) { Some(object) } else { None }
}

fn object_ends(dungeon: &Dungeon) -> Vec<[usize; 2]> {
    let mut ends = vec![[0, 0]; dungeon.map.features.len()];
    for cell in cells_on_the_way(dungeon) {
        if let Some(object) = object_in(&dungeon.map, cell) {
            let [row, column] = dungeon.map.position(cell);
            ends[object] = [row, column.max(ends[object][1])];
        }
    }
    ends
}
