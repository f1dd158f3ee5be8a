//! Collects the warnings on one editor's file, and the names that it uses. Each warning is given once, however many
//! tiles, objects and levels call for it.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use super::label::{Label, Property, Role};
use super::on_line;
use super::reading::Reading;
use crate::maps::file::Notes;
use crate::support::error::Error;
use crate::support::lint::Lint;
use crate::support::words::{list, quote};

#[derive(Default)]
pub struct MapWarnings {
    /// Each warning is kept under its cause without the cell.
    by_cause: BTreeMap<String, Error>,
    names: HashSet<String>,
    /// Words such as `` in level `Cave` `` for the level that is being drawn, if that has a name.
    in_level: Option<String>,
}

impl MapWarnings {
    /// Sets the level that the next warnings are about.
    pub fn enter_level(&mut self, name: Option<&str>) {
        self.in_level = name.map(|name| format!(" in level {}", quote(name)));
    }

    pub fn note_name(&mut self, name: &str) {
        if !self.names.contains(name) {
            self.names.insert(name.to_owned());
        }
    }

    pub fn warn(&mut self, code: Lint, cause: String, cell: Option<[usize; 2]>, line: Option<usize>, remedy: &str) {
        self.by_cause.entry(cause).or_insert_with_key(|cause| {
            let message = match cell {
                Some(cell) => format!("{cause}, first at {cell:?}{}", self.in_level.as_deref().unwrap_or_default()),
                None => cause.clone(),
            };
            on_line(Error::invalid(message).linted(code).fix(remedy), line)
        });
    }

    /// Keeps a warning that a reader has worded.
    pub fn keep(&mut self, warning: &Error) {
        self.by_cause.insert(warning.message().to_owned(), warning.clone());
    }

    pub fn ignored(&mut self, what: &str, line: Option<usize>, remedy: &str) {
        self.warn(Lint::IgnoredInMap, format!("ignored {what}"), None, line, remedy);
    }

    pub fn no_walls(&mut self) {
        let cause = format!("nothing{} is a wall", self.in_level.as_deref().unwrap_or(" in the map"));
        let remedy = "say in the legend what the walls are; `calibra legend` lists all that the map has";
        self.warn(Lint::IgnoredInMap, cause, None, None, remedy);
    }

    /// Warns if a label has a property of an unknown type, means nothing, or could mean something else.
    pub fn check_reading(&mut self, label: &Label, reading: &Reading) {
        for name in label.properties.iter().filter_map(|property| property.unknown_type.as_ref()) {
            let cause = format!("found no Tiled project that defines the property type {}", quote(name));
            let remedy =
                "name the project that has its values and defaults, as in map_project = \"game.tiled-project\"";
            self.warn(Lint::UnknownType, cause, None, label.line, remedy);
        }
        if reading.meanings.is_empty() && !label.description.is_empty() {
            let remedy = "give it a meaning in the legend, or call it \"scenery\" there";
            self.ignored(&label.description, label.line, remedy);
        }
        if let Some([winner, rival]) = &reading.rivals {
            let keys = format!("{} and {}", quote(winner), quote(rival));
            let cause = format!("{} matches both {keys}, and was read as the first", label.title());
            let remedy =
                "remove one of the keys, or add one that says more, such as \"Name:field=value\" or \"tile:7\"";
            self.warn(Lint::AmbiguousMap, cause, None, label.line, remedy);
        }
    }

    /// Warns of members that do not act, and suggests a key that would match them.
    pub fn ignored_members(&mut self, label: &Label, members: &[&Property]) {
        if members.is_empty() {
            return;
        }
        let names = list(members.iter().map(|member| quote(&member.name)));
        let fields: Vec<String> = members.iter().map(|it| format!("{}={}", it.name, it.values[0])).collect();
        let key = match label.name(Role::Own) {
            Some(name) => format!("{name}:{}", fields.join(",")),
            None => fields.join(","),
        };
        let remedy = format!(
            "a member of a property does not act: make it a property of its own, or give {key:?} a meaning in the legend"
        );
        self.warn(Lint::IgnoredMember, format!("ignored {names} of {}", label.title()), None, label.line, &remedy);
    }

    /// Hands over all that was collected on the file at `path`.
    pub fn add_to(self, notes: &mut Notes, path: &Path) {
        notes.warnings.extend(self.by_cause.into_values().map(|warning| warning.in_file(path)));
        notes.names.extend(self.names);
    }
}
