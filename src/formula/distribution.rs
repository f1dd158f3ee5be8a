//! The chances of a run of whole numbers, and sums of such random numbers.
//!
//! Several methods take a `limit`, and leave out the values from there up. That keeps a table short where all large
//! values mean the same, such as damage that fells any hero.

use super::convolution::{Convolver, LONG, try_convolve};
use super::dice::Dice;
use super::{compound, uneven};
use crate::support::budget::{Meter, Stopped};

/// Chances below this are dropped from both ends.
const NEGLIGIBLE: f64 = 1e-20;
/// The sums of up to so many copies are each worked out, so that a mixture of those takes no convolution.
const FEW_COPIES: usize = 8;

/// The chances of `least`, `least + 1` and so on. They add up to less than 1 if large values have been cut off.
#[derive(Clone, Debug, Default)]
pub struct Distribution {
    pub least: i64,
    pub chances: Vec<f64>,
}

impl Distribution {
    pub fn certain(value: i64) -> Self {
        Self { least: value, chances: vec![1.0] }
    }

    /// Gathers the `outcomes` whose value is below `limit`. Each is a value with its chance.
    pub fn below(limit: i64, outcomes: impl Iterator<Item = (i64, f64)> + Clone) -> Self {
        let outcomes = outcomes.filter(|&(value, _)| value < limit);
        let mut least = i64::MAX;
        let mut most = i64::MIN;
        for (value, _) in outcomes.clone() {
            least = least.min(value);
            most = most.max(value);
        }
        if least > most {
            return Self::default();
        }
        let mut chances = vec![0.0; (most - least + 1) as usize];
        for (value, chance) in outcomes {
            chances[(value - least) as usize] += chance;
        }
        Self { least, chances }.trimmed()
    }

    /// The sum of `dice`, which may be below 0. The caller has made sure that it is not too wide.
    pub fn of(dice: &Dice, meter: &mut Meter<'_>) -> Result<Self, Stopped> {
        if !dice.is_even() {
            return Ok(Self { least: dice.sums().0, chances: uneven::chances(dice, meter)? }.trimmed());
        }
        // Each die counts from 0 here, so that a subtracted one has the same chances as an added one.
        let mut sum = Self::certain(0);
        for group in &dice.groups {
            let faces = group.die.width();
            let one = Self { least: 0, chances: vec![1.0 / faces as f64; faces as usize] };
            let group = one.repeated(&Self::certain(group.count.into()), i64::MAX, meter)?;
            sum = sum.try_plus(&group, i64::MAX, meter)?;
        }
        sum.least += dice.sums().0;
        Ok(sum)
    }

    /// Each value with its chance, in rising order.
    pub fn outcomes(&self) -> impl Iterator<Item = (i64, f64)> + Clone {
        (self.least..).zip(self.chances.iter().copied())
    }

    /// The highest value that has a chance.
    pub fn most(&self) -> i64 {
        self.least + self.chances.len() as i64 - 1
    }

    pub fn negated(&self) -> Self {
        Self { least: -self.most(), chances: self.chances.iter().rev().copied().collect() }
    }

    pub fn chance(&self, value: i64) -> f64 {
        let Ok(index) = usize::try_from(value - self.least) else { return 0.0 };
        self.chances.get(index).copied().unwrap_or(0.0)
    }

    pub fn total(&self) -> f64 {
        self.chances.iter().sum()
    }

    pub fn mean(&self) -> f64 {
        self.outcomes().map(|(value, chance)| value as f64 * chance).sum()
    }

    /// The least value that a draw stays within with this `chance`. `None` if that value has been cut off.
    pub fn quantile(&self, chance: f64) -> Option<i64> {
        // The head start makes up for rounding.
        let mut sum = 1e-12;
        for (value, share) in self.outcomes() {
            sum += share;
            if sum >= chance {
                return Some(value);
            }
        }
        None
    }

    /// The sum with an independent `other`, below `limit`.
    pub fn try_plus(&self, other: &Self, limit: i64, meter: &mut Meter<'_>) -> Result<Self, Stopped> {
        let least = self.least + other.least;
        let length = limit.saturating_sub(least).max(0) as usize;
        let chances = try_convolve(&self.chances, &other.chances, length, meter)?;
        Ok(Self { least, chances }.trimmed())
    }

    /// The sum of a random `count` of copies, below `limit`. Neither the count nor a copy may be below 0.
    pub fn repeated(&self, count: &Self, limit: i64, meter: &mut Meter<'_>) -> Result<Self, Stopped> {
        if count.chances.is_empty() {
            return Ok(Self::default());
        }
        if let Some(sum) = compound::sum(self, count, limit, meter)? {
            return Ok(sum);
        }
        // The count is its least value plus a random rest. Both parts are built from the sums of 1, 2, 4… copies.
        let most_rest = count.chances.len() - 1;
        let few = self.sums_of_copies(most_rest.min(FEW_COPIES), limit, meter)?;
        let mut doubles = vec![self.clone()];
        while 1 << doubles.len() <= count.least.max(most_rest as i64) {
            let last = &doubles[doubles.len() - 1];
            let double = match few.get(1 << doubles.len()) {
                Some(known) => known.clone(),
                None => last.try_plus(last, limit, meter)?,
            };
            doubles.push(double);
        }
        let mut sum = Self::mixture(&count.chances, &few, &doubles, limit, meter)?;
        for (bit, double) in doubles.iter().enumerate() {
            if (count.least >> bit) & 1 == 1 {
                sum = sum.try_plus(double, limit, meter)?;
            }
        }
        Ok(sum)
    }

    /// The sums of 0, 1, 2… and `most` copies, below `limit`.
    fn sums_of_copies(&self, most: usize, limit: i64, meter: &mut Meter<'_>) -> Result<Vec<Self>, Stopped> {
        let mut sums = Vec::with_capacity(most + 1);
        sums.push(Self::certain(0));
        for fewer in 0..most {
            let sum = sums[fewer].try_plus(self, limit, meter)?;
            sums.push(sum);
        }
        Ok(sums)
    }

    /// The sum of 0, 1, 2… copies, with these `chances` for their number. `few` are the first of those sums, and
    /// `doubles` are the sums of 1, 2, 4… copies.
    fn mixture(
        chances: &[f64],
        few: &[Self],
        doubles: &[Self],
        limit: i64,
        meter: &mut Meter<'_>,
    ) -> Result<Self, Stopped> {
        if chances.len() <= few.len() {
            return Self::weighted_sum(&few[..chances.len()], chances, meter);
        }
        // The counts from a power of two up are that many copies, plus a mixture of their own.
        let bit = (chances.len() - 1).ilog2();
        let (fewer, more) = chances.split_at(1 << bit);
        let more = Self::mixture(more, few, doubles, limit, meter)?.try_plus(&doubles[bit as usize], limit, meter)?;
        Ok(Self::mixture(fewer, few, doubles, limit, meter)?.or(&more))
    }

    /// A draw from one of the `cases`, which have these `shares`. No case has a value below 0.
    fn weighted_sum(cases: &[Self], shares: &[f64], meter: &mut Meter<'_>) -> Result<Self, Stopped> {
        let cases = cases.iter().zip(shares).filter(|(case, _)| !case.chances.is_empty());
        let length = cases.clone().map(|(case, _)| case.most() + 1).max().unwrap_or(0);
        let mut chances = vec![0.0; length as usize];
        for (case, share) in cases {
            meter.spend(case.chances.len())?;
            for (sum, chance) in chances[case.least as usize..].iter_mut().zip(&case.chances) {
                *sum += share * chance;
            }
        }
        Ok(Self { least: 0, chances }.trimmed())
    }

    /// Adds the chances of `other`, which is a case that excludes this one.
    pub fn or(mut self, other: &Self) -> Self {
        if other.chances.is_empty() {
            return self;
        }
        if self.chances.is_empty() {
            return other.clone();
        }
        if other.least < self.least {
            self.chances.splice(..0, std::iter::repeat_n(0.0, (self.least - other.least) as usize));
            self.least = other.least;
        }
        let start = (other.least - self.least) as usize;
        self.chances.resize(self.chances.len().max(start + other.chances.len()), 0.0);
        for (sum, chance) in self.chances[start..].iter_mut().zip(&other.chances) {
            *sum += chance;
        }
        self
    }

    /// Multiplies every chance by `share`.
    pub fn scaled(mut self, share: f64) -> Self {
        for chance in &mut self.chances {
            *chance *= share;
        }
        self.trimmed()
    }

    /// Fills `shifted` with the entries of `table`, each moved up by a value drawn from this. What passes the end of the
    /// table is lost.
    ///
    /// A table often starts with zeros and ends flat. Only the part between is convolved, and the flat end takes a
    /// running sum. The `convolver` is this distribution's own.
    pub fn shift(
        &self,
        table: &[f64],
        shifted: &mut Vec<f64>,
        convolver: &mut Convolver,
        meter: &mut Meter<'_>,
    ) -> Result<(), Stopped> {
        meter.spend(table.len())?;
        let length = table.len();
        let least = length.min(self.least as usize);
        let table = &table[..length - least];
        let top = table.last().copied().unwrap_or(0.0);
        let flat = table.iter().rposition(|entry| entry.to_bits() != top.to_bits()).map_or(0, |index| index + 1);
        let start = table[..flat].iter().position(|&entry| entry != 0.0).unwrap_or(flat);

        shifted.clear();
        shifted.resize(least + start, 0.0);
        convolver.append(&self.chances, &table[start..flat], table.len() - start, shifted, meter)?;
        shifted.resize(length, 0.0);
        if top != 0.0 {
            let mut within = 0.0;
            for (index, entry) in shifted[least + flat..].iter_mut().enumerate() {
                within += self.chances.get(index).unwrap_or(&0.0);
                *entry += top * within;
            }
        }
        Ok(())
    }

    /// Roughly the multiplications that it takes to shift one entry of a table of this `length`.
    pub fn work(&self, length: usize) -> usize {
        16 + self.chances.len().min(length).min(LONG)
    }

    /// Drops the highest values, whose chances add up to less than a rounding error. The loss would build up in a
    /// distribution that is then added to itself many times.
    pub fn without_tail(mut self) -> Self {
        let mut tail = 0.0;
        while let Some(chance) = self.chances.last() {
            tail += chance;
            if tail > f64::EPSILON / 2.0 {
                break;
            }
            self.chances.pop();
        }
        self
    }

    pub(super) fn trimmed(mut self) -> Self {
        let counts = |&chance: &f64| chance >= NEGLIGIBLE;
        let Some(first) = self.chances.iter().position(counts) else { return Self::default() };
        let last = self.chances.iter().rposition(counts).unwrap_or(first);
        self.chances.truncate(last + 1);
        if first > 0 {
            self.chances.drain(..first);
            self.least += first as i64;
        }
        self
    }
}
