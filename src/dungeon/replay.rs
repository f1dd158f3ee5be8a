//! Given moves, played by the plain rules.

use super::chance::route::Route;
use super::level::{Dungeon, MaxHealth};
use super::rules::{self, Direction, Illegal, Step};
use crate::hero::Luck;
use crate::support::budget::{Budget, Stopped};
use crate::support::numbers::first;

pub struct Replay<'a> {
    pub level: &'a Dungeon,
    /// The health that the hero starts with.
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

    pub fn has_dice(&self) -> bool {
        self.level.rolling_things() > 0
    }

    /// The chance that these moves win under fair dice, if they are legal, end at the goal, and there are dice.
    pub fn chance(&self, budget: &Budget<'_>) -> Result<Option<f64>, Stopped> {
        // A hero who dies under the worst dice may live under others, so the path is that of one who cannot be hurt.
        let unhurt = Dungeon { max_health: MaxHealth::Unlimited, ..self.level.with_luck(Luck::Unhurt) };
        let (steps, illegal) = rules::play(&unhurt, 1, self.directions.iter().copied());
        let path: Vec<usize> = steps.iter().map(|step| step.cell).collect();
        if illegal.is_some() || path.last() != Some(&self.level.goal) || !self.has_dice() {
            return Ok(None);
        }
        Route::new(self.level, &path, budget)?.chance(self.start, &mut budget.meter())
    }

    pub fn is_won(&self) -> bool {
        self.illegal.is_none() && self.steps.last().is_some_and(|step| step.cell == self.level.goal && step.health > 0)
    }
}

/// The least health that lives through the moves, or else the most that the level allows.
fn least_health(level: &Dungeon, directions: &[Direction]) -> i64 {
    let lives = |health| {
        let (steps, _) = rules::play(level, health, directions.iter().copied());
        steps.iter().all(|step| step.health > 0)
    };
    first(1..=level.highest_health(), lives).unwrap_or(level.highest_health())
}
