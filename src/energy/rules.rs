//! The rules of an energy level, written plainly. Replays, step tables and the tests' brute force all use these.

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

    /// Drinks flasks that `heal` so much, and then meets an encounter that always rolls the same `change`.
    pub fn meet(&mut self, heal: i64, change: i64) -> Step {
        let lives_before = self.lives;
        self.survives(heal);
        if !self.survives(change) {
            // A roll that fells a refilled hero would take every life.
            let gets_past = self.lives > 0 && self.survives(change);
            if !gets_past {
                self.lives = 0;
                self.energy = 0;
            }
        }
        Step { lives_lost: lives_before - self.lives, lives: self.lives, energy: self.energy }
    }
}

/// Plays encounters that always roll the same change, up to the last or to the one that ends the game.
pub fn play(changes: &[i64], lives: i64, energy: i64) -> impl Iterator<Item = Step> + '_ {
    play_drinking(changes, &[], lives, energy)
}

/// Like [`play`], where `drunk` says what flasks heal before each encounter.
pub fn play_drinking<'a>(
    changes: &'a [i64],
    drunk: &'a [i64],
    lives: i64,
    energy: i64,
) -> impl Iterator<Item = Step> + 'a {
    let mut hero = Hero::new(lives, energy);
    changes.iter().enumerate().map_while(move |(index, &change)| {
        if hero.lives == 0 {
            return None;
        }
        Some(hero.meet(drunk.get(index).copied().unwrap_or(0), change))
    })
}
