//! Failures that need no proof. A result that is not proven still fails for certain if every value that it may have
//! fails.

use std::cmp::Ordering;

use super::calibration::Calibration;
use super::check::{Checked, Failure, Finding, Remedy, safe_remedy};
use super::options::Extra;
use super::solved::Solved;
use super::standard::Standard;
use super::tune::Relatives;
use crate::level::{Interval, Measure};
use crate::result::row::Row;
use crate::support::numbers::fraction;

/// A checked row, and how certain its failures are. The page needs this for every result, even one without a picture.
pub struct Settled {
    /// Its row has `earliest` if the level is held to that.
    pub checked: Checked,
    /// For each failure, whether it would stand whatever more time came to prove.
    pub are_certain: Vec<bool>,
}

/// Settles each checked row of `solved`.
pub fn settle(solved: &Solved) -> Vec<Settled> {
    let mut rows = Vec::new();
    for (index, checked) in solved.checked.iter().enumerate() {
        let mut settled = Settled { checked: checked.clone(), are_certain: vec![false; checked.failures.len()] };
        // Only the last horizon is judged.
        if let Some(calibration) = &solved.calibration
            && checked.row.error.is_none()
            && index + 1 == solved.checked.len()
        {
            settled.work_out(calibration);
        }
        rows.push(settled);
    }
    rows
}

impl Settled {
    fn work_out(&mut self, calibration: &Calibration) {
        let Checked { row, failures, .. } = &mut self.checked;
        if row.missing.is_empty() {
            calibration.add_earliest(row);
        }
        for (failure, is_certain) in failures.iter().zip(&mut self.are_certain) {
            *is_certain = stands(calibration, row, &failure.finding);
        }
    }
}

/// Replaces the advice to allow more time, if the row would fail whatever more time came to prove.
pub fn advise_without_proof(calibration: &Calibration, checked: &mut Checked, relatives: &dyn Relatives) {
    let Checked { row, failures, .. } = checked;
    // Whether a thing can be passed by is a search of its own, and no grant bears on it.
    let asks_for_time =
        |failure: &Failure| failure.remedy == Remedy::MoreTime && !matches!(failure.finding, Finding::Bypassed { .. });
    let is_past_proof = |failure: &Failure| asks_for_time(failure) && stands(calibration, row, &failure.finding);
    if !row.missing.is_empty() || !failures.iter().any(is_past_proof) {
        return;
    }
    // This grant passes wherever the optimum lies.
    let remedy = match Standard::new(calibration, row).and_then(|standard| standard.best_grant()) {
        Some(grant) if calibration.shares_grant => Remedy::SharedGrant(grant),
        Some(grant) => safe_remedy(calibration, row, grant, relatives),
        None => Remedy::PastProof,
    };
    for failure in failures {
        if asks_for_time(failure) {
            failure.remedy = remedy;
        }
    }
}

/// Whether a finding on the row would stand whatever more time came to prove.
fn stands(calibration: &Calibration, row: &Row, finding: &Finding) -> bool {
    let at_bound = row.with_sides(row.far_end(), row.grant());
    let lacks = |extra: Extra| row.missing.contains(&extra.title());
    match finding {
        Finding::Bypassed { moves, .. } => moves.is_some(),
        Finding::Outside { measure: Measure::Earliest, range, .. } => misses_earliest(calibration, row, range),
        Finding::Outside { measure: Measure::WinChance, .. } if lacks(Extra::WinChance) => false,
        Finding::Outside { measure: Measure::NoviceChance, .. } if lacks(Extra::NoviceChance) => false,
        Finding::Outside { measure: Measure::Required | Measure::Difficulty, .. } if lacks(Extra::Rank) => false,
        _ if !row.is_unproven() => true,
        Finding::Unwinnable { luckiest: Some(_) } | Finding::Drift(_) => true,
        // Lucky dice may win with less than the bound.
        Finding::NoWin if row.has_dice => false,
        Finding::NoWin | Finding::Unwinnable { .. } | Finding::Uncertain { .. } => {
            matches!((at_bound.required, at_bound.available), (Some(required), Some(available)) if required > available)
        }
        Finding::Outside { measure: Measure::WinChance, .. } => !row.is_chance_of_one_play(),
        Finding::Outside { measure, range, .. } => side(row, *measure, range) == side(&at_bound, *measure, range),
    }
}

/// Whether a measure is below its range, within it or above it. It is `None` for a measure that the optimum does not
/// move.
fn side(row: &Row, measure: Measure, range: &Interval) -> Option<Ordering> {
    let value = match measure {
        Measure::Difficulty if row.available? <= 0 => return Some(Ordering::Greater),
        Measure::Difficulty => fraction(row.required?, row.available?),
        Measure::Required => fraction(row.required?, 1),
        Measure::Available => fraction(row.available?, 1),
        Measure::WinChance | Measure::NoviceChance | Measure::Earliest | Measure::Rounds => return None,
    };
    let nearest_in_range = (&value).clamp(&range.low, &range.high);
    Some(value.cmp(nearest_in_range))
}

/// Whether the target is known to be met before the range, or proven not to be met by its end.
fn misses_earliest(calibration: &Calibration, row: &Row, range: &Interval) -> bool {
    let Some(target) = calibration.grant else { return true };
    let (first, last) = range.whole_ends();
    match row.earliest() {
        Some((Some(minute), _)) if i64::from(minute) < first => true,
        Some((minute, true)) => minute.is_none_or(|minute| i64::from(minute) > last),
        _ if !row.missing.is_empty() => false,
        _ => {
            let outcome = calibration.outcome();
            let budget = calibration.time.budget();
            let is_too_soon = outcome.peak(first - 1, &budget).is_some_and(|[made, _]| made >= target);
            is_too_soon || outcome.peak(last, &budget).is_some_and(|[_, bound]| bound < target)
        }
    }
}
