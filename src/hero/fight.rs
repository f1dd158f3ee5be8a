//! A whole fight as one roll: the damage that the hero takes before the last enemy dies.
//!
//! The hero never flees, and nothing in a fight depends on the energy that is left. Killing an enemy takes a random
//! number of the hero's turns, which is independent of all that the enemies roll. After each of those turns but the
//! last, that enemy and those behind it strike. They also strike once before them: at the start if they begin, or after
//! the turn that killed the one in front. So the damage is a sum over the enemies, each of a random number of rounds.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

use super::kill::turns_to_kill;
use super::turn::{Amounts, Turn};
use crate::error::Result;
use crate::formula::Distribution;
use crate::limits;

/// Damage from here up fells any hero whose chance can be worked out.
const FATAL: i64 = limits::FIGHT_ENERGY;

/// The hero against one enemy.
#[derive(Debug)]
pub struct Duel {
    name: String,
    /// Missing if the hero can never hurt it.
    turns: Option<Arc<Turns>>,
    enemy: Turn,
    damage: Distribution,
    /// The damage between the hero's first turn and their last, with no other enemy left.
    alone: OnceLock<Distribution>,
}

/// How many of the hero's turns the enemy takes to kill.
#[derive(Debug)]
pub struct Turns {
    chances: Distribution,
    fewest: i64,
    /// Missing if the hero may do no damage for ever.
    most: Option<i64>,
}

#[derive(Debug)]
pub struct Fight {
    /// What fights are compared and hashed by. A dungeon's fights are never compared, and have 0.
    fingerprint: u128,
    /// Cut off where it is fatal to any hero.
    pub damage: Distribution,
    pub mean: f64,
    pub least: i64,
    /// Missing where the fight has no worst dice.
    pub most: Option<i64>,
    /// The hero's turns, on average.
    pub rounds: f64,
    /// An enemy that the hero can never kill. The fight is then a certain fall.
    pub unbeatable: Option<String>,
}

/// The chances that the enemies begin and that the hero does, each if that can be.
pub type Begins = [Option<f64>; 2];

impl Turns {
    /// Nothing if the hero can never hurt the enemy with this `name`.
    pub fn new(name: &str, hp: &Amounts, hero: &Turn) -> Result<Option<Arc<Self>>> {
        let (weakest, strongest) = hero.extremes();
        let turns = |hp: i64, damage: i64| (damage > 0).then(|| (hp + damage - 1) / damage);
        let Some(fewest) = turns(hp[0].0, strongest) else { return Ok(None) };
        let chances = turns_to_kill(hp, hero).map_err(|limit| limit.error(name))?;
        Ok(Some(Arc::new(Self { chances, fewest, most: turns(hp[hp.len() - 1].0, weakest) })))
    }

    /// The least damage that the hero takes meanwhile, and the most if there is one, from the extremes of one round.
    pub fn damage(&self, (weakest, strongest): (i64, i64), [enemies, hero]: Begins) -> (i64, Option<i64>) {
        let most = if strongest == 0 { Some(1) } else { self.most };
        (
            (self.fewest - i64::from(hero.is_some())).saturating_mul(weakest),
            most.map(|most| (most - i64::from(enemies.is_none())).saturating_mul(strongest)),
        )
    }

    pub fn size(&self) -> usize {
        self.chances.chances.len()
    }
}

impl Duel {
    pub fn new(name: &str, turns: Option<Arc<Turns>>, enemy: Turn) -> Self {
        Self { name: name.to_owned(), turns, damage: enemy.total(FATAL), enemy, alone: OnceLock::new() }
    }

    pub fn size(&self) -> usize {
        let turns = self.turns.as_ref().map_or(0, |turns| turns.size());
        self.damage.chances.len().saturating_mul(turns + 1).min(FATAL as usize) + turns
    }
}

impl Fight {
    pub fn new(fingerprint: u128, duels: &[&Duel], begins: Begins) -> Self {
        let damage = Distribution::certain(0);
        let mut fight = Self { fingerprint, damage, mean: 0.0, least: 0, most: Some(0), rounds: 0.0, unbeatable: None };
        // One round of the enemies from this one on.
        let (mut round, mut mean, mut weakest, mut strongest) = (Distribution::certain(0), 0.0, 0, 0);
        for (place, duel) in duels.iter().enumerate().rev() {
            let Some(turns @ Turns { chances, .. }) = duel.turns.as_deref() else {
                let (damage, unbeatable) = (Distribution::default(), Some(duel.name.clone()));
                return Self { damage, least: FATAL, most: None, unbeatable, ..fight };
            };
            (round, mean) = (round.plus(&duel.damage, FATAL), mean + duel.enemy.mean());
            (weakest, strongest) = (weakest + duel.enemy.extremes().0, strongest + duel.enemy.extremes().1);
            let [enemies, hero] = if place == 0 { begins } else { [Some(1.0), None] };
            let between =
                || round.repeated(&Distribution { least: chances.least - 1, ..chances.clone() }, FATAL).without_tail();
            let between = if place + 1 == duels.len() { duel.alone.get_or_init(between) } else { &between() };
            let before =
                Distribution::certain(0).scaled(hero.unwrap_or(0.0)).or(&round.clone().scaled(enemies.unwrap_or(0.0)));
            fight.damage = fight.damage.plus(&before, FATAL).plus(between, FATAL).without_tail();
            fight.mean += (chances.mean() - hero.unwrap_or(0.0)) * mean;
            fight.rounds += chances.mean();
            let (least, most) = turns.damage((weakest, strongest), [enemies, hero]);
            fight.least = fight.least.saturating_add(least);
            fight.most = fight.most.zip(most).map(|(sum, most)| sum.saturating_add(most));
        }
        // Rounding has been multiplied by the number of rounds.
        let total = fight.damage.total();
        if total > 1.0 - 1e-10 {
            fight.damage = fight.damage.scaled(1.0 / total);
        }
        fight
    }

    /// The damage that it stays within with this `chance`, or else what is fatal.
    pub fn within(&self, chance: f64) -> i64 {
        self.damage.quantile(chance).unwrap_or(FATAL).clamp(self.least, self.most.unwrap_or(i64::MAX))
    }
}

impl PartialEq for Fight {
    fn eq(&self, other: &Self) -> bool {
        self.fingerprint == other.fingerprint
    }
}

impl Eq for Fight {}

impl Hash for Fight {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.fingerprint.hash(state);
    }
}
