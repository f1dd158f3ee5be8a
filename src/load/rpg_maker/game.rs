//! A game as a project uses it: its tables for any setup, and its part in each level.

use std::path::{Path, PathBuf};

use super::database::Database;
use super::encounters::{Expander, Met, starting_party};
use super::files::game_folder;
use super::merge::merged;
use super::names::Names;
use super::setup::Setup;
use super::translate::{is_reserved, translate};
use super::translation::{Subject, Translation, Unreadable};
use crate::load::common::named_path;
use crate::load::toml::{Node, Site, Source, Value};
use crate::support::error::Result;
use crate::support::words::quote;

#[derive(Debug)]
pub struct Game {
    pub database: Database,
    pub names: Names,
    /// It holds `data` and `js`.
    pub(super) folder: PathBuf,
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
        Ok(Self { names: Names::new(&database, is_reserved), database, folder })
    }

    /// Its tables for this `setup`, with the project's `own` keys over them. Only the formulas that the setup gives
    /// nothing for are left among the unreadable ones.
    pub fn tables(&self, setup: &Setup, own: &Node) -> Translation {
        let mut translation = translate(&self.database, &self.names, &setup.equipment);
        let is_given = |it: &Unreadable| setup.overrides.contains(&(self.name_of(it.subject), it.key.to_owned()));
        translation.unreadable.retain(|unreadable| !is_given(unreadable));
        let left_out: Vec<String> = translation.unreadable.iter().map(|it| self.name_of(it.subject)).collect();
        let items = setup.stock.iter().map(|&id| self.names.items.of(id));
        let stock: Vec<String> = items.filter(|item| translation.tables.entry_of("actions", item).is_some()).collect();

        let Value::Table(tables) = &mut translation.tables.value else { return translation };
        for (_, heroes) in tables.iter_mut().filter(|(key, _)| key == "heroes") {
            for (_, hero) in heroes.entries_mut() {
                for (_, actions) in hero.entries_mut().iter_mut().filter(|(key, _)| key == "actions") {
                    change_actions(actions, &stock, &left_out);
                }
            }
        }
        let supplies =
            self.database.items.iter().map(|item| (self.names.items.of(item.id), Node::from(0).at(&item.span)));
        tables.push(("supplies".to_owned(), Node::table(supplies)));
        translation.tables = merged(translation.tables.at(&self.database.system.span), own);
        translation
    }

    pub(super) fn name_of(&self, subject: Subject) -> String {
        match subject {
            Subject::Game => self.database.system.game_title.clone(),
            Subject::Actor(id) => self.names.actors.of(id),
            Subject::Enemy(id) => self.names.enemies.of(id),
            Subject::Skill(id) => self.names.skills.of(id),
            Subject::Item(id) => self.names.items.of(id),
            Subject::State(id) => self.names.states.of(id),
        }
    }

    /// Turns the troops and maps of a `level`, which stands in `source`, into fights.
    pub fn expand_encounters(&self, level: &mut Node, source: &Source) -> Result<Met> {
        let data = self.folder.join("data");
        let mut expander =
            Expander { database: &self.database, names: &self.names, data: &data, source, met: Met::default() };
        for (_, encounters) in level.entries_mut().iter_mut().filter(|(key, _)| key == "encounters") {
            expander.expand(encounters)?;
        }
        Ok(expander.met)
    }

    /// The starting party, as the `party` of a `level` that has none.
    pub fn party_for(&self, level: Site<'_>) -> Result<Node> {
        let party = starting_party(&self.database);
        let kind = level.get("kind");
        if party.is_empty() {
            let example = self.names.actors.keys().next().unwrap_or("#1");
            let error = kind.error("the game's starting party has no actor");
            return Err(error.fix(format!("say who fights here: party = [\"{example}\"]")));
        }
        let names: Node = party.into_iter().map(|id| Node::from(self.names.actors.of(id))).collect();
        Ok(names.at(&kind.node.span.clone().unwrap_or_default()))
    }
}

/// Adds the items in `stock` to a hero's `actions`, and takes away all that is `left_out`.
fn change_actions(actions: &mut Node, stock: &[String], left_out: &[String]) {
    match &mut actions.value {
        Value::List(names) => {
            names.extend(stock.iter().map(|item| Node::from(item.as_str())));
            names.retain(|name| !left_out.iter().any(|gone| name.text() == Some(gone)));
        }
        Value::Table(entries) => {
            entries.extend(stock.iter().map(|item| (item.clone(), Node::from(1))));
            entries.retain(|(name, _)| !left_out.contains(name));
        }
        _ => {}
    }
}
