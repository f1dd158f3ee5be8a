//! The chances of a run of whole numbers.

use super::convolution::{LONG, convolve};
use super::dice::Dice;

/// Chances below this are dropped from both ends.
const NEGLIGIBLE: f64 = 1e-20;

/// The chances of `least`, `least + 1` and so on. Values from some limit up may have been cut off, and the chances then
/// add up to less than 1.
#[derive(Clone, Debug, Default)]
pub struct Distribution {
    pub least: i64,
    pub chances: Vec<f64>,
}

impl Distribution {
    pub fn certain(value: i64) -> Self {
        Self { least: value, chances: vec![1.0] }
    }

    /// Of values with their chances, those below `limit`.
    pub fn below(limit: i64, outcomes: impl Iterator<Item = (i64, f64)> + Clone) -> Self {
        let outcomes = outcomes.filter(|&(value, _)| value < limit);
        let values = || outcomes.clone().map(|(value, _)| value);
        let Some((least, most)) = values().min().zip(values().max()) else { return Self::default() };
        let mut chances = vec![0.0; (most - least + 1) as usize];
        outcomes.for_each(|(value, chance)| chances[(value - least) as usize] += chance);
        Self { least, chances }.trimmed()
    }

    /// The sum of `dice`, which may be below 0. The caller has made sure that it is not too wide.
    pub fn of(dice: &Dice) -> Self {
        let sum = dice.groups.iter().fold(Self::certain(0), |sum, group| {
            let one = Self { least: 0, chances: vec![1.0 / f64::from(group.faces); group.faces as usize] };
            sum.plus(&one.repeated(&Self::certain(group.count.into()), i64::MAX), i64::MAX)
        });
        // A subtracted die falls like an added one.
        Self { least: sum.least + dice.sums().0, ..sum }
    }

    pub fn outcomes(&self) -> impl Iterator<Item = (i64, f64)> + Clone {
        (self.least..).zip(self.chances.iter().copied())
    }

    pub fn negated(&self) -> Self {
        Self {
            least: 1 - self.least - self.chances.len() as i64,
            chances: self.chances.iter().rev().copied().collect(),
        }
    }

    pub fn chance(&self, value: i64) -> f64 {
        usize::try_from(value - self.least).ok().and_then(|at| self.chances.get(at)).copied().unwrap_or(0.0)
    }

    pub fn total(&self) -> f64 {
        self.chances.iter().sum()
    }

    pub fn mean(&self) -> f64 {
        self.outcomes().map(|(value, chance)| value as f64 * chance).sum()
    }

    /// The least value that is not passed, with at least this `chance`; unless that has been cut off.
    pub fn quantile(&self, chance: f64) -> Option<i64> {
        let mut sum = 1e-12;
        let is_reached = |&(_, share): &(i64, f64)| {
            sum += share;
            sum >= chance
        };
        self.outcomes().find(is_reached).map(|(value, _)| value)
    }

    /// The sum with an independent `other`, below `limit`.
    pub fn plus(&self, other: &Self, limit: i64) -> Self {
        let least = self.least + other.least;
        let length = limit.saturating_sub(least).max(0) as usize;
        Self { least, chances: convolve(&self.chances, &other.chances, length) }.trimmed()
    }

    /// The sum of a random number of copies, below `limit`. Neither `count` nor this may take a value below 0.
    pub fn repeated(&self, count: &Self, limit: i64) -> Self {
        if count.chances.is_empty() {
            return Self::default();
        }
        // The sums of 1, 2, 4… copies.
        let mut doubles = vec![self.clone()];
        while 1 << doubles.len() <= count.least.max(count.chances.len() as i64 - 1) {
            doubles.extend(doubles.last().map(|last| last.plus(last, limit)));
        }
        let certain = doubles.iter().enumerate().filter(|(bit, _)| count.least >> bit & 1 == 1);
        certain.fold(Self::mixed(&count.chances, &doubles, limit), |sum, (_, double)| sum.plus(double, limit))
    }

    /// The sum of 0, 1, 2… copies with these chances, by halves.
    fn mixed(chances: &[f64], doubles: &[Self], limit: i64) -> Self {
        if let [none, some @ ..] = chances
            && some.len() <= 1
        {
            let one = some.first().map(|&chance| doubles[0].clone().scaled(chance));
            return one.unwrap_or_default().or(&Self::certain(0).scaled(*none));
        }
        let bit = (chances.len() - 1).ilog2();
        let (fewer, more) = chances.split_at(1 << bit);
        let more = Self::mixed(more, doubles, limit).plus(&doubles[bit as usize], limit);
        more.or(&Self::mixed(fewer, doubles, limit))
    }

    /// The chances of this and of `other`, added up.
    pub fn or(mut self, other: &Self) -> Self {
        if self.chances.is_empty() || other.chances.is_empty() {
            return if other.chances.is_empty() { self } else { other.clone() };
        }
        let before = (self.least - other.least).max(0);
        if before > 0 {
            self.chances.splice(..0, std::iter::repeat_n(0.0, before as usize));
        }
        self.least -= before;
        let start = (other.least - self.least) as usize;
        self.chances.resize(self.chances.len().max(start + other.chances.len()), 0.0);
        self.chances[start..].iter_mut().zip(&other.chances).for_each(|(sum, chance)| *sum += chance);
        self
    }

    pub fn scaled(mut self, share: f64) -> Self {
        self.chances.iter_mut().for_each(|chance| *chance *= share);
        self.trimmed()
    }

    /// Moves each entry of `table` on by a value drawn from this. What passes the end is lost.
    pub fn shift(&self, table: &[f64]) -> Vec<f64> {
        let least = table.len().min(self.least as usize);
        let mut shifted = convolve(&self.chances, table, table.len() - least);
        shifted.splice(..0, std::iter::repeat_n(0.0, least));
        shifted.resize(table.len(), 0.0);
        shifted
    }

    /// Roughly the multiplications that shifting one entry of a table of this `length` takes.
    pub fn work(&self, length: usize) -> usize {
        16 + self.chances.len().min(length).min(LONG)
    }

    /// Without the highest values, whose chances add up to less than rounding. Only for what is not summed many times.
    pub fn without_tail(mut self) -> Self {
        let mut tail = 0.0;
        let counts = |chance: &f64| {
            tail += chance;
            tail > f64::EPSILON / 2.0
        };
        self.chances.truncate(self.chances.iter().rposition(counts).map_or(0, |last| last + 1));
        self
    }

    fn trimmed(mut self) -> Self {
        let counts = |&chance: &f64| chance >= NEGLIGIBLE;
        self.chances.truncate(self.chances.iter().rposition(counts).map_or(0, |last| last + 1));
        let Some(first) = self.chances.iter().position(counts) else { return Self::default() };
        self.chances.drain(..first);
        Self { least: self.least + first as i64, ..self }
    }
}
