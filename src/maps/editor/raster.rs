//! Turns a scene into cells: first its tiles, then its objects, and last it warns of what looks amiss.

use std::collections::BTreeSet;

use super::keys::{PossibleKey, TakenNames, matches, possible_keys};
use super::label::Label;
use super::lattice::Lattice;
use super::reading::{Reading, ignored_members};
use super::scene::{Object, Scene, TileLayer};
use super::shape::{Bounds, middle};
use super::warnings::MapWarnings;
use super::{objects, offsets};
use crate::dungeon::Cell;
use crate::maps::drawing::{Drawing, cell_count};
use crate::maps::file::ReadOptions;
use crate::maps::legend::{Legend, Meaning};
use crate::support::error::{Error, Result};
use crate::support::limits;
use crate::support::lint::Lint;
use crate::support::words::quote;

/// How often the cells of a file may be drawn over in all. A few lines can describe any number of vast objects.
const MOST_COST: usize = 4 * limits::CELLS;

/// The cells of a file so far, and how often they were drawn over.
#[derive(Default)]
pub struct Workload {
    cells: usize,
    cost: usize,
}

impl Workload {
    /// Counts a scene before it is drawn. Fails, and counts nothing, if that would go past a limit.
    pub fn add(&mut self, scene: &Scene, lattice: Lattice, object_costs: impl Iterator<Item = usize>) -> Result<()> {
        let cells = self.cells + cell_count(lattice.rows(), lattice.columns())?;
        if cells > limits::CELLS {
            let cause = format!("the levels of the file are together past the limit of {} cells", limits::CELLS);
            return Err(Error::invalid(cause).fix("choose one with `map_level`"));
        }
        let patches = scene.layers.iter().flat_map(|layer| layer.patches.iter().map(|patch| layer.bounds_of(patch)));
        let mut cost = self.cost;
        for more in patches.map(|bounds| lattice.area(bounds)).chain(object_costs) {
            cost = cost.saturating_add(more);
            if cost > MOST_COST {
                let cause = format!("the layers and objects together cover more than the limit of {MOST_COST} cells");
                return Err(Error::invalid(cause).fix("use fewer or smaller ones"));
            }
        }
        *self = Self { cells, cost };
        Ok(())
    }
}

/// Draws the scenes of one file.
pub struct Rasterizer<'a> {
    legend: &'a Legend,
    options: &'a ReadOptions,
    workload: Workload,
    pub warnings: MapWarnings,
}

impl<'a> Rasterizer<'a> {
    pub fn new(legend: &'a Legend, options: &'a ReadOptions) -> Self {
        Self { legend, options, workload: Workload::default(), warnings: MapWarnings::default() }
    }

    pub fn draw(&mut self, scene: &Scene) -> Result<Drawing> {
        for warning in &scene.warnings {
            self.warnings.keep(warning);
        }
        let taken = scene.taken_names();
        let objects = self.read_objects(scene, &taken)?;
        let palettes = self.read_palettes(scene, &taken)?;
        let lattice = Lattice::of(scene, objects.iter().map(|(object, _)| &object.figure));
        let costs = objects.iter().map(|(object, reading)| lattice.cost(&object.figure, reading.is_wall()));
        self.workload.add(scene, lattice, costs)?;

        let mut drawing = Drawing::filled(lattice.rows(), lattice.columns(), Cell::Amount(0))?;
        let mut has_tile = vec![false; drawing.map.cells.len()];
        for (layer, readings) in scene.layers.iter().zip(&palettes) {
            draw_tiles(&mut drawing, lattice, layer, readings, &mut has_tile)?;
        }
        if scene.is_void_solid && has_tile.contains(&false) {
            self.draw_void(&mut drawing, &has_tile)?;
        }
        objects::draw(&mut drawing, lattice, &objects, self.options.stacks, &mut self.warnings)?;

        for (layer, readings) in scene.layers.iter().zip(&palettes) {
            self.warn_of_open_walls(&drawing, lattice, layer, readings);
        }
        if self.options.offsets.is_none() {
            offsets::warn(scene, lattice, &palettes, &objects, &mut self.warnings);
        }
        Ok(drawing)
    }

    /// The objects that change cells, with their readings.
    fn read_objects<'s>(&mut self, scene: &'s Scene, taken: &TakenNames<'_>) -> Result<Vec<(&'s Object, Reading)>> {
        let mut objects = Vec::new();
        for object in &scene.objects {
            let reading = self.read(&object.label, taken).map_err(|error| object.blame(error))?;
            if reading.is_drawn() {
                objects.push((object, reading));
            }
        }
        Ok(objects)
    }

    /// For each layer, a reading of each tile in its palette.
    fn read_palettes(&mut self, scene: &Scene, taken: &TakenNames<'_>) -> Result<Vec<Vec<Reading>>> {
        let mut palettes = Vec::new();
        for layer in &scene.layers {
            let mut readings = Vec::new();
            for label in &layer.palette {
                readings.push(self.read(label, taken).map_err(|error| layer.blame(label, error))?);
            }
            palettes.push(readings);
        }
        Ok(palettes)
    }

    /// Reads a label, notes its names and the keys that match it, and warns of what is doubtful.
    fn read(&mut self, label: &Label, taken: &TakenNames<'_>) -> Result<Reading> {
        let found = matches(label, self.legend, taken);
        for name in label.names.iter().map(|name| &name.text).chain(found.iter().map(|found| &found.key)) {
            self.warnings.note_name(name);
        }
        if label.is_parallax {
            if Reading::of(label, found).is_ok_and(|reading| reading.is_drawn()) {
                let remedy = "move it to a layer that scrolls with the ground, or call it \"scenery\" in the legend";
                self.warnings.ignored(&format!("{} in a parallax layer", label.title()), label.line, remedy);
            }
            return Ok(Reading::default());
        }
        let reading = Reading::with_stats(label, found, self.legend)?;
        self.warnings.check_reading(label, &reading);
        self.warnings.ignored_members(label, &ignored_members(label, &reading, self.legend, taken));
        Ok(reading)
    }

    /// Fills the cells without a tile. They are walls unless the legend says otherwise.
    fn draw_void(&mut self, drawing: &mut Drawing, has_tile: &[bool]) -> Result<()> {
        self.warnings.note_name(Scene::VOID);
        let meaning = self.legend.get(Scene::VOID).unwrap_or(Ok(Meaning::Wall))?;
        for (cell, &has_tile) in has_tile.iter().enumerate() {
            if !has_tile {
                drawing.draw(cell, Scene::VOID, &meaning);
            }
        }
        Ok(())
    }

    pub fn warn_if_no_walls(&mut self, drawing: &Drawing) {
        if !drawing.map.cells.contains(&Cell::Wall.pack()) {
            self.warnings.no_walls();
        }
    }

    /// Warns of tiles that mean nothing, are plainly marked as solid, and can be walked on.
    fn warn_of_open_walls(&mut self, drawing: &Drawing, lattice: Lattice, layer: &TileLayer, readings: &[Reading]) {
        let tiles = layer.palette.iter().zip(readings);
        let mut wall_keys: Vec<_> = tiles.map(|(label, reading)| missing_wall_key(label, reading)).collect();
        if wall_keys.iter().all(Option::is_none) {
            return;
        }
        for (bounds, tile) in layer.ground_tiles() {
            if let Some((cell, _)) = lattice.cells_in(bounds).find(|&(cell, _)| !drawing.is_wall(cell))
                && let Some(key) = wall_keys[tile].take()
            {
                let cause = format!("ignored {}, so the hero walks on its tiles", quote(&key));
                let remedy = "call it \"wall\" or \"scenery\" in the legend";
                let position = drawing.map.position(cell);
                self.warnings.warn(Lint::IgnoredInMap, cause, Some(position), layer.palette[tile].line, remedy);
            }
        }
    }
}

/// The most particular key that suggests a wall, for a tile that means nothing.
fn missing_wall_key(label: &Label, reading: &Reading) -> Option<String> {
    // A tile with a class has a description, and has been warned of under that.
    if !reading.meanings.is_empty() || !label.description.is_empty() {
        return None;
    }
    let keys = possible_keys(label).into_iter().filter(PossibleKey::suggests_wall);
    keys.min_by_key(|key| key.kind).map(|key| key.key)
}

/// Draws a layer over those below. A tile covers the cells whose centres lie inside it. `readings` are those of the
/// layer's palette. Scenery is not drawn, but counts for `has_tile`.
///
/// One-way floor is the ground, so it lies in every cell of its tile, and only a wall or other ground hides it.
fn draw_tiles(
    drawing: &mut Drawing,
    lattice: Lattice,
    layer: &TileLayer,
    readings: &[Reading],
    has_tile: &mut [bool],
) -> Result<()> {
    let marked_below: BTreeSet<usize> = drawing.marks.iter().map(|mark| mark.cell).collect();
    let mut hidden_marks: BTreeSet<usize> = BTreeSet::new();
    let mut hidden_ground: BTreeSet<usize> = BTreeSet::new();
    let mut new_marks = Vec::new();
    let mut cells = Vec::new();
    for (bounds, tile) in layer.ground_tiles() {
        cells.clear();
        cells.extend(lattice.cells_in(bounds).map(|(cell, _)| cell));
        for &cell in &cells {
            has_tile[cell] = true;
        }
        let reading = &readings[tile];
        if !reading.is_drawn() {
            continue;
        }
        hidden_marks.extend(cells.iter().filter(|cell| marked_below.contains(cell)));
        if reading.is_wall() || reading.is_floor() || reading.is_one_way() {
            hidden_ground.extend(cells.iter().filter(|cell| marked_below.contains(cell)));
        }
        if reading.is_one_way() {
            new_marks.extend(cells.iter().map(|&cell| (cell, tile)));
        } else if reading.is_mark()
            && let Some(cell) = cell_of_mark(lattice, bounds, &cells)
        {
            new_marks.push((cell, tile));
        }
        drawing.clear(&cells);
        drawing.put(&cells, &reading.name, &reading.meanings)?;
    }
    drawing.marks.retain(|mark| {
        let hidden = if mark.kind.is_one_way() { &hidden_ground } else { &hidden_marks };
        !hidden.contains(&mark.cell)
    });
    for (cell, tile) in new_marks {
        drawing.draw(cell, &layer.palette[tile].title(), &readings[tile].meanings[0]);
    }
    Ok(())
}

/// Of the `cells` that a tile covers, the one at its centre, or else the first.
fn cell_of_mark(lattice: Lattice, bounds: Bounds, cells: &[usize]) -> Option<usize> {
    let centre = lattice.cell_at(middle(bounds)).filter(|centre| cells.contains(centre));
    centre.or(cells.first().copied())
}
