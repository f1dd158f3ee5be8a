//! The numbers that make up a learned play.
//!
//! Each *slot* is one hero's action in a fight, or between fights, or doing nothing. It has a row of weights: for the
//! effects, for the context, for each fighter as the target, and for each *signal*, which is a fact that is simply there
//! or not. A move's score is the sum of the weights times what they stand for.
//!
//! A row is itself a sum of three, so that what is learned of one action carries over to others: one row for all slots,
//! one for the action, whoever uses it, and the slot's own.

use std::ops::Range;

use super::features::{FEATURES, context};
use super::styles::Style;
use crate::battle::level::{ActionId, Battle, FighterId};

pub const EFFECTS: Range<usize> = 0..FEATURES;
pub const CONTEXT: Range<usize> = FEATURES..2 * FEATURES;
/// Where formulas read the round, its remainders by these are signals.
pub const ROUND_PERIODS: [usize; 4] = [2, 3, 4, 5];

/// Where each weight stands. It is the same for a battle at any rank.
#[derive(Clone, Debug)]
pub struct Shape {
    /// The length of a row.
    pub width: usize,
    /// For each slot, the shared row and the action's row that are added to its own.
    parents: Vec<[usize; 2]>,
    /// How many rows there are. The slots' own come first.
    rows: usize,
    /// For each fighter and action, its slot in a fight. The next is for between fights. It is 0 if there is none.
    slots: Vec<u32>,
    actions: usize,
    fighters: usize,
    conditions: usize,
}

impl Shape {
    pub fn of(battle: &Battle) -> Self {
        let actions = battle.actions.len();
        let mut slots = vec![0; battle.fighters.len() * actions];
        let mut slot_actions = vec![None];
        for (id, hero) in battle.fighters.iter().enumerate().filter(|(_, fighter)| fighter.is_hero) {
            for skill in &hero.skills {
                slots[id * actions + skill.action] = 2 * slot_actions.len() as u32;
                slot_actions.push(Some(skill.action));
            }
        }
        // A pair of shared rows follows the slots' own, and then a pair for each action.
        let shared = 2 * slot_actions.len();
        let mut parents = Vec::new();
        for action in &slot_actions {
            let first = slot_actions.iter().position(|other| other == action).unwrap_or_default();
            for between in 0..2 {
                parents.push([shared + between, shared + 2 + 2 * first + between]);
            }
        }
        let fighters = battle.fighters.len();
        let conditions = battle.conditions.len();
        let mut shape = Self { width: 0, parents, rows: 2 * shared + 2, slots, actions, fighters, conditions };
        shape.width = shape.round_signal(ROUND_PERIODS.iter().sum()).next_multiple_of(4);
        shape
    }

    #[inline]
    pub fn slot(&self, hero: FighterId, action: ActionId, is_between: bool) -> usize {
        self.slots[hero * self.actions + action] as usize + usize::from(is_between)
    }

    /// The slot for waiting, or for going on to the encounter.
    pub fn slot_of_nothing(is_between: bool) -> usize {
        usize::from(is_between)
    }

    /// The number of weights in all the slots' rows.
    pub fn slot_weights(&self) -> usize {
        self.parents.len() * self.width
    }

    #[inline]
    pub fn target(fighter: FighterId) -> usize {
        CONTEXT.end + fighter
    }

    /// An enemy of this kind stands, or this hero has fallen.
    #[inline]
    pub fn presence_signal(&self, fighter: FighterId) -> usize {
        Self::target(self.fighters) + fighter
    }

    /// The hero who chooses has this condition.
    #[inline]
    pub fn own_condition_signal(&self, condition: usize) -> usize {
        self.presence_signal(self.fighters) + condition
    }

    /// Some enemy has this condition.
    #[inline]
    pub fn enemy_condition_signal(&self, condition: usize) -> usize {
        self.own_condition_signal(self.conditions) + condition
    }

    #[inline]
    pub fn round_signal(&self, place: usize) -> usize {
        self.enemy_condition_signal(self.conditions) + place
    }

    /// The parameters that play in a style, and that seldom wait.
    pub fn parameters(&self, style: &Style) -> Vec<f32> {
        let mut parameters = vec![0.0; self.rows * self.width];
        for is_between in [false, true] {
            let [shared, _] = self.parents[Self::slot_of_nothing(is_between)];
            let row = &mut parameters[shared * self.width..];
            row[EFFECTS].copy_from_slice(&style.effects);
            row[CONTEXT].copy_from_slice(&style.context);
        }
        parameters[Self::slot_of_nothing(false) * self.width + CONTEXT.start + context::ALWAYS] = -3.0;
        parameters
    }

    /// Each slot's whole row.
    pub fn sum_rows(&self, parameters: &[f32]) -> Vec<f32> {
        let mut weights = parameters[..self.slot_weights()].to_vec();
        for (row, parents) in weights.chunks_exact_mut(self.width).zip(&self.parents) {
            for parent in parents {
                add(row, &parameters[parent * self.width..]);
            }
        }
        weights
    }

    /// Turns a gradient by the slots' whole rows into one by the parameters.
    pub fn share_out(&self, gradient: &mut Vec<f32>) {
        gradient.resize(self.rows * self.width, 0.0);
        let (own, shared) = gradient.split_at_mut(self.slot_weights());
        for (row, parents) in own.chunks_exact(self.width).zip(&self.parents) {
            for parent in parents {
                add(&mut shared[(parent - self.parents.len()) * self.width..], row);
            }
        }
    }
}

/// Adds as many numbers as the shorter list has.
pub fn add(sums: &mut [f32], values: &[f32]) {
    for (sum, value) in sums.iter_mut().zip(values) {
        *sum += value;
    }
}
