//! A solved level, and the rows that it gives.

use std::sync::Arc;

use super::options::Extra;
use crate::budget::Budget;
use crate::error::Error;
use crate::level::{Answer, Expect, Measure};
use crate::odds::Estimate;
use crate::outcome::{Outcome, Proof};
use crate::row::{Row, Status};

/// A level's answers, beside what its designer grants and expects. Checks and tuning need nothing else.
#[derive(Clone, Debug)]
pub struct Calibration {
    /// One for each row.
    pub answers: Arc<[Answer]>,
    pub grant: Option<i64>,
    /// The level's own ranges, or else the curve's.
    pub expect: Option<Expect>,
    pub follows_curve: bool,
    /// Whether the grant also serves other maps.
    pub shares_grant: bool,
}

impl Calibration {
    /// The answer that counts: that of the longest horizon.
    pub fn answer(&self) -> &Answer {
        &self.answers[self.answers.len() - 1]
    }

    pub fn is_unchecked(&self) -> bool {
        self.grant.is_none() && self.expect.is_none()
    }

    pub fn chances_by_grant(&self) -> Option<Vec<(i64, f64)>> {
        self.answer().outcome().odds()?.curve()
    }

    pub fn values_by_horizon(&self) -> Vec<(f64, f64)> {
        let point = |outcome: &dyn Outcome| match outcome.proof() {
            Proof::Found { value, .. } => Some((outcome.horizon()?.into(), value as f64)),
            _ => None,
        };
        self.answers.iter().filter_map(|answer| point(answer.outcome())).collect()
    }

    /// Fills in `blank`, which says which level this is, with one of the answers.
    pub fn row(&self, blank: &Row, outcome: &dyn Outcome) -> Result<Row, Error> {
        let (status, computed, bound, message) = match outcome.proof() {
            Proof::Found { value, bound } if value == bound => (Status::Optimal, Some(value), Some(bound), None),
            Proof::Found { value, bound } => (Status::Bounded, Some(value), Some(bound), None),
            Proof::Unknown { bound } => {
                (Status::Unknown, None, Some(bound), Some("time ran out before any way to win was found"))
            }
            Proof::Impossible(why) => (Status::Impossible, None, None, Some(why)),
            Proof::Failed(error) => return Err(error),
        };
        let rests_on_one_play = outcome.rests_on_one_play();
        let message = match computed.filter(|_| rests_on_one_play) {
            Some(_) => Some("too large for the best player's chance: `required` is that of the route that is shown"),
            None if rests_on_one_play => Some("too large for the best player's chance, and no route found is enough"),
            None => message,
        };
        let (unit, message) = (Some(outcome.unit().to_owned()), message.map(String::from));
        Ok(Row {
            rests_on_one_play,
            horizon: outcome.horizon(),
            confidence: outcome.confidence(),
            status,
            unit,
            bound,
            message,
            ..blank.with_sides(computed, self.grant)
        })
    }

    /// Adds to the row of `outcome` what takes more work.
    pub fn add(&self, extras: &[Extra], row: &mut Row, outcome: &dyn Outcome, budget: &Budget<'_>) {
        for extra in extras {
            match extra {
                Extra::WinChance => self.add_chance(row, outcome),
                Extra::NoviceChance => self.add_novice(row, outcome),
                Extra::SoftLock => row.soft_lock = outcome.soft_lock().map(|found| found.as_str().to_owned()),
                Extra::Bottleneck => row.bottleneck = outcome.bottleneck(),
                Extra::Witness => row.witness = outcome.witness(),
                Extra::Insights => row.insights = outcome.insights(self.grant, budget),
                Extra::Meta => {}
            }
        }
    }

    pub fn add_chance(&self, row: &mut Row, outcome: &dyn Outcome) {
        let Some((odds, grant)) = outcome.odds().filter(|_| row.win_chance.is_none()).zip(self.grant) else { return };
        let (chance, least) = (odds.chance(grant), odds.least_chance());
        let is_tiny = chance.as_ref().is_ok_and(|&chance| chance > 0.0 && chance <= least);
        let note = is_tiny.then(|| format!("the win chance is above 0, but below {least:e}"));
        (row.win_chance, row.message) = (chance.clone().ok(), row.message.take().or(chance.err()).or(note));
        row.is_chance_of_one_play = odds.is_of_one_play(grant);
        if row.is_chance_of_one_play && row.rests_on_one_play {
            row.note("so is `win_chance`");
        } else if row.is_chance_of_one_play {
            row.note("too large for the best player's chance: `win_chance` is that of the route that is shown");
        }
    }

    /// Adds when the target can first be met, if the level is held to that. It takes a search.
    pub fn add_earliest(&self, row: &mut Row) {
        let is_expected = self.expect.as_ref().is_some_and(|expect| expect.holds(Measure::Earliest));
        if is_expected && row.earliest().is_none() {
            row.insights.extend(self.grant.and_then(|target| self.answer().outcome().earliest(target)));
        }
    }

    pub fn add_novice(&self, row: &mut Row, outcome: &dyn Outcome) {
        let grant = self.grant.filter(|_| row.novice_chance.is_none());
        let Some(Estimate { chance, margin }) = grant.and_then(|grant| outcome.novice_chance(grant)) else { return };
        (row.novice_chance, row.novice_margin) = (Some(chance), (margin > 0.0).then_some(margin));
        if margin > Estimate::USUAL_MARGIN {
            row.note(&format!("`novice_chance` is from few runs, and right to within {margin:.3}"));
        }
    }
}
