//! One encounter of an energy level, to a [`Thing`].

use super::spec::EncounterSpec;
use crate::energy::{Event, Thing};
use crate::error::{Error, Result};
use crate::limits;
use crate::load::combat::{Arena, Combat};
use crate::load::common::amount;
use crate::load::common::things::{self, Vocabulary};
use crate::load::toml::Site;
use crate::load::toml::forms::Shorthand;
use crate::words::quote;

/// The number of an encounter that is only that.
pub fn bare(site: Site<'_>, written: &Shorthand<EncounterSpec>, vocabulary: &Vocabulary) -> Option<Result<i32>> {
    let Shorthand::Word(word) = written else { return None };
    Some(amount(vocabulary.amount(word)?).map_err(|error| site.blame(error)))
}

pub struct Encounters<'a> {
    pub vocabulary: &'a Vocabulary,
    /// Missing without `[combat]`.
    pub arena: Option<Arena<'a>>,
    /// Whether a fight has been met, even one that could not be read.
    pub has_fight: bool,
}

impl Encounters<'_> {
    pub fn thing(&mut self, site: Site<'_>, written: &Shorthand<EncounterSpec>) -> Result<Thing> {
        if let Some(amount) = bare(site, written, self.vocabulary) {
            return Ok(Thing { name: None, event: Event::bare(amount?) });
        }
        match written {
            Shorthand::Table(table) => self.described(site, table),
            Shorthand::Word(name) => self.named(site, &name.to_string()),
        }
    }

    fn named(&mut self, site: Site<'_>, name: &str) -> Result<Thing> {
        if self.vocabulary.lacks(name) {
            return Ok(Thing { name: None, event: Event::bare(0) });
        } else if self.vocabulary.fighter(name).is_some() {
            return self.fight(site, &[name]);
        }
        let effect = self.vocabulary.thing(name).map_err(|error| site.blame(error))?;
        Ok(Thing { name: Some(name.to_owned()), event: Event::Effect(effect) })
    }

    fn described(&mut self, site: Site<'_>, table: &EncounterSpec) -> Result<Thing> {
        let effects = things::effects(site, table.damage.as_ref(), table.heal.as_ref())?;
        let mut found: Vec<Thing> =
            effects.into_iter().map(|effect| Thing { name: None, event: Event::Effect(effect) }).collect();
        if let Some(name) = &table.thing {
            found.push(self.named(site.get("thing"), name)?);
        }
        if let Some(names) = &table.fight {
            found.push(self.fight(site.get("fight"), &names.0.iter().map(String::as_str).collect::<Vec<_>>())?);
        }
        match (&table.one_of, &table.weights) {
            (Some(choices), _) => found.push(self.one_of(site, choices, table)?),
            (None, Some(_)) => {
                return Err(site.get("weights").key_error("`weights` is only for `one_of`").fix("remove it"));
            }
            (None, None) => {}
        }
        things::only(site, found, "`thing`, `damage`, `heal`, `fight` and `one_of`")
    }

    fn fight(&mut self, site: Site<'_>, names: &[&str]) -> Result<Thing> {
        let arena = self
            .arena
            .ok_or_else(|| site.error("a fight needs rules").fix("add a [combat] table, which may be empty"))?;
        if !(1..=limits::GROUP).contains(&names.len()) {
            let cause = format!("a group has from 1 enemy up to the limit of {}, not {}", limits::GROUP, names.len());
            return Err(site.error(cause).fix("name each enemy once for each of its kind: [\"wolf\", \"wolf\"]"));
        }
        let left: Vec<&str> = names.iter().copied().filter(|name| !self.vocabulary.lacks(name)).collect();
        let names @ [_, ..] = &left[..] else { return self.named(site, names[0]) };
        let enemy = |(index, name): (usize, &&str)| {
            let no_hp = || {
                Error::invalid(format!("{} has no `hp`, so it cannot fight", quote(name)))
                    .fix("give it some, or meet it alone")
            };
            let error = || match self.vocabulary.thing(name) {
                Err(unknown) if self.vocabulary.get(name).is_none() => unknown,
                _ => no_hp(),
            };
            self.vocabulary.fighter(name).ok_or_else(|| site.item(index).blame(error()))
        };
        let enemies = names.iter().enumerate().map(enemy).collect::<Result<Vec<_>>>()?;
        self.has_fight = true;
        let fight = arena.fight(&enemies).map_err(|error| site.blame(error))?;
        enemies.iter().try_for_each(|enemy| Combat::check_keys(Some(arena.combat), enemy))?;
        let alike = |names: &[&str]| {
            if let [name] = names { (*name).to_owned() } else { format!("{} × {}", names.len(), names[0]) }
        };
        let name = names.chunk_by(|a, b| a == b).map(alike).collect::<Vec<_>>().join(" + ");
        Ok(Thing { name: Some(name), event: Event::Fight(fight) })
    }

    fn one_of(&mut self, site: Site<'_>, choices: &[Shorthand<EncounterSpec>], table: &EncounterSpec) -> Result<Thing> {
        let weights = table
            .weights
            .as_ref()
            .map_or(vec![1.0; choices.len()], |weights| weights.iter().map(|weight| weight.0).collect());
        let heaviest = weights.iter().copied().fold(0.0, f64::max);
        if weights.len() != choices.len() {
            let cause = format!("there are {} weights for {} encounters", weights.len(), choices.len());
            return Err(site.get("weights").error(cause).fix("give each encounter one"));
        } else if heaviest == 0.0 {
            return Err(site
                .get("one_of")
                .error("nothing can be drawn")
                .fix("list an encounter with a weight above 0"));
        }
        let mut drawn = Vec::new();
        for (index, (choice, weight)) in choices.iter().zip(weights).enumerate() {
            let site = site.get("one_of").item(index);
            if matches!(choice, Shorthand::Table(table) if table.times.is_some()) {
                return Err(site
                    .get("times")
                    .key_error("`times` cannot be inside `one_of`")
                    .fix("put it beside `one_of`"));
            }
            let thing = self.thing(site, choice)?;
            // Whole numbers as fine as a double's digits, so that a level can be hashed.
            drawn.extend((weight > 0.0).then(|| (((weight / heaviest * 2_f64.powi(60)) as u64).max(1), thing)));
        }
        let name = |(_, thing): &(u64, Thing)| match (&thing.name, &thing.event) {
            (None, Event::Effect(effect)) => effect.to_string(),
            (name, _) => name.clone().unwrap_or_default(),
        };
        Ok(Thing { name: Some(drawn.iter().map(name).collect::<Vec<_>>().join(" or ")), event: Event::OneOf(drawn) })
    }
}
