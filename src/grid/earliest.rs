//! The earliest minute at which a target can be met.

use std::time::{Duration, Instant};

use super::Grid;
use super::game::{Game, Plan};
use super::model::Model;
use super::relax::ceilings;
use super::search::Programs;
use super::solve::Solution;
use super::solver::Solver;
use crate::budget::Budget;

/// When a target can first be met.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Earliest {
    /// The first minute that is known to do; 0 if the starting stock meets it.
    pub minute: Option<u32>,
    /// Whether all earlier minutes, or without one the whole horizon, were ruled out in time.
    pub proven: bool,
}

/// The first minute up to `horizon` in which the goal's stock can reach `target`, given that horizon's `solution`.
/// Takes one time limit in all.
pub fn earliest(grid: &Grid, target: i64, horizon: u32, solution: &Solution, budget: &Budget) -> Earliest {
    if grid.result(grid.resources[grid.maximize].start) >= target {
        return Earliest { minute: Some(0), proven: true };
    }
    if grid.goal_keeps() && solution.bound < target {
        return Earliest { minute: None, proven: true };
    }
    if target > grid.result(i64::MAX) {
        return Earliest { minute: None, proven: true };
    }
    let (target, deadline) = (grid.stock_for(target), budget.deadline());
    let model = Model::new(grid, horizon);
    let mut programs = Programs::default();
    // Every minute before `soonest` is ruled out, and `met` is the first that is known to do.
    let mut soonest = 1 + ceilings(&model).partition_point(|&ceiling| ceiling < target) as u32;
    let mut met = first_meeting(&model, &Plan::from_schedule(&model, &solution.schedule), target);
    loop {
        let end = met.unwrap_or(horizon + 1);
        if soonest >= end {
            return Earliest { minute: met, proven: true };
        }
        // Where the goal is consumed, a minute that fails says nothing of those before it.
        let minute = if grid.goal_keeps() { soonest.midpoint(end) } else { soonest };
        let model = Model::new(grid, minute);
        match attempt(&model, Some(target), budget, deadline, &mut programs) {
            Some(solver) if solver.best >= target => met = first_meeting(&model, &solver.plan, target),
            Some(solver) if solver.bound < target => soonest = minute + 1,
            _ => return Earliest { minute: met, proven: false },
        }
    }
}

/// The most that can be in stock in any minute up to `minute`, as the best found and its bound. `solution` is for
/// that horizon or a longer one. Takes `time_limit` in all.
pub fn peak(grid: &Grid, minute: u32, solution: &Solution, time_limit: Duration) -> [i64; 2] {
    if grid.goal_keeps() && minute as usize == solution.schedule.len() {
        return [solution.best, solution.bound];
    }
    let (budget, mut programs) = (Budget::new(time_limit), Programs::default());
    let (deadline, mut peak) = (budget.deadline(), [grid.resources[grid.maximize].start; 2]);
    // Where the goal is consumed, the peak may come in any minute.
    for minute in if grid.goal_keeps() { minute.max(1) } else { 1 }..=minute {
        let model = Model::new(grid, minute);
        let Some(solver) = attempt(&model, None, &budget, deadline, &mut programs) else {
            peak[1] = i64::MAX;
            break;
        };
        peak = [peak[0].max(solver.best), peak[1].max(solver.bound)];
    }
    peak.map(|stock| grid.result(stock))
}

fn attempt<'a>(
    model: &'a Model,
    target: Option<i64>,
    budget: &'a Budget,
    deadline: Instant,
    programs: &mut Programs,
) -> Option<Solver<'a>> {
    if Instant::now() >= deadline {
        return None;
    }
    let mut solver = Solver::new(model, target, budget, deadline).ok()?;
    solver.run(programs).ok()?;
    Some(solver)
}

/// The first minute in which a plan has `target` in stock.
fn first_meeting(model: &Model, plan: &Plan, target: i64) -> Option<u32> {
    let mut game = Game::new(model).ok()?;
    while game.stocks[model.goal()] < target {
        if game.round == model.rounds || !game.follow(model, plan) {
            return None;
        }
        game.end_round(model, plan).ok()?;
    }
    Some(game.round as u32 + 1)
}
