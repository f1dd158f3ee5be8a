//! The exact chance of a win under fair dice, in a plain level. `strategy` has it for the others.
//!
//! For one number of lives, a table holds the chance of winning from each energy. It is carried from the last
//! encounter back to the first, each [`Roll`] averaging it over what the dice can do. A fall is worth what a full
//! hero with one life fewer has before the same encounter, which the previous pass left behind. Memory is therefore
//! energy + encounters, not their product.

use rustc_hash::FxHashMap;

use super::level::{Encounter, Energy, Event};
use super::roll::{Roll, Tables};
use crate::odds::LEAST_CHANCE;
use crate::{limits, memory};

/// What tables hold for a certain win: a power of two that keeps the least chances clear of slow subnormal numbers.
const CERTAIN: f64 = (1_u128 << 120) as f64;

/// Lives × energy × encounters: the work that the chance at `energy` takes.
pub fn work(level: &Energy, energy: i64) -> u64 {
    (level.lives as u64).saturating_mul(energy as u64).saturating_mul(level.encounters.len() as u64)
}

/// The chance of a win from an `energy` that leaves it to the dice, unless that is past the limits on size.
pub fn win_chance(level: &Energy, energy: i64) -> Option<f64> {
    if work(level, energy) > limits::CHANCE_SIZE || energy > limits::CHANCE_ENERGY {
        return None;
    }
    let (rolls, order) = rolls(level, energy)?;
    let _memory = memory::TABLES.reserve(energy as usize * 24);
    // Ignoring the chances below a floor costs the result no more than that floor at each step.
    let steps = (level.lives as usize * order.len()) as f64;
    let mut chance = carry(&rolls, &order, level.lives, energy, CERTAIN * 1e-40)?;
    if chance < CERTAIN * 1e-26 * steps && rolls.iter().any(|roll| roll.is_dear(energy as usize)) {
        chance = carry(&rolls, &order, level.lives, energy, CERTAIN * 1e-300 * 1e-24)?;
    }
    Some((chance / CERTAIN).clamp(LEAST_CHANCE, 1.0_f64.next_down()))
}

/// The chance before the first encounter, unless it has not settled within the limit on steps.
fn carry(rolls: &[Roll], order: &[u32], lives: i64, energy: i64, floor: f64) -> Option<f64> {
    let mut tables = Tables::default();
    let mut after_a_fall = vec![0.0; order.len()];
    for life in 0..lives as usize {
        if life * order.len() > limits::CHANCE_STEPS {
            return None;
        }
        let mut is_settled = true;
        tables.chances.clear();
        tables.chances.resize(energy as usize, CERTAIN);
        for (&roll, fallen) in order.iter().zip(&mut after_a_fall).rev() {
            rolls[roll as usize].average(&mut tables, *fallen, floor);
            is_settled &= tables.chances[energy as usize - 1] <= *fallen;
            *fallen = tables.chances[energy as usize - 1];
        }
        // A life that adds nothing leaves the next with the same work to do.
        if is_settled {
            break;
        }
    }
    Some(after_a_fall[0])
}

/// Each distinct roll, and which of them each encounter makes.
fn rolls(level: &Energy, energy: i64) -> Option<(Vec<Roll>, Vec<u32>)> {
    let mut known: FxHashMap<Encounter, u32> = FxHashMap::default();
    known.reserve(64);
    let mut rolls = Vec::with_capacity(64);
    let mut order = Vec::with_capacity(level.encounters.len());
    let (mut work, mut stored) = (0_u64, 0);
    for &encounter in &level.encounters {
        let roll = *known.entry(encounter).or_insert(rolls.len() as u32);
        if roll as usize == rolls.len() {
            let Event::Effect(effect) = level.event(encounter) else { return None };
            rolls.push(Roll::new(&effect, level.scaling, energy)?);
            stored += rolls[roll as usize].outcomes();
        }
        work += rolls[roll as usize].outcomes() as u64 * (level.lives * energy) as u64;
        if work > limits::CHANCE_OUTCOMES || stored > limits::ROLL_OUTCOMES {
            return None;
        }
        order.push(roll);
    }
    Some((rolls, order))
}
