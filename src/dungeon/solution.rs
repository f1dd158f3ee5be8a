//! What solving a dungeon gives, and the choice of solver.

use super::{Dungeon, MaxHealth, Moves, bypass, four_way, need, right_down, stacks};
use crate::budget::Budget;
use crate::words::quote;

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
    /// No health up to the fixed cap is enough. The `path`, if one is known, is the best under a higher cap.
    Capped { why: String, path: Vec<usize> },
    /// The rolls are too wide for the chances that the answer rests on.
    TooLarge,
}

impl Solution {
    /// Every cell of the best path; none if no path is known.
    pub fn path(&self) -> &[usize] {
        if let Self::Found { path, .. } | Self::Capped { path, .. } = self { path } else { &[] }
    }
}

/// Finds the least starting health that reaches the goal with the dungeon's luck. The changes of all cells, without
/// their signs, must add up to at most 10^18.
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
    let solution = match (solver(dungeon, budget), dungeon.max_health) {
        (Solution::Unknown { bound }, MaxHealth::Fixed(cap)) if bound > cap => {
            // A cap can be won under exactly when a hero who starts at it wins, so the least such cap is the answer
            // under `max_health = "start"`.
            let uncapped = Dungeon { max_health: MaxHealth::Start, ..dungeon.clone() };
            let capped = |needed: String, path| Solution::Capped {
                why: format!("more health is needed than the `max_health` of {cap}: it takes {needed}"),
                path,
            };
            match solver(&uncapped, &Budget::new(budget.time_limit())) {
                Solution::Found { health, bound, path } if health == bound => capped(health.to_string(), path),
                Solution::Found { bound, path, .. } => capped(format!("at least {}", bound.max(cap + 1)), path),
                Solution::Unknown { bound } => capped(format!("at least {}", bound.max(cap + 1)), Vec::new()),
                impossible => impossible,
            }
        }
        (solution, _) => solution,
    };
    match solution {
        Solution::Impossible(why) => Solution::Impossible(enemy_in_the_way(dungeon, budget).unwrap_or(why)),
        solution => solution,
    }
}

/// Names an enemy that cannot be beaten, if a hero whom none could stop would reach the goal.
fn enemy_in_the_way(dungeon: &Dungeon, budget: &Budget) -> Option<String> {
    dungeon.foes.enemies.values().find(|enemy| enemy.turns.iter().any(Option::is_none))?;
    let unhurt = solve(&bypass::unhurt(dungeon, |_| false), &Budget::new(budget.time_limit() / 10));
    let path = unhurt.path();
    let met = need::meetings(dungeon, path).find(|met| dungeon.change(met.content, met.strength).is_none());
    let Some(met) = met else {
        return matches!(unhurt, Solution::Unknown { .. })
            .then(|| "doors, or enemies that the hero cannot hurt, bar every way".to_owned());
    };
    let (name, cell) = (quote(&dungeon.map.feature_of(met.content)?.name), dungeon.map.address(path[met.step]));
    Some(format!("every way is barred by an enemy that the hero cannot hurt, such as {name} at {cell:?}"))
}
