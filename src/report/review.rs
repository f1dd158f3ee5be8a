//! A diff in the words that its formats share: what matters most comes first.

use std::cmp::Reverse;
use std::sync::Arc;

use indexmap::IndexMap;

use super::findings::cause;
use crate::calibrate::check::Verdict;
use crate::columns::Column;
use crate::rebalance::diff::{Cause, Diff, Judged, Moved};
use crate::words::{count, list};

/// Causes that have moved the same results.
pub struct Section<'a> {
    pub causes: Vec<&'a Cause>,
    /// Those that now fail first.
    pub rows: Vec<&'a Moved>,
}

/// The last may be of the causes that have moved nothing.
pub fn sections(diff: &Diff) -> Vec<Section<'_>> {
    let mut groups: IndexMap<Vec<*const Moved>, Vec<&Cause>> = IndexMap::new();
    diff.causes
        .iter()
        .for_each(|cause| groups.entry(cause.rows.iter().map(Arc::as_ptr).collect()).or_default().push(cause));
    let mut sections = Vec::new();
    for causes in groups.into_values() {
        let mut rows: Vec<&Moved> = causes[0].rows.iter().map(Arc::as_ref).collect();
        rows.sort_by_key(|moved| !is_broken_by(moved));
        sections.push(Section { causes, rows });
    }
    sections.sort_by_key(|it| Reverse((it.rows.iter().filter(|moved| is_broken_by(moved)).count(), it.rows.len())));
    sections
}

fn fails(moved: &Moved) -> [bool; 2] {
    [&moved.old, &moved.new].map(|side| side.as_ref().is_some_and(Judged::fails))
}

/// Whether the result fails, and did not.
pub fn is_broken_by(moved: &Moved) -> bool {
    fails(moved) == [false, true]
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
    let mended = diff.moved.iter().filter(|moved| moved.new.is_some() && fails(moved) == [true, false]).count();
    let verdicts = [(broken, "now fails", "now fail"), (mended, "no longer fails", "no longer fail")];
    let verdicts =
        verdicts.into_iter().filter(|it| it.0 > 0).map(|(number, one, many)| format!(", {}", count(number, one, many)));
    format!(
        "{}: {} moved{}, {} unchanged.",
        count(diff.causes.len(), "change", "changes"),
        count(diff.moved.len(), "result", "results"),
        verdicts.collect::<String>(),
        diff.unchanged
    )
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
    let [old, new] = [&moved.old, &moved.new].map(|side| side.as_ref().map(Judged::row));
    let figure = |column: &Column| {
        let [mut before, mut after] = [old, new].map(|row| column.shown(row?));
        if before == after {
            [before, after] = [old, new].map(|row| Some(column.text(row?)?.into_owned()));
        }
        let [before, after] = [before, after].map(|value| value.unwrap_or_else(|| "none".to_owned()));
        match (old, new) {
            (Some(_), Some(_)) => Some(format!("{} {before} → {after}", column.title())),
            _ if column.key == "confidence" || [&before, &after].iter().any(|value| *value == "optimal") => None,
            _ => Some(format!("{} {}", column.title(), if new.is_some() { after } else { before })),
        }
    };
    let mut figures: Vec<String> = moved.columns().filter_map(figure).collect();
    // A number that is not proven must not pass for one that is.
    let is_told = moved.columns().any(|column| column.key == "status");
    figures.extend(new.filter(|row| row.is_unproven() && !is_told).map(|_| "not proven".to_owned()));
    let verdict = match (moved.verdicts().map(|verdict| verdict.map_or("", word)), old, new) {
        (_, _, None) => "gone".to_owned(),
        ([_, ""], None, _) => "new".to_owned(),
        ([_, after], None, _) => format!("new, {after}"),
        ([before, after], ..) if before == after || before.is_empty() => after.to_owned(),
        ([before, after], ..) => format!("{before} → {after}"),
    };
    [new.or(old).map(crate::row::Row::label).unwrap_or_default(), figures.join(", "), verdict]
}

/// Why the result fails now, if it does.
pub fn reason(moved: &Moved) -> Option<String> {
    let Judged(checked) = moved.new.as_ref()?;
    let failure = checked.failures.first().map(|failure| cause(&checked.row, &failure.finding));
    failure.or_else(|| checked.row.error.as_ref().and(checked.row.message.clone()))
}

fn word(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Passed => "passes",
        Verdict::Failed => "fails",
        Verdict::Unchecked => "unchecked",
        Verdict::Broken => "cannot be read",
    }
}
