//! Finding the grant that meets a goal.

use super::solved::{Calibration, LevelId, Solved};
use super::standard::Standard;
use crate::fraction::decimal;
use crate::level::Measure;
use crate::load::level::Written;
use crate::load::level::edit::Edit;
use crate::outcome::Sense;
use crate::row::{Row, Status};

/// What tuning aims for.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Goal {
    /// The hardest grant with at most this difficulty.
    Difficulty(f64),
    /// The least grant with at least this chance.
    WinChance(f64),
    /// What a check asks: the passing grant nearest the middle of the level's range.
    Expectations,
}

/// What tuning makes of one level in one mode.
#[derive(Debug)]
pub struct Proposal {
    pub id: LevelId,
    /// The level as it is, at its longest horizon.
    pub row: Row,
    pub decision: Decision,
    /// Kept only where it may be needed: for an edit, or to follow a change to the level as written.
    level: Option<(Calibration, Option<Written>)>,
}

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
    NoneFits {
        highest: i64,
    },
}

/// Proposes again for each mode that takes its grant from a level whose grant is changing.
pub fn follow_changes(proposals: &mut [Proposal], goal: Goal) {
    for modes in proposals.chunk_by_mut(|a, b| a.id == b.id) {
        let Some(grant) = modes.iter().find(|proposal| proposal.row.mode.is_none()).and_then(Proposal::grant) else {
            continue;
        };
        for Proposal { row, decision, level, .. } in modes.iter_mut().filter(|proposal| proposal.row.mode.is_some()) {
            if let Some((calibration, written)) = level
                && written.as_ref().is_none_or(|written| written.own_grant(row.mode.as_deref()).is_none())
                && let Some(granted) = Standard::new(calibration, row).map(|standard| with_grant(row, &standard, grant))
            {
                (calibration.grant, *row) = (Some(grant), granted);
                *decision = decide(calibration, row, goal);
            }
        }
    }
}

impl Proposal {
    pub fn new(Solved { id, mut rows, calibration, written, .. }: Solved, goal: Goal) -> Option<Self> {
        let row = rows.pop()?;
        let decision =
            calibration.as_ref().map_or(Decision::Refuse(Reason::Unsolved), |level| decide(level, &row, goal));
        let level = calibration.filter(|_| row.mode.is_some() || matches!(decision, Decision::Change(_)));
        Some(Self { id, row, decision, level: level.map(|calibration| (calibration, written)) })
    }

    /// The new grant, if it changes.
    fn grant(&self) -> Option<i64> {
        if let Decision::Change(row) = &self.decision { row.grant() } else { None }
    }

    pub fn edit(&self) -> Option<Edit> {
        Some(Edit { grant: self.grant()?, level: self.level.as_ref()?.1.clone()?, mode: self.row.mode.clone() })
    }
}

fn decide(calibration: &Calibration, row: &Row, goal: Goal) -> Decision {
    if matches!(goal, Goal::WinChance(_)) && calibration.answer().outcome().odds().is_none() {
        return Decision::Skip(Reason::NoOdds);
    }
    let Some(standard) = Standard::new(calibration, row) else { return Decision::Refuse(Reason::Unsolved) };
    if goal == Goal::Expectations && standard.passes(calibration.grant) {
        return if calibration.is_unchecked() { Decision::Skip(Reason::Unchecked) } else { Decision::Keep };
    }
    let grant = match goal {
        _ if row.status != Status::Optimal => return Decision::Refuse(Reason::Unproven),
        _ if calibration.shares_grant => return Decision::Refuse(Reason::SharedGrant),
        Goal::Expectations => standard.best_grant(),
        Goal::WinChance(least) => standard.first_reaching(Measure::WinChance, &decimal(least)),
        Goal::Difficulty(most) if standard.sense == Sense::Most => {
            standard.first_past(Measure::Difficulty, &decimal(most)).map(|grant| grant - 1).filter(|&grant| grant > 0)
        }
        Goal::Difficulty(most) => standard.first_reaching(Measure::Difficulty, &decimal(most)),
    };
    match grant {
        Some(grant) if matches!(goal, Goal::WinChance(_)) && standard.chance(grant).is_none() => {
            Decision::Refuse(Reason::TooLarge)
        }
        Some(grant) if calibration.grant == Some(grant) => Decision::Keep,
        Some(grant) => Decision::Change(Box::new(with_grant(row, &standard, grant))),
        None => Decision::Refuse(Reason::NoneFits { highest: standard.highest_grant }),
    }
}

fn with_grant(row: &Row, standard: &Standard<'_>, grant: i64) -> Row {
    Row { win_chance: standard.chance(grant), ..row.with_sides(row.computed(), Some(grant)) }
}
