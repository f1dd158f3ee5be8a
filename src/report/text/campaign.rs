//! Levels against heroes, and how far each hero gets.

use indexmap::{IndexMap, IndexSet};

use super::table::Align::{Left, Right};
use super::table::{Table, cell};
use crate::calibrate::LevelId;
use crate::calibrate::clear_rate::ClearRate;
use crate::row::Row;
use crate::words::percent;

/// Nothing for one level, or where no level has a win chance.
pub fn campaign(rows: &[(LevelId, &Row)], rates: &[ClearRate]) -> String {
    let heroes: IndexSet<&str> = rows.iter().filter_map(|(_, row)| row.hero.as_deref()).collect();
    let mut lines: IndexMap<_, Vec<Option<f64>>> = IndexMap::new();
    for (id, row) in rows.iter().filter(|(_, row)| row.win_chance.is_some()) {
        let line = lines.entry((id, &row.level, &row.mode, &row.variant)).or_insert_with(|| vec![None; heroes.len()]);
        let own = line.iter_mut().zip(&heroes).filter(|(_, hero)| row.hero.as_ref().is_none_or(|own| own == *hero));
        own.for_each(|(chance, _)| *chance = row.win_chance);
    }
    if lines.is_empty() || rows.iter().all(|(id, _)| *id == rows[0].0) {
        return String::new();
    }
    let columns = [("win chance", Left), ("mode", Left), ("variant", Left)];
    let mut chances = Table::new(columns.into_iter().chain(heroes.iter().map(|&hero| (hero, Right))));
    for ((_, level, mode, variant), line) in lines {
        let names = [level.clone(), cell(mode.as_ref()), cell(variant.as_ref())];
        chances.push(names.into_iter().chain(line.into_iter().map(|chance| cell(chance.map(percent)))));
    }
    let mut cleared = Table::new([
        ("hero", Left),
        ("mode", Left),
        ("variant", Left),
        ("clear rate", Right),
        ("most runs end at", Left),
    ]);
    for rate in rates {
        let end =
            rate.most_end_at.as_ref().map(|level| format!("{level} ({} of runs)", percent(rate.share_ending_there)));
        let chance = match &rate.unknown_at {
            Some(level) => format!("not known: see {level}"),
            None => percent(rate.chance),
        };
        cleared.push([
            cell(rate.hero.as_ref()),
            cell(rate.mode.as_ref()),
            cell(rate.variant.as_ref()),
            chance,
            cell(end),
        ]);
    }
    format!(
        "\n{}{}",
        chances.render(),
        if rates.is_empty() { String::new() } else { format!("\n{}", cleared.render()) }
    )
}
