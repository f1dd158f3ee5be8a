//! The values of a formula's inputs, packed into a key for the rulebook's tables.

use rustc_hash::FxHashMap;

use super::inputs::{Input, Inputs, Scene};
use crate::battle::set::Set;
use crate::battle::state::State;
use crate::formula::Combatant;

/// The values of some inputs. Different values of the same inputs never give the same key.
pub type Key = (u64, u64, u64);

/// Some inputs, laid out so that their key is quick to make. The usual ones are masks, which take no branches.
#[derive(Debug, Default)]
pub struct KeyPlan {
    /// For the two fighters and the action.
    identities: u64,
    /// For the first word of each unit's conditions.
    conditions: u64,
    others: Others,
}

/// The rest of the inputs.
#[derive(Debug, Default)]
enum Others {
    #[default]
    None,
    /// One unit's `hp` and `max_hp`, as most tactics ask.
    Health(Combatant),
    List(Vec<Input>),
}

impl KeyPlan {
    pub fn of(inputs: &Inputs) -> Self {
        let mut plan = Self::default();
        let mut others = Vec::new();
        for input in inputs.iter() {
            match input {
                Input::Fighter(Combatant::Striker) => plan.identities |= identities(0xF_FFFF, 0, 0),
                Input::Fighter(Combatant::Target) => plan.identities |= identities(0, 0xF_FFFF, 0),
                Input::Action => plan.identities |= identities(0, 0, 0xF_FFFF),
                Input::Conditions { owner: Combatant::Striker, word: 0, mask } => plan.conditions |= pair(mask, 0),
                Input::Conditions { owner: Combatant::Target, word: 0, mask } => plan.conditions |= pair(0, mask),
                _ => others.push(input),
            }
        }
        plan.others = match others[..] {
            [] => Others::None,
            [Input::Hp(owner), Input::MaxHp(same)] if owner == same => Others::Health(owner),
            _ => Others::List(others),
        };
        plan
    }
}

/// Each has 20 bits, which is far more than the limits on fighters and actions need.
#[inline]
fn identities(striker: usize, target: usize, action: usize) -> u64 {
    (striker as u64) << 40 | (target as u64) << 20 | action as u64
}

#[inline]
fn pair(first: u32, second: u32) -> u64 {
    u64::from(first) << 32 | u64::from(second)
}

/// Makes keys.
#[derive(Default)]
pub struct Keys {
    /// A short name for each pair of values that more had to be added to.
    abbreviations: FxHashMap<u64, u32>,
    /// The units whose hit points have been an input since this was last cleared.
    pub hp_read: Set,
}

impl Keys {
    #[inline]
    pub fn key(&mut self, plan: &KeyPlan, state: &State, scene: Scene) -> Key {
        let a = &state.units[scene.a];
        let b = &state.units[scene.b];
        let others = match &plan.others {
            Others::None => 0,
            Others::Health(owner) => {
                self.hp_read.insert(scene.unit(*owner));
                let unit = if *owner == Combatant::Striker { a } else { b };
                pair(unit.hp as u32, unit.max_hp as u32)
            }
            Others::List(inputs) => self.pack(inputs, state, scene),
        };
        (
            identities(a.fighter, b.fighter, scene.action.map_or(0, |action| action + 1)) & plan.identities,
            pair(a.conditions.word(0), b.conditions.word(0)) & plan.conditions,
            others,
        )
    }

    fn pack(&mut self, inputs: &[Input], state: &State, scene: Scene) -> u64 {
        let mut packed = 0;
        for (place, &input) in inputs.iter().enumerate() {
            if let Input::Hp(owner) = input {
                self.hp_read.insert(scene.unit(owner));
            }
            let earlier = if place < 2 { packed as u32 } else { self.abbreviate(packed) };
            packed = pair(earlier, input.value(state, scene));
        }
        packed
    }

    fn abbreviate(&mut self, packed: u64) -> u32 {
        let next = self.abbreviations.len() as u32;
        *self.abbreviations.entry(packed).or_insert(next)
    }
}
