//! The worst dice played by the plain rules, with the best use of flasks.

use std::ops::RangeInclusive;

use super::answer::Answer;
use super::level::Energy;
use super::rules::{Step, play_drinking, tightest_stretch};

pub struct Replay<'a> {
    pub level: &'a Energy,
    pub start: i64,
    pub changes: Vec<i64>,
    /// What flasks heal before each encounter; empty without flasks.
    pub drunk: Vec<i64>,
}

impl<'a> Replay<'a> {
    pub fn new(answer: &'a Answer, start: i64) -> Self {
        let changes = answer.level.worst();
        Self { level: &answer.level, start, drunk: answer.drunk(&changes, start), changes }
    }

    pub fn steps(&self) -> impl Iterator<Item = Step> {
        play_drinking(&self.changes, &self.drunk, self.level.lives, self.start)
    }

    /// The index of each encounter that costs a life.
    pub fn deaths(&self) -> Vec<usize> {
        self.steps().enumerate().filter(|(_, step)| step.lives_lost > 0).map(|(index, _)| index).collect()
    }

    /// The index of the encounter that takes the last life.
    #[cfg(feature = "cli")]
    pub fn lost_at(&self) -> Option<usize> {
        self.steps().position(|step| step.lives == 0)
    }

    /// The stretch of encounters that sets the required energy, where the worst dice alone decide that.
    pub fn tightest_stretch(&self) -> Option<RangeInclusive<usize>> {
        let is_decided = self.level.flasks.is_none() && self.level.confidence.0 >= 1.0;
        is_decided.then(|| tightest_stretch(&self.changes, self.level.lives, self.start))?
    }
}
