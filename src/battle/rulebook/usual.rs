//! A shortcut past the keys, for a formula that reads only one unit's stats, or nothing at all. Most of the time that
//! unit has no condition that changes them, and then the answer is the usual one for its kind of fighter.

use super::inputs::{Input, Inputs, Scene};
use crate::battle::level::FighterId;
use crate::battle::set::Conditions;
use crate::battle::state::State;
use crate::formula::Combatant;

/// When a formula has its usual answer.
#[derive(Clone, Copy)]
pub struct Usual {
    owner: Combatant,
    /// Under any of these it may have another.
    exceptions: Conditions,
}

impl Usual {
    /// There is none for a formula that reads anything else.
    pub fn of(inputs: &Inputs) -> Option<Self> {
        let mut exceptions = Conditions::EMPTY;
        for input in inputs.iter() {
            match input {
                Input::Fighter(_) => {}
                Input::Conditions { word, mask, .. } => {
                    exceptions = exceptions | Conditions::of_word(word.into(), mask);
                }
                _ => return None,
            }
        }
        match (inputs.reads(Combatant::Striker), inputs.reads(Combatant::Target)) {
            (true, true) => None,
            (false, true) => Some(Self { owner: Combatant::Target, exceptions }),
            (_, false) => Some(Self { owner: Combatant::Striker, exceptions }),
        }
    }

    /// The fighter whose usual answer holds in this scene, if any does.
    #[inline]
    pub fn fighter(self, state: &State, scene: Scene) -> Option<FighterId> {
        let unit = &state.units[scene.unit(self.owner)];
        (unit.conditions & self.exceptions).is_empty().then_some(unit.fighter)
    }
}

/// One formula's usual answers so far, by fighter.
pub struct Answers<T>(Vec<Option<T>>);

impl<T: Copy> Answers<T> {
    pub const NONE: Self = Self(Vec::new());

    #[inline]
    pub fn get(&self, fighter: Option<FighterId>) -> Option<T> {
        *self.0.get(fighter?)?
    }

    #[inline]
    pub fn set(&mut self, fighter: Option<FighterId>, answer: T) {
        if let Some(fighter) = fighter {
            if self.0.len() <= fighter {
                self.0.resize(fighter + 1, None);
            }
            self.0[fighter] = Some(answer);
        }
    }
}
