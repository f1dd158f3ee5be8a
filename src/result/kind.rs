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
    /// A party against groups of enemies, with choices.
    Battle,
}

impl Kind {
    pub(crate) const ALL: [Self; 4] = [Self::Energy, Self::Grid, Self::Dungeon, Self::Battle];

    /// The word for it in level files and reports.
    #[must_use]
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Energy => "energy",
            Self::Grid => "grid",
            Self::Dungeon => "dungeon",
            Self::Battle => "battle",
        }
    }

    /// The key of the number that the designer chooses.
    pub(crate) fn grant_key(self) -> &'static str {
        match self {
            Self::Energy => "energy",
            Self::Grid => "target",
            Self::Dungeon => "health",
            Self::Battle => "rank",
        }
    }

    pub(crate) fn sense(self) -> Sense {
        match self {
            Self::Energy | Self::Dungeon | Self::Battle => Sense::Least,
            Self::Grid => Sense::Most,
        }
    }

    /// Whether a hero plays it, and meets named things. Heroes, things, fights, a mode's percentages and `confidence`
    /// mean something only to such a level.
    pub(crate) fn has_hero(self) -> bool {
        match self {
            Self::Energy | Self::Dungeon | Self::Battle => true,
            Self::Grid => false,
        }
    }

    /// Whether a hero's `hp` may be its grant.
    pub(crate) fn may_grant_hp(self) -> bool {
        match self {
            Self::Energy | Self::Dungeon => true,
            Self::Grid | Self::Battle => false,
        }
    }

    /// Whether several heroes play it together, round by round.
    pub(crate) fn has_party(self) -> bool {
        match self {
            Self::Battle => true,
            Self::Energy | Self::Grid | Self::Dungeon => false,
        }
    }

    /// Whether its win chance is its answer. It then may have no grant, and no curve of difficulties holds it.
    pub(crate) fn is_judged_by_chance(self) -> bool {
        match self {
            Self::Battle => true,
            Self::Energy | Self::Grid | Self::Dungeon => false,
        }
    }

    /// Whether it is played on a map, with a legend.
    pub(crate) fn has_map(self) -> bool {
        match self {
            Self::Dungeon => true,
            Self::Energy | Self::Grid | Self::Battle => false,
        }
    }

    /// Whether it is played for a number of minutes, and has a result for each such horizon.
    pub(crate) fn has_horizons(self) -> bool {
        match self {
            Self::Grid => true,
            Self::Energy | Self::Dungeon | Self::Battle => false,
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}
