//! What a thing does to the hero, and how a mode scales that.

use std::fmt;

use super::dice::Dice;
use crate::confidence::Confidence;
use crate::formula::Distribution;
use crate::limits;

/// How the dice fall for a search that takes every roll as fixed.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Luck {
    Worst,
    /// Each roll is the worst that it stays within with this chance.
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
        if matches!(self, Self::Damage(_)) { "damage" } else { "heal" }
    }

    /// The change to energy or health when the dice add up to `sum`.
    pub fn change(&self, sum: i64, scaling: Scaling) -> i64 {
        scaling.apply(if matches!(self, Self::Damage(_)) { -sum.max(0) } else { sum.max(0) })
    }

    /// The changes under the worst and under the luckiest dice.
    pub fn extremes(&self, scaling: Scaling) -> (i64, i64) {
        let (low, high) = self.dice().sums();
        let (one, other) = (self.change(low, scaling), self.change(high, scaling));
        (one.min(other), one.max(other))
    }

    /// The chances of its damage, in which healing is below 0; unless it is too wide to list.
    pub fn damages(&self, scaling: Scaling) -> Option<Distribution> {
        let ((low, high), (worst, luckiest)) = (self.dice().sums(), self.extremes(scaling));
        let sums =
            ((high - low).max(luckiest - worst) <= limits::FIGHT_ENERGY).then(|| Distribution::of(self.dice()))?;
        Some(Distribution::below(i64::MAX, sums.outcomes().map(|(sum, chance)| (-self.change(sum, scaling), chance))))
    }

    /// The change with this `luck`. A roll that is too wide to list is lucky.
    pub fn with_luck(&self, luck: Luck, scaling: Scaling) -> i64 {
        match (luck, self.extremes(scaling)) {
            (Luck::Unhurt, _) => 0,
            (Luck::Worst, (worst, _)) => worst,
            (Luck::Within(Confidence(chance)), (worst, luckiest)) if worst < luckiest => {
                self.damages(scaling).and_then(|damages| damages.quantile(chance)).map_or(luckiest, |damage| -damage)
            }
            (_, (_, luckiest)) => luckiest,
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
        (change * i64::from(if change < 0 { self.damage } else { self.heal })).div_euclid(100)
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
