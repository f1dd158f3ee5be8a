//! Reads one encounter of an energy level into a [`Thing`].

use super::spec::EncounterSpec;
use crate::energy::{Event, Thing};
use crate::load::combat::{Arena, Combat};
use crate::load::common::profile::Profile;
use crate::load::common::things::{self, Vocabulary};
use crate::load::toml::Site;
use crate::load::toml::forms::Shorthand;
use crate::support::budget::Meter;
use crate::support::error::{Error, Result};
use crate::support::limits;
use crate::support::words::quote;
use crate::text::numbers::amount;

/// The heaviest choice of a `one_of` gets this weight. Weights are whole numbers, so that a level can be hashed, and
/// these are as fine as the digits of a double.
const HEAVIEST_WEIGHT: f64 = (1_u64 << 60) as f64;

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
            Combat::check_keys(Some(arena.combat), fighter)?;
        }
        if self.has_fight {
            Combat::check_keys(Some(arena.combat), arena.hero)?;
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
            return Err(site.get("weights").key_error("`weights` is only for `one_of`").fix("remove it"));
        }
        things::only(site, found, "`thing`, `damage`, `heal`, `fight` and `one_of`")
    }

    fn fight(&mut self, site: Site<'_>, names: &[&str]) -> Result<Thing> {
        let vocabulary = self.vocabulary;
        let Some((arena, meter)) = &mut self.arena else {
            return Err(site.error("a fight needs rules").fix("add a [combat] table, which may be empty"));
        };
        if !(1..=limits::GROUP).contains(&names.len()) {
            let cause = format!("a group has from 1 enemy up to the limit of {}, not {}", limits::GROUP, names.len());
            return Err(site.error(cause).fix("name each enemy once for each of its kind: [\"wolf\", \"wolf\"]"));
        }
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
            Combat::check_keys(Some(arena.combat), enemy)?;
        }
        Ok(Thing { name: Some(group_name(&names)), event: Event::Fight(fight) })
    }

    fn one_of(&mut self, site: Site<'_>, choices: &[Shorthand<EncounterSpec>], table: &EncounterSpec) -> Result<Thing> {
        let weights = weights(site, choices.len(), table)?;
        let mut drawn = Vec::new();
        for (index, (choice, weight)) in choices.iter().zip(weights).enumerate() {
            let site = site.get("one_of").item(index);
            if matches!(choice, Shorthand::Table(table) if table.times.is_some()) {
                let error = site.get("times").key_error("`times` cannot be inside `one_of`");
                return Err(error.fix("put it beside `one_of`"));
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

fn enemy<'a>(vocabulary: &'a Vocabulary, name: &str) -> Result<&'a Profile> {
    if let Some(fighter) = vocabulary.fighter(name) {
        return Ok(fighter);
    }
    if vocabulary.get(name).is_none() {
        // This refuses the name, and suggests another.
        vocabulary.thing(name)?;
    }
    Err(Error::invalid(format!("{} has no `hp`, so it cannot fight", quote(name)))
        .fix("give it some, or meet it alone"))
}

/// Such as `2 × wolf + ogre`.
fn group_name(names: &[&str]) -> String {
    let mut parts = Vec::new();
    for alike in names.chunk_by(|a, b| a == b) {
        match alike {
            [name] => parts.push((*name).to_owned()),
            _ => parts.push(format!("{} × {}", alike.len(), alike[0])),
        }
    }
    parts.join(" + ")
}

/// The weight of each of the `count` choices of a `one_of`. Only a weight that is written as 0 is 0.
fn weights(site: Site<'_>, count: usize, table: &EncounterSpec) -> Result<Vec<u64>> {
    let written: Vec<f64> = match &table.weights {
        Some(weights) => weights.iter().map(|weight| weight.0).collect(),
        None => vec![1.0; count],
    };
    if written.len() != count {
        let cause = format!("there are {} weights for {count} encounters", written.len());
        return Err(site.get("weights").error(cause).fix("give each encounter one"));
    }
    let heaviest = written.iter().copied().fold(0.0, f64::max);
    if heaviest == 0.0 {
        let error = site.get("one_of").error("nothing can be drawn");
        return Err(error.fix("list an encounter with a weight above 0"));
    }
    let whole = |weight: f64| if weight > 0.0 { ((weight / heaviest * HEAVIEST_WEIGHT) as u64).max(1) } else { 0 };
    Ok(written.into_iter().map(whole).collect())
}

fn choice_name(thing: &Thing) -> String {
    match (&thing.name, &thing.event) {
        (Some(name), _) => name.clone(),
        (None, Event::Effect(effect)) => effect.to_string(),
        (None, _) => String::new(),
    }
}
