//! What a grid answers.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use super::bottleneck::bottleneck;
use super::earliest::{Earliest, earliest, peak};
use super::level::Grid;
use super::rules::Overflow;
use super::solve::{Solution, solve};
use crate::budget::{Budget, Stopped};
use crate::error::Error;
use crate::limits;
use crate::odds::{Chance, Odds};
use crate::outcome::{Insight, Outcome, Proof, Witness};
use crate::words::quote;

#[derive(Debug)]
pub struct Answer {
    pub level: Arc<Grid>,
    pub horizon: u32,
    pub solution: Result<Solution, Overflow>,
    /// For each further question.
    time_limit: Duration,
    /// By minute, as they have been asked for.
    peaks: Mutex<HashMap<u32, [i64; 2]>>,
}

impl Answer {
    /// An answer for each horizon.
    pub fn solve(level: Grid, horizons: Vec<u32>, budget: &Budget<'_>) -> impl Iterator<Item = Self> {
        let (solutions, level) = (solve(&level, &horizons, budget), Arc::new(level));
        let time_limit = budget.time_limit();
        horizons.into_iter().zip(solutions).map(move |(horizon, solution)| Self {
            level: level.clone(),
            horizon,
            solution,
            time_limit,
            peaks: Mutex::default(),
        })
    }

    fn earliest_within(&self, target: i64, budget: &Budget<'_>) -> Option<Insight> {
        let Earliest { minute, proven } =
            earliest(&self.level, target, self.horizon, self.solution.as_ref().ok()?, budget);
        Some(Insight::Earliest { minute, proven })
    }

    pub fn error(&self, Overflow { resource, minute }: Overflow) -> Error {
        let (stock, tick) = (&self.level.resources[resource], &self.level.tick);
        let (name, limit) = (quote(&stock.name), stock.show(i64::MAX));
        Error::invalid(format!("the stock of {name} can overflow by {tick} {minute}, past the limit of {limit}"))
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

    fn novice_chance(&self, _: i64, _: &Budget<'_>) -> Result<Option<Chance>, Stopped> {
        Ok(None)
    }

    fn bottleneck(&self, _: &Budget<'_>) -> Result<Option<String>, Stopped> {
        Ok(self.solution.as_ref().ok().map(|solution| bottleneck(&self.level, solution)))
    }

    fn witness(&self) -> Option<Witness> {
        let names = |minute: &Vec<usize>| minute.iter().map(|&unit| self.level.components[unit].name.clone()).collect();
        Some(Witness::Schedule(self.solution.as_ref().ok()?.schedule.iter().map(names).collect()))
    }

    fn add_insights(
        &self,
        target: Option<i64>,
        insights: &mut Vec<Insight>,
        budget: &Budget<'_>,
    ) -> Result<(), Stopped> {
        insights.extend(target.and_then(|target| self.earliest_within(target, budget)));
        Ok(())
    }

    fn peak(&self, minute: i64, _: &Budget<'_>) -> Option<[i64; 2]> {
        let (minute, solution) = (u32::try_from(minute.min(self.horizon.into())).ok()?, self.solution.as_ref().ok()?);
        let mut peaks = self.peaks.lock().unwrap_or_else(PoisonError::into_inner);
        Some(*peaks.entry(minute).or_insert_with(|| peak(&self.level, minute, solution, self.time_limit)))
    }

    fn earliest(&self, target: i64, _: &Budget<'_>) -> Option<Insight> {
        self.earliest_within(target, &Budget::new(self.time_limit))
    }

    fn size(&self) -> usize {
        self.solution.iter().flat_map(|solution| &solution.schedule).map(|minute| 1 + minute.len()).sum()
    }
}
