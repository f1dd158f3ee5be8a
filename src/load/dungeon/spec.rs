//! A dungeon as it is written.

use indexmap::IndexMap;
use serde::Deserialize;

#[cfg(feature = "cli")]
use crate::load::common::spec::DropsSpec;
use crate::load::common::spec::{Grant, StatsSpec, level, table};
use crate::load::toml::forms::{Anything, Matrix, Number, Shorthand, Whole, Word};
use crate::support::limits;

pub type Coordinate = Whole<0, { limits::CELLS as i64 }>;
pub type KeyCount = Whole<1, { limits::KEYS }>;
pub type LegendSpec = IndexMap<String, Shorthand<SymbolSpec>>;

level! {
    /// A map to cross. calibra finds the least starting health that reaches the goal.
    DungeonSpec, "dungeon", {
        /// The starting health that the level grants.
        pub health: Option<Grant>,
        /// The map: rows of numbers, "#" and names, or a picture with one symbol for each cell.
        pub map: Option<Matrix>,
        /// A map in its own file, relative to this one: .csv, .tsv, .txt, .tmx, .tmj, .ldtk, an editor's .json or .xml,
        /// or a workbook such as "maps.xlsx#Cave".
        pub map_file: Option<String>,
        /// The one level of an LDtk project to solve, or with `map_world` the one world. By default each gives a result.
        pub map_level: Option<String>,
        /// Whether an LDtk world's levels are one map, laid out as they are in the editor.
        pub map_world: Option<bool>,
        /// Several maps instead of one, from the lowest up: names of files, or tables. "up" and "down" join them.
        pub floors: Option<Vec<Shorthand<FloorSpec>>>,
        /// Whether a sheet's first row or column, where it counts up, holds labels (true) or cells (false).
        pub map_labels: Option<bool>,
        /// Whether all that stands in a cell of an editor's map acts. By default only the topmost does.
        pub map_stack: Option<bool>,
        /// Whether the offsets of layers in an editor's map count (true) or are only for looks (false).
        pub map_offsets: Option<bool>,
        /// The .tiled-project with the classes and enums of a Tiled map, relative to this file. By default it is looked for.
        pub map_project: Option<String>,
        /// How the hero walks. Matrices and sheets default to right-down; pictures and editor maps must say.
        pub moves: Option<MovesSpec>,
        /// The starting cell: [row, column], or [floor, row, column], from 0.
        #[cfg_attr(feature = "cli", schemars(length(min = 2, max = 3)))]
        pub start: Option<Vec<Coordinate>>,
        /// The goal: [row, column], or [floor, row, column], from 0. A list of such cells gives several goals.
        #[cfg_attr(feature = "cli", schemars(with = "Option<GoalSpec>"))]
        pub goal: Option<Anything>,
        /// "health" computes the most health that can be left on the goal, by a hero who starts with `health`.
        pub maximize: Option<MaximizeSpec>,
        /// With `maximize`, the health that must be left.
        pub target: Option<Grant>,
        /// A route that wins, as `calibra replay --path` takes it, or the name of a file that holds one.
        pub known_play: Option<String>,
        /// The keys in hand at the start, by colour.
        #[serde(default)]
        pub start_keys: IndexMap<String, Whole<0, { limits::KEYS }>>,
        /// The win chance that the required health must secure: by default 0.99 with a fight, and else 1, the worst dice.
        pub confidence: Option<Number>,
        /// Where healing stops: a number, or "start" for the starting health. By default there is no cap.
        pub max_health: Option<Word>,
        /// What each symbol or editor name stands for: a number, a thing's name, "wall", "floor", "start", "goal",
        /// "up", "down", "scenery", or a table.
        #[serde(default)]
        pub legend: LegendSpec,
    }
}

table! {
    /// A floor with one of `map` and `map_file`.
    pub struct FloorSpec {
        /// Rows of numbers, "#" and names, or a picture with one symbol for each cell.
        pub map: Option<Matrix>,
        /// A map in its own file, relative to this one.
        pub map_file: Option<String>,
        /// The level of an LDtk project.
        pub map_level: Option<String>,
    }
}

/// One cell, or several.
#[cfg(feature = "cli")]
#[derive(schemars::JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "it is only for the schema: goals are read from the tree")]
enum GoalSpec {
    One(#[schemars(length(min = 2, max = 3))] Vec<Coordinate>),
    Several(#[schemars(length(min = 1), inner(length(min = 2, max = 3)))] Vec<Vec<Coordinate>>),
}

/// What a dungeon can make the most of.
#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum MaximizeSpec {
    /// The health that is left on the goal, under the worst dice.
    Health,
}

/// A way of moving.
#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum HeadingSpec {
    Up,
    Down,
    Left,
    Right,
}

/// How the hero walks.
#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum MovesSpec {
    /// Only right and down.
    RightDown,
    /// Freely; each cell acts the first time that it is entered.
    FourWay,
}

table! {
    /// A symbol with one of `thing`, `damage`, `heal`, `key`, `door`, `portal`, `gain`, `one_way` and `shop`.
    pub struct SymbolSpec {
        /// The name of a thing.
        pub thing: Option<String>,
        /// The damage it does: a fixed number, or dice.
        pub damage: Option<Word>,
        /// What it heals: a fixed number, or dice.
        pub heal: Option<Word>,
        /// The colour of the key that is picked up here.
        pub key: Option<String>,
        /// The colour of the key that the first entry spends.
        pub door: Option<String>,
        /// Whether the key opens every door of its colour, and is never spent.
        pub keep: Option<bool>,
        /// How many keys are picked up, or how many the door takes; 1 by default.
        pub count: Option<KeyCount>,
        /// The keys that beating this enemy gives: a colour, or counts such as { gold = 3 }.
        #[cfg_attr(feature = "cli", schemars(with = "Option<DropsSpec>"))]
        pub drops: Option<Anything>,
        /// Cells with the same name are neighbours, on any floors.
        pub portal: Option<String>,
        /// What it adds to the hero's stats, for the rest of the level.
        pub gain: Option<StatsSpec>,
        /// Whether this cell of a portal is one at which the hero arrives, but cannot leave by it.
        pub exit_only: Option<bool>,
        /// Floor that is entered and left only by moving this way.
        pub one_way: Option<HeadingSpec>,
        /// Floor on which the hero may buy these offers, as often as they can pay.
        pub shop: Option<Vec<OfferSpec>>,
    }
}

table! {
    /// An offer with a `cost`, and one of `heal`, `gain` and `key`.
    pub struct OfferSpec {
        /// The price in each colour of key: a whole number from 1 up, or a formula such as "20 + 10 * bought".
        pub cost: IndexMap<String, Word>,
        /// What it heals: a fixed number, or dice.
        pub heal: Option<Word>,
        /// What it adds to the hero's stats, for the rest of the level.
        pub gain: Option<StatsSpec>,
        /// The colour of the keys that it gives.
        pub key: Option<String>,
        /// How many keys it gives; 1 by default.
        pub count: Option<KeyCount>,
        /// The most times that it can be bought at one shop.
        pub max: Option<Whole<0, { limits::PURCHASES as i64 }>>,
    }
}
