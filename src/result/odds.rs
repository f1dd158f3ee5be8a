//! The chance of a win, how it is known, and how it grows with the grant.

use std::ops::RangeInclusive;

use crate::support::budget::{Budget, Stopped};
use crate::support::error::Error;
use crate::support::limits;
use crate::support::numbers::{Fraction, decimal};

/// A chance above 0 but below this is given as this: doubles reach little further.
pub const LEAST_CHANCE: f64 = 1e-300;

/// Where whole distributions are added up, chances are right to within this, and one below it is given as this.
pub const FINEST: f64 = 1e-12;

/// The margin that sampling aims for.
pub const USUAL_MARGIN: f64 = 0.01;

/// A curve of chances has so many points: as many as can be afforded, and none if that is too few.
const CURVE_POINTS: RangeInclusive<u64> = 8..=48;

/// How a chance is known.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Basis {
    /// It is worked out over every way that the dice can fall.
    #[default]
    Exact,
    /// It is the exact chance of one play, and the best player may do better.
    OnePlay,
    /// It is the share of sampled runs that won, and within `margin` of the truth nineteen times in twenty.
    Sampled { margin: f64 },
}

impl Basis {
    pub fn margin(self) -> Option<f64> {
        match self {
            Self::Exact | Self::OnePlay => None,
            Self::Sampled { margin } => Some(margin),
        }
    }
}

/// The chance of a win, and how it is known.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Chance {
    pub value: f64,
    pub basis: Basis,
}

impl Chance {
    pub fn exact(value: f64) -> Self {
        Self { value, basis: Basis::Exact }
    }
}

/// All the figures of a level whose chances are its answer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Chances {
    /// The best player's. It is missing if the work was stopped once the novice's was known.
    pub win: Option<Chance>,
    pub novice: Chance,
    /// The novice's rounds on average, unless they have no end.
    pub rounds: Option<f64>,
}

/// What a level whose heroes grow by rank says about its other ranks. Each may take as long as the level itself, so
/// what has been worked out is kept.
pub trait Ranks {
    fn chances(&self, rank: i64, budget: &Budget<'_>) -> Result<Chances, NoChance>;
    /// The least rank whose win chance reaches the confidence, if any does.
    fn least(&self, budget: &Budget<'_>) -> Result<Option<i64>, NoChance>;
}

/// How far the further end of Wilson's score interval lies from the share of wins, at `z` standard deviations.
pub fn wilson_margin(wins: f64, runs: f64, z: f64) -> f64 {
    let spread = z * (wins * (runs - wins) / runs + z * z / 4.0).sqrt();
    (spread + z * z * (wins / runs - 0.5).abs()) / (runs + z * z)
}

/// Why a chance cannot be had.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NoChance {
    /// The level is past a limit on size. The text says which.
    TooLarge(String),
    /// A formula fails in play with this grant, though not with the level's own.
    Failed(Error),
    Stopped,
}

impl From<Stopped> for NoChance {
    fn from(_: Stopped) -> Self {
        Self::Stopped
    }
}

/// What a level with dice says about its chances.
pub trait Odds {
    /// The least grant that wins under the luckiest dice. If time runs out, it is a lower bound on that.
    fn possible(&self, budget: &Budget<'_>) -> i64;
    /// A grant past which the chance has little left to gain: where there are worst dice, at most what wins under them.
    fn ample(&self) -> i64;
    /// The steps that the dearest chance takes.
    fn work(&self) -> u64;
    /// A chance above 0 but below this is given as this.
    fn least_chance(&self) -> f64;
    /// The chance of a win with `grant`. Only a certain win gives 1, and only a certain loss 0.
    fn chance(&self, grant: i64, budget: &Budget<'_>) -> Result<Chance, NoChance>;
    /// Whether a grant below what is required passes a check only where a range of win chances is expected.
    fn needs_chance_range(&self) -> bool;

    /// Whether the dozens of chances that a search over grants takes can be had while a designer waits.
    fn is_quick_to_search(&self, budget: &Budget<'_>) -> bool {
        self.possible(budget) == self.ample() || self.work() <= limits::CHANCE_SEARCH
    }

    /// The value of the chance with `grant`, unless the level is too large to tell.
    fn chance_if_known(&self, grant: i64, budget: &Budget<'_>) -> Result<Option<f64>, Stopped> {
        match self.chance(grant, budget) {
            Ok(chance) => Ok(Some(chance.value)),
            Err(NoChance::TooLarge(_) | NoChance::Failed(_)) => Ok(None),
            Err(NoChance::Stopped) => Err(Stopped),
        }
    }

    /// The chance at grants spread evenly from a certain loss to an ample grant, unless too few can be afforded.
    fn curve(&self, budget: &Budget<'_>) -> Result<Option<Vec<(i64, f64)>>, Stopped> {
        let lost = self.possible(budget) - 1;
        let width = self.ample() - lost;
        let work = self.work();
        let affordable = (limits::CHANCE_SEARCH / work.max(1)).min(*CURVE_POINTS.end());
        if affordable < *CURVE_POINTS.start() && width != 1 {
            return Ok(None);
        }
        let steps = width.min(affordable.max(1) as i64);
        let mut points = Vec::new();
        // Each chance may be too small a job to be stopped, so their work is also counted together.
        let mut meter = budget.meter();
        for step in 0..=steps {
            if width > 1 {
                meter.spend(work as usize)?;
            }
            let grant = lost + (i128::from(width) * i128::from(step) / i128::from(steps)) as i64;
            let Some(chance) = self.chance_if_known(grant, budget)? else { return Ok(None) };
            points.push((grant, chance));
        }
        Ok(Some(points))
    }
}

/// A chance without the last digits, which rounding decides: an even chance is then exactly a half.
pub fn settled(chance: f64) -> Fraction {
    let chance = if chance < 1.0 { chance.min(0.999_999_999_999) } else { chance };
    decimal(format!("{chance:.11e}").parse().unwrap_or(chance))
}

/// An average without the last digits, which rounding decides.
pub fn settled_mean(mean: f64) -> Fraction {
    decimal(format!("{mean:.6}").parse().unwrap_or(mean))
}
