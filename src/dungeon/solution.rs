//! The least health for a dungeon whose dice fall as its luck has them: what is known of it, and which solver finds it.
//!
//! The same solvers tell whether a hero who cannot be hurt can reach the goal without meeting something.

use std::sync::Arc;

use super::path::{NO_PATH, Path};
use super::{Action, Aim, Cell, Dungeon, Feature, Map, MaxHealth, Moves, four_way, path, right_down, rules, stacks};
use crate::result::outcome::Bypass;
use crate::support::budget::{Budget, Deadline};
use crate::support::words::quote;

/// The least starting health, as far as it is known.
///
/// Under [`Aim::MostLeft`], `health` is what the path leaves, and no path leaves more than `bound`. The searches
/// minimise, so they give both with a minus sign, which [`solve`] takes off.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Solution {
    /// `path`, every cell walked from the start to the goal, wins with `health`, and no path wins with less than
    /// `bound`. The answer is proven when the two are equal.
    Found { health: i64, bound: i64, path: Path },
    /// Time ran out before any way to win was found. No path wins with less than `bound`.
    Unknown { bound: i64 },
    /// No health wins, for this reason.
    Impossible(String),
    /// No health up to the fixed cap is enough. The `path`, if one is known, is the best under a higher cap.
    Capped { why: String, path: Path },
    /// The rolls are too wide for the chances that the answer rests on.
    TooLarge,
}

impl Solution {
    /// Every cell of the best path. It is empty if no path is known.
    pub fn path(&self) -> &Path {
        if let Self::Found { path, .. } | Self::Capped { path, .. } = self { path } else { &NO_PATH }
    }
}

/// Finds what the dungeon's aim asks for, with the dungeon's luck. The changes of all cells, without their signs, must
/// add up to at most 10^18.
pub fn solve(dungeon: &Dungeon, budget: &Budget) -> Solution {
    // Freeing what a long search has remembered takes time too.
    let deadline = budget.with_search_time(budget.time_limit() / 20 * 19).deadline();
    let mut solution = search(dungeon, budget, deadline);
    if let Some(path) = known_path(dungeon) {
        solution = no_worse_than(solution, dungeon, path);
    }
    if let Aim::MostLeft(health) = dungeon.aim {
        return match solution {
            Solution::Found { health, bound, path } => Solution::Found { health: -health, bound: -bound, path },
            Solution::Unknown { bound } => Solution::Unknown { bound: -bound },
            _ => Solution::Impossible(why_health_fails(dungeon, health, budget, deadline)),
        };
    }
    if let Solution::Unknown { bound } = solution
        && let Some(cap) = dungeon.fixed_cap()
        && bound > cap
    {
        solution = explain_low_cap(dungeon, cap, budget, deadline);
    }
    if let Solution::Impossible(why) = &mut solution
        && let Some(enemy) = enemy_in_the_way(dungeon, budget)
    {
        *why = enemy;
    }
    solution
}

/// The path of the level's known play, if that is legal and ends in a goal.
pub fn known_path(dungeon: &Dungeon) -> Option<Path> {
    rules::path_of(dungeon, dungeon.known_play.as_deref()?)
}

/// Takes a legal `path` in place of the solution's, if it is better.
fn no_worse_than(solution: Solution, dungeon: &Dungeon, path: Path) -> Solution {
    match (path::cost(dungeon, &path), solution) {
        (Some(cost), Solution::Found { health, bound, .. }) if cost < health => {
            Solution::Found { health: cost, bound, path }
        }
        (Some(cost), Solution::Unknown { bound }) => Solution::Found { health: cost, bound, path },
        (_, solution) => solution,
    }
}

/// Says why no path wins with this `health`.
fn why_health_fails(dungeon: &Dungeon, health: i64, budget: &Budget, deadline: Deadline) -> String {
    let short_budget = budget.unobserved().with_search_time(deadline.remaining() / 4);
    let dice = if dungeon.rolling_things() > 0 { " under the worst dice" } else { "" };
    let too_little = format!("{health} health is not enough to reach the goal{dice}");
    match solve(&dungeon.with_aim(Aim::LeastHealth), &short_budget) {
        Solution::Impossible(why) | Solution::Capped { why, .. } => why,
        Solution::Found { health, bound, .. } if health == bound => format!("{too_little}: it takes {health}"),
        _ => too_little,
    }
}

/// A level that needs more than its fixed cap comes back as `Unknown`, with a bound above the cap.
fn search(dungeon: &Dungeon, budget: &Budget, deadline: Deadline) -> Solution {
    if !dungeon.map.stacked.is_empty() && stacks::can_unfold(dungeon) {
        return stacks::solve(dungeon, deadline, |flat| search(flat, &budget.unobserved(), deadline));
    }
    match dungeon.moves {
        Moves::RightDown => right_down::solve(dungeon, budget, deadline),
        Moves::FourWay => four_way::solve(dungeon, known_path(dungeon), budget, deadline),
    }
}

/// Says how high a `cap` that is too low would have to be. A cap can be won under exactly when a hero who starts at it
/// wins, so the least such cap is the answer under `max_health = "start"`.
fn explain_low_cap(dungeon: &Dungeon, cap: i64, budget: &Budget, deadline: Deadline) -> Solution {
    let capped_at_start = Dungeon { max_health: MaxHealth::Start, ..dungeon.clone() };
    let (needed, path) = match search(&capped_at_start, &budget.unobserved(), deadline) {
        Solution::Found { health, bound, path } if health == bound => (health.to_string(), path),
        Solution::Found { bound, path, .. } => (format!("at least {}", bound.max(cap + 1)), path),
        Solution::Unknown { bound } => (format!("at least {}", bound.max(cap + 1)), Path::default()),
        impossible => return impossible,
    };
    Solution::Capped { why: format!("more health is needed than the `max_health` of {cap}: it takes {needed}"), path }
}

/// Names an enemy that cannot be beaten, if a hero whom none could stop would reach the goal.
fn enemy_in_the_way(dungeon: &Dungeon, budget: &Budget) -> Option<String> {
    let can_beat_all = dungeon.foes.enemies.values().all(|enemy| enemy.turns.iter().all(Option::is_some));
    if can_beat_all {
        return None;
    }
    let short_budget = budget.unobserved().with_search_time(budget.time_limit() / 10);
    let unhurt = solve(&without_harm(dungeon, |_| false), &short_budget);
    if let Solution::Unknown { .. } = unhurt {
        return Some("doors, or enemies that the hero cannot hurt, bar every way".to_owned());
    }
    let cells = unhurt.path();
    let enemy = path::meetings(dungeon, cells).find(|met| dungeon.change(met.content, met.strength).is_none())?;
    let name = quote(&dungeon.map.feature_of(enemy.content)?.name);
    let cell = dungeon.map.address(cells[enemy.step]);
    Some(format!("every way is barred by an enemy that the hero cannot hurt, such as {name} at {cell:?}"))
}

/// Whether a hero who cannot be hurt, and whom no enemy can stop, can reach the goal without meeting anything of this
/// `name`.
pub fn bypass(dungeon: &Dungeon, name: &str, budget: &Budget<'_>) -> Bypass {
    let mut without = without_harm(dungeon, |feature| feature.names().any(|own| own == name));
    without.goals.retain(|&goal| without.map.cell(goal) != Cell::Wall);
    if without.map.cell(dungeon.start) == Cell::Wall || without.goals.is_empty() {
        return Bypass::Never;
    }
    match solve(&without, &budget.unobserved()) {
        Solution::Found { path, .. } => Bypass::By(rules::spell(dungeon, &path)),
        Solution::Impossible(_) => Bypass::Never,
        _ => Bypass::Unknown,
    }
}

/// A copy of a dungeon in which only keys, doors and shops act, and the cells of what `is_barred` are walls.
fn without_harm(dungeon: &Dungeon, is_barred: impl Fn(&Feature) -> bool) -> Dungeon {
    let mut map = Map::clone(&dungeon.map);
    let barred: Vec<bool> = map.features.iter().map(is_barred).collect();
    for feature in &mut map.features {
        if !feature.action.is_lock() && feature.offers().is_empty() {
            feature.action = Action::fixed(0);
        }
    }
    let matters = |&content: &Cell| {
        dungeon.map.is_shop(content) || dungeon.map.is_lock(content) || dungeon.map.drops_key(content)
    };

    map.stacked.clear();
    let blocks = |content| content == Cell::Wall || matches!(content, Cell::Feature(feature) if barred[feature]);
    for cell in 0..map.cells.len() {
        if dungeon.map.contents(cell).any(blocks) {
            map.cells[cell] = Cell::Wall.pack();
            continue;
        }
        let locks: Vec<Cell> = dungeon.map.contents(cell).filter(matters).collect();
        map.cells[cell] = locks.first().unwrap_or(&Cell::Amount(0)).pack();
        if locks.len() > 1 {
            map.stacked.insert(cell, locks[1..].to_vec());
        }
    }

    map.passages.clear();
    for (&cell, joined) in &dungeon.map.passages {
        if map.cell(cell) != Cell::Wall {
            let open = joined.iter().copied().filter(|&other| map.cell(other) != Cell::Wall).collect();
            map.passages.insert(cell, open);
        }
    }
    Dungeon { map: Arc::new(map), foes: Arc::default(), known_play: None, ..dungeon.unhurt() }
}
