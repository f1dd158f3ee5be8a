//! A play's win chance, measured on many runs.

use std::ops::{ControlFlow, Range};
use std::sync::{Mutex, PoisonError};

use super::level::Battle;
use super::run::{Ending, Player, Runner};
use crate::result::confidence::reaches;
use crate::result::odds::{Basis, Chance, wilson_margin};
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::support::parallel;

/// Unless the user gives a number of runs, they go on until the margin is no more than this.
pub const MARGIN: f64 = 0.005;
/// So many runs are enough for that margin if all of them end alike.
const FEWEST_RUNS: u64 = 800;
/// A test that looks at its runs again and again stops only where they are so many margins from what it tests for.
const CAUTION: f64 = 1.3;
/// A normal variable is within so many standard deviations of its mean nineteen times in twenty.
const Z: f64 = 1.959_964;

/// What some runs add up to.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub runs: u64,
    pub wins: u64,
    pub cut_off: u64,
    pub rounds: u64,
    pub work: usize,
}

impl Tally {
    pub fn add(&mut self, other: Self) {
        self.runs += other.runs;
        self.wins += other.wins;
        self.cut_off += other.cut_off;
        self.rounds += other.rounds;
        self.work += other.work;
    }

    pub fn share(&self) -> f64 {
        self.wins as f64 / self.runs as f64
    }

    /// The distance to the further end of Wilson's interval, which holds even where hardly any run is won or lost.
    pub fn margin(&self) -> f64 {
        wilson_margin(self.wins as f64, self.runs as f64, Z)
    }

    pub fn chance(&self) -> Chance {
        Chance { value: self.share(), basis: Basis::Sampled { margin: self.margin() } }
    }

    /// Missing if some run did not end.
    pub fn mean_rounds(&self) -> Option<f64> {
        (self.cut_off == 0).then(|| self.rounds as f64 / self.runs as f64)
    }
}

/// Plays runs on all the threads that the budget has. What they add up to does not depend on how many that is.
pub struct Sampler<'a> {
    pub battle: &'a Battle,
    pub budget: Budget<'a>,
    /// They are kept for what their rulebooks have worked out.
    idle: Mutex<Vec<Runner<'a, ()>>>,
}

impl<'a> Sampler<'a> {
    pub fn new(battle: &'a Battle, budget: &Budget<'a>) -> Self {
        Self { battle, budget: *budget, idle: Mutex::default() }
    }

    /// Measures a player's chance on the runs from seed 0 up, which nothing learns from.
    pub fn measure<P: Player>(&self, player: impl Fn() -> P + Sync) -> Result<Tally> {
        if let Some(runs) = self.battle.sampling.runs {
            return self.tally(&player, 0..runs.into());
        }
        let mut tally = self.tally(&player, 0..FEWEST_RUNS)?;
        while tally.margin() > MARGIN {
            let excess = tally.margin() / MARGIN;
            let needed = (tally.runs as f64 * excess * excess) as u64;
            let runs = needed.clamp(tally.runs + 100, 4 * tally.runs);
            tally.add(self.tally(&player, tally.runs..runs)?);
        }
        Ok(tally)
    }

    /// Whether a player's chance reaches the battle's confidence. It takes no more runs than leave that in doubt.
    pub fn reaches_confidence<P: Player>(&self, player: impl Fn() -> P + Sync) -> Result<bool> {
        let confidence = self.battle.confidence.0;
        let most_runs = self.battle.sampling.runs.map_or(u64::MAX, u64::from);
        let mut tally = Tally::default();
        loop {
            let runs = (tally.runs + tally.runs / 2 + 16).min(most_runs);
            tally.add(self.tally(&player, tally.runs..runs)?);
            let is_plain = (tally.share() - confidence).abs() > CAUTION * tally.margin();
            if is_plain || tally.margin() <= MARGIN || runs == most_runs {
                return Ok(reaches(tally.share(), confidence));
            }
        }
    }

    pub fn tally<P: Player>(&self, player: impl Fn() -> P + Sync, seeds: Range<u64>) -> Result<Tally> {
        let threads = self.budget.threads();
        let length = (seeds.end - seeds.start).div_ceil(4 * threads as u64).max(1);
        let starts = seeds.clone().step_by(length as usize);
        let parts: Vec<Range<u64>> = starts.map(|start| start..seeds.end.min(start + length)).collect();
        let mut total = Ok(Tally::default());
        let work = |seeds: &Range<u64>| self.with_runner(|runner| tally(runner, &mut player(), seeds.clone()));
        parallel::map(threads, &parts, work, |part| match (&mut total, part) {
            (Ok(total), Ok(part)) => {
                total.add(part);
                ControlFlow::Continue(())
            }
            (_, failed) => {
                total = failed;
                ControlFlow::Break(())
            }
        });
        total
    }

    /// Lends a runner to `work`.
    pub fn with_runner<T>(&self, work: impl FnOnce(&mut Runner<'a, ()>) -> T) -> T {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = idle().pop();
        let mut runner = kept.unwrap_or_else(|| Runner::new(self.battle, (), &self.budget));
        let result = work(&mut runner);
        idle().push(runner);
        result
    }
}

fn tally(runner: &mut Runner<'_, ()>, player: &mut impl Player, seeds: Range<u64>) -> Result<Tally> {
    let mut tally = Tally::default();
    for seed in seeds {
        let run = runner.run(player, seed)?;
        tally.add(Tally {
            runs: 1,
            wins: (run.ending == Ending::Won).into(),
            cut_off: (run.ending == Ending::CutOff).into(),
            rounds: run.rounds,
            work: run.work,
        });
    }
    Ok(tally)
}
