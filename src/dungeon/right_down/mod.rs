//! Right-down dungeons: one sweep from the goal back to the start settles the health that every cell needs.
//!
//! With no cap or a fixed one, that is the answer. Under `max_health = "start"` the cap is the very number sought, but
//! more health never hurts, so it is found by bisection with a sweep for each guess.

mod band;
mod most_left;
mod objects;
mod sweep;

use std::time::Duration;

pub use self::most_left::most_left;
use self::sweep::{BackwardSweep, BestPath};
use super::{Dungeon, MaxHealth, Solution, path};
use crate::support::budget::{Budget, Deadline, Standing};

/// The need of a cell that leads nowhere. All the changes of a map cannot bring it down to [`MOST_NEEDED`].
const BLOCKED: i64 = 4_000_000_000_000_000_000;
/// Above every real need.
const MOST_NEEDED: i64 = BLOCKED / 2;

/// Solves a map without stacks. A level that needs more than its fixed cap comes back as `Unknown`, with a bound above
/// the cap. Doors count as walls, so a path is legal under four-way moves too.
pub fn solve(dungeon: &Dungeon, budget: &Budget, deadline: Deadline) -> Solution {
    let start = dungeon.map.position(dungeon.start);
    let goal = dungeon.map.position(dungeon.goal());
    if goal[0] < start[0] || goal[1] < start[1] {
        return Solution::Impossible(format!(
            "the goal at {goal:?} lies above or to the left of the start at {start:?}, and the hero moves only right \
             and down"
        ));
    }
    let sweep = BackwardSweep::new(dungeon, deadline);
    let Some(BestPath { health: bound, path }) = sweep.best_path(dungeon.fixed_cap()) else {
        return match dungeon.fixed_cap() {
            Some(cap) => Solution::Unknown { bound: cap + 1 },
            None => Solution::Impossible(format!(
                "the goal at {goal:?} is walled off from the start at {start:?} for a hero who moves right and down"
            )),
        };
    };
    if sweep.is_exact() && dungeon.max_health != MaxHealth::Start {
        return Solution::Found { health: bound, bound, path };
    }
    match path::cost(dungeon, &path) {
        Some(health) if dungeon.max_health == MaxHealth::Start => {
            bisect(dungeon, &sweep, BestPath { health, path }, bound, budget, deadline)
        }
        Some(health) => Solution::Found { health, bound, path },
        None => Solution::Unknown { bound },
    }
}

/// Closes the gap between `best` and `bound` for a hero who cannot heal past the starting health.
fn bisect(
    dungeon: &Dungeon,
    sweep: &BackwardSweep,
    mut best: BestPath,
    mut bound: i64,
    budget: &Budget,
    deadline: Deadline,
) -> Solution {
    // The least cap under which the sweep has found a path. Unless the sweep is exact, that path may need more.
    let mut top = best.health;
    // A sweep cannot be interrupted, so none begins unless there is as much time left as the last one took.
    let mut last_sweep = Duration::ZERO;
    while bound < top && deadline.remaining() > last_sweep {
        budget.report(Standing::Searching { best: Some(best.health), bound });
        let time_before = deadline.remaining();
        let cap = bound + (top - bound) / 2;
        if let Some(BestPath { path, .. }) = sweep.best_path(Some(cap)) {
            if let Some(health) = path::cost(dungeon, &path)
                && health < best.health
            {
                best = BestPath { health, path };
            }
            top = cap.min(best.health);
        } else {
            bound = cap + 1;
        }
        last_sweep = time_before.saturating_sub(deadline.remaining());
    }
    Solution::Found { health: best.health, bound, path: best.path }
}
