//! What an encounter does to a table with an entry for each energy, from 1 up.

use std::mem::swap;

use super::transition::Transition;
use crate::formula::convolution::Convolver;
use crate::support::budget::{Meter, Stopped};

/// Carries tables over one transition at a time. It keeps its room to work, and transforms a wide roll once for all the
/// tables that it carries over that.
pub struct Carrier<'a> {
    transition: &'a Transition,
    hits: Convolver,
    heals: Convolver,
    /// Room for a table, and for what the hits and the heals make of it.
    before_heals: Vec<f64>,
    after_heals: Vec<f64>,
    after_hits: Vec<f64>,
}

impl<'a> Carrier<'a> {
    pub fn new(transition: &'a Transition) -> Self {
        Self {
            transition,
            hits: Convolver::default(),
            heals: Convolver::default(),
            before_heals: Vec::new(),
            after_heals: Vec::new(),
            after_hits: Vec::new(),
        }
    }

    /// From now on it carries tables over this `transition`.
    pub fn turn_to(&mut self, transition: &'a Transition) {
        self.transition = transition;
        self.hits.reset();
        self.heals.reset();
    }

    /// Turns the `chances` of a win after the transition into those before it. `fallen` is the chance after losing a life
    /// here.
    pub fn backward(&mut self, chances: &mut [f64], fallen: f64, meter: &mut Meter<'_>) -> Result<(), Stopped> {
        let transition = self.transition;
        let length = chances.len();
        let full = chances[length - 1];
        meter.spend(length)?;
        if let Some(heal) = transition.fixed_heal() {
            let heal = heal.min(length);
            chances.copy_within(heal.., 0);
            chances[length - heal..].fill(full);
            return Ok(());
        }

        // Each entry starts from what it would be if every hit felled the hero and every heal filled them. The hits and
        // heals that stay within the table then add their difference from that.
        let base = fallen * (1.0 - transition.heal_chance) + full * transition.heal_chance;
        self.after_heals.clear();
        if !transition.heals.chances.is_empty() {
            self.before_heals.clear();
            self.before_heals.extend(chances.iter().rev().map(|chance| chance - full));
            transition.heals.shift(&self.before_heals, &mut self.after_heals, &mut self.heals, meter)?;
        }
        if transition.hits.chances.is_empty() {
            chances.fill(base);
        } else {
            for chance in chances.iter_mut() {
                *chance -= fallen;
            }
            transition.hits.shift(chances, &mut self.after_hits, &mut self.hits, meter)?;
            for (chance, difference) in chances.iter_mut().zip(&self.after_hits) {
                *chance = difference + base;
            }
        }
        for (chance, difference) in chances.iter_mut().rev().zip(&self.after_heals) {
            *chance += difference;
        }
        Ok(())
    }

    /// Turns the `shares` of runs at each energy before the transition into those after it. Gives the share that falls.
    pub fn forward(&mut self, shares: &mut Vec<f64>, meter: &mut Meter<'_>) -> Result<f64, Stopped> {
        let transition = self.transition;
        let top = shares.len() - 1;
        meter.spend(shares.len())?;
        if let Some(heal) = transition.fixed_heal() {
            let heal = heal.min(top);
            shares[top] = shares[top - heal..].iter().sum();
            shares.copy_within(..top - heal, heal);
            shares[..heal].fill(0.0);
            return Ok(0.0);
        }

        let total = sum(shares);
        self.after_heals.clear();
        if transition.heal_chance > 0.0 {
            transition.heals.shift(shares, &mut self.after_heals, &mut self.heals, meter)?;
            let filled = total * transition.heal_chance - sum(&self.after_heals);
            self.after_heals[top] += filled;
        }
        // A hit moves a share down, so the table is shifted from the top.
        shares.reverse();
        transition.hits.shift(shares, &mut self.after_hits, &mut self.hits, meter)?;
        swap(shares, &mut self.after_hits);
        shares.reverse();
        let fallen = total * (1.0 - transition.heal_chance) - sum(shares);
        for (share, healed) in shares.iter_mut().zip(&self.after_heals) {
            *share += healed;
        }
        Ok(fallen.max(0.0))
    }
}

/// It keeps four sums side by side, so that few additions wait for each other.
fn sum(terms: &[f64]) -> f64 {
    let (fours, rest) = terms.as_chunks::<4>();
    let mut sums = [0.0; 4];
    for four in fours {
        for (sum, term) in sums.iter_mut().zip(four) {
            *sum += term;
        }
    }
    sums.iter().chain(rest).sum()
}
