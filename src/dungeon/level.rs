//! A validated dungeon level.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::map::{Action, Cell, Map};
use crate::confidence::Confidence;
use crate::hero::foes::{Foes, Strength};
use crate::hero::{Luck, Scaling};
use crate::limits;

/// A map and the rules for crossing it. Neither `start` nor `goal` is a wall. Keys, doors, gains and passages come
/// with four-way moves only.
#[derive(Clone, Debug, Hash)]
pub struct Dungeon {
    pub map: Arc<Map>,
    pub start: usize,
    pub goal: usize,
    pub moves: Moves,
    pub max_health: MaxHealth,
    pub scaling: Scaling,
    pub start_keys: BTreeMap<String, u32>,
    /// For every fighter and gain that stands on the map.
    pub foes: Arc<Foes>,
    pub confidence: Confidence,
    /// [`Luck::Worst`] as loaded. Bounds and the questions about doors use copies with other luck.
    pub luck: Luck,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Moves {
    RightDown,
    FourWay,
}

/// Where healing stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MaxHealth {
    Unlimited,
    Start,
    Fixed(i64),
}

impl Dungeon {
    /// From corner to corner, with no other rules.
    pub fn new(map: Arc<Map>, moves: Moves) -> Self {
        Self {
            start: 0,
            goal: map.cells.len() - 1,
            map,
            moves,
            max_health: MaxHealth::Unlimited,
            scaling: Scaling::NONE,
            start_keys: BTreeMap::new(),
            foes: Arc::default(),
            confidence: Confidence(1.0),
            luck: Luck::Worst,
        }
    }

    pub(super) fn with_luck(&self, luck: Luck) -> Self {
        Self { luck, ..self.clone() }
    }

    /// The most health that a hero may start with.
    pub fn highest_health(&self) -> i64 {
        if let MaxHealth::Fixed(cap) = self.max_health { cap } else { limits::GRANT }
    }

    /// Where healing stops for a hero who starts with `health`.
    pub(super) fn cap(&self, health: i64) -> i64 {
        match self.max_health {
            MaxHealth::Unlimited => i64::MAX,
            MaxHealth::Start => health,
            MaxHealth::Fixed(cap) => cap,
        }
    }

    /// What one of a cell's contents does to health as it acts. Nothing for an enemy that the hero cannot beat.
    #[inline]
    pub fn change(&self, content: Cell, strength: Strength) -> Option<i64> {
        match content {
            Cell::Amount(amount) if self.luck != Luck::Unhurt => Some(self.scaling.apply(amount.into())),
            Cell::Wall | Cell::Amount(_) => Some(0),
            Cell::Feature(feature) => match &self.map.features[feature].action {
                Action::Effect(effect) => Some(effect.with_luck(self.luck, self.scaling)),
                Action::Fight(fighter) => {
                    let enemy = self.foes.enemies.get_index_of(fighter)?;
                    self.foes.damage(enemy, strength, self.luck, self.confidence).map(|damage| -damage)
                }
                _ => Some(0),
            },
        }
    }

    /// What a whole cell does to a hero who has gained nothing, for a picture of the map.
    pub fn first_change(&self, index: usize) -> Option<i64> {
        self.map.contents(index).map(|content| self.change(content, Strength::default())).sum()
    }

    /// The hero's strength once one of a cell's contents has acted.
    pub fn strength_after(&self, content: Cell, strength: Strength) -> Strength {
        match self.map.action(content) {
            Some(Action::Gain(gain)) if let Some(gain) = self.foes.gains.get_index_of(gain) => {
                self.foes.after(strength, gain)
            }
            _ => strength,
        }
    }

    pub fn has_fight_and_dice(&self) -> bool {
        !self.foes.enemies.is_empty() && self.rolling_things() > 0
    }

    /// How many things on the map may roll differently from one run to the next.
    pub(super) fn rolling_things(&self) -> usize {
        let fights: Vec<bool> =
            self.foes.enemies.values().map(|enemy| enemy.extremes().is_some_and(|damage| damage.has_dice)).collect();
        let rolls = |action: &Action| match action {
            Action::Effect(effect) => effect.extremes(self.scaling).0 != effect.extremes(self.scaling).1,
            Action::Fight(fighter) => self.foes.enemies.get_index_of(fighter).is_some_and(|enemy| fights[enemy]),
            _ => false,
        };
        if !self.map.features.iter().any(|feature| rolls(&feature.action)) {
            return 0;
        }
        self.map.census().filter(|(feature, _)| rolls(&feature.action)).map(|(_, count)| count).sum()
    }
}
