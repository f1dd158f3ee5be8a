//! Builds dungeons from a level's table and the maps that it names.

mod ends;
mod legend;
mod passages;
mod prices;
mod settings;
mod sources;
pub mod spec;

use std::collections::BTreeSet;
use std::sync::Arc;

pub use self::settings::Context;
use self::settings::MapSettings;
pub use self::sources::MapCache;
use self::sources::MapSources;
use self::spec::{DungeonSpec, LegendSpec};
use super::common::known_play::WrittenPlay;
use super::common::spec::Grant;
use super::common::things::Vocabulary;
use super::common::{HeroRole, Loaded, named_path, names_to_meet};
use super::toml::Site;
use crate::dungeon::moves::{self, Direction};
use crate::dungeon::replay::how_known_play_fails;
use crate::dungeon::{Action, Aim};
use crate::level::{Level, Puzzle};
use crate::maps::MapFormat;
use crate::support::error::{Error, Result};
use crate::support::lint::Lint;
use crate::support::words::{did_you_mean, quote};

/// Whether the level at `site` names an LDtk project, which gives a result for each of its levels.
pub fn names_a_project(site: Site<'_>) -> bool {
    let file = site.get("map_file");
    file.node.text().is_some_and(|text| MapFormat::of(&named_path(file, text)) == Ok(MapFormat::Ldtk))
}

/// Adds to `loaded` a dungeon for each map of the level at `site`.
pub fn levels(site: Site<'_>, vocabulary: Vocabulary, context: &Context<'_>, loaded: &mut Loaded) -> Result<()> {
    let spec: DungeonSpec = site.read()?;
    let vocabulary = Arc::new(vocabulary.with(site, &spec.things)?);
    // The legend is built only if a map needs it.
    let build_legend = || {
        let mut legend = legend::read(context.legend.into_iter().chain([(site, &spec.legend)]), &vocabulary)?;
        let to_meet = names_to_meet(site, spec.expect.as_ref());
        legend.must_meet = to_meet.into_iter().map(|(name, _)| name.to_owned()).collect();
        Ok(legend)
    };
    let mut sources = MapSources::new(site, &spec, &vocabulary, &build_legend, context.cache, loaded)?;
    let maps = sources.read(site)?;
    let MapSources { formats, names, .. } = sources;
    if let Some(symbols) = &mut loaded.symbols {
        let legend = build_legend()?;
        symbols.extend(names.iter().map(|name| (name.clone(), legend.part(name))));
    }

    let settings = MapSettings::new(site, &spec, &formats, &vocabulary, context)?;
    if maps.iter().all(|(_, joined)| joined.is_ok()) {
        loaded.warnings.extend(unused_keys(site, &spec.legend, &names));
    }
    for (name, joined) in maps {
        if let Ok(joined) = &joined {
            loaded.warnings.extend(joined.warnings.iter().map(|warning| settings.blame(warning.clone())));
            if context.arena.is_some() && joined.map.census().any(|(it, _)| matches!(it.action, Action::Fight(_))) {
                loaded.hero = HeroRole::Fights;
            }
        }
        let level = joined.and_then(|joined| settings.level(&joined, &mut loaded.warnings));
        loaded.levels.push((name, level));
    }
    check_fighters(&vocabulary, context, loaded.hero)
}

/// Gives each dungeon that `site` has loaded its aim and its known play. Both depend on the starting health, which may
/// be the hero's, so this comes after the hero is applied.
pub fn add_aim_and_known_play(site: Site<'_>, loaded: &mut Loaded) -> Result<()> {
    let known = known_play(site)?;
    let target = site.find("target").map(Site::read::<Grant>).transpose()?.map(|target| target.0);
    for (name, level) in &mut loaded.levels {
        let Ok(Level { puzzle: Puzzle::Dungeon(dungeon), grant, .. }) = level else { continue };
        let health = *grant;
        if let Some(maximize) = site.find("maximize") {
            let Some(health) = health else {
                let error = maximize.key_error("the health that is left depends on the health at the start");
                return Err(error.fix("add `health`, or give the hero `hp`"));
            };
            dungeon.aim = Aim::MostLeft(health);
            *grant = target;
        }
        if let Some((play, directions)) = &known {
            dungeon.known_play = Some(directions.clone());
            if let Some(failure) = how_known_play_fails(dungeon, health, target) {
                let on_map = name.as_ref().map(|name| format!("on {}, ", quote(name))).unwrap_or_default();
                loaded.warnings.push(play.stale(&(on_map + &failure)));
            }
        }
    }
    Ok(())
}

/// The level's `known_play` as it is written, and its moves.
fn known_play(site: Site<'_>) -> Result<Option<(WrittenPlay, Arc<[Direction]>)>> {
    let Some(written) = site.find("known_play") else { return Ok(None) };
    let play = WrittenPlay::read(site, &written.read::<String>()?)?;
    let directions = moves::parse(&play.text).map_err(|error| play.blame(&error))?;
    Ok(Some((play, directions.into())))
}

/// Checks the keys of the level's own fighters, and of the hero if they fight.
fn check_fighters(vocabulary: &Vocabulary, context: &Context<'_>, hero: HeroRole) -> Result<()> {
    let Some(arena) = context.arena else { return Ok(()) };
    for fighter in vocabulary.own_fighters() {
        arena.check_keys(fighter)?;
    }
    if hero == HeroRole::Fights {
        arena.check_keys(arena.hero)?;
    }
    Ok(())
}

/// Warnings on the keys of a level's own legend that are not among the `names` in its maps.
fn unused_keys(site: Site<'_>, legend: &LegendSpec, names: &BTreeSet<String>) -> Vec<Error> {
    let mut warnings = Vec::new();
    for key in legend.keys().filter(|&key| !names.contains(key)) {
        let without_entry = names.iter().filter(|&name| !legend.contains_key(name)).map(String::as_str);
        let warning = site.get("legend").get(key).key_error(format!("{} matches nothing in the map", quote(key)));
        let remedy = "remove it, or spell it as the map does; `calibra legend` lists all that a map file has";
        warnings.push(warning.linted(Lint::UnusedLegend).fix(remedy).or_fix(did_you_mean(key, without_entry)));
    }
    warnings
}
