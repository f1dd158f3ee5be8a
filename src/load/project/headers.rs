//! Columns that fights need, and that a table seems to have under another header.

use crate::load::combat::Combat;
use crate::load::common::columns::Columns;
use crate::support::error::Error;
use crate::support::lint::Lint;
use crate::support::words::column_key;

/// The keys that every table may have a column for.
const COMMON_KEYS: [&str; 4] = ["name", "damage", "heal", "hp"];
/// What games call hit points, in lower case and without spaces.
const HIT_POINTS: [&str; 14] = [
    "hp",
    "health",
    "hitpoints",
    "hitpoint",
    "hitpts",
    "healthpoints",
    "life",
    "lifepoints",
    "leben",
    "lebenspunkte",
    "pv",
    "vie",
    "pointsdevie",
    "vida",
];
/// Words that may stand before or after one of those.
const QUALIFIERS: [&str; 8] = ["", "m", "max", "maximum", "base", "total", "start", "starting"];

/// A lint for each column that `combat` would read if it had the right header.
pub fn misplaced_columns(columns: &Columns, combat: &Combat) -> Vec<Error> {
    let mut lints = Vec::new();
    if let Some(header) = hit_points_header(columns, combat) {
        lints.push(columns.missing("hp", Some(header)));
    }
    let spare = spare_headers(columns, combat);
    for stat in combat.defaulted().filter(|stat| !columns.provides(stat)) {
        if let Some(header) = spare.iter().find(|header| is_slip(&column_key(header), stat)) {
            lints.push(columns.missing(stat, Some(header)));
        }
    }
    lints.into_iter().map(|error| error.linted(Lint::MissingColumn)).collect()
}

/// The header that seems to hold hit points, in a table that has no `hp`.
pub fn hit_points_header<'a>(columns: &'a Columns, combat: &Combat) -> Option<&'a str> {
    if columns.provides("hp") {
        return None;
    }
    spare_headers(columns, combat).into_iter().find(|header| means_hit_points(header))
}

/// The headers of the columns that nothing reads.
fn spare_headers<'a>(columns: &'a Columns, combat: &Combat) -> Vec<&'a str> {
    let keys: Vec<&str> = COMMON_KEYS.into_iter().chain(combat.named()).collect();
    columns.spare_headers(&keys)
}

/// Any step of a header such as `stats.health.max` may be the word.
fn means_hit_points(header: &str) -> bool {
    let is_word = |step: &str| {
        let letters: String = step.to_lowercase().chars().filter(|letter| letter.is_alphabetic()).collect();
        QUALIFIERS.iter().any(|qualifier| {
            let rests = [letters.strip_prefix(qualifier), letters.strip_suffix(qualifier)];
            rests.into_iter().flatten().any(|rest| HIT_POINTS.contains(&rest))
        })
    };
    header.split('.').any(is_word)
}

/// Whether `header` is likely to be `stat`, mistyped. Short stats such as `def` and `dex` differ in one letter on purpose.
fn is_slip(header: &str, stat: &str) -> bool {
    let allowed = match stat.len() {
        ..=2 => return false,
        3 if header.len() == 3 && strsim::levenshtein(header, stat) == 1 => return false,
        3..=7 => 1,
        _ => 2,
    };
    header.len().abs_diff(stat.len()) <= allowed && strsim::damerau_levenshtein(header, stat) <= allowed
}
