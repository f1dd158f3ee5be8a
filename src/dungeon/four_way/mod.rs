//! The least health for a four-way dungeon: which fights to take for which potions, and in which order.
//!
//! More health never hurts, so the answer is closed in on from both sides by asking whether a given health wins. A win
//! gives a path, and a loss raises the bound. Each question gets a fixed amount of work, and those left open are asked
//! again with more, so there is always an answer to give when time runs out.
//!
//! - `survey` finds a first path, or the reason why there is none.
//! - `health` adds the hero's health to the positions of the graph.
//! - `search` answers a question exactly, with the bound of `dual_ascent`.
//! - `steiner` leaves order aside, for a bound and a path where the last fight is the hardest.
//! - `greedy` plays without taking a move back, for good paths where the search cannot finish.
//! - `witness` turns a winning order into a tidy path.
//! - `solver` decides what to ask next.

mod dual_ascent;
mod greedy;
mod health;
mod search;
mod solver;
mod steiner;
mod survey;
#[cfg(test)]
mod tests;
mod witness;

use self::health::HealthRules;
use self::search::OrderSearch;
use self::solver::FourWaySolver;
use self::survey::Survey;
use super::effort::{Effort, GaveUp};
use super::graph::{MapEvents, MapGraph};
use super::{Dungeon, MaxHealth, Solution, right_down};
use crate::support::budget::{Budget, Deadline};

/// The distance to a node that has not been reached.
const FAR: i64 = i64::MAX;

/// Solves a map without stacks. A level that needs more than its fixed cap comes back as `Unknown`, with a bound above
/// the cap.
pub fn solve(dungeon: &Dungeon, budget: &Budget, deadline: Deadline) -> Solution {
    let events = MapEvents::new(dungeon);
    let mut effort = Effort::until(deadline);
    let mut first_path = None;
    let mut why_not = "no order leads to the goal".to_owned();
    match survey::survey(&events, &mut effort) {
        Ok(Survey::Impossible(why)) => return Solution::Impossible(why),
        Ok(Survey::ShortOfKeys(why)) => why_not = why,
        Ok(Survey::Path(path)) => first_path = Some(path),
        Err(GaveUp::OutOfTime) => return Solution::Unknown { bound: 1 },
        Err(GaveUp::TooLarge) => {}
    }
    let mut solver = FourWaySolver::new(&events, budget, effort);
    if let Some(path) = first_path {
        solver.offer_path(path);
    }
    // On a dense matrix, the best path that never turns back is hard to beat.
    if let Solution::Found { path, .. } = right_down::solve(dungeon, &budget.unobserved(), deadline) {
        solver.offer_path(path);
    }
    let is_finished = solver.close_in().is_ok();
    let has_cap = matches!(dungeon.max_health, MaxHealth::Fixed(_));
    match solver.into_solution() {
        Solution::Unknown { .. } if is_finished && !has_cap => Solution::Impossible(why_not),
        solution => solution,
    }
}

/// The exact search alone, on a whole graph that is not simplified. Unlike [`solve`], it knows stacks.
pub struct PathSearch<'a> {
    graph: &'a MapGraph<'a>,
    search: OrderSearch,
}

impl<'a> PathSearch<'a> {
    pub fn new(graph: &'a MapGraph<'a>) -> Self {
        Self { graph, search: OrderSearch::default() }
    }

    /// A path that wins with `health`, if there is one.
    pub fn winning_path(&mut self, health: i64, effort: &mut Effort) -> Result<Option<Vec<usize>>, GaveUp> {
        let graph = self.graph;
        let Some(order) = self.search.run(HealthRules::new(graph, health), health, effort)? else { return Ok(None) };
        let mut stops = witness::trim(graph, order.clone(), effort)?.unwrap_or(order);
        stops.retain(|&node| !graph.things(node).is_empty());
        graph.path_through(&stops, effort).map(Some)
    }
}
