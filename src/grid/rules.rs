//! The rules of a grid, written plainly. Replays, step tables and the tests' brute force all use these.

use std::collections::VecDeque;

use super::Grid;

/// A stock grew past what 64 bits hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Overflow {
    pub resource: usize,
    pub minute: u32,
}

/// The rule that an activation breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Illegal {
    /// The minute's activations are used up.
    TooMany,
    /// The component has its `max` of active and waiting units.
    AtMax,
    /// This required component had no active unit in the minute's production step.
    Requires(usize),
    /// The stock of this resource does not cover the cost.
    CannotPay(usize),
}

/// Active units that could not run in a production step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stall {
    pub component: usize,
    pub units: i64,
    /// The resource that ran out.
    pub wanting: usize,
}

/// A game in progress. Each minute is one [`State::produce`], then any number of [`State::activate`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct State {
    /// The minute being played; 0 before the first.
    pub minute: u32,
    pub stocks: Vec<i64>,
    pub active: Vec<i64>,
    /// For each component, the minute in which each unit that is paid for first runs, soonest first.
    waiting: Vec<VecDeque<u32>>,
    activations: u32,
}

impl State {
    pub fn new(grid: &Grid) -> Self {
        Self {
            minute: 0,
            stocks: grid.resources.iter().map(|resource| resource.start).collect(),
            active: grid.components.iter().map(|component| component.start).collect(),
            waiting: vec![VecDeque::new(); grid.components.len()],
            activations: 0,
        }
    }

    /// Starts the next minute and runs every unit that can pay. Returns those that could not.
    pub fn produce(&mut self, grid: &Grid) -> Result<Vec<Stall>, Overflow> {
        self.minute += 1;
        self.activations = 0;
        for (active, waiting) in self.active.iter_mut().zip(&mut self.waiting) {
            while waiting.pop_front_if(|first| *first == self.minute).is_some() {
                *active += 1;
            }
        }
        let mut stalls = Vec::new();
        for (index, component) in grid.components.iter().enumerate() {
            let scarcest = (0..self.stocks.len())
                .filter(|&resource| component.consumes[resource] > 0)
                .map(|resource| (self.stocks[resource] / component.consumes[resource], resource))
                .min();
            let mut running = self.active[index];
            if let Some((payable, wanting)) = scarcest.filter(|&(payable, _)| payable < running) {
                stalls.push(Stall { component: index, units: running - payable, wanting });
                running = payable;
            }
            for (resource, stock) in self.stocks.iter_mut().enumerate() {
                let change = component.produces[resource] - component.consumes[resource];
                let after = i128::from(*stock) + i128::from(running) * i128::from(change);
                let capped = grid.resources[resource].cap.map_or(after, |cap| after.min(cap.into()));
                *stock = capped.try_into().map_err(|_| Overflow { resource, minute: self.minute })?;
            }
        }
        Ok(stalls)
    }

    /// Pays for one unit of a component. An illegal activation changes nothing.
    pub fn activate(&mut self, grid: &Grid, index: usize) -> Result<(), Illegal> {
        let component = &grid.components[index];
        if self.activations == grid.activations_per_minute {
            return Err(Illegal::TooMany);
        }
        if component.max.is_some_and(|max| self.active[index] + self.waiting[index].len() as i64 >= max) {
            return Err(Illegal::AtMax);
        }
        if let Some(&missing) = component.requires.iter().find(|&&required| self.active[required] == 0) {
            return Err(Illegal::Requires(missing));
        }
        if let Some(short) = self.stocks.iter().zip(&component.cost).position(|(stock, cost)| stock < cost) {
            return Err(Illegal::CannotPay(short));
        }
        for (stock, cost) in self.stocks.iter_mut().zip(&component.cost) {
            *stock -= cost;
        }
        self.waiting[index].push_back(self.minute + 1 + component.delay);
        self.activations += 1;
        Ok(())
    }
}
