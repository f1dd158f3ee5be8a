//! Finding a result's row in a stored report, which a spreadsheet may have saved again.

use super::pairing::Pairing;
use crate::result::columns::{Role, with_role};
use crate::result::row::Row;
use crate::support::dates;
use crate::support::paths::composed;
use crate::support::words::{printable, unguarded};

/// Text as it may come back from a spreadsheet, which turns `007` into `7` and `true` into `TRUE`.
pub fn loose(text: &str) -> String {
    let text = printable(exact(text).trim_start_matches('\'').trim()).to_lowercase();
    text.replace(',', ".").parse::<f64>().map_or(text, |number| number.to_string())
}

fn exact(text: &str) -> String {
    composed(unguarded(text))
}

/// For each of `rows`, its place among `stored`. No place is given twice.
pub fn pair(rows: &[&Row], stored: &[&Row]) -> Vec<Option<usize>> {
    let mut pairs = Pairing::new(stored, rows);
    pairs.by(|row| Some(identity(row, exact, true)));
    pairs.by(|row| Some(identity(row, loose, true)));
    // A level called `1-2` comes back as `2-Jan`, as `01.02.2026`, or as the number of that day.
    let nameless = |row: &&Row| Some(identity(row, loose, false));
    pairs.by_where(nameless, |stored, row| dates::is_date(&stored.level) && has_numbers_of(&stored.level, &row.level));
    let is_day = |text: &str| dates::is_date(text) || matches!(text.parse(), Ok(10_000..100_000));
    pairs.by_where(nameless, |stored, row| {
        is_day(&stored.level) && dates::parts(&row.level).is_some_and(|parts| parts.len() > 1)
    });
    pairs.places
}

/// The columns that tell a row from the others, each as `spell` gives it.
fn identity(row: &Row, spell: fn(&str) -> String, with_name: bool) -> Vec<String> {
    let columns = with_role(Role::Identity).filter(|column| with_name || column.key != "level");
    columns.map(|column| spell(&column.text(row).unwrap_or_default())).collect()
}

/// Whether each number in `name` is a part of `date`. A spreadsheet may have made a year of one, as 2026 of 26.
fn has_numbers_of(date: &str, name: &str) -> bool {
    let mut parts = dates::parts(date).unwrap_or_default();
    let numbers = dates::parts(name).unwrap_or_default();
    for &number in &numbers {
        let Some(index) = parts.iter().position(|&part| part == number || part == number + 2000) else { return false };
        parts.remove(index);
    }
    numbers.len() > 1
}
