//! Conditions: how they take hold, what they do each turn, and how they end.

use super::{Driver, Game};
use crate::battle::event::{Cause, Event};
use crate::battle::level::{ConditionId, Duration};
use crate::battle::rulebook::{Measure, Scene};
use crate::battle::state::{Phase, Stage, Timer, UnitId};
use crate::support::error::Result;

impl<D: Driver> Game<'_, D> {
    /// Rolls the count of a condition that is taking hold, in the units of a [`Timer`], if it has a count.
    pub(super) fn roll_count(&mut self, unit: UnitId, condition: ConditionId) -> Result<Option<i64>> {
        Ok(match self.battle.conditions[condition].duration {
            Some(Duration::Turns(rule)) => Some(2 * self.roll(rule, Measure::Amount, Scene::of(unit))?),
            Some(Duration::Rounds(rule)) => Some(self.roll(rule, Measure::Amount, Scene::of(unit))?.max(1)),
            None => None,
        })
    }

    pub(super) fn inflict(&mut self, unit: UnitId, condition: ConditionId, count: Option<i64>) {
        self.state.units[unit].conditions.insert(condition);
        if let Some(left) = count {
            let timers = &mut self.state.timers;
            match timers.binary_search_by_key(&(unit, condition), |timer| (timer.unit, timer.condition)) {
                Ok(place) => timers[place].left = left,
                Err(place) => timers.insert(place, Timer { unit, condition, left }),
            }
        }
        self.tell(Event::Inflicted { unit, condition });
    }

    /// Ends a condition, if the unit has it.
    pub(super) fn lift(&mut self, unit: UnitId, condition: ConditionId) {
        if self.state.units[unit].conditions.contains(condition) {
            self.state.units[unit].conditions.remove(condition);
            self.state.timers.retain(|timer| (timer.unit, timer.condition) != (unit, condition));
            self.tell(Event::Recovers { unit, condition });
        }
    }

    /// Has `count_down` change each timer, and ends the conditions for which it says so. It is also told whether the
    /// timer counts turns.
    #[inline]
    fn count(&mut self, mut count_down: impl FnMut(&mut Timer, bool) -> bool) {
        let mut place = 0;
        while let Some(timer) = self.state.timers.get_mut(place) {
            let counts_turns = matches!(self.battle.conditions[timer.condition].duration, Some(Duration::Turns(_)));
            if count_down(timer, counts_turns) {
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
        self.count(|timer, counts_turns| {
            if timer.unit == unit && counts_turns {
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
        self.count(|timer, counts_turns| {
            let has_begun = timer.unit == unit && counts_turns && timer.left % 2 == 1;
            if has_begun {
                timer.left -= 1;
            }
            has_begun && timer.left == 0
        });
    }

    pub(super) fn count_round(&mut self) {
        self.count(|timer, counts_turns| {
            if !counts_turns {
                timer.left -= 1;
            }
            !counts_turns && timer.left == 0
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
        let conditions = self.state.units[unit].conditions.into_iter();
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
        (from..self.state.units.len()).find_map(|unit| self.first_tick(unit, 0)).unwrap_or(Phase::EndRound)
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
