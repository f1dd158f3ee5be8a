//! An energy level's table to an [`Energy`].

pub mod spec;

use indexmap::IndexSet;

use self::spec::{EncounterSpec, EnergySpec};
use super::common::things::{self, Vocabulary};
use super::common::{amount, check_total, expect};
use super::text::numbers::whole;
use super::toml::Site;
use super::toml::forms::{Shorthand, Word};
use crate::energy::{Encounter, Energy, Thing};
use crate::error::Result;
use crate::level::{Level, Puzzle};
use crate::limits;

pub fn level(site: Site<'_>, vocabulary: Vocabulary) -> Result<Level> {
    let spec: EnergySpec = site.read()?;
    let vocabulary = vocabulary.with(site, &spec.things)?;
    let list = site.get("encounters");
    let mut encounters = Vec::with_capacity(count(list, &spec.encounters)?);
    let mut distinct = IndexSet::new();
    for (index, written) in spec.encounters.iter().enumerate() {
        let site = list.item(index);
        let thing = match written {
            Shorthand::Table(table) => described(site, table, &vocabulary)?,
            Shorthand::Word(Word::Text(name)) if whole(name).is_none() => named(site, name, &vocabulary)?,
            Shorthand::Word(word) => {
                let amount = amount(word.number().unwrap_or_default()).map_err(|error| site.blame(error))?;
                encounters.push(Encounter::Bare(amount));
                continue;
            }
        };
        let encounter = Encounter::Thing(distinct.insert_full(thing).0 as u32);
        encounters.extend(std::iter::repeat_n(encounter, times(written)));
    }
    let things = distinct.into_iter().collect();
    let energy = Energy { lives: spec.lives.0, encounters, things, scaling: vocabulary.scaling };
    check_total(energy.worst().into_iter()).map_err(|error| list.blame(error))?;
    let expect = expect(site, spec.expect.as_ref())?;
    Ok(Level { puzzle: Puzzle::Energy(energy), grant: spec.energy.map(|grant| grant.0), expect })
}

fn times(written: &Shorthand<EncounterSpec>) -> usize {
    match written {
        Shorthand::Table(table) => table.times.map_or(1, |times| times.0 as usize),
        Shorthand::Word(_) => 1,
    }
}

/// How many encounters there are with `times` expanded.
fn count(list: Site<'_>, written: &[Shorthand<EncounterSpec>]) -> Result<usize> {
    let count = written.iter().map(times).fold(0, usize::saturating_add);
    if count > limits::ENCOUNTERS {
        let error = list.error(format!("{count} encounters are past the limit of {}", limits::ENCOUNTERS));
        return Err(error.fix("lower `times`, or split the level"));
    }
    Ok(count)
}

fn named(site: Site<'_>, name: &str, vocabulary: &Vocabulary) -> Result<Thing> {
    let effect = vocabulary.thing(name).map_err(|error| site.blame(error))?;
    Ok(Thing { name: Some(name.to_owned()), effect })
}

fn described(site: Site<'_>, table: &EncounterSpec, vocabulary: &Vocabulary) -> Result<Thing> {
    let effects = things::effects(site, table.damage.as_ref(), table.heal.as_ref())?;
    let mut found: Vec<Thing> = effects.into_iter().map(|effect| Thing { name: None, effect }).collect();
    found.extend(table.thing.as_ref().map(|name| named(site.get("thing"), name, vocabulary)).transpose()?);
    things::only(site, found, "`thing`, `damage` and `heal`")
}
