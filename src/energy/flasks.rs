//! Flasks under fixed dice: the least energy that wins with them, and when to drink.
//!
//! For one full energy, a table holds the least energy that wins from before each encounter, by the lives and flasks
//! that are left. More energy never hurts, so one number says it all, and the least full energy is found by bisection.

use super::least::least_energy;
use super::rules::Hero;
use crate::bisect::first;

/// Encounters that always bring the same change, and flasks that always heal the same.
#[derive(Clone, Copy)]
pub struct Fixed<'a> {
    pub changes: &'a [i64],
    pub lives: i64,
    pub flasks: usize,
    pub heal: i64,
}

const NEVER: i64 = i64::MAX;

impl Fixed<'_> {
    pub fn least_energy(self) -> i64 {
        let without = least_energy(self.changes, self.lives);
        if self.flasks == 0 || without == 1 {
            return without;
        }
        first(1..=without, |energy| self.needs(energy).last().is_some_and(|needs| needs[self.flasks] <= energy))
            .unwrap_or(without)
    }

    /// What flasks heal before each encounter: as few as win, and in a lost run as few as live through the next one.
    pub fn drunk(self, full: i64) -> Vec<i64> {
        if self.flasks == 0 {
            return Vec::new();
        }
        let (needs, mut hero, mut left) = (self.needs(full), Hero::new(self.lives, full), self.flasks);
        let drink = |(index, &change): (usize, &i64)| {
            let needs = needs.get((hero.lives.max(1) as usize).min(needs.len()) - 1)?;
            let after = |count: usize| full.min(hero.energy + count as i64 * self.heal);
            let wins = (0..=left).find(|&count| after(count) >= needs[index * (self.flasks + 1) + left - count]);
            let count = wins.or_else(|| (0..=left).find(|&count| after(count) + change > 0)).unwrap_or(0);
            left -= count;
            _ = hero.survives(count as i64 * self.heal) && (hero.survives(change) || hero.survives(change));
            Some(count as i64 * self.heal)
        };
        self.changes.iter().enumerate().map_while(drink).collect()
    }

    /// By lives, from 1: the least energy that wins without drinking first, for each encounter and number of flasks.
    fn needs(self, full: i64) -> Vec<Vec<i64>> {
        let (width, mut all) = (self.flasks + 1, Vec::<Vec<i64>>::new());
        // No more than a life for each encounter can be of use.
        for _ in 0..(self.lives as usize).min(self.changes.len() + 1) {
            let (mut needs, mut drinking) = (vec![NEVER; width * self.changes.len()], vec![1; width]);
            for (index, change) in self.changes.iter().enumerate().rev() {
                for flasks in 0..width {
                    let at = index * width + flasks;
                    let before = |after: i64, change: i64| if after <= full { (after - change).max(1) } else { NEVER };
                    let can_fall = all.last().is_some_and(|fewer_lives| fewer_lives[at] <= full);
                    needs[at] = if can_fall { 1 } else { before(drinking[flasks], *change) };
                    drinking[flasks] =
                        needs[at].min(flasks.checked_sub(1).map_or(NEVER, |fewer| before(drinking[fewer], self.heal)));
                }
            }
            all.push(needs);
        }
        all
    }
}
