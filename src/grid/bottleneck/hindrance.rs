//! The limits that a schedule runs into, and the level without each of them.

use std::collections::BTreeMap;

use crate::grid::game::{Game, Plan};
use crate::grid::model::Model;
use crate::grid::{Component, Grid};

/// Something that stands in the way in one minute. Among those met equally often, the last in this order is tried first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hindrance {
    /// All units of this maker of the goal ran, and left too little of a resource for one more.
    NoSpare(usize, usize),
    /// Every activation was used.
    Rate,
    /// The schedule's next unit had to wait for this component.
    Requires(usize),
    /// The schedule's next unit could not be paid for in this resource.
    Cost(usize),
    /// This resource's cap cut some of it off.
    Cap(usize),
    /// Units of a component could not run for want of a resource.
    Stall(usize, usize),
    /// This component, which is for sale, was at its `max` with all its units running.
    Max(usize),
}

impl Hindrance {
    pub fn describe(self, grid: &Grid) -> String {
        let (resource, component) = (|r: usize| &grid.resources[r].name, |c: usize| &grid.components[c].name);
        match self {
            Self::Rate => format!("the activation rate: {} a {}, used up", grid.activations_per_minute, grid.tick),
            Self::NoSpare(c, r) => format!("no {} to spare for another {}", resource(r), component(c)),
            Self::Requires(c) => format!("waiting for {}", component(c)),
            Self::Cost(r) => format!("too little {} for the next activation", resource(r)),
            Self::Cap(r) => format!("{} lost to its cap", resource(r)),
            Self::Stall(c, r) => format!("{} short of {}", component(c), resource(r)),
            Self::Max(c) => format!("{} at its max", component(c)),
        }
    }

    /// The levels that must each make more for this to be a bottleneck.
    pub fn lifted(self, grid: &Grid) -> Vec<Grid> {
        let mut lifted = grid.clone();
        match self {
            Self::Rate => lifted.activations_per_minute += 1,
            Self::Requires(c) => lifted.components.iter_mut().for_each(|it| it.requires.retain(|&other| other != c)),
            Self::Cost(r) => lifted.components.iter_mut().for_each(|component| waive(component, r)),
            Self::Cap(r) => lifted.resources[r].cap = None,
            Self::Max(c) => lifted.components[c].max = grid.components[c].max.map(|max| max + 1),
            // More of the resource must help, and so must more of what the component makes with it.
            Self::NoSpare(c, r) | Self::Stall(c, r) => {
                let none = vec![0; grid.resources.len()];
                let [cost, consumes, mut produces, grants, raises_cap] = [0; 5].map(|_| none.clone());
                produces[r] = grid.components[c].consumes[r];
                let source = Component { cost, consumes, produces, grants, raises_cap, ..Component::default() };
                lifted.components.push(Component { start: 1, max: Some(1), ..source });
                let mut doubled = grid.clone();
                doubled.components[c].produces.iter_mut().for_each(|amount| *amount *= 2);
                return vec![lifted, doubled];
            }
        }
        vec![lifted]
    }
}

fn waive(component: &mut Component, resource: usize) {
    component.cost[resource] = 0;
    if let Some(costs) = &mut component.rising_costs {
        *costs =
            costs.iter().map(|cost| cost.iter().copied().filter(|amount| amount.0 != resource).collect()).collect();
    }
}

/// The number of minutes in which a legal plan meets each hindrance.
pub fn tally(model: &Model, plan: &Plan) -> Option<BTreeMap<Hindrance, usize>> {
    let (mut tally, mut met) = (BTreeMap::new(), Vec::new());
    let mut game = Game::noting_waste(model).ok()?;
    let mut next = 0;
    loop {
        in_production(model, &game, &mut met);
        let over = game.round == model.rounds;
        if !over {
            game.follow(model, plan).then_some(())?;
            next = (next.max(game.round + 1)..model.rounds)
                .find(|&round| plan.round(round).iter().any(|&n| n > 0))
                .unwrap_or(model.rounds);
            if game.slots == 0 {
                met.push(Hindrance::Rate);
            } else if next < model.rounds {
                let units = plan.round(next).iter().enumerate().filter(|&(_, &count)| count > 0);
                met.extend(units.filter_map(|(component, _)| in_activation(model, &game, component)));
            }
        }
        met.sort_unstable();
        met.dedup();
        met.drain(..).for_each(|hindrance| *tally.entry(hindrance).or_default() += 1);
        if over {
            return Some(tally);
        }
        game.end_round(model, plan).ok()?;
    }
}

fn in_production(model: &Model, game: &Game, met: &mut Vec<Hindrance>) {
    let goal_per_run =
        |c: usize| model.grid.components[c].produces[model.goal()] - model.grid.components[c].consumes[model.goal()];
    let Some(waste) = &game.waste else { return };
    let stalls = waste.stalls.iter().filter(|stall| goal_per_run(stall.component) >= 0);
    met.extend(stalls.map(|stall| Hindrance::Stall(stall.component, stall.wanting)));
    for (component, recipe) in model.recipes.iter().enumerate().filter(|&(component, _)| goal_per_run(component) >= 0) {
        if game.active[component] == 0 || waste.stalls.iter().any(|stall| stall.component == component) {
            continue;
        }
        if recipe.for_sale && recipe.max == Some(game.owned[component]) {
            met.push(Hindrance::Max(component));
        } else if goal_per_run(component) > 0 {
            let short = recipe.consumes.iter().filter(|&&(resource, amount)| game.stocks[resource] < amount);
            met.extend(short.map(|&(resource, _)| Hindrance::NoSpare(component, resource)));
        }
    }
    met.extend(waste.spilled.iter().copied().map(Hindrance::Cap));
}

/// What keeps a unit of a component from being activated now.
fn in_activation(model: &Model, game: &Game, component: usize) -> Option<Hindrance> {
    let recipe = &model.recipes[component];
    let missing = recipe.requires.iter().find(|&&required| game.active[required] == 0);
    let short =
        || recipe.next_cost(game.owned[component])?.iter().find(|&&(resource, amount)| game.stocks[resource] < amount);
    missing.map(|&required| Hindrance::Requires(required)).or_else(|| short().map(|&(r, _)| Hindrance::Cost(r)))
}
