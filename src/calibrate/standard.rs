//! What is asked of a level, and which grants meet it.
//!
//! Every measure but one only rises or only falls as the grant grows. So each demand is missed either below some grant
//! or above some grant, the grants that pass form one range, and bisection finds its ends.
//!
//! The exception is the novice's chance: more health makes a novice bolder, and may lower it. Bisection is only a first
//! guess there. If that guess does not pass, other grants are tried one by one.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::collections::{BTreeSet, HashMap};

use num_traits::{Signed, ToPrimitive};

use super::calibration::Calibration;
use crate::bisect::first;
use crate::fraction::{Fraction, fraction};
use crate::level::{Interval, Measure};
use crate::odds::{Odds, settled};
use crate::outcome::{Outcome, Sense};
use crate::row::Row;

/// For a novice's chance, a range of up to four times this many grants is tried whole. Of a longer one, this many are
/// tried at its start, as many round the first guess, and twice as many in steps of one part in `STEP`.
const TRIED: i64 = 32;
const STEP: i64 = 12;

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

    /// The range that the novice's chance is held to, if there is one.
    pub fn novice_range(&self) -> Option<&Interval> {
        self.demands.iter().find_map(|demand| match *demand {
            Demand::Within(Measure::NoviceChance, range) => Some(range),
            _ => None,
        })
    }

    /// The grants that are neither too low nor too high for `demands`, if there are any.
    fn passing_range(&self, demands: &[Demand<'_>]) -> Option<(i64, i64)> {
        let misses = |grant, miss| {
            let at = |computed| demands.iter().any(|&demand| self.miss_at(computed, demand, Some(grant)) == Some(miss));
            at(self.computed[0]) || (self.sense == Sense::Most && at(self.computed[1]))
        };
        let low = first(1..=self.highest_grant, |grant| !misses(grant, Miss::GrantTooLow))?;
        let too_high = first(low..=self.highest_grant, |grant| misses(grant, Miss::GrantTooHigh));
        let high = too_high.map_or(self.highest_grant, |grant| grant - 1);
        (low <= high).then_some((low, high))
    }

    /// The passing grant nearest the middle of the range, the easier on a tie; without a range, nearest the present
    /// grant.
    pub fn best_grant(&self) -> Option<i64> {
        shared_grant(std::slice::from_ref(self))
    }

    /// The best grant from `low` to `high`, if every measure only rises or only falls.
    fn best_between(&self, low: i64, high: i64) -> Option<i64> {
        let aim = self.demands.iter().find_map(|demand| match *demand {
            Demand::Within(measure, range) if self.trend(measure).is_ne() => Some((measure, range.middle())),
            _ => None,
        });
        match aim {
            Some((Measure::Earliest, middle)) => Some(self.outcome.peak(middle.ceil().to_i64()?)?[0].clamp(low, high)),
            Some((measure, middle)) => self.nearest(measure, &middle, low, high),
            None => Some(self.grant?.clamp(low, high)),
        }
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
    if !standards.iter().all(|standard| standard.can_advise) {
        return None;
    }
    match bisected_grant(standards) {
        Some(grant) if all_pass(standards, grant) => Some(grant),
        _ => tried_grant(standards),
    }
}

fn all_pass(standards: &[Standard<'_>], grant: i64) -> bool {
    standards.iter().all(|standard| standard.passes(Some(grant)))
}

fn bisected_grant(standards: &[Standard<'_>]) -> Option<i64> {
    let mut low = 1;
    let mut high = i64::MAX;
    let mut sum = 0;
    for standard in standards {
        let (least, most) = standard.passing_range(&standard.demands)?;
        low = low.max(least);
        high = high.min(most);
        sum += i128::from(standard.best_between(least, most)?);
    }
    let mean = ((sum + standards.len() as i128 / 2) / standards.len() as i128) as i64;
    (low <= high).then(|| mean.clamp(low, high))
}

/// Of the grants that are tried for a novice's chance, the passing one that is nearest the middle of its range.
fn tried_grant(standards: &[Standard<'_>]) -> Option<i64> {
    let (standard, range) = standards.iter().find_map(|standard| Some((standard, standard.novice_range()?)))?;
    let mut low = 1;
    let mut high = i64::MAX;
    for standard in standards {
        let mut others = standard.demands.clone();
        others.retain(|demand| !matches!(demand, Demand::Within(Measure::NoviceChance, _)));
        let (least, most) = standard.passing_range(&others)?;
        low = low.max(least);
        high = high.min(most);
    }
    let middle = range.middle();
    let guess = standard.first_reaching(Measure::NoviceChance, &middle).unwrap_or(low);
    let distance = |grant| standard.value(Measure::NoviceChance, Some(grant)).map(|chance| (chance - &middle).abs());
    let easiest_first = grants_to_try(low, high, guess).into_iter().rev();
    easiest_first.filter(|&grant| all_pass(standards, grant)).min_by_key(|&grant| distance(grant))
}

fn grants_to_try(low: i64, high: i64, guess: i64) -> BTreeSet<i64> {
    if high - low < 4 * TRIED {
        return (low..=high).collect();
    }
    let mut grants: BTreeSet<i64> = (low..low + TRIED).chain(guess - TRIED / 2..guess + TRIED / 2).collect();
    let mut grant = low + TRIED;
    for _ in 0..2 * TRIED {
        grants.insert(grant);
        grant = grant.saturating_add(grant / STEP);
    }
    grants.retain(|grant| (low..=high).contains(grant));
    grants
}
