//! Reads the encounters of a battle, and brings their enemies and rests into play.

use std::sync::Arc;

use super::actions::Repertoire;
use super::entry::Name;
use super::fighters::Cast;
use crate::battle::level::{Choice, Encounter, Event};
use crate::formula::Dice;
use crate::hero::Effect;
use crate::load::common::encounters::{self, EncounterSpec, HEAVIEST_WEIGHT, times};
use crate::load::common::things::{self, Vocabulary};
use crate::load::toml::Site;
use crate::load::toml::forms::Shorthand;
use crate::support::error::Result;
use crate::support::limits;
use crate::text::numbers::amount;

/// An encounter that may be met, with its chance.
struct Draw {
    name: String,
    chance: f64,
    event: Event,
}

impl Draw {
    fn certain(name: impl Into<String>, event: Event) -> Vec<Self> {
        vec![Self { name: name.into(), chance: 1.0, event }]
    }

    fn effect(effect: Effect) -> Vec<Self> {
        Self::certain(effect.to_string(), Event::Effect(effect))
    }

    /// What is left of an encounter whose thing has been taken out of the game, to see what that changes.
    fn nothing() -> Vec<Self> {
        Self::certain("nothing", Event::Effect(Effect::Heal(Dice::fixed(0))))
    }
}

pub struct EncounterReader<'a, 'b> {
    pub vocabulary: &'a Vocabulary,
    pub cast: &'a mut Cast,
    pub repertoire: &'a mut Repertoire<'b>,
}

impl EncounterReader<'_, '_> {
    /// The encounters with `times` expanded.
    pub fn all(&mut self, list: Site<'_>, written: &[Shorthand<EncounterSpec>]) -> Result<Vec<Arc<Encounter>>> {
        let count = written.iter().map(times).fold(0, usize::saturating_add);
        if count > limits::BATTLE_ENCOUNTERS {
            let cause = format!("{count} encounters are past a battle's limit of {}", limits::BATTLE_ENCOUNTERS);
            return Err(list.error(cause).fix("lower `times`, or split the level"));
        }
        let mut all = Vec::with_capacity(count);
        for (index, written) in written.iter().enumerate() {
            if times(written) == 0 {
                self.check_only(list.item(index), written)?;
                continue;
            }
            let encounter = encounter(self.draws(list.item(index), written)?);
            all.extend(std::iter::repeat_n(Arc::new(encounter), times(written)));
        }
        Ok(all)
    }

    /// Refuses the mistakes in an encounter that is never met, and brings nothing of it into play.
    fn check_only(&self, site: Site<'_>, written: &Shorthand<EncounterSpec>) -> Result<()> {
        let mut repertoire = Repertoire::new(self.repertoire.book);
        let mut reader =
            EncounterReader { vocabulary: self.vocabulary, cast: &mut Cast::default(), repertoire: &mut repertoire };
        reader.draws(site, written).map(drop)
    }

    fn draws(&mut self, site: Site<'_>, written: &Shorthand<EncounterSpec>) -> Result<Vec<Draw>> {
        let word = match written {
            Shorthand::Table(table) => return self.described(site, table),
            Shorthand::Word(word) => word,
        };
        let Some(number) = self.vocabulary.amount(word) else { return self.named(site, &word.to_string()) };
        let number = amount(number).map_err(|error| site.blame(error))?;
        // As in an energy level, -6 is an enemy that rolls a d6, and 4 a medkit.
        if number < 0 {
            return Ok(Draw::effect(Effect::Damage(Dice::die(number.unsigned_abs()))));
        }
        Ok(Draw::effect(Effect::Heal(Dice::fixed(number.into()))))
    }

    fn named(&mut self, site: Site<'_>, name: &str) -> Result<Vec<Draw>> {
        if self.vocabulary.lacks(name) {
            return Ok(Draw::nothing());
        }
        if self.vocabulary.fighter(name).is_some() {
            return self.fight(site, &[name]);
        }
        let effect = self.vocabulary.thing(name).map_err(|error| site.blame(error))?;
        Ok(Draw::certain(name, Event::Effect(effect)))
    }

    /// Reads a table, which must describe exactly one encounter.
    fn described(&mut self, site: Site<'_>, table: &EncounterSpec) -> Result<Vec<Draw>> {
        encounters::check_not_of_game(site, table)?;
        let effects = things::effects(site, table.damage.as_ref(), table.heal.as_ref())?;
        let mut found: Vec<Vec<Draw>> = effects.into_iter().map(Draw::effect).collect();
        if let Some(name) = &table.thing {
            found.push(self.named(site.get("thing"), name)?);
        }
        if let Some(names) = &table.fight {
            let names: Vec<&str> = names.0.iter().map(String::as_str).collect();
            found.push(self.fight(site.get("fight"), &names)?);
        }
        if let Some(name) = &table.rest {
            let action = self.repertoire.action(&Name { text: name.clone(), place: site.get("rest").place() })?;
            found.push(Draw::certain(name, Event::Rest(action)));
        }
        if let Some(choices) = &table.one_of {
            found.push(self.one_of(site, choices, table)?);
        } else if table.weights.is_some() {
            return Err(encounters::weights_in_vain(site));
        }
        things::only(site, found, "`thing`, `damage`, `heal`, `fight`, `rest` and `one_of`")
    }

    fn fight(&mut self, site: Site<'_>, names: &[&str]) -> Result<Vec<Draw>> {
        encounters::check_group(site, names)?;
        let mut enemies = Vec::with_capacity(names.len());
        let mut present = Vec::with_capacity(names.len());
        for (index, &name) in names.iter().enumerate() {
            if self.vocabulary.lacks(name) {
                continue;
            }
            let site = site.item(index);
            let profile = encounters::enemy(self.vocabulary, name).map_err(|error| site.blame(error))?;
            let reference = Name { text: name.to_owned(), place: site.place() };
            enemies.push(self.cast.add(&reference, profile, false, self.repertoire)?);
            present.push(name);
        }
        if enemies.is_empty() {
            return Ok(Draw::nothing());
        }
        Ok(Draw::certain(encounters::group_name(&present), Event::Fight(enemies)))
    }

    fn one_of(
        &mut self,
        site: Site<'_>,
        choices: &[Shorthand<EncounterSpec>],
        table: &EncounterSpec,
    ) -> Result<Vec<Draw>> {
        let weights = encounters::weights(site, choices.len(), table.weights.as_deref())?;
        let total: f64 = weights.iter().map(|&weight| weight as f64).sum();
        let mut draws = Vec::new();
        for (index, (choice, weight)) in choices.iter().zip(weights).enumerate() {
            let site = site.get("one_of").item(index);
            if matches!(choice, Shorthand::Table(table) if table.times.is_some()) {
                return Err(encounters::times_in_vain(site));
            }
            if weight == 0 {
                self.check_only(site, choice)?;
                continue;
            }
            for draw in self.draws(site, choice)? {
                draws.push(Draw { chance: draw.chance * weight as f64 / total, ..draw });
            }
        }
        Ok(draws)
    }
}

/// The weights add up to about `HEAVIEST_WEIGHT`, so their sum fits however many there are.
fn encounter(draws: Vec<Draw>) -> Encounter {
    let names: Vec<&str> = draws.iter().map(|draw| draw.name.as_str()).collect();
    let name = names.join(" or ");
    let choice =
        |Draw { name, chance, event }| Choice { name, weight: ((chance * HEAVIEST_WEIGHT) as u64).max(1), event };
    Encounter { name, choices: draws.into_iter().map(choice).collect() }
}
