//! Conditions: how they take hold, what they do each turn, and how they end.

use super::{Driver, Game};
use crate::battle::event::{Cause, Event};
use crate::battle::level::{Action, Condition, ConditionId, Duration};
use crate::battle::rulebook::{Measure, Scene};
use crate::battle::state::{Phase, Stage, Timer, UnitId};
use crate::support::error::Result;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Counting {
    Turns,
    Rounds,
    /// At 0, the condition ends with the bearer's next turn.
    LingeringRounds,
}

impl Counting {
    #[inline]
    fn of(condition: &Condition) -> Self {
        match condition.duration {
            Some(Duration::Turns(_)) => Self::Turns,
            _ if condition.lingers => Self::LingeringRounds,
            _ => Self::Rounds,
        }
    }
}

impl<D: Driver> Game<'_, D> {
    /// Rolls the count of a condition that is taking hold, in the units of a [`Timer`], if it has a count.
    pub(super) fn roll_count(&mut self, unit: UnitId, id: ConditionId, action: &Action) -> Result<Option<i64>> {
        let condition = &self.battle.conditions[id];
        let Some(duration) = condition.duration else { return Ok(None) };
        let (Duration::Turns(rule) | Duration::Rounds(rule)) = duration;
        let count = match action.lasts.iter().find(|&&(inflicted, _)| inflicted == id) {
            Some(&(_, count)) => count,
            None => self.roll(rule, Measure::Amount, Scene::of(unit))?,
        };
        Ok(Some(match duration {
            Duration::Turns(_) => 2 * count,
            Duration::Rounds(_) if condition.lingers => count,
            Duration::Rounds(_) => count.max(1),
        }))
    }

    /// Inflicts a condition, or one stack of it.
    pub(super) fn inflict(&mut self, unit: UnitId, id: ConditionId, count: Option<i64>) {
        let conditions = &self.battle.conditions;
        let condition = &conditions[id];
        let borne = self.state.units[unit].conditions;
        if (borne & self.blocking).into_iter().any(|blocker| conditions[blocker].blocks.contains(id)) {
            self.tell(Event::Resists { unit, condition: id });
            return;
        }
        if let Some(opposite) = condition.opposite
            && borne.contains(opposite)
        {
            self.ease(unit, opposite);
            return;
        }
        if condition.restraint.is_some() && !self.is_restrained(unit) {
            self.state.cancel_commands(unit);
        }
        let stack = if borne.contains(id) { (condition.layers - borne).first() } else { None };
        self.state.units[unit].conditions.insert(stack.unwrap_or(id));
        if let Some(left) = count {
            let timers = &mut self.state.timers;
            match timers.binary_search_by_key(&(unit, id), |timer| (timer.unit, timer.condition)) {
                Ok(place) if condition.layers.is_empty() => timers[place].left = left,
                Ok(place) => timers[place].left = timers[place].left.max(left),
                Err(place) => timers.insert(place, Timer { unit, condition: id, left }),
            }
        }
        self.tell(Event::Inflicted { unit, condition: id });
        for blocked in self.state.units[unit].conditions & condition.blocks {
            self.lift(unit, blocked);
        }
    }

    /// Takes one stack from a condition that the unit has.
    fn ease(&mut self, unit: UnitId, condition: ConditionId) {
        let layers = self.state.units[unit].conditions & self.battle.conditions[condition].layers;
        match layers.into_iter().last() {
            Some(top) => {
                self.state.units[unit].conditions.remove(top);
                self.tell(Event::Eases { unit, condition });
            }
            None => self.lift(unit, condition),
        }
    }

    /// Ends a condition, if the unit has it.
    pub(super) fn lift(&mut self, unit: UnitId, condition: ConditionId) {
        let borne = &mut self.state.units[unit].conditions;
        if borne.contains(condition) {
            *borne = *borne - self.battle.conditions[condition].layers;
            borne.remove(condition);
            self.state.timers.retain(|timer| (timer.unit, timer.condition) != (unit, condition));
            self.tell(Event::Recovers { unit, condition });
        }
    }

    /// Has `count_down` change each timer, and ends the conditions for which it says so. It is also told how the
    /// timer counts.
    #[inline]
    fn count(&mut self, mut count_down: impl FnMut(&mut Timer, Counting) -> bool) {
        let mut place = 0;
        while let Some(timer) = self.state.timers.get_mut(place) {
            if count_down(timer, Counting::of(&self.battle.conditions[timer.condition])) {
                let Timer { unit, condition, .. } = *timer;
                self.lift(unit, condition);
            } else {
                place += 1;
            }
        }
    }

    #[inline]
    pub(super) fn count_start_of_turn(&mut self, unit: UnitId) {
        if self.state.units[unit].conditions.is_empty() {
            return;
        }
        self.count(|timer, counting| {
            if timer.unit == unit && counting == Counting::Turns {
                timer.left -= 1;
            }
            timer.left < 0
        });
    }

    /// An even count took hold during this turn, which therefore does not count.
    #[inline]
    pub(super) fn count_end_of_turn(&mut self, unit: UnitId) {
        if self.state.units[unit].conditions.is_empty() {
            return;
        }
        self.count(|timer, counting| {
            let has_begun = timer.unit == unit && counting == Counting::Turns && timer.left % 2 == 1;
            if has_begun {
                timer.left -= 1;
            }
            let has_lingered = timer.unit == unit && counting == Counting::LingeringRounds;
            (has_begun || has_lingered) && timer.left == 0
        });
    }

    pub(super) fn count_round(&mut self) {
        self.count(|timer, counting| {
            if counting != Counting::Turns && timer.left > 0 {
                timer.left -= 1;
            }
            counting == Counting::Rounds && timer.left == 0
        });
    }

    /// Drops the conditions that end with the fight. A turn that the fight's end cut short does not count.
    pub(super) fn keep_lasting_conditions(&mut self) {
        let conditions = &self.battle.conditions;
        for hero in &mut self.state.units {
            hero.conditions = hero.conditions.into_iter().filter(|&it| conditions[it].is_lasting).collect();
        }
        self.state.timers.retain(|timer| conditions[timer.condition].is_lasting);
        for timer in &mut self.state.timers {
            if matches!(conditions[timer.condition].duration, Some(Duration::Turns(_))) {
                timer.left += timer.left % 2;
            }
        }
    }

    /// The first thing that a unit's conditions do, from the condition `from` on.
    #[inline]
    pub(super) fn first_tick(&self, unit: UnitId, from: ConditionId) -> Option<Phase> {
        let conditions = (self.state.units[unit].conditions & self.ticking).into_iter();
        conditions.filter(|&condition| condition >= from).find_map(|condition| self.tick_after(unit, condition, None))
    }

    /// The next thing that one condition does.
    fn tick_after(&self, unit: UnitId, id: ConditionId, done: Option<Stage>) -> Option<Phase> {
        let condition = &self.battle.conditions[id];
        let stage = match done {
            None if condition.damage.is_some() => Stage::Damage,
            None | Some(Stage::Damage) if condition.heal.is_some() => Stage::Heal,
            None | Some(Stage::Damage | Stage::Heal) if condition.ends.is_some() => Stage::Ends,
            _ => return None,
        };
        Some(Phase::Tick { unit, condition: id, stage })
    }

    /// What is left of a round of commands, from the conditions of the unit `from` on.
    pub(super) fn first_tick_of_round(&self, from: UnitId) -> Phase {
        let tick = (from..self.state.units.len()).find_map(|unit| self.first_tick(unit, 0));
        tick.unwrap_or_else(|| self.first_regeneration(0))
    }

    pub(super) fn tick(&mut self, unit: UnitId, id: ConditionId, stage: Stage) -> Result<()> {
        let condition = &self.battle.conditions[id];
        let scene = Scene::of(unit);
        if let (Stage::Damage, Some(rule)) = (stage, condition.damage) {
            let table = self.book.table(rule, Measure::damage_to(&self.state, unit), &self.state, scene)?;
            self.hurt(unit, table, Cause::Condition(id));
            if self.end_if_decided() {
                return Ok(());
            }
        } else if let (Stage::Heal, Some(rule)) = (stage, condition.heal) {
            let table = self.book.table(rule, Measure::healing_for(&self.state, unit), &self.state, scene)?;
            self.heal(unit, table, Cause::Condition(id));
        } else if let (Stage::Ends, Some(rule)) = (stage, condition.ends)
            && self.test(rule, scene)?
        {
            self.lift(unit, id);
        }

        let same_condition = if self.state.stands(unit) { self.tick_after(unit, id, Some(stage)) } else { None };
        self.state.phase = match same_condition.or_else(|| self.first_tick(unit, id + 1)) {
            Some(tick) => tick,
            None if self.has_commands() => self.first_tick_of_round(unit + 1),
            None => Phase::EndTurn { unit },
        };
        Ok(())
    }
}
