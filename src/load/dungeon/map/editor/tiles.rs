//! Drawing a layer of tiles over those below. A tile covers the cells whose centres lie inside it.

use std::collections::BTreeSet;

use super::lattice::Lattice;
use super::meaning::Reading;
use super::scene::TileLayer;
use crate::error::Result;
use crate::load::dungeon::map::drawing::Drawing;

/// `readings` are those of the layer's palette. Scenery is not drawn, but counts for `has_tile`.
pub fn draw(
    drawing: &mut Drawing,
    lattice: Lattice,
    layer: &TileLayer,
    readings: &[Reading],
    has_tile: &mut [bool],
) -> Result<()> {
    let marked_below: BTreeSet<usize> = drawing.marks.iter().map(|mark| mark.cell).collect();
    let (mut hidden, mut marks, mut cells) = (BTreeSet::<usize>::new(), Vec::new(), Vec::new());
    for (bounds @ [low, high], tile) in layer.placed().filter(|&(_, tile)| !layer.palette[tile].is_parallax) {
        cells.clear();
        cells.extend(lattice.cells_in(bounds).map(|(cell, _)| cell));
        for &cell in &cells {
            has_tile[cell] = true;
        }
        let reading = &readings[tile];
        if !reading.is_drawn() {
            continue;
        }
        hidden.extend(cells.iter().filter(|cell| marked_below.contains(cell)));
        if reading.is_mark() {
            let centre = lattice.cell_at([0, 1].map(|axis| low[axis].midpoint(high[axis])));
            let cell = centre.filter(|centre| cells.contains(centre)).or(cells.first().copied());
            marks.extend(cell.map(|cell| (cell, tile)));
        }
        drawing.clear(&cells);
        drawing.put(&cells, &reading.name, &reading.meanings)?;
    }
    drawing.marks.retain(|mark| !hidden.contains(&mark.cell));
    for (cell, tile) in marks {
        drawing.draw(cell, &layer.palette[tile].title(), &readings[tile].meanings[0]);
    }
    Ok(())
}
