//! Exact fractions, so that 3/10 is within 0.4 ± 0.1.

use num_rational::BigRational;
use num_traits::ToPrimitive;

pub type Fraction = BigRational;

pub fn fraction(numerator: i64, denominator: i64) -> Fraction {
    Fraction::new(numerator.into(), denominator.into())
}

/// The decimal that a designer typed to get the finite `number`: the shortest that reads back as it.
pub fn decimal(number: f64) -> Fraction {
    let text = number.to_string();
    let (whole, places) = text.split_once('.').unwrap_or((&text, ""));
    format!("{whole}{places}/1{}", "0".repeat(places.len())).parse().expect("a finite number prints as digits")
}

/// The nearest double.
pub fn approximate(fraction: &Fraction) -> f64 {
    fraction.to_f64().unwrap_or(f64::NAN)
}
