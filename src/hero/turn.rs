//! What one fighter does to another in a turn, by the game's formulas.

use std::collections::BTreeMap;

use crate::error::Error;
use crate::formula::Distribution;
use crate::formula::{Evaluator, Fault, Formula, Number, Outcomes, Stats, floor, truth};
use crate::limits;

/// The formulas of a strike.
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

/// Whole numbers from 0 up with their chances, in rising order. Each can occur.
pub type Amounts = Vec<(i64, f64)>;

#[derive(Clone, Debug)]
pub struct Turn {
    pub strikes: Amounts,
    /// Of one strike; a miss is 0.
    pub damage: Amounts,
}

impl Turn {
    pub fn new(formulas: Formulas<'_>, attacker: &Stats, target: &Stats) -> Result<Self, Fault> {
        let mut evaluator = Evaluator::new(attacker, target);
        let (mut strikes, mut damage) = (BTreeMap::new(), BTreeMap::new());
        add(
            &mut strikes,
            &evaluator.outcomes(formulas.strikes, Number::ZERO)?,
            1.0,
            (formulas.strikes, limits::STRIKES),
        )?;
        for &(roll, share) in evaluator.outcomes(formulas.roll, Number::ZERO)?.iter() {
            let [miss, hit] = truth(&evaluator.outcomes(formulas.hit, roll)?);
            if let Some(miss) = miss {
                *damage.entry(0).or_default() += share * miss;
            }
            if let Some(hit) = hit {
                add(
                    &mut damage,
                    &evaluator.outcomes(formulas.damage, roll)?,
                    share * hit,
                    (formulas.damage, limits::AMOUNT),
                )?;
            }
        }
        Ok(Self { strikes: strikes.into_iter().collect(), damage: damage.into_iter().collect() })
    }

    /// With each strike's damage at this percentage, rounded up.
    pub fn scaled(&self, percent: u32) -> Self {
        let damage = self.damage.iter().map(|&(damage, chance)| (percent_of(damage, percent), chance));
        Self { strikes: self.strikes.clone(), damage: damage.collect() }
    }

    /// The least and the most damage in the whole turn.
    pub fn extremes(&self) -> (i64, i64) {
        let last = |amounts: &Amounts| amounts[amounts.len() - 1].0;
        (self.strikes[0].0 * self.damage[0].0, last(&self.strikes) * last(&self.damage))
    }

    /// Whether it is as likely as `other` to do any given damage or more.
    pub fn is_as_strong_as(&self, other: &Self) -> bool {
        dominates(&self.strikes, &other.strikes) && dominates(&self.damage, &other.damage)
    }

    pub fn mean(&self) -> f64 {
        [&self.strikes, &self.damage]
            .iter()
            .map(|amounts| amounts.iter().map(|&(amount, chance)| amount as f64 * chance).sum::<f64>())
            .product()
    }

    /// The damage of the whole turn, below `limit`.
    pub fn total(&self, limit: i64) -> Distribution {
        let strikes = Distribution::below(i64::MAX, self.strikes.iter().copied());
        Distribution::below(limit, self.damage.iter().copied()).repeated(&strikes, limit)
    }
}

/// First-order stochastic dominance, up to rounding.
fn dominates(high: &Amounts, low: &Amounts) -> bool {
    let (mut lows, mut lead) = (low.iter().peekable(), 1e-13);
    let keeps_up = |&(amount, chance): &(i64, f64)| {
        while let Some((_, share)) = lows.next_if(|(other, _)| *other <= amount) {
            lead += share;
        }
        lead -= chance;
        lead >= 0.0
    };
    high[0].0 >= low[0].0 && high[high.len() - 1].0 >= low[low.len() - 1].0 && high.iter().all(keeps_up)
}

/// Rounded up.
pub fn percent_of(amount: i64, percent: u32) -> i64 {
    (amount * i64::from(percent) + 99) / 100
}

/// Adds a `share` of `outcomes`, each rounded down and at least 0. They are of a formula that may give up to a limit.
fn add(
    amounts: &mut BTreeMap<i64, f64>,
    outcomes: &Outcomes,
    share: f64,
    (formula, limit): (&Formula, i64),
) -> Result<(), Fault> {
    for (value, chance) in outcomes.iter() {
        if floor(value) > limit.into() || amounts.len() > limits::FORMULA_OUTCOMES {
            let cause = format!("this goes past the limit of {limit}, or of {} outcomes", limits::FORMULA_OUTCOMES);
            return Err(Evaluator::refuse(formula, Error::invalid(cause).fix("use smaller numbers")));
        }
        *amounts.entry(floor(value).max(0) as i64).or_default() += share * chance;
    }
    Ok(())
}
