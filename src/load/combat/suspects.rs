//! The lint `suspect_formula`, for the formulas of `[combat]` and the fighters that a level sets against each other.

use super::arena::Arena;
use crate::formula::{Combatant, Formula, Sample, Usage};
use crate::hero::ladder::Gain;
use crate::load::common::profile::Profile;
use crate::support::budget::{Meter, Stopped};
use crate::support::error::Error;

impl Arena<'_> {
    /// What is almost never meant in the formulas, going by the fights that have been made so far.
    pub fn suspects(self) -> Vec<Error> {
        let met = self.met.borrow();
        let enemies: Vec<&Profile> = met.values().collect();
        let mut meter = self.budget.meter();
        // Nearly all formulas are sound, and one look at each pair of fighters shows that for all of a project's levels.
        if !enemies.iter().any(|enemy| self.is_doubted_against(enemy, &mut meter) == Ok(true)) {
            return Vec::new();
        }
        self.suspects_against(&enemies, &mut meter)
    }

    fn is_doubted_against(self, enemy: &Profile, meter: &mut Meter<'_>) -> Result<bool, Stopped> {
        self.cache.doubts.get_or_make(self.pair_key(enemy, &Gain::new()), || {
            let is_doubted = !self.suspects_against(&[enemy], meter).is_empty();
            // A formula that was stopped raises no doubt, and that must not be kept.
            meter.spend(0)?;
            Ok(is_doubted)
        })
    }

    fn suspects_against(self, enemies: &[&Profile], meter: &mut Meter<'_>) -> Vec<Error> {
        let roll = self.combat.turn().roll;
        let mut lints = Vec::new();
        for formula in self.combat.given() {
            let formulas = if formula.roll.is_some() { &[formula, roll][..] } else { &[formula] };
            let mut samples = Vec::new();
            for enemy in enemies {
                samples.extend(self.sample(formulas, self.hero, enemy));
                if formula.key != "first" {
                    samples.extend(self.sample(formulas, enemy, self.hero));
                }
            }
            if samples.is_empty() {
                continue;
            }
            let is_test = matches!(formula.key, "hit" | "first");
            let usage = Usage { is_test, may_roll: true, roll: Some(roll), samples: &samples };
            lints.extend(formula.suspects(usage, meter).into_iter().map(|fault| self.combat.locate(fault)));
        }
        lints
    }

    /// `None` if a stat is missing or cannot be read, which the fight itself has reported.
    fn sample(self, formulas: &[&Formula], striker: &Profile, target: &Profile) -> Option<Sample> {
        Some(Sample {
            striker: self.combat.stats(formulas, Combatant::Striker, striker, self.rank).ok()?,
            target: self.combat.stats(formulas, Combatant::Target, target, self.rank).ok()?,
            ..Sample::default()
        })
    }
}
