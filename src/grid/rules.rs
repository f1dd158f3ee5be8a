//! The rules of a grid, written plainly. Replays, step tables and the tests' brute force all use these.

use std::collections::BTreeMap;

use num_traits::ToPrimitive;

use super::formula::AmountFormula;
use super::level::{Boost, Grid, Price};
use crate::formula::Rational;
use crate::support::error::Error;
use crate::support::numbers::Fraction;
use crate::support::words::{list, quote};

/// So many units of a whole boost take any product past every limit.
const MOST_WHOLE_BOOSTS: i64 = 400;

/// A stock grew past a limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Overflow {
    pub resource: usize,
    pub minute: u32,
}

/// Why a play cannot be worked out.
#[derive(Clone, Debug, PartialEq)]
pub enum Failure {
    /// A stock's parts grew past the 64 bits in which `solver` holds them.
    Overflow(Overflow),
    /// An amount grew past its resource's limit.
    PastLimit(Overflow),
    /// A formula has no value.
    Formula(Box<Error>),
}

impl Failure {
    /// What to tell the designer.
    pub fn error(&self, grid: &Grid) -> Error {
        let (Overflow { resource, minute }, limit) = match self {
            Self::Overflow(overflow) => (*overflow, i64::MAX.into()),
            Self::PastLimit(overflow) => (*overflow, grid.resources[overflow.resource].limit()),
            Self::Formula(error) => return (**error).clone(),
        };
        let is_earned = grid.earned && resource == grid.maximize;
        let resource = &grid.resources[resource];
        let name = quote(&resource.name);
        let past = format!("can overflow by {} {minute}, past the limit of {}", grid.tick, resource.show(limit));
        if is_earned {
            return Error::invalid(format!("what is earned of {name} {past}"))
                .fix("use smaller amounts or a shorter horizon");
        }
        Error::invalid(format!("the stock of {name} {past}")).fix("use smaller amounts, a `cap` or a shorter horizon")
    }
}

/// The rule that an activation breaks.
#[derive(Clone, Debug, PartialEq)]
pub enum Illegal {
    /// The minute's activations are used up.
    TooMany,
    /// The component has its `max` of active and waiting units.
    AtMax,
    /// A required component had fewer than so many active units in the minute's production step.
    Requires { component: usize, units: i64 },
    /// The stock of this resource does not cover the cost.
    CannotPay { resource: usize, cost: i128 },
    /// The cost has grown past what any stock holds.
    TooDear,
    /// The cost cannot be worked out.
    Unpriced(Failure),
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
    pub stocks: Vec<i128>,
    /// What the units produced in this minute, before any cap.
    pub income: Vec<i128>,
    /// All of the goal that has been produced or granted, in a level that counts that.
    pub earned: i128,
    pub active: Vec<i64>,
    /// The units of each component that have been paid for.
    pub bought: Vec<i64>,
    /// The number of waiting units, by the minute in which they first run and their component.
    pub waiting: BTreeMap<(u32, usize), i64>,
    /// The activations so far in this minute.
    pub activations: u32,
}

impl GridState {
    pub fn new(grid: &Grid) -> Self {
        Self {
            minute: 0,
            stocks: grid.resources.iter().map(|resource| resource.start.into()).collect(),
            income: vec![0; grid.resources.len()],
            earned: 0,
            active: grid.components.iter().map(|component| component.start).collect(),
            bought: vec![0; grid.components.len()],
            waiting: BTreeMap::new(),
            activations: 0,
        }
    }

    /// The amount of the goal that the result goes by.
    pub fn score(&self, grid: &Grid) -> i128 {
        if grid.earned { self.earned } else { self.stocks[grid.maximize] }
    }

    /// Starts the next minute, adds the grants of new units and runs every unit that can pay. Returns the units that
    /// could not.
    pub fn produce(&mut self, grid: &Grid) -> Result<Vec<Stall>, Failure> {
        self.minute += 1;
        self.activations = 0;
        self.income.fill(0);
        self.admit_new_units(grid)?;
        let boosts = self.boosts(grid);
        let mut stalls = Vec::new();
        for index in 0..grid.components.len() {
            let mut running = self.active[index];
            if let Some(stall) = self.stall(grid, index) {
                running -= stall.units;
                stalls.push(stall);
            }
            if running > 0 {
                self.run(grid, index, running, &boosts)?;
            }
        }
        Ok(stalls)
    }

    /// The next minute in which a waiting unit first runs.
    pub fn next_arrival(&self) -> Option<u32> {
        self.waiting.first_key_value().map(|(&(minute, _), _)| minute)
    }

    /// The same as calling [`Self::produce`] until it is `minute`. Where nothing is consumed, it takes all the minutes
    /// between two arrivals at once.
    pub fn wait_until(&mut self, grid: &Grid, minute: u32) -> Result<(), Failure> {
        while self.minute < minute {
            let steady_until = self.next_arrival().map_or(minute, |arrival| minute.min(arrival - 1));
            if self.minute == 0 || steady_until == self.minute || grid.has_consumers() {
                self.produce(grid)?;
                continue;
            }
            let minutes = i128::from(steady_until - self.minute);
            self.minute = steady_until;
            self.activations = 0;
            for resource in 0..self.stocks.len() {
                self.add(grid, resource, self.income[resource].saturating_mul(minutes), 0)?;
            }
        }
        Ok(())
    }

    /// Makes active the units that first run in this minute. Their grants come after all of them have raised the caps.
    fn admit_new_units(&mut self, grid: &Grid) -> Result<(), Failure> {
        let mut arrivals = Vec::new();
        while self.next_arrival() == Some(self.minute)
            && let Some(((_, index), units)) = self.waiting.pop_first()
        {
            self.active[index] += units;
            arrivals.push((&grid.components[index], units));
        }
        for (component, units) in arrivals {
            for (resource, &amount) in component.grants.iter().enumerate() {
                self.add(grid, resource, i128::from(amount) * i128::from(units), 0)?;
            }
        }
        Ok(())
    }

    /// The active units of a component that the stocks cannot pay to run, if there are any.
    fn stall(&self, grid: &Grid, index: usize) -> Option<Stall> {
        let consumes = &grid.components[index].consumes;
        let (payable, wanting) = (0..self.stocks.len())
            .filter(|&resource| consumes[resource] > 0)
            .map(|resource| (self.stocks[resource] / i128::from(consumes[resource]), resource))
            .min()?;
        let units = i128::from(self.active[index]) - payable;
        (units > 0).then_some(Stall { component: index, units: units as i64, wanting })
    }

    /// The boosts of the active units, each with the number of those units.
    fn boosts<'a>(&self, grid: &'a Grid) -> Vec<(&'a Boost, i64)> {
        let mut boosts = Vec::new();
        for (component, &units) in grid.components.iter().zip(&self.active).filter(|&(_, &units)| units > 0) {
            boosts.extend(component.boosts.iter().map(|boost| (boost, units)));
        }
        boosts
    }

    /// Runs some units of a component.
    fn run(&mut self, grid: &Grid, index: usize, units: i64, boosts: &[(&Boost, i64)]) -> Result<(), Failure> {
        let component = &grid.components[index];
        for resource in 0..self.stocks.len() {
            let mut made = 0;
            if component.makes(resource) {
                let (rate, parts) = match component.product_formula(resource) {
                    Some(formula) => (self.value(grid, index, "produces", formula)?, grid.resources[resource].parts),
                    None => (i128::from(component.produces[resource]).into(), 1),
                };
                let boosts = boosts.iter().copied().filter(|(boost, _)| boost.applies_to(index, resource));
                made = boosted(rate, i128::from(units) * i128::from(parts), boosts);
            }
            self.income[resource] = self.income[resource].saturating_add(made);
            self.add(grid, resource, made, i128::from(component.consumes[resource]) * i128::from(units))?;
        }
        Ok(())
    }

    /// The value of a formula under a `key` of the component at `index`.
    fn value(&self, grid: &Grid, index: usize, key: &str, formula: &AmountFormula) -> Result<Rational, Failure> {
        formula.value(&self.active, self.bought[index]).map_err(|fault| {
            let name = quote(&grid.components[index].name);
            let counts = list(formula.describe_counts(&self.active, self.bought[index]));
            let subject = format!("{} in the `{key}` of {name}, where {counts}", quote(formula.text()));
            Failure::Formula(fault.error.about(subject).into())
        })
    }

    /// A resource's cap, as the active units raise it.
    pub fn cap(&self, grid: &Grid, resource: usize) -> i128 {
        let Some(cap) = grid.resources[resource].cap else { return i128::MAX };
        let mut cap = i128::from(cap);
        for (component, &units) in grid.components.iter().zip(&self.active) {
            cap += i128::from(component.raises_cap[resource]) * i128::from(units);
        }
        cap
    }

    /// Changes a stock, and cuts it to its cap.
    fn add(&mut self, grid: &Grid, resource: usize, made: i128, used: i128) -> Result<(), Failure> {
        if made == 0 && used == 0 {
            return Ok(());
        }
        self.stocks[resource] = made.saturating_add(self.stocks[resource] - used).min(self.cap(grid, resource));
        let mut largest = self.stocks[resource];
        if grid.earned && resource == grid.maximize {
            self.earned = self.earned.saturating_add(made);
            largest = largest.max(self.earned);
        }
        if largest > grid.resources[resource].limit() {
            return Err(Failure::PastLimit(Overflow { resource, minute: self.minute }));
        }
        Ok(())
    }

    /// What the next unit of a component costs just now.
    pub fn price(&self, grid: &Grid, index: usize) -> Result<Price, Illegal> {
        let component = &grid.components[index];
        let mut price = component.listed_cost(self.bought[index]).ok_or(Illegal::TooDear)?;
        for (resource, formula) in &component.cost_formulas {
            let value = self.value(grid, index, "cost", formula).map_err(Illegal::Unpriced)?;
            let parts = i128::from(grid.resources[*resource].parts);
            let cost = unreduced(value);
            let rounded_up = (cost.numer() * parts + cost.denom() - 1_i32) / cost.denom();
            price.push((*resource, rounded_up.to_i128().ok_or(Illegal::TooDear)?));
        }
        Ok(price)
    }

    /// What a unit of a component costs, if it can be activated just now.
    pub fn check(&self, grid: &Grid, index: usize) -> Result<Price, Illegal> {
        let component = &grid.components[index];
        if self.activations == grid.activations_per_minute {
            return Err(Illegal::TooMany);
        }
        if component.max.is_some_and(|max| component.start + self.bought[index] >= max) {
            return Err(Illegal::AtMax);
        }
        if let Some(&(component, units)) = component.requires.iter().find(|&&(other, units)| self.active[other] < units)
        {
            return Err(Illegal::Requires { component, units });
        }
        let price = self.price(grid, index)?;
        match price.iter().find(|&&(resource, cost)| self.stocks[resource] < cost) {
            Some(&(resource, cost)) => Err(Illegal::CannotPay { resource, cost }),
            None => Ok(price),
        }
    }

    /// Pays for one unit of a component. An illegal activation changes nothing.
    pub fn activate(&mut self, grid: &Grid, index: usize) -> Result<(), Illegal> {
        for (resource, cost) in self.check(grid, index)? {
            self.stocks[resource] -= cost;
        }
        *self.waiting.entry((self.minute + 1 + grid.components[index].delay, index)).or_default() += 1;
        self.bought[index] += 1;
        self.activations += 1;
        Ok(())
    }
}

/// A number as a fraction of any size. Reducing it would take far longer than the sums that are done with it.
fn unreduced(number: Rational) -> Fraction {
    Fraction::new_raw((*number.numer()).into(), (*number.denom()).into())
}

/// `rate` × `times` × all the boosts, rounded down. `i128::MAX` stands for more.
fn boosted<'a>(rate: Rational, times: i128, boosts: impl Iterator<Item = (&'a Boost, i64)> + Clone) -> i128 {
    if rate.is_integer() && boosts.clone().all(|(boost, _)| boost.factor.is_integer()) {
        let factors = boosts.map(|(boost, units)| boost.factor.numer().saturating_pow(units as u32));
        return factors.fold(rate.numer().saturating_mul(times), i128::saturating_mul);
    }
    let (mut over, mut under) = unreduced(rate).into_raw();
    for (Boost { factor, .. }, units) in boosts {
        let units = if factor.is_integer() { units.min(MOST_WHOLE_BOOSTS) } else { units };
        let power = unreduced(*factor).pow(units as i32);
        over *= power.numer();
        under *= power.denom();
    }
    (over * times / under).to_i128().unwrap_or(i128::MAX)
}
