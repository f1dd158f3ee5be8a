//! Units who may not choose: they are disabled, or must attack.

use super::{Driver, Game};
use crate::battle::event::Event;
use crate::battle::level::{ActionId, ConditionId, Restraint};
use crate::battle::rulebook::Scene;
use crate::battle::state::{Command, Move, Phase, UnitId};
use crate::support::error::Result;

impl<D: Driver> Game<'_, D> {
    #[inline]
    pub(super) fn is_restrained(&self, unit: UnitId) -> bool {
        !(self.state.units[unit].conditions & self.restraining).is_empty()
    }

    /// The greatest restraint on a unit, with a condition that has it.
    fn restraint(&self, unit: UnitId) -> Option<(Restraint, ConditionId)> {
        let conditions = (self.state.units[unit].conditions & self.restraining).into_iter();
        conditions.filter_map(|id| Some((self.battle.conditions[id].restraint?, id))).max()
    }

    pub(super) fn basic_attack(&self, unit: UnitId) -> ActionId {
        self.fighter(unit).basic_attack.expect("a level with counters or forced attacks gives every fighter one")
    }

    /// An enemy who must attack still chooses, in case it comes to its senses before its turn.
    pub(super) fn command_restrained(&mut self, unit: UnitId) -> Result<()> {
        if let Some((Restraint::Disabled, _)) = self.restraint(unit) {
            self.give_command(unit, None);
            return Ok(());
        }
        let chosen = if self.state.is_hero(unit) { None } else { self.enemy_command(unit)? };
        let attack = Command { action: self.basic_attack(unit), target: None };
        self.give_command(unit, Some(chosen.unwrap_or(attack)));
        Ok(())
    }

    pub(super) fn act_restrained(&mut self, unit: UnitId) -> Result<()> {
        let Some((restraint, condition)) = self.restraint(unit) else { return Ok(()) };
        if restraint == Restraint::Disabled || (self.has_commands() && self.state.take_command(unit).is_none()) {
            self.lose_turn(unit, condition);
            return Ok(());
        }
        let action = self.basic_attack(unit);
        let aims_at_allies = match restraint {
            Restraint::AttacksAnyone => self.happens(0.5),
            _ => restraint == Restraint::AttacksAlly,
        };
        let side = if aims_at_allies { self.state.allies_of(unit) } else { self.state.foes_of(unit) };
        let target = self.draw_by_threat(unit, action, side)?;
        let is_allowed = match self.battle.actions[action].when {
            Some(when) => self.test(when, Scene::acting(unit, action, target))?,
            None => true,
        };
        if !is_allowed || !self.can_pay(unit, action)? {
            self.tell(Event::Fails { unit, action });
            self.state.phase = self.after_main_action(unit);
            return Ok(());
        }
        self.state.phase = Phase::EndTurn { unit };
        self.begin_use(Move { user: unit, action, target }, true);
        Ok(())
    }
}
