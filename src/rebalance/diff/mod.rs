//! What a change does to a project: its causes, each with the results that it can have moved.
//!
//! `versions` lists the levels of both versions, and follows each from the old to the new. `causes` finds what differs
//! and which results that can reach. `reload` makes sure that no other result has moved. Only the results that are
//! reached are solved, and `moved` compares them.

mod causes;
mod moved;
mod reload;
mod versions;

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use self::causes::{Causes, Suspect};
pub use self::moved::{Cause, Diff, Judged, Moved};
use self::moved::{MapResult, pair_results};
use self::versions::{LevelVersion, NEW, OLD, Pair, ProjectVersion, pair_levels};
use super::MEMO_CAPACITY;
use crate::calibrate::{Batch, Extra, Lot, Memo, Options, Places, Purpose, Reach, Solved};
use crate::load::base::Base;
use crate::load::level::Scope;
use crate::support::error::Result;
use crate::support::parallel;

/// A level whose results may have moved.
struct Affected<'a> {
    levels: Pair<'a>,
    /// The causes that bear on it, by their indexes.
    causes: Vec<usize>,
    /// For each of the `causes`, the results that it can reach.
    reaches: Vec<Reach>,
}

/// Compares the `base` with the whole project of the batch, whose folder is `root`.
pub fn compare(batch: Batch<'_>, root: &Path, base: &Base) -> Result<Diff> {
    let extras = vec![Extra::WinChance, Extra::NoviceChance, Extra::Rank, Extra::SoftLock];
    let options =
        Options { scope: Scope::all_modes(), extras, purpose: Purpose::Check, is_brief: true, ..batch.options.clone() };
    let threads = options.threads();
    let memo = Memo::new(MEMO_CAPACITY);
    let batch = Batch { options: &options, memo: Some(&memo), ..batch };

    let old_places = Places::count(&base.listing, threads).unwrap_or_default();
    let old = ProjectVersion { listing: &base.listing, root: &base.root, places: old_places };
    let new = ProjectVersion { listing: batch.listing, root, places: Places::count(batch.listing, threads)? };
    let (mut old_levels, _) = old.levels(threads);
    let (new_levels, unreadable) = new.levels(threads);
    // The levels of a file that cannot be read are not gone, only unknown.
    old_levels.retain(|level| unreadable.iter().all(|(name, _)| *name != level.file_name));

    let mut causes = Causes::new([&old, &new]);
    let affected = find_affected(&pair_levels(&old_levels, &new_levels), &mut causes, &options);
    base.check_reads()?;
    let before = solve(batch, &old.places, &affected, OLD);
    let after = solve(batch, &new.places, &affected, NEW);
    base.check_reads()?;

    let mut diff = Diff {
        causes: causes.all,
        moved: Vec::new(),
        unchanged: new_levels.iter().map(|level| level.outline.rows).sum(),
        solved: before.iter().chain(&after).map(Vec::len).sum(),
        errors: unreadable.into_iter().map(|(_, error)| error).collect(),
        not_compared: base.unversioned(),
        unproven: 0,
    };
    diff.errors.extend(after.iter().flatten().filter_map(|result| result.checked.row.error.clone()));
    diff.errors.dedup();
    for ((level, before), after) in affected.iter().zip(before).zip(after) {
        for result in pair_results(before, after) {
            if result.differs() {
                add_moved(&mut diff, level, Arc::new(result));
            } else if result.is_unproven() {
                add_unproven(&mut diff, level, &result);
            }
        }
    }
    Ok(diff)
}

/// The levels that some cause reaches.
fn find_affected<'a>(pairs: &[Pair<'a>], causes: &mut Causes<'_>, options: &Options) -> Vec<Affected<'a>> {
    let mut affected = Vec::new();
    let mut suspects = Vec::new();
    for (index, &levels) in pairs.iter().enumerate() {
        let mut level = Affected { levels, causes: Vec::new(), reaches: Vec::new() };
        let (found, suspect) = causes.of(levels);
        level.add(found);
        affected.push(level);
        if let Some(suspect) = suspect {
            suspects.push((index, suspect));
        }
    }

    let reload = |(index, suspect): &(usize, Suspect<'_>)| {
        reload::unexplained(suspect.levels, &affected[*index].reaches, options)
    };
    let mut reloaded = Vec::new();
    parallel::map(options.threads(), &suspects, reload, |unexplained| {
        reloaded.push(unexplained);
        ControlFlow::Continue(())
    });
    for ((index, suspect), unexplained) in suspects.iter().zip(reloaded) {
        let found = causes.blame(suspect, &affected[*index].causes, &unexplained);
        affected[*index].add(found);
    }
    affected.retain(|level| !level.causes.is_empty());
    affected
}

impl Affected<'_> {
    fn add(&mut self, found: Vec<(usize, Reach)>) {
        for (cause, reach) in found {
            self.causes.push(cause);
            self.reaches.push(reach);
        }
    }

    /// The causes that reach one of its results. Each is given once, though it may reach the result in several ways.
    fn causes_of(&self, result: &Moved) -> BTreeSet<usize> {
        let mut causes = BTreeSet::new();
        let Some(row) = result.row() else { return causes };
        for (&cause, reach) in self.causes.iter().zip(&self.reaches) {
            if reach.covers(row.mode.as_deref(), row.hero.as_deref()) {
                causes.insert(cause);
            }
        }
        causes
    }
}

/// For each of the levels, the results that its causes reach in one version. `side` is [`OLD`] or [`NEW`].
fn solve(batch: Batch<'_>, places: &Places, affected: &[Affected<'_>], side: usize) -> Vec<Vec<MapResult>> {
    let present: Vec<(usize, &LevelVersion<'_>)> =
        affected.iter().enumerate().filter_map(|(index, level)| Some((index, level.levels[side]?))).collect();
    let lot = |number: usize| {
        let (index, level) = present[number];
        Lot { file: level.file, levels: Ok(vec![level.definition.clone()]), reaches: &affected[index].reaches }
    };
    let mut results = vec![Vec::new(); affected.len()];
    let digest = |solved: Solved| (solved.id, solved.checked);
    batch.run_lots(places, present.len(), lot, digest, |(id, checked)| {
        let (index, _) = present[id.file];
        results[index].extend(checked.into_iter().map(|checked| MapResult { map: id.map, checked }));
        ControlFlow::Continue(())
    });
    results
}

/// Lists a result of `level` under each cause that reaches it.
fn add_moved(diff: &mut Diff, level: &Affected<'_>, moved: Arc<Moved>) {
    for cause in level.causes_of(&moved) {
        diff.causes[cause].rows.push(moved.clone());
    }
    if moved.new.is_some() {
        diff.unchanged = diff.unchanged.saturating_sub(1);
    }
    diff.moved.push(moved);
}

/// Counts a result of `level` that shows no difference, but may have moved all the same.
fn add_unproven(diff: &mut Diff, level: &Affected<'_>, result: &Moved) {
    for cause in level.causes_of(result) {
        diff.causes[cause].unproven += 1;
    }
    diff.unchanged = diff.unchanged.saturating_sub(1);
    diff.unproven += 1;
}
