//! A depth-first search of four-way plays by the plain rules. A move is a walk to the next cell that acts.

use std::collections::HashSet;
use std::time::Instant;

use crate::dungeon::Dungeon;
use crate::dungeon::rules::Hero;

/// The things met and the cells walked by all the plays that are remembered. They take some 200 MB.
const MOST_REMEMBERED: usize = 10_000_000;

/// Time or memory ran out.
pub struct GaveUp;

/// A path that wins with `health`, if there is one.
pub fn winning_path(dungeon: &Dungeon, health: i64, deadline: Instant) -> Result<Option<Vec<usize>>, GaveUp> {
    let Ok((hero, _)) = Hero::start(dungeon, health) else { return Ok(None) };
    let (mut seen, mut remembered) = (HashSet::new(), 0);
    let mut plays = vec![(hero, vec![dungeon.start], 1)];
    while let Some((hero, path, moves)) = plays.pop() {
        if hero.health <= 0 {
            continue;
        }
        if hero.cell == dungeon.goal {
            return Ok(Some(path));
        }
        if remembered > MOST_REMEMBERED || Instant::now() > deadline {
            return Err(GaveUp);
        }
        for walk in walks(dungeon, &hero) {
            let mut next = hero.clone();
            if next.enter(dungeon, walk[walk.len() - 1]).is_err() {
                continue;
            }
            // All the cells walked so far are free to cross, so it does not matter in which the hero stands.
            let mut state = next.clone();
            state.cell = if next.cell == dungeon.goal { dungeon.goal } else { dungeon.start };
            if seen.insert(state) {
                remembered += 32 + 4 * moves + path.len() + walk.len();
                plays.push((next, [&path[..], &walk].concat(), moves + 1));
            }
        }
    }
    Ok(None)
}

/// The shortest walk to the goal and to each cell that would act, over cells that would not.
fn walks(dungeon: &Dungeon, hero: &Hero) -> Vec<Vec<usize>> {
    let (mut walks, mut found) = (Vec::new(), HashSet::from([hero.cell]));
    // Each cell, and the place in this list of the one before it.
    let mut reached = vec![(hero.cell, 0)];
    let mut at = 0;
    while let Some(&(cell, _)) = reached.get(at) {
        if at > 0 && (cell == dungeon.goal || hero.meets_something(dungeon, cell)) {
            let back = std::iter::successors(Some(at), |&at| Some(reached[at].1).filter(|&before| before > 0));
            let mut walk: Vec<usize> = back.map(|at| reached[at].0).collect();
            walk.reverse();
            walks.push(walk);
        } else {
            reached
                .extend(dungeon.map.around(cell).filter(|&(next, _)| found.insert(next)).map(|(next, _)| (next, at)));
        }
        at += 1;
    }
    walks
}
