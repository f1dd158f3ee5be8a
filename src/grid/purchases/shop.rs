//! What the search of purchases knows of a level's components, and which of them are not worth buying.
//!
//! Each rule here shows that a play does no worse without a purchase. Leaving it out makes no later unit dearer.

use super::position::Position;
use crate::grid::model::Model;
use crate::grid::recipe::{Recipe, amount_of};
use crate::pruning::fired;

pub struct Shop<'a> {
    pub model: &'a Model<'a>,
    /// The components that can be bought.
    pub wares: Vec<usize>,
    /// The components whose number matters apart from the goal's income.
    pub counted: Vec<usize>,
    /// For each component, whether a unit can add to the goal without any further purchase.
    pub adds_goal: Vec<bool>,
    /// For each component, whether it grants a resource that has a cap, so that sooner may be worse.
    pub grant_may_spill: Vec<bool>,
    /// For each component, the fewest rounds that must be left for a unit to bear on the result.
    pub lead_times: Vec<usize>,
    /// For each component, whether all that its units do is produce.
    only_produces: Vec<bool>,
    /// For each resource, the most that a round's activations can take, if that is fixed and there is no cap.
    appetites: Vec<Option<i64>>,
}

impl<'a> Shop<'a> {
    /// `None` if some unit consumes.
    pub fn new(model: &'a Model<'a>) -> Option<Self> {
        if model.consumed.contains(&true) {
            return None;
        }
        let (recipes, components) = (&model.recipes, &model.grid.components);
        let wares: Vec<usize> = (0..recipes.len()).filter(|&component| recipes[component].for_sale).collect();
        let only_produces = components.iter().enumerate().map(|(index, component)| {
            let is_required = recipes.iter().any(|other| other.requires.contains(&index));
            let raises = component.raises_cap.iter().any(|&amount| amount > 0);
            !is_required && !raises && component.boosts.is_empty() && recipes[index].grants.is_empty()
        });
        let only_produces: Vec<bool> = only_produces.collect();
        let is_counted = |&component: &usize| {
            let recipe = &recipes[component];
            let is_plain = recipe.max.is_none() && recipe.rising_costs.is_none() && recipe.boosters.is_empty();
            !(is_plain && only_produces[component] && recipe.produces.iter().all(|made| made.0 == model.goal()))
        };
        let appetite = |resource: usize| {
            let mut paid = wares.iter().map(|&ware| &components[ware]).filter(|ware| ware.cost[resource] > 0);
            let most =
                paid.try_fold(0, |most, ware| ware.rising_costs.is_none().then(|| ware.cost[resource].max(most)))?;
            most.checked_mul(model.activations as i64).filter(|_| model.caps[resource].is_none())
        };
        let adds_goal = components.iter().map(|it| {
            !it.boosts.is_empty()
                || [&it.produces, &it.grants, &it.raises_cap].iter().any(|table| table[model.goal()] > 0)
        });
        let adds_goal: Vec<bool> = adds_goal.collect();
        let lead_times = lead_times(model, &wares, &adds_goal, &only_produces);
        let appetites = (0..model.resources()).map(appetite).collect();
        let may_spill = |recipe: &Recipe| recipe.grants.iter().any(|&(resource, _)| model.caps[resource].is_some());
        Some(Self {
            model,
            grant_may_spill: recipes.iter().map(may_spill).collect(),
            counted: wares.iter().copied().filter(is_counted).collect(),
            wares,
            adds_goal,
            lead_times,
            only_produces,
            appetites,
        })
    }

    /// Whether the goal is all that anything costs.
    pub fn has_one_currency(&self) -> bool {
        self.wares.iter().flat_map(|&ware| &self.model.recipes[ware].cost).all(|cost| cost.0 == self.model.goal())
    }

    /// Whether no unit of a component that is bought from here on can help.
    #[inline]
    pub fn is_pointless(&self, at: &Position, component: usize) -> bool {
        let (model, recipe) = (self.model, &self.model.recipes[component]);
        let left = (model.rounds - at.round) as i64;
        let is_needless = |&(resource, made): &(usize, i64)| {
            if resource == model.goal() {
                // It never repays its cost, so without it the stock is never lower. A cap could cut that saving off.
                let cost = recipe.next_cost(at.owned()[component]).map_or(i64::MAX, |cost| amount_of(cost, resource));
                return model.caps[resource].is_none() && made.saturating_mul(left - recipe.delay as i64) <= cost;
            }
            // The stock and the income already pay for the dearest activations in the first round and in the last,
            // and so in all between.
            let (stock, income) = (i128::from(at.stocks()[resource]), i128::from(at.income()[resource]));
            let lasts = |most: i128| stock >= most && stock + income * i128::from(left - 1) >= most * i128::from(left);
            self.appetites[resource].is_some_and(|most| lasts(most.into()))
        };
        if (left as usize) < self.lead_times[component] {
            fired("purchases: the unit is too late");
            return true;
        }
        if !self.only_produces[component] || !recipe.most_produced.iter().all(is_needless) {
            return false;
        }
        if amount_of(&recipe.produces, model.goal()) > 0 {
            fired("purchases: the unit cannot repay its cost");
        } else {
            fired("purchases: enough of its product comes in");
        }
        true
    }
}

/// A unit that does not add to the goal helps only by a later purchase, which must itself be in time. One that only
/// produces helps only with a purchase that costs what it makes. These are shortest paths, by Bellman and Ford.
fn lead_times(model: &Model, wares: &[usize], adds_goal: &[bool], only_produces: &[bool]) -> Vec<usize> {
    let mut times = vec![usize::MAX; adds_goal.len()];
    for &ware in wares.iter().cycle().take(wares.len().pow(2)) {
        let recipe = &model.recipes[ware];
        let is_helped = |&&other: &&usize| {
            !only_produces[ware] || recipe.produces.iter().any(|made| model.grid.components[other].cost[made.0] > 0)
        };
        let next =
            if adds_goal[ware] { Some(0) } else { wares.iter().filter(is_helped).map(|&other| times[other]).min() };
        times[ware] = next.unwrap_or(usize::MAX).saturating_add(recipe.delay + 1);
    }
    times
}
