//! What the loader of any kind gives.

use std::path::PathBuf;

use crate::error::{Error, Result};
use crate::level::Level;

/// What one level's table gives.
#[derive(Debug, Default)]
pub struct Loaded {
    /// One level; or, from an LDtk project, one for each map, with the map's name.
    pub levels: Vec<(Option<String>, Result<Level>)>,
    /// The other files that were read or looked for.
    pub inputs: Vec<PathBuf>,
    pub warnings: Vec<Error>,
    pub hero: HeroRole,
    /// If this is there, a dungeon lists in it the names in its maps, each with what it is called if it does anything.
    pub symbols: Option<Vec<(String, Option<String>)>>,
}

/// What the hero is to a level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum HeroRole {
    /// Its result is the same for all heroes.
    #[default]
    None,
    /// The hero fights, and the level's grant serves all heroes.
    Fights,
    /// The hero's `hp` is the grant.
    Grants,
}

impl Loaded {
    /// The error, if that is all there is.
    pub fn error(&self) -> Option<&Error> {
        if let [(None, Err(error))] = &self.levels[..] { Some(error) } else { None }
    }
}
