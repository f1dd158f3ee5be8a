//! What a position can make at most, worked out in a time that does not grow with the horizon.
//!
//! Each bound plays an easier game, in which nothing is capped and nothing is required.

use super::economy::Economy;
use super::offers::Offers;
use super::payback::Payback;
use crate::grid::model::Model;
use crate::grid::recipe::amount_of;

/// The bounds that every new position gets.
pub struct QuickBounds<'a> {
    model: &'a Model<'a>,
    /// What activations can add to the goal, for each number of rounds left.
    gains: Vec<Gain>,
    /// For each component, the most of the goal that a unit makes in a round.
    yields: Vec<i64>,
    pub payback: Option<Payback>,
}

/// The most that activations add to the goal.
#[derive(Clone, Copy)]
struct Gain {
    /// From one activation in this round.
    each: i64,
    /// From all the activations of later rounds.
    later: i64,
}

impl<'a> QuickBounds<'a> {
    pub fn new(offers: &Offers<'a>) -> Self {
        let model = offers.model;
        let yields: Vec<i64> = model.recipes.iter().map(|it| amount_of(&it.most_produced, model.goal())).collect();
        let mut gains = Vec::with_capacity(model.rounds + 1);
        let mut later = 0_i64;
        for left in 0..=model.rounds {
            let profits = offers.for_sale.iter().map(|&component| profit(model, component, yields[component], left));
            let each = profits.fold(0, i64::max);
            gains.push(Gain { each, later });
            later = later.saturating_add(each.saturating_mul(model.activations as i64));
        }
        Self { model, gains, yields, payback: None }
    }

    /// No play from here ends with more.
    #[inline]
    pub fn of(&self, at: &Economy) -> i64 {
        let by_payback = self.payback.as_ref().map_or(i64::MAX, |payback| payback.bound(self.model, at));
        self.by_activations(at).min(by_payback)
    }

    /// Every activation buys the unit that adds most to the goal, at its first cost, whether or not that can be paid.
    /// Every boost is there already.
    #[inline]
    pub fn by_activations(&self, at: &Economy) -> i64 {
        let Gain { each, later } = self.gains[self.model.rounds - at.round];
        self.without_purchases(at).saturating_add(each.saturating_mul(at.slots as i64)).saturating_add(later)
    }

    /// The most that the goal's stock comes to with the units that are owned, if every boost is there already.
    #[inline]
    pub fn without_purchases(&self, at: &Economy) -> i64 {
        let goal = self.model.goal();
        let left = self.model.rounds - at.round;
        let mut bound = at.stocks()[goal];
        for (_, component) in at.waiting() {
            bound = bound.saturating_add(self.model.grid.components[component].grants[goal]);
        }
        let incomes = at.owned().iter().zip(&self.yields).map(|(&units, &made)| units.saturating_mul(made));
        let income = incomes.fold(0, i64::saturating_add);
        bound.saturating_add(income.saturating_mul(left as i64))
    }
}

/// What a unit that is bought with `left` rounds to play adds to the goal, if each run makes `made`.
fn profit(model: &Model, index: usize, made: i64, left: usize) -> i64 {
    let runs = left.saturating_sub(model.recipes[index].delay);
    if runs == 0 {
        return 0;
    }
    if made == i64::MAX {
        return i64::MAX;
    }
    let component = &model.grid.components[index];
    let once = component.grants[model.goal()] - component.cost[model.goal()];
    (i128::from(made) * runs as i128 + i128::from(once)).try_into().unwrap_or(i64::MAX)
}
