//! A game as a project uses it: its tables for any setup, and its part in each level.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::database::{Database, Troop, Usable};
use super::encounters::{Expander, Met, enemies_of, starting_party};
use super::events::{CommonEvent, common_events};
use super::files::{Record, Table, game_folder};
use super::merge::merged;
use super::names::Names;
use super::plugins;
use super::setup::Setup;
use super::translate::{is_reserved, translate};
use super::translation::{Gap, Subject, Translation, Unreadable};
use crate::load::common::named_path;
use crate::load::toml::{Node, Site, Source, Value};
use crate::support::error::Result;
use crate::support::words::quote;

#[derive(Debug)]
pub struct Game {
    pub database: Database,
    pub names: Names,
    /// It holds `data` and `js`.
    folder: PathBuf,
    plugins: OnceLock<Result<Vec<String>>>,
    common_events: OnceLock<Result<Table<CommonEvent>>>,
}

/// A game's tables for one setup, under the keys of its project's file.
#[derive(Debug)]
pub struct Tables {
    pub root: Node,
    pub(super) gaps: Vec<Gap>,
    /// The formulas for which the setup gives no other.
    pub(super) unreadable: Vec<Unreadable>,
    pub(super) left_out: Vec<LeftOut>,
}

/// An action that is taken from a hero, since its formula cannot be read.
#[derive(Debug)]
pub struct LeftOut {
    pub hero: String,
    pub action: String,
    /// The rank from which the hero would have it.
    pub rank: usize,
}

impl Game {
    /// Reads the game in the folder that the project's file names at `site`.
    pub fn read(site: Site<'_>, read: &mut dyn FnMut(&Path) -> Result<Source>) -> Result<Self> {
        let name: String = site.read()?;
        let Some(folder) = game_folder(&named_path(site, &name)) else {
            let cause = format!("the folder {} holds no game of RPG Maker MV or MZ", quote(&name));
            return Err(site.error(cause).fix("name the folder that holds data/System.json, or www/data/System.json"));
        };
        let database = Database::read(&folder.join("data"), site.source, read)?;
        let names = Names::new(&database, is_reserved);
        Ok(Self { database, names, folder, plugins: OnceLock::new(), common_events: OnceLock::new() })
    }

    pub(super) fn data(&self) -> PathBuf {
        self.folder.join("data")
    }

    /// The names of the plugins that change battles.
    pub(super) fn plugins(&self) -> &Result<Vec<String>> {
        self.plugins.get_or_init(|| plugins::changing_battles(&self.folder))
    }

    /// `None` if they cannot be read.
    pub(super) fn common_events(&self) -> Option<&Table<CommonEvent>> {
        self.common_events.get_or_init(|| common_events(&self.data())).as_ref().ok()
    }

    /// Its tables for this `setup`, with the project's `own` keys over them.
    pub fn tables(&self, setup: &Setup, own: &Node) -> Tables {
        let Translation { mut tables, gaps, mut unreadable } = translate(&self.database, &self.names, &setup.equipment);
        unreadable.retain(|it| !setup.overrides.contains(&(self.name_of(it.subject), it.key.to_owned())));
        let scripted: Vec<String> = unreadable.iter().map(|it| self.name_of(it.subject)).collect();
        let items = setup.stock.iter().map(|&id| self.names.items.of(id));
        let stock: Vec<String> = items.filter(|item| tables.entry_of("actions", item).is_some()).collect();

        let mut left_out = Vec::new();
        for (name, hero) in tables.get_mut("heroes").map_or(&mut [][..], Node::entries_mut) {
            for (action, rank) in change_actions(hero, &stock, &scripted) {
                left_out.push(LeftOut { hero: name.clone(), action, rank });
            }
        }
        if let Value::Table(entries) = &mut tables.value {
            let none = |item: &Record<Usable>| (self.names.items.of(item.id), Node::from(0).at(&item.span));
            entries.push(("supplies".to_owned(), Node::table(self.database.items.iter().map(none))));
        }
        Tables { root: merged(tables.at(&self.database.system.span), own), gaps, unreadable, left_out }
    }

    /// The actions that a hero may well be without: the items, and all whose formulas cannot be read.
    pub fn optional_actions(&self, tables: &Tables) -> impl Iterator<Item = String> {
        let scripted = tables.unreadable.iter().map(|it| self.name_of(it.subject));
        self.names.items.keys().map(String::from).chain(scripted)
    }

    /// The starting `party` and the enemies of the `troops`, which levels read and which are in no table.
    pub fn line_ups(&self) -> [(&'static str, Node); 2] {
        let enemies = |id| enemies_of(&self.database, id).into_iter().map(|id| Node::from(self.names.enemies.of(id)));
        let troop = |troop: &Record<Troop>| {
            (self.names.troops.of(troop.id), enemies(troop.id).collect::<Node>().at(&troop.span))
        };
        let troops = Node::table(self.database.troops.iter().map(troop));
        [("party", self.starting_party().at(&self.database.system.span)), ("troops", troops)]
    }

    fn starting_party(&self) -> Node {
        starting_party(&self.database).into_iter().map(|id| Node::from(self.names.actors.of(id))).collect()
    }

    pub(super) fn name_of(&self, subject: Subject) -> String {
        match subject {
            Subject::Actor(id) => self.names.actors.of(id),
            Subject::Enemy(id) => self.names.enemies.of(id),
            Subject::Skill(id) => self.names.skills.of(id),
            Subject::Item(id) => self.names.items.of(id),
            Subject::State(id) => self.names.states.of(id),
        }
    }

    /// Turns the troops and maps of a `level`, which stands in `source`, into fights.
    pub fn expand_encounters(&self, level: &mut Node, source: &Source) -> Result<Met> {
        let data = self.data();
        let mut expander =
            Expander { database: &self.database, names: &self.names, data: &data, source, met: Met::default() };
        if let Some(encounters) = level.get_mut("encounters") {
            expander.expand(encounters)?;
        }
        Ok(expander.met)
    }

    /// The starting party, as the `party` of a `level` that has none.
    pub fn party_for(&self, level: Site<'_>) -> Result<Node> {
        let party = self.starting_party();
        let kind = level.get("kind");
        if party.items().is_empty() {
            let example = self.names.actors.keys().next().unwrap_or("#1");
            let error = kind.error("the game's starting party has no actor");
            return Err(error.fix(format!("say who fights here: party = [\"{example}\"]")));
        }
        Ok(party.at(&kind.node.span.clone().unwrap_or_default()))
    }
}

/// Adds the items in `stock` to a hero's actions, and takes away those that are `scripted`. It gives each that it took,
/// with the rank at which it is learned.
fn change_actions(hero: &mut Node, stock: &[String], scripted: &[String]) -> Vec<(String, usize)> {
    let Some(Node { value: Value::List(actions), .. }) = hero.get_mut("actions") else { return Vec::new() };
    actions.extend(stock.iter().map(|item| Node::from(item.as_str())));
    let is_scripted = |action: &mut Node| scripted.iter().any(|name| action.text() == Some(name));
    let taken: Vec<String> = actions.extract_if(.., is_scripted).filter_map(|it| it.text().map(String::from)).collect();
    let rank = |action: &str| match hero.entry_of("learns", action).map(|rank| &rank.value) {
        Some(&Value::Integer(rank)) => rank as usize,
        _ => 1,
    };
    let ranked = taken.iter().map(|action| (action.clone(), rank(action))).collect();
    if let Some(Node { value: Value::Table(learns), .. }) = hero.get_mut("learns") {
        learns.retain(|(action, _)| !taken.contains(action));
    }
    ranked
}
