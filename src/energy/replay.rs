//! The worst dice played by the plain rules, with the best use of flasks.

use std::ops::RangeInclusive;

use super::flasks::FixedDice;
use super::level::Energy;
use super::rules::{Step, play, play_drinking};
use super::solver::SolvedEnergy;

pub struct Replay<'a> {
    pub level: &'a Energy,
    /// The starting energy.
    pub start: i64,
    /// Each encounter's change to energy.
    pub changes: Vec<i64>,
    /// What flasks heal before each encounter. It is empty without flasks.
    pub drunk: Vec<i64>,
}

impl<'a> Replay<'a> {
    pub fn new(solved: &'a SolvedEnergy, start: i64) -> Self {
        let level = &solved.level;
        let changes = level.worst();
        let drunk = FixedDice::new(level, &changes, level.flask_heals().0).drunk(start);
        Self { level, start, changes, drunk }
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
        if !self.level.is_set_by_worst_dice() {
            return None;
        }
        tightest_stretch(&self.changes, self.level.lives, self.start)
    }
}

/// The encounters that take the hero from full energy down to 1, where `required` is the least energy that wins.
///
/// With one energy less this stretch costs a life that cannot be spared. There is none if nothing does damage.
pub fn tightest_stretch(changes: &[i64], lives: i64, required: i64) -> Option<RangeInclusive<usize>> {
    if required == 1 {
        return None;
    }
    if let Some(index) = changes.iter().position(|&change| change == 1 - required) {
        return Some(index..=index);
    }
    // The first encounter since the hero last had full energy.
    let mut first = 0;
    for (index, step) in play(changes, lives, required).enumerate() {
        if step.lives_lost > 0 {
            first = index;
        }
        if step.energy == 1 {
            return Some(first..=index);
        }
        if step.energy == required {
            first = index + 1;
        }
    }
    None
}
