//! A table in JSON or TOML: a list of records or a table of them by name, either of which may stand under a key.

use std::sync::Arc;

use indexmap::IndexSet;

use crate::error::{Error, Result};
use crate::load::common::record::{Columns, Record};
use crate::load::toml::{Node, Site, Value};

/// A record, and its key if it has one.
type Found<'a> = (Option<&'a str>, &'a Node);

pub fn read(root: Site<'_>, columns: &dyn Fn(Vec<String>) -> Arc<Columns>) -> Result<(Arc<Columns>, Vec<Record>)> {
    let inside: Vec<Found<'_>> = root.node.entries().iter().flat_map(|(_, node)| members(node)).collect();
    let [outer, inner] = [members(root.node), inside].map(|found| Table::new(found, columns));
    // `{ "monsters": { "rat": … } }` has the shape of one record called `monsters`, so the columns decide.
    let Table { found, header, cells } =
        if inner.is_useful() && !outer.is_useful() || outer.found.is_empty() { inner } else { outer };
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

/// The steps from the record at `start` to the value under `header`, and that record.
pub fn locate<'a>(node: &'a Node, start: usize, header: &str) -> Option<(&'a Node, Vec<String>)> {
    fn steps(node: &Node, header: &str) -> Option<Vec<String>> {
        let keyed = node.entries().iter().map(|(key, node)| (key.clone(), node));
        let mut inner =
            keyed.chain(node.items().iter().zip(0..).map(|(node, index): (_, usize)| (index.to_string(), node)));
        let found = inner.find_map(|(step, node)| match header.strip_prefix(&step)? {
            "" => Some(vec![step]),
            rest => Some([vec![step], steps(node, rest.strip_prefix('.')?)?].concat()),
        });
        found.or_else(|| matches!(node.value, Value::Numbers(_)).then(|| vec![header.to_owned()]))
    }
    members(node)
        .into_iter()
        .find_map(|(_, member)| {
            let is_it = member.span.as_ref().is_some_and(|span| span.start == start);
            is_it.then(|| Some((member, steps(member, header)?))).flatten().or_else(|| locate(member, start, header))
        })
        .or_else(|| {
            node.entries()
                .iter()
                .filter(|(_, list)| !list.items().is_empty())
                .find_map(|(_, list)| locate(list, start, header))
        })
}

fn members(node: &Node) -> Vec<Found<'_>> {
    let keyed = node.entries().iter().map(|(key, node)| (Some(key.as_str()), node));
    keyed
        .chain(node.items().iter().map(|node| (None, node)))
        .filter(|(_, node)| matches!(node.value, Value::Table(_)))
        .collect()
}

struct Table<'a> {
    found: Vec<Found<'a>>,
    header: Arc<Columns>,
    cells: Vec<Vec<(usize, String)>>,
}

impl<'a> Table<'a> {
    fn new(found: Vec<Found<'a>>, columns: &dyn Fn(Vec<String>) -> Arc<Columns>) -> Self {
        let mut headers = IndexSet::new();
        let cells = found.iter().map(|(_, node)| {
            let mut cells = Vec::new();
            flatten(node, "", &mut |header, text| cells.push((headers.insert_full(header.to_owned()).0, text)));
            cells.retain(|(_, text)| !text.is_empty());
            cells
        });
        let cells = cells.collect();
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
        Value::Table(entries) => entries.iter().for_each(|(key, node)| flatten(node, &under(key), cell)),
        Value::List(items) => items.iter().zip(0..).for_each(|(node, index)| flatten(node, &under(&index), cell)),
        Value::Numbers(numbers) => {
            numbers.iter().zip(0..).for_each(|(number, index)| cell(&under(&index), number.to_string()));
        }
        Value::Integer(number) => cell(header, number.to_string()),
        Value::Float(number) => cell(header, number.to_string()),
        Value::Flag(flag) => cell(header, flag.to_string()),
        Value::Text(text) | Value::Date(text) => cell(header, text.trim().to_owned()),
    }
}
