//! Checking or tuning a result. A mode without a grant of its own follows what is proposed for the level as written.

use super::calibration::Calibration;
use super::check::{Checked, Failure, Remedy, Verdict, bypasses, judge};
use super::options::Goal;
use super::solved::Solved;
use super::standard::Standard;
use super::tune::{Decision, decide, with_grant};
use crate::error::Place;
use crate::level::Part;
use crate::lint::{Lint, Policy, Severity};
use crate::row::Row;

/// The other results that bear on one's grant. They are solved on demand.
pub trait Relatives {
    /// The new grant of the level as written, if this result takes its grant from there.
    fn inherited(&self, row: &Row) -> Option<i64>;
    /// The other heroes whom the same grant serves.
    fn other_heroes(&self, row: &Row) -> Vec<(Calibration, Row)>;
    /// Whether a grant that fits this variant would also fit the level's file.
    fn fits_file(&self, row: &Row) -> bool;
}

pub fn check(solved: &Solved, policy: Policy, relatives: &dyn Relatives) -> Vec<Checked> {
    let place =
        |row: &Row, part| solved.written.as_ref().map_or_else(Place::default, |written| written.place(row, part));
    let mut rows: Vec<Checked> =
        solved.rows.iter().map(|row| Checked::new(row, place(row, Part::Name), policy)).collect();
    if let (Some(calibration), Some(Checked { row, verdict: verdict @ None, failures, doubts, .. })) =
        (&solved.calibration, rows.last_mut())
    {
        let (findings, remedy) = judge(calibration, row);
        let remedy =
            if let Remedy::Grant(grant) = remedy { safe_remedy(calibration, row, grant, relatives) } else { remedy };
        let findings = findings.into_iter().map(|(finding, part)| (finding, part, remedy)).chain(bypasses(calibration));
        *failures =
            findings.map(|(finding, part, remedy)| Failure { finding, remedy, place: place(row, part) }).collect();
        let (outcome, is_heeded) = (calibration.answer().outcome(), |lint| policy.get(lint) != Severity::Allow);
        doubts.extend(is_heeded(Lint::SoftLock).then(|| outcome.stranding()).flatten());
        doubts.extend(is_heeded(Lint::Unreachable).then(|| outcome.out_of_reach()).flatten());
        *verdict = Some(match failures[..] {
            [] if calibration.is_unchecked() => Verdict::Unchecked,
            [] => Verdict::Passed,
            _ => Verdict::Failed,
        });
    }
    rows
}

/// What to advise, where `grant` is the best for this row alone.
fn safe_remedy(calibration: &Calibration, row: &Row, grant: i64, relatives: &dyn Relatives) -> Remedy {
    if !relatives.fits_file(row) {
        return Remedy::SweptGrant(grant);
    }
    let cures = |&grant: &i64| Standard::new(calibration, row).is_some_and(|standard| standard.passes(Some(grant)));
    if let Some(grant) = relatives.inherited(row).filter(cures) {
        return Remedy::GrantAsWritten(grant);
    }
    match &relatives.other_heroes(row)[..] {
        [] => Remedy::Grant(grant),
        others => decide(calibration, row, others, Goal::Expectations)
            .grant()
            .map_or(Remedy::HerosGrant(grant), Remedy::Grant),
    }
}

/// Decides on `row`, after giving it the grant that it inherits.
pub fn tune(calibration: &mut Calibration, row: &mut Row, goal: Goal, relatives: &dyn Relatives) -> Decision {
    if let Some(grant) = relatives.inherited(row)
        && let Some(granted) = Standard::new(calibration, row).map(|standard| with_grant(row, &standard, grant))
    {
        (calibration.grant, *row) = (Some(grant), granted);
    }
    let mut others = relatives.other_heroes(row);
    for (other, row) in &mut others {
        (other.grant, row.win_chance) = (calibration.grant, None);
    }
    decide(calibration, row, &others, goal)
}
