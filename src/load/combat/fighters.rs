//! `[heroes]`, and the checks on the rows of a table that fight.

use std::sync::Arc;

use indexmap::IndexMap;

use super::battle_names::BattleNames;
use super::rules::Combat;
use super::stat::stat;
use crate::load::common::profile::Profile;
use crate::load::toml::{Node, Site};
use crate::support::error::{Error, Result};
use crate::support::limits;
use crate::support::words::quote;
use crate::text::numbers::{dice, whole};

/// A project's heroes, by name.
pub type Heroes = IndexMap<String, Arc<Profile>>;

/// The hero with this name. What the table at `site` says of them overrides what the `shared` heroes say.
pub fn hero(site: Site<'_>, shared: &Heroes, name: &str) -> Result<Arc<Profile>> {
    let base = shared.get(name);
    match own_heroes(site).iter().find(|(own, _)| own == name) {
        Some((_, node)) => Profile::from_toml(name, Site { node, ..site }, base.map(Arc::as_ref)).map(Arc::new),
        None => Ok(base.cloned().unwrap_or_default()),
    }
}

fn own_heroes(site: Site<'_>) -> &[(String, Node)] {
    site.node.entries_of("heroes")
}

/// The energy or health that a hero brings, if they have `hp`.
pub fn hero_hp(hero: &Profile, rank: usize) -> Result<Option<i64>> {
    hero.stat("hp", rank, |text| match whole(text) {
        Some(hp @ 1..=limits::GRANT) => Ok(hp),
        _ => Err(Error::invalid(format!("{} is not a hero's hit points", quote(text)))
            .fix("write a whole number from 1 up, or a list with one for each rank")),
    })
}

/// Refuses a key that means nothing among the heroes of the level at `site`.
pub fn check_heroes(site: Site<'_>, combat: Option<&Combat>, battles: &BattleNames) -> Result<()> {
    for (name, node) in own_heroes(site) {
        Combat::check_keys(combat, battles, &Profile::from_toml(name, Site { node, ..site }, None)?)?;
    }
    Ok(())
}

/// Refuses a row of a table if its hit points cannot be read, or any stat of it that the formulas name.
pub fn check_fighter(fighter: &Profile, combat: Option<&Combat>) -> Result<()> {
    fighter.stat("hp", 1, dice)?;
    for key in combat.into_iter().flat_map(Combat::named) {
        fighter.stat(key, 1, stat)?;
    }
    Ok(())
}
