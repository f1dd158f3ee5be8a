//! What tuning proposes, before and after.

use anstyle::Style;

use super::style::{BOLD, RED};
use crate::calibrate::tune::Decision;
use crate::report::findings::reason;
use crate::row::Row;
use crate::words::{self, printable};

/// A number's name, and its value if it has one.
type Figure<'a> = (&'a str, Option<String>);

pub fn line(row: &Row, decision: &Decision) -> String {
    let key = &*row.grant_key();
    let figures = |row: &Row| {
        let grant = row.grant().map(|grant| grant.to_string());
        [
            (key, grant),
            ("difficulty", row.ratio().map(words::difficulty)),
            ("win chance", row.win_chance.map(words::percent)),
        ]
    };
    let (style, text) = match decision {
        Decision::Change(after) => {
            let change = |((name, old), (_, new)): (Figure<'_>, Figure<'_>)| {
                Some(format!("{name} {} → {}", old.as_deref().unwrap_or("none"), new?))
            };
            (BOLD, figures(row).into_iter().zip(figures(after)).filter_map(change).collect::<Vec<_>>().join(", "))
        }
        Decision::Keep => {
            let kept = figures(row).into_iter().filter_map(|(name, value)| Some(format!(", {name} {}", value?)));
            (Style::new(), format!("unchanged{}", kept.collect::<String>()))
        }
        Decision::Skip(why) => (Style::new(), format!("skipped: {}", reason(row, *why))),
        Decision::Refuse(why) => (RED, format!("cannot be tuned: {}", reason(row, *why))),
    };
    format!("{style}{}{style:#}: {}\n", printable(&row.label()), printable(&text))
}
