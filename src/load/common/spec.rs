//! What every kind of level may hold, as it is written. The doc comments of specs are the JSON Schema's descriptions.

use indexmap::IndexMap;

use crate::load::toml::forms::{Anything, Number, OneOrMany, Pair, Whole, Word};
use crate::support::limits;

pub type Amount = Whole<0, { limits::AMOUNT }>;
pub type Grant = Whole<1, { limits::GRANT }>;
pub type Stock = Whole<0, { limits::GRANT }>;
pub type Overrides = IndexMap<String, IndexMap<String, Anything>>;
pub type Heroes = IndexMap<String, HeroSpec>;
pub type Things = IndexMap<String, ThingSpec>;
pub type Rank = Whole<1, 1_000_000>;

/// A table with a fixed set of keys.
macro_rules! table {
    ($item:item) => {
        #[derive(Debug, serde::Deserialize)]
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
                pub things: crate::load::common::spec::Things,
                /// How fights go. It is merged over the project's, key by key.
                combat: Option<crate::load::common::spec::CombatSpec>,
                /// Heroes and their stats. They are merged over the project's, key by key.
                heroes: Option<crate::load::common::spec::Heroes>,
                /// Which value of each list among a hero's stats counts, from 1; 1 by default.
                rank: Option<crate::load::common::spec::Rank>,
                /// For each mode, the keys of this level that differ in it, such as `lives = 3` or `expect`.
                modes: Option<crate::load::common::spec::Overrides>,
                /// The ranges that `calibra check` holds this level to.
                pub expect: Option<crate::load::common::spec::ExpectSpec>,
                /// What to do about each lint in this level. It wins over the project's.
                lints: Option<crate::load::common::spec::LintsSpec>,
                /// The studio's own data. calibra only copies it into JSON results.
                meta: Option<Anything>,
            }
        }
    };
}

pub(crate) use {level, table};

table! {
    /// An enemy or a medkit. It has `damage` or `heal`, not both; or else `hp` and the stats that formulas name.
    pub struct EffectSpec {
        /// The damage it does: a fixed number, or dice such as "2d6+3".
        pub damage: Option<Word>,
        /// What it heals: a fixed number, or dice such as "2d4".
        pub heal: Option<Word>,
        /// In a dungeon, the keys that beating this enemy gives: a colour, or counts such as { gold = 3 }.
        #[cfg_attr(feature = "cli", schemars(with = "Option<DropsSpec>"))]
        pub drops: Option<Anything>,
        /// The thing that it takes its other keys from. With its own name, that is the project's or the table's.
        #[cfg_attr(feature = "cli", schemars(with = "Option<Anything>"))]
        #[expect(dead_code, reason = "it is read before the thing is, and beside `hp` it may be a stat")]
        like: Option<String>,
    }
}

/// The colour of one key, or so many keys of each colour.
#[cfg(feature = "cli")]
#[derive(schemars::JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "it is only for the schema: drops are read from the tree")]
pub enum DropsSpec {
    Colour(String),
    Counts(IndexMap<String, Whole<0, { limits::KEYS }>>),
}

/// A table of ranges, with any further keys.
macro_rules! ranges {
    ($name:ident, { $($fields:tt)* }) => {
        table! {
            /// Ranges, each [lowest, highest] with both ends included.
            pub struct $name {
                /// Required divided by available.
                pub difficulty: Option<Pair<Number>>,
                /// The chance of a win with the granted energy or health, from 0 to 1.
                pub win_chance: Option<Pair<Number>>,
                /// The same for a player who does not plan.
                pub novice_chance: Option<Pair<Number>>,
                /// Things or legend keys of a dungeon. Every way to the goal must meet one of each name.
                pub must_meet: Option<OneOrMany<String>>,
                /// The least energy, health or rank, or a grid's target.
                pub required: Option<Pair<Stock>>,
                /// The granted energy, health or rank, or a grid's best output.
                pub available: Option<Pair<Stock>>,
                /// The first minute in which a grid's `target` can be met.
                pub earliest: Option<Pair<Stock>>,
                /// The rounds that a novice's battle takes on average.
                pub rounds: Option<Pair<Number>>,
                $($fields)*
            }
        }
    };
}

ranges!(RangesSpec, {});
ranges!(ExpectSpec, {
    /// For each hero, or in a battle for each party, ranges that replace these, or the level's place on the curve.
    #[serde(default)]
    pub heroes: IndexMap<String, RangesSpec>,
});

table! {
    /// Formulas, in which `a` is the one who strikes and `b` the one who is struck.
    #[expect(dead_code, reason = "formulas are read from the tree, for their places")]
    pub struct CombatSpec {
        /// Rolled once for each strike, and shared by `hit` and `damage`, such as "d20".
        roll: Option<FormulaSpec>,
        /// Whether a strike hits; by default always.
        hit: Option<FormulaSpec>,
        /// What a hit does; by default "a.damage".
        damage: Option<FormulaSpec>,
        /// The strikes in a turn; 1 by default.
        strikes: Option<FormulaSpec>,
        /// Whether the hero (a) begins against the first enemy (b); by default yes.
        first: Option<FormulaSpec>,
        /// Stats for whoever lacks them.
        defaults: Option<StatsSpec>,
        /// The order of turns in a battle; "sides" by default.
        order: Option<OrderSpec>,
        /// In a battle whose `order` is "initiative" or "commands", whoever (a) has the highest goes first.
        initiative: Option<FormulaSpec>,
        /// In a battle, how likely an enemy (a) is to aim at each target (b); by default all alike.
        threat: Option<FormulaSpec>,
        /// In a battle, stats for the actions that lack them.
        action_defaults: Option<StatsSpec>,
        /// In a battle, how many actions a fighter (a) has in a turn beyond the first.
        extra_actions: Option<FormulaSpec>,
        /// In a battle, an enemy's weights count only by how far they are above the highest less this.
        weight_window: Option<Amount>,
        /// In a battle, for each pool, what a fighter's (a) costs are multiplied by.
        cost_rates: Option<IndexMap<String, FormulaSpec>>,
        /// In a battle, for each pool, what a fighter (a) starts every fight with.
        start_with: Option<IndexMap<String, FormulaSpec>>,
        /// In a battle, for each pool, what a fighter (a) gains when a strike does it the damage `taken`.
        when_hurt: Option<IndexMap<String, FormulaSpec>>,
        /// In a battle, for `hp` and each pool, what a fighter (a) gains or loses at the end of each round.
        regenerate: Option<IndexMap<String, FormulaSpec>>,
        /// In a battle, whether a fighter (a) stops a strike by another (b), and strikes back with its `basic_attack`.
        counter: Option<FormulaSpec>,
        /// In a battle, whether a fighter (a) turns a strike on the one who makes it (b).
        reflect: Option<FormulaSpec>,
        /// In a battle, whether a fighter (a) takes a strike that is aimed at an ally (b).
        cover: Option<FormulaSpec>,
    }
}

#[derive(Clone, Copy, Debug, serde::Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum OrderSpec {
    Sides,
    Initiative,
    Commands,
}

/// These are read from the tree, since their keys are the designer's own.
pub type ThingSpec = Open<0>;
pub type StatsSpec = Open<1>;
pub type FormulaSpec = Open<2>;
pub type HeroSpec = Open<3>;

/// A value that is taken as it comes. The number tells the JSON Schema which sort it is.
#[derive(Debug, serde::Deserialize)]
#[serde(transparent)]
pub struct Open<const SORT: u8>(Anything);

/// By the lint's code.
#[derive(Debug, serde::Deserialize)]
#[serde(transparent)]
pub struct LintsSpec(pub IndexMap<String, SeveritySpec>);

#[derive(Clone, Copy, Debug, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SeveritySpec {
    Allow,
    Warn,
    Deny,
}
