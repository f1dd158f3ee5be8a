//! Arithmetic on the values of formulas, which gives the same bits on every machine.
//!
//! It is exact, with two exceptions. A power that is no fraction has twelve digits. A fraction that is too long to
//! hold, such as 1.07 to the 100th power, has 35.

use num_integer::{Integer, Roots};
use num_traits::{CheckedAdd, CheckedDiv, CheckedMul, CheckedSub, Signed, ToPrimitive};

use super::tokens::decimal;
use super::tree::{Operator, Rational};
use crate::support::numbers::{self, Fraction};

/// The numerator of every value is below this.
const TOO_LARGE: u128 = 1 << 120;
/// The digits that a long fraction is rounded to. For a value below 1 they count from the point.
const LONG_DIGITS: u32 = 35;

pub fn floor(value: &Rational) -> i128 {
    value.numer().div_euclid(*value.denom())
}

pub fn ceil(value: &Rational) -> i128 {
    -floor(&-value)
}

/// Halves round up.
pub fn round(value: &Rational) -> i128 {
    let rest = value.numer().rem_euclid(*value.denom());
    floor(value) + i128::from(rest >= value.denom() - rest)
}

pub fn approximate(value: &Rational) -> f64 {
    *value.numer() as f64 / *value.denom() as f64
}

/// Whether a formula can hold this value.
pub fn fits(value: &Rational) -> bool {
    value.numer().unsigned_abs() < TOO_LARGE
}

/// The callers of both methods have made sure that there is a result: no divisor is 0, no root is of a negative number,
/// and exponents are within the limit.
impl Operator {
    /// `None` if the result is too large or too long to hold. Both values fit, so whole ones can be added unchecked.
    #[inline]
    pub fn apply(self, a: &Rational, b: &Rational) -> Option<Rational> {
        // Whole numbers need no reducing, which is slow.
        let are_whole = a.is_integer() && b.is_integer();
        let result = match self {
            Self::Add if are_whole => (a.numer() + b.numer()).into(),
            Self::Subtract if are_whole => (a.numer() - b.numer()).into(),
            Self::Multiply if are_whole => i128::checked_mul(*a.numer(), *b.numer())?.into(),
            Self::Remainder if are_whole => a.numer().mod_floor(b.numer()).into(),
            Self::Add => a.checked_add(b)?,
            Self::Subtract => a.checked_sub(b)?,
            Self::Multiply => a.checked_mul(b)?,
            Self::Divide => a.checked_div(b)?,
            Self::Remainder => a.checked_sub(&b.checked_mul(&floor(&a.checked_div(b)?).into())?)?,
            Self::Power => power(a, b, |a, b| Self::Multiply.apply(a, b))?,
        };
        fits(&result).then_some(result)
    }

    /// Like [`Self::apply`], but it rounds a result that is too long, which is slow. `None` if the result is too large.
    pub fn apply_rounded(self, a: &Rational, b: &Rational) -> Option<Rational> {
        if let Some(exact) = self.apply(a, b) {
            return Some(exact);
        }
        let [long_a, long_b] = [a, b].map(|value| Fraction::new_raw((*value.numer()).into(), (*value.denom()).into()));
        shortened(&match self {
            Self::Add => long_a + long_b,
            Self::Subtract => long_a - long_b,
            Self::Multiply => long_a * long_b,
            Self::Divide => long_a / long_b,
            Self::Remainder => &long_a - (&long_a / &long_b).floor() * long_b,
            Self::Power => return power(a, b, |a, b| Self::Multiply.apply_rounded(a, b)),
        })
    }
}

/// The `value` itself if it can be held, and else its first digits. `None` if it is too large.
fn shortened(value: &Fraction) -> Option<Rational> {
    if let (Some(over), Some(under)) = (value.numer().to_i128(), value.denom().to_i128())
        && over.unsigned_abs() < TOO_LARGE
    {
        return Some(Rational::new_raw(over, under));
    }
    let whole = value.to_integer().abs().to_u128().filter(|&whole| whole < TOO_LARGE - 1)?;
    let whole_digits = whole.checked_ilog10().map_or(0, |log| log + 1);
    let scale = 10_i128.pow(LONG_DIGITS.saturating_sub(whole_digits));
    let nearest = (value.numer() * scale * 2_i32 + value.denom()).div_floor(&(value.denom() * 2_i32));
    Some(Rational::new(nearest.to_i128()?, scale))
}

type Multiply = fn(&Rational, &Rational) -> Option<Rational>;

fn power(base: &Rational, exponent: &Rational, multiply: Multiply) -> Option<Rational> {
    if let Some(root) = exact_root(base, *exponent.denom()) {
        return whole_power(&root, *exponent.numer(), multiply);
    }
    // The whole part of the exponent is dealt with apart, since it would magnify the rounding error of the base.
    let whole = approximate(&whole_power(base, exponent.to_integer(), multiply)?);
    // The `libm` crate is the same code on every machine, which the platform's own `pow` is not.
    let value = whole * libm::pow(approximate(base), approximate(&exponent.fract()));
    let twelve_digits: f64 = format!("{value:.11e}").parse().ok()?;
    decimal(&twelve_digits.to_string()).or_else(|| shortened(&numbers::decimal(twelve_digits)))
}

/// The root of this `degree`, if it is a fraction.
fn exact_root(value: &Rational, degree: i128) -> Option<Rational> {
    if degree == 1 {
        return Some(*value);
    }
    // From this degree up, only 0 and 1 have a root.
    let degree = degree.min(i128::BITS.into()) as u32;
    let root = |number: &i128| Some(number.nth_root(degree)).filter(|root| root.checked_pow(degree) == Some(*number));
    Some(Rational::new_raw(root(value.numer())?, root(value.denom())?))
}

/// Exponentiation by squaring.
fn whole_power(base: &Rational, exponent: i128, multiply: Multiply) -> Option<Rational> {
    let mut square = if exponent < 0 { base.recip() } else { *base };
    let mut rest = exponent.unsigned_abs();
    let mut result = Rational::ONE;
    while rest > 0 {
        if rest % 2 == 1 {
            result = multiply(&result, &square)?;
        }
        rest /= 2;
        if rest > 0 {
            square = multiply(&square, &square)?;
        }
    }
    Some(result)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn long(value: Rational) -> Fraction {
        Fraction::new((*value.numer()).into(), (*value.denom()).into())
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(300))]

        /// Raising the bounds to the root's degree needs only whole powers, which are exact.
        #[test]
        fn a_power_is_right_to_twelve_digits(over in 1..100_000_i128, under in 1..1000_i128, up in -9..=9_i32, down in 2..=10_i32) {
            let base = Rational::new(over, under);
            let found = long(Operator::Power.apply_rounded(&base, &Rational::new(up.into(), down.into())).unwrap());
            let error = &found * numbers::fraction(501, 100_000_000_000_000);
            let exact = long(base).pow(up);
            prop_assert!((&found - &error).pow(down) < exact && exact < (found + error).pow(down));
        }

        #[test]
        fn a_long_power_is_right_to_thirty_digits(hundredths in 101..115_i128, exponent in 0..400_i32) {
            let base = Rational::new(hundredths, 100);
            let found = long(Operator::Power.apply_rounded(&base, &i128::from(exponent).into()).unwrap());
            let exact = long(base).pow(exponent);
            prop_assert!((found - &exact).abs() < exact * numbers::fraction(1, 10).pow(30));
        }
    }
}
