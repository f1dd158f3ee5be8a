//! Averaging a table of chances over one roll.
//!
//! A fair die averages a window of the table, and the window slides: one entry in, one out, however many faces there
//! are. Chances only rise with energy, so sliding upwards only ever adds, and a tiny chance keeps its digits.
//!
//! Percentages round each total, which no window can follow: a scaled roll lists its outcomes one by one.

use std::mem::swap;

use crate::hero::convolution::{LONG, convolve};
use crate::hero::{Effect, Scaling};
use crate::limits;

/// The chance of a win from each energy, from 1 up, with room to work.
#[derive(Default)]
pub struct Tables {
    pub chances: Vec<f64>,
    next: Vec<f64>,
    before: Vec<f64>,
}

/// A roll as `weight` × (the sum of `dice`, counted from `least`), plus the `outcomes` that are listed.
pub struct Roll {
    is_damage: bool,
    /// The faces of each die; never empty.
    dice: Vec<i64>,
    least: i64,
    /// The chance of each total from `least` up, where one convolution is quicker than a pass for each die.
    totals: Option<Vec<f64>>,
    /// No total that the dice count is further from 0 than this.
    reach: usize,
    weight: f64,
    /// Changes to energy with their chances. A negative chance takes back what the dice counted wrongly.
    outcomes: Vec<(i64, f64)>,
}

impl Roll {
    /// The roll for a hero of `energy`, unless it has too many outcomes to list.
    pub fn new(effect: &Effect, scaling: Scaling, energy: i64) -> Option<Self> {
        let is_damage = matches!(effect, Effect::Damage(_));
        let (least, most) = effect.dice().sums();
        // A subtracted die falls like an added one; `least` holds the difference.
        let groups = effect.dice().groups.iter();
        let dice = groups.flat_map(|group| std::iter::repeat_n(i64::from(group.faces), group.count as usize));
        let (worst, luckiest) = effect.extremes(scaling);
        let reach = [least, most, worst, luckiest].into_iter().map(i64::abs).fold(0, i64::max) as usize;
        let mut roll =
            Self { is_damage, dice: dice.collect(), least, totals: None, reach, weight: 1.0, outcomes: Vec::new() };
        let percent = i64::from(if is_damage { scaling.damage } else { scaling.heal });
        if worst == luckiest {
            (roll.dice, roll.least) = (vec![1], worst.abs());
        } else if percent == 100 && least < 0 && roll.dice.len() == 1 {
            // The faces above 0 are a smaller fair die.
            roll.weight = most as f64 / roll.dice[0] as f64;
            roll.outcomes = vec![(0, (1 - least) as f64 / roll.dice[0] as f64)];
            (roll.dice, roll.least) = (vec![most], 1);
        } else if percent != 100 || (least < 0 && most < 64 - least) {
            // Past this total, damage fells any hero and healing fills any.
            let highest = most.min(energy * 100 / percent + 1);
            let mut chances = spread(&roll.dice, (highest - least).max(0) + 1)?;
            if highest < most {
                chances.push((1.0 - chances.iter().sum::<f64>()).max(0.0));
            }
            for (sum, chance) in (least..).zip(chances) {
                match roll.outcomes.last_mut() {
                    Some((change, total)) if *change == effect.change(sum, scaling) => *total += chance,
                    _ => roll.outcomes.push((effect.change(sum, scaling), chance)),
                }
            }
            roll.weight = 0.0;
        } else if least < 0 {
            // The dice count the few totals below 0 as they fall; move those to 0.
            let chances = spread(&roll.dice, -least)?;
            let sign = if is_damage { -1 } else { 1 };
            roll.outcomes = (least..).zip(&chances).map(|(sum, chance)| (sign * sum, -chance)).collect();
            roll.outcomes.push((0, chances.iter().sum()));
        }
        let (count, totals) = (roll.dice.len() as i64, roll.dice.iter().map(|faces| faces - 1).sum::<i64>() + 1);
        if count >= 8 && totals <= (20 * count).min(LONG as i64) && roll.is_dear(energy as usize) {
            roll.totals = spread(&roll.dice, totals);
        }
        Some(roll)
    }

    /// How many outcomes are listed one by one.
    pub fn outcomes(&self) -> usize {
        self.outcomes.len()
    }

    /// Turns the chances after the encounter into those before it. `fallen` is the chance after losing a life here.
    ///
    /// A long table is flat at both ends: as good as a fall, or below `floor`; and as good as its last entry. A dear
    /// roll works only on the part that is not, and on what its dice can reach from there.
    pub fn average(&self, tables: &mut Tables, fallen: f64, floor: f64) {
        let (chances, length) = (&tables.chances, tables.chances.len());
        if !self.is_dear(length) {
            return self.average_whole(tables, fallen);
        }
        let low = chances.partition_point(|&chance| chance <= fallen.max(floor));
        let high = chances.partition_point(|&chance| chance < chances[length - 1]).max(low);
        let (low, high) = (low.saturating_sub(self.reach), (high + self.reach + 1).min(length));
        if 4 * (high - low) > 3 * length {
            return self.average_whole(tables, fallen);
        }
        let mut whole = std::mem::take(&mut tables.chances);
        tables.chances = whole[low..high].to_vec();
        self.average_whole(tables, fallen);
        whole[low..high].copy_from_slice(&tables.chances);
        whole[..low].fill(fallen);
        whole[high..].fill(tables.chances[high - low - 1]);
        tables.chances = whole;
    }

    /// Whether it takes many passes over a long table.
    pub fn is_dear(&self, length: usize) -> bool {
        length > 1024 && self.dice.len() + self.outcomes.len() > 3
    }

    fn average_whole(&self, tables: &mut Tables, fallen: f64) {
        if self.outcomes.is_empty() {
            return self.throw_dice(tables, fallen);
        }
        tables.before.clone_from(&tables.chances);
        if self.weight > 0.0 {
            self.throw_dice(tables, fallen);
        }
        for chance in &mut tables.chances {
            *chance *= self.weight;
        }
        let before = Extended::new(&tables.before, fallen);
        for &(change, weight) in &self.outcomes {
            before.combine(change, &mut tables.chances, |sum, chance| *sum += weight * chance);
        }
    }

    fn throw_dice(&self, Tables { chances, next, .. }: &mut Tables, fallen: f64) {
        if let Some(totals) = &self.totals {
            // Measured from a fall, and cut at the last entry, the table's flat ends stay exactly flat.
            let (table, span) = (Extended::new(chances, fallen), totals.len() - 1);
            let (from, full) = (if self.is_damage { -self.least - span as i64 } else { self.least }, table.above);
            next.resize(chances.len() + span, 0.0);
            table.combine(from, next, |slot, chance| *slot = chance - fallen);
            let sums = convolve(totals, next, next.len());
            return chances.iter_mut().zip(&sums[span..]).for_each(|(chance, sum)| *chance = full.min(fallen + sum));
        }
        // Totals below 0 reach past the end of the table that the roll otherwise moves away from.
        let (length, margin) = (chances.len(), (-self.least).max(0) as usize);
        if margin > 0 {
            let (end, beyond) = if self.is_damage { (length, chances[length - 1]) } else { (0, fallen) };
            chances.splice(end..end, std::iter::repeat_n(beyond, margin));
        }
        next.resize(chances.len(), 0.0);
        for (index, &faces) in self.dice.iter().enumerate() {
            let least = if index + 1 == self.dice.len() { self.least } else { 0 };
            let from = if self.is_damage { 1 - faces - least } else { least };
            Extended::new(chances, fallen).average(from, faces, next);
            swap(chances, next);
        }
        if margin > 0 {
            chances.drain(if self.is_damage { length..length + margin } else { 0..margin });
        }
    }
}

/// The chances of the lowest `count` totals of `dice`.
fn spread(dice: &[i64], count: i64) -> Option<Vec<f64>> {
    if count > limits::ROLL_OUTCOMES as i64 {
        return None;
    }
    let (mut at_most, mut next) = (vec![1.0; count as usize], vec![0.0; count as usize]);
    for &faces in dice {
        Extended::new(&at_most, 0.0).average(1 - faces, faces, &mut next);
        swap(&mut at_most, &mut next);
    }
    // Differences keep their digits only in the lower half, and the upper half mirrors it.
    let span: i64 = dice.iter().map(|faces| faces - 1).sum();
    let at_most = Extended::new(&at_most, 0.0);
    Some(
        (0..count)
            .map(|total| total.min(span - total))
            .map(|total| at_most.at(total) - at_most.at(total - 1))
            .collect(),
    )
}

/// A rising table that goes on for ever: with `below` before its first entry, and its last entry after.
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

    fn at(self, index: i64) -> f64 {
        usize::try_from(index).map_or(self.below, |index| self.entries.get(index).copied().unwrap_or(self.above))
    }

    /// Of `count` entries from `from`: how many lie below the table, and those that lie within it.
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
            return self.combine(from, out, |slot, entry| *slot = entry);
        }
        // Each mean differs from the one before by what enters the window, less what leaves it.
        let (share, length) = (1.0 / width as f64, out.len() as i64);
        let (leaves, enters) = (from - 1, from + width - 1);
        let first = (-leaves).clamp(0, length);
        let last = (self.entries.len() as i64 - enters).clamp(first, length);
        for (start, end) in [(0, first), (last, length)].into_iter().filter(|(start, end)| start < end) {
            let edge = &mut out[start as usize..end as usize];
            self.combine(start + enters, edge, |slot, entering| *slot = entering);
            self.combine(start + leaves, edge, |slot, leaving| *slot = (*slot - leaving) * share);
        }
        let within = |offset| self.split(first + offset, last - first).1;
        for ((slot, entering), leaving) in out[first as usize..].iter_mut().zip(within(enters)).zip(within(leaves)) {
            *slot = (entering - leaving) * share;
        }
        let (below, within) = self.split(from, width);
        let above = width - below - within.len() as i64;
        out[0] = (below as f64 * self.below + within.iter().sum::<f64>() + above as f64 * self.above) * share;
        accumulate(out);
    }
}

/// Replaces each entry by the sum up to it. Four at a time, so that few additions wait for each other; and by
/// blocks, so that rounding does not build up over millions of entries.
fn accumulate(entries: &mut [f64]) {
    let mut base = 0.0;
    for block in entries.chunks_mut(4096) {
        let mut sum = 0.0;
        let (fours, rest) = block.as_chunks_mut::<4>();
        for four in fours {
            let [a, b, c, d] = *four;
            let (before, half) = (base + sum, a + b);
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
