//! What each encounter does to a table with an entry for each energy, from 1 up.

use super::level::{Energy, Event};
use crate::formula::Distribution;
use crate::formula::convolution::KeptSpectrum;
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
    hits: Distribution,
    /// The amounts healed, from 0 up. Healing that fills any hero is cut off.
    heals: Distribution,
    /// The chance of a heal, whether it is cut off or not.
    heal_chance: f64,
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

    pub fn carrier(&self) -> Carrier<'_> {
        Carrier {
            transition: self,
            spectrum_of_hits: KeptSpectrum::default(),
            spectrum_of_heals: KeptSpectrum::default(),
        }
    }
}

/// Carries tables over one transition. Wide rolls are transformed once for all the tables that it carries.
pub struct Carrier<'a> {
    transition: &'a Transition,
    spectrum_of_hits: KeptSpectrum,
    spectrum_of_heals: KeptSpectrum,
}

impl Carrier<'_> {
    /// The chances of a win before the transition, from those `after`. `fallen` is the chance after losing a life here.
    pub fn backward(&mut self, after: &[f64], fallen: f64, meter: &mut Meter<'_>) -> Result<Vec<f64>, Stopped> {
        let transition = self.transition;
        // Each entry starts from what it would be if every hit felled the hero and every heal filled them. The hits and
        // heals that stay within the table then add their difference from that.
        let full = after[after.len() - 1];
        let base = fallen * (1.0 - transition.heal_chance) + full * transition.heal_chance;
        meter.spend(after.len())?;
        let mut before = if transition.hits.chances.is_empty() {
            vec![base; after.len()]
        } else {
            let above_a_fall: Vec<f64> = after.iter().map(|chance| chance - fallen).collect();
            let mut before = transition.hits.shift(&above_a_fall, &mut self.spectrum_of_hits, meter)?;
            for chance in &mut before {
                *chance += base;
            }
            before
        };
        if !transition.heals.chances.is_empty() {
            let below_full: Vec<f64> = after.iter().rev().map(|chance| chance - full).collect();
            for (chance, difference) in
                before.iter_mut().rev().zip(transition.heals.shift(&below_full, &mut self.spectrum_of_heals, meter)?)
            {
                *chance += difference;
            }
        }
        Ok(before)
    }

    /// The shares of runs at each energy after the transition, from those `before`. Also gives the share that falls.
    pub fn forward(&mut self, before: &[f64], meter: &mut Meter<'_>) -> Result<(Vec<f64>, f64), Stopped> {
        let transition = self.transition;
        let total: f64 = before.iter().sum();
        let from_the_top: Vec<f64> = before.iter().rev().copied().collect();
        let mut after = transition.hits.shift(&from_the_top, &mut self.spectrum_of_hits, meter)?;
        after.reverse();
        let fallen = total * (1.0 - transition.heal_chance) - after.iter().sum::<f64>();
        if transition.heal_chance > 0.0 {
            let healed = transition.heals.shift(before, &mut self.spectrum_of_heals, meter)?;
            let filled = total * transition.heal_chance - healed.iter().sum::<f64>();
            after[before.len() - 1] += filled;
            for (share, more) in after.iter_mut().zip(healed) {
                *share += more;
            }
        }
        Ok((after, fallen.max(0.0)))
    }
}
