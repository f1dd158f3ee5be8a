//! The least health whose win chance reaches a confidence below 1.
//!
//! Routes that are planned for fixed dice give a health that is enough. Another such plan gives a bound: if each of n
//! things is luckier than planned with a chance below q, all roll as planned or worse with a chance above (1 − q)ⁿ.
//! With q chosen to make that 1 − confidence, a hero who loses under the plan wins too seldom. Where the best player's
//! table is within its limit, that closes the gap.

use super::best::{self, BestPlay};
use super::choices::FourWayChoices;
use super::route::Route;
use crate::dungeon::damage::FairDice;
use crate::dungeon::effort::{GaveUp, unless_too_large};
use crate::dungeon::graph::{Detail, MapEvents, MapGraph};
use crate::dungeon::{Dungeon, MaxHealth, Moves, Path, Solution, meetings, solution};
use crate::hero::Luck;
use crate::result::confidence::{Confidence, reaches, try_least_grant};
use crate::support::budget::{Budget, Stopped};

/// The luck for which a route is planned: a little worse than the median.
const CAUTIOUS: Luck = Luck::Within(Confidence(0.7));
/// Nodes in the largest map whose routes are given all that is safe to take.
const MOST_NODES_TO_ENRICH: usize = 20_000;

/// What is known of the health that is required.
pub struct Requirement {
    pub solution: Solution,
    /// Whether the work on chances was stopped, so that more time might give a better solution.
    pub was_stopped: bool,
}

/// A path, and the least health with which it reaches the confidence.
struct RatedPath {
    health: i64,
    path: Path,
}

/// `rolling_things` is the number of things on the map that roll.
pub fn solve(dungeon: &Dungeon, rolling_things: usize, budget: &Budget<'_>) -> Requirement {
    if dungeon.foes.prepare(&mut budget.meter()).is_err() {
        return Requirement { solution: Solution::Unknown { bound: 1 }, was_stopped: true };
    }
    let planning_ends = budget.with_search_time(budget.time_limit() / 10 * 9).deadline();
    let plan = |luck, time| solution::solve(&dungeon.with_luck(luck), &budget.unobserved().with_search_time(time));

    let luck_per_thing = 0.999 * (1.0 - (1.0 - dungeon.confidence.0).powf(1.0 / rolling_things as f64));
    let hopeful = plan(Luck::Within(Confidence(luck_per_thing)), budget.time_limit() / 3);
    let bound = match hopeful {
        Solution::Found { bound, .. } | Solution::Unknown { bound } => bound,
        Solution::Capped { .. } => dungeon.highest_health() + 1,
        Solution::Impossible(_) | Solution::TooLarge => return Requirement { solution: hopeful, was_stopped: false },
    };
    let cautious = plan(CAUTIOUS, planning_ends.remaining());
    let mut paths = vec![cautious.path().clone(), hopeful.path().clone()];
    paths.extend(solution::known_path(dungeon).filter(|path| can_be_survived(dungeon, path)));
    paths.retain(|path| !path.is_empty());
    paths.dedup();

    let mut best_route = None;
    match close_the_gap(dungeon, paths, bound, &mut best_route, budget) {
        Ok(solution) => Requirement { solution, was_stopped: false },
        Err(Stopped) => Requirement { solution: unproven(best_route, bound), was_stopped: true },
    }
}

/// Whether the hero can beat every enemy on a path.
fn can_be_survived(dungeon: &Dungeon, path: &Path) -> bool {
    meetings(dungeon, path).all(|met| dungeon.change(met.content, met.strength).is_some())
}

fn unproven(best_route: Option<RatedPath>, bound: i64) -> Solution {
    match best_route {
        Some(RatedPath { health, path }) => Solution::Found { health, bound, path },
        None => Solution::Unknown { bound },
    }
}

/// Rates the planned `paths`, and then asks the best player. `best_route` holds the best so far, in case this is
/// stopped.
fn close_the_gap(
    dungeon: &Dungeon,
    mut paths: Vec<Path>,
    bound: i64,
    best_route: &mut Option<RatedPath>,
    budget: &Budget<'_>,
) -> Result<Solution, Stopped> {
    paths.extend(with_all_that_is_safe(dungeon, &paths, budget)?);
    let highest = dungeon.highest_health();
    let capped = Solution::Capped {
        why: format!("the `max_health` of {highest} is too low"),
        path: paths.first().cloned().unwrap_or_default(),
    };
    if unless_too_large(rate_paths(dungeon, paths, bound, best_route, budget))?.is_none() {
        return Ok(Solution::TooLarge);
    }
    if bound > highest {
        return Ok(capped);
    }
    let top = match (&*best_route, dungeon.max_health) {
        (Some(route), _) if route.health > bound => route.health,
        (None, MaxHealth::Fixed(cap)) => cap,
        _ => return Ok(unproven(best_route.take(), bound)),
    };
    let Some(best_play) = unless_too_large(best_players_health(dungeon, bound, top, budget))? else {
        return Ok(unproven(best_route.take(), bound));
    };
    let RatedPath { health, path } = match (best_play, best_route.take()) {
        // A route that needs no more is kept, since it holds whatever the dice do.
        (Some(play), Some(route)) if play.health >= route.health => route,
        (Some(play), _) => play,
        (None, None) => return Ok(capped),
        (None, route) => return Ok(unproven(route, bound)),
    };
    Ok(Solution::Found { health, bound: health, path })
}

/// A plan for fixed dice leaves alone the potions that it does not need, but a real hero may need them.
fn with_all_that_is_safe(dungeon: &Dungeon, paths: &[Path], budget: &Budget<'_>) -> Result<Vec<Path>, Stopped> {
    let mut richer = Vec::new();
    if dungeon.moves == Moves::RightDown {
        return Ok(richer);
    }
    let events = MapEvents::new(dungeon);
    let graph = match unless_too_large(MapGraph::whole(&events, Detail::Everything, budget))? {
        Some(graph) if graph.nodes.len() <= MOST_NODES_TO_ENRICH => graph,
        _ => return Ok(richer),
    };
    let dice = FairDice::new(dungeon, budget);
    let choices = FourWayChoices::new(&graph, &dice);
    for path in paths {
        if let Some(Some(path)) = unless_too_large(choices.with_all_that_is_safe(path, budget))? {
            richer.push(path);
        }
    }
    dice.check()?;
    Ok(richer)
}

/// Keeps the path that needs the least health in `best`, and of those the shortest.
fn rate_paths(
    dungeon: &Dungeon,
    paths: Vec<Path>,
    bound: i64,
    best: &mut Option<RatedPath>,
    budget: &Budget<'_>,
) -> Result<(), GaveUp> {
    for path in paths {
        if let Some(health) = routes_health(dungeon, &path, bound, budget)?
            && best.as_ref().is_none_or(|best| (health, path.len()) < (best.health, best.path.len()))
        {
            *best = Some(RatedPath { health, path });
        }
    }
    Ok(())
}

/// The least health from `bound` up with which a path reaches the confidence, if the cap allows any.
fn routes_health(dungeon: &Dungeon, path: &Path, bound: i64, budget: &Budget<'_>) -> Result<Option<i64>, GaveUp> {
    let route = Route::new(dungeon, path, budget)?;
    let wanted = dungeon.confidence.0;
    let mut meter = budget.meter();
    let cap = dungeon.fixed_cap();
    if let Some(cap) = cap
        && (bound > cap || !reaches(route.chance(cap, &mut meter)?.ok_or(GaveUp::TooLarge)?, wanted))
    {
        return Ok(None);
    }
    let health = try_least_grant(wanted, bound - 1, cap, bound + bound / 2, |health| route.chance(health, &mut meter))?;
    health.map(Some).ok_or(GaveUp::TooLarge)
}

/// The least health from `bound` to `top` with which the best player reaches the confidence, if there is one.
fn best_players_health(
    dungeon: &Dungeon,
    mut bound: i64,
    mut top: i64,
    budget: &Budget<'_>,
) -> Result<Option<RatedPath>, GaveUp> {
    let wanted = dungeon.confidence.0;
    if dungeon.max_health == MaxHealth::Start {
        // Each health has a cap of its own, and so a table. A route is most often as good as the best play.
        let chance = |health| best::chance(dungeon, health, budget);
        if reaches(chance(top - 1)?.ok_or(GaveUp::TooLarge)?, wanted) {
            top = try_least_grant(wanted, bound - 1, Some(top - 1), top - 2, chance)?.ok_or(GaveUp::TooLarge)?;
        }
        bound = top;
    }
    let least_health = |best: &BestPlay| (bound..=top).find(|&health| reaches(best.chance(health), wanted));
    let best = best::solve(dungeon, bound..=top, least_health, budget)?;
    let Some(health) = least_health(&best) else { return Ok(None) };
    Ok(Some(RatedPath { health, path: best.path.ok_or(GaveUp::TooLarge)? }))
}
