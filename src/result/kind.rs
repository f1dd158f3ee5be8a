//! The kinds of level, and the questions that each must answer. Every answer is a `match` with no `_`, so that a new
//! kind does not compile until it has given its own.

use std::fmt;

use super::outcome::Sense;

/// The kinds of level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// A run of enemies and medkits.
    Energy,
    /// A production grid.
    Grid,
    /// A map to cross.
    Dungeon,
}

impl Kind {
    pub(crate) const ALL: [Self; 3] = [Self::Energy, Self::Grid, Self::Dungeon];

    /// The word for it in level files and reports.
    #[must_use]
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Energy => "energy",
            Self::Grid => "grid",
            Self::Dungeon => "dungeon",
        }
    }

    /// The key of the number that the designer chooses.
    pub(crate) fn grant_key(self) -> &'static str {
        match self {
            Self::Energy => "energy",
            Self::Grid => "target",
            Self::Dungeon => "health",
        }
    }

    pub(crate) fn sense(self) -> Sense {
        match self {
            Self::Energy | Self::Dungeon => Sense::Least,
            Self::Grid => Sense::Most,
        }
    }

    /// Whether a hero plays it, and meets named things. Heroes, things, fights, a mode's percentages and `confidence`
    /// mean something only to such a level, and a hero's `hp` may be its grant.
    pub(crate) fn has_hero(self) -> bool {
        match self {
            Self::Energy | Self::Dungeon => true,
            Self::Grid => false,
        }
    }

    /// Whether it is played on a map, with a legend.
    pub(crate) fn has_map(self) -> bool {
        match self {
            Self::Dungeon => true,
            Self::Energy | Self::Grid => false,
        }
    }

    /// Whether it is played for a number of minutes, and has a result for each such horizon.
    pub(crate) fn has_horizons(self) -> bool {
        match self {
            Self::Grid => true,
            Self::Energy | Self::Dungeon => false,
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}
