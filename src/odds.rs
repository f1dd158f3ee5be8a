//! The chance of a win, as the grant grows.

use std::ops::RangeInclusive;

use crate::bisect::first;
use crate::fraction::{Fraction, decimal};
use crate::limits;

/// A chance above 0 but below this is given as this: doubles reach little further.
pub const LEAST_CHANCE: f64 = 1e-300;

/// Where whole distributions are added up, chances are right to within this, and one below it is given as this.
pub const FINEST: f64 = 1e-12;

/// A chance, and how far off it may be, nineteen times in twenty. An exact one has a margin of 0.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub chance: f64,
    pub margin: f64,
}

impl Estimate {
    /// The margin that sampling aims for.
    pub const USUAL_MARGIN: f64 = 0.01;
}

pub trait Odds {
    /// The least grant that wins under the luckiest dice.
    fn possible(&self) -> i64;
    /// A grant past which the chance has little left to gain: where there are worst dice, at most what wins under them.
    fn ample(&self) -> i64;
    /// The steps that the dearest chance takes.
    fn work(&self) -> u64;
    /// A chance above 0 but below this is given as this.
    fn least_chance(&self) -> f64;
    /// The chance of a win with `grant`, or why it cannot be had. Only a certain win gives 1, and only a certain loss 0.
    fn chance(&self, grant: i64) -> Result<f64, String>;

    /// Whether the chance with `grant` is only that of one play, and the best player may do better.
    fn is_of_one_play(&self, grant: i64) -> bool;
    /// Whether a grant below what is required passes a check only where a range of win chances is asked for.
    fn must_be_asked_for(&self) -> bool;

    /// Whether the dozens of chances that a search over grants takes can be had while a designer waits.
    fn is_quick_to_search(&self) -> bool {
        self.possible() == self.ample() || self.work() <= limits::CHANCE_SEARCH
    }

    /// The least grant from `least` up that wins with at least `chance`, unless the level is too large to tell.
    fn grant_for(&self, chance: &Fraction, least: i64) -> Option<i64> {
        let is_enough = |grant| !self.chance(grant).is_ok_and(|found| settled(found) < *chance);
        first(least..=limits::GRANT, is_enough).filter(|&grant| self.chance(grant).is_ok())
    }

    /// The chance at grants spread evenly from a certain loss to an ample grant, unless too few can be afforded.
    fn curve(&self) -> Option<Vec<(i64, f64)>> {
        const SAMPLES: RangeInclusive<u64> = 8..=48;
        let (first, width) = (self.possible() - 1, self.ample() - self.possible() + 1);
        let affordable = (limits::CHANCE_SEARCH / self.work().max(1)).min(*SAMPLES.end());
        let steps = width.min(affordable.max(1) as i64);
        let grants = (0..=steps).map(|step| first + (i128::from(width) * i128::from(step) / i128::from(steps)) as i64);
        let points = grants.map(|grant| Some((grant, self.chance(grant).ok()?)));
        (affordable >= *SAMPLES.start() || width == 1).then(|| points.collect())?
    }
}

/// A chance without the last digits, which rounding decides: an even chance is then exactly a half.
pub fn settled(chance: f64) -> Fraction {
    let chance = if chance < 1.0 { chance.min(0.999_999_999_999) } else { chance };
    decimal(format!("{chance:.11e}").parse().unwrap_or(chance))
}
