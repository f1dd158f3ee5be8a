//! A dungeon as it is written.

use indexmap::IndexMap;
use serde::Deserialize;

use crate::limits;
use crate::load::common::spec::{Grant, level, table};
use crate::load::toml::forms::{Anything, Matrix, Pair, Shorthand, Whole, Word};

pub type Coordinate = Whole<0, { limits::CELLS as i64 }>;
pub type LegendSpec = IndexMap<String, Shorthand<SymbolSpec>>;

level! {
    /// A map to cross. calibra finds the least starting health that reaches the goal.
    DungeonSpec, "dungeon", {
        /// The starting health that the level grants.
        pub health: Option<Grant>,
        /// The map: rows of numbers, "#" and names, or a picture with one symbol for each cell.
        pub map: Option<Matrix>,
        /// A map in its own file, relative to this one: .csv, .tsv, .txt, .tmx, .tmj, .ldtk or an editor's .json.
        pub map_file: Option<String>,
        /// The one level of an LDtk project to solve. By default each gives a result.
        pub map_level: Option<String>,
        /// Whether a sheet's first row or column, where it counts up, holds labels (true) or cells (false).
        pub map_labels: Option<bool>,
        /// Whether all that stands in a cell of an editor's map acts. By default only the topmost does.
        pub map_stack: Option<bool>,
        /// How the hero walks. Matrices and sheets default to right-down; pictures and editor maps must say.
        pub moves: Option<MovesSpec>,
        /// The starting cell: [row, column], from 0.
        pub start: Option<Pair<Coordinate>>,
        /// The goal: [row, column], from 0.
        pub goal: Option<Pair<Coordinate>>,
        /// Where healing stops: a number, or "start" for the starting health. By default there is no cap.
        pub max_health: Option<Word>,
        /// What each symbol or editor name stands for: a number, a thing's name, "wall", "floor", "start", "goal",
        /// "scenery", or a table.
        #[serde(default)]
        pub legend: LegendSpec,
    }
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
    /// A symbol with one of `thing`, `damage`, `heal`, `key` and `door`.
    pub struct SymbolSpec {
        /// The name of a thing.
        pub thing: Option<String>,
        /// The damage it does: a fixed number, or dice, which count at their highest.
        pub damage: Option<Word>,
        /// What it heals: a fixed number, or dice, which count at their lowest.
        pub heal: Option<Word>,
        /// The colour of the key that is picked up here.
        pub key: Option<String>,
        /// The colour of the key that the first entry spends.
        pub door: Option<String>,
    }
}
