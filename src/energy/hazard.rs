//! Encounters as distributions, and carrying a table over one of them. Tables hold an entry for each energy from 1.

use rustc_hash::FxHashMap;

use super::level::{Encounter, Energy, Event};
use crate::hero::{Distribution, Effect, Scaling};
use crate::limits;

/// What an encounter can do. The chances that are left over are of damage that fells any hero, or healing that fills any.
#[derive(Debug, Default)]
pub struct Hazard {
    damage: Distribution,
    heal: Distribution,
    /// The chance that it heals, cut off or not.
    heals: f64,
    /// The damage to expect, less the healing.
    pub mean: f64,
}

/// The distinct hazards of a level.
#[derive(Debug)]
pub struct Hazards {
    distinct: Vec<Hazard>,
    order: Vec<u32>,
    pub flask: Hazard,
}

impl Hazards {
    /// Nothing if the rolls are too wide to list.
    pub fn new(level: &Energy) -> Option<Self> {
        let (mut known, mut distinct, mut room) =
            (FxHashMap::<Encounter, u32>::default(), Vec::new(), limits::ROLL_OUTCOMES);
        let mut order = Vec::with_capacity(level.encounters.len());
        for &encounter in &level.encounters {
            order.push(*known.entry(encounter).or_insert(distinct.len() as u32));
            if known.len() > distinct.len() {
                let hazard = Hazard::new(&level.event(encounter), level.scaling)?;
                room = room.checked_sub(hazard.damage.chances.len() + hazard.heal.chances.len())?;
                distinct.push(hazard);
            }
        }
        let flask = level.flasks.as_ref().map(|flasks| Hazard::new(&Event::Effect(flasks.heal.clone()), level.scaling));
        Some(Self { distinct, order, flask: flask.unwrap_or(Some(Hazard::default()))? })
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Hazard> + ExactSizeIterator {
        self.order.iter().map(|&index| &self.distinct[index as usize])
    }

    pub fn size(&self) -> usize {
        self.distinct.iter().map(|hazard| hazard.damage.chances.len() + hazard.heal.chances.len()).sum()
    }
}

impl Hazard {
    fn new(event: &Event, scaling: Scaling) -> Option<Self> {
        let mut hazard = Self::default();
        for (share, event) in event.draws() {
            let (amounts, mean) = match event {
                Event::Fight(fight) => (fight.damage.clone(), fight.mean),
                Event::Effect(effect) if effect.dice().sums().1 - effect.dice().sums().0 <= limits::FIGHT_ENERGY => {
                    let sums = Distribution::of(effect.dice());
                    let changes = sums.outcomes().map(|(sum, chance)| (effect.change(sum, scaling), chance));
                    let mean = changes.clone().map(|(change, chance)| -change as f64 * chance).sum();
                    (
                        Distribution::below(
                            limits::FIGHT_ENERGY,
                            changes.map(|(change, chance)| (change.abs(), chance)),
                        ),
                        mean,
                    )
                }
                _ => return None,
            };
            let heals = matches!(event, Event::Effect(Effect::Heal(_)));
            let sum = if heals { &mut hazard.heal } else { &mut hazard.damage };
            *sum = amounts.scaled(share).or(sum);
            hazard.heals += if heals { share } else { 0.0 };
            hazard.mean += share * mean;
        }
        Some(hazard)
    }

    /// The damage that it stays within with this `chance`, unless that is fatal to any hero.
    pub fn damage_within(&self, chance: f64) -> Option<i64> {
        if self.heals >= chance { Some(0) } else { self.damage.quantile(chance - self.heals) }
    }

    /// Roughly the multiplications that carrying a table over it takes.
    pub fn work(&self, energy: i64) -> u64 {
        let parts = [&self.damage, &self.heal].into_iter().filter(|part| !part.chances.is_empty());
        500 + energy as u64 * parts.map(|part| part.work(energy as usize) as u64).sum::<u64>()
    }

    /// The chances of a win before it, from those `after`. `fallen` is the chance after losing a life here.
    pub fn backward(&self, after: &[f64], fallen: f64) -> Vec<f64> {
        // Measured from what a fall is worth, damage that goes past the table's end counts for nothing; and likewise
        // healing, measured from what full energy is worth.
        let full = after[after.len() - 1];
        let base = fallen * (1.0 - self.heals) + full * self.heals;
        let mut before = if self.damage.chances.is_empty() {
            vec![base; after.len()]
        } else {
            let mut before = self.damage.shift(&after.iter().map(|chance| chance - fallen).collect::<Vec<_>>());
            for chance in &mut before {
                *chance += base;
            }
            before
        };
        if !self.heal.chances.is_empty() {
            let healed = self.heal.shift(&after.iter().rev().map(|chance| chance - full).collect::<Vec<_>>());
            before.iter_mut().rev().zip(healed).for_each(|(chance, more)| *chance += more);
        }
        before
    }

    /// The shares of runs at each energy after it, from those `before`; and the share that falls.
    pub fn forward(&self, before: &[f64]) -> (Vec<f64>, f64) {
        let total: f64 = before.iter().sum();
        let mut after = self.damage.shift(&before.iter().rev().copied().collect::<Vec<_>>());
        after.reverse();
        let fallen = total * (1.0 - self.heals) - after.iter().sum::<f64>();
        if self.heals > 0.0 {
            let healed = self.heal.shift(before);
            after[before.len() - 1] += total * self.heals - healed.iter().sum::<f64>();
            after.iter_mut().zip(healed).for_each(|(share, more)| *share += more);
        }
        (after, fallen.max(0.0))
    }
}
