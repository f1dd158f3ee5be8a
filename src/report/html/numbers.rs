//! A result's numbers as the page has them: chances as percentages, and what is not proven as its interval.

use crate::columns::{Column, named};
use crate::row::{Row, Status};

/// A column's value; where the optimum is not proven, with the other end of what it may be.
pub fn value(column: &Column, row: &Row) -> Option<String> {
    let at_bound = (row.status == Status::Bounded).then(|| row.with_sides(row.bound, row.grant()));
    let number = |text: &String| text.parse().unwrap_or(f64::NAN);
    match (column.shown(row), at_bound.and_then(|row| column.shown(&row))) {
        _ if column.key == "status" => Some(row.status.to_string()),
        (Some(found), Some(bound)) if number(&found) < number(&bound) => Some(format!("{found} to {bound}")),
        (Some(found), Some(bound)) if found != bound => Some(format!("{bound} to {found}")),
        (None, _) if column.key == "required" && row.status == Status::Unknown => {
            Some(format!("at least {}", row.bound?))
        }
        (found, _) => found,
    }
}

pub fn value_of(key: &str, row: &Row) -> Option<String> {
    named(key).find_map(|column| value(column, row))
}

/// The difficulty at the proven bound, where that is not the one that was found.
pub fn difficulty_at_bound(row: &Row) -> Option<f64> {
    (row.status == Status::Bounded).then(|| row.with_sides(row.bound, row.grant()).difficulty())?
}
