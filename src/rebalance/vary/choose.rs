//! The best combination of values, from what each level makes of those that it reads.
//!
//! Levels that share no parameter do not bear on each other. Within a group that does, every combination of the shared
//! parameters is tried, and each level then picks the best values for its own. No value is taken to act in one direction.
//!
//! Parameters and their values are known here only by their indexes.

use std::collections::{BTreeMap, BTreeSet};

use num_traits::Zero;

use crate::support::numbers::Fraction;

/// Some parameters, each with one of its values.
pub type Combination = Vec<(usize, usize)>;

/// The values that a parameter may take.
pub struct Domain {
    pub is_shared: bool,
    /// How far each value is from today's. `None` stands for today's value itself.
    pub distances: Vec<Option<Fraction>>,
}

/// What a level makes of the values that it reads.
pub struct Trials {
    /// Ascending.
    pub parameters: Vec<usize>,
    /// How many results fail with each combination. The last parameter turns fastest.
    pub failures: Vec<u32>,
}

pub struct Choice {
    /// A value for each parameter. Together they have the fewest failures, then the fewest changes, and then lie
    /// nearest to today's. Of those that are still alike, they come first.
    pub values: Vec<usize>,
    /// For each parameter and value, whether some combination with it passes.
    pub passing: Vec<Vec<bool>>,
    pub failures: u64,
}

/// How many combinations these `parameters` have.
pub fn count(domains: &[Domain], parameters: &[usize]) -> usize {
    parameters.iter().map(|&parameter| domains[parameter].distances.len()).product()
}

/// The combination of these `parameters` that has this `number`.
pub fn combination(domains: &[Domain], parameters: &[usize], mut number: usize) -> Combination {
    let mut values: Combination = parameters.iter().map(|&parameter| (parameter, 0)).collect();
    for (parameter, value) in values.iter_mut().rev() {
        let size = domains[*parameter].distances.len();
        *value = number % size;
        number /= size;
    }
    values
}

impl Trials {
    /// How many results fail when each parameter has this `value`.
    pub fn failures_with(&self, domains: &[Domain], value: impl Fn(usize) -> usize) -> u32 {
        let mut number = 0;
        for &parameter in &self.parameters {
            number = number * domains[parameter].distances.len() + value(parameter);
        }
        self.failures[number]
    }
}

pub fn choose(domains: &[Domain], levels: &[Trials]) -> Choice {
    let passing = domains.iter().map(|domain| vec![false; domain.distances.len()]).collect();
    let mut choice = Choice { values: vec![0; domains.len()], passing, failures: 0 };
    for group in groups(domains, levels) {
        choose_for(domains, &group, &mut choice);
    }
    choice
}

/// The groups of levels that are linked by their parameters, found with a disjoint-set forest.
fn groups<'a>(domains: &[Domain], levels: &'a [Trials]) -> Vec<Vec<&'a Trials>> {
    let mut parents: Vec<usize> = (0..domains.len()).collect();
    for level in levels {
        let mut roots: Vec<usize> = level.parameters.iter().map(|&parameter| root(&parents, parameter)).collect();
        // Shared parameters are few, so the trees stay shallow if those are the roots.
        roots.sort_by_key(|&parameter| (!domains[parameter].is_shared, parameter));
        for &parameter in &roots {
            parents[parameter] = roots[0];
        }
    }
    let mut groups: BTreeMap<usize, Vec<&Trials>> = BTreeMap::new();
    for level in levels {
        groups.entry(root(&parents, level.parameters[0])).or_default().push(level);
    }
    groups.into_values().collect()
}

fn root(parents: &[usize], mut parameter: usize) -> usize {
    while parents[parameter] != parameter {
        parameter = parents[parameter];
    }
    parameter
}

/// A combination with what it costs. The lesser of two is preferred.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    changes: usize,
    distance: Fraction,
    values: Combination,
}

impl Candidate {
    fn new(domains: &[Domain], mut values: Combination) -> Self {
        values.sort_unstable();
        let mut changes = 0;
        let mut distance = Fraction::zero();
        for &(parameter, value) in &values {
            if let Some(step) = &domains[parameter].distances[value] {
                changes += 1;
                distance += step;
            }
        }
        Self { changes, distance, values }
    }
}

/// Chooses the values that one group of levels reads.
fn choose_for(domains: &[Domain], levels: &[&Trials], choice: &mut Choice) {
    let all: BTreeSet<usize> = levels.iter().flat_map(|level| &level.parameters).copied().collect();
    let shared: Vec<usize> = all.into_iter().filter(|&parameter| domains[parameter].is_shared).collect();
    let candidates: Vec<Vec<Candidate>> = levels.iter().map(|level| own_candidates(domains, level)).collect();
    let mut best: Option<(u64, Candidate)> = None;
    for number in 0..count(domains, &shared) {
        let common = combination(domains, &shared, number);
        let mut total = 0;
        let mut values = common.clone();
        for (level, candidates) in levels.iter().zip(&candidates) {
            if let Some(own) = candidates.iter().min_by_key(|own| failures(domains, level, &common, own)) {
                total += failures(domains, level, &common, own);
                values.extend(&own.values);
            }
        }
        if total == 0 {
            choice.mark_passing(&common);
            for (level, candidates) in levels.iter().zip(&candidates) {
                for own in candidates.iter().filter(|own| failures(domains, level, &common, own) == 0) {
                    choice.mark_passing(&own.values);
                }
            }
        }
        // Adding up the distances is slow, so that is left out where the failures decide.
        if best.as_ref().is_some_and(|(fewest, _)| total > *fewest) {
            continue;
        }
        let found = (total, Candidate::new(domains, values));
        if best.as_ref().is_none_or(|best| found < *best) {
            best = Some(found);
        }
    }
    if let Some((failures, candidate)) = best {
        choice.failures += failures;
        for (parameter, value) in candidate.values {
            choice.values[parameter] = value;
        }
    }
}

/// Every combination of a level's own parameters, the most preferred first.
fn own_candidates(domains: &[Domain], level: &Trials) -> Vec<Candidate> {
    let own: Vec<usize> = level.parameters.iter().copied().filter(|&parameter| !domains[parameter].is_shared).collect();
    let mut candidates: Vec<Candidate> =
        (0..count(domains, &own)).map(|number| Candidate::new(domains, combination(domains, &own, number))).collect();
    candidates.sort();
    candidates
}

/// How many results of a level fail with the `common` values and its `own`.
fn failures(domains: &[Domain], level: &Trials, common: &Combination, own: &Candidate) -> u64 {
    let value_of = |wanted: usize| {
        let found = common.iter().chain(&own.values).find(|(parameter, _)| *parameter == wanted);
        found.map_or(0, |(_, value)| *value)
    };
    level.failures_with(domains, value_of).into()
}

impl Choice {
    fn mark_passing(&mut self, values: &Combination) {
        for &(parameter, value) in values {
            self.passing[parameter][value] = true;
        }
    }
}
