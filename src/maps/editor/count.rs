//! Counts the tiles and objects in an editor's file, without a legend.

use std::path::Path;

use super::keys::{PossibleKey, TakenNames, possible_keys};
use super::label::{Label, Role};
use super::lattice::Lattice;
use super::raster::Workload;
use super::read::each_scene;
use super::reading::Reading;
use super::scene::{Object, Scene, TileLayer};
use crate::maps::drawing::cell_count;
use crate::maps::file::{MapFormat, ReadOptions};
use crate::support::error::Result;

/// One object, or all the tiles of one kind in a layer.
pub struct Occurrence<'a> {
    pub level: Option<&'a str>,
    /// The keys that would match it.
    pub keys: Vec<PossibleKey>,
    /// The file of its tile's own image.
    pub image: Option<&'a str>,
    /// How many tiles or objects it is.
    pub count: usize,
    pub cells: usize,
    pub first: Option<[usize; 2]>,
    /// Whether a property gives it a meaning without any key.
    pub acts: bool,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    count: usize,
    cells: usize,
    first_cell: Option<usize>,
}

/// Tells `see` of everything in the file. Where a cell without a tile is solid, it returns how many such cells there
/// are, and the first.
pub fn each_occurrence(
    path: &Path,
    format: MapFormat,
    level: Option<&str>,
    see: &mut dyn FnMut(Occurrence<'_>),
) -> Result<Option<(usize, [usize; 2])>> {
    let options = ReadOptions { level: level.map(String::from), ..ReadOptions::default() };
    let has_own_name = |label: &Label, _: &TakenNames<'_>| label.name(Role::Own).is_some();
    let mut workload = Workload::default();
    let results = each_scene(path, format, &options, &has_own_name, &mut |level, scene| {
        count_scene(&scene, level, &mut workload, see)
    })?;
    let mut void = None;
    for (_, result) in results {
        void = result?;
    }
    Ok(void)
}

fn count_scene(
    scene: &Scene,
    level: Option<&str>,
    workload: &mut Workload,
    see: &mut dyn FnMut(Occurrence<'_>),
) -> Result<Option<(usize, [usize; 2])>> {
    let objects: Vec<&Object> = scene.objects.iter().filter(|object| !object.label.is_parallax).collect();
    // Without a legend it is unknown which objects matter, so they give an infinite map its size only if no tiles do.
    let sizing = if scene.layers.is_empty() { &objects[..] } else { &[] };
    let lattice = Lattice::of(scene, sizing.iter().map(|object| &object.figure));
    workload.add(scene, lattice, objects.iter().map(|object| lattice.cost(&object.figure, true)))?;

    let mut report = |label: &Label, keys, tally: Tally| {
        let acts = Reading::of(label, Vec::new()).is_ok_and(|reading| reading.is_drawn());
        let first = tally.first_cell.map(|cell| lattice.position(cell));
        let image = label.tile.as_ref().and_then(|tile| tile.image.as_deref());
        see(Occurrence { level, keys, image, count: tally.count, cells: tally.cells, first, acts });
    };
    let mut has_tile = vec![false; cell_count(lattice.rows(), lattice.columns())?];
    for layer in &scene.layers {
        for (label, tally) in layer.palette.iter().zip(tally_tiles(layer, lattice, &mut has_tile)) {
            if tally.count > 0 {
                report(label, possible_keys(label), tally);
            }
        }
    }
    for object in objects {
        let keys = possible_keys(&object.label);
        let cells = lattice.covered(&object.figure, keys.iter().any(PossibleKey::suggests_wall));
        report(&object.label, keys, Tally { count: 1, cells: cells.len(), first_cell: cells.first().copied() });
    }

    if scene.is_void_solid
        && let Some(first) = has_tile.iter().position(|&has| !has)
    {
        let count = has_tile.iter().filter(|&&has| !has).count();
        return Ok(Some((count, lattice.position(first))));
    }
    Ok(None)
}

/// A tally for each kind of tile in the layer's palette. The cells that they cover are set in `has_tile`.
fn tally_tiles(layer: &TileLayer, lattice: Lattice, has_tile: &mut [bool]) -> Vec<Tally> {
    let mut tallies = vec![Tally::default(); layer.palette.len()];
    for (bounds, tile) in layer.ground_tiles() {
        let tally = &mut tallies[tile];
        tally.count += 1;
        for (cell, _) in lattice.cells_in(bounds) {
            has_tile[cell] = true;
            tally.cells += 1;
            tally.first_cell = Some(tally.first_cell.map_or(cell, |first| first.min(cell)));
        }
    }
    tallies
}
