//! `like`: a thing that is another thing, with some keys changed.

use crate::load::toml::Node;
use crate::text::numbers::dice;

pub const LIKE: &str = "like";
/// Marks a table that changes some keys of a project's thing, and keeps the rest. No file can hold it.
pub const PATCH: &str = "\0";

/// The name of the thing that the one with this `name` and `table` starts from. A thing that gives its own name starts
/// from the one that it replaces.
pub fn base_name<'a>(name: &'a str, table: &'a Node) -> Option<&'a str> {
    if table.get(PATCH).is_some() { Some(name) } else { table.get(LIKE)?.text() }
}

/// Whether the `like` of this table, which names no thing, is a fighter's stat of that name.
pub fn is_stat(table: &Node) -> bool {
    let Some(text) = table.get(LIKE).and_then(Node::text) else { return false };
    let is_flag = ["true", "false"].iter().any(|flag| text.eq_ignore_ascii_case(flag));
    table.get("hp").is_some() && (is_flag || !text.contains(char::is_alphabetic) || dice(text).is_ok())
}

/// What a thing is made from, as far as one level or project file tells.
pub struct Lineage<'a> {
    /// The file's own things, from that thing back.
    pub own: Vec<(&'a str, &'a Node)>,
    /// The name that the last of them leaves to be looked up in the project, or in its tables.
    pub outer: Option<&'a str>,
}

impl<'a> Lineage<'a> {
    /// Of the thing with this `name`, in the `[things]` of `file`. A circle is followed once round.
    pub fn of(file: &'a Node, mut name: &'a str) -> Self {
        let mut own: Vec<(&str, &Node)> = Vec::new();
        while let Some(table) = file.entry_of("things", name) {
            own.push((name, table));
            match base_name(name, table) {
                Some(base) if base == name => break,
                Some(base) if own.iter().all(|&(seen, _)| seen != base) => name = base,
                _ => return Self { own, outer: None },
            }
        }
        Self { own, outer: Some(name) }
    }
}
