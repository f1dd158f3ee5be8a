//! The sum of a random number of wide rolls, with one Fourier transform each way.
//!
//! The spectrum of a sum of copies is a power of one copy's. So that of a random number of them is a polynomial in it,
//! whose coefficients are the chances of each count. At most frequencies a wide roll's spectrum is near 0, and there
//! only the first few terms of the polynomial count. A copy that is 0, such as a miss, would keep the spectrum away from
//! 0, so those copies are first taken out of the count.

use realfft::num_complex::Complex64;

use super::convolution::LONG;
use super::distribution::Distribution;
use super::fourier;
use crate::support::budget::{Meter, Stopped};

/// A sum that spans fewer values than this is quick to add up, and then keeps the digits of its least chances.
const NARROWEST: i64 = 16 * LONG as i64;
/// A wider sum would take too much memory, since none of it can be cut off before the end.
const WIDEST: i64 = 1 << 22;
/// With more terms than this at the average frequency, adding the copies up is quicker.
const MOST_TERMS: usize = 100;
/// A term is left out if its power is below e to the minus this.
const NEGLIGIBLE_EXPONENT: f64 = 50.0;

/// What [`Distribution::repeated`] gives, or `None` where this way is no quicker.
pub fn sum(
    copy: &Distribution,
    count: &Distribution,
    limit: i64,
    meter: &mut Meter<'_>,
) -> Result<Option<Distribution>, Stopped> {
    let is_wide = copy.chances.len() > 64 && count.most().saturating_mul(copy.most()).min(limit) > NARROWEST;
    if !is_wide || count.chances.len() < 3 {
        return Ok(None);
    }
    let (copy, count) = without_zero(copy, count, meter)?;
    let least = count.least.saturating_mul(copy.least);
    let width = count.most().saturating_mul(copy.most()) - least + 1;
    // Adding up leaves out all that is past the limit, which this way cannot.
    if copy.chances.is_empty() || width > WIDEST || width / 4 > limit - least {
        return Ok(None);
    }

    // The transform wraps around, so each value stands at its remainder by the size.
    let size = fourier::size_for((width as usize).max(copy.chances.len()));
    let mut wrapped = vec![0.0; size];
    for (value, chance) in copy.outcomes() {
        wrapped[value as usize % size] = chance;
    }
    let mut spectrum = fourier::spectrum(&wrapped, size, meter)?;
    let terms: Vec<usize> = spectrum.iter().map(|&point| terms_that_count(point, &count)).collect();
    if terms.iter().sum::<usize>() > MOST_TERMS * spectrum.len() {
        return Ok(None);
    }
    for (point, terms) in spectrum.iter_mut().zip(terms) {
        meter.spend(10 + 3 * terms)?;
        let horner = count.chances[..terms].iter().rev().fold(Complex64::ZERO, |sum, chance| sum * *point + chance);
        *point = if terms == 0 { horner } else { horner * point.powu(count.least as u32) };
    }

    let mut chances = fourier::terms(spectrum, meter)?;
    chances.rotate_left(least as usize % size);
    let norm = fourier::norm(&chances);
    chances.truncate(width.min(limit - least) as usize);
    fourier::drop_noise(&mut chances, norm);
    Ok(Some(Distribution { least, chances }.trimmed()))
}

/// A copy that is not 0, and the count of such copies.
fn without_zero(
    copy: &Distribution,
    count: &Distribution,
    meter: &mut Meter<'_>,
) -> Result<(Distribution, Distribution), Stopped> {
    let zero = copy.chance(0);
    if zero == 0.0 {
        return Ok((copy.clone(), count.clone()));
    }
    let others = Distribution { least: 1, chances: copy.chances[1..].to_vec() };
    let rest = others.total();
    let others = others.scaled(1.0 / rest);
    let is_other = Distribution { least: 0, chances: vec![zero, rest] };
    Ok((others, is_other.repeated(count, i64::MAX, meter)?))
}

/// How many of the counts, from the least up, give a power of `point` that is not negligible.
fn terms_that_count(point: Complex64, count: &Distribution) -> usize {
    let decay = (-libm::log(point.norm_sqr()) / 2.0).max(1e-12);
    let highest_power = (NEGLIGIBLE_EXPONENT / decay) as i64;
    (highest_power + 1 - count.least).clamp(0, count.chances.len() as i64) as usize
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::support::budget::run_to_end;

    fn distribution(least: i64, weights: &[f64]) -> Distribution {
        Distribution { least, chances: weights.to_vec() }.scaled(1.0 / weights.iter().sum::<f64>())
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(8))]

        #[test]
        fn it_is_the_sum_of_one_copy_after_another(
            least in prop_oneof![Just(1_i64), 1..2000_i64],
            weights in prop::collection::vec(0.1..1.0_f64, 600..700),
            miss in prop_oneof![Just(0.0), 0.05..0.95],
            fewest in 0..8_i64,
            counts in prop::collection::vec(0.1..1.0_f64, 24..30),
            is_cut_off: bool,
        ) {
            let copy = distribution(least, &weights).scaled(1.0 - miss).or(&Distribution::certain(0).scaled(miss));
            let count = distribution(fewest, &counts);
            let limit = if is_cut_off { count.most() * copy.most() * 9 / 10 } else { i64::MAX };
            let found = run_to_end(|meter| sum(&copy, &count, limit, meter)).unwrap();
            let mut copies = Distribution::certain(0);
            let mut plain = Distribution::default();
            for number in 0..=count.most() {
                plain = plain.or(&copies.clone().scaled(count.chance(number)));
                copies = run_to_end(|meter| copies.try_plus(&copy, limit, meter));
            }
            let error: f64 = (0..=plain.most().max(found.most())).map(|at| (plain.chance(at) - found.chance(at)).abs()).sum();
            prop_assert!(error < 1e-12, "{error}");
        }
    }
}
