//! Objects of many cells, which act once in all.
//!
//! What a cell needs then depends on which objects have acted already, but only on those that the hero may still meet:
//! the ones that reach as far down and as far right as the hero is. So each cell has its usual state, in which none of
//! them has acted, and a few more near objects. This module lists those for the sweep. It assumes no shape: a path may
//! leave an object and come back to it.

use std::collections::BTreeMap;
use std::time::Instant;

use crate::dungeon::Dungeon;
use crate::dungeon::map::Actor;

/// Visits, and objects remembered by them, past which a map counts as too tangled. They take some 300 MB.
const MOST_REMEMBERED: usize = 10_000_000;

/// Entering a cell with a certain set of objects spent.
#[derive(Clone, Copy, Debug, Default)]
pub struct Visit {
    pub cell: usize,
    /// Whether this is the cell's usual state.
    pub is_usual: bool,
    /// Whether the object in the cell has acted before.
    pub is_spent: bool,
    /// The visits to the right and below. `None` is the usual state of that cell.
    pub next: [Option<u32>; 2],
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
    pub fn list(dungeon: &Dungeon, deadline: Instant) -> Option<Self> {
        let mut visits = Self::default();
        let map = &dungeon.map;
        if !map.features.iter().any(|feature| feature.is_one_object) {
            return Some(visits);
        }
        let object = |cell| if let Some(Actor::Object(object)) = map.actor(cell) { Some(object) } else { None };
        let ([top, left], [bottom, right]) = (map.position(dungeon.start), map.position(dungeon.goal));
        let cells = || (top..=bottom).flat_map(|row| (left..=right).map(move |column| (row, column)));
        let mut ends = vec![(0, 0); map.features.len()];
        for (row, column) in cells() {
            if let Some(object) = object(row * map.columns + column) {
                ends[object] = (row, column.max(ends[object].1));
            }
        }

        let mut waiting: BTreeMap<(usize, Vec<usize>), u32> = BTreeMap::new();
        let mut remembered = 0;
        for (row, column) in cells() {
            let cell = row * map.columns + column;
            if object(cell).is_some() {
                waiting.insert((cell, Vec::new()), visits.add());
            }
            while let Some(entry) = waiting.first_entry().filter(|entry| entry.key().0 == cell) {
                let ((_, mut spent), index) = entry.remove_entry();
                let is_usual = spent.is_empty();
                let is_spent = object(cell).is_some_and(|object| {
                    spent.binary_search(&object).map_err(|place| spent.insert(place, object)).is_ok()
                });
                let next = [(row, column + 1), (row + 1, column)].map(|(row, column)| {
                    let lies_ahead = |&object: &usize| row <= ends[object].0 && column <= ends[object].1;
                    let ahead: Vec<usize> = spent.iter().copied().filter(lies_ahead).collect();
                    let state = (row * map.columns + column, ahead);
                    (!state.1.is_empty()).then(|| *waiting.entry(state).or_insert_with(|| visits.add()))
                });
                visits.all[index as usize] = Visit { cell, is_usual, is_spent, next };
                visits.by_cell.push(index);
                remembered += 1 + spent.len();
                if remembered > MOST_REMEMBERED || (visits.by_cell.len() % 4096 == 0 && Instant::now() > deadline) {
                    return None;
                }
            }
        }
        Some(visits)
    }

    fn add(&mut self) -> u32 {
        self.all.push(Visit::default());
        self.all.len() as u32 - 1
    }

    /// The usual state of a cell, if an object stands in it.
    pub fn usual(&self, cell: usize) -> Option<u32> {
        let first = self.by_cell.partition_point(|&index| self.all[index as usize].cell < cell);
        let index = *self.by_cell.get(first)?;
        let visit = &self.all[index as usize];
        (visit.cell == cell && visit.is_usual).then_some(index)
    }
}
