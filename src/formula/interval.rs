//! Interval arithmetic, which also follows whether a value can rise or fall as the variables grow.

use super::arithmetic::approximate;
use super::tree::{Operator, Rational, Relation};

/// A share of a result that is more than rounding can move it, here or in a power of twelve digits.
const MARGIN: f64 = 1e-11;
/// Exact arithmetic rounds a long fraction below 1 by less than this.
const LEAST_MARGIN: f64 = 1e-34;
/// Doubles hold every whole number below this.
const WHOLE: f64 = 9e15;

/// All the values of a term lie from `low` to `high`.
#[derive(Clone, Copy, Debug)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
    /// False only if the value is sure never to rise when a variable grows.
    pub may_rise: bool,
    /// False only if it is sure never to fall.
    pub may_fall: bool,
}

fn is_whole(value: f64) -> bool {
    value.fract() == 0.0 && value.abs() < WHOLE
}

/// A number above `value` by more than any rounding. Rounding never changes a sign, and nor does this.
fn above(value: f64) -> f64 {
    if value == 0.0 || value.is_infinite() {
        return value;
    }
    let raised = value + value.abs() * MARGIN + LEAST_MARGIN;
    if value < 0.0 { raised.min(0.0) } else { raised }
}

impl Interval {
    pub fn exactly(value: f64) -> Self {
        Self { low: value, high: value, may_rise: false, may_fall: false }
    }

    /// A variable.
    pub fn growing(low: f64, high: f64) -> Self {
        Self { low, high, may_rise: low < high, may_fall: false }
    }

    pub(super) fn constant(number: &Rational) -> Self {
        let value = approximate(number);
        if number.is_integer() && is_whole(value) { Self::exactly(value) } else { Self::exactly(value).widened() }
    }

    fn widened(self) -> Self {
        Self { low: -above(-self.low), high: above(self.high), ..self }
    }

    fn has_whole_ends(self) -> bool {
        is_whole(self.low) && is_whole(self.high)
    }

    /// This interval, which also moves as `other` does.
    fn moving_with(self, other: Self) -> Self {
        Self { may_rise: self.may_rise || other.may_rise, may_fall: self.may_fall || other.may_fall, ..self }
    }

    /// It moves as it would if it were multiplied by a constant in the range of `slope`. Its ends stay as they are.
    fn with_slope(self, slope: Self) -> Self {
        let keeps = slope.high > 0.0;
        let flips = slope.low < 0.0;
        let may_rise = (self.may_rise && keeps) || (self.may_fall && flips);
        let may_fall = (self.may_fall && keeps) || (self.may_rise && flips);
        Self { may_rise, may_fall, ..self }
    }

    /// Any value from `low` to `high`, which may move either way if this moves at all.
    fn scattered(self, low: f64, high: f64) -> Self {
        let moves = self.may_rise || self.may_fall;
        Self { low, high, may_rise: moves, may_fall: moves }
    }

    fn anything(self) -> Self {
        self.scattered(f64::NEG_INFINITY, f64::INFINITY)
    }

    /// The range of a function that is monotone in each of its two arguments. It is not yet said to move.
    fn corners(self, other: Self, function: fn(f64, f64) -> f64) -> Self {
        let pairs = [(self.low, other.low), (self.low, other.high), (self.high, other.low), (self.high, other.high)];
        let values = pairs.map(|(left, right)| function(left, right));
        let low = values.into_iter().fold(f64::INFINITY, f64::min).min(f64::MAX);
        let high = values.into_iter().fold(f64::NEG_INFINITY, f64::max).max(f64::MIN);
        Self { low, high, may_rise: false, may_fall: false }
    }

    pub(super) fn negated(self) -> Self {
        Self { low: -self.high, high: -self.low, may_rise: self.may_fall, may_fall: self.may_rise }
    }

    pub(super) fn apply(self, operator: Operator, other: Self) -> Self {
        let result = match operator {
            Operator::Add => self.corners(other, |left, right| left + right).moving_with(self).moving_with(other),
            Operator::Subtract => return self.apply(Operator::Add, other.negated()),
            Operator::Multiply => self.times(other),
            Operator::Divide => return self.times(other.reciprocal()).widened(),
            Operator::Remainder => self.moving_with(other).scattered(other.low.min(0.0), other.high.max(0.0)),
            Operator::Power => return self.power(other),
        };
        let is_exact = [self, other, result].into_iter().all(Self::has_whole_ends);
        if is_exact { result } else { result.widened() }
    }

    fn times(self, other: Self) -> Self {
        let product = self.corners(other, |left, right| if left == 0.0 || right == 0.0 { 0.0 } else { left * right });
        product.moving_with(self.with_slope(other)).moving_with(other.with_slope(self))
    }

    fn reciprocal(self) -> Self {
        if self.low <= 0.0 && self.high >= 0.0 {
            return self.anything();
        }
        Self { low: 1.0 / self.high, high: 1.0 / self.low, ..self.negated() }
    }

    fn power(self, exponent: Self) -> Self {
        if self.low < 0.0 {
            return self.moving_with(exponent).anything();
        }
        // Negating leaves a zero with a sign, which would give its odd powers one too.
        let base = Self { low: self.low.abs(), high: self.high.abs(), ..self };
        let above_one = Self { low: base.low - 1.0, high: base.high - 1.0, ..base };
        let mut powers = base.corners(exponent, libm::pow);
        if base.high > 0.0 {
            // A power too small for a double is still above 0.
            powers.high = powers.high.max(f64::MIN_POSITIVE);
        }
        powers.moving_with(base.with_slope(exponent)).moving_with(exponent.with_slope(above_one)).widened()
    }

    /// Applies a function that never falls.
    pub(super) fn map_rising(self, function: fn(f64) -> f64) -> Self {
        Self { low: function(self.low), high: function(self.high), ..self }
    }

    pub(super) fn min(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.min(other.high), ..self.moving_with(other) }
    }

    pub(super) fn max(self, other: Self) -> Self {
        self.negated().min(other.negated()).negated()
    }

    pub(super) fn abs(self) -> Self {
        Self { low: self.low.max(-self.high).max(0.0), high: self.high.max(-self.low), ..self.with_slope(self) }
    }

    /// 1 where it is above 0, and else 0.
    fn is_positive(self) -> Self {
        if self.low > 0.0 || self.high <= 0.0 {
            return Self::exactly(f64::from(self.low > 0.0));
        }
        Self { low: 0.0, high: 1.0, ..self }
    }

    /// 1 where it is not 0, and else 0.
    pub(super) fn truth(self) -> Self {
        self.abs().is_positive()
    }

    pub(super) fn is_zero(self) -> Self {
        Self::exactly(1.0).apply(Operator::Subtract, self.truth())
    }

    pub(super) fn compare(self, relation: Relation, other: Self) -> Self {
        let lead = self.apply(Operator::Subtract, other);
        match relation {
            Relation::Greater => lead.is_positive(),
            Relation::AtMost => lead.is_positive().is_zero(),
            Relation::Less => lead.negated().is_positive(),
            Relation::AtLeast => lead.negated().is_positive().is_zero(),
            Relation::Equal => lead.is_zero(),
            Relation::Unequal => lead.truth(),
        }
    }

    /// `if(self, yes, no)`.
    pub(super) fn choose(self, yes: Self, no: Self) -> Self {
        let test = self.truth();
        if test.low > 0.0 {
            return yes;
        }
        if test.high <= 0.0 {
            return no;
        }
        let either = Self { low: yes.low.min(no.low), high: yes.high.max(no.high), ..yes.moving_with(no) };
        either.moving_with(test.with_slope(yes.apply(Operator::Subtract, no)))
    }
}
