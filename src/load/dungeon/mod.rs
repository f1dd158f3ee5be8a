//! A dungeon level's table, and the map that it names, to dungeons.

mod cache;
pub mod map;
mod settings;
pub mod spec;

use std::collections::BTreeSet;

pub use self::cache::MapCache;
use self::map::{Form, Legend, Request, Symbols};
use self::settings::Settings;
use self::spec::{DungeonSpec, LegendSpec};
use super::common::things::Vocabulary;
use super::common::{Loaded, named_file, named_path};
use super::toml::Site;
use super::toml::forms::{Matrix, Word};
use crate::error::{Error, Result};
use crate::lint::Lint;
use crate::words::{near, quote};

/// Whether the level at `site` names an LDtk project, which gives a result for each of its levels.
pub fn names_a_project(site: Site<'_>) -> bool {
    let file = site.get("map_file");
    file.node.text().is_some_and(|text| Form::of(&named_path(file, text)) == Ok(Form::Ldtk))
}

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
            // Generated levels come by the thousand and hold only numbers, for which no legend is read.
            let is_numbers = matches!(matrix, Matrix::Rows(rows) if rows.iter().flatten().all(|cell| matches!(cell, Word::Number(_))));
            let legend = if is_numbers && spec.legend.is_empty() { Legend::default() } else { legend()? };
            let mut symbols = Symbols::new(&legend);
            let (form, drawing) = match matrix {
                Matrix::Picture(text) => (Form::Picture, map::inline_picture(site.get("map"), text, &mut symbols)?),
                Matrix::Rows(rows) => (Form::Matrix, map::matrix(site.get("map"), rows, &mut symbols)?),
            };
            loaded.warnings.extend(unused_keys(site, &spec.legend, &symbols.into_names()));
            let settings = Settings::new(site, &spec, form, vocabulary.scaling)?;
            loaded.levels.push((None, settings.level(&drawing.into())));
        }
        (None, Some(file)) => {
            let path = named_file(site.get("map_file"), file, &mut loaded.inputs)?;
            let form = Form::of(&path).map_err(|error| site.get("map_file").blame(error))?;
            let settings = Settings::new(site, &spec, form, vocabulary.scaling)?;
            let (level, labels, stacks) = (spec.map_level.clone(), spec.map_labels, spec.map_stack == Some(true));
            let read = cache.read(Request { path, form, legend: legend()?, level, labels, stacks });
            loaded.inputs.extend_from_slice(&read.notes.inputs);
            loaded.warnings.extend_from_slice(&read.notes.warnings);
            if read.plans.iter().all(|(_, plan)| plan.is_ok()) {
                loaded.warnings.extend(unused_keys(site, &spec.legend, &read.notes.names));
            }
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

/// Warnings on the keys of a level's own legend that are not among the `names` in its maps.
fn unused_keys(site: Site<'_>, legend: &LegendSpec, names: &BTreeSet<String>) -> Vec<Error> {
    let warning = |key: &String| {
        let free = names.iter().filter(|&name| !legend.contains_key(name)).map(String::as_str);
        let nearest = near(key, free).first().map(|name| format!("did you mean {}?", quote(name)));
        let warning = site.get("legend").get(key).key_error(format!("{} matches nothing in the map", quote(key)));
        let remedy = "remove it, or spell it as the map does; `calibra legend` lists all that a map file has";
        warning.linted(Lint::UnusedLegend).fix(remedy).or_fix(nearest)
    };
    legend.keys().filter(|&key| !names.contains(key)).map(warning).collect()
}
