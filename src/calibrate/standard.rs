//! What is asked of a level, and which grants meet it.
//!
//! Every measure only rises or only falls as the grant grows. So each demand is missed either below some grant or
//! above some grant, the grants that pass form one range, and bisection finds its ends. A novice's chance only rises on
//! the whole, so a grant is always tried before it is advised.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::collections::HashMap;

use num_traits::{Signed, ToPrimitive};

use super::calibration::Calibration;
use crate::bisect::first;
use crate::fraction::{Fraction, fraction};
use crate::level::{Interval, Measure};
use crate::odds::{Odds, settled};
use crate::outcome::{Outcome, Sense};
use crate::row::Row;

#[derive(Clone, Copy, Debug)]
pub enum Demand<'a> {
    /// Perfect play wins; where there are dice, with the luckiest dice.
    Winnable,
    /// So does the grant that is required.
    Certain,
    Within(Measure, &'a Interval),
}

/// What would have to change for a demand to be met.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Miss {
    GrantTooLow,
    GrantTooHigh,
    /// The value is empty, or does not depend on the grant.
    Other,
}

/// A solved level, to be tried with any grant.
pub struct Standard<'a> {
    grant: Option<i64>,
    pub sense: Sense,
    pub highest_grant: i64,
    /// The computed number and its bound. The optimum is somewhere between, so both must pass.
    computed: [i64; 2],
    /// Whether a grant may be advised: more time could not bring those two together, or it is a target for both.
    can_advise: bool,
    outcome: &'a dyn Outcome,
    pub odds: Option<&'a dyn Odds>,
    chances: RefCell<HashMap<i64, Option<f64>>>,
    pub demands: Vec<Demand<'a>>,
}

impl<'a> Standard<'a> {
    /// The standard for `row`, unless that has no computed number.
    pub fn new(calibration: &'a Calibration, row: &Row) -> Option<Self> {
        let outcome = calibration.answer().outcome();
        let (odds, sense, highest_grant) = (outcome.odds(), row.kind?.sense(), outcome.highest_grant());
        let mut demands = vec![Demand::Winnable];
        let expect = calibration.expect.as_ref();
        let wants_certainty = |odds: &dyn Odds| match expect {
            Some(expect) => odds.must_be_asked_for() && !expect.holds(Measure::WinChance),
            None => odds.must_be_asked_for() || row.mode.is_none(),
        };
        demands.extend(odds.is_some_and(wants_certainty).then_some(Demand::Certain));
        let ranges = expect.into_iter().flat_map(|expect| &expect.ranges);
        demands.extend(ranges.map(|(measure, range)| Demand::Within(*measure, range)));
        let chances = RefCell::new(calibration.grant.zip(row.win_chance.map(Some)).into_iter().collect());
        let computed = [row.computed()?, row.bound?];
        let can_advise = computed[0] == computed[1] || row.rests_on_one_play || sense == Sense::Most;
        Some(Self {
            grant: calibration.grant,
            sense,
            highest_grant,
            computed,
            can_advise,
            outcome,
            odds,
            chances,
            demands,
        })
    }

    pub fn chance(&self, grant: i64) -> Option<f64> {
        let odds = self.odds?;
        *self.chances.borrow_mut().entry(grant).or_insert_with(|| odds.chance(grant).ok())
    }

    /// A measure with this grant, going by the computed number.
    pub fn value(&self, measure: Measure, grant: Option<i64>) -> Option<Fraction> {
        self.value_at(self.computed[0], measure, grant)
    }

    fn value_at(&self, computed: i64, measure: Measure, grant: Option<i64>) -> Option<Fraction> {
        let (required, available) = self.sense.sides(Some(computed), grant);
        match measure {
            Measure::Difficulty => Some(fraction(required?, available.filter(|&available| available > 0)?)),
            Measure::WinChance => self.chance(grant?).map(settled),
            Measure::NoviceChance => self.outcome.novice_chance(grant?).map(|novice| settled(novice.chance)),
            Measure::Required => Some(fraction(required?, 1)),
            Measure::Available => Some(fraction(available?, 1)),
            // It takes a search for each grant, so `miss_of_earliest` does without.
            Measure::Earliest => None,
        }
    }

    /// Whether a measure rises (`Greater`), falls (`Less`) or stays as the grant grows.
    fn trend(&self, measure: Measure) -> Ordering {
        match (measure, self.sense == Sense::Most) {
            (Measure::Difficulty, false) => Ordering::Less,
            (Measure::Required, false) | (Measure::Available | Measure::WinChance | Measure::NoviceChance, true) => {
                Ordering::Equal
            }
            _ => Ordering::Greater,
        }
    }

    fn miss_at(&self, computed: i64, demand: Demand<'_>, grant: Option<i64>) -> Option<Miss> {
        let Demand::Within(measure, range) = demand else {
            let needs_luck = matches!(demand, Demand::Winnable) && grant? < self.computed[0];
            let least = self.odds.filter(|_| needs_luck).map_or(computed, Odds::possible);
            return match self.sense {
                Sense::Most => (grant? > computed).then_some(Miss::GrantTooHigh),
                Sense::Least => (grant? < least).then_some(Miss::GrantTooLow),
            };
        };
        if measure == Measure::Earliest {
            return grant.map_or(Some(Miss::Other), |target| self.miss_of_earliest(range, target));
        }
        let side = match self.value_at(computed, measure, grant) {
            None => return Some(Miss::Other),
            Some(value) if value < range.low => Ordering::Less,
            Some(value) if value > range.high => Ordering::Greater,
            Some(_) => return None,
        };
        Some(match self.trend(measure) {
            Ordering::Equal => Miss::Other,
            trend if trend == side => Miss::GrantTooHigh,
            _ => Miss::GrantTooLow,
        })
    }

    /// The peaks just before a range of minutes and at its end. The targets above the one and up to the other are
    /// first met within the range.
    fn peaks_round(&self, range: &Interval) -> [Option<[i64; 2]>; 2] {
        let [first, last] = [&range.low, &range.high].map(|end| end.to_i64().unwrap_or(i64::MAX));
        [self.outcome.peak(first - 1), self.outcome.peak(last)]
    }

    fn miss_of_earliest(&self, range: &Interval, target: i64) -> Option<Miss> {
        match self.peaks_round(range) {
            [_, Some([made, _])] if target > made => Some(Miss::GrantTooHigh),
            [Some([_, bound]), _] if target <= bound => Some(Miss::GrantTooLow),
            _ => None,
        }
    }

    /// Whether a demand is on the earliest minute, and more time could let more targets meet it.
    pub fn rests_on_unproven_peaks(&self, demand: Demand<'_>) -> bool {
        let Demand::Within(Measure::Earliest, range) = demand else { return false };
        self.peaks_round(range).into_iter().flatten().any(|[made, bound]| made < bound)
    }

    /// Whether a demand is met with this grant, wherever the optimum lies.
    pub fn meets(&self, demand: Demand<'_>, grant: Option<i64>) -> bool {
        self.computed.iter().all(|&computed| self.miss_at(computed, demand, grant).is_none())
    }

    pub fn passes(&self, grant: Option<i64>) -> bool {
        self.demands.iter().all(|&demand| self.meets(demand, grant))
    }

    /// The first grant at which a measure has come as far as `mark`, or cannot be told.
    pub fn first_reaching(&self, measure: Measure, mark: &Fraction) -> Option<i64> {
        self.first_where(measure, |value| value.cmp(mark) != self.trend(measure).reverse())
    }

    /// The first grant at which a measure has gone past `mark`, or cannot be told.
    pub fn first_past(&self, measure: Measure, mark: &Fraction) -> Option<i64> {
        self.first_where(measure, |value| value.cmp(mark) == self.trend(measure))
    }

    fn first_where(&self, measure: Measure, holds: impl Fn(Fraction) -> bool) -> Option<i64> {
        first(1..=self.highest_grant, |grant| self.value(measure, Some(grant)).is_none_or(&holds))
    }

    /// The grants that are neither too low nor too high, if there are any.
    pub fn passing_range(&self) -> Option<(i64, i64)> {
        let misses = |grant, miss| {
            let at = |computed| self.demands.iter().any(|&d| self.miss_at(computed, d, Some(grant)) == Some(miss));
            at(self.computed[0]) || (self.sense == Sense::Most && at(self.computed[1]))
        };
        let low = first(1..=self.highest_grant, |grant| !misses(grant, Miss::GrantTooLow))?;
        let high = first(low..=self.highest_grant, |grant| misses(grant, Miss::GrantTooHigh));
        Some((low, high.map_or(self.highest_grant, |grant| grant - 1))).filter(|(low, high)| low <= high)
    }

    /// The passing grant nearest the middle of the range, the easier on a tie; without a range, nearest the present
    /// grant.
    pub fn best_grant(&self) -> Option<i64> {
        let (low, high) = self.passing_range()?;
        let aim = self.demands.iter().find_map(|demand| match *demand {
            Demand::Within(measure, range) if self.trend(measure).is_ne() => Some((measure, range.middle())),
            _ => None,
        });
        let best = match aim {
            Some((Measure::Earliest, middle)) => self.outcome.peak(middle.ceil().to_i64()?)?[0].clamp(low, high),
            Some((measure, middle)) => self.nearest(measure, &middle, low, high)?,
            None => self.grant?.clamp(low, high),
        };
        (self.can_advise && self.passes(Some(best))).then_some(best)
    }

    fn nearest(&self, measure: Measure, middle: &Fraction, low: i64, high: i64) -> Option<i64> {
        let after = self.first_reaching(measure, middle).unwrap_or(high);
        let (harder, easier) = self.sense.sides((after - 1).clamp(low, high), after.clamp(low, high));
        let distance = |grant| Some((self.value(measure, Some(grant))? - middle).abs());
        let best = [easier, harder]
            .into_iter()
            .filter_map(|grant| Some((distance(grant)?, grant)))
            .min_by(|a, b| a.0.cmp(&b.0))?
            .1;
        // Several grants can share a win chance short of certainty, and the highest is the easiest.
        let value = self.value(measure, Some(best)).filter(|_| measure == Measure::WinChance);
        Some(value.and_then(|value| self.first_past(measure, &value)).map_or(best, |next| (next - 1).clamp(best, high)))
    }
}

/// The grant that passes all of `standards`, nearest the mean of what is best for each.
pub fn shared_grant(standards: &[Standard<'_>]) -> Option<i64> {
    let (mut low, mut high, mut sum) = (1, i64::MAX, 0);
    for standard in standards {
        let (least, most) = standard.passing_range()?;
        (low, high, sum) = (low.max(least), high.min(most), sum + i128::from(standard.best_grant()?));
    }
    let mean = ((sum + standards.len() as i128 / 2) / standards.len() as i128) as i64;
    (low <= high).then(|| mean.clamp(low, high))
}
