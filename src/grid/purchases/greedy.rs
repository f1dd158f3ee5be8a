//! First plans, from the rules of thumb that players of idle games use.
//!
//! In half a second, the `upgraded` games of the benchmark end with four to thirteen times as much for starting from them.

use super::economy::Economy;
use super::offers::Offers;
use crate::grid::model::Model;
use crate::grid::recipe::amount_of;
use crate::grid::rules::Overflow;
use crate::grid::simulation::BuildPlan;
use crate::support::budget::Deadline;

/// A plan is cut short after this much work, in positions.
const WORK: usize = 200_000;

/// Which unit to buy next.
#[derive(Clone, Copy)]
pub enum GreedyRule {
    /// The one with the least cost for its income.
    QuickestPayback,
    /// The same, counting the time to save up for it, and the activation that it uses.
    SoonestRepaid,
}

impl GreedyRule {
    /// The rounds that it takes to repay a unit which has this `cost`, and adds `gain` to this `income`.
    fn repayment_time(self, model: &Model, cost: f64, income: f64, gain: f64) -> f64 {
        match self {
            Self::QuickestPayback => cost / gain,
            Self::SoonestRepaid => cost.max(income / model.activations as f64) * (1.0 / gain + 1.0 / income.max(1.0)),
        }
    }
}

struct Purchase {
    component: usize,
    round: usize,
    repayment_time: f64,
    after: Economy,
}

/// Buys by a rule while some unit raises the goal's final stock. `None` if time runs out.
pub fn greedy(offers: &Offers, rule: GreedyRule, deadline: Deadline) -> Result<Option<BuildPlan>, Overflow> {
    let mut at = Economy::new(offers.model)?;
    let mut plan = BuildPlan::new(offers.model);
    let mut work = 0;
    while work < WORK {
        work += at.work() * offers.for_sale.len();
        if deadline.has_passed() {
            return Ok(None);
        }
        let Some(purchase) = next_purchase(offers, rule, &at)? else { break };
        plan.round_mut(purchase.round)[purchase.component] += 1;
        at = purchase.after;
    }
    Ok(Some(plan))
}

/// Of the purchases that raise the goal's final stock, the one that the rule prefers.
fn next_purchase(offers: &Offers, rule: GreedyRule, at: &Economy) -> Result<Option<Purchase>, Overflow> {
    let model = offers.model;
    let goal = model.goal();
    let end_without = at.idle_ending(model)?;
    let income = end_without.income()[goal];
    let mut best: Option<Purchase> = None;
    for &component in &offers.for_sale {
        let mut after = at.clone();
        let Some(round) = after.buy(model, component)? else { continue };
        let end_with = after.idle_ending(model)?;
        if end_with.stocks()[goal] <= end_without.stocks()[goal] {
            continue;
        }
        let cost = model.recipes[component].next_cost(at.owned()[component]).map_or(0, |cost| amount_of(cost, goal));
        let gain = end_with.income()[goal] - income;
        let repayment_time = rule.repayment_time(model, cost as f64, income as f64, gain as f64);
        if best.as_ref().is_none_or(|best| repayment_time < best.repayment_time) {
            best = Some(Purchase { component, round, repayment_time, after });
        }
    }
    Ok(best)
}
