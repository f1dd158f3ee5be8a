//! How often a hero gets through a whole campaign.

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use super::solved::LevelId;
use crate::result::row::{Row, Status};

/// The chance of winning every level in turn, for one hero in one mode.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ClearRate {
    /// Missing where no level depends on a hero.
    pub hero: Option<String>,
    /// Missing for the levels as written.
    pub mode: Option<String>,
    /// The values that a sweep set.
    pub variant: Option<String>,
    /// The product of the levels' win chances. A level without dice counts as 1 if it can be won, and as 0 if not.
    /// It is also 0 where it is not known: see `unknown_at`.
    pub chance: f64,
    /// The level at which most runs end, unless none does.
    pub most_end_at: Option<String>,
    /// The share of all runs that end there.
    pub share_ending_there: f64,
    /// Where the rate is not known, the first level that has no known chance, such as one that did not load.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unknown_at: Option<String>,
}

/// Of a sweep with more combinations than this, clear rates are of no use.
const MOST_VARIANTS: usize = 64;

/// The keys that sweeps set for a row, each with its value.
type Settings = [(String, String)];

/// A row, with the level that it is of and what the sweeps set for it.
pub type SweptRow<'a> = (LevelId, &'a Settings, &'a Row);

/// A rate for each mode, hero and variant of `rows`, which are in the campaign's order. There are none unless some
/// level has a win chance.
pub fn clear_rates(rows: &[SweptRow<'_>]) -> Vec<ClearRate> {
    if rows.iter().all(|(.., row)| row.win_chance.is_none()) {
        return Vec::new();
    }
    let mut modes = IndexSet::new();
    let mut heroes = IndexSet::new();
    for (.., row) in rows {
        // A broken level has one row, without a mode, whichever modes were asked for.
        if row.mode.is_some() || row.status != Status::Error {
            modes.insert(row.mode.as_ref());
        }
        heroes.insert(row.hero.as_ref());
    }
    if heroes.len() > 1 {
        heroes.retain(Option::is_some);
    }
    let variants = variants(rows);
    let mut rates = Vec::new();
    for &mode in &modes {
        for &hero in &heroes {
            for settings in &variants {
                rates.push(clear_rate(rows, mode, hero, settings));
            }
        }
    }
    rates
}

/// Every combination of the values that were swept, or none if they are too many. A level may take only some keys.
fn variants(rows: &[SweptRow<'_>]) -> Vec<Vec<(String, String)>> {
    let mut values: IndexMap<&String, IndexSet<&String>> = IndexMap::new();
    // The first row that takes the most keys gives their order.
    if let Some((_, fullest, _)) = rows.iter().rev().max_by_key(|(_, settings, _)| settings.len()) {
        for (key, _) in *fullest {
            values.insert(key, IndexSet::new());
        }
    }
    for (key, value) in rows.iter().flat_map(|(_, settings, _)| *settings) {
        values.entry(key).or_default().insert(value);
    }
    let mut variants = vec![Vec::new()];
    for (key, values) in values {
        if variants.len() * values.len() > MOST_VARIANTS {
            return Vec::new();
        }
        let mut longer_variants = Vec::new();
        for variant in &variants {
            for &value in &values {
                let mut longer = variant.clone();
                longer.push((key.clone(), value.clone()));
                longer_variants.push(longer);
            }
        }
        variants = longer_variants;
    }
    variants
}

/// The one row of each level that this hero plays, in this mode and with these settings.
fn played<'a>(
    rows: &[SweptRow<'a>],
    mode: Option<&String>,
    hero: Option<&String>,
    settings: &Settings,
) -> Vec<&'a Row> {
    let mut played: IndexMap<LevelId, &Row> = IndexMap::new();
    for &(id, own_settings, row) in rows {
        let applies = (row.hero.is_none() || row.hero.as_ref() == hero)
            && (row.mode.is_none() || row.mode.as_ref() == mode)
            && own_settings.iter().all(|setting| settings.contains(setting));
        // A level without the mode is played as written. Of a grid, the last horizon counts.
        if applies && (row.mode.is_some() || played.get(&id).is_none_or(|earlier| earlier.mode.is_none())) {
            played.insert(id, row);
        }
    }
    played.into_values().collect()
}

fn clear_rate(rows: &[SweptRow<'_>], mode: Option<&String>, hero: Option<&String>, settings: &Settings) -> ClearRate {
    let played = played(rows, mode, hero, settings);
    let spelt: Vec<String> = settings.iter().map(|(key, value)| format!("{key}={value}")).collect();
    let mut rate = ClearRate {
        hero: hero.cloned(),
        mode: mode.cloned(),
        variant: if spelt.is_empty() { None } else { Some(spelt.join(" ")) },
        chance: 1.0,
        most_end_at: None,
        share_ending_there: 0.0,
        unknown_at: None,
    };
    if let Some(unknown) = played.iter().find(|row| chance_of(row).is_none()) {
        rate.chance = 0.0;
        // One level that nobody wins settles the rate, though not where runs end.
        if played.iter().all(|row| chance_of(row) != Some(0.0)) {
            rate.unknown_at = Some(unknown.level.clone());
        }
        return rate;
    }
    for row in played {
        let chance = chance_of(row).unwrap_or_default();
        let ending = rate.chance * (1.0 - chance);
        if ending > rate.share_ending_there {
            rate.most_end_at = Some(row.level.clone());
            rate.share_ending_there = ending;
        }
        rate.chance *= chance;
    }
    rate
}

/// The chance of winning a level, with dice or without, if that is known. A level that some grant would win, and that
/// has no grant yet, ends no run.
pub fn chance_of(row: &Row) -> Option<f64> {
    match row.status {
        Status::Error => return None,
        Status::Impossible => return Some(0.0),
        Status::Optimal | Status::Bounded | Status::Unknown | Status::Sampled => {}
    }
    if row.win_chance.is_some() {
        return row.win_chance;
    }
    let Some(grant) = row.grant() else {
        return if row.status == Status::Unknown { None } else { Some(1.0) };
    };
    let sense = row.sense()?;
    let is_enough = |computed: i64| {
        let (required, available) = sense.sides(computed, grant);
        required <= available
    };
    let holds_for_all_dice = !row.has_dice || row.confidence >= Some(1.0);
    if holds_for_all_dice && row.computed().is_some_and(is_enough) {
        Some(1.0)
    } else if !row.has_dice && row.bound.is_some_and(|bound| !is_enough(bound)) {
        Some(0.0)
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::result::kind::Kind;

    /// The maps of an LDtk project come mode by mode.
    #[test]
    fn a_level_counts_once_though_its_rows_stand_apart() {
        let row = |mode: Option<&str>, chance| Row {
            mode: mode.map(String::from),
            win_chance: Some(chance),
            ..Row::default()
        };
        let rows = [row(None, 0.5), row(None, 0.5), row(Some("hard"), 0.25), row(Some("hard"), 0.25)];
        let rows = rows.iter().zip([0, 1, 0, 1]).map(|(row, map)| (LevelId { file: 0, table: 0, map }, &[][..], row));
        let rates = clear_rates(&rows.collect::<Vec<_>>());
        assert_eq!(rates.iter().map(|rate| rate.chance).collect::<Vec<_>>(), [0.25, 0.0625]);
    }

    #[test]
    fn a_row_that_was_cut_short_has_a_chance_only_where_its_numbers_decide_it() {
        let blank = Row { kind: Some(Kind::Dungeon), ..Row::default() };
        assert_eq!(chance_of(&blank), None);
        assert_eq!(chance_of(&blank.with_sides(None, Some(5))), None);

        let mut lost = Row { status: Status::Optimal, bound: Some(7), ..blank.with_sides(Some(7), Some(5)) };
        lost.note("time ran out before `soft_lock` was worked out");
        assert_eq!(chance_of(&lost), Some(0.0));
        assert_eq!(chance_of(&Row { has_dice: true, ..lost }), None);
    }
}
