//! Drawing objects over the tiles, from the lowest up.

use fixedbitset::FixedBitSet;

use super::lattice::Lattice;
use super::meaning::Reading;
use super::remarks::Remarks;
use super::scene::Object;
use crate::dungeon::Cell;
use crate::error::{Error, Result};
use crate::lint::Lint;
use crate::load::dungeon::map::drawing::{Drawing, Mark};
use crate::load::dungeon::map::meaning::Meaning;

/// `stacks` is `map_stack`.
pub fn draw(
    drawing: &mut Drawing,
    lattice: Lattice,
    objects: &[(&Object, Reading)],
    stacks: bool,
    remarks: &mut Remarks,
) -> Result<()> {
    let doors = FixedBitSet::with_capacity(drawing.map.cells.len());
    let mut painter = Painter { drawing, lattice, stacks, remarks, doors };
    for (object, reading) in objects {
        if reading.is_mark() {
            let cell = painter.cell_of_mark(object)?;
            // A mark in a wall is a mistake to report, not a way through the wall.
            if !painter.drawing.is_wall(cell) {
                painter.clear_for(object, &[cell]);
            }
        } else {
            painter.paint(object, reading).map_err(|error| object.blame(error))?;
        }
    }
    // Walls may have been drawn over these since.
    let last_wall = objects.iter().rposition(|(_, reading)| reading.is(&Meaning::Wall)).unwrap_or(0);
    for (at, (object, reading)) in objects.iter().enumerate() {
        if let Some(Meaning::Mark(sign)) = reading.meanings.first() {
            let mark = Mark { sign: sign.clone(), cell: painter.cell_of_mark(object)?, name: object.title() };
            painter.drawing.marks.push(mark);
        } else if at < last_wall && !reading.is(&Meaning::Wall) && !reading.is(&Meaning::Floor) {
            let cells = lattice.covered(&object.figure, false);
            if !cells.is_empty() && cells.iter().all(|&cell| painter.drawing.is_wall(cell)) {
                painter.warn(object, "lies wholly under walls, and does not act", cells[0], Painter::OFF_WALLS);
            }
        }
    }
    Ok(())
}

struct Painter<'a> {
    drawing: &'a mut Drawing,
    lattice: Lattice,
    stacks: bool,
    remarks: &'a mut Remarks,
    /// The cells of the doors so far. A door opens a wall whichever of the two is on top.
    doors: FixedBitSet,
}

impl Painter<'_> {
    const OFF_WALLS: &'static str = "move it onto the floor, or call it \"scenery\" in the legend";

    fn paint(&mut self, object: &Object, reading: &Reading) -> Result<()> {
        let mut cells = self.lattice.covered(&object.figure, reading.is(&Meaning::Wall));
        if cells.is_empty() {
            // A wall that fences the map in from outside is where it should be.
            if reading.is(&Meaning::Wall) && self.lattice.is_grazed_by(&object.figure) {
                return Ok(());
            }
            self.remarks.ignored(
                &format!("{} outside the map", object.label.kind),
                object.label.line,
                "move it inside, or call it \"scenery\" in the legend",
            );
        } else if reading.is(&Meaning::Wall) {
            cells
                .iter()
                .filter(|&&cell| !self.doors.contains(cell))
                .for_each(|&cell| self.drawing.set(cell, Cell::Wall));
        } else if reading.is(&Meaning::Floor) {
            self.drawing.clear(&cells);
            for cell in cells {
                self.doors.remove(cell);
            }
        } else {
            if reading.is_door() {
                self.doors.extend(cells.iter().copied());
            } else if cells.iter().all(|&cell| self.drawing.is_wall(cell)) {
                self.warn(object, "stands wholly on walls, and opens them", cells[0], Self::OFF_WALLS);
            } else {
                cells.retain(|&cell| !self.drawing.is_wall(cell));
            }
            self.clear_for(object, &cells);
            self.drawing.put(&cells, &reading.name, &reading.meanings)?;
        }
        Ok(())
    }

    /// Takes away what an object hides, unless everything in a cell acts.
    fn clear_for(&mut self, object: &Object, cells: &[usize]) {
        if self.stacks {
            return;
        }
        if let Some(&cell) = cells.iter().find(|&&cell| self.drawing.acts(cell)) {
            let remedy = "add map_stack = true to the level if all that is in a cell acts, or move one of them";
            self.warn(object, "hides something that acts", cell, remedy);
        }
        self.drawing.clear(cells);
    }

    /// The cell of its centre; or of its feet, if only that can be walked on.
    fn cell_of_mark(&self, object: &Object) -> Result<usize> {
        let [centre, feet] = [object.figure.centre(), object.figure.feet()].map(|point| self.lattice.cell_at(point));
        let open = [centre, feet].into_iter().flatten().find(|&cell| !self.drawing.is_wall(cell));
        open.or(centre).ok_or_else(|| {
            let error = Error::invalid(format!("{} lies outside the map", object.title())).fix("move it inside");
            object.label.locate(error)
        })
    }

    fn warn(&mut self, object: &Object, what: &str, cell: usize, remedy: &str) {
        let (cause, cell) = (format!("{} {what}", object.label.kind), self.drawing.map.position(cell));
        self.remarks.warn(Lint::AmbiguousMap, cause, Some(cell), object.label.line, remedy);
    }
}
