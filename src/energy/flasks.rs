//! Flasks under fixed dice: the least energy that wins with them, and when to drink.
//!
//! For one full energy, a table holds the least energy that wins from before each encounter, by the lives and flasks
//! that are left. More energy never hurts, so one number says it all, and the least full energy is found by bisection.

use super::least::try_least_energy;
use super::level::Energy;
use super::rules::Hero;
use crate::support::budget::{Meter, Stopped, run_to_end};
use crate::support::numbers::try_first;

/// What is needed where no energy is enough.
const NEVER: i64 = i64::MAX;

/// Encounters that always bring the same change, and flasks that always heal the same.
#[derive(Clone, Copy)]
pub struct FixedDice<'a> {
    changes: &'a [i64],
    lives: i64,
    flasks: usize,
    heal: i64,
}

/// For one number of lives: the least energy that wins without drinking first. See [`FixedDice::index`].
type Needs = Vec<i64>;

impl<'a> FixedDice<'a> {
    pub fn new(level: &Energy, changes: &'a [i64], heal: i64) -> Self {
        Self { changes, lives: level.lives, flasks: level.flask_count(), heal }
    }

    pub fn least_energy(self, meter: &mut Meter<'_>) -> Result<i64, Stopped> {
        let without_flasks = try_least_energy(self.changes, self.lives, meter)?;
        if self.flasks == 0 || without_flasks == 1 {
            return Ok(without_flasks);
        }
        let least = try_first(1..=without_flasks, |full| self.wins(full, meter))?;
        Ok(least.unwrap_or(without_flasks))
    }

    fn wins(self, full: i64, meter: &mut Meter<'_>) -> Result<bool, Stopped> {
        let by_lives = self.needs_by_lives(full, meter)?;
        Ok(by_lives.last().is_some_and(|needs| needs[self.index(0, self.flasks)] <= full))
    }

    /// What flasks heal before each encounter, up to the one that ends the game.
    ///
    /// It takes one table, which the limit on flasks keeps small, so it is not stopped.
    pub fn drunk(self, full: i64) -> Vec<i64> {
        let mut drunk = Vec::new();
        if self.flasks == 0 {
            return drunk;
        }
        let by_lives = run_to_end(|meter| self.needs_by_lives(full, meter));
        let mut hero = Hero::new(self.lives, full);
        let mut left = self.flasks;
        for (encounter, &change) in self.changes.iter().enumerate() {
            if hero.lives == 0 {
                break;
            }
            let needs = &by_lives[(hero.lives as usize).min(by_lives.len()) - 1];
            let energy_after = |count: usize| full.min(hero.energy + count as i64 * self.heal);
            // The hero drinks as few as win. In a lost run, they drink as few as live through this encounter.
            let to_win = (0..=left).find(|&count| energy_after(count) >= needs[self.index(encounter, left - count)]);
            let count = to_win.or_else(|| (0..=left).find(|&count| energy_after(count) + change > 0)).unwrap_or(0);
            let heal = count as i64 * self.heal;
            left -= count;
            hero.meet(heal, change);
            drunk.push(heal);
        }
        drunk
    }

    /// Where [`Needs`] has the position before an `encounter`, with so many `flasks` left.
    fn index(self, encounter: usize, flasks: usize) -> usize {
        encounter * (self.flasks + 1) + flasks
    }

    /// The needs with one life, with two, and so on. No more than a life for each encounter can be of use.
    fn needs_by_lives(self, full: i64, meter: &mut Meter<'_>) -> Result<Vec<Needs>, Stopped> {
        let mut by_lives: Vec<Needs> = Vec::new();
        for _ in 0..(self.lives as usize).min(self.changes.len() + 1) {
            meter.spend(3 * (self.flasks + 1) * self.changes.len())?;
            by_lives.push(self.needs(full, by_lives.last()));
        }
        Ok(by_lives)
    }

    fn needs(self, full: i64, with_one_life_fewer: Option<&Needs>) -> Needs {
        let need_before = |after: i64, change: i64| if after <= full { (after - change).max(1) } else { NEVER };
        let mut needs = vec![NEVER; (self.flasks + 1) * self.changes.len()];
        // By flasks: the least energy that wins from the latest position, where the hero may drink first.
        let mut with_drinks = vec![1; self.flasks + 1];
        for (encounter, &change) in self.changes.iter().enumerate().rev() {
            for flasks in 0..=self.flasks {
                let index = self.index(encounter, flasks);
                let can_afford_a_fall = with_one_life_fewer.is_some_and(|needs| needs[index] <= full);
                needs[index] = if can_afford_a_fall { 1 } else { need_before(with_drinks[flasks], change) };
                let after_a_drink = if flasks > 0 { need_before(with_drinks[flasks - 1], self.heal) } else { NEVER };
                with_drinks[flasks] = needs[index].min(after_a_drink);
            }
        }
        needs
    }
}
