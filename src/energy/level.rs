//! A validated energy level.

use std::sync::Arc;

use crate::confidence::Confidence;
use crate::hero::fight::Fight;
use crate::hero::{Dice, Effect, Scaling};

/// Lives and a run of encounters. The worst damage of them all adds up to less than `limits::GRANT`.
#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Energy {
    pub lives: i64,
    /// With `times` expanded.
    pub encounters: Vec<Encounter>,
    pub things: Vec<Thing>,
    pub scaling: Scaling,
    pub flasks: Option<Flasks>,
    pub confidence: Confidence,
}

/// Medkits that the hero carries.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Flasks {
    pub count: usize,
    pub heal: Effect,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Encounter {
    /// `-n` is an enemy with one n-sided die; `n` is a medkit.
    Bare(i32),
    /// An index into [`Energy::things`].
    Thing(u32),
}

/// An encounter that is more than a bare number.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Thing {
    pub name: Option<String>,
    pub event: Event,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Event {
    Effect(Effect),
    Fight(Arc<Fight>),
    /// One of these, each with its weight, which is above 0.
    OneOf(Vec<(u64, Thing)>),
}

impl Event {
    pub fn bare(amount: i32) -> Self {
        Self::Effect(if amount < 0 {
            Effect::Damage(Dice::die(amount.unsigned_abs()))
        } else {
            Effect::Heal(Dice::fixed(amount.into()))
        })
    }

    /// The effects and fights that this can come to, each with its chance.
    pub fn draws(&self) -> Vec<(f64, &Self)> {
        let Self::OneOf(choices) = self else { return vec![(1.0, self)] };
        let total: f64 = choices.iter().map(|(weight, _)| *weight as f64).sum();
        let draws =
            choices.iter().flat_map(|(weight, thing)| thing.event.draws().into_iter().map(move |draw| (weight, draw)));
        draws.map(|(weight, (chance, event))| (*weight as f64 / total * chance, event)).collect()
    }

    pub fn fights(&self) -> impl Iterator<Item = (f64, &Fight)> {
        self.draws()
            .into_iter()
            .filter_map(|(chance, event)| if let Self::Fight(fight) = event { Some((chance, &**fight)) } else { None })
    }

    /// The changes to energy under the worst and the luckiest dice. A fight that has no worst dice counts at the damage
    /// that it stays within with this `confidence`.
    fn extremes(&self, scaling: Scaling, confidence: f64) -> (i64, i64) {
        match self {
            Self::Effect(effect) => effect.extremes(scaling),
            Self::Fight(fight) => (-fight.most.unwrap_or_else(|| fight.within(confidence)), -fight.least),
            Self::OneOf(choices) => {
                let extremes = choices.iter().map(|(_, thing)| thing.event.extremes(scaling, confidence));
                extremes
                    .fold((i64::MAX, i64::MIN), |(worst, luckiest), (low, high)| (worst.min(low), luckiest.max(high)))
            }
        }
    }
}

impl Energy {
    pub fn event(&self, encounter: Encounter) -> Event {
        match encounter {
            Encounter::Bare(amount) => Event::bare(amount),
            Encounter::Thing(index) => self.things[index as usize].event.clone(),
        }
    }

    /// The name of the thing met in the encounter at `index`, if it has one.
    pub fn name(&self, index: usize) -> Option<&str> {
        match self.encounters[index] {
            Encounter::Bare(_) => None,
            Encounter::Thing(thing) => self.things[thing as usize].name.as_deref(),
        }
    }

    pub fn fights(&self) -> impl Iterator<Item = &Fight> {
        self.things.iter().flat_map(|thing| thing.event.fights()).map(|(_, fight)| fight)
    }

    pub fn has_worst_dice(&self) -> bool {
        self.fights().all(|fight| fight.most.is_some())
    }

    /// Whether it is only single rolls, held to the worst dice.
    pub fn is_plain(&self) -> bool {
        self.confidence.0 >= 1.0
            && self.flasks.is_none()
            && self.things.iter().all(|thing| matches!(thing.event, Event::Effect(_)))
    }

    /// Each encounter's change to energy under the worst dice.
    pub fn worst(&self) -> Vec<i64> {
        self.changes(|amount| amount, |(worst, _)| worst)
    }

    /// Each encounter's change to energy under the luckiest dice.
    pub fn luckiest(&self) -> Vec<i64> {
        self.changes(|amount| amount.max(-1), |(_, luckiest)| luckiest)
    }

    /// How many flasks there are, and what each heals under the worst and the luckiest dice.
    pub fn flasks(&self) -> (usize, (i64, i64)) {
        self.flasks.as_ref().map_or((0, (0, 0)), |flasks| (flasks.count, flasks.heal.extremes(self.scaling)))
    }

    fn changes(&self, bare: impl Fn(i64) -> i64, pick: impl Fn((i64, i64)) -> i64) -> Vec<i64> {
        let extremes = |thing: &Thing| thing.event.extremes(self.scaling, self.confidence.0);
        let things: Vec<i64> = self.things.iter().map(extremes).map(pick).collect();
        let change = |encounter: &Encounter| match *encounter {
            Encounter::Bare(amount) => self.scaling.apply(bare(amount.into())),
            Encounter::Thing(index) => things[index as usize],
        };
        self.encounters.iter().map(change).collect()
    }
}
