//! A dungeon's fights, at every strength that its gains can give the hero.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::arena::Arena;
use crate::error::{Error, Result};
use crate::fingerprint::fingerprint;
use crate::hero::fight::Begins;
use crate::hero::foes::{Enemy, Fighter, Foes};
use crate::hero::formula::{Formula, Side};
use crate::hero::ladder::{Gain, Ladder};
use crate::hero::turn::Turn;
use crate::limits;
use crate::load::common::profile::Profile;
use crate::words::{gains, list, quote};

impl Arena<'_> {
    /// There is at least one enemy. Each gain comes with how many of it there are.
    pub fn foes(self, enemies: &IndexMap<&Fighter, Profile>, gains: &[(&Gain, usize)]) -> Result<Foes> {
        self.combat.check_roll()?;
        let ladder = |formulas: &[&Formula], side| {
            let mentions = formulas.iter().flat_map(|formula| &formula.mentions).filter(|mention| mention.side == side);
            let stats: IndexSet<String> = mentions.map(|mention| mention.stat.clone()).collect();
            Ladder::new(stats.iter().cloned().collect(), gains, limits::STRENGTHS / enemies.len()).ok_or_else(|| {
                let (stats, most) = (list(stats.iter().map(|stat| quote(stat))), limits::STRENGTHS);
                Error::invalid(format!(
                    "kinds of enemy × the sums that gains can add to {stats} are past the limit of {most}"
                ))
                .fix("use fewer sizes of gain, or split the level")
            })
        };
        let strike = self.combat.strike().all();
        let ladders = [
            ladder(&strike, Side::Striker)?,
            ladder(&strike, Side::Target)?,
            ladder(&[self.combat.first()], Side::Striker)?,
        ];
        let mut foes =
            Foes { gains: gains.iter().map(|&(gain, _)| gain.clone()).collect(), ladders, ..Foes::default() };
        for (&fighter, enemy) in enemies {
            let [offence, defence, speed] = &foes.ladders;
            let blows: Vec<Arc<Turn>> = on_rungs(offence, |gain| self.turn(enemy, gain, Side::Striker))?;
            let turns = on_rungs(offence, |gain| self.turns(enemy, gain))?;
            let strikes = on_rungs(defence, |gain| Ok(self.turn(enemy, gain, Side::Target)?.scaled(self.damage)))?;
            let begins = on_rungs(speed, |gain| self.begins(enemy, gain))?;
            // A gain cannot hurt if it leaves each part of every fight as good for the hero or better.
            foes.gains_may_hurt |= !(offence.only_rises(&blows, |before, after| after.is_as_strong_as(before))
                && defence.only_rises(&strikes, Turn::is_as_strong_as)
                && speed.only_rises(&begins, is_no_slower));
            foes.enemies.insert(fighter.clone(), Enemy { turns, strikes, begins });
        }
        let enemies: Vec<u128> =
            enemies.iter().map(|(fighter, enemy)| fingerprint(&(fighter, enemy.fingerprint))).collect();
        Ok(Foes { fingerprint: fingerprint(&(self.key(&enemies), gains)), ..foes })
    }
}

fn on_rungs<T>(ladder: &Ladder, work_out: impl Fn(&Gain) -> Result<T>) -> Result<Vec<T>> {
    let about =
        |gain: &Gain, error: Error| if gain.is_empty() { error } else { error.about(format!("with {}", gains(gain))) };
    ladder.rungs().map(|gain| work_out(&gain).map_err(|error| about(&gain, error))).collect()
}

fn is_no_slower([enemy, hero]: &Begins, [enemy_after, hero_after]: &Begins) -> bool {
    enemy_after.is_some() <= enemy.is_some() && hero_after.map(|chance| chance + 1e-13) >= *hero
}
