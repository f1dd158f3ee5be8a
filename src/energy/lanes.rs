//! The vector twin of `least::trial`: several starting energies in one pass over the encounters.
//!
//! The lanes hold doubles, since common processors have no vector maximum of 64-bit integers. Every value is a whole
//! number below [`EXACT_BELOW`], so nothing is ever rounded.

use pulp::{Arch, Simd, WithSimd};

pub const LANES: usize = 8;
pub const EXACT_BELOW: i64 = 1 << f64::MANTISSA_DIGITS;

/// What playing the level with one starting energy shows about the answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    AtMost(i64),
    AtLeast(i64),
}

pub fn trials<T: Copy + Into<i64>>(arch: Arch, changes: &[T], lives: i64, energies: [i64; LANES]) -> [Bound; LANES] {
    let [deaths, survived, fatal] = arch.dispatch(Pass { changes, energies: energies.map(|energy| energy as f64) });
    std::array::from_fn(|lane| {
        if (deaths[lane] as i64) < lives {
            Bound::AtMost(survived[lane] as i64 + 1)
        } else {
            Bound::AtLeast(fatal[lane] as i64 + 1)
        }
    })
}

struct Pass<'a, T> {
    changes: &'a [T],
    energies: [f64; LANES],
}

impl<T: Copy + Into<i64>> WithSimd for Pass<'_, T> {
    type Output = [[f64; LANES]; 3];

    #[expect(clippy::inline_always, reason = "only inlined code is compiled for the chosen instruction set")]
    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Self::Output {
        let (zero, one, never) = (simd.splat_f64s(0.0), simd.splat_f64s(1.0), simd.splat_f64s(f64::MAX));
        let energies = S::as_simd_f64s(&self.energies).0;
        let [mut deficit, mut deaths, mut survived] = [[zero; LANES]; 3];
        let mut fatal = [never; LANES];
        for &change in self.changes {
            let damage = simd.splat_f64s(-change.into() as f64);
            for at in 0..LANES / S::F64_LANES {
                let after = simd.add_f64s(deficit[at], damage);
                let falls = simd.greater_than_or_equal_f64s(after, energies[at]);
                deficit[at] = simd.select_f64s(falls, damage, simd.max_f64s(after, zero));
                deaths[at] = simd.add_f64s(deaths[at], simd.select_f64s(falls, one, zero));
                survived[at] = simd.max_f64s(survived[at], deficit[at]);
                fatal[at] = simd.min_f64s(fatal[at], simd.select_f64s(falls, after, never));
            }
        }
        let mut results = [[0.0; LANES]; 3];
        for (result, vectors) in results.iter_mut().zip([deaths, survived, fatal]) {
            S::as_mut_simd_f64s(result).0.copy_from_slice(&vectors[..LANES / S::F64_LANES]);
        }
        results
    }
}
