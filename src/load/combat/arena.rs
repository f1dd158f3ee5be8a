//! Makes the fights of one hero, under one level's rules.

use std::cell::RefCell;
use std::sync::Arc;

use indexmap::IndexMap;

use super::battle_names::BattleNames;
use super::rules::Combat;
use super::stat::hit_points;
use crate::formula::{Combatant, Distribution, Evaluator, Fault, Formula, Rational, Stat, Stats, Truth};
use crate::hero::Amounts;
use crate::hero::fight::{Duel, Fight, Initiative};
use crate::hero::kill::TurnsToKill;
use crate::hero::ladder::Gain;
use crate::hero::turn::{Turn, percent_of};
use crate::load::common::profile::Profile;
use crate::support::budget::{Budget, Meter};
use crate::support::cache::{Cache, fingerprint};
use crate::support::error::{Error, Result};
use crate::support::words::quote;

/// How many numbers each of the caches may hold.
const CAPACITY: usize = 1 << 23;

/// The fights and their parts that a project's levels share, each by the fingerprint of all that it depends on.
#[derive(Debug)]
pub struct FightCache {
    turns: Cache<u128, Arc<Turn>>,
    kills: Cache<u128, Option<Arc<TurnsToKill>>>,
    duels: Cache<u128, Arc<Duel>>,
    fights: Cache<u128, Arc<Fight>>,
    initiatives: Cache<u128, Initiative>,
    /// Whether a formula looks wrong for one hero against one enemy.
    pub(super) doubts: Cache<u128, bool>,
}

impl Default for FightCache {
    fn default() -> Self {
        Self {
            turns: Cache::new(CAPACITY, |turn: &Arc<Turn>| 2 * turn.damage.outcomes().len()),
            kills: Cache::new(CAPACITY, |turns: &Option<Arc<TurnsToKill>>| {
                turns.as_deref().map_or(0, TurnsToKill::size)
            }),
            duels: Cache::new(CAPACITY, |duel: &Arc<Duel>| duel.size()),
            fights: Cache::new(CAPACITY, |fight: &Arc<Fight>| fight.size()),
            initiatives: Cache::new(CAPACITY, |_| 0),
            doubts: Cache::new(CAPACITY, |_| 0),
        }
    }
}

/// All that a fight depends on, but for the enemies.
#[derive(Clone, Copy)]
pub struct Arena<'a> {
    pub combat: &'a Combat,
    pub battle_names: &'a BattleNames,
    pub hero: &'a Profile,
    pub rank: usize,
    /// The mode's percentage for each strike at the hero.
    pub damage: u32,
    /// The mode's percentage for the enemies' hit points.
    pub hp: u32,
    pub cache: &'a FightCache,
    pub budget: &'a Budget<'a>,
    /// Whether the fights are only looked at and never solved, so that their chances can be left out.
    pub is_outline: bool,
    /// The enemies of the fights that have been made, by their fingerprints. The lints read their stats.
    pub met: &'a RefCell<IndexMap<u128, Profile>>,
}

impl Arena<'_> {
    /// There is at least one enemy, and each has `hp`. All the fights of a level share one `meter`.
    pub fn fight(self, enemies: &[&Profile], meter: &mut Meter<'_>) -> Result<Arc<Fight>> {
        let fingerprints: Vec<u128> = enemies.iter().map(|enemy| enemy.fingerprint).collect();
        let key = self.key(&fingerprints);
        self.meet(enemies.iter().copied());
        self.cache.fights.get_or_make(key, || {
            self.combat.check_names()?;
            let duels = enemies.iter().map(|enemy| self.duel(enemy, meter)).collect::<Result<_>>()?;
            let initiative = self.initiative(enemies[0], &Gain::new(), meter)?;
            Ok(Arc::new(Fight::new(key, duels, initiative)))
        })
    }

    /// Refuses a key that a fighter has in TOML and that means nothing.
    pub fn check_keys(self, fighter: &Profile) -> Result<()> {
        Combat::check_keys(Some(self.combat), self.battle_names, fighter)
    }

    pub(super) fn meet<'p>(self, enemies: impl Iterator<Item = &'p Profile>) {
        let mut met = self.met.borrow_mut();
        for enemy in enemies {
            met.entry(enemy.fingerprint).or_insert_with(|| enemy.clone());
        }
    }

    /// A fingerprint of the arena together with these `others`.
    pub(super) fn key(self, others: &[u128]) -> u128 {
        let terms = (self.rank, self.damage, self.hp, self.is_outline);
        fingerprint(&(self.combat.fingerprint, self.hero.fingerprint, terms, others))
    }

    fn duel(self, enemy: &Profile, meter: &mut Meter<'_>) -> Result<Arc<Duel>> {
        self.cache.duels.get_or_make(self.key(&[enemy.fingerprint]), || {
            let turns = self.turns_to_kill(enemy, &Gain::new(), meter)?;
            let enemy_turn = self.enemy_turn(enemy, &Gain::new(), meter)?;
            Ok(Arc::new(Duel::new(&enemy.name, turns, enemy_turn)))
        })
    }

    pub(super) fn initiative(self, enemy: &Profile, gain: &Gain, meter: &mut Meter<'_>) -> Result<Initiative> {
        self.cache.initiatives.get_or_make(self.pair_key(enemy, gain), || {
            let first = self.combat.first();
            let hero_stats = self.hero_stats(&[first], Combatant::Striker, gain)?;
            let enemy_stats = self.combat.stats(&[first], Combatant::Target, enemy, self.rank)?;
            let outcomes = Evaluator::new(&hero_stats, &enemy_stats, meter).outcomes(first, Rational::ZERO);
            let hero_begins = Truth::of(&outcomes.map_err(|fault| self.blame(fault, self.hero, enemy))?);
            Ok(Initiative { enemies: hero_begins.no, hero: hero_begins.yes })
        })
    }

    /// `None` if the hero can never hurt the enemy.
    pub(super) fn turns_to_kill(
        self,
        enemy: &Profile,
        gain: &Gain,
        meter: &mut Meter<'_>,
    ) -> Result<Option<Arc<TurnsToKill>>> {
        self.cache.kills.get_or_make(self.key(&[enemy.fingerprint, fingerprint(gain)]), || {
            let hp = self.enemy_hp(enemy, meter)?;
            let hero_turn = self.hero_turn(enemy, gain, meter)?;
            if self.is_outline {
                return Ok(TurnsToKill::without_chances(&hp, &hero_turn).map(Arc::new));
            }
            Ok(TurnsToKill::new(&enemy.name, &hp, &hero_turn, meter)?.map(Arc::new))
        })
    }

    /// An enemy has at least 1 hit point, whatever it rolls and whatever the mode.
    fn enemy_hp(self, enemy: &Profile, meter: &mut Meter<'_>) -> Result<Amounts> {
        let dice = enemy.stat("hp", self.rank, |text| hit_points(text, self.hp))?.expect("an enemy has `hp`");
        let sums = Distribution::of(&dice, meter)?;
        let (lowest, highest) = dice.sums();
        Ok((lowest..=highest).map(|sum| (percent_of(sum.max(1), self.hp).max(1), sums.chance(sum))).collect())
    }

    pub(super) fn hero_turn(self, enemy: &Profile, gain: &Gain, meter: &mut Meter<'_>) -> Result<Arc<Turn>> {
        let formulas = self.combat.turn().all();
        let striker = self.hero_stats(&formulas, Combatant::Striker, gain)?;
        let target = self.combat.stats(&formulas, Combatant::Target, enemy, self.rank)?;
        self.turn(&striker, &target, meter).map_err(|fault| self.blame(fault, self.hero, enemy))
    }

    /// Its damage is at the mode's percentage.
    pub(super) fn enemy_turn(self, enemy: &Profile, gain: &Gain, meter: &mut Meter<'_>) -> Result<Turn> {
        let formulas = self.combat.turn().all();
        let striker = self.combat.stats(&formulas, Combatant::Striker, enemy, self.rank)?;
        let target = self.hero_stats(&formulas, Combatant::Target, gain)?;
        let turn = self.turn(&striker, &target, meter).map_err(|fault| self.blame(fault, enemy, self.hero))?;
        Ok(turn.scaled(self.damage))
    }

    /// A turn reads few of each fighter's stats, so many pairs of fighters share it, and so do all modes.
    fn turn(self, striker: &Stats, target: &Stats, meter: &mut Meter<'_>) -> Result<Arc<Turn>, Fault> {
        let key = fingerprint(&(self.combat.fingerprint, striker, target));
        self.cache.turns.get_or_make(key, || Turn::new(self.combat.turn(), striker, target, meter).map(Arc::new))
    }

    /// A fingerprint of the hero with this `gain` and the `enemy`. It leaves the mode out.
    pub(super) fn pair_key(self, enemy: &Profile, gain: &Gain) -> u128 {
        fingerprint(&(self.combat.fingerprint, self.hero.fingerprint, enemy.fingerprint, self.rank, gain))
    }

    /// The stats that `formulas` name of the hero in this `role`, with the `gain` added.
    fn hero_stats(self, formulas: &[&Formula], role: Combatant, gain: &Gain) -> Result<Stats> {
        let mut stats = self.combat.stats(formulas, role, self.hero, self.rank)?;
        for (key, amount) in gain {
            match stats.get_mut(key) {
                Some(Stat::Number(number)) => *number += amount,
                Some(Stat::Dice(dice)) if amount.is_integer() => dice.bonus += amount.to_integer() as i64,
                _ => {
                    let cause = format!("a gain adds a fraction to {}, which is dice", quote(key));
                    return Err(Error::invalid(cause).fix("add a whole number"));
                }
            }
        }
        Ok(stats)
    }

    fn blame(self, fault: Fault, striker: &Profile, target: &Profile) -> Error {
        self.combat.locate(fault).about(format!("{} against {}", quote(&striker.name), quote(&target.name)))
    }
}
