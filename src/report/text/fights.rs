//! The odds of each encounter, and when to drink a flask.

use super::table::Align::{Left, Right};
use super::table::{Table, cell};
use crate::energy::{Energy, title};
use crate::outcome::Insight;
use crate::row::Row;
use crate::words::{clip, count, percent, printable};

/// Of the positions in which to drink, so many of the likeliest are told.
const DRINKS_TOLD: usize = 12;

/// Nothing for a plain level.
pub fn odds(row: &Row, level: &Energy) -> Option<String> {
    let energy = row.available.or(row.required)?;
    let ends = format!("run ends, with {energy}");
    let columns = [
        ("#", Right),
        ("encounter", Left),
        ("rounds", Right),
        ("damage", Right),
        ("19 in 20", Right),
        (&*ends, Right),
        ("", Left),
    ];
    let is_bottleneck =
        |index| row.bottleneck.as_ref().is_some_and(|text| text.starts_with(&format!("{}:", title(level, index))));
    let encounters: Vec<&Insight> =
        row.insights.iter().filter(|insight| matches!(insight, Insight::Encounter { .. })).collect();
    let cells = |_, insight: &&Insight| {
        let Insight::Encounter { index, rounds, damage, damage_95, run_ends } = **insight else { return Vec::new() };
        let hurts = damage_95 != Some(0) || damage > 0.0;
        vec![
            (index + 1).to_string(),
            clip(level.name(index).unwrap_or(if hurts { "enemy" } else { "medkit" }), 40).into_owned(),
            cell(rounds.map(|rounds| format!("{rounds:.1}"))),
            if damage < 0.0 { format!("heals {:.1}", -damage) } else { format!("{damage:.1}") },
            cell(hurts.then(|| damage_95.map_or("fatal".to_owned(), |damage| damage.to_string()))),
            cell(run_ends.filter(|_| hurts).map(|chance| percent(if chance < 1e-12 { 0.0 } else { chance }))),
            cell(is_bottleneck(index).then_some("< bottleneck")),
        ]
    };
    let (mut table, marks) = (Table::new(columns), (0..encounters.len()).find(|&index| is_bottleneck(index)));
    table.push_steps(encounters.iter(), encounters.len(), marks.as_slice(), cells);
    (!encounters.is_empty()).then(|| table.render())
}

/// Nothing without flasks, or where the level is too large to tell.
pub fn drinks(row: &Row, level: &Energy) -> Option<String> {
    let is_known = row.insights.iter().any(|insight| matches!(insight, Insight::Encounter { run_ends: Some(_), .. }));
    let flasks_at_first = level.flasks.as_ref().filter(|flasks| flasks.count > 0 && is_known)?.count;
    let advice = |(order, insight): (usize, &Insight)| {
        let Insight::Drink { before, lives, flasks, lowest, highest, chance } = *insight else { return None };
        let left = [
            (flasks_at_first > 1).then(|| count(flasks, "flask", "flasks")),
            (level.lives > 1).then(|| count(lives, "life", "lives")),
        ];
        let left = left
            .into_iter()
            .flatten()
            .reduce(|flasks, lives| format!("{flasks} and {lives}"))
            .map(|left| format!(", with {left} left"));
        let when =
            if lowest == 1 { format!("{highest} energy or less") } else { format!("{lowest} to {highest} energy") };
        Some((
            chance,
            order,
            format!("Before {}{}, drink at {when}.\n", printable(&clip(&title(level, before), 60)), cell(left)),
        ))
    };
    let mut all: Vec<(f64, usize, String)> = row.insights.iter().enumerate().filter_map(advice).collect();
    all.sort_by(|a, b| b.0.total_cmp(&a.0));
    let rarer = all.drain(all.len().min(DRINKS_TOLD)..).count();
    all.sort_by_key(|&(_, order, _)| order);
    let last = match rarer {
        _ if all.is_empty() => "No flask raises the win chance.\n".to_owned(),
        0 => "At any other time, keep them.\n".to_owned(),
        _ => format!("{rarer} rarer cases are left out; `--format json --explain` has them all.\n"),
    };
    Some(all.into_iter().map(|(.., line)| line).chain([last]).collect())
}
