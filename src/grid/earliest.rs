//! Two further searches of a solved grid: the earliest minute that meets a target, and the peak stock up to a minute.

use super::idle;
use super::level::{Grid, Purchase, purchases_of};
use super::minutes::ProgramCache;
use super::model::Model;
use super::relax::ceilings;
use super::simulation::{BuildPlan, Simulation};
use super::solve::GridSolution;
use super::solver::{GridSolver, suits_solver};
use crate::support::budget::{Budget, Deadline};
use crate::support::limits;

/// When a target can first be met.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Earliest {
    /// The first minute that is known to do; 0 if the starting stock meets it.
    pub minute: Option<u32>,
    /// Whether all earlier minutes were ruled out in time. Without a minute, that is the whole horizon.
    pub proven: bool,
}

/// The first minute up to `horizon` in which the goal's stock can reach `target`, given that horizon's `solution`.
/// Takes one time limit in all.
pub fn earliest(grid: &Grid, target: i64, horizon: u32, solution: &GridSolution, budget: &Budget) -> Earliest {
    if grid.result(grid.first_score()) >= target {
        return Earliest { minute: Some(0), proven: true };
    }
    if grid.goal_never_drains() && solution.bound < target {
        return Earliest { minute: None, proven: true };
    }
    let is_past_64_bits = target > grid.result(i64::MAX);
    if !suits_solver(grid, horizon) || (is_past_64_bits && horizon > limits::HORIZON) {
        let best: Vec<Purchase> = purchases_of(&solution.schedule).collect();
        let (minute, proven) = idle::earliest(grid, target, horizon, &best, budget.deadline());
        return Earliest { minute, proven };
    }
    if is_past_64_bits {
        return Earliest { minute: None, proven: true };
    }
    let target = grid.stock_for(target);
    let deadline = budget.deadline();
    let model = Model::new(grid, horizon);
    let mut programs = ProgramCache::default();
    // Every minute before `soonest` is ruled out, and `met` is the first that is known to do.
    let mut soonest = 1 + ceilings(&model).partition_point(|&ceiling| ceiling < target) as u32;
    let mut met = first_meeting(&model, &BuildPlan::from_schedule(&model, &solution.schedule), target);
    if !grid.known_play.is_empty() {
        met = met.into_iter().chain(idle::first_meeting(grid, &grid.known_play, target.into(), horizon)).min();
    }
    loop {
        let end = met.unwrap_or(horizon + 1);
        if soonest >= end {
            return Earliest { minute: met, proven: true };
        }
        // Where the goal is consumed, a minute that fails says nothing of those before it.
        let minute = if grid.goal_never_drains() { soonest.midpoint(end) } else { soonest };
        let model = Model::new(grid, minute);
        match search(&model, Some(target), budget, deadline, &mut programs) {
            Some(solver) if solver.best >= target => met = first_meeting(&model, &solver.plan, target),
            Some(solver) if solver.bound < target => soonest = minute + 1,
            _ if model.is_linear() || grid.has_consumers() => return Earliest { minute: met, proven: false },
            _ => {
                // The best play of the whole horizon goes on investing long after another would save up for the target.
                let best: Vec<Purchase> = purchases_of(&solution.schedule).collect();
                let (saving_up, _) = idle::earliest(grid, grid.result(target), horizon, &best, deadline);
                return Earliest { minute: met.into_iter().chain(saving_up).min(), proven: false };
            }
        }
    }
}

/// The most that can be in stock in any minute up to `last_minute`, as the best found and its bound. `solution` is for
/// that horizon or a longer one. Takes one time limit in all.
pub fn peak(grid: &Grid, last_minute: u32, solution: &GridSolution, budget: &Budget) -> [i64; 2] {
    if grid.goal_never_drains() && last_minute as usize == solution.schedule.len() {
        return [solution.best, solution.bound];
    }
    let budget = budget.unobserved();
    let deadline = budget.deadline();
    let mut best = grid.first_score();
    if !suits_solver(grid, last_minute) {
        let start = grid.result(best);
        if last_minute == 0 {
            return [start; 2];
        }
        let purchases: Vec<Purchase> = purchases_of(&solution.schedule).collect();
        let found = idle::peak(grid, last_minute, &purchases, deadline).unwrap_or([start, i64::MAX]);
        return found.map(|result| result.max(start));
    }
    let mut programs = ProgramCache::default();
    let mut bound = best;
    // Where the goal is consumed, the peak may come in any minute.
    let first_minute = if grid.goal_never_drains() { last_minute.max(1) } else { 1 };
    for minute in first_minute..=last_minute {
        let model = Model::new(grid, minute);
        let Some(solver) = search(&model, None, &budget, deadline, &mut programs) else {
            bound = i64::MAX;
            break;
        };
        best = best.max(solver.best);
        bound = bound.max(solver.bound);
    }
    [grid.result(best), grid.result(bound)]
}

/// A solver that has run. `None` if no time was left to start it, or a stock overflows.
fn search<'a>(
    model: &'a Model,
    target: Option<i64>,
    budget: &'a Budget,
    deadline: Deadline<'a>,
    programs: &mut ProgramCache,
) -> Option<GridSolver<'a>> {
    if deadline.has_passed() {
        return None;
    }
    let mut solver = GridSolver::new(model, target, budget, deadline).ok()?;
    solver.run(programs).ok()?;
    Some(solver)
}

/// The first minute in which a plan has `target` in stock.
fn first_meeting(model: &Model, plan: &BuildPlan, target: i64) -> Option<u32> {
    let mut game = Simulation::new(model).ok()?;
    while game.stocks[model.goal()] < target {
        if game.round == model.rounds || !game.follow(model, plan) {
            return None;
        }
        game.end_round(model, plan).ok()?;
    }
    Some(game.round as u32 + 1)
}
