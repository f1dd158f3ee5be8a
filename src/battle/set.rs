//! A set of small numbers: of the units in a fight, or of the conditions on one of them.

use std::ops::{BitAnd, BitOr, Range, Sub};

use num_traits::PrimInt;

/// Its members are the bits of `B` that are set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Bits<B>(B);

/// A set of units.
pub type Set = Bits<u64>;
pub type Conditions = Bits<u128>;

impl Set {
    pub const EMPTY: Self = Self(0);

    #[inline]
    pub fn range(members: Range<usize>) -> Self {
        let from = |least: usize| u64::MAX.unbounded_shl(least as u32);
        Self(from(members.start) & !from(members.end))
    }

    /// The first member that is at least `least`.
    #[inline]
    pub fn first_from(self, least: usize) -> Option<usize> {
        (self - Self::range(0..least)).first()
    }

    /// Whether it has more than one member.
    #[inline]
    pub fn has_several(self) -> bool {
        self.0 & self.0.wrapping_sub(1) != 0
    }
}

impl Conditions {
    pub const EMPTY: Self = Self(0);

    /// The set that has only these `bits`, in one of its four runs of 32.
    pub fn of_word(index: usize, bits: u32) -> Self {
        Self(u128::from(bits) << (32 * index))
    }

    /// One of its four runs of 32 bits.
    #[inline]
    pub fn word(self, index: usize) -> u32 {
        (self.0 >> (32 * index)) as u32
    }
}

impl<B: PrimInt> Bits<B> {
    #[inline]
    pub fn of(member: usize) -> Self {
        Self(B::one() << member)
    }

    #[inline]
    pub fn contains(self, member: usize) -> bool {
        !(self & Self::of(member)).is_empty()
    }

    #[inline]
    pub fn insert(&mut self, member: usize) {
        *self = *self | Self::of(member);
    }

    #[inline]
    pub fn remove(&mut self, member: usize) {
        *self = *self - Self::of(member);
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0.is_zero()
    }

    #[inline]
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    #[inline]
    pub fn first(self) -> Option<usize> {
        (!self.is_empty()).then(|| self.0.trailing_zeros() as usize)
    }
}

impl<B: PrimInt> BitAnd for Bits<B> {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl<B: PrimInt> BitOr for Bits<B> {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl<B: PrimInt> Sub for Bits<B> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl<B: PrimInt> FromIterator<usize> for Bits<B> {
    fn from_iter<I: IntoIterator<Item = usize>>(members: I) -> Self {
        members.into_iter().fold(Self(B::zero()), |set, member| set | Self::of(member))
    }
}

impl<B: PrimInt> IntoIterator for Bits<B> {
    type Item = usize;
    type IntoIter = Members<B>;

    fn into_iter(self) -> Members<B> {
        Members(self.0)
    }
}

/// The members of a set, in rising order.
#[derive(Clone)]
pub struct Members<B>(B);

impl<B: PrimInt> Iterator for Members<B> {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        let first = Bits(self.0).first()?;
        self.0 = self.0 & (self.0 - B::one());
        Some(first)
    }
}
