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
    CannotPay { resource: usize, cost: i64 },
    /// The cost has grown past what any stock holds.
    TooDear,
}

/// Active units that could not run in a production step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stall {
    pub component: usize,
    pub units: i64,
    /// The resource that ran out.
    pub wanting: usize,
}

/// A game in progress. Each minute is one [`GridState::produce`], then any number of [`GridState::activate`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct GridState {
    /// The minute being played; 0 before the first.
    pub minute: u32,
    pub stocks: Vec<i64>,
    pub active: Vec<i64>,
    /// For each component, the minute in which each unit that is paid for first runs, soonest first.
    waiting: Vec<VecDeque<u32>>,
    activations: u32,
}

impl GridState {
    pub fn new(grid: &Grid) -> Self {
        Self {
            minute: 0,
            stocks: grid.resources.iter().map(|resource| resource.start).collect(),
            active: grid.components.iter().map(|component| component.start).collect(),
            waiting: vec![VecDeque::new(); grid.components.len()],
            activations: 0,
        }
    }

    /// Starts the next minute, adds the grants of new units and runs every unit that can pay. Returns the units that
    /// could not.
    pub fn produce(&mut self, grid: &Grid) -> Result<Vec<Stall>, Overflow> {
        self.minute += 1;
        self.activations = 0;
        self.admit_new_units(grid)?;
        let mut stalls = Vec::new();
        for index in 0..grid.components.len() {
            let mut running = self.active[index];
            if let Some(stall) = self.stall(grid, index) {
                running -= stall.units;
                stalls.push(stall);
            }
            self.run(grid, index, running)?;
        }
        Ok(stalls)
    }

    /// Makes active the units that first run in this minute. Their grants come after all of them have raised the caps.
    fn admit_new_units(&mut self, grid: &Grid) -> Result<(), Overflow> {
        let mut arrivals = Vec::new();
        for (index, waiting) in self.waiting.iter_mut().enumerate() {
            while waiting.pop_front_if(|first| *first == self.minute).is_some() {
                self.active[index] += 1;
                arrivals.push(&grid.components[index]);
            }
        }
        for component in arrivals {
            for (resource, &amount) in component.grants.iter().enumerate() {
                if amount > 0 {
                    self.add(grid, resource, amount.into())?;
                }
            }
        }
        Ok(())
    }

    /// The active units of a component that the stocks cannot pay to run, if there are any.
    fn stall(&self, grid: &Grid, index: usize) -> Option<Stall> {
        let consumes = &grid.components[index].consumes;
        let (payable, wanting) = (0..self.stocks.len())
            .filter(|&resource| consumes[resource] > 0)
            .map(|resource| (self.stocks[resource] / consumes[resource], resource))
            .min()?;
        let units = self.active[index] - payable;
        (units > 0).then_some(Stall { component: index, units, wanting })
    }

    /// Runs some units of a component.
    fn run(&mut self, grid: &Grid, index: usize, units: i64) -> Result<(), Overflow> {
        let component = &grid.components[index];
        let boost = self.boost(grid, index);
        for resource in 0..self.stocks.len() {
            let made = boost.saturating_mul(component.produces[resource].into());
            let change = made - i128::from(component.consumes[resource]);
            if change != 0 {
                self.add(grid, resource, change.saturating_mul(units.into()))?;
            }
        }
        Ok(())
    }

    /// A resource's cap, as the active units raise it.
    fn cap(&self, grid: &Grid, resource: usize) -> i128 {
        let Some(cap) = grid.resources[resource].cap else { return i128::MAX };
        let mut cap = i128::from(cap);
        for (component, &units) in grid.components.iter().zip(&self.active) {
            cap += i128::from(component.raises_cap[resource]) * i128::from(units);
        }
        cap
    }

    /// Changes a stock, and cuts it to its cap.
    fn add(&mut self, grid: &Grid, resource: usize, amount: i128) -> Result<(), Overflow> {
        let after = amount.saturating_add(self.stocks[resource].into()).min(self.cap(grid, resource));
        self.stocks[resource] = after.try_into().map_err(|_| Overflow { resource, minute: self.minute })?;
        Ok(())
    }

    /// The factor by which the active units multiply what a component produces.
    fn boost(&self, grid: &Grid, index: usize) -> i128 {
        let mut boost = 1_i128;
        for (booster, &units) in grid.components.iter().zip(&self.active) {
            for &(_, factor) in booster.boosts.iter().filter(|&&(boosted, _)| boosted == index) {
                boost = boost.saturating_mul(i128::from(factor).saturating_pow(units as u32));
            }
        }
        boost
    }

    /// The units of a component that have been paid for.
    fn bought(&self, grid: &Grid, index: usize) -> i64 {
        self.active[index] + self.waiting[index].len() as i64 - grid.components[index].start
    }

    /// Pays for one unit of a component. An illegal activation changes nothing.
    pub fn activate(&mut self, grid: &Grid, index: usize) -> Result<(), Illegal> {
        let component = &grid.components[index];
        if self.activations == grid.activations_per_minute {
            return Err(Illegal::TooMany);
        }
        if component.max.is_some_and(|max| component.start + self.bought(grid, index) >= max) {
            return Err(Illegal::AtMax);
        }
        if let Some(&missing) = component.requires.iter().find(|&&required| self.active[required] == 0) {
            return Err(Illegal::Requires(missing));
        }
        let cost = component.cost_after(self.bought(grid, index)).ok_or(Illegal::TooDear)?;
        if let Some(&(resource, cost)) = cost.iter().find(|&&(resource, cost)| self.stocks[resource] < cost) {
            return Err(Illegal::CannotPay { resource, cost });
        }
        for (resource, cost) in cost {
            self.stocks[resource] -= cost;
        }
        self.waiting[index].push_back(self.minute + 1 + component.delay);
        self.activations += 1;
        Ok(())
    }
}
