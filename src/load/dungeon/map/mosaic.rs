//! One drawing made of several: a world's levels side by side, or a tower's floors.

use super::drawing::{Drawing, Mark};
use crate::dungeon::{Cell, Floor, Map};
use crate::error::Result;

impl Drawing {
    /// Floors one below the other, with a row of walls between.
    pub fn tower<'a>(parts: impl Iterator<Item = (&'a Map, &'a [Mark])> + Clone) -> Result<Self> {
        let floor = |next: &mut usize, (map, _): (&Map, _)| {
            let top = std::mem::replace(next, *next + map.rows() + 1);
            Some(Floor { top, rows: map.rows(), columns: map.columns })
        };
        let floors: Vec<Floor> = parts.clone().scan(0, floor).collect();
        let rows = floors.last().map_or(0, |floor| floor.top + floor.rows);
        let mut tower = Self::filled(rows, floors.iter().map(|floor| floor.columns).max().unwrap_or(0), Cell::Wall)?;
        for ((map, marks), floor) in parts.zip(&floors) {
            tower.paste(map, marks, [floor.top, 0]);
        }
        tower.map.floors = if floors.len() > 1 { floors } else { Vec::new() };
        Ok(tower)
    }

    /// Draws a map that fits over the cells from `[top, left]` on.
    pub fn paste(&mut self, map: &Map, marks: &[Mark], [top, left]: [usize; 2]) {
        let (columns, known) = (self.map.columns, self.map.features.len());
        let moved = |cell: usize| (top + cell / map.columns) * columns + left + cell % map.columns;
        let renumbered =
            |content| if let Cell::Feature(feature) = content { Cell::Feature(known + feature) } else { content };
        self.map.features.extend_from_slice(&map.features);
        for cell in 0..map.cells.len() {
            self.set(moved(cell), renumbered(map.cell(cell)));
        }
        let stacks =
            map.stacked.iter().map(|(&cell, above)| (moved(cell), above.iter().copied().map(renumbered).collect()));
        self.map.stacked.extend(stacks);
        self.marks.extend(marks.iter().map(|mark| Mark { cell: moved(mark.cell), ..mark.clone() }));
    }
}
