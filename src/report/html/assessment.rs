//! What the page makes of a row: how it stands, why, and what would fix it.

use super::wording::value_of;
use crate::calibrate::check::{Checked, Failure, Finding, Verdict};
use crate::calibrate::settled::Settled;
use crate::level::{Interval, Measure};
use crate::report::{findings, lints};
use crate::result::outcome::Sense;
use crate::result::row::Row;
use crate::support::lint::{Lint, Severity};
use crate::support::numbers::{Fraction, approximate};
use crate::support::words::percent;

/// Why a result needs attention. The worst comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Concern {
    Broken,
    Unwinnable,
    Unmet,
    Unproven,
}

impl Concern {
    pub const ALL: [Self; 4] = [Self::Broken, Self::Unwinnable, Self::Unmet, Self::Unproven];

    pub fn title(self) -> &'static str {
        match self {
            Self::Broken => "did not load",
            Self::Unwinnable => "cannot be won",
            Self::Unmet => "off target",
            Self::Unproven => "unproven",
        }
    }

    pub fn class(self) -> &'static str {
        if self == Self::Unproven { "warn" } else { "bad" }
    }
}

/// Why a result needs no attention.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pass {
    OnTarget,
    NoRange,
    Unchecked,
    ShorterHorizon,
}

impl Pass {
    pub const ALL: [Self; 4] = [Self::OnTarget, Self::NoRange, Self::Unchecked, Self::ShorterHorizon];

    fn of(checked: &Checked, has_range: bool) -> Self {
        match checked.verdict {
            None => Self::ShorterHorizon,
            Some(Verdict::Unchecked) => Self::Unchecked,
            _ if has_range => Self::OnTarget,
            _ => Self::NoRange,
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::OnTarget => "on target",
            Self::NoRange => "winnable, no range",
            Self::Unchecked => "unchecked",
            Self::ShorterHorizon => "shorter horizon",
        }
    }
}

#[derive(Clone)]
pub struct Assessment {
    pub row: Row,
    /// The line of its first failure.
    pub line: Option<usize>,
    pub fails: bool,
    pub concern: Option<Concern>,
    /// It counts only where there is no concern.
    pub pass: Pass,
    /// Why it is a concern. It may have backquotes, and so may the remedy.
    pub reason: String,
    pub remedy: Option<String>,
}

impl Assessment {
    pub fn new(settled: Settled, has_range: bool) -> Self {
        let Checked { row, failures, .. } = &settled.checked;
        let (concern, remedy) = concern_and_remedy(&settled);
        Self {
            line: failures.first().and_then(|failure| failure.place.line),
            fails: !failures.is_empty(),
            concern,
            pass: Pass::of(&settled.checked, has_range),
            reason: if row.error.is_some() {
                row.message.clone().unwrap_or_default()
            } else {
                reason(&settled, concern)
            },
            remedy,
            row: settled.checked.row,
        }
    }
}

/// Each failure, with the concern that it is.
fn failures(settled: &Settled) -> impl Iterator<Item = (&Failure, Concern)> {
    settled.checked.failures.iter().zip(&settled.are_certain).map(|(failure, &is_certain)| match failure.finding {
        _ if !is_certain => (failure, Concern::Unproven),
        Finding::NoWin | Finding::Unwinnable { .. } => (failure, Concern::Unwinnable),
        _ => (failure, Concern::Unmet),
    })
}

/// The result's worst concern, and what to do about that.
fn concern_and_remedy(settled: &Settled) -> (Option<Concern>, Option<String>) {
    let row = &settled.checked.row;
    if row.error.is_some() {
        return (Some(Concern::Broken), None);
    }
    match failures(settled).min_by_key(|&(_, concern)| concern) {
        Some((failure, concern)) => (Some(concern), Some(findings::remedy(row, failure))),
        None if row.is_unproven() => {
            (Some(Concern::Unproven), lints::unproven(row).and_then(|lint| lint.remedy().map(String::from)))
        }
        None => (None, None),
    }
}

/// All that is wrong with a result that has loaded.
fn reason(settled: &Settled, worst: Option<Concern>) -> String {
    let Checked { row, policy, .. } = &settled.checked;
    let mut causes = Vec::new();
    // The words for a grid's target that may be out of reach give the interval already.
    let misses_target = row.horizon.is_some()
        && failures(settled).any(|(failure, _)| matches!(failure.finding, Finding::Unwinnable { .. }));
    if worst == Some(Concern::Unproven) && !misses_target {
        causes.extend(interval(row));
    }
    for (failure, concern) in failures(settled) {
        causes.push(cause(row, &failure.finding, concern));
    }
    if row.is_unproven() && policy.get(Lint::Unproven) == Severity::Deny {
        causes.push("the lint `unproven` is denied".to_owned());
    }
    causes.join("; ")
}

/// Where the optimum lies, if only that is known.
fn interval(row: &Row) -> Option<String> {
    let best = row.computed()?;
    if row.lacks_bound() {
        return Some(format!("the search found no proof and no bound: the optimum is at least {best}"));
    }
    let bound = row.bound?;
    if best == bound {
        return None;
    }
    let why = if row.rests_on_one_play() { "the level is too large for a proof" } else { "the search found no proof" };
    Some(format!("{why}: the optimum lies between {} and {}", best.min(bound), best.max(bound)))
}

/// The first thing that a check has found wrong with a result, in the page's words.
#[cfg(feature = "cli")]
pub fn first_cause(checked: &Checked) -> Option<String> {
    Some(cause(&checked.row, &checked.failures.first()?.finding, Concern::Unmet))
}

fn cause(row: &Row, finding: &Finding, concern: Concern) -> String {
    let needs_least = row.sense() == Some(Sense::Least);
    let is_under_bound = concern == Concern::Unwinnable && row.is_unproven() && needs_least;
    match finding {
        Finding::Outside { measure, range, is_curve } => outside(row, *measure, range, *is_curve),
        Finding::NoWin | Finding::Unwinnable { luckiest: None } if is_under_bound => format!(
            "it cannot be won: it grants {} {}, and every path needs at least {}",
            row.available.unwrap_or_default(),
            row.unit.as_deref().unwrap_or_default(),
            row.bound.unwrap_or_default()
        ),
        _ => findings::cause(row, finding),
    }
}

/// A measure that is outside its range. Chances are percentages, and no end has more decimals than the measure.
fn outside(row: &Row, measure: Measure, range: &Interval, is_curve: bool) -> String {
    let name = match measure {
        Measure::Difficulty => "the difficulty",
        Measure::WinChance => "the win chance",
        Measure::NoviceChance => "a novice's chance",
        Measure::Required => "what is required",
        Measure::Available => "what is available",
        Measure::Earliest => "the earliest finish",
        Measure::Rounds => "the number of rounds",
    };
    let as_percentage = if measure.is_chance() { value_of(measure.key(), row) } else { None };
    let found = as_percentage.unwrap_or_else(|| findings::found(row, measure));
    let end = |end: &Fraction| match measure {
        Measure::WinChance | Measure::NoviceChance => percent(approximate(end)),
        _ if end.is_integer() && approximate(end) > 0.0 => end.to_string(),
        _ => ((approximate(end).max(0.0) * 1e4).round() / 1e4).to_string(),
    };
    let wants = if is_curve { "the curve wants" } else { "expected" };
    format!("{name} is {found}, {wants} {} to {}", end(&range.low), end(&range.high))
}
