//! From a scene to cells: the limits on a file, then its tiles and its objects, then what looks amiss.

use super::lattice::Lattice;
use super::meaning::Reading;
use super::remarks::Remarks;
use super::scene::{Object, Scene};
use super::{Options, objects, offers, offsets, tiles};
use crate::dungeon::Cell;
use crate::error::{Error, Result};
use crate::limits;
use crate::lint::Lint;
use crate::load::dungeon::map::drawing::{Drawing, cell_count};
use crate::load::dungeon::map::guess::Guess;
use crate::load::dungeon::map::legend::Legend;
use crate::load::dungeon::map::meaning::Meaning;
use crate::words::quote;

/// How often the cells of a file may be drawn over in all. A few lines can describe any number of vast objects.
const MOST_STROKES: usize = 4 * limits::CELLS;

/// The cells of a file so far, and how often they were drawn over.
#[derive(Default)]
pub struct Work {
    cells: usize,
    strokes: usize,
}

/// Draws the scenes of one file.
pub struct Layering<'a> {
    pub legend: &'a Legend,
    pub options: &'a Options,
    pub remarks: Remarks,
    pub work: Work,
}

impl Work {
    /// Counts a scene whose objects take `strokes`, unless that goes past a limit.
    pub fn add(&mut self, scene: &Scene, lattice: Lattice, strokes: impl Iterator<Item = usize>) -> Result<()> {
        let cells = cell_count(lattice.size[1], lattice.size[0])?;
        let tiles =
            scene.layers.iter().flat_map(|layer| layer.patches.iter().map(|patch| lattice.area(layer.extent(patch))));
        let strokes = tiles
            .chain(strokes)
            .try_fold(self.strokes, |sum, more| sum.checked_add(more).filter(|&sum| sum <= MOST_STROKES));
        if self.cells + cells > limits::CELLS {
            let cause = format!("the levels of the file are together past the limit of {} cells", limits::CELLS);
            return Err(Error::invalid(cause).fix("choose one with `map_level`"));
        }
        let cause = || format!("the layers and objects together cover more than the limit of {MOST_STROKES} cells");
        self.strokes = strokes.ok_or_else(|| Error::invalid(cause()).fix("use fewer or smaller ones"))?;
        self.cells += cells;
        Ok(())
    }
}

impl Layering<'_> {
    pub fn draw(&mut self, scene: &Scene) -> Result<Drawing> {
        scene.warnings.iter().for_each(|warning| self.remarks.keep(warning));
        let taken = scene.taken_names();
        let mut objects: Vec<(&Object, Reading)> = Vec::new();
        for object in &scene.objects {
            let reading = self.remarks.read(&object.label, self.legend, &taken).map_err(|error| object.blame(error))?;
            objects.extend(reading.is_drawn().then_some((object, reading)));
        }
        let mut palettes = Vec::new();
        for layer in &scene.layers {
            let read = |label| self.remarks.read(label, self.legend, &taken).map_err(|error| layer.blame(label, error));
            palettes.push(layer.palette.iter().map(read).collect::<Result<Vec<_>>>()?);
        }
        let lattice = Lattice::of(scene, objects.iter().map(|(object, _)| &object.figure));
        let strokes =
            objects.iter().map(|(object, reading)| lattice.strokes(&object.figure, reading.is(&Meaning::Wall)));
        self.work.add(scene, lattice, strokes)?;

        let mut drawing = Drawing::filled(lattice.size[1], lattice.size[0], Cell::Amount(0))?;
        let mut has_tile = vec![false; drawing.map.cells.len()];
        for (layer, readings) in scene.layers.iter().zip(&palettes) {
            tiles::draw(&mut drawing, lattice, layer, readings, &mut has_tile)?;
        }
        if scene.is_void_solid && has_tile.contains(&false) {
            self.remarks.note_name(Scene::VOID);
            let void = self.legend.get(Scene::VOID).unwrap_or(Ok(Meaning::Wall))?;
            (0..has_tile.len()).filter(|&cell| !has_tile[cell]).for_each(|cell| drawing.draw(cell, Scene::VOID, &void));
        }
        objects::draw(&mut drawing, lattice, &objects, self.options.stacks, &mut self.remarks)?;
        self.find_open_walls(scene, &palettes, lattice, &drawing);
        if self.options.offsets.is_none() {
            offsets::warn(scene, lattice, &palettes, &objects, &mut self.remarks);
        }
        Ok(drawing)
    }

    /// Warns of a map without walls.
    pub fn expect_walls(&mut self, drawing: &Drawing) {
        if !drawing.map.cells.contains(&Cell::Wall.pack()) {
            let remedy = "say in the legend what the walls are; `calibra legend` lists all that the map has";
            let cause = format!(
                "nothing{} is a wall",
                if self.remarks.level.is_empty() { " in the map" } else { &self.remarks.level }
            );
            self.remarks.warn(Lint::IgnoredInMap, cause, None, None, remedy);
        }
    }

    /// Warns of tiles that mean nothing, are plainly marked as solid, and can be walked on.
    fn find_open_walls(&mut self, scene: &Scene, palettes: &[Vec<Reading>], lattice: Lattice, drawing: &Drawing) {
        for (layer, readings) in scene.layers.iter().zip(palettes) {
            let sign = |(label, reading): (_, &Reading)| {
                let offers = offers::of(label).into_iter().filter(|_| reading.meanings.is_empty());
                let walls = offers.filter(|offer| matches!(offer.guess, Some((Guess::Wall, _))));
                walls.min_by_key(|offer| offer.sort).map(|offer| offer.key)
            };
            let mut signs: Vec<Option<String>> = layer.palette.iter().zip(readings).map(sign).collect();
            if signs.iter().all(Option::is_none) {
                continue;
            }
            for (bounds, tile) in layer.placed() {
                let label = &layer.palette[tile];
                // A tile with a class has a warning of its own.
                if label.kind.is_empty()
                    && !label.is_parallax
                    && let Some((cell, _)) = lattice.cells_in(bounds).find(|&(cell, _)| !drawing.is_wall(cell))
                    && let Some(key) = signs[tile].take()
                {
                    let cause = format!("ignored {}, so the hero walks on its tiles", quote(&key));
                    let remedy = "call it \"wall\" or \"scenery\" in the legend";
                    self.remarks.warn(Lint::IgnoredInMap, cause, Some(drawing.map.position(cell)), label.line, remedy);
                }
            }
        }
    }
}
