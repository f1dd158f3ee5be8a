//! Many results, a line each.

use std::collections::HashMap;

use super::table::Align::{Left, Right};
use super::table::{Table, cell};
use crate::calibrate::{Row, Status};
use crate::words;

pub fn summary(rows: &[Row]) -> String {
    let mut files = HashMap::new();
    let names_repeat = rows.iter().any(|row| *files.entry(&row.level).or_insert(&row.file) != &row.file);
    let mut table = Table::new([
        ("level", Left),
        ("file", Left),
        ("kind", Left),
        ("mode", Left),
        ("variant", Left),
        ("horizon", Right),
        ("required", Right),
        ("available", Right),
        ("unit", Left),
        ("difficulty", Right),
        ("win chance", Right),
        ("status", Left),
    ]);
    for row in rows {
        let status = match (row.status, row.bound, &row.message) {
            (Status::Bounded | Status::Unknown, Some(bound), _) => format!("{} (bound {bound})", row.status),
            (Status::Impossible, _, Some(why)) => format!("impossible: {why}"),
            (status, ..) => status.to_string(),
        };
        table.push([
            row.level.clone(),
            cell(names_repeat.then_some(&row.file)),
            cell(row.kind),
            cell(row.mode.as_ref()),
            cell(row.variant.as_ref()),
            cell(row.horizon),
            cell(row.required),
            cell(row.available),
            cell(row.unit.as_ref()),
            cell(row.ratio().map(words::difficulty)),
            cell(row.win_chance.map(words::percent)),
            status,
        ]);
    }
    table.render()
}

/// The computed number alone, or the word for why there is none.
pub fn value(row: &Row) -> String {
    format!("{}\n", row.computed().map_or_else(|| row.status.to_string(), |number| number.to_string()))
}
