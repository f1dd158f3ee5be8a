//! A fighter's `actions` and `tactics` in a row of a table, made into the values that TOML would give.

use crate::load::common::record::Record;
use crate::load::toml::{Node, Value};
use crate::support::error::Result;
use crate::support::words::column_key;

/// The value of `key`: its one cell, or else the columns under it, such as `actions.0` or `tactics.0.use`.
pub fn value(record: &Record, key: &str) -> Result<Option<Node>> {
    if let Some(text) = record.cell(key)? {
        let written = Node::from_text(text).filter(|node| matches!(node.value, Value::List(_) | Value::Table(_)));
        return Ok(Some(written.unwrap_or_else(|| listed(text))));
    }
    let mut table = Node::new(Value::Table(Vec::new()));
    for (column, text) in &record.cells {
        // A column that is made of others has no header.
        let Some(header) = record.columns.headers.get(*column) else { continue };
        let steps: Vec<&str> = header.split('.').map(str::trim).collect();
        if steps.len() > 1 && column_key(steps[0]) == key {
            table.set(&steps[1..], &Node::from(text.as_str())).map_err(|error| record.blame(error))?;
        }
    }
    // Many games keep records of their own under these words, such as `actions.0.attack_bonus`.
    let is_foreign = |(_, item): &(String, Node)| match key {
        "tactics" => item.get("use").is_none(),
        _ => item.text().is_none(),
    };
    if table.entries().iter().all(is_foreign) {
        return Ok(None);
    }
    if table.entries().iter().all(|(step, _)| step.parse::<usize>().is_ok()) {
        return Ok(Some(table.entries().iter().map(|(_, item)| item.clone()).collect()));
    }
    Ok(Some(table))
}

/// Reads `attack, mend`, or with weights `attack = 3; roar = 1`.
fn listed(text: &str) -> Node {
    let mut depth = 0_usize;
    let is_between_items = |sign: char| {
        match sign {
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && matches!(sign, ',' | ';' | '|' | '\n')
    };
    let inside = text.trim_start_matches(['[', '{']).trim_end_matches([']', '}']);
    let items: Vec<&str> = inside.split(is_between_items).map(unquoted).filter(|item| !item.is_empty()).collect();
    if !text.contains(['=', ':']) {
        return items.into_iter().map(Node::from).collect();
    }
    let weighted = |item: &str| {
        let (name, weight) = item.split_once(['=', ':']).unwrap_or((item, "1"));
        (unquoted(name).to_owned(), Node::from(unquoted(weight)))
    };
    Node::new(Value::Table(items.into_iter().map(weighted).collect()))
}

fn unquoted(text: &str) -> &str {
    text.trim().trim_matches(['"', '“', '”']).trim()
}
