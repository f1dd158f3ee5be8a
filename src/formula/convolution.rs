//! Convolution: term by term for short sequences, and by the fast Fourier transform for long ones.
//!
//! Neither way depends on the processor's instruction set for its rounding, so results are alike on every machine.

use std::cell::RefCell;

use pulp::{Arch, Simd, WithSimd};
use rustfft::FftPlannerScalar;
use rustfft::num_complex::Complex64;

/// The transform pays once both sequences are longer than this.
pub const LONG: usize = 768;
/// Vectors of sums that are worked out side by side. Each sum takes its terms in the same order, whatever their width.
const VECTORS: usize = 4;

/// The first `length` sums `a[i] * b[j]` over `i + j`. There are none if either is empty.
pub fn convolve(a: &[f64], b: &[f64], length: usize) -> Vec<f64> {
    let (a, b) = (&a[..a.len().min(length)], &b[..b.len().min(length)]);
    let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    match short {
        [] => Vec::new(),
        [factor] => long.iter().map(|term| term * factor).collect(),
        _ if short.len() > LONG => by_transform(short, long, length.min(a.len() + b.len() - 1)),
        _ => Arch::new().dispatch(Direct { short, long, length: length.min(a.len() + b.len() - 1) }),
    }
}

struct Direct<'a> {
    short: &'a [f64],
    long: &'a [f64],
    length: usize,
}

impl WithSimd for Direct<'_> {
    type Output = Vec<f64>;

    #[expect(clippy::inline_always, reason = "only inlined code is compiled for the chosen instruction set")]
    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Vec<f64> {
        let (Self { short, long, length }, block) = (self, VECTORS * S::F64_LANES);
        let mut padded = vec![0.0; long.len() + 2 * block];
        padded[block..][..long.len()].copy_from_slice(long);
        let mut sums = vec![0.0; length.next_multiple_of(block)];
        for (start, sums) in (0..length).step_by(block).zip(sums.chunks_exact_mut(block)) {
            let (first, end) = ((start + 1).saturating_sub(long.len()), short.len().min(start + block));
            let windows = padded[start + block + 1 - end..start + 2 * block - first].windows(block);
            let mut vectors = [simd.splat_f64s(0.0); VECTORS];
            for (&factor, window) in short[first..end].iter().rev().zip(windows) {
                let (factor, terms) = (simd.splat_f64s(factor), S::as_simd_f64s(window).0);
                for at in 0..VECTORS {
                    vectors[at] = simd.add_f64s(vectors[at], simd.mul_f64s(factor, terms[at]));
                }
            }
            S::as_mut_simd_f64s(sums).0.copy_from_slice(&vectors);
        }
        sums.truncate(length);
        sums
    }
}

fn by_transform(a: &[f64], b: &[f64], length: usize) -> Vec<f64> {
    thread_local!(static PLANNER: RefCell<FftPlannerScalar<f64>> = RefCell::new(FftPlannerScalar::new()));
    let size = (a.len() + b.len()).next_power_of_two();
    let (forward, inverse) =
        PLANNER.with_borrow_mut(|planner| (planner.plan_fft_forward(size), planner.plan_fft_inverse(size)));
    let [mut product, other] = [a, b].map(|terms| {
        let mut spectrum: Vec<Complex64> = terms.iter().map(Complex64::from).collect();
        spectrum.resize(size, Complex64::ZERO);
        forward.process(&mut spectrum);
        spectrum
    });
    product.iter_mut().zip(other).for_each(|(term, other)| *term *= other / size as f64);
    inverse.process(&mut product);
    // What is smaller than the transform's rounding is nothing.
    let norm = |terms: &[f64]| terms.iter().map(|term| term * term).sum::<f64>().sqrt();
    let noise = 2.0 * f64::EPSILON * norm(a) * norm(b);
    product[..length].iter().map(|term| if term.re.abs() < noise { 0.0 } else { term.re }).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(150))]

        #[test]
        fn both_ways_agree_with_the_definition(
            [a, b] in [0, 1].map(|_| prop_oneof![1..40_usize, 700..1200_usize].prop_flat_map(|n| prop::collection::vec(0.0..1.0_f64, n))),
            length in 1..2500_usize,
        ) {
            let found = convolve(&a, &b, length);
            prop_assert_eq!(found.len(), length.min(a.len() + b.len() - 1));
            let direct = |arch: Arch| arch.dispatch(Direct { short: &a, long: &b, length: found.len() });
            let [plain, vectors] = crate::testing::instruction_sets().map(direct);
            prop_assert_eq!(plain, vectors);
            for (at, sum) in found.iter().enumerate() {
                let plain: f64 = (0..a.len().min(at + 1)).filter_map(|i| Some(a[i] * b.get(at - i)?)).sum();
                prop_assert!((sum - plain).abs() < 1e-11);
            }
        }
    }
}
