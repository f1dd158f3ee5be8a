//! Exact fractions, so that 3/10 is within 0.4 ± 0.1; and bisection over whole numbers.

use std::convert::Infallible;
use std::ops::RangeInclusive;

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

/// The first number in `range` for which `holds` is true. It must then be true for all later numbers too.
///
/// The search gallops up from the start before it bisects, since small grants are the cheap ones to try.
pub fn first(range: RangeInclusive<i64>, mut holds: impl FnMut(i64) -> bool) -> Option<i64> {
    let Ok(found) = try_first(range, |number| Ok::<_, Infallible>(holds(number)));
    found
}

/// Like [`first`], where every try is dear and the answer is likely to be near `guess`. It gallops away from that.
pub fn first_near(range: RangeInclusive<i64>, guess: i64, mut holds: impl FnMut(i64) -> bool) -> Option<i64> {
    let Ok(found) = try_first_near(range, guess, |number| Ok::<_, Infallible>(holds(number)));
    found
}

/// Like [`first_near`], for a condition that may fail. The first error ends the search.
pub fn try_first_near<E>(
    range: RangeInclusive<i64>,
    guess: i64,
    mut holds: impl FnMut(i64) -> Result<bool, E>,
) -> Result<Option<i64>, E> {
    if range.is_empty() {
        return Ok(None);
    }
    let (low, high) = range.into_inner();
    let guess = guess.clamp(low, high);
    if !holds(guess)? {
        return try_first(guess + 1..=high, holds);
    }
    let steps_to_miss = try_first(1..=guess - low, |steps| Ok(!holds(guess - steps)?))?;
    Ok(Some(steps_to_miss.map_or(low, |steps| guess - steps + 1)))
}

/// Like [`first`], for a condition that may fail. The first error ends the search.
pub fn try_first<E>(
    range: RangeInclusive<i64>,
    mut holds: impl FnMut(i64) -> Result<bool, E>,
) -> Result<Option<i64>, E> {
    let (mut low, last) = range.into_inner();
    let mut stride = 0;
    let mut high = loop {
        if low > last {
            return Ok(None);
        }
        let probe = low + stride.min(last - low);
        if holds(probe)? {
            break probe;
        }
        low = probe + 1;
        stride = stride.saturating_mul(2).max(1);
    };
    while low < high {
        let middle = low + (high - low) / 2;
        if holds(middle)? {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    Ok(Some(low))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_from_a_guess_finds_the_first_in_few_tries() {
        for guess in -1..=41 {
            for answer in 1..=41 {
                let mut tries = 0;
                let found = first_near(1..=40, guess, |number| {
                    assert!((1..=40).contains(&number));
                    tries += 1;
                    number >= answer
                });
                assert_eq!(found, (answer <= 40).then_some(answer));
                assert!(tries <= 2 * (guess.abs_diff(answer) + 1).ilog2() + 4, "{tries} from {guess} to {answer}");
            }
        }
    }
}
