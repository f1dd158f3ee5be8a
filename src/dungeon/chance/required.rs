//! The least health whose win chance reaches a confidence below 1.
//!
//! Routes that are planned for fixed dice give a health that is enough. Another such plan gives a bound: if each of n
//! things is luckier than planned with a chance below q, all roll as planned or worse with a chance above (1 − q)ⁿ. With
//! q chosen to make that 1 − confidence, a hero who loses under the plan wins too seldom. Where the best player's table
//! is within its limit, that closes the gap.

use std::time::Instant;

use super::best::{self, Best};
use super::choices::FourWay;
use super::route::Route;
use crate::budget::Budget;
use crate::confidence::{Confidence, least_grant, reaches};
use crate::dungeon::cells::Cells;
use crate::dungeon::layout::Layout;
use crate::dungeon::{Dungeon, MaxHealth, Moves, Solution, solution};
use crate::hero::Luck;

/// The luck for which a route is planned: a little worse than the median.
const CAUTIOUS: Luck = Luck::Within(Confidence(0.7));
/// Nodes in the largest map whose routes are given all that is safe to take.
const MOST_ENRICHED: usize = 20_000;

/// `things` on the map roll.
pub fn solve(dungeon: &Dungeon, things: usize, budget: &Budget<'_>) -> Solution {
    let (Confidence(wanted), highest, began) = (dungeon.confidence, dungeon.highest_health(), Instant::now());
    let lucky = Luck::Within(Confidence(0.999 * (1.0 - (1.0 - wanted).powf(1.0 / things as f64))));
    let hopeful = solution::solve(&dungeon.with_luck(lucky), &Budget::new(budget.time_limit() / 3));
    let bound = match hopeful {
        Solution::Found { bound, .. } | Solution::Unknown { bound } => bound,
        Solution::Capped { .. } => highest + 1,
        Solution::Impossible(_) | Solution::TooLarge => return hopeful,
    };
    let left = (budget.time_limit() / 10 * 9).saturating_sub(began.elapsed());
    let cautious = solution::solve(&dungeon.with_luck(CAUTIOUS), &Budget::new(left));
    let mut paths: Vec<Vec<usize>> = [cautious.path(), hopeful.path()].map(Vec::from).into();
    paths.retain(|path| !path.is_empty());
    paths.dedup();
    paths.extend(enriched(dungeon, &paths).into_iter().flatten());
    let fallback = paths.first().cloned().unwrap_or_default();
    let healths = paths.into_iter().map(|path| Some(least_health(dungeon, &path, bound)?.map(|health| (health, path))));
    let Some(healths) = healths.collect::<Option<Vec<_>>>() else { return Solution::TooLarge };
    let routed = healths.into_iter().flatten().min_by_key(|(health, path)| (*health, path.len()));
    let capped = |path| Solution::Capped { why: format!("the `max_health` of {highest} is too low"), path };
    match (routed, dungeon.max_health) {
        _ if bound > highest => capped(fallback),
        (Some((health, path)), _) => {
            match (bound < health).then(|| exactly(dungeon, bound, health)).flatten().flatten() {
                Some((least, best)) if least < health => Solution::Found { health: least, bound: least, path: best },
                Some(_) => Solution::Found { health, bound: health, path },
                None => Solution::Found { health, bound, path },
            }
        }
        (None, MaxHealth::Fixed(cap)) => match exactly(dungeon, bound, cap) {
            Some(Some((health, path))) => Solution::Found { health, bound: health, path },
            Some(None) => capped(fallback),
            None => Solution::Unknown { bound },
        },
        (None, _) => Solution::Unknown { bound },
    }
}

/// A plan for fixed dice leaves alone the potions that it does not need, and a real hero may.
fn enriched(dungeon: &Dungeon, paths: &[Vec<usize>]) -> Option<Vec<Vec<usize>>> {
    let cells = (dungeon.moves == Moves::FourWay).then(|| Cells::new(dungeon))?;
    let layout = Layout::new(&cells, |_| true).filter(|it| it.regions.is_whole() && it.count() <= MOST_ENRICHED)?;
    let choices = FourWay::new(&layout);
    Some(paths.iter().filter_map(|path| choices.enriched(path)).collect())
}

/// The least health with which a path reaches the confidence, if the cap allows any. Nothing if rolls are too wide.
#[expect(clippy::option_option, reason = "the two absences mean different things")]
fn least_health(dungeon: &Dungeon, path: &[usize], bound: i64) -> Option<Option<i64>> {
    let (route, wanted) = (Route::new(dungeon, path), dungeon.confidence.0);
    let cap = if let MaxHealth::Fixed(cap) = dungeon.max_health { Some(cap) } else { None };
    if let Some(cap) = cap
        && (bound > cap || !reaches(route.chance(cap)?, wanted))
    {
        return Some(None);
    }
    least_grant(wanted, bound - 1, cap, bound + bound / 2, |health| route.chance(health)).map(Some)
}

/// The best player's least health from `bound` to `top`, if one is enough, and a path. Nothing past the limit on size.
#[expect(clippy::option_option, reason = "the two absences mean different things")]
fn exactly(dungeon: &Dungeon, mut bound: i64, mut top: i64) -> Option<Option<(i64, Vec<usize>)>> {
    let wanted = dungeon.confidence.0;
    if dungeon.max_health == MaxHealth::Start {
        // Each health has a cap of its own, and so a table. A route is most often as good as the best play.
        let chance = |health| best::solve(dungeon, health..=health, |_| None).map(|best| best.chance(health));
        if reaches(chance(top - 1)?, wanted) {
            top = least_grant(wanted, bound - 1, Some(top - 1), top - 2, chance)?;
        }
        bound = top;
    }
    let least = |best: &Best| (bound..=top).find(|&health| reaches(best.chance(health), wanted));
    let best = best::solve(dungeon, bound..=top, least)?;
    least(&best).map_or(Some(None), |health| Some(Some((health, best.path?))))
}
