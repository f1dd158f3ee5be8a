//! Names that a level gives and nothing uses: most often a misspelt override, which then changes nothing.

use rustc_hash::FxHashSet;

use crate::error::Error;
use crate::level::Puzzle;
use crate::lint::Lint;
use crate::load::common::Loaded;
use crate::load::project::Project;
use crate::load::toml::{Node, Site, Value};
use crate::words::{did_you_mean, quote, suggest};

/// The level's own things that neither it nor any of its modes uses.
pub fn things(level: Site<'_>, project: &Project, loaded: &Loaded) -> Vec<Error> {
    let things = level.node.entries_of("things");
    unused(level, things.iter().map(|(name, node)| (name.as_str(), node)).collect(), project, loaded)
}

/// The things, resources and heroes that `mode` changes and the level, as `varied` by it, does not use.
pub fn overrides(varied: Site<'_>, mode: &Node, heroes: &[&str], project: &Project, loaded: &Loaded) -> Vec<Error> {
    let overrides = mode.overrides();
    let names = overrides.iter().filter_map(|(key, node)| match key.steps()[..] {
        ["things" | "resources", name, ..] => Some((name, *node)),
        _ => None,
    });
    let strangers = overrides.iter().filter_map(|(key, node)| match key.steps()[..] {
        ["heroes", name, ..] if !heroes.contains(&name) => Some((name, Site { node, ..varied })),
        _ => None,
    });
    let stranger = |(name, site): (&str, Site<'_>)| {
        let error = site.key_error(format!("this level is not played by a hero called {}", quote(name)));
        error.fix("remove it").or_fix(suggest(name, heroes.iter().copied())).linted(Lint::UnusedName)
    };
    unused(varied, names.collect(), project, loaded).into_iter().chain(strangers.map(stranger)).collect()
}

fn unused(level: Site<'_>, names: Vec<(&str, &Node)>, project: &Project, loaded: &Loaded) -> Vec<Error> {
    if names.is_empty() || loaded.levels.iter().any(|(_, level)| level.is_err()) {
        return Vec::new();
    }
    let mut used = FxHashSet::default();
    mentions(level.node, &mut used);
    for (_, level) in &loaded.levels {
        if let Ok(Puzzle::Dungeon(dungeon)) = level.as_ref().map(|level| &level.puzzle) {
            used.extend(dungeon.map.features.iter().map(|feature| feature.name.as_str()));
            project.legend_entries().iter().for_each(|(_, entry)| mentions(entry, &mut used));
        }
    }
    let lint = |(name, node): (&str, &Node)| {
        let nearest = did_you_mean(name, used.iter().copied());
        let error = Site { node, ..level }.key_error(format!("nothing uses {}", quote(name)));
        error.fix("use it, or remove it").or_fix(nearest).linted(Lint::UnusedName)
    };
    names.into_iter().filter(|(name, _)| !used.contains(name)).map(lint).collect()
}

/// Adds the names that `node` refers to: its text, and the resources that its components spend or make.
pub fn mentions<'a>(node: &'a Node, used: &mut FxHashSet<&'a str>) {
    match &node.value {
        Value::Text(text) => _ = used.insert(text.trim()),
        Value::List(items) => items.iter().for_each(|item| mentions(item, used)),
        Value::Table(entries) => {
            for (key, inner) in entries {
                match key.as_str() {
                    "name" | "kind" | "meta" | "things" | "lints" | "heroes" | "combat" => {}
                    "cost" | "consumes" | "produces" => {
                        used.extend(inner.entries().iter().map(|(name, _)| name.as_str()));
                    }
                    _ => mentions(inner, used),
                }
            }
        }
        _ => {}
    }
}

/// The level's own modes that are a slip away from one of the project's.
pub fn modes(level: Site<'_>, project: &Project) -> Vec<Error> {
    let own = level.node.entries_of("modes");
    let lint = |(name, node): &(String, Node)| {
        let is_slip = |mode: &&String| {
            let slips = if name.len().min(mode.len()) < 6 { 1 } else { 2 };
            name.len().abs_diff(mode.len()) <= 4
                && strsim::damerau_levenshtein(&name.to_lowercase(), &mode.to_lowercase()) <= slips
        };
        let meant = project.modes.keys().filter(|&mode| own.iter().all(|(other, _)| other != mode)).find(is_slip)?;
        let error = Site { node, ..level }.key_error(format!("{} is a mode of this level alone", quote(name)));
        Some(error.fix(format!("did you mean the project's {}?", quote(meant))).linted(Lint::UnusedName))
    };
    own.iter().filter(|(name, _)| !project.modes.contains_key(name)).filter_map(lint).collect()
}
