//! What solving a dungeon gives, and the choice of solver.

use super::{Dungeon, MaxHealth, Moves, four_way, right_down, stacks};
use crate::budget::Budget;

/// The least starting health, as far as it is known.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Solution {
    /// `path`, every cell walked from the start to the goal, wins with `health`, and no path wins with less than
    /// `bound`. The answer is proven when the two are equal.
    Found { health: i64, bound: i64, path: Vec<usize> },
    /// Time ran out before any way to win was found. No path wins with less than `bound`.
    Unknown { bound: i64 },
    /// No health wins, for this reason.
    Impossible(String),
}

/// Finds the least starting health that reaches the goal. The changes of all cells, without their signs, must add up
/// to at most 10^18.
pub fn solve(dungeon: &Dungeon, budget: &Budget) -> Solution {
    // Freeing what a long search has remembered takes time too.
    let deadline = Budget::new(budget.time_limit() / 20 * 19).deadline();
    let flat = |dungeon: &Dungeon, budget: &Budget| match dungeon.moves {
        Moves::RightDown => right_down::solve(dungeon, budget, deadline),
        Moves::FourWay => four_way::solve(dungeon, budget, deadline),
    };
    let solver = |dungeon: &Dungeon, budget: &Budget| {
        if dungeon.map.stacked.is_empty() {
            flat(dungeon, budget)
        } else {
            stacks::solve(dungeon, deadline, |dungeon| flat(dungeon, &Budget::new(budget.time_limit())))
        }
    };
    match (solver(dungeon, budget), dungeon.max_health) {
        (Solution::Unknown { bound }, MaxHealth::Fixed(cap)) if bound > cap => {
            // A cap can be won under exactly when a hero who starts at it wins, so the least such cap is the answer
            // under `max_health = "start"`.
            let uncapped = Dungeon { max_health: MaxHealth::Start, ..dungeon.clone() };
            let needed = match solver(&uncapped, &Budget::new(budget.time_limit())) {
                Solution::Found { health, bound, .. } if health == bound => format!("{health}"),
                Solution::Found { bound, .. } | Solution::Unknown { bound } => {
                    format!("at least {}", bound.max(cap + 1))
                }
                impossible @ Solution::Impossible(_) => return impossible,
            };
            Solution::Impossible(format!("more health is needed than the `max_health` of {cap}: it takes {needed}"))
        }
        (solution, _) => solution,
    }
}
