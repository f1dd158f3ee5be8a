//! The build gate: can each level be won, and is it as hard as it is meant to be?

use super::calibration::Calibration;
use super::standard::{Demand, Standard};
use crate::columns::Column;
use crate::error::Place;
use crate::level::{Interval, Measure, Part};
use crate::lint::Policy;
use crate::odds::Odds;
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
    /// Nothing is expected, so the grant must be what is required, and it is less.
    Uncertain,
    Outside {
        measure: Measure,
        range: Interval,
        is_curve: bool,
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
        }
    }
}

/// What is wrong with the row, and where. A finding that speaks of the win chance adds that to the row.
pub fn judge(calibration: &Calibration, row: &mut Row) -> (Vec<(Finding, Part)>, Remedy) {
    let (outcome, is_curve) = (calibration.answer().outcome(), calibration.follows_curve);
    let wants_chance = calibration.expect.iter().flatten().any(|(measure, _)| *measure == Measure::WinChance);
    if wants_chance {
        calibration.add_chance(row, outcome);
    }
    let Some(standard) = Standard::new(calibration, row) else {
        let remedy = if row.status == Status::Impossible { Remedy::Redesign } else { Remedy::MoreTime };
        return (vec![(Finding::NoWin, Part::Rules)], remedy);
    };
    let mut missed = standard.demands.clone();
    missed.retain(|&demand| !standard.meets(demand, calibration.grant));
    match missed[..] {
        [] => return (Vec::new(), Remedy::Redesign),
        // That a hopeless level is not a certain win goes without saying.
        [Demand::Winnable, Demand::Certain] => _ = missed.pop(),
        [Demand::Certain] => calibration.add_chance(row, outcome),
        _ => {}
    }
    let finding = |demand| match demand {
        Demand::Winnable => (Finding::Unwinnable { luckiest: standard.odds.map(Odds::possible) }, Part::Grant),
        Demand::Certain => (Finding::Uncertain, Part::Grant),
        Demand::Within(measure, range) => {
            (Finding::Outside { measure, range: Interval::clone(range), is_curve }, Part::Expectation(measure))
        }
    };
    let remedy = if row.status == Status::Bounded {
        Remedy::MoreTime
    } else if wants_chance && standard.odds.is_some_and(|odds| !odds.is_quick_to_search()) {
        Remedy::Tuning
    } else {
        standard
            .best_grant()
            .map_or(Remedy::Redesign, if calibration.shares_grant { Remedy::SharedGrant } else { Remedy::Grant })
    };
    (missed.into_iter().map(finding).collect(), remedy)
}
