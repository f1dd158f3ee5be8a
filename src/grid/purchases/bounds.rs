//! What a position can make at most, in a time that does not grow with the horizon. Each bound plays an easier game: nothing is capped, nothing is required, and every
//! boost is there already.

use super::payback::Payback;
use super::position::Position;
use super::shop::Shop;
use crate::grid::recipe::amount_of;

pub struct Bounds<'a> {
    shop: &'a Shop<'a>,
    /// By the number of rounds left: the most that one activation adds to the goal, and that all later rounds' do.
    gains: Vec<(i64, i64)>,
    /// For each component, the most of the goal that a unit makes in a round.
    yields: Vec<i64>,
    pub payback: Option<Payback>,
}

impl<'a> Bounds<'a> {
    pub fn new(shop: &'a Shop<'a>) -> Self {
        let (model, goal) = (shop.model, shop.model.goal());
        let yields: Vec<i64> = model.recipes.iter().map(|recipe| amount_of(&recipe.most_produced, goal)).collect();
        let mut later = 0_i64;
        let gains = (0..=model.rounds).map(|left| {
            let in_time = shop.wares.iter().filter(|&&ware| model.recipes[ware].delay < left);
            let gain = in_time.map(|&ware| {
                let (runs, component) = (left - model.recipes[ware].delay, &model.grid.components[ware]);
                let gain =
                    i128::from(yields[ware]) * runs as i128 + i128::from(component.grants[goal] - component.cost[goal]);
                if yields[ware] == i64::MAX { i64::MAX } else { gain.try_into().unwrap_or(i64::MAX) }
            });
            let (gain, before) = (gain.fold(0, i64::max), later);
            later = later.saturating_add(gain.saturating_mul(model.activations as i64));
            (gain, before)
        });
        Self { shop, gains: gains.collect(), yields, payback: None }
    }

    /// No play from here ends with more.
    #[inline]
    pub fn of(&self, at: &Position) -> i64 {
        let by_payback = self.payback.as_ref().map_or(i64::MAX, |payback| payback.bound(self.shop.model, at));
        self.by_activations(at).min(by_payback)
    }

    /// Every activation buys the unit that adds most to the goal, at its first cost, whether or not that can be paid.
    #[inline]
    pub fn by_activations(&self, at: &Position) -> i64 {
        let (model, goal) = (self.shop.model, self.shop.model.goal());
        let (left, grants) =
            (model.rounds - at.round, at.waiting().map(|unit| model.grid.components[unit.1].grants[goal]));
        let incomes = at.owned().iter().zip(&self.yields).map(|(&units, &made)| units.saturating_mul(made));
        let made = incomes.fold(0, i64::saturating_add).saturating_mul(left as i64);
        let (gain, later) = self.gains[left];
        grants.chain([made, gain.saturating_mul(at.slots as i64), later]).fold(at.stocks()[goal], i64::saturating_add)
    }
}
