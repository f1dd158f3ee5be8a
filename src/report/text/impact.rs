//! What each part of a level is worth, as a table.

use super::table::Align::{Left, Right};
use super::table::{Table, cell};
use crate::outcome::Sense;
use crate::rebalance::impact::Impact;
use crate::row::{Row, Status};
use crate::words::{percent, shown};

pub fn page(whole: &Row, impacts: &[Impact]) -> String {
    let verb = if whole.kind.is_some_and(|kind| kind.sense() == Sense::Most) { "makes" } else { "needs" };
    let chance =
        whole.win_chance.map(|chance| format!(", and is won in {} of runs", percent(chance))).unwrap_or_default();
    let headline = shown(&match whole.computed() {
        Some(_) => format!("{} {verb} {} {}{chance}.", whole.label(), number(whole), cell(whole.unit.as_ref())),
        None => format!("{} is {}.", whole.label(), whole.status),
    });
    if impacts.is_empty() {
        return format!("{headline} Nothing in it has a name, so nothing can be left out.\n");
    }
    let mut table =
        Table::new([("without", Left), (verb, Right), ("change", Right), ("win chance", Right), ("verdict", Left)]);
    for impact @ Impact { without, row, verdict, .. } in impacts {
        let is_proven = row.status == Status::Optimal && whole.status == Status::Optimal;
        let difference = impact.change().filter(|&change| change != 0 && is_proven).map(|change| format!("{change:+}"));
        table.push([
            without.clone(),
            number(row),
            cell(difference),
            cell(row.win_chance.map(percent)),
            verdict.as_str().replace('_', " "),
        ]);
    }
    format!("{headline}\n{}", table.render())
}

fn number(row: &Row) -> String {
    match (row.computed(), row.bound) {
        (Some(value), Some(bound)) if value != bound => format!("{} to {}", value.min(bound), value.max(bound)),
        (Some(value), _) => value.to_string(),
        (None, _) => row.status.to_string(),
    }
}
