//! A solved grid, and its answers to what every kind of level is asked.

use std::sync::Arc;
use std::time::Duration;

use super::bottleneck::bottleneck;
use super::earliest::{Earliest, earliest, peak};
use super::level::Grid;
use super::rules::Failure;
use super::solve::{GridSolution, solve};
use super::solver::suits_solver;
use crate::result::odds::{Chance, Odds};
use crate::result::outcome::{Insight, Outcome, Proof, Witness};
use crate::support::budget::{Budget, Stopped};
use crate::support::cache::Cache;
use crate::support::limits;

/// The capacity of the cache of peaks, which is room for one in each minute of the longest horizon.
const PEAKS_CAPACITY: usize = 400_000;

/// A grid, solved at one horizon.
#[derive(Debug)]
pub struct SolvedGrid {
    pub level: Arc<Grid>,
    pub horizon: u32,
    pub solution: Result<GridSolution, Failure>,
    /// The time that the search for the solution was allowed.
    time_limit: Duration,
    /// The peaks that have been asked for, by their last minute.
    peaks: Cache<u32, [i64; 2]>,
}

impl SolvedGrid {
    /// Solves a grid at each horizon.
    pub fn solve(level: Grid, horizons: Vec<u32>, budget: &Budget<'_>) -> impl Iterator<Item = Self> {
        let time_limit = budget.time_limit();
        let solutions = solve(&level, &horizons, budget);
        let level = Arc::new(level);
        horizons.into_iter().zip(solutions).map(move |(horizon, solution)| Self {
            level: level.clone(),
            horizon,
            solution,
            time_limit,
            peaks: Cache::new(PEAKS_CAPACITY, |peak: &[i64; 2]| peak.len()),
        })
    }
}

impl Outcome for SolvedGrid {
    fn unit(&self) -> &str {
        &self.level.resources[self.level.maximize].name
    }

    fn horizon(&self) -> Option<u32> {
        Some(self.horizon)
    }

    fn proof(&self) -> Proof<'_> {
        let is_bound_known = |best, bound| best == bound || bound < i64::MAX || suits_solver(&self.level, self.horizon);
        match self.solution {
            Ok(GridSolution { best, bound, .. }) if is_bound_known(best, bound) => Proof::Found { value: best, bound },
            Ok(GridSolution { best, .. }) => Proof::Unbounded { value: best },
            Err(ref failure) => Proof::Failed(failure.error(&self.level)),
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

    fn bottleneck(&self, budget: &Budget<'_>) -> Result<Option<String>, Stopped> {
        let Ok(solution) = &self.solution else { return Ok(None) };
        bottleneck(&self.level, solution, budget).map(Some)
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
        if let Some(target) = target {
            insights.extend(self.earliest(target, budget));
        }
        Ok(())
    }

    fn peak(&self, minute: i64, budget: &Budget<'_>) -> Option<[i64; 2]> {
        let minute = u32::try_from(minute.min(self.horizon.into())).ok()?;
        let solution = self.solution.as_ref().ok()?;
        let is_short_of_time = budget.time_limit() < self.time_limit / 2;
        // A search that was cut short is passed out as an error, so that the cache does not keep it.
        let (Ok(found) | Err(found)) = self.peaks.get_or_make(minute, || {
            let [best, bound] = peak(&self.level, minute, solution, budget);
            let was_cut_short = best < bound && (is_short_of_time || budget.is_cancelled());
            if was_cut_short { Err([best, bound]) } else { Ok([best, bound]) }
        });
        Some(found)
    }

    fn earliest(&self, target: i64, budget: &Budget<'_>) -> Option<Insight> {
        let solution = self.solution.as_ref().ok()?;
        let Earliest { minute, proven } = earliest(&self.level, target, self.horizon, solution, budget);
        Some(Insight::Earliest { minute, proven })
    }

    fn size(&self) -> usize {
        self.solution.iter().flat_map(|solution| &solution.schedule).map(|minute| 1 + minute.len()).sum()
    }
}
