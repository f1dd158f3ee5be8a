//! Applying a mode and sweeps to a copy of a level's table, and judging how large the result will be.

use std::borrow::Cow;
use std::path::PathBuf;

use super::definition::{LevelDefinition, Variation};
use super::keys::variable_keys;
use crate::load::common::like::PATCH;
use crate::load::common::named_path;
use crate::load::common::things::Described;
use crate::load::project::check_mode_name;
use crate::load::rpg_maker::Met;
use crate::load::toml::{Key, Node, Site, Value};
use crate::result::kind::Kind;
use crate::support::error::{Error, Result};
use crate::support::limits;
use crate::support::words::{quote, suggest};
use crate::text::{disk, workbook};

/// Roughly the memory that loading and solving take for each value in a level, and for each byte of a map file.
const BYTES_PER_VALUE: usize = 40;
const BYTES_PER_MAP_BYTE: usize = 4;

impl LevelDefinition {
    /// The level as written, for its first hero.
    pub fn first_variation(&self) -> Variation<'_> {
        Variation { hero: self.heroes().first().copied(), ..Variation::default() }
    }

    /// Finds mistyped modes and keys, also in modes that are not being run.
    pub(super) fn check_modes(&self, kind: Kind) -> Result<()> {
        for (name, table) in self.own_modes() {
            let site = Site { node: table, ..self.site() };
            check_mode_name(site, name)?;
            let mut shared = self.project.modes.keys();
            if let Some(twin) = shared.find(|&mode| mode != name && mode.eq_ignore_ascii_case(name)) {
                let error = site.key_error(format!("the project spells this mode {}", quote(twin)));
                return Err(error.fix("spell it alike"));
            }
            for (key, node) in table.overrides() {
                check_variable(Site { node, ..site }, key.steps()[0], kind)?;
            }
        }
        Ok(())
    }

    /// Its table with the mode's keys and the swept values in it. It is copied only if something changes.
    pub(super) fn varied(&self, variation: &Variation<'_>) -> Result<Cow<'_, Node>> {
        let mut level = Cow::Borrowed(self.site().node);
        // A mode is held to its own expectations only.
        if variation.mode.is_some() {
            drop_expect(&mut level);
        }
        if let Some(mode) = self.own_mode(variation.mode) {
            for (key, value) in mode.overrides() {
                self.set(level.to_mut(), &key, value)?;
            }
        }
        for setting in &variation.settings {
            self.set(level.to_mut(), setting.key, setting.value)?;
        }
        if let Some(part) = &self.without {
            drop_expect(&mut level);
            match self.kind() {
                Ok(Kind::Grid) => {
                    level.to_mut().set(&["component", part, "start"], &Node::from(0))?;
                    level.to_mut().set(&["component", part, "max"], &Node::from(0))?;
                }
                // Things and legend entries are left out when their names are looked up.
                Ok(Kind::Energy | Kind::Dungeon | Kind::Battle) | Err(_) => {}
            }
        }
        if let Some(game) = self.project.game() {
            game.names.respell(level.to_mut(), &self.document.source)?;
        }
        if self.has_party() {
            self.merge_enemies(&mut level)?;
        }
        Ok(level)
    }

    /// Writes out what a `level` that has been varied leaves to its project's game: its troops, its maps and its party.
    pub(super) fn fill_from_game(&self, level: &mut Cow<'_, Node>) -> Result<Met> {
        let Some(game) = self.project.game() else { return Ok(Met::default()) };
        if self.has_party() && level.get("party").is_none() && self.project.parties.is_empty() {
            let party = game.party_for(Site { node: level, ..self.site() })?;
            level.to_mut().set(&["party"], &party)?;
        }
        self.project.disk.enter(|| game.expand_encounters(level.to_mut(), &self.document.source))
    }

    /// In a battle, the level's own things change the keys of the project's enemies, and keep the rest.
    fn merge_enemies(&self, level: &mut Cow<'_, Node>) -> Result<()> {
        let mut merged = Vec::new();
        for (name, own) in level.entries_of("things") {
            let is_enemy = self.project.things.get(name).is_some_and(|shared| shared.has_hp);
            if is_enemy && matches!(own.value, Value::Table(_)) && own.get("like").is_none() {
                merged.push(name.clone());
            }
        }
        for name in merged {
            level.to_mut().set(&["things", &name, PATCH], &Node::from(1))?;
        }
        Ok(())
    }

    fn set(&self, level: &mut Node, key: &Key, value: &Node) -> Result<()> {
        let key = self.project.respelt(key);
        let blame = |error: Error| Site { node: value, ..self.site() }.blame(error.about(quote(&key.to_string())));
        self.keep_shared_keys(level, &key.steps()).map_err(blame)?;
        level.set(&key.steps(), value).map_err(blame)
    }

    /// Before one key of a project's thing or legend entry is set in `level`, sees to it that the others stay.
    fn keep_shared_keys(&self, level: &mut Node, steps: &[&str]) -> Result<()> {
        match *steps {
            [group @ ("heroes" | "things"), name, key, _, ..]
                if self.has_party() && !level.has(&[group, name, key]) =>
            {
                let shared = self.project.site().and_then(|project| project.node.entry_of(group, name)?.get(key));
                let Some(mut value) = shared.cloned() else { return Ok(()) };
                // Its places are in another file.
                value.forget_spans();
                level.set(&[group, name, key], &value)
            }
            [group, name, _] | [group @ "things", name, "drops", _] if level.has(&[group, name]) => Ok(()),
            ["things", name, key] | ["things", name, key @ "drops", _] => match self.project.things.get(name) {
                Some(thing) if thing.has_hp && self.has_combat() => level.set(&["things", name, PATCH], &Node::from(1)),
                Some(Described { drops: Ok(drops), .. }) if key == "damage" => {
                    drops.iter().try_for_each(|(colour, count)| {
                        level.set(&["things", name, "drops", colour], &Node::from(i64::from(*count)))
                    })
                }
                _ => Ok(()),
            },
            ["legend", name, key] => {
                let mut legend = self.project.legend_entries().iter();
                let shared = legend.find(|(symbol, entry)| symbol == name && entry.has(&[key]));
                let Some((_, mut entry)) = shared.cloned() else { return Ok(()) };
                // Its places are in another file.
                entry.forget_spans();
                level.set(&["legend", name], &entry)
            }
            _ => Ok(()),
        }
    }

    /// Roughly the bytes that loading and solving `variation` take.
    pub fn footprint(&self, variation: &Variation<'_>) -> usize {
        let mut values = values_in(self.site().node);
        if let Some(mode) = self.own_mode(variation.mode) {
            values = values.saturating_add(values_in(mode));
        }
        for setting in &variation.settings {
            if setting.key.steps().ends_with(&["times"]) {
                values = values.saturating_add(times_in(setting.value));
            }
        }
        values.saturating_mul(BYTES_PER_VALUE).saturating_add(self.map_bytes(variation.mode) * BYTES_PER_MAP_BYTE)
    }

    /// The files of its maps in a mode, each with the sheet that it names.
    pub fn map_files(&self, mode: Option<&str>) -> Vec<(PathBuf, Option<String>)> {
        let site = self.site();
        let value = |key| self.own_value(mode, &[key]).or(site.node.get(key));
        let floors =
            value("floors").into_iter().flat_map(Node::items).map(|floor| floor.get("map_file").unwrap_or(floor));
        let mut files = Vec::new();
        for node in floors.chain(value("map_file")) {
            let Some(name) = node.text() else { continue };
            let path = named_path(Site { node, ..site }, name);
            files.push(self.project.disk.enter(|| workbook::split_sheet(&path)));
        }
        files
    }

    /// The size of its map files.
    fn map_bytes(&self, mode: Option<&str>) -> usize {
        let mut bytes = 0;
        for (path, _) in self.map_files(mode) {
            if let Ok(file) = self.project.disk.enter(|| disk::locate(&path)).and_then(std::fs::metadata) {
                bytes += file.len() as usize;
            }
        }
        bytes
    }
}

/// Refuses a mode's `key`, at `site`, unless it is one that modes can set.
fn check_variable(site: Site<'_>, key: &str, kind: Kind) -> Result<()> {
    if variable_keys(kind).any(|known| known == key) {
        return Ok(());
    }
    let error = site.key_error(format!("a mode cannot set {}", quote(key)));
    if matches!(key, "damage" | "heal") {
        return Err(error.fix("put percentages in calibra.toml"));
    }
    Err(error.or_fix(suggest(key, variable_keys(kind))))
}

fn drop_expect(level: &mut Cow<'_, Node>) {
    if level.get("expect").is_some()
        && let Value::Table(entries) = &mut level.to_mut().value
    {
        entries.retain(|(key, _)| key != "expect");
    }
}

/// The values in a tree, with each encounter counted `times` over. Those of its modes are left out.
fn values_in(node: &Node) -> usize {
    let mut values = node.get("times").map_or(1, times_in);
    if let Value::Numbers(numbers) = &node.value {
        values += numbers.len();
    }
    let entries = node.entries().iter().filter(|(key, _)| key != "modes").map(|(_, inner)| inner);
    for inner in entries.chain(node.items()) {
        values = values.saturating_add(values_in(inner));
    }
    values
}

fn times_in(node: &Node) -> usize {
    match node.value {
        Value::Integer(times) => times.clamp(1, limits::ENCOUNTERS as i64) as usize,
        _ => 1,
    }
}
