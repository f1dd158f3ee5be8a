//! A validated grid level. Resources and components are named by their index.
//!
//! Every amount is a whole number of its resource's *parts*: tenths, say, if some amount has one decimal.

use std::sync::Arc;

use super::formula::AmountFormula;
use crate::formula::Rational;

/// The components activated in each minute, from minute 1.
pub type Schedule = Vec<Vec<usize>>;

/// The amounts of a table that are not zero, each with its resource.
pub type Amounts = Vec<(usize, i64)>;

/// The same for a cost, which may have grown past 64 bits.
pub type Price = Vec<(usize, i128)>;

/// The amounts of a table that formulas give, each with its resource. Such a resource has 1000 parts.
pub type Formulas = Vec<(usize, Arc<AmountFormula>)>;

/// The activation of one unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Purchase {
    pub minute: u32,
    pub component: usize,
}

/// An economy and the resource to make with it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Grid {
    pub resources: Vec<Resource>,
    /// In file order, which is the order in which they run.
    pub components: Vec<Component>,
    pub maximize: usize,
    pub activations_per_minute: u32,
    /// What output calls a minute.
    pub tick: String,
    /// Whether the result is all of the goal that was produced or granted, and not its stock.
    pub earned: bool,
    /// Legal purchases that the designer has, in order. No result is worse than theirs.
    pub known_play: Vec<Purchase>,
    /// Whether the optimum is wanted only to set beside a designer's own schedule, so that a long search is not.
    pub is_brief: bool,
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

/// What a boost multiplies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Boosted {
    /// All that this component produces.
    Component(usize),
    /// All that any component produces of this resource.
    Resource(usize),
}

/// The factor, from 1 up, by which each active unit of a component multiplies some production. If it has decimals, then
/// what is produced has 1000 parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Boost {
    pub target: Boosted,
    pub factor: Rational,
}

/// A type of unit. `cost`, `consumes`, `produces`, `grants` and `raises_cap` hold one amount for each resource.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Component {
    pub name: String,
    /// The cost of the first unit that is bought.
    pub cost: Vec<i64>,
    /// If costs grow, the cost of each unit in turn, from the first, for as long as that fits in 64 bits.
    pub rising_costs: Option<Arc<[Amounts]>>,
    /// The costs of the units after those. No play can buy more units than the two lists hold.
    pub dearer_costs: Arc<[Price]>,
    /// Further costs, in resources for which `cost` is 0.
    pub cost_formulas: Formulas,
    pub consumes: Vec<i64>,
    pub produces: Vec<i64>,
    /// Further products, of resources for which `produces` is 0.
    pub product_formulas: Formulas,
    pub grants: Vec<i64>,
    pub raises_cap: Vec<i64>,
    /// A component that boosts has a `max`.
    pub boosts: Vec<Boost>,
    /// Units that run from minute 1; at most `max`.
    pub start: i64,
    /// The most units, active and waiting together.
    pub max: Option<i64>,
    pub delay: u32,
    /// Components, each with the number of its units that must be active, from 1 up.
    pub requires: Vec<(usize, i64)>,
}

impl Grid {
    /// Whether no unit uses up the goal by running, or that does not count. If so, a longer horizon never makes less.
    pub(super) fn goal_never_drains(&self) -> bool {
        let goal = self.maximize;
        self.earned || self.components.iter().all(|component| component.consumes[goal] <= component.produces[goal])
    }

    /// Whether any unit consumes anything. If none does, income only changes when a unit arrives.
    pub fn has_consumers(&self) -> bool {
        self.components.iter().any(|component| component.consumes.iter().any(|&amount| amount > 0))
    }

    /// Whether the result is a stock, all amounts are fixed, boosts are whole and of single components, and nothing
    /// requires more than one unit. The bounds of `solver` hold only for such a level.
    pub(super) fn is_simple(&self) -> bool {
        let is_simple_boost =
            |boost: &Boost| matches!(boost.target, Boosted::Component(_)) && boost.factor.is_integer();
        let is_simple = |component: &Component| {
            component.cost_formulas.is_empty()
                && component.product_formulas.is_empty()
                && component.boosts.iter().all(is_simple_boost)
                && component.requires.iter().all(|&(_, units)| units == 1)
        };
        !self.earned && self.components.iter().all(is_simple)
    }

    /// What counts towards the result before the first minute.
    pub(super) fn first_score(&self) -> i64 {
        if self.earned { 0 } else { self.resources[self.maximize].start }
    }

    /// An amount of the goal that the rules allow, as a result.
    pub fn wide_result(&self, score: i128) -> i64 {
        (score / i128::from(self.resources[self.maximize].parts)) as i64
    }

    /// The least amount of the goal that gives a result.
    pub(super) fn score_for(&self, result: i64) -> i128 {
        i128::from(result) * i128::from(self.resources[self.maximize].parts)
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
    /// The largest stock. Its whole ones fit in 64 bits.
    pub fn limit(&self) -> i128 {
        i128::from(i64::MAX) * i128::from(self.parts)
    }

    /// An amount in whole ones.
    pub fn in_ones(&self, amount: i128) -> f64 {
        amount as f64 / self.parts as f64
    }

    /// An amount as a designer writes it.
    pub fn show(&self, amount: impl Into<i128>) -> String {
        let amount = amount.into();
        let parts = i128::from(self.parts);
        let whole = amount / parts;
        let thousandths = amount % parts * (1000 / parts);
        if thousandths == 0 {
            return whole.to_string();
        }
        format!("{whole}.{thousandths:03}").trim_end_matches('0').to_owned()
    }
}

impl Component {
    /// What the next unit costs after `bought` others, apart from formulas, unless that is more than any stock holds.
    pub fn listed_cost(&self, bought: i64) -> Option<Price> {
        let widen = |amounts: &Amounts| amounts.iter().map(|&(resource, amount)| (resource, amount.into())).collect();
        let Some(costs) = &self.rising_costs else { return Some(widen(&sparse(&self.cost))) };
        match costs.get(bought as usize) {
            Some(cost) => Some(widen(cost)),
            None => self.dearer_costs.get(bought as usize - costs.len()).cloned(),
        }
    }

    /// The formula for what it produces of a resource, if there is one.
    pub fn product_formula(&self, resource: usize) -> Option<&AmountFormula> {
        self.product_formulas.iter().find(|(product, _)| *product == resource).map(|(_, formula)| &**formula)
    }

    /// Whether it may produce a resource.
    pub fn makes(&self, resource: usize) -> bool {
        self.produces[resource] > 0 || self.product_formula(resource).is_some()
    }

    /// Whether it may cost a resource.
    pub fn costs(&self, resource: usize) -> bool {
        self.cost[resource] > 0 || self.cost_formulas.iter().any(|(paid, _)| *paid == resource)
    }
}

impl Boost {
    /// Whether it multiplies what a component produces of a resource.
    pub fn applies_to(&self, component: usize, resource: usize) -> bool {
        self.target == Boosted::Component(component) || self.target == Boosted::Resource(resource)
    }
}

/// A schedule's purchases, in order.
pub fn purchases_of(schedule: &[Vec<usize>]) -> impl Iterator<Item = Purchase> {
    let of_minute = |(minute, activated): (u32, &Vec<usize>)| {
        activated.clone().into_iter().map(move |component| Purchase { minute, component })
    };
    (1..).zip(schedule).flat_map(of_minute)
}

/// Those of some purchases that come before a minute.
pub(super) fn made_before(purchases: &[Purchase], minute: u32) -> &[Purchase] {
    &purchases[..purchases.partition_point(|purchase| purchase.minute < minute)]
}

/// The schedule of some purchases, with an entry for each minute of the horizon.
pub(super) fn schedule_of(purchases: &[Purchase], horizon: u32) -> Schedule {
    let mut schedule = vec![Vec::new(); horizon as usize];
    for purchase in purchases {
        schedule[purchase.minute as usize - 1].push(purchase.component);
    }
    schedule
}

/// The amounts that are not zero, from a table with one amount for each resource.
pub(super) fn sparse(table: &[i64]) -> Amounts {
    table.iter().copied().enumerate().filter(|&(_, amount)| amount != 0).collect()
}
