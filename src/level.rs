//! A validated level of any kind: what loading gives, and the one place that hands it to its solver.

use std::sync::Arc;

use num_traits::ToPrimitive;

use crate::battle::level::{Battle, Sampling};
use crate::battle::outcome::SolvedBattle;
use crate::dungeon::{self, Dungeon};
use crate::energy::{self, Energy};
use crate::grid::{self, Grid};
use crate::result::outcome::Outcome;
use crate::support::budget::Budget;
use crate::support::numbers::{Fraction, fraction};

/// A level in one mode and variant.
#[derive(Clone, Debug)]
pub struct Level {
    pub puzzle: Puzzle,
    /// The `energy`, `health`, `target` or `rank`.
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
    Battle(Battle),
}

/// A solved puzzle. Only what draws one needs to know more than its [`Outcome`].
#[derive(Debug)]
pub enum Answer {
    Energy(energy::SolvedEnergy),
    Grid(grid::SolvedGrid),
    Dungeon(dungeon::SolvedDungeon),
    Battle(Box<SolvedBattle>),
}

impl Puzzle {
    pub fn has_fight(&self) -> bool {
        match self {
            Self::Energy(level) => level.fights().next().is_some(),
            Self::Grid(..) => false,
            Self::Dungeon(level) => !level.foes.enemies.is_empty(),
            Self::Battle(_) => true,
        }
    }

    /// Says how to sample it, if it is of a kind whose answer may be sampled.
    pub fn set_sampling(&mut self, sampling: Sampling) {
        match self {
            Self::Battle(level) => level.sampling = sampling,
            Self::Energy(_) | Self::Grid(..) | Self::Dungeon(_) => {}
        }
    }

    /// Spares a grid the long search for a good schedule.
    pub fn keep_brief(&mut self) {
        match self {
            Self::Grid(level, _) => level.is_brief = true,
            Self::Energy(_) | Self::Dungeon(_) | Self::Battle(_) => {}
        }
    }

    /// How many answers it has.
    pub fn results(&self) -> usize {
        match self {
            Self::Energy(_) | Self::Dungeon(_) | Self::Battle(_) => 1,
            Self::Grid(_, horizons) => horizons.len(),
        }
    }

    /// One answer, or one for each horizon.
    pub fn solve(self, budget: &Budget<'_>) -> Arc<[Answer]> {
        match self {
            Self::Energy(level) => [Answer::Energy(energy::SolvedEnergy::solve(level, budget))].into(),
            Self::Grid(level, horizons) => grid::SolvedGrid::solve(level, horizons, budget).map(Answer::Grid).collect(),
            Self::Dungeon(level) => [Answer::Dungeon(dungeon::SolvedDungeon::solve(level, budget))].into(),
            Self::Battle(level) => [Answer::Battle(Box::new(SolvedBattle::solve(level, budget)))].into(),
        }
    }
}

impl Answer {
    pub fn outcome(&self) -> &dyn Outcome {
        match self {
            Self::Energy(answer) => answer,
            Self::Grid(answer) => answer,
            Self::Dungeon(answer) => answer,
            Self::Battle(answer) => answer.as_ref(),
        }
    }
}

/// A part of a level that a finding can point at.
#[derive(Clone, Copy, Debug)]
pub enum Part {
    Name,
    Grant,
    /// What is played.
    Rules,
    /// With its key.
    Expectation(&'static str),
}

/// What a level is held to.
#[derive(Clone, Debug, Default)]
pub struct Expect {
    /// The one that tuning aims for comes first.
    pub ranges: Vec<(Measure, Interval)>,
    pub must_meet: Vec<String>,
}

impl Expect {
    pub fn holds(&self, measure: Measure) -> bool {
        self.ranges.iter().any(|(held, _)| *held == measure)
    }
}

/// A number that a level can be held to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    Difficulty,
    WinChance,
    NoviceChance,
    Required,
    Available,
    /// The first minute in which a grid's target can be met.
    Earliest,
    /// The rounds of a novice's battle, on average.
    Rounds,
}

impl Measure {
    /// Its key in `[expect]`, which for all but `earliest` is also its column.
    pub fn key(self) -> &'static str {
        match self {
            Self::Difficulty => "difficulty",
            Self::WinChance => "win_chance",
            Self::NoviceChance => "novice_chance",
            Self::Required => "required",
            Self::Available => "available",
            Self::Earliest => "earliest",
            Self::Rounds => "rounds",
        }
    }

    pub fn is_chance(self) -> bool {
        matches!(self, Self::WinChance | Self::NoviceChance)
    }
}

/// A range with both ends included.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Interval {
    pub low: Fraction,
    pub high: Fraction,
}

impl Interval {
    /// Both ends as whole numbers, for a range of minutes.
    pub fn whole_ends(&self) -> (i64, i64) {
        (self.low.to_i64().unwrap_or(i64::MAX), self.high.to_i64().unwrap_or(i64::MAX))
    }

    pub fn middle(&self) -> Fraction {
        (&self.low + &self.high) * fraction(1, 2)
    }
}
