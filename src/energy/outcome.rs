//! What an energy level answers.

use super::answer::{Answer, Required, too_large};
use super::level::Energy;
use super::replay::Replay;
use super::rules::tightest_stretch;
use super::runs::{Drink, runs};
use crate::budget::{Budget, Stopped};
use crate::error::Error;
use crate::fraction::decimal;
use crate::limits;
use crate::odds::{Chance, Odds};
use crate::outcome::{Insight, Outcome, Proof, Witness};

impl Outcome for Answer {
    fn bottleneck(&self, _: &Budget<'_>) -> Result<Option<String>, Stopped> {
        Ok(self.plain_bottleneck())
    }

    fn add_insights(
        &self,
        grant: Option<i64>,
        insights: &mut Vec<Insight>,
        budget: &Budget<'_>,
    ) -> Result<(), Stopped> {
        insights.extend(self.plain_insights(grant, budget));
        Ok(())
    }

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
            Required::TooLarge => Proof::Failed(
                Error::invalid(format!("the level is {}", too_large())).fix("use smaller numbers, or split it"),
            ),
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

    fn novice_chance(&self, grant: i64, _: &Budget<'_>) -> Result<Option<Chance>, Stopped> {
        Ok(self.novice(grant).map(Chance::exact))
    }

    fn witness(&self) -> Option<Witness> {
        let energy = self.energy()?;
        Some(Witness::Deaths(self.certain.map(|_| Replay::new(self, energy).deaths()).unwrap_or_default()))
    }

    fn size(&self) -> usize {
        Self::size(self)
    }
}

impl Answer {
    /// The encounter that costs the most win chance with `energy`, one less than is required.
    fn costliest(&self, energy: i64) -> String {
        let costs = self.game(energy).filter(|_| energy > 0).and_then(runs).map(|runs| runs.costs).unwrap_or_default();
        // Where removing any of several would win nearly every run, the costs tie, and the damage decides.
        let most = costs.iter().copied().fold(0.0, f64::max);
        let is_costly = |index: usize| costs.get(index).is_none_or(|&cost| cost >= most * 0.999 - 1e-13);
        let hazards = self.hazards().into_iter().flat_map(|hazards| hazards.iter().enumerate().rev());
        match hazards.filter(|(index, _)| is_costly(*index)).max_by(|a, b| a.1.mean.total_cmp(&b.1.mean)) {
            Some((index, hazard)) if energy > 0 => {
                let within =
                    hazard.damage_within(0.95).map(|damage| format!(", and at most {damage} nineteen times in twenty"));
                format!(
                    "{}: {:.1} damage on average{}",
                    title(&self.level, index),
                    hazard.mean,
                    within.unwrap_or_default()
                )
            }
            _ => "no one encounter sets it".to_owned(),
        }
    }

    /// What each encounter does and when to drink, in runs with this `energy`. A plain level has its step table.
    fn encounters(&self, energy: i64) -> Option<Vec<Insight>> {
        let game = (!self.level.is_plain()).then(|| self.game(energy))??;
        let runs = runs(game).unwrap_or_default();
        let encounters =
            game.hazards.iter().zip(&self.level.encounters).enumerate().map(|(index, (hazard, &encounter))| {
                let event = self.level.event(encounter);
                let (rounds, fights) = event
                    .fights()
                    .fold((0.0, 0.0), |(rounds, all), (chance, fight)| (rounds + chance * fight.rounds, all + chance));
                let (damage, damage_95) = (hazard.mean, hazard.damage_within(0.95));
                Insight::Encounter {
                    index,
                    rounds: (fights > 0.0).then(|| rounds / fights),
                    damage,
                    damage_95,
                    run_ends: runs.ends.get(index).copied(),
                }
            });
        let drink = |&Drink { encounter, lives, flasks, ref energies, chance }: &Drink| Insight::Drink {
            before: encounter,
            lives,
            flasks,
            lowest: *energies.start(),
            highest: *energies.end(),
            chance,
        };
        Some(encounters.chain(runs.drinks.iter().map(drink)).collect())
    }
}

/// `encounter 3 (ogre)`.
pub fn title(level: &Energy, index: usize) -> String {
    format!("encounter {}{}", index + 1, level.name(index).map(|name| format!(" ({name})")).unwrap_or_default())
}

impl Answer {
    /// Encounters are numbered from 1, as in step tables.
    pub(super) fn plain_bottleneck(&self) -> Option<String> {
        let (level, damage) = (&self.level, self.energy()? - 1);
        if level.flasks.is_some() || level.confidence.0 < 1.0 {
            return Some(self.costliest(damage));
        }
        let Some(stretch) = tightest_stretch(&level.worst(), level.lives, damage + 1) else {
            return Some("nothing does damage".to_owned());
        };
        let (first, last) = stretch.into_inner();
        Some(match level.event(level.encounters[first]).fights().next() {
            _ if first < last => {
                format!("encounters {}-{}: up to {damage} net damage on one life", first + 1, last + 1)
            }
            Some(_) => format!("{}: up to {damage} damage in one fight", title(level, first)),
            None => format!("{}: up to {damage} damage in one blow", title(level, first)),
        })
    }

    pub(super) fn plain_insights(&self, grant: Option<i64>, budget: &Budget<'_>) -> Vec<Insight> {
        let Some(required) = self.energy() else { return Vec::new() };
        let is_quick = self.is_quick_to_search(budget);
        let lives = [self.level.lives - 1, self.level.lives + 1].into_iter();
        let lives =
            lives.filter(|&lives| lives > 0 && (is_quick || self.level.confidence.0 >= 1.0)).filter_map(|lives| {
                Some(Insight::OtherLives {
                    lives,
                    required: Self::solve(Energy { lives, ..self.level.clone() }).energy()?,
                })
            });
        let mut least = self.plain_possible();
        let grants = [0.5, 0.9, 0.99].into_iter().filter(|_| is_quick).map_while(|chance| {
            least = self.grant_for(&decimal(chance), least, budget).ok()??;
            Some(Insight::GrantForChance { chance, grant: least })
        });
        lives.chain(grants).chain(self.encounters(grant.unwrap_or(required)).into_iter().flatten()).collect()
    }
}
