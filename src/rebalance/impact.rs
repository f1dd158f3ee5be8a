//! What each part of a level is worth: the result without it.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::ops::ControlFlow;

use super::{MEMO_CAPACITY, survey};
use crate::calibrate::{Batch, Lot, Memo, Places, Reach, Solved};
use crate::error::Result;
use crate::load::level::LevelDefinition;
use crate::odds::FINEST;
use crate::outcome::Sense;
use crate::row::{Row, Status};

/// A level's result without one of its things, legend entries or components.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Impact {
    /// The name of what was left out.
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
    /// The computed number or the win chance is another without it.
    Matters,
    /// One of the two results is not proven, and they may be the same.
    Unproven,
    /// The computed number and the win chance stay as they are.
    NoEffect,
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
        }
    }
}

impl Impact {
    /// What leaving it out adds to the computed number, if there is one both ways.
    #[must_use]
    pub fn change(&self) -> Option<i64> {
        Some(self.row.computed()? - self.whole.computed()?)
    }

    fn change_in_chance(&self) -> f64 {
        (chance(&self.row) - chance(&self.whole)).abs()
    }
}

/// A result, and the level's parts from the weightiest down. A level that cannot be solved has none.
pub type Weighed = (Row, Vec<Impact>);

/// A level, and the parts that it has in each mode.
type Surveyed = (LevelDefinition, Vec<(Option<String>, BTreeSet<String>)>);

pub fn weigh(batch: Batch<'_>, mut deliver: impl FnMut(Weighed) -> ControlFlow<()> + Send) -> Result<()> {
    let (files, scope, threads) = (&batch.listing.files, &batch.options.scope, batch.options.threads());
    scope.validate(files, threads)?;
    let surveyed = survey(files, threads, |level| {
        let variations = scope.includes(&level).then(|| scope.variations(&level))?;
        let parts = variations.modes().map(|mode| (mode.map(String::from), level.outline_in(mode).parts)).collect();
        Some::<Surveyed>((level, parts))
    });
    // Each level as it is, and then without each of its parts, in the modes that have it.
    let mut lots: Vec<(usize, Result<LevelDefinition>, Vec<Reach>)> = Vec::new();
    for (file, levels) in surveyed.into_iter().enumerate() {
        lots.extend(levels.as_ref().err().map(|error| (file, Err(error.clone()), Vec::new())));
        for (level, modes) in levels.into_iter().flatten() {
            lots.push((file, Ok(level.clone()), Reach::ALL.to_vec()));
            for part in modes.iter().flat_map(|(_, parts)| parts).collect::<BTreeSet<_>>() {
                let modes = modes.iter().filter(|(_, parts)| parts.contains(part));
                lots.push((
                    file,
                    Ok(level.without(part)),
                    modes.map(|(mode, _)| Reach::mode(mode.as_deref())).collect(),
                ));
            }
        }
    }
    let lot = |index: usize| {
        let (file, level, reaches) = &lots[index];
        Lot { file: &files[*file], levels: level.clone().map(|level| vec![level]), reaches }
    };
    let (memo, mut level, mut current, mut flow) =
        (Memo::new(MEMO_CAPACITY), Level::default(), 0, ControlFlow::Continue(()));
    let digest = |mut solved: Solved| (solved.id.file, solved.rows.pop());
    Batch { memo: Some(&memo), ..batch }.run_lots(&Places::default(), lots.len(), lot, digest, |(lot, row)| {
        let part = lots[lot].1.as_ref().ok().and_then(|level| level.without.as_deref());
        if part.is_none() && std::mem::replace(&mut current, lot) != lot {
            flow = std::mem::take(&mut level).ranked().try_for_each(&mut deliver);
        }
        if let Some(row) = row {
            level.add(part, row);
        }
        flow
    });
    _ = flow.is_continue().then(|| level.ranked().try_for_each(deliver));
    Ok(())
}

/// The results of one level's table.
#[derive(Default)]
struct Level {
    results: Vec<Weighed>,
    /// Their places, by map and mode.
    places: HashMap<(String, Option<String>), Vec<usize>>,
}

impl Level {
    fn add(&mut self, part: Option<&str>, row: Row) {
        let places = self.places.entry((row.level.clone(), row.mode.clone())).or_default();
        let Some(part) = part else {
            places.push(self.results.len());
            return self.results.push((row, Vec::new()));
        };
        for &place in &*places {
            let (whole, impacts) = &mut self.results[place];
            // A map without its last fight is the same for all heroes.
            let is_of_hero = whole.hero.is_none() || row.hero.is_none() || whole.hero == row.hero;
            if is_of_hero && whole.error.is_none() && impacts.last().is_none_or(|last| last.without != part) {
                let row = Row { hero: whole.hero.clone(), ..row.clone() };
                impacts.push(Impact {
                    without: part.to_owned(),
                    verdict: weight(whole, &row),
                    row,
                    whole: whole.clone(),
                });
            }
        }
    }

    fn ranked(self) -> impl Iterator<Item = Weighed> {
        self.results.into_iter().map(|(row, mut impacts)| {
            let size = |impact: &Impact| impact.change().map_or(u64::MAX, i64::unsigned_abs);
            impacts
                .sort_by_key(|impact| (impact.verdict, Reverse((size(impact), impact.change_in_chance().to_bits()))));
            (row, impacts)
        })
    }
}

fn weight(whole: &Row, without: &Row) -> Weight {
    let (Some((low, high)), Some((least, most))) = (interval(whole), interval(without)) else {
        return Weight::Unproven;
    };
    let is_nothing = |low, high| match whole.kind.map(crate::level::Kind::sense) {
        Some(Sense::Most) => high == 0,
        _ => low == i64::MAX,
    };
    let is_exact = !whole.is_chance_of_one_play() && !without.is_chance_of_one_play();
    match (most < low || high < least, is_nothing(least, most)) {
        (true, true) => Weight::Essential,
        (true, false) => Weight::Matters,
        _ if is_exact && (chance(whole) - chance(without)).abs() > 100.0 * FINEST => Weight::Matters,
        _ if is_exact && low == high && least == most => Weight::NoEffect,
        _ => Weight::Unproven,
    }
}

/// Where the computed number lies. With no play known it may be endless, which is what `impossible` comes to.
fn interval(row: &Row) -> Option<(i64, i64)> {
    let value = row.computed().unwrap_or(i64::MAX);
    let bound = row.bound.unwrap_or(value);
    (row.status != Status::Error).then_some((value.min(bound), value.max(bound)))
}

/// A level in which nothing rolls has no win chance, and is won always or never. Without a grant it is 0.
fn chance(row: &Row) -> f64 {
    let is_won = row.required.zip(row.available).is_some_and(|(required, available)| required <= available);
    row.win_chance.unwrap_or(f64::from(is_won && row.kind.is_some_and(|kind| kind.sense() == Sense::Least)))
}
