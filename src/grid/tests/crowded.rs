//! Levels in which the keys meet.
//!
//! A rule that holds for each key alone can fail where two of them touch the same resource or component, as a grant
//! and a cap do. Levels that scatter their keys over three resources seldom have such a pair. These levels put most of
//! their keys on the goal, and keep its cap low enough to bind.

use std::collections::BTreeSet;

use proptest::collection::vec;
use proptest::option::weighted;
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use super::levels::{self, COMPONENTS, RESOURCES, any_level, component, grow};
use crate::grid::{Boosted, Component, Grid, Resource};
use crate::testing::seeded;

/// A level and a horizon that brute force can reach. Each component consumes something with the chance `consuming`.
pub fn crowded_level(consuming: f64) -> impl Strategy<Value = (Grid, u32)> {
    let pace = prop_oneof![3 => (Just(1), 4..=7_u32), 1 => (Just(2), 3..=4_u32)];
    let components = vec((any_component(consuming), weighted(0.3, 110..220_i64)), COMPONENTS);
    (vec(any_resource(), RESOURCES), components, pace).prop_map(
        |(resources, growing, (activations_per_minute, horizon))| {
            let mut components = Vec::new();
            for (mut component, growth) in growing {
                if let Some(percent) = growth {
                    grow(&mut component, &resources, percent);
                }
                components.push(component);
            }
            (
                Grid {
                    resources,
                    components,
                    maximize: 0,
                    activations_per_minute,
                    tick: "minute".into(),
                    ..Grid::default()
                },
                horizon,
            )
        },
    )
}

fn any_resource() -> impl Strategy<Value = Resource> {
    let parts = prop_oneof![4 => Just(1), 1 => 2..4_i64];
    (0..8_i64, weighted(0.75, 0..6_i64), parts).prop_map(|(start, room, parts)| Resource {
        name: String::new(),
        start,
        cap: room.map(|room| start + room),
        parts,
    })
}

/// With this chance, a table that has one amount below `limit`, most often of the goal. Otherwise it is empty.
fn table(chance: f64, limit: i64) -> impl Strategy<Value = Vec<i64>> {
    let resource = prop_oneof![3 => Just(0), 1 => Just(1)];
    (prop::bool::weighted(chance), resource, 1..limit).prop_map(|(is_given, resource, amount)| {
        let mut table = vec![0; RESOURCES];
        if is_given {
            table[resource] = amount;
        }
        table
    })
}

fn any_component(consuming: f64) -> impl Strategy<Value = Component> {
    let tables = (table(0.7, 6), table(consuming, 4), table(0.45, 4), table(0.45, 12), table(0.4, 12));
    let start = prop_oneof![3 => Just(0), 1 => Just(1_i64)];
    let delay = prop_oneof![Just(0), 1..4_u32];
    let boost = weighted(0.15, (0..COMPONENTS, 2..4_i64));
    let others = (start, weighted(0.6, 1..3_i64), delay, weighted(0.15, 0..COMPONENTS), boost);
    (tables, others).prop_map(
        |((cost, consumes, produces, grants, raises_cap), (start, room, delay, required, boost))| {
            // A component that boosts must have a `max`.
            let room = if boost.is_some() { room.or(Some(1)) } else { room };
            Component {
                grants,
                raises_cap,
                start,
                max: room.map(|room| start + room),
                delay,
                requires: Vec::from_iter(required.map(|other| (other, 1))),
                boosts: Vec::from_iter(boost.map(|(boosted, factor)| levels::boost(boosted, factor))),
                ..component("", &cost, &consumes, &produces)
            }
        },
    )
}

/// The keys that touch a resource.
fn keys_of_resource(grid: &Grid, resource: usize) -> Vec<(&'static str, bool)> {
    let is_in = |table: fn(&Component) -> &Vec<i64>| grid.components.iter().any(|it| table(it)[resource] > 0);
    let has_growing_cost = grid.components.iter().any(|it| it.rising_costs.is_some() && it.cost[resource] > 0);
    let mut boosts = grid.components.iter().flat_map(|it| &it.boosts);
    vec![
        ("maximize", grid.maximize == resource),
        ("start", grid.resources[resource].start > 0),
        ("cap", grid.resources[resource].cap.is_some()),
        ("decimals", grid.resources[resource].parts > 1),
        ("cost", is_in(|it| &it.cost)),
        ("consumes", is_in(|it| &it.consumes)),
        ("produces", is_in(|it| &it.produces)),
        ("grants", is_in(|it| &it.grants)),
        ("raises_cap", is_in(|it| &it.raises_cap)),
        ("cost_growth", has_growing_cost),
        (
            "boosts",
            boosts.any(|it| matches!(it.target, Boosted::Component(unit) if grid.components[unit].makes(resource))),
        ),
    ]
}

/// The keys that touch a component.
fn keys_of_component(grid: &Grid, index: usize) -> Vec<(&'static str, bool)> {
    let component = &grid.components[index];
    let is_given = |table: &[i64]| table.iter().any(|&amount| amount > 0);
    vec![
        ("cost", is_given(&component.cost)),
        ("consumes", is_given(&component.consumes)),
        ("produces", is_given(&component.produces)),
        ("grants", is_given(&component.grants)),
        ("raises_cap", is_given(&component.raises_cap)),
        ("cost_growth", component.rising_costs.is_some()),
        ("start", component.start > 0),
        ("max", component.max.is_some()),
        ("delay", component.delay > 0),
        ("requires", !component.requires.is_empty()),
        ("boosts", !component.boosts.is_empty()),
        ("required", grid.components.iter().any(|other| other.requires.contains(&(index, 1)))),
        (
            "boosted",
            grid.components
                .iter()
                .flat_map(|other| &other.boosts)
                .any(|boost| boost.target == Boosted::Component(index)),
        ),
        ("activations_per_minute", grid.activations_per_minute > 1),
    ]
}

/// Every pair of keys, and whether some resource or component of the level has both.
fn meetings(grid: &Grid) -> BTreeSet<(String, bool)> {
    let resources = (0..grid.resources.len()).map(|index| ("resource", keys_of_resource(grid, index)));
    let components = (0..grid.components.len()).map(|index| ("component", keys_of_component(grid, index)));
    let mut meetings = BTreeSet::new();
    for (place, keys) in resources.chain(components) {
        for (at, (first, has_first)) in keys.iter().enumerate() {
            for (second, has_second) in &keys[at + 1..] {
                meetings.insert((format!("{first} and {second} on a {place}"), *has_first && *has_second));
            }
        }
    }
    meetings
}

#[test]
fn every_pair_of_keys_meets_in_one_level_in_fifty() {
    const LEVELS: usize = 1000;
    let mut runner = TestRunner::new(seeded(1));
    let levels = any_level();
    let mut counts = std::collections::BTreeMap::new();
    for _ in 0..LEVELS {
        let (grid, _) = levels.new_tree(&mut runner).unwrap().current();
        for (pair, meets) in meetings(&grid) {
            *counts.entry(pair).or_insert(0) += usize::from(meets);
        }
    }
    for (pair, count) in counts {
        println!("{count:>6} of {LEVELS}: {pair}");
        assert!(count * 50 >= LEVELS, "{pair} meet in only {count} of {LEVELS} levels");
    }
}
