//! The least starting energy, by narrowing a range of candidates.
//!
//! A hero with more lives, or as many and more energy, is never worse off: at worst they fall, and stand refilled
//! where the other stands. So the highest damage and lowest heal are the worst dice, and more energy never loses
//! where less wins.
//!
//! Each trial says more than won or lost. A win plays the same with any energy above the deepest deficit that it
//! survived, and a loss plays the same with any energy up to the shallowest deficit that cost a life. The range
//! therefore closes on values that the level can really produce, in far fewer passes than halving takes.

use pulp::Arch;

use super::lanes::{self, Bound, LANES};

/// The least energy that wins when each encounter brings its fixed change.
pub fn least_energy<T: Copy + Into<i64>>(changes: &[T], lives: i64) -> i64 {
    least_energy_on(Arch::new(), changes, lives)
}

pub(super) fn least_energy_on<T: Copy + Into<i64>>(arch: Arch, changes: &[T], lives: i64) -> i64 {
    let (mut deficit, mut deepest, mut hardest) = (0, 0, 0);
    for &change in changes {
        deficit = (deficit - change.into()).max(0);
        deepest = deepest.max(deficit);
        hardest = hardest.max(-change.into());
    }
    // The lives share out the deepest deficit, and no number of them outlasts a blow that fells a full hero.
    let (mut low, mut high) = (1 + hardest.max((deepest + lives - 1) / lives), 1 + deepest);
    let mut candidates = first_candidates(low, high, hardest);
    while low < high {
        let bounds = if high + hardest < lanes::EXACT_BELOW {
            lanes::trials(arch, changes, lives, candidates)
        } else {
            candidates.map(|energy| trial(changes, lives, energy))
        };
        for bound in bounds {
            match bound {
                Bound::AtMost(energy) => high = high.min(energy),
                Bound::AtLeast(energy) => low = low.max(energy),
            }
        }
        candidates = std::array::from_fn(|lane| low + (high - low) * (lane as i64 + 1) / (LANES as i64 + 1));
    }
    low
}

/// Where enemies outweigh medkits the answer is within one blow of `low`, so half the lanes look there.
fn first_candidates(low: i64, high: i64, hardest: i64) -> [i64; LANES] {
    const NEAR: i64 = LANES as i64 / 2;
    let growth = ((high - low) as f64 / hardest.max(1) as f64).powf(1.0 / (NEAR + 1) as f64);
    std::array::from_fn(|lane| {
        let lane = lane as i64 + 1;
        let beyond = || (hardest as f64 * growth.powi((lane - NEAR) as i32)) as i64;
        (low + if lane <= NEAR { hardest * (lane - 1) / (NEAR - 1) } else { beyond() }).min(high)
    })
}

/// Plays with one starting energy, which must be above the hardest blow.
pub(super) fn trial<T: Copy + Into<i64>>(changes: &[T], lives: i64, energy: i64) -> Bound {
    let (mut deficit, mut deaths, mut survived, mut fatal) = (0, 0, 0, i64::MAX);
    for &change in changes {
        deficit = (deficit - change.into()).max(0);
        if deficit >= energy {
            (deaths, fatal, deficit) = (deaths + 1, fatal.min(deficit), -change.into());
        }
        survived = survived.max(deficit);
    }
    if deaths < lives { Bound::AtMost(survived + 1) } else { Bound::AtLeast(fatal + 1) }
}
