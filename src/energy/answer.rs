//! Solving an energy level, and its chance at any energy.

use std::collections::BTreeMap;
use std::sync::{Mutex, OnceLock, PoisonError};

use super::chance;
use super::flasks::Fixed;
use super::hazard::Hazards;
use super::least::least_energy;
use super::level::{Encounter, Energy};
use super::runs::runs;
use super::strategy::{Game, Player};
use crate::budget::Budget;
use crate::odds::{Basis, FINEST, LEAST_CHANCE, NoChance, Odds};
use crate::words::{percent, quote};
use crate::{confidence, limits};

#[derive(Debug)]
pub struct Answer {
    pub level: Energy,
    pub required: Required,
    /// The least energy that wins under the worst dice, if there are any.
    pub certain: Option<i64>,
    possible: OnceLock<i64>,
    hazards: OnceLock<Option<Hazards>>,
    /// The chance with all the energy in the world: short of 1 where a fight that cannot be won may be drawn.
    ceiling: f64,
    known: Mutex<BTreeMap<i64, f64>>,
}

#[derive(Debug)]
pub enum Required {
    Energy(i64),
    /// With the reason.
    Impossible(String),
    TooLarge,
}

impl Answer {
    pub fn solve(level: Energy) -> Self {
        let (flasks, (heal, _)) = level.flasks();
        let certain = level
            .has_worst_dice()
            .then(|| Fixed { changes: &level.worst(), lives: level.lives, flasks, heal }.least_energy());
        let (possible, hazards, known) = (OnceLock::new(), OnceLock::new(), Mutex::default());
        let mut answer =
            Self { ceiling: ceiling(&level), level, required: Required::TooLarge, certain, possible, hazards, known };
        answer.required = answer.search();
        answer
    }

    fn search(&self) -> Required {
        let (level, wanted) = (&self.level, self.level.confidence.0);
        if let Some(why) = self.why_impossible() {
            return Required::Impossible(why);
        }
        let search = || {
            // The usual damage, and some to spare.
            let changes: Vec<i64> = self.hazards()?.iter().map(|hazard| -hazard.mean.min(1e9).round() as i64).collect();
            let guess = (least_energy(&changes, level.lives) as f64 * (0.6 + wanted)) as i64;
            confidence::least_grant(wanted, self.plain_possible() - 1, self.certain, guess, |energy| {
                self.plain_chance(energy).ok()
            })
        };
        if wanted >= 1.0 { self.certain } else { search() }.map_or(Required::TooLarge, Required::Energy)
    }

    /// Why no energy reaches the confidence, if a fight that cannot be won is drawn too often for that.
    fn why_impossible(&self) -> Option<String> {
        let wanted = self.level.confidence.0;
        let enemy = self.level.fights().find_map(|fight| fight.unbeatable.as_ref())?;
        let cause = format!("the hero can never hurt {}", quote(enemy));
        if self.ceiling == 0.0 {
            return Some(cause);
        }
        if wanted >= 1.0 || !confidence::reaches(self.ceiling, wanted) {
            return Some(format!("{cause}, so the win chance is at most {}", percent(self.ceiling)));
        }
        // A fight without worst dice can fell any hero, so the chance comes ever nearer the ceiling and stays below it.
        let has_endless_fight = self.level.fights().any(|fight| fight.most.is_none() && fight.unbeatable.is_none());
        if has_endless_fight && confidence::reaches(wanted, self.ceiling) {
            return Some(format!("{cause}, so the win chance stays below {}", percent(self.ceiling)));
        }
        None
    }

    pub fn energy(&self) -> Option<i64> {
        if let Required::Energy(energy) = self.required { Some(energy) } else { None }
    }

    /// What flasks heal before each encounter, under the worst dice and the best play.
    pub fn drunk(&self, worst: &[i64], energy: i64) -> Vec<i64> {
        let (flasks, (heal, _)) = self.level.flasks();
        Fixed { changes: worst, lives: self.level.lives, flasks, heal }.drunk(energy)
    }

    pub(super) fn hazards(&self) -> Option<&Hazards> {
        self.hazards.get_or_init(|| Hazards::new(&self.level)).as_ref()
    }

    pub(super) fn game(&self, energy: i64) -> Option<Game<'_>> {
        Some(Game { hazards: self.hazards()?, lives: self.level.lives, flasks: self.level.flasks().0, energy })
    }

    pub(super) fn size(&self) -> usize {
        self.level.encounters.len() + self.hazards.get().and_then(Option::as_ref).map_or(0, Hazards::size)
    }

    /// For each encounter, the share of runs with this `energy` that end there; nothing past `most` positions.
    pub fn ends(&self, energy: i64, most: u64) -> Option<Vec<f64>> {
        let factors = [self.level.lives, self.level.flasks().0 as i64 + 1, self.level.encounters.len() as i64, energy];
        let size = factors.iter().fold(1_u64, |size, &factor| size.saturating_mul(factor as u64));
        (size <= most).then(|| runs(self.game(energy)?))?.map(|runs| runs.ends)
    }

    pub(super) fn novice(&self, energy: i64) -> Option<f64> {
        let best = self.level.flasks.as_ref().and_then(|_| self.plain_chance(energy).ok())?;
        // A flask never hurts, so the novice is as sure as a hero without any.
        if best == 0.0 || (best >= 1.0 && energy >= least_energy(&self.level.worst(), self.level.lives)) {
            return Some(best);
        }
        let chance = self.game(energy)?.chance(Player::Novice, |_| ())?;
        Some(if chance > best - FINEST / 10.0 { best } else { chance.max(0.0) })
    }

    /// The best player's chance in a level that is not plain.
    fn best_chance(&self, energy: i64) -> Option<f64> {
        let known = || self.known.lock().unwrap_or_else(PoisonError::into_inner);
        let top = self.ceiling.next_down();
        let is_known = |(&at, &chance): (&i64, &f64)| (at == energy || chance >= top).then_some(chance);
        let below = known().range(..=energy).next_back().and_then(is_known);
        // Far more energy than is required is as good as half of it, which is less work.
        let half =
            || self.energy().filter(|&required| energy > 4 * required + 256).and_then(|_| self.best_chance(energy / 2));
        if let Some(chance) = below.or_else(|| half().filter(|&chance| chance >= top)) {
            return Some(chance);
        }
        let chance = self.game(energy)?.chance(Player::Best, |_| ())?;
        let chance = if chance > self.ceiling - 10.0 * FINEST { top } else { chance.max(FINEST) };
        known().insert(energy, chance);
        Some(chance)
    }
}

/// The chance of a win for a hero whom only a fight that cannot be won can fell.
fn ceiling(level: &Energy) -> f64 {
    if level.fights().all(|fight| fight.unbeatable.is_none()) {
        return 1.0;
    }
    let risk = |encounter: &Encounter| {
        level.event(*encounter).fights().filter(|(_, fight)| fight.unbeatable.is_some()).map(|(chance, _)| chance).sum()
    };
    let risks: Vec<f64> = level.encounters.iter().map(risk).filter(|&risk| risk > 0.0).collect();
    let mut chances = vec![0.0; risks.len()];
    for _ in 0..(level.lives as usize).min(limits::CHANCE_STEPS / risks.len().max(1)) {
        let mut after = 1.0;
        for (&risk, chance) in risks.iter().zip(&mut chances).rev() {
            *chance = if risk > 1.0 - FINEST { 0.0 } else { risk * *chance + (1.0 - risk) * after };
            after = *chance;
        }
    }
    chances.first().copied().unwrap_or(1.0)
}

impl Odds for Answer {
    fn possible(&self, _: &Budget<'_>) -> i64 {
        self.plain_possible()
    }

    fn chance(&self, grant: i64, _: &Budget<'_>) -> Result<crate::odds::Chance, NoChance> {
        let value = self.plain_chance(grant).map_err(NoChance::TooLarge)?;
        Ok(crate::odds::Chance { value, basis: Basis::Exact })
    }

    fn ample(&self) -> i64 {
        let required = self.energy().unwrap_or(0).max(self.plain_possible());
        let more = if self.level.confidence.0 >= 0.99 { required / 4 } else { required };
        self.certain.unwrap_or(i64::MAX).min(required + more + 1)
    }

    fn work(&self) -> u64 {
        if self.level.is_plain() {
            return chance::work(&self.level, self.ample());
        }
        // A step of a plain level takes about as long as this many multiplications.
        let game = self.game(self.ample()).filter(|game| game.energy <= limits::FIGHT_ENERGY);
        game.map_or(u64::MAX, |game| game.work().saturating_mul(self.level.lives as u64) / 8)
    }

    fn least_chance(&self) -> f64 {
        if self.level.is_plain() { LEAST_CHANCE } else { FINEST }
    }

    fn needs_chance_range(&self) -> bool {
        false
    }
}

pub fn too_large() -> String {
    format!(
        "too large for an exact win chance: with fights, flasks, `one_of` or a `confidence` the limits are {} for energy \
         and for the width of a roll, and {} for lives × flasks × encounters × energy × that width",
        limits::FIGHT_ENERGY,
        limits::FIGHT_WORK
    )
}

impl Answer {
    pub(super) fn plain_possible(&self) -> i64 {
        let (flasks, (_, heal)) = self.level.flasks();
        *self.possible.get_or_init(|| {
            Fixed { changes: &self.level.luckiest(), lives: self.level.lives, flasks, heal }.least_energy()
        })
    }

    pub(super) fn plain_chance(&self, energy: i64) -> Result<f64, String> {
        if self.certain.is_some_and(|certain| energy >= certain) {
            return Ok(1.0);
        } else if self.ceiling == 0.0 || energy < self.plain_possible() {
            return Ok(0.0);
        } else if !self.level.is_plain() {
            return self.best_chance(energy).ok_or_else(too_large);
        }
        let (size, most) = (limits::CHANCE_SIZE, limits::CHANCE_ENERGY);
        chance::win_chance(&self.level, energy).ok_or_else(|| {
            format!(
                "too large for an exact win chance: the limits are {size} for lives × energy × encounters and {most} \
                 for energy, and less for scaled dice with many faces or for millions of lives"
            )
        })
    }
}
