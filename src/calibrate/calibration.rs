//! A solved level, and the rows that it gives.

use std::sync::Arc;

use super::options::{Extra, Time};
use crate::level::{Answer, Expect, Measure};
use crate::result::odds::{Basis, Chance, Chances, NoChance, USUAL_MARGIN};
use crate::result::outcome::{Outcome, Proof};
use crate::result::row::{Row, Status};
use crate::support::budget::{Budget, Stopped};
use crate::support::error::Error;
use crate::support::words::share;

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
    /// Whether a check leaves out the advice for which a battle must be solved at other ranks.
    pub is_brief: bool,
    /// Judging the result, advising on it and drawing it are further questions. Each may take this long.
    pub time: Time,
}

impl Calibration {
    /// The answer that counts: that of the longest horizon.
    pub fn answer(&self) -> &Answer {
        &self.answers[self.answers.len() - 1]
    }

    pub fn outcome(&self) -> &dyn Outcome {
        self.answer().outcome()
    }

    /// A level whose chances are its answer is at least held to its confidence.
    pub fn is_unchecked(&self) -> bool {
        self.grant.is_none() && self.expect.is_none() && !matches!(self.outcome().proof(), Proof::Chances(_))
    }

    pub fn expects(&self, measure: Measure) -> bool {
        self.expect.as_ref().is_some_and(|expect| expect.holds(measure))
    }

    /// Whether nothing else is expected of it, and it is not a mode, which need only be winnable.
    pub fn is_held_to_confidence(&self, row: &Row) -> bool {
        self.expect.is_none() && row.mode.is_none()
    }

    /// Whether what is expected rests on the number that is required.
    pub fn expects_required(&self) -> bool {
        self.expects(Measure::Difficulty) || self.expects(Measure::Required)
    }

    /// Fills in `blank`, which says which level this is, with one of the answers.
    pub fn row(&self, blank: &Row, outcome: &dyn Outcome) -> Result<Row, Error> {
        let maximizes_health = outcome.fixed_start().is_some();
        let is_granted_by_hero = blank.is_granted_by_hero && !maximizes_health;
        let blank = Row { maximizes_health, is_granted_by_hero, ..blank.clone() };
        let mut row = Row {
            required_basis: outcome.basis(),
            has_dice: outcome.odds().is_some() || blank.is_judged_by_chance(),
            horizon: outcome.horizon(),
            confidence: outcome.confidence(),
            unit: (outcome.highest_grant() > 0).then(|| outcome.unit().to_owned()),
            ..blank.with_sides(None, self.grant)
        };
        let rests_on_one_play = row.rests_on_one_play();
        match outcome.proof() {
            Proof::Found { value, bound } => {
                row = row.with_sides(Some(value), self.grant);
                row.bound = Some(bound);
                row.status = if value == bound { Status::Optimal } else { Status::Bounded };
                if rests_on_one_play {
                    row.note("too large for the best player's chance: `required` is that of the route that is shown");
                }
            }
            Proof::Unbounded { value } => {
                row = row.with_sides(Some(value), self.grant);
                row.status = Status::Bounded;
            }
            Proof::Unknown { bound } => {
                row.bound = Some(bound);
                row.note(if rests_on_one_play {
                    "too large for the best player's chance, and no route found is enough"
                } else if self.time.cancel.is_cancelled() {
                    "it was cancelled before any way to win was found"
                } else {
                    "time ran out before any way to win was found"
                });
            }
            Proof::Impossible(why) => {
                row.status = Status::Impossible;
                row.note(why);
            }
            Proof::Failed(error) => return Err(error),
            Proof::Stopped if row.is_judged_by_chance() => note_missing(&mut row, "any number", &self.time),
            Proof::Stopped => note_missing(&mut row, Extra::Rank.title(), &self.time),
            Proof::Chances(chances) => {
                set_chances(&mut row, chances);
                if chances.win.is_none() {
                    note_missing(&mut row, Extra::WinChance.title(), &self.time);
                }
            }
        }
        Ok(row)
    }

    /// Adds to the row of `outcome` what takes more work. The row's message names what the budget leaves out.
    pub fn add(&self, extras: &[Extra], row: &mut Row, outcome: &dyn Outcome, budget: &Budget<'_>) {
        for &extra in extras {
            if !row.missing.contains(&extra.title()) && self.try_to_add(extra, row, outcome, budget).is_err() {
                note_missing(row, extra.title(), &self.time);
            }
        }
    }

    fn try_to_add(
        &self,
        extra: Extra,
        row: &mut Row,
        outcome: &dyn Outcome,
        budget: &Budget<'_>,
    ) -> Result<(), Stopped> {
        match extra {
            Extra::WinChance => self.add_win_chance(row, outcome, budget)?,
            Extra::NoviceChance => {
                if let (Some(grant), None) = (outcome.fixed_start().or(self.grant), row.novice_chance)
                    && let Some(novice) = outcome.novice_chance(grant, budget)?
                {
                    set_novice_chance(row, novice);
                }
            }
            Extra::Rank => add_rank(row, outcome, budget)?,
            Extra::SoftLock => row.soft_lock = outcome.soft_lock(budget)?.map(|found| found.as_str().to_owned()),
            Extra::Bottleneck => row.bottleneck = outcome.bottleneck(budget)?,
            Extra::Witness => {
                row.witness = outcome.witness();
                row.moves = outcome.moves();
            }
            Extra::HealthLeft => row.health_left = self.grant.and_then(|grant| outcome.health_left(grant, budget)),
            Extra::Insights => outcome.add_insights(self.grant, &mut row.insights, &budget.unobserved())?,
            Extra::Meta => {}
        }
        Ok(())
    }

    fn add_win_chance(&self, row: &mut Row, outcome: &dyn Outcome, budget: &Budget<'_>) -> Result<(), Stopped> {
        let (Some(odds), Some(grant), None) = (outcome.odds(), outcome.fixed_start().or(self.grant), row.win_chance)
        else {
            return Ok(());
        };
        match odds.chance(grant, budget) {
            Ok(chance) => {
                let least = odds.least_chance();
                if chance.value > 0.0 && chance.value <= least {
                    row.message.get_or_insert_with(|| format!("the win chance is above 0, but below {least:e}"));
                }
                set_win_chance(row, chance);
            }
            Err(NoChance::TooLarge(why)) => _ = row.message.get_or_insert(why),
            Err(NoChance::Failed(error)) => _ = row.message.get_or_insert(error.advice()),
            Err(NoChance::Stopped) => return Err(Stopped),
        }
        Ok(())
    }

    /// Adds when the target can first be met, if the level is held to that. It takes a search.
    pub fn add_earliest(&self, row: &mut Row) {
        if let Some(target) = self.grant
            && self.expects(Measure::Earliest)
            && row.earliest().is_none()
        {
            row.insights.extend(self.outcome().earliest(target, &self.time.budget()));
        }
    }
}

/// Adds the least rank that wins often enough, or why there is none.
fn add_rank(row: &mut Row, outcome: &dyn Outcome, budget: &Budget<'_>) -> Result<(), Stopped> {
    let (Some(ranks), Proof::Chances(_)) = (outcome.ranks(), outcome.proof()) else { return Ok(()) };
    let why = match ranks.least(budget) {
        Ok(Some(rank)) => {
            row.required = Some(rank);
            return Ok(());
        }
        Ok(None) => {
            let confidence = share(row.confidence.unwrap_or(1.0));
            format!("no rank up to {} wins {confidence} of runs", outcome.highest_grant())
        }
        Err(NoChance::TooLarge(why)) => why,
        Err(NoChance::Failed(error)) => {
            format!("`required` is not known, since another rank fails: {}", error.advice())
        }
        Err(NoChance::Stopped) => return Err(Stopped),
    };
    if !row.message.as_ref().is_some_and(|message| message.contains(&why)) {
        row.note(&why);
    }
    Ok(())
}

/// Gives a row that has no figures yet those of a level whose chances are its answer.
pub fn set_chances(row: &mut Row, Chances { win, novice, rounds }: Chances) {
    row.novice_chance = Some(novice.value);
    row.novice_margin = novice.basis.margin();
    row.rounds = rounds;
    let Some(win) = win else { return };
    set_win_chance(row, win);
    row.status = match win.basis {
        Basis::Sampled { .. } => Status::Sampled,
        Basis::OnePlay => Status::Bounded,
        Basis::Exact if win.value > 0.0 => Status::Optimal,
        Basis::Exact => Status::Impossible,
    };
    if row.status == Status::Impossible {
        row.note("no play wins, however the dice fall");
    }
}

fn set_win_chance(row: &mut Row, chance: Chance) {
    row.win_chance = Some(chance.value);
    row.margin = chance.basis.margin();
    row.win_basis = chance.basis;
    if row.is_chance_of_one_play() && row.rests_on_one_play() {
        row.note("so is `win_chance`");
    } else if row.is_chance_of_one_play() {
        row.note("too large for the best player's chance: `win_chance` is that of the route that is shown");
    }
}

fn set_novice_chance(row: &mut Row, chance: Chance) {
    row.novice_chance = Some(chance.value);
    row.novice_margin = chance.basis.margin();
    if let Some(margin) = row.novice_margin
        && margin > USUAL_MARGIN
    {
        row.note(&format!("`novice_chance` is from few runs, and right to within {margin:.3}"));
    }
}

/// Says on the row that the time limit or cancelling has cost it `what`.
pub fn note_missing(row: &mut Row, what: &'static str, time: &Time) {
    let why = if time.cancel.is_cancelled() { "it was cancelled" } else { "time ran out" };
    row.note(&format!("{why} before {what} was worked out"));
    row.missing.push(what);
}
