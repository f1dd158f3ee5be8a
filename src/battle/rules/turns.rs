//! Rounds, and the order of the turns in them.

use super::{Driver, Game};
use crate::battle::event::Event;
use crate::battle::level::{ActionId, ConditionId, Order, RuleId};
use crate::battle::rulebook::{Measure, Scene, TableId};
use crate::battle::set::Set;
use crate::battle::state::{Phase, UnitId};
use crate::support::error::Result;
use crate::support::limits;

impl<D: Driver> Game<'_, D> {
    #[inline]
    pub fn has_commands(&self) -> bool {
        matches!(self.battle.order, Order::Commands { .. })
    }

    pub(super) fn begin_round(&mut self) -> Result<()> {
        self.state.round += 1;
        if self.state.round == 1 {
            self.start_pools()?;
        }
        self.tell(Event::Round);
        if self.has_commands() {
            self.ask_for_command(0);
            return Ok(());
        }
        if self.state.order.is_empty() {
            self.order_fight()?;
        }
        self.state.waiting.clone_from(&self.state.order);
        self.go_to_next_turn();
        Ok(())
    }

    fn order_fight(&mut self) -> Result<()> {
        let heroes = 0..self.state.heroes;
        let enemies = self.state.heroes..self.state.units.len();
        match self.battle.order {
            Order::Sides { first } => {
                let leader = self.state.standing.first().unwrap_or_default();
                let scene = Scene { b: enemies.start, ..Scene::of(leader) };
                let heroes_begin = first.map_or(Ok(true), |rule| self.test(rule, scene))?;
                let (earlier, later) = if heroes_begin { (heroes, enemies) } else { (enemies, heroes) };
                self.state.order.extend(earlier.chain(later).rev());
            }
            Order::Initiative { initiative } | Order::Commands { initiative } => {
                self.list_initiatives(initiative, Set::range(0..enemies.end))?;
                self.driver.order(&self.rolls, &self.book.tables, &mut self.state.order);
            }
        }
        Ok(())
    }

    fn list_initiatives(&mut self, initiative: Option<RuleId>, units: Set) -> Result<()> {
        self.rolls.clear();
        for unit in units {
            let action = self.state.units[unit].command.map(|command| command.action);
            let mut table = self.initiative(initiative, unit, action)?;
            for place in 0..self.state.later_commands.len() {
                let (owner, command) = self.state.later_commands[place];
                if owner == unit {
                    let other = self.initiative(initiative, unit, Some(command.action))?;
                    let lowest = self.draw(table).min(self.draw(other));
                    table = self.book.tables.certain(lowest);
                }
            }
            self.rolls.push((unit, table));
        }
        Ok(())
    }

    #[inline]
    fn initiative(&mut self, rule: Option<RuleId>, unit: UnitId, action: Option<ActionId>) -> Result<TableId> {
        match rule {
            Some(rule) => self.book.table(rule, Measure::Order, &self.state, Scene { action, ..Scene::of(unit) }),
            None => Ok(self.book.tables.certain(0)),
        }
    }

    /// Goes on to the first standing unit from this one on. The heroes come first, so they see no enemy's command.
    #[inline]
    pub(super) fn ask_for_command(&mut self, from: UnitId) {
        self.state.phase = match self.state.standing.first_from(from) {
            Some(unit) if self.extra_actions_of(unit).is_some() => Phase::CountCommands { unit },
            Some(unit) => Phase::Command { unit },
            None => Phase::Initiative,
        };
    }

    /// The formula for a unit's extra actions, unless it plainly has none.
    #[inline]
    fn extra_actions_of(&self, unit: UnitId) -> Option<RuleId> {
        self.battle.customs.extra_actions.filter(|&rule| !self.book.is_dormant(rule, &self.state, unit))
    }

    #[inline]
    fn roll_extra_actions(&mut self, unit: UnitId) -> Result<()> {
        if let Some(rule) = self.extra_actions_of(unit) {
            self.state.actions_left = self.roll(rule, Measure::Amount, Scene::of(unit))?.min(limits::EXTRA_ACTIONS);
        }
        Ok(())
    }

    pub(super) fn count_commands(&mut self, unit: UnitId) -> Result<()> {
        self.state.phase = Phase::Command { unit };
        self.roll_extra_actions(unit)
    }

    pub(super) fn order_commands(&mut self) -> Result<()> {
        if let Order::Commands { initiative } = self.battle.order {
            self.list_initiatives(initiative, self.state.standing)?;
            self.driver.order(&self.rolls, &self.book.tables, &mut self.state.waiting);
        }
        self.go_to_next_turn();
        Ok(())
    }

    /// Passes over the fallen, who have no turn.
    #[inline]
    fn go_to_next_turn(&mut self) {
        while let Some(&unit) = self.state.waiting.last() {
            if self.state.stands(unit) {
                self.state.phase = Phase::BeginTurn;
                return;
            }
            self.state.cancel_commands(unit);
            self.state.waiting.pop();
        }
        self.state.phase = if self.has_commands() { self.first_tick_of_round(0) } else { self.first_regeneration(0) };
    }

    pub(super) fn begin_turn(&mut self) -> Result<()> {
        let Some(unit) = self.state.waiting.pop() else { return Ok(()) };
        self.tell(Event::Turn { unit });
        self.count_start_of_turn(unit);
        for condition in self.state.units[unit].conditions {
            if let Some(skips) = self.battle.conditions[condition].skips
                && self.test(skips, Scene::of(unit))?
            {
                self.lose_turn(unit, condition);
                return Ok(());
            }
        }
        self.state.phase = Phase::Act { unit, may_be_quick: true };
        if self.has_commands() { Ok(()) } else { self.roll_extra_actions(unit) }
    }

    /// A condition takes all the actions that are left of a turn.
    pub(super) fn lose_turn(&mut self, unit: UnitId, condition: ConditionId) {
        self.state.cancel_commands(unit);
        self.state.actions_left = 0;
        self.tell(Event::Skips { unit, condition });
        self.state.phase = self.after_main_action(unit);
    }

    /// What is left of a turn once the unit has acted, waited or lost it. It counts off the next action, if there is one.
    #[inline]
    pub(super) fn after_main_action(&mut self, unit: UnitId) -> Phase {
        if self.state.stands(unit) && (self.state.actions_left > 0 || self.state.units[unit].command.is_some()) {
            self.state.actions_left = (self.state.actions_left - 1).max(0);
            return Phase::Act { unit, may_be_quick: false };
        }
        let tick = if self.has_commands() { None } else { self.first_tick(unit, 0) };
        tick.unwrap_or(Phase::EndTurn { unit })
    }

    #[inline]
    pub(super) fn end_turn(&mut self, unit: UnitId) {
        self.state.cancel_commands(unit);
        self.state.actions_left = 0;
        self.count_end_of_turn(unit);
        self.go_to_next_turn();
    }

    pub(super) fn end_round(&mut self) {
        self.count_round();
        self.state.phase = Phase::BeginRound;
    }
}
