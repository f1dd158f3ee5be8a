//! Comparing results with a stored report.

use std::collections::{HashMap, HashSet, VecDeque};
use std::path::Path;

use super::check::{Checked, Gate, Verdict};
use super::row::Row;
use crate::error::{Error, ErrorKind, Result};
use crate::fraction::{decimal, fraction};
use crate::load::Project;
use crate::load::baseline::{self, Figure, Stored};
use crate::words::{self, printable};

/// A stored report, and how far numbers may stray from it.
pub struct Baseline<'a> {
    path: &'a Path,
    rows: Vec<Stored>,
    /// Relative to the stored number.
    tolerance: f64,
}

/// A row's file, level, mode and variant, and its horizon.
type Identity = ([String; 4], Option<i64>);

/// Text as it comes back from a report: trimmed, and without the `'` that keeps it from running as a formula.
fn exact(text: &str) -> String {
    let is_guard = |rest: &&str| rest.starts_with(['\t', '\r']) || rest.trim_start().starts_with(['=', '+', '-', '@']);
    text.strip_prefix('\'').filter(is_guard).unwrap_or(text).trim().to_owned()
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
        Ok(Self { path, rows: baseline::read(path, project)?, tolerance })
    }

    /// Adds what has changed to `gate`. A stored row that was not solved is noted as gone if `was_asked_for`.
    pub fn compare(&self, gate: &mut Gate, was_asked_for: impl Fn(&Stored) -> bool) -> Result<()> {
        let mut matches: Vec<Option<usize>> = vec![None; gate.rows.len()];
        let mut unmatched: Vec<usize> = (0..self.rows.len()).collect();
        for spell in [exact, loose] {
            let mut waiting: HashMap<Identity, VecDeque<usize>> = HashMap::new();
            for &index in &unmatched {
                let Stored { file, level, mode, variant, horizon, .. } = &self.rows[index];
                waiting
                    .entry(([file, level, mode, variant].map(|text| spell(text)), *horizon))
                    .or_default()
                    .push_back(index);
            }
            for (Checked { row, .. }, found) in gate.rows.iter().zip(&mut matches).filter(|(_, found)| found.is_none())
            {
                let texts = [Some(&row.file), Some(&row.level), row.mode.as_ref(), row.variant.as_ref()];
                let identity = (texts.map(|text| spell(text.map_or("", String::as_str))), row.horizon.map(i64::from));
                *found = waiting.get_mut(&identity).and_then(VecDeque::pop_front);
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
        for (checked, found) in gate.rows.iter_mut().zip(matches).filter(|(checked, _)| checked.row.error.is_none()) {
            match found {
                Some(index) => self.compare_row(&self.rows[index], checked),
                None => checked.notes.push("new: it is not in the baseline".to_owned()),
            }
        }
        let broken: HashSet<&String> =
            gate.rows.iter().filter(|checked| checked.row.error.is_some()).map(|checked| &checked.row.file).collect();
        let gone = unmatched
            .iter()
            .map(|&index| &self.rows[index])
            .filter(|row| !broken.contains(&row.file) && was_asked_for(row));
        gate.gone = gone.map(label).collect();
        Ok(())
    }

    fn compare_row(&self, stored: &Stored, checked: &mut Checked) {
        let row = &checked.row;
        let mut changes = Vec::new();
        if stored.status != row.status.as_str() {
            changes.push((format!("status {} → {}", stored.status, row.status), false));
        }
        for (column, old, new) in [
            ("required", &stored.required, row.required.map(|number| number.to_string())),
            ("available", &stored.available, row.available.map(|number| number.to_string())),
            ("win_chance", &stored.win_chance, row.win_chance.map(words::chance)),
        ] {
            let is_within = |tolerance| match (old, &new) {
                (Some(old), Some(new)) => is_near(old, new, tolerance),
                _ => old.is_none() && new.is_none(),
            };
            if !is_within(0.0) {
                let (old, new) = (old.as_ref().map_or("empty", |old| &old.text), new.as_deref().unwrap_or("empty"));
                changes.push((format!("{column} {old} → {new}"), is_within(self.tolerance)));
            }
        }
        let is_tolerated = changes.iter().all(|(_, is_tolerated)| *is_tolerated);
        let changes = changes.into_iter().map(|(change, _)| change).collect::<Vec<_>>().join(", ");
        if !is_tolerated {
            let error =
                Error::new(ErrorKind::Drift, format!("changed from the baseline: {changes}")).about(row.label());
            checked.failures.push(
                error.fix("if that is meant, run `calibra report` and commit the result").at(checked.place.clone()),
            );
            checked.verdict = Some(Verdict::Failed);
        } else if !changes.is_empty() {
            checked.notes.push(format!("changed within the tolerance: {changes}"));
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

fn label(stored: &Stored) -> String {
    let given = |text: &str| (!text.is_empty()).then(|| exact(text));
    let horizon = stored.horizon.map(|minutes| minutes as u32);
    let row = Row {
        level: exact(&stored.level),
        mode: given(&stored.mode),
        variant: given(&stored.variant),
        horizon,
        ..Row::default()
    };
    format!("{} in {}", row.label(), exact(&stored.file))
}
