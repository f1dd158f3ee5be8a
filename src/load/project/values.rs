//! The values that a project shares with its levels: where each stands, and which differ from another version's.

use indexmap::{IndexMap, IndexSet};

use super::{Project, table};
use crate::error::Place;
use crate::load::common::record::Record;
use crate::load::difference::{Difference, differences};
use crate::load::slot::Slot;
use crate::load::toml::{Key, Node, Site, Value};

/// Keys that change no result, or do so only through the things and heroes that they bring.
const INDIRECT: [&str; 10] = [
    "things",
    "things_file",
    "things_columns",
    "heroes",
    "heroes_file",
    "heroes_columns",
    "levels",
    "reports",
    "lints",
    "meta",
];

impl Project {
    /// Where `key` is written, in the project file or else in a table.
    pub fn slot(&self, key: &Key) -> Option<Slot> {
        let file = self.file.as_ref()?;
        Slot::find(Site { source: &file.source, node: &file.root }, key).or_else(|| {
            let [group, name, stat @ ..] = &key.steps()[..] else { return None };
            let record = self.record(group, name)?;
            let source = self.sources.iter().find(|source| Some(&source.path) == record.place.file.as_ref())?;
            table::slot(source, record, &stat.join("."), key)
        })
    }

    /// What differs from the `old` version. Tables are compared by what they are read as, not by how they are laid out.
    /// Each difference comes with all the keys by which it may be read.
    pub fn differences(&self, old: &Self) -> Vec<(Difference, Vec<Key>)> {
        let Some(source) = self.sources.first().or(old.sources.first()) else { return Vec::new() };
        let mut found = Vec::new();
        for group in ["things", "heroes"] {
            for name in self.names(group).chain(old.names(group)).collect::<IndexSet<_>>() {
                let values = [old, self].map(|project| project.described(group, name));
                let mut changes = differences(&[group, name], values.each_ref().map(Option::as_ref), source);
                let row = self.record(group, name).map(|record| record.place.clone());
                let gone = old.record(group, name).and_then(|record| self.same_file(old, &record.place));
                if let Some(place) = row.or(gone) {
                    for change in changes.iter_mut().filter(|change| change.place.line.is_none()) {
                        change.place = place.clone();
                    }
                }
                found.extend(self.join_by_cell(changes));
            }
        }
        let rules = [old, self].map(|project| {
            let entries = project.file.iter().flat_map(|file| file.root.entries());
            let entries = entries.map(|(key, node)| (crate::words::plain_key(key).into_owned(), node));
            let entries = entries.filter(|(key, _)| !INDIRECT.contains(&key.as_str()));
            let mut entries: IndexMap<String, Node> = entries.map(|(key, node)| (key, node.clone())).collect();
            // Each entry of these is a change of its own, also where the whole table is new.
            for key in ["legend", "modes"] {
                entries.entry(key.to_owned()).or_insert_with(|| Node::new(Value::Table(Vec::new())));
            }
            Node::new(Value::Table(entries.into_iter().collect()))
        });
        for change in differences(&[], rules.each_ref().map(Some), source) {
            let keys = vec![change.key.clone()];
            found.push((change, keys));
        }
        found
    }

    /// A mapped column is read both by its key and by its header. A change to its cell is told once, by the first.
    fn join_by_cell(&self, changes: Vec<Difference>) -> Vec<(Difference, Vec<Key>)> {
        let mut joined: Vec<(Difference, Vec<Key>)> = Vec::new();
        for change in changes {
            let key = change.key.clone();
            let column = self.column(&key);
            let is_same_cell = |other: &Difference| {
                column.is_some() && self.column(&other.key) == column && other.values == change.values
            };
            match joined.iter_mut().find(|(other, _)| is_same_cell(other)) {
                Some((_, keys)) => keys.push(key),
                None => joined.push((change, vec![key])),
            }
        }
        joined
    }

    /// The column of a table from which a key of a thing or hero is read.
    fn column(&self, key: &Key) -> Option<usize> {
        let steps = key.steps();
        let [group, name, stat @ ..] = &steps[..] else { return None };
        if !self.is_in_table(&steps) {
            return None;
        }
        self.record(group, name)?.columns.find(&stat.join(".")).ok()?
    }

    /// Whether a key of a thing or hero is in a table, where a column that nothing reads is no mistake.
    pub fn is_in_table(&self, steps: &[&str]) -> bool {
        let is_in_file = || self.file.as_ref().is_some_and(|file| file.root.has(steps));
        matches!(steps, [group, name, _, ..] if self.record(group, name).is_some() && !is_in_file())
    }

    fn names(&self, group: &str) -> impl Iterator<Item = &str> {
        let things = self.things.keys().filter(move |_| group == "things");
        things.chain(self.heroes.keys().filter(move |_| group == "heroes")).map(String::as_str)
    }

    fn record(&self, group: &str, name: &str) -> Option<&Record> {
        let profile = match group {
            "things" => self.things.get(name)?.profile.as_ref()?,
            "heroes" => self.heroes.get(name)?,
            _ => return None,
        };
        profile.record.as_ref()
    }

    /// A thing or hero as one table: their row, with the project file's keys over it.
    fn described(&self, group: &str, name: &str) -> Option<Node> {
        let written = self.file.as_ref()?.root.entries_of(group);
        let (own, record) = (written.iter().find(|(key, _)| key == name), self.record(group, name));
        let mut entries = IndexMap::new();
        if let Some(record) = record {
            let is_read = |key: &String| key != "name" && (key != "drops" || record.columns.is_mapped(key));
            let cell = |key: String| {
                let text = record.cell(&key).unwrap_or(Some("given twice"))?;
                Some((key, Node::from(text)))
            };
            entries.extend(record.columns.keys().filter(is_read).filter_map(cell));
            entries.extend(record.fault.as_ref().map(|fault| (FAULT.to_owned(), fault.message().into())));
        }
        entries.extend(own.iter().flat_map(|(_, node)| node.entries().iter().cloned()));
        let span = own.and_then(|(_, node)| node.span.clone());
        (own.is_some() || record.is_some())
            .then(|| Node { span, ..Node::new(Value::Table(entries.into_iter().collect())) })
    }

    /// This version of a file of the `old` one.
    fn same_file(&self, old: &Self, place: &Place) -> Option<Place> {
        let file = self.root.join(crate::paths::relative(place.file.as_ref()?, &old.root));
        Some(Place { file: Some(file), ..Place::default() })
    }
}

/// The key under which a row that cannot be read differs from one that can.
pub const FAULT: &str = "fault";
