//! A project and the choice of its levels. It is parsed once for all the level files that name it.

use std::collections::HashMap;
use std::path::Path;

use super::EDITOR;
use super::json::{Level, Root};
use super::level::{Catalogue, HasUse};
use crate::error::{Error, Result};
use crate::load::dungeon::map::editor::files::{beside, parse_json, read_input};
use crate::load::dungeon::map::editor::scene::Scene;
use crate::load::dungeon::map::notes::Inputs;
use crate::load::dungeon::map::shared::Shared;
use crate::load::text;
use crate::words::{list, quote, suggest};

static PROJECTS: Shared<Project> = Shared::new();

struct Project {
    catalogue: Catalogue,
    /// Each under its identifier, or as `World/Level` where two worlds share that.
    levels: Vec<(String, Level)>,
    /// The places of the levels that each identifier, and each `World/Level`, stands for.
    places: HashMap<String, Vec<usize>>,
}

/// What `take` makes of each level of a project, or only of `map_level`.
pub fn read<T>(
    path: &Path,
    map_level: Option<&str>,
    has_use: HasUse<'_>,
    inputs: &mut Inputs,
    take: &mut dyn FnMut(Option<&str>, &Scene) -> Result<T>,
) -> Result<Vec<(Option<String>, Result<T>)>> {
    inputs.push(path.to_owned());
    let project = PROJECTS.get(path, || parse_json(EDITOR, &text::read(path)?).map(Project::new))?;
    let outcomes = project.choose(map_level)?.iter().map(|(name, level)| {
        let mut take = |level: &Level| take(Some(name), &project.catalogue.scene(level, has_use)?);
        let outcome = match &level.external_rel_path {
            Some(relative) if level.layer_instances.is_none() => {
                let path = beside(path, relative);
                let level = read_input(&path, inputs).and_then(|text| parse_json(EDITOR, &text));
                level.and_then(|level| take(&level)).map_err(|error| error.in_file(&path))
            }
            _ => take(level),
        };
        (Some(name.clone()), outcome.map_err(|error| error.about(format!("level {}", quote(name))).in_file(path)))
    });
    Ok(outcomes.collect())
}

impl Project {
    fn new(root: Root) -> Self {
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
        Self { catalogue: Catalogue::new(root.defs), levels, places }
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
