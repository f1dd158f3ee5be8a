//! A bound for games in which activations are scarcer than money.
//!
//! In this easier game every boost is there already, and a unit's cost comes off the result whether or not it can be
//! paid. But costs still grow, each `max` holds, and each unit takes an activation. Whichever units are bought, it is
//! then best to give the first activations to those that make the most. The result is a concave function of the number
//! of each component, plus a concave function of each of the nested sums of those numbers in that order. Such a laminar
//! concave function is maximised by adding whichever unit gains most, until none gains anything.

use std::cmp::Reverse;

use super::economy::Economy;
use super::offers::Offers;
use crate::grid::model::Model;
use crate::grid::recipe::amount_of;
use crate::grid::simulation::BuildPlan;

/// In a level with more rounds × activations × components than this, one bound could take too long.
const MOST_STEPS: usize = 20_000;
/// The bound is worth its time where a good plan uses at least one activation in so many.
const BUSY: usize = 4;

/// A component that adds to the goal.
struct Maker {
    component: usize,
    /// The most of the goal that a unit makes in a round, and by how much that is above the next maker's.
    made: i128,
    lead: i128,
    /// The units that the easier game owns, and what the next would add if it took the very next activation.
    owned: i64,
    profit: Option<i128>,
    /// The activations that this maker and those before it have taken.
    taken: usize,
}

/// Room to work the bound out in, kept from one position to the next.
pub struct Assignment {
    /// Those that make the most come first.
    makers: Vec<Maker>,
    /// The work of all bounds so far: the makers that were weighed.
    pub steps: usize,
}

impl Assignment {
    pub fn is_worthwhile(offers: &Offers, plan: &BuildPlan) -> bool {
        let activations = offers.model.rounds * offers.model.activations;
        plan.activations() * BUSY >= activations && activations * offers.for_sale.len() <= MOST_STEPS
    }

    pub fn new(offers: &Offers) -> Self {
        let model = offers.model;
        let mut makers = Vec::new();
        for &component in &offers.for_sale {
            let recipe = &model.recipes[component];
            let made = amount_of(&recipe.most_produced, model.goal()).into();
            if made > 0 || amount_of(&recipe.grants, model.goal()) > 0 {
                makers.push(Maker { component, made, lead: made, owned: 0, profit: None, taken: 0 });
            }
        }
        makers.sort_by_key(|maker| Reverse(maker.made));
        for place in 1..makers.len() {
            makers[place - 1].lead -= makers[place].made;
        }
        Self { makers, steps: 0 }
    }

    /// The most that further purchases add to the goal, on top of what the units that are owned can make.
    pub fn most_gain(&mut self, model: &Model, at: &Economy) -> i64 {
        if self.makers.first().is_some_and(|maker| maker.made == i64::MAX.into()) {
            return i64::MAX;
        }
        for maker in &mut self.makers {
            maker.owned = at.owned()[maker.component];
            maker.profit = maker.next_profit(model, at);
            maker.taken = 0;
        }
        let mut total = 0_i128;
        while let Some((place, gain)) = self.best_unit(model, at) {
            total += gain;
            let maker = &mut self.makers[place];
            maker.owned += 1;
            maker.profit = maker.next_profit(model, at);
            for maker in &mut self.makers[place..] {
                maker.taken += 1;
            }
        }
        total.try_into().unwrap_or(i64::MAX)
    }

    /// The place of the maker whose next unit gains most, and that gain, if it is above 0.
    fn best_unit(&mut self, model: &Model, at: &Economy) -> Option<(usize, i128)> {
        self.steps += self.makers.len();
        // Units that only grant lose nothing by coming late, so they must be stopped when the activations run out.
        let activations = at.slots + (model.rounds - at.round - 1) * model.activations;
        if self.makers.last()?.taken == activations {
            return None;
        }
        let mut best = None;
        // What the unit loses by its own wait, and by putting off the units that make less.
        let mut loss = 0;
        for (place, maker) in self.makers.iter().enumerate().rev() {
            let rounds = match maker.taken.checked_sub(at.slots) {
                None => 0,
                Some(later) if model.activations == 1 => 1 + later,
                Some(later) => 1 + later / model.activations,
            };
            loss += maker.lead * rounds as i128;
            if let Some(profit) = maker.profit
                && profit - loss > best.map_or(0, |(_, gain)| gain)
            {
                best = Some((place, profit - loss));
            }
        }
        best
    }
}

impl Maker {
    fn next_profit(&self, model: &Model, at: &Economy) -> Option<i128> {
        let recipe = &model.recipes[self.component];
        let cost = amount_of(recipe.next_cost_below_max(self.owned)?, model.goal());
        let runs = (model.rounds - at.round).checked_sub(recipe.delay)?;
        Some(self.made * runs as i128 + i128::from(amount_of(&recipe.grants, model.goal()) - cost))
    }
}
