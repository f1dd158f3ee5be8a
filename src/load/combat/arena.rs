//! One hero under one level's rules, against any enemies.

use std::sync::Arc;

use super::cache::Fights;
use super::rules::Combat;
use super::stat::hit_points;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::fingerprint::fingerprint;
use crate::hero::fight::{Begins, Duel, Fight, Turns};
use crate::hero::formula::{Evaluator, Fault, Formula, Number, Side, Stat, Stats, truth};
use crate::hero::ladder::Gain;
use crate::hero::turn::Turn;
use crate::load::common::profile::Profile;
use crate::words::quote;

#[derive(Clone, Copy)]
pub struct Arena<'a> {
    pub combat: &'a Combat,
    pub hero: &'a Profile,
    pub rank: usize,
    /// A mode's percentages: of each strike at the hero, and of the enemies' hit points.
    pub damage: u32,
    pub hp: u32,
    pub cache: &'a Fights,
    pub budget: &'a Budget<'a>,
}

impl Arena<'_> {
    /// There is at least one enemy, and each has `hp`.
    pub fn fight(self, enemies: &[&Profile]) -> Result<Arc<Fight>> {
        let key = self.key(&enemies.iter().map(|enemy| enemy.fingerprint).collect::<Vec<_>>());
        self.cache.groups.get(
            key,
            |fight| fight.damage.chances.len(),
            || {
                self.combat.check_roll()?;
                let duels: Vec<Arc<Duel>> = enemies.iter().map(|enemy| self.duel(enemy)).collect::<Result<_>>()?;
                let begins = self.begins(enemies[0], &Gain::new())?;
                Ok(Fight::new(key, &duels.iter().map(Arc::as_ref).collect::<Vec<_>>(), begins))
            },
        )
    }

    pub(super) fn key(self, enemies: &[u128]) -> u128 {
        fingerprint(&(self.combat.fingerprint, self.hero.fingerprint, self.rank, self.damage, self.hp, enemies))
    }

    fn duel(self, enemy: &Profile) -> Result<Arc<Duel>> {
        self.cache.duels.get(self.key(&[enemy.fingerprint]), Duel::size, || {
            let gain = &Gain::new();
            Ok(Duel::new(
                &enemy.name,
                self.turns(enemy, gain)?,
                self.turn(enemy, gain, Side::Target)?.scaled(self.damage),
            ))
        })
    }

    pub(super) fn begins(self, enemy: &Profile, gain: &Gain) -> Result<Begins> {
        let first = self.combat.first();
        let hero = self.hero_stats(&[first], Side::Striker, gain)?;
        let stats = self.combat.stats(&[first], Side::Target, enemy, self.rank)?;
        let begins = Evaluator::new(&hero, &stats).outcomes(first, Number::ZERO);
        Ok(truth(&begins.map_err(|fault| self.blame(fault, self.hero, enemy))?))
    }

    /// How long the hero takes to kill an enemy, if they can.
    pub(super) fn turns(self, enemy: &Profile, gain: &Gain) -> Result<Option<Arc<Turns>>> {
        let size = |turns: &Option<Arc<Turns>>| turns.as_ref().map_or(0, |turns| turns.size());
        let turns = self.cache.kills.get(self.key(&[enemy.fingerprint, fingerprint(gain)]), size, || {
            let hp = enemy.stat("hp", self.rank, |text| hit_points(text, self.hp))?.expect("an enemy has `hp`");
            Turns::new(&enemy.name, &hp, &*self.turn(enemy, gain, Side::Striker)?)
        });
        turns.map(Arc::unwrap_or_clone)
    }

    /// A turn in which the hero is on this `side`.
    pub(super) fn turn(self, enemy: &Profile, gain: &Gain, side: Side) -> Result<Arc<Turn>> {
        let strikes = side == Side::Striker;
        let key =
            fingerprint(&(self.combat.fingerprint, self.hero.fingerprint, enemy.fingerprint, self.rank, gain, strikes));
        self.cache.turns.get(
            key,
            |turn| 2 * turn.damage.len(),
            || {
                let formulas = self.combat.strike();
                let hero = || self.hero_stats(&formulas.all(), side, gain);
                let other = |side| self.combat.stats(&formulas.all(), side, enemy, self.rank);
                if strikes {
                    Turn::new(formulas, &hero()?, &other(Side::Target)?)
                        .map_err(|fault| self.blame(fault, self.hero, enemy))
                } else {
                    Turn::new(formulas, &other(Side::Striker)?, &hero()?)
                        .map_err(|fault| self.blame(fault, enemy, self.hero))
                }
            },
        )
    }

    fn hero_stats(self, formulas: &[&Formula], side: Side, gain: &Gain) -> Result<Stats> {
        let mut stats = self.combat.stats(formulas, side, self.hero, self.rank)?;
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
