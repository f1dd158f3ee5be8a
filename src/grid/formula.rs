//! An amount that a formula gives, from the active units and the number that have been bought.

use std::hash::{Hash, Hasher};

use crate::formula::{Estimate, Evaluator, Fault, Formula, Interval, Rational, Stat, Stats};
use crate::support::budget::Budget;
use crate::support::cache::Cache;

/// The exact values that each formula keeps.
const KEPT_VALUES: usize = 2_000;
/// A value that is estimated to be above this is past every limit, and may be too large to work out exactly.
const HUGE: f64 = 1e30;

/// What a variable counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Count {
    /// The active units of this component.
    Units(usize),
    /// The units of the formula's own component that have been paid for.
    Bought,
}

impl Count {
    /// The number by which an [`Estimate`] knows [`Self::Bought`]. Components go by their index.
    const BOUGHT: usize = usize::MAX;

    fn number(self) -> usize {
        match self {
            Self::Units(component) => component,
            Self::Bought => Self::BOUGHT,
        }
    }
}

/// A formula in `produces` or `cost`. Its values are in whole ones, and one below 0 counts as 0.
#[derive(Debug)]
pub struct AmountFormula {
    text: String,
    formula: Formula,
    /// What each of the formula's variables counts.
    counts: Vec<Count>,
    estimate: Estimate,
    known: Cache<Vec<i64>, Rational>,
}

impl AmountFormula {
    /// `None` if the formula has dice. `counts` has an entry for each of its variables.
    pub fn new(text: &str, formula: Formula, counts: Vec<Count>) -> Option<Self> {
        let numbers: Vec<usize> = counts.iter().map(|count| count.number()).collect();
        let estimate = Estimate::new(&formula, &numbers)?;
        Some(Self { text: text.to_owned(), formula, counts, estimate, known: Cache::new(KEPT_VALUES, |_| 1) })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The components whose active units it counts.
    pub fn components(&self) -> impl Iterator<Item = usize> {
        self.counts.iter().map(|count| count.number()).filter(|&number| number != Count::BOUGHT)
    }

    /// Its exact value, unless that is past every limit.
    pub fn value(&self, active: &[i64], bought: i64) -> Result<Rational, Fault> {
        let count = |number: usize| active.get(number).copied().unwrap_or(bought);
        let values: Vec<i64> = self.counts.iter().map(|it| count(it.number())).collect();
        self.known.get_or_make(values.clone(), || match self.evaluate(&values) {
            Err(_) if (HUGE..f64::INFINITY).contains(&self.estimate.value(&|number| count(number) as f64)) => {
                Ok((HUGE as i128).into())
            }
            value => value,
        })
    }

    fn evaluate(&self, values: &[i64]) -> Result<Rational, Fault> {
        let names = self.formula.variables.iter().map(|variable| variable.name.clone());
        let variables: Stats = names.zip(values.iter().map(|&value| Stat::Number(i128::from(value).into()))).collect();
        let no_stats = Stats::new();
        let mut meter = Budget::unlimited().meter();
        let mut evaluator = Evaluator::new(&no_stats, &no_stats, &mut meter).with_variables(&variables);
        let (value, _) = evaluator.outcomes(&self.formula, Rational::ZERO)?[0];
        Ok(value.max(Rational::ZERO))
    }

    /// Roughly its value.
    #[inline]
    pub fn estimate(&self, active: &[f64], bought: f64) -> f64 {
        let value = self.estimate.value(&|number| active.get(number).copied().unwrap_or(bought));
        if value.is_finite() { value.max(0.0) } else { 0.0 }
    }

    /// Where its values lie, for active units and a number bought in these ranges.
    pub fn interval(&self, active: &[Interval], bought: Interval) -> Interval {
        let interval = self.estimate.interval(&|number| active.get(number).copied().unwrap_or(bought));
        Interval { low: interval.low.clamp(0.0, HUGE), high: interval.high.max(0.0), ..interval }
    }

    /// Its variables with their values, such as `units.farm = 3`.
    pub fn describe_counts(&self, active: &[i64], bought: i64) -> Vec<String> {
        let mut described = Vec::new();
        for (variable, count) in self.formula.variables.iter().zip(&self.counts) {
            let entry = format!("{} = {}", variable.name, active.get(count.number()).unwrap_or(&bought));
            if !described.contains(&entry) {
                described.push(entry);
            }
        }
        described
    }
}

impl PartialEq for AmountFormula {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text && self.counts == other.counts
    }
}

impl Eq for AmountFormula {}

impl Hash for AmountFormula {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.text.hash(state);
        self.counts.hash(state);
    }
}
