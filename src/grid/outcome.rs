//! What a grid answers.

use std::sync::Arc;

use super::bottleneck::bottleneck;
use super::earliest::{Earliest, earliest};
use super::level::Grid;
use super::rules::Overflow;
use super::solve::{Solution, solve};
use crate::budget::Budget;
use crate::error::Error;
use crate::limits;
use crate::odds::{Estimate, Odds};
use crate::outcome::{Insight, Outcome, Proof, Witness};
use crate::words::quote;

#[derive(Debug)]
pub struct Answer {
    pub level: Arc<Grid>,
    pub horizon: u32,
    pub solution: Result<Solution, Overflow>,
}

impl Answer {
    /// An answer for each horizon.
    pub fn solve(level: Grid, horizons: Vec<u32>, budget: &Budget<'_>) -> impl Iterator<Item = Self> {
        let (solutions, level) = (solve(&level, &horizons, budget), Arc::new(level));
        horizons.into_iter().zip(solutions).map(move |(horizon, solution)| Self {
            level: level.clone(),
            horizon,
            solution,
        })
    }

    pub fn error(&self, Overflow { resource, minute }: Overflow) -> Error {
        let name = quote(&self.level.resources[resource].name);
        Error::invalid(format!("the stock of {name} can overflow by minute {minute}, past the limit of {}", i64::MAX))
            .fix("use smaller amounts, a `cap` or a shorter horizon")
    }
}

impl Outcome for Answer {
    fn unit(&self) -> &str {
        &self.level.resources[self.level.maximize].name
    }

    fn horizon(&self) -> Option<u32> {
        Some(self.horizon)
    }

    fn proof(&self) -> Proof<'_> {
        match self.solution {
            Ok(Solution { best, bound, .. }) => Proof::Found { value: best, bound },
            Err(overflow) => Proof::Failed(self.error(overflow)),
        }
    }

    fn confidence(&self) -> Option<f64> {
        None
    }

    fn highest_grant(&self) -> i64 {
        limits::GRANT
    }

    fn odds(&self) -> Option<&dyn Odds> {
        None
    }

    fn novice_chance(&self, _: i64) -> Option<Estimate> {
        None
    }

    fn bottleneck(&self) -> Option<String> {
        Some(bottleneck(&self.level, &self.solution.as_ref().ok()?.schedule))
    }

    fn witness(&self) -> Option<Witness> {
        let names = |minute: &Vec<usize>| minute.iter().map(|&unit| self.level.components[unit].name.clone()).collect();
        Some(Witness::Schedule(self.solution.as_ref().ok()?.schedule.iter().map(names).collect()))
    }

    fn insights(&self, target: Option<i64>, budget: &Budget<'_>) -> Vec<Insight> {
        let (Some(target), Ok(solution)) = (target, &self.solution) else { return Vec::new() };
        let Earliest { minute, proven } = earliest(&self.level, target, self.horizon, solution, budget);
        vec![Insight::Earliest { minute, proven }]
    }

    fn size(&self) -> usize {
        self.solution.iter().flat_map(|solution| &solution.schedule).map(|minute| 1 + minute.len()).sum()
    }
}
