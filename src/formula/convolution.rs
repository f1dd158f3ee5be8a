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
    let mut sums = Vec::new();
    Convolver::default().append(a, b, length, &mut sums, meter)?;
    Ok(sums)
}

/// Convolves one sequence with many others, and keeps what it can from each time to the next.
#[derive(Debug, Default)]
pub struct Convolver {
    /// Room for the longer sequence, with zeros on both sides.
    padded: Vec<f64>,
    /// The latest spectrum of the one sequence.
    spectrum: Option<Spectrum>,
}

#[derive(Debug)]
struct Spectrum {
    /// How many of the sequence's terms were transformed, and to how many points they were padded.
    shape: (usize, usize),
    points: Vec<Complex64>,
    norm: f64,
}

impl Convolver {
    /// Makes it ready for another sequence.
    pub fn reset(&mut self) {
        self.spectrum = None;
    }

    /// Appends to `sums` what [`try_convolve`] gives. `a` is the same in every call, until the next [`Self::reset`].
    pub fn append(
        &mut self,
        a: &[f64],
        b: &[f64],
        length: usize,
        sums: &mut Vec<f64>,
        meter: &mut Meter<'_>,
    ) -> Result<(), Stopped> {
        let a = &a[..a.len().min(length)];
        let b = &b[..b.len().min(length)];
        let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
        meter.spend(WORK_PER_CALL + long.len())?;
        match short {
            [] => {}
            [factor] => sums.extend(long.iter().map(|term| term * factor)),
            _ => {
                let length = length.min(short.len() + long.len() - 1);
                if short.len() > LONG {
                    sums.extend(self.by_transform(a, b, length, meter)?);
                } else {
                    Arch::new().dispatch(Direct { short, long, length, padded: &mut self.padded, sums, meter })?;
                }
            }
        }
        Ok(())
    }

    fn by_transform(
        &mut self,
        a: &[f64],
        b: &[f64],
        length: usize,
        meter: &mut Meter<'_>,
    ) -> Result<Vec<f64>, Stopped> {
        let size = fourier::size_for(a.len() + b.len() - 1);
        let of_a = self.spectrum_of(a, size, meter)?;
        let mut product = fourier::spectrum(b, size, meter)?;
        for (term, other) in product.iter_mut().zip(&of_a.points) {
            *term *= other;
        }
        let mut sums = fourier::terms(product, meter)?;
        sums.truncate(length);
        fourier::drop_noise(&mut sums, of_a.norm * fourier::norm(b));
        Ok(sums)
    }

    fn spectrum_of(&mut self, terms: &[f64], size: usize, meter: &mut Meter<'_>) -> Result<&Spectrum, Stopped> {
        let shape = (terms.len(), size);
        let spectrum = match self.spectrum.take() {
            Some(kept) if kept.shape == shape => kept,
            _ => Spectrum { shape, points: fourier::spectrum(terms, size, meter)?, norm: fourier::norm(terms) },
        };
        Ok(self.spectrum.insert(spectrum))
    }
}

/// A convolution term by term, in blocks of neighbouring sums.
struct Direct<'a, 'm> {
    short: &'a [f64],
    long: &'a [f64],
    length: usize,
    padded: &'a mut Vec<f64>,
    /// The sums are appended to this.
    sums: &'a mut Vec<f64>,
    meter: &'a mut Meter<'m>,
}

impl WithSimd for Direct<'_, '_> {
    type Output = Result<(), Stopped>;

    #[expect(clippy::inline_always, reason = "only inlined code is compiled for the chosen instruction set")]
    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Self::Output {
        let Self { short, long, length, padded, sums, meter } = self;
        let block = VECTORS * S::F64_LANES;
        // With zeros on both sides, a block can read past either end of the long sequence.
        padded.clear();
        padded.reserve(long.len() + 2 * block);
        padded.resize(block, 0.0);
        padded.extend_from_slice(long);
        padded.resize(long.len() + 2 * block, 0.0);
        let earlier_sums = sums.len();
        sums.reserve(length.next_multiple_of(block));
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
        sums.truncate(earlier_sums + length);
        Ok(())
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
                let mut sums = Vec::new();
                let padded = &mut vec![7.0; 50];
                run_to_end(|meter| {
                    arch.dispatch(Direct { short: &a, long: &b, length: found.len(), padded, sums: &mut sums, meter })
                });
                sums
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
