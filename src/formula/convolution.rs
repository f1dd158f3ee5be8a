//! Convolution: term by term for short sequences, and by the fast Fourier transform for long ones.
//!
//! Neither way depends on the processor's instruction set for its rounding, so results are alike on every machine.

use pulp::{Arch, Simd, WithSimd};
use realfft::num_complex::Complex64;

use super::fourier;
use crate::support::budget::{Meter, Stopped};

/// The transform pays once both sequences are longer than this.
pub const LONG: usize = 768;
/// How many vectors of sums are worked out side by side. Each sum takes its terms in the same order, whatever the width
/// of a vector.
const VECTORS: usize = 4;
/// The direct way reports to the meter once in so many sums. It is a multiple of every block's length.
const SUMS_PER_REPORT: usize = 4096;
/// Roughly the nanoseconds that any convolution takes.
const WORK_PER_CALL: usize = 100;

/// The first `length` sums of `a[i] * b[j]` over `i + j`. There are none if either sequence is empty.
pub fn try_convolve(a: &[f64], b: &[f64], length: usize, meter: &mut Meter<'_>) -> Result<Vec<f64>, Stopped> {
    convolve_again(a, &mut KeptSpectrum::default(), b, length, meter)
}

/// Like [`try_convolve`], where `a` has been convolved before, each time with the same `kept` spectrum.
pub fn convolve_again(
    a: &[f64],
    kept: &mut KeptSpectrum,
    b: &[f64],
    length: usize,
    meter: &mut Meter<'_>,
) -> Result<Vec<f64>, Stopped> {
    let a = &a[..a.len().min(length)];
    let b = &b[..b.len().min(length)];
    let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    meter.spend(WORK_PER_CALL + long.len())?;
    match short {
        [] => Ok(Vec::new()),
        [factor] => Ok(long.iter().map(|term| term * factor).collect()),
        _ => {
            let length = length.min(short.len() + long.len() - 1);
            if short.len() > LONG {
                by_transform(a, kept, b, length, meter)
            } else {
                Arch::new().dispatch(Direct { short, long, length, meter })
            }
        }
    }
}

/// A convolution term by term, in blocks of neighbouring sums.
struct Direct<'a, 'm> {
    short: &'a [f64],
    long: &'a [f64],
    length: usize,
    meter: &'a mut Meter<'m>,
}

impl WithSimd for Direct<'_, '_> {
    type Output = Result<Vec<f64>, Stopped>;

    #[expect(clippy::inline_always, reason = "only inlined code is compiled for the chosen instruction set")]
    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Self::Output {
        let Self { short, long, length, meter } = self;
        let block = VECTORS * S::F64_LANES;
        // With zeros on both sides, a block can read past either end of the long sequence.
        let mut padded = Vec::with_capacity(long.len() + 2 * block);
        padded.resize(block, 0.0);
        padded.extend_from_slice(long);
        padded.resize(long.len() + 2 * block, 0.0);
        let mut sums = Vec::with_capacity(length.next_multiple_of(block));
        for start in (0..length).step_by(block) {
            if start % SUMS_PER_REPORT == 0 {
                meter.spend(SUMS_PER_REPORT.min(length - start) * short.len() / 4)?;
            }
            // Only these terms of the short sequence reach the block.
            let first = (start + 1).saturating_sub(long.len());
            let end = short.len().min(start + block);
            let windows = padded[start + block + 1 - end..start + 2 * block - first].windows(block);
            let mut vectors = [simd.splat_f64s(0.0); VECTORS];
            for (&factor, window) in short[first..end].iter().rev().zip(windows) {
                let factor = simd.splat_f64s(factor);
                let terms = S::as_simd_f64s(window).0;
                for at in 0..VECTORS {
                    vectors[at] = simd.add_f64s(vectors[at], simd.mul_f64s(factor, terms[at]));
                }
            }
            sums.extend_from_slice(pulp::bytemuck::cast_slice(&vectors));
        }
        sums.truncate(length);
        Ok(sums)
    }
}

fn by_transform(
    a: &[f64],
    kept: &mut KeptSpectrum,
    b: &[f64],
    length: usize,
    meter: &mut Meter<'_>,
) -> Result<Vec<f64>, Stopped> {
    let size = fourier::size_for(a.len() + b.len() - 1);
    let of_a = kept.of(a, size, meter)?;
    let mut product = fourier::spectrum(b, size, meter)?;
    for (term, other) in product.iter_mut().zip(&of_a.points) {
        *term *= other;
    }
    let mut sums = fourier::terms(product, meter)?;
    sums.truncate(length);
    fourier::drop_noise(&mut sums, of_a.norm * fourier::norm(b));
    Ok(sums)
}

/// The latest spectrum of a sequence that is convolved with many others.
#[derive(Debug, Default)]
pub struct KeptSpectrum(Option<Spectrum>);

#[derive(Debug)]
struct Spectrum {
    /// How many of the sequence's terms were transformed, and to how many points they were padded.
    shape: (usize, usize),
    points: Vec<Complex64>,
    norm: f64,
}

impl KeptSpectrum {
    fn of(&mut self, terms: &[f64], size: usize, meter: &mut Meter<'_>) -> Result<&Spectrum, Stopped> {
        let shape = (terms.len(), size);
        let spectrum = match self.0.take() {
            Some(kept) if kept.shape == shape => kept,
            _ => Spectrum { shape, points: fourier::spectrum(terms, size, meter)?, norm: fourier::norm(terms) },
        };
        Ok(self.0.insert(spectrum))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::support::budget::run_to_end;

    #[test]
    fn both_ways_can_be_stopped() {
        let budget = crate::support::budget::Budget::unlimited().with_total(std::time::Duration::ZERO);
        let terms = vec![0.5; 100_000];
        for short in [LONG, LONG + 1] {
            assert_eq!(try_convolve(&terms[..short], &terms, usize::MAX, &mut budget.meter()), Err(Stopped));
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(150))]

        #[test]
        fn both_ways_agree_with_the_definition(
            [a, b] in [0, 1].map(|_| prop_oneof![1..40_usize, 700..1200_usize].prop_flat_map(|n| prop::collection::vec(0.0..1.0_f64, n))),
            length in 1..2500_usize,
        ) {
            let found = run_to_end(|meter| try_convolve(&a, &b, length, meter));
            prop_assert_eq!(found.len(), length.min(a.len() + b.len() - 1));
            let direct = |arch: Arch| {
                run_to_end(|meter| arch.dispatch(Direct { short: &a, long: &b, length: found.len(), meter }))
            };
            let [plain, vectors] = crate::testing::instruction_sets().map(direct);
            prop_assert_eq!(plain, vectors);
            for (at, sum) in found.iter().enumerate() {
                let plain: f64 = (0..a.len().min(at + 1)).filter_map(|i| Some(a[i] * b.get(at - i)?)).sum();
                prop_assert!((sum - plain).abs() < 1e-11);
            }
        }
    }
}
