//! One hero under one level's rules, against any enemies.

use std::sync::Arc;

use super::cache::Fights;
use super::rules::Combat;
use super::stat::hit_points;
use crate::error::{Error, Result};
use crate::fingerprint::fingerprint;
use crate::hero::fight::{Duel, Fight};
use crate::hero::formula::{Evaluator, Fault, Number, Side, truth};
use crate::hero::turn::{Formulas, Turn};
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
                let first = self.combat.first();
                let stats = |side, fighter| self.combat.stats(&[first], side, fighter, self.rank);
                let (hero, enemy) = (stats(Side::Striker, self.hero)?, stats(Side::Target, enemies[0])?);
                let begins = Evaluator::new(&hero, &enemy).outcomes(first, Number::ZERO);
                let begins = truth(&begins.map_err(|fault| self.blame(fault, self.hero, enemies[0]))?);
                Ok(Fight::new(key, &duels.iter().map(Arc::as_ref).collect::<Vec<_>>(), begins))
            },
        )
    }

    fn key(self, enemies: &[u128]) -> u128 {
        fingerprint(&(self.combat.fingerprint, self.hero.fingerprint, self.rank, self.damage, self.hp, enemies))
    }

    fn duel(self, enemy: &Profile) -> Result<Arc<Duel>> {
        self.cache.duels.get(self.key(&[enemy.fingerprint]), Duel::size, || {
            let hp = enemy.stat("hp", self.rank, |text| hit_points(text, self.hp))?.expect("an enemy has `hp`");
            Duel::new(
                &enemy.name,
                &hp,
                &*self.turn(self.hero, enemy)?,
                self.turn(enemy, self.hero)?.scaled(self.damage),
            )
        })
    }

    fn turn(self, striker: &Profile, target: &Profile) -> Result<Arc<Turn>> {
        let key = fingerprint(&(self.combat.fingerprint, striker.fingerprint, target.fingerprint, self.rank));
        self.cache.turns.get(
            key,
            |turn| 2 * turn.damage.len(),
            || {
                let formulas @ Formulas { roll, hit, damage, strikes } = self.combat.strike();
                let stats = |side, fighter| self.combat.stats(&[roll, hit, damage, strikes], side, fighter, self.rank);
                let turn = Turn::new(formulas, &stats(Side::Striker, striker)?, &stats(Side::Target, target)?);
                turn.map_err(|fault| self.blame(fault, striker, target))
            },
        )
    }

    fn blame(self, fault: Fault, striker: &Profile, target: &Profile) -> Error {
        self.combat.locate(fault).about(format!("{} against {}", quote(&striker.name), quote(&target.name)))
    }
}
