//! A validated dungeon level.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::damage::ThingDamage;
use super::map::{Action, Cell, Feature, Map};
use crate::hero::foes::{Foes, Strength};
use crate::hero::{Luck, Scaling};
use crate::result::confidence::Confidence;
use crate::support::limits;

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
    /// The keys of each colour that the hero starts with.
    pub start_keys: BTreeMap<String, u32>,
    /// The fights with every enemy on the map, at every strength that its gains can give.
    pub foes: Arc<Foes>,
    pub confidence: Confidence,
    /// It is [`Luck::Worst`] as loaded. Bounds and the questions about doors use copies with other luck.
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
    /// A dungeon that is crossed from corner to corner, with no other rules.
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

    /// The `max_health`, if it is a number.
    pub(super) fn fixed_cap(&self) -> Option<i64> {
        if let MaxHealth::Fixed(cap) = self.max_health { Some(cap) } else { None }
    }

    /// The most health that a hero may start with.
    pub fn highest_health(&self) -> i64 {
        self.fixed_cap().unwrap_or(limits::GRANT)
    }

    /// The steps from a cell to the goal, were nothing in the way.
    pub(super) fn steps_to_goal(&self, cell: usize) -> usize {
        let [row, column] = self.map.position(cell);
        let [goal_row, goal_column] = self.map.position(self.goal);
        row.abs_diff(goal_row) + column.abs_diff(goal_column)
    }

    /// Where healing stops for a hero who starts with `health`.
    pub(super) fn cap(&self, health: i64) -> i64 {
        match self.max_health {
            MaxHealth::Unlimited => i64::MAX,
            MaxHealth::Start => health,
            MaxHealth::Fixed(cap) => cap,
        }
    }

    /// The damage of one of a cell's contents, with the dungeon's luck.
    #[inline]
    pub(super) fn damage(&self, content: Cell, strength: Strength) -> ThingDamage {
        match content {
            Cell::Amount(amount) if self.luck != Luck::Unhurt => ThingDamage::Fixed(-self.scaling.apply(amount.into())),
            Cell::Wall | Cell::Amount(_) => ThingDamage::Fixed(0),
            Cell::Feature(feature) => match &self.map.features[feature].action {
                Action::Effect(effect) => ThingDamage::Fixed(-effect.with_luck(self.luck, self.scaling)),
                Action::Fight(fighter) => {
                    let enemy = self.foes.enemies.get_index_of(fighter);
                    let amount = enemy.and_then(|enemy| self.foes.damage(enemy, strength, self.luck, self.confidence));
                    amount.map_or(ThingDamage::Fatal, ThingDamage::Fixed)
                }
                _ => ThingDamage::Fixed(0),
            },
        }
    }

    /// The same damage as designers write it, a change to health. It is `None` for an enemy that the hero cannot beat.
    #[inline]
    pub fn change(&self, content: Cell, strength: Strength) -> Option<i64> {
        self.damage(content, strength).most().map(|amount| -amount)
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
        let enemies = &self.foes.enemies;
        let fight_has_dice: Vec<bool> =
            enemies.values().map(|enemy| enemy.extremes().is_some_and(|damage| damage.has_dice)).collect();
        let rolls = |feature: &Feature| match &feature.action {
            Action::Effect(effect) => {
                let (worst, luckiest) = effect.extremes(self.scaling);
                worst != luckiest
            }
            Action::Fight(fighter) => enemies.get_index_of(fighter).is_some_and(|enemy| fight_has_dice[enemy]),
            _ => false,
        };
        // This spares a look at every cell.
        if !self.map.features.iter().any(rolls) {
            return 0;
        }
        self.map.census().filter(|(feature, _)| rolls(feature)).map(|(_, count)| count).sum()
    }
}
