//! A solved dungeon, and its chances with any health. Each is worked out when it is first asked for.

use std::collections::BTreeMap;
use std::mem::replace;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use super::chance::novice::Novice;
use super::chance::route::Route;
use super::chance::{best, required};
use super::level::Dungeon;
use super::rules::{self, Hero, Step};
use super::solution::{Solution, solve};
use super::{Action, Moves, locks};
use crate::budget::Budget;
use crate::hero::Luck;
use crate::limits;
use crate::odds::{Basis, FINEST, NoChance, Odds};
use crate::outcome::SoftLock;
use crate::words::{percent, share};

#[derive(Debug)]
pub struct Answer {
    pub level: Dungeon,
    pub solution: Solution,
    /// Whether anything on the map may roll differently from one run to the next.
    pub has_dice: bool,
    pub(super) time_limit: Duration,
    possible: OnceLock<i64>,
    soft_lock: OnceLock<Option<SoftLock>>,
    /// By health.
    chances: Mutex<BTreeMap<i64, Option<Chance>>>,
    novices: Mutex<BTreeMap<i64, Option<Arc<Novice>>>>,
}

#[derive(Clone, Copy, Debug)]
enum Chance {
    Best(f64),
    OfTheRoute(f64),
}

impl Answer {
    pub fn solve(level: Dungeon, budget: &Budget<'_>) -> Self {
        let things = level.rolling_things();
        let is_gamble = things > 0 && level.confidence.0 < 1.0;
        let mut answer = Self {
            solution: if is_gamble { required::solve(&level, things, budget) } else { solve(&level, budget) },
            level,
            has_dice: things > 0,
            time_limit: budget.time_limit(),
            possible: OnceLock::new(),
            soft_lock: OnceLock::new(),
            chances: Mutex::default(),
            novices: Mutex::default(),
        };
        let is_capped = answer.has_dice && matches!(answer.solution, Solution::Capped { .. });
        let best = is_capped.then(|| answer.chance_of(answer.level.highest_health())).flatten();
        if let Solution::Capped { why, .. } = &mut answer.solution {
            why.extend(is_gamble.then(|| format!(" for a `confidence` of {}", share(answer.level.confidence.0))));
            why.extend(best.map(|best| match best {
                Chance::Best(chance) => format!("; the best win chance is {}", percent(chance)),
                Chance::OfTheRoute(chance) => format!("; the best route found has a win chance of {}", percent(chance)),
            }));
        }
        answer
    }

    /// Whether the health that is required secures less than a certain win.
    pub fn is_gamble(&self) -> bool {
        self.has_dice && self.level.confidence.0 < 1.0
    }

    /// Every cell of the best path; none if no path is known.
    pub fn path(&self) -> &[usize] {
        self.solution.path()
    }

    /// The place in the path of the step that sets the health that is required, if one does.
    pub fn tightest_step(&self) -> Option<usize> {
        self.tightest().map(|(index, ..)| index).or_else(|| self.deadliest().map(|(index, _)| index))
    }

    /// The first step that leaves the hero with 1 health under the worst dice, with its place and the health before it.
    pub(super) fn tightest(&self) -> Option<(usize, Step, i64)> {
        let (Solution::Found { health: health @ 2.., path, .. }, false) = (&self.solution, self.is_gamble()) else {
            return None;
        };
        let (mut hero, start) = Hero::start(&self.level, *health).ok()?;
        let rest = rules::directions(&self.level, path).map_while(|direction| hero.walk(&self.level, direction).ok());
        let steps = std::iter::once(start).chain(rest).enumerate();
        let mut steps = steps.scan(*health, |before, (at, step)| Some((at, step, replace(before, step.health))));
        steps.find(|(_, step, _)| step.lowest == 1)
    }

    /// In a gamble, the step at which most runs end with 1 health less than is required, and what ends them.
    pub(super) fn deadliest(&self) -> Option<(usize, super::Cell)> {
        let (Solution::Found { health: health @ 2.., path, .. }, true) = (&self.solution, self.is_gamble()) else {
            return None;
        };
        let legs = Route::new(&self.level, path).legs(health - 1)?;
        let deadliest = legs.into_iter().rev().max_by(|a, b| a.deaths.total_cmp(&b.deaths))?.meeting;
        Some((deadliest.step, deadliest.content))
    }

    pub fn novice(&self, health: i64) -> Option<Arc<Novice>> {
        let mut novices = self.novices.lock().unwrap_or_else(PoisonError::into_inner);
        let play = || (self.level.moves == Moves::FourWay).then(|| Novice::new(&self.level, health))?.map(Arc::new);
        novices.entry(health).or_insert_with(play).clone()
    }

    pub(super) fn can_strand(&self) -> Option<SoftLock> {
        *self.soft_lock.get_or_init(|| {
            let has_door = self.level.map.census().any(|(feature, _)| matches!(feature.action, Action::Door(_)));
            (has_door && matches!(self.solution, Solution::Found { .. })).then(|| locks::soft_lock(&self.level))
        })
    }

    fn chance_of(&self, health: i64) -> Option<Chance> {
        let work_out = || {
            let route = Some(self.path()).filter(|path| !path.is_empty()).map(|path| Route::new(&self.level, path));
            if matches!(self.solution, Solution::Impossible(_)) {
                return Some(Chance::Best(0.0));
            } else if route.as_ref().is_some_and(|route| route.is_certain(health)) {
                return Some(Chance::Best(1.0));
            } else if let Some(best) = best::solve(&self.level, health..=health, |_| None) {
                return Some(Chance::Best(best.chance(health)));
            }
            match route.and_then(|route| route.chance(health)) {
                None | Some(0.0) if health < self.plain_possible() => Some(Chance::Best(0.0)),
                // No player can do better by more than rounding.
                Some(chance) if chance > 1.0 - FINEST => Some(Chance::Best(chance)),
                chance => chance.map(Chance::OfTheRoute),
            }
        };
        *self.chances.lock().unwrap_or_else(PoisonError::into_inner).entry(health).or_insert_with(work_out)
    }
}

impl Odds for Answer {
    fn possible(&self, _: &Budget<'_>) -> i64 {
        self.plain_possible()
    }

    fn chance(&self, grant: i64, _: &Budget<'_>) -> Result<crate::odds::Chance, NoChance> {
        let value = self.plain_chance(grant).map_err(NoChance::TooLarge)?;
        Ok(crate::odds::Chance {
            value,
            basis: if matches!(self.chance_of(grant), Some(Chance::OfTheRoute(_))) {
                Basis::OnePlay
            } else {
                Basis::Exact
            },
        })
    }

    fn ample(&self) -> i64 {
        if let Solution::Found { health, .. } = self.solution { health } else { self.level.highest_health() }
    }

    fn work(&self) -> u64 {
        // Each thing that is met may double the positions.
        let things = self.level.map.cells.iter().filter(|&&packed| packed != 0 && packed != super::Cell::Wall.pack());
        match self.level.moves {
            Moves::FourWay => 20_000 << things.take(30).count(),
            Moves::RightDown => 2_000 * self.level.map.cells.len() as u64,
        }
    }

    fn least_chance(&self) -> f64 {
        FINEST
    }

    fn needs_chance_range(&self) -> bool {
        true
    }
}

pub(super) fn too_wide() -> String {
    format!(
        "too large for a win chance: the limit is {} for the width of a roll or a fight's damage",
        limits::FIGHT_ENERGY
    )
}

impl Answer {
    /// If time runs out, it is a lower bound.
    pub(super) fn plain_possible(&self) -> i64 {
        *self.possible.get_or_init(|| {
            match solve(&self.level.with_luck(Luck::Luckiest), &Budget::new(self.time_limit / 4)) {
                Solution::Found { bound, .. } | Solution::Unknown { bound } => bound,
                _ => self.level.highest_health() + 1,
            }
        })
    }

    pub(super) fn plain_chance(&self, health: i64) -> Result<f64, String> {
        self.chance_of(health).map(|(Chance::Best(chance) | Chance::OfTheRoute(chance))| chance).ok_or_else(|| {
            if self.path().is_empty() { "too large for a win chance without a route".to_owned() } else { too_wide() }
        })
    }
}
