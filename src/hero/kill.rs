//! How many of the hero's turns an enemy takes to kill.
//!
//! This first counts the hits, which are the turns that do damage, and then the wait for each of them. A long fight
//! would need a convolution for every hit. Instead the enemy's hit points move on by a stride of many hits at a time,
//! and the chance to die at each hit within a stride is one sum of products (baby steps and giant steps).

use super::turn::{Amounts, Turn};
use crate::error::Error;
use crate::formula::Distribution;
use crate::limits;
use crate::words::quote;

/// The tables for the hits of one stride stop growing at about this many chances.
const STRIDE_ENTRIES: usize = 4_000_000;
/// A wait whose chance is below e to the minus this is left out.
const NEGLIGIBLE_EXPONENT: f64 = 46.0;

/// The limit that a fight goes past.
#[derive(Debug, PartialEq, Eq)]
pub enum Limit {
    Rounds,
    Work,
}

impl Limit {
    pub fn error(&self, enemy: &str) -> Error {
        let enemy = quote(enemy);
        match self {
            Self::Rounds => {
                Error::invalid(format!("killing {enemy} can take more than the limit of {} rounds", limits::ROUNDS))
                    .fix("let the hero hit more often, or harder")
            }
            Self::Work => Error::invalid(format!("the fight with {enemy} is too long and too varied to work out"))
                .fix("divide its hit points and the hero's damage by the same number"),
        }
    }
}

/// The chances of each number of turns. The hero must be able to do some damage.
pub fn turns_to_kill(hp: &Amounts, hero: &Turn) -> Result<Distribution, Limit> {
    let most_hp = hp[hp.len() - 1].0;
    let damage = hero.total(most_hp);
    let idle = damage.chance(0);
    let longest_wait = (NEGLIGIBLE_EXPONENT / -idle.min(1.0).ln().min(-1e-9)).ceil() + 1.0;
    if longest_wait > limits::ROUNDS as f64 {
        return Err(Limit::Rounds);
    }
    let hit = Distribution::below(i64::MAX, damage.outcomes().filter(|&(damage, _)| damage > 0));
    let hits = hits_to_kill(hp, &hit.scaled(1.0 / (1.0 - idle)), hero.extremes().1)?;

    let waits = (1..=longest_wait as i32).map(|turns| (turns.into(), (1.0 - idle) * idle.powi(turns - 1)));
    let turns = Distribution::below(i64::MAX, waits).repeated(&hits, limits::ROUNDS);
    let total = turns.total();
    if total <= 1.0 - 1e-10 {
        return Err(Limit::Rounds);
    }
    Ok(turns.without_tail().scaled(1.0 / total))
}

/// `hit` is the damage of one hit, without the amounts that kill any enemy at once. `strongest` counts those too.
fn hits_to_kill(hp: &Amounts, hit: &Distribution, strongest: i64) -> Result<Distribution, Limit> {
    let most_hp = hp[hp.len() - 1].0;
    let (stride, stride_damage) = stride(hit, strongest, most_hp);
    // Hit points count up from below, and the enemy dies at 0.
    let mut alive = Distribution::below(0, hp.iter().map(|&(hp, chance)| (-hp, chance)));
    let mut kills = Vec::new();
    let mut work = 0;
    while !alive.chances.is_empty() {
        work += alive.chances.len() * (stride_damage.work(alive.chances.len()) + stride.len());
        if work as u64 > limits::FIGHT_WORK / 4 {
            return Err(Limit::Work);
        }
        let mut dead_before = 0.0;
        for hits in &stride {
            let dead = hits.chance_to_kill(&alive);
            kills.push((dead - dead_before).max(0.0));
            dead_before = dead;
        }
        alive = alive.plus(&stride_damage, 0);
    }
    // The chances add up to 1 but for rounding, which has been multiplied by the number of hits.
    let kills = Distribution { least: 1, chances: kills };
    let total = kills.total();
    Ok(kills.scaled(1.0 / total))
}

/// The first 1, 2, 3… hits of a stride, and the damage of all of it. Its length is near the square root of the fight's.
fn stride(hit: &Distribution, strongest: i64, most_hp: i64) -> (Vec<Hits>, Distribution) {
    let mean = hit.mean() + (1.0 - hit.total()) * most_hp as f64;
    let length = ((most_hp as f64 / mean).sqrt() / 2.0) as usize;
    let mut damage = hit.clone();
    let mut stride = vec![Hits::new(&damage, strongest, most_hp)];
    let mut entries = 0;
    while stride.len() < length && entries < STRIDE_ENTRIES {
        damage = damage.plus(hit, most_hp);
        entries += damage.chances.len();
        let count = stride.len() as i64 + 1;
        stride.push(Hits::new(&damage, strongest.saturating_mul(count), most_hp));
    }
    (stride, damage)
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
        let fewest_hp = 1 - alive.least - alive.chances.len() as i64;
        let last = self.at_least.len() as i64 - 1;
        let within_reach = (fewest_hp..=self.most).zip(alive.chances.iter().rev());
        within_reach.map(|(hp, chance)| chance * self.at_least[(hp - self.least).clamp(0, last) as usize]).sum()
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::btree_map;
    use proptest::prelude::*;

    use super::*;

    fn amounts(values: impl Strategy<Value = i64>) -> impl Strategy<Value = Amounts> {
        btree_map(values, 1..20_u32, 1..5).prop_map(|weights| {
            let total: u32 = weights.values().sum();
            weights.into_iter().map(|(value, weight)| (value, f64::from(weight) / f64::from(total))).collect()
        })
    }

    /// The chance that the enemy dies in each turn, from the first, by playing turn after turn.
    fn turn_by_turn(hp: &Amounts, damage: &Amounts) -> Vec<f64> {
        let mut alive = vec![0.0; hp[hp.len() - 1].0 as usize + 1];
        for &(hp, chance) in hp {
            alive[hp as usize] = chance;
        }
        let mut deaths = Vec::new();
        while alive.iter().sum::<f64>() > 1e-14 {
            let mut next = vec![0.0; alive.len()];
            for (left, &chance) in alive.iter().enumerate() {
                for &(amount, share) in damage {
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
            prop_assume!(damage[damage.len() - 1].0 > 0);
            let hero = Turn { strikes: vec![(1, 1.0)], damage: damage.clone() };
            let turns = turns_to_kill(&hp, &hero).unwrap();
            for (chance, turn) in turn_by_turn(&hp, &damage).into_iter().zip(1..) {
                prop_assert!((turns.chance(turn) - chance).abs() < 1e-12, "in turn {turn}");
            }
        }
    }
}
