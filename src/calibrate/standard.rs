//! What is asked of a level, and which grants meet it.
//!
//! Every measure but one only rises or only falls as the grant grows. So each demand is missed either below some grant
//! or above some grant, the grants that pass form one range, and bisection finds its ends.
//!
//! The exception is the novice's chance: more health makes a novice bolder, and may lower it. Bisection is only a first
//! guess there. If that guess does not pass, other grants are tried one by one.
//!
//! A battle's grant is its rank, which is taken never to hurt, and to shorten its fights. Each rank takes as long as
//! the level itself, so none is tried but by bisection, which starts from the likeliest.

use std::cell::{Cell, RefCell};
use std::cmp::Ordering;
use std::collections::{BTreeSet, HashMap};
use std::ops::RangeInclusive;

use num_traits::{Signed, ToPrimitive};

use super::calibration::Calibration;
use super::options::Extra;
use crate::level::{Interval, Measure};
use crate::result::confidence::reaches;
use crate::result::odds::{Basis, Chances, NoChance, Odds, Ranks, settled, settled_mean};
use crate::result::outcome::{Outcome, Proof, Sense};
use crate::result::row::Row;
use crate::support::budget::{Budget, Meter, Stopped};
use crate::support::numbers::{Fraction, first, first_near, fraction};

/// For a novice's chance, a range of up to four times this many grants is tried whole. Of a longer one, this many are
/// tried at its start, as many round the first guess, and twice as many in steps of one part in `STEP`.
const TRIED: i64 = 32;
const STEP: i64 = 12;
/// Roughly the nanoseconds that a small chance takes.
const WORK_PER_CHANCE: usize = 100_000;

#[derive(Clone, Copy, Debug)]
pub enum Demand<'a> {
    /// Perfect play wins; where there are dice, with the luckiest dice.
    Winnable,
    /// The grant is at least what is required: it wins with the confidence.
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
    /// The computed number and its bound. The optimum lies between them, so both must pass. They are missing where the
    /// level's chances are its answer.
    best: Option<i64>,
    bound: Option<i64>,
    /// Whether a grant may be advised: more time could not bring those two together, or it is a target for both.
    can_advise: bool,
    outcome: &'a dyn Outcome,
    pub odds: Option<&'a dyn Odds>,
    /// The level's chances as it is written, if those are its answer.
    own_chances: Option<Chances>,
    /// The rank that searches start from, if the grants are ranks.
    likely_rank: Option<i64>,
    chances: RefCell<HashMap<i64, Option<f64>>>,
    pub demands: Vec<Demand<'a>>,
    pub budget: Budget<'a>,
    /// Each chance may be too small a job to be stopped, so their work is also counted together.
    meter: RefCell<Meter<'a>>,
    was_stopped: Cell<bool>,
}

impl<'a> Standard<'a> {
    /// The standard for `row`, unless that lacks the number that was to be computed.
    pub fn new(calibration: &'a Calibration, row: &Row) -> Option<Self> {
        let outcome = calibration.outcome();
        let sense = row.sense()?;
        let own_chances = if let Proof::Chances(chances) = outcome.proof() { Some(chances) } else { None };
        let mut demands = Vec::new();
        if let Some(chances) = own_chances {
            chances.win?;
            if calibration.is_held_to_confidence(row) {
                demands.extend([Demand::Winnable, Demand::Certain]);
            } else if !calibration.expects(Measure::WinChance) {
                demands.push(Demand::Winnable);
            }
        } else {
            row.computed()?;
            demands.push(Demand::Winnable);
            if sense == Sense::Least
                && outcome.odds().is_some_and(|odds| must_grant_what_is_required(calibration, odds, row))
            {
                demands.push(Demand::Certain);
            }
        }
        for (measure, range) in calibration.expect.iter().flat_map(|expect| &expect.ranges) {
            demands.push(Demand::Within(*measure, range));
        }
        let budget = calibration.time.budget();
        let mut chances = HashMap::new();
        if let (Some(grant), Some(chance)) = (calibration.grant, row.win_chance) {
            chances.insert(grant, Some(chance));
        }
        let is_final = row.computed() == row.bound || row.rests_on_one_play();
        // A chance that time ran out on is not tried again.
        let is_missing = |measure, extra: Extra| calibration.expects(measure) && row.missing.contains(&extra.title());
        let was_stopped = is_missing(Measure::WinChance, Extra::WinChance)
            || is_missing(Measure::NoviceChance, Extra::NoviceChance)
            || is_missing(Measure::Required, Extra::Rank)
            || is_missing(Measure::Difficulty, Extra::Rank);
        let (best, can_advise) = match own_chances {
            Some(_) => (None, outcome.ranks().is_some()),
            None => (row.computed(), is_final || sense == Sense::Most),
        };
        let mut likely_rank = outcome.ranks().and(calibration.grant);
        if likely_rank.is_some() && calibration.is_held_to_confidence(row) {
            likely_rank = row.required.or(likely_rank);
        }
        Some(Self {
            grant: calibration.grant,
            sense,
            highest_grant: outcome.highest_grant(),
            best,
            bound: row.far_end(),
            can_advise,
            outcome,
            odds: outcome.odds(),
            own_chances,
            likely_rank,
            chances: RefCell::new(chances),
            demands,
            budget,
            meter: RefCell::new(budget.meter()),
            was_stopped: Cell::new(was_stopped),
        })
    }

    /// Whether time ran out on a chance. That chance has counted as empty, so no advice may rest on it.
    pub fn was_stopped(&self) -> bool {
        self.was_stopped.get()
    }

    /// What `work` gives, unless it is stopped or some earlier work was.
    fn unless_stopped<T>(&self, work: impl FnOnce() -> Result<Option<T>, Stopped>) -> Option<T> {
        if self.was_stopped() {
            return None;
        }
        let found = self.meter.borrow_mut().spend(WORK_PER_CHANCE).and_then(|()| work());
        self.was_stopped.set(found.is_err());
        found.unwrap_or(None)
    }

    /// What `work` finds out about other ranks, if it can. They keep what is known, which then takes no time.
    fn of_ranks<T>(&self, work: impl FnOnce(&dyn Ranks) -> Result<T, NoChance>) -> Option<T> {
        let found = work(self.outcome.ranks()?);
        if matches!(found, Err(NoChance::Stopped)) {
            self.was_stopped.set(true);
        }
        found.ok()
    }

    /// All the figures with this rank, of a level whose chances are its answer.
    pub fn chances(&self, rank: Option<i64>) -> Option<Chances> {
        match rank {
            Some(rank) => self.of_ranks(|ranks| ranks.chances(rank, &self.budget)),
            None => self.own_chances,
        }
    }

    /// The least rank that wins with the confidence.
    pub fn least_rank(&self) -> Option<i64> {
        self.of_ranks(|ranks| ranks.least(&self.budget))?
    }

    /// The first grant in `range` for which `holds` is true.
    fn first(&self, range: RangeInclusive<i64>, holds: impl FnMut(i64) -> bool) -> Option<i64> {
        match self.likely_rank {
            Some(rank) => first_near(range, rank, holds),
            None => first(range, holds),
        }
    }

    pub fn chance(&self, grant: i64) -> Option<f64> {
        if self.own_chances.is_some() {
            return Some(self.chances(Some(grant))?.win?.value);
        }
        let odds = self.odds?;
        let work_out = || self.unless_stopped(|| odds.chance_if_known(grant, &self.budget));
        *self.chances.borrow_mut().entry(grant).or_insert_with(work_out)
    }

    fn novice_chance(&self, grant: i64) -> Option<f64> {
        self.unless_stopped(|| Ok(self.outcome.novice_chance(grant, &self.budget)?.map(|chance| chance.value)))
    }

    /// A measure with this grant, going by the computed number.
    pub fn value(&self, measure: Measure, grant: Option<i64>) -> Option<Fraction> {
        self.value_at(self.best, measure, grant)
    }

    fn value_at(&self, computed: Option<i64>, measure: Measure, grant: Option<i64>) -> Option<Fraction> {
        let computed = || computed.or_else(|| self.least_rank());
        let has_chances = self.own_chances.is_some();
        match measure {
            Measure::WinChance if has_chances => Some(settled(self.chances(grant)?.win?.value)),
            Measure::NoviceChance if has_chances => Some(settled(self.chances(grant)?.novice.value)),
            Measure::Rounds => self.chances(grant)?.rounds.map(settled_mean),
            Measure::WinChance => self.chance(self.outcome.fixed_start().or(grant)?).map(settled),
            Measure::NoviceChance => self.novice_chance(self.outcome.fixed_start().or(grant)?).map(settled),
            Measure::Difficulty => {
                let (required, available) = self.sense.sides(computed(), grant);
                Some(fraction(required?, available.filter(|&available| available > 0)?))
            }
            Measure::Required => Some(fraction(self.sense.sides(computed(), grant).0?, 1)),
            Measure::Available if has_chances => Some(fraction(grant?, 1)),
            Measure::Available => Some(fraction(self.sense.sides(computed(), grant).1?, 1)),
            // It takes a search for each grant, so `miss_of_earliest` does without.
            Measure::Earliest => None,
        }
    }

    /// Whether a measure rises (`Greater`), falls (`Less`) or stays as the grant grows.
    fn trend(&self, measure: Measure) -> Ordering {
        match (measure, self.sense == Sense::Most) {
            (Measure::Difficulty | Measure::Rounds, false) => Ordering::Less,
            (Measure::Required, false) | (Measure::Available | Measure::WinChance | Measure::NoviceChance, true) => {
                Ordering::Equal
            }
            _ => Ordering::Greater,
        }
    }

    /// How `grant` misses a demand, supposing that the optimum is `computed`.
    fn miss_at(&self, computed: Option<i64>, demand: Demand<'_>, grant: Option<i64>) -> Option<Miss> {
        match (demand, grant) {
            (Demand::Winnable | Demand::Certain, _) if self.own_chances.is_some() => self.miss_of_chance(demand, grant),
            (Demand::Winnable | Demand::Certain, _) => self.miss_of_win(computed?, demand, grant?),
            (Demand::Within(Measure::Earliest, range), Some(target)) => self.miss_of_earliest(range, target),
            (Demand::Within(measure, range), _) => {
                self.miss_of_range(self.value_at(computed, measure, grant), measure, range)
            }
        }
    }

    /// Only an exact chance of 0 proves that a level cannot be won.
    fn miss_of_chance(&self, demand: Demand<'_>, rank: Option<i64>) -> Option<Miss> {
        let Some(win) = self.chances(rank).and_then(|chances| chances.win) else { return Some(Miss::Other) };
        let is_met = match demand {
            Demand::Certain => reaches(win.value, self.outcome.confidence().unwrap_or(1.0)),
            _ => win.value > 0.0 || win.basis != Basis::Exact,
        };
        (!is_met).then_some(Miss::GrantTooLow)
    }

    fn miss_of_win(&self, computed: i64, demand: Demand<'_>, grant: i64) -> Option<Miss> {
        if self.sense == Sense::Most {
            return (grant > computed).then_some(Miss::GrantTooHigh);
        }
        let needs_luck = matches!(demand, Demand::Winnable) && Some(grant) < self.best;
        let least = match self.odds {
            Some(odds) if needs_luck => odds.possible(&self.budget),
            _ => computed,
        };
        (grant < least).then_some(Miss::GrantTooLow)
    }

    fn miss_of_range(&self, value: Option<Fraction>, measure: Measure, range: &Interval) -> Option<Miss> {
        let side = match value {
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
        let (first, last) = range.whole_ends();
        [self.outcome.peak(first - 1, &self.budget), self.outcome.peak(last, &self.budget)]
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
        [self.best, self.bound].into_iter().all(|computed| self.miss_at(computed, demand, grant).is_none())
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
        self.first(1..=self.highest_grant, |grant| self.value(measure, Some(grant)).is_none_or(&holds))
    }

    /// Whether a grant that bisection does not find may pass all the same.
    pub fn may_miss_grants(&self) -> bool {
        let has_rounds = self.demands.iter().any(|demand| matches!(demand, Demand::Within(Measure::Rounds, _)));
        self.novice_range().is_some() || (has_rounds && self.can_advise)
    }

    /// The range that the novice's chance is held to, if there is one and if it may fall as the grant grows.
    fn novice_range(&self) -> Option<&Interval> {
        if self.own_chances.is_some() || self.outcome.fixed_start().is_some() {
            return None;
        }
        self.demands.iter().find_map(|demand| match *demand {
            Demand::Within(Measure::NoviceChance, range) => Some(range),
            _ => None,
        })
    }

    /// Whether any grant could miss a demand in this way. If none could, no grant need be solved to find out.
    fn can_miss(&self, demand: Demand<'_>, miss: Miss) -> bool {
        match (demand, miss) {
            _ if self.own_chances.is_none() => true,
            (Demand::Winnable | Demand::Certain, _) => miss == Miss::GrantTooLow,
            (Demand::Within(measure, range), Miss::GrantTooHigh) if measure.is_chance() => range.high < fraction(1, 1),
            (Demand::Within(..), _) => true,
        }
    }

    /// The grants that are neither too low nor too high for `demands`, if there are any.
    fn passing_range(&self, demands: &[Demand<'_>]) -> Option<(i64, i64)> {
        let misses = |grant, miss| {
            let demands = || demands.iter().copied().filter(|&demand| self.can_miss(demand, miss));
            let at = |computed| demands().any(|demand| self.miss_at(computed, demand, Some(grant)) == Some(miss));
            at(self.best) || (self.sense == Sense::Most && at(self.bound))
        };
        let low = self.first(1..=self.highest_grant, |grant| !misses(grant, Miss::GrantTooLow))?;
        let too_high = self.first(low..=self.highest_grant, |grant| misses(grant, Miss::GrantTooHigh));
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
            Some((Measure::Earliest, middle)) => {
                let [made, _] = self.outcome.peak(middle.ceil().to_i64()?, &self.budget)?;
                Some(made.clamp(low, high))
            }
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
        if measure != Measure::WinChance || self.own_chances.is_some() {
            return Some(best);
        }
        // Several grants can share a win chance short of certainty, and the highest is the easiest.
        let next = self.value(measure, Some(best)).and_then(|value| self.first_past(measure, &value));
        Some(next.map_or(best, |next| (next - 1).clamp(best, high)))
    }
}

/// Whether a level with dice passes only if it grants what is required. Otherwise it need only be winnable.
fn must_grant_what_is_required(calibration: &Calibration, odds: &dyn Odds, row: &Row) -> bool {
    if odds.needs_chance_range() {
        !calibration.expects(Measure::WinChance)
    } else {
        calibration.is_held_to_confidence(row)
    }
}

/// The grant that passes all of `standards`, nearest the mean of what is best for each.
pub fn shared_grant(standards: &[Standard<'_>]) -> Option<i64> {
    if !standards.iter().all(|standard| standard.can_advise) {
        return None;
    }
    let grant = match bisected_grant(standards) {
        Some(grant) if all_pass(standards, grant) => Some(grant),
        _ => tried_grant(standards),
    };
    if standards.iter().any(Standard::was_stopped) { None } else { grant }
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
