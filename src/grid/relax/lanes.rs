//! A few floats computed side by side, which the compiler turns into vector instructions.
//!
//! Only operations that IEEE 754 defines exactly are used, and none is fused, so every processor gets the same bits.
#![expect(clippy::inline_always, reason = "code must be inlined into `vectorised` to use the wider instructions")]

use std::ops::{Add, AddAssign, Div, Mul, Sub, SubAssign};

pub const LANES: usize = 4;

#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub struct Lanes(pub [f64; LANES]);

/// Runs `work`, compiled for the widest vector instructions that this processor has.
#[inline(always)]
pub fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    pulp::Arch::new().dispatch(work)
}

impl Lanes {
    pub const ZERO: Self = Self::all(0.0);
    pub const ONE: Self = Self::all(1.0);

    #[inline(always)]
    pub const fn all(value: f64) -> Self {
        Self([value; LANES])
    }

    /// Combines each lane with the same lane of `other`.
    #[inline(always)]
    pub fn zip(mut self, other: Self, combine: impl Fn(f64, f64) -> f64) -> Self {
        for lane in 0..LANES {
            self.0[lane] = combine(self.0[lane], other.0[lane]);
        }
        self
    }

    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        self.zip(other, |a, b| if b < a { b } else { a })
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        self.zip(other, |a, b| if b > a { b } else { a })
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        self.zip(self, |a, _| a.abs())
    }

    #[inline(always)]
    pub fn sqrt(self) -> Self {
        self.zip(self, |a, _| a.sqrt())
    }

    /// The least of the lanes.
    #[inline(always)]
    pub fn least(self) -> f64 {
        let [a, b, c, d] = self.0;
        let [a, b, ..] = self.min(Self([c, d, a, b])).0;
        if b < a { b } else { a }
    }

    /// `then` in the lanes where `self` is below `other`, and `otherwise` in the rest.
    #[inline(always)]
    pub fn select_below(self, other: Self, then: Self, mut otherwise: Self) -> Self {
        for lane in 0..LANES {
            otherwise.0[lane] = if self.0[lane] < other.0[lane] { then.0[lane] } else { otherwise.0[lane] };
        }
        otherwise
    }

    #[inline(always)]
    pub fn dot(left: &[Self], right: &[Self]) -> Self {
        let mut sum = Self::ZERO;
        for (&a, &b) in left.iter().zip(right) {
            sum += a * b;
        }
        sum
    }
}

macro_rules! lanewise {
    ($($name:ident $method:ident),*) => {$(
        impl $name for Lanes {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.zip(other, f64::$method)
            }
        }
    )*};
}
lanewise!(Add add, Sub sub, Mul mul, Div div);

impl Mul<f64> for Lanes {
    type Output = Self;
    #[inline(always)]
    fn mul(self, factor: f64) -> Self {
        self * Self::all(factor)
    }
}

impl AddAssign for Lanes {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Lanes {
    #[inline(always)]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}
