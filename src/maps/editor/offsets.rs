//! Warns of layers whose offsets move something into other cells. An offset may be only for looks, such as that of a
//! wall that is raised to seem tall, and the file does not say so.

use std::cell::LazyCell;

use super::lattice::Lattice;
use super::reading::Reading;
use super::scene::{Object, Scene, TileLayer};
use super::shape::{Point, minus};
use super::warnings::MapWarnings;
use crate::support::lint::Lint;
use crate::support::words::quote;

/// Warns of each such layer. `palettes` are the readings of the tiles in each layer.
pub fn warn(
    scene: &Scene,
    lattice: Lattice,
    palettes: &[Vec<Reading>],
    objects: &[(&Object, Reading)],
    warnings: &mut MapWarnings,
) {
    let has_unmoved_tile = LazyCell::new(|| cells_with_unmoved_tiles(scene, lattice));
    for (layer, readings) in scene.layers.iter().zip(palettes) {
        let moved: Vec<usize> = (0..layer.palette.len()).filter(|&tile| moves_tile(scene, layer, tile)).collect();
        let Some(&first) = moved.first() else { continue };
        let moves_things = moved.iter().any(|&tile| readings[tile].is_drawn());
        // Scenery counts too, where it is all that keeps a cell from being solid.
        if moves_things || (scene.is_void_solid && moves_ground(layer, lattice, &has_unmoved_tile)) {
            warn_of_layer(&layer.description, layer.palette[first].line, warnings);
        }
    }
    for (object, reading) in objects {
        if moves_object(scene, lattice, object, reading) {
            warn_of_layer(&format!("layer {}", quote(&object.layer)), object.label.line, warnings);
        }
    }
}

fn warn_of_layer(layer: &str, line: Option<usize>, warnings: &mut MapWarnings) {
    let cause = format!("an offset moves what is in {layer} into other cells");
    let remedy =
        "add map_offsets = false to the level if offsets are only for looks, or map_offsets = true if they count";
    warnings.warn(Lint::LayerOffset, cause, None, line, remedy);
}

/// Whether an offset is enough to move a tile onto the centre of another cell.
fn changes_cell(scene: &Scene, offset: Point) -> bool {
    let offset = minus(offset, scene.origin);
    (0..2).any(|axis| !(-0.5..0.5).contains(&(offset[axis] / scene.cell[axis])))
}

fn moves_tile(scene: &Scene, layer: &TileLayer, tile: usize) -> bool {
    !layer.palette[tile].is_parallax && changes_cell(scene, layer.offset_of(tile))
}

/// An object need not lie on the grid, so even a small offset can take it into other cells.
fn moves_object(scene: &Scene, lattice: Lattice, object: &Object, reading: &Reading) -> bool {
    if changes_cell(scene, object.offset) {
        return true;
    }
    let offset = minus(object.offset, scene.origin);
    if offset.iter().all(|&pixels| pixels == 0.0) {
        return false;
    }
    let mut unmoved = object.figure.clone();
    unmoved.move_back(offset);
    if reading.is_mark() {
        return lattice.cell_at(unmoved.centre()) != lattice.cell_at(object.figure.centre());
    }
    lattice.covered(&unmoved, reading.is_wall()) != lattice.covered(&object.figure, reading.is_wall())
}

/// For each cell, whether it has a tile that no offset has moved there.
fn cells_with_unmoved_tiles(scene: &Scene, lattice: Lattice) -> Vec<bool> {
    let mut has_tile = vec![false; lattice.rows() * lattice.columns()];
    for layer in &scene.layers {
        for (bounds, _) in layer.ground_tiles().filter(|&(_, tile)| !moves_tile(scene, layer, tile)) {
            for (cell, _) in lattice.cells_in(bounds) {
                has_tile[cell] = true;
            }
        }
    }
    has_tile
}

/// Whether a tile of the layer is moved to or from a cell that has no unmoved tile.
fn moves_ground(layer: &TileLayer, lattice: Lattice, has_unmoved_tile: &[bool]) -> bool {
    layer.ground_tiles().any(|(bounds, tile)| {
        let before = bounds.map(|corner| minus(corner, layer.offset_of(tile)));
        lattice.cells_in(bounds).chain(lattice.cells_in(before)).any(|(cell, _)| !has_unmoved_tile[cell])
    })
}
