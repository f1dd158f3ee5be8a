//! Where the chances of a fight's damage are cut off.
//!
//! Most of the work on a fight goes into its rare and large amounts, and those all fell a hero who has little energy.
//! So a fight is worked out only as far as the energy that is asked about. There are few cutoffs, so that each serves
//! many questions.

use std::sync::OnceLock;

use super::damage::FATAL;
use crate::support::cache::get_or_try_init;

const LIMITS: [i64; 5] = [96, 192, 384, 768, FATAL];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cutoff(usize);

impl Cutoff {
    /// It leaves out only what fells any hero.
    pub const HIGHEST: Self = Self(LIMITS.len() - 1);

    /// The lowest that keeps all the damage which a hero with this `energy` can survive.
    pub fn for_energy(energy: i64) -> Self {
        LIMITS.iter().position(|&limit| energy <= limit).map_or(Self::HIGHEST, Self)
    }

    /// Damage from here up is left out.
    pub fn limit(self) -> i64 {
        LIMITS[self.0]
    }

    /// This one, and then each that is higher.
    pub fn and_higher(self) -> impl Iterator<Item = Self> {
        (self.0..LIMITS.len()).map(Self)
    }
}

/// A value for each cutoff, worked out when it is first asked for.
#[derive(Debug)]
pub struct ByCutoff<T>([OnceLock<Box<T>>; LIMITS.len()]);

impl<T> Default for ByCutoff<T> {
    fn default() -> Self {
        Self(std::array::from_fn(|_| OnceLock::new()))
    }
}

impl<T> ByCutoff<T> {
    pub fn get(&self, cutoff: Cutoff) -> Option<&T> {
        self.0[cutoff.0].get().map(Box::as_ref)
    }

    /// An error is not kept.
    pub fn get_or_make<E>(&self, cutoff: Cutoff, make: impl FnOnce() -> Result<T, E>) -> Result<&T, E> {
        get_or_try_init(&self.0[cutoff.0], || make().map(Box::new)).map(Box::as_ref)
    }

    /// Those that have been worked out.
    pub fn known(&self) -> impl Iterator<Item = &T> {
        self.0.iter().filter_map(OnceLock::get).map(Box::as_ref)
    }
}
