//! An LDtk project, and the choice of its levels. It is parsed once for all the level files that name it.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::EDITOR;
use super::json::{LdtkLevel, Root};
use super::level::{Catalogue, Matters};
use crate::maps::editor::scene::{PlacedLevel, Scene};
use crate::maps::editor::{beside, parse_json};
use crate::maps::file_cache::FileCache;
use crate::support::error::{Error, Result};
use crate::support::words::{list, quote, suggest};
use crate::text;

struct LdtkProject {
    catalogue: Catalogue,
    /// Each level has its identifier for a name, or `World/Level` where two worlds share that.
    levels: Vec<(String, LdtkLevel)>,
    /// For each identifier and each `World/Level`, the indices of the levels that it stands for.
    by_name: HashMap<String, Vec<usize>>,
    worlds: Vec<WorldLayout>,
}

struct WorldLayout {
    name: String,
    /// The axis along which its levels follow one another, if they have no positions of their own.
    axis: Option<usize>,
    levels: Range<usize>,
}

/// Calls `visit` for each level of a project, or only for the `wanted` one. Returns their names with the results.
pub fn each_level<T>(
    path: &Path,
    wanted: Option<&str>,
    matters: Matters<'_>,
    visit: &mut dyn FnMut(Option<&str>, Scene) -> Result<T>,
) -> Result<Vec<(Option<String>, Result<T>)>> {
    let project = LdtkProject::open(path)?;
    let mut results = Vec::new();
    for (name, level) in project.choose_levels(wanted)? {
        let result = project.with_scene(path, level, matters, |scene| visit(Some(name), scene));
        results.push((Some(name.clone()), result.map_err(|error| about_level(error, name).in_file(path))));
    }
    Ok(results)
}

/// Calls `visit` with the levels of each world, or only of the `wanted` one. Of several results, each has its name.
pub fn each_world<T>(
    path: &Path,
    wanted: Option<&str>,
    matters: Matters<'_>,
    visit: &mut dyn FnMut(Vec<PlacedLevel>) -> Result<T>,
) -> Result<Vec<(Option<String>, Result<T>)>> {
    let project = LdtkProject::open(path)?;
    let chosen = project.choose_worlds(wanted)?;
    let mut results = Vec::new();
    for world in &chosen {
        let name = (chosen.len() > 1).then(|| world.name.clone());
        results.push((name, project.place_levels(path, world, matters).and_then(&mut *visit)));
    }
    Ok(results)
}

fn about_level(error: Error, name: &str) -> Error {
    error.about(format!("level {}", quote(name)))
}

impl LdtkProject {
    fn open(path: &Path) -> Result<Arc<Self>> {
        static PROJECTS: FileCache<LdtkProject> = FileCache::new();
        PROJECTS.get(path, || parse_json(EDITOR, &text::read(path)?).map(Self::new))
    }

    fn new(root: Root) -> Self {
        let catalogue = Catalogue::new(root.defs);
        let mut project = Self { catalogue, levels: Vec::new(), by_name: HashMap::new(), worlds: Vec::new() };
        // A project with only one world keeps its levels at the top, and gives that world no name.
        if !root.levels.is_empty() || root.worlds.is_empty() {
            project.add_world(None, root.layout.as_deref(), root.levels);
        }
        for world in root.worlds {
            project.add_world(Some(world.identifier), world.layout.as_deref(), world.levels);
        }
        for (name, level) in &mut project.levels {
            if project.by_name[&level.identifier].len() == 1 {
                name.clone_from(&level.identifier);
            }
        }
        project
    }

    /// Adds a world, and its levels under their full names.
    fn add_world(&mut self, name: Option<String>, layout: Option<&str>, levels: Vec<LdtkLevel>) {
        let first = self.levels.len();
        for level in levels {
            let index = self.levels.len();
            self.by_name.entry(level.identifier.clone()).or_default().push(index);
            let mut full_name = level.identifier.clone();
            if let Some(world) = &name {
                full_name = format!("{world}/{full_name}");
                self.by_name.entry(full_name.clone()).or_default().push(index);
            }
            self.levels.push((full_name, level));
        }
        let axis = match layout {
            Some("LinearHorizontal") => Some(0),
            Some("LinearVertical") => Some(1),
            _ => None,
        };
        self.worlds.push(WorldLayout { name: name.unwrap_or_default(), axis, levels: first..self.levels.len() });
    }

    fn choose_levels(&self, wanted: Option<&str>) -> Result<&[(String, LdtkLevel)]> {
        let Some(wanted) = wanted else {
            if self.levels.is_empty() {
                return Err(Error::invalid("the project has no levels").fix("add one in LDtk"));
            }
            return Ok(&self.levels);
        };
        let Some(indices) = self.by_name.get(wanted) else {
            let nearest = suggest(wanted, self.levels.iter().map(|(name, _)| name.as_str()));
            return Err(Error::invalid(format!("the project has no level {}", quote(wanted))).or_fix(nearest));
        };
        if let [index] = indices[..] {
            return Ok(&self.levels[index..=index]);
        }
        let names = list(indices.iter().map(|&index| quote(&self.levels[index].0)));
        Err(Error::invalid(format!("more than one world has a level {}", quote(wanted)))
            .fix(format!("set `map_level` to one of {names}")))
    }

    fn choose_worlds(&self, wanted: Option<&str>) -> Result<Vec<&WorldLayout>> {
        let Some(wanted) = wanted else { return Ok(self.worlds.iter().collect()) };
        let chosen: Vec<_> = self.worlds.iter().filter(|world| world.name == wanted).collect();
        if chosen.is_empty() {
            let names = self.worlds.iter().map(|world| world.name.as_str()).filter(|name| !name.is_empty());
            let cause = format!("with `map_world`, `map_level` names a world, and there is no {}", quote(wanted));
            return Err(Error::invalid(cause).fix("remove one of the two").or_fix(suggest(wanted, names)));
        }
        Ok(chosen)
    }

    /// The levels of a world, each at its position.
    fn place_levels(&self, path: &Path, world: &WorldLayout, matters: Matters<'_>) -> Result<Vec<PlacedLevel>> {
        let mut placed = Vec::new();
        let mut next_in_line = [0, 0];
        for (name, level) in &self.levels[world.levels.clone()] {
            let pixels = [level.px_wid, level.px_hei].map(i64::from);
            let mut corner = [level.world_x, level.world_y].map(i64::from);
            if let Some(axis) = world.axis {
                corner = next_in_line;
                next_in_line[axis] += pixels[axis];
            }
            let scene = self.with_scene(path, level, matters, Ok).map_err(|error| about_level(error, name))?;
            placed.push(PlacedLevel { name: name.clone(), corner, pixels, depth: level.world_depth, scene });
        }
        Ok(placed)
    }

    /// What `visit` makes of a level. If the level is in a file of its own beside the project at `path`, errors name
    /// that file.
    fn with_scene<T>(
        &self,
        path: &Path,
        level: &LdtkLevel,
        matters: Matters<'_>,
        visit: impl FnOnce(Scene) -> Result<T>,
    ) -> Result<T> {
        let (Some(relative), None) = (&level.external_rel_path, &level.layer_instances) else {
            return visit(self.catalogue.scene(level, matters)?);
        };
        let file = beside(path, relative);
        let level = text::read(&file).and_then(|text| parse_json(EDITOR, &text));
        let scene = level.and_then(|level| self.catalogue.scene(&level, matters));
        scene.and_then(visit).map_err(|error| error.in_file(&file))
    }
}
