//! A validated energy level, and what each of its encounters does under the worst and the luckiest dice.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::formula::Dice;
use crate::hero::fight::Fight;
use crate::hero::{Effect, FATAL, Scaling};
use crate::result::confidence::Confidence;
use crate::support::budget::{Meter, Stopped, run_to_end};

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

/// What happens in an encounter.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Event {
    Effect(Effect),
    Fight(Arc<Fight>),
    /// One of these is drawn. Each has a weight, which is above 0.
    OneOf(Vec<(u64, Thing)>),
}

impl Event {
    pub fn bare(amount: i32) -> Self {
        if amount < 0 {
            Self::Effect(Effect::Damage(Dice::die(amount.unsigned_abs())))
        } else {
            Self::Effect(Effect::Heal(Dice::fixed(amount.into())))
        }
    }

    /// The effects and fights that this can come to, each with its chance.
    pub fn draws(&self) -> impl Iterator<Item = (f64, &Self)> {
        let Self::OneOf(choices) = self else { return Some((1.0, self)).into_iter().chain(Vec::new()) };
        let total: f64 = choices.iter().map(|(weight, _)| *weight as f64).sum();
        let mut draws = Vec::new();
        for (weight, thing) in choices {
            for (chance, event) in thing.event.draws() {
                draws.push((*weight as f64 / total * chance, event));
            }
        }
        None.into_iter().chain(draws)
    }

    /// The fights that this can come to, each with its chance.
    pub fn fights(&self) -> impl Iterator<Item = (f64, &Fight)> {
        self.draws().filter_map(|(chance, event)| match event {
            Self::Fight(fight) => Some((chance, &**fight)),
            Self::Effect(_) | Self::OneOf(_) => None,
        })
    }

    /// The change to energy under the worst dice. `stand_in` gives the damage of a fight that has none.
    fn worst(&self, scaling: Scaling, stand_in: &dyn Fn(&Fight) -> i64) -> i64 {
        match self {
            Self::Effect(effect) => effect.extremes(scaling).0,
            Self::Fight(fight) => -fight.most.unwrap_or_else(|| stand_in(fight)),
            Self::OneOf(choices) => {
                choices.iter().map(|(_, thing)| thing.event.worst(scaling, stand_in)).min().unwrap_or(0)
            }
        }
    }

    /// The change to energy under the luckiest dice.
    fn luckiest(&self, scaling: Scaling) -> i64 {
        match self {
            Self::Effect(effect) => effect.extremes(scaling).1,
            Self::Fight(fight) => -fight.least,
            Self::OneOf(choices) => choices.iter().map(|(_, thing)| thing.event.luckiest(scaling)).max().unwrap_or(0),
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

    /// Such as `encounter 3 (ogre)`. Encounters are numbered from 1, as in step tables.
    pub fn title(&self, index: usize) -> String {
        match self.name(index) {
            Some(name) => format!("encounter {} ({name})", index + 1),
            None => format!("encounter {}", index + 1),
        }
    }

    pub fn fights(&self) -> impl Iterator<Item = &Fight> {
        self.things.iter().flat_map(|thing| thing.event.fights()).map(|(_, fight)| fight)
    }

    pub fn has_worst_dice(&self) -> bool {
        self.fights().all(|fight| fight.most.is_some())
    }

    /// Whether the required energy is set by the worst dice alone, with no choice for the player.
    pub fn is_set_by_worst_dice(&self) -> bool {
        self.confidence.0 >= 1.0 && self.flasks.is_none()
    }

    /// Whether it has only single rolls, and is set by the worst dice.
    pub fn is_plain(&self) -> bool {
        self.is_set_by_worst_dice() && self.things.iter().all(|thing| matches!(thing.event, Event::Effect(_)))
    }

    pub fn flask_count(&self) -> usize {
        self.flasks.as_ref().map_or(0, |flasks| flasks.count)
    }

    /// What a flask heals under the worst and under the luckiest dice.
    pub fn flask_heals(&self) -> (i64, i64) {
        self.flasks.as_ref().map_or((0, 0), |flasks| flasks.heal.extremes(self.scaling))
    }

    /// Each encounter's change to energy under the worst dice.
    ///
    /// A fight that has no worst dice counts at the damage that it stays within with the level's confidence. Such a
    /// fight is worked out that far if it has not been yet, and that work cannot be stopped.
    pub fn worst(&self) -> Vec<i64> {
        let within = |fight: &Fight| run_to_end(|meter| fight.damage_within(self.confidence.0, meter));
        self.changes(|amount| amount, |event| event.worst(self.scaling, &within))
    }

    /// Like [`Self::worst`], but a fight that has no worst dice counts at the most that it could there.
    pub fn worst_bounds(&self) -> Vec<i64> {
        self.changes(|amount| amount, |event| event.worst(self.scaling, &|fight| fight.least.max(FATAL)))
    }

    /// Each encounter's change to energy under the luckiest dice.
    pub fn luckiest(&self) -> Vec<i64> {
        self.changes(|amount| amount.max(-1), |event| event.luckiest(self.scaling))
    }

    /// `of_bare` gives the change of a bare amount before it is scaled, and `of_event` that of a thing.
    fn changes(&self, of_bare: impl Fn(i64) -> i64, of_event: impl Fn(&Event) -> i64) -> Vec<i64> {
        let things: Vec<i64> = self.things.iter().map(|thing| of_event(&thing.event)).collect();
        let change = |encounter: &Encounter| match *encounter {
            Encounter::Bare(amount) => self.scaling.apply(of_bare(amount.into())),
            Encounter::Thing(index) => things[index as usize],
        };
        self.encounters.iter().map(change).collect()
    }

    /// The distinct encounters, and for each encounter its index among those.
    pub(super) fn distinct_encounters(&self, meter: &mut Meter<'_>) -> Result<(Vec<Encounter>, Vec<u32>), Stopped> {
        let mut indices: FxHashMap<Encounter, u32> = FxHashMap::default();
        indices.reserve(64);
        let mut distinct = Vec::with_capacity(64);
        let mut order = Vec::with_capacity(self.encounters.len());
        for &encounter in &self.encounters {
            meter.spend(5)?;
            let index = *indices.entry(encounter).or_insert(distinct.len() as u32);
            if index as usize == distinct.len() {
                distinct.push(encounter);
            }
            order.push(index);
        }
        Ok((distinct, order))
    }
}
