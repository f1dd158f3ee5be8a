//! The project file as it is written.

use indexmap::IndexMap;

use crate::load::battle::spec::{Actions, Conditions, Parties, Supplies};
use crate::load::common::spec::{CombatSpec, Heroes, LintsSpec, Things, table};
use crate::load::dungeon::spec::LegendSpec;
use crate::load::toml::forms::{Anything, Number, OneOrMany, Whole};
use crate::support::limits;

pub type Percent = Whole<0, { limits::PERCENT as i64 }>;

table! {
    /// A calibra project: where its levels are, and what they share.
    pub struct ProjectSpec {
        /// The files and folders that commands read when given no path; `["levels"]` by default.
        pub levels: Option<OneOrMany<String>>,
        /// The folder that `calibra report` writes to; "reports" by default.
        pub reports: Option<String>,
        /// The folder of a game of RPG Maker MV or MZ, such as ".". Its database is read as heroes, things, actions and
        /// conditions, and the project's own are merged over those.
        #[expect(dead_code, reason = "it is read before the project is")]
        rpg_maker: Option<String>,
        /// One or more tables of things, with the columns name, damage and heal: CSV, TSV, JSON, TOML, YAML, a workbook
        /// such as "game.xlsx#Monsters", or a folder of those.
        pub things_file: Option<OneOrMany<String>>,
        /// The header that each key is under, where that is not its own name: name = "monsterName". Two headers are the
        /// ends of a range, and `*` in "actions.*.damage" is the first item that has the rest.
        #[serde(default)]
        pub things_columns: IndexMap<String, OneOrMany<String>>,
        /// Named enemies and medkits for all levels. They override the sheet's.
        #[serde(default)]
        pub things: Things,
        /// How fights go. With it, a thing that has `hp` fights until it is dead.
        #[expect(dead_code, reason = "it is read as a level's is")]
        combat: Option<CombatSpec>,
        /// One or more tables of heroes, in the forms of `things_file`, with the columns name, hp and the stats that
        /// formulas name.
        pub heroes_file: Option<OneOrMany<String>>,
        /// The header that each key of a hero is under, where that is not its own name.
        #[serde(default)]
        pub heroes_columns: IndexMap<String, OneOrMany<String>>,
        /// Heroes and their stats. A list has a value for each `rank`.
        #[serde(default)]
        pub heroes: Heroes,
        /// Lists of heroes, by name. A battle without a `party` of its own has a result for each.
        #[serde(default)]
        pub parties: Parties,
        /// What fighters can do in battles, by name.
        #[expect(dead_code, reason = "it is read with a level's")]
        actions: Option<Actions>,
        /// What actions can inflict in battles, by name.
        #[expect(dead_code, reason = "it is read with a level's")]
        conditions: Option<Conditions>,
        /// What a party shares and spends in each battle, such as potion = 2.
        #[expect(dead_code, reason = "it is read with a level's")]
        supplies: Option<Supplies>,
        /// The win chance that a level's required energy, health or rank must secure.
        pub confidence: Option<Number>,
        /// What symbols and editor names stand for in all dungeons.
        #[serde(default)]
        pub legend: LegendSpec,
        /// Difficulty modes, by name.
        #[serde(default)]
        pub modes: IndexMap<String, ModeSpec>,
        /// What is intended from the first level to the last.
        pub curve: Option<CurveSpec>,
        /// Whether each lint warns, which is the default, is denied and so fails `calibra check`, or is allowed.
        #[expect(dead_code, reason = "it is read as a level's is")]
        lints: Option<LintsSpec>,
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
        /// The percentage of the hit points of enemies that fight, rounded up; 100 by default.
        pub hp: Option<Percent>,
        /// What is intended in this mode, from the first level to the last.
        pub curve: Option<CurveSpec>,
    }
}

table! {
    /// Points with straight lines between: a list that is spread evenly over the levels, or a table by their names.
    pub struct CurveSpec {
        /// The intended difficulty.
        #[cfg_attr(feature = "cli", schemars(with = "Option<PointsSpec>"))]
        #[expect(dead_code, reason = "it is read by its shape")]
        difficulty: Option<Anything>,
        /// The intended win chance. Energy levels follow this instead of the difficulty.
        #[cfg_attr(feature = "cli", schemars(with = "Option<PointsSpec>"))]
        #[expect(dead_code, reason = "it is read by its shape")]
        win_chance: Option<Anything>,
        /// How far from the curve a level may be; 0.1 by default.
        pub tolerance: Option<Number>,
    }
}

#[cfg(feature = "cli")]
#[derive(schemars::JsonSchema)]
#[schemars(untagged)]
#[expect(dead_code, reason = "it is only described")]
enum PointsSpec {
    Even(Vec<Number>),
    Pinned(IndexMap<String, Number>),
}
