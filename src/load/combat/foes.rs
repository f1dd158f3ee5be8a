//! Makes a dungeon's fights, at every strength that its gains can give the hero.

use indexmap::{IndexMap, IndexSet};

use super::arena::Arena;
use crate::formula::{Combatant, Formula};
use crate::hero::foes::{Enemy, Fighter, Foes, Ladders};
use crate::hero::ladder::{Gain, Ladder};
use crate::hero::turn::Turn;
use crate::load::common::profile::Profile;
use crate::support::budget::Meter;
use crate::support::cache::fingerprint;
use crate::support::error::{Error, Result};
use crate::support::limits;
use crate::support::words::{gains, list, quote};

/// Roughly the nanoseconds that the least of fights takes on one rung.
const WORK_PER_RUNG: usize = 1_000;

impl Arena<'_> {
    /// There is at least one enemy. Each gain comes with how many of it there are.
    pub fn foes(self, enemies: &IndexMap<&Fighter, Profile>, gains: &[(&Gain, usize)]) -> Result<Foes> {
        self.combat.check_names()?;
        self.meet(enemies.values());
        let most_rungs = limits::STRENGTHS / enemies.len();
        let turn = self.combat.turn().all();
        let ladders = Ladders {
            offence: ladder(&turn, Combatant::Striker, gains, most_rungs)?,
            defence: ladder(&turn, Combatant::Target, gains, most_rungs)?,
            speed: ladder(&[self.combat.first()], Combatant::Striker, gains, most_rungs)?,
        };
        let fingerprints: Vec<u128> =
            enemies.iter().map(|(fighter, profile)| fingerprint(&(fighter, profile.fingerprint))).collect();
        let kinds_of_gain = gains.iter().map(|&(gain, _)| gain.clone()).collect();
        let mut foes = Foes::new(fingerprint(&(self.key(&fingerprints), gains)), kinds_of_gain, ladders);

        let mut meter = self.budget.meter();
        for (&fighter, profile) in enemies {
            let (enemy, gains_may_hurt) = self.enemy(profile, foes.ladders(), &mut meter)?;
            foes.enemies.insert(fighter.clone(), enemy);
            foes.gains_may_hurt |= gains_may_hurt;
        }
        Ok(foes)
    }

    /// The parts of the fights against one enemy, and whether a gain may make one of them worse.
    fn enemy(self, enemy: &Profile, ladders: &Ladders, meter: &mut Meter<'_>) -> Result<(Enemy, bool)> {
        let Ladders { offence, defence, speed } = ladders;
        let hero_turns = on_rungs(offence, meter, |gain, meter| self.hero_turn(enemy, gain, meter))?;
        let turns = on_rungs(offence, meter, |gain, meter| self.turns_to_kill(enemy, gain, meter))?;
        let strikes = on_rungs(defence, meter, |gain, meter| self.enemy_turn(enemy, gain, meter))?;
        let initiatives = on_rungs(speed, meter, |gain, meter| self.initiative(enemy, gain, meter))?;
        // A gain cannot hurt if it leaves each part of every fight as good for the hero, or better.
        let gains_only_help = offence.only_rises(&hero_turns, |before, after| after.is_as_strong_as(before))
            && defence.only_rises(&strikes, Turn::is_as_strong_as)
            && speed.only_rises(&initiatives, |before, after| after.is_as_good_as(*before));
        Ok((Enemy { turns, strikes, initiatives }, !gains_only_help))
    }
}

/// The ladder of the stats that `formulas` name of the hero in this `role`.
fn ladder(formulas: &[&Formula], role: Combatant, gains: &[(&Gain, usize)], most_rungs: usize) -> Result<Ladder> {
    let mentions = formulas.iter().flat_map(|formula| formula.mentions_of(role));
    let stats: IndexSet<String> = mentions.map(|mention| mention.stat.clone()).collect();
    Ladder::new(stats.iter().cloned().collect(), gains, most_rungs).ok_or_else(|| {
        let cause = format!(
            "kinds of enemy × the sums that gains can add to {} are past the limit of {}",
            list(stats.iter().map(|stat| quote(stat))),
            limits::STRENGTHS
        );
        Error::invalid(cause).fix("use fewer sizes of gain, or split the level")
    })
}

/// Works something out on each rung. An error says which gains the hero had.
fn on_rungs<T>(
    ladder: &Ladder,
    meter: &mut Meter<'_>,
    work_out: impl Fn(&Gain, &mut Meter<'_>) -> Result<T>,
) -> Result<Vec<T>> {
    let mut values = Vec::new();
    for gain in ladder.rungs() {
        meter.spend(WORK_PER_RUNG)?;
        match work_out(&gain, meter) {
            Ok(value) => values.push(value),
            Err(error) if gain.is_empty() => return Err(error),
            Err(error) => return Err(error.about(format!("with {}", gains(&gain)))),
        }
    }
    Ok(values)
}
