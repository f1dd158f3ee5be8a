//! The best schedule at each of several horizons, without pointless activations.

use std::borrow::Cow;
use std::time::Duration;

use super::idle::{IdleSearch, Scoring, Sketch, out_of_reach};
use super::level::{Purchase, purchases_of, schedule_of};
use super::minutes::ProgramCache;
use super::model::Model;
use super::replay::result_of;
use super::rules::{Failure, Overflow};
use super::simulation::{BuildPlan, Simulation};
use super::solver::{GridSolver, suits_solver};
use super::{Grid, Schedule};
use crate::support::budget::{Budget, Deadline, Standing};
use crate::support::limits;

/// The share of the time limit for searching.
const SEARCH_SHARE: f64 = 0.97;
/// The share of the time limit for tidying a schedule that is not proven.
const TIDYING_SHARE: f64 = 0.02;
/// Roughly what finishing takes for each amount and each activation of each minute.
const NANOS_PER_STEP: u64 = 15;
/// A schedule with more activations than this is not checked by the plain rules, which would overrun the time limit.
const MOST_REPLAYED: usize = 100_000;
/// Up to this horizon it is quick, and often of use, to find out which boosts no play can buy.
const SHORT_HORIZON: u32 = 60;
/// A brief search has so many turns, and so much work.
const BRIEF_TURNS: usize = 2;
const BRIEF_WORK: usize = 8_000_000;

/// The best schedule found. It is proven to be the best there is if `best` equals `bound`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GridSolution {
    /// What the schedule makes.
    pub best: i64,
    /// No schedule makes more. Where no bound is known, it is `i64::MAX`.
    pub bound: i64,
    /// One entry for each minute of the horizon.
    pub schedule: Schedule,
}

/// Solves a grid at each horizon, within the budget's time limit for each. Horizons ascend, from 1.
///
/// A proven result's schedule has no pointless activation, and depends on nothing but the grid and its own horizon.
/// An error means that some play drives a stock past its limit, or comes to where a formula has no value.
pub fn solve(grid: &Grid, horizons: &[u32], budget: &Budget) -> Vec<Result<GridSolution, Failure>> {
    let mut programs = ProgramCache::default();
    let mut last_plan = None;
    let mut solutions: Vec<Result<GridSolution, Failure>> = Vec::with_capacity(horizons.len());
    for &horizon in horizons {
        let is_long = horizon > limits::HORIZON;
        if suits_solver(grid, horizon) && !(is_long && grid.is_brief) {
            let grid = without_unreachable_boosts(grid, horizon, budget);
            let solution = match &grid {
                Cow::Borrowed(grid) => solve_one(&Model::new(grid, horizon), budget, &mut programs, &mut last_plan),
                // Only horizons of the same level can share their programs.
                Cow::Owned(grid) => {
                    solve_one(&Model::new(grid, horizon), budget, &mut ProgramCache::default(), &mut last_plan)
                }
            };
            // A long game may need the larger stocks that the other search holds.
            if solution.is_ok() || !is_long {
                solutions.push(solution.map_err(Failure::Overflow));
                continue;
            }
        }
        let earlier: Vec<Purchase> =
            solutions.last().into_iter().flatten().flat_map(|it| purchases_of(&it.schedule)).collect();
        solutions.push(solve_idle(grid, horizon, &earlier, budget));
    }
    if grid.goal_never_drains() {
        inherit_bounds(&mut solutions);
    }
    solutions
}

/// Where waiting loses nothing, a longer horizon's bound holds for a shorter one.
fn inherit_bounds(solutions: &mut [Result<GridSolution, Failure>]) {
    let mut bound = i64::MAX;
    for solution in solutions.iter_mut().rev().flatten() {
        bound = bound.min(solution.bound);
        // It stops one short of a proof, which would come with a schedule that depends on the clock.
        solution.bound = solution.bound.min(bound.max(solution.best.saturating_add(1)));
    }
}

/// The level without the boosters that no play can buy in time. The solver's bounds would count them as there.
fn without_unreachable_boosts<'a>(grid: &'a Grid, horizon: u32, budget: &Budget) -> Cow<'a, Grid> {
    let mut grid = Cow::Borrowed(grid);
    let has_boosts = grid.components.iter().any(|component| !component.boosts.is_empty());
    if horizon > SHORT_HORIZON || !has_boosts || grid.has_consumers() {
        return grid;
    }
    for index in out_of_reach(&grid, horizon, budget.deadline()) {
        let is_known = grid.known_play.iter().any(|purchase| purchase.component == index);
        if !grid.components[index].boosts.is_empty() && !is_known {
            let booster = &mut grid.to_mut().components[index];
            booster.max = Some(booster.start);
        }
    }
    grid
}

/// Solves a level by the [`idle`](super::idle) search. `earlier` are the purchases of the horizon before.
fn solve_idle(grid: &Grid, horizon: u32, earlier: &[Purchase], budget: &Budget) -> Result<GridSolution, Failure> {
    let deadline = budget.with_search_time(budget.time_limit().mul_f64(SEARCH_SHARE)).deadline();
    let (mut turns_left, allowance) = if grid.is_brief { (BRIEF_TURNS, BRIEF_WORK) } else { (usize::MAX, usize::MAX) };
    let sketch = Sketch::new(grid, horizon).with_allowance(allowance);
    let mut search = IdleSearch::new(&sketch, &[], Scoring::End, deadline)?;
    search.improve()?;
    search.find_bound();
    while search.goes_on() && turns_left > 0 {
        if search.bound.is_some() {
            budget.report(Standing::Searching { best: Some(search.result()), bound: search.result_bound() });
        }
        search.take_turn()?;
        turns_left -= 1;
    }
    if search.result() < search.result_bound() {
        // This is only a last resort, so that a search that finishes gives the same schedule alone as in a list.
        search.offer_purchases(earlier)?;
    } else if !grid.is_brief {
        search.drop_pointless_purchases();
    }
    let best = search.result();
    let bound = search.result_bound();
    assert!(best <= bound, "a schedule beat its bound");
    Ok(GridSolution { best, bound, schedule: schedule_of(&search.best.purchases, horizon) })
}

/// `last_plan` is the plan of the horizon before, and becomes this one's.
fn solve_one(
    model: &Model,
    budget: &Budget,
    programs: &mut ProgramCache,
    last_plan: &mut Option<BuildPlan>,
) -> Result<GridSolution, Overflow> {
    let limit = budget.time_limit();
    let search_time = search_time(model, limit);
    let deadline = budget.with_search_time(search_time).deadline();
    let spare_time_deadline = budget.with_search_time(search_time + limit.mul_f64(TIDYING_SHARE)).deadline();
    let last_deadline = budget.deadline();

    let mut solver = GridSolver::new(model, None, budget, deadline)?;
    solver.run(programs)?;
    // This is only a last resort, so that a search that finishes gives the same schedule alone as in a list.
    if let Some(plan) = last_plan.take()
        && solver.best_result() < solver.result_bound()
    {
        solver.offer(plan.fitted(model))?;
    }
    let best = solver.best_result();
    let bound = solver.result_bound();
    assert!(best <= bound, "a schedule beat its bound");

    let mut plan = solver.plan;
    // A proven schedule is promised to be tidy. Any other is tidied only while there is time to spare.
    tidy(model, &mut plan, best, if best == bound { last_deadline } else { spare_time_deadline });
    let schedule = plan.to_schedule(model);
    if plan.activations() <= MOST_REPLAYED {
        assert!(result_of(model.grid, &schedule) == Some(best), "a schedule did not replay");
    }
    *last_plan = Some(plan);
    Ok(GridSolution { best, bound, schedule })
}

/// The part of the time limit that leaves room to finish the plan in hand, replay it and write it out.
fn search_time(model: &Model, limit: Duration) -> Duration {
    let amounts: usize = model.recipes.iter().map(|recipe| recipe.consumes.len() + recipe.flows.len()).sum();
    let finishing = Duration::from_nanos((model.rounds * (amounts + model.activations)) as u64 * NANOS_PER_STEP);
    limit.mul_f64(SEARCH_SHARE).saturating_sub(finishing).max(limit / 2)
}

/// Drops activations from a legal plan that makes `result`, until dropping any other would break a rule or change
/// the result, or until the deadline.
fn tidy(model: &Model, plan: &mut BuildPlan, result: i64, deadline: Deadline) {
    loop {
        let before = plan.activations();
        // The latest go first. A unit whose only purpose was to pay for a pointless one then goes in the same sweep.
        for game in games_before_activations(model, plan, deadline).iter().rev() {
            for component in 0..model.recipes.len() {
                drop_pointless_units(model, plan, game, component, result, deadline);
            }
        }
        if plan.activations() == before {
            return;
        }
    }
}

/// Drops those of a component's units in the round of `game` that the result does not need. It tries them all at once,
/// and half as many after each failure.
fn drop_pointless_units(
    model: &Model,
    plan: &mut BuildPlan,
    game: &Simulation,
    component: usize,
    result: i64,
    deadline: Deadline,
) {
    let mut units = plan.round(game.round)[component];
    while units > 0 && !deadline.has_passed() {
        plan.round_mut(game.round)[component] -= units;
        if matches!(game.clone().finish(model, plan), Ok(Some(stock)) if model.grid.result(stock) == result) {
            units = units.min(plan.round(game.round)[component]);
        } else {
            plan.round_mut(game.round)[component] += units;
            units /= 2;
        }
    }
}

/// The game at the start of each round in which the plan activates something.
fn games_before_activations(model: &Model, plan: &BuildPlan, deadline: Deadline) -> Vec<Simulation> {
    let mut games = Vec::new();
    let Ok(mut game) = Simulation::new(model) else { return games };
    while game.round < model.rounds && !deadline.has_passed() {
        if plan.activates_in(game.round) {
            games.push(game.clone());
        }
        if !game.follow(model, plan) || game.end_round(model, plan).is_err() {
            break;
        }
    }
    games
}
