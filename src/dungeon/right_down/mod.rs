//! Right-down dungeons: one sweep from the goal back to the start settles the health that every cell needs.
//!
//! With no cap or a fixed one, that is the answer. Under `max_health = "start"` the cap is the very number sought, but
//! more health never hurts, so it is found by bisection with a sweep for each guess.

mod band;
mod objects;
mod sweep;

use std::time::Instant;

use self::sweep::{Route, Sweep};
use super::{Dungeon, MaxHealth, Solution, need};
use crate::budget::{Budget, Standing};

/// A level that needs more than its fixed cap comes back as `Unknown`, with a bound above the cap. Doors count
/// as walls, so a path is legal under four-way moves too.
pub fn solve(dungeon: &Dungeon, budget: &Budget, deadline: Instant) -> Solution {
    let [start, goal] = [dungeon.start, dungeon.goal].map(|cell| dungeon.map.position(cell));
    if goal[0] < start[0] || goal[1] < start[1] {
        return Solution::Impossible(format!(
            "the goal at {goal:?} lies above or to the left of the start at {start:?}, and the hero moves only right \
             and down"
        ));
    }
    let sweep = Sweep::new(dungeon, deadline);
    let cap = if let MaxHealth::Fixed(cap) = dungeon.max_health { Some(cap) } else { None };
    let Some(Route { health: bound, path }) = sweep.best_route(cap) else {
        return match cap {
            Some(cap) => Solution::Unknown { bound: cap + 1 },
            None => Solution::Impossible(format!(
                "the goal at {goal:?} is walled off from the start at {start:?} for a hero who moves right and down"
            )),
        };
    };
    if sweep.is_exact() && dungeon.max_health != MaxHealth::Start {
        return Solution::Found { health: bound, bound, path };
    }
    match need::for_path(dungeon, &path) {
        Some(health) if dungeon.max_health == MaxHealth::Start => {
            bisect(dungeon, &sweep, Route { health, path }, bound, budget, deadline)
        }
        Some(health) => Solution::Found { health, bound, path },
        None => Solution::Unknown { bound },
    }
}

/// Closes the gap between `best` and `bound` for a hero who cannot heal past the starting health.
fn bisect(
    dungeon: &Dungeon,
    sweep: &Sweep,
    mut best: Route,
    mut bound: i64,
    budget: &Budget,
    deadline: Instant,
) -> Solution {
    let mut passed = best.health;
    let mut next_ends = Instant::now();
    while bound < passed && next_ends < deadline {
        budget.report(Standing { best: Some(best.health), bound });
        let began = Instant::now();
        let cap = bound + (passed - bound) / 2;
        if let Some(Route { path, .. }) = sweep.best_route(Some(cap)) {
            if let Some(health) = need::for_path(dungeon, &path).filter(|&health| health < best.health) {
                best = Route { health, path };
            }
            passed = cap.min(best.health);
        } else {
            bound = cap + 1;
        }
        next_ends = Instant::now() + began.elapsed();
    }
    Solution::Found { health: best.health, bound, path: best.path }
}
