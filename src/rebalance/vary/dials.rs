//! The places that the keys stand for, and the levels that read each.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use num_traits::{Signed, Zero};

use crate::calibrate::Batch;
use crate::error::{Error, Result};
use crate::fraction::{Fraction, decimal, fraction};
use crate::hero::Dice;
use crate::load::difference::text;
use crate::load::level::sweep::Sweep;
use crate::load::level::{LevelDefinition, LevelFile, Variation, check_combinations, unknown_key};
use crate::load::project::Project;
use crate::load::slot::Slot;
use crate::load::toml::{Key, Node};
use crate::paths::absolute;
use crate::rebalance::{identity, survey};
use crate::words::quote;

/// Levels, each counted once for each combination of the values that it reads.
const MOST_TRIALS: usize = 2_000_000;

/// A place, and the values to try in it.
#[derive(Clone, Debug)]
pub struct Dial {
    pub sweep: Arc<Sweep>,
    pub slot: Slot,
    /// The level that it is in. Without one it is in a project, and shared.
    pub level: Option<String>,
}

pub struct Reader {
    pub file: LevelFile,
    pub level: LevelDefinition,
    /// Those that it reads, in order.
    pub dials: Vec<usize>,
}

impl Dial {
    pub fn value(&self, index: usize) -> &Node {
        self.sweep.setting(index).value
    }

    /// How far a value is from today's, relative to that; nothing if it is today's.
    pub fn distance(&self, index: usize) -> Option<Fraction> {
        let [old, new] = [&self.slot.today, self.value(index)].map(text);
        let is_same = match [&old, &new].map(|text| text.parse::<Dice>()) {
            [Ok(old), Ok(new)] => old == new,
            _ => old == new || number(&old).is_some_and(|old| Some(old) == number(&new)),
        };
        (!is_same).then(|| match (mean(&old), mean(&new)) {
            (Some(old), Some(new)) if old.is_zero() => new.abs(),
            (Some(old), Some(new)) => ((new - &old) / old).abs(),
            _ => fraction(1, 1),
        })
    }

    /// Its values from the lowest mean up; as they were given, if some have none.
    pub fn ascending(&self) -> Vec<usize> {
        let mut values: Vec<usize> = (0..self.sweep.count()).collect();
        if let Some(means) = values.iter().map(|&at| mean(&text(self.value(at)))).collect::<Option<Vec<_>>>() {
            values.sort_by_key(|&at| &means[at]);
        }
        values
    }
}

/// Today's value may have a sheet's decimal comma.
fn number(text: &str) -> Option<Fraction> {
    text.trim().replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite()).map(decimal)
}

fn mean(text: &str) -> Option<Fraction> {
    number(text)
        .or_else(|| text.parse::<Dice>().ok().map(|dice| dice.sums()).map(|(low, high)| fraction(low + high, 2)))
}

/// Where a level finds the value of a key.
enum Finds {
    Own(Box<Slot>),
    Shared,
    Nothing,
}

/// The places that the levels of the batch read, by key and then by level; and every level that reads any, asked for or not.
pub fn find(batch: Batch<'_>, sweeps: &[Sweep]) -> Result<(Vec<Dial>, Vec<Reader>)> {
    let (listing, scope, threads) = (batch.listing, &batch.options.scope, batch.options.threads());
    check_combinations(sweeps)?;
    scope.validate(&listing.files, threads)?;
    let mut projects: Vec<&Arc<Project>> = listing.files.iter().map(|file| &file.project).collect();
    projects.sort_by_key(|project| Arc::as_ptr(project));
    projects.dedup_by_key(|project| Arc::as_ptr(project));
    let slots = |project: &Project| sweeps.iter().map(|sweep| project.slot(&sweep.key)).collect();
    let shared: HashMap<usize, Vec<Option<Slot>>> =
        projects.iter().map(|project| (identity(project), slots(project))).collect();

    let is_shared = |project: &&&Arc<Project>| shared[&identity(project)].iter().any(Option::is_some);
    let mut files = listing.files.clone();
    let mut listed: HashSet<_> = files.iter().map(|file| absolute(&file.path)).collect();
    let others = projects.iter().filter(is_shared).flat_map(|project| listing.levels_of(project));
    files.extend(others.filter(|file| listed.insert(absolute(&file.path))));
    let surveyed = survey(&files, threads, |level| {
        let outline = std::cell::LazyCell::new(|| level.outline());
        let finds = |(Sweep { key, .. }, shared): (&Sweep, &Option<Slot>)| match level.slot(key) {
            Some(slot) => Finds::Own(slot.into()),
            None if shared.is_some() && level.reads(&outline, &key.steps()) => Finds::Shared,
            None => Finds::Nothing,
        };
        let finds: Vec<Finds> = sweeps.iter().zip(&shared[&identity(&level.project)]).map(finds).collect();
        Some((scope.includes(&level), finds, level.clone()))
    });
    let (mut readers, mut findings) = (Vec::new(), Vec::new());
    for (index, (file, levels)) in files.iter().zip(surveyed).enumerate() {
        // Nobody can say what a file that cannot be read would make of a value.
        for (is_included, finds, level) in levels? {
            readers.push(Reader { file: file.clone(), level, dials: Vec::new() });
            findings.push((is_included && index < listing.files.len(), finds));
        }
    }

    let mut dials = Vec::new();
    for (index, sweep) in sweeps.iter().enumerate() {
        let (sweep, known, mut of_project) = (Arc::new(sweep.clone()), dials.len(), HashMap::new());
        for (reader, (_, finds)) in readers.iter_mut().zip(&findings).filter(|(_, (is_asked_for, _))| *is_asked_for) {
            let project = identity(&reader.level.project);
            match (&finds[index], &shared[&project][index]) {
                (Finds::Own(slot), _) => {
                    reader.dials.push(dials.len());
                    dials.push(Dial {
                        sweep: sweep.clone(),
                        slot: Slot::clone(slot),
                        level: Some(reader.level.name().to_owned()),
                    });
                }
                (Finds::Shared, Some(slot)) if !of_project.contains_key(&project) => {
                    of_project.insert(project, dials.len());
                    dials.push(Dial { sweep: sweep.clone(), slot: slot.clone(), level: None });
                }
                _ => {}
            }
        }
        for (reader, _) in
            readers.iter_mut().zip(&findings).filter(|(_, (_, finds))| matches!(finds[index], Finds::Shared))
        {
            reader.dials.extend(of_project.get(&identity(&reader.level.project)));
        }
        if dials.len() == known {
            let asked = readers.iter().zip(&findings).filter(|(_, (is_asked_for, _))| *is_asked_for);
            let is_shared = shared.values().any(|slots| slots[index].is_some());
            return Err(no_place(&sweep.key, is_shared, &asked.map(|(reader, _)| &reader.level).collect::<Vec<_>>()));
        }
    }
    readers.retain(|reader| !reader.dials.is_empty());
    check(&dials, &readers).map(|()| (dials, readers))
}

fn no_place(key: &Key, is_shared: bool, levels: &[&LevelDefinition]) -> Error {
    let name = quote(&key.to_string());
    let fault = |level: &&LevelDefinition| {
        level.load(&Variation { hero: level.heroes().first().copied(), ..Variation::default() }).error().cloned()
    };
    // A table with two columns of one name has no place for either, and then that is the news.
    if let Some(error) = levels.iter().take(100).find_map(fault) {
        error
    } else if is_shared {
        Error::usage(format!("none of these levels reads {name}")).fix("name a level that does, or none")
    } else if levels.iter().any(|level| level.accepts(key)) {
        Error::usage(format!("{name} is not written anywhere, so it has no place to vary"))
            .fix("write it in a level or in calibra.toml first, with any value")
    } else {
        let known: BTreeSet<String> =
            levels.iter().take(100).flat_map(|level| level.keys()).map(|key| key.to_string()).collect();
        unknown_key(&key.to_string(), &known)
    }
}

fn check(dials: &[Dial], readers: &[Reader]) -> Result<()> {
    if let Some(Dial { sweep, slot, .. }) = dials.iter().find(|dial| !dial.slot.is_one_value()) {
        let error = Error::usage(format!("{} is a whole table", quote(&sweep.key.to_string())));
        return Err(error.fix("vary one of its keys").at(slot.place()));
    }
    let mut ordered: Vec<&Dial> = dials.iter().collect();
    ordered.sort_by_key(|Dial { slot, .. }| (&slot.source.path, slot.span.start));
    let overlap =
        |[a, b]: &&[&Dial; 2]| a.slot.source.path == b.slot.source.path && b.slot.span.start < a.slot.span.end;
    if let Some(both) = ordered.array_windows().find(overlap) {
        let [one, other] = both.map(|dial| quote(&dial.sweep.key.to_string()));
        let error = Error::usage(format!("{one} and {other} are in the same place"));
        return Err(error.fix("vary one of them, or run this in one project").at(both[0].slot.place()));
    }
    let trials =
        readers.iter().map(|reader| reader.dials.iter().map(|&dial| dials[dial].sweep.count()).product::<usize>());
    if trials.sum::<usize>() > MOST_TRIALS {
        let cause =
            format!("these values, in all the levels that read them, go past the limit of {MOST_TRIALS} trials");
        return Err(Error::usage(cause).fix("use shorter ranges"));
    }
    Ok(())
}
