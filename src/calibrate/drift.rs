//! Comparing results with a stored report, a file at a time.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::path::Path;

use super::check::{Change, Checked, Failure, Finding, Note, Remedy, Verdict};
use super::identity::{loose, pair};
use super::noise::{Estimate, may_be_same_rank};
use crate::level::Measure;
use crate::load::project::Project;
use crate::load::project::baseline::{self, Figure, Stored};
use crate::result::columns::{Role, with_role};
use crate::result::row::{Row, Status};
use crate::support::error::{Error, Result};
use crate::support::numbers::{decimal, fraction};

/// A stored report, and how far numbers may stray from it.
pub struct Baseline<'a> {
    pub path: &'a Path,
    rows: Vec<Stored>,
    /// The places of the rows that no result has matched yet, by their file.
    unmatched: HashMap<String, Vec<usize>>,
    has_matched: bool,
    /// Relative to the stored number.
    tolerance: f64,
}

impl<'a> Baseline<'a> {
    /// Reads the report of the levels in `project`.
    pub fn read(path: &'a Path, tolerance: f64, project: &Project) -> Result<Self> {
        if !(tolerance.is_finite() && tolerance >= 0.0) {
            return Err(Error::usage(format!("{tolerance} is not a tolerance")).fix("write 5% as 0.05"));
        }
        let rows = baseline::read(path, project.path().is_none().then_some(&project.root))?;
        let mut unmatched: HashMap<String, Vec<usize>> = HashMap::new();
        for (at, row) in rows.iter().enumerate() {
            unmatched.entry(loose(&row.identity.file)).or_default().push(at);
        }
        Ok(Self { path, rows, unmatched, has_matched: false, tolerance })
    }

    /// The stored row for each of `rows`, which are all of one file's.
    pub fn take(&mut self, rows: &[&Row]) -> Vec<Option<usize>> {
        let Some(waiting) = rows.first().and_then(|row| self.unmatched.get_mut(&loose(&row.file))) else {
            return vec![None; rows.len()];
        };
        let pairs = pair(rows, &waiting.iter().map(|&at| &self.rows[at].identity).collect::<Vec<_>>());
        let mut left: Vec<Option<usize>> = waiting.drain(..).map(Some).collect();
        let found: Vec<Option<usize>> = pairs.into_iter().map(|place| left[place?].take()).collect();
        // The rows of a broken file are not gone, only unknown.
        if rows.iter().all(|row| row.error.is_none()) {
            waiting.extend(left.into_iter().flatten());
        }
        self.has_matched |= found.iter().any(Option::is_some);
        found
    }

    /// Adds what has changed to `rows`, which are all of one file's.
    pub fn compare(&mut self, rows: &mut [Checked]) {
        let found = self.take(&rows.iter().map(|checked| &checked.row).collect::<Vec<_>>());
        for (checked, found) in rows.iter_mut().zip(found).filter(|(checked, _)| checked.row.error.is_none()) {
            match found {
                Some(index) => self.compare_row(&self.rows[index], checked),
                None => checked.notes.push(Note::New),
            }
        }
    }

    /// The stored rows that no result has matched.
    pub fn unmatched(&self) -> Vec<&Row> {
        let mut places: Vec<usize> = self.unmatched.values().flatten().copied().collect();
        places.sort_unstable();
        places.into_iter().map(|at| &self.rows[at].identity).collect()
    }

    /// Fails if no result was compared at all.
    pub fn check_matched(&self) -> Result<()> {
        if self.has_matched {
            return Ok(());
        }
        let error = Error::invalid("the baseline matches none of these results, so nothing could be compared");
        Err(error.fix("use the difficulty.csv that `calibra report` wrote for these levels").in_file(self.path))
    }

    fn compare_row(&self, stored: &Stored, checked: &mut Checked) {
        let row = &checked.row;
        let computed = row.sense().map_or("", |sense| sense.sides(Measure::Required, Measure::Available).0.key());
        // How far a search came says more about the machine than about the level.
        let is_timing = |tolerance| !row.is_judged_by_chance() && may_be_alike(stored, computed, row, tolerance);
        let is_status_alike = |tolerance| is_timing(tolerance) || is_noise(stored, "status", row, tolerance);
        let mut changes = Vec::new();
        if stored.status != row.status.as_str() && !is_status_alike(0.0) {
            changes.extend(with_role(Role::Status).map(|column| Change { column, old: stored.status.clone() }));
        }
        let mut is_tolerated = changes.is_empty() || is_status_alike(self.tolerance);
        for (column, old) in with_role(Role::Figure).zip(&stored.figures) {
            let Some(old) = old else { continue };
            let is_within = |tolerance| {
                column.text(row).is_some_and(|new| is_near(old, &new, tolerance))
                    || (column.key == computed && is_timing(tolerance))
                    || is_noise(stored, column.key, row, tolerance)
            };
            if !is_within(0.0) {
                changes.push(Change { column, old: old.text.clone() });
                is_tolerated &= is_within(self.tolerance);
            }
        }
        if !is_tolerated {
            let place = checked.place.clone();
            checked.failures.push(Failure { finding: Finding::Drift(changes), remedy: Remedy::NewBaseline, place });
            checked.verdict = Some(Verdict::Failed);
        } else if !changes.is_empty() {
            checked.notes.push(Note::Tolerated(changes));
        }
    }
}

fn figure<'a>(stored: &'a Stored, key: &str) -> Option<&'a Figure> {
    let (_, figure) = with_role(Role::Figure).zip(&stored.figures).find(|(column, _)| column.key == key)?;
    figure.as_ref()
}

/// Whether sampling can explain a difference in the column with this `key`.
fn is_noise(stored: &Stored, key: &str, row: &Row, tolerance: f64) -> bool {
    let (Some(old), Some(new)) = (figure(stored, Measure::WinChance.key()), Estimate::of_win(row)) else {
        return false;
    };
    let old = Estimate { chance: old.value, margin: stored.margin.as_ref().map(|margin| margin.value) };
    match key {
        "status" | "win_chance" => old.may_be(new, old.chance * tolerance),
        "required" if old.margin.or(new.margin).is_some() => {
            may_be_same_rank(figure(stored, key).and_then(|rank| rank.whole), row.required)
        }
        _ => false,
    }
}

/// Whether one of the two is unproven, and their intervals meet. `computed` is the column that they are of.
fn may_be_alike(stored: &Stored, computed: &str, row: &Row, tolerance: f64) -> bool {
    let was_unproven = [Status::Bounded, Status::Unknown].iter().any(|status| status.as_str() == stored.status);
    let value = figure(stored, computed);
    let mut old_bound = stored.bound.as_ref().map(|figure| figure.value);
    if stored.status == Status::Bounded.as_str() && computed == "available" {
        old_bound.get_or_insert(f64::INFINITY);
    }
    let old = interval(value.map(|figure| figure.value), old_bound);
    let new = interval(row.computed().map(|value| value as f64), row.far_end().map(|bound| bound as f64));
    (was_unproven || row.is_unproven())
        && stored.status != Status::Error.as_str()
        && *new.start() <= old.end() * (1.0 + tolerance)
        && *new.end() >= old.start() * (1.0 - tolerance.min(0.999))
}

/// Where the optimum lies. With no play known it may be infinite, which is what `impossible` comes to.
fn interval(value: Option<f64>, bound: Option<f64>) -> RangeInclusive<f64> {
    let value = value.unwrap_or(f64::INFINITY);
    value.min(bound.unwrap_or(value))..=value.max(bound.unwrap_or(value))
}

/// Whether `new`, as the CSV would show it, is within `tolerance` of what the baseline shows.
fn is_near(old: &Figure, new: &str, tolerance: f64) -> bool {
    if old.text == new {
        return true;
    }
    if let (Some(old), Ok(new)) = (old.whole, new.parse::<i64>()) {
        return fraction(new.saturating_sub(old).saturating_abs(), 1)
            <= fraction(old.saturating_abs(), 1) * decimal(tolerance);
    }
    // A spreadsheet never rounds a chance to 0, so that stands for no chance at all.
    let rounding = if old.value == 0.0 { 0.0 } else { old.step * 0.501 };
    new.parse().is_ok_and(|new: f64| (new - old.value).abs() <= old.value.abs() * tolerance + rounding)
}
