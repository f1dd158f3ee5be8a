//! The warnings on one editor's file. Each is given once, however many tiles, objects and levels call for it.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use super::keys::matches;
use super::label::{Label, Property, Role};
use super::meaning::Reading;
use super::members;
use crate::error::{Error, Result};
use crate::lint::Lint;
use crate::load::dungeon::map::legend::Legend;
use crate::load::dungeon::map::notes::Notes;
use crate::words::{list, quote};

#[derive(Default)]
pub struct Remarks {
    /// Each under its cause without the cell.
    warnings: BTreeMap<String, Error>,
    names: HashSet<String>,
    /// Goes before the cell in a warning, such as `` in level `Cave` ``.
    pub level: String,
}

impl Remarks {
    /// What a label means. Notes the keys that match it, and whether it was passed over or could mean something else.
    pub fn read(&mut self, label: &Label, legend: &Legend, taken: &HashSet<&str>) -> Result<Reading> {
        let found = matches(label, legend, taken);
        for name in label.names.iter().map(|name| &name.text).chain(found.iter().map(|found| &found.key)) {
            self.note_name(name);
        }
        if label.is_parallax {
            if Reading::of(label, found).is_ok_and(|reading| reading.is_drawn()) {
                let remedy = "move it to a layer that scrolls with the ground, or call it \"scenery\" in the legend";
                self.ignored(&format!("{} in a parallax layer", label.title()), label.line, remedy);
            }
            return Ok(Reading::default());
        }
        let reading = Reading::with_stats(label, found, legend.stats())?;
        self.note_unknown_types(label);
        self.note_members(label, &members::passed_over(label, &reading, legend, taken));
        if reading.meanings.is_empty() && !label.kind.is_empty() {
            self.ignored(&label.kind, label.line, Self::NAME_IT);
        }
        if let Some([one, other]) = &reading.rivals {
            let cause = format!(
                "{} matches both {} and {}, and was read as the first",
                label.title(),
                quote(one),
                quote(other)
            );
            let remedy =
                "remove one of the keys, or add one that says more, such as \"Name:field=value\" or \"tile:7\"";
            self.warn(Lint::AmbiguousMap, cause, None, label.line, remedy);
        }
        Ok(reading)
    }

    fn note_unknown_types(&mut self, label: &Label) {
        for name in label.properties.iter().filter_map(|property| property.unknown_type.as_ref()) {
            let cause = format!("found no Tiled project that defines the property type {}", quote(name));
            let remedy =
                "name the project that has its values and defaults, as in map_project = \"game.tiled-project\"";
            self.warn(Lint::UnknownType, cause, None, label.line, remedy);
        }
    }

    fn note_members(&mut self, label: &Label, members: &[&Property]) {
        if members.is_empty() {
            return;
        }
        let names = list(members.iter().map(|member| quote(&member.name)));
        let fields: Vec<String> = members.iter().map(|it| format!("{}={}", it.name, it.values[0])).collect();
        let owner = label.name(Role::Own).map(|name| format!("{name}:")).unwrap_or_default();
        let remedy = format!(
            "a member of a property does not act: make it a property of its own, or give {:?} a meaning in the legend",
            owner + &fields.join(",")
        );
        self.warn(Lint::IgnoredMember, format!("ignored {names} of {}", label.title()), None, label.line, &remedy);
    }

    /// Keeps a warning that a reader has worded.
    pub fn keep(&mut self, warning: &Error) {
        self.warnings.insert(warning.message().to_owned(), warning.clone());
    }

    pub const NAME_IT: &str = "give it a meaning in the legend, or call it \"scenery\" there";

    pub fn note_name(&mut self, name: &str) {
        if !self.names.contains(name) {
            self.names.insert(name.to_owned());
        }
    }

    pub fn ignored(&mut self, what: &str, line: Option<usize>, remedy: &str) {
        self.warn(Lint::IgnoredInMap, format!("ignored {what}"), None, line, remedy);
    }

    pub fn warn(&mut self, code: Lint, cause: String, cell: Option<[usize; 2]>, line: Option<usize>, remedy: &str) {
        self.warnings.entry(cause).or_insert_with_key(|cause| {
            let place = cell.map(|cell| format!(", first at {cell:?}{}", self.level)).unwrap_or_default();
            line.into_iter().fold(Error::invalid(format!("{cause}{place}")).linted(code).fix(remedy), Error::on_line)
        });
    }

    pub fn conclude(self, path: &Path, notes: &mut Notes) {
        notes.warnings.extend(self.warnings.into_values().map(|warning| warning.in_file(path)));
        notes.names.extend(self.names);
    }
}
