//! Many results, a line each. A campaign with heroes also gets their win chances side by side, and their clear rates.

use std::collections::HashMap;

use indexmap::{IndexMap, IndexSet};

use super::layout::Align::{Left, Right};
use super::layout::{Table, cell};
use crate::calibrate::clear_rate::{ClearRate, SweptRow};
use crate::result::columns::{Column, Role, named};
use crate::result::row::{Row, Status};
use crate::support::words::{chance, percent};

const KEYS: &str =
    "level file kind mode hero variant horizon required available unit difficulty win_chance soft_lock status";

pub fn summary(rows: &[SweptRow<'_>], rates: &[ClearRate]) -> String {
    let mut text = results(rows);
    let has_heroes = rows.iter().any(|(.., row)| row.hero.is_some());
    let has_chances = rows.iter().any(|(.., row)| row.win_chance.is_some());
    let has_several_levels = rows.iter().any(|(id, ..)| *id != rows[0].0);
    if has_heroes && has_chances && has_several_levels {
        text += "\n";
        text += &chances_by_hero(rows);
        if !rates.is_empty() {
            text += "\n";
            text += &rate_table(rates);
        }
    }
    text
}

/// The computed number alone, or a battle's win chance; or else the word for why there is none.
pub fn value(row: &Row) -> String {
    let value = if row.is_judged_by_chance() {
        row.win_chance.map(chance)
    } else {
        row.computed().map(|number| number.to_string())
    };
    format!("{}\n", value.unwrap_or_else(|| row.status.to_string()))
}

fn results(rows: &[SweptRow<'_>]) -> String {
    let needs_files = do_names_repeat(rows);
    let columns: Vec<&Column> = named(KEYS).filter(|column| column.key != "file" || needs_files).collect();
    let mut table =
        Table::new(columns.iter().map(|column| (column.title(), if column.is_text() { Left } else { Right })));
    for (.., row) in rows {
        table.push(columns.iter().map(|column| result_cell(column, row)));
    }
    table.render()
}

/// Whether levels in different files have the same name.
fn do_names_repeat(rows: &[SweptRow<'_>]) -> bool {
    let mut files = HashMap::new();
    for (.., row) in rows {
        if files.insert(&row.level, &row.file).is_some_and(|earlier| *earlier != row.file) {
            return true;
        }
    }
    false
}

/// The status of a row that is impossible, or was cut short, comes with the reason.
fn result_cell(column: &Column, row: &Row) -> String {
    let shown = column.shown(row).unwrap_or_default();
    let needs_reason = column.role == Role::Status && (row.status == Status::Impossible || !row.missing.is_empty());
    match &row.message {
        Some(why) if needs_reason => format!("{shown}: {why}"),
        _ => shown,
    }
}

/// A line for each level, mode and variant that has a win chance, and a column for each hero.
fn chances_by_hero(rows: &[SweptRow<'_>]) -> String {
    let heroes: IndexSet<&str> = rows.iter().filter_map(|(.., row)| row.hero.as_deref()).collect();
    let mut lines: IndexMap<_, Vec<Option<f64>>> = IndexMap::new();
    for (id, _, row) in rows.iter().filter(|(.., row)| row.win_chance.is_some()) {
        let line = lines.entry((id, &row.level, &row.mode, &row.variant)).or_insert_with(|| vec![None; heroes.len()]);
        for (chance, &hero) in line.iter_mut().zip(&heroes) {
            if row.hero.as_deref().is_none_or(|own| own == hero) {
                *chance = row.win_chance;
            }
        }
    }
    let titles = [("win chance", Left), ("mode", Left), ("variant", Left)];
    let mut table = Table::new(titles.into_iter().chain(heroes.iter().map(|&hero| (hero, Right))));
    for ((_, level, mode, variant), line) in lines {
        let names = [level.clone(), cell(mode.as_ref()), cell(variant.as_ref())];
        table.push(names.into_iter().chain(line.into_iter().map(|chance| cell(chance.map(percent)))));
    }
    table.render()
}

fn rate_table(rates: &[ClearRate]) -> String {
    let titles = [("hero", Left), ("mode", Left), ("variant", Left), ("clear rate", Right), ("most runs end at", Left)];
    let mut table = Table::new(titles);
    for rate in rates {
        let chance = match &rate.unknown_at {
            Some(level) => format!("not known: see {level}"),
            None => percent(rate.chance),
        };
        let end =
            rate.most_end_at.as_ref().map(|level| format!("{level} ({} of runs)", percent(rate.share_ending_there)));
        table.push([
            cell(rate.hero.as_ref()),
            cell(rate.mode.as_ref()),
            cell(rate.variant.as_ref()),
            chance,
            cell(end),
        ]);
    }
    table.render()
}
