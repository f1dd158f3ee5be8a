//! The least health for a four-way dungeon: which fights to take for which potions, and in which order.
//!
//! More health never hurts, so the answer is closed in on from both sides by asking whether a given health wins. A win
//! gives a path, and a loss raises the bound. Each question gets a fixed amount of work, and those left open are asked
//! again with more, so there is always an answer to give when time runs out. The most health that can be left is
//! found in the same way, by asking whether so much can be.
//!
//! - `survey` finds a first path, or the reason why there is none.
//! - `health` adds the hero's health to the positions of the graph.
//! - `search` answers a question exactly, with the bound of `dual_ascent`.
//! - `steiner` leaves order aside, for a bound and a path where the last fight is the hardest.
//! - `greedy` plays without taking a move back, for good paths where the search cannot finish.
//! - `anneal` finds good paths through towers, by a `playout` of one order after another on a `board`.
//! - `witness` turns a winning order into a tidy path.
//! - `solver` decides what to ask next.

mod anneal;
mod board;
mod dual_ascent;
mod greedy;
mod health;
mod playout;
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
use super::effort::{Effort, GaveUp, unless_too_large};
use super::graph::{Detail, MOST_NODES, MapEvents, MapGraph};
use super::{Aim, Dungeon, Feature, MaxHealth, Path, Solution, locks, right_down, rules};
use crate::support::budget::{Budget, Deadline};

/// The distance to a node that has not been reached.
const FAR: i64 = i64::MAX;
/// The work that the first look may spend on orders of doors.
const WORK_ON_DOORS: u64 = 1 << 21;

const NO_ORDER: &str = "no order leads to the goal";
const NO_WAY: &str = "no order of keys, doors, purchases and one-way steps leads to the goal";

/// A level that needs more than its fixed cap comes back as `Unknown`, with a bound above the cap. The `known` path
/// must be legal.
pub fn solve(dungeon: &Dungeon, known: Option<Path>, budget: &Budget, deadline: Deadline) -> Solution {
    let events = MapEvents::new(dungeon);
    let mut solver = FourWaySolver::new(&events, budget, deadline);
    let mut why_not = NO_ORDER.to_owned();
    match first_look(&events, budget, deadline) {
        Ok(FirstLook::Impossible(why)) => return Solution::Impossible(why),
        Ok(FirstLook::Undecided(why)) => why_not = why,
        Ok(FirstLook::Path(path)) => solver.offer_path(path),
        Err(GaveUp::OutOfTime) => return solver.into_solution(),
        Err(GaveUp::TooLarge) => {}
    }
    if let Some(path) = known {
        solver.offer_path(path);
    }
    // On a dense matrix, the best path that never turns back is hard to beat.
    let is_matrix = dungeon.is_plain() && dungeon.goals.len() == 1 && dungeon.map.stacked.is_empty();
    if is_matrix
        && let Solution::Found { path, .. } =
            right_down::solve(&dungeon.with_aim(Aim::LeastHealth), &budget.unobserved(), deadline)
    {
        solver.offer_path(path);
    }
    let is_finished = solver.close_in().is_ok();
    let may_need_higher_cap = matches!(dungeon.max_health, MaxHealth::Fixed(_)) && dungeon.aim == Aim::LeastHealth;
    match solver.into_solution() {
        Solution::Unknown { .. } if is_finished && !may_need_higher_cap => Solution::Impossible(why_not),
        solution => solution,
    }
}

/// What is known of a level with health and enemies left aside.
enum FirstLook {
    /// A legal path.
    Path(Path),
    /// The text says why the level is impossible, if it turns out to be.
    Undecided(String),
    Impossible(String),
}

/// The survey, and where that does not settle the matter, a search of the orders of doors.
fn first_look(events: &MapEvents, budget: &Budget, deadline: Deadline) -> Result<FirstLook, GaveUp> {
    let dungeon = events.dungeon;
    let map = &dungeon.map;
    let is_survey_exact = dungeon.is_plain() && !map.features.iter().any(Feature::is_counted);
    let mut effort = Effort::until(deadline);
    let mut why_not = if is_survey_exact { NO_ORDER } else { NO_WAY }.to_owned();
    if !map.has_shops() && map.stacked.is_empty() {
        match survey::survey(events, &mut effort)? {
            Survey::Impossible(why) => return Ok(FirstLook::Impossible(why)),
            Survey::Path(cells) => {
                let path = Path::from(cells);
                if is_survey_exact || is_legal(dungeon, &path) {
                    return Ok(FirstLook::Path(path));
                }
            }
            Survey::ShortOfKeys(why) if is_survey_exact => why_not = why,
            Survey::ShortOfKeys(_) => {}
        }
    }
    let unhurt = dungeon.unhurt();
    let events = MapEvents::new(&unhurt);
    let graph = MapGraph::new(&events, Detail::Events, MOST_NODES, &mut effort)?;
    let order = effort.within(WORK_ON_DOORS, |effort| locks::way_to_a_goal(&graph, budget, effort));
    Ok(match unless_too_large(order)? {
        Some(None) => FirstLook::Impossible(why_not),
        Some(Some(order)) => match witness::path_of(&graph, order, &mut effort)? {
            Some(path) => FirstLook::Path(path),
            None => FirstLook::Undecided(why_not),
        },
        None => FirstLook::Undecided(why_not),
    })
}

fn is_legal(dungeon: &Dungeon, path: &Path) -> bool {
    let moves: Vec<_> = rules::directions(dungeon, path).collect();
    rules::path_of(dungeon, &moves).as_ref() == Some(path)
}

/// The exact search alone, on a whole graph that is not simplified.
pub struct PathSearch<'a> {
    graph: &'a MapGraph<'a>,
    search: OrderSearch,
}

impl<'a> PathSearch<'a> {
    pub fn new(graph: &'a MapGraph<'a>) -> Self {
        Self { graph, search: OrderSearch::default() }
    }

    /// A path that wins with `health`, if there is one.
    pub fn winning_path(&mut self, health: i64, effort: &mut Effort) -> Result<Option<Path>, GaveUp> {
        match self.search.run(HealthRules::new(self.graph, health), effort)? {
            Some(order) => witness::path_of(self.graph, order, effort),
            None => Ok(None),
        }
    }
}
