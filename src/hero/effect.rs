//! What a thing does to the hero, and how a mode scales that.

use std::fmt;

use super::damage::Damage;
use crate::formula::{Dice, Distribution};
use crate::result::confidence::Confidence;
use crate::support::budget::{Meter, Stopped, run_to_end};
use crate::support::limits;

/// How the dice fall for a search that takes every roll as fixed.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Luck {
    Worst,
    /// Each roll does the damage that it stays within with this chance.
    Within(Confidence),
    Luckiest,
    /// Nothing hurts, heals or stops the hero.
    Unhurt,
}

/// What a thing does to the hero.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Effect {
    Damage(Dice),
    Heal(Dice),
}

impl Effect {
    pub fn dice(&self) -> &Dice {
        let (Self::Damage(dice) | Self::Heal(dice)) = self;
        dice
    }

    /// The key that it is written with.
    pub fn key(&self) -> &'static str {
        match self {
            Self::Damage(_) => "damage",
            Self::Heal(_) => "heal",
        }
    }

    /// The change to energy or health when the dice add up to `sum`.
    pub fn change(&self, sum: i64, scaling: Scaling) -> i64 {
        match self {
            Self::Damage(_) => scaling.apply(-sum.max(0)),
            Self::Heal(_) => scaling.apply(sum.max(0)),
        }
    }

    /// The changes under the worst and under the luckiest dice.
    pub fn extremes(&self, scaling: Scaling) -> (i64, i64) {
        let (lowest, highest) = self.dice().sums();
        let one = self.change(lowest, scaling);
        let other = self.change(highest, scaling);
        (one.min(other), one.max(other))
    }

    /// Its damage, with hits and heals from `limit` up cut off. `None` if the dice are too wide to list.
    pub fn damage(&self, scaling: Scaling, limit: i64, meter: &mut Meter<'_>) -> Result<Option<Damage>, Stopped> {
        if self.dice().span() > limits::FIGHT_ENERGY {
            return Ok(None);
        }
        let sums = Distribution::of(self.dice(), meter)?;
        meter.spend(10 * sums.chances.len())?;
        let amounts = sums.outcomes().map(|(sum, chance)| (-self.change(sum, scaling), chance));
        let mean = amounts.clone().map(|(amount, chance)| amount as f64 * chance).sum();
        let chances = Distribution::below(limit, amounts.filter(|&(amount, _)| amount > -limit));
        let (worst, luckiest) = self.extremes(scaling);
        Ok(Some(Damage { chances, least: -luckiest, most: Some(-worst), mean }))
    }

    /// The change with this `luck`. Where a roll is too wide to find what it stays within, it counts as the luckiest.
    pub fn with_luck(&self, luck: Luck, scaling: Scaling) -> i64 {
        let (worst, luckiest) = self.extremes(scaling);
        match luck {
            Luck::Unhurt => 0,
            Luck::Worst => worst,
            Luck::Within(Confidence(chance)) if (1..=limits::FIGHT_ENERGY).contains(&(luckiest - worst)) => {
                let damage = run_to_end(|meter| self.damage(scaling, i64::MAX, meter));
                let within = damage.and_then(|damage| damage.chances.quantile(chance));
                within.map_or(luckiest, |damage| -damage)
            }
            Luck::Within(_) | Luck::Luckiest => luckiest,
        }
    }
}

impl fmt::Display for Effect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Damage(dice) => write!(f, "{dice} damage"),
            Self::Heal(dice) => write!(f, "heal {dice}"),
        }
    }
}

/// A mode's percentages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Scaling {
    pub damage: u32,
    pub heal: u32,
}

impl Scaling {
    pub const NONE: Self = Self { damage: 100, heal: 100 };

    /// Scales a change, which is negative for damage. Damage rounds up and healing down: both against the hero.
    #[inline]
    pub fn apply(self, change: i64) -> i64 {
        let percent = if change < 0 { self.damage } else { self.heal };
        (change * i64::from(percent)).div_euclid(100)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scaling_rounds_against_the_hero() {
        let hard = Scaling { damage: 150, heal: 75 };
        assert_eq!([hard.apply(-3), hard.apply(3), hard.apply(0)], [-5, 2, 0]);
    }
}
