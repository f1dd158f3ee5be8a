//! How often a hero gets through a whole campaign.

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use super::solved::LevelId;
use crate::row::Row;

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
    /// The product of the win chances of the levels that have one.
    pub chance: f64,
    /// The level at which most runs end, unless none does.
    pub most_end_at: Option<String>,
    /// The share of all runs that end there.
    pub share_ending_there: f64,
}

/// Of a sweep with more combinations than this, clear rates are of no use.
const MOST_VARIANTS: usize = 64;

/// The keys that sweeps set for a row, each with its value.
type Settings = [(String, String)];

/// A rate for each mode, hero and variant of `rows`, which are in the campaign's order.
pub fn clear_rates(rows: &[(LevelId, &Settings, &Row)]) -> Vec<ClearRate> {
    let with_chance = || rows.iter().filter(|(.., row)| row.win_chance.is_some());
    let modes: IndexSet<_> = with_chance().map(|(.., row)| row.mode.as_ref()).collect();
    let mut heroes: IndexSet<_> = with_chance().map(|(.., row)| row.hero.as_ref()).collect();
    if heroes.len() > 1 {
        heroes.retain(Option::is_some);
    }
    // A level that takes only some of the sweeps has a variant that is part of the others'.
    let longest = with_chance().map(|(_, settings, _)| settings.len()).max();
    let whole = with_chance().filter(|(_, settings, _)| Some(settings.len()) == longest);
    let variants: IndexMap<_, _> = whole.map(|(_, settings, row)| (row.variant.as_ref(), *settings)).collect();
    let mut rates = Vec::new();
    for (&mode, &hero) in modes.iter().flat_map(|mode| heroes.iter().map(move |hero| (mode, hero))) {
        for (&variant, settings) in variants.iter().filter(|_| variants.len() <= MOST_VARIANTS) {
            let applies = |own: &Settings, row: &Row| {
                (row.hero.is_none() || row.hero.as_ref() == hero)
                    && (row.mode.is_none() || row.mode.as_ref() == mode)
                    && own.iter().all(|setting| settings.contains(setting))
            };
            // A level without the mode is played as written.
            let mut played: IndexMap<LevelId, &Row> = IndexMap::new();
            for &(id, _, row) in rows.iter().filter(|(_, own, row)| applies(own, row)) {
                if row.mode.is_some() || !played.contains_key(&id) {
                    played.insert(id, row);
                }
            }
            let [hero, mode, variant] = [hero, mode, variant].map(Option::<&String>::cloned);
            let mut rate = ClearRate { hero, mode, variant, chance: 1.0, most_end_at: None, share_ending_there: 0.0 };
            for row in played.values() {
                let ending = rate.chance * (1.0 - row.win_chance.unwrap_or(1.0));
                if ending > rate.share_ending_there {
                    (rate.most_end_at, rate.share_ending_there) = (Some(row.level.clone()), ending);
                }
                rate.chance *= row.win_chance.unwrap_or(1.0);
            }
            rates.push(rate);
        }
    }
    rates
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
