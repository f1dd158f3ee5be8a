//! Finding the grant that meets a goal.

use super::calibration::Calibration;
use super::options::Goal;
use super::standard::{Standard, shared_grant};
use crate::fraction::decimal;
use crate::level::Measure;
use crate::outcome::Sense;
use crate::row::{Row, Status};

/// What tuning makes of one level in one mode.
#[derive(Debug)]
pub enum Decision {
    /// The level with its new grant.
    Change(Box<Row>),
    Keep,
    Skip(#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command line says why"))] Reason),
    Refuse(Reason),
}

/// Why a goal does not apply, or cannot be met.
#[derive(Clone, Copy, Debug)]
pub enum Reason {
    NoOdds,
    Unchecked,
    /// The row has no computed number, and says why.
    Unsolved,
    Unproven,
    SharedGrant,
    TooLarge,
    /// One grant serves several heroes, and none suits them all.
    NoneFitsAll,
    /// A novice's chance does not only rise with the grant, so a grant that was not tried may fit.
    NoneTriedFits,
    NoneFits {
        highest: i64,
    },
}

impl Decision {
    /// The new grant, if it changes.
    pub fn grant(&self) -> Option<i64> {
        if let Self::Change(row) = self { row.grant() } else { None }
    }
}

/// `others` are the other heroes whom the same grant serves.
pub fn decide(calibration: &Calibration, row: &Row, others: &[(Calibration, Row)], goal: Goal) -> Decision {
    if matches!(goal, Goal::WinChance(_)) && calibration.answer().outcome().odds().is_none() {
        return Decision::Skip(Reason::NoOdds);
    }
    let Some(standard) = Standard::new(calibration, row) else { return Decision::Refuse(Reason::Unsolved) };
    let all: Vec<Standard<'_>> =
        [standard].into_iter().chain(others.iter().filter_map(|(level, row)| Standard::new(level, row))).collect();
    if goal == Goal::Expectations && all.iter().all(|standard| standard.passes(calibration.grant)) {
        return if calibration.is_unchecked() { Decision::Skip(Reason::Unchecked) } else { Decision::Keep };
    }
    let least_for_all = |measure, mark| {
        all.iter().try_fold(1, |grant, standard| Some(standard.first_reaching(measure, &decimal(mark))?.max(grant)))
    };
    let standard = &all[0];
    let is_unproven = row.status != Status::Optimal && !row.rests_on_one_play;
    let grant = match goal {
        // A target that suits the best found and the bound suits the optimum between them.
        _ if is_unproven && standard.sense == Sense::Least => return Decision::Refuse(Reason::Unproven),
        _ if calibration.shares_grant => return Decision::Refuse(Reason::SharedGrant),
        Goal::Expectations => shared_grant(&all),
        Goal::WinChance(least) => least_for_all(Measure::WinChance, least),
        Goal::Difficulty(most) if standard.sense == Sense::Most => {
            standard.first_past(Measure::Difficulty, &decimal(most)).map(|grant| grant - 1).filter(|&grant| grant > 0)
        }
        Goal::Difficulty(most) => least_for_all(Measure::Difficulty, most),
    };
    match grant {
        Some(grant)
            if matches!(goal, Goal::WinChance(_)) && all.iter().any(|standard| standard.chance(grant).is_none()) =>
        {
            Decision::Refuse(Reason::TooLarge)
        }
        Some(grant) if calibration.grant == Some(grant) => Decision::Keep,
        Some(grant) => Decision::Change(Box::new(with_grant(row, standard, grant))),
        None if is_unproven || standard.demands.iter().any(|&demand| standard.rests_on_unproven_peaks(demand)) => {
            Decision::Refuse(Reason::Unproven)
        }
        None if goal == Goal::Expectations && all.iter().any(|standard| standard.novice_range().is_some()) => {
            Decision::Refuse(Reason::NoneTriedFits)
        }
        None if all.len() > 1 => Decision::Refuse(Reason::NoneFitsAll),
        None => Decision::Refuse(Reason::NoneFits { highest: standard.highest_grant }),
    }
}

pub fn with_grant(row: &Row, standard: &Standard<'_>, grant: i64) -> Row {
    Row {
        win_chance: standard.chance(grant),
        novice_chance: None,
        novice_margin: None,
        ..row.with_sides(row.computed(), Some(grant))
    }
}
