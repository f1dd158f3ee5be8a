//! A validated dungeon level.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::damage::ThingDamage;
use super::map::{Action, Cell, Feature, Map};
use super::moves::Direction;
use crate::hero::foes::{Foes, Strength};
use crate::hero::{Luck, Scaling};
use crate::result::confidence::Confidence;
use crate::support::limits;

/// A map and the rules for crossing it. Neither the start nor a goal is a wall. Keys, doors, gains, shops, passages,
/// one-way floor, several goals and [`Aim::MostLeft`] come with four-way moves only.
#[derive(Clone, Debug, Hash)]
pub struct Dungeon {
    pub map: Arc<Map>,
    pub start: usize,
    /// At least one, in order. Entering any of them ends the level.
    pub goals: Vec<usize>,
    pub aim: Aim,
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
    pub prices: Arc<Prices>,
    /// Moves that the designer knows. They need not be legal.
    pub known_play: Option<Arc<[Direction]>>,
}

/// What is to be computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Aim {
    /// The least starting health that reaches a goal.
    LeastHealth,
    /// The most health that can be left on a goal, by a hero who starts with this much.
    MostLeft(i64),
}

/// For each feature that is a shop on the map, a price list for each of its offers.
pub type Prices = BTreeMap<usize, Vec<PriceList>>;

/// What one offer costs, as far as any hero could pay.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct PriceList {
    /// For each number of earlier purchases at the shop, an amount for each colour of the offer's cost.
    pub amounts: Vec<Vec<u32>>,
    /// No hero buys it more often at one shop. That is at most its `max`.
    pub most: u32,
}

/// All that can act in a dungeon, each with the most times that it can: what stands on the map, and what shops sell.
pub fn stock<'a>(map: &'a Map, prices: &Prices) -> Vec<(&'a Feature, usize)> {
    let mut counts = map.feature_counts();
    for (&shop, lists) in prices {
        for (offer, list) in lists.iter().enumerate() {
            counts[map.wares[&shop] + offer] = counts[shop] * list.most as usize;
        }
    }
    map.features.iter().zip(counts).filter(|&(_, count)| count > 0).collect()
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
            goals: vec![map.cells.len() - 1],
            aim: Aim::LeastHealth,
            map,
            moves,
            max_health: MaxHealth::Unlimited,
            scaling: Scaling::NONE,
            start_keys: BTreeMap::new(),
            foes: Arc::default(),
            confidence: Confidence(1.0),
            luck: Luck::Worst,
            prices: Arc::default(),
            known_play: None,
        }
    }

    /// The first goal. Under right-down moves there is no other.
    pub fn goal(&self) -> usize {
        self.goals[0]
    }

    #[inline]
    pub fn is_goal(&self, cell: usize) -> bool {
        match self.goals[..] {
            [only] => cell == only,
            _ => self.goals.binary_search(&cell).is_ok(),
        }
    }

    /// Whether the hero can take every step back, and buys nothing. A play is then only an order of things.
    pub(super) fn is_plain(&self) -> bool {
        !self.map.has_one_way_steps() && !self.map.has_shops()
    }

    /// The health that the hero starts with, if the aim fixes it.
    pub fn fixed_start(&self) -> Option<i64> {
        if let Aim::MostLeft(health) = self.aim { Some(health) } else { None }
    }

    pub(super) fn with_aim(&self, aim: Aim) -> Self {
        Self { aim, ..self.clone() }
    }

    /// The same dungeon for a hero who cannot be hurt, and whom no enemy can stop.
    pub(super) fn unhurt(&self) -> Self {
        Self { aim: Aim::LeastHealth, max_health: MaxHealth::Unlimited, ..self.with_luck(Luck::Unhurt) }
    }

    /// All the healing that there is to find and to buy.
    pub(super) fn total_healing(&self) -> i64 {
        let amounts = (0..self.map.cells.len()).flat_map(|cell| self.map.contents(cell));
        let mut total: i64 = amounts
            .map(|content| if let Cell::Amount(amount @ 1..) = content { self.scaling.apply(amount.into()) } else { 0 })
            .sum();
        for (feature, count) in stock(&self.map, &self.prices) {
            if let Action::Effect(effect) = &feature.action {
                total += effect.with_luck(self.luck, self.scaling).max(0) * count as i64;
            }
        }
        total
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

    /// The steps from a cell to the first goal, were nothing in the way.
    pub(super) fn steps_to_goal(&self, cell: usize) -> usize {
        let [row, column] = self.map.position(cell);
        let [goal_row, goal_column] = self.map.position(self.goal());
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

    /// A curve of win chances holds a dungeon with a fight and dice, whose grant is its starting health.
    pub fn follows_chance_curve(&self) -> bool {
        self.aim == Aim::LeastHealth && !self.foes.enemies.is_empty() && self.rolling_things() > 0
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
        stock(&self.map, &self.prices).into_iter().filter(|(feature, _)| rolls(feature)).map(|(_, count)| count).sum()
    }
}
