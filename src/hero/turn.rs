//! What one fighter does to another in a turn, by the game's formulas.

use std::collections::BTreeMap;

use super::damage::Amounts;
use crate::formula::{Distribution, Evaluator, Fault, Formula, Outcomes, Rational, Stats, Truth, floor};
use crate::support::budget::{Meter, Stopped};
use crate::support::error::Error;
use crate::support::limits;

/// The formulas of a turn.
#[derive(Clone, Copy)]
pub struct Formulas<'a> {
    pub roll: &'a Formula,
    pub hit: &'a Formula,
    pub damage: &'a Formula,
    pub strikes: &'a Formula,
}

impl<'a> Formulas<'a> {
    pub fn all(self) -> [&'a Formula; 4] {
        [self.roll, self.hit, self.damage, self.strikes]
    }
}

/// A random number of strikes, each of which is rolled on its own.
#[derive(Clone, Debug)]
pub struct Turn {
    pub strikes: Amounts,
    /// The damage of one strike. A miss does 0.
    pub damage: Amounts,
}

impl Turn {
    pub fn new(formulas: Formulas<'_>, striker: &Stats, target: &Stats, meter: &mut Meter<'_>) -> Result<Self, Fault> {
        let mut evaluator = Evaluator::new(striker, target, meter);
        let mut count = Tally::new(formulas.strikes, limits::STRIKES);
        count.add(&evaluator.outcomes(formulas.strikes, Rational::ZERO)?, 1.0)?;

        let mut damage = Tally::new(formulas.damage, limits::AMOUNT);
        for &(roll, share) in evaluator.outcomes(formulas.roll, Rational::ZERO)?.iter() {
            let hit = Truth::of(&evaluator.outcomes(formulas.hit, roll)?);
            if let Some(chance) = hit.no {
                *damage.chances.entry(0).or_default() += share * chance;
            }
            if let Some(chance) = hit.yes {
                damage.add(&evaluator.outcomes(formulas.damage, roll)?, share * chance)?;
            }
        }
        Ok(Self { strikes: count.chances.into_iter().collect(), damage: damage.chances.into_iter().collect() })
    }

    /// The same turn with each strike's damage at this percentage, rounded up.
    pub fn scaled(&self, percent: u32) -> Self {
        let damage = self.damage.outcomes().map(|(damage, chance)| (percent_of(damage, percent), chance));
        Self { strikes: self.strikes.clone(), damage: damage.collect() }
    }

    /// The least and the most damage of the whole turn.
    pub fn extremes(&self) -> (i64, i64) {
        (self.strikes.least() * self.damage.least(), self.strikes.most() * self.damage.most())
    }

    /// Whether it is as likely as `other` to do any given damage or more.
    pub fn is_as_strong_as(&self, other: &Self) -> bool {
        self.strikes.dominates(&other.strikes) && self.damage.dominates(&other.damage)
    }

    /// The mean damage of the whole turn.
    pub fn mean(&self) -> f64 {
        self.strikes.mean() * self.damage.mean()
    }

    /// The damage of the whole turn, below `limit`.
    pub fn total(&self, limit: i64, meter: &mut Meter<'_>) -> Result<Distribution, Stopped> {
        let strikes = self.strikes.below(i64::MAX, meter)?;
        self.damage.below(limit, meter)?.repeated(&strikes, limit, meter)
    }
}

/// Rounds up.
pub fn percent_of(amount: i64, percent: u32) -> i64 {
    (amount * i64::from(percent) + 99) / 100
}

/// Collects the results of a formula as whole amounts.
struct Tally<'a> {
    formula: &'a Formula,
    /// The most that the formula may give.
    limit: i64,
    chances: BTreeMap<i64, f64>,
}

impl<'a> Tally<'a> {
    fn new(formula: &'a Formula, limit: i64) -> Self {
        Self { formula, limit, chances: BTreeMap::new() }
    }

    /// Adds `outcomes`, which occur in this `share` of cases. Each is rounded down, and is at least 0.
    fn add(&mut self, outcomes: &Outcomes, share: f64) -> Result<(), Fault> {
        for (value, chance) in outcomes.iter() {
            let amount = floor(value);
            if amount > self.limit.into() || self.chances.len() > limits::FORMULA_OUTCOMES {
                let cause =
                    format!("this goes past the limit of {}, or of {} outcomes", self.limit, limits::FORMULA_OUTCOMES);
                return Err(self.formula.fault(Error::invalid(cause).fix("use smaller numbers")));
            }
            *self.chances.entry(amount.max(0) as i64).or_default() += share * chance;
        }
        Ok(())
    }
}
