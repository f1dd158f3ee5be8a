//! Four-way dungeons: which fights to take for which potions, and in which order.
//!
//! More health never hurts, so the answer is closed in on from both sides by asking whether a given health wins. A win
//! gives a path; a loss raises the bound. Each question gets a fixed amount of work, and those left open are asked
//! again with more, so there is always an answer to give when time runs out.
//!
//! - `survey` finds a first path, or the reason why there is none.
//! - `graph` collapses the floor, and `game` has the rules on what is left.
//! - `search` answers the question exactly, with the bound of `outlook` and the moves of `leads`.
//! - `haul` leaves order aside, for a bound and a path where the last fight is the hardest.
//! - `forage` plays greedily, for good paths where the search cannot finish.
//! - `trim` and `walk` turn a winning order into a tidy path.
//! - `solver` decides what to ask next.

mod forage;
mod game;
mod graph;
mod haul;
mod leads;
mod outlook;
mod search;
mod solver;
mod survey;
#[cfg(test)]
mod tests;
mod trim;
mod walk;

use std::time::Instant;

use self::solver::Solver;
use self::survey::Survey;
use super::cells::Cells;
use super::effort::{Effort, Exhausted};
use super::{Dungeon, MaxHealth, Solution, right_down};
use crate::budget::Budget;

/// A level that needs more than its fixed cap comes back as `Unknown`, with a bound above the cap.
pub fn solve(dungeon: &Dungeon, budget: &Budget, deadline: Instant) -> Solution {
    let cells = Cells::new(dungeon);
    let mut effort = Effort::until(deadline);
    let (first_path, short_of_keys) = match survey::survey(&cells, &mut effort) {
        Ok(Survey::Impossible(why)) => return Solution::Impossible(why),
        Ok(Survey::ShortOfKeys(why)) => (None, Some(why)),
        Ok(Survey::Path(path)) => (Some(path), None),
        Err(Exhausted) if effort.is_late() => return Solution::Unknown { bound: 1 },
        Err(Exhausted) => (None, None),
    };
    let mut solver = Solver::new(&cells, budget, effort);
    if let Some(path) = first_path {
        solver.offer_path(path);
    }
    // On a dense matrix, the best path that never turns back is hard to beat.
    if let Solution::Found { path, .. } = right_down::solve(dungeon, &Budget::new(budget.time_limit()), deadline) {
        solver.offer_path(path);
    }
    let is_finished = solver.close_in().is_ok();
    let has_cap = matches!(dungeon.max_health, MaxHealth::Fixed(_));
    match (solver.into_solution(), short_of_keys) {
        (Solution::Unknown { .. }, why) if is_finished && !has_cap => {
            Solution::Impossible(why.unwrap_or_else(|| "no order leads to the goal".to_owned()))
        }
        (solution, _) => solution,
    }
}
