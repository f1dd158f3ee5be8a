//! `[heroes]`: who they are, and the energy or health that they bring.

use std::sync::Arc;

use indexmap::IndexMap;

use super::rules::Combat;
use crate::error::{Error, Result};
use crate::limits;
use crate::load::common::profile::Profile;
use crate::load::text::numbers::whole;
use crate::load::toml::{Node, Site};
use crate::words::{quote, suggest};

/// A project's heroes, by name.
pub type Heroes = IndexMap<String, Arc<Profile>>;

/// The hero with this name: what the table at `site` says over what `shared` does.
pub fn hero(site: Site<'_>, shared: &Heroes, name: &str) -> Result<Arc<Profile>> {
    match own(site).iter().find(|(own, _)| own == name) {
        Some((_, node)) => {
            Profile::from_toml(name, Site { node, ..site }, shared.get(name).map(Arc::as_ref)).map(Arc::new)
        }
        None => Ok(shared.get(name).cloned().unwrap_or_default()),
    }
}

fn own(site: Site<'_>) -> &[(String, Node)] {
    site.node.entries_of("heroes")
}

pub fn hero_hp(hero: &Profile, rank: usize) -> Result<Option<i64>> {
    hero.stat("hp", rank, |text| {
        let error = || Error::invalid(format!("{} is not a hero's hit points", quote(text)));
        let hp = whole(text).filter(|hp| (1..=limits::GRANT).contains(hp));
        hp.ok_or_else(|| error().fix("write a whole number from 1 up, or a list with one for each rank"))
    })
}

/// Refuses, in the level at `site`, a hero's key that means nothing and an expectation of a hero who does not exist.
pub fn check_heroes(site: Site<'_>, shared: &Heroes, combat: Option<&Combat>) -> Result<()> {
    for (name, node) in own(site) {
        Combat::check_keys(combat, &Profile::from_toml(name, Site { node, ..site }, None)?)?;
    }
    let names = || shared.keys().chain(own(site).iter().map(|(name, _)| name)).map(String::as_str);
    let expected = site.node.get("expect").map_or(&[][..], |expect| expect.entries_of("heroes"));
    expected.iter().find(|(name, _)| names().all(|known| known != name)).map_or(Ok(()), |(name, node)| {
        let error = Site { node, ..site }.key_error(format!("there is no hero called {}", quote(name)));
        Err(error.fix("describe them under [heroes]").or_fix(suggest(name, names())))
    })
}
