//! Averaging a table of chances over one roll.
//!
//! A fair die averages a window of the table, and the window slides: one entry in, one out, however many faces there
//! are. Chances only rise with energy, so sliding upwards only ever adds, and a tiny chance keeps its digits.
//!
//! Percentages round each total, which no window can follow: a scaled roll lists its outcomes one by one. So does a
//! roll in which dice explode or are left out.

use std::mem::swap;

use pulp::{Arch, Simd, WithSimd};

use crate::formula::convolution::{LONG, try_convolve};
use crate::formula::uneven;
use crate::hero::{Effect, Scaling};
use crate::support::budget::{Meter, Stopped};
use crate::support::limits;

/// Roughly the nanoseconds that a pass over a table takes, beside one for each entry.
const WORK_PER_PASS: usize = 20;

/// The chance of a win from each energy, from 1 up, with room to work.
#[derive(Default)]
pub struct Tables {
    pub chances: Vec<f64>,
    /// Each pass writes here, and then swaps it with `chances`.
    next: Vec<f64>,
    /// A copy of `chances` as the roll found them, for the outcomes that are listed.
    original: Vec<f64>,
}

/// A roll, in the form that is quickest to average over.
///
/// The result is `weight` times the average over the `dice`, plus a share for each of the listed `outcomes`.
pub struct Averager {
    is_damage: bool,
    /// The faces of each die. There is at least one.
    dice: Vec<i64>,
    /// The lowest total of the dice, with the bonus.
    least: i64,
    /// The chance of each total from `least` up, where one convolution is quicker than a pass for each die.
    totals: Option<Vec<f64>>,
    /// No total or change is further from 0 than this.
    reach: usize,
    weight: f64,
    /// Changes to energy with their chances. A negative chance takes back what the dice counted wrongly.
    outcomes: Vec<(i64, f64)>,
}

impl Averager {
    /// For a hero with this full `energy`. `None` if the roll has too many outcomes to list.
    pub fn new(effect: &Effect, scaling: Scaling, energy: i64, meter: &mut Meter<'_>) -> Result<Option<Self>, Stopped> {
        let is_damage = matches!(effect, Effect::Damage(_));
        let percent = i64::from(if is_damage { scaling.damage } else { scaling.heal });
        let (least, most) = effect.dice().sums();
        let (worst, luckiest) = effect.extremes(scaling);
        // A subtracted die has the same chances as an added one, and `least` holds the difference.
        let groups = effect.dice().groups.iter();
        let dice = groups.flat_map(|group| std::iter::repeat_n(group.die.width(), group.count as usize)).collect();
        let reach = least.abs().max(most.abs()).max(worst.abs()).max(luckiest.abs()) as usize;
        let mut roll = Self { is_damage, dice, least, totals: None, reach, weight: 1.0, outcomes: Vec::new() };
        meter.spend(100)?;

        let is_mostly_below_zero = least < 0 && most < 64 - least;
        if worst == luckiest {
            roll.dice = vec![1];
            roll.least = worst.abs();
        } else if !effect.dice().is_even() {
            roll.dice = vec![1];
            roll.list_all(&uneven::chances(effect.dice(), meter)?, effect, scaling);
        } else if percent == 100 && least < 0 && roll.dice.len() == 1 {
            roll.split_die_at_zero(most);
        } else if percent != 100 || is_mostly_below_zero {
            // Past this total, damage fells any hero and healing fills any.
            let highest = most.min(energy * 100 / percent + 1);
            let Some(mut chances) = lowest_totals(&roll.dice, (highest - least).max(0) + 1, meter)? else {
                return Ok(None);
            };
            if highest < most {
                chances.push((1.0 - chances.iter().sum::<f64>()).max(0.0));
            }
            roll.list_all(&chances, effect, scaling);
        } else if least < 0 {
            let Some(chances) = lowest_totals(&roll.dice, -least, meter)? else { return Ok(None) };
            roll.move_to_zero(&chances);
        }

        let count = roll.dice.len() as i64;
        let totals = span(&roll.dice) + 1;
        let has_many_small_dice = count >= 8 && totals <= (20 * count).min(LONG as i64);
        if has_many_small_dice && roll.is_slow(energy as usize) {
            roll.totals = lowest_totals(&roll.dice, totals, meter)?;
        }
        Ok(Some(roll))
    }

    /// Of one die whose totals run from below 0 up to `most`, the faces above 0 are a smaller fair die.
    fn split_die_at_zero(&mut self, most: i64) {
        let faces = self.dice[0] as f64;
        self.weight = most as f64 / faces;
        self.outcomes = vec![(0, (1 - self.least) as f64 / faces)];
        self.dice = vec![most];
        self.least = 1;
    }

    /// Lists every outcome, and gives the dice no weight. `chances` are those of the totals from the least up.
    fn list_all(&mut self, chances: &[f64], effect: &Effect, scaling: Scaling) {
        for (total, &chance) in (self.least..).zip(chances) {
            let change = effect.change(total, scaling);
            match self.outcomes.last_mut() {
                Some((last, sum)) if *last == change => *sum += chance,
                _ => self.outcomes.push((change, chance)),
            }
        }
        self.weight = 0.0;
    }

    /// The dice count the totals below 0 as they fall. This takes back their `chances`, and gives them to a total of 0.
    fn move_to_zero(&mut self, chances: &[f64]) {
        let sign = if self.is_damage { -1 } else { 1 };
        self.outcomes = (self.least..).zip(chances).map(|(total, chance)| (sign * total, -chance)).collect();
        self.outcomes.push((0, chances.iter().sum()));
    }

    /// How many outcomes are listed one by one.
    pub fn listed_outcomes(&self) -> usize {
        self.outcomes.len()
    }

    /// Whether it takes many passes over a table of this `length`, and that is long.
    pub fn is_slow(&self, length: usize) -> bool {
        length > 1024 && self.dice.len() + self.outcomes.len() > 3
    }

    /// Turns the chances after the encounter into those before it. `fallen` is the chance after losing a life here.
    ///
    /// A long table is flat at both ends. The low end is as good as a fall, or below `floor`. The high end is as good as
    /// the last entry. A slow roll works only on the part between, and on what its dice can reach from there.
    pub fn average(&self, tables: &mut Tables, fallen: f64, floor: f64, meter: &mut Meter<'_>) -> Result<(), Stopped> {
        let length = tables.chances.len();
        if !self.is_slow(length) {
            return self.average_whole(tables, fallen, meter);
        }
        let last = tables.chances[length - 1];
        let slope_start = tables.chances.partition_point(|&chance| chance <= fallen.max(floor));
        let slope_end = tables.chances.partition_point(|&chance| chance < last).max(slope_start);
        let start = slope_start.saturating_sub(self.reach);
        let end = (slope_end + self.reach + 1).min(length);
        if 4 * (end - start) > 3 * length {
            return self.average_whole(tables, fallen, meter);
        }
        meter.spend(length / 4)?;
        let mut whole = std::mem::take(&mut tables.chances);
        tables.chances = whole[start..end].to_vec();
        self.average_whole(tables, fallen, meter)?;
        whole[..start].fill(fallen);
        whole[start..end].copy_from_slice(&tables.chances);
        whole[end..].fill(tables.chances[end - start - 1]);
        tables.chances = whole;
        Ok(())
    }

    fn average_whole(&self, tables: &mut Tables, fallen: f64, meter: &mut Meter<'_>) -> Result<(), Stopped> {
        if self.outcomes.is_empty() {
            return self.average_dice(tables, fallen, meter);
        }
        tables.original.clone_from(&tables.chances);
        if self.weight > 0.0 {
            self.average_dice(tables, fallen, meter)?;
        }
        for chance in &mut tables.chances {
            *chance *= self.weight;
        }
        let original = Extended::new(&tables.original, fallen);
        for &(change, share) in &self.outcomes {
            meter.spend(WORK_PER_PASS + tables.chances.len())?;
            original.combine(change, &mut tables.chances, |sum, chance| *sum += share * chance);
        }
        Ok(())
    }

    fn average_dice(&self, tables: &mut Tables, fallen: f64, meter: &mut Meter<'_>) -> Result<(), Stopped> {
        match &self.totals {
            Some(totals) => self.convolve_totals(totals, tables, fallen, meter),
            None => self.slide_windows(tables, fallen, meter),
        }
    }

    /// Averages over all the dice at once. It measures chances from that after a fall, and caps them at the last entry,
    /// so that the table's flat ends stay exactly flat.
    fn convolve_totals(
        &self,
        totals: &[f64],
        tables: &mut Tables,
        fallen: f64,
        meter: &mut Meter<'_>,
    ) -> Result<(), Stopped> {
        let Tables { chances, next, .. } = tables;
        let span = totals.len() - 1;
        let lowest_change = if self.is_damage { -self.least - span as i64 } else { self.least };
        let table = Extended::new(chances, fallen);
        let last = table.above;
        next.resize(chances.len() + span, 0.0);
        table.combine(lowest_change, next, |slot, chance| *slot = chance - fallen);
        let sums = try_convolve(totals, next, next.len(), meter)?;
        for (chance, sum) in chances.iter_mut().zip(&sums[span..]) {
            *chance = last.min(fallen + sum);
        }
        Ok(())
    }

    /// Averages over one die after another.
    fn slide_windows(&self, tables: &mut Tables, fallen: f64, meter: &mut Meter<'_>) -> Result<(), Stopped> {
        let Tables { chances, next, .. } = tables;
        let length = chances.len();
        // Totals below 0 move energy the other way, so the table gets a margin at the end that they reach past.
        let margin = (-self.least).max(0) as usize;
        let margin_start = if self.is_damage { length } else { 0 };
        if margin > 0 {
            let beyond = if self.is_damage { chances[length - 1] } else { fallen };
            chances.splice(margin_start..margin_start, std::iter::repeat_n(beyond, margin));
        }
        next.resize(chances.len(), 0.0);
        for (index, &faces) in self.dice.iter().enumerate() {
            meter.spend(WORK_PER_PASS + chances.len())?;
            // Each die counts from 0, and the last also brings the lowest total.
            let least = if index + 1 == self.dice.len() { self.least } else { 0 };
            let lowest_change = if self.is_damage { 1 - faces - least } else { least };
            Extended::new(chances, fallen).average(lowest_change, faces, next);
            swap(chances, next);
        }
        if margin > 0 {
            chances.drain(margin_start..margin_start + margin);
        }
        Ok(())
    }
}

/// How far the highest total of `dice` is above the lowest.
fn span(dice: &[i64]) -> i64 {
    dice.iter().map(|faces| faces - 1).sum()
}

/// The chances of the lowest `count` totals of `dice`. `None` if those are too many to list.
fn lowest_totals(dice: &[i64], count: i64, meter: &mut Meter<'_>) -> Result<Option<Vec<f64>>, Stopped> {
    if count > limits::ROLL_OUTCOMES as i64 {
        return Ok(None);
    }
    // The chance of each total or less.
    let mut at_most = vec![1.0; count as usize];
    let mut next = vec![0.0; count as usize];
    for &faces in dice {
        meter.spend(WORK_PER_PASS + at_most.len())?;
        Extended::new(&at_most, 0.0).average(1 - faces, faces, &mut next);
        swap(&mut at_most, &mut next);
    }
    // Differences keep their digits only in the lower half, and the upper half mirrors it.
    let span = span(dice);
    let at_most = Extended::new(&at_most, 0.0);
    let mirrored = (0..count).map(|total| total.min(span - total));
    Ok(Some(mirrored.map(|total| at_most.at(total) - at_most.at(total - 1)).collect()))
}

/// A rising table that goes on for ever. It is `below` before its first entry, and stays at its last entry after that.
#[derive(Clone, Copy)]
struct Extended<'a> {
    entries: &'a [f64],
    below: f64,
    above: f64,
}

impl<'a> Extended<'a> {
    fn new(entries: &'a [f64], below: f64) -> Self {
        Self { entries, below, above: entries[entries.len() - 1] }
    }

    #[inline]
    fn at(self, index: i64) -> f64 {
        let Ok(index) = usize::try_from(index) else { return self.below };
        self.entries.get(index).copied().unwrap_or(self.above)
    }

    /// Takes `count` entries from `from`. Gives how many of them lie below the table, and those that lie within it.
    #[inline]
    fn split(self, from: i64, count: i64) -> (i64, &'a [f64]) {
        let within = |index: i64| index.clamp(0, self.entries.len() as i64) as usize;
        ((-from).clamp(0, count), &self.entries[within(from)..within(from + count)])
    }

    /// Calls `apply` with each slot of `out` and the entry `offset` further on.
    #[inline]
    fn combine(self, offset: i64, out: &mut [f64], mut apply: impl FnMut(&mut f64, f64)) {
        let (below, within) = self.split(offset, out.len() as i64);
        let (low, rest) = out.split_at_mut(below as usize);
        let (middle, high) = rest.split_at_mut(within.len());
        for slot in low {
            apply(slot, self.below);
        }
        for (slot, &entry) in middle.iter_mut().zip(within) {
            apply(slot, entry);
        }
        for slot in high {
            apply(slot, self.above);
        }
    }

    /// Sets each slot of `out` to the mean of the `width` entries that start `from` further on.
    fn average(self, from: i64, width: i64, out: &mut [f64]) {
        if width == 1 {
            self.combine(from, out, |slot, entry| *slot = entry);
        } else {
            Arch::new().dispatch(Window { table: self, from, width, out });
        }
    }

    /// The sum of `count` entries from `from`.
    #[inline]
    fn sum(self, from: i64, count: i64) -> f64 {
        let (below, within) = self.split(from, count);
        let above = count - below - within.len() as i64;
        below as f64 * self.below + within.iter().sum::<f64>() + above as f64 * self.above
    }
}

/// [`Extended::average`] of more than one entry, in the widest vectors that the processor has.
struct Window<'a> {
    table: Extended<'a>,
    from: i64,
    width: i64,
    out: &'a mut [f64],
}

impl WithSimd for Window<'_> {
    type Output = ();

    #[expect(clippy::inline_always, reason = "only inlined code is compiled for the chosen instruction set")]
    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) {
        let Self { table, from, width, out } = self;
        // Each mean differs from the one before by what enters the window, less what leaves it. The slots first get
        // those differences, and are then added up.
        let share = 1.0 / width as f64;
        let length = out.len() as i64;
        let leaves = from - 1;
        let enters = from + width - 1;
        // For the slots from `first` up to `last`, both of those entries lie within the table.
        let first = (-leaves).clamp(0, length);
        let last = (table.entries.len() as i64 - enters).clamp(first, length);
        for (start, end) in [(0, first), (last, length)] {
            if start < end {
                let edge = &mut out[start as usize..end as usize];
                table.combine(start + enters, edge, |slot, entering| *slot = entering);
                table.combine(start + leaves, edge, |slot, leaving| *slot = (*slot - leaving) * share);
            }
        }
        let (_, entering) = table.split(first + enters, last - first);
        let (_, leaving) = table.split(first + leaves, last - first);
        for ((slot, entering), leaving) in out[first as usize..].iter_mut().zip(entering).zip(leaving) {
            *slot = (entering - leaving) * share;
        }
        out[0] = table.sum(from, width) * share;
        accumulate(out);
    }
}

/// Replaces each entry by the sum up to it. It takes four at a time, so that few additions wait for each other. It works
/// in blocks, so that rounding does not build up over millions of entries.
#[inline]
fn accumulate(entries: &mut [f64]) {
    let mut base = 0.0;
    for block in entries.chunks_mut(4096) {
        let mut sum = 0.0;
        let (fours, rest) = block.as_chunks_mut::<4>();
        for four in fours {
            let [a, b, c, d] = *four;
            let before = base + sum;
            let half = a + b;
            let whole = half + (c + d);
            *four = [before + a, before + half, before + (half + c), before + whole];
            sum += whole;
        }
        for entry in rest {
            sum += *entry;
            *entry = base + sum;
        }
        base += sum;
    }
}
