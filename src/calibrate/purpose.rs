//! Checking or tuning a result. A mode without a grant of its own follows what is proposed for the level as written.

use super::calibration::Calibration;
use super::check::{Checked, Failure, Remedy, Verdict, judge};
use super::options::Goal;
use super::solved::Solved;
use super::standard::Standard;
use super::tune::{Decision, decide, with_grant};
use crate::error::Place;
use crate::level::Part;
use crate::lint::Policy;
use crate::row::Row;

/// The new grant of the level as written, if this result takes its grant from there. It is worked out on demand.
pub type Inherited<'a> = &'a dyn Fn() -> Option<i64>;

/// `fits_file` is whether a grant that fits this variant would also fit the level's file.
pub fn check(solved: &Solved, policy: Policy, fits_file: bool, inherited: Inherited<'_>) -> Vec<Checked> {
    let place = |mode: Option<&str>, part| {
        solved.written.as_ref().map_or_else(Place::default, |written| written.place(mode, part))
    };
    let mut rows: Vec<Checked> =
        solved.rows.iter().map(|row| Checked::new(row, place(None, Part::Name), policy)).collect();
    if let (Some(calibration), Some(Checked { row, verdict: verdict @ None, failures, .. })) =
        (&solved.calibration, rows.last_mut())
    {
        let (findings, remedy) = judge(calibration, row);
        let cures = |&grant: &i64| Standard::new(calibration, row).is_some_and(|standard| standard.passes(Some(grant)));
        let remedy = match remedy {
            Remedy::Grant(grant) if !fits_file => Remedy::SweptGrant(grant),
            Remedy::Grant(_) => inherited().filter(cures).map_or(remedy, Remedy::GrantAsWritten),
            _ => remedy,
        };
        let failure = |(finding, part)| Failure { finding, remedy, place: place(row.mode.as_deref(), part) };
        *failures = findings.into_iter().map(failure).collect();
        *verdict = Some(match failures[..] {
            [] if calibration.is_unchecked() => Verdict::Unchecked,
            [] => Verdict::Passed,
            _ => Verdict::Failed,
        });
    }
    rows
}

/// Decides on `row`, after giving it the grant that it inherits.
pub fn tune(calibration: &mut Calibration, row: &mut Row, goal: Goal, inherited: Inherited<'_>) -> Decision {
    if let Some(grant) = inherited()
        && let Some(granted) = Standard::new(calibration, row).map(|standard| with_grant(row, &standard, grant))
    {
        (calibration.grant, *row) = (Some(grant), granted);
    }
    decide(calibration, row, goal)
}
