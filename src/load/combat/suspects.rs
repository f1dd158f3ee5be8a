//! The lint `suspect_formula`, for the formulas of `[combat]` and the fighters that a level sets against each other.

use super::arena::Arena;
use crate::formula::{Combatant, Formula, Sample, Usage};
use crate::load::common::profile::Profile;
use crate::support::error::Error;

impl Arena<'_> {
    /// What is almost never meant in the formulas, going by the fights that have been made so far.
    pub fn suspects(self) -> Vec<Error> {
        let enemies = self.met.borrow();
        let roll = self.combat.turn().roll;
        let mut meter = self.budget.meter();
        let mut lints = Vec::new();
        for formula in self.combat.given() {
            let formulas = if formula.roll.is_some() { &[formula, roll][..] } else { &[formula] };
            let mut samples = Vec::new();
            for enemy in enemies.values() {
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
            lints.extend(formula.suspects(usage, &mut meter).into_iter().map(|fault| self.combat.locate(fault)));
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
