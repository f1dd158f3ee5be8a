//! What each part of a level is worth: the result without it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::ops::ControlFlow;

use super::usage::{Usage, usage};
use super::{MEMO_CAPACITY, survey};
use crate::calibrate::noise::Estimate;
use crate::calibrate::{Batch, Extra, Lot, Memo, Places, Reach, Solved};
use crate::load::level::{LevelDefinition, Scope};
use crate::result::odds::FINEST;
use crate::result::outcome::Sense;
use crate::result::row::{Row, Status};
use crate::support::error::Result;

/// How far off the exact win chance of a battle may be.
const BATTLE_ERROR: f64 = 1e-7;
/// Two plays that are learned apart can differ by about this much where the battles are as good as the same.
const LEARNING_NOISE: f64 = 0.01;

/// A level's result without one of its things, legend entries or components; or a battle's without one of its heroes,
/// their actions or its supplies.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Impact {
    /// The name of what was left out. Of the heroes' side of a battle it is a key, such as `heroes.elf.actions.mend`.
    pub without: String,
    /// The result without it; of a grid, at the longest horizon.
    pub row: Row,
    /// The result with it.
    pub whole: Row,
    /// What the difference comes to.
    pub verdict: Weight,
}

/// How much a part of a level counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Weight {
    /// Without it nothing wins, or nothing is made.
    Essential,
    /// The computed number, the win chance or the health that a dungeon leaves is another without it.
    Matters,
    /// One of the two results is not proven or is sampled, and they may be the same.
    Unproven,
    /// All of those stay as they are.
    NoEffect,
    /// In a sampled battle, the best play that was found never uses this skill or supply.
    Unused,
}

impl Weight {
    /// The word for it in reports.
    #[must_use]
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Essential => "essential",
            Self::Matters => "matters",
            Self::Unproven => "unproven",
            Self::NoEffect => "no_effect",
            Self::Unused => "unused",
        }
    }
}

impl Impact {
    /// What leaving it out adds to the computed number, if there is one both ways.
    #[must_use]
    pub fn change(&self) -> Option<i64> {
        Some(self.row.computed()? - self.whole.computed()?)
    }

    /// What leaving it out adds to the most health that can be left on a dungeon's goal, if that is proven both ways.
    /// The hero starts with the granted health, and the dice are the worst.
    #[must_use]
    pub fn change_in_health_left(&self) -> Option<i64> {
        let proven = |row: &Row| row.health_left.and_then(|[left, bound]| (left == bound).then_some(left));
        Some(proven(&self.row)? - proven(&self.whole)?)
    }

    fn change_in_chance(&self) -> f64 {
        (chance(&self.row) - chance(&self.whole)).abs()
    }

    /// Corrects the verdict on a skill or a supply of a sampled battle, where the luck of learning may have misled it.
    fn allow_for(&mut self, usage: Usage) {
        let is_lower = self.row.win_chance < self.whole.win_chance;
        if usage == Usage::Never {
            self.verdict = Weight::Unused;
            // The same play is possible without it.
            if is_lower && self.row.status == Status::Sampled {
                self.row.win_chance = self.whole.win_chance;
                self.row.margin = self.whole.margin;
            }
        } else if !is_lower {
            // Having less to choose from never helps the best player.
            self.verdict = Weight::Unproven;
        }
    }
}

/// A result, and the level's parts from the weightiest down. A level that cannot be solved has none.
pub type Weighed = (Row, Vec<Impact>);

/// One level to solve, whole or without a part.
struct Job {
    /// The index of its file.
    file: usize,
    level: Result<LevelDefinition>,
    reaches: Vec<Reach>,
}

impl Job {
    /// The part that is left out.
    fn part(&self) -> Option<&str> {
        self.level.as_ref().ok()?.without.as_deref()
    }
}

pub fn weigh(batch: Batch<'_>, mut deliver: impl FnMut(Weighed) -> ControlFlow<()> + Send) -> Result<()> {
    let files = &batch.listing.files;
    batch.options.scope.validate(files, batch.options.threads())?;
    let jobs = jobs(batch);
    let lot = |index: usize| {
        let Job { file, level, reaches } = &jobs[index];
        Lot { file: &files[*file], levels: level.clone().map(|level| vec![level]), reaches }
    };
    let digest = |mut solved: Solved| {
        let index = solved.id.file;
        let usages = if jobs[index].part().is_none() { usage(&solved) } else { HashMap::new() };
        (index, solved.rows.pop(), usages)
    };
    let memo = Memo::new(MEMO_CAPACITY);
    let mut results = LevelResults::default();
    let mut current_level = 0;
    let mut flow = ControlFlow::Continue(());
    let mut options = batch.options.clone();
    options.extras.push(Extra::HealthLeft);
    Batch { memo: Some(&memo), options: &options, ..batch }.run_lots(
        &Places::default(),
        jobs.len(),
        lot,
        digest,
        |(index, row, usages)| {
            let part = jobs[index].part();
            // Results come in order, so the next whole level ends the last one.
            if part.is_none() && index != current_level {
                current_level = index;
                flow = std::mem::take(&mut results).ranked().try_for_each(&mut deliver);
            }
            if let Some(row) = row {
                match part {
                    Some(part) => results.add_without(part, &row),
                    None => results.add_whole(row, usages),
                }
            }
            flow
        },
    );
    if flow.is_continue() {
        _ = results.ranked().try_for_each(deliver);
    }
    Ok(())
}

/// Each level as it is, and then without each of its parts.
fn jobs(batch: Batch<'_>) -> Vec<Job> {
    let scope = &batch.options.scope;
    let surveyed = survey(&batch.listing.files, batch.options.threads(), |level| {
        if scope.includes(&level) { Some((parts(&level, scope), level)) } else { None }
    });
    let mut jobs = Vec::new();
    for (file, levels) in surveyed.into_iter().enumerate() {
        match levels {
            Ok(levels) => {
                for (parts, level) in levels {
                    jobs.push(Job { file, level: Ok(level.clone()), reaches: Reach::ALL.to_vec() });
                    for (part, reaches) in parts {
                        jobs.push(Job { file, level: Ok(level.without(&part)), reaches });
                    }
                }
            }
            Err(error) => jobs.push(Job { file, level: Err(error), reaches: Vec::new() }),
        }
    }
    jobs
}

/// A level's parts, each with the modes and parties that have it.
fn parts(level: &LevelDefinition, scope: &Scope) -> BTreeMap<String, Vec<Reach>> {
    let mut parts: BTreeMap<String, Vec<Reach>> = BTreeMap::new();
    for mode in scope.variations(level).modes() {
        let outline = level.outline_in(mode);
        for part in outline.parts {
            parts.entry(part).or_default().push(Reach::mode(mode));
        }
        for (asset, party) in outline.in_battle.assets {
            parts.entry(asset).or_default().push(Reach::case(mode, party.as_deref()));
        }
    }
    parts
}

/// The results of one level, in all its maps and modes and for all its heroes.
#[derive(Default)]
struct LevelResults {
    results: Vec<Weighed>,
    /// For each of them, what its best play uses.
    usages: Vec<HashMap<String, Usage>>,
    /// Their indexes, by map and mode.
    indexes: HashMap<(String, Option<String>), Vec<usize>>,
}

impl LevelResults {
    fn add_whole(&mut self, row: Row, usages: HashMap<String, Usage>) {
        self.indexes.entry((row.level.clone(), row.mode.clone())).or_default().push(self.results.len());
        self.results.push((row, Vec::new()));
        self.usages.push(usages);
    }

    fn add_without(&mut self, part: &str, row: &Row) {
        for &index in self.indexes.get(&(row.level.clone(), row.mode.clone())).into_iter().flatten() {
            let (whole, impacts) = &mut self.results[index];
            // A map without its last fight is the same for all heroes.
            let is_of_hero = whole.hero.is_none() || row.hero.is_none() || whole.hero == row.hero;
            let is_listed = impacts.last().is_some_and(|last| last.without == part);
            if is_of_hero && whole.error.is_none() && !is_listed {
                let row = Row { hero: whole.hero.clone(), ..row.clone() };
                let verdict = weight(whole, &row);
                let mut impact = Impact { without: part.to_owned(), row, whole: whole.clone(), verdict };
                if let Some(&usage) = self.usages[index].get(part) {
                    impact.allow_for(usage);
                }
                impacts.push(impact);
            }
        }
    }

    /// Each result, with its parts from the weightiest down.
    fn ranked(mut self) -> impl Iterator<Item = Weighed> {
        for (_, impacts) in &mut self.results {
            impacts.sort_by_key(|impact| {
                let change = match impact.change() {
                    _ if impact.whole.is_judged_by_chance() => 0,
                    Some(change) => change.unsigned_abs(),
                    None => u64::MAX,
                };
                // The bits of numbers that are not negative sort as the numbers do.
                let change_in_chance = impact.change_in_chance().to_bits();
                let change_in_left = impact.change_in_health_left().unwrap_or(0).unsigned_abs();
                (impact.verdict, Reverse(change), Reverse(change_in_chance), Reverse(change_in_left))
            });
        }
        self.results.into_iter()
    }
}

fn weight(whole: &Row, without: &Row) -> Weight {
    if whole.is_judged_by_chance() {
        return weight_by_chance(whole, without);
    }
    let (Some((whole_low, whole_high)), Some((low, high))) = (whole.interval(), without.interval()) else {
        return Weight::Unproven;
    };
    if high < whole_low || whole_high < low {
        let is_hopeless = match whole.sense() {
            Some(Sense::Most) => high == 0,
            Some(Sense::Least) | None => low == i64::MAX,
        };
        return if is_hopeless { Weight::Essential } else { Weight::Matters };
    }
    let by_health_left = weight_by_health_left(whole, without);
    if by_health_left == Weight::Matters {
        return Weight::Matters;
    }
    let lacks_best_chance = |row: &Row| row.is_chance_of_one_play() || row.missing.contains(&Extra::WinChance.title());
    if lacks_best_chance(whole) || lacks_best_chance(without) {
        Weight::Unproven
    } else if (chance(whole) - chance(without)).abs() > 100.0 * FINEST {
        Weight::Matters
    } else if whole_low == whole_high && low == high {
        by_health_left
    } else {
        Weight::Unproven
    }
}

fn weight_by_health_left(whole: &Row, without: &Row) -> Weight {
    let (Some([whole_low, whole_high]), Some([low, high])) = (whole.health_left, without.health_left) else {
        return Weight::NoEffect;
    };
    if high < whole_low || whole_high < low {
        Weight::Matters
    } else if whole_low == whole_high && low == high {
        Weight::NoEffect
    } else {
        Weight::Unproven
    }
}

fn weight_by_chance(whole: &Row, without: &Row) -> Weight {
    let (Some(before), Some(after)) = (Estimate::of_win(whole), Estimate::of_win(without)) else {
        return Weight::Unproven;
    };
    if without.status == Status::Impossible && before.chance > 0.0 {
        Weight::Essential
    } else if before.may_be(after, LEARNING_NOISE) {
        Weight::Unproven
    } else if (before.chance - after.chance).abs() > 2.0 * BATTLE_ERROR {
        Weight::Matters
    } else {
        Weight::NoEffect
    }
}

/// A level in which nothing rolls has no win chance, and is won always or never. Without a grant it is 0.
fn chance(row: &Row) -> f64 {
    let is_won = row.required.zip(row.available).is_some_and(|(required, available)| required <= available);
    row.win_chance.unwrap_or(f64::from(is_won && row.sense() == Some(Sense::Least)))
}
