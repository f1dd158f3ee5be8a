//! The values that a project shares with its levels: where each stands, and which differ from another version's.

use std::collections::BTreeSet;

use indexmap::{IndexMap, IndexSet};

use super::{Project, table};
use crate::load::common::record::Record;
use crate::load::common::things::Described;
use crate::load::difference::{Difference, differences};
use crate::load::rpg_maker::Game;
use crate::load::slot::Slot;
use crate::load::toml::{Key, Node, Source, Value};
use crate::support::error::{Error, Place, Result};
use crate::support::paths::relative;
use crate::support::words::{column_key, plain_key, quote};

/// The key under which a row that cannot be read differs from one that can.
pub const FAULT: &str = "fault";

/// Keys that change no result, or do so only through the things and heroes that they bring.
const INDIRECT: [&str; 11] = [
    "rpg_maker",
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
        let key = &self.respelt(key);
        if let Some(slot) = Slot::find(self.file.as_ref()?.site(), key) {
            return Some(slot);
        }
        self.slot_in_table(key)?.ok()?
    }

    /// `None` if `key` is not one of a row. An error if it has a value there which cannot be varied by itself.
    fn slot_in_table(&self, key: &Key) -> Option<Result<Option<Slot>>> {
        let (record, stat) = self.row_and_stat(&key.steps())?;
        let identity = (record.place.file.as_deref()?, record.columns.sheet.as_deref());
        let source = self.sources.iter().find(|source| source.identity() == identity)?;
        Some(table::slot(source, record, &stat, key))
    }

    /// Why `key` cannot be varied, if the reason lies in a table or in a game.
    pub fn why_not_varied(&self, key: &Key) -> Option<Error> {
        let is_written = self.file.as_ref()?.root.has(&self.respelt(key).steps());
        if is_written && self.game.is_some() && self.slot(key).is_none() {
            let cause = format!(
                "{} is worked out from the game's database, and is no one number there",
                quote(&key.to_string())
            );
            return Some(
                Error::usage(cause).fix("write it in a level or in calibra.toml first, or try values with --set"),
            );
        }
        match self.slot_in_table(key)? {
            Err(error) => Some(error),
            Ok(_) if self.range_of(&key.steps()).is_some() => None,
            Ok(_) => self.header_for_key(key),
        }
    }

    /// The error that `key` ends in the header of a column which is read by another name.
    pub fn header_for_key(&self, key: &Key) -> Option<Error> {
        let steps = key.steps();
        let (record, header) = self.row_and_stat(&steps)?;
        let (stat, _) = mapped_to(record, &header).filter(|(stat, _)| *stat != "name")?;
        let error = Error::usage(format!("the column {} is mapped to {}", quote(&header), quote(stat)));
        Some(error.fix(format!("write `{}`", Key::new([steps[0], steps[1], stat]))))
    }

    /// The stat of a thing or hero whose range has one of its ends under this key.
    pub fn range_of(&self, steps: &[&str]) -> Option<&str> {
        let (record, header) = self.row_and_stat(steps)?;
        let (stat, headers) = mapped_to(record, &header)?;
        (headers.len() == 2).then_some(stat)
    }

    /// The row that a key of a thing or hero is read from, and the rest of the key.
    fn row_and_stat(&self, steps: &[&str]) -> Option<(&Record, String)> {
        let [group, name, stat @ ..] = steps else { return None };
        if !self.is_in_table(steps) {
            return None;
        }
        Some((self.record(group, name)?, stat.join(".")))
    }

    /// The names of the things that differ from the `old` version's. `None` if a level could see any other change.
    pub fn differs_only_in_things(&self, old: &Self) -> Option<Vec<String>> {
        let heroes = |project: &Self| -> Vec<u128> { project.heroes.values().map(|hero| hero.fingerprint).collect() };
        // A level's own equipment may read any part of a game.
        if self.game.is_some()
            || old.game.is_some()
            || !self.rules().is_same(&old.rules())
            || heroes(self) != heroes(old)
        {
            return None;
        }
        let mut changed = Vec::new();
        for name in self.things.keys().chain(old.things.keys()).collect::<BTreeSet<_>>() {
            match (old.things.get(name), self.things.get(name)) {
                (Some(old), Some(new)) if acts_alike(old, new) => {}
                _ => changed.push(name.clone()),
            }
        }
        Some(changed)
    }

    /// What differs from the `old` version. Tables are compared by what they are read as, not by how they are laid out.
    /// Each difference comes with all the keys by which it may be read.
    pub fn differences(&self, old: &Self) -> Vec<(Difference, Vec<Key>)> {
        let Some(source) = self.file.as_ref().or(old.file.as_ref()).map(|file| &file.source) else { return Vec::new() };
        let things: IndexSet<&String> = self.things.keys().chain(old.things.keys()).collect();
        let heroes: IndexSet<&String> = self.heroes.keys().chain(old.heroes.keys()).collect();
        let mut found = Vec::new();
        for (group, names) in [("things", things), ("heroes", heroes)] {
            for name in names {
                found.extend(self.join_by_cell(self.differences_of(old, group, name, source)));
            }
        }
        for change in differences(&[], [Some(&old.rules()), Some(&self.rules())], source) {
            let keys = vec![change.key.clone()];
            found.push((change, keys));
        }
        found
    }

    /// What differs in one thing or hero. `source` is the project file.
    fn differences_of(&self, old: &Self, group: &str, name: &str, source: &Source) -> Vec<Difference> {
        let old_record = old.record(group, name);
        let record = self.record(group, name);
        let before = old.as_table(group, name);
        let after = self.as_table(group, name);
        let mut changes = differences(&[group, name], [before.as_ref(), after.as_ref()], source);
        // A fault may name another row by its file and line, which differ in a copy. Its remedy names neither.
        if remedy(record).is_some() && remedy(record) == remedy(old_record) {
            changes.retain(|change| change.key.steps()[2..] != [FAULT]);
        }
        let row = match record {
            Some(record) => Some(record.place.clone()),
            None => old_record.and_then(|record| self.same_file(old, &record.place)),
        };
        if let Some(row) = row {
            for change in changes.iter_mut().filter(|change| change.place.line.is_none()) {
                change.place = row.clone();
            }
        }
        changes
    }

    /// The keys of the project file that levels read directly, as one table.
    fn rules(&self) -> Node {
        let mut entries = IndexMap::new();
        for (key, node) in self.file.iter().flat_map(|file| file.root.entries()) {
            let key = plain_key(key);
            if !INDIRECT.contains(&&*key) {
                entries.insert(key.into_owned(), node.clone());
            }
        }
        entries.extend(self.game().into_iter().flat_map(Game::line_ups).map(|(key, node)| (key.to_owned(), node)));
        // Each entry of these is a change of its own, also where the whole table is new.
        for key in ["legend", "modes", "actions", "conditions", "supplies", "parties"] {
            entries.entry(key.to_owned()).or_insert_with(|| Node::new(Value::Table(Vec::new())));
        }
        Node::new(Value::Table(entries.into_iter().collect()))
    }

    /// A mapped column is read both by its key and by its header. A change to its cell is told once, by the first.
    fn join_by_cell(&self, changes: Vec<Difference>) -> Vec<(Difference, Vec<Key>)> {
        let mut joined: Vec<(Difference, Vec<Key>)> = Vec::new();
        for change in changes {
            let key = change.key.clone();
            let columns = self.origins(&key);
            let is_same_cell = |other: &Difference| match (&columns[..], &self.origins(&other.key)[..]) {
                ([column], [other_column]) => column == other_column && other.values == change.values,
                ([column], range) => range.contains(column),
                _ => false,
            };
            match joined.iter_mut().find(|(other, _)| is_same_cell(other)) {
                Some((_, keys)) => keys.push(key),
                None => joined.push((change, vec![key])),
            }
        }
        joined
    }

    /// All the keys that read the same cell as `key`, itself among them. A mapped column has its header for a key too.
    pub fn keys_of_cell(&self, key: &Key) -> Vec<Key> {
        let steps = key.steps();
        let columns = self.origins(key);
        let mut keys = Vec::new();
        if let (Some((record, _)), [_]) = (self.row_and_stat(&steps), &columns[..]) {
            for stat in record.columns.keys() {
                let other = Key::new([steps[0], steps[1], &stat]);
                if self.origins(&other) == columns && !keys.contains(&other) {
                    keys.push(other);
                }
            }
        }
        if !keys.contains(key) {
            keys.push(key.clone());
        }
        keys
    }

    /// The columns of a table from which a key of a thing or hero is read.
    fn origins(&self, key: &Key) -> Vec<usize> {
        self.row_and_stat(&key.steps()).map(|(record, stat)| record.origins(&stat)).unwrap_or_default()
    }

    /// Whether a key of a thing or hero is in a table, where a column that nothing reads is no mistake.
    pub fn is_in_table(&self, steps: &[&str]) -> bool {
        let [group, name, _, ..] = steps else { return false };
        self.record(group, name).is_some() && !self.file.as_ref().is_some_and(|file| file.root.has(steps))
    }

    fn record(&self, group: &str, name: &str) -> Option<&Record> {
        let profile = match group {
            "things" => self.things.get(name)?.profile.as_ref()?,
            "heroes" => self.heroes.get(name)?,
            _ => return None,
        };
        // A thing that is like another has that one's row, which is not its own to change.
        profile.record.as_deref().filter(|record| record.name == name)
    }

    /// A thing or hero as one table: their row, with the project file's keys over it.
    pub fn as_table(&self, group: &str, name: &str) -> Option<Node> {
        let written = self.file.as_ref()?.root.entry_of(group, name);
        let record = self.record(group, name);
        if written.is_none() && record.is_none() {
            return None;
        }
        let mut entries = record.map(cells).unwrap_or_default();
        let mut span = None;
        if let Some(written) = written {
            entries.extend(written.entries().iter().cloned());
            span.clone_from(&written.span);
        }
        Some(Node { span, ..Node::new(Value::Table(entries.into_iter().collect())) })
    }

    /// This version of a file of the `old` one.
    fn same_file(&self, old: &Self, place: &Place) -> Option<Place> {
        let file = self.root.join(relative(place.file.as_ref()?, &old.root));
        Some(Place { file: Some(file), ..Place::default() })
    }
}

/// Whether a level would make the same of both things. Errors count as alike, since they name their places.
fn acts_alike(old: &Described, new: &Described) -> bool {
    let stats = |thing: &Described| thing.profile.as_ref().map(|profile| profile.fingerprint);
    old.effect.as_ref().ok() == new.effect.as_ref().ok()
        && old.has_hp == new.has_hp
        && old.drops.as_ref().ok() == new.drops.as_ref().ok()
        && stats(old) == stats(new)
}

/// The other key that reads the column with this `header`, and all the headers that it is mapped to.
fn mapped_to<'a>(record: &'a Record, header: &str) -> Option<(&'a str, &'a [String])> {
    if record.columns.is_mapped(&column_key(header)) {
        return None;
    }
    let column = record.columns.find(header).ok()??;
    record.columns.mapped().find(|(stat, _)| record.origins(stat).contains(&column))
}

fn remedy(record: Option<&Record>) -> Option<&str> {
    record?.fault.as_ref()?.remedy()
}

/// The cells of a row, each under every key by which it can be read, and its fault.
fn cells(record: &Record) -> IndexMap<String, Node> {
    let mut cells = IndexMap::new();
    for key in record.columns.keys() {
        if key == "name" || (key == "drops" && !record.columns.is_mapped(&key)) {
            continue;
        }
        if let Some(text) = record.cell(&key).unwrap_or(Some("unreadable")) {
            cells.insert(key, Node::from(text));
        }
    }
    if let Some(fault) = &record.fault {
        cells.insert(FAULT.to_owned(), fault.message().into());
    }
    cells
}
