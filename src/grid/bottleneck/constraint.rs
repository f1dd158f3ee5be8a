//! The constraints that a schedule runs into, and the level without each of them.

use std::collections::BTreeMap;

use crate::grid::idle::minutes_to_stock;
use crate::grid::level::{Boost, Boosted, Price, purchases_of};
use crate::grid::model::Model;
use crate::grid::rules::{GridState, Illegal};
use crate::grid::simulation::{BuildPlan, Simulation};
use crate::grid::{Component, Grid};

/// Something that stands in the way in one minute. Of those that are met equally often, the last in this order is
/// tried first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Constraint {
    /// All units of a component that makes the goal ran, and left too little of a resource for one more.
    NoSpare { component: usize, resource: usize },
    /// Every activation was used.
    Rate,
    /// The schedule's next unit had to wait for this component.
    Requires(usize),
    /// The schedule's next unit could not be paid for in this resource.
    Cost(usize),
    /// This resource's cap cut some of it off.
    Cap(usize),
    /// Units of a component could not run for want of a resource.
    Stall { component: usize, resource: usize },
    /// This component, which is for sale, was at its `max` with all its units running.
    Max(usize),
}

impl Constraint {
    pub fn describe(self, grid: &Grid) -> String {
        let Grid { resources, components, .. } = grid;
        match self {
            Self::Rate => format!("the activation rate: {} a {}, used up", grid.activations_per_minute, grid.tick),
            Self::NoSpare { component, resource } => {
                format!("no {} to spare for another {}", resources[resource].name, components[component].name)
            }
            Self::Requires(component) => format!("waiting for {}", components[component].name),
            Self::Cost(resource) => format!("too little {} for the next activation", resources[resource].name),
            Self::Cap(resource) => format!("{} lost to its cap", resources[resource].name),
            Self::Stall { component, resource } => {
                format!("{} short of {}", components[component].name, resources[resource].name)
            }
            Self::Max(component) => format!("{} at its max", components[component].name),
        }
    }

    /// Whether this is the `max` of a component of which there can be only one.
    pub fn is_one_time_upgrade(self, grid: &Grid) -> bool {
        matches!(self, Self::Max(component) if grid.components[component].max == Some(1))
    }

    /// The levels that must each make more for this to be a bottleneck.
    pub fn lifted(self, grid: &Grid) -> Vec<Grid> {
        let mut lifted = grid.clone();
        match self {
            Self::Rate => lifted.activations_per_minute += 1,
            Self::Requires(required) => {
                for component in &mut lifted.components {
                    component.requires.retain(|&(other, _)| other != required);
                }
            }
            Self::Cost(resource) => {
                for component in &mut lifted.components {
                    waive_cost(component, resource);
                }
            }
            Self::Cap(resource) => lifted.resources[resource].cap = None,
            Self::Max(component) => {
                lifted.components[component].max = grid.components[component].max.map(|max| max + 1);
            }
            // More of the resource must help, and so must more of what the component makes with it.
            Self::NoSpare { component, resource } | Self::Stall { component, resource } => {
                lifted.components.push(source(grid, resource, grid.components[component].consumes[resource]));
                return vec![lifted, with_double_output(grid, component)];
            }
        }
        vec![lifted]
    }
}

/// Takes a resource out of what every unit of a component costs.
fn waive_cost(component: &mut Component, resource: usize) {
    component.cost[resource] = 0;
    component.cost_formulas.retain(|(paid, _)| *paid != resource);
    let without = |cost: &Price| cost.iter().copied().filter(|&(paid, _)| paid != resource).collect();
    component.dearer_costs = component.dearer_costs.iter().map(without).collect();
    if let Some(costs) = &mut component.rising_costs {
        *costs =
            costs.iter().map(|cost| cost.iter().copied().filter(|&(paid, _)| paid != resource).collect()).collect();
    }
}

/// A component whose one unit makes an `amount` of a resource from the start, for nothing.
fn source(grid: &Grid, resource: usize, amount: i64) -> Component {
    let nothing = vec![0; grid.resources.len()];
    let mut produces = nothing.clone();
    produces[resource] = amount;
    Component {
        cost: nothing.clone(),
        consumes: nothing.clone(),
        produces,
        grants: nothing.clone(),
        raises_cap: nothing,
        start: 1,
        max: Some(1),
        ..Component::default()
    }
}

fn with_double_output(grid: &Grid, component: usize) -> Grid {
    let mut doubled = grid.clone();
    if grid.components[component].product_formulas.is_empty() {
        for amount in &mut doubled.components[component].produces {
            *amount *= 2;
        }
    } else {
        let boost = Boost { target: Boosted::Component(component), factor: 2.into() };
        doubled.components.push(Component { boosts: vec![boost], ..source(grid, 0, 0) });
    }
    doubled
}

/// The number of minutes in which a plan meets each constraint. `None` if it breaks a rule or a stock overflows.
pub fn tally(model: &Model, plan: &BuildPlan) -> Option<BTreeMap<Constraint, usize>> {
    let mut tally = BTreeMap::new();
    let mut met = Vec::new();
    let mut game = Simulation::noting_waste(model).ok()?;
    let mut busy_rounds = (0..model.rounds).filter(|&round| plan.activates_in(round)).peekable();
    while game.round < model.rounds {
        note_production(model, &game, &mut met);
        if !game.follow(model, plan) {
            return None;
        }
        busy_rounds.next_if_eq(&game.round);
        if game.slots == 0 {
            met.push(Constraint::Rate);
        } else if let Some(&next) = busy_rounds.peek() {
            let planned = (0..model.recipes.len()).filter(|&component| plan.round(next)[component] > 0);
            met.extend(planned.filter_map(|component| obstacle(model, &game, component)));
        }
        count_minute(&mut met, &mut tally);
        game.end_round(model, plan).ok()?;
    }
    note_production(model, &game, &mut met);
    count_minute(&mut met, &mut tally);
    Some(tally)
}

/// Counts one minute for each constraint in `met`, and empties it.
fn count_minute(met: &mut Vec<Constraint>, tally: &mut BTreeMap<Constraint, usize>) {
    met.sort_unstable();
    met.dedup();
    for constraint in met.drain(..) {
        *tally.entry(constraint).or_default() += 1;
    }
}

/// Adds to `met` the constraints of the last production step. A component that uses up the goal is never blamed.
fn note_production(model: &Model, game: &Simulation, met: &mut Vec<Constraint>) {
    let Some(waste) = &game.waste else { return };
    for (component, recipe) in model.recipes.iter().enumerate() {
        let tables = &model.grid.components[component];
        let goal_per_run = tables.produces[model.goal()] - tables.consumes[model.goal()];
        if goal_per_run < 0 || game.active[component] == 0 {
            continue;
        }
        if let Some(stall) = waste.stalls.iter().find(|stall| stall.component == component) {
            met.push(Constraint::Stall { component, resource: stall.wanting });
        } else if recipe.for_sale && recipe.max == Some(game.owned[component]) {
            met.push(Constraint::Max(component));
        } else if goal_per_run > 0 {
            let short = recipe.consumes.iter().filter(|&&(resource, amount)| game.stocks[resource] < amount);
            met.extend(short.map(|&(resource, _)| Constraint::NoSpare { component, resource }));
        }
    }
    met.extend(waste.spilled.iter().copied().map(Constraint::Cap));
}

/// What keeps a unit of a component from being activated now.
fn obstacle(model: &Model, game: &Simulation, component: usize) -> Option<Constraint> {
    let recipe = &model.recipes[component];
    if let Some(&missing) = recipe.requires.iter().find(|&&required| game.active[required] == 0) {
        return Some(Constraint::Requires(missing));
    }
    let cost = recipe.next_cost(game.owned[component])?;
    let &(resource, _) = cost.iter().find(|&&(resource, amount)| game.stocks[resource] < amount)?;
    Some(Constraint::Cost(resource))
}

/// The same as [`tally`] for any level, by the plain rules. A cap counts in each minute in which its stock is full.
/// Where nothing is consumed, the minutes in which nothing is bought or arrives are taken together.
pub fn tally_by_rules(grid: &Grid, schedule: &[Vec<usize>]) -> Option<BTreeMap<Constraint, usize>> {
    let horizon = schedule.len() as u32;
    let mut tally = BTreeMap::new();
    let mut purchases = purchases_of(schedule).peekable();
    let mut state = GridState::new(grid);
    while state.minute < horizon {
        let stalls = state.produce(grid).ok()?;
        let mut met: Vec<Constraint> =
            stalls.iter().map(|it| Constraint::Stall { component: it.component, resource: it.wanting }).collect();
        let full: Vec<bool> = (0..grid.resources.len()).map(|it| state.stocks[it] == state.cap(grid, it)).collect();
        while let Some(purchase) = purchases.next_if(|purchase| purchase.minute == state.minute) {
            state.activate(grid, purchase.component).ok()?;
        }
        for (index, component) in grid.components.iter().enumerate() {
            if component.max == Some(state.active[index]) && state.bought[index] > 0 {
                met.push(Constraint::Max(index));
            }
        }
        match purchases.peek().map(|next| state.check(grid, next.component)) {
            _ if state.activations == grid.activations_per_minute => met.push(Constraint::Rate),
            Some(Err(Illegal::Requires { component, .. })) => met.push(Constraint::Requires(component)),
            Some(Err(Illegal::CannotPay { resource, .. })) => met.push(Constraint::Cost(resource)),
            _ => {}
        }
        let mut minutes = 1;
        let mut full_minutes: Vec<u32> = full.into_iter().map(u32::from).collect();
        if !grid.has_consumers() && state.activations == 0 {
            let events = [purchases.peek().map(|next| next.minute), state.next_arrival()];
            let last = events.into_iter().flatten().fold(horizon + 1, u32::min) - 1;
            minutes += last - state.minute;
            for (resource, full_minutes) in full_minutes.iter_mut().enumerate() {
                let to_fill = minutes_to_stock(grid, &state, resource, state.cap(grid, resource));
                *full_minutes = minutes.saturating_sub(to_fill);
            }
            state.wait_until(grid, last).ok()?;
        }
        for constraint in met {
            *tally.entry(constraint).or_default() += minutes as usize;
        }
        for (resource, minutes) in full_minutes.into_iter().enumerate().filter(|&(_, minutes)| minutes > 0) {
            *tally.entry(Constraint::Cap(resource)).or_default() += minutes as usize;
        }
    }
    Some(tally)
}
