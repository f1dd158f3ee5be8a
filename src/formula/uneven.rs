//! The chances of a roll in which dice explode or are left out.
//!
//! Every table here runs from the lowest sum to the highest. Chances are only ever multiplied and added, term by term,
//! so that the smallest keep their digits.

use super::convolution::{LONG, try_convolve};
use super::dice::{Dice, Die, EXPLOSIONS, Group, Keep};
use crate::support::budget::{Meter, Stopped};

/// The chance of each sum of `dice`.
pub fn chances(dice: &Dice, meter: &mut Meter<'_>) -> Result<Vec<f64>, Stopped> {
    let mut sums = vec![1.0];
    for group in &dice.groups {
        let mut table = group_chances(*group, meter)?;
        if group.subtracted {
            table.reverse();
        }
        sums = added(&sums, &table, meter)?;
    }
    Ok(sums)
}

/// Whether each sum of `dice` can occur. A `d6!` is never 6.
pub fn possible(dice: &Dice, meter: &mut Meter<'_>) -> Result<Vec<bool>, Stopped> {
    let marked = |table: Vec<f64>| table.into_iter().map(|entry| f64::from(entry > 0.0)).collect::<Vec<_>>();
    let mut sums = vec![1.0];
    for group in &dice.groups {
        let mut values = marked(die_chances(group.die));
        if group.subtracted {
            values.reverse();
        }
        // The dice that are kept can show anything, since the others can all be at the far end.
        for _ in 0..group.kept() {
            sums = marked(added(&sums, &values, meter)?);
        }
    }
    Ok(sums.into_iter().map(|mark| mark > 0.0).collect())
}

/// Roughly the nanoseconds that [`chances`] and [`possible`] take.
pub fn work(dice: &Dice) -> usize {
    let mut work = dice.span().pow(2) / 4;
    for group in dice.groups.iter().filter(|group| group.keep != Keep::All) {
        let width = group.die.width();
        work += i64::from(group.kept()).pow(3) * width.pow(2) / 25 + i64::from(group.count).pow(2) * width;
    }
    work as usize
}

/// Row `n` has the chances that 0, 1, 2… of `n` tries succeed, up to row `tries`. Each try succeeds with the chance
/// `yes`, and fails with the chance `no`.
pub fn binomials(tries: usize, yes: f64, no: f64) -> Vec<Vec<f64>> {
    let mut rows = vec![vec![1.0]];
    for last in 0..tries {
        let mut row = vec![0.0; last + 2];
        for (successes, chance) in rows[last].iter().enumerate() {
            row[successes] += chance * no;
            row[successes + 1] += chance * yes;
        }
        rows.push(row);
    }
    rows
}

fn die_chances(die: Die) -> Vec<f64> {
    let Die::Exploding(faces) = die else { return vec![1.0 / die.width() as f64; die.width() as usize] };
    let mut chances = Vec::new();
    let mut chance = 1.0;
    for explosions in 0..=EXPLOSIONS {
        chance /= f64::from(faces);
        chances.extend(std::iter::repeat_n(chance, faces as usize - 1));
        chances.push(if explosions == EXPLOSIONS { chance } else { 0.0 });
    }
    chances
}

fn group_chances(group: Group, meter: &mut Meter<'_>) -> Result<Vec<f64>, Stopped> {
    let mut die = die_chances(group.die);
    let count = group.count as usize;
    match group.keep {
        Keep::All => (0..count).try_fold(vec![1.0], |sums, _| added(&sums, &die, meter)),
        Keep::Highest(kept) => highest(&die, count, kept as usize, meter),
        Keep::Lowest(kept) => {
            die.reverse();
            let mut sums = highest(&die, count, kept as usize, meter)?;
            sums.reverse();
            Ok(sums)
        }
    }
}

/// The chances of the sum of the `kept` highest of `count` dice.
///
/// It goes through a die's values from the top down, and decides how many of the remaining dice show each.
fn highest(die: &[f64], count: usize, kept: usize, meter: &mut Meter<'_>) -> Result<Vec<f64>, Stopped> {
    let top = die.len() - 1;
    let mut below = vec![0.0];
    for chance in die {
        below.push(below[below.len() - 1] + chance);
    }
    // `tables[n][sum]` is the chance that `n` dice are above the current value, with this sum. The last table has the
    // throws in which all the kept dice are known.
    let mut tables: Vec<Vec<f64>> = (0..=kept).map(|placed| vec![0.0; placed * top + 1]).collect();
    tables[0][0] = 1.0;
    for value in (0..=top).rev() {
        let at_most = below[value + 1];
        let binomials = binomials(count, die[value] / at_most, below[value] / at_most);
        meter.spend(count * count)?;
        for placed in (0..kept).rev() {
            let shares = &binomials[count - placed];
            let (fewer, more) = tables.split_at_mut(placed + 1);
            let sums = &mut fewer[placed][placed * value..];
            meter.spend(sums.len() * more.len())?;
            for (showing, table) in (1..).zip(more) {
                let share = if placed + showing < kept { shares[showing] } else { shares[showing..].iter().sum() };
                for (slot, chance) in table[(placed + showing) * value..].iter_mut().zip(&*sums) {
                    *slot += chance * share;
                }
            }
            for chance in sums {
                *chance *= shares[0];
            }
        }
    }
    Ok(tables.swap_remove(kept))
}

/// The chances of the sum of two independent amounts. Short pieces keep the convolution clear of the Fourier
/// transform, whose rounding would drown small chances.
fn added(one: &[f64], other: &[f64], meter: &mut Meter<'_>) -> Result<Vec<f64>, Stopped> {
    let mut sums = vec![0.0; one.len() + other.len() - 1];
    for (index, piece) in other.chunks(LONG).enumerate() {
        for (sum, chance) in sums[index * LONG..].iter_mut().zip(try_convolve(one, piece, usize::MAX, meter)?) {
            *sum += chance;
        }
    }
    Ok(sums)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use proptest::prelude::*;

    use super::*;
    use crate::support::budget::run_to_end;
    use crate::testing::{dice_throws, groups};

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]

        #[test]
        fn the_chances_are_those_of_every_throw(groups in prop::collection::vec(groups(), 1..=2), bonus in -3..=3_i64) {
            let dice = Dice { groups, bonus };
            let throws = dice_throws(&dice);
            let (lowest, highest) = dice.sums();
            prop_assert_eq!((throws.keys().next(), throws.keys().last()), (Some(&lowest), Some(&highest)));
            let chances = run_to_end(|meter| chances(&dice, meter));
            let possible = run_to_end(|meter| possible(&dice, meter));
            for (index, sum) in (lowest..=highest).enumerate() {
                let plain = throws.get(&sum).copied().unwrap_or(0.0);
                prop_assert!((chances[index] - plain).abs() <= plain * 1e-12, "{sum} of {dice}");
                prop_assert_eq!(possible[index], plain > 0.0);
            }
        }
    }

    #[test]
    fn throws_fall_as_often_as_their_chances_say() {
        let mut random = fastrand::Rng::with_seed(1);
        for text in ["4d6kh3", "2d20kl1", "4dF+1", "2d3!-d2!", "3d4!kh2"] {
            let dice: Dice = text.parse().unwrap();
            let mut shares = BTreeMap::new();
            for _ in 0..40_000 {
                *shares.entry(dice.throw(&mut random)).or_insert(0.0) += 1.0 / 40_000.0;
            }
            for (sum, chance) in (dice.sums().0..).zip(run_to_end(|meter| chances(&dice, meter))) {
                let share = shares.get(&sum).copied().unwrap_or(0.0);
                assert!((share - chance).abs() < 0.01 && (chance > 0.0 || share == 0.0), "{sum} of {text}");
            }
        }
    }

    #[test]
    fn wide_dice_keep_their_smallest_chances() {
        let chances = run_to_end(|meter| chances(&"2d100!".parse().unwrap(), meter));
        assert!((chances[chances.len() - 1] / 1e-84 - 1.0).abs() < 1e-12);
        assert!((chances.iter().sum::<f64>() - 1.0).abs() < 1e-12);
    }
}
