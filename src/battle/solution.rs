//! A battle's win chances: exact where it is small enough, and sampled beyond that.

use super::event::Observer;
use super::exact::{self, Policy};
use super::learn::{GOOD_ENOUGH, Learned};
use super::level::Battle;
use super::run::{Novice, Run, Runner};
use super::sample::Sampler;
use crate::result::odds::Chance;
use crate::support::budget::{Budget, Standing};
use crate::support::error::{Error, ErrorKind, Result};

#[derive(Debug)]
pub struct Solution {
    /// The best player's. It is missing if the work was stopped after the novice's was done.
    pub win: Option<Chance>,
    pub novice: Chance,
    /// The rounds that the novice begins on average. It is missing if that has no end.
    pub rounds: Option<f64>,
    /// The play that has the chance `win`.
    pub play: Play,
}

/// A way to make the heroes' choices.
#[derive(Debug)]
pub enum Play {
    Novice,
    Exact(Policy),
    Learned(Box<Learned>),
}

/// Why there is no solution.
#[derive(Debug)]
pub enum Failure {
    /// A formula failed in play.
    Fault(Error),
    Stopped,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        if error.kind() == ErrorKind::Stopped { Self::Stopped } else { Self::Fault(error) }
    }
}

impl Play {
    /// Plays the run with this seed, while the runner's observer watches.
    pub fn run<O: Observer>(&self, runner: &mut Runner<'_, O>, seed: u64) -> Result<Run> {
        match self {
            Self::Novice => runner.run(&mut Novice, seed),
            Self::Exact(policy) => runner.run(&mut &*policy, seed),
            Self::Learned(learned) => runner.run(&mut learned.player(), seed),
        }
    }
}

impl Solution {
    pub fn of(battle: &Battle, budget: &Budget<'_>) -> Result<Self, Failure> {
        if !battle.sampling.is_forced
            && let Some(solver) = exact::Solver::if_worth_trying(battle, budget)?
            && let Some(solution) = Self::exact(&solver)?
        {
            return Ok(solution);
        }
        Self::sampled(battle, budget)
    }

    /// Roughly how many numbers it holds.
    pub fn size(&self) -> usize {
        match &self.play {
            Play::Novice => 1,
            Play::Learned(learned) => learned.size(),
            Play::Exact(policy) => policy.bytes / 8,
        }
    }

    fn exact(solver: &exact::Solver<'_>) -> Result<Option<Self>, Failure> {
        let Some((novice, rounds)) = solver.novice()? else { return Ok(None) };
        let mut solution = Self { win: None, novice: Chance::exact(novice), rounds, play: Play::Novice };
        if novice >= 1.0 {
            solution.win = Some(solution.novice);
            return Ok(Some(solution));
        }
        match solver.best().map_err(Failure::from) {
            Ok(Some((win, policy))) => {
                solution.win = Some(Chance::exact(win.max(novice)));
                solution.play = Play::Exact(policy);
                Ok(Some(solution))
            }
            Ok(None) => Ok(None),
            Err(Failure::Stopped) => Ok(Some(solution)),
            Err(fault) => Err(fault),
        }
    }

    fn sampled(battle: &Battle, budget: &Budget<'_>) -> Result<Self, Failure> {
        let sampler = Sampler::new(battle, budget);
        let tally = sampler.measure(|| Novice)?;
        let novice = tally.chance();
        let mut solution = Self { win: Some(novice), novice, rounds: tally.mean_rounds(), play: Play::Novice };
        if novice.value >= GOOD_ENOUGH {
            return Ok(solution);
        }
        budget.report(Standing::Learning { done: 0.0, wins: novice.value });
        match learn_and_measure(&sampler).map_err(Failure::from) {
            Ok((learned, win)) if win.value > novice.value => {
                solution.win = Some(win);
                solution.play = Play::Learned(Box::new(learned));
            }
            Ok(_) => {}
            Err(Failure::Stopped) => solution.win = None,
            Err(fault) => return Err(fault),
        }
        Ok(solution)
    }
}

fn learn_and_measure(sampler: &Sampler<'_>) -> Result<(Learned, Chance)> {
    let learned = Learned::new(sampler)?;
    let win = sampler.measure(|| learned.player())?.chance();
    Ok((learned, win))
}
