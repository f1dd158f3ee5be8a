//! How runs go under the best play: where they end, what each encounter costs them, and when they drink.
//!
//! `strategy` finds the best play from the last encounter back to the first. This then carries the share of runs in
//! each position forward through that play.

use std::ops::{Range, RangeInclusive};

use super::carrier::Carrier;
use super::strategy::{Induction, Player};
use crate::support::budget::{Meter, Stopped};
use crate::support::limits;

/// A drink that fewer runs come to is left out.
const RAREST_DRINK: f64 = 1e-9;

#[derive(Default)]
pub struct Runs {
    /// For each encounter, the chance that the last life is lost there.
    pub ends: Vec<f64>,
    /// For each encounter, how much the win chance would rise without it.
    pub costs: Vec<f64>,
    pub drinks: Vec<Drink>,
}

/// A position in which some runs drink.
pub struct Drink {
    pub encounter: usize,
    pub lives: i64,
    pub flasks: usize,
    /// The energies at which it is best to drink.
    pub energies: RangeInclusive<i64>,
    /// The share of runs that drink here.
    pub chance: f64,
}

impl Runs {
    /// `None` if the level is too large.
    pub fn new(level: Induction<'_>, meter: &mut Meter<'_>) -> Result<Option<Self>, Stopped> {
        let Some(play) = BestPlay::new(level, meter)? else { return Ok(None) };
        let length = level.energy as usize;
        let width = level.flasks + 1;
        // The share of runs in each position: by lives from 1, then by flasks, then by energy from 1.
        let mut shares = vec![vec![vec![0.0; length]; width]; level.lives as usize];
        shares[level.lives as usize - 1][level.flasks][length - 1] = 1.0;

        let mut runs = Self::default();
        let mut flask = Carrier::new(&level.transitions.flask);
        let mut carrier = Carrier::new(&level.transitions.flask);
        // By flasks, the runs that have just fallen. They meet the encounter again, with one life fewer.
        let mut fallen = vec![0.0; width];
        for (encounter, transition) in level.transitions.iter().enumerate() {
            carrier.turn_to(transition);
            fallen.fill(0.0);
            let mut cost = 0.0;
            for lives in (1..=level.lives).rev() {
                let shares = &mut shares[lives as usize - 1];
                for flasks in 0..width {
                    cost += play.gain_from_skipping(lives, encounter, flasks, &shares[flasks]);
                    shares[flasks][length - 1] += fallen[flasks];
                }
                for flasks in (0..width).rev() {
                    if flasks > 0 {
                        let drinks = play.drinks(lives, encounter, flasks);
                        runs.note_drinks(encounter, lives, flasks, drinks, &shares[flasks]);
                        drink(shares, flasks, drinks, &mut flask, meter)?;
                    }
                    fallen[flasks] = carrier.forward(&mut shares[flasks], meter)?;
                }
            }
            runs.ends.push(fallen.iter().sum());
            runs.costs.push(cost);
        }
        Ok(Some(runs))
    }

    /// Notes each stretch of energies at which the player `drinks`, with the `shares` of runs that are in it.
    fn note_drinks(&mut self, encounter: usize, lives: i64, flasks: usize, drinks: &[bool], shares: &[f64]) {
        for stretch in stretches(drinks) {
            let energies = stretch.start as i64 + 1..=stretch.end as i64;
            let chance = shares[stretch].iter().sum();
            if chance > RAREST_DRINK {
                self.drinks.push(Drink { encounter, lives, flasks, energies, chance });
            }
        }
    }
}

/// Heals the runs that have so many `flasks` and an energy at which the player `drinks`. They then have one flask fewer.
fn drink(
    shares: &mut [Vec<f64>],
    flasks: usize,
    drinks: &[bool],
    flask: &mut Carrier<'_>,
    meter: &mut Meter<'_>,
) -> Result<(), Stopped> {
    let mut drinking = vec![0.0; drinks.len()];
    for stretch in stretches(drinks) {
        drinking[stretch.clone()].swap_with_slice(&mut shares[flasks][stretch]);
    }
    flask.forward(&mut drinking, meter)?;
    for (share, more) in shares[flasks - 1].iter_mut().zip(drinking) {
        *share += more;
    }
    Ok(())
}

/// The indices of each unbroken stretch of `flags` that are set.
fn stretches(flags: &[bool]) -> Vec<Range<usize>> {
    let mut stretches = Vec::new();
    let mut start = 0;
    for alike in flags.chunk_by(bool::eq) {
        if alike[0] {
            stretches.push(start..start + alike.len());
        }
        start += alike.len();
    }
    stretches
}

/// Every stage of the best play.
struct BestPlay {
    /// The chances of each stage, end to end, in the order in which the induction visits them.
    chances: Vec<f64>,
    /// Whether the player drinks, in the same order. It is empty in a level without flasks.
    drinks: Vec<bool>,
    encounters: usize,
    /// The stages before each encounter: one for each number of flasks.
    width: usize,
    /// The energies of each stage.
    length: usize,
    /// More lives than this change nothing, and share its stages.
    lives: usize,
}

impl BestPlay {
    /// `None` if the level is too large to keep them all.
    fn new(level: Induction<'_>, meter: &mut Meter<'_>) -> Result<Option<Self>, Stopped> {
        let encounters = level.transitions.encounters();
        // Even an empty or short table takes some memory.
        let size = (level.lives as u64)
            .saturating_mul(encounters.max(1) as u64)
            .saturating_mul(level.flasks as u64 + 1)
            .saturating_mul(level.energy.max(16) as u64);
        if size > limits::FIGHT_STATES {
            return Ok(None);
        }
        let width = level.flasks + 1;
        let length = level.energy as usize;
        let mut chances = Vec::with_capacity(level.lives as usize * encounters * width * length);
        let mut drinks = Vec::new();
        let chance = level.visit_stages(Player::Best, meter, |by_flasks| {
            for stage in by_flasks {
                chances.extend_from_slice(&stage.chances);
                if level.flasks > 0 {
                    drinks.extend_from_slice(&stage.drinks);
                    // Without a flask the player never drinks.
                    drinks.resize(chances.len(), false);
                }
            }
        })?;
        let lives = chances.len() / (encounters * width * length).max(1);
        Ok(chance.is_some().then_some(Self { chances, drinks, encounters, width, length, lives }))
    }

    /// Where the stage before an `encounter` lies in the lists.
    fn place(&self, lives: i64, encounter: usize, flasks: usize) -> Range<usize> {
        let visit = (lives as usize).min(self.lives) * self.encounters - 1 - encounter;
        let start = (visit * self.width + flasks) * self.length;
        start..start + self.length
    }

    fn chances(&self, lives: i64, encounter: usize, flasks: usize) -> &[f64] {
        &self.chances[self.place(lives, encounter, flasks)]
    }

    fn drinks(&self, lives: i64, encounter: usize, flasks: usize) -> &[bool] {
        &self.drinks[self.place(lives, encounter, flasks)]
    }

    /// How much the win chance would rise if these `shares` of runs, one for each energy, skipped an `encounter`.
    fn gain_from_skipping(&self, lives: i64, encounter: usize, flasks: usize, shares: &[f64]) -> f64 {
        let before = self.chances(lives, encounter, flasks);
        let runs = shares.iter().zip(before);
        if encounter + 1 == self.encounters {
            return runs.map(|(share, before)| share * (1.0 - before)).sum();
        }
        let after = self.chances(lives, encounter + 1, flasks);
        runs.zip(after).map(|((share, before), after)| share * (after - before)).sum()
    }
}
