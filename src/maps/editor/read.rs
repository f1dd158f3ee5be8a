//! The steps from an editor's file to drawings: read its scenes, and draw each.

use std::path::Path;

use super::keys::{TakenNames, matches};
use super::label::Label;
use super::raster::Rasterizer;
use super::reading::Reading;
use super::scene::Scene;
use super::{ldtk, tiled, world};
use crate::maps::drawing::Drawings;
use crate::maps::file::{MapFormat, Notes, ReadOptions};
use crate::maps::legend::Legend;
use crate::support::error::{Error, Result};

/// Reads a Tiled map, or each level of an LDtk project as a map of its own.
pub fn read_levels(
    path: &Path,
    format: MapFormat,
    legend: &Legend,
    options: &ReadOptions,
    notes: &mut Notes,
) -> Result<Drawings> {
    let mut rasterizer = Rasterizer::new(legend, options);
    let mut draw = |level: Option<&str>, mut scene: Scene| {
        if options.offsets == Some(false) {
            scene.remove_offsets();
        }
        rasterizer.warnings.enter_level(level);
        let drawing = rasterizer.draw(&scene)?;
        rasterizer.warn_if_no_walls(&drawing);
        Ok(drawing)
    };
    let drawings = each_scene(path, format, options, &matters_to(legend), &mut draw);
    rasterizer.warnings.add_to(notes, path);
    drawings
}

/// Reads each world of an LDtk project as one map. If there are several, each has its name.
pub fn read_worlds(path: &Path, legend: &Legend, options: &ReadOptions, notes: &mut Notes) -> Result<Drawings> {
    let mut rasterizer = Rasterizer::new(legend, options);
    let wanted = options.level.as_deref();
    let worlds = ldtk::each_world(path, wanted, &matters_to(legend), &mut |mut levels| {
        if options.offsets == Some(false) {
            for level in &mut levels {
                level.scene.remove_offsets();
            }
        }
        world::draw(levels, &mut rasterizer)
    });
    rasterizer.warnings.add_to(notes, path);
    worlds.map_err(|error| error.in_file(path))
}

/// Tells whether a tile changes any cell under this legend. One that is an error counts, so that the error is reported.
fn matters_to(legend: &Legend) -> impl Fn(&Label, &TakenNames<'_>) -> bool {
    |label, taken| match Reading::of(label, matches(label, legend, taken)) {
        Ok(reading) => reading.is_drawn(),
        Err(_) => true,
    }
}

/// Calls `visit` for each map in a file, with its name if it has one. Returns those names with the results.
pub fn each_scene<T>(
    path: &Path,
    format: MapFormat,
    options: &ReadOptions,
    matters: ldtk::Matters<'_>,
    visit: &mut dyn FnMut(Option<&str>, Scene) -> Result<T>,
) -> Result<Vec<(Option<String>, Result<T>)>> {
    let in_file = |error: Error| error.in_file(path);
    if format == MapFormat::Ldtk {
        return ldtk::each_level(path, options.level.as_deref(), matters, visit).map_err(in_file);
    }
    if options.level.is_some() {
        let error = Error::invalid("a Tiled map holds one level, so there is none to choose");
        return Err(in_file(error.fix("remove `map_level`, which is for LDtk projects")));
    }
    let scene = tiled::read(path, options.project.as_deref()).map_err(in_file)?;
    let result = visit(None, scene).map_err(in_file)?;
    Ok(vec![(None, Ok(result))])
}
