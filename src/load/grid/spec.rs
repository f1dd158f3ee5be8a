//! A grid as it is written.

use indexmap::IndexMap;

use crate::load::common::spec::{Amount, Stock, level, table};
use crate::load::toml::forms::{Anything, Number, OneOrMany, Whole};
use crate::support::limits;

/// An amount of a resource. It is read from the tree, since a double cannot hold all its digits.
#[derive(Debug, serde::Deserialize)]
#[serde(transparent)]
pub struct Quantity<const MAX: i64 = { limits::QUANTITY }>(Anything);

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
        /// What output calls a step of the game; "minute" by default.
        pub tick: Option<String>,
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
        /// What activating one unit costs, by resource.
        #[serde(default)]
        pub cost: IndexMap<String, Quantity>,
        /// The factor by which each unit bought raises the next one's cost, which is then rounded up; 1 or more.
        pub cost_growth: Option<Number>,
        /// What each unit uses up every minute, by resource.
        #[serde(default)]
        pub consumes: IndexMap<String, Quantity>,
        /// What each unit makes every minute, by resource.
        #[serde(default)]
        pub produces: IndexMap<String, Quantity>,
        /// What a bought unit adds once, as it becomes active, by resource.
        #[serde(default)]
        pub grants: IndexMap<String, Quantity>,
        /// What each active unit adds to a cap, by resource.
        #[serde(default)]
        pub raises_cap: IndexMap<String, Quantity>,
        /// The factor by which each active unit multiplies what a component produces, by component. It needs a `max`.
        #[serde(default)]
        pub boosts: IndexMap<String, Whole<1, { limits::AMOUNT }>>,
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
