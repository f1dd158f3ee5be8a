//! Reads one encounter of an energy level into a [`Thing`].

use crate::energy::{Event, Thing};
use crate::load::combat::Arena;
use crate::load::common::encounters::{
    EncounterSpec, check_group, check_not_of_game, enemy, group_name, times_in_vain, weights, weights_in_vain,
};
use crate::load::common::things::{self, Vocabulary};
use crate::load::toml::Site;
use crate::load::toml::forms::Shorthand;
use crate::support::budget::Meter;
use crate::support::error::Result;
use crate::text::numbers::amount;

/// The amount of an encounter that is only a number.
#[inline]
pub fn bare_amount(site: Site<'_>, written: &Shorthand<EncounterSpec>, vocabulary: &Vocabulary) -> Result<Option<i32>> {
    let Shorthand::Word(word) = written else { return Ok(None) };
    let Some(number) = vocabulary.amount(word) else { return Ok(None) };
    amount(number).map(Some).map_err(|error| site.blame(error))
}

pub struct EncounterReader<'a> {
    pub vocabulary: &'a Vocabulary,
    /// It is missing without `[combat]`. The meter counts the work of all the level's fights.
    arena: Option<(Arena<'a>, Meter<'a>)>,
    /// Whether a fight has been met, even one that could not be read.
    pub has_fight: bool,
}

impl<'a> EncounterReader<'a> {
    pub fn new(vocabulary: &'a Vocabulary, arena: Option<Arena<'a>>) -> Self {
        Self { vocabulary, arena: arena.map(|arena| (arena, arena.budget.meter())), has_fight: false }
    }

    pub fn thing(&mut self, site: Site<'_>, written: &Shorthand<EncounterSpec>) -> Result<Thing> {
        if let Some(amount) = bare_amount(site, written, self.vocabulary)? {
            return Ok(Thing { name: None, event: Event::bare(amount) });
        }
        match written {
            Shorthand::Table(table) => self.described(site, table),
            Shorthand::Word(name) => self.named(site, &name.to_string()),
        }
    }

    /// Refuses a key that means nothing: of the level's own fighters, and of the hero if there has been a fight.
    pub fn check_fighters(&self) -> Result<()> {
        let Some((arena, _)) = &self.arena else { return Ok(()) };
        for fighter in self.vocabulary.own_fighters() {
            arena.check_keys(fighter)?;
        }
        if self.has_fight {
            arena.check_keys(arena.hero)?;
        }
        Ok(())
    }

    fn named(&mut self, site: Site<'_>, name: &str) -> Result<Thing> {
        // A thing that has been taken out of the game, to see what it changes, does nothing.
        if self.vocabulary.lacks(name) {
            return Ok(Thing { name: None, event: Event::bare(0) });
        }
        if self.vocabulary.fighter(name).is_some() {
            return self.fight(site, &[name]);
        }
        let effect = self.vocabulary.thing(name).map_err(|error| site.blame(error))?;
        Ok(Thing { name: Some(name.to_owned()), event: Event::Effect(effect) })
    }

    /// Reads a table, which must describe exactly one thing.
    fn described(&mut self, site: Site<'_>, table: &EncounterSpec) -> Result<Thing> {
        check_not_of_game(site, table)?;
        if table.rest.is_some() {
            return Err(site.get("rest").key_error("`rest` is only for battles").fix("write { heal = … }"));
        }
        let effects = things::effects(site, table.damage.as_ref(), table.heal.as_ref())?;
        let mut found: Vec<Thing> =
            effects.into_iter().map(|effect| Thing { name: None, event: Event::Effect(effect) }).collect();
        if let Some(name) = &table.thing {
            found.push(self.named(site.get("thing"), name)?);
        }
        if let Some(names) = &table.fight {
            let names: Vec<&str> = names.0.iter().map(String::as_str).collect();
            found.push(self.fight(site.get("fight"), &names)?);
        }
        if let Some(choices) = &table.one_of {
            found.push(self.one_of(site, choices, table)?);
        } else if table.weights.is_some() {
            return Err(weights_in_vain(site));
        }
        things::only(site, found, "`thing`, `damage`, `heal`, `fight` and `one_of`")
    }

    fn fight(&mut self, site: Site<'_>, names: &[&str]) -> Result<Thing> {
        let vocabulary = self.vocabulary;
        let Some((arena, meter)) = &mut self.arena else {
            return Err(site.error("a fight needs rules").fix("add a [combat] table, which may be empty"));
        };
        check_group(site, names)?;
        let names: Vec<&str> = names.iter().copied().filter(|name| !vocabulary.lacks(name)).collect();
        if names.is_empty() {
            return Ok(Thing { name: None, event: Event::bare(0) });
        }
        let mut enemies = Vec::with_capacity(names.len());
        for (index, name) in names.iter().enumerate() {
            enemies.push(enemy(vocabulary, name).map_err(|error| site.item(index).blame(error))?);
        }
        self.has_fight = true;
        let fight = arena.fight(&enemies, meter).map_err(|error| site.blame(error))?;
        for enemy in enemies {
            arena.check_keys(enemy)?;
        }
        Ok(Thing { name: Some(group_name(&names)), event: Event::Fight(fight) })
    }

    fn one_of(&mut self, site: Site<'_>, choices: &[Shorthand<EncounterSpec>], table: &EncounterSpec) -> Result<Thing> {
        let weights = weights(site, choices.len(), table.weights.as_deref())?;
        let mut drawn = Vec::new();
        for (index, (choice, weight)) in choices.iter().zip(weights).enumerate() {
            let site = site.get("one_of").item(index);
            if matches!(choice, Shorthand::Table(table) if table.times.is_some()) {
                return Err(times_in_vain(site));
            }
            let thing = self.thing(site, choice)?;
            if weight > 0 {
                drawn.push((weight, thing));
            }
        }
        let names: Vec<String> = drawn.iter().map(|(_, thing)| choice_name(thing)).collect();
        Ok(Thing { name: Some(names.join(" or ")), event: Event::OneOf(drawn) })
    }
}

fn choice_name(thing: &Thing) -> String {
    match (&thing.name, &thing.event) {
        (Some(name), _) => name.clone(),
        (None, Event::Effect(effect)) => effect.to_string(),
        (None, _) => String::new(),
    }
}
