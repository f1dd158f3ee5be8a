//! Finding the grant that meets a goal.

use super::calibration::{Calibration, set_chances};
use super::options::{Extra, Goal};
use super::standard::{Standard, shared_grant};
use crate::level::Measure;
use crate::result::outcome::Sense;
use crate::result::row::{Row, Status};
use crate::support::numbers::decimal;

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
    /// Its grant is a target, which does not change its win chance.
    TargetHasNoOdds,
    /// The heroes of a battle do not grow by rank.
    NoRanks,
    Unchecked,
    /// The row has no computed number, and says why.
    Unsolved,
    Unproven,
    /// Time ran out on a chance, or the run was cancelled.
    Stopped,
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

/// The other results that bear on one's grant. They are solved on demand.
pub trait Relatives {
    /// The new grant of the level as written, if this result is of a mode that takes its grant from there.
    fn inherited(&self, row: &Row) -> Option<i64>;
    /// The other heroes whom the same grant serves.
    fn other_heroes(&self, row: &Row) -> Vec<(Calibration, Row)>;
    /// Whether a grant that fits this variant would also fit the level's file.
    fn fits_file(&self, row: &Row) -> bool;
}

/// Decides on `row`. A mode without a grant of its own is first given what is proposed for the level as written.
pub fn tune(calibration: &mut Calibration, row: &mut Row, goal: Goal, relatives: &dyn Relatives) -> Decision {
    if matches!(goal, Goal::Difficulty(_)) || (goal == Goal::Expectations && calibration.expects_required()) {
        calibration.add(&[Extra::Rank], row, calibration.outcome(), &calibration.time.budget());
    }
    if let Some(grant) = relatives.inherited(row)
        && let Some(granted) = Standard::new(calibration, row).map(|standard| with_grant(row, &standard, grant))
    {
        calibration.grant = Some(grant);
        *row = granted;
    }
    let mut others = relatives.other_heroes(row);
    for (other, row) in &mut others {
        other.grant = calibration.grant;
        row.win_chance = None;
    }
    decide(calibration, row, &others, goal)
}

/// `others` are the other heroes whom the same grant serves.
pub fn decide(calibration: &Calibration, row: &Row, others: &[(Calibration, Row)], goal: Goal) -> Decision {
    let lacks_ranks = row.is_judged_by_chance() && calibration.outcome().ranks().is_none();
    if lacks_ranks && goal != Goal::Expectations {
        return Decision::Skip(Reason::NoRanks);
    }
    if matches!(goal, Goal::WinChance(_)) && !row.has_dice {
        return Decision::Skip(Reason::NoOdds);
    }
    if matches!(goal, Goal::WinChance(_)) && row.maximizes_health {
        return Decision::Skip(Reason::TargetHasNoOdds);
    }
    let Some(own) = Standard::new(calibration, row) else { return Decision::Refuse(Reason::Unsolved) };
    let mut standards = vec![own];
    for (other, other_row) in others {
        match Standard::new(other, other_row) {
            Some(standard) => standards.push(standard),
            None if !other_row.missing.is_empty() => return Decision::Refuse(Reason::Stopped),
            None => {}
        }
    }
    if goal == Goal::Expectations && standards.iter().all(|standard| standard.passes(calibration.grant)) {
        return if calibration.is_unchecked() { Decision::Skip(Reason::Unchecked) } else { Decision::Keep };
    }
    if lacks_ranks {
        return Decision::Refuse(Reason::NoRanks);
    }
    // A target that suits the best found and the bound suits the optimum between them, so a grid needs no proof.
    let is_unproven = row.status != Status::Optimal && !row.rests_on_one_play() && !row.is_judged_by_chance();
    if is_unproven && standards[0].sense == Sense::Least {
        return Decision::Refuse(Reason::Unproven);
    }
    if calibration.shares_grant {
        return Decision::Refuse(Reason::SharedGrant);
    }

    let grant = grant_for(goal, &standards);
    let lacks_chance = |grant| standards.iter().any(|standard| standard.chance(grant).is_none());
    let is_too_large = matches!(goal, Goal::WinChance(_)) && grant.is_some_and(lacks_chance);
    // A measure that cannot be told ends a bisection, but meets no goal.
    let lacks_rank = |standard: &Standard<'_>| row.is_judged_by_chance() && standard.least_rank().is_none();
    let grant = if matches!(goal, Goal::Difficulty(_)) && standards.iter().any(lacks_rank) { None } else { grant };
    match grant {
        _ if standards.iter().any(Standard::was_stopped) => Decision::Refuse(Reason::Stopped),
        _ if is_too_large => Decision::Refuse(Reason::TooLarge),
        Some(grant) if calibration.grant == Some(grant) => Decision::Keep,
        Some(grant) => Decision::Change(Box::new(with_grant(row, &standards[0], grant))),
        None if is_unproven => Decision::Refuse(Reason::Unproven),
        None => Decision::Refuse(why_none_fits(goal, &standards)),
    }
}

/// The grant that meets `goal` for all of `standards`. The first is the row's own.
fn grant_for(goal: Goal, standards: &[Standard<'_>]) -> Option<i64> {
    let least_for_all = |measure, mark| {
        let mut grant = 1;
        for standard in standards {
            grant = standard.first_reaching(measure, &decimal(mark))?.max(grant);
        }
        Some(grant)
    };
    match goal {
        Goal::Expectations => shared_grant(standards),
        Goal::WinChance(least) => least_for_all(Measure::WinChance, least),
        Goal::Difficulty(most) if standards[0].sense == Sense::Most => {
            let too_hard = standards[0].first_past(Measure::Difficulty, &decimal(most))?;
            (too_hard > 1).then_some(too_hard - 1)
        }
        Goal::Difficulty(most) => least_for_all(Measure::Difficulty, most),
    }
}

fn why_none_fits(goal: Goal, standards: &[Standard<'_>]) -> Reason {
    let own = &standards[0];
    if own.demands.iter().any(|&demand| own.rests_on_unproven_peaks(demand)) {
        Reason::Unproven
    } else if goal == Goal::Expectations && standards.iter().any(Standard::may_miss_grants) {
        Reason::NoneTriedFits
    } else if standards.len() > 1 {
        Reason::NoneFitsAll
    } else {
        Reason::NoneFits { highest: own.highest_grant }
    }
}

fn with_grant(row: &Row, standard: &Standard<'_>, grant: i64) -> Row {
    if row.is_judged_by_chance() {
        return with_rank(row, standard, grant);
    }
    Row {
        win_chance: standard.chance(grant),
        novice_chance: None,
        novice_margin: None,
        ..row.with_sides(row.computed(), Some(grant))
    }
}

fn with_rank(row: &Row, standard: &Standard<'_>, rank: i64) -> Row {
    let mut row = Row {
        status: Status::Unknown,
        available: Some(rank),
        win_chance: None,
        margin: None,
        novice_chance: None,
        novice_margin: None,
        rounds: None,
        message: None,
        ..row.clone()
    };
    if let Some(chances) = standard.chances(Some(rank)) {
        set_chances(&mut row, chances);
    }
    row
}
