//! Maps with several things in one cell. The solvers know one thing a cell, so they are given an unfolded map.
//!
//! Under right-down moves the unfolded map is the same puzzle. Under four-way moves a hero there can turn back halfway
//! through a stack, so its answer is a lower bound. Where its path wins with that health on the real map too,
//! that proves it. Otherwise `search` closes the gap by the plain rules.

mod search;
mod unfold;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Instant;

use self::unfold::Unfolded;
use super::{Cell, Dungeon, Map, MaxHealth, Moves, Solution, need, rules};
use crate::hero::Luck;
use crate::limits;

/// `solver` solves a map without stacks. As it does, this gives `Unknown` for a level that needs more than its cap.
pub fn solve(dungeon: &Dungeon, deadline: Instant, solver: impl Fn(&Dungeon) -> Solution) -> Solution {
    let (mut bound, mut best) = (1, None);
    if let Some(unfolded) = Unfolded::new(dungeon) {
        match solver(&unfolded.dungeon) {
            Solution::Impossible(_) => return impossible(dungeon, solver),
            Solution::Found { bound: least, path, .. } => {
                let path = unfolded.fold(&path);
                (bound, best) = (least, health_for(dungeon, &path).map(|health| (health, path)));
            }
            unknown => return unknown,
        }
    }
    let most = dungeon.highest_health();
    while dungeon.moves == Moves::FourWay && bound < best.as_ref().map_or(most + 1, |(health, _)| *health) {
        let health = best.as_ref().map_or(most, |(health, _)| bound.midpoint(health - 1));
        match search::winning_path(dungeon, health, deadline) {
            Ok(Some(path)) => best = Some((health_for(dungeon, &path).unwrap_or(health), path)),
            Ok(None) if health == limits::GRANT => return impossible(dungeon, solver),
            Ok(None) => bound = health + 1,
            Err(search::GaveUp) => break,
        }
    }
    best.map_or(Solution::Unknown { bound }, |(health, path)| Solution::Found { health, bound, path })
}

/// The least health that wins by a path, unless it meets a door without a key, or the cap is too low.
fn health_for(dungeon: &Dungeon, path: &[usize]) -> Option<i64> {
    let health = need::for_path(dungeon, path)?;
    rules::play(dungeon, health, rules::directions(dungeon, path)).1.is_none().then_some(health)
}

/// Says why nothing wins, with the real map's cells: the solver looks at its walls, and one door or key in each cell.
fn impossible(dungeon: &Dungeon, solver: impl Fn(&Dungeon) -> Solution) -> Solution {
    let map = &dungeon.map;
    let lock = |cell: usize| {
        let locks: Vec<Cell> =
            map.contents(cell).filter(|&content| map.is_lock(content) || map.drops_key(content)).collect();
        let bare = if map.cell(cell) == Cell::Wall { Cell::Wall } else { Cell::Amount(0) };
        (locks.iter().find(|&&lock| map.is_door(lock)).or(locks.first()).copied().unwrap_or(bare).pack(), locks.len())
    };
    let (cells, counts): (Vec<i32>, Vec<usize>) = (0..map.cells.len()).map(lock).unzip();
    let bare = Map { cells, stacked: BTreeMap::new(), ..Map::clone(map) };
    match solver(&Dungeon { map: Arc::new(bare), max_health: MaxHealth::Unlimited, ..dungeon.with_luck(Luck::Unhurt) })
    {
        found @ Solution::Impossible(_) if counts.iter().all(|&count| count < 2) => found,
        _ => Solution::Impossible("no order of keys and doors leads to the goal".to_owned()),
    }
}
