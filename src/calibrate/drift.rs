//! Comparing results with a stored report.

use std::collections::{HashMap, HashSet, VecDeque};
use std::path::Path;

use super::check::{Change, Checked, Failure, Finding, Note, Remedy, Verdict};
use crate::columns::{Role, with_role};
use crate::error::{Error, Result};
use crate::fraction::{decimal, fraction};
use crate::load::project::Project;
use crate::load::project::baseline::{self, Figure, Stored};
use crate::row::Row;
use crate::words::{printable, unguarded};

/// A stored report, and how far numbers may stray from it.
pub struct Baseline<'a> {
    path: &'a Path,
    rows: Vec<Stored>,
    /// Relative to the stored number.
    tolerance: f64,
}

fn exact(text: &str) -> String {
    unguarded(text).to_owned()
}

/// Text as it may come back from a spreadsheet, which turns `007` into `7` and `true` into `TRUE`.
fn loose(text: &str) -> String {
    let text = printable(text.trim_start_matches('\'').trim()).to_lowercase();
    text.replace(',', ".").parse::<f64>().map_or(text, |number| number.to_string())
}

impl<'a> Baseline<'a> {
    /// Reads the report of the levels in `project`.
    pub fn read(path: &'a Path, tolerance: f64, project: &Project) -> Result<Self> {
        if !(tolerance.is_finite() && tolerance >= 0.0) {
            return Err(Error::usage(format!("{tolerance} is not a tolerance")).fix("write 5% as 0.05"));
        }
        Ok(Self { path, rows: baseline::read(path, project.path().is_none().then_some(&project.root))?, tolerance })
    }

    /// Adds what has changed to `rows`, and gives the stored rows that are not among them.
    pub fn compare(&self, rows: &mut [Checked]) -> Result<Vec<Row>> {
        let mut matches: Vec<Option<usize>> = vec![None; rows.len()];
        let mut unmatched: Vec<usize> = (0..self.rows.len()).collect();
        for spell in [exact, loose] {
            let identity = |row: &Row| -> Vec<String> {
                with_role(Role::Identity).map(|column| spell(&column.text(row).unwrap_or_default())).collect()
            };
            let mut waiting: HashMap<_, VecDeque<usize>> = HashMap::new();
            for &index in &unmatched {
                waiting.entry(identity(&self.rows[index].identity)).or_default().push_back(index);
            }
            for (checked, found) in rows.iter().zip(&mut matches).filter(|(_, found)| found.is_none()) {
                *found = waiting.get_mut(&identity(&checked.row)).and_then(VecDeque::pop_front);
            }
            let taken: HashSet<usize> = matches.iter().flatten().copied().collect();
            unmatched.retain(|index| !taken.contains(index));
        }
        if unmatched.len() == self.rows.len() {
            let error = Error::invalid("the baseline matches none of these results, so nothing could be compared");
            return Err(error
                .fix("use the difficulty.csv that `calibra report` wrote for these levels")
                .in_file(self.path));
        }
        let mut broken = HashSet::new();
        for (checked, found) in rows.iter_mut().zip(matches) {
            match found {
                _ if checked.row.error.is_some() => _ = broken.insert(&checked.row.file),
                Some(index) => self.compare_row(&self.rows[index], checked),
                None => checked.notes.push(Note::New),
            }
        }
        let gone = unmatched.iter().map(|&index| self.rows[index].identity.clone());
        Ok(gone.filter(|row| !broken.contains(&row.file)).collect())
    }

    fn compare_row(&self, stored: &Stored, checked: &mut Checked) {
        let status = with_role(Role::Status).filter(|_| stored.status != checked.row.status.as_str());
        let mut changes: Vec<Change> =
            status.map(|column| Change { column, old: Some(stored.status.clone()) }).collect();
        let mut is_tolerated = changes.is_empty();
        for (column, old) in with_role(Role::Figure).zip(&stored.figures) {
            let is_within = |tolerance| match (old, column.text(&checked.row)) {
                (Some(old), Some(new)) => is_near(old, &new, tolerance),
                (old, new) => old.is_none() && new.is_none(),
            };
            if !is_within(0.0) {
                changes.push(Change { column, old: old.as_ref().map(|old| old.text.clone()) });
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

/// Whether `new`, as the CSV would show it, is within `tolerance` of what the baseline shows.
fn is_near(old: &Figure, new: &str, tolerance: f64) -> bool {
    if let (Some(old), Ok(new)) = (old.whole, new.parse::<i64>()) {
        return fraction(new.saturating_sub(old).saturating_abs(), 1) <= fraction(old.abs(), 1) * decimal(tolerance);
    }
    // A spreadsheet never rounds a chance to 0, so that stands for no chance at all.
    let rounding = if old.value == 0.0 { 0.0 } else { old.step * 0.501 };
    new.parse().is_ok_and(|new: f64| (new - old.value).abs() <= old.value.abs() * tolerance + rounding)
}
