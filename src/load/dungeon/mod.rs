//! A dungeon level's table, and the map that it names, to dungeons.

mod cache;
pub mod map;
mod settings;
pub mod spec;

pub use self::cache::MapCache;
use self::map::{Form, Legend, Request};
use self::settings::Settings;
use self::spec::{DungeonSpec, LegendSpec};
use super::common::things::Vocabulary;
use super::common::{Loaded, named_file};
use super::toml::Site;
use super::toml::forms::{Matrix, Word};
use crate::error::{Error, Result};

/// `shared` is the project's legend.
pub fn levels(
    site: Site<'_>,
    vocabulary: Vocabulary,
    shared: Option<(Site<'_>, &LegendSpec)>,
    cache: &MapCache,
    loaded: &mut Loaded,
) -> Result<()> {
    let spec: DungeonSpec = site.read()?;
    let vocabulary = vocabulary.with(site, &spec.things)?;
    let legend = || Legend::new(shared.into_iter().chain([(site, &spec.legend)]), &vocabulary);
    match (&spec.map, &spec.map_file) {
        (Some(matrix), None) => {
            let (form, drawing) = match matrix {
                Matrix::Picture(text) => (Form::Picture, map::inline_picture(site.get("map"), text, &legend()?)?),
                Matrix::Rows(rows) => {
                    // Generated levels come by the thousand and hold only numbers; a bestiary is long.
                    let has_names = rows.iter().flatten().any(|cell| matches!(cell, Word::Text(_)));
                    let legend = if has_names || !spec.legend.is_empty() { legend()? } else { Legend::default() };
                    (Form::Matrix, map::matrix(site.get("map"), rows, &legend)?)
                }
            };
            let settings = Settings::new(site, &spec, form, vocabulary.scaling)?;
            loaded.levels.push((None, settings.level(&drawing.into())));
        }
        (None, Some(file)) => {
            let path = named_file(site.get("map_file"), file, &mut loaded.inputs)?;
            let form = Form::of(&path).map_err(|error| site.get("map_file").blame(error))?;
            let settings = Settings::new(site, &spec, form, vocabulary.scaling)?;
            let (level, labels) = (spec.map_level.clone(), spec.map_labels);
            let read = cache.read(Request { path, form, legend: legend()?, level, labels });
            loaded.inputs.extend_from_slice(&read.inputs);
            loaded.warnings.extend_from_slice(&read.warnings);
            for (name, plan) in &read.plans {
                let name = name.clone().filter(|_| spec.map_level.is_none());
                loaded.levels.push((name, plan.as_ref().map_err(Error::clone).and_then(|plan| settings.level(plan))));
            }
        }
        (None, None) => return Err(site.get("kind").error("this dungeon has no map").fix("add `map` or `map_file`")),
        (Some(_), Some(_)) => {
            return Err(site.get("map_file").key_error("this dungeon has both `map` and `map_file`").fix("keep one"));
        }
    }
    Ok(())
}
