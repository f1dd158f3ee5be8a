//! A table in JSON, TOML or YAML. It is a list of records or a table of them by name, either of which may stand under a
//! key; or it is one record.

use std::collections::HashSet;
use std::sync::Arc;

use indexmap::IndexSet;

use super::Table;
use super::files::TableFile;
use crate::load::common::columns::{Cells, Columns};
use crate::load::common::record::Record;
use crate::load::toml::{Node, Site, Value};
use crate::support::error::{Error, Result};
use crate::support::words::quote;

/// What lies under a longer header is no column. Each value under a key repeats that key.
const LONGEST_HEADER: usize = 1000;

/// A record, and its key if it has one.
type Found<'a> = (Option<&'a str>, &'a Node);
/// Makes a table's columns from its headers.
type MakeColumns<'a> = &'a dyn Fn(Vec<String>) -> Arc<Columns>;

pub fn read(root: Site<'_>, file: &TableFile, columns: MakeColumns<'_>) -> Result<Table> {
    let Reading { found, header, rows } = choose_reading(root.node, file, columns);
    let names = header.find("name")?;
    let is_one_record = matches!(found[..], [(None, node)] if file.is_in_folder || std::ptr::eq(node, root.node));
    if found.is_empty() {
        return Err(Error::invalid("it holds no records").fix("write a list of records, or a table of them by name"));
    } else if names.is_none() && !is_one_record && found.iter().any(|(key, _)| key.is_none()) {
        return Err(header.missing("name", None));
    }
    let mut records = Vec::with_capacity(found.len());
    for ((key, node), Row { cells, doubt }) in found.into_iter().zip(rows) {
        let start = node.span.as_ref().map_or(0, |span| span.start);
        let mut record = Record { doubt, ..Record::new(&header, cells, root.source.line(node.span.as_ref()), start) };
        let own = names.and_then(|column| record.text(column));
        let name = if header.is_mapped("name") { own.or(key) } else { key.or(own) };
        record.name = match name {
            None if is_one_record => file.record_name(),
            name => name.unwrap_or_default().to_owned(),
        };
        records.push(record);
    }
    Ok((header, records))
}

/// Several readings may fit a file's shape, so the columns decide: `{ "monsters": { "rat": … } }` has the shape of one
/// record that is called `monsters`.
fn choose_reading<'a>(root: &'a Node, file: &TableFile, columns: MakeColumns<'_>) -> Reading<'a> {
    let as_one_record = || Reading::new(vec![(None, root)], columns);
    let may_be_record = !root.entries().is_empty();
    if file.is_in_folder && may_be_record {
        let whole = as_one_record();
        if whole.is_useful() {
            return whole;
        }
    }
    let mut table = Reading::new(members(root), columns);
    if !table.has_amounts() {
        // What has a name is a record, or tells of the file: `{ "about": { "name": "My game" }, "monsters": […] }`.
        let named = table.keys_of_named();
        let groups = root.entries().iter().filter(|(key, _)| !named.contains(key.as_str()));
        let inner = Reading::new(groups.flat_map(|(_, node)| members(node)).collect(), columns);
        if inner.has_amounts() || (inner.is_useful() && !table.is_useful()) || table.found.is_empty() {
            table = inner;
        }
    }
    if may_be_record && !table.is_useful() {
        let whole = as_one_record();
        if file.is_in_folder || whole.has_amounts() || (table.found.is_empty() && whole.is_useful()) {
            return whole;
        }
    }
    table
}

/// The record that starts at the byte `start`, and the steps from it to the value under `header`.
pub fn locate<'a>(root: &'a Node, start: usize, header: &str) -> Option<(&'a Node, Vec<String>)> {
    let is_record = root.span.as_ref().is_some_and(|span| span.start == start);
    let in_root = if is_record { steps_to(root, header) } else { None };
    in_root.map(|steps| (root, steps)).or_else(|| locate_inside(root, start, header))
}

fn locate_inside<'a>(node: &'a Node, start: usize, header: &str) -> Option<(&'a Node, Vec<String>)> {
    for (_, member) in members(node) {
        if member.span.as_ref().is_some_and(|span| span.start == start)
            && let Some(steps) = steps_to(member, header)
        {
            return Some((member, steps));
        }
        if let Some(found) = locate_inside(member, start, header) {
            return Some(found);
        }
    }
    let mut lists = node.entries().iter().filter(|(_, list)| !list.items().is_empty());
    lists.find_map(|(_, list)| locate_inside(list, start, header))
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

/// One way to read the file: its records, their columns, and the row of each.
struct Reading<'a> {
    found: Vec<Found<'a>>,
    header: Arc<Columns>,
    rows: Vec<Row>,
}

#[derive(Default)]
struct Row {
    cells: Cells,
    doubt: Option<Error>,
}

impl<'a> Reading<'a> {
    fn new(found: Vec<Found<'a>>, columns: MakeColumns<'_>) -> Self {
        let mut headers: IndexSet<String> = IndexSet::new();
        // For each column, the last row that has filled it.
        let mut last_rows: Vec<Option<usize>> = Vec::new();
        let mut rows = Vec::with_capacity(found.len());
        for (index, (_, node)) in found.iter().enumerate() {
            let mut row = Row::default();
            flatten(node, "", &mut |header, text| {
                let column = headers.get_index_of(header).unwrap_or_else(|| headers.insert_full(header.to_owned()).0);
                last_rows.resize(headers.len(), None);
                if text.is_empty() {
                    return;
                }
                if last_rows[column].replace(index) == Some(index) {
                    let error = Error::invalid(format!("{} is given twice, and the first counts", quote(header)));
                    row.doubt = Some(error.fix("keep one"));
                }
                row.cells.push((column, text));
            });
            rows.push(row);
        }
        Self { found, header: columns(headers.into_iter().collect()), rows }
    }

    /// The keys of the records that also have a name in them.
    fn keys_of_named(&self) -> HashSet<&'a str> {
        let Ok(Some(names)) = self.header.find("name") else { return HashSet::new() };
        let has_name = |row: &Row| row.cells.iter().any(|(column, _)| *column == names);
        self.found.iter().zip(&self.rows).filter(|(_, row)| has_name(row)).filter_map(|((key, _), _)| *key).collect()
    }

    fn is_useful(&self) -> bool {
        self.header.find("name") != Ok(None) || self.has_amounts()
    }

    fn has_amounts(&self) -> bool {
        ["damage", "heal", "hp"].iter().any(|key| self.header.find(key) != Ok(None))
    }
}

/// Calls `cell` with each value inside `node`, under a header such as `stats.health` or `attacks.0.damage`.
fn flatten(node: &Node, header: &str, cell: &mut dyn FnMut(&str, String)) {
    if header.len() > LONGEST_HEADER {
        return;
    }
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
