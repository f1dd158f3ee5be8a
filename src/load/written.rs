//! A level as it is written, before a mode or a sweep has had its say.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::document::{Document, Entry};
use super::keys::Key;
use super::project::{Project, check_mode_name};
use super::spec::{ComponentSpec, DungeonSpec, EnergySpec, ExpectSpec, GridSpec, ResourceSpec};
use super::sweep::Setting;
use super::things::Vocabulary;
use super::toml::{Node, Site, Value, field_names, plain_key};
use super::{dungeon, energy, grid};
use crate::dice::Scaling;
use crate::error::{Error, Place, Result};
use crate::level::{Kind, Level};
use crate::words::{quote, suggest};

/// The keys that choose and vary a level, and so cannot be varied.
const FIXED_KEYS: [&str; 4] = ["kind", "name", "modes", "meta"];

#[derive(Clone, Debug)]
pub struct Written {
    pub document: Arc<Document>,
    pub index: usize,
    pub project: Arc<Project>,
}

/// What to change in a level before it is validated.
#[derive(Clone, Copy, Default)]
pub struct Variation<'a> {
    pub mode: Option<&'a str>,
    pub settings: &'a [Setting<'a>],
    /// These replace a grid's own.
    pub horizons: Option<&'a [u32]>,
}

/// What one level's table gives.
#[derive(Debug, Default)]
pub struct Loaded {
    /// One level; or, from an LDtk project, one for each map, with the map's name.
    pub levels: Vec<(Option<String>, Result<Level>)>,
    /// The other files that were read or looked for.
    pub inputs: Vec<PathBuf>,
    pub warnings: Vec<Error>,
}

impl Loaded {
    /// The error, if that is all there is.
    pub fn error(&self) -> Option<&Error> {
        if let [(None, Err(error))] = &self.levels[..] { Some(error) } else { None }
    }
}

impl Written {
    pub(super) fn entry(&self) -> &Entry {
        &self.document.entries[self.index]
    }

    fn site(&self) -> Site<'_> {
        Site { source: &self.document.source, node: &self.entry().node }
    }

    pub fn name(&self) -> &str {
        &self.entry().name
    }

    pub fn path(&self) -> &Path {
        &self.document.source.path
    }

    pub fn kind(&self) -> Result<Kind> {
        let site = self.site();
        let Some(node) = site.node.get("kind") else {
            let error = site.error("this level does not say its `kind`");
            return Err(error.fix("add kind = \"energy\", kind = \"grid\" or kind = \"dungeon\" at its top"));
        };
        let text = node.text().unwrap_or_else(|| site.get("kind").spelling().unwrap_or_default());
        Kind::ALL.into_iter().find(|kind| kind.as_str() == plain_key(text)).ok_or_else(|| {
            let error = site.get("kind").error(format!("{} is not a kind of level", quote(text)));
            error.or_fix(suggest(text, Kind::ALL.map(Kind::as_str)))
        })
    }

    /// The names of its results: its own, or those of the maps in an LDtk project.
    pub fn names(&self) -> Vec<String> {
        let map_file = self.site().node.get("map_file").and_then(Node::text);
        if !map_file.is_some_and(|file| file.to_ascii_lowercase().ends_with(".ldtk")) {
            return vec![self.name().to_owned()];
        }
        let levels = self.load(Variation::default()).levels;
        levels.into_iter().map(|(name, _)| name.unwrap_or_else(|| self.name().to_owned())).collect()
    }

    fn own_modes(&self) -> &[(String, Node)] {
        self.site().node.get("modes").map_or(&[], Node::entries)
    }

    fn own_mode(&self, mode: Option<&str>) -> Option<&Node> {
        self.own_modes().iter().find(|(name, _)| Some(name.as_str()) == mode).map(|(_, table)| table)
    }

    /// The project's modes, then those that only this level has.
    pub fn modes(&self) -> impl Iterator<Item = &str> {
        let own = self.own_modes().iter().map(|(name, _)| name).filter(|&name| !self.project.modes.contains_key(name));
        self.project.modes.keys().chain(own).map(String::as_str)
    }

    /// The value of `steps` in the mode's own table, or without a mode in the level's.
    pub(super) fn own_value(&self, mode: Option<&str>, steps: &[&str]) -> Option<&Node> {
        let descend = |node, steps: &[&str]| steps.iter().try_fold(node, |node: &Node, step| node.get(step));
        if mode.is_none() {
            return descend(self.site().node, steps);
        }
        let overrides = self.own_mode(mode)?.overrides();
        overrides.into_iter().find_map(|(key, node)| descend(node, steps.strip_prefix(&key.steps()[..])?))
    }

    /// Whether the mode's table gives `key` a value.
    pub fn mode_sets(&self, mode: &str, key: &str) -> bool {
        self.own_value(Some(mode), &[key]).is_some()
    }

    /// Where the first of `keys` that is written stands, in the mode or else in the level; failing all, the level.
    pub fn place(&self, mode: Option<&str>, keys: &[&[&str]]) -> Place {
        let find = |steps: &&[&str]| self.own_value(mode, steps).or_else(|| self.own_value(None, steps));
        let site = self.site();
        keys.iter().find_map(find).map_or(site.get("kind"), |node| Site { node, ..site }).place()
    }

    /// Whether a sweep of `key` means anything for this level.
    pub fn accepts(&self, key: &Key) -> bool {
        let (node, steps) = (self.site().node, key.steps());
        let is_times = matches!(steps[..], ["encounters", index, "times"]
            if ["thing", "damage", "heal"].iter().any(|key| node.has(&["encounters", index, key])));
        !FIXED_KEYS.contains(&steps[0]) && (node.has(&steps) || is_times || self.keys().contains(key))
    }

    /// The keys that can be swept, written or not, but for single encounters and cells.
    pub fn keys(&self) -> Vec<Key> {
        let Ok(kind) = self.kind() else { return Vec::new() };
        let table = |key| self.site().node.get(key).map_or(&[][..], Node::entries);
        let mut keys: Vec<Key> = variable_keys(kind).map(|key| Key::new([key])).collect();
        keys.extend(field_names::<ExpectSpec>().iter().map(|&field| Key::new(["expect", field])));
        let mut add_symbols = |group: &str, symbols: &[(String, Node)]| {
            for (name, node) in symbols {
                keys.push(Key::new([group, name]));
                keys.extend(node.entries().iter().map(|(side, _)| Key::new([group, name, side])));
            }
        };
        if kind == Kind::Dungeon {
            add_symbols("legend", table("legend"));
            add_symbols("legend", self.project.legend_entries());
        }
        if kind != Kind::Grid {
            add_symbols("things", table("things"));
            keys.extend(self.project.things.iter().map(|(name, effect)| Key::new(["things", name, effect.key()])));
            return keys;
        }
        let components = self.site().node.get("component").map_or(&[][..], Node::items);
        let flows = ["cost", "consumes", "produces"];
        let amounts = components.iter().flat_map(|component| flows.map(|flow| component.get(flow))).flatten();
        let mut resources: Vec<&str> =
            amounts.flat_map(Node::entries).chain(table("resources")).map(|(name, _)| name.as_str()).collect();
        resources.sort_unstable();
        resources.dedup();
        for &resource in &resources {
            keys.extend(field_names::<ResourceSpec>().iter().map(|&field| Key::new(["resources", resource, field])));
        }
        for name in components.iter().filter_map(Node::item_name) {
            keys.extend(field_names::<ComponentSpec>().iter().map(|&field| Key::new(["component", name, field])));
            for flow in flows {
                keys.extend(resources.iter().map(|&resource| Key::new(["component", name, flow, resource])));
            }
        }
        keys
    }

    pub fn load(&self, variation: Variation<'_>) -> Loaded {
        let mut loaded = Loaded::default();
        if let Err(error) = self.load_into(variation, &mut loaded) {
            loaded.levels = vec![(None, Err(error))];
        }
        loaded
    }

    fn load_into(&self, variation: Variation<'_>, loaded: &mut Loaded) -> Result<()> {
        let kind = self.kind()?;
        if self.entry().is_name_taken {
            let error =
                self.site().get("name").error(format!("two levels in this file are called {}", quote(self.name())));
            return Err(error.fix("rename one of them"));
        }
        self.check_modes(kind)?;
        let node = self.varied(variation)?;
        let site = Site { node: &node, ..self.site() };
        let scaling = variation.mode.and_then(|mode| self.project.modes.get(mode)).copied().unwrap_or(Scaling::NONE);
        let vocabulary = Vocabulary::new(&self.project, scaling);
        match kind {
            Kind::Energy => loaded.levels.push((None, energy::level(site, vocabulary))),
            Kind::Grid => loaded.levels.push((None, grid::level(site, variation.horizons, &mut loaded.warnings))),
            Kind::Dungeon => dungeon::levels(site, vocabulary, &self.entry().maps, loaded)?,
        }
        Ok(())
    }

    /// Finds mistyped modes and keys, also in modes that are not being run.
    fn check_modes(&self, kind: Kind) -> Result<()> {
        for (name, table) in self.own_modes() {
            let site = Site { node: table, ..self.site() };
            check_mode_name(site, name)?;
            if let Some(twin) = self.project.modes.keys().find(|&mode| mode != name && mode.eq_ignore_ascii_case(name))
            {
                return Err(site
                    .key_error(format!("the project spells this mode {}", quote(twin)))
                    .fix("spell it alike"));
            }
            for (key, node) in table.overrides() {
                let first = key.steps()[0];
                if !variable_keys(kind).any(|known| known == first) {
                    let error = Site { node, ..site }.key_error(format!("a mode cannot set {}", quote(first)));
                    let percentages = matches!(first, "damage" | "heal").then_some("put percentages in calibra.toml");
                    return Err(error.or_fix(suggest(first, variable_keys(kind))).or_fix(percentages));
                }
            }
        }
        Ok(())
    }

    fn varied(&self, variation: Variation<'_>) -> Result<Cow<'_, Node>> {
        let mut level = Cow::Borrowed(self.site().node);
        // A mode is held to its own expectations only.
        if variation.mode.is_some()
            && level.get("expect").is_some()
            && let Value::Table(entries) = &mut level.to_mut().value
        {
            entries.retain(|(key, _)| key != "expect");
        }
        let overrides = self.own_mode(variation.mode).map(Node::overrides).unwrap_or_default();
        let overrides = overrides.iter().map(|(key, value)| (key, *value));
        for (key, value) in overrides.chain(variation.settings.iter().map(|setting| (setting.key, setting.value))) {
            let blame = |error: Error| Site { node: value, ..self.site() }.blame(error.about(quote(&key.to_string())));
            level.to_mut().set(&key.steps(), value).map_err(blame)?;
        }
        Ok(level)
    }
}

fn variable_keys(kind: Kind) -> impl Iterator<Item = &'static str> {
    let fields = match kind {
        Kind::Energy => field_names::<EnergySpec>(),
        Kind::Grid => field_names::<GridSpec>(),
        Kind::Dungeon => field_names::<DungeonSpec>(),
    };
    fields.iter().copied().filter(|key| !FIXED_KEYS.contains(key))
}
