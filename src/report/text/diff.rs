//! A diff, for a terminal.

use std::fmt::Write;

use super::style::BOLD;
use super::table::Align::Left;
use super::table::Table;
use crate::rebalance::diff::Diff;
use crate::report::review::{Section, cells, change, headline, not_compared, reason, sections};
use crate::words::shown;

pub fn page(diff: &Diff) -> String {
    let mut page = format!("{}\n", headline(diff));
    if let Some(sentence) = not_compared(diff, shown) {
        _ = writeln!(page, "{sentence}");
    }
    for Section { causes, rows } in sections(diff) {
        page += if rows.is_empty() { "\nWithout effect on any result:\n" } else { "\n" };
        page.extend(causes.iter().map(|cause| format!("{BOLD}{}{BOLD:#}\n", change(cause, shown))));
        let mut table = Table::new([("result", Left), ("change", Left), ("check", Left)]);
        for moved in &rows {
            table.push(cells(moved));
        }
        for line in table.render().lines().filter(|_| !rows.is_empty()) {
            _ = writeln!(page, "  {line}");
        }
        for moved in rows {
            page.extend(reason(moved).map(|why| format!("  {}: {}\n", shown(&cells(moved)[0]), shown(&why))));
        }
    }
    page
}
