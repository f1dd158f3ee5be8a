//! A validated grid level. Resources and components are named by their index.
//!
//! Every amount is a whole number of its resource's *parts*: tenths, say, if some amount has one decimal.

use std::sync::Arc;

/// The components activated in each minute, from minute 1.
pub type Schedule = Vec<Vec<usize>>;

/// The amounts of a table that are not zero, each with its resource.
pub type Amounts = Vec<(usize, i64)>;

/// An economy and the resource to make with it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Grid {
    pub resources: Vec<Resource>,
    /// In file order, which is the order in which they run.
    pub components: Vec<Component>,
    pub maximize: usize,
    pub activations_per_minute: u32,
    /// What output calls a minute.
    pub tick: String,
}

/// Something that is stocked.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Resource {
    pub name: String,
    /// The stock before the first minute. It is at most the cap that the starting units give it.
    pub start: i64,
    pub cap: Option<i64>,
    /// The parts in a whole one: 1, 10, 100 or 1000.
    pub parts: i64,
}

/// A type of unit. `cost`, `consumes`, `produces`, `grants` and `raises_cap` hold one amount for each resource.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Component {
    pub name: String,
    /// The cost of the first unit that is bought.
    pub cost: Vec<i64>,
    /// If costs grow, the cost of each unit in turn, from the first. No play can buy more units than are listed.
    pub rising_costs: Option<Arc<[Amounts]>>,
    pub consumes: Vec<i64>,
    pub produces: Vec<i64>,
    pub grants: Vec<i64>,
    pub raises_cap: Vec<i64>,
    /// The components that this one boosts, each with the factor by which one active unit multiplies its output. A
    /// component that boosts has a `max`.
    pub boosts: Vec<(usize, i64)>,
    /// Units that run from minute 1; at most `max`.
    pub start: i64,
    /// The most units, active and waiting together.
    pub max: Option<i64>,
    pub delay: u32,
    pub requires: Vec<usize>,
}

impl Grid {
    /// Whether no unit uses up the goal by running. If so, a longer horizon never makes less.
    pub(super) fn goal_never_drains(&self) -> bool {
        self.components.iter().all(|component| component.consumes[self.maximize] <= component.produces[self.maximize])
    }

    /// A stock of the goal as a result: in whole ones, rounded down.
    pub fn result(&self, stock: i64) -> i64 {
        stock / self.resources[self.maximize].parts
    }

    /// The least stock of the goal that gives a result.
    pub(super) fn stock_for(&self, result: i64) -> i64 {
        result.saturating_mul(self.resources[self.maximize].parts)
    }

    /// A number of minutes in the level's own word, such as "3 turns".
    pub fn ticks(&self, count: usize) -> String {
        if count == 1 {
            format!("1 {}", self.tick)
        } else {
            format!("{count} {}", crate::support::words::plural(&self.tick))
        }
    }
}

impl Resource {
    /// An amount as a designer writes it.
    pub fn show(&self, amount: i64) -> String {
        let whole = amount / self.parts;
        let thousandths = amount % self.parts * (1000 / self.parts);
        if thousandths == 0 {
            return whole.to_string();
        }
        format!("{whole}.{thousandths:03}").trim_end_matches('0').to_owned()
    }
}

impl Component {
    /// What the next unit costs after `bought` others, unless that is more than any stock holds.
    pub fn cost_after(&self, bought: i64) -> Option<Amounts> {
        match &self.rising_costs {
            Some(costs) => costs.get(bought as usize).cloned(),
            None => Some(sparse(&self.cost)),
        }
    }
}

/// The amounts that are not zero, from a table with one amount for each resource.
pub(super) fn sparse(table: &[i64]) -> Amounts {
    table.iter().copied().enumerate().filter(|&(_, amount)| amount != 0).collect()
}
