//! The RPG Maker game that a project reads, and the versions of the project that its levels' setups call for.

use std::borrow::Cow;
use std::sync::Arc;

use super::Project;
use super::table::Sources;
use crate::load::combat::BattleNames;
use crate::load::rpg_maker::{EQUIPMENT, Game, Setup, Tables};
use crate::load::toml::{Key, Node, Site, Source};
use crate::support::cache::Cache;
use crate::support::error::Result;
use crate::support::words::column_key;

/// Versions of the project that are kept for the next level with the same setup.
const KEPT_SETUPS: usize = 16;

/// A game, translated for one setup.
#[derive(Debug)]
pub struct ProjectGame {
    pub game: Arc<Game>,
    setup: Setup,
    /// The project's file as it is written, but for the spelling of the game's names.
    own: Arc<Node>,
    pub tables: Tables,
    others: Cache<Setup, Arc<Project>>,
}

impl ProjectGame {
    /// Reads the game that the project's file at `site` names, if it names one.
    pub fn read(site: Site<'_>, sources: &mut Sources) -> Result<Option<Self>> {
        let Some(folder) = site.find("rpg_maker") else { return Ok(None) };
        let game = Game::read(folder, &mut |path| sources.read(path, None))?;
        let mut own = site.node.clone();
        game.names.respell(&mut own, site.source)?;
        let setup = Setup::default().with(Site { node: &own, ..site }, &game.names)?;
        Ok(Some(Self::new(Arc::new(game), setup, Arc::new(own))))
    }

    fn new(game: Arc<Game>, setup: Setup, own: Arc<Node>) -> Self {
        let tables = game.tables(&setup, &own);
        Self { game, setup, own, tables, others: Cache::new(KEPT_SETUPS, |_| 1) }
    }

    /// Adds the names that mean something in the engine, even where no formula or hero of this game has them.
    pub fn add_names(&self, names: &mut BattleNames) {
        let defaults = |table| {
            let entries = self.tables.root.descend(&["combat", table]).map_or(&[][..], Node::entries);
            entries.iter().map(|(key, _)| column_key(key))
        };
        names.stats.extend(defaults("defaults").chain([EQUIPMENT.to_owned()]));
        names.action_stats.extend(defaults("action_defaults"));
        names.optional_actions.extend(self.game.optional_actions(&self.tables));
        names.teachable_actions.extend(self.game.names.skills.keys().map(String::from));
    }

    /// The project's file, with the game's as its annexes.
    pub fn source(&self) -> &Source {
        &self.game.database.source
    }
}

impl Project {
    pub fn game(&self) -> Option<&Game> {
        self.game.as_ref().map(|game| &*game.game)
    }

    pub(in crate::load) fn game_and_tables(&self) -> Option<(&Game, &Tables)> {
        self.game.as_ref().map(|game| (&*game.game, &game.tables))
    }

    /// `key` with the names that its game's tables have: `things.#3.hp` is `things.Bat.hp`.
    pub(in crate::load) fn respelt<'a>(&self, key: &'a Key) -> Cow<'a, Key> {
        self.game().map_or(Cow::Borrowed(key), |game| Cow::Owned(game.names.respelt(key)))
    }

    /// The project with the equipment, the items and the formulas that the `level` gives its game.
    pub(in crate::load) fn set_up_for(self: &Arc<Self>, level: Site<'_>) -> Result<Arc<Self>> {
        let Some(base) = &self.game else { return Ok(self.clone()) };
        let setup = base.setup.with(level, &base.game.names)?;
        if setup == base.setup {
            return Ok(self.clone());
        }
        base.others.get_or_make(setup.clone(), || {
            let game = ProjectGame::new(base.game.clone(), setup, base.own.clone());
            let project = self.disk.enter(|| Self::of_game(game, Sources::new(self.sources.clone())))?;
            Ok(Arc::new(project.sharing_fights(self)))
        })
    }
}
