//! What the search of purchases knows of a level's components, and which of them are not worth buying.
//!
//! Each rule here shows that a play does no worse without a purchase. Leaving it out makes no later unit dearer.

use super::economy::Economy;
use crate::grid::model::Model;
use crate::grid::recipe::{Recipe, amount_of};
use crate::support::pruning::fired;

/// The components of a level in which nothing is consumed.
pub struct Offers<'a> {
    pub model: &'a Model<'a>,
    /// The components that can be bought.
    pub for_sale: Vec<usize>,
    /// The components for sale whose number matters for more than the goal's income.
    pub counted: Vec<usize>,
    /// For each component, whether a unit can add to the goal without any further purchase.
    pub adds_goal: Vec<bool>,
    /// For each component, whether it grants a resource that has a cap, so that sooner may be worse.
    pub grant_may_spill: Vec<bool>,
    /// For each component, the fewest rounds that must be left for a unit to bear on the result.
    pub lead_times: Vec<usize>,
    /// For each component, whether all that its units do is produce.
    only_produces: Vec<bool>,
    /// For each resource, the most that a round's activations can spend, if that is fixed and there is no cap.
    most_spent: Vec<Option<i64>>,
}

impl<'a> Offers<'a> {
    /// `None` if some unit consumes.
    pub fn new(model: &'a Model<'a>) -> Option<Self> {
        if model.consumed.contains(&true) {
            return None;
        }
        let components = 0..model.recipes.len();
        let for_sale: Vec<usize> = components.clone().filter(|&component| model.recipes[component].for_sale).collect();
        let only_produces: Vec<bool> = components.clone().map(|component| only_produces(model, component)).collect();
        let adds_goal: Vec<bool> = components.map(|component| adds_goal(model, component)).collect();
        let is_counted = |&component: &usize| !only_produces[component] || !is_plain_goal_maker(model, component);
        let may_spill = |recipe: &Recipe| recipe.grants.iter().any(|&(resource, _)| model.caps[resource].is_some());
        Some(Self {
            model,
            counted: for_sale.iter().copied().filter(is_counted).collect(),
            grant_may_spill: model.recipes.iter().map(may_spill).collect(),
            lead_times: lead_times(model, &for_sale, &adds_goal, &only_produces),
            most_spent: (0..model.resources()).map(|resource| most_spent(model, &for_sale, resource)).collect(),
            for_sale,
            adds_goal,
            only_produces,
        })
    }

    /// Whether the goal is all that anything costs.
    pub fn has_one_currency(&self) -> bool {
        let mut costs = self.for_sale.iter().flat_map(|&component| &self.model.recipes[component].cost);
        costs.all(|&(resource, _)| resource == self.model.goal())
    }

    /// Whether no unit of a component that is bought from here on can help.
    #[inline]
    pub fn is_pointless(&self, at: &Economy, component: usize) -> bool {
        let goal = self.model.goal();
        let recipe = &self.model.recipes[component];
        if self.model.rounds - at.round < self.lead_times[component] {
            fired("purchases: the unit is too late");
            return true;
        }
        let is_needless = |&(resource, made): &(usize, i64)| {
            if resource == goal { self.cannot_repay(at, component, made) } else { self.has_enough(at, resource) }
        };
        if !self.only_produces[component] || !recipe.most_produced.iter().all(is_needless) {
            return false;
        }
        if amount_of(&recipe.produces, goal) > 0 {
            fired("purchases: the unit cannot repay its cost");
        } else {
            fired("purchases: enough of its product comes in");
        }
        true
    }

    /// Whether a unit that makes `made` of the goal in each round will never have made more than it cost. Without
    /// it the stock is then never lower, unless a cap cuts that saving off.
    #[inline]
    fn cannot_repay(&self, at: &Economy, component: usize, made: i64) -> bool {
        let goal = self.model.goal();
        let recipe = &self.model.recipes[component];
        let runs = (self.model.rounds - at.round) as i64 - recipe.delay as i64;
        let cost = recipe.next_cost(at.owned()[component]).map_or(i64::MAX, |cost| amount_of(cost, goal));
        self.model.caps[goal].is_none() && made.saturating_mul(runs) <= cost
    }

    /// Whether a resource's stock and income already pay for the dearest activations in every round. If they do in the
    /// first round and in the last, they do in all between.
    #[inline]
    fn has_enough(&self, at: &Economy, resource: usize) -> bool {
        let Some(most) = self.most_spent[resource].map(i128::from) else { return false };
        let left = (self.model.rounds - at.round) as i128;
        let stock = i128::from(at.stocks()[resource]);
        let income = i128::from(at.income()[resource]);
        stock >= most && stock + income * (left - 1) >= most * left
    }
}

/// Whether a component grants nothing, boosts nothing, raises no cap and is not required.
fn only_produces(model: &Model, index: usize) -> bool {
    let component = &model.grid.components[index];
    let is_required = model.recipes.iter().any(|other| other.requires.contains(&index));
    let raises_cap = component.raises_cap.iter().any(|&amount| amount > 0);
    !is_required && !raises_cap && component.boosts.is_empty() && model.recipes[index].grants.is_empty()
}

fn adds_goal(model: &Model, index: usize) -> bool {
    let component = &model.grid.components[index];
    let goal = model.goal();
    !component.boosts.is_empty()
        || component.produces[goal] > 0
        || component.grants[goal] > 0
        || component.raises_cap[goal] > 0
}

/// Whether a component produces only the goal, and each further unit costs and makes the same as the last.
fn is_plain_goal_maker(model: &Model, index: usize) -> bool {
    let recipe = &model.recipes[index];
    let is_plain = recipe.max.is_none() && recipe.rising_costs.is_none() && recipe.boosters.is_empty();
    is_plain && recipe.produces.iter().all(|&(resource, _)| resource == model.goal())
}

/// The most of a resource that a round's activations can spend. `None` if it has a cap, or a cost in it grows.
fn most_spent(model: &Model, for_sale: &[usize], resource: usize) -> Option<i64> {
    if model.caps[resource].is_some() {
        return None;
    }
    let mut dearest = 0;
    for &index in for_sale {
        let component = &model.grid.components[index];
        if component.cost[resource] > 0 && component.rising_costs.is_some() {
            return None;
        }
        dearest = dearest.max(component.cost[resource]);
    }
    dearest.checked_mul(model.activations as i64)
}

/// For each component, the fewest rounds in which a unit can bear on the result.
///
/// A unit that does not add to the goal helps only by a later purchase, which must itself be in time. One that only
/// produces helps only with a purchase that costs what it makes. These are shortest paths, by Bellman and Ford.
fn lead_times(model: &Model, for_sale: &[usize], adds_goal: &[bool], only_produces: &[bool]) -> Vec<usize> {
    let helps = |helper: usize, other: usize| {
        let cost = &model.grid.components[other].cost;
        !only_produces[helper] || model.recipes[helper].produces.iter().any(|&(resource, _)| cost[resource] > 0)
    };
    let mut times = vec![usize::MAX; adds_goal.len()];
    for _sweep in 0..for_sale.len() {
        for &component in for_sale {
            let after_arrival = if adds_goal[component] {
                0
            } else {
                let helped = for_sale.iter().filter(|&&other| helps(component, other));
                helped.map(|&other| times[other]).min().unwrap_or(usize::MAX)
            };
            times[component] = after_arrival.saturating_add(model.recipes[component].delay + 1);
        }
    }
    times
}
