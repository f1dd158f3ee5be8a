//! What a comparison gives: its causes, and the results that have moved.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use crate::calibrate::check::{Checked, Verdict};
use crate::calibrate::noise::{Estimate, may_be_same_rank};
use crate::result::columns::{COLUMNS, Column, Role};
use crate::result::outcome::SoftLock;
use crate::result::row::Row;
use crate::support::error::Error;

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
    /// How many results a cause reaches that show no difference, but are not proven or lack a number. They may have
    /// moved, so they do not count as unchanged.
    pub unproven: usize,
}

/// One thing that was changed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Cause {
    /// A key such as `things.goblin.damage`. Where something came, went or was renamed, it is `level`, `input`, `name`
    /// or `file`. Anything else is told in a few words, such as `the map`.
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
    /// How many of the [`Diff::unproven`] results it can reach.
    pub unproven: usize,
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
        let differs = |column: &Column| cell(self.old.as_ref(), column) != cell(self.new.as_ref(), column);
        COLUMNS.iter().filter(move |column| is_compared(column) && differs(column) && !self.is_noise(column))
    }

    /// Whether sampling can explain a difference in this column of a battle.
    fn is_noise(&self, column: &Column) -> bool {
        let (Some(old), Some(new)) = (self.old.as_ref().map(Judged::row), self.new.as_ref().map(Judged::row)) else {
            return false;
        };
        let meet =
            |of: fn(&Row) -> Option<Estimate>| of(old).zip(of(new)).is_some_and(|(old, new)| old.may_be(new, 0.0));
        match column.key {
            _ if !new.is_judged_by_chance() => false,
            "status" | "win_chance" => meet(Estimate::of_win),
            "novice_chance" => meet(Estimate::of_novice),
            "required" => old.margin.or(new.margin).is_some() && may_be_same_rank(old.required, new.required),
            // Sampled rounds have no margin to go by.
            "rounds" => old.novice_margin.or(new.novice_margin).is_some(),
            _ => false,
        }
    }

    /// The old verdict and the new.
    pub(crate) fn verdicts(&self) -> [Option<Verdict>; 2] {
        [self.old.as_ref().and_then(Judged::verdict), self.new.as_ref().and_then(Judged::verdict)]
    }

    /// The new version's row, or the old one if the result is gone.
    pub(super) fn row(&self) -> Option<&Row> {
        self.new.as_ref().or(self.old.as_ref()).map(Judged::row)
    }

    /// Another verdict always counts, even where time decided it, since a check would give it too.
    pub(super) fn differs(&self) -> bool {
        let [old, new] = self.verdicts();
        old != new || self.columns().any(|column| !self.is_timing(column))
    }

    /// Whether time that ran out in one version can explain a difference in this column.
    fn is_timing(&self, column: &Column) -> bool {
        let (Some(old), Some(new)) = (&self.old, &self.new) else { return false };
        is_cut_short(old.row(), new.row(), column) || is_cut_short(new.row(), old.row(), column)
    }

    /// Whether a figure of either version is not proven, or was left out.
    pub(super) fn is_unproven(&self) -> bool {
        let mut rows = self.old.iter().chain(&self.new).map(Judged::row);
        rows.any(|row| {
            let is_undecided = row.soft_lock.as_deref() == Some(SoftLock::Unknown.as_str());
            row.is_unproven() || row.is_chance_of_one_play() || is_undecided || !row.missing.is_empty()
        })
    }
}

/// Whether `row` may have had the value of the `other` in this column, with more time.
fn is_cut_short(row: &Row, other: &Row, column: &Column) -> bool {
    if other.error.is_some() {
        return false;
    }
    let is_computed = row.sense().is_some_and(|sense| sense.sides("required", "available").0 == column.key);
    if (is_computed || column.role == Role::Status) && row.is_unproven() && !other.is_unproven() {
        return match (row.interval(), other.interval()) {
            (Some((low, high)), Some((proven, _))) => (low..=high).contains(&proven),
            _ => true,
        };
    }
    !row.missing.is_empty() && column.text(row).is_none()
}

fn is_compared(column: &Column) -> bool {
    matches!(column.role, Role::Status | Role::Figure) || matches!(column.key, "novice_chance" | "rounds")
}

fn cell<'a>(result: Option<&'a Judged>, column: &Column) -> Option<Cow<'a, str>> {
    column.text(result?.row())
}

/// A result of one version of a level.
#[derive(Clone)]
pub struct MapResult {
    /// The index of its map. Only an LDtk project has more than one.
    pub map: usize,
    pub checked: Checked,
}

/// What an old result and a new one have in common if they are the same result.
#[derive(PartialEq, Eq, Hash)]
struct Identity {
    map: MapIdentity,
    mode: Option<String>,
    hero: Option<String>,
    horizon: Option<u32>,
}

/// A map goes by its name if both versions have that name, and otherwise by its index.
#[derive(PartialEq, Eq, Hash)]
enum MapIdentity {
    Name(String),
    Index(usize),
}

impl MapResult {
    fn identity(&self, kept_names: &HashSet<String>) -> Identity {
        let row = &self.checked.row;
        let map = if kept_names.contains(&row.level) {
            MapIdentity::Name(row.level.clone())
        } else {
            MapIdentity::Index(self.map)
        };
        Identity { map, mode: row.mode.clone(), hero: row.hero.clone(), horizon: row.horizon }
    }
}

/// Each result of one level in both versions, whether or not they differ. Those that are gone come last.
pub fn pair_results(before: Vec<MapResult>, after: Vec<MapResult>) -> Vec<Moved> {
    let kept_names = &names(&before) & &names(&after);
    let mut indexes = HashMap::new();
    let mut unpaired = Vec::new();
    for (index, result) in before.into_iter().enumerate() {
        indexes.insert(result.identity(&kept_names), index);
        unpaired.push(Some(Judged(result.checked)));
    }
    let mut pairs = Vec::new();
    for result in after {
        let old = indexes.get(&result.identity(&kept_names)).and_then(|&index| unpaired[index].take());
        pairs.push(Moved { old, new: Some(Judged(result.checked)) });
    }
    for old in unpaired.into_iter().flatten() {
        pairs.push(Moved { old: Some(old), new: None });
    }
    pairs
}

fn names(results: &[MapResult]) -> HashSet<String> {
    results.iter().map(|result| result.checked.row.level.clone()).collect()
}
