//! The build gate: can each level be won, and is it as hard as it is meant to be?

use super::calibration::Calibration;
use super::standard::{Demand, Standard};
use crate::columns::Column;
use crate::error::Place;
use crate::level::{Interval, Measure, Part};
use crate::lint::Policy;
use crate::odds::Odds;
use crate::outcome::{Bypass, Insight};
use crate::row::{Row, Status};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Passed,
    Failed,
    /// The level has no grant and no expectation.
    Unchecked,
    /// The level could not be read or solved.
    Broken,
}

/// Why a row fails.
#[derive(Clone, Debug)]
pub enum Finding {
    /// No way to win is known, with any grant.
    NoWin,
    /// Perfect play loses with this grant. Where there are dice, even the luckiest need this much.
    Unwinnable {
        luckiest: Option<i64>,
    },
    /// No win chance is expected, so the grant must be what is required, and it is less.
    Uncertain {
        /// Whether only a range of win chances would allow that, and not any expectation.
        must_be_asked_for: bool,
    },
    Outside {
        measure: Measure,
        range: Interval,
        is_curve: bool,
    },
    /// The goal can be reached without meeting this, by these moves; or time ran out before that was ruled out.
    Bypassed {
        name: String,
        moves: Option<String>,
    },
    Drift(Vec<Change>),
}

/// A column that differs from the baseline's.
#[derive(Clone, Debug)]
pub struct Change {
    pub column: &'static Column,
    /// As the baseline shows it.
    pub old: String,
}

/// What would make a failing level pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Remedy {
    Grant(i64),
    /// This grant for the level as written, which the mode takes too.
    GrantAsWritten(i64),
    /// This grant, but only with the values that were swept.
    SweptGrant(i64),
    /// This grant, but it serves other maps too.
    SharedGrant(i64),
    /// A grant that would take long to find.
    Tuning,
    /// A proof.
    MoreTime,
    /// This grant, but it serves other heroes too, and none suits them all.
    HerosGrant(i64),
    /// No grant would.
    Redesign,
    /// A novice's chance does not only rise with the grant, so a grant that was not tried may do.
    NoneTriedFits,
    NewBaseline,
}

#[derive(Clone, Debug)]
pub struct Failure {
    pub finding: Finding,
    pub remedy: Remedy,
    pub place: Place,
}

/// A difference from a baseline that does not fail.
#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command line shows what is tolerated"))]
pub enum Note {
    New,
    Tolerated(Vec<Change>),
}

/// A row, and what the gate made of it.
#[derive(Clone, Debug)]
pub struct Checked {
    pub row: Row,
    /// Where the level stands in its file.
    pub place: Place,
    pub policy: Policy,
    /// Missing for shorter horizons, which only a baseline can fail.
    pub verdict: Option<Verdict>,
    pub failures: Vec<Failure>,
    pub notes: Vec<Note>,
    /// What the lints `soft_lock` and `unreachable` have found.
    pub doubts: Vec<Insight>,
}

impl Checked {
    /// A row before it is judged.
    pub fn new(row: &Row, place: Place, policy: Policy) -> Self {
        let verdict = row.error.as_ref().map(|_| Verdict::Broken);
        Self {
            row: Row { witness: None, ..row.clone() },
            place,
            policy,
            verdict,
            failures: Vec::new(),
            notes: Vec::new(),
            doubts: Vec::new(),
        }
    }
}

/// Each name that the level must make the hero meet and does not, with what to do about it.
pub fn bypasses(calibration: &Calibration) -> Vec<(Finding, Part, Remedy)> {
    let bypass = |name: &String| {
        let (moves, remedy) = match calibration.answer().outcome().bypass(name) {
            Bypass::Never => return None,
            Bypass::By(moves) => (Some(moves), Remedy::Redesign),
            Bypass::Unknown => (None, Remedy::MoreTime),
        };
        Some((Finding::Bypassed { name: name.clone(), moves }, Part::Expectation("must_meet"), remedy))
    };
    calibration.expect.iter().flat_map(|expect| &expect.must_meet).filter_map(bypass).collect()
}

/// What is wrong with the row's numbers, and where. A finding that speaks of a chance or a minute adds that to the row.
pub fn judge(calibration: &Calibration, row: &mut Row) -> (Vec<(Finding, Part)>, Remedy) {
    let (outcome, is_curve) = (calibration.answer().outcome(), calibration.follows_curve);
    let wants = |measure| calibration.expect.as_ref().is_some_and(|expect| expect.holds(measure));
    let wants_chance = wants(Measure::WinChance);
    if wants_chance {
        calibration.add_chance(row, outcome);
    }
    if wants(Measure::NoviceChance) {
        calibration.add_novice(row, outcome);
    }
    let Some(standard) = Standard::new(calibration, row) else {
        let remedy =
            if row.status == Status::Impossible || row.rests_on_one_play { Remedy::Redesign } else { Remedy::MoreTime };
        return (vec![(Finding::NoWin, Part::Rules)], remedy);
    };
    let mut missed = standard.demands.clone();
    missed.retain(|&demand| !standard.meets(demand, calibration.grant));
    match missed[..] {
        [] => return (Vec::new(), Remedy::Redesign),
        // That a hopeless level is not a certain win goes without saying.
        [Demand::Winnable, Demand::Certain, ..] => _ = missed.remove(1),
        [Demand::Certain, ..] => calibration.add_chance(row, outcome),
        _ => {}
    }
    if missed.iter().any(|demand| matches!(demand, Demand::Within(Measure::Earliest, _))) {
        calibration.add_earliest(row);
    }
    let finding = |demand| match demand {
        Demand::Winnable => (Finding::Unwinnable { luckiest: standard.odds.map(Odds::possible) }, Part::Grant),
        Demand::Certain => {
            (Finding::Uncertain { must_be_asked_for: standard.odds.is_some_and(Odds::must_be_asked_for) }, Part::Grant)
        }
        Demand::Within(measure, range) => {
            (Finding::Outside { measure, range: Interval::clone(range), is_curve }, Part::Expectation(measure.key()))
        }
    };
    let is_unproven = missed.iter().any(|&demand| standard.rests_on_unproven_peaks(demand));
    let remedy = if is_unproven || (row.status == Status::Bounded && !row.rests_on_one_play) {
        Remedy::MoreTime
    } else if wants_chance && standard.odds.is_some_and(|odds| !odds.is_quick_to_search()) {
        Remedy::Tuning
    } else {
        match standard.best_grant() {
            Some(grant) if calibration.shares_grant => Remedy::SharedGrant(grant),
            Some(grant) => Remedy::Grant(grant),
            None if standard.novice_range().is_some() => Remedy::NoneTriedFits,
            None => Remedy::Redesign,
        }
    };
    (missed.into_iter().map(finding).collect(), remedy)
}
