//! A project and the choice of its levels. It is parsed once for all the level files that name it.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::EDITOR;
use super::json::{Level, Root};
use super::level::{Catalogue, HasUse};
use crate::error::{Error, Result};
use crate::load::dungeon::map::editor::files::{beside, parse_json, read_input};
use crate::load::dungeon::map::editor::scene::{Placed, Scene};
use crate::load::dungeon::map::notes::Inputs;
use crate::load::dungeon::map::shared::FileCache;
use crate::load::text;
use crate::words::{list, quote, suggest};

static PROJECTS: FileCache<Project> = FileCache::new();

struct Project {
    catalogue: Catalogue,
    /// Each under its identifier, or as `World/Level` where two worlds share that.
    levels: Vec<(String, Level)>,
    /// The places of the levels that each identifier, and each `World/Level`, stands for.
    places: HashMap<String, Vec<usize>>,
    worlds: Vec<World>,
}

struct World {
    name: String,
    /// The axis along which its levels follow one another, if they have no places of their own.
    line: Option<usize>,
    levels: Range<usize>,
}

/// What `take` makes of each level of a project, or only of `map_level`.
pub fn read<T>(
    path: &Path,
    map_level: Option<&str>,
    has_use: HasUse<'_>,
    inputs: &mut Inputs,
    take: &mut dyn FnMut(Option<&str>, Scene) -> Result<T>,
) -> Result<Vec<(Option<String>, Result<T>)>> {
    let project = Project::open(path, inputs)?;
    let outcomes = project.choose(map_level)?.iter().map(|(name, level)| {
        let outcome = project.with_scene(path, level, has_use, inputs, |scene| take(Some(name), scene));
        (Some(name.clone()), outcome.map_err(|error| error.about(format!("level {}", quote(name))).in_file(path)))
    });
    Ok(outcomes.collect())
}

/// What `take` makes of the levels of each world, or only of the one that is `wanted`. Of several, each has its name.
pub fn worlds<T>(
    path: &Path,
    wanted: Option<&str>,
    has_use: HasUse<'_>,
    inputs: &mut Inputs,
    take: &mut dyn FnMut(Vec<Placed>) -> Result<T>,
) -> Result<Vec<(Option<String>, Result<T>)>> {
    let project = Project::open(path, inputs)?;
    let chosen: Vec<&World> =
        project.worlds.iter().filter(|world| wanted.is_none_or(|name| name == world.name)).collect();
    if chosen.is_empty() {
        let (name, names) = (wanted.unwrap_or_default(), project.worlds.iter().map(|world| world.name.as_str()));
        let error =
            Error::invalid(format!("with `map_world`, `map_level` names a world, and there is no {}", quote(name)));
        return Err(error.fix("remove one of the two").or_fix(suggest(name, names.filter(|name| !name.is_empty()))));
    }
    let outcomes = chosen.iter().map(|world| {
        let mut next = [0, 0];
        let place = |(name, level): &(String, Level)| {
            let pixels = [level.px_wid, level.px_hei].map(i64::from);
            let corner = if world.line.is_some() { next } else { [level.world_x, level.world_y].map(i64::from) };
            world.line.into_iter().for_each(|axis| next[axis] += pixels[axis]);
            let scene = project.with_scene(path, level, has_use, inputs, Ok);
            let scene = scene.map_err(|error| error.about(format!("level {}", quote(name))))?;
            Ok(Placed { name: name.clone(), corner, pixels, depth: level.world_depth, scene })
        };
        let levels = project.levels[world.levels.clone()].iter().map(place).collect::<Result<_>>();
        ((chosen.len() > 1).then(|| world.name.clone()), levels.and_then(&mut *take))
    });
    Ok(outcomes.collect())
}

impl Project {
    fn open(path: &Path, inputs: &mut Inputs) -> Result<Arc<Self>> {
        inputs.push(path.to_owned());
        PROJECTS.get(path, || parse_json(EDITOR, &text::read(path)?).map(Self::new))
    }

    /// What `take` makes of a level, which may be in a file of its own beside the project at `path`.
    fn with_scene<T>(
        &self,
        path: &Path,
        level: &Level,
        has_use: HasUse<'_>,
        inputs: &mut Inputs,
        take: impl FnOnce(Scene) -> Result<T>,
    ) -> Result<T> {
        let take = |level: &Level| take(self.catalogue.scene(level, has_use)?);
        match &level.external_rel_path {
            Some(relative) if level.layer_instances.is_none() => {
                let path = beside(path, relative);
                let level = read_input(&path, inputs).and_then(|text| parse_json(EDITOR, &text));
                level.and_then(|level| take(&level)).map_err(|error| error.in_file(&path))
            }
            _ => take(level),
        }
    }

    fn new(root: Root) -> Self {
        let own = (!root.levels.is_empty() || root.worlds.is_empty()).then_some(("", &root.layout, &root.levels));
        let all =
            own.into_iter().chain(root.worlds.iter().map(|world| (&*world.identifier, &world.layout, &world.levels)));
        let world = |next: &mut usize, (name, layout, levels): (&str, &Option<String>, &Vec<Level>)| {
            let line = ["LinearHorizontal", "LinearVertical"].iter().position(|&line| Some(line) == layout.as_deref());
            let first = std::mem::replace(next, *next + levels.len());
            Some(World { name: name.to_owned(), line, levels: first..*next })
        };
        let worlds = all.scan(0, world).collect();
        let in_worlds = root.worlds.into_iter().flat_map(|world| {
            world.levels.into_iter().map(move |level| (format!("{}/{}", world.identifier, level.identifier), level))
        });
        let mut levels: Vec<_> =
            root.levels.into_iter().map(|level| (level.identifier.clone(), level)).chain(in_worlds).collect();
        let mut places: HashMap<String, Vec<usize>> = HashMap::new();
        for (place, (full, level)) in levels.iter().enumerate() {
            for name in [full].into_iter().chain(Some(&level.identifier).filter(|&short| short != full)) {
                places.entry(name.clone()).or_default().push(place);
            }
        }
        for (name, level) in levels.iter_mut().filter(|(_, level)| places[&level.identifier].len() == 1) {
            name.clone_from(&level.identifier);
        }
        Self { catalogue: Catalogue::new(root.defs), levels, places, worlds }
    }

    fn choose(&self, map_level: Option<&str>) -> Result<&[(String, Level)]> {
        let name = |&place: &usize| quote(&self.levels[place].0);
        match map_level.map(|wanted| (wanted, self.places.get(wanted).map(Vec::as_slice))) {
            None if self.levels.is_empty() => Err(Error::invalid("the project has no levels").fix("add one in LDtk")),
            None => Ok(&self.levels),
            Some((_, Some(&[place]))) => Ok(&self.levels[place..=place]),
            Some((wanted, None)) => Err(Error::invalid(format!("the project has no level {}", quote(wanted)))
                .or_fix(suggest(wanted, self.levels.iter().map(|(name, _)| name.as_str())))),
            Some((wanted, Some(places))) => {
                Err(Error::invalid(format!("more than one world has a level {}", quote(wanted)))
                    .fix(format!("set `map_level` to one of {}", list(places.iter().map(name)))))
            }
        }
    }
}
