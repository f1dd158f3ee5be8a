//! Level and project files as they are written. The doc comments here are the JSON Schema's descriptions.

mod forms;
#[cfg(feature = "cli")]
pub mod schema;

use indexmap::IndexMap;
use serde::Deserialize;

pub use self::forms::{Anything, Matrix, Number, OneOrMany, Pair, Shorthand, Whole, Word};
use crate::limits;

pub type Amount = Whole<0, { limits::AMOUNT }>;
pub type Grant = Whole<1, { limits::GRANT }>;
pub type Stock = Whole<0, { limits::GRANT }>;
pub type Percent = Whole<0, { limits::PERCENT as i64 }>;
pub type Coordinate = Whole<0, { limits::CELLS as i64 }>;
pub type Things = IndexMap<String, ThingSpec>;
pub type LegendSpec = IndexMap<String, Shorthand<SymbolSpec>>;

/// A table with a fixed set of keys.
macro_rules! table {
    ($item:item) => {
        #[derive(Debug, Deserialize)]
        #[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
        #[serde(deny_unknown_fields)]
        $item
    };
}

/// A kind of level: its own keys, and those that every level has. Serde's `flatten` would lose their places.
macro_rules! level {
    ($(#[$doc:meta])* $name:ident, $kind:literal, { $($fields:tt)* }) => {
        table! {
            $(#[$doc])*
            #[expect(dead_code, reason = "the keys that choose and vary a level are read before it is")]
            pub struct $name {
                /// Which kind of level this is.
                #[cfg_attr(feature = "cli", schemars(with = "String", extend("const" = $kind)))]
                kind: Anything,
                /// What reports call the level. By default the file's name, with `#1`, `#2`… in a file of many.
                name: Option<String>,
                $($fields)*
                /// Named enemies and medkits. They add to the project's, and override them.
                #[serde(default)]
                pub things: Things,
                /// For each mode, the keys of this level that differ in it, such as `lives = 3` or `expect`.
                modes: Option<IndexMap<String, IndexMap<String, Anything>>>,
                /// The ranges that `calibra check` holds this level to.
                pub expect: Option<ExpectSpec>,
                /// The studio's own data, which calibra ignores.
                meta: Option<Anything>,
            }
        }
    };
}

level! {
    /// A run of enemies and medkits. calibra finds the least starting energy that survives the worst dice.
    EnergySpec, "energy", {
        /// How many lives the hero has.
        pub lives: Whole<1, { limits::LIVES }>,
        /// The starting energy that the level grants.
        pub energy: Option<Grant>,
        /// What the hero meets, in order: `-6` is an enemy that rolls a d6, `4` a medkit, a name a thing.
        pub encounters: Vec<Shorthand<EncounterSpec>>,
    }
}

level! {
    /// A production grid. calibra finds the schedule that makes the most of one resource.
    GridSpec, "grid", {
        /// The minutes to play: a number, or a list for one result each.
        pub horizon: Option<OneOrMany<Whole<1, { limits::HORIZON as i64 }>>>,
        /// The resource whose stock after the last minute counts.
        pub maximize: String,
        /// How much of it the player must make.
        pub target: Option<Stock>,
        /// How many units can be activated each minute; 1 by default.
        pub activations_per_minute: Option<Whole<0, { limits::ACTIVATIONS as i64 }>>,
        /// Starting stocks and caps. By default a resource starts at 0 and has no cap.
        #[serde(default)]
        pub resources: IndexMap<String, ResourceSpec>,
        /// The types of unit, in the order in which they run.
        #[serde(default)]
        pub component: Vec<ComponentSpec>,
    }
}

level! {
    /// A map to cross. calibra finds the least starting health that reaches the goal.
    DungeonSpec, "dungeon", {
        /// The starting health that the level grants.
        pub health: Option<Grant>,
        /// The map: rows of numbers, "#" and names, or a picture with one symbol for each cell.
        pub map: Option<Matrix>,
        /// A map in its own file, relative to this one: .csv, .tsv, .txt, .tmx, .tmj or .ldtk.
        pub map_file: Option<String>,
        /// The one level of an LDtk project to solve. By default each gives a result.
        pub map_level: Option<String>,
        /// Whether a sheet's first row or column, where it counts up, holds labels (true) or cells (false).
        pub map_labels: Option<bool>,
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
    /// An enemy or a medkit. It has `damage` or `heal`, not both.
    pub struct ThingSpec {
        /// The damage it does: a fixed number, or dice such as "2d6+3".
        pub damage: Option<Word>,
        /// What it heals: a fixed number, or dice such as "2d4".
        pub heal: Option<Word>,
    }
}

table! {
    /// An encounter with one of `thing`, `damage` and `heal`.
    pub struct EncounterSpec {
        /// The name of a thing.
        pub thing: Option<String>,
        /// The damage it does: a fixed number, or dice such as "2d6+3".
        pub damage: Option<Word>,
        /// What it heals: a fixed number, or dice such as "2d4".
        pub heal: Option<Word>,
        /// How many times in a row it is met; 1 by default.
        pub times: Option<Whole<0, { limits::ENCOUNTERS as i64 }>>,
    }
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

table! {
    /// A resource's stock.
    pub struct ResourceSpec {
        /// The stock before the first minute; 0 by default.
        pub start: Option<Amount>,
        /// The most that can be stocked.
        pub cap: Option<Stock>,
    }
}

table! {
    /// A type of unit. A unit that can pay what it consumes always runs.
    pub struct ComponentSpec {
        /// Its name, unique within the level.
        pub name: String,
        /// What activating one unit costs, by resource.
        #[serde(default)]
        pub cost: IndexMap<String, Amount>,
        /// What each unit uses up every minute, by resource.
        #[serde(default)]
        pub consumes: IndexMap<String, Amount>,
        /// What each unit makes every minute, by resource.
        #[serde(default)]
        pub produces: IndexMap<String, Amount>,
        /// How many units run from the first minute; 0 by default.
        pub start: Option<Amount>,
        /// The most units, active and waiting together.
        pub max: Option<Amount>,
        /// Extra minutes before a new unit first runs; 0 by default.
        pub delay: Option<Whole<0, { limits::HORIZON as i64 }>>,
        /// Components that must have an active unit before this one can be activated.
        pub requires: Option<OneOrMany<String>>,
    }
}

table! {
    /// Ranges, each [lowest, highest] with both ends included.
    pub struct ExpectSpec {
        /// Required divided by available.
        pub difficulty: Option<Pair<Number>>,
        /// The chance of a win with the granted energy, from 0 to 1.
        pub win_chance: Option<Pair<Number>>,
        /// The least energy or health, or a grid's target.
        pub required: Option<Pair<Stock>>,
        /// The granted energy or health, or a grid's best output.
        pub available: Option<Pair<Stock>>,
    }
}

table! {
    /// A calibra project: where its levels are, and what they share.
    pub struct ProjectSpec {
        /// The files and folders that commands read when given no path; `["levels"]` by default.
        pub levels: Option<OneOrMany<String>>,
        /// The folder that `calibra report` writes to; "reports" by default.
        pub reports: Option<String>,
        /// A sheet of things, with the columns name, damage and heal.
        pub things_file: Option<String>,
        /// Named enemies and medkits for all levels. They override the sheet's.
        #[serde(default)]
        pub things: Things,
        /// What symbols and editor names stand for in all dungeons.
        #[serde(default)]
        pub legend: LegendSpec,
        /// Difficulty modes, by name.
        #[serde(default)]
        pub modes: IndexMap<String, ModeSpec>,
        /// What is intended from the first level to the last.
        pub curve: Option<CurveSpec>,
        /// The studio's own data, which calibra ignores.
        #[expect(dead_code, reason = "it is only allowed")]
        meta: Option<Anything>,
    }
}

table! {
    /// Percentages, applied to each fixed amount and to each roll's total.
    pub struct ModeSpec {
        /// The percentage of damage, rounded up; 100 by default.
        pub damage: Option<Percent>,
        /// The percentage of healing, rounded down; 100 by default.
        pub heal: Option<Percent>,
    }
}

table! {
    /// Points spread evenly over the project's levels, with straight lines between.
    pub struct CurveSpec {
        /// The intended difficulty.
        pub difficulty: Option<Vec<Number>>,
        /// The intended win chance. Energy levels follow this instead of the difficulty.
        pub win_chance: Option<Vec<Number>>,
        /// How far from the curve a level may be; 0.1 by default.
        pub tolerance: Option<Number>,
    }
}
