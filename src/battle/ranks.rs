//! The least rank at which a battle is won often enough, on the assumption that a rank never hurts.

use super::level::Battle;
use super::solution::{Failure, Solution};
use crate::result::confidence::reaches;
use crate::support::budget::Budget;
use crate::support::numbers::try_first;

/// `solution` is that of the battle's own rank. It gives nothing if no rank reaches the battle's confidence.
pub fn least_rank(battle: &Battle, solution: &Solution, budget: &Budget<'_>) -> Result<Option<usize>, Failure> {
    let is_enough =
        |solution: &Solution| solution.win.map(|win| reaches(win.value, battle.confidence.0)).ok_or(Failure::Stopped);
    let own = battle.rank as i64;
    let top = battle.top_rank.unwrap_or(battle.rank) as i64;
    let ranks = if is_enough(solution)? { 1..=own } else { own + 1..=top };
    let least = try_first(ranks, |rank| {
        if rank == own {
            return Ok(true);
        }
        is_enough(&Solution::of(&Battle { rank: rank as usize, ..battle.clone() }, budget)?)
    })?;
    Ok(least.map(|rank| rank as usize))
}
