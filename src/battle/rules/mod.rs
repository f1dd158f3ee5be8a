//! The rules of a battle, written once, as small steps.
//!
//! The rules never roll anything themselves: they ask a [`Driver`]. The sampler's driver rolls dice, and the exact
//! solver's goes through every answer in turn. So that the solver can treat many hit points at once, the steps keep to
//! three habits:
//!
//! - A step changes the hit points of at most one unit, and asks all its other questions first.
//! - Hit points are read only through the rulebook, which notes that they were.
//! - Units arrive only in a step of their own.

mod choices;
mod conditions;
mod defences;
mod encounters;
mod pools;
mod restraints;
mod strikes;
mod turns;

use super::event::{Cause, Event};
use super::level::{Battle, Condition, RuleId};
use super::rulebook::{Measure, Rulebook, Scene, Table, TableId, Tables};
use super::set::Conditions;
use super::state::{Phase, State, UnitId};
use crate::support::budget::Meter;
use crate::support::error::Result;

/// Decides every roll.
pub trait Driver {
    /// `chance` is above 0 and below 1.
    fn happens(&mut self, chance: f64) -> bool;
    /// One of several places, in proportion to `weights`. None is below 0, and some are above.
    fn pick(&mut self, weights: &[f64]) -> usize;
    /// The table has several values.
    fn draw(&mut self, table: &Table) -> i64;
    /// Rolls each unit's table, and puts the units in `order`: the lowest roll first, and on a tie the later unit.
    fn order(&mut self, rolls: &[(UnitId, TableId)], tables: &Tables, order: &mut Vec<UnitId>);
    /// Rolls the damage to a standing unit.
    fn damage(&mut self, unit: UnitId, state: &State, table: &Table) -> Harm;
    /// Rolls the healing for a unit.
    fn healing(&mut self, unit: UnitId, table: &Table) -> i64;
    fn tell(&mut self, event: Event, state: &State);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Harm {
    None,
    /// The unit loses so many hit points, and still stands.
    Wound(i64),
    Fatal,
}

/// What a game needs in order to go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next {
    Step,
    /// The player chooses: by `play` with one of the `moves`, or by `play_as_novice`.
    Choice,
    Won,
    Lost,
}

/// A battle in play.
pub struct Game<'a, D> {
    pub battle: &'a Battle,
    pub book: Rulebook<'a>,
    pub state: State,
    pub driver: D,
    /// The conditions that do something each turn, those that have a restraint, and those that block any.
    ticking: Conditions,
    restraining: Conditions,
    blocking: Conditions,
    has_defences: bool,
    /// Room for lists that one step makes and uses up.
    weights: Vec<f64>,
    prices: Vec<i64>,
    rolls: Vec<(UnitId, TableId)>,
    after_effects: Vec<strikes::AfterEffect>,
}

impl<'a, D: Driver> Game<'a, D> {
    pub fn new(battle: &'a Battle, driver: D, meter: Meter<'a>) -> Self {
        let those = |is_wanted: fn(&Condition) -> bool| {
            (0..battle.conditions.len()).filter(|&id| is_wanted(&battle.conditions[id])).collect()
        };
        Self {
            battle,
            book: Rulebook::new(battle, meter),
            state: State::new(battle),
            driver,
            ticking: those(|condition| condition.damage.or(condition.heal).or(condition.ends).is_some()),
            restraining: those(|condition| condition.restraint.is_some()),
            blocking: those(|condition| !condition.blocks.is_empty()),
            has_defences: battle.customs.defences().next().is_some(),
            weights: Vec::new(),
            prices: Vec::new(),
            rolls: Vec::new(),
            after_effects: Vec::new(),
        }
    }

    #[inline]
    pub fn next(&self) -> Next {
        let state = &self.state;
        if state.using.is_some() || state.owed_healing.is_some() {
            return Next::Step;
        }
        match state.phase {
            Phase::Won => Next::Won,
            Phase::Lost => Next::Lost,
            Phase::Prepare { .. } => Next::Choice,
            Phase::Command { unit } if self.is_played(unit) => Next::Choice,
            Phase::Act { unit, .. } if !self.has_commands() && self.is_played(unit) => Next::Choice,
            _ => Next::Step,
        }
    }

    /// Whether the player chooses for this unit.
    #[inline]
    fn is_played(&self, unit: UnitId) -> bool {
        self.state.is_hero(unit) && !self.is_restrained(unit)
    }

    /// Takes one step, where that is what comes [`next`](Self::next).
    #[inline]
    pub fn step(&mut self) -> Result<()> {
        if let Some((unit, amount)) = self.state.owed_healing.take() {
            let table = self.book.tables.certain(amount);
            self.heal(unit, table, Cause::Strike);
            return Ok(());
        }
        if let Some(using) = self.state.using {
            return self.continue_use(using);
        }
        match self.state.phase {
            Phase::Start => self.start(),
            Phase::Meet => self.meet(),
            Phase::Visit { choice, hero } => self.visit(choice, hero),
            Phase::BeginRound => self.begin_round(),
            Phase::CountCommands { unit } => self.count_commands(unit),
            Phase::Command { unit } if self.is_restrained(unit) => self.command_restrained(unit),
            Phase::Command { unit } => self.command_enemy(unit),
            Phase::Initiative => self.order_commands(),
            Phase::BeginTurn => self.begin_turn(),
            Phase::Act { unit, .. } if self.is_restrained(unit) => self.act_restrained(unit),
            Phase::Act { unit, .. } if self.has_commands() => self.carry_out_command(unit),
            Phase::Act { unit, may_be_quick } => self.act_as_enemy(unit, may_be_quick),
            Phase::Tick { unit, condition, stage } => self.tick(unit, condition, stage),
            Phase::EndTurn { unit } => {
                self.end_turn(unit);
                Ok(())
            }
            Phase::Regenerate { unit } => self.regenerate(unit),
            Phase::EndRound => {
                self.end_round();
                Ok(())
            }
            Phase::EndFight => {
                self.end_fight();
                Ok(())
            }
            Phase::Prepare { .. } | Phase::Won | Phase::Lost => Ok(()),
        }
    }

    #[inline]
    fn tell(&mut self, event: Event) {
        self.driver.tell(event, &self.state);
    }

    #[inline]
    fn happens(&mut self, chance: f64) -> bool {
        chance >= 1.0 || (chance > 0.0 && self.driver.happens(chance))
    }

    /// Rolls whether a formula is true.
    #[inline]
    fn test(&mut self, rule: RuleId, scene: Scene) -> Result<bool> {
        let chance = self.book.chance(rule, &self.state, scene)?;
        Ok(self.happens(chance))
    }

    /// Rolls whether one of the battle's customs applies. It is false if the battle does not have it.
    #[inline]
    fn test_custom(&mut self, rule: Option<RuleId>, scene: Scene) -> Result<bool> {
        match rule {
            Some(rule) if !self.book.is_dormant(rule, &self.state, scene.a) => self.test(rule, scene),
            _ => Ok(false),
        }
    }

    #[inline]
    fn draw(&mut self, table: TableId) -> i64 {
        let table = &self.book.tables[table];
        if table.least() == table.most() { table.least() } else { self.driver.draw(table) }
    }

    #[inline]
    fn roll(&mut self, rule: RuleId, measure: Measure, scene: Scene) -> Result<i64> {
        let table = self.book.table(rule, measure, &self.state, scene)?;
        Ok(self.draw(table))
    }

    /// Takes hit points from a standing unit.
    #[inline]
    fn hurt(&mut self, unit: UnitId, table: TableId, cause: Cause) -> Harm {
        let harm = self.driver.damage(unit, &self.state, &self.book.tables[table]);
        let amount = match harm {
            Harm::None => 0,
            Harm::Wound(amount) => amount,
            Harm::Fatal => self.state.units[unit].hp,
        };
        self.state.units[unit].hp -= amount;
        self.tell(Event::Damage { unit, amount, cause });
        if harm == Harm::Fatal {
            self.state.standing.remove(unit);
            self.state.units[unit].conditions = Conditions::EMPTY;
            self.state.timers.retain(|timer| timer.unit != unit);
            self.tell(Event::Falls { unit });
        }
        harm
    }

    /// Gives hit points to a unit, which raises it if it has fallen.
    fn heal(&mut self, unit: UnitId, table: TableId, cause: Cause) {
        let rolled = self.driver.healing(unit, &self.book.tables[table]);
        let healed = &mut self.state.units[unit];
        let amount = rolled.min(healed.max_hp - healed.hp);
        healed.hp += amount;
        let rises = rolled > 0 && !self.state.stands(unit);
        if rises {
            self.state.standing.insert(unit);
        }
        self.tell(Event::Healing { unit, amount, cause });
        if rises {
            self.tell(Event::Rises { unit });
        }
    }

    /// Ends the level or the fight if a side has nobody standing, and says whether it did.
    #[inline]
    fn end_if_decided(&mut self) -> bool {
        if self.state.standing_heroes().is_empty() {
            self.state.phase = Phase::Lost;
            return true;
        }
        if self.state.is_in_fight() && self.state.standing_enemies().is_empty() {
            self.state.phase = Phase::EndFight;
            return true;
        }
        false
    }
}
