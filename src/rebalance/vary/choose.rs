//! The best combination of values, from what each level makes of those that it reads.
//!
//! Levels that share no dial do not bear on each other. Within a group that does, every combination of the shared dials
//! is tried, and each level then picks the best for its own. No value is taken to act in one direction.

use std::collections::BTreeMap;

use num_traits::Zero;

use crate::fraction::Fraction;

/// What the choice needs to know of a dial.
pub struct Scale {
    pub is_shared: bool,
    /// For each value; nothing for today's.
    pub distances: Vec<Option<Fraction>>,
}

/// What a level makes of the values that it reads.
pub struct Trials {
    /// Ascending.
    pub dials: Vec<usize>,
    /// How many results fail with each combination. The last dial turns fastest.
    pub failures: Vec<u32>,
}

pub struct Choice {
    /// For each dial: those with the fewest failures, then the fewest changes, then the nearest, then the first.
    pub values: Vec<usize>,
    /// For each dial and value, whether some combination with it passes.
    pub passing: Vec<Vec<bool>>,
    pub failures: u64,
}

/// The values of the `chosen` dials in the combination with this number.
pub fn combination(dials: &[Scale], chosen: &[usize], mut number: usize) -> Vec<(usize, usize)> {
    let mut values: Vec<(usize, usize)> = chosen.iter().map(|&dial| (dial, 0)).collect();
    for (dial, value) in values.iter_mut().rev() {
        (*value, number) = (number % dials[*dial].distances.len(), number / dials[*dial].distances.len());
    }
    values
}

pub fn count(dials: &[Scale], chosen: &[usize]) -> usize {
    chosen.iter().map(|&dial| dials[dial].distances.len()).product()
}

impl Trials {
    /// How many results fail when each dial has this `value`.
    pub fn failures_with(&self, dials: &[Scale], value: impl Fn(usize) -> usize) -> u32 {
        self.failures[self.dials.iter().fold(0, |number, &dial| number * dials[dial].distances.len() + value(dial))]
    }
}

pub fn choose(dials: &[Scale], levels: &[Trials]) -> Choice {
    // Each dial's group is named after one of its dials.
    let mut groups: Vec<usize> = (0..dials.len()).collect();
    let root = |groups: &[usize], dial| {
        std::iter::successors(Some(dial), |&at| Some(groups[at]).filter(|&up| up != at)).last()
    };
    for level in levels {
        let mut roots: Vec<usize> = level.dials.iter().filter_map(|&dial| root(&groups, dial)).collect();
        roots.sort_by_key(|&dial| (!dials[dial].is_shared, dial));
        for &dial in &roots {
            groups[dial] = roots[0];
        }
    }
    let mut members: BTreeMap<Option<usize>, Vec<&Trials>> = BTreeMap::new();
    for level in levels {
        members.entry(root(&groups, level.dials[0])).or_default().push(level);
    }
    let passing = dials.iter().map(|dial| vec![false; dial.distances.len()]).collect();
    let mut choice = Choice { values: vec![0; dials.len()], passing, failures: 0 };
    for levels in members.values() {
        choose_for(dials, levels, &mut choice);
    }
    choice
}

/// Some dials' values, ordered as they are preferred.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Setting {
    changes: usize,
    distance: Fraction,
    values: Vec<(usize, usize)>,
}

impl Setting {
    fn new(dials: &[Scale], mut values: Vec<(usize, usize)>) -> Self {
        values.sort_unstable();
        let distances = || values.iter().filter_map(|&(dial, value)| dials[dial].distances[value].as_ref());
        Self { changes: distances().count(), distance: distances().fold(Fraction::zero(), |sum, it| sum + it), values }
    }
}

fn choose_for(dials: &[Scale], levels: &[&Trials], choice: &mut Choice) {
    let mut shared: Vec<usize> =
        levels.iter().flat_map(|it| &it.dials).copied().filter(|&at| dials[at].is_shared).collect();
    shared.sort_unstable();
    shared.dedup();
    let own_settings = |level: &&Trials| {
        let own: Vec<usize> = level.dials.iter().copied().filter(|&dial| !dials[dial].is_shared).collect();
        let mut all: Vec<Setting> =
            (0..count(dials, &own)).map(|at| Setting::new(dials, combination(dials, &own, at))).collect();
        all.sort();
        all
    };
    let (settings, mut best): (Vec<Vec<Setting>>, Option<(u64, Setting)>) =
        (levels.iter().map(own_settings).collect(), None);
    for number in 0..count(dials, &shared) {
        let common = combination(dials, &shared, number);
        let failures = |level: &Trials, own: &Setting| {
            let value = |dial| common.iter().chain(&own.values).find(|it| it.0 == dial).map_or(0, |it| it.1);
            u64::from(level.failures_with(dials, value))
        };
        let (mut total, mut values) = (0, common.clone());
        for (level, settings) in levels.iter().zip(&settings) {
            let Some(own) = settings.iter().min_by_key(|own| failures(level, own)) else { continue };
            total += failures(level, own);
            values.extend(&own.values);
        }
        if total == 0 {
            let passing = levels
                .iter()
                .zip(&settings)
                .flat_map(|(level, all)| all.iter().filter(|own| failures(level, own) == 0));
            passing
                .flat_map(|own| &own.values)
                .chain(&common)
                .for_each(|&(dial, value)| choice.passing[dial][value] = true);
        }
        if best.as_ref().is_none_or(|(least, _)| total <= *least) {
            best = best.into_iter().chain([(total, Setting::new(dials, values))]).min();
        }
    }
    if let Some((failures, setting)) = best {
        choice.failures += failures;
        setting.values.into_iter().for_each(|(dial, value)| choice.values[dial] = value);
    }
}
