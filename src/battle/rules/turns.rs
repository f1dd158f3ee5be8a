//! Rounds, and the order of the turns in them.

use super::{Driver, Game};
use crate::battle::event::Event;
use crate::battle::level::{Order, RuleId};
use crate::battle::rulebook::{Measure, Scene};
use crate::battle::set::Set;
use crate::battle::state::{Phase, UnitId};
use crate::support::error::Result;

impl<D: Driver> Game<'_, D> {
    #[inline]
    pub fn has_commands(&self) -> bool {
        matches!(self.battle.order, Order::Commands { .. })
    }

    pub(super) fn begin_round(&mut self) -> Result<()> {
        self.state.round += 1;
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
            let table = match initiative {
                Some(rule) => {
                    self.book.table(rule, Measure::Order, &self.state, Scene { action, ..Scene::of(unit) })?
                }
                None => self.book.tables.certain(0),
            };
            self.rolls.push((unit, table));
        }
        Ok(())
    }

    /// Goes on to the first standing unit from this one on. The heroes come first, so they see no enemy's command.
    pub(super) fn ask_for_command(&mut self, from: UnitId) {
        self.state.phase = match self.state.standing.first_from(from) {
            Some(unit) => Phase::Command { unit },
            None => Phase::Initiative,
        };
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
            self.state.units[unit].command = None;
            self.state.waiting.pop();
        }
        self.state.phase = if self.has_commands() { self.first_tick_of_round(0) } else { Phase::EndRound };
    }

    pub(super) fn begin_turn(&mut self) -> Result<()> {
        let Some(unit) = self.state.waiting.pop() else { return Ok(()) };
        self.tell(Event::Turn { unit });
        self.count_start_of_turn(unit);
        for condition in self.state.units[unit].conditions {
            if let Some(skips) = self.battle.conditions[condition].skips
                && self.test(skips, Scene::of(unit))?
            {
                self.state.units[unit].command = None;
                self.tell(Event::Skips { unit, condition });
                self.state.phase = self.after_main_action(unit);
                return Ok(());
            }
        }
        self.state.phase = Phase::Act { unit, may_be_quick: true };
        Ok(())
    }

    /// What is left of a turn once the unit has acted, waited or lost it.
    #[inline]
    pub(super) fn after_main_action(&self, unit: UnitId) -> Phase {
        let tick = if self.has_commands() { None } else { self.first_tick(unit, 0) };
        tick.unwrap_or(Phase::EndTurn { unit })
    }

    #[inline]
    pub(super) fn end_turn(&mut self, unit: UnitId) {
        self.count_end_of_turn(unit);
        self.go_to_next_turn();
    }

    pub(super) fn end_round(&mut self) {
        self.count_round();
        self.state.phase = Phase::BeginRound;
    }
}
