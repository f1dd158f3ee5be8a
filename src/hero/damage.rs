//! An amount of damage that dice decide.
//!
//! Solvers are given a [`Damage`], whether a roll or a whole fight does it. [`Amounts`] is the form in which formulas
//! give their results, before they are added up. It lists only what can occur, so its values may lie far apart.

use crate::formula::Distribution;
use crate::support::budget::{Meter, Stopped};
use crate::support::limits;

/// Damage from here up fells any hero whose chance can be worked out.
pub const FATAL: i64 = limits::FIGHT_ENERGY;

/// What one encounter or thing takes from the hero. Healing is damage below 0.
#[derive(Clone, Debug)]
pub struct Damage {
    /// Amounts that fell or fill any hero may be cut off, and the rarest amounts are dropped.
    pub chances: Distribution,
    /// The damage under the luckiest dice.
    pub least: i64,
    /// The damage under the worst dice. It is missing for a fight that can go on for ever.
    pub most: Option<i64>,
    /// It counts the amounts that are cut off, too.
    pub mean: f64,
}

impl Damage {
    /// The amount that it stays within with this `chance`. If that is cut off, it is an amount that fells any hero.
    pub fn within(&self, chance: f64) -> i64 {
        self.chances.quantile(chance).unwrap_or(FATAL).clamp(self.least, self.most.unwrap_or(i64::MAX))
    }
}

/// Whole numbers from 0 up with their chances, in rising order. There is at least one, and each can occur.
#[derive(Clone, Debug)]
pub struct Amounts(Vec<(i64, f64)>);

impl FromIterator<(i64, f64)> for Amounts {
    fn from_iter<I: IntoIterator<Item = (i64, f64)>>(outcomes: I) -> Self {
        Self(outcomes.into_iter().collect())
    }
}

impl Amounts {
    pub fn outcomes(&self) -> impl ExactSizeIterator<Item = (i64, f64)> + Clone {
        self.0.iter().copied()
    }

    pub fn least(&self) -> i64 {
        self.0[0].0
    }

    pub fn most(&self) -> i64 {
        self.0[self.0.len() - 1].0
    }

    pub fn mean(&self) -> f64 {
        self.outcomes().map(|(amount, chance)| amount as f64 * chance).sum()
    }

    /// The chances of the amounts below `limit`, as a table.
    pub fn below(&self, limit: i64, meter: &mut Meter<'_>) -> Result<Distribution, Stopped> {
        let width = (self.most().min(limit) - self.least()).max(0) as usize;
        meter.spend(width + self.0.len())?;
        Ok(Distribution::below(limit, self.outcomes()))
    }

    /// Whether it is as likely as `other` to reach any given amount, up to rounding. This is first-order stochastic
    /// dominance.
    pub fn dominates(&self, other: &Self) -> bool {
        if self.least() < other.least() || self.most() < other.most() {
            return false;
        }
        // How much likelier `other` is than this to stay within the amount that the loop has reached.
        let mut lead = 1e-13;
        let mut others = other.outcomes().peekable();
        for (amount, chance) in self.outcomes() {
            while let Some((_, share)) = others.next_if(|&(other, _)| other <= amount) {
                lead += share;
            }
            lead -= chance;
            if lead < 0.0 {
                return false;
            }
        }
        true
    }
}
