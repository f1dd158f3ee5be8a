//! Layers whose offsets move something into other cells. An offset may only be for looks, such as a wall that is raised
//! to seem tall, and the file does not say so.

use super::lattice::Lattice;
use super::meaning::Reading;
use super::remarks::Remarks;
use super::scene::{Object, Scene, TileLayer};
use crate::lint::Lint;
use crate::load::dungeon::map::meaning::Meaning;
use crate::words::quote;

/// Warns of each such layer. `palettes` are the readings of the tiles in each layer.
pub fn warn(
    scene: &Scene,
    lattice: Lattice,
    palettes: &[Vec<Reading>],
    objects: &[(&Object, Reading)],
    remarks: &mut Remarks,
) {
    let mut has_unmoved_tile = None;
    for (layer, readings) in scene.layers.iter().zip(palettes) {
        let moved: Vec<usize> = (0..layer.palette.len()).filter(|&tile| is_moved(scene, layer, tile)).collect();
        let Some(&first) = moved.first() else { continue };
        // Scenery counts where it is all that keeps a cell from being solid.
        if moved.iter().any(|&tile| readings[tile].is_drawn())
            || (scene.is_void_solid
                && moves_ground(layer, lattice, has_unmoved_tile.get_or_insert_with(|| unmoved_tiles(scene, lattice))))
        {
            note(&layer.kind, layer.palette[first].line, remarks);
        }
    }
    for (object, reading) in objects {
        if moves_object(scene, lattice, object, reading) {
            note(&format!("layer {}", quote(&object.layer)), object.label.line, remarks);
        }
    }
}

fn note(layer: &str, line: Option<usize>, remarks: &mut Remarks) {
    let cause = format!("an offset moves what is in {layer} into other cells");
    let remedy =
        "add map_offsets = false to the level if offsets are only for looks, or map_offsets = true if they count";
    remarks.warn(Lint::LayerOffset, cause, None, line, remedy);
}

/// Whether an offset is enough to move a tile onto the centre of another cell.
fn changes_cell(scene: &Scene, offset: [f64; 2]) -> bool {
    (0..2).any(|axis| !(-0.5..0.5).contains(&((offset[axis] - scene.origin[axis]) / scene.cell[axis])))
}

/// An object need not lie on the grid, so even a small offset can take it into other cells.
fn moves_object(scene: &Scene, lattice: Lattice, object: &Object, reading: &Reading) -> bool {
    if changes_cell(scene, object.offset) {
        return true;
    }
    let offset = [0, 1].map(|axis| object.offset[axis] - scene.origin[axis]);
    if offset.iter().all(|&pixels| pixels == 0.0) {
        return false;
    }
    let mut unmoved = object.figure.clone();
    unmoved.move_back(offset);
    if reading.is_mark() {
        return lattice.cell_at(unmoved.centre()) != lattice.cell_at(object.figure.centre());
    }
    let is_wall = reading.is(&Meaning::Wall);
    lattice.covered(&unmoved, is_wall) != lattice.covered(&object.figure, is_wall)
}

fn is_moved(scene: &Scene, layer: &TileLayer, tile: usize) -> bool {
    !layer.palette[tile].is_parallax && changes_cell(scene, layer.offset_of(tile))
}

/// For each cell, whether it has a tile that no offset has moved there.
fn unmoved_tiles(scene: &Scene, lattice: Lattice) -> Vec<bool> {
    let mut has_tile = vec![false; lattice.size[0] * lattice.size[1]];
    for layer in &scene.layers {
        for (bounds, tile) in layer.placed() {
            if !layer.palette[tile].is_parallax && !is_moved(scene, layer, tile) {
                lattice.cells_in(bounds).for_each(|(cell, _)| has_tile[cell] = true);
            }
        }
    }
    has_tile
}

/// Whether a tile of the layer is moved to or from a cell that has no unmoved tile.
fn moves_ground(layer: &TileLayer, lattice: Lattice, has_unmoved_tile: &[bool]) -> bool {
    layer.placed().any(|(bounds, tile)| {
        let offset = layer.offset_of(tile);
        let before = bounds.map(|corner| [0, 1].map(|axis| corner[axis] - offset[axis]));
        lattice.cells_in(bounds).chain(lattice.cells_in(before)).any(|(cell, _)| !has_unmoved_tile[cell])
    })
}
