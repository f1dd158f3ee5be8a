//! A validated energy level.

use crate::hero::{Dice, Effect, Scaling};

/// Lives and a run of encounters. The worst damage of them all adds up to less than `limits::GRANT`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Energy {
    pub lives: i64,
    /// With `times` expanded.
    pub encounters: Vec<Encounter>,
    pub things: Vec<Thing>,
    pub scaling: Scaling,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Encounter {
    /// `-n` is an enemy with one n-sided die; `n` is a medkit.
    Bare(i32),
    /// An index into [`Energy::things`].
    Thing(u32),
}

/// An enemy or a medkit that is more than a bare number.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Thing {
    pub name: Option<String>,
    pub effect: Effect,
}

impl Energy {
    pub fn effect(&self, encounter: Encounter) -> Effect {
        match encounter {
            Encounter::Bare(faces @ ..0) => Effect::Damage(Dice::die(faces.unsigned_abs())),
            Encounter::Bare(amount) => Effect::Heal(Dice::fixed(amount.into())),
            Encounter::Thing(index) => self.things[index as usize].effect.clone(),
        }
    }

    /// The name of the thing met in the encounter at `index`, if it has one.
    pub fn name(&self, index: usize) -> Option<&str> {
        match self.encounters[index] {
            Encounter::Bare(_) => None,
            Encounter::Thing(thing) => self.things[thing as usize].name.as_deref(),
        }
    }

    /// Each encounter's change to energy under the worst dice.
    pub fn worst(&self) -> Vec<i64> {
        self.changes(|amount| amount, |(worst, _)| worst)
    }

    /// Each encounter's change to energy under the luckiest dice.
    pub fn luckiest(&self) -> Vec<i64> {
        self.changes(|amount| amount.max(-1), |(_, luckiest)| luckiest)
    }

    fn changes(&self, bare: impl Fn(i64) -> i64, pick: impl Fn((i64, i64)) -> i64) -> Vec<i64> {
        let things: Vec<i64> = self.things.iter().map(|thing| pick(thing.effect.extremes(self.scaling))).collect();
        let change = |encounter: &Encounter| match *encounter {
            Encounter::Bare(amount) => self.scaling.apply(bare(amount.into())),
            Encounter::Thing(index) => things[index as usize],
        };
        self.encounters.iter().map(change).collect()
    }
}
