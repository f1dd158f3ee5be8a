//! An energy level's table to an [`Energy`].

mod encounters;
pub mod spec;

use indexmap::IndexSet;

use self::encounters::{Encounters, bare};
use self::spec::{EncounterSpec, EnergySpec};
use super::combat::{Arena, Combat};
use super::common::things::{self, Vocabulary};
use super::common::{Asked, HeroRole, check_total, expect};
use super::toml::Site;
use super::toml::forms::Shorthand;
use crate::energy::{Encounter, Energy, Flasks, Thing};
use crate::error::Result;
use crate::level::{Level, Puzzle};
use crate::limits;

/// `shared` is the project's `confidence`. A fight sets `role`, even if the level then proves broken.
pub fn level(
    site: Site<'_>,
    vocabulary: Vocabulary,
    arena: Option<Arena<'_>>,
    shared: Option<(Site<'_>, f64)>,
    role: &mut HeroRole,
) -> Result<Level> {
    let spec: EnergySpec = site.read()?;
    let (vocabulary, list) = (vocabulary.with(site, &spec.things)?, site.get("encounters"));
    let mut reader = Encounters { vocabulary: &vocabulary, arena, has_fight: false };
    let (mut encounters, mut distinct) = (Vec::with_capacity(count(list, &spec.encounters)?), IndexSet::new());
    for (index, written) in spec.encounters.iter().enumerate() {
        if let Some(amount) = bare(list.item(index), written, &vocabulary) {
            encounters.push(Encounter::Bare(amount?));
            continue;
        }
        let thing = reader.thing(list.item(index), written);
        *role = if reader.has_fight { HeroRole::Fights } else { HeroRole::None };
        if let (thing, times @ 1..) = (thing?, times(written)) {
            encounters.extend(std::iter::repeat_n(Encounter::Thing(distinct.insert_full(thing).0 as u32), times));
        }
    }
    if let Some(arena) = arena {
        let mut fighters = vocabulary.own_fighters().chain(reader.has_fight.then_some(arena.hero));
        fighters.try_for_each(|fighter| Combat::check_keys(Some(arena.combat), fighter))?;
    }
    let asked = Asked::new(site, spec.confidence, shared, reader.has_fight)?;
    let energy = Energy {
        lives: spec.lives.0,
        flasks: flasks(site.get("flasks"), &spec, encounters.len())?,
        encounters,
        things: distinct.into_iter().collect(),
        scaling: vocabulary.scaling,
        confidence: asked.confidence,
    };
    let is_endless =
        |thing: &&Thing| thing.event.fights().any(|(_, fight)| fight.most.is_none() && fight.unbeatable.is_none());
    asked.check_endless(energy.things.iter().find(is_endless).and_then(|thing| thing.name.as_deref()), "energy")?;
    check_total(energy.worst().into_iter()).map_err(|error| list.blame(error))?;
    let expect = expect(site, spec.expect.as_ref())?;
    Ok(Level { puzzle: Puzzle::Energy(energy), grant: spec.energy.map(|grant| grant.0), expect })
}

fn flasks(site: Site<'_>, spec: &EnergySpec, encounters: usize) -> Result<Option<Flasks>> {
    let Some(written) = &spec.flasks else { return Ok(None) };
    let (count, heal) = (written.count.0 as usize, things::effects(site, None, Some(&written.heal))?.remove(0));
    if (spec.lives.0 as usize).min(encounters + 1) * (count + 1) * encounters > limits::FLASK_CHOICES {
        let cause = format!("lives × flasks × encounters is past the limit of {}", limits::FLASK_CHOICES);
        return Err(site.error(cause).fix("split the level"));
    }
    Ok(Some(Flasks { count, heal }))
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
