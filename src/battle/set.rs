//! A set of small numbers: of the units in a fight, or of the conditions on one of them.

use std::ops::{BitAnd, BitOr, Range, Sub};

/// Its members are below 128.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Set(u128);

impl Set {
    pub const EMPTY: Self = Self(0);

    pub fn of(member: usize) -> Self {
        Self(1 << member)
    }

    /// `members.end` is below 128.
    pub fn range(members: Range<usize>) -> Self {
        Self((1 << members.end) - (1 << members.start))
    }

    pub fn contains(self, member: usize) -> bool {
        self.0 >> member & 1 == 1
    }

    pub fn insert(&mut self, member: usize) {
        self.0 |= 1 << member;
    }

    pub fn remove(&mut self, member: usize) {
        self.0 &= !(1 << member);
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn first(self) -> Option<usize> {
        (!self.is_empty()).then(|| self.0.trailing_zeros() as usize)
    }

    /// The first member that is at least `least`.
    pub fn first_from(self, least: usize) -> Option<usize> {
        Self(self.0 & u128::MAX.unbounded_shl(least as u32)).first()
    }

    /// One of its four runs of 32 bits.
    pub fn word(self, index: usize) -> u32 {
        (self.0 >> (32 * index)) as u32
    }
}

impl BitAnd for Set {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Set {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Sub for Set {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl FromIterator<usize> for Set {
    fn from_iter<I: IntoIterator<Item = usize>>(members: I) -> Self {
        members.into_iter().fold(Self::EMPTY, |set, member| set | Self::of(member))
    }
}

impl IntoIterator for Set {
    type Item = usize;
    type IntoIter = Members;

    fn into_iter(self) -> Members {
        Members(self.0)
    }
}

/// The members of a set, in rising order.
#[derive(Clone)]
pub struct Members(u128);

impl Iterator for Members {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        let first = Set(self.0).first()?;
        self.0 &= self.0 - 1;
        Some(first)
    }
}
