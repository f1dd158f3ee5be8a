//! A table in JSON or TOML: a list of records or a table of them by name, either of which may stand under a key.

use std::sync::Arc;

use indexmap::IndexSet;

use crate::load::common::record::{Columns, Record};
use crate::load::toml::{Node, Site, Value};
use crate::support::error::{Error, Result};

/// A record, and its key if it has one.
type Found<'a> = (Option<&'a str>, &'a Node);

pub fn read(root: Site<'_>, columns: &dyn Fn(Vec<String>) -> Arc<Columns>) -> Result<(Arc<Columns>, Vec<Record>)> {
    let inside: Vec<Found<'_>> = root.node.entries().iter().flat_map(|(_, node)| members(node)).collect();
    let outer = Table::new(members(root.node), columns);
    let inner = Table::new(inside, columns);
    // `{ "monsters": { "rat": … } }` has the shape of one record called `monsters`, so the columns decide.
    let Table { found, header, cells } =
        if (inner.is_useful() && !outer.is_useful()) || outer.found.is_empty() { inner } else { outer };
    let names = header.find("name")?;
    if found.is_empty() {
        return Err(Error::invalid("it holds no records").fix("write a list of records, or a table of them by name"));
    } else if names.is_none() && found.iter().any(|(key, _)| key.is_none()) {
        return Err(header.missing("name", None));
    }
    let record = |((key, node), cells): (Found<'_>, Vec<(usize, String)>)| {
        let own = cells.iter().find(|(column, _)| Some(*column) == names).map(|(_, name)| name.as_str());
        let name = if header.is_mapped("name") { own.or(key) } else { key.or(own) }.unwrap_or_default().to_owned();
        Record {
            name,
            columns: header.clone(),
            cells,
            place: root.source.line(node.span.as_ref()),
            start: node.span.as_ref().map_or(0, |span| span.start),
            fault: None,
            doubt: None,
        }
    };
    let records = found.into_iter().zip(cells).map(record).collect();
    Ok((header, records))
}

/// The record that starts at the byte `start`, and the steps from it to the value under `header`.
pub fn locate<'a>(node: &'a Node, start: usize, header: &str) -> Option<(&'a Node, Vec<String>)> {
    for (_, member) in members(node) {
        if member.span.as_ref().is_some_and(|span| span.start == start)
            && let Some(steps) = steps_to(member, header)
        {
            return Some((member, steps));
        }
        if let Some(found) = locate(member, start, header) {
            return Some(found);
        }
    }
    let mut lists = node.entries().iter().filter(|(_, list)| !list.items().is_empty());
    lists.find_map(|(_, list)| locate(list, start, header))
}

/// The keys and indexes that `header` was joined from. It cannot just be split, since a key may hold dots.
fn steps_to(node: &Node, header: &str) -> Option<Vec<String>> {
    if matches!(node.value, Value::Numbers(_)) {
        return Some(vec![header.to_owned()]);
    }
    let keyed = node.entries().iter().map(|(key, inner)| (key.clone(), inner));
    let indexed = node.items().iter().enumerate().map(|(index, item)| (index.to_string(), item));
    for (step, inner) in keyed.chain(indexed) {
        let Some(rest) = header.strip_prefix(&step) else { continue };
        if rest.is_empty() {
            return Some(vec![step]);
        }
        if let Some(further) = rest.strip_prefix('.').and_then(|rest| steps_to(inner, rest)) {
            return Some([vec![step], further].concat());
        }
    }
    None
}

/// The tables directly inside a table or list.
fn members(node: &Node) -> Vec<Found<'_>> {
    let keyed = node.entries().iter().map(|(key, node)| (Some(key.as_str()), node));
    keyed
        .chain(node.items().iter().map(|node| (None, node)))
        .filter(|(_, node)| matches!(node.value, Value::Table(_)))
        .collect()
}

/// One way to read the file: its records, their columns, and each record's cells.
struct Table<'a> {
    found: Vec<Found<'a>>,
    header: Arc<Columns>,
    cells: Vec<Vec<(usize, String)>>,
}

impl<'a> Table<'a> {
    fn new(found: Vec<Found<'a>>, columns: &dyn Fn(Vec<String>) -> Arc<Columns>) -> Self {
        let mut headers = IndexSet::new();
        let mut cells = Vec::with_capacity(found.len());
        for (_, node) in &found {
            let mut row = Vec::new();
            flatten(node, "", &mut |header, text| {
                let (column, _) = headers.insert_full(header.to_owned());
                if !text.is_empty() {
                    row.push((column, text));
                }
            });
            cells.push(row);
        }
        Self { found, header: columns(headers.into_iter().collect()), cells }
    }

    fn is_useful(&self) -> bool {
        ["name", "damage", "heal", "hp"].iter().any(|key| self.header.find(key) != Ok(None))
    }
}

/// Calls `cell` with each value inside `node`, under a header such as `stats.health` or `attacks.0.damage`.
fn flatten(node: &Node, header: &str, cell: &mut dyn FnMut(&str, String)) {
    let under =
        |step: &dyn std::fmt::Display| if header.is_empty() { step.to_string() } else { format!("{header}.{step}") };
    match &node.value {
        Value::Table(entries) => {
            for (key, inner) in entries {
                flatten(inner, &under(key), cell);
            }
        }
        Value::List(items) => {
            for (index, item) in items.iter().enumerate() {
                flatten(item, &under(&index), cell);
            }
        }
        Value::Numbers(numbers) => {
            for (index, number) in numbers.iter().enumerate() {
                cell(&under(&index), number.to_string());
            }
        }
        Value::Integer(number) => cell(header, number.to_string()),
        Value::Float(number) => cell(header, number.to_string()),
        Value::Flag(flag) => cell(header, flag.to_string()),
        Value::Text(text) | Value::Date(text) => cell(header, text.trim().to_owned()),
    }
}
