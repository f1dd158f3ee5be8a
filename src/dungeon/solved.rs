//! A solved dungeon, and its chances with any health. Each is worked out when it is first asked for.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::chance::best;
use super::chance::novice::Novice;
use super::chance::required::{self, Requirement};
use super::chance::route::Route;
use super::locks::Choice;
use super::path::{Meeting, Path};
use super::rules::{self, Hero, Step};
use super::{Action, Aim, Cell, Dungeon, Moves, Solution, locks, right_down, solution};
use crate::hero::Luck;
use crate::result::odds::{Basis, Chance, FINEST, NoChance, Odds};
use crate::result::outcome::SoftLock;
use crate::support::budget::{Budget, Stopped};
use crate::support::cache::{Cache, get_or_try_init};
use crate::support::limits;
use crate::support::words::{percent, share};

/// The numbers that each cache of a solved dungeon may hold.
const CACHE_SIZE: usize = 1 << 20;

#[derive(Debug)]
pub struct SolvedDungeon {
    pub level: Dungeon,
    pub solution: Solution,
    /// Whether anything on the map may roll differently from one run to the next.
    pub has_dice: bool,
    /// Whether the chances that the solution needs were stopped before they were all worked out.
    pub(super) was_stopped: bool,
    /// The time that the level's own search had. Searches for later questions get no more.
    search_time: Duration,
    /// The least health that wins under the luckiest dice.
    possible: OnceLock<i64>,
    soft_lock: OnceLock<SoftLock>,
    /// By health. `None` stands for a level that is too large.
    chances: Cache<i64, Option<Chance>>,
    novices: Cache<i64, Option<Arc<Novice>>>,
}

/// The first step of the best path that leaves the hero with 1 health under the worst dice.
pub(super) struct TightestStep {
    /// Its place in the path.
    pub place: usize,
    pub step: Step,
    pub health_before: i64,
}

impl SolvedDungeon {
    pub fn solve(level: Dungeon, budget: &Budget<'_>) -> Self {
        let search_time = budget.time_limit();
        let rolling_things = level.rolling_things();
        let Requirement { solution, was_stopped } = if rolling_things > 0 && level.confidence.0 < 1.0 {
            required::solve(&level, rolling_things, budget)
        } else {
            Requirement { solution: solution::solve(&level, budget), was_stopped: false }
        };
        let mut solved = Self {
            level,
            solution,
            has_dice: rolling_things > 0,
            was_stopped,
            search_time,
            possible: OnceLock::new(),
            soft_lock: OnceLock::new(),
            chances: Cache::new(CACHE_SIZE, |_| 0),
            novices: Cache::new(CACHE_SIZE, |novice| {
                novice.as_ref().map_or(0, |novice| 2 * (novice.deaths.len() + novice.stuck.len()))
            }),
        };
        solved.add_chances_to_low_cap(budget);
        solved
    }

    /// If the cap is too low and there are dice, says what can be had under it.
    fn add_chances_to_low_cap(&mut self, budget: &Budget<'_>) {
        if !self.has_dice || !matches!(self.solution, Solution::Capped { .. }) {
            return;
        }
        let mut more = Vec::new();
        if self.is_gamble() {
            more.push(format!(" for a `confidence` of {}", share(self.level.confidence.0)));
        }
        if let Ok(Chance { value, basis }) = self.chance(self.level.highest_health(), budget) {
            more.push(if basis == Basis::OnePlay {
                format!("; the best route found has a win chance of {}", percent(value))
            } else {
                format!("; the best win chance is {}", percent(value))
            });
        }
        if let Solution::Capped { why, .. } = &mut self.solution {
            why.extend(more);
        }
    }

    /// Whether it was stopped before it had worked out its fights. A picture shows their damage, so it cannot be drawn.
    pub fn lacks_fights(&self) -> bool {
        self.was_stopped && self.path().is_empty() && !self.level.foes.enemies.is_empty()
    }

    /// Works out the fights that the solver was stopped on. A later question would do that where it cannot be stopped.
    fn catch_up_on_fights(&self, budget: &Budget<'_>) -> Result<(), Stopped> {
        if self.lacks_fights() { self.level.foes.prepare(&mut budget.meter()) } else { Ok(()) }
    }

    /// Whether the health that is required secures less than a certain win.
    pub fn is_gamble(&self) -> bool {
        self.has_dice && self.level.confidence.0 < 1.0
    }

    /// Every cell of the best path. It is empty if no path is known.
    pub fn path(&self) -> &Path {
        self.solution.path()
    }

    /// The place in the path of the step that sets the health that is required, if one does.
    pub fn tightest_step(&self, budget: &Budget<'_>) -> Result<Option<usize>, Stopped> {
        if self.is_gamble() {
            Ok(self.deadliest_meeting(budget)?.map(|meeting| meeting.step))
        } else {
            Ok(self.tightest_under_worst_dice().map(|tightest| tightest.place))
        }
    }

    pub(super) fn tightest_under_worst_dice(&self) -> Option<TightestStep> {
        let Solution::Found { health: health @ 2.., ref path, .. } = self.solution else { return None };
        if self.level.aim != Aim::LeastHealth {
            return None;
        }
        let (mut hero, mut step) = Hero::start(&self.level, health).ok()?;
        let mut directions = rules::directions(&self.level, path);
        let mut health_before = health;
        let mut place = 0;
        while step.lowest != 1 {
            health_before = step.health;
            step = hero.walk(&self.level, directions.next()?).ok()?;
            place += 1;
        }
        Some(TightestStep { place, step, health_before })
    }

    /// The first thing on the best path at which most runs end, if they have 1 health less than is required.
    pub(super) fn deadliest_meeting(&self, budget: &Budget<'_>) -> Result<Option<Meeting>, Stopped> {
        let Solution::Found { health: health @ 2.., ref path, .. } = self.solution else { return Ok(None) };
        let legs = Route::new(&self.level, path, budget)?.legs(health - 1, &mut budget.meter())?;
        let deadliest = legs.into_iter().flatten().rev().max_by(|one, other| one.deaths.total_cmp(&other.deaths));
        Ok(deadliest.map(|leg| leg.meeting))
    }

    /// How novices fare with this health, if the hero moves in all four ways and the level is not too large.
    pub fn novice(&self, health: i64, budget: &Budget<'_>) -> Result<Option<Arc<Novice>>, Stopped> {
        if self.level.moves == Moves::RightDown {
            return Ok(None);
        }
        self.catch_up_on_fights(budget)?;
        self.novices.get_or_make(health, || Ok(Novice::play(&self.level, health, budget)?.map(Arc::new)))
    }

    /// Whether a player can be stranded, if there is a way to win, and a door, a shop or a one-way step.
    pub(super) fn can_strand(&self, budget: &Budget<'_>) -> Result<Option<SoftLock>, Stopped> {
        let map = &self.level.map;
        let has_choice = || {
            let takes_keys = |action: &Action| matches!(action, Action::Door(_) | Action::Shop(_));
            map.has_one_way_steps() || map.census().any(|(feature, _)| takes_keys(&feature.action))
        };
        if self.soft_lock.get().is_none() && !(matches!(self.solution, Solution::Found { .. }) && has_choice()) {
            return Ok(None);
        }
        get_or_try_init(&self.soft_lock, || locks::soft_lock(&self.level, budget)).map(|&found| Some(found))
    }

    /// The choices that strand the hero, in order. The last is the fatal one.
    pub fn fatal_order(&self, budget: &Budget<'_>) -> Result<Option<Vec<Choice>>, Stopped> {
        if self.can_strand(budget)? == Some(SoftLock::Yes) { locks::fatal_order(&self.level, budget) } else { Ok(None) }
    }

    /// The most health that is known to be left of this much under the worst dice, and a bound. 0 stands for a loss.
    /// There is no answer where a fight has no worst dice.
    pub(super) fn most_left(&self, health: i64, budget: &Budget<'_>) -> Option<[i64; 2]> {
        let Solution::Found { path, .. } = &self.solution else { return None };
        if self.level.foes.without_worst_dice().is_some() {
            return None;
        }
        if self.level.moves == Moves::RightDown {
            return right_down::most_left(&self.level, health).map(|left| [left, left]);
        }
        let known_play = Some(rules::directions(&self.level, path).collect());
        let level = Dungeon { known_play, ..self.level.with_aim(Aim::MostLeft(health)) };
        Some(match solution::solve(&level, &self.search_budget(budget, 4)) {
            Solution::Found { health, bound, .. } => [health, bound],
            Solution::Unknown { bound } => [0, bound],
            _ => [0, 0],
        })
    }

    /// The budget for the search of a later question, which gets one part in `parts` of the level's time.
    pub(super) fn search_budget<'a>(&self, budget: &Budget<'a>, parts: u32) -> Budget<'a> {
        budget.unobserved().with_search_time(self.search_time.min(budget.time_limit()) / parts)
    }

    /// The best player's chance if that can be had, and otherwise the best path's. Gives `None` if neither can.
    fn work_out_chance(&self, health: i64, budget: &Budget<'_>) -> Result<Option<Chance>, Stopped> {
        // Where the worst dice leave nothing, others may.
        let is_hopeless = matches!(self.solution, Solution::Impossible(_)) && self.level.aim == Aim::LeastHealth;
        if health < 1 || is_hopeless {
            return Ok(Some(Chance::exact(0.0)));
        }
        self.catch_up_on_fights(budget)?;
        let path = self.path();
        let route = if path.is_empty() { None } else { Some(Route::new(&self.level, path, budget)?) };
        if route.as_ref().is_some_and(|route| route.is_certain(health)) {
            return Ok(Some(Chance::exact(1.0)));
        }
        if let Some(best) = best::chance(&self.level, health, budget)? {
            return Ok(Some(Chance::exact(best)));
        }
        let of_route = match route {
            Some(route) => route.chance(health, &mut budget.meter())?,
            None => None,
        };
        Ok(match of_route {
            None | Some(0.0) if self.loses_with_any_luck(health, budget)? => Some(Chance::exact(0.0)),
            // No player can do better by more than rounding.
            Some(value) if value > 1.0 - FINEST => Some(Chance::exact(value)),
            Some(value) => Some(Chance { value, basis: Basis::OnePlay }),
            None => None,
        })
    }

    /// Whether it is proven that `health` loses even under the luckiest dice.
    fn loses_with_any_luck(&self, health: i64, budget: &Budget<'_>) -> Result<bool, Stopped> {
        let loses = health < self.possible(budget);
        let was_stopped = self.possible.get().is_none();
        if was_stopped && !loses { Err(Stopped) } else { Ok(loses) }
    }
}

impl Odds for SolvedDungeon {
    fn possible(&self, budget: &Budget<'_>) -> i64 {
        if let Some(&known) = self.possible.get() {
            return known;
        }
        let luckiest = self.level.with_luck(Luck::Luckiest).with_aim(Aim::LeastHealth);
        let solution = solution::solve(&luckiest, &self.search_budget(budget, 4));
        let (least, is_proven) = match solution {
            Solution::Found { health, bound, .. } => (bound, bound == health),
            Solution::Unknown { bound } => (bound, false),
            _ => (self.level.highest_health() + 1, true),
        };
        let was_stopped = !is_proven && budget.meter().spend(usize::MAX).is_err();
        if was_stopped { least } else { *self.possible.get_or_init(|| least) }
    }

    fn ample(&self) -> i64 {
        if let Solution::Found { health, .. } = self.solution { health } else { self.level.highest_health() }
    }

    fn work(&self) -> u64 {
        let cells = &self.level.map.cells;
        match self.level.moves {
            Moves::FourWay => {
                // Each thing that is met may double the positions.
                let things = cells.iter().filter(|&&packed| packed != 0 && packed != Cell::Wall.pack());
                20_000 << things.take(30).count()
            }
            Moves::RightDown => 2_000 * cells.len() as u64,
        }
    }

    fn least_chance(&self) -> f64 {
        FINEST
    }

    fn chance(&self, health: i64, budget: &Budget<'_>) -> Result<Chance, NoChance> {
        let health = self.level.fixed_start().unwrap_or(health);
        match self.chances.get_or_make(health, || self.work_out_chance(health, budget))? {
            Some(chance) => Ok(chance),
            None if self.path().is_empty() => {
                Err(NoChance::TooLarge("too large for a win chance without a route".to_owned()))
            }
            None => Err(NoChance::TooLarge(too_wide())),
        }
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
