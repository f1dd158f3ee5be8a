//! Levels to test on, and the brute force to test against.

use std::collections::HashSet;

use proptest::collection::vec;
use proptest::option::weighted;
use proptest::prelude::*;

use super::crowded::crowded_level;
use crate::grid::rules::GridState;
use crate::grid::{Boost, Boosted, Component, Grid, Resource, narrow, rising_costs};
use crate::support::numbers::fraction;

/// Every game that the plain rules allow after each minute's production step, from minute 1.
pub fn every_game(grid: &Grid, horizon: u32) -> Vec<HashSet<GridState>> {
    let mut minutes = vec![HashSet::from([produced(grid, GridState::new(grid))])];
    for _ in 1..horizon {
        minutes.push(next_minute(grid, &minutes[minutes.len() - 1]));
    }
    minutes
}

/// Every game that can follow these after a minute's activations and the next production step.
pub fn next_minute(grid: &Grid, games: &HashSet<GridState>) -> HashSet<GridState> {
    let mut games = games.clone();
    for _ in 0..grid.activations_per_minute {
        let choices = games.iter().flat_map(|game| (0..grid.components.len()).map(move |c| (game.clone(), c)));
        let activated = choices.filter_map(|(mut game, c)| game.activate(grid, c).is_ok().then_some(game));
        games.extend(activated.collect::<Vec<_>>());
    }
    games.into_iter().map(|game| produced(grid, game)).collect()
}

fn produced(grid: &Grid, mut game: GridState) -> GridState {
    game.produce(grid).unwrap();
    game
}

/// The best result at each horizon, from 1.
pub fn best_results(grid: &Grid, horizon: u32) -> Vec<i64> {
    brute_force(grid, horizon).into_iter().map(|stock| grid.result(stock)).collect()
}

/// The most that any play has in stock in each minute, from minute 1.
pub fn brute_force(grid: &Grid, horizon: u32) -> Vec<i64> {
    let most = |games: &HashSet<GridState>| games.iter().map(|game| game.score(grid) as i64).max().unwrap();
    every_game(grid, horizon).iter().map(most).collect()
}

/// A component with no units at first and no restrictions.
pub fn component(name: &str, cost: &[i64], consumes: &[i64], produces: &[i64]) -> Component {
    let (cost, consumes, produces) = (cost.to_vec(), consumes.to_vec(), produces.to_vec());
    let (grants, raises_cap) = (vec![0; cost.len()], vec![0; cost.len()]);
    Component { name: name.into(), cost, consumes, produces, grants, raises_cap, ..Component::default() }
}

pub fn boost(component: usize, factor: i64) -> Boost {
    Boost { target: Boosted::Component(component), factor: i128::from(factor).into() }
}

/// A grid whose resources start empty, and whose last resource is the goal.
pub fn grid(resources: &[&str], components: Vec<Component>) -> Grid {
    let resources: Vec<_> =
        resources.iter().map(|&name| Resource { name: name.into(), start: 0, cap: None, parts: 1 }).collect();
    Grid {
        maximize: resources.len() - 1,
        resources,
        components,
        activations_per_minute: 1,
        tick: "minute".into(),
        ..Grid::default()
    }
}

pub fn north_pole() -> Grid {
    let components = vec![
        Component { start: 1, ..component("geothermal", &[2, 0, 0, 0], &[0; 4], &[2, 0, 0, 0]) },
        component("toy-robot", &[1, 0, 0, 0], &[1, 0, 0, 0], &[0, 1, 0, 0]),
        component("paper-robot", &[1, 0, 0, 0], &[1, 0, 0, 0], &[0, 0, 1, 0]),
        component("wrapping-robot", &[4, 0, 0, 0], &[1, 1, 1, 0], &[0, 0, 0, 1]),
    ];
    grid(&["electricity", "toys", "paper", "gifts"], components)
}

/// A factory chain whose relaxed game ends with fractions of most machines.
pub fn circuits() -> Grid {
    let components = vec![
        Component { start: 1, ..component("generator", &[6, 0, 0, 0, 0], &[0; 5], &[0, 5, 0, 0, 0]) },
        Component { start: 1, ..component("iron-drill", &[4, 0, 0, 0, 0], &[0, 1, 0, 0, 0], &[2, 0, 0, 0, 0]) },
        component("copper-drill", &[4, 0, 0, 0, 0], &[0, 1, 0, 0, 0], &[0, 0, 2, 0, 0]),
        component("wire-mill", &[5, 0, 2, 0, 0], &[0, 1, 1, 0, 0], &[0, 0, 0, 2, 0]),
        Component { delay: 1, ..component("assembler", &[8, 0, 0, 4, 0], &[1, 2, 0, 3, 0], &[0, 0, 0, 0, 1]) },
    ];
    let mut grid = grid(&["iron", "power", "copper", "wire", "circuits"], components);
    grid.resources[0].start = 12;
    grid
}

/// Heaters that burn the coal before the kiln gets any.
pub fn greedy_heaters() -> Grid {
    let components = vec![
        Component { start: 1, max: Some(1), ..component("market", &[0; 3], &[0; 3], &[2, 0, 0]) },
        Component { start: 1, ..component("mine", &[5, 0, 0], &[0; 3], &[0, 2, 0]) },
        Component { start: 2, max: Some(2), ..component("heater", &[0; 3], &[0, 3, 0], &[0; 3]) },
        component("kiln", &[3, 0, 0], &[0, 1, 0], &[0, 0, 1]),
    ];
    let mut grid = grid(&["coins", "coal", "bricks"], components);
    grid.resources[0].start = 6;
    grid
}

pub const RESOURCES: usize = 3;
pub const COMPONENTS: usize = 4;

/// A small level with every key in play, and a horizon that brute force can reach.
///
/// Its components are a source, two links of a chain to the goal, and a glutton, each with stray amounts added and
/// in any order. Wholly random tables would mostly make nothing, and test nothing.
pub fn small_level() -> impl Strategy<Value = (Grid, u32)> {
    prop_oneof![3 => with_economies(small_chain()), 1 => tight_line(), 2 => crowded_level(0.35)]
}

/// A small level in which nothing is consumed: of one currency or of several, with every other key in play.
pub fn saving_level() -> impl Strategy<Value = (Grid, u32)> {
    let levels = (small_chain(), any::<bool>(), 0..3_u32).prop_map(|((mut grid, horizon), has_one_currency, more)| {
        for component in &mut grid.components {
            component.consumes.fill(0);
            if has_one_currency {
                component.cost = vec![component.cost.iter().sum(), 0, 0];
                component.produces = vec![component.produces.iter().sum::<i64>() / 2, 0, 0];
            }
        }
        if has_one_currency {
            grid.maximize = 0;
        }
        let longer = if grid.activations_per_minute == 1 { horizon + more } else { horizon };
        (grid, longer)
    });
    with_economies(levels)
}

/// An idle game of one resource and growing costs, which last long enough for a purchase to repay itself.
pub fn idle_level() -> impl Strategy<Value = (Grid, u32)> {
    let tier = (3..40_i64, 1..9_i64, 130..260_i64, 0..2_u32);
    (vec(tier, 2), 1..5_i64, 0..30_i64, (1..60_i64, 0..3_usize), 4..17_u32).prop_map(
        |(tiers, click, start, upgrade, horizon)| {
            let mut level =
                grid(&["gold"], vec![Component { start: 1, max: Some(1), ..component("", &[0], &[0], &[click]) }]);
            for (cost, makes, percent, delay) in tiers {
                let mut tier = Component { delay, ..component("", &[cost], &[0], &[makes]) };
                grow(&mut tier, &level.resources, percent);
                level.components.push(tier);
            }
            level.components.push(Component {
                max: Some(1),
                boosts: vec![boost(upgrade.1, 2)],
                ..component("", &[upgrade.0], &[0], &[0])
            });
            level.resources[0].start = start;
            (level, horizon)
        },
    )
}

pub fn any_level() -> impl Strategy<Value = (Grid, u32)> {
    prop_oneof![4 => small_level(), 2 => saving_level(), 1 => idle_level(), 2 => crowded_level(0.0)]
}

/// A mine and a line of works, all paid for in ore. Stores are so small that units soon saturate or lock others out.
fn tight_line() -> impl Strategy<Value = (Grid, u32)> {
    let part = (0..5_i64, 1..4_i64, 1..5_i64, prop_oneof![3 => Just(0), 1 => 1..3_u32]);
    let pace = prop_oneof![(Just(1), 4..=9_u32), (Just(2), 3..=5_u32)];
    (vec(part, COMPONENTS), vec(weighted(0.6, 2..9_i64), 2), 0..COMPONENTS, pace).prop_map(
        |(parts, caps, turn, pace)| {
            let links = [(None, 0), (Some(0), 1), (Some(1), 2), (Some(0), 2)];
            let link = |((cost, used, made, delay), (input, output)): (_, (Option<usize>, usize))| {
                let mut part = Component {
                    delay,
                    start: i64::from(input.is_none()),
                    ..component("", &[cost, 0, 0], &[0; 3], &[0; 3])
                };
                if let Some(input) = input {
                    part.consumes[input] = used;
                }
                part.produces[output] = made;
                part
            };
            let mut level = grid(&["ore", "ingots", "plates"], parts.into_iter().zip(links).map(link).collect());
            level.components.rotate_right(turn / 2);
            level.resources.iter_mut().zip(caps).for_each(|(resource, cap)| resource.cap = cap);
            level.activations_per_minute = pace.0;
            (level, pace.1)
        },
    )
}

/// Gives most levels decimals, and some components growing costs, grants, raised caps or boosts.
fn with_economies(levels: impl Strategy<Value = (Grid, u32)>) -> impl Strategy<Value = (Grid, u32)> {
    let gift = || weighted(0.2, (0..RESOURCES, 1..9_i64));
    let keys = (weighted(0.3, 101..220_i64), gift(), gift(), weighted(0.15, (0..COMPONENTS, 2..4_i64, 1..3_i64)));
    let parts = prop_oneof![3 => Just(1), 1 => 2..4_i64];
    (levels, weighted(0.7, (vec(keys, COMPONENTS), vec(parts, RESOURCES)))).prop_map(|((mut grid, horizon), keys)| {
        let (keys, parts) = keys.unwrap_or_default();
        grid.resources.iter_mut().zip(parts).for_each(|(resource, parts)| resource.parts = parts);
        for (component, (percent, grant, raise, boosting)) in grid.components.iter_mut().zip(keys) {
            if let Some(percent) = percent {
                grow(component, &grid.resources, percent);
            }
            for (table, gift) in [(&mut component.grants, grant), (&mut component.raises_cap, raise)] {
                if let Some((resource, amount)) = gift {
                    table[resource] = amount;
                }
            }
            if let Some((boosted, factor, room)) = boosting {
                component.boosts.push(boost(boosted, factor));
                component.max = Some(component.start + room);
            }
        }
        (grid, horizon)
    })
}

/// Makes each unit of a component cost so many percent of the last.
pub fn grow(component: &mut Component, resources: &[Resource], percent: i64) {
    let costs: Vec<_> = rising_costs(&component.cost, &fraction(percent, 100), resources)
        .take(200)
        .map_while(|cost| narrow(&cost))
        .collect();
    costs[0].iter().for_each(|&(resource, amount)| component.cost[resource] = amount);
    component.rising_costs = Some(costs.into());
}

fn small_chain() -> impl Strategy<Value = (Grid, u32)> {
    let resource = (0..8_i64, weighted(0.25, 0..12_i64)).prop_map(|(start, room)| Resource {
        name: String::new(),
        start,
        cap: room.map(|room| start + room),
        parts: 1,
    });
    let roles = [
        any_component(0..3, None, Some(0)),
        any_component(0..2, Some(0), Some(1)),
        any_component(0..1, Some(1), Some(2)),
        prop_oneof![any_component(0..3, Some(0), None), any_component(0..3, Some(1), None)].boxed(),
    ];
    let components = roles.prop_map(Vec::from).prop_shuffle();
    let pace = prop_oneof![3 => (Just(1), 1..=8_u32), 1 => (Just(2), 3..=5_u32), 1 => (Just(3), 2..=3_u32)];
    (vec(resource, RESOURCES), components, pace).prop_map(
        |(resources, components, (activations_per_minute, horizon))| {
            (
                Grid {
                    resources,
                    components,
                    maximize: RESOURCES - 1,
                    activations_per_minute,
                    tick: "minute".into(),
                    ..Grid::default()
                },
                horizon,
            )
        },
    )
}

fn any_component(start: std::ops::Range<i64>, input: Option<usize>, output: Option<usize>) -> BoxedStrategy<Component> {
    let table = |main: Option<usize>| {
        (vec(prop_oneof![6 => Just(0), 1 => 1..4_i64], RESOURCES), 1..5_i64).prop_map(move |(mut table, amount)| {
            if let Some(resource) = main {
                table[resource] = amount;
            }
            table
        })
    };
    let delay = prop_oneof![4 => Just(0), 2 => 1..3_u32, 1 => 0..12_u32];
    let limits = (start, weighted(0.3, 0..4_i64), delay, weighted(0.15, vec(0..COMPONENTS, 1..3)));
    let build =
        |(cost, consumes, produces, (start, room, delay, required)): (_, _, _, (i64, Option<i64>, _, _))| Component {
            name: String::new(),
            cost,
            consumes,
            produces,
            start,
            max: room.map(|room| start + room),
            delay,
            requires: Option::<Vec<usize>>::unwrap_or_default(required).into_iter().map(|other| (other, 1)).collect(),
            ..component("", &[0; RESOURCES], &[], &[])
        };
    (table(Some(0)), table(input), table(output), limits).prop_map(build).boxed()
}
