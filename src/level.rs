//! A validated level of any kind: what loading gives and solving takes.

use std::fmt;

use crate::dungeon::Dungeon;
use crate::energy::Energy;
use crate::fraction::{Fraction, fraction};
use crate::grid::Grid;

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

    /// `(required, available)` from `(computed, grant)`, and the other way round.
    pub(crate) fn sides<T>(self, computed: T, grant: T) -> (T, T) {
        if self == Self::Grid { (grant, computed) } else { (computed, grant) }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

/// A level in one mode and variant.
#[derive(Clone, Debug)]
pub struct Level {
    pub puzzle: Puzzle,
    /// The `energy`, `health` or `target`.
    pub grant: Option<i64>,
    pub expect: Option<Expect>,
}

/// What a solver is given.
#[derive(Clone, Debug, Hash)]
pub enum Puzzle {
    Energy(Energy),
    /// With its horizons: at least one, ascending and distinct.
    Grid(Grid, Vec<u32>),
    Dungeon(Dungeon),
}

impl Puzzle {
    pub fn kind(&self) -> Kind {
        match self {
            Self::Energy(_) => Kind::Energy,
            Self::Grid(..) => Kind::Grid,
            Self::Dungeon(_) => Kind::Dungeon,
        }
    }
}

/// The ranges that a level's numbers must lie in, the one that tuning aims for first.
pub type Expect = Vec<(Measure, Band)>;

/// A number that a level can be held to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    Difficulty,
    WinChance,
    Required,
    Available,
}

impl Measure {
    /// Its key in `[expect]`, which is also its column.
    pub fn key(self) -> &'static str {
        match self {
            Self::Difficulty => "difficulty",
            Self::WinChance => "win_chance",
            Self::Required => "required",
            Self::Available => "available",
        }
    }
}

/// A range with both ends included.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Band {
    pub low: Fraction,
    pub high: Fraction,
}

impl Band {
    pub fn middle(&self) -> Fraction {
        (&self.low + &self.high) * fraction(1, 2)
    }
}
