//! The values that a term can take, and how such values are compared and added.

use std::cmp::Ordering;
use std::rc::Rc;

use num_traits::Zero;

use super::arithmetic::floor;
use super::convolution::try_convolve;
use super::tree::{Rational, Relation};
use crate::support::budget::{Meter, Stopped};
use crate::support::limits;

/// Values with their chances, in rising order. A value is listed exactly if it can occur, however small its chance.
pub type Outcomes = Rc<[(Rational, f64)]>;

/// The chances that a condition is false and that it is true. Each is missing if that cannot happen.
#[derive(Clone, Copy, Debug, Default)]
pub struct Truth {
    pub no: Option<f64>,
    pub yes: Option<f64>,
}

impl Truth {
    /// Every value but 0 is true.
    pub fn of(outcomes: &[(Rational, f64)]) -> Self {
        let mut truth = Self::default();
        for (value, chance) in outcomes {
            truth.add(!value.is_zero(), *chance);
        }
        truth
    }

    pub(super) fn add(&mut self, is_true: bool, chance: f64) {
        let sum = if is_true { &mut self.yes } else { &mut self.no };
        *sum.get_or_insert(0.0) += chance;
    }

    /// False is 0, and true is 1.
    pub(super) fn outcomes(self) -> Outcomes {
        let no = self.no.map(|chance| (Rational::ZERO, chance));
        let yes = self.yes.map(|chance| (Rational::ONE, chance));
        no.into_iter().chain(yes).collect()
    }
}

impl Relation {
    /// Whether it holds where the left value has this `order` to the right one.
    pub fn holds(self, order: Ordering) -> bool {
        match self {
            Self::Less => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::AtLeast => order.is_ge(),
            Self::Equal => order.is_eq(),
            Self::Unequal => order.is_ne(),
        }
    }

    /// The values on the `right` for which it can hold, each with the chance that it occurs and the relation holds.
    /// The chance that the relation fails is added to `truth`.
    pub fn filter(
        self,
        left: &[(Rational, f64)],
        right: &[(Rational, f64)],
        truth: &mut Truth,
    ) -> Vec<(Rational, f64)> {
        let mut sums = vec![0.0];
        for (_, chance) in left {
            sums.push(sums[sums.len() - 1] + chance);
        }
        let mut passed = Vec::new();
        for &(value, chance) in right {
            let below = left.partition_point(|(other, _)| *other < value);
            let through = left.partition_point(|(other, _)| *other <= value);
            let parts = [
                (Ordering::Less, 0..below),
                (Ordering::Equal, below..through),
                (Ordering::Greater, through..left.len()),
            ];
            let mut held = None;
            for (order, part) in parts {
                if part.is_empty() {
                    continue;
                }
                let share = chance * (sums[part.end] - sums[part.start]);
                if self.holds(order) {
                    *held.get_or_insert(0.0) += share;
                } else {
                    truth.add(false, share);
                }
            }
            if let Some(chance) = held {
                passed.push((value, chance));
            }
        }
        passed
    }
}

/// Outcomes that are all whole, as a table from the least to the greatest. Two of these add up by convolution.
pub(super) struct WholeNumbers {
    least: i128,
    chances: Vec<f64>,
    /// 1 for a number that can occur, and 0 for one that cannot.
    occurs: Vec<f64>,
}

impl WholeNumbers {
    /// `None` if an outcome is a fraction, or the table would be too long.
    pub fn new(outcomes: &Outcomes) -> Option<Self> {
        let least = floor(&outcomes[0].0);
        let width = floor(&outcomes[outcomes.len() - 1].0) - least + 1;
        if width > limits::FORMULA_OUTCOMES as i128 || !outcomes.iter().all(|(value, _)| value.is_integer()) {
            return None;
        }
        let mut chances = vec![0.0; width as usize];
        let mut occurs = chances.clone();
        for (value, chance) in outcomes.iter() {
            let index = (floor(value) - least) as usize;
            chances[index] = *chance;
            occurs[index] = 1.0;
        }
        Some(Self { least, chances, occurs })
    }

    pub fn width(&self) -> usize {
        self.chances.len()
    }

    pub fn negate(&mut self) {
        self.least = 1 - self.least - self.chances.len() as i128;
        self.chances.reverse();
        self.occurs.reverse();
    }

    /// Each sum that can occur, with its chance.
    pub fn plus(&self, other: &Self, meter: &mut Meter<'_>) -> Result<Vec<(i128, f64)>, Stopped> {
        let chances = try_convolve(&self.chances, &other.chances, usize::MAX, meter)?;
        // A tiny chance is lost in rounding, so the ways to make each sum are counted apart.
        let ways = try_convolve(&self.occurs, &other.occurs, usize::MAX, meter)?;
        let mut sums = Vec::with_capacity(chances.len());
        for (index, (chance, ways)) in chances.into_iter().zip(ways).enumerate() {
            if ways > 0.5 {
                sums.push((self.least + other.least + index as i128, chance.max(0.0)));
            }
        }
        Ok(sums)
    }
}
