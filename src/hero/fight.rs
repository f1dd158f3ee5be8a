//! A whole fight as one roll: the damage that the hero takes before the last enemy dies.
//!
//! The hero never flees, and nothing in a fight depends on the energy that is left. Killing an enemy takes a random
//! number of the hero's turns, which is independent of all that the enemies roll. After each of those turns but the
//! last, that enemy and those behind it strike. They also strike once before them: at the start if they begin, or after
//! the turn that killed the one in front. So the damage is a sum over the enemies, each of a random number of rounds.
//!
//! A fight's extremes and its mean are quick to find. The chances of its damage wait until a solver asks for them.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

use super::cutoff::{ByCutoff, Cutoff};
use super::damage::{Damage, FATAL};
use super::kill::TurnsToKill;
use super::turn::Turn;
use crate::formula::Distribution;
use crate::support::budget::{Meter, Stopped};
use crate::support::cache::get_or_try_init;

/// In a fight of more rounds than this, rounding adds up. Only chances that are not cut off can be corrected for that.
const MOST_ROUNDS_TO_CUT_OFF: f64 = 100.0;

/// The chances that the enemies begin, and that the hero does. Each is missing if that cannot happen.
#[derive(Clone, Copy, Debug)]
pub struct Initiative {
    pub enemies: Option<f64>,
    pub hero: Option<f64>,
}

impl Initiative {
    /// This against the first enemy of a group, which is at `place` 0. Each later enemy strikes before the hero turns
    /// to it.
    fn at(self, place: usize) -> Self {
        if place == 0 { self } else { Self { enemies: Some(1.0), hero: None } }
    }

    /// Whether it is as good for the hero as `other`, up to rounding.
    pub fn is_as_good_as(self, other: Self) -> bool {
        let lets_enemies_begin = self.enemies.is_some() && other.enemies.is_none();
        !lets_enemies_begin && self.hero.map(|chance| chance + 1e-13) >= other.hero
    }
}

/// The least damage that the hero takes while killing one enemy, and the most if there is a most. `round` has the
/// extremes of what the enemies do in one round.
pub fn damage_range(turns: &TurnsToKill, round: (i64, i64), initiative: Initiative) -> (i64, Option<i64>) {
    let (weakest, strongest) = round;
    if strongest == 0 {
        return (0, Some(0));
    }
    // A hero who begins is struck in one round fewer than they have turns.
    let fewest_rounds = turns.fewest - i64::from(initiative.hero.is_some());
    let most_rounds = turns.most.map(|most| most - i64::from(initiative.enemies.is_none()));
    (fewest_rounds.saturating_mul(weakest), most_rounds.map(|rounds| rounds.saturating_mul(strongest)))
}

/// The hero against one enemy. Every fight that has this enemy in it shares the duel.
#[derive(Debug)]
pub struct Duel {
    enemy: String,
    /// It is missing if the hero can never hurt the enemy.
    turns: Option<Arc<TurnsToKill>>,
    enemy_turn: Turn,
    /// The damage of the enemy's turn.
    turn_damage: OnceLock<Distribution>,
    /// The damage between the hero's first turn and their last, with no other enemy left.
    damage_alone: ByCutoff<Distribution>,
}

impl Duel {
    pub fn new(enemy: &str, turns: Option<Arc<TurnsToKill>>, enemy_turn: Turn) -> Self {
        Self {
            enemy: enemy.to_owned(),
            turns,
            enemy_turn,
            turn_damage: OnceLock::new(),
            damage_alone: ByCutoff::default(),
        }
    }

    /// Roughly how many numbers it holds, once all of it is worked out.
    pub fn size(&self) -> usize {
        let turns = self.turns.as_ref().map_or(0, |turns| turns.size());
        let (weakest, strongest) = self.enemy_turn.extremes();
        let width = (strongest - weakest + 1) as usize;
        width.saturating_mul(turns + 1).min(FATAL as usize) + turns
    }

    fn turn_damage(&self, meter: &mut Meter<'_>) -> Result<&Distribution, Stopped> {
        get_or_try_init(&self.turn_damage, || self.enemy_turn.total(FATAL, meter))
    }
}

/// The hero against a group of enemies, whom they kill in order.
#[derive(Debug)]
pub struct Fight {
    /// What fights are compared and hashed by. A dungeon's fights are never compared, and have 0.
    fingerprint: u128,
    duels: Vec<Arc<Duel>>,
    initiative: Initiative,
    damage: ByCutoff<Damage>,
    mean: f64,
    /// The damage under the luckiest dice.
    pub least: i64,
    /// The damage under the worst dice. It is missing where the fight has none.
    pub most: Option<i64>,
    /// The hero's turns, on average.
    pub rounds: f64,
    /// An enemy that the hero can never kill. The fight is then a certain fall.
    pub unbeatable: Option<String>,
}

impl Fight {
    pub fn new(fingerprint: u128, duels: Vec<Arc<Duel>>, initiative: Initiative) -> Self {
        let mut mean = 0.0;
        let mut least = 0_i64;
        let mut most = Some(0_i64);
        let mut rounds = 0.0;
        let mut unbeatable = None;
        // What this enemy and those behind it do in one round.
        let mut round_mean = 0.0;
        let mut round_least = 0;
        let mut round_most = 0;
        for (place, duel) in duels.iter().enumerate().rev() {
            let Some(turns) = &duel.turns else {
                least = FATAL;
                most = None;
                unbeatable = Some(duel.enemy.clone());
                break;
            };
            let (weakest, strongest) = duel.enemy_turn.extremes();
            round_least += weakest;
            round_most += strongest;
            round_mean += duel.enemy_turn.mean();

            let initiative = initiative.at(place);
            let mean_turns = turns.chances.mean();
            rounds += mean_turns;
            mean += (mean_turns - initiative.hero.unwrap_or(0.0)) * round_mean;
            let (duel_least, duel_most) = damage_range(turns, (round_least, round_most), initiative);
            least = least.saturating_add(duel_least);
            most = match (most, duel_most) {
                (Some(sum), Some(more)) => Some(sum.saturating_add(more)),
                _ => None,
            };
        }
        Self { fingerprint, duels, initiative, damage: ByCutoff::default(), mean, least, most, rounds, unbeatable }
    }

    /// Whether the hero can win it, but may also be hurt without end.
    pub fn is_endless(&self) -> bool {
        self.most.is_none() && self.unbeatable.is_none()
    }

    /// Roughly how many numbers it holds, once all of it is worked out.
    pub fn size(&self) -> usize {
        self.duels.iter().map(|duel| duel.size()).sum()
    }

    /// The lowest cutoff that is worth trying, since it keeps most of the damage.
    pub fn first_cutoff(&self) -> Cutoff {
        if self.rounds > MOST_ROUNDS_TO_CUT_OFF {
            Cutoff::HIGHEST
        } else {
            Cutoff::for_energy(2 * self.mean.min(1e9) as i64)
        }
    }

    /// Its damage, at least up to the `cutoff`. It is worked out once.
    pub fn damage(&self, cutoff: Cutoff, meter: &mut Meter<'_>) -> Result<&Damage, Stopped> {
        let cutoff = cutoff.max(self.first_cutoff());
        self.damage.get_or_make(cutoff, || self.work_out_damage(cutoff, meter))
    }

    /// The amount that its damage stays within with this `chance`, or else one that fells any hero.
    pub fn damage_within(&self, chance: f64, meter: &mut Meter<'_>) -> Result<i64, Stopped> {
        let mut amount = FATAL;
        for cutoff in self.first_cutoff().and_higher() {
            amount = self.damage(cutoff, meter)?.within(chance);
            if amount < cutoff.limit() {
                break;
            }
        }
        Ok(amount)
    }

    /// Like [`Self::damage`], for a caller that keeps the result itself.
    pub(super) fn work_out_damage(&self, cutoff: Cutoff, meter: &mut Meter<'_>) -> Result<Damage, Stopped> {
        let chances = if self.unbeatable.is_some() { Distribution::default() } else { self.chances(cutoff, meter)? };
        Ok(Damage { chances, least: self.least, most: self.most, mean: self.mean })
    }

    /// The chances of the damage of a fight that can be won.
    fn chances(&self, cutoff: Cutoff, meter: &mut Meter<'_>) -> Result<Distribution, Stopped> {
        let limit = cutoff.limit();
        let mut damage = Distribution::certain(0);
        // What this enemy and those behind it do in one round.
        let mut round = Distribution::certain(0);
        for (place, duel) in self.duels.iter().enumerate().rev() {
            let turns = duel.turns.as_ref().expect("the hero can kill every enemy");
            round = round.try_plus(duel.turn_damage(meter)?, limit, meter)?;
            let before = before_first_turn(&round, self.initiative.at(place));
            let is_last_enemy = place + 1 == self.duels.len();
            let between = if is_last_enemy {
                duel.damage_alone.get_or_make(cutoff, || between_turns(&round, turns, limit, meter))?
            } else {
                &between_turns(&round, turns, limit, meter)?
            };
            damage = damage.try_plus(&before, limit, meter)?.try_plus(between, limit, meter)?.without_tail();
        }
        // Where nothing is cut off, the chances add up to 1 but for rounding, which every round has added to.
        let total = damage.total();
        if cutoff == Cutoff::HIGHEST && total > 1.0 - 1e-10 {
            damage = damage.scaled(1.0 / total);
        }
        Ok(damage)
    }
}

/// The damage before the hero's first turn against an enemy: one `round` if the enemies begin, and else none.
fn before_first_turn(round: &Distribution, initiative: Initiative) -> Distribution {
    let hero_begins = Distribution::certain(0).scaled(initiative.hero.unwrap_or(0.0));
    let enemies_begin = round.clone().scaled(initiative.enemies.unwrap_or(0.0));
    hero_begins.or(&enemies_begin)
}

/// The damage between the hero's first turn against an enemy and their last: a `round` after each turn but the last.
fn between_turns(
    round: &Distribution,
    turns: &TurnsToKill,
    limit: i64,
    meter: &mut Meter<'_>,
) -> Result<Distribution, Stopped> {
    let mut rounds = turns.chances.clone();
    rounds.least -= 1;
    Ok(round.repeated(&rounds, limit, meter)?.without_tail())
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
