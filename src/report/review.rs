//! The words that all formats of a diff share, and the order in which they tell of its changes.

use std::cmp::Reverse;
use std::sync::Arc;

use indexmap::IndexMap;

use super::findings::cause;
use crate::calibrate::check::Verdict;
use crate::rebalance::diff::{Cause, Diff, Judged, Moved};
use crate::result::columns::Column;
use crate::result::row::Row;
use crate::support::words::{count, list};

/// Causes that have moved the same results.
pub struct Section<'a> {
    pub causes: Vec<&'a Cause>,
    /// Those that now fail first.
    pub rows: Vec<&'a Moved>,
}

/// The sections that break the most results come first. Causes that have moved nothing come last, in up to two
/// sections: those that reach an unproven result, and those that are without effect.
pub fn sections(diff: &Diff) -> Vec<Section<'_>> {
    let mut groups: IndexMap<(Vec<*const Moved>, bool), Vec<&Cause>> = IndexMap::new();
    for cause in &diff.causes {
        let rows: Vec<*const Moved> = cause.rows.iter().map(Arc::as_ptr).collect();
        groups.entry((rows, is_effect_unknown(cause))).or_default().push(cause);
    }
    let mut sections = Vec::new();
    for causes in groups.into_values() {
        let mut rows: Vec<&Moved> = causes[0].rows.iter().map(Arc::as_ref).collect();
        rows.sort_by_key(|moved| !is_broken_by(moved));
        sections.push(Section { causes, rows });
    }
    sections.sort_by_key(|section| {
        let broken = section.rows.iter().filter(|moved| is_broken_by(moved)).count();
        Reverse((broken, section.rows.len(), is_effect_unknown(section.causes[0])))
    });
    sections
}

/// Whether a cause has moved nothing that can be seen, but reaches a result that is not proven.
fn is_effect_unknown(cause: &Cause) -> bool {
    cause.rows.is_empty() && cause.unproven > 0
}

/// The heading for the `causes` of a section that has no rows.
pub fn heading_without_rows(causes: &[&Cause]) -> &'static str {
    if causes.iter().any(|cause| is_effect_unknown(cause)) {
        "No effect was found, but that is not proven"
    } else {
        "Without effect on any result"
    }
}

/// Whether the result fails, and did not.
pub fn is_broken_by(moved: &Moved) -> bool {
    moved.new.as_ref().is_some_and(Judged::fails) && !moved.old.as_ref().is_some_and(Judged::fails)
}

/// Whether the result failed, and is still there but no longer fails.
fn is_mended_by(moved: &Moved) -> bool {
    moved.old.as_ref().is_some_and(Judged::fails) && moved.new.as_ref().is_some_and(|new| !new.fails())
}

pub fn headline(diff: &Diff) -> String {
    if diff.causes.is_empty() {
        let is_all_known = diff.errors.is_empty() && diff.not_compared.is_empty();
        return format!(
            "Nothing has changed{}: {}.",
            if is_all_known { "" } else { " in what could be compared" },
            count(diff.unchanged, "result is as it was", "results are as they were")
        );
    }
    let broken = diff.moved.iter().filter(|moved| is_broken_by(moved)).count();
    let mended = diff.moved.iter().filter(|moved| is_mended_by(moved)).count();
    let mut parts = vec![format!("{} moved", count(diff.moved.len(), "result", "results"))];
    if broken > 0 {
        parts.push(count(broken, "now fails", "now fail"));
    }
    if mended > 0 {
        parts.push(count(mended, "no longer fails", "no longer fail"));
    }
    parts.push(format!("{} unchanged", diff.unchanged));
    if diff.unproven > 0 {
        parts.push(format!("{} not proven either way", diff.unproven));
    }
    format!("{}: {}.", count(diff.causes.len(), "change", "changes"), parts.join(", "))
}

/// The sentence that names the files that were not compared, if there are any. Their names are put through `show`.
pub fn not_compared(diff: &Diff, show: impl Fn(&str) -> String) -> Option<String> {
    if diff.not_compared.is_empty() {
        return None;
    }
    let names = list(diff.not_compared.iter().map(|name| show(name)));
    Some(format!("Not compared, since Git holds no earlier version: {names}."))
}

/// What happened to a cause's key, with each of the designer's texts put through `show`.
pub fn change(cause: &Cause, show: impl Fn(&str) -> String) -> String {
    let what = match (&cause.old, &cause.new) {
        (Some(old), Some(new)) => format!("{} → {}", show(old), show(new)),
        (None, Some(new)) => format!("added: {}", show(new)),
        (Some(old), None) => format!("removed: {}", show(old)),
        (None, None) => "changed".to_owned(),
    };
    let level = cause.level.as_ref().map(|level| format!("{}: ", show(level))).unwrap_or_default();
    let line = cause.line.map(|line| format!(":{line}")).unwrap_or_default();
    format!("{level}{} {what}, in {}{line}", show(&cause.key), show(&cause.file))
}

/// A result's name, its numbers and its verdict.
pub fn cells(moved: &Moved) -> [String; 3] {
    let old = moved.old.as_ref().map(Judged::row);
    let new = moved.new.as_ref().map(Judged::row);
    let mut figures = Vec::new();
    for column in moved.columns() {
        match (old, new) {
            (Some(old), Some(new)) => figures.push(changed_figure(column, old, new)),
            (Some(only), None) | (None, Some(only)) => figures.extend(lone_figure(column, only)),
            (None, None) => {}
        }
    }
    // A number that is not proven must not pass for one that is.
    if new.is_some_and(Row::is_unproven) && moved.columns().all(|column| column.key != "status") {
        figures.push("not proven".to_owned());
    }
    [new.or(old).map(Row::label).unwrap_or_default(), figures.join(", "), verdict_change(moved)]
}

fn changed_figure(column: &Column, old: &Row, new: &Row) -> String {
    // A change that rounding would hide is shown with all its digits.
    let is_hidden = column.shown(old) == column.shown(new);
    let value = |row: &Row| {
        let value = if is_hidden { column.text(row).map(String::from) } else { column.shown(row) };
        value.unwrap_or_else(|| "none".to_owned())
    };
    format!("{} {} → {}", column.title(), value(old), value(new))
}

/// A figure of a result that is new or gone, unless it goes without saying.
fn lone_figure(column: &Column, row: &Row) -> Option<String> {
    let value = column.shown(row).unwrap_or_else(|| "none".to_owned());
    if column.key == "confidence" || value == "optimal" {
        return None;
    }
    Some(format!("{} {value}", column.title()))
}

fn verdict_change(moved: &Moved) -> String {
    if moved.new.is_none() {
        return "gone".to_owned();
    }
    let [before, after] = moved.verdicts().map(|verdict| verdict.map_or("", word));
    if moved.old.is_none() {
        return if after.is_empty() { "new".to_owned() } else { format!("new, {after}") };
    }
    if before == after || before.is_empty() { after.to_owned() } else { format!("{before} → {after}") }
}

/// Why the result fails now, if it does.
pub fn reason(moved: &Moved) -> Option<String> {
    let Judged(checked) = moved.new.as_ref()?;
    match checked.failures.first() {
        Some(failure) => Some(cause(&checked.row, &failure.finding)),
        None if checked.row.error.is_some() => checked.row.message.clone(),
        None => None,
    }
}

fn word(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Passed => "passes",
        Verdict::Failed => "fails",
        Verdict::Unchecked => "unchecked",
        Verdict::Broken => "cannot be read",
    }
}
