//! Moves played by the plain rules.

use super::chance::route::Route;
use super::level::{Dungeon, MaxHealth};
use super::rules::{self, Direction, Illegal, Step};
use crate::bisect::first;
use crate::hero::Luck;

pub struct Replay<'a> {
    pub level: &'a Dungeon,
    pub start: i64,
    pub directions: Vec<Direction>,
    pub steps: Vec<Step>,
    /// The rule that the move after the last step breaks.
    pub illegal: Option<Illegal>,
}

impl<'a> Replay<'a> {
    /// Without a `start`, the hero has the least health that lives through the moves, as far as they are legal.
    pub fn new(level: &'a Dungeon, start: Option<i64>, directions: Vec<Direction>) -> Self {
        let play = |health| rules::play(level, health, directions.iter().copied());
        let least = || first(1..=level.highest_health(), |health| play(health).0.iter().all(|step| step.health > 0));
        let start = start.or_else(least).unwrap_or(level.highest_health());
        let (steps, illegal) = play(start);
        Self { level, start, directions, steps, illegal }
    }

    pub fn has_dice(&self) -> bool {
        self.level.rolling_things() > 0
    }

    /// The chance that these moves win under fair dice, if they are legal, end at the goal, and there are dice.
    pub fn chance(&self) -> Option<f64> {
        let unhurt = Dungeon { max_health: MaxHealth::Unlimited, ..self.level.with_luck(Luck::Unhurt) };
        let (steps, illegal) = rules::play(&unhurt, 1, self.directions.iter().copied());
        let path: Vec<usize> = steps.iter().map(|step| step.cell).collect();
        let is_whole = illegal.is_none() && path.last() == Some(&self.level.goal) && self.has_dice();
        is_whole.then(|| Route::new(self.level, &path).chance(self.start))?
    }

    pub fn is_won(&self) -> bool {
        self.illegal.is_none() && self.steps.last().is_some_and(|step| step.cell == self.level.goal && step.health > 0)
    }
}
