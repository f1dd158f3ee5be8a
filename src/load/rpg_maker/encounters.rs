//! Turns a level's `troop` and `map` encounters into fights, and gives it the starting party.

use std::collections::BTreeSet;
use std::path::Path;

use super::database::Database;
use super::files::Id;
use super::maps;
use super::names::{Names, Register};
use crate::load::toml::{Node, Site, Source, Value};
use crate::support::error::{Error, Result};
use crate::support::words::{plain_key, quote};

/// The engine lets only the first four of a party fight.
pub const BATTLE_MEMBERS: usize = 4;

/// What a level meets of the game.
#[derive(Debug, Default)]
pub struct Met {
    pub troops: BTreeSet<Id>,
    /// The names of the maps whose troops differ from region to region.
    pub maps_with_regions: BTreeSet<String>,
}

/// The actors of the starting party who exist and fight.
pub fn starting_party(database: &Database) -> Vec<Id> {
    let members = database.system.party_members.iter().flatten().copied();
    members.filter(|&id| database.actors.get(id).is_some()).take(BATTLE_MEMBERS).collect()
}

/// The enemies who are there when a troop's battle begins.
pub fn enemies_of(database: &Database, troop: Id) -> Vec<Id> {
    let members = database.troops.get(troop).into_iter().flat_map(|troop| &troop.members);
    let present = members.filter(|member| !member.hidden).map(|member| member.enemy_id);
    present.filter(|&id| database.enemies.get(id).is_some()).collect()
}

pub struct Expander<'a> {
    pub database: &'a Database,
    pub names: &'a Names,
    /// The folder of the game's files.
    pub data: &'a Path,
    /// The level's file.
    pub source: &'a Source,
    pub met: Met,
}

impl Expander<'_> {
    /// Expands an encounter, or a list of them.
    pub fn expand(&mut self, node: &mut Node) -> Result<()> {
        match &mut node.value {
            Value::List(items) => items.iter_mut().try_for_each(|item| self.expand(item)),
            Value::Table(entries) => {
                let mut expanded = Vec::new();
                for (key, mut value) in std::mem::take(entries) {
                    let site = Site { source: self.source, node: &value };
                    match &*plain_key(&key) {
                        "troop" => expanded.extend(in_place_of(&value, [("fight", self.troop(site)?)])),
                        "map" => expanded.extend(in_place_of(&value, self.map(site)?)),
                        "one_of" => {
                            self.expand(&mut value)?;
                            expanded.push((key, value));
                        }
                        _ => expanded.push((key, value)),
                    }
                }
                *entries = expanded;
                check_alone(Site { source: self.source, node })
            }
            _ => Ok(()),
        }
    }

    fn troop(&mut self, site: Site<'_>) -> Result<Node> {
        let id = find(site, &self.names.troops)?;
        self.fight(id).ok_or_else(|| {
            let cause = format!("the troop {} has no enemy as its battle begins", quote(&self.names.troops.of(id)));
            site.error(cause).fix("add one in the editor, or name the enemies here: { fight = [\"Bat\", \"Bat\"] }")
        })
    }

    /// The names of a troop's enemies, unless it has none.
    fn fight(&mut self, troop: Id) -> Option<Node> {
        let enemies = enemies_of(self.database, troop);
        if enemies.is_empty() {
            return None;
        }
        self.met.troops.insert(troop);
        Some(enemies.into_iter().map(|id| Node::from(self.names.enemies.of(id))).collect())
    }

    /// The `one_of` and the `weights` of a map's encounter list.
    fn map(&mut self, site: Site<'_>) -> Result<[(&'static str, Node); 2]> {
        let register = maps::register(self.data)?;
        let id = find(site, &register)?;
        let mut fights = Vec::new();
        let mut weights = Vec::new();
        let mut regions = BTreeSet::new();
        for encounter in maps::read(self.data, id)?.encounter_list {
            if encounter.weight > 0.0
                && let Some(fight) = self.fight(encounter.troop_id)
            {
                fights.push(Node::table([("fight", fight)]));
                weights.push(Node::from(encounter.weight));
                regions.insert(encounter.region_set);
            }
        }
        if fights.is_empty() {
            let error = site.error(format!("the map {} has no random encounters", quote(&register.of(id))));
            return Err(error.fix("add some in the map's properties, or name a troop: { troop = 1 }"));
        }
        if regions.len() > 1 {
            self.met.maps_with_regions.insert(register.of(id));
        }
        Ok([("one_of", fights.into_iter().collect()), ("weights", weights.into_iter().collect())])
    }
}

/// The record that the name or the number at `site` stands for.
fn find(site: Site<'_>, register: &Register) -> Result<Id> {
    let text = match &site.node.value {
        Value::Integer(id) => format!("#{id}"),
        Value::Text(text) => text.clone(),
        _ => {
            return Err(site
                .error("this is neither a name nor a number")
                .fix("write a name in \"quotes\", or a number"));
        }
    };
    register.find(&text).ok_or_else(|| site.blame(register.unknown(&text)))
}

/// These `entries`, standing where `written` does.
fn in_place_of<const N: usize>(written: &Node, entries: [(&str, Node); N]) -> [(String, Node); N] {
    entries.map(|(key, node)| {
        let placed = match &written.span {
            Some(span) => node.at(span),
            None => node,
        };
        (key.to_owned(), Node { key_span: written.key_span.clone(), ..placed })
    })
}

/// Refuses an encounter in which a troop or a map has given a key that it has already.
fn check_alone(encounter: Site<'_>) -> Result<()> {
    let keys: BTreeSet<&String> = encounter.node.entries().iter().map(|(key, _)| key).collect();
    if keys.len() == encounter.node.entries().len() {
        return Ok(());
    }
    let error = Error::invalid("a `troop` or a `map` says by itself who is met");
    Err(encounter.blame(error.fix("keep only `times` beside it")))
}
