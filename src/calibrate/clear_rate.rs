//! How often a hero gets through a whole campaign.

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use super::solved::LevelId;
use crate::row::{Row, Status};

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

/// A rate for each mode, hero and variant of `rows`, which are in the campaign's order. There are none unless some
/// level has a win chance.
pub fn clear_rates(rows: &[(LevelId, &Settings, &Row)]) -> Vec<ClearRate> {
    if rows.iter().all(|(.., row)| row.win_chance.is_none()) {
        return Vec::new();
    }
    // A broken level has one row, without a mode, whichever modes were asked for.
    let with_mode = rows.iter().filter(|(.., row)| row.mode.is_some() || row.status != Status::Error);
    let modes: IndexSet<_> = with_mode.map(|(.., row)| &row.mode).collect();
    let mut heroes: IndexSet<_> = rows.iter().map(|(.., row)| &row.hero).collect();
    if heroes.len() > 1 {
        heroes.retain(|hero| hero.is_some());
    }
    let variants = variants(rows);
    let mut rates = Vec::new();
    for &mode in &modes {
        for &hero in &heroes {
            rates.extend(variants.iter().map(|settings| clear_rate(rows, mode.as_ref(), hero.as_ref(), settings)));
        }
    }
    rates
}

/// Every combination of the values that were swept, or none if they are too many. A level may take only some keys.
fn variants(rows: &[(LevelId, &Settings, &Row)]) -> Vec<Vec<(String, String)>> {
    let longest = rows.iter().map(|(_, settings, _)| *settings).rev().max_by_key(|settings| settings.len());
    let mut values: IndexMap<&String, IndexSet<&String>> =
        longest.into_iter().flatten().map(|(key, _)| (key, IndexSet::new())).collect();
    for (key, value) in rows.iter().flat_map(|(_, settings, _)| *settings) {
        values.entry(key).or_default().insert(value);
    }
    let mut variants = vec![Vec::new()];
    for (key, values) in values {
        if variants.len() * values.len() > MOST_VARIANTS {
            return Vec::new();
        }
        let mut longer = Vec::new();
        for variant in &variants {
            longer.extend(values.iter().map(|&value| [&variant[..], &[(key.clone(), value.clone())]].concat()));
        }
        variants = longer;
    }
    variants
}

fn clear_rate(
    rows: &[(LevelId, &Settings, &Row)],
    mode: Option<&String>,
    hero: Option<&String>,
    settings: &Settings,
) -> ClearRate {
    let mut played: IndexMap<LevelId, &Row> = IndexMap::new();
    for &(id, own, row) in rows {
        let applies = (row.hero.is_none() || row.hero.as_ref() == hero)
            && (row.mode.is_none() || row.mode.as_ref() == mode)
            && own.iter().all(|setting| settings.contains(setting));
        // A level without the mode is played as written. Of a grid, the last horizon counts.
        if applies && (row.mode.is_some() || played.get(&id).is_none_or(|earlier| earlier.mode.is_none())) {
            played.insert(id, row);
        }
    }
    let mut rate = ClearRate {
        hero: hero.cloned(),
        mode: mode.cloned(),
        variant: settings.iter().map(|(key, value)| format!("{key}={value}")).reduce(|all, next| all + " " + &next),
        chance: 1.0,
        most_end_at: None,
        share_ending_there: 0.0,
        unknown_at: None,
    };
    if let Some(unknown) = played.values().find(|row| chance_of(row).is_none()) {
        rate.chance = 0.0;
        // One level that nobody wins settles the rate, though not where runs end.
        if played.values().all(|row| chance_of(row) != Some(0.0)) {
            rate.unknown_at = Some(unknown.level.clone());
        }
        return rate;
    }
    for row in played.values() {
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

/// The chance of winning a level, with dice or without, if that is known. A level without a grant ends no run.
pub fn chance_of(row: &Row) -> Option<f64> {
    let is_enough = |computed: Option<i64>| {
        let (required, available) = row.kind?.sense().sides(computed?, row.grant()?);
        Some(required <= available)
    };
    // A level with dice that is too large for its win chance says so in its message.
    let may_roll = row.rests_on_one_play() || (row.message.is_some() && row.status != Status::Unknown);
    match row.status {
        Status::Error => None,
        Status::Impossible => Some(0.0),
        _ if row.win_chance.is_some() => row.win_chance,
        _ if row.grant().is_none() => Some(1.0),
        _ if is_enough(row.computed()) == Some(true) && (!may_roll || row.confidence >= Some(1.0)) => Some(1.0),
        _ if is_enough(row.bound) == Some(false) && !may_roll => Some(0.0),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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
}
