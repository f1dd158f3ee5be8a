//! A bound for levels with several currencies, which knows how long a chain of them takes to get going.
//!
//! Each component has a purse of its own, which gets all the stocks and all that is made, and all the activations. It
//! buys whenever it can. Nothing is capped or required, and every boost is there already. By induction on the rounds,
//! no real play ever has more units or has made more.

use super::position::Position;
use super::shop::Shop;
use crate::grid::level::Amounts;
use crate::limits::GRID_PARTS;

/// In a larger level, one bound could take too long.
const MOST_STEPS: usize = 400_000;

/// Room for the sums, kept from one position to the next.
#[derive(Default)]
pub struct Purses {
    /// For each round to come and each resource, by how much the income rises, and what is granted.
    changes: Vec<[i64; 2]>,
    buyers: Vec<Buyer>,
    /// For each buyer's costs, the resource, and how much of it must have been made to pay for its next unit.
    dues: Amounts,
    /// The rounds that buyers have been through.
    pub steps: usize,
}

struct Buyer {
    component: usize,
    owned: i64,
    /// The first round in which it buys nothing more.
    until: usize,
    dues: std::ops::Range<usize>,
}

impl Purses {
    /// With one currency the bound says nothing, since it takes nothing off the goal for what is paid in it.
    pub fn are_worthwhile(shop: &Shop) -> bool {
        !shop.has_one_currency() && shop.model.rounds * shop.model.activations * shop.wares.len() <= MOST_STEPS
    }

    /// No play from here ends with more, unless it buys a pointless unit.
    pub fn bound(&mut self, shop: &Shop, at: &Position) -> i64 {
        let (model, resources) = (shop.model, shop.model.resources());
        let left = model.rounds - at.round;
        self.open(shop, at, left);
        let Self { changes, buyers, dues, .. } = self;
        let (mut made, mut income) = ([0_i64; GRID_PARTS], [0_i64; GRID_PARTS]);
        made[..resources].copy_from_slice(at.stocks());
        for round in 0..left {
            for buyer in buyers.iter_mut() {
                let (dues, mut slots) = (&mut dues[buyer.dues.clone()], model.activations);
                while slots > 0 && round < buyer.until && dues.iter().all(|&(resource, due)| made[resource] >= due) {
                    let recipe = &model.recipes[buyer.component];
                    let changes = &mut changes[(round + recipe.delay) * resources..];
                    add(changes, 0, &recipe.most_produced, 1);
                    add(changes, 1, &recipe.grants, 1);
                    (buyer.owned, slots) = (buyer.owned + 1, slots - 1);
                    match recipe.next_cost(buyer.owned).filter(|_| recipe.max != Some(buyer.owned)) {
                        Some(cost) => {
                            dues.iter_mut().zip(cost).for_each(|(due, cost)| due.1 = due.1.saturating_add(cost.1));
                        }
                        None => buyer.until = 0,
                    }
                }
            }
            for ((made, income), [rise, grant]) in
                made.iter_mut().zip(&mut income).zip(&changes[round * resources..][..resources])
            {
                *income = income.saturating_add(*rise);
                *made = made.saturating_add(*income).saturating_add(*grant);
            }
        }
        self.steps +=
            buyers.iter().map(|buyer| left + (buyer.owned - at.owned()[buyer.component]) as usize).sum::<usize>();
        made[model.goal()]
    }

    /// Notes what the units owned will bring, and who may buy more.
    fn open(&mut self, shop: &Shop, at: &Position, left: usize) {
        let (model, resources) = (shop.model, shop.model.resources());
        self.changes.clear();
        self.changes.resize((left + 1) * resources, [0; 2]);
        for (recipe, units) in model.recipes.iter().zip(at.active()) {
            add(&mut self.changes, 0, &recipe.most_produced, units);
        }
        for (round, component) in at.waiting() {
            let changes = &mut self.changes[(round - at.round - 1) * resources..];
            add(changes, 0, &model.recipes[component].most_produced, 1);
            add(changes, 1, &model.recipes[component].grants, 1);
        }
        self.buyers.clear();
        self.dues.clear();
        for &component in shop.wares.iter().filter(|&&ware| !shop.is_pointless(at, ware)) {
            let (recipe, owned) = (&model.recipes[component], at.owned()[component]);
            let Some(cost) = recipe.next_cost(owned).filter(|_| recipe.max != Some(owned)) else { continue };
            let (until, dues) =
                ((left + 1).saturating_sub(shop.lead_times[component]), self.dues.len()..self.dues.len() + cost.len());
            self.buyers.push(Buyer { component, owned, until, dues });
            self.dues.extend(cost);
        }
    }
}

#[inline]
fn add(changes: &mut [[i64; 2]], side: usize, amounts: &Amounts, times: i64) {
    for &(resource, amount) in amounts {
        changes[resource][side] = changes[resource][side].saturating_add(amount.saturating_mul(times));
    }
}
