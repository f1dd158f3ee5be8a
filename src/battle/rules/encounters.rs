//! The way through the level: who arrives, and what lies between fights.

use super::{Driver, Game};
use crate::battle::event::{Cause, Event};
use crate::battle::level::{self, FighterId};
use crate::battle::set::Conditions;
use crate::battle::state::{Phase, Pool, Unit, UnitId};
use crate::hero::Effect;
use crate::support::error::Result;

impl<D: Driver> Game<'_, D> {
    pub(super) fn start(&mut self) -> Result<()> {
        for &hero in &self.battle.party {
            self.arrive(hero)?;
        }
        self.tell(Event::Start);
        self.approach(0);
        Ok(())
    }

    pub fn arrive(&mut self, fighter: FighterId) -> Result<()> {
        let hp = self.fill(fighter, None)?;
        for pool in 0..self.battle.pools.len() {
            let pool = self.fill(fighter, Some(pool))?;
            self.state.pools.push(pool);
        }
        self.state.standing.insert(self.state.units.len());
        self.state.units.push(Unit {
            fighter,
            hp: hp.left,
            max_hp: hp.most,
            conditions: Conditions::EMPTY,
            command: None,
        });
        Ok(())
    }

    /// Rolls a fighter's hit points, or one of its pools.
    fn fill(&mut self, fighter: FighterId, pool: Option<usize>) -> Result<Pool> {
        let reserve = self.book.reserve(fighter, pool)?;
        let start = self.draw(reserve.start);
        let most = reserve.most.map_or(start, |most| self.draw(most));
        Ok(Pool { left: start.min(most), most })
    }

    /// Goes on to this encounter, or to the end of the level.
    fn approach(&mut self, encounter: usize) {
        self.state.encounter = encounter;
        let is_past_the_last = encounter == self.battle.encounters.len();
        self.state.phase = if is_past_the_last { Phase::Won } else { Phase::Prepare { hero: 0 } };
    }

    pub(super) fn meet(&mut self) -> Result<()> {
        let choices = &self.battle.encounters[self.state.encounter].choices;
        let mut choice = 0;
        if choices.len() > 1 {
            self.weights.clear();
            self.weights.extend(choices.iter().map(|choice| choice.weight as f64));
            choice = self.driver.pick(&self.weights);
        }
        if let level::Event::Fight(enemies) = &choices[choice].event {
            for &enemy in enemies {
                self.arrive(enemy)?;
            }
            self.state.phase = Phase::BeginRound;
        } else {
            self.state.phase = Phase::Visit { choice, hero: 0 };
        }
        self.tell(Event::Encounter { choice });
        Ok(())
    }

    pub(super) fn visit(&mut self, choice: usize, hero: UnitId) -> Result<()> {
        if hero == self.state.heroes {
            if !self.end_if_decided() {
                self.approach(self.state.encounter + 1);
            }
            return Ok(());
        }
        match &self.battle.encounters[self.state.encounter].choices[choice].event {
            level::Event::Rest(action) => self.strike(hero, *action, hero, false)?,
            level::Event::Effect(effect) if self.state.stands(hero) => {
                let table = self.book.effect(effect)?;
                match effect {
                    Effect::Damage(_) => _ = self.hurt(hero, table, Cause::Encounter),
                    Effect::Heal(_) => self.heal(hero, table, Cause::Encounter),
                }
            }
            level::Event::Effect(_) | level::Event::Fight(_) => {}
        }
        self.state.phase = Phase::Visit { choice, hero: hero + 1 };
        Ok(())
    }

    pub(super) fn end_fight(&mut self) {
        self.tell(Event::Victory);
        let state = &mut self.state;
        state.units.truncate(state.heroes);
        state.pools.truncate(state.heroes * state.pools_per_unit);
        state.order.clear();
        state.waiting.clear();
        state.actions_left = 0;
        state.later_commands.clear();
        state.round = 0;
        for hero in &mut state.units {
            hero.command = None;
        }
        self.keep_lasting_conditions();
        self.approach(self.state.encounter + 1);
    }
}
