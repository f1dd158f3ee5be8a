//! What a change does to a project: its causes, each with the results that it can have moved.
//!
//! `reading` loads every level in both versions, `pairs` follows each from the old to the new, and `causes` finds what
//! differs and what that can reach. Only those results are solved.

mod causes;
mod pairs;
mod reading;

use std::collections::{HashMap, HashSet};
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use self::causes::Causes;
use self::reading::Reading;
use super::{REMEMBERED, survey};
use crate::calibrate::check::{Checked, Verdict};
use crate::calibrate::{Batch, Extra, Lot, Memo, Options, Places, Purpose, Reach, Solved};
use crate::columns::{COLUMNS, Column, Role};
use crate::error::{Error, Result};
use crate::load::Listing;
use crate::load::base::Base;
use crate::load::level::{ALL_MODES, LevelFile, Outline, Scope, Written};
use crate::paths::relative;
use crate::row::Row;

/// What differs between two versions of a project.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Diff {
    /// In the order of the levels on which they bear.
    pub causes: Vec<Cause>,
    /// Each result that differs, once.
    pub moved: Vec<Arc<Moved>>,
    /// How many results are as they were.
    pub unchanged: usize,
    /// How many results had to be solved, in both versions together.
    pub solved: usize,
    /// What cannot be read in the new version.
    pub errors: Vec<Error>,
    /// The files that were not compared, because Git holds no earlier version, as of one that it ignores. Both
    /// versions were solved with today's. Each is named from the project's folder.
    pub not_compared: Vec<String>,
}

/// One thing that was changed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Cause {
    /// A key such as `things.goblin.damage`; `level`, `input`, `name` or `file` where one came, went or was renamed; or a few words.
    pub key: String,
    /// Missing where the value is new. Both are missing where it is too long to show, as a map is.
    pub old: Option<String>,
    /// Missing where the value is gone.
    pub new: Option<String>,
    /// The level whose own key it is.
    pub level: Option<String>,
    /// From the project's folder, with `/`.
    pub file: String,
    /// In the new version, from 1.
    pub line: Option<usize>,
    /// The results that differ, of those that it can reach. Several causes may share one.
    pub rows: Vec<Arc<Moved>>,
}

/// A result that differs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Moved {
    /// Missing where the result is new.
    pub old: Option<Judged>,
    /// Missing where the result is gone.
    pub new: Option<Judged>,
}

/// A result, and what a check makes of it.
#[derive(Clone, Debug)]
pub struct Judged(pub(crate) Checked);

impl Judged {
    /// The result.
    #[must_use]
    pub fn row(&self) -> &Row {
        &self.0.row
    }

    /// Whether it cannot be read, cannot be won, or misses its expectations.
    #[must_use]
    pub fn fails(&self) -> bool {
        matches!(self.verdict(), Some(Verdict::Failed | Verdict::Broken))
    }

    /// Missing for a grid's shorter horizons, which are not judged.
    pub(crate) fn verdict(&self) -> Option<Verdict> {
        self.0.verdict
    }
}

impl Moved {
    /// The columns whose values differ.
    pub(crate) fn columns(&self) -> impl Iterator<Item = &'static Column> {
        let counts =
            |column: &&Column| matches!(column.role, Role::Status | Role::Figure) || column.key == "novice_chance";
        let text = |side: &Option<Judged>, column: &Column| {
            side.as_ref().and_then(|it| Some(column.text(it.row())?.into_owned()))
        };
        COLUMNS.iter().filter(counts).filter(move |column| text(&self.old, column) != text(&self.new, column))
    }

    pub(crate) fn verdicts(&self) -> [Option<Verdict>; 2] {
        [&self.old, &self.new].map(|side| side.as_ref().and_then(Judged::verdict))
    }
}

struct Side<'a> {
    listing: &'a Listing,
    root: &'a Path,
    places: Places,
}

struct Level<'a> {
    file: &'a LevelFile,
    /// Of the file, from the top project's folder.
    name: String,
    written: Written,
    outline: Outline,
    reading: Reading,
}

impl<'a> Side<'a> {
    /// Its levels, and the files that cannot be read.
    fn levels(&self, scope: &Scope, threads: usize) -> (Vec<Level<'a>>, Vec<(String, Error)>) {
        let (files, mut levels, mut broken) = (&self.listing.files, Vec::new(), Vec::new());
        let look = |level: Written| Some((level.outline(), Reading::of(&level, scope), level));
        for (file, found) in files.iter().zip(survey(files, threads, look)) {
            let name = if file.project.root == self.root { file.name.clone() } else { relative(&file.path, self.root) };
            match found {
                Ok(found) => levels.extend(found.into_iter().map(|(outline, reading, written)| Level {
                    file,
                    name: name.clone(),
                    written,
                    outline,
                    reading,
                })),
                Err(error) => broken.push((name, error)),
            }
        }
        (levels, broken)
    }
}

/// A level in both versions, and the causes that bear on it.
struct Pair<'a> {
    levels: [Option<&'a Level<'a>>; 2],
    causes: Vec<usize>,
    reaches: Vec<Reach>,
}

/// Compares the `base` with the whole project of the batch, whose folder is `root`.
pub fn compare(batch: Batch<'_>, root: &Path, base: &Base) -> Result<Diff> {
    let scope = Scope { modes: vec![ALL_MODES.to_owned()], ..Scope::default() };
    let extras = vec![Extra::WinChance, Extra::NoviceChance, Extra::SoftLock];
    let options = Options { scope, extras, purpose: Purpose::Check, ..batch.options.clone() };
    let (threads, memo) = (options.threads(), Memo::new(REMEMBERED));
    let sides = [
        Side {
            listing: &base.listing,
            root: &base.root,
            places: Places::count(&base.listing, threads).unwrap_or_default(),
        },
        Side { listing: batch.listing, root, places: Places::count(batch.listing, threads)? },
    ];
    let [(mut old, _), (new, broken)] = sides.each_ref().map(|side| side.levels(&options.scope, threads));
    // The levels of a file that cannot be read are not gone, only unknown.
    old.retain(|level| broken.iter().all(|(name, _)| *name != level.name));
    let (places, mut causes) = (pairs::pair(&old, &new), Causes::new(sides.each_ref()));
    let taken: HashSet<usize> = places.iter().flatten().copied().collect();
    let both = new.iter().zip(&places).map(|(level, place)| [place.map(|place| &old[place]), Some(level)]);
    let gone = (0..old.len()).filter(|place| !taken.contains(place)).map(|place| [Some(&old[place]), None]);
    let pair = |levels| {
        let (causes, reaches): (_, Vec<Reach>) = causes.of(levels).into_iter().unzip();
        (!reaches.is_empty()).then_some(Pair { levels, causes, reaches })
    };
    let pairs: Vec<Pair<'_>> = both.chain(gone).filter_map(pair).collect();
    base.check_reads()?;

    let [before, after] = [0, 1].map(|side| {
        let present: Vec<(usize, &Level<'_>)> =
            pairs.iter().zip(0..).filter_map(|(pair, at)| Some((at, pair.levels[side]?))).collect();
        let lot = |index: usize| {
            let (at, level) = present[index];
            Lot { file: level.file, levels: Ok(vec![level.written.clone()]), reaches: &pairs[at].reaches }
        };
        let mut rows: Vec<Vec<(usize, Checked)>> = vec![Vec::new(); pairs.len()];
        let batch = Batch { options: &options, memo: Some(&memo), ..batch };
        batch.run_lots(
            &sides[side].places,
            present.len(),
            lot,
            |solved: Solved| (solved.id, solved.checked),
            |(id, checked)| {
                rows[present[id.file].0].extend(checked.into_iter().map(|checked| (id.map, checked)));
                ControlFlow::Continue(())
            },
        );
        rows
    });
    let mut diff = Diff {
        causes: causes.all,
        moved: Vec::new(),
        unchanged: new.iter().map(|level| level.outline.rows).sum(),
        solved: before.iter().chain(&after).map(Vec::len).sum(),
        errors: broken.into_iter().map(|(_, error)| error).collect(),
        not_compared: base.unversioned(),
    };
    diff.errors.extend(after.iter().flatten().filter_map(|(_, checked)| checked.row.error.clone()));
    diff.errors.dedup();
    for (pair, (before, after)) in pairs.iter().zip(before.into_iter().zip(after)) {
        diff.add(pair, before, after);
    }
    Ok(diff)
}

impl Diff {
    /// Each result comes with the number of its map.
    fn add(&mut self, pair: &Pair<'_>, before: Vec<(usize, Checked)>, after: Vec<(usize, Checked)>) {
        // A map goes by its name, or by its number if that has changed.
        let names: HashSet<String> = before.iter().map(|(_, it)| it.row.level.clone()).collect();
        let kept: HashSet<String> =
            after.iter().map(|(_, it)| it.row.level.clone()).filter(|name| names.contains(name)).collect();
        let identity = |map: usize, row: &Row| {
            let map = if kept.contains(&row.level) { Ok(row.level.clone()) } else { Err(map) };
            (map, row.mode.clone(), row.hero.clone(), row.horizon)
        };
        let places: HashMap<_, usize> =
            before.iter().zip(0..).map(|((map, it), at)| (identity(*map, &it.row), at)).collect();
        let mut left: Vec<Option<Judged>> = before.into_iter().map(|(_, checked)| Some(Judged(checked))).collect();
        let mut all: Vec<Moved> = Vec::new();
        for (map, checked) in after {
            let old = places.get(&identity(map, &checked.row)).and_then(|&at| left[at].take());
            all.push(Moved { old, new: Some(Judged(checked)) });
        }
        all.extend(left.into_iter().flatten().map(|old| Moved { old: Some(old), new: None }));
        all.retain(|moved| moved.columns().next().is_some() || moved.verdicts()[0] != moved.verdicts()[1]);
        for moved in all.into_iter().map(Arc::new) {
            let Some(row) = moved.new.as_ref().or(moved.old.as_ref()).map(Judged::row) else { continue };
            for (&cause, reach) in pair.causes.iter().zip(&pair.reaches) {
                let rows = &mut self.causes[cause].rows;
                // A cause may reach one result in several ways.
                let is_listed = rows.last().is_some_and(|last| Arc::ptr_eq(last, &moved));
                if reach.covers(row.mode.as_deref(), row.hero.as_deref()) && !is_listed {
                    rows.push(moved.clone());
                }
            }
            self.unchanged = self.unchanged.saturating_sub(usize::from(moved.new.is_some()));
            self.moved.push(moved);
        }
    }
}
