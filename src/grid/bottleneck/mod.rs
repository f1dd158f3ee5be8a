//! What holds a result back: of the limits whose lifting is shown to raise it, the one met in the most minutes.
//!
//! A limit is confirmed by a play of the level without it that beats the *bound* of the level with it. So what is named
//! binds even where the optimum is not proven. That play is looked for near the best one, on a fixed amount of work.

mod hindrance;
#[cfg(test)]
mod tests;

use hindrance::{Hindrance, tally};

use super::Grid;
use super::anneal::Annealer;
use super::game::Plan;
use super::model::Model;
use super::solve::Solution;

/// So many limits are tried, and as many one-time upgrades, each on so much work and no more trials.
const SUSPECTS: usize = 8;
const WORK: usize = 200_000;
const TRIALS: usize = 300;

/// A few words on what holds a result back.
pub fn bottleneck(grid: &Grid, solution: &Solution) -> String {
    let (goal, Solution { best, bound, schedule }) = (&grid.resources[grid.maximize], solution);
    let horizon = grid.ticks(schedule.len());
    match confirmed(grid, solution) {
        Some((Hindrance::Cap(resource), _)) if resource == grid.maximize && goal.cap == Some(grid.stock_for(*best)) => {
            format!("the cap of {best} {}", goal.name)
        }
        Some((hindrance, minutes)) => {
            let whose = if best < bound { " of the best found" } else { "" };
            format!("{} in {minutes} of {horizon}{whose}", hindrance.describe(grid))
        }
        None if best < bound => format!("not known: the best found makes {best}, and the optimum is {best} to {bound}"),
        None if grid.goal_keeps() && *bound == grid.result(goal.start) => format!("nothing adds {} in time", goal.name),
        None if gains(grid, schedule.len() + 1, solution) => format!("the horizon of {horizon}"),
        None => "no single limit was found to bind".to_owned(),
    }
}

/// A limit that binds, and the number of minutes in which the schedule meets it.
fn confirmed(grid: &Grid, solution: &Solution) -> Option<(Hindrance, usize)> {
    let horizon = solution.schedule.len();
    let model = Model::new(grid, horizon as u32);
    let mut met = Vec::from_iter(tally(&model, &Plan::from_schedule(&model, &solution.schedule))?);
    // A goal at its cap needs no other explanation. Any activation at all uses up a rate of one, so the rate comes
    // late unless that is the rule. An upgrade that is meant to be bought once comes last: a designer cannot act on it.
    let is_full = grid.resources[grid.maximize].cap == Some(grid.stock_for(solution.best));
    let is_upgrade = |hindrance| matches!(hindrance, Hindrance::Max(c) if grid.components[c].max == Some(1));
    let rank = |&(hindrance, minutes): &(Hindrance, usize)| {
        let is_telling = hindrance != Hindrance::Rate || 2 * minutes >= horizon;
        (is_full && hindrance == Hindrance::Cap(grid.maximize), is_telling, minutes, hindrance)
    };
    met.sort_by_key(|met| std::cmp::Reverse(rank(met)));
    let (upgrades, others): (Vec<_>, Vec<_>) = met.into_iter().partition(|&(hindrance, _)| is_upgrade(hindrance));
    let binds =
        |(hindrance, _): &(Hindrance, usize)| hindrance.lifted(grid).iter().all(|it| gains(it, horizon, solution));
    others.into_iter().take(SUSPECTS).chain(upgrades.into_iter().take(SUSPECTS)).find(binds)
}

/// Whether a play near the solution's is found to beat its bound on another level or horizon.
fn gains(grid: &Grid, horizon: usize, solution: &Solution) -> bool {
    let (model, wanted) = (Model::new(grid, horizon as u32), grid.stock_for(solution.bound.saturating_add(1)));
    let plan = Plan::from_schedule(&model, &solution.schedule);
    let trials = (WORK / Annealer::trial_work(&model)).min(TRIALS);
    let annealed = |mut annealer: Annealer| {
        annealer.adopt(&plan);
        annealer.run(trials, wanted, None) >= wanted
    };
    plan.result(&model).is_ok_and(|stock| stock >= Some(wanted)) || Annealer::new(&model).is_some_and(annealed)
}
