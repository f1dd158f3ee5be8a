//! How many of the hero's turns an enemy takes to kill.
//!
//! This first counts the hits, which are the turns that do damage, and then the wait for each of them. A long fight
//! would need a convolution for every hit. Instead the enemy's hit points move on by a stride of many hits at a time,
//! and the chance to die at each hit within a stride is one sum of products (baby steps and giant steps).

use super::damage::Amounts;
use super::turn::Turn;
use crate::formula::Distribution;
use crate::support::budget::{Meter, Stopped};
use crate::support::error::{Error, Result};
use crate::support::limits;
use crate::support::words::quote;

/// The tables for the hits of one stride stop growing at about this many chances.
const STRIDE_ENTRIES: usize = 4_000_000;
/// A fight of fewer hits than this is worked out hit by hit, unless that is past the limit on work.
const SHORT_FIGHT: f64 = 64.0;
/// A wait whose chance is below e to the minus this is left out.
const NEGLIGIBLE_EXPONENT: f64 = 46.0;

/// The number of the hero's turns that an enemy takes to kill.
#[derive(Debug)]
pub struct TurnsToKill {
    pub chances: Distribution,
    pub fewest: i64,
    /// It is missing if the hero may do no damage for ever.
    pub most: Option<i64>,
}

impl TurnsToKill {
    /// `None` if the hero can never hurt the `enemy`, whose name is only for errors.
    pub fn new(enemy: &str, hp: &Amounts, hero: &Turn, meter: &mut Meter<'_>) -> Result<Option<Self>> {
        let Some(extremes) = Self::without_chances(hp, hero) else { return Ok(None) };
        Ok(Some(Self { chances: chances_of_turns(enemy, hp, hero, meter)?, ..extremes }))
    }

    /// Only the fewest turns and the most, which take no work. That is enough to outline a level, and not to solve it.
    pub fn without_chances(hp: &Amounts, hero: &Turn) -> Option<Self> {
        let (weakest, strongest) = hero.extremes();
        if strongest == 0 {
            return None;
        }
        let fewest = (hp.least() + strongest - 1) / strongest;
        let most = if weakest > 0 { Some((hp.most() + weakest - 1) / weakest) } else { None };
        Some(Self { chances: Distribution::default(), fewest, most })
    }

    /// How many numbers it holds.
    pub fn size(&self) -> usize {
        self.chances.chances.len()
    }
}

fn too_many_rounds(enemy: &str) -> Error {
    Error::invalid(format!("killing {} can take more than the limit of {} rounds", quote(enemy), limits::ROUNDS))
        .fix("let the hero hit more often, or harder")
}

fn too_much_work(enemy: &str) -> Error {
    Error::invalid(format!("the fight with {} is too long and too varied to work out", quote(enemy)))
        .fix("divide its hit points and the hero's damage by the same number")
}

/// The chances of each number of turns. The hero must be able to do some damage.
fn chances_of_turns(enemy: &str, hp: &Amounts, hero: &Turn, meter: &mut Meter<'_>) -> Result<Distribution> {
    let damage = hero.total(hp.most(), meter)?;
    let miss = damage.chance(0);
    let Some(wait) = wait_for_a_hit(miss) else { return Err(too_many_rounds(enemy)) };
    let hit = Distribution::below(i64::MAX, damage.outcomes().filter(|&(damage, _)| damage > 0));
    let hit = hit.scaled(1.0 / (1.0 - miss));
    let Some(hits) = hits_to_kill(hp, &hit, hero.extremes().1, meter)? else { return Err(too_much_work(enemy)) };

    let turns = wait.repeated(&hits, limits::ROUNDS, meter)?;
    let total = turns.total();
    // The hits' chances add up to 1 but for rounding. Any further loss was cut off at the limit.
    if total <= hits.total() - 1e-10 {
        return Err(too_many_rounds(enemy));
    }
    Ok(turns.without_tail().scaled(1.0 / total))
}

/// The turns up to the next hit, where each does no damage with the chance `miss`. This is a geometric distribution.
/// `None` if the wait can pass the limit on rounds.
fn wait_for_a_hit(miss: f64) -> Option<Distribution> {
    let decay = (-miss.min(1.0).ln()).max(1e-9);
    let longest = (NEGLIGIBLE_EXPONENT / decay).ceil() + 1.0;
    if longest > limits::ROUNDS as f64 {
        return None;
    }
    let waits = (1..=longest as i32).map(|turns| (turns.into(), (1.0 - miss) * miss.powi(turns - 1)));
    Some(Distribution::below(i64::MAX, waits))
}

/// The chances of each number of hits, or `None` if they are past the limit on work.
///
/// `hit` is the damage of one hit, without the amounts that kill any enemy at once. `strongest` counts those too.
fn hits_to_kill(
    hp: &Amounts,
    hit: &Distribution,
    strongest: i64,
    meter: &mut Meter<'_>,
) -> Result<Option<Distribution>, Stopped> {
    let mean_damage = hit.mean() + (1.0 - hit.total()) * hp.most() as f64;
    let hits = hp.most() as f64 / mean_damage;
    let length = (hits.sqrt() / 2.0) as usize;
    if hits < SHORT_FIGHT && length > 1 {
        let one_hit = Stride::new(hit, strongest, hp.most(), 1, meter)?;
        if let Some(chances) = count_in_strides(hp, &one_hit, meter)? {
            return Ok(Some(chances));
        }
    }
    let stride = Stride::new(hit, strongest, hp.most(), length, meter)?;
    count_in_strides(hp, &stride, meter)
}

/// Like [`hits_to_kill`], with a given `stride`.
fn count_in_strides(hp: &Amounts, stride: &Stride, meter: &mut Meter<'_>) -> Result<Option<Distribution>, Stopped> {
    // Hit points count up from below, and the enemy dies at 0.
    let mut alive = Distribution::below(0, hp.outcomes().map(|(hp, chance)| (-hp, chance)));
    let mut kills = Vec::new();
    let mut work = 0;
    while !alive.chances.is_empty() {
        work += alive.chances.len() * (stride.damage.work(alive.chances.len()) + stride.partial.len());
        if work as u64 > limits::FIGHT_WORK / 4 {
            return Ok(None);
        }
        let mut dead_before = 0.0;
        for hits in &stride.partial {
            meter.spend(alive.chances.len())?;
            let dead = hits.chance_to_kill(&alive);
            kills.push((dead - dead_before).max(0.0));
            dead_before = dead;
        }
        let survivors = alive.try_plus(&stride.damage, 0, meter)?;
        // Until a stride can kill, any loss is rounding.
        let dead = if fewest_hp(&alive) <= stride.most { alive.total() - survivors.total() } else { 0.0 };
        kills.push((dead - dead_before).max(0.0));
        alive = survivors;
    }
    Ok(Some(Distribution::below(i64::MAX, (1..).zip(kills.iter().copied()))))
}

/// `alive` has the enemy's hit points, as numbers below 0.
fn fewest_hp(alive: &Distribution) -> i64 {
    -alive.most()
}

/// The hits that are taken in one step. In a long fight they are about half the square root of all its hits.
struct Stride {
    /// The first hit, the first two, and so on, up to all but the last.
    partial: Vec<Hits>,
    /// The damage of all of them, cut off where it kills any enemy.
    damage: Distribution,
    /// The most damage that they can do.
    most: i64,
}

impl Stride {
    /// It has at least one hit, and up to `length` of them.
    fn new(
        hit: &Distribution,
        strongest: i64,
        most_hp: i64,
        length: usize,
        meter: &mut Meter<'_>,
    ) -> Result<Self, Stopped> {
        let mut stride = Self { partial: Vec::new(), damage: hit.clone(), most: strongest };
        let mut entries = 0;
        while stride.partial.len() + 1 < length && entries < STRIDE_ENTRIES {
            stride.partial.push(Hits::new(&stride.damage, stride.most, most_hp));
            entries += stride.damage.chances.len();
            stride.damage = stride.damage.try_plus(hit, most_hp, meter)?;
            stride.most = stride.most.saturating_add(strongest);
        }
        Ok(stride)
    }
}

/// The damage of a fixed number of hits.
struct Hits {
    least: i64,
    most: i64,
    /// The chances of at least `least` damage, of at least one more, and so on. The last is for all larger amounts.
    at_least: Vec<f64>,
}

impl Hits {
    /// `damage` is cut off at `most_hp`, and `most` is not.
    fn new(damage: &Distribution, most: i64, most_hp: i64) -> Self {
        // Where nothing can have been cut off, a total below 1 is only rounding.
        let cut_off = if most >= most_hp { (1.0 - damage.total()).max(0.0) } else { 0.0 };
        let mut at_least = vec![cut_off; damage.chances.len() + 1];
        for (index, chance) in damage.chances.iter().enumerate().rev() {
            at_least[index] = at_least[index + 1] + chance;
        }
        Self { least: damage.least, most, at_least }
    }

    /// `alive` has the enemy's hit points, as numbers below 0.
    fn chance_to_kill(&self, alive: &Distribution) -> f64 {
        let last = self.at_least.len() as i64 - 1;
        let within_reach = (fewest_hp(alive)..=self.most).zip(alive.chances.iter().rev());
        within_reach.map(|(hp, chance)| chance * self.at_least[(hp - self.least).clamp(0, last) as usize]).sum()
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::btree_map;
    use proptest::prelude::*;

    use super::*;
    use crate::support::budget::Budget;

    fn amounts(values: impl Strategy<Value = i64>) -> impl Strategy<Value = Amounts> {
        btree_map(values, 1..20_u32, 1..5).prop_map(|weights| {
            let total: u32 = weights.values().sum();
            weights.into_iter().map(|(value, weight)| (value, f64::from(weight) / f64::from(total))).collect()
        })
    }

    /// The chance that the enemy dies in each turn, from the first, by playing turn after turn.
    fn turn_by_turn(hp: &Amounts, damage: &Amounts) -> Vec<f64> {
        let mut alive = vec![0.0; hp.most() as usize + 1];
        for (hp, chance) in hp.outcomes() {
            alive[hp as usize] = chance;
        }
        let mut deaths = Vec::new();
        while alive.iter().sum::<f64>() > 1e-14 {
            let mut next = vec![0.0; alive.len()];
            for (left, &chance) in alive.iter().enumerate() {
                for (amount, share) in damage.outcomes() {
                    next[left.saturating_sub(amount as usize)] += chance * share;
                }
            }
            deaths.push(std::mem::take(&mut next[0]));
            alive = next;
        }
        deaths
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(100))]

        #[test]
        fn strides_give_the_chances_of_single_turns(
            hp in amounts(1..400_i64),
            damage in amounts(prop_oneof![8 => 0..6_i64, 1 => 6..500_i64]),
        ) {
            prop_assume!(damage.most() > 0);
            let hero = Turn { strikes: Amounts::from_iter([(1, 1.0)]), damage: damage.clone() };
            let turns = chances_of_turns("orc", &hp, &hero, &mut Budget::unlimited().meter()).unwrap();
            for (chance, turn) in turn_by_turn(&hp, &damage).into_iter().zip(1..) {
                prop_assert!((turns.chance(turn) - chance).abs() < 1e-12, "in turn {turn}");
            }
        }
    }
}
