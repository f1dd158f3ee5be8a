//! The RPG Maker game that a project reads, and the versions of the project that its levels' setups call for.

use std::sync::Arc;

use super::Project;
use super::table::Sources;
use crate::load::rpg_maker::{Game, Setup, Translation};
use crate::load::toml::{Node, Site, Source};
use crate::support::cache::Cache;
use crate::support::error::Result;

/// Versions of the project that are kept for the next level with the same setup.
const KEPT_SETUPS: usize = 16;

/// A game, translated for one setup.
#[derive(Debug)]
pub struct ProjectGame {
    pub game: Arc<Game>,
    setup: Setup,
    /// The project's file as it is written, but for the spelling of the game's names.
    own: Arc<Node>,
    pub translation: Translation,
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
        let translation = game.tables(&setup, &own);
        Self { game, setup, own, translation, others: Cache::new(KEPT_SETUPS, |_| 1) }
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
