//! What the loaders of all kinds of level share, and what they give.

pub mod columns;
pub mod drops;
pub mod encounters;
mod expect;
pub mod known_play;
pub mod like;
pub mod profile;
pub mod record;
pub mod spec;
pub mod things;
mod values;

use std::path::PathBuf;

pub use self::expect::{chance_above_one, expect, expect_of_hero, names_to_meet};
pub use self::values::{Asked, check_total, confidence, existing_file, existing_file_and_sheet, named_path, policy};
use crate::dungeon::Dungeon;
use crate::level::{Level, Puzzle};
use crate::support::error::{Error, Result};

/// What one level's table gives.
#[derive(Debug, Default)]
pub struct Loaded {
    /// One level; or, from an LDtk project, one for each map, with the map's name.
    pub levels: Vec<(Option<String>, Result<Level>)>,
    /// The other files that were read or looked for.
    pub inputs: Vec<PathBuf>,
    pub warnings: Vec<Error>,
    pub hero: HeroRole,
    /// The names in a dungeon's maps. Each that does anything comes with the thing or legend entry that it stands for.
    /// They are listed only if this is `Some` beforehand.
    pub symbols: Option<Vec<(String, Option<String>)>>,
    /// Whether the levels are only to be looked at. If this is set beforehand, their fights get no chances.
    pub is_outline: bool,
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

    /// The maps that could be loaded.
    pub fn dungeons(&self) -> impl Iterator<Item = &Dungeon> {
        self.levels.iter().filter_map(|(_, level)| match &level.as_ref().ok()?.puzzle {
            Puzzle::Dungeon(dungeon) => Some(dungeon),
            Puzzle::Energy(_) | Puzzle::Grid(..) | Puzzle::Battle(_) => None,
        })
    }
}
