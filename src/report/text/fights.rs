//! The odds of each encounter, and when to drink a flask.

use super::layout::Align::{Left, Right};
use super::layout::{Table, cell};
use crate::energy::Energy;
use crate::result::odds::FINEST;
use crate::result::outcome::Insight;
use crate::result::row::Row;
use crate::support::words::{clip, count, percent, printable};

/// Of the positions in which to drink, so many of the likeliest are told.
const DRINKS_TOLD: usize = 12;

/// A table of what each encounter does. A plain level has none.
pub fn odds(row: &Row, level: &Energy) -> Option<String> {
    let energy = row.available.or(row.required)?;
    let encounters: Vec<&Insight> =
        row.insights.iter().filter(|insight| matches!(insight, Insight::Encounter { .. })).collect();
    if encounters.is_empty() {
        return None;
    }
    let ends = format!("run ends, with {energy}");
    let mut table = Table::new([
        ("#", Right),
        ("encounter", Left),
        ("rounds", Right),
        ("damage", Right),
        ("19 in 20", Right),
        (&*ends, Right),
        ("", Left),
    ]);
    let named_first = row.bottleneck.as_deref().unwrap_or_default();
    let bottleneck = (0..encounters.len()).find(|&index| named_first.starts_with(&format!("{}:", level.title(index))));
    table.push_steps(encounters.iter(), encounters.len(), bottleneck.as_slice(), |index, encounter| {
        odds_cells(encounter, level, bottleneck == Some(index))
    });
    Some(table.render())
}

fn odds_cells(encounter: &Insight, level: &Energy, is_bottleneck: bool) -> Vec<String> {
    let Insight::Encounter { index, rounds, damage, damage_95, run_ends } = *encounter else { return Vec::new() };
    let hurts = damage_95 != Some(0) || damage > 0.0;
    let mut at_most = String::new();
    let mut ends = String::new();
    if hurts {
        at_most = damage_95.map_or("fatal".to_owned(), |damage| damage.to_string());
        ends = cell(run_ends.map(|chance| percent(if chance < FINEST { 0.0 } else { chance })));
    }
    vec![
        (index + 1).to_string(),
        clip(level.name(index).unwrap_or(if hurts { "enemy" } else { "medkit" }), 40).into_owned(),
        cell(rounds.map(|rounds| format!("{rounds:.1}"))),
        if damage < 0.0 { format!("heals {:.1}", -damage) } else { format!("{damage:.1}") },
        at_most,
        ends,
        if is_bottleneck { "< bottleneck" } else { "" }.to_owned(),
    ]
}

/// One position in which to drink.
struct Advice {
    /// Its place among the insights.
    order: usize,
    /// The share of runs that come to it.
    chance: f64,
    sentence: String,
}

/// When to drink. There is no advice without flasks, or where the level is too large to tell.
pub fn drinks(row: &Row, level: &Energy) -> Option<String> {
    let is_known = row.insights.iter().any(|insight| matches!(insight, Insight::Encounter { run_ends: Some(_), .. }));
    if !is_known || level.flasks.as_ref()?.count == 0 {
        return None;
    }
    let mut all: Vec<Advice> =
        row.insights.iter().enumerate().filter_map(|(order, insight)| advice(order, insight, level)).collect();
    if all.is_empty() {
        return Some("No flask raises the win chance.\n".to_owned());
    }
    let rarer = all.len().saturating_sub(DRINKS_TOLD);
    all.sort_by(|a, b| b.chance.total_cmp(&a.chance));
    all.truncate(DRINKS_TOLD);
    all.sort_by_key(|advice| advice.order);
    let told: String = all.into_iter().map(|advice| advice.sentence).collect();
    Some(match rarer {
        0 => format!("{told}At any other time, keep them.\n"),
        _ => format!("{told}{rarer} rarer cases are left out; `--format json --explain` has them all.\n"),
    })
}

fn advice(order: usize, insight: &Insight, level: &Energy) -> Option<Advice> {
    let Insight::Drink { before, lives, flasks, lowest, highest, chance } = *insight else { return None };
    let mut left = Vec::new();
    if level.flasks.as_ref()?.count > 1 {
        left.push(count(flasks, "flask", "flasks"));
    }
    if level.lives > 1 {
        left.push(count(lives, "life", "lives"));
    }
    let left = if left.is_empty() { String::new() } else { format!(", with {} left", left.join(" and ")) };
    let when = if lowest == 1 { format!("{highest} energy or less") } else { format!("{lowest} to {highest} energy") };
    let sentence = format!("Before {}{left}, drink at {when}.\n", printable(&clip(&level.title(before), 60)));
    Some(Advice { order, chance, sentence })
}
