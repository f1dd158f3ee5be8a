//! An editor's file to scenes, and those to drawings.

use std::collections::HashSet;
use std::path::Path;

use super::keys::matches;
use super::label::Label;
use super::layering::{Layering, Work};
use super::meaning::Reading;
use super::remarks::Remarks;
use super::scene::Scene;
use super::{ldtk, tiled, world};
use crate::error::{Error, Result};
use crate::load::dungeon::map::drawing::Drawings;
use crate::load::dungeon::map::form::Form;
use crate::load::dungeon::map::legend::Legend;
use crate::load::dungeon::map::notes::{Inputs, Notes};
use crate::words::quote;

/// `level` is `map_level`, and `stacks` is `map_stack`.
pub fn read(
    path: &Path,
    form: Form,
    level: Option<&str>,
    legend: &Legend,
    stacks: bool,
    notes: &mut Notes,
) -> Result<Drawings> {
    let mut layering = Layering { legend, stacks, remarks: Remarks::default(), work: Work::default() };
    let drawings = scenes(path, form, level, &has_use(legend), &mut notes.inputs, &mut |name, scene| {
        layering.remarks.level = name.map(|name| format!(" in level {}", quote(name))).unwrap_or_default();
        layering.draw(scene).inspect(|drawing| layering.expect_walls(drawing))
    });
    layering.remarks.conclude(path, notes);
    drawings
}

/// Each world of an LDtk project as one map, under its name if there are several. `world` is `map_level`.
pub fn read_worlds(
    path: &Path,
    world: Option<&str>,
    legend: &Legend,
    stacks: bool,
    notes: &mut Notes,
) -> Result<Drawings> {
    let mut layering = Layering { legend, stacks, remarks: Remarks::default(), work: Work::default() };
    let worlds = ldtk::worlds(path, world, &has_use(legend), &mut notes.inputs, &mut |levels| {
        world::draw(levels, &mut layering)
    });
    layering.remarks.conclude(path, notes);
    worlds.map_err(|error| error.in_file(path))
}

fn has_use(legend: &Legend) -> impl Fn(&Label, &HashSet<&str>) -> bool {
    |label, taken| Reading::of(label, matches(label, legend, taken)).map_or(true, |reading| reading.is_drawn())
}

/// What `take` makes of each map in a file, under its name if it has one.
pub fn scenes<T>(
    path: &Path,
    form: Form,
    level: Option<&str>,
    has_use: ldtk::HasUse<'_>,
    inputs: &mut Inputs,
    take: &mut dyn FnMut(Option<&str>, &Scene) -> Result<T>,
) -> Result<Vec<(Option<String>, Result<T>)>> {
    match (form, level) {
        (Form::Ldtk, _) => ldtk::read(path, level, has_use, inputs, take),
        (_, None) => {
            tiled::read(path, inputs).and_then(|scene| take(None, &scene)).map(|found| vec![(None, Ok(found))])
        }
        (_, Some(_)) => Err(Error::invalid("a Tiled map holds one level, so there is none to choose")
            .fix("remove `map_level`, which is for LDtk projects")),
    }
    .map_err(|error| error.in_file(path))
}
