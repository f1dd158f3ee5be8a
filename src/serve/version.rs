//! The levels as they are on disk at one moment, and the values that they read.

use std::collections::HashMap;
use std::hash::Hash;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use super::scale::Scale;
use crate::calibrate::Places;
use crate::load::difference::text;
use crate::load::level::{LevelDefinition, LevelFile, Outline};
use crate::load::slot::Slot;
use crate::load::toml::{self, Key};
use crate::load::watched::Watched;
use crate::rebalance::survey;
use crate::support::cache::fingerprint;
use crate::support::error::{Error, Result, Warning, guarded};

pub struct Version {
    /// It counts up with every reading of the files.
    pub number: u64,
    pub watched: Watched,
    pub places: Places,
    /// Why there are no levels, if the project cannot be read.
    pub error: Option<Error>,
    pub warnings: Vec<Warning>,
    pub levels: Vec<Level>,
    indexes: HashMap<String, usize>,
}

/// A level, or a file whose levels cannot be read.
pub struct Level {
    /// What requests call it. It is the same in every version, and starts with the id of its file.
    pub id: String,
    pub name: String,
    pub file: LevelFile,
    /// False if its path was not asked for. It is then solved only when a change reaches it.
    pub is_listed: bool,
    pub definition: Result<LevelDefinition>,
    outline: Outline,
    values: OnceLock<Vec<Arc<Value>>>,
}

/// Names a value in every version.
#[derive(Clone)]
pub struct ValueName {
    pub owner: Owner,
    pub key: Key,
}

#[derive(Clone, Hash)]
pub enum Owner {
    /// The level with this id.
    Level(String),
    /// The project with this file.
    Project(Option<PathBuf>),
}

/// A number, dice or formula that some level reads.
pub struct Value {
    pub name: ValueName,
    pub slot: Slot,
    pub location: String,
    /// The indexes of the levels that read it, ascending.
    pub readers: Vec<usize>,
}

impl ValueName {
    /// What requests call it.
    pub fn id(&self) -> String {
        short_id(&(&self.owner, self.key.steps()))
    }

    pub fn is_shared(&self) -> bool {
        matches!(self.owner, Owner::Project(_))
    }
}

impl Value {
    /// What its file holds. A whole number keeps its decimal point, if it has one there.
    pub fn saved(&self) -> String {
        match self.slot.today.value {
            toml::Value::Float(number) if number.fract() == 0.0 => format!("{number:.1}"),
            _ => text(&self.slot.today),
        }
    }

    /// The range of its slider, while its field holds what was `typed`.
    pub fn scale(&self, typed: &str) -> Option<Scale> {
        let mut saved = self.saved();
        // A chance of 0 or 1 is a share, however it is written.
        let is_share = |step: &&str| step.ends_with("chance") || matches!(*step, "confidence" | "difficulty");
        if matches!(&*saved, "0" | "1") && self.name.key.steps().iter().any(is_share) {
            saved.push_str(".0");
        }
        Scale::new(&saved, typed)
    }
}

pub fn short_id(value: &impl Hash) -> String {
    format!("{:016x}", fingerprint(value) as u64)
}

impl Version {
    pub fn read(number: u64, watched: Watched, threads: usize) -> Self {
        let mut version = Self {
            number,
            watched,
            places: Places::default(),
            error: None,
            warnings: Vec::new(),
            levels: Vec::new(),
            indexes: HashMap::new(),
        };
        version.error = guarded(|| version.read_levels(threads)).err();
        version
    }

    fn read_levels(&mut self, threads: usize) -> Result<()> {
        let listing = self.watched.listing()?;
        self.places = Places::count(listing, threads)?;
        self.warnings = listing.warnings();
        let projects: Vec<_> = listing.projects().filter(|project| project.path().is_some()).collect();
        let files = listing.with_all_levels_of(&projects);
        let surveyed = survey(&files, threads, |level| Some((level.outline(), level)));
        for (index, (file, found)) in files.iter().zip(surveyed).enumerate() {
            let levels = match found {
                Ok(levels) => levels.into_iter().map(|(outline, level)| (outline, Ok(level))).collect(),
                Err(error) => vec![(Outline::default(), Err(error))],
            };
            for (outline, definition) in levels {
                let mut level = Level::new(file, definition, outline, index < listing.files.len());
                // A name may be taken twice in one file.
                while self.indexes.contains_key(&level.id) {
                    level.id.push('x');
                }
                self.indexes.insert(level.id.clone(), self.levels.len());
                self.levels.push(level);
            }
        }
        Ok(())
    }

    /// The level with this id. While its file cannot be read, the file stands in for it, and once it is mended, the
    /// file's first level stands in for the file.
    pub fn index_of(&self, id: &str) -> Option<usize> {
        let exact = self.indexes.get(id).copied();
        exact.or_else(|| match id.split_once('-') {
            Some((file, _)) => self.indexes.get(file).copied(),
            None => self.levels.iter().position(|level| level.id.split('-').next() == Some(id)),
        })
    }

    /// The values that a level reads. No request can name any other.
    pub fn values_of(&self, index: usize) -> &[Arc<Value>] {
        let level = &self.levels[index];
        level.values.get_or_init(|| {
            let Ok(definition) = &level.definition else { return Vec::new() };
            let mut values = Vec::new();
            for (key, slot) in definition.amounts(&level.outline) {
                let owner = if slot.source.path == definition.path() {
                    Owner::Level(level.id.clone())
                } else {
                    level.project()
                };
                values.push(self.with_readers(ValueName { owner, key }, slot));
            }
            values
        })
    }

    /// The value with this name, if it is still written and read.
    pub fn value(&self, name: &ValueName) -> Option<Arc<Value>> {
        let reader = *self.readers_of(name).first()?;
        let level = self.levels[reader].definition.as_ref().ok()?;
        let slot = if name.is_shared() { level.project.slot(&name.key) } else { level.slot(&name.key) }?;
        slot.is_one_value().then(|| self.with_readers(name.clone(), slot))
    }

    /// See [`LevelDefinition::surroundings`]. A shared value has none.
    pub fn surroundings(&self, name: &ValueName) -> Option<u128> {
        let Owner::Level(id) = &name.owner else { return None };
        self.levels[*self.indexes.get(id)?].definition.as_ref().ok()?.surroundings(&name.key)
    }

    fn with_readers(&self, name: ValueName, slot: Slot) -> Arc<Value> {
        Arc::new(Value { readers: self.readers_of(&name), location: slot.location_with_cell(), name, slot })
    }

    fn readers_of(&self, name: &ValueName) -> Vec<usize> {
        match &name.owner {
            Owner::Level(id) => self.indexes.get(id).copied().into_iter().collect(),
            Owner::Project(path) => {
                let is_in_project = |level: &&Level| level.file.project.path() == path.as_deref();
                let Some(first) = self.levels.iter().find(is_in_project) else { return Vec::new() };
                let keys = first.file.project.keys_of_cell(&name.key);
                let reads = |level: &Level| {
                    is_in_project(&level)
                        && level.definition.as_ref().is_ok_and(|it| it.reads_shared(&level.outline, &keys))
                };
                (0..self.levels.len()).filter(|&index| reads(&self.levels[index])).collect()
            }
        }
    }
}

impl Level {
    fn new(file: &LevelFile, definition: Result<LevelDefinition>, outline: Outline, is_listed: bool) -> Self {
        let mut id = short_id(&file.path);
        let name = definition.as_ref().map_or_else(|_| file.stem(), |level| level.name().to_owned());
        if definition.as_ref().is_ok_and(|level| !level.is_alone()) {
            id = format!("{id}-{}", short_id(&name));
        }
        Self { id, name, file: file.clone(), is_listed, definition, outline, values: OnceLock::new() }
    }

    fn project(&self) -> Owner {
        Owner::Project(self.file.project.path().map(PathBuf::from))
    }
}
