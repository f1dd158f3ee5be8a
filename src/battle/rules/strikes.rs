//! Using an action: its cost, its targets, each strike, and the actions that follow it.

use super::{Driver, Game, Harm};
use crate::battle::event::{Cause, Event};
use crate::battle::level::{Action, ActionId, ConditionId, RuleId, Target};
use crate::battle::rulebook::{Landing, Measure, Scene, TableId};
use crate::battle::set::Set;
use crate::battle::state::{Move, Phase, UnitId, Use};
use crate::support::error::Result;
use crate::support::limits;

/// What a strike has been rolled to do after its damage and healing.
#[derive(Clone, Copy)]
pub(super) enum AfterEffect {
    /// The condition ends if the strike takes any hit points.
    EndOnDamage(ConditionId),
    Restore {
        pool: usize,
        amount: i64,
    },
    Cure(ConditionId),
    Inflict {
        condition: ConditionId,
        count: Option<i64>,
    },
    Resist(ConditionId),
    /// It is added to a pool even if the strike fells its target.
    Gain {
        unit: UnitId,
        pool: usize,
        amount: i64,
    },
}

impl<D: Driver> Game<'_, D> {
    /// Pays for an action and begins it. The state's phase already says what comes after it.
    #[inline]
    pub(super) fn begin_use(&mut self, chosen: Move, is_forced: bool) {
        self.pay(chosen.user, chosen.action);
        self.tell(Event::Uses(chosen));
        let action = &self.battle.actions[chosen.action];
        let targets = if is_forced { Set::of(chosen.target) } else { self.targets_of_part(chosen, action) };
        self.go_to_next_strike(Use { chosen, part: 0, targets, target: 0, strikes_left: 0, is_forced });
    }

    #[inline]
    fn action_of_part(&self, using: &Use) -> ActionId {
        let first = using.chosen.action;
        if using.part == 0 { first } else { self.battle.actions[first].then[using.part - 1] }
    }

    /// For `random_enemy` it is the user, who stands for the one volley whose strikes find their own targets.
    #[inline]
    fn targets_of_part(&self, chosen: Move, part: &Action) -> Set {
        let first = &self.battle.actions[chosen.action];
        let foes = self.state.foes_of(chosen.user);
        match part.target {
            _ if !part.target.can_follow(first.target) => Set::EMPTY,
            Target::Fallen if chosen.target == chosen.user => Set::EMPTY,
            Target::Fallen | Target::AnyAlly => Set::of(chosen.target),
            Target::Enemy | Target::Ally if self.state.stands(chosen.target) => Set::of(chosen.target),
            Target::Enemy if first.spills || part.spills => foes.first().map_or(Set::EMPTY, Set::of),
            Target::Enemy | Target::Ally => Set::EMPTY,
            Target::RandomEnemy if foes.is_empty() => Set::EMPTY,
            Target::User | Target::RandomEnemy => Set::of(chosen.user),
            Target::Enemies => foes,
            Target::Allies | Target::AllFallen | Target::WholeSide | Target::Everyone => {
                self.fitting(chosen.user, part.target)
            }
        }
    }

    /// Rolls the number of strikes at the next target, or makes one of them.
    #[inline]
    pub(super) fn continue_use(&mut self, mut using: Use) -> Result<()> {
        let user = using.chosen.user;
        let id = self.action_of_part(&using);
        let action = &self.battle.actions[id];
        if using.strikes_left == 0 {
            using.target = self.next_target(&mut using, id)?;
            using.strikes_left = match action.strikes {
                Some(rule) => self.roll(rule, Measure::Strikes, Scene::acting(user, id, using.target))?,
                None => 1,
            };
        }
        if using.strikes_left > 0 {
            let mut target = using.target;
            if draws_each_strike(action, &using) {
                target = self.draw_by_threat(user, id, self.state.foes_of(user))?;
            }
            let counts_dealt = self.book.counts_dealt(using.chosen.action);
            let stands = self.state.stands(target);
            if stands && self.has_defences && self.state.is_in_fight() {
                self.strike_through_defences(user, id, target, counts_dealt)?;
            } else if stands || action.target.reaches_fallen() {
                self.strike(user, id, target, counts_dealt)?;
            }
            using.strikes_left -= 1;
        }
        self.go_to_next_strike(using);
        Ok(())
    }

    /// Takes the next of a part's targets. An action with `draws` keeps its user among them until the last is taken.
    #[inline]
    fn next_target(&mut self, using: &mut Use, action: ActionId) -> Result<UnitId> {
        let user = using.chosen.user;
        let first = using.targets.first().unwrap_or(user);
        let (Some(draws), false) = (self.battle.actions[action].draws, using.is_forced) else {
            using.targets.remove(first);
            return Ok(first);
        };
        if self.state.drawn.is_empty() {
            for _ in 0..draws {
                let foe = self.draw_by_threat(user, action, self.state.foes_of(user))?;
                self.state.drawn.push(foe);
            }
        }
        let target = self.state.drawn.pop().unwrap_or(user);
        if self.state.drawn.is_empty() {
            using.targets = Set::EMPTY;
        }
        Ok(target)
    }

    /// Passes over the strikes that are lost, and ends the use if none is left.
    #[inline]
    fn go_to_next_strike(&mut self, mut using: Use) {
        let user = using.chosen.user;
        if using.strikes_left > 0 {
            if let Some(target) = self.target_of_further_strike(&using) {
                self.state.using = Some(Use { target, ..using });
                return;
            }
            using.strikes_left = 0;
        }
        using.target = 0;
        let following = &self.battle.actions[using.chosen.action].then;
        while using.targets.is_empty() {
            if using.part == following.len() || !self.state.stands(user) {
                self.end_use(user);
                return;
            }
            let action = following[using.part];
            using.part += 1;
            using.is_forced = false;
            using.targets = self.targets_of_part(using.chosen, &self.battle.actions[action]);
            if !using.targets.is_empty() {
                self.tell(Event::Follows { user, action });
            }
        }
        self.state.using = Some(using);
    }

    fn target_of_further_strike(&self, using: &Use) -> Option<UnitId> {
        let action = &self.battle.actions[self.action_of_part(using)];
        let first_foe = self.state.foes_of(using.chosen.user).first();
        match action.target {
            _ if draws_each_strike(action, using) => first_foe.map(|_| using.target),
            kind if kind.reaches_fallen() || self.state.stands(using.target) => Some(using.target),
            Target::Enemy if action.spills || self.battle.actions[using.chosen.action].spills => first_foe,
            _ => None,
        }
    }

    #[inline]
    fn end_use(&mut self, user: UnitId) {
        self.state.using = None;
        self.state.dealt = 0;
        if self.end_if_decided() {
            return;
        }
        // The action may have felled its user, or changed the conditions that act at the end of the turn.
        match self.state.phase {
            Phase::Act { .. } if !self.state.stands(user) => self.state.phase = Phase::EndTurn { unit: user },
            Phase::EndTurn { .. } => self.state.phase = self.after_main_action(user),
            _ => {}
        }
    }

    /// One strike. Everything about it is rolled before anything changes.
    #[inline]
    pub(super) fn strike(&mut self, user: UnitId, id: ActionId, target: UnitId, counts_dealt: bool) -> Result<()> {
        let Some(landing) = self.roll_landing(user, id, target)? else {
            self.tell(Event::Misses { user, target });
            return Ok(());
        };
        let action = &self.battle.actions[id];
        let scene = Scene { roll: landing.roll, ..Scene::acting(user, id, target) };
        let mut damage = if self.state.stands(target) { landing.damage } else { None };
        self.after_effects.clear();
        if damage.is_some() && !action.is_painless {
            self.roll_ends_on_damage(target)?;
        }
        self.roll_after_effects(action, scene)?;
        let mut healing = None;
        if let Some(rule) = action.heal {
            healing = Some(self.book.table(rule, Measure::healing_for(&self.state, target), &self.state, scene)?);
        }
        if !self.battle.customs.when_hurt.is_empty()
            && !action.is_painless
            && let Some(table) = damage
        {
            damage = Some(self.roll_when_hurt(target, table)?);
        }
        self.roll_gains(&action.gain, scene)?;
        if counts_dealt {
            damage = damage.map(|table| self.count_dealt(target, table));
        }

        let mut harm = Harm::None;
        if let Some(damage) = damage {
            // Healing changes the same hit points as the damage, so it waits for a step of its own.
            let owed = healing.map(|table| (target, self.draw(table)));
            harm = self.hurt(target, damage, Cause::Strike);
            if harm == Harm::Fatal {
                self.after_effects.retain(|effect| matches!(effect, AfterEffect::Gain { .. }));
            } else {
                self.state.owed_healing = owed;
            }
        } else if let Some(healing) = healing {
            self.heal(target, healing, Cause::Strike);
        }
        for place in 0..self.after_effects.len() {
            self.apply(self.after_effects[place], target, harm);
        }
        Ok(())
    }

    /// How a strike lands, if it does.
    #[inline]
    fn roll_landing(&mut self, user: UnitId, action: ActionId, target: UnitId) -> Result<Option<Landing>> {
        let strike = self.book.strike(&self.state, user, action, target)?;
        if !self.happens(strike.chance) {
            return Ok(None);
        }
        let place = strike.landings.map_or(strike.first_landing as usize, |table| self.draw(table) as usize);
        Ok(Some(self.book.landings[place]))
    }

    #[inline]
    fn roll_ends_on_damage(&mut self, target: UnitId) -> Result<()> {
        for condition in self.state.units[target].conditions {
            if let Some(rule) = self.battle.conditions[condition].ends_on_damage
                && self.test(rule, Scene::of(target))?
            {
                self.after_effects.push(AfterEffect::EndOnDamage(condition));
            }
        }
        Ok(())
    }

    #[inline]
    fn roll_after_effects(&mut self, action: &Action, scene: Scene) -> Result<()> {
        for &(pool, rule) in &action.restore {
            let amount = self.roll(rule, Measure::Change, scene)?;
            self.after_effects.push(AfterEffect::Restore { pool, amount });
        }
        for &condition in &action.cure {
            let test = action.cure_tests.iter().find(|&&(cured, _)| cured == condition);
            if test.map_or(Ok(true), |&(_, rule)| self.test(rule, scene))? {
                self.after_effects.push(AfterEffect::Cure(condition));
            }
        }
        for &(condition, rule) in &action.inflict {
            if self.book.is_dormant(rule, &self.state, scene.a) {
                continue;
            }
            let stacks = if self.battle.conditions[condition].layers.is_empty() {
                self.test(rule, scene)?.into()
            } else {
                self.roll(rule, Measure::Amount, scene)?.min(2 * limits::STACKS as i64)
            };
            if stacks == 0 {
                self.after_effects.push(AfterEffect::Resist(condition));
                continue;
            }
            let count = self.roll_count(scene.b, condition, action)?;
            self.after_effects.extend((0..stacks).map(|_| AfterEffect::Inflict { condition, count }));
        }
        Ok(())
    }

    /// Rolls what is added to the pools of the scene's `a`.
    #[inline]
    fn roll_gains(&mut self, gains: &[(usize, RuleId)], scene: Scene) -> Result<()> {
        for &(pool, rule) in gains {
            if self.has_pool(scene.a, pool) {
                let amount = self.roll(rule, Measure::Change, scene)?;
                self.after_effects.push(AfterEffect::Gain { unit: scene.a, pool, amount });
            }
        }
        Ok(())
    }

    /// If the target gains by being hurt, this rolls the damage now, and gives it as a table of that one amount.
    fn roll_when_hurt(&mut self, target: UnitId, damage: TableId) -> Result<TableId> {
        let gains = &self.battle.customs.when_hurt;
        if !gains.iter().any(|&(pool, _)| self.has_pool(target, pool)) {
            return Ok(damage);
        }
        let amount = self.draw(damage);
        if amount > 0 {
            self.roll_gains(gains, Scene { taken: amount as u32, ..Scene::of(target) })?;
        }
        Ok(self.book.tables.certain(amount))
    }

    /// Rolls the damage now, adds what it will take to `dealt`, and gives it as a table of that one amount.
    fn count_dealt(&mut self, target: UnitId, damage: TableId) -> TableId {
        let amount = self.draw(damage).min(self.book.read_hp(&self.state, target));
        self.state.dealt = (self.state.dealt + amount).min(limits::AMOUNT);
        self.book.tables.certain(amount)
    }

    fn apply(&mut self, effect: AfterEffect, unit: UnitId, harm: Harm) {
        match effect {
            AfterEffect::EndOnDamage(_) if harm == Harm::None => {}
            AfterEffect::EndOnDamage(condition) | AfterEffect::Cure(condition) => self.lift(unit, condition),
            AfterEffect::Restore { pool, amount } => self.restore(unit, pool, amount),
            AfterEffect::Gain { amount: 0, .. } => {}
            AfterEffect::Gain { unit, pool, amount } => self.restore(unit, pool, amount),
            AfterEffect::Inflict { .. } | AfterEffect::Resist(_) if !self.state.stands(unit) => {}
            AfterEffect::Inflict { condition, count } => self.inflict(unit, condition, count),
            AfterEffect::Resist(condition) => self.tell(Event::Resists { unit, condition }),
        }
    }
}

#[inline]
fn draws_each_strike(action: &Action, using: &Use) -> bool {
    action.target == Target::RandomEnemy && action.draws.is_none() && !using.is_forced
}
