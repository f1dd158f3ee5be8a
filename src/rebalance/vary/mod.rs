//! Choosing other numbers than the grant, so that every level that reads them passes its check.
//!
//! `parameters` finds the places and who reads them, `trial` checks each level with each combination that it reads, and
//! `choose` picks the best. This file puts those together, and finds out why the other values fail.

mod choose;
mod parameters;
mod trial;

use std::collections::BTreeMap;

use self::choose::{Choice, Domain, Trials, choose, combination, count};
pub use self::parameters::{Parameter, Reader};
pub use self::trial::Failed;
use self::trial::{Trial, TrialRunner};
use super::MEMO_CAPACITY;
use crate::calibrate::{Batch, Memo, Options, Places, Purpose};
use crate::load::level::Scope;
use crate::load::level::sweep::Sweep;
use crate::load::slot;
use crate::support::error::Result;

/// How many levels are named on each side of a disagreement.
const MOST_NAMED: usize = 4;

/// The values that were chosen, and how the levels fare with them.
#[derive(Debug)]
pub struct Rebalancing {
    pub places: Vec<Proposal>,
    /// The results that fail even with the chosen values. Only the first of each level is kept.
    pub failures: Vec<Failed>,
    /// How many results fail with them in all.
    pub failing: u64,
}

/// What was found for one place. A value is given by its index in the sweep, and lists of values ascend.
#[derive(Debug)]
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command line shows readers and pulls"))]
pub struct Proposal {
    pub parameter: Parameter,
    /// How many levels read it.
    pub readers: usize,
    pub chosen: usize,
    pub is_changed: bool,
    pub passing: Vec<usize>,
    /// Each value that fails and is next to one that passes: how many levels fail with it, and the first.
    pub ends: Vec<(usize, usize, Failed)>,
    /// If no value passes: levels that disagree, each with the values that would suit it.
    pub pulls: Vec<(String, Vec<usize>)>,
}

impl Rebalancing {
    /// Writes the values that change, unless some result fails with them.
    pub fn write(&self) -> Result<()> {
        if self.failing > 0 {
            return Ok(());
        }
        let changed = self.places.iter().filter(|place| place.is_changed);
        let values: Vec<_> =
            changed.map(|place| (&place.parameter.slot, place.parameter.value(place.chosen))).collect();
        slot::write(&values)
    }
}

pub fn plan(batch: Batch<'_>, sweeps: &[Sweep]) -> Result<Rebalancing> {
    let (parameters, readers) = parameters::find(batch, sweeps)?;
    let places = Places::count(batch.listing, batch.options.threads())?;
    Ok(plan_for(batch, &places, &parameters, &readers))
}

/// Chooses values for `parameters` whose `readers` are known.
pub fn plan_for(batch: Batch<'_>, places: &Places, parameters: &[Parameter], readers: &[Reader]) -> Rebalancing {
    let scope = Scope::all_modes();
    let options =
        Options { scope, purpose: Purpose::Check, extras: Vec::new(), is_brief: true, ..batch.options.clone() };
    let memo = Memo::new(MEMO_CAPACITY);
    let batch = Batch { options: &options, memo: Some(&memo), ..batch };
    let runner = TrialRunner::new(batch, places, parameters, readers);

    let domains: Vec<Domain> = parameters.iter().map(domain).collect();
    let levels = try_all(&runner, &domains);
    let choice = choose(&domains, &levels);
    Findings { runner: &runner, domains: &domains, levels: &levels, choice }.explain()
}

fn domain(parameter: &Parameter) -> Domain {
    let distances = (0..parameter.sweep.count()).map(|value| parameter.distance(value)).collect();
    Domain { is_shared: parameter.level.is_none(), distances }
}

/// Checks each level with each combination of the values that it reads.
fn try_all(runner: &TrialRunner<'_>, domains: &[Domain]) -> Vec<Trials> {
    let mut levels = Vec::new();
    let mut order = Vec::new();
    for (index, reader) in runner.readers.iter().enumerate() {
        let combinations = count(domains, &reader.parameters);
        levels.push(Trials { parameters: reader.parameters.clone(), failures: vec![0; combinations] });
        order.extend((0..combinations).map(|number| (number, index)));
    }
    // Levels take their turns at each combination together, so that they share its version of the project.
    order.sort_unstable();
    let trial = |index: usize| {
        let (number, reader) = order[index];
        Trial { reader, values: combination(domains, &runner.readers[reader].parameters, number) }
    };
    runner.run(order.len(), trial, |index, _| {
        let (number, reader) = order[index];
        levels[reader].failures[number] += 1;
    });
    levels
}

/// The outcome of all trials, and the choice that was made from it.
struct Findings<'a> {
    runner: &'a TrialRunner<'a>,
    domains: &'a [Domain],
    levels: &'a [Trials],
    choice: Choice,
}

/// One parameter with another value than the chosen one.
#[derive(Clone, Copy)]
struct Alternative {
    parameter: usize,
    value: usize,
}

/// A value that fails, next to one that passes.
struct End {
    alternative: Alternative,
    failing_levels: usize,
    first_failing: usize,
}

impl Findings<'_> {
    /// The chosen value of a parameter, unless the `alternative` gives it another.
    fn value(&self, parameter: usize, alternative: Option<Alternative>) -> usize {
        match alternative {
            Some(other) if other.parameter == parameter => other.value,
            _ => self.choice.values[parameter],
        }
    }

    fn trial(&self, reader: usize, alternative: Option<Alternative>) -> Trial {
        let parameters = self.levels[reader].parameters.iter();
        Trial { reader, values: parameters.map(|&parameter| (parameter, self.value(parameter, alternative))).collect() }
    }

    fn fails(&self, reader: usize, alternative: Option<Alternative>) -> bool {
        self.levels[reader].failures_with(self.domains, |parameter| self.value(parameter, alternative)) > 0
    }

    /// Runs a few trials again to say why they fail, since the first run only counted.
    fn explain(&self) -> Rebalancing {
        let mut places = Vec::new();
        let mut ends = Vec::new();
        for (parameter, readers) in self.readers_by_parameter().iter().enumerate() {
            let order = self.runner.parameters[parameter].ascending();
            places.push(self.proposal(parameter, &order, readers));
            ends.extend(self.ends(parameter, &order, readers));
        }
        let mut trials: Vec<Trial> =
            ends.iter().map(|end| self.trial(end.first_failing, Some(end.alternative))).collect();
        for reader in 0..self.levels.len() {
            if self.fails(reader, None) {
                trials.push(self.trial(reader, None));
            }
        }
        let mut first_failures = BTreeMap::new();
        let keep_first = |index, failed| {
            first_failures.entry(index).or_insert(failed);
        };
        self.runner.run(trials.len(), |index| trials[index].clone(), keep_first);
        for (index, end) in ends.iter().enumerate() {
            if let Some(failed) = first_failures.remove(&index) {
                places[end.alternative.parameter].ends.push((end.alternative.value, end.failing_levels, failed));
            }
        }
        Rebalancing { places, failures: first_failures.into_values().collect(), failing: self.choice.failures }
    }

    fn readers_by_parameter(&self) -> Vec<Vec<usize>> {
        let mut readers = vec![Vec::new(); self.domains.len()];
        for (reader, level) in self.levels.iter().enumerate() {
            for &parameter in &level.parameters {
                readers[parameter].push(reader);
            }
        }
        readers
    }

    /// A proposal without its ends. `order` is the parameter's values, ascending.
    fn proposal(&self, parameter: usize, order: &[usize], readers: &[usize]) -> Proposal {
        let chosen = self.choice.values[parameter];
        let passing: Vec<usize> =
            order.iter().copied().filter(|&value| self.choice.passing[parameter][value]).collect();
        Proposal {
            parameter: self.runner.parameters[parameter].clone(),
            readers: readers.len(),
            chosen,
            is_changed: self.domains[parameter].distances[chosen].is_some(),
            pulls: if passing.is_empty() { self.disagreement(parameter, order, readers) } else { Vec::new() },
            passing,
            ends: Vec::new(),
        }
    }

    fn ends(&self, parameter: usize, order: &[usize], readers: &[usize]) -> Vec<End> {
        let passes = &self.choice.passing[parameter];
        let mut ends = Vec::new();
        for (index, &value) in order.iter().enumerate() {
            let neighbours = &order[index.saturating_sub(1)..order.len().min(index + 2)];
            if passes[value] || !neighbours.iter().any(|&neighbour| passes[neighbour]) {
                continue;
            }
            let alternative = Alternative { parameter, value };
            let mut failing = readers.iter().filter(|&&reader| self.fails(reader, Some(alternative)));
            if let Some(&first_failing) = failing.next() {
                ends.push(End { alternative, failing_levels: 1 + failing.count(), first_failing });
            }
        }
        ends
    }

    /// The levels that fail and would pass with another value, and those that would then fail instead. Each comes with
    /// the values that suit it.
    fn disagreement(&self, parameter: usize, order: &[usize], readers: &[usize]) -> Vec<(String, Vec<usize>)> {
        let mut failing = Vec::new();
        let mut passing = Vec::new();
        for &reader in readers {
            let suits = |&value: &usize| !self.fails(reader, Some(Alternative { parameter, value }));
            let values: Vec<usize> = order.iter().copied().filter(suits).collect();
            let name = self.runner.readers[reader].level.name().to_owned();
            if !self.fails(reader, None) {
                passing.push((name, values));
            } else if !values.is_empty() && failing.len() < MOST_NAMED {
                failing.push((name, values));
            }
        }
        let wishes = || failing.iter().map(|(_, wanted)| wanted);
        passing.retain(|(_, values)| wishes().flatten().any(|wanted| !values.contains(wanted)));
        // Those that have the fewest values in common with some failing level come first.
        passing.sort_by_cached_key(|(_, values)| {
            wishes().map(|wanted| wanted.iter().filter(|value| values.contains(value)).count()).min()
        });
        passing.truncate(MOST_NAMED);
        failing.extend(passing);
        failing
    }
}
