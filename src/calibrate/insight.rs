//! Why a number is what it is, and what lies near it.

use super::bisect::first;
use super::standard::settled;
use crate::dungeon::{self, Dungeon};
use crate::energy::{self, Energy, Odds, least_energy};
use crate::fraction::fraction;

/// The stretch of encounters that sets `required`. They are numbered from 1, as in step tables.
pub fn energy_bottleneck(level: &Energy, worst: &[i64], required: i64) -> String {
    let Some(stretch) = energy::rules::tightest_stretch(worst, level.lives, required) else {
        return "nothing does damage".to_owned();
    };
    let (first, last, damage) = (stretch.start() + 1, stretch.end() + 1, required - 1);
    match level.name(first - 1) {
        _ if first < last => format!("encounters {first}-{last}: up to {damage} net damage on one life"),
        Some(name) => format!("encounter {first} ({name}): up to {damage} damage in one blow"),
        None => format!("encounter {first}: up to {damage} damage in one blow"),
    }
}

/// The first step of `path` that leaves the hero with 1 health, where `required` is the least that it needs. There is
/// none if 1 health is enough.
pub fn tightest_step(level: &Dungeon, path: &[usize], required: i64) -> Option<usize> {
    let (mut hero, start) = dungeon::rules::Hero::start(level, required).ok().filter(|_| required > 1)?;
    let rest = dungeon::rules::directions(level, path).map_while(|direction| hero.walk(level, direction).ok());
    std::iter::once(start).chain(rest).position(|step| step.health == 1)
}

/// The cell that sets `required`.
pub fn dungeon_bottleneck(level: &Dungeon, path: &[usize], required: i64) -> String {
    let Some(step) = tightest_step(level, path, required) else {
        return "health never drops below its start".to_owned();
    };
    let ([row, column], damage) = (level.map.position(path[step]), -level.change(path[step]));
    match level.map.feature(path[step]) {
        Some(feature) => format!("cell [{row}, {column}] ({}): {damage} damage leaves 1 health", feature.name),
        None => format!("cell [{row}, {column}]: {damage} damage leaves 1 health"),
    }
}

/// The energy required with one life fewer, if there is one to spare, and with one more: each as (lives, energy).
pub fn with_other_lives(level: &Energy) -> Vec<(i64, i64)> {
    let worst = level.worst();
    let others = [level.lives - 1, level.lives + 1].into_iter().filter(|&lives| lives > 0);
    others.map(|lives| (lives, least_energy(&worst, lives))).collect()
}

/// For each of the rising `percents`, the least energy that wins so often; unless the level is too large to search
/// while a designer waits.
pub fn energies_for(odds: &Odds<'_>, percents: &[i64]) -> Option<Vec<i64>> {
    if !odds.is_quick_to_search() {
        return None;
    }
    let mut least = odds.possible;
    let next = |&percent: &i64| {
        let is_enough = |energy| odds.chance(energy).is_none_or(|chance| settled(chance) >= fraction(percent, 100));
        least = first(least..=odds.certain, is_enough)?;
        odds.chance(least).map(|_| least)
    };
    percents.iter().map(next).collect()
}
