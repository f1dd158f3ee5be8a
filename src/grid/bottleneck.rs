//! What holds a schedule back: the hindrance that it meets in the most minutes.

use std::collections::{BTreeMap, BTreeSet};

use super::game::{Game, Plan};
use super::model::Model;
use super::{Grid, Schedule};

/// Something that stands in the way in one minute. Among those met equally often, the last in this order is named.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Hindrance {
    /// All units of this maker of the goal ran, and left too little of a resource for one more.
    NoSpare(usize, usize),
    /// Every activation was used.
    Rate,
    /// The schedule's next unit had to wait for this component.
    Requires(usize),
    /// The schedule's next unit could not be paid for in this resource.
    Cost(usize),
    /// This resource, which the schedule spends, stood at its cap.
    Cap(usize),
    /// Units of a component that leads to the goal could not run for want of a resource.
    Stall(usize, usize),
    /// This maker of the goal was at its `max`, with all its units running.
    Max(usize),
}

/// A few words on what holds a legal schedule back.
pub fn bottleneck(grid: &Grid, schedule: &Schedule) -> String {
    let goal = &grid.resources[grid.maximize];
    let model = Model::new(grid, schedule.len().max(1) as u32);
    let Some((tally, game)) = tally(&model, &Plan::from_schedule(&model, schedule)) else { return String::new() };
    let made = game.stocks[grid.maximize];
    if goal.cap == Some(made) {
        return format!("the cap of {made} {}", goal.name);
    }
    if !(0..grid.components.len()).any(|component| makes(grid, component, grid.maximize) && game.active[component] > 0)
    {
        return format!("nothing adds {} in time", goal.name);
    }
    // Any activation at all uses up a rate of one, so the rate counts only if that is the rule.
    let telling =
        tally.iter().filter(|&(&hindrance, &minutes)| hindrance != Hindrance::Rate || 2 * minutes >= schedule.len());
    let Some((&hindrance, minutes)) = telling.max_by_key(|&(_, minutes)| minutes) else {
        return format!("the horizon of {} minutes", schedule.len());
    };
    format!("{} in {minutes} of {} minutes", describe(grid, hindrance), schedule.len())
}

fn describe(grid: &Grid, hindrance: Hindrance) -> String {
    let (resource, component) = (|r: usize| &grid.resources[r].name, |c: usize| &grid.components[c].name);
    match hindrance {
        Hindrance::Rate => format!("the activation rate: {} a minute, used up", grid.activations_per_minute),
        Hindrance::NoSpare(c, r) => format!("no {} to spare for another {}", resource(r), component(c)),
        Hindrance::Requires(c) => format!("waiting for {}", component(c)),
        Hindrance::Cost(r) => format!("too little {} for the next activation", resource(r)),
        Hindrance::Cap(r) => format!("{} at its cap", resource(r)),
        Hindrance::Stall(c, r) => format!("{} short of {}", component(c), resource(r)),
        Hindrance::Max(c) => format!("{} at its max", component(c)),
    }
}

fn makes(grid: &Grid, component: usize, resource: usize) -> bool {
    grid.components[component].produces[resource] > grid.components[component].consumes[resource]
}

/// The number of minutes in which each hindrance is met, and the game at its end.
fn tally(model: &Model, plan: &Plan) -> Option<(BTreeMap<Hindrance, usize>, Game)> {
    let mut tally = BTreeMap::new();
    let mut game = Game::new(model).ok()?;
    let mut next = 0;
    loop {
        let mut met = BTreeSet::from_iter(in_production(model, &game));
        let over = game.round == model.rounds;
        if !over {
            game.follow(model, plan).then_some(())?;
            next = (next.max(game.round + 1)..model.rounds)
                .find(|&round| plan.round(round).iter().any(|&n| n > 0))
                .unwrap_or(model.rounds);
            if game.slots == 0 {
                met.insert(Hindrance::Rate);
            } else if next < model.rounds {
                let units = plan.round(next).iter().enumerate().filter(|&(_, &count)| count > 0);
                met.extend(units.filter_map(|(component, _)| in_activation(model, &game, component)));
            }
        }
        for hindrance in met {
            *tally.entry(hindrance).or_default() += 1;
        }
        if over {
            return Some((tally, game));
        }
        game.end_round(model, plan).ok()?;
    }
}

fn in_production(model: &Model, game: &Game) -> Vec<Hindrance> {
    let stalls = game.stalls.iter().filter(|stall| !model.recipes[stall.component].produces.is_empty());
    let mut met: Vec<Hindrance> = stalls.map(|stall| Hindrance::Stall(stall.component, stall.wanting)).collect();
    for (component, recipe) in model.recipes.iter().enumerate() {
        let all_run = game.active[component] > 0 && game.stalls.iter().all(|stall| stall.component != component);
        if !all_run || !makes(model.grid, component, model.goal()) {
            continue;
        }
        if recipe.max == Some(game.owned[component]) {
            met.push(Hindrance::Max(component));
        } else {
            let short = recipe.consumes.iter().filter(|&&(resource, amount)| game.stocks[resource] < amount);
            met.extend(short.map(|&(resource, _)| Hindrance::NoSpare(component, resource)));
        }
    }
    let spent = |r: usize| model.consumed[r] || model.grid.components.iter().any(|component| component.cost[r] > 0);
    met.extend(
        (0..model.resources()).filter(|&r| model.caps[r] == Some(game.stocks[r]) && spent(r)).map(Hindrance::Cap),
    );
    met
}

/// What keeps a unit of a component from being activated now.
fn in_activation(model: &Model, game: &Game, component: usize) -> Option<Hindrance> {
    let recipe = &model.recipes[component];
    let missing = recipe.requires.iter().find(|&&required| game.active[required] == 0);
    let short = || recipe.cost.iter().find(|&&(resource, amount)| game.stocks[resource] < amount);
    missing.map(|&required| Hindrance::Requires(required)).or_else(|| short().map(|&(r, _)| Hindrance::Cost(r)))
}
