//! First plans, from the rules of thumb that players of idle games use.

use std::time::Instant;

use super::position::Position;
use super::shop::Shop;
use crate::grid::game::Plan;
use crate::grid::recipe::amount_of;
use crate::grid::rules::Overflow;

/// A plan is cut short after so much work, in positions.
const WORK: usize = 200_000;

/// Which unit to buy next.
#[derive(Clone, Copy)]
pub enum Rule {
    /// The one with the least cost for its income.
    QuickestPayback,
    /// The same, counting the time to save up for it, and the activation that it uses.
    SoonestRepaid,
}

/// Buys by a rule while some unit raises the goal's final stock. `None` if time runs out.
pub fn greedy(shop: &Shop, rule: Rule, deadline: Instant) -> Result<Option<Plan>, Overflow> {
    let (model, goal) = (shop.model, shop.model.goal());
    let (mut at, mut plan) = (Position::new(model)?, Plan::new(model));
    let mut work = 0;
    while work < WORK {
        work += at.work() * shop.wares.len();
        if Instant::now() >= deadline {
            return Ok(None);
        }
        let before = ending(shop, &at)?;
        let mut best: Option<(f64, Position, usize, usize)> = None;
        for &ware in &shop.wares {
            let mut next = at.clone();
            let Some(round) = next.buy(model, ware)? else { continue };
            let after = ending(shop, &next)?;
            let cost = model.recipes[ware].next_cost(at.owned()[ware]).map_or(0, |cost| amount_of(cost, goal)) as f64;
            let (income, gain) = (before.income()[goal] as f64, (after.income()[goal] - before.income()[goal]) as f64);
            let time = match rule {
                Rule::QuickestPayback => cost / gain,
                Rule::SoonestRepaid => {
                    cost.max(income / model.activations as f64) * (1.0 / gain + 1.0 / income.max(1.0))
                }
            };
            if after.stocks()[goal] > before.stocks()[goal] && best.as_ref().is_none_or(|best| time < best.0) {
                best = Some((time, next, round, ware));
            }
        }
        let Some((_, next, round, ware)) = best else { break };
        plan.round_mut(round)[ware] += 1;
        at = next;
    }
    Ok(Some(plan))
}

fn ending(shop: &Shop, at: &Position) -> Result<Position, Overflow> {
    let mut end = at.clone();
    end.wait_until(shop.model, shop.model.rounds)?;
    Ok(end)
}
