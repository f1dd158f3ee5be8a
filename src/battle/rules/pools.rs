//! How pools are spent, and how they and hit points change of themselves.

use super::{Driver, Game};
use crate::battle::event::{Cause, Event};
use crate::battle::level::{ActionId, Resource, RuleId};
use crate::battle::rulebook::{Measure, Scene};
use crate::battle::state::{Phase, UnitId};
use crate::support::error::Result;

impl<D: Driver> Game<'_, D> {
    /// What a part of a cost comes to for this unit.
    #[inline]
    fn price(&mut self, unit: UnitId, resource: Resource, amount: i64) -> Result<i64> {
        for &(pool, rule) in &self.battle.customs.cost_rates {
            if resource == Resource::Pool(pool) {
                let rate = self.book.number(rule, &self.state, Scene::of(unit))?;
                // A product that should be whole may fall just short, as 100 × 0.29 does.
                return Ok((amount as f64 * rate.max(0.0) + 1e-9) as i64);
            }
        }
        Ok(amount)
    }

    #[inline]
    pub(super) fn can_pay(&mut self, unit: UnitId, action: ActionId) -> Result<bool> {
        for &(resource, amount) in &self.battle.actions[action].cost {
            if self.state.available(unit, resource) < self.price(unit, resource, amount)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// [`can_pay`](Self::can_pay) has been asked before, and has reported any fault in a rate.
    #[inline]
    pub(super) fn pay(&mut self, unit: UnitId, action: ActionId) {
        let cost = &self.battle.actions[action].cost;
        // A rate may read a pool, so every part is priced before any is paid.
        self.prices.clear();
        for &(resource, amount) in cost {
            let price = self.price(unit, resource, amount).unwrap_or(amount);
            self.prices.push(price);
        }
        for (&(resource, _), &price) in cost.iter().zip(&self.prices) {
            match resource {
                Resource::Pool(pool) => self.state.pool_mut(unit, pool).left -= price,
                Resource::Supply(supply) => self.state.supplies[supply] -= price,
            }
        }
    }

    /// Adds as much of an amount as there is room for. It may be below 0.
    #[inline]
    pub(super) fn restore(&mut self, unit: UnitId, pool: usize, amount: i64) {
        let reserve = self.state.pool_mut(unit, pool);
        let amount = amount.clamp(-reserve.left, reserve.most - reserve.left);
        reserve.left += amount;
        self.tell(Event::Restored { unit, pool, amount });
    }

    #[inline]
    pub(super) fn has_pool(&self, unit: UnitId, pool: usize) -> bool {
        self.state.pool(unit, pool).most > 0
    }

    /// Sets the pools that every fight starts afresh.
    pub(super) fn start_pools(&mut self) -> Result<()> {
        for &(pool, rule) in &self.battle.customs.start_with {
            for unit in 0..self.state.units.len() {
                if self.has_pool(unit, pool) {
                    let amount = self.roll(rule, Measure::Amount, Scene::of(unit))?;
                    let reserve = self.state.pool_mut(unit, pool);
                    reserve.left = amount.min(reserve.most);
                }
            }
        }
        Ok(())
    }

    /// What is left of a round once the conditions have acted, from the unit `from` on.
    #[inline]
    pub(super) fn first_regeneration(&self, from: UnitId) -> Phase {
        let customs = &self.battle.customs;
        if customs.regenerate_hp.is_none() && customs.regenerate.is_empty() {
            return Phase::EndRound;
        }
        let regenerates = |&unit: &UnitId| {
            let is_awake = |rule: RuleId| !self.book.is_dormant(rule, &self.state, unit);
            customs.regenerate_hp.is_some_and(is_awake) || customs.regenerate.iter().any(|&(_, rule)| is_awake(rule))
        };
        let mut units = self.state.standing.into_iter().filter(|&unit| unit >= from);
        units.find(regenerates).map_or(Phase::EndRound, |unit| Phase::Regenerate { unit })
    }

    /// The pools come first, and then the hit points.
    pub(super) fn regenerate(&mut self, unit: UnitId) -> Result<()> {
        let customs = &self.battle.customs;
        self.tell(Event::Regenerates);
        for &(pool, rule) in &customs.regenerate {
            let amount = if self.has_pool(unit, pool) { self.roll_change(rule, unit)? } else { 0 };
            if amount != 0 {
                self.restore(unit, pool, amount);
            }
        }
        let mut change = customs.regenerate_hp.map_or(Ok(0), |rule| self.roll_change(rule, unit))?;
        if self.state.is_hero(unit) {
            change = self.battle.scaling.apply(change);
        }
        if change > 0 {
            let table = self.book.tables.certain(change);
            self.heal(unit, table, Cause::Regeneration);
        } else if change < 0 {
            let table = self.book.tables.certain(-change);
            self.hurt(unit, table, Cause::Regeneration);
        }
        if !self.end_if_decided() {
            self.state.phase = self.first_regeneration(unit + 1);
        }
        Ok(())
    }

    fn roll_change(&mut self, rule: RuleId, unit: UnitId) -> Result<i64> {
        if self.book.is_dormant(rule, &self.state, unit) {
            return Ok(0);
        }
        self.roll(rule, Measure::Change, Scene::of(unit))
    }
}
