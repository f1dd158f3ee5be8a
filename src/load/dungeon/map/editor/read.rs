//! An editor's file to scenes, and those to drawings.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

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

/// How a level wants its editor's maps read.
#[derive(Debug, Default, PartialEq)]
pub struct Options {
    /// `map_stack`.
    pub stacks: bool,
    /// `map_offsets`.
    pub offsets: Option<bool>,
    /// `map_project`.
    pub project: Option<PathBuf>,
}

/// `level` is `map_level`.
pub fn read(
    path: &Path,
    form: Form,
    level: Option<&str>,
    legend: &Legend,
    options: &Options,
    notes: &mut Notes,
) -> Result<Drawings> {
    let mut layering = Layering { legend, options, remarks: Remarks::default(), work: Work::default() };
    let project = options.project.as_deref();
    let drawings = scenes(path, form, level, project, &has_use(legend), &mut notes.inputs, &mut |name, mut scene| {
        if options.offsets == Some(false) {
            scene.remove_offsets();
        }
        layering.remarks.level = name.map(|name| format!(" in level {}", quote(name))).unwrap_or_default();
        layering.draw(&scene).inspect(|drawing| layering.expect_walls(drawing))
    });
    layering.remarks.conclude(path, notes);
    drawings
}

/// Each world of an LDtk project as one map, under its name if there are several. `world` is `map_level`.
pub fn read_worlds(
    path: &Path,
    world: Option<&str>,
    legend: &Legend,
    options: &Options,
    notes: &mut Notes,
) -> Result<Drawings> {
    let mut layering = Layering { legend, options, remarks: Remarks::default(), work: Work::default() };
    let worlds = ldtk::worlds(path, world, &has_use(legend), &mut notes.inputs, &mut |mut levels| {
        if options.offsets == Some(false) {
            for level in &mut levels {
                level.scene.remove_offsets();
            }
        }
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
    project: Option<&Path>,
    has_use: ldtk::HasUse<'_>,
    inputs: &mut Inputs,
    take: &mut dyn FnMut(Option<&str>, Scene) -> Result<T>,
) -> Result<Vec<(Option<String>, Result<T>)>> {
    match (form, level) {
        (Form::Ldtk, _) => ldtk::read(path, level, has_use, inputs, take),
        (_, None) => {
            tiled::read(path, project, inputs).and_then(|scene| take(None, scene)).map(|found| vec![(None, Ok(found))])
        }
        (_, Some(_)) => Err(Error::invalid("a Tiled map holds one level, so there is none to choose")
            .fix("remove `map_level`, which is for LDtk projects")),
    }
    .map_err(|error| error.in_file(path))
}
