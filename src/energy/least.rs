//! The least starting energy under fixed dice, by narrowing a range of candidates.
//!
//! A hero with more lives, or as many and more energy, is never worse off: at worst they fall, and stand refilled
//! where the other stands. So the highest damage and lowest heal are the worst dice, and more energy never loses
//! where less wins.
//!
//! A hero's *deficit* is how far they are below full energy. Each trial says more than won or lost. A win plays the
//! same with any energy above the deepest deficit that it survived, and a loss plays the same with any energy up to the
//! shallowest deficit that cost a life. The range therefore closes on values that the level can really produce, in far
//! fewer passes than halving takes.
//!
//! One pass tries several energies, each in a lane of a vector. The lanes hold doubles, since common processors have no
//! vector maximum of 64-bit integers. Levels whose numbers a double would round take a plain loop.

use pulp::{Arch, Simd, WithSimd};

use crate::support::budget::{Meter, Stopped};

/// How many energies one pass tries.
const LANES: usize = 8;
/// A double holds every whole number below this.
const EXACT_BELOW: i64 = 1 << f64::MANTISSA_DIGITS;

/// What playing the level with one starting energy shows about the least that wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Trial {
    AtMost(i64),
    AtLeast(i64),
}

/// The least energy that wins when each encounter brings its fixed change.
#[cfg(any(test, feature = "cli"))]
pub fn least_energy<T: Copy + Into<i64>>(changes: &[T], lives: i64) -> i64 {
    crate::support::budget::run_to_end(|meter| least_energy_on(Arch::new(), changes, lives, meter))
}

/// The same, but it can be stopped.
pub(super) fn try_least_energy(changes: &[i64], lives: i64, meter: &mut Meter<'_>) -> Result<i64, Stopped> {
    least_energy_on(Arch::new(), changes, lives, meter)
}

pub(super) fn least_energy_on<T: Copy + Into<i64>>(
    arch: Arch,
    changes: &[T],
    lives: i64,
    meter: &mut Meter<'_>,
) -> Result<i64, Stopped> {
    let mut deficit = 0;
    let mut deepest = 0;
    let mut hardest = 0;
    for &change in changes {
        deficit = (deficit - change.into()).max(0);
        deepest = deepest.max(deficit);
        hardest = hardest.max(-change.into());
    }
    // The lives share out the deepest deficit, and no number of them outlasts a blow that fells a full hero.
    let mut low = 1 + hardest.max((deepest + lives - 1) / lives);
    let mut high = 1 + deepest;
    let mut candidates = first_candidates(low, high, hardest);
    while low < high {
        meter.spend(2 * changes.len())?;
        let results = if high + hardest < EXACT_BELOW {
            trials(arch, changes, lives, candidates)
        } else {
            candidates.map(|energy| trial(changes, lives, energy))
        };
        for result in results {
            match result {
                Trial::AtMost(energy) => high = high.min(energy),
                Trial::AtLeast(energy) => low = low.max(energy),
            }
        }
        candidates = std::array::from_fn(|lane| low + (high - low) * (lane as i64 + 1) / (LANES as i64 + 1));
    }
    Ok(low)
}

/// Where enemies outweigh medkits, the answer is within one blow of `low`, so half the lanes look there. The others
/// spread towards `high` in growing steps.
fn first_candidates(low: i64, high: i64, hardest: i64) -> [i64; LANES] {
    const NEAR: i64 = LANES as i64 / 2;
    let growth = ((high - low) as f64 / hardest.max(1) as f64).powf(1.0 / (NEAR + 1) as f64);
    std::array::from_fn(|lane| {
        let lane = lane as i64;
        let above_low = if lane < NEAR {
            hardest * lane / (NEAR - 1)
        } else {
            (hardest as f64 * growth.powi((lane + 1 - NEAR) as i32)) as i64
        };
        (low + above_low).min(high)
    })
}

/// Plays with one starting energy, which must be above the hardest blow.
pub(super) fn trial<T: Copy + Into<i64>>(changes: &[T], lives: i64, energy: i64) -> Trial {
    let mut deficit = 0;
    let mut deaths = 0;
    let mut deepest_survived = 0;
    let mut shallowest_fatal = i64::MAX;
    for &change in changes {
        deficit = (deficit - change.into()).max(0);
        if deficit >= energy {
            deaths += 1;
            shallowest_fatal = shallowest_fatal.min(deficit);
            deficit = -change.into();
        }
        deepest_survived = deepest_survived.max(deficit);
    }
    if deaths < lives { Trial::AtMost(deepest_survived + 1) } else { Trial::AtLeast(shallowest_fatal + 1) }
}

/// A [`trial`] for each of `energies`, in one pass.
pub(super) fn trials<T: Copy + Into<i64>>(
    arch: Arch,
    changes: &[T],
    lives: i64,
    energies: [i64; LANES],
) -> [Trial; LANES] {
    let pass = Pass { changes, energies: energies.map(|energy| energy as f64) };
    let [deaths, deepest_survived, shallowest_fatal] = arch.dispatch(pass);
    std::array::from_fn(|lane| {
        if (deaths[lane] as i64) < lives {
            Trial::AtMost(deepest_survived[lane] as i64 + 1)
        } else {
            Trial::AtLeast(shallowest_fatal[lane] as i64 + 1)
        }
    })
}

/// The loop of [`trial`], in vectors.
struct Pass<'a, T> {
    changes: &'a [T],
    energies: [f64; LANES],
}

impl<T: Copy + Into<i64>> WithSimd for Pass<'_, T> {
    /// For each lane: the deaths, the deepest deficit that was survived, and the shallowest that was fatal.
    type Output = [[f64; LANES]; 3];

    #[expect(clippy::inline_always, reason = "only inlined code is compiled for the chosen instruction set")]
    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Self::Output {
        let zero = simd.splat_f64s(0.0);
        let one = simd.splat_f64s(1.0);
        let never = simd.splat_f64s(f64::MAX);
        let energies = S::as_simd_f64s(&self.energies).0;
        // Only the first `vectors` entries of each array are used.
        let vectors = LANES / S::F64_LANES;
        let mut deficit = [zero; LANES];
        let mut deaths = [zero; LANES];
        let mut survived = [zero; LANES];
        let mut fatal = [never; LANES];
        for &change in self.changes {
            let damage = simd.splat_f64s(-change.into() as f64);
            for at in 0..vectors {
                let after = simd.add_f64s(deficit[at], damage);
                let falls = simd.greater_than_or_equal_f64s(after, energies[at]);
                deficit[at] = simd.select_f64s(falls, damage, simd.max_f64s(after, zero));
                deaths[at] = simd.add_f64s(deaths[at], simd.select_f64s(falls, one, zero));
                survived[at] = simd.max_f64s(survived[at], deficit[at]);
                fatal[at] = simd.min_f64s(fatal[at], simd.select_f64s(falls, after, never));
            }
        }
        let mut results = [[0.0; LANES]; 3];
        for (result, lanes) in results.iter_mut().zip([deaths, survived, fatal]) {
            S::as_mut_simd_f64s(result).0.copy_from_slice(&lanes[..vectors]);
        }
        results
    }
}
