//! Who fights on the heroes' side.

use indexmap::IndexSet;

use super::entry::{Entry, Name, unknown};
use crate::load::combat::Heroes;
use crate::load::toml::Site;
use crate::support::error::{Error, Result};
use crate::support::limits;

/// The heroes in their order: those of the level's `party`, or else of the project's party that is `chosen`, or else all.
pub fn members(level: Site<'_>, project: Option<Site<'_>>, heroes: &Heroes, chosen: Option<&str>) -> Result<Vec<Name>> {
    let own = level.node.entries_of("heroes").iter().map(|(name, _)| name);
    let known: IndexSet<&str> = heroes.keys().chain(own).map(String::as_str).collect();
    let shared = |name: &str| {
        let project = project?;
        Some(Site { node: project.node.entry_of("parties", name)?, ..project })
    };
    let list = match level.find("party") {
        Some(party) => Some(party.node.text().and_then(shared).unwrap_or(party)),
        None => chosen.and_then(shared),
    };
    let Some(list) = list else { return everyone(level, &known) };
    let names = read(list)?;
    if let Some(stranger) = names.iter().find(|name| !known.contains(name.text.as_str())) {
        let parties = project.iter().flat_map(|project| project.node.entries_of("parties"));
        let parties = parties.map(|(name, _)| name.as_str()).filter(|_| list.node.text().is_some());
        return Err(unknown("hero", "heroes", stranger, known.iter().copied().chain(parties)));
    }
    Ok(names)
}

/// Reads a list of heroes, who may not exist.
fn read(list: Site<'_>) -> Result<Vec<Name>> {
    let names = Entry::from(list).names()?;
    if !(1..=limits::GROUP).contains(&names.len()) {
        let cause = format!("a party has from 1 hero up to the limit of {}, not {}", limits::GROUP, names.len());
        return Err(list.error(cause).fix("name each hero once for each of their kind: [\"knight\", \"cleric\"]"));
    }
    Ok(names)
}

fn everyone(level: Site<'_>, known: &IndexSet<&str>) -> Result<Vec<Name>> {
    let place = level.get("kind").place();
    if known.is_empty() {
        let error = Error::invalid("a battle needs a hero").fix("add one under [heroes], here or in calibra.toml");
        return Err(error.at(place));
    }
    if known.len() > limits::GROUP {
        let cause = format!("all {} heroes together are past a party's limit of {}", known.len(), limits::GROUP);
        return Err(Error::invalid(cause).fix("say who fights: party = [\"knight\", \"cleric\"]").at(place));
    }
    Ok(known.iter().map(|&name| Name { text: name.to_owned(), place: place.clone() }).collect())
}
