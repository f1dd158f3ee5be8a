//! The exact chance of a win under fair dice, in a plain level. `strategy` has it for the others.
//!
//! For one number of lives, a table holds the chance of winning from each energy. It is carried from the last
//! encounter back to the first, and each roll averages it over what the dice can do. A fall is worth what a full
//! hero with one life fewer has before the same encounter, which the previous pass left behind. Memory is therefore
//! energy + encounters, not their product.

use super::average::{Averager, Tables};
use super::level::{Energy, Event};
use crate::result::odds::LEAST_CHANCE;
use crate::support::budget::{Meter, Stopped};
use crate::support::{limits, memory};

/// What tables hold for a certain win: a power of two that keeps the least chances clear of slow subnormal numbers.
const CERTAIN: f64 = (1_u128 << 120) as f64;
/// Slow rolls skip the chances below a floor, which costs the result no more than that floor at each step.
const USUAL_FLOOR: f64 = CERTAIN * 1e-40;
/// A result below this for each step may have lost digits to the usual floor, and is worked out again with the lowest.
const NEAR_THE_FLOOR: f64 = CERTAIN * 1e-26;
const LOWEST_FLOOR: f64 = CERTAIN * 1e-300 * 1e-24;

/// Lives × energy × encounters: the work that the chance at `energy` takes.
pub fn work(level: &Energy, energy: i64) -> u64 {
    (level.lives as u64).saturating_mul(energy as u64).saturating_mul(level.encounters.len() as u64)
}

/// The chance of a win from an `energy` that leaves it to the dice. `None` if that is past the limits on size.
pub fn win_chance(level: &Energy, energy: i64, meter: &mut Meter<'_>) -> Result<Option<f64>, Stopped> {
    if work(level, energy) > limits::CHANCE_SIZE || energy > limits::CHANCE_ENERGY {
        return Ok(None);
    }
    let Some(rolls) = Rolls::new(level, energy, meter)? else { return Ok(None) };
    let _memory = memory::TABLES.reserve(energy as usize * 24);
    let mut chance = rolls.chance(USUAL_FLOOR, meter)?;
    let steps = (level.lives as usize * level.encounters.len()) as f64;
    if chance.is_some_and(|chance| chance < NEAR_THE_FLOOR * steps) && rolls.has_slow_roll() {
        chance = rolls.chance(LOWEST_FLOOR, meter)?;
    }
    Ok(chance.map(|chance| (chance / CERTAIN).clamp(LEAST_CHANCE, 1.0_f64.next_down())))
}

/// A plain level, ready to be played with one full energy.
struct Rolls {
    distinct: Vec<Averager>,
    /// For each encounter, the index of its roll.
    order: Vec<u32>,
    lives: usize,
    energy: usize,
}

impl Rolls {
    /// `None` if too many outcomes would have to be listed one by one.
    fn new(level: &Energy, energy: i64, meter: &mut Meter<'_>) -> Result<Option<Self>, Stopped> {
        let (encounters, order) = level.distinct_encounters(meter)?;
        let mut distinct = Vec::with_capacity(encounters.len());
        let mut stored = 0;
        for encounter in encounters {
            let Event::Effect(effect) = level.event(encounter) else { return Ok(None) };
            let Some(roll) = Averager::new(&effect, level.scaling, energy, meter)? else { return Ok(None) };
            stored += roll.listed_outcomes();
            if stored > limits::ROLL_OUTCOMES {
                return Ok(None);
            }
            distinct.push(roll);
        }
        let listed: u64 = order.iter().map(|&roll| distinct[roll as usize].listed_outcomes() as u64).sum();
        if listed.saturating_mul((level.lives * energy) as u64) > limits::CHANCE_OUTCOMES {
            return Ok(None);
        }
        Ok(Some(Self { distinct, order, lives: level.lives as usize, energy: energy as usize }))
    }

    fn has_slow_roll(&self) -> bool {
        self.distinct.iter().any(|roll| roll.is_slow(self.energy))
    }

    /// The chance before the first encounter, times [`CERTAIN`]. `None` if more lives still raise it at the limit on
    /// steps.
    fn chance(&self, floor: f64, meter: &mut Meter<'_>) -> Result<Option<f64>, Stopped> {
        let mut tables = Tables::default();
        let mut after_a_fall = vec![0.0; self.order.len()];
        for life in 0..self.lives {
            if life * self.order.len() > limits::CHANCE_STEPS {
                return Ok(None);
            }
            meter.spend(self.energy)?;
            tables.chances.clear();
            tables.chances.resize(self.energy, CERTAIN);
            let mut is_settled = true;
            for (&roll, fallen) in self.order.iter().zip(&mut after_a_fall).rev() {
                self.distinct[roll as usize].average(&mut tables, *fallen, floor, meter)?;
                let with_full_energy = tables.chances[self.energy - 1];
                is_settled &= with_full_energy <= *fallen;
                *fallen = with_full_energy;
            }
            // If this life has added nothing, nor will any further one.
            if is_settled {
                break;
            }
        }
        Ok(Some(after_a_fall[0]))
    }
}
