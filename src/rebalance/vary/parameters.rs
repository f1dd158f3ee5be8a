//! The places that the keys stand for, and the levels that read each.

use std::cell::LazyCell;
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use num_traits::{Signed, Zero};

use crate::calibrate::Batch;
use crate::formula::{Dice, Distribution};
use crate::load::difference::text;
use crate::load::level::sweep::Sweep;
use crate::load::level::{LevelDefinition, LevelFile, check_combinations, unknown_key};
use crate::load::project::Project;
use crate::load::slot::Slot;
use crate::load::toml::{Key, Node};
use crate::rebalance::{identity, survey};
use crate::support::budget::run_to_end;
use crate::support::error::{Error, Result};
use crate::support::numbers::{Fraction, decimal, fraction};
use crate::support::words::quote;
use crate::text::numbers;

/// A trial is one level with one combination of the values that it reads.
const MOST_TRIALS: usize = 2_000_000;
/// How many levels are looked at to say why a key cannot be varied.
const MOST_EXAMINED: usize = 100;

/// A place, and the values to try in it.
#[derive(Clone, Debug)]
pub struct Parameter {
    pub sweep: Arc<Sweep>,
    pub slot: Slot,
    /// The level that it is in. Without one it is in a project, and shared.
    pub level: Option<String>,
}

/// A level that reads some of the parameters.
pub struct Reader {
    pub file: LevelFile,
    pub level: LevelDefinition,
    /// The indexes of those that it reads, ascending.
    pub parameters: Vec<usize>,
}

impl Parameter {
    pub fn value(&self, index: usize) -> &Node {
        self.sweep.setting(index).value
    }

    /// How far a value is from today's, relative to that. `None` if it is today's.
    pub fn distance(&self, index: usize) -> Option<Fraction> {
        let old = text(&self.slot.today);
        let new = text(self.value(index));
        if is_same_value(&old, &new) {
            return None;
        }
        Some(match (mean(&old), mean(&new)) {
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

fn is_same_value(old: &str, new: &str) -> bool {
    match (old.parse::<Dice>(), new.parse::<Dice>()) {
        (Ok(old), Ok(new)) => old == new,
        _ => old == new || number(old).is_some_and(|old| Some(old) == number(new)),
    }
}

/// Today's value may have a sheet's decimal comma, or be written as `85%` or `3/4`.
fn number(text: &str) -> Option<Fraction> {
    if let Some((above, below)) = numbers::fraction(text) {
        return Some(fraction(above, below));
    }
    if let Some(percent) = numbers::percentage(text) {
        return Some(number(percent)? / fraction(100, 1));
    }
    text.trim().replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite()).map(decimal)
}

fn mean(text: &str) -> Option<Fraction> {
    number(text).or_else(|| text.parse().ok().map(|dice| mean_of_dice(&dice)))
}

fn mean_of_dice(dice: &Dice) -> Fraction {
    if dice.is_even() {
        let (low, high) = dice.sums();
        return fraction(low + high, 2);
    }
    decimal(run_to_end(|meter| Distribution::of(dice, meter)).mean())
}

/// Where a level finds the value of a key.
enum Origin {
    Own(Box<Slot>),
    Shared,
    /// It reads the same cell of a table by another key, such as the header of a mapped column.
    SharedByOtherKey,
    Nowhere,
}

/// A level, and where it finds each of the keys.
struct Surveyed {
    reader: Reader,
    is_asked_for: bool,
    origins: Vec<Origin>,
}

/// For each project, by its identity, where it has each of the keys.
type SharedSlots = HashMap<usize, Vec<Option<Slot>>>;

/// The places that the levels of the batch read, by key and then by level. With them comes every level that reads any
/// of those places, asked for or not.
pub fn find(batch: Batch<'_>, sweeps: &[Sweep]) -> Result<(Vec<Parameter>, Vec<Reader>)> {
    check_combinations(sweeps)?;
    batch.options.scope.validate(&batch.listing.files, batch.options.threads())?;
    let mut projects: Vec<&Arc<Project>> = batch.listing.files.iter().map(|file| &file.project).collect();
    projects.sort_by_key(|project| identity(project));
    projects.dedup_by_key(|project| identity(project));
    let mut shared = SharedSlots::new();
    for project in &projects {
        shared.insert(identity(project), sweeps.iter().map(|sweep| project.slot(&sweep.key)).collect());
    }
    projects.retain(|project| shared[&identity(project)].iter().any(Option::is_some));

    let mut levels = survey_levels(batch, &batch.listing.with_all_levels_of(&projects), sweeps, &shared)?;
    let mut parameters = Vec::new();
    for (index, sweep) in sweeps.iter().enumerate() {
        let known = parameters.len();
        add_parameters(&Arc::new(sweep.clone()), index, &shared, &mut levels, &mut parameters);
        if parameters.len() == known {
            let asked: Vec<_> = levels.iter().filter(|it| it.is_asked_for).map(|it| &it.reader.level).collect();
            let is_shared = shared.values().any(|slots| slots[index].is_some());
            return Err(no_place(&sweep.key, is_shared, &asked));
        }
    }
    let readers: Vec<Reader> =
        levels.into_iter().map(|level| level.reader).filter(|reader| !reader.parameters.is_empty()).collect();
    check_places(&parameters)?;
    check_trials(&parameters, &readers)?;
    Ok((parameters, readers))
}

/// `files` starts with those of the batch. One that cannot be read is an error, since it might read any of the keys.
fn survey_levels(
    batch: Batch<'_>,
    files: &[LevelFile],
    sweeps: &[Sweep],
    shared: &SharedSlots,
) -> Result<Vec<Surveyed>> {
    let scope = &batch.options.scope;
    let found = survey(files, batch.options.threads(), |level| {
        let origins = origins(&level, sweeps, &shared[&identity(&level.project)]);
        Some((scope.includes(&level), origins, level))
    });
    let mut surveyed = Vec::new();
    for (index, (file, levels)) in files.iter().zip(found).enumerate() {
        for (is_included, origins, level) in levels? {
            let reader = Reader { file: file.clone(), level, parameters: Vec::new() };
            surveyed.push(Surveyed { reader, is_asked_for: is_included && index < batch.listing.files.len(), origins });
        }
    }
    Ok(surveyed)
}

fn origins(level: &LevelDefinition, sweeps: &[Sweep], shared: &[Option<Slot>]) -> Vec<Origin> {
    let outline = LazyCell::new(|| level.outline());
    let mut origins = Vec::new();
    for (Sweep { key, .. }, shared) in sweeps.iter().zip(shared) {
        origins.push(match level.slot(key) {
            Some(slot) => Origin::Own(slot.into()),
            None if shared.is_none() => Origin::Nowhere,
            None if level.reads(&outline, &key.steps()) => Origin::Shared,
            None if level.reads_shared(&outline, &level.project.keys_of_cell(key)) => Origin::SharedByOtherKey,
            None => Origin::Nowhere,
        });
    }
    origins
}

/// Adds a parameter for each place where a level that is asked for finds the key of the sweep with this `index`.
fn add_parameters(
    sweep: &Arc<Sweep>,
    index: usize,
    shared: &SharedSlots,
    levels: &mut [Surveyed],
    parameters: &mut Vec<Parameter>,
) {
    let mut of_project = HashMap::new();
    for Surveyed { reader, origins, .. } in levels.iter_mut().filter(|level| level.is_asked_for) {
        let project = identity(&reader.level.project);
        match (&origins[index], &shared[&project][index]) {
            (Origin::Own(slot), _) => {
                reader.parameters.push(parameters.len());
                let level = Some(reader.level.name().to_owned());
                parameters.push(Parameter { sweep: sweep.clone(), slot: Slot::clone(slot), level });
            }
            (Origin::Shared, Some(slot)) if !of_project.contains_key(&project) => {
                of_project.insert(project, parameters.len());
                parameters.push(Parameter { sweep: sweep.clone(), slot: slot.clone(), level: None });
            }
            _ => {}
        }
    }
    for Surveyed { reader, origins, .. } in levels {
        if matches!(origins[index], Origin::Shared | Origin::SharedByOtherKey)
            && let Some(&parameter) = of_project.get(&identity(&reader.level.project))
        {
            reader.parameters.push(parameter);
        }
    }
}

/// Says why none of these `levels` has a place for `key`. `is_shared` is whether some project has one.
fn no_place(key: &Key, is_shared: bool, levels: &[&LevelDefinition]) -> Error {
    let name = quote(&key.to_string());
    let examined = &levels[..levels.len().min(MOST_EXAMINED)];
    // A table with two columns of one name has no place for either. The level's own error says so.
    if let Some(error) = examined.iter().find_map(|level| level.load_outline(&level.first_variation()).error().cloned())
    {
        error
    } else if let Some(error) = examined.iter().find_map(|level| level.project.why_not_varied(key)) {
        error
    } else if is_shared {
        Error::usage(format!("none of these levels reads {name}")).fix("name a level that does, or none")
    } else if levels.iter().any(|level| level.accepts(key)) {
        Error::usage(format!("{name} is not written anywhere, so it has no place to vary"))
            .fix("write it in a level or in calibra.toml first, with any value")
    } else {
        let known: BTreeSet<String> =
            examined.iter().flat_map(|level| level.keys()).map(|key| key.to_string()).collect();
        unknown_key(&key.to_string(), &known)
    }
}

/// Refuses a place that is a whole table, a value that its place cannot hold, and two places that overlap.
fn check_places(parameters: &[Parameter]) -> Result<()> {
    let name = |parameter: &Parameter| quote(&parameter.sweep.key.to_string());
    if let Some(table) = parameters.iter().find(|parameter| !parameter.slot.is_one_value()) {
        let error = Error::usage(format!("{} is a whole table", name(table)));
        return Err(error.fix("vary one of its keys").at(table.slot.place()));
    }
    for parameter in parameters {
        (0..parameter.sweep.count()).try_for_each(|index| parameter.slot.check_fits(parameter.value(index)))?;
    }
    let mut ordered: Vec<&Parameter> = parameters.iter().collect();
    ordered.sort_by_key(|Parameter { slot, .. }| (slot.source.identity(), slot.span.start));
    for [first, next] in ordered.array_windows() {
        if first.slot.source.identity() == next.slot.source.identity() && next.slot.span.start < first.slot.span.end {
            let error = Error::usage(format!("{} and {} are in the same place", name(first), name(next)));
            return Err(error.fix("vary one of them, or run this in one project").at(first.slot.place()));
        }
    }
    Ok(())
}

fn check_trials(parameters: &[Parameter], readers: &[Reader]) -> Result<()> {
    let trials =
        |reader: &Reader| reader.parameters.iter().map(|&index| parameters[index].sweep.count()).product::<usize>();
    if readers.iter().map(trials).sum::<usize>() > MOST_TRIALS {
        let cause =
            format!("these values, in all the levels that read them, go past the limit of {MOST_TRIALS} trials");
        return Err(Error::usage(cause).fix("use shorter ranges"));
    }
    Ok(())
}
