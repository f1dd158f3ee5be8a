//! What holds a result back: of the constraints whose lifting is shown to raise it, the one met in the most minutes.
//!
//! A constraint is confirmed by a play of the level without it that beats the *bound* of the level with it. So what is
//! named binds even where the optimum is not proven. That play is looked for near the best one, on a fixed amount of
//! work.

mod constraint;
#[cfg(test)]
mod tests;

use constraint::{Constraint, tally, tally_by_rules};

use super::Grid;
use super::anneal::Annealer;
use super::idle::{IdleSearch, Scoring, Sketch};
use super::level::{Purchase, purchases_of};
use super::model::Model;
use super::simulation::BuildPlan;
use super::solve::GridSolution;
use super::solver::suits_solver;
use crate::support::budget::{Budget, Meter, Stopped};
use crate::support::limits;

/// The most constraints that are tried. As many one-time upgrades are tried after them.
const SUSPECTS: usize = 8;
/// The most work, and the most trials, that annealing gets on each lifted level.
const WORK: usize = 200_000;
const TRIALS: usize = 300;
/// In a level that the solver does not take, a lifted level is only searched if the bound is within this factor of the
/// result.
const NEAR_BOUND: i64 = 2;
/// Roughly the nanoseconds that such a search takes for each purchase and component.
const IDLE_NANOS: usize = 2_000;
/// Its work for each purchase and component, and the least and the most work that it gets in all.
const IDLE_WORK: usize = 20;
const LEAST_IDLE_WORK: usize = 50_000;
const MOST_IDLE_WORK: usize = 2_000_000;
/// Annealing plays a plan this many times to adopt it.
const PLAYS_TO_ADOPT: usize = 3;

/// A constraint, and the number of minutes in which a schedule meets it.
#[derive(Clone, Copy)]
struct Suspect {
    constraint: Constraint,
    minutes: usize,
}

/// A few words on what holds a result back.
pub fn bottleneck(grid: &Grid, solution: &GridSolution, budget: &Budget) -> Result<String, Stopped> {
    let mut meter = budget.meter();
    if let Some(suspect) = confirmed(grid, solution, &mut meter)? {
        return Ok(describe(grid, solution, suspect));
    }
    let GridSolution { best, bound, schedule } = solution;
    let goal = &grid.resources[grid.maximize];
    Ok(if best < bound && *bound == i64::MAX {
        format!("not known: the best found makes {best}, and no bound is known")
    } else if best < bound {
        format!("not known: the best found makes {best}, and the optimum is {best} to {bound}")
    } else if grid.goal_never_drains() && *bound == grid.result(grid.first_score()) {
        format!("nothing adds {} in time", goal.name)
    } else if beats_bound(grid, schedule.len() + 1, solution, &mut meter)? {
        format!("the horizon of {}", grid.ticks(schedule.len()))
    } else {
        "no single limit was found to bind".to_owned()
    })
}

fn describe(grid: &Grid, solution: &GridSolution, Suspect { constraint, minutes }: Suspect) -> String {
    if is_cap_of_full_goal(grid, solution, constraint) {
        return format!("the cap of {} {}", solution.best, grid.resources[grid.maximize].name);
    }
    let horizon = grid.ticks(solution.schedule.len());
    let whose = if solution.best < solution.bound { " of the best found" } else { "" };
    format!("{} in {minutes} of {horizon}{whose}", constraint.describe(grid))
}

/// Whether a constraint is the goal's cap, and the solution ends at that cap.
fn is_cap_of_full_goal(grid: &Grid, solution: &GridSolution, constraint: Constraint) -> bool {
    constraint == Constraint::Cap(grid.maximize)
        && !grid.earned
        && grid.resources[grid.maximize].cap == Some(grid.stock_for(solution.best))
}

/// The first suspect that is shown to bind.
fn confirmed(grid: &Grid, solution: &GridSolution, meter: &mut Meter) -> Result<Option<Suspect>, Stopped> {
    for suspect in suspects(grid, solution, meter)? {
        if binds(grid, solution, suspect.constraint, meter)? {
            return Ok(Some(suspect));
        }
    }
    Ok(None)
}

/// The constraints that are worth trying, in the order in which to try them.
fn suspects(grid: &Grid, solution: &GridSolution, meter: &mut Meter) -> Result<Vec<Suspect>, Stopped> {
    let horizon = solution.schedule.len();
    let met = if is_modelled(grid, horizon) {
        let model = Model::new(grid, horizon as u32);
        meter.spend(play_nanos(&model))?;
        tally(&model, &BuildPlan::from_schedule(&model, &solution.schedule)).unwrap_or_default()
    } else if solution.bound / NEAR_BOUND <= solution.best {
        tally_by_rules(grid, &solution.schedule).unwrap_or_default()
    } else {
        return Ok(Vec::new());
    };
    let mut met: Vec<Suspect> = met.into_iter().map(|(constraint, minutes)| Suspect { constraint, minutes }).collect();
    met.sort_by_key(|&Suspect { constraint, minutes }| {
        // A goal at its cap needs no other explanation.
        let explains_all = is_cap_of_full_goal(grid, solution, constraint);
        // Any activation at all uses up a rate of one, so the rate comes late unless it is met in half the minutes.
        let is_telling = constraint != Constraint::Rate || 2 * minutes >= horizon;
        std::cmp::Reverse((explains_all, is_telling, minutes, constraint))
    });
    // An upgrade that is meant to be bought once comes last, since a designer cannot act on it.
    let (upgrades, others): (Vec<_>, Vec<_>) = met.into_iter().partition(|it| it.constraint.is_one_time_upgrade(grid));
    Ok(others.into_iter().take(SUSPECTS).chain(upgrades.into_iter().take(SUSPECTS)).collect())
}

fn binds(grid: &Grid, solution: &GridSolution, constraint: Constraint, meter: &mut Meter) -> Result<bool, Stopped> {
    for lifted in constraint.lifted(grid) {
        if !beats_bound(&lifted, solution.schedule.len(), solution, meter)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Whether a play near the solution's is found to beat its bound on another level or horizon.
fn beats_bound(grid: &Grid, horizon: usize, solution: &GridSolution, meter: &mut Meter) -> Result<bool, Stopped> {
    if !is_modelled(grid, horizon) {
        return idle_search_beats_bound(grid, horizon, solution, meter);
    }
    let model = Model::new(grid, horizon as u32);
    let wanted = grid.stock_for(solution.bound.saturating_add(1));
    let plan = BuildPlan::from_schedule(&model, &solution.schedule);
    meter.spend(play_nanos(&model))?;
    if matches!(plan.result(&model), Ok(Some(stock)) if stock >= wanted) {
        return Ok(true);
    }
    let Some(mut annealer) = Annealer::new(&model) else { return Ok(false) };
    let trials = (WORK / Annealer::trial_work(&model)).min(TRIALS);
    meter.spend((PLAYS_TO_ADOPT + trials) * play_nanos(&model))?;
    annealer.adopt(&plan);
    Ok(annealer.run(trials, wanted, None) >= wanted)
}

/// Whether a [`Model`] can play a level. It may be a minute longer, and a component wider, than the solver takes.
fn is_modelled(grid: &Grid, horizon: usize) -> bool {
    grid.is_simple() && horizon <= limits::HORIZON as usize + 1 && (grid.has_consumers() || suits_solver(grid, 1))
}

fn idle_search_beats_bound(
    grid: &Grid,
    horizon: usize,
    solution: &GridSolution,
    meter: &mut Meter,
) -> Result<bool, Stopped> {
    let purchases: Vec<Purchase> = purchases_of(&solution.schedule).collect();
    let size = (1 + purchases.len()) * grid.components.len();
    meter.spend(IDLE_NANOS * size)?;
    // Without a limit, a level whose costs are lifted would be searched with a purchase in every minute.
    let allowance = (IDLE_WORK * size).clamp(LEAST_IDLE_WORK, MOST_IDLE_WORK);
    let sketch = Sketch::new(grid, horizon as u32).with_allowance(allowance);
    let deadline = Budget::unlimited().deadline();
    let Ok(mut search) = IdleSearch::new(&sketch, &purchases, Scoring::End, deadline) else { return Ok(false) };
    if search.result() <= solution.bound && search.improve().is_err() {
        return Ok(false);
    }
    Ok(search.result() > solution.bound)
}

/// Roughly the nanoseconds that it takes to play a plan.
fn play_nanos(model: &Model) -> usize {
    let amounts: usize = model.recipes.iter().map(|recipe| 1 + recipe.consumes.len() + recipe.flows.len()).sum();
    3 * (model.rounds + 1) * amounts
}
