//! The rules of an energy level, written plainly. Replays, step tables and the tests' brute force all use these.

use std::ops::RangeInclusive;

/// A game in progress. It is lost when no life is left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Hero {
    pub lives: i64,
    pub energy: i64,
    full: i64,
}

/// How an encounter ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    pub lives_lost: i64,
    pub lives: i64,
    pub energy: i64,
}

impl Hero {
    pub fn new(lives: i64, energy: i64) -> Self {
        Self { lives, energy, full: energy }
    }

    /// Takes one roll. False if it cost a life: energy has then refilled, and the same enemy rolls again.
    pub fn survives(&mut self, change: i64) -> bool {
        self.energy = (self.energy + change).min(self.full);
        if self.energy > 0 {
            return true;
        }
        self.lives -= 1;
        self.energy = self.full;
        false
    }
}

/// Plays encounters that always roll the same change, up to the last or to the one that ends the game.
pub fn play(changes: &[i64], lives: i64, energy: i64) -> impl Iterator<Item = Step> + '_ {
    play_drinking(changes, &[], lives, energy)
}

/// The same, where flasks heal so much before each encounter.
pub fn play_drinking<'a>(
    changes: &'a [i64],
    drunk: &'a [i64],
    lives: i64,
    energy: i64,
) -> impl Iterator<Item = Step> + 'a {
    changes.iter().enumerate().scan(Hero::new(lives, energy), |hero, (index, &change)| {
        let before = hero.lives;
        if before == 0 {
            return None;
        }
        hero.survives(drunk.get(index).copied().unwrap_or(0));
        // A roll that fells a refilled hero takes every life.
        if !hero.survives(change) && (hero.lives == 0 || !hero.survives(change)) {
            (hero.lives, hero.energy) = (0, 0);
        }
        Some(Step { lives_lost: before - hero.lives, lives: hero.lives, energy: hero.energy })
    })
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
