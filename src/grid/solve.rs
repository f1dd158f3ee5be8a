//! The best schedule at each of several horizons.

use std::time::{Duration, Instant};

use super::game::Plan;
use super::model::Model;
use super::rules::{Overflow, State};
use super::search::Programs;
use super::solver::Solver;
use super::tidy::tidy;
use super::{Grid, Schedule};
use crate::budget::Budget;

/// The shares of the time limit for searching, and for tidying a schedule that is not proven.
const SEARCH_SHARE: f64 = 0.97;
const TIDYING_SHARE: f64 = 0.02;
/// Roughly what winding up takes for each amount and each activation of each minute.
const NANOS_PER_STEP: u64 = 15;
/// A schedule with more activations is replayed only by the batch, as one by one would overrun the time limit.
const REPLAYED: usize = 100_000;

/// The best schedule found. It is proven to be the best there is if `best` equals `bound`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    /// What the schedule makes.
    pub best: i64,
    /// No schedule makes more.
    pub bound: i64,
    /// One entry for each minute of the horizon.
    pub schedule: Schedule,
}

/// Solves a grid at each horizon, within the budget's time limit for each. Horizons ascend, from 1.
///
/// A proven result's schedule has no pointless activation, and depends on nothing but the grid and its own horizon.
/// An error means that some play drives a stock past 64 bits.
pub fn solve(grid: &Grid, horizons: &[u32], budget: &Budget) -> Vec<Result<Solution, Overflow>> {
    let (mut programs, mut last_plan) = (Programs::default(), None);
    let solve = |&horizon: &u32| solve_one(&Model::new(grid, horizon), budget, &mut programs, &mut last_plan);
    let mut solutions: Vec<_> = horizons.iter().map(solve).collect();
    if grid.goal_keeps() {
        // Waiting loses nothing, so a longer horizon's bound holds for a shorter one.
        let mut bound = i64::MAX;
        for solution in solutions.iter_mut().rev().flatten() {
            bound = bound.min(solution.bound);
            // A proof that arrived this way would come with a schedule that depends on the clock.
            solution.bound = solution.bound.min(bound.max(solution.best.saturating_add(1)));
        }
    }
    solutions
}

fn solve_one(
    model: &Model,
    budget: &Budget,
    programs: &mut Programs,
    last_plan: &mut Option<Plan>,
) -> Result<Solution, Overflow> {
    let (searched_by, deadline) = (Instant::now() + search_time(model, budget.time_limit()), budget.deadline());
    let mut solver = Solver::new(model, None, budget, searched_by)?;
    solver.run(programs)?;
    // Only as a last resort, so that a search that finishes gives the same schedule alone as in a list.
    if let Some(plan) = last_plan.take().filter(|_| solver.results().0 < solver.results().1) {
        solver.offer(plan.fitted(model))?;
    }
    let ((best, bound), mut plan) = (solver.results(), solver.plan);
    // A proven schedule is promised to be tidy. Any other is tidied only while there is time to spare.
    let deadline = if best == bound { deadline } else { searched_by + budget.time_limit().mul_f64(TIDYING_SHARE) };
    tidy(model, &mut plan, best, deadline);
    let schedule = plan.to_schedule(model);
    assert!(best <= bound, "a schedule beat its bound");
    assert!(plan.activations() > REPLAYED || replay(model.grid, &schedule) == Some(best), "a schedule did not replay");
    *last_plan = Some(plan);
    Ok(Solution { best, bound, schedule })
}

/// The part of the time limit that leaves room to finish the plan in hand, replay it and write it out.
fn search_time(model: &Model, limit: Duration) -> Duration {
    let amounts: usize = model.recipes.iter().map(|recipe| recipe.consumes.len() + recipe.flows.len()).sum();
    let winding_up = Duration::from_nanos((model.rounds * (amounts + model.activations)) as u64 * NANOS_PER_STEP);
    limit.mul_f64(SEARCH_SHARE).saturating_sub(winding_up).max(limit / 2)
}

/// What a schedule makes by the plain rules, unless it breaks one.
pub fn replay(grid: &Grid, schedule: &[Vec<usize>]) -> Option<i64> {
    let mut state = State::new(grid);
    for minute in schedule {
        state.produce(grid).ok()?;
        minute.iter().try_for_each(|&component| state.activate(grid, component)).ok()?;
    }
    Some(grid.result(state.stocks[grid.maximize]))
}
