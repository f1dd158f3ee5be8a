//! A bound for levels with several currencies, which knows how long a chain of them takes to get going.
//!
//! In this easier game, components do not compete. Each has its own copy of the stocks, of all that is made and of the
//! activations, and buys a unit whenever it can. Nothing is capped or required, and every boost is there already. By
//! induction on the rounds, no real play ever has more units or has made more.
//!
//! It pays on long build orders with a second currency, where it about halves the gap that is left after a second.

use std::ops::Range;

use super::economy::Economy;
use super::offers::Offers;
use crate::grid::level::Amounts;
use crate::grid::model::Model;
use crate::grid::recipe::Recipe;
use crate::support::limits::GRID_PARTS;

/// In a level with more rounds × activations × components than this, one bound could take too long.
const MOST_STEPS: usize = 400_000;

/// Room to work the bound out in, kept from one position to the next.
#[derive(Default)]
pub struct NoCompetition {
    /// What arrives, for each round to come and each resource.
    arrivals: Vec<Arrival>,
    buyers: Vec<Buyer>,
    /// For each resource that a buyer pays in, how much of it must have been made to pay for its next unit.
    dues: Amounts,
    /// The work of all bounds so far: the rounds that buyers have been through, and the units that they bought.
    pub steps: usize,
}

/// What the units that arrive in a round add to one resource.
#[derive(Clone, Copy, Default)]
struct Arrival {
    income: i64,
    grant: i64,
}

/// A component that may buy more units.
struct Buyer {
    component: usize,
    owned: i64,
    /// The first round in which it buys nothing more.
    until: usize,
    /// Where its dues are among those of all buyers.
    dues: Range<usize>,
}

impl NoCompetition {
    /// With one currency the bound says nothing, since it takes nothing off the goal for what is paid in it.
    pub fn is_worthwhile(offers: &Offers) -> bool {
        let steps = offers.model.rounds * offers.model.activations * offers.for_sale.len();
        !offers.has_one_currency() && steps <= MOST_STEPS
    }

    /// No play from here ends with more, unless it buys a pointless unit.
    pub fn bound(&mut self, offers: &Offers, at: &Economy) -> i64 {
        let model = offers.model;
        let resources = model.resources();
        let left = model.rounds - at.round;
        self.note_owned_units(model, at, left);
        self.find_buyers(offers, at, left);
        let mut made = [0_i64; GRID_PARTS];
        let mut income = [0_i64; GRID_PARTS];
        made[..resources].copy_from_slice(at.stocks());
        for round in 0..left {
            for buyer in &mut self.buyers {
                buyer.buy(model, round, &made, &mut self.dues, &mut self.arrivals);
            }
            let arrivals = &self.arrivals[round * resources..][..resources];
            for ((made, income), arrival) in made.iter_mut().zip(&mut income).zip(arrivals) {
                *income = income.saturating_add(arrival.income);
                *made = made.saturating_add(*income).saturating_add(arrival.grant);
            }
        }
        for buyer in &self.buyers {
            self.steps += left + (buyer.owned - at.owned()[buyer.component]) as usize;
        }
        made[model.goal()]
    }

    /// Starts the arrivals afresh, with what the active and the waiting units will bring.
    fn note_owned_units(&mut self, model: &Model, at: &Economy, left: usize) {
        self.arrivals.clear();
        self.arrivals.resize((left + 1) * model.resources(), Arrival::default());
        for (recipe, units) in model.recipes.iter().zip(at.active()) {
            add_income(&mut self.arrivals, recipe, units);
        }
        for (round, component) in at.waiting() {
            add_new_unit(&mut self.arrivals[(round - at.round - 1) * model.resources()..], &model.recipes[component]);
        }
    }

    fn find_buyers(&mut self, offers: &Offers, at: &Economy, left: usize) {
        self.buyers.clear();
        self.dues.clear();
        for &component in offers.for_sale.iter().filter(|&&component| !offers.is_pointless(at, component)) {
            let owned = at.owned()[component];
            let Some(cost) = offers.model.recipes[component].next_cost_below_max(owned) else { continue };
            let until = (left + 1).saturating_sub(offers.lead_times[component]);
            let dues = self.dues.len()..self.dues.len() + cost.len();
            self.buyers.push(Buyer { component, owned, until, dues });
            self.dues.extend(cost);
        }
    }
}

impl Buyer {
    /// Buys as many units in a round as what has been `made` so far pays for.
    #[inline]
    fn buy(
        &mut self,
        model: &Model,
        round: usize,
        made: &[i64; GRID_PARTS],
        dues: &mut Amounts,
        arrivals: &mut [Arrival],
    ) {
        let dues = &mut dues[self.dues.clone()];
        for _slot in 0..model.activations {
            if round >= self.until || dues.iter().any(|&(resource, due)| made[resource] < due) {
                return;
            }
            let recipe = &model.recipes[self.component];
            add_new_unit(&mut arrivals[(round + recipe.delay) * model.resources()..], recipe);
            self.owned += 1;
            let Some(cost) = recipe.next_cost_below_max(self.owned) else {
                self.until = 0;
                return;
            };
            for ((_, due), &(_, amount)) in dues.iter_mut().zip(cost) {
                *due = due.saturating_add(amount);
            }
        }
    }
}

/// Adds the income of some units to a round's arrivals.
#[inline]
fn add_income(arrivals: &mut [Arrival], recipe: &Recipe, units: i64) {
    for &(resource, amount) in &recipe.most_produced {
        arrivals[resource].income = arrivals[resource].income.saturating_add(amount.saturating_mul(units));
    }
}

/// Adds the income and the grants of one unit to a round's arrivals.
#[inline]
fn add_new_unit(arrivals: &mut [Arrival], recipe: &Recipe) {
    add_income(arrivals, recipe, 1);
    for &(resource, amount) in &recipe.grants {
        arrivals[resource].grant = arrivals[resource].grant.saturating_add(amount);
    }
}
