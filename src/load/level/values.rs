//! A level's own values: where each stands, trying others, and which differ from another version's.

use std::collections::HashSet;
use std::sync::Arc;

use super::definition::LevelDefinition;
use super::document::LevelTable;
use super::outline::Outline;
use crate::load::difference::{Difference, differences, text};
use crate::load::dungeon::MapCache;
use crate::load::project::Project;
use crate::load::slot::Slot;
use crate::load::toml::{Key, Node, Value};
use crate::support::error::{Place, Result};

/// Keys that change no result.
const WITHOUT_EFFECT: [&str; 3] = ["name", "lints", "meta"];

impl LevelDefinition {
    /// Where `key` is written in the level, if it is one that can be varied.
    pub fn slot(&self, key: &Key) -> Option<Slot> {
        let first = key.steps()[0];
        if first == "kind" || WITHOUT_EFFECT.contains(&first) {
            return None;
        }
        Slot::find(self.site(), &self.project.respelt(key))
    }

    /// Whether it takes a value from its project by any of these `keys`.
    pub fn reads_shared(&self, outline: &Outline, keys: &[Key]) -> bool {
        keys.iter().any(|key| self.reads(outline, &key.steps()) && self.slot(key).is_none())
    }

    /// The level as it would be with other values in some of its slots, and in another version of its project.
    pub fn with(&self, values: &[(&Slot, &Node)], project: Arc<Project>) -> Result<Self> {
        if values.is_empty() {
            return Ok(Self { project, ..self.clone() });
        }
        let LevelTable { name, node, is_name_taken, .. } = self.table();
        let mut node = node.clone();
        for (slot, value) in values {
            node.set(&slot.key.steps(), &Node { span: Some(slot.span.clone()), ..(*value).clone() })?;
        }
        let table = LevelTable { name: name.clone(), node, is_name_taken: *is_name_taken, maps: MapCache::default() };
        Ok(Self { project, edited: Some(table.into()), ..self.clone() })
    }

    /// What differs from the `old` version, in its own table.
    pub fn differences(&self, old: &Self) -> Vec<Difference> {
        if self.index == old.index && !self.document.is_many && self.document.source.text == old.document.source.text {
            return Vec::new();
        }
        let as_table = |level: &Self| Node::new(Value::Table(level.rules().cloned().collect()));
        differences(&[], [Some(&as_table(old)), Some(&as_table(self))], &self.document.source)
    }

    /// Whether its table is the same as that of the `other` version, to the last key.
    pub fn says_the_same(&self, other: &Self) -> bool {
        self.table().is_name_taken == other.table().is_name_taken && self.site().node.is_same(other.site().node)
    }

    pub(super) fn rules(&self) -> impl Iterator<Item = &(String, Node)> {
        self.site().node.entries().iter().filter(|(key, _)| !WITHOUT_EFFECT.contains(&key.as_str()))
    }

    /// All that it says, in pieces, to tell how alike two levels are.
    pub fn pieces(&self) -> HashSet<String> {
        let mut pieces = HashSet::new();
        for (key, node) in self.rules().filter(|(key, _)| key != "kind") {
            for (index, piece) in text(node).split([',', '\n']).enumerate() {
                pieces.insert(format!("{key} {index} {piece}"));
            }
        }
        pieces
    }

    /// Whether its name only counts its place in a file of many.
    pub fn is_numbered(&self) -> bool {
        self.document.is_many && self.site().node.get("name").is_none()
    }

    /// Whether it is its file's only level.
    pub fn is_alone(&self) -> bool {
        !self.document.is_many
    }

    pub fn line(&self) -> Place {
        self.document.source.line(self.site().node.span.as_ref())
    }
}
