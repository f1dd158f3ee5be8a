//! Many results, a line each.

use std::collections::HashMap;

use super::campaign::campaign;
use super::table::Align::{Left, Right};
use super::table::Table;
use crate::calibrate::LevelId;
use crate::calibrate::clear_rate::ClearRate;
use crate::columns::{Column, Role, named};
use crate::row::{Row, Status};

pub fn summary(results: &[(LevelId, &Row)], rates: &[ClearRate]) -> String {
    let rows: Vec<&Row> = results.iter().map(|(_, row)| *row).collect();
    let mut files = HashMap::new();
    let names_repeat = rows.iter().any(|row| *files.entry(&row.level).or_insert(&row.file) != &row.file);
    let keys =
        "level file kind mode hero variant horizon required available unit difficulty win_chance soft_lock status";
    let columns: Vec<&Column> = named(keys).filter(|column| column.key != "file" || names_repeat).collect();
    let mut table =
        Table::new(columns.iter().map(|column| (column.title(), if column.is_text() { Left } else { Right })));
    for row in &rows {
        table.push(columns.iter().map(|column| match (column.role, row.status, &row.message) {
            (Role::Status, Status::Impossible, Some(why)) => format!("impossible: {why}"),
            _ => column.shown(row).unwrap_or_default(),
        }));
    }
    if rows.iter().all(|row| row.hero.is_none()) { table.render() } else { table.render() + &campaign(results, rates) }
}

/// The computed number alone, or the word for why there is none.
pub fn value(row: &Row) -> String {
    format!("{}\n", row.computed().map_or_else(|| row.status.to_string(), |number| number.to_string()))
}
