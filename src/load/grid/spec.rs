//! A grid as it is written.

use indexmap::IndexMap;

use crate::load::common::spec::{Amount, Stock, level, table};
use crate::load::toml::forms::{Anything, Number, OneOrMany, Whole};
use crate::support::limits;

/// An amount of a resource. It is read from the tree, since a double cannot hold all its digits.
#[derive(Debug, serde::Deserialize)]
#[serde(transparent)]
pub struct Quantity<const MAX: i64 = { limits::QUANTITY }>(Anything);

/// An amount, or a formula that gives one.
#[derive(Debug, serde::Deserialize)]
#[serde(transparent)]
pub struct QuantityOrFormula(Anything);

/// The factor of a boost, which is read from the tree too.
#[derive(Debug, serde::Deserialize)]
#[serde(transparent)]
pub struct Factor(Anything);

/// A name, a list of names, or a table of numbers by name.
#[derive(Debug, serde::Deserialize)]
#[serde(transparent)]
pub struct Requirements(Anything);

level! {
    /// A production grid. calibra finds the schedule that makes the most of one resource.
    GridSpec, "grid", {
        /// The minutes to play: a number, or a list for one result each.
        pub horizon: Option<OneOrMany<Whole<1, { limits::IDLE_HORIZON as i64 }>>>,
        /// The resource whose stock after the last minute counts.
        pub maximize: String,
        /// Whether all of it that was produced or granted counts instead, even if it was spent or lost to a cap.
        pub earned: Option<bool>,
        /// How much of it the player must make.
        pub target: Option<Stock>,
        /// How many units can be activated each minute; 1 by default.
        pub activations_per_minute: Option<Whole<0, { limits::ACTIVATIONS as i64 }>>,
        /// What output calls a step of the game; "minute" by default.
        pub tick: Option<String>,
        /// A schedule as `replay --schedule` takes it, or the name of a file that holds one. No result is worse.
        pub known_play: Option<String>,
        /// Starting stocks and caps. By default a resource starts at 0 and has no cap.
        #[serde(default)]
        pub resources: IndexMap<String, ResourceSpec>,
        /// The types of unit, in the order in which they run.
        #[serde(default)]
        pub component: Vec<ComponentSpec>,
    }
}

table! {
    /// A resource's stock.
    #[expect(dead_code, reason = "amounts are read from the tree")]
    pub struct ResourceSpec {
        /// The stock before the first minute; 0 by default.
        pub start: Option<Quantity>,
        /// The most that can be stocked.
        pub cap: Option<Quantity<{ limits::GRANT }>>,
    }
}

table! {
    /// A type of unit. A unit that can pay what it consumes always runs.
    #[expect(dead_code, reason = "amounts are read from the tree")]
    pub struct ComponentSpec {
        /// Its name, unique within the level.
        pub name: String,
        /// What activating one unit costs, by resource: a number, or a formula of `bought` and units.NAME.
        #[serde(default)]
        pub cost: IndexMap<String, QuantityOrFormula>,
        /// The factor by which each unit bought raises the next one's cost, which is then rounded up; 1 or more.
        pub cost_growth: Option<Number>,
        /// What each unit uses up every minute, by resource.
        #[serde(default)]
        pub consumes: IndexMap<String, Quantity>,
        /// What each unit makes every minute, by resource: a number, or a formula of units.NAME.
        #[serde(default)]
        pub produces: IndexMap<String, QuantityOrFormula>,
        /// What a bought unit adds once, as it becomes active, by resource.
        #[serde(default)]
        pub grants: IndexMap<String, Quantity>,
        /// What each active unit adds to a cap, by resource.
        #[serde(default)]
        pub raises_cap: IndexMap<String, Quantity>,
        /// The factor by which each active unit multiplies what a component produces, or all that is produced of a resource. It needs a `max`.
        #[serde(default)]
        pub boosts: IndexMap<String, Factor>,
        /// How many units run from the first minute; 0 by default.
        pub start: Option<Amount>,
        /// The most units, active and waiting together.
        pub max: Option<Amount>,
        /// Extra minutes before a new unit first runs; 0 by default.
        pub delay: Option<Whole<0, { limits::IDLE_HORIZON as i64 }>>,
        /// Components that must have an active unit before this one can be activated, or so many: { farm = 25 }.
        pub requires: Option<Requirements>,
    }
}
