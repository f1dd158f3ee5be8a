//! Failures that need no proof: a result that is not proven still fails for certain if all that it may be fails.

use std::cmp::Ordering;

use num_traits::ToPrimitive;

use super::calibration::Calibration;
use super::check::Finding;
use super::standard::Standard;
use crate::fraction::fraction;
use crate::level::{Interval, Measure};
use crate::row::Row;

/// Whether a finding on the row would stand whatever more time came to prove.
pub fn is_settled(calibration: &Calibration, row: &Row, finding: &Finding) -> bool {
    let at_bound = row.with_sides(row.bound, row.grant());
    match finding {
        Finding::Bypassed { moves, .. } => moves.is_some(),
        Finding::Outside { measure: Measure::Earliest, range, .. } => misses_earliest(calibration, row, range),
        _ if !row.missing.is_empty() => false,
        _ if !row.is_unproven() => true,
        Finding::Unwinnable { luckiest: Some(_) } | Finding::Drift(_) => true,
        // Lucky dice may win with less than the bound.
        Finding::NoWin if calibration.answer().outcome().odds().is_some() => false,
        Finding::NoWin | Finding::Unwinnable { .. } | Finding::Uncertain { .. } => {
            at_bound.required.zip(at_bound.available).is_some_and(|(required, available)| required > available)
        }
        Finding::Outside { measure: Measure::WinChance, .. } => !row.is_chance_of_one_play(),
        Finding::Outside { measure, range, .. } => side(row, *measure, range) == side(&at_bound, *measure, range),
    }
}

/// A grant that passes wherever the optimum lies, if one is known.
pub fn safe_grant(calibration: &Calibration, row: &Row) -> Option<i64> {
    Standard::new(calibration, row)?.best_grant()
}

/// Whether a measure is below its range, within it or above it. `None` is one that the optimum does not move.
fn side(row: &Row, measure: Measure, range: &Interval) -> Option<Ordering> {
    let value = match measure {
        Measure::Difficulty if row.available? <= 0 => return Some(Ordering::Greater),
        Measure::Difficulty => fraction(row.required?, row.available?),
        Measure::Required => fraction(row.required?, 1),
        Measure::Available => fraction(row.available?, 1),
        Measure::WinChance | Measure::NoviceChance | Measure::Earliest => return None,
    };
    Some(value.cmp((&value).clamp(&range.low, &range.high)))
}

/// Whether the target is known to be met before the range, or proven not to be met by its end.
fn misses_earliest(calibration: &Calibration, row: &Row, range: &Interval) -> bool {
    let Some(target) = calibration.grant else { return true };
    let first = range.low.to_i64().unwrap_or(i64::MAX);
    let last = range.high.to_i64().unwrap_or(i64::MAX);
    match row.earliest() {
        Some((Some(minute), _)) if i64::from(minute) < first => true,
        Some((minute, true)) => minute.is_none_or(|minute| i64::from(minute) > last),
        _ => {
            let outcome = calibration.outcome();
            let budget = calibration.time.budget();
            let is_too_soon = outcome.peak(first - 1, &budget).is_some_and(|[made, _]| made >= target);
            is_too_soon || outcome.peak(last, &budget).is_some_and(|[_, bound]| bound < target)
        }
    }
}
