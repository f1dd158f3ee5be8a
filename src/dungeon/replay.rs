//! Given moves, played by the plain rules.

#[cfg(feature = "cli")]
use super::chance::route::Route;
use super::level::Dungeon;
use super::moves::Direction;
use super::rules::{self, Illegal, Step};
use crate::hero::Luck;
#[cfg(feature = "cli")]
use crate::support::budget::{Budget, Stopped};
use crate::support::numbers::first;

pub struct Replay<'a> {
    pub level: &'a Dungeon,
    /// The health that the hero starts with.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command line shows it"))]
    pub start: i64,
    pub directions: Vec<Direction>,
    pub steps: Vec<Step>,
    /// The rule that the move after the last step breaks.
    pub illegal: Option<Illegal>,
}

impl<'a> Replay<'a> {
    /// Without a `start`, the hero has the least health that lives through the moves, as far as they are legal.
    pub fn new(level: &'a Dungeon, start: Option<i64>, directions: Vec<Direction>) -> Self {
        let start = start.unwrap_or_else(|| least_health(level, &directions));
        let (steps, illegal) = rules::play(level, start, directions.iter().copied());
        Self { level, start, directions, steps, illegal }
    }

    #[cfg(feature = "cli")]
    pub fn has_dice(&self) -> bool {
        self.level.rolling_things() > 0
    }

    /// The chance that these moves win under fair dice, if they are legal, end at the goal, and there are dice.
    #[cfg(feature = "cli")]
    pub fn chance(&self, budget: &Budget<'_>) -> Result<Option<f64>, Stopped> {
        // A hero who dies under the worst dice may live under others, so the path is that of one who cannot be hurt.
        let Some(path) = rules::path_of(self.level, &self.directions) else { return Ok(None) };
        if !self.has_dice() {
            return Ok(None);
        }
        Route::new(self.level, &path, budget)?.chance(self.start, &mut budget.meter())
    }

    pub fn is_won(&self) -> bool {
        self.illegal.is_none() && self.steps.last().is_some_and(|step| self.level.is_goal(step.cell) && step.health > 0)
    }

    /// The health on the goal, if the moves win.
    pub fn health_left(&self) -> Option<i64> {
        if self.is_won() { self.steps.last().map(|step| step.health) } else { None }
    }

    /// Where and why the moves do not win, unless they do.
    pub fn failure(&self) -> Option<String> {
        let map = &self.level.map;
        let Some(last) = self.steps.last() else {
            return Some(format!("entering the start is illegal: {}", self.illegal.as_ref()?));
        };
        let moves = self.steps.len() - 1;
        let place = map.address(last.cell);
        Some(match (&self.illegal, &self.level.goals[..]) {
            (Some(illegal), _) => {
                format!("move {}, {} from {place:?}, is illegal: {illegal}", moves + 1, self.directions[moves].word())
            }
            _ if last.health <= 0 => format!("the hero dies at {place:?}, on move {moves}"),
            _ if self.is_won() => return None,
            (None, &[goal]) => format!("the path ends at {place:?}, and the goal is {:?}", map.address(goal)),
            (None, _) => format!("the path ends at {place:?}, which is none of the goals"),
        })
    }
}

/// How the level's known play fails with this `health`, or without one with any. It also fails if it leaves less than
/// the `target`. Where the level need not be won under the worst dice, the play fails only if it does under the luckiest.
pub fn how_known_play_fails(level: &Dungeon, health: Option<i64>, target: Option<i64>) -> Option<String> {
    let directions = level.known_play.as_deref()?.to_vec();
    let luck = if level.confidence.0 < 1.0 { Luck::Luckiest } else { Luck::Worst };
    let level = level.with_luck(luck);
    let run = Replay::new(&level, health, directions);
    if let (Some(left), Some(target)) = (run.health_left(), target)
        && left < target
    {
        return Some(format!("it leaves {left} health, and the target is {target}"));
    }
    let failure = run.failure()?;
    let has_died = run.steps.last().is_some_and(|step| step.health <= 0);
    Some(match health {
        Some(health) if has_died => format!("with {health} health, {failure}"),
        _ => failure,
    })
}

/// The least health that lives through the moves, or else the most that the level allows.
fn least_health(level: &Dungeon, directions: &[Direction]) -> i64 {
    let lives = |health| {
        let (steps, _) = rules::play(level, health, directions.iter().copied());
        steps.iter().all(|step| step.health > 0)
    };
    first(1..=level.highest_health(), lives).unwrap_or(level.highest_health())
}
