//! Finding the grant that meets a goal.

use super::case::{Case, Solved};
use super::row::{Row, Status};
use super::standard::Standard;
use crate::fraction::Fraction;
use crate::level::{Kind, Measure};
use crate::load::edit::Edit;

#[derive(Clone, Debug)]
pub enum Goal {
    /// The hardest grant with at most this difficulty.
    Difficulty(Fraction),
    /// The least energy with at least this chance.
    WinChance(Fraction),
    /// What `check` asks.
    Expectations,
}

/// What tuning makes of one level in one mode.
#[derive(Debug)]
pub struct Proposal {
    /// The level as it is; of a grid, the longest horizon.
    pub row: Row,
    pub outcome: Outcome,
    /// Kept only where it may be needed: for an edit, or to follow a change to the level as written.
    case: Option<Case>,
}

#[derive(Debug)]
pub enum Outcome {
    /// The level with its new grant.
    Change(Box<Row>),
    Keep,
    /// The goal does not apply, and why.
    Skip(&'static str),
    /// The goal cannot be met, and why.
    Refuse(String),
}

/// A proposal for a level that was solved.
pub fn propose(solved: Solved, goal: &Goal) -> Option<Proposal> {
    let row = solved.rows.into_iter().next_back().filter(|row| row.error.is_none())?;
    Some(Proposal::new(solved.case?, row, goal))
}

/// Proposes again for each mode that takes its grant from a level whose grant is changing.
pub fn follow_changes(proposals: &mut [Proposal], goal: &Goal) {
    let same_level = |a: &Proposal, b: &Proposal| a.row.file == b.row.file && a.row.level == b.row.level;
    for modes in proposals.chunk_by_mut(same_level) {
        let Some(grant) = modes.iter().find(|proposal| proposal.row.mode.is_none()).and_then(Proposal::grant) else {
            continue;
        };
        for proposal in modes {
            if let (Some(mode), Some(case)) = (&proposal.row.mode, &proposal.case)
                && !case.written.mode_sets(mode, case.answer.kind().grant_key())
            {
                let row =
                    Standard::new(case, &proposal.row).map(|standard| with_grant(&proposal.row, &standard, grant));
                let case = Case { grant: Some(grant), ..case.clone() };
                *proposal = Proposal::new(case, row.unwrap_or_else(|| proposal.row.clone()), goal);
            }
        }
    }
}

impl Proposal {
    fn new(case: Case, row: Row, goal: &Goal) -> Self {
        let outcome = outcome(&case, &row, goal);
        let case = (row.mode.is_some() || matches!(outcome, Outcome::Change(_))).then_some(case);
        Self { row, outcome, case }
    }

    /// The new grant, if it changes.
    fn grant(&self) -> Option<i64> {
        if let Outcome::Change(row) = &self.outcome { row.grant() } else { None }
    }

    pub fn edit(&self) -> Option<Edit> {
        let case = self.case.as_ref()?;
        let key = case.answer.kind().grant_key();
        Some(Edit { level: case.written.clone(), mode: self.row.mode.clone(), key, value: self.grant()? })
    }
}

fn outcome(case: &Case, row: &Row, goal: &Goal) -> Outcome {
    if matches!(goal, Goal::WinChance(_)) && case.answer.kind() != Kind::Energy {
        return Outcome::Skip("only energy levels have a win chance");
    }
    let Some(standard) = Standard::new(case, row) else {
        return Outcome::Refuse(format!("it is {}: {}", row.status, row.message.as_deref().unwrap_or_default()));
    };
    let key = standard.kind.grant_key();
    if matches!(goal, Goal::Expectations) && standard.passes(case.grant) {
        let is_unchecked = case.grant.is_none() && case.expect.is_none();
        return if is_unchecked { Outcome::Skip("nothing is expected of it") } else { Outcome::Keep };
    }
    if row.status != Status::Optimal {
        return Outcome::Refuse("its result is not proven; allow more time with --time-limit".to_owned());
    }
    if case.shares_grant {
        return Outcome::Refuse(format!("one `{key}` serves several maps; give each its own level with `map_level`"));
    }
    let grant = match goal {
        Goal::Expectations => standard.best_grant(),
        Goal::WinChance(least) => standard.first_reaching(Measure::WinChance, least),
        Goal::Difficulty(most) if standard.kind == Kind::Grid => {
            standard.first_past(Measure::Difficulty, most).map(|target| target - 1).filter(|&target| target > 0)
        }
        Goal::Difficulty(most) => standard.first_reaching(Measure::Difficulty, most),
    };
    match grant {
        Some(grant) if matches!(goal, Goal::WinChance(_)) && standard.chance(grant).is_none() => {
            Outcome::Refuse("the level is too large for an exact win chance".to_owned())
        }
        Some(grant) if case.grant == Some(grant) => Outcome::Keep,
        Some(grant) => Outcome::Change(Box::new(with_grant(row, &standard, grant))),
        None if standard.highest_grant() < crate::limits::GRANT => {
            Outcome::Refuse(format!("no whole `{key}` up to the `max_health` of {} fits", standard.highest_grant()))
        }
        None => Outcome::Refuse(format!("no whole `{key}` from 1 up fits")),
    }
}

fn with_grant(row: &Row, standard: &Standard<'_>, grant: i64) -> Row {
    let (required, available) = standard.kind.sides(row.computed(), Some(grant));
    Row { required, available, win_chance: standard.chance(grant), ..row.clone() }
}
