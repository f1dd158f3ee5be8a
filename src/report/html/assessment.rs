//! What the page makes of a row: how it stands, why, and what would fix it.

use super::numbers::value_of;
use crate::calibrate::Calibration;
use crate::calibrate::check::{Checked, Failure, Finding, Remedy, Verdict};
use crate::calibrate::settled::{is_settled, safe_grant};
use crate::fraction::{Fraction, approximate};
use crate::level::{Interval, Measure};
use crate::lint::{Lint, Severity};
use crate::outcome::Sense;
use crate::report::{findings, lints};
use crate::row::Row;
use crate::words::percent;

/// The worst first.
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

/// Where a result stands that is no concern.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    OnTarget,
    NoRange,
    Unchecked,
    ShorterHorizon,
}

impl Standing {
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
    pub standing: Standing,
    /// Why it is a concern. It may have backquotes, and so may the remedy.
    pub reason: String,
    pub remedy: Option<String>,
}

impl Assessment {
    /// `calibration` is missing where the level did not load.
    pub fn new(checked: &Checked, calibration: Option<&Calibration>, is_swept: bool) -> Self {
        let Checked { row, failures, .. } = checked;
        let mut assessment = Self {
            row: row.clone(),
            line: failures.first().and_then(|failure| failure.place.line),
            fails: !failures.is_empty(),
            concern: None,
            standing: Standing::of(checked, calibration.is_some_and(|it| it.expect.is_some())),
            reason: String::new(),
            remedy: None,
        };
        match calibration {
            Some(calibration) if row.error.is_none() => assessment.explain(checked, calibration, is_swept),
            _ => {
                assessment.concern = Some(Concern::Broken);
                assessment.reason = row.message.clone().unwrap_or_default();
            }
        }
        assessment
    }

    fn explain(&mut self, checked: &Checked, calibration: &Calibration, is_swept: bool) {
        let Checked { row, failures, policy, .. } = checked;
        let concerns: Vec<Concern> = failures.iter().map(|it| concern_of(calibration, row, &it.finding)).collect();
        let mut causes: Vec<String> =
            failures.iter().zip(&concerns).map(|(failure, &concern)| cause(row, &failure.finding, concern)).collect();
        if let Some((failure, &concern)) = failures.iter().zip(&concerns).min_by_key(|(_, concern)| **concern) {
            self.concern = Some(concern);
            self.remedy = Some(if failure.remedy == Remedy::MoreTime && concern != Concern::Unproven {
                remedy_without_proof(calibration, row, failure, is_swept)
            } else {
                findings::remedy(row, failure)
            });
        } else if row.is_unproven() {
            self.concern = Some(Concern::Unproven);
            self.remedy = lints::unproven(row).and_then(|lint| lint.remedy().map(String::from));
        }
        // The words for a target that may be out of reach give the interval already.
        let is_told =
            row.horizon.is_some() && failures.iter().any(|it| matches!(it.finding, Finding::Unwinnable { .. }));
        if self.concern == Some(Concern::Unproven) && !is_told {
            causes.splice(..0, interval(row));
        }
        if row.is_unproven() && policy.get(Lint::Unproven) == Severity::Deny {
            causes.push("the lint `unproven` is denied".to_owned());
        }
        self.reason = causes.join("; ");
    }
}

fn concern_of(calibration: &Calibration, row: &Row, finding: &Finding) -> Concern {
    match finding {
        _ if !is_settled(calibration, row, finding) => Concern::Unproven,
        Finding::NoWin | Finding::Unwinnable { .. } => Concern::Unwinnable,
        _ => Concern::Unmet,
    }
}

/// Where the optimum lies, if only that is known.
fn interval(row: &Row) -> Option<String> {
    let (best, bound) = row.computed().zip(row.bound)?;
    let why = if row.rests_on_one_play() { "the level is too large for a proof" } else { "the search found no proof" };
    (best != bound).then(|| format!("{why}: the optimum lies between {} and {}", best.min(bound), best.max(bound)))
}

fn cause(row: &Row, finding: &Finding, concern: Concern) -> String {
    let is_under_bound =
        concern == Concern::Unwinnable && row.is_unproven() && row.kind.is_some_and(|it| it.sense() == Sense::Least);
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

/// What to do about a failure that more time would not mend.
fn remedy_without_proof(calibration: &Calibration, row: &Row, failure: &Failure, is_swept: bool) -> String {
    let Some(grant) = safe_grant(calibration, row) else {
        return format!("no proof would help: change `{}`, the level, or what is expected of it", row.grant_key());
    };
    let remedy = if is_swept { Remedy::SweptGrant(grant) } else { Remedy::Grant(grant) };
    findings::remedy(row, &Failure { remedy, ..failure.clone() })
}
