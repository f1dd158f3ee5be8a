//! The driver that goes through every way in which some steps can go.
//!
//! The same steps are taken again and again, and each time a script gives the answers. After a pass, the last answer
//! that has another left is changed, as in an odometer. The amount of damage or healing is left open: the driver only
//! says whether it is nothing, a wound or fatal, and notes its table.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::orders::{Order, orders};
use crate::battle::event::Event;
use crate::battle::rulebook::{SLIMMEST, Table, TableId, Tables};
use crate::battle::rules::{Driver, Harm};
use crate::battle::state::{State, UnitId};

/// What a branch does to hit points. It takes in only the table's values above 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Change {
    None,
    /// The values below the unit's hit points.
    Wound(UnitId, TableId),
    /// The other values.
    Fall(UnitId, TableId),
    Heal(UnitId, TableId),
}

/// One answer of a script.
#[derive(Clone, Copy)]
struct Answer {
    given: usize,
    possible: usize,
}

/// What has happened in one pass.
#[derive(Clone, Copy)]
pub struct Branch {
    /// The chances in the table of its `change` are not part of it.
    pub chance: f64,
    pub change: Change,
    pub rounds: u32,
    pub has_missed: bool,
}

const NOTHING_YET: Branch = Branch { chance: 1.0, change: Change::None, rounds: 0, has_missed: false };

pub struct Brancher {
    script: Vec<Answer>,
    /// How many answers this pass has given.
    answered: usize,
    pub branch: Branch,
    orders: FxHashMap<Vec<(UnitId, TableId)>, Rc<[Order]>>,
    /// Roughly the nanoseconds that listing orders has taken.
    pub work: usize,
    /// Whether some turns could come in too many orders to list. The branches are then not all there.
    pub has_too_many_orders: bool,
}

impl Brancher {
    pub fn new() -> Self {
        let orders = FxHashMap::default();
        Self { script: Vec::new(), answered: 0, branch: NOTHING_YET, orders, work: 0, has_too_many_orders: false }
    }

    pub fn begin_first_pass(&mut self) {
        self.script.clear();
        self.answered = 0;
        self.branch = NOTHING_YET;
    }

    /// Says whether there is another way for the steps to go.
    pub fn begin_next_pass(&mut self) -> bool {
        self.answered = 0;
        self.branch = NOTHING_YET;
        while let Some(last) = self.script.last_mut() {
            last.given += 1;
            if last.given < last.possible {
                return true;
            }
            self.script.pop();
        }
        false
    }

    /// Whether this pass could have gone no other way, and has changed no hit points.
    pub fn is_certain(&self) -> bool {
        self.script.is_empty() && self.branch.change == Change::None && !self.has_too_many_orders
    }

    fn answer(&mut self, possible: usize) -> usize {
        if possible == 1 {
            return 0;
        }
        if self.answered == self.script.len() {
            self.script.push(Answer { given: 0, possible });
        }
        self.answered += 1;
        self.script[self.answered - 1].given
    }

    fn weigh(&mut self, chance: f64) {
        self.branch.chance = (self.branch.chance * chance).max(SLIMMEST);
    }

    /// Whether this pass takes a table's value of 0.
    fn takes_nothing(&mut self, table: &Table) -> bool {
        let is_nothing = table.least() == 0 && (table.most() == 0 || self.answer(2) == 0);
        if is_nothing {
            self.weigh(table.chances[0]);
        }
        is_nothing
    }
}

impl Driver for Brancher {
    fn happens(&mut self, chance: f64) -> bool {
        let happens = self.answer(2) == 0;
        self.weigh(if happens { chance } else { 1.0 - chance });
        happens
    }

    fn pick(&mut self, weights: &[f64]) -> usize {
        let mut places = (0..weights.len()).filter(|&place| weights[place] > 0.0);
        let answer = self.answer(places.clone().count());
        let place = places.nth(answer).unwrap_or_default();
        self.weigh(weights[place] / weights.iter().sum::<f64>());
        place
    }

    fn draw(&mut self, table: &Table) -> i64 {
        let place = self.answer(table.values.len());
        self.weigh(table.chances[place]);
        table.values[place]
    }

    fn order(&mut self, rolls: &[(UnitId, TableId)], tables: &Tables, order: &mut Vec<UnitId>) {
        if !self.orders.contains_key(rolls) {
            let Some(listed) = orders(rolls, tables, &mut self.work) else {
                self.has_too_many_orders = true;
                order.extend(rolls.iter().map(|&(unit, _)| unit));
                return;
            };
            self.orders.insert(rolls.to_vec(), listed.into());
        }
        let listed = self.orders[rolls].clone();
        let taken = &listed[self.answer(listed.len())];
        self.weigh(taken.chance);
        order.extend(taken.units.iter().rev());
    }

    fn damage(&mut self, unit: UnitId, state: &State, table: &Table) -> Harm {
        if self.takes_nothing(table) {
            return Harm::None;
        }
        let can_wound = table.count_below(state.units[unit].max_hp) > table.count_below(1);
        if can_wound && self.answer(2) == 0 {
            self.branch.change = Change::Wound(unit, table.id);
            return Harm::Wound(0);
        }
        self.branch.change = Change::Fall(unit, table.id);
        Harm::Fatal
    }

    fn healing(&mut self, unit: UnitId, table: &Table) -> i64 {
        if self.takes_nothing(table) {
            return 0;
        }
        self.branch.change = Change::Heal(unit, table.id);
        1
    }

    fn tell(&mut self, event: Event, _: &State) {
        match event {
            Event::Round => self.branch.rounds += 1,
            Event::Misses { .. } => self.branch.has_missed = true,
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pass_whose_orders_are_too_many_to_list_is_not_certain() {
        let mut tables = Tables::default();
        let fixed = tables.certain(1);
        let d20 = tables.add((1..=20).map(|value| (value, 1.0)).collect());
        for (initiative, is_certain) in [(fixed, true), (d20, false)] {
            let rolls: Vec<_> = (0..8).map(|unit| (unit, initiative)).collect();
            let mut brancher = Brancher::new();
            brancher.order(&rolls, &tables, &mut Vec::new());
            assert_eq!(brancher.has_too_many_orders, !is_certain);
            assert_eq!(brancher.is_certain(), is_certain);
        }
    }
}
