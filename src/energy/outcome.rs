//! What an energy level answers: its proof, its bottleneck, and the figures that explain it.

use super::level::Event;
use super::replay::{Replay, tightest_stretch};
use super::runs::Drink;
use super::solver::{Required, SolvedEnergy};
use super::transition::Transitions;
use crate::result::odds::{Chance, Odds};
use crate::result::outcome::{Insight, Outcome, Proof, Witness};
use crate::support::budget::{Budget, Meter, Stopped};
use crate::support::error::Error;
use crate::support::limits;

/// Insights give the energy that wins with each of these chances.
const CHANCES_OF_INTEREST: [f64; 3] = [0.5, 0.9, 0.99];
const NINETEEN_IN_TWENTY: f64 = 0.95;

impl Outcome for SolvedEnergy {
    fn unit(&self) -> &'static str {
        "energy"
    }

    fn horizon(&self) -> Option<u32> {
        None
    }

    fn proof(&self) -> Proof<'_> {
        match &self.required {
            Required::Energy(energy) => Proof::Found { value: *energy, bound: *energy },
            Required::Impossible(why) => Proof::Impossible(why),
            Required::TooLarge => {
                let error = Error::invalid(format!("the level is {}", self.why_too_large()));
                Proof::Failed(error.fix("use smaller numbers, or split it"))
            }
            Required::Stopped => Proof::Stopped,
        }
    }

    fn confidence(&self) -> Option<f64> {
        Some(self.level.confidence.0)
    }

    fn highest_grant(&self) -> i64 {
        limits::GRANT
    }

    fn odds(&self) -> Option<&dyn Odds> {
        Some(self)
    }

    fn novice_chance(&self, grant: i64, budget: &Budget<'_>) -> Result<Option<Chance>, Stopped> {
        Ok(self.novice(grant, &mut budget.meter())?.map(Chance::exact))
    }

    fn bottleneck(&self, budget: &Budget<'_>) -> Result<Option<String>, Stopped> {
        let Some(required) = self.energy() else { return Ok(None) };
        if self.level.is_set_by_worst_dice() {
            return Ok(Some(self.describe_tightest_stretch(required)));
        }
        let costliest = self.describe_costliest(required - 1, &mut budget.meter())?;
        Ok(Some(costliest.unwrap_or_else(|| "no one encounter sets it".to_owned())))
    }

    fn witness(&self) -> Option<Witness> {
        let required = self.energy()?;
        let deaths = if self.certain.is_some() { Replay::new(self, required).deaths() } else { Vec::new() };
        Some(Witness::Deaths(deaths))
    }

    fn add_insights(
        &self,
        grant: Option<i64>,
        insights: &mut Vec<Insight>,
        budget: &Budget<'_>,
    ) -> Result<(), Stopped> {
        let Some(required) = self.energy() else { return Ok(()) };
        let mut meter = budget.meter();
        let is_quick = self.is_quick_to_search(budget);
        // The energy for the worst dice takes no search over chances.
        if is_quick || self.level.confidence.0 >= 1.0 {
            self.add_other_lives(insights, &mut meter)?;
        }
        if is_quick {
            self.add_grants_for_chances(insights, &mut meter)?;
        }
        // A plain level is explained by its step table.
        if !self.level.is_plain() {
            self.add_encounters(grant.unwrap_or(required), insights, &mut meter)?;
        }
        Ok(())
    }

    fn size(&self) -> usize {
        self.level.encounters.len() + self.known_transitions().map(Transitions::size).sum::<usize>()
    }
}

impl SolvedEnergy {
    fn describe_tightest_stretch(&self, required: i64) -> String {
        let level = &self.level;
        let Some(stretch) = tightest_stretch(&level.worst(), level.lives, required) else {
            return "nothing does damage".to_owned();
        };
        let (first, last) = stretch.into_inner();
        let damage = required - 1;
        if first < last {
            return format!("encounters {}-{}: up to {damage} net damage on one life", first + 1, last + 1);
        }
        let is_fight = level.event(level.encounters[first]).fights().next().is_some();
        let source = if is_fight { "fight" } else { "blow" };
        format!("{}: up to {damage} damage in one {source}", level.title(first))
    }

    /// The encounter that costs the most win chance with `energy`, which is one less than is required.
    fn describe_costliest(&self, energy: i64, meter: &mut Meter<'_>) -> Result<Option<String>, Stopped> {
        if energy == 0 {
            return Ok(None);
        }
        let Some(transitions) = self.transitions(energy, meter)? else { return Ok(None) };
        let costs = self.runs(energy, meter)?.unwrap_or_default().costs;
        // Where skipping any of several would win nearly every run, their costs tie. Then the mean damage decides, as
        // it does in a level that is too large for costs. Of equals, the first is named.
        let highest = costs.iter().copied().fold(0.0, f64::max);
        let is_costly = |index: usize| costs.get(index).is_none_or(|&cost| cost >= highest * 0.999 - 1e-13);
        let costly = transitions.iter().enumerate().rev().filter(|&(index, _)| is_costly(index));
        let Some((index, transition)) = costly.max_by(|(_, a), (_, b)| a.mean.total_cmp(&b.mean)) else {
            return Ok(None);
        };
        let mean = format!("{}: {:.1} damage on average", self.level.title(index), transition.mean);
        Ok(Some(match self.damage_within(index, NINETEEN_IN_TWENTY, meter)? {
            Some(damage) => format!("{mean}, and at most {damage} nineteen times in twenty"),
            None => mean,
        }))
    }

    fn add_other_lives(&self, insights: &mut Vec<Insight>, meter: &mut Meter<'_>) -> Result<(), Stopped> {
        for lives in [self.level.lives - 1, self.level.lives + 1] {
            if lives > 0
                && let Some(required) = self.energy_with_lives(lives, meter)?
            {
                insights.push(Insight::OtherLives { lives, required });
            }
        }
        Ok(())
    }

    fn add_grants_for_chances(&self, insights: &mut Vec<Insight>, meter: &mut Meter<'_>) -> Result<(), Stopped> {
        let mut least = self.least_possible(meter)?;
        for chance in CHANCES_OF_INTEREST {
            let Some(grant) = self.energy_for(chance, least, meter)? else { break };
            insights.push(Insight::GrantForChance { chance, grant });
            least = grant;
        }
        Ok(())
    }

    /// Adds what each encounter does and when to drink, in runs with this `energy`.
    fn add_encounters(&self, energy: i64, insights: &mut Vec<Insight>, meter: &mut Meter<'_>) -> Result<(), Stopped> {
        let Some(transitions) = self.transitions(energy, meter)? else { return Ok(()) };
        let runs = self.runs(energy, meter)?.unwrap_or_default();
        for (index, transition) in transitions.iter().enumerate() {
            insights.push(Insight::Encounter {
                index,
                rounds: mean_rounds(&self.level.event(self.level.encounters[index])),
                damage: transition.mean,
                damage_95: self.damage_within(index, NINETEEN_IN_TWENTY, meter)?,
                run_ends: runs.ends.get(index).copied(),
            });
        }
        for Drink { encounter, lives, flasks, energies, chance } in runs.drinks {
            let (lowest, highest) = energies.into_inner();
            insights.push(Insight::Drink { before: encounter, lives, flasks, lowest, highest, chance });
        }
        Ok(())
    }
}

/// The hero's turns on average, in those draws of `event` that are fights.
fn mean_rounds(event: &Event) -> Option<f64> {
    let mut rounds = 0.0;
    let mut fight_chance = 0.0;
    for (chance, fight) in event.fights() {
        rounds += chance * fight.rounds;
        fight_chance += chance;
    }
    (fight_chance > 0.0).then(|| rounds / fight_chance)
}
