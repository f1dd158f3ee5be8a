//! Draws a scene's objects over its tiles, from the lowest up.

use fixedbitset::FixedBitSet;

use super::lattice::Lattice;
use super::reading::Reading;
use super::scene::Object;
use super::warnings::MapWarnings;
use crate::dungeon::Cell;
use crate::maps::drawing::{Drawing, Mark};
use crate::maps::legend::Meaning;
use crate::support::error::{Error, Result};
use crate::support::lint::Lint;

const MOVE_OFF_WALLS: &str = "move it onto the floor, or call it \"scenery\" in the legend";

/// Draws the objects. With `stacks`, which is `map_stack`, an object does not hide what acts below it.
pub fn draw(
    drawing: &mut Drawing,
    lattice: Lattice,
    objects: &[(&Object, Reading)],
    stacks: bool,
    warnings: &mut MapWarnings,
) -> Result<()> {
    let doors = FixedBitSet::with_capacity(drawing.map.cells.len());
    let mut painter = Painter { drawing, lattice, stacks, warnings, doors };
    for (object, reading) in objects {
        // One-way floor is the ground, so what stands on it still acts.
        if reading.is_one_way() {
            continue;
        }
        if reading.is_mark() {
            painter.clear_under_mark(object)?;
        } else {
            painter.paint(object, reading).map_err(|error| object.blame(error))?;
        }
    }
    // Only now are all walls known. They decide where a mark stands, and whether a thing was buried.
    let last_wall = objects.iter().rposition(|(_, reading)| reading.is_wall()).unwrap_or(0);
    for (index, (object, reading)) in objects.iter().enumerate() {
        if reading.is_one_way() {
            continue;
        }
        if let Some(Meaning::Mark(kind)) = reading.meanings.first() {
            let mark = Mark { kind: kind.clone(), cell: painter.cell_of_mark(object)?, name: object.title() };
            painter.drawing.marks.push(mark);
        } else if index < last_wall && !reading.is_wall() && !reading.is_floor() {
            painter.warn_if_buried(object);
        }
    }
    painter.lay_one_way_floor(objects);
    Ok(())
}

struct Painter<'a> {
    drawing: &'a mut Drawing,
    lattice: Lattice,
    stacks: bool,
    warnings: &'a mut MapWarnings,
    /// The cells of the doors so far. A door opens a wall whichever of the two is on top.
    doors: FixedBitSet,
}

impl Painter<'_> {
    fn paint(&mut self, object: &Object, reading: &Reading) -> Result<()> {
        let cells = self.lattice.covered(&object.figure, reading.is_wall());
        if cells.is_empty() {
            // A wall that fences the map in from outside is where it should be.
            if !(reading.is_wall() && self.lattice.is_grazed_by(&object.figure)) {
                let what = format!("{} outside the map", object.label.description);
                let remedy = "move it inside, or call it \"scenery\" in the legend";
                self.warnings.ignored(&what, object.label.line, remedy);
            }
        } else if reading.is_wall() {
            for cell in cells {
                if !self.doors.contains(cell) {
                    self.drawing.set(cell, Cell::Wall);
                }
            }
        } else if reading.is_floor() {
            self.drawing.clear(&cells);
            for cell in cells {
                self.doors.remove(cell);
            }
        } else {
            self.paint_thing(object, reading, cells)?;
        }
        Ok(())
    }

    /// A door opens the walls that it covers. Any other thing leaves them standing, unless it is wholly on them.
    fn paint_thing(&mut self, object: &Object, reading: &Reading, mut cells: Vec<usize>) -> Result<()> {
        if reading.is_door() {
            self.doors.extend(cells.iter().copied());
        } else if self.are_walls(&cells) {
            self.warn(object, "stands wholly on walls, and opens them", cells[0], MOVE_OFF_WALLS);
        } else {
            cells.retain(|&cell| !self.drawing.is_wall(cell));
        }
        self.clear_under(object, &cells);
        self.drawing.put(&cells, &reading.name, &reading.meanings)
    }

    /// Lays the one-way objects, from the top down. A floor object hides the one-way objects and tiles under it.
    fn lay_one_way_floor(&mut self, objects: &[(&Object, Reading)]) {
        let has_one_way_tiles = self.drawing.marks.iter().any(|mark| mark.kind.is_one_way());
        if !has_one_way_tiles && !objects.iter().any(|(_, reading)| reading.is_one_way()) {
            return;
        }
        let mut hidden = FixedBitSet::with_capacity(self.drawing.map.cells.len());
        let mut laid = Vec::new();
        for (object, reading) in objects.iter().rev() {
            match reading.meanings.first() {
                Some(Meaning::Floor) => hidden.extend(self.lattice.covered(&object.figure, false)),
                Some(Meaning::Mark(kind)) if kind.is_one_way() => {
                    let cells = self.cells_off_walls(object).into_iter().filter(|&cell| !hidden[cell]);
                    laid.extend(cells.map(|cell| Mark { kind: kind.clone(), cell, name: object.title() }));
                }
                _ => {}
            }
        }
        self.drawing.marks.retain(|mark| !(mark.kind.is_one_way() && hidden[mark.cell]));
        self.drawing.marks.append(&mut laid);
    }

    /// The cells that an object covers, but for walls. It warns if there are none.
    fn cells_off_walls(&mut self, object: &Object) -> Vec<usize> {
        let mut cells = self.lattice.covered(&object.figure, false);
        cells.retain(|&cell| !self.drawing.is_wall(cell));
        if cells.is_empty() {
            let what = format!("{} on no floor", object.label.description);
            self.warnings.ignored(&what, object.label.line, MOVE_OFF_WALLS);
        }
        cells
    }

    fn clear_under_mark(&mut self, object: &Object) -> Result<()> {
        let cell = self.cell_of_mark(object)?;
        // A mark in a wall is a mistake to report, not a way through the wall.
        if !self.drawing.is_wall(cell) {
            self.clear_under(object, &[cell]);
        }
        Ok(())
    }

    /// Takes away what an object hides, unless everything in a cell acts.
    fn clear_under(&mut self, object: &Object, cells: &[usize]) {
        if self.stacks {
            return;
        }
        if let Some(&cell) = cells.iter().find(|&&cell| self.drawing.acts(cell)) {
            let remedy = "add map_stack = true to the level if all that is in a cell acts, or move one of them";
            self.warn(object, "hides something that acts", cell, remedy);
        }
        self.drawing.clear(cells);
    }

    /// A mark stands in the cell of its centre, or in the cell of its feet if only that can be walked on.
    fn cell_of_mark(&self, object: &Object) -> Result<usize> {
        let centre = self.lattice.cell_at(object.figure.centre());
        let feet = self.lattice.cell_at(object.figure.feet());
        let open = [centre, feet].into_iter().flatten().find(|&cell| !self.drawing.is_wall(cell));
        open.or(centre).ok_or_else(|| {
            let error = Error::invalid(format!("{} lies outside the map", object.title())).fix("move it inside");
            object.label.locate(error)
        })
    }

    fn warn_if_buried(&mut self, object: &Object) {
        let cells = self.lattice.covered(&object.figure, false);
        if !cells.is_empty() && self.are_walls(&cells) {
            self.warn(object, "lies wholly under walls, and does not act", cells[0], MOVE_OFF_WALLS);
        }
    }

    fn are_walls(&self, cells: &[usize]) -> bool {
        cells.iter().all(|&cell| self.drawing.is_wall(cell))
    }

    fn warn(&mut self, object: &Object, what: &str, cell: usize, remedy: &str) {
        let cause = format!("{} {what}", object.label.description);
        let position = self.drawing.map.position(cell);
        self.warnings.warn(Lint::AmbiguousMap, cause, Some(position), object.label.line, remedy);
    }
}
