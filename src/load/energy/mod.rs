//! Reads an energy level's table into an [`Energy`].

mod encounters;
pub mod spec;

use indexmap::IndexSet;

use self::encounters::{EncounterReader, bare_amount};
use self::spec::EnergySpec;
use super::combat::Arena;
use super::common::encounters::{EncounterSpec, times};
use super::common::things::{self, Vocabulary};
use super::common::{Asked, HeroRole, check_total, expect};
use super::toml::Site;
use super::toml::forms::Shorthand;
use crate::energy::{Encounter, Energy, Flasks, Thing};
use crate::level::{Level, Puzzle};
use crate::support::error::Result;
use crate::support::limits;

/// `shared` is the project's `confidence`. A fight sets `role`, even if the level then proves broken.
pub fn level(
    site: Site<'_>,
    vocabulary: Vocabulary,
    arena: Option<Arena<'_>>,
    shared: Option<(Site<'_>, f64)>,
    role: &mut HeroRole,
) -> Result<Level> {
    let spec: EnergySpec = site.read()?;
    let vocabulary = vocabulary.with(site, &spec.things)?;
    let list = site.get("encounters");
    let mut reader = EncounterReader::new(&vocabulary, arena);
    let read = encounters(list, &spec.encounters, &mut reader);
    if reader.has_fight {
        *role = HeroRole::Fights;
    }
    let (encounters, things) = read?;
    reader.check_fighters()?;

    let asked = Asked::new(site, spec.confidence, shared, reader.has_fight)?;
    let energy = Energy {
        lives: spec.lives.0,
        flasks: flasks(site.get("flasks"), &spec, encounters.len())?,
        encounters,
        things,
        scaling: vocabulary.scaling,
        confidence: asked.confidence,
    };
    let endless = energy.things.iter().find(|thing| thing.event.fights().any(|(_, fight)| fight.is_endless()));
    asked.check_endless(endless.and_then(|thing| thing.name.as_deref()), "energy")?;
    check_total(energy.worst_bounds().into_iter()).map_err(|error| list.blame(error))?;
    let expect = expect(site, spec.expect.as_ref())?;
    Ok(Level { puzzle: Puzzle::Energy(energy), grant: spec.energy.map(|grant| grant.0), expect })
}

/// The encounters with `times` expanded, and the distinct things that they refer to.
fn encounters(
    list: Site<'_>,
    written: &[Shorthand<EncounterSpec>],
    reader: &mut EncounterReader<'_>,
) -> Result<(Vec<Encounter>, Vec<Thing>)> {
    let mut encounters = Vec::with_capacity(count(list, written)?);
    let mut things = IndexSet::new();
    for (index, written) in written.iter().enumerate() {
        let site = list.item(index);
        if let Some(amount) = bare_amount(site, written, reader.vocabulary)? {
            encounters.push(Encounter::Bare(amount));
            continue;
        }
        let thing = reader.thing(site, written)?;
        let times = times(written);
        if times > 0 {
            let (thing, _) = things.insert_full(thing);
            encounters.extend(std::iter::repeat_n(Encounter::Thing(thing as u32), times));
        }
    }
    Ok((encounters, things.into_iter().collect()))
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

fn flasks(site: Site<'_>, spec: &EnergySpec, encounters: usize) -> Result<Option<Flasks>> {
    let Some(written) = &spec.flasks else { return Ok(None) };
    let count = written.count.0 as usize;
    let heal = things::effects(site, None, Some(&written.heal))?.remove(0);
    let useful_lives = (spec.lives.0 as usize).min(encounters + 1);
    if useful_lives * (count + 1) * encounters > limits::FLASK_CHOICES {
        let cause = format!("lives × flasks × encounters is past the limit of {}", limits::FLASK_CHOICES);
        return Err(site.error(cause).fix("split the level"));
    }
    Ok(Some(Flasks { count, heal }))
}
