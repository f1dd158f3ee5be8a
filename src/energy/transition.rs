//! The chances of the hits and heals that each of a level's encounters can bring.

use super::level::{Energy, Event};
use crate::formula::Distribution;
use crate::hero::{Cutoff, Damage, Effect, FATAL, Scaling};
use crate::support::budget::{Meter, Stopped};
use crate::support::limits;

/// The transitions of a level. Encounters that are alike share one.
#[derive(Debug)]
pub struct Transitions {
    distinct: Vec<Transition>,
    /// For each encounter, the index of its transition.
    order: Vec<u32>,
    pub flask: Transition,
}

impl Transitions {
    /// This works out the level's fights, up to the `cutoff`. `None` if its rolls are too wide to list.
    pub fn new(level: &Energy, cutoff: Cutoff, meter: &mut Meter<'_>) -> Result<Option<Self>, Stopped> {
        let (encounters, order) = level.distinct_encounters(meter)?;
        let mut distinct = Vec::with_capacity(encounters.len());
        let mut stored = 0;
        for encounter in encounters {
            let Some(transition) = Transition::new(&level.event(encounter), level.scaling, cutoff, meter)? else {
                return Ok(None);
            };
            stored += transition.size();
            if stored > limits::ROLL_OUTCOMES {
                return Ok(None);
            }
            distinct.push(transition);
        }
        let flask = match &level.flasks {
            Some(flasks) => Transition::new(&Event::Effect(flasks.heal.clone()), level.scaling, cutoff, meter)?,
            None => Some(Transition::default()),
        };
        Ok(flask.map(|flask| Self { distinct, order, flask }))
    }

    /// The transition of each encounter, in order.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Transition> + ExactSizeIterator {
        self.order.iter().map(|&index| &self.distinct[index as usize])
    }

    /// The transition of the encounter with this index.
    pub fn of(&self, encounter: usize) -> &Transition {
        &self.distinct[self.order[encounter] as usize]
    }

    pub fn distinct(&self) -> &[Transition] {
        &self.distinct
    }

    pub fn encounters(&self) -> usize {
        self.order.len()
    }

    /// How many chances it holds.
    pub fn size(&self) -> usize {
        self.distinct.iter().map(Transition::size).sum()
    }
}

/// All that one encounter can come to, sorted into hits and heals, since those run off opposite ends of a table.
#[derive(Debug, Default)]
pub struct Transition {
    /// Large amounts are cut off.
    pub(super) hits: Distribution,
    /// The amounts healed, from 0 up. Healing that fills any hero is cut off.
    pub(super) heals: Distribution,
    /// The chance of a heal, whether it is cut off or not.
    pub(super) heal_chance: f64,
    /// The damage to expect, less the healing.
    pub mean: f64,
}

impl Transition {
    fn new(event: &Event, scaling: Scaling, cutoff: Cutoff, meter: &mut Meter<'_>) -> Result<Option<Self>, Stopped> {
        let mut transition = Self::default();
        for (share, event) in event.draws() {
            match event {
                Event::Fight(fight) => transition.add_hit(share, fight.damage(cutoff, meter)?.clone()),
                Event::Effect(effect) => {
                    let Some(damage) = effect.damage(scaling, FATAL, meter)? else { return Ok(None) };
                    match effect {
                        Effect::Damage(_) => transition.add_hit(share, damage),
                        Effect::Heal(_) => transition.add_heal(share, &damage),
                    }
                }
                Event::OneOf(_) => unreachable!("a draw is an effect or a fight"),
            }
            meter.spend(transition.size())?;
        }
        Ok(Some(transition))
    }

    fn add_hit(&mut self, share: f64, damage: Damage) {
        self.hits = damage.chances.scaled(share).or(&self.hits);
        self.mean += share * damage.mean;
    }

    fn add_heal(&mut self, share: f64, damage: &Damage) {
        self.heals = damage.chances.negated().scaled(share).or(&self.heals);
        self.heal_chance += share;
        self.mean += share * damage.mean;
    }

    /// How many chances it holds.
    pub fn size(&self) -> usize {
        self.hits.chances.len() + self.heals.chances.len()
    }

    /// The damage that it stays within with this `chance`. `None` if that is cut off.
    pub fn damage_within(&self, chance: f64) -> Option<i64> {
        if self.heal_chance >= chance { Some(0) } else { self.hits.quantile(chance - self.heal_chance) }
    }

    /// Roughly the multiplications that it takes to carry a table of this `energy` over it.
    pub fn work(&self, energy: i64) -> u64 {
        let mut work = 500;
        for amounts in [&self.hits, &self.heals] {
            if !amounts.chances.is_empty() {
                work += energy as u64 * amounts.work(energy as usize) as u64;
            }
        }
        work
    }

    /// What it heals, if it always heals the same.
    pub(super) fn fixed_heal(&self) -> Option<usize> {
        let is_fixed = self.heals.chances == [1.0] && self.hits.chances.is_empty();
        is_fixed.then_some(self.heals.least as usize)
    }
}
