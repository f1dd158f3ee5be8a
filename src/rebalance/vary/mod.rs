//! Choosing other numbers than the grant, so that every level that reads them passes its check.
//!
//! `dials` finds the places and who reads them, `trial` checks each level with each combination that it reads, and
//! `choose` picks the best.

mod choose;
mod dials;
mod trial;

use std::collections::BTreeMap;
use std::sync::Mutex;

use self::choose::{Choice, Trials, choose, combination, count};
pub use self::dials::Dial;
pub use self::trial::Failed;
use self::trial::{Bench, Trial};
use super::MEMO_CAPACITY;
use crate::calibrate::{Batch, Memo, Options, Places, Purpose};
use crate::error::Result;
use crate::load::level::sweep::Sweep;
use crate::load::level::{ALL_MODES, Scope};
use crate::load::slot;

/// Levels that are named as pulling each way.
const MOST_PULLS: usize = 4;

#[derive(Debug)]
pub struct Plan {
    pub places: Vec<Proposal>,
    /// The results that fail even with the chosen values. Only the first of each level is kept.
    pub failures: Vec<Failed>,
    pub failing: u64,
}

/// What was found for one place. Values are by their places in the sweep, and lists of them ascend.
#[derive(Debug)]
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command line shows readers and pulls"))]
pub struct Proposal {
    pub dial: Dial,
    pub readers: usize,
    pub chosen: usize,
    pub is_changed: bool,
    pub passing: Vec<usize>,
    /// Each value that fails and is next to one that passes: how many levels fail with it, and the first.
    pub ends: Vec<(usize, usize, Failed)>,
    /// If no value passes: levels that disagree, each with the values that would suit it.
    pub pulls: Vec<(String, Vec<usize>)>,
}

impl Plan {
    /// Writes the values that change, unless some result fails with them.
    pub fn write(&self) -> Result<()> {
        let changed = self.places.iter().filter(|place| place.is_changed && self.failing == 0);
        slot::write(&changed.map(|place| (&place.dial.slot, place.dial.value(place.chosen))).collect::<Vec<_>>())
    }
}

pub fn plan(batch: Batch<'_>, sweeps: &[Sweep]) -> Result<Plan> {
    let (dials, readers) = dials::find(batch, sweeps)?;
    let scope = Scope { modes: vec![ALL_MODES.to_owned()], ..Scope::default() };
    let options = Options { scope, purpose: Purpose::Check, extras: Vec::new(), ..batch.options.clone() };
    let (places, memo) = (Places::count(batch.listing, options.threads())?, Memo::new(MEMO_CAPACITY));
    let batch = Batch { options: &options, memo: Some(&memo), ..batch };
    let bench = Bench { batch, places: &places, dials: &dials, readers: &readers, projects: Mutex::default() };
    let distances = |dial: &Dial| (0..dial.sweep.count()).map(|value| dial.distance(value)).collect();
    let scales: Vec<choose::Scale> = dials
        .iter()
        .map(|dial| choose::Scale { is_shared: dial.level.is_none(), distances: distances(dial) })
        .collect();
    let blank = |dials: &Vec<usize>| Trials { dials: dials.clone(), failures: vec![0; count(&scales, dials)] };
    let mut levels: Vec<Trials> = readers.iter().map(|reader| blank(&reader.dials)).collect();

    // Levels take their turns at each combination together, so that they share its project.
    let all =
        levels.iter().enumerate().flat_map(|(reader, level)| (0..level.failures.len()).map(move |at| (at, reader)));
    let mut all: Vec<(usize, usize)> = all.collect();
    all.sort_unstable();
    let trial = |index: usize| (all[index].1, combination(&scales, &readers[all[index].1].dials, all[index].0));
    bench.run(all.len(), trial, |index, _| levels[all[index].1].failures[all[index].0] += 1);
    let choice = choose(&scales, &levels);
    Ok(Findings { bench: &bench, scales: &scales, levels: &levels, choice }.explain())
}

struct Findings<'a> {
    bench: &'a Bench<'a>,
    scales: &'a [choose::Scale],
    levels: &'a [Trials],
    choice: Choice,
}

impl Findings<'_> {
    /// The choice, but for one dial's value.
    fn trial(&self, reader: usize, but: Option<(usize, usize)>) -> Trial {
        let value = |&dial: &usize| but.filter(|but| but.0 == dial).unwrap_or((dial, self.choice.values[dial]));
        (reader, self.levels[reader].dials.iter().map(value).collect())
    }

    fn fails(&self, reader: usize, but: Option<(usize, usize)>) -> bool {
        let value = |dial: usize| but.filter(|but| but.0 == dial).map_or(self.choice.values[dial], |but| but.1);
        self.levels[reader].failures_with(self.scales, value) > 0
    }

    /// Checks a few trials again, to say why they fail.
    fn explain(&self) -> Plan {
        let mut readers = vec![Vec::new(); self.scales.len()];
        for (reader, level) in self.levels.iter().enumerate() {
            level.dials.iter().for_each(|&dial| readers[dial].push(reader));
        }
        let (mut places, mut trials, mut ends) = (Vec::new(), Vec::new(), Vec::new());
        for (index, (dial, readers)) in self.bench.dials.iter().zip(&readers).enumerate() {
            let (order, passes, chosen) = (dial.ascending(), &self.choice.passing[index], self.choice.values[index]);
            for (at, &value) in order.iter().enumerate().filter(|&(_, &value)| !passes[value]) {
                let mut failing = readers.iter().filter(|&&reader| self.fails(reader, Some((index, value))));
                if order[at.saturating_sub(1)..order.len().min(at + 2)].iter().any(|&next| passes[next])
                    && let Some(&reader) = failing.next()
                {
                    trials.push(self.trial(reader, Some((index, value))));
                    ends.push((index, value, 1 + failing.count()));
                }
            }
            let passing: Vec<usize> = order.iter().copied().filter(|&value| passes[value]).collect();
            let pulls = if passing.is_empty() { self.pulls(index, &order, readers) } else { Vec::new() };
            let is_changed = self.scales[index].distances[chosen].is_some();
            places.push(Proposal {
                dial: dial.clone(),
                readers: readers.len(),
                chosen,
                is_changed,
                passing,
                ends: Vec::new(),
                pulls,
            });
        }
        trials.extend((0..self.levels.len()).filter(|&reader| self.fails(reader, None)).map(|at| self.trial(at, None)));
        let mut firsts = BTreeMap::new();
        self.bench.run(
            trials.len(),
            |index| trials[index].clone(),
            |index, failed| _ = firsts.entry(index).or_insert(failed),
        );
        for (index, (dial, value, levels)) in ends.into_iter().enumerate() {
            places[dial].ends.extend(firsts.remove(&index).map(|failed| (value, levels, failed)));
        }
        Plan { places, failures: firsts.into_values().collect(), failing: self.choice.failures }
    }

    /// The levels that fail and would pass with another value, and those that then fail instead.
    fn pulls(&self, dial: usize, order: &[usize], readers: &[usize]) -> Vec<(String, Vec<usize>)> {
        let suits = |reader| {
            order.iter().copied().filter(|&value| !self.fails(reader, Some((dial, value)))).collect::<Vec<_>>()
        };
        let (failing, passing): (Vec<usize>, Vec<usize>) =
            readers.iter().partition(|&&reader| self.fails(reader, None));
        let failing =
            failing.into_iter().map(|reader| (reader, suits(reader))).filter(|(_, values)| !values.is_empty());
        let failing: Vec<(usize, Vec<usize>)> = failing.take(MOST_PULLS).collect();
        let shared =
            |values: &[usize]| failing.iter().map(|it| it.1.iter().filter(|it| values.contains(it)).count()).min();
        let mut others: Vec<(usize, Vec<usize>)> = passing.into_iter().map(|reader| (reader, suits(reader))).collect();
        others.retain(|(_, values)| failing.iter().flat_map(|it| &it.1).any(|wanted| !values.contains(wanted)));
        others.sort_by_cached_key(|(_, values)| shared(values));
        let name = |(reader, values): (usize, _)| (self.bench.readers[reader].level.name().to_owned(), values);
        failing.iter().cloned().chain(others.into_iter().take(MOST_PULLS)).map(name).collect()
    }
}
