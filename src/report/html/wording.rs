//! Numbers and messages as the page has them. Chances are percentages, a number that is not proven is its interval, and
//! what a message has in backquotes is set as code.

use maud::{Markup, html};

use crate::result::columns::{Column, named};
use crate::result::row::{Row, Status};
use crate::support::words::shown;

/// A column's value. Where the optimum is not proven, it comes with the other end of what it may be.
pub fn value(column: &Column, row: &Row) -> Option<String> {
    if column.key == "status" {
        return Some(row.status.to_string());
    }
    let Some(found) = column.shown(row) else {
        if column.key == "required" && row.status == Status::Unknown {
            return row.bound.map(|bound| format!("at least {bound}"));
        }
        return None;
    };
    match column.key {
        "available" if row.lacks_bound() => return Some(format!("{found} or more")),
        "difficulty" if row.lacks_bound() => return Some(format!("{found} or less")),
        _ => {}
    }
    let number = |text: &str| text.parse().unwrap_or(f64::NAN);
    match at_bound(row).and_then(|row| column.shown(&row)) {
        Some(bound) if number(&found) < number(&bound) => Some(format!("{found} to {bound}")),
        Some(bound) if found != bound => Some(format!("{bound} to {found}")),
        _ => Some(found),
    }
}

pub fn value_of(key: &str, row: &Row) -> Option<String> {
    named(key).find_map(|column| value(column, row))
}

/// The difficulty at the proven bound, where that is not the one that was found.
pub fn difficulty_at_bound(row: &Row) -> Option<f64> {
    at_bound(row)?.difficulty()
}

/// The row as it would be if the optimum lay at its bound. A proven row has none.
fn at_bound(row: &Row) -> Option<Row> {
    if row.status == Status::Bounded { Some(row.with_sides(row.bound, row.grant())) } else { None }
}

/// A message, with what it has in backquotes set as code. A backquote without a partner stays as it is.
pub fn prose(message: &str) -> Markup {
    let message = shown(message);
    let parts: Vec<&str> = message.split('`').collect();
    html! { @for (index, part) in parts.iter().enumerate() {
        @if index % 2 == 0 { (part) } @else if index + 1 < parts.len() { code { (part) } } @else { "`" (part) }
    } }
}

/// What is wrong, and then how to fix it.
pub fn advice(reason: &str, remedy: Option<&str>) -> Markup {
    html! { (prose(reason)) @if let Some(remedy) = remedy { " " span.fix { "Fix: " (prose(remedy)) } } }
}

/// The note in place of a figure that the time limit or cancelling has stopped.
pub fn stopped_note(figure: &str) -> Markup {
    html! { p.note { "The work was stopped, so this is left out: " (figure) ". Allow more time with --time-limit." } }
}
