//! The unsaved values, and the levels as they would be with them.
//!
//! A change names its value by its key, and not by its place in a file. So it outlives a save in an editor, and is then
//! made again in the new text.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use super::version::{Value, ValueName, Version, short_id};
use crate::load::level::amounts::is_amount;
use crate::load::level::sweep::typed_value;
use crate::load::level::{LevelDefinition, Scope, Variation};
use crate::load::project::Project;
use crate::load::slot::{self, Slot};
use crate::load::toml::Node;
use crate::rebalance::identity;
use crate::support::cache::fingerprint;
use crate::support::error::{Error, Result, guarded};
use crate::support::words::quote;

#[derive(Clone)]
pub struct Change {
    pub name: ValueName,
    /// The id of the level on whose page it was made.
    pub level: String,
    pub typed: String,
    /// What the file held when the value was first moved.
    pub first_saved: String,
    /// What the list or the unnamed level around it was like then. If that has changed, its position may be another's.
    pub first_surroundings: Option<u128>,
    /// Missing where the files no longer have the value.
    pub value: Option<Arc<Value>>,
    /// Why it is not in effect.
    pub problem: Option<Error>,
}

pub struct Draft {
    pub version: Arc<Version>,
    /// The latest comes last.
    pub changes: Vec<Change>,
    /// The projects that they change, by the identity of the saved one.
    projects: HashMap<usize, Arc<Project>>,
    /// For each level that is reached, a fingerprint of the changes that reach it.
    fingerprints: HashMap<usize, u128>,
}

impl Change {
    fn new_value(&self) -> Node {
        typed_value(self.typed.trim())
    }

    /// What the file holds now.
    pub fn saved(&self) -> Option<String> {
        Some(self.value.as_ref()?.saved())
    }
}

impl Draft {
    pub fn empty(version: Arc<Version>) -> Self {
        Self { version, changes: Vec::new(), projects: HashMap::new(), fingerprints: HashMap::new() }
    }

    /// The same changes in another version. Those that its files now hold are dropped.
    pub fn carried_to(&self, version: Arc<Version>) -> Self {
        let mut changes = self.changes.clone();
        for change in &mut changes {
            change.value = version.value(&change.name);
        }
        changes.retain(|change| change.saved().as_deref() != Some(change.typed.trim()));
        Self::new(version, changes)
    }

    /// The draft after `typed` was entered for a value, on the page of the level with this index.
    pub fn with(&self, level: usize, value: &Arc<Value>, typed: &str) -> Self {
        let id = value.name.id();
        let saved = value.saved();
        // A slider that is dragged back may spell the saved value otherwise.
        let dragged_back = value.scale(&saved).map(|scale| scale.spell(scale.position));
        let mut changes = self.changes_but(&id);
        if typed != saved && Some(typed) != dragged_back.as_deref() {
            changes.push(Change {
                name: value.name.clone(),
                level: self.version.levels[level].id.clone(),
                typed: typed.to_owned(),
                first_saved: self.change(&id).map_or(saved, |earlier| earlier.first_saved.clone()),
                first_surroundings: self.version.surroundings(&value.name),
                value: Some(value.clone()),
                problem: None,
            });
        }
        Self::new(self.version.clone(), changes)
    }

    /// The draft without the change to the value with this id.
    pub fn without(&self, id: &str) -> Self {
        Self::new(self.version.clone(), self.changes_but(id))
    }

    fn changes_but(&self, id: &str) -> Vec<Change> {
        self.changes.iter().filter(|change| change.name.id() != id).cloned().collect()
    }

    fn new(version: Arc<Version>, mut changes: Vec<Change>) -> Self {
        let mut draft = Self::empty(version);
        for change in &mut changes {
            change.problem = None;
        }
        draft.changes.clone_from(&changes);
        if draft.apply().is_err() {
            // Each is tried on top of those before it, so that the latest takes the blame for a conflict.
            draft.changes.clear();
            for (index, change) in changes.into_iter().enumerate() {
                draft.changes.push(change);
                draft.changes[index].problem = draft.apply().err();
            }
            // The last one may have left its project half changed. The others are known to hold.
            draft.apply().ok();
        }
        draft.fingerprints = draft.fingerprints();
        draft
    }

    /// Reads the projects with the changes that have no problem yet, and checks each of those changes.
    fn apply(&mut self) -> Result<()> {
        self.check_places()?;
        let mut shared = HashMap::new();
        for (change, value) in self.in_effect().filter(|(change, _)| change.name.is_shared()) {
            let project = &self.version.levels[value.readers[0]].file.project;
            let (_, values) = shared.entry(identity(project)).or_insert((project, Vec::new()));
            values.push((&value.slot, change.new_value()));
        }
        let mut projects = HashMap::new();
        for (id, (project, values)) in shared {
            let texts = slot::edited(&borrowed(&values)).into_iter().map(|(_, new)| new).collect();
            projects.insert(id, Arc::new(guarded(|| project.with(texts))?));
        }
        self.projects = projects;
        let homes: BTreeSet<usize> = self.in_effect().map(|(change, value)| self.home(change, value)).collect();
        homes.into_iter().try_for_each(|level| guarded(|| self.check_loads(level)))?;
        // A name may load, but then the level reads other values than its page lists.
        match self.in_effect().find(|(change, _)| !is_amount(&change.new_value())) {
            Some((change, _)) => Err(not_an_amount(change)),
            None => Ok(()),
        }
    }

    /// Refuses a change whose value is gone, does not fit its file, or shares its place with another.
    fn check_places(&self) -> Result<()> {
        let mut places = BTreeMap::new();
        for change in self.changes.iter().filter(|change| change.problem.is_none()) {
            let Some(value) = &change.value else {
                let error = Error::invalid("no level that can be read now has this value");
                return Err(error.fix("mend its file, or undo the change"));
            };
            let new_value = change.new_value();
            if change.typed.trim().is_empty() || (new_value.text().is_none() && !is_amount(&new_value)) {
                return Err(not_an_amount(change));
            }
            value.slot.check_fits(&new_value)?;
            let place = (value.slot.source.identity(), value.slot.span.start);
            if let Some(other) = places.insert(place, &change.name.key) {
                let error = Error::invalid(format!("{} is in the same place", quote(&other.to_string())));
                return Err(error.fix("undo one of the two"));
            }
        }
        Ok(())
    }

    /// The level on whose page a change was made, or else the first that reads its value.
    fn home(&self, change: &Change, value: &Value) -> usize {
        let level = self.version.index_of(&change.level).filter(|level| value.readers.contains(level));
        level.unwrap_or(value.readers[0])
    }

    /// Loads a level in every mode and for every hero, and gives any error that it does not have as it is saved. If it
    /// loads in none, no value can be checked, so it gives even an error that it had.
    fn check_loads(&self, level: usize) -> Result<()> {
        let saved = self.version.levels[level].definition.clone()?;
        let changed = self.level(level)?;
        let scope = Scope::all_modes();
        let variations = scope.variations(&changed);
        let mut old_errors = Vec::new();
        for variation in (0..variations.count()).map(|index| variations.get(index)) {
            let Some(error) = load_error(&changed, &variation) else { continue };
            if load_error(&saved, &variation).is_none_or(|old| old.message() != error.message()) {
                return Err(error);
            }
            old_errors.push(error);
        }
        if old_errors.len() == variations.count() {
            return Err(old_errors.swap_remove(0).about("this cannot be tried while the level has an error"));
        }
        Ok(())
    }

    fn in_effect(&self) -> impl Iterator<Item = (&Change, &Value)> {
        let changes = self.changes.iter().filter(|change| change.problem.is_none());
        changes.filter_map(|change| Some((change, change.value.as_deref()?)))
    }

    /// A changed level may read values that the saved one does not, as when a trap is given `hp` and so starts a fight.
    /// So all the shared changes count for a level that any change reaches. The memo spares it the solving.
    fn fingerprints(&self) -> HashMap<usize, u128> {
        let shared = self.in_effect().filter(|(change, _)| change.name.is_shared());
        let of_shared = shared.map(|(change, _)| change_print(change)).fold(0, u128::wrapping_add);
        let mut fingerprints = HashMap::new();
        for (change, value) in self.in_effect() {
            let own = if change.name.is_shared() { 0 } else { change_print(change) };
            for &reader in &value.readers {
                let sum = fingerprints.entry(reader).or_insert(of_shared);
                *sum = sum.wrapping_add(own);
            }
        }
        fingerprints
    }

    /// A fingerprint of all the changes in effect, in any order, except the one to the value with this id.
    pub fn fingerprint_but(&self, id: &str) -> u128 {
        let others = self.in_effect().filter(|(change, _)| change.name.id() != id);
        others.map(|(change, _)| change_print(change)).fold(0, u128::wrapping_add)
    }

    /// A fingerprint of the changes that reach a level, if any do.
    pub fn fingerprint_of(&self, level: usize) -> Option<u128> {
        self.fingerprints.get(&level).copied()
    }

    pub fn change(&self, id: &str) -> Option<&Change> {
        self.changes.iter().find(|change| change.name.id() == id)
    }

    /// The level with this index, as it would be after saving.
    pub fn level(&self, index: usize) -> Result<LevelDefinition> {
        let saved = self.version.levels[index].definition.clone()?;
        let mut own = Vec::new();
        for (change, value) in self.in_effect() {
            if !change.name.is_shared() && value.readers == [index] {
                own.push((&value.slot, change.new_value()));
            }
        }
        let project = self.projects.get(&identity(&saved.project)).unwrap_or(&saved.project);
        saved.with(&borrowed(&own), project.clone())
    }

    /// Names what Save would do now. A request to save must give it back, and so saves only what was listed.
    pub fn list_id(&self) -> String {
        let line = |change: &Change| {
            (change.name.id(), change.saved(), change.typed.clone(), self.version.surroundings(&change.name))
        };
        short_id(&self.changes.iter().map(line).collect::<Vec<_>>())
    }

    /// Writes all the values, or none.
    pub fn write(&self) -> Result<()> {
        if let Some(change) = self.changes.iter().find(|change| change.problem.is_some()) {
            let cause = format!("nothing was written, since {} is not valid", quote(&change.name.key.to_string()));
            return Err(Error::invalid(cause).fix("correct it, or undo it"));
        }
        let values: Vec<_> = self.in_effect().map(|(change, value)| (&value.slot, change.new_value())).collect();
        slot::write(&borrowed(&values))
    }
}

fn change_print(change: &Change) -> u128 {
    fingerprint(&(change.name.id(), change.typed.trim()))
}

fn borrowed<'a>(values: &'a [(&'a Slot, Node)]) -> Vec<(&'a Slot, &'a Node)> {
    values.iter().map(|(slot, value)| (*slot, value)).collect()
}

fn load_error(level: &LevelDefinition, variation: &Variation<'_>) -> Option<Error> {
    level.load_outline(variation).error().cloned()
}

fn not_an_amount(change: &Change) -> Error {
    let typed = change.typed.trim();
    let cause =
        if typed.is_empty() { "the field is empty".to_owned() } else { format!("{} is no amount", quote(typed)) };
    Error::invalid(cause).fix("type a number, dice or a formula")
}
