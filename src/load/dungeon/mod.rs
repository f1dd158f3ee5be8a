//! A dungeon level's table, and the map that it names, to dungeons.

mod cache;
mod ends;
pub mod map;
mod plan;
mod settings;
mod sources;
pub mod spec;

use std::collections::BTreeSet;

pub use self::cache::MapCache;
use self::map::{Form, Legend};
pub use self::settings::Context;
use self::settings::Settings;
use self::sources::Sources;
use self::spec::{DungeonSpec, LegendSpec};
use super::combat::Combat;
use super::common::things::Vocabulary;
use super::common::{HeroRole, Loaded, named_file, named_path, names_to_meet};
use super::toml::Site;
use crate::dungeon::Action;
use crate::error::{Error, Result};
use crate::lint::Lint;
use crate::words::{did_you_mean, quote};

/// Whether the level at `site` names an LDtk project, which gives a result for each of its levels.
pub fn names_a_project(site: Site<'_>) -> bool {
    let file = site.get("map_file");
    file.node.text().is_some_and(|text| Form::of(&named_path(file, text)) == Ok(Form::Ldtk))
}

pub fn levels(site: Site<'_>, vocabulary: Vocabulary, context: &Context<'_>, loaded: &mut Loaded) -> Result<()> {
    let spec: DungeonSpec = site.read()?;
    let vocabulary = vocabulary.with(site, &spec.things)?;
    let legend = || {
        let mut legend = Legend::new(context.legend.into_iter().chain([(site, &spec.legend)]), &vocabulary)?;
        legend.watched.extend(names_to_meet(site, spec.expect.as_ref()).into_iter().map(|(name, _)| name.to_owned()));
        Ok(legend)
    };
    let project = spec.map_project.as_ref().map(|name| named_file(site.get("map_project"), name, &mut loaded.inputs));
    let mut sources = Sources {
        spec: &spec,
        legend: &legend,
        project: project.transpose()?,
        cache: context.cache,
        loaded,
        forms: Vec::new(),
        names: BTreeSet::new(),
    };
    let plans = sources.read(site)?;
    let Sources { forms, names, .. } = sources;
    if let Some(symbols) = &mut loaded.symbols {
        let legend = legend()?;
        symbols.extend(names.iter().map(|name| (name.clone(), legend.part(name))));
    }
    let settings = Settings::new(site, &spec, &forms, &vocabulary, context)?;
    if plans.iter().all(|(_, plan)| plan.is_ok()) {
        loaded.warnings.extend(unused_keys(site, &spec.legend, &names));
    }
    for (name, plan) in plans {
        if let Ok(plan) = &plan {
            loaded.warnings.extend(plan.warnings.iter().map(|warning| settings.blame(warning.clone())));
            if context.arena.is_some()
                && plan.map.census().any(|(feature, _)| matches!(feature.action, Action::Fight(_)))
            {
                loaded.hero = HeroRole::Fights;
            }
        }
        loaded.levels.push((name, plan.and_then(|plan| settings.level(&plan))));
    }
    let Some(arena) = context.arena else { return Ok(()) };
    let mut fighters = vocabulary.own_fighters().chain((loaded.hero == HeroRole::Fights).then_some(arena.hero));
    fighters.try_for_each(|fighter| Combat::check_keys(Some(arena.combat), fighter))
}

/// Warnings on the keys of a level's own legend that are not among the `names` in its maps.
fn unused_keys(site: Site<'_>, legend: &LegendSpec, names: &BTreeSet<String>) -> Vec<Error> {
    let warning = |key: &String| {
        let free = names.iter().filter(|&name| !legend.contains_key(name)).map(String::as_str);
        let nearest = did_you_mean(key, free);
        let warning = site.get("legend").get(key).key_error(format!("{} matches nothing in the map", quote(key)));
        let remedy = "remove it, or spell it as the map does; `calibra legend` lists all that a map file has";
        warning.linted(Lint::UnusedLegend).fix(remedy).or_fix(nearest)
    };
    legend.keys().filter(|&key| !names.contains(key)).map(warning).collect()
}
