//! The exact chance of a win under fair dice.
//!
//! For one number of lives, a table holds the chance of winning from each energy. It is carried from the last
//! encounter back to the first, each [`Roll`] averaging it over what the dice can do. A fall is worth what a full
//! hero with one life fewer has before the same encounter, which the previous pass left behind. Memory is therefore
//! energy + encounters, not their product.

use rustc_hash::FxHashMap;

use super::roll::{Roll, Tables};
use super::{Encounter, Energy, least_energy};
use crate::limits;

/// A chance above 0 but below this is given as this: doubles reach little further.
pub const LEAST_CHANCE: f64 = 1e-300;

/// A level with the energies between which the dice matter.
#[derive(Clone, Copy, Debug)]
pub struct Odds<'a> {
    level: &'a Energy,
    /// The least energy that wins under the luckiest dice.
    pub possible: i64,
    /// The least energy that wins under the worst dice.
    pub certain: i64,
}

impl<'a> Odds<'a> {
    pub fn new(level: &'a Energy, required: i64) -> Self {
        Self { level, possible: least_energy(&level.luckiest(), level.lives), certain: required }
    }

    /// Lives × energy × encounters: the work that the chance at `energy` takes.
    pub fn size(&self, energy: i64) -> u64 {
        (self.level.lives as u64).saturating_mul(energy as u64).saturating_mul(self.level.encounters.len() as u64)
    }

    /// Whether the dozens of chances that a search over energies takes can be had while a designer waits.
    pub fn is_quick_to_search(&self) -> bool {
        self.possible == self.certain || self.size(self.certain) <= limits::CHANCE_SEARCH
    }

    /// The chance of a win from `energy`, unless that is past the limits on size. Only a certain win gives 1, and
    /// only a certain loss 0.
    pub fn chance(&self, energy: i64) -> Option<f64> {
        if energy >= self.certain {
            return Some(1.0);
        }
        if energy < self.possible {
            return Some(0.0);
        }
        if self.size(energy) > limits::CHANCE_SIZE || energy > limits::CHANCE_ENERGY {
            return None;
        }
        let (rolls, order) = self.rolls(energy)?;
        let mut tables = Tables::default();
        let mut after_a_fall = vec![0.0; order.len()];
        for _ in 0..self.level.lives {
            tables.chances.clear();
            tables.chances.resize(energy as usize, 1.0);
            for (&roll, fallen) in order.iter().zip(&mut after_a_fall).rev() {
                rolls[roll as usize].average(&mut tables, *fallen);
                *fallen = tables.chances[energy as usize - 1];
            }
        }
        Some(after_a_fall[0].clamp(LEAST_CHANCE, 1.0_f64.next_down()))
    }

    /// Each distinct roll, and which of them each encounter makes.
    fn rolls(&self, energy: i64) -> Option<(Vec<Roll>, Vec<u32>)> {
        let mut known: FxHashMap<Encounter, u32> = FxHashMap::default();
        known.reserve(64);
        let mut rolls = Vec::with_capacity(64);
        let mut order = Vec::with_capacity(self.level.encounters.len());
        let (mut work, mut stored) = (0_u64, 0);
        for &encounter in &self.level.encounters {
            let roll = *known.entry(encounter).or_insert(rolls.len() as u32);
            if roll as usize == rolls.len() {
                rolls.push(Roll::new(&self.level.effect(encounter), self.level.scaling, energy)?);
                stored += rolls[roll as usize].outcomes();
            }
            work += rolls[roll as usize].outcomes() as u64 * (self.level.lives * energy) as u64;
            if work > limits::CHANCE_OUTCOMES || stored > limits::ROLL_OUTCOMES {
                return None;
            }
            order.push(roll);
        }
        Some((rolls, order))
    }
}
