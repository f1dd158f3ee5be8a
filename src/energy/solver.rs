//! Solves an energy level: the energy that it requires, and its win chance at any energy.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use super::chance;
use super::flasks::FixedDice;
use super::least::try_least_energy;
use super::level::Energy;
use super::runs::Runs;
use super::strategy::{Induction, Player};
use super::transition::Transitions;
use crate::hero::fight::Fight;
use crate::hero::{ByCutoff, Cutoff};
use crate::result::confidence::{reaches, try_least_grant};
use crate::result::odds::{Chance, FINEST, LEAST_CHANCE, NoChance, Odds, settled};
use crate::support::budget::{Budget, Meter, Stopped};
use crate::support::cache::get_or_try_init;
use crate::support::limits;
use crate::support::numbers::{decimal, try_first_near};
use crate::support::words::{percent, quote};

#[derive(Debug)]
pub struct SolvedEnergy {
    pub level: Energy,
    pub(super) required: Required,
    /// The least energy that wins under the worst dice, if there are any.
    pub(super) certain: Option<i64>,
    /// The win chance with unlimited energy. It is below 1 where a fight that cannot be won may be drawn.
    ceiling: f64,
    /// The least energy that wins under the luckiest dice.
    possible: OnceLock<i64>,
    /// They are `None` if the level's rolls are too wide to list.
    transitions: ByCutoff<Option<Transitions>>,
    /// The lowest cutoff that suits all of its fights.
    first_cutoff: Cutoff,
    /// The best player's chances that have been worked out, by energy.
    chances: Mutex<BTreeMap<i64, f64>>,
}

#[derive(Debug)]
pub(super) enum Required {
    Energy(i64),
    /// With the reason.
    Impossible(String),
    TooLarge,
    /// The work was stopped. Nothing else about the level is known either.
    Stopped,
}

impl SolvedEnergy {
    pub fn solve(level: Energy, budget: &Budget<'_>) -> Self {
        let mut meter = budget.meter();
        let solved = Self::with_meter(level, &mut meter);
        if !solved.was_stopped() {
            // If this is stopped, the required energy still stands, and the estimates are only more cautious.
            solved.prepare_estimates(&mut meter).ok();
        }
        solved
    }

    fn with_meter(level: Energy, meter: &mut Meter<'_>) -> Self {
        let mut solved = Self {
            first_cutoff: level.fights().map(Fight::first_cutoff).max().unwrap_or(Cutoff::HIGHEST),
            level,
            required: Required::Stopped,
            certain: None,
            ceiling: 1.0,
            possible: OnceLock::new(),
            transitions: ByCutoff::default(),
            chances: Mutex::default(),
        };
        solved.required = solved.find_required(meter).unwrap_or(Required::Stopped);
        solved
    }

    fn find_required(&mut self, meter: &mut Meter<'_>) -> Result<Required, Stopped> {
        self.ceiling = ceiling(&self.level, meter)?;
        if self.level.has_worst_dice() {
            let worst = self.level.worst();
            self.certain = Some(FixedDice::new(&self.level, &worst, self.level.flask_heals().0).least_energy(meter)?);
        }
        if let Some(why) = self.why_impossible() {
            return Ok(Required::Impossible(why));
        }
        let energy = if self.level.confidence.0 >= 1.0 { self.certain } else { self.search_for_confidence(meter)? };
        Ok(energy.map_or(Required::TooLarge, Required::Energy))
    }

    /// Why no energy reaches the confidence, if a fight that cannot be won is drawn too often for that.
    fn why_impossible(&self) -> Option<String> {
        let wanted = self.level.confidence.0;
        let enemy = self.level.fights().find_map(|fight| fight.unbeatable.as_ref())?;
        let cause = format!("the hero can never hurt {}", quote(enemy));
        if self.ceiling == 0.0 {
            return Some(cause);
        }
        if wanted >= 1.0 || !reaches(self.ceiling, wanted) {
            return Some(format!("{cause}, so the win chance is at most {}", percent(self.ceiling)));
        }
        // An endless fight can fell any hero, so the chance comes ever nearer the ceiling and stays below it.
        if self.level.fights().any(Fight::is_endless) && reaches(wanted, self.ceiling) {
            return Some(format!("{cause}, so the win chance stays below {}", percent(self.ceiling)));
        }
        None
    }

    /// The least energy whose chance reaches a confidence below 1. `None` if the level is too large.
    fn search_for_confidence(&self, meter: &mut Meter<'_>) -> Result<Option<i64>, Stopped> {
        let Some(transitions) = self.transitions(1, meter)? else { return Ok(None) };
        let wanted = self.level.confidence.0;
        let lost = (self.least_possible(meter)? - 1).max(self.too_little_for_one_encounter(transitions, meter)?);
        let means: Vec<i64> = transitions.iter().map(|transition| -transition.mean.min(1e9).round() as i64).collect();
        let for_the_means = try_least_energy(&means, self.level.lives, meter)?;
        // The first guess is what the mean damage needs, and some to spare. But one encounter that needs more than
        // that by itself often sets the answer.
        let guess = if lost >= for_the_means { lost + 1 } else { (for_the_means as f64 * (0.6 + wanted)) as i64 };
        try_least_grant(wanted, lost, self.certain, guess, |energy| self.win_chance(energy, meter))
    }

    /// An energy that cannot reach the confidence, since some encounter would take every life too often even from a
    /// hero who met it at full energy.
    fn too_little_for_one_encounter(&self, transitions: &Transitions, meter: &mut Meter<'_>) -> Result<i64, Stopped> {
        /// This is far more than rounding can add to a chance.
        const MARGIN: f64 = 1e-9;
        let risk_in_all = 1.0 - self.level.confidence.0 + MARGIN;
        let risk_for_each_life = libm::pow(risk_in_all, 1.0 / self.level.lives as f64);
        let mut too_little = 0;
        for transition in transitions.distinct() {
            meter.spend(100 + transition.size())?;
            let within = transition.damage_within(1.0 - risk_for_each_life - MARGIN);
            // An amount past the cutoff may be too high, since some of the chances below it are missing.
            too_little = too_little.max(within.unwrap_or(0).min(self.first_cutoff.limit()));
        }
        Ok(too_little)
    }

    /// Works out what [`Odds::ample`] and [`Odds::work`] read, since those are given no budget.
    fn prepare_estimates(&self, meter: &mut Meter<'_>) -> Result<(), Stopped> {
        if self.energy().is_none() {
            self.least_possible(meter)?;
        }
        if !self.level.is_plain() {
            self.transitions(self.roughly_required(), meter)?;
        }
        Ok(())
    }

    /// The required energy, if there is one and it was found.
    pub(super) fn energy(&self) -> Option<i64> {
        match self.required {
            Required::Energy(energy) => Some(energy),
            Required::Impossible(_) | Required::TooLarge | Required::Stopped => None,
        }
    }

    /// The required energy, or else the least that is known to be able to win.
    fn roughly_required(&self) -> i64 {
        self.energy().or(self.possible.get().copied()).unwrap_or(1)
    }

    /// Whether the work was stopped before the required energy was found.
    fn was_stopped(&self) -> bool {
        matches!(self.required, Required::Stopped)
    }

    /// The energy that the level would require with another number of `lives`.
    pub(super) fn energy_with_lives(&self, lives: i64, meter: &mut Meter<'_>) -> Result<Option<i64>, Stopped> {
        let other = Self::with_meter(Energy { lives, ..self.level.clone() }, meter);
        if other.was_stopped() { Err(Stopped) } else { Ok(other.energy()) }
    }

    pub(super) fn least_possible(&self, meter: &mut Meter<'_>) -> Result<i64, Stopped> {
        let least = get_or_try_init(&self.possible, || {
            FixedDice::new(&self.level, &self.level.luckiest(), self.level.flask_heals().1).least_energy(meter)
        });
        least.copied()
    }

    /// The transitions for a hero with up to this `energy`.
    pub(super) fn transitions(&self, energy: i64, meter: &mut Meter<'_>) -> Result<Option<&Transitions>, Stopped> {
        let cutoff = self.cutoff_for(energy);
        self.transitions.get_or_make(cutoff, || Transitions::new(&self.level, cutoff, meter)).map(Option::as_ref)
    }

    fn cutoff_for(&self, energy: i64) -> Cutoff {
        Cutoff::for_energy(energy).max(self.first_cutoff)
    }

    /// The transitions that have been worked out.
    pub(super) fn known_transitions(&self) -> impl Iterator<Item = &Transitions> {
        self.transitions.known().flatten()
    }

    /// The damage that an encounter stays within with this `chance`. `None` if that fells any hero.
    pub(super) fn damage_within(
        &self,
        encounter: usize,
        chance: f64,
        meter: &mut Meter<'_>,
    ) -> Result<Option<i64>, Stopped> {
        for cutoff in self.first_cutoff.and_higher() {
            let Some(transitions) = self.transitions(cutoff.limit(), meter)? else { break };
            let transition = transitions.of(encounter);
            meter.spend(100 + transition.size())?;
            // Of several things that may be drawn, only the fights are cut off, so an amount past the cutoff is too high.
            if let Some(damage) = transition.damage_within(chance)
                && damage < cutoff.limit()
            {
                return Ok(Some(damage));
            }
        }
        Ok(None)
    }

    fn induction<'a>(&self, transitions: &'a Transitions, energy: i64) -> Induction<'a> {
        Induction { transitions, lives: self.level.lives, flasks: self.level.flask_count(), energy }
    }

    /// How runs with this `energy` go under the best play. `None` if the level is too large.
    pub(super) fn runs(&self, energy: i64, meter: &mut Meter<'_>) -> Result<Option<Runs>, Stopped> {
        let Some(transitions) = self.transitions(energy, meter)? else { return Ok(None) };
        Runs::new(self.induction(transitions, energy), meter)
    }

    /// For each encounter, the share of runs with this `energy` that end there. `None` past `most` positions.
    pub fn ends(&self, energy: i64, most: u64, budget: &Budget<'_>) -> Result<Option<Vec<f64>>, Stopped> {
        let positions = chance::work(&self.level, energy).saturating_mul(self.level.flask_count() as u64 + 1);
        if positions > most {
            return Ok(None);
        }
        Ok(self.runs(energy, &mut budget.meter())?.map(|runs| runs.ends))
    }

    /// The least energy from `least` up that wins with the chance that is `wanted`. `None` if the level is too large.
    pub(super) fn energy_for(&self, wanted: f64, least: i64, meter: &mut Meter<'_>) -> Result<Option<i64>, Stopped> {
        // The secant method comes near in a few tries, and the exact comparison then needs only a few more.
        let start = self.energy().unwrap_or(least);
        let near = try_least_grant(wanted, least - 1, self.certain, start, |energy| self.win_chance(energy, meter))?;
        let wanted = decimal(wanted);
        // An energy that is too large to work out ends the search as if it were enough.
        let found = try_first_near(least..=limits::GRANT, near.unwrap_or(least), |energy| {
            let chance = self.win_chance(energy, meter)?;
            Ok::<_, Stopped>(chance.is_none_or(|chance| settled(chance) >= wanted))
        })?;
        match found {
            Some(energy) if self.win_chance(energy, meter)?.is_some() => Ok(Some(energy)),
            _ => Ok(None),
        }
    }

    /// The best player's chance of a win. `None` if the level is too large.
    fn win_chance(&self, energy: i64, meter: &mut Meter<'_>) -> Result<Option<f64>, Stopped> {
        if self.certain.is_some_and(|certain| energy >= certain) {
            Ok(Some(1.0))
        } else if self.ceiling == 0.0 || energy < self.least_possible(meter)? {
            Ok(Some(0.0))
        } else if self.level.is_plain() {
            chance::win_chance(&self.level, energy, meter)
        } else {
            self.best_chance(energy, meter)
        }
    }

    /// The best player's chance in a level that is not plain, with an `energy` that leaves it to the dice.
    fn best_chance(&self, energy: i64, meter: &mut Meter<'_>) -> Result<Option<f64>, Stopped> {
        // Once the chance has come to this, more energy leaves it there.
        let top = self.ceiling.next_down();
        if let Some((&known_energy, &chance)) = self.known_chances().range(..=energy).next_back()
            && (known_energy == energy || chance >= top)
        {
            return Ok(Some(chance));
        }
        // Far more energy than is required may be no better than half of it, which is less work.
        if self.energy().is_some_and(|required| energy > 4 * required + 256)
            && let Some(chance) = self.best_chance(energy / 2, meter)?
            && chance >= top
        {
            return Ok(Some(chance));
        }
        let Some(chance) = self.chance_of(Player::Best, energy, meter)? else { return Ok(None) };
        let chance = if chance > self.ceiling - 10.0 * FINEST { top } else { chance.max(FINEST) };
        self.known_chances().insert(energy, chance);
        Ok(Some(chance))
    }

    fn known_chances(&self) -> MutexGuard<'_, BTreeMap<i64, f64>> {
        self.chances.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn chance_of(&self, player: Player, energy: i64, meter: &mut Meter<'_>) -> Result<Option<f64>, Stopped> {
        let Some(transitions) = self.transitions(energy, meter)? else { return Ok(None) };
        self.induction(transitions, energy).chance(player, meter)
    }

    /// The novice's chance of a win. `None` without flasks, or if the level is too large.
    pub(super) fn novice(&self, energy: i64, meter: &mut Meter<'_>) -> Result<Option<f64>, Stopped> {
        if self.level.flasks.is_none() {
            return Ok(None);
        }
        if self.was_stopped() {
            return Err(Stopped);
        }
        let Some(best) = self.win_chance(energy, meter)? else { return Ok(None) };
        // A flask never hurts, so the novice is sure to win where a hero without any is.
        let is_sure = best >= 1.0 && energy >= try_least_energy(&self.level.worst(), self.level.lives, meter)?;
        if best == 0.0 || is_sure {
            return Ok(Some(best));
        }
        let Some(chance) = self.chance_of(Player::Novice, energy, meter)? else { return Ok(None) };
        Ok(Some(if chance > best - FINEST / 10.0 { best } else { chance.max(0.0) }))
    }

    /// Says which limits on size the level's win chances have.
    pub(super) fn why_too_large(&self) -> String {
        if self.level.is_plain() {
            return format!(
                "too large for an exact win chance: the limits are {} for lives × energy × encounters and {} for energy, \
                 and less for scaled dice with many faces or for millions of lives",
                limits::CHANCE_SIZE,
                limits::CHANCE_ENERGY
            );
        }
        format!(
            "too large for an exact win chance: with fights, flasks, `one_of` or a `confidence` the limits are {} for \
             energy and for the width of a roll, and {} for lives × flasks × encounters × energy × that width",
            limits::FIGHT_ENERGY,
            limits::FIGHT_WORK
        )
    }
}

/// The chance of a win for a hero who can be felled only by a fight that cannot be won.
fn ceiling(level: &Energy, meter: &mut Meter<'_>) -> Result<f64, Stopped> {
    if level.fights().all(|fight| fight.unbeatable.is_none()) {
        return Ok(1.0);
    }
    // The chance of such a fight, for each encounter that has one.
    let mut risks = Vec::new();
    for &encounter in &level.encounters {
        meter.spend(100)?;
        let event = level.event(encounter);
        let risk: f64 = event.fights().filter(|(_, fight)| fight.unbeatable.is_some()).map(|(chance, _)| chance).sum();
        if risk > 0.0 {
            risks.push(risk);
        }
    }
    // The chance of a win from before each of those. Each pass adds a life, and a fall is worth what the last one left.
    let mut chances = vec![0.0; risks.len()];
    for _ in 0..(level.lives as usize).min(limits::CHANCE_STEPS / risks.len().max(1)) {
        meter.spend(3 * risks.len())?;
        let mut after = 1.0;
        for (&risk, chance) in risks.iter().zip(&mut chances).rev() {
            *chance = if risk > 1.0 - FINEST { 0.0 } else { risk * *chance + (1.0 - risk) * after };
            after = *chance;
        }
    }
    Ok(chances.first().copied().unwrap_or(1.0))
}

impl Odds for SolvedEnergy {
    fn possible(&self, budget: &Budget<'_>) -> i64 {
        self.least_possible(&mut budget.meter()).unwrap_or(1)
    }

    fn ample(&self) -> i64 {
        let required = self.roughly_required();
        let more = if self.level.confidence.0 >= 0.99 { required / 4 } else { required };
        self.certain.unwrap_or(i64::MAX).min(required + more + 1)
    }

    fn work(&self) -> u64 {
        /// A step of a plain level takes about as long as so many multiplications.
        const MULTIPLICATIONS_PER_STEP: u64 = 8;
        let energy = self.ample();
        if self.level.is_plain() {
            return chance::work(&self.level, energy);
        }
        match self.transitions.get(self.cutoff_for(self.roughly_required())) {
            Some(Some(transitions)) if energy <= limits::FIGHT_ENERGY => {
                let per_life = self.induction(transitions, energy).work();
                per_life.saturating_mul(self.level.lives as u64) / MULTIPLICATIONS_PER_STEP
            }
            _ => u64::MAX,
        }
    }

    fn least_chance(&self) -> f64 {
        if self.level.is_plain() { LEAST_CHANCE } else { FINEST }
    }

    fn chance(&self, grant: i64, budget: &Budget<'_>) -> Result<Chance, NoChance> {
        if self.was_stopped() {
            return Err(NoChance::Stopped);
        }
        let chance = self.win_chance(grant, &mut budget.meter())?;
        chance.map(Chance::exact).ok_or_else(|| NoChance::TooLarge(self.why_too_large()))
    }

    fn needs_chance_range(&self) -> bool {
        false
    }
}
