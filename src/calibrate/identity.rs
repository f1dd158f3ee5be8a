//! Finding a result's row in a stored report, which a spreadsheet may have saved again.

use std::collections::{HashMap, VecDeque};

use crate::columns::{Role, with_role};
use crate::dates;
use crate::row::Row;
use crate::words::{printable, unguarded};

/// Text as it may come back from a spreadsheet, which turns `007` into `7` and `true` into `TRUE`.
pub fn loose(text: &str) -> String {
    let text = printable(text.trim_start_matches('\'').trim()).to_lowercase();
    text.replace(',', ".").parse::<f64>().map_or(text, |number| number.to_string())
}

fn exact(text: &str) -> String {
    unguarded(text).to_owned()
}

/// For each of `rows`, its place among `stored`. No place is given twice.
pub fn pair(rows: &[&Row], stored: &[&Row]) -> Vec<Option<usize>> {
    let mut pairs = Pairs { rows, stored, places: vec![None; rows.len()], is_taken: vec![false; stored.len()] };
    pairs.add(|row| identity(row, exact, true), |_, _| true);
    pairs.add(|row| identity(row, loose, true), |_, _| true);
    // A level called `1-2` comes back as `2-Jan`, as `01.02.2026`, or as the number of that day.
    pairs.add(|row| identity(row, loose, false), |name, stored| dates::is_date(stored) && has_numbers_of(stored, name));
    let is_day = |text: &str| dates::is_date(text) || matches!(text.parse(), Ok(10_000..100_000));
    pairs.add(
        |row| identity(row, loose, false),
        |name, stored| is_day(stored) && dates::parts(name).is_some_and(|parts| parts.len() > 1),
    );
    pairs.places
}

fn identity(row: &Row, spell: fn(&str) -> String, with_name: bool) -> Vec<String> {
    let columns = with_role(Role::Identity).filter(|column| with_name || column.key != "level");
    columns.map(|column| spell(&column.text(row).unwrap_or_default())).collect()
}

fn has_numbers_of(date: &str, name: &str) -> bool {
    let (mut left, wanted) = (dates::parts(date).unwrap_or_default(), dates::parts(name).unwrap_or_default());
    let mut take =
        |number: u64| left.iter().position(|&part| part == number || part == number + 2000).map(|at| left.remove(at));
    wanted.len() > 1 && wanted.into_iter().all(|number| take(number).is_some())
}

struct Pairs<'a> {
    rows: &'a [&'a Row],
    stored: &'a [&'a Row],
    places: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl Pairs<'_> {
    /// Pairs, in order, what is left of the rows that have the same `key` and whose names `agree`.
    fn add(&mut self, key: impl Fn(&Row) -> Vec<String>, agree: impl Fn(&str, &str) -> bool) {
        /// How far out of order a row is looked for, so that a wholly renamed file takes no quadratic time.
        const REACH: usize = 400;
        let mut waiting: HashMap<_, VecDeque<usize>> = HashMap::new();
        for place in (0..self.stored.len()).filter(|&place| !self.is_taken[place]) {
            waiting.entry(key(self.stored[place])).or_default().push_back(place);
        }
        for (row, place) in self.rows.iter().zip(&mut self.places).filter(|(_, place)| place.is_none()) {
            let Some(alike) = waiting.get_mut(&key(row)) else { continue };
            let found = alike.iter().take(REACH).position(|&place| agree(&row.level, &self.stored[place].level));
            *place = found.and_then(|at| alike.remove(at)).inspect(|&place| self.is_taken[place] = true);
        }
    }
}
