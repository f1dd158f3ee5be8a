//! What a battle answers: its chances at its own rank, and on demand at others.

use std::sync::OnceLock;

use super::explain::{Analysis, Analyst};
use super::level::Battle;
use super::ranks::least_rank;
use super::solution::{Failure, Solution};
use crate::result::odds::{Chance, Chances, NoChance, Odds, Ranks};
use crate::result::outcome::{Insight, Outcome, Proof, Witness};
use crate::support::budget::{Budget, Stopped};
use crate::support::cache::get_or_try_init;
use crate::support::error::Error;

#[derive(Debug)]
pub struct SolvedBattle {
    pub level: Battle,
    /// At the level's own rank.
    pub solution: Result<Solution, Failure>,
    pub analyst: Analyst,
    /// The chances at each rank from 1 up, as far as they have been worked out. Their plays are not kept.
    by_rank: Vec<OnceLock<Result<Chances, NoChance>>>,
    least_rank: OnceLock<Result<Option<i64>, NoChance>>,
}

impl SolvedBattle {
    pub fn solve(level: Battle, budget: &Budget<'_>) -> Self {
        Self {
            solution: if level.sampling.is_unwanted { Err(Failure::Stopped) } else { Solution::of(&level, budget) },
            analyst: Analyst::default(),
            by_rank: vec![OnceLock::new(); level.top_rank.unwrap_or(0)],
            least_rank: OnceLock::new(),
            level,
        }
    }

    /// How the runs of each play go. The error is that of a formula which fails in one of them.
    pub fn analyse(&self, budget: &Budget<'_>) -> Result<&Result<Analysis, Error>, Stopped> {
        let Ok(solution) = &self.solution else { return Err(Stopped) };
        self.analyst.analyse(&self.level, solution, budget)
    }

    fn chances_at(&self, rank: usize, budget: &Budget<'_>) -> Result<Chances, NoChance> {
        if rank == self.level.rank {
            return self.solution.as_ref().map(chances).map_err(no_chance);
        }
        let solution = Solution::of(&Battle { rank, ..self.level.clone() }, budget);
        solution.as_ref().map(chances).map_err(no_chance)
    }
}

fn chances(solution: &Solution) -> Chances {
    Chances { win: solution.win, novice: solution.novice, rounds: solution.rounds }
}

fn no_chance(failure: &Failure) -> NoChance {
    match failure {
        Failure::Fault(error) => NoChance::Failed(error.clone()),
        Failure::Stopped => NoChance::Stopped,
    }
}

/// What is in `slot`, or else what the `work` gives. That is kept, unless it was stopped.
fn remembered<T: Clone>(
    slot: &OnceLock<Result<T, NoChance>>,
    work: impl FnOnce() -> Result<T, NoChance>,
) -> Result<T, NoChance> {
    let known = get_or_try_init(slot, || match work() {
        Err(NoChance::Stopped) => Err(Stopped),
        found => Ok(found),
    })?;
    known.clone()
}

impl Ranks for SolvedBattle {
    fn chances(&self, rank: i64, budget: &Budget<'_>) -> Result<Chances, NoChance> {
        let rank = rank as usize;
        let Some(slot) = self.by_rank.get(rank - 1) else {
            return Err(NoChance::TooLarge(format!("the heroes have no rank {rank}")));
        };
        remembered(slot, || match self.chances_at(rank, budget)? {
            Chances { win: None, .. } => Err(NoChance::Stopped),
            chances => Ok(chances),
        })
    }

    fn least(&self, budget: &Budget<'_>) -> Result<Option<i64>, NoChance> {
        remembered(&self.least_rank, || {
            let solution = self.solution.as_ref().map_err(no_chance)?;
            if solution.win.is_none() {
                return Err(NoChance::Stopped);
            }
            let least = least_rank(&self.level, solution, budget).map_err(|failure| no_chance(&failure))?;
            Ok(least.map(|rank| rank as i64))
        })
    }
}

impl Outcome for SolvedBattle {
    fn unit(&self) -> &'static str {
        "rank"
    }

    fn horizon(&self) -> Option<u32> {
        None
    }

    fn proof(&self) -> Proof<'_> {
        match &self.solution {
            Ok(solution) => Proof::Chances(chances(solution)),
            Err(Failure::Fault(error)) => Proof::Failed(error.clone()),
            Err(Failure::Stopped) => Proof::Stopped,
        }
    }

    fn confidence(&self) -> Option<f64> {
        Some(self.level.confidence.0)
    }

    fn highest_grant(&self) -> i64 {
        self.level.top_rank.unwrap_or(0) as i64
    }

    fn odds(&self) -> Option<&dyn Odds> {
        None
    }

    fn ranks(&self) -> Option<&dyn Ranks> {
        self.level.top_rank.is_some().then_some(self)
    }

    fn follows_chance_curve(&self) -> bool {
        true
    }

    /// Its proof has the novice's chance already.
    fn novice_chance(&self, _: i64, _: &Budget<'_>) -> Result<Option<Chance>, Stopped> {
        Ok(None)
    }

    fn bottleneck(&self, budget: &Budget<'_>) -> Result<Option<String>, Stopped> {
        let Ok(solution) = &self.solution else { return Ok(None) };
        self.analyst.bottleneck(&self.level, solution, budget)
    }

    fn witness(&self) -> Option<Witness> {
        None
    }

    fn add_insights(&self, _: Option<i64>, insights: &mut Vec<Insight>, budget: &Budget<'_>) -> Result<(), Stopped> {
        if self.solution.is_ok()
            && let Ok(analysis) = self.analyse(budget)?
        {
            insights.extend(analysis.insights(&self.level));
        }
        Ok(())
    }

    fn size(&self) -> usize {
        self.level.encounters.len() + self.solution.as_ref().map_or(0, Solution::size)
    }
}
