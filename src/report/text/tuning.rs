//! What tuning proposes, before and after.

use super::{BOLD, PLAIN, RED};
use crate::calibrate::Row;
use crate::calibrate::tune::{Outcome, Proposal};
use crate::words::{self, printable};

/// A number's name, and its value if it has one.
type Figure = (&'static str, Option<String>);

pub fn line(Proposal { row, outcome, .. }: &Proposal) -> String {
    let key = row.kind.map_or("", |kind| kind.grant_key());
    let figures = |row: &Row| {
        let grant = row.grant().map(|grant| grant.to_string());
        [
            (key, grant),
            ("difficulty", row.ratio().map(words::difficulty)),
            ("win chance", row.win_chance.map(words::percent)),
        ]
    };
    let (style, text) = match outcome {
        Outcome::Change(after) => {
            let change = |((name, old), (_, new)): (Figure, Figure)| {
                Some(format!("{name} {} → {}", old.as_deref().unwrap_or("none"), new?))
            };
            (BOLD, figures(row).into_iter().zip(figures(after)).filter_map(change).collect::<Vec<_>>().join(", "))
        }
        Outcome::Keep => {
            let kept = figures(row).into_iter().filter_map(|(name, value)| Some(format!(", {name} {}", value?)));
            ("", format!("unchanged{}", kept.collect::<String>()))
        }
        Outcome::Skip(why) => ("", format!("skipped: {why}")),
        Outcome::Refuse(why) => (RED, format!("cannot be tuned: {why}")),
    };
    format!("{style}{}{PLAIN}: {}\n", printable(&row.label()), printable(&text))
}
