//! A level and a game in floating point, quick enough to play millions of orders.
//!
//! A sketch follows the rules but for their rounding, so it only ranks orders. The one that it prefers is then played
//! by the rules themselves. Amounts are in parts, as everywhere.

use std::collections::VecDeque;

use num_traits::ToPrimitive;

use crate::grid::formula::AmountFormula;
use crate::grid::level::{Boosted, Component, Grid, Resource, sparse};

/// A stock that falls short of a cost by less than this share is taken to pay it, since doubles miss exact ties.
const SLACK: f64 = 1e-12;
/// No product of boosts counts for more than this, so that sums stay finite.
const LARGEST_BOOST: f64 = 1e60;

/// An amount of one resource.
enum Amount<'a> {
    Fixed(f64),
    /// By the number of units that have been bought.
    Listed(Vec<f64>),
    /// With the parts in a whole one.
    Formula(&'a AmountFormula, f64),
}

impl Amount<'_> {
    #[inline]
    fn at(&self, active: &[f64], bought: f64) -> f64 {
        match self {
            Self::Fixed(amount) => *amount,
            Self::Listed(amounts) => amounts.get(bought as usize).copied().unwrap_or(f64::INFINITY),
            Self::Formula(formula, parts) => formula.estimate(active, bought) * parts,
        }
    }
}

/// What each unit of one component produces of one resource.
struct Product<'a> {
    component: usize,
    resource: usize,
    rate: Amount<'a>,
}

/// A component. Its tables list only what is not zero.
pub struct Unit<'a> {
    cost: Vec<(usize, Amount<'a>)>,
    consumes: Vec<(usize, f64)>,
    pub grants: Vec<(usize, f64)>,
    raises_cap: Vec<(usize, f64)>,
    /// Places among a game's `boosts`, each with its factor.
    boosts: Vec<(usize, f64)>,
    pub requires: Vec<(usize, f64)>,
    /// Its own products.
    products: Vec<usize>,
    /// The products that change when a unit of it arrives.
    affects: Vec<usize>,
    start: f64,
    pub max: f64,
    delay: u32,
}

/// A level at one horizon.
pub struct Sketch<'a> {
    pub grid: &'a Grid,
    pub horizon: u32,
    pub units: Vec<Unit<'a>>,
    products: Vec<Product<'a>>,
    /// The components that can be bought.
    pub for_sale: Vec<usize>,
    /// The goal, and the resources that anything costs or consumes.
    pub useful: Vec<usize>,
    pub has_consumers: bool,
    /// The work after which the payback player stops, and so does a local search, whatever time is left.
    pub allowance: usize,
}

/// The amounts of a table that are not zero, each with its resource.
fn amounts(table: &[i64]) -> Vec<(usize, f64)> {
    sparse(table).into_iter().map(|(resource, amount)| (resource, amount as f64)).collect()
}

impl<'a> Sketch<'a> {
    pub fn new(grid: &'a Grid, horizon: u32) -> Self {
        let mut products = Vec::new();
        for (index, component) in grid.components.iter().enumerate() {
            for resource in (0..grid.resources.len()).filter(|&resource| component.makes(resource)) {
                let rate = match component.product_formula(resource) {
                    Some(formula) => Amount::Formula(formula, grid.resources[resource].parts as f64),
                    None => Amount::Fixed(component.produces[resource] as f64),
                };
                products.push(Product { component: index, resource, rate });
            }
        }
        let components = 0..grid.components.len();
        let units: Vec<Unit> = components.clone().map(|index| Unit::new(grid, index, &products)).collect();
        let is_for_sale = |&index: &usize| units[index].start < units[index].max && grid.activations_per_minute > 0;
        let is_useful = |&resource: &usize| {
            resource == grid.maximize
                || grid.components.iter().any(|it| it.costs(resource) || it.consumes[resource] > 0)
        };
        Self {
            grid,
            horizon,
            for_sale: components.filter(is_for_sale).collect(),
            useful: (0..grid.resources.len()).filter(is_useful).collect(),
            has_consumers: grid.has_consumers(),
            allowance: usize::MAX,
            units,
            products,
        }
    }

    pub fn with_allowance(self, allowance: usize) -> Self {
        Self { allowance, ..self }
    }

    /// The purchases that end in one more unit of a component: first the units that it requires and that are not
    /// `owned`, and then itself. They are added to `bundle` and to `owned`. Returns whether they can all be had.
    pub fn add_bundle(&self, component: usize, owned: &mut [f64], bundle: &mut Vec<usize>) -> bool {
        self.add_nested_bundle(component, owned, bundle, 0)
    }

    fn add_nested_bundle(&self, component: usize, owned: &mut [f64], bundle: &mut Vec<usize>, depth: usize) -> bool {
        const LONGEST_BUNDLE: usize = 2_000;
        // A chain of more components than there are goes round in a circle.
        if depth > self.units.len() || bundle.len() > LONGEST_BUNDLE || owned[component] >= self.units[component].max {
            return false;
        }
        for &(required, units) in &self.units[component].requires {
            while owned[required] < units {
                if !self.add_nested_bundle(required, owned, bundle, depth + 1) {
                    return false;
                }
            }
        }
        owned[component] += 1.0;
        bundle.push(component);
        true
    }
}

impl<'a> Unit<'a> {
    fn new(grid: &'a Grid, index: usize, products: &[Product]) -> Self {
        let component = &grid.components[index];
        let mut boosts = Vec::new();
        for boost in &component.boosts {
            let place = match boost.target {
                Boosted::Component(boosted) => boosted,
                Boosted::Resource(resource) => grid.components.len() + resource,
            };
            boosts.push((place, boost.factor.to_f64().unwrap_or(1.0)));
        }
        let is_affected = |product: &Product| {
            product.component == index
                || boosts.iter().any(|&(place, _)| place == product.component)
                || matches!(product.rate, Amount::Formula(formula, _) if formula.components().any(|it| it == index))
        };
        Self {
            cost: costs(grid, index),
            consumes: amounts(&component.consumes),
            grants: amounts(&component.grants),
            raises_cap: amounts(&component.raises_cap),
            requires: component.requires.iter().map(|&(required, units)| (required, units as f64)).collect(),
            products: (0..products.len()).filter(|&product| products[product].component == index).collect(),
            affects: (0..products.len()).filter(|&product| is_affected(&products[product])).collect(),
            boosts,
            start: component.start as f64,
            max: most_units(component),
            delay: component.delay,
        }
    }
}

/// The most units of a component that its `max` and its list of rising costs allow.
fn most_units(component: &Component) -> f64 {
    let max = component.max.map_or(f64::INFINITY, |max| max as f64);
    let Some(rising) = &component.rising_costs else { return max };
    max.min(component.start as f64 + (rising.len() + component.dearer_costs.len()) as f64)
}

/// What a component's units cost, in each resource that they cost anything of.
fn costs(grid: &Grid, index: usize) -> Vec<(usize, Amount<'_>)> {
    let component = &grid.components[index];
    let mut costs = Vec::new();
    for (place, (resource, first)) in amounts(&component.cost).into_iter().enumerate() {
        if let Some(rising) = &component.rising_costs {
            let dearer = component.dearer_costs.iter().map(|cost| cost[place].1 as f64);
            let listed = rising.iter().map(|cost| cost[place].1 as f64).chain(dearer);
            costs.push((resource, Amount::Listed(listed.collect())));
        } else {
            costs.push((resource, Amount::Fixed(first)));
        }
    }
    for (resource, formula) in &component.cost_formulas {
        costs.push((*resource, Amount::Formula(formula, grid.resources[*resource].parts as f64)));
    }
    costs
}

/// One resource in a game.
#[derive(Clone, Copy)]
pub struct Store {
    pub stock: f64,
    pub cap: f64,
    /// What all active units would produce in a minute, before the boosts of the resource as a whole.
    plain_income: f64,
}

/// What came of waiting for a unit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Attempt {
    Bought,
    /// It cannot be had in time to run.
    TooLate,
    /// It is at its `max`, or what it requires has not been bought.
    Forbidden,
}

/// A game, after a minute's production step.
#[derive(Clone)]
pub struct Game {
    pub minute: u32,
    /// Activations to go in this minute.
    pub slots: u32,
    pub stores: Vec<Store>,
    pub earned: f64,
    /// Active and waiting units.
    pub owned: Vec<f64>,
    active: Vec<f64>,
    /// The product of the boosts of each component, and then of each resource.
    boosts: Vec<f64>,
    /// For each product, what all active units would make of it, before the boosts of the resource as a whole.
    outputs: Vec<f64>,
    /// The minute in which each waiting unit first runs, and its component, soonest first.
    waiting: VecDeque<(u32, usize)>,
    /// The work of all that this value has played, in purchases or their like in time. Restoring leaves it as it is.
    pub work: usize,
}

impl Game {
    pub fn new(sketch: &Sketch) -> Self {
        let grid = sketch.grid;
        let store = |resource: &Resource| Store {
            stock: resource.start as f64,
            cap: resource.cap.map_or(f64::INFINITY, |cap| cap as f64),
            plain_income: 0.0,
        };
        let mut game = Self {
            minute: 0,
            slots: 0,
            stores: grid.resources.iter().map(store).collect(),
            earned: 0.0,
            owned: sketch.units.iter().map(|unit| unit.start).collect(),
            active: vec![0.0; sketch.units.len()],
            boosts: vec![1.0; sketch.units.len() + grid.resources.len()],
            outputs: vec![0.0; sketch.products.len()],
            waiting: VecDeque::new(),
            work: 0,
        };
        for (component, unit) in sketch.units.iter().enumerate() {
            game.make_active(sketch, component, unit.start as usize);
        }
        game.wait_until(sketch, 1);
        game
    }

    /// Becomes another game of the same level, without allocating.
    #[inline]
    pub fn restore(&mut self, other: &Self) {
        self.minute = other.minute;
        self.slots = other.slots;
        self.earned = other.earned;
        self.stores.copy_from_slice(&other.stores);
        self.owned.copy_from_slice(&other.owned);
        self.active.copy_from_slice(&other.active);
        self.boosts.copy_from_slice(&other.boosts);
        self.outputs.copy_from_slice(&other.outputs);
        self.waiting.clone_from(&other.waiting);
        self.work += 2 + (self.owned.len() + self.waiting.len()) / 64;
    }

    /// What the active units produce of a resource in a minute, if they all run.
    #[inline]
    pub fn income(&self, resource: usize) -> f64 {
        self.stores[resource].plain_income * self.resource_boost(resource)
    }

    /// The product of the boosts of a resource as a whole.
    #[inline]
    fn resource_boost(&self, resource: usize) -> f64 {
        self.boosts[self.active.len() + resource]
    }

    /// The amount of the goal that the result goes by.
    pub fn score(&self, sketch: &Sketch) -> f64 {
        if sketch.grid.earned { self.earned } else { self.stores[sketch.grid.maximize].stock }
    }

    /// The minute by which all the waiting units are active.
    pub fn last_arrival(&self) -> u32 {
        self.waiting.back().map_or(self.minute, |&(minute, _)| minute)
    }

    /// What the next unit of a component costs in each resource.
    #[inline]
    pub fn price(&self, sketch: &Sketch, component: usize) -> impl Iterator<Item = (usize, f64)> {
        let unit = &sketch.units[component];
        let bought = self.owned[component] - unit.start;
        unit.cost.iter().map(move |(resource, amount)| (*resource, amount.at(&self.active, bought)))
    }

    /// Adds a unit at once and for nothing. The incomes stay as they are until [`Self::update_incomes`].
    pub fn add_free_unit(&mut self, sketch: &Sketch, component: usize) {
        self.owned[component] += 1.0;
        self.count_active(sketch, component, 1);
    }

    /// Makes the waiting units active at once, to see what they do to the income.
    pub fn skip_delays(&mut self, sketch: &Sketch) {
        while let Some((_, component)) = self.waiting.pop_front() {
            self.make_active(sketch, component, 1);
        }
    }

    #[inline]
    fn make_active(&mut self, sketch: &Sketch, component: usize, count: usize) {
        self.count_active(sketch, component, count);
        self.update_incomes(sketch, component);
    }

    /// Adds active units, with their boosts and what they add to the caps.
    #[inline]
    fn count_active(&mut self, sketch: &Sketch, component: usize, count: usize) {
        let unit = &sketch.units[component];
        self.active[component] += count as f64;
        for &(resource, amount) in &unit.raises_cap {
            self.stores[resource].cap += amount * count as f64;
        }
        for &(place, factor) in &unit.boosts {
            self.boosts[place] = (self.boosts[place] * num_traits::pow(factor, count)).min(LARGEST_BOOST);
        }
        self.work += 1;
    }

    /// Works out again the products that depend on a component's units.
    #[inline]
    pub fn update_incomes(&mut self, sketch: &Sketch, component: usize) {
        let unit = &sketch.units[component];
        for &index in &unit.affects {
            let product = &sketch.products[index];
            let units = self.active[product.component];
            if units > 0.0 {
                let output = units * product.rate.at(&self.active, 0.0) * self.boosts[product.component];
                self.stores[product.resource].plain_income += output - self.outputs[index];
                self.outputs[index] = output;
            }
        }
        self.work += unit.affects.len() / 2;
    }

    #[inline]
    fn add(&mut self, sketch: &Sketch, resource: usize, amount: f64) {
        let store = &mut self.stores[resource];
        store.stock = (store.stock + amount).min(store.cap);
        if resource == sketch.grid.maximize {
            self.earned += amount;
        }
    }

    /// Buys nothing until a later minute.
    #[inline]
    pub fn wait_until(&mut self, sketch: &Sketch, minute: u32) {
        while let Some(&(arrival, _)) = self.waiting.front()
            && arrival <= minute
        {
            self.produce_until(sketch, arrival - 1);
            self.admit(sketch, arrival);
        }
        self.produce_until(sketch, minute);
    }

    /// Makes active the units that first run in a minute, and then adds their grants.
    #[inline]
    fn admit(&mut self, sketch: &Sketch, minute: u32) {
        let mut arrivals = 0;
        while let Some(&(arrival, component)) = self.waiting.get(arrivals)
            && arrival == minute
        {
            self.make_active(sketch, component, 1);
            arrivals += 1;
        }
        for _ in 0..arrivals {
            let Some((_, component)) = self.waiting.pop_front() else { break };
            for &(resource, amount) in &sketch.units[component].grants {
                self.add(sketch, resource, amount);
            }
        }
    }

    /// Plays production steps in which no further unit arrives.
    #[inline]
    fn produce_until(&mut self, sketch: &Sketch, minute: u32) {
        if minute <= self.minute {
            return;
        }
        if sketch.has_consumers {
            for _ in self.minute..minute {
                self.run_each_component(sketch);
            }
        } else {
            for resource in 0..self.stores.len() {
                self.add(sketch, resource, self.income(resource) * f64::from(minute - self.minute));
            }
        }
        self.minute = minute;
        self.slots = sketch.grid.activations_per_minute;
    }

    fn run_each_component(&mut self, sketch: &Sketch) {
        for (component, unit) in sketch.units.iter().enumerate() {
            let active = self.active[component];
            let payable = unit.consumes.iter().map(|&(resource, used)| self.stores[resource].stock / used);
            let runs = (payable.fold(active, f64::min) * (1.0 + SLACK)).floor();
            if runs <= 0.0 {
                continue;
            }
            for &(resource, used) in &unit.consumes {
                self.stores[resource].stock -= used * runs;
            }
            for &product in &unit.products {
                let resource = sketch.products[product].resource;
                self.add(sketch, resource, self.outputs[product] * runs / active * self.resource_boost(resource));
            }
        }
        self.work += 1 + sketch.units.len() / 3;
    }

    /// Buys a unit as early as the rules allow.
    #[inline]
    pub fn buy(&mut self, sketch: &Sketch, component: usize) -> Attempt {
        let unit = &sketch.units[component];
        if self.owned[component] >= unit.max || unit.requires.iter().any(|&(other, units)| self.owned[other] < units) {
            return Attempt::Forbidden;
        }
        if self.slots == 0 {
            self.wait_until(sketch, self.minute + 1);
        }
        loop {
            let wait = self.minutes_to_afford(sketch, component);
            // An arrival may change what is possible.
            let arrival = self.waiting.front().map_or(u32::MAX, |&(minute, _)| minute);
            let minute = self.minute.saturating_add(wait).min(arrival);
            if minute.saturating_add(unit.delay) >= sketch.horizon {
                return Attempt::TooLate;
            }
            if wait == 0 {
                break;
            }
            self.wait_until(sketch, minute);
        }
        let bought = self.owned[component] - unit.start;
        for (resource, amount) in &unit.cost {
            self.stores[*resource].stock -= amount.at(&self.active, bought);
        }
        self.owned[component] += 1.0;
        self.slots -= 1;
        let arrival = (self.minute + 1 + unit.delay, component);
        self.waiting.insert(self.waiting.partition_point(|&other| other <= arrival), arrival);
        Attempt::Bought
    }

    /// The minutes until a unit can be bought at the present incomes, or until that is worth asking again.
    /// `u32::MAX` stands for never.
    #[inline]
    fn minutes_to_afford(&self, sketch: &Sketch, component: usize) -> u32 {
        if sketch.units[component].requires.iter().any(|&(other, units)| self.active[other] < units) {
            return u32::MAX;
        }
        let mut minutes = 0;
        for (resource, cost) in self.price(sketch, component) {
            let cost = cost * (1.0 - SLACK);
            let Store { stock, cap, .. } = self.stores[resource];
            if stock >= cost {
                continue;
            }
            let income = self.income(resource);
            if cost > cap || income <= 0.0 {
                return u32::MAX;
            }
            // Units that stall or consume can only make the wait longer.
            minutes = minutes.max((((cost - stock) / income) as u32).saturating_add(1));
        }
        minutes
    }

    /// Plays an order up to the first unit that it cannot buy, and waits for the end. Returns how many it bought.
    pub fn finish(&mut self, sketch: &Sketch, order: &[usize]) -> usize {
        let bought = order.iter().take_while(|&&component| self.buy(sketch, component) == Attempt::Bought).count();
        self.wait_until(sketch, sketch.horizon);
        bought
    }
}
