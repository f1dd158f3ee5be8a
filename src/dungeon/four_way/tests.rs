//! Each part on its own against the brute force, since in a whole solve a good first path can hide a wrong pruning.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use proptest::prelude::*;

use super::anneal::Annealer;
use super::health::HealthRules;
use super::search::OrderSearch;
use super::steiner::SteinerSweep;
use super::{PathSearch, greedy, witness};
use crate::dungeon::effort::Effort;
use crate::dungeon::graph::{Detail, MOST_NODES, MapEvents, MapGraph, MapNode, START};
use crate::dungeon::tests::{any_dungeon, can_win, most_left, path_wins, with_stacks, with_tower_rules};
use crate::dungeon::{Action, Aim, Cell, Dungeon, Feature, Heading, Map, MaxHealth, Moves, path};
use crate::support::budget::Budget;
use crate::support::pruning::fired;

fn endless_effort() -> Effort<'static> {
    Effort::at_most(u64::MAX, &Budget::unlimited())
}

fn simplified<'a>(events: &'a MapEvents<'a>, most_nodes: usize) -> MapGraph<'a> {
    MapGraph::new(events, Detail::Simplified, most_nodes, &mut endless_effort()).unwrap()
}

fn any_map() -> impl Strategy<Value = Dungeon> {
    prop_oneof![any_dungeon(Moves::FourWay, 4, 4), any_dungeon(Moves::FourWay, 2, 8), any_dungeon(Moves::FourWay, 5, 3)]
}

fn check(dungeon: &Dungeon, healths: &[i64], surroundings: usize) {
    let events = MapEvents::new(dungeon);
    let effort = &mut endless_effort();
    let graph = simplified(&events, MOST_NODES);
    let near = simplified(&events, surroundings);
    // One search for all, so that what it remembers is put to the test.
    let mut search = OrderSearch::default();
    for &health in healths {
        let health = health.min(dungeon.highest_health());
        let rules = HealthRules::new(&graph, health);
        let order = search.run(rules, effort).unwrap();
        assert_eq!(order.is_some(), can_win(dungeon, health), "with {health}");
        let escapes = OrderSearch::default().run(HealthRules::new(&near, health), effort).unwrap().is_some();
        assert!(escapes || order.is_none(), "the surroundings rule out {health}");
        for order in order.into_iter().chain(greedy::play(rules, health as u64 % 2, effort).unwrap()) {
            let path = witness::path_of(&graph, order, effort).unwrap().unwrap();
            assert!(path_wins(dungeon, health, &path), "{path:?} loses with {health}");
        }
    }
}

/// The least health of a hero on credit, over every connected set of nodes.
fn least_on_credit(graph: &MapGraph) -> Option<i64> {
    let change = |node: usize| {
        let MapNode { event, has_shared_thing, .. } = graph.nodes[node];
        event.healing() - if has_shared_thing { 0 } else { event.loss() }
    };
    let (mut seen, mut sets, mut least) = (HashSet::new(), vec![BTreeSet::from([START])], None::<i64>);
    while let Some(set) = sets.pop() {
        if set.iter().any(|&node| graph.is_goal(node)) {
            let health = 1 - set.iter().map(|&node| change(node)).sum::<i64>();
            least = Some(least.map_or(health, |least| least.min(health)));
            continue;
        }
        let larger = set.iter().flat_map(|&node| graph.around(node)).map(|next| &set | &BTreeSet::from([next]));
        sets.extend(larger.filter(|set| seen.insert(set.clone())));
    }
    least
}

#[test]
fn the_greedy_player_weighs_a_huge_fight_without_overflow() {
    let damage = 50_000_000_000_000_000;
    let features = vec![Feature::new("titan", Action::fixed(-damage))];
    let map = Map { features, ..Map::plain(3, vec![0, Cell::Feature(0).pack(), 0]) };
    let dungeon = Dungeon::new(Arc::new(map), Moves::FourWay);
    let events = MapEvents::new(&dungeon);
    let graph = simplified(&events, MOST_NODES);
    for seed in 0..30 {
        let order = greedy::play(HealthRules::new(&graph, damage + 1), seed, &mut endless_effort()).unwrap();
        assert_eq!(order, Some(vec![0, 1, 2]));
    }
}

#[test]
fn a_stack_that_takes_more_than_the_cap_is_passed_after_meeting_one_of_its_things_elsewhere() {
    // The hero fights the ogre on the left, drinks the potion below, and then meets only the trap on the right.
    let features = vec![Feature { is_one_object: true, ..Feature::new("ogre", Action::fixed(-4)) }];
    let ogre = Cell::Feature(0).pack();
    let wall = Cell::Wall.pack();
    let mut map = Map { features, ..Map::plain(4, vec![ogre, 0, ogre, 0, wall, 5, wall, wall]) };
    map.stacked.insert(2, vec![Cell::Amount(-4)]);
    let dungeon = Dungeon {
        start: 1,
        goals: vec![3],
        max_health: MaxHealth::Start,
        ..Dungeon::new(Arc::new(map), Moves::FourWay)
    };
    let events = MapEvents::new(&dungeon);
    let graph = MapGraph::whole(&events, Detail::Events, &Budget::unlimited()).unwrap();
    let mut search = PathSearch::new(&graph);
    assert_eq!(search.winning_path(4, &mut endless_effort()), Ok(None));
    assert_eq!(search.winning_path(5, &mut endless_effort()), Ok(Some(vec![1, 0, 1, 5, 1, 2, 3].into())));
}

#[test]
fn every_answer_is_the_brute_forces() {
    let rules = [
        "dungeons: lost before with as much health",
        "dungeons: won before with as little health",
        "dungeons: lost even if nothing spills",
        "dungeons: the outlook is hopeless",
        "dungeons: a node opens no way",
        "dungeons: an errand is finished first",
        "dungeons: a potion is safe to drink",
        "dungeons: the hero outlasts every fight",
        "dungeons: there is a key for every door",
    ];
    let cases = (any_map(), prop::collection::vec(1..20_i64, 6), 1..12_usize);
    crate::testing::check_pruning(1000, &rules, &cases, |(dungeon, healths, surroundings)| {
        check(&dungeon, &healths, surroundings);
        Ok(())
    });
}

/// Asks the search about each of the `costs`, and has the greedy player and the annealer play too.
fn check_tower(dungeon: &Dungeon, costs: &[i64], wins: impl Fn(i64) -> bool) {
    let events = MapEvents::new(dungeon);
    let budget = Budget::unlimited();
    let graph = MapGraph::whole(&events, Detail::Events, &budget).unwrap();
    let check_order = |order, most: i64| {
        let path = witness::path_of(&graph, order, &mut endless_effort()).unwrap().unwrap();
        let cost = path::cost(dungeon, &path).unwrap();
        assert!(cost <= most && path_wins(dungeon, HealthRules::new(&graph, cost).health, &path), "{path:?}");
    };
    let mut search = OrderSearch::default();
    for &cost in costs {
        let order = search.run(HealthRules::new(&graph, cost), &mut endless_effort()).unwrap();
        assert_eq!(order.is_some(), wins(cost), "at a cost of {cost}");
        if let Some(order) = order {
            check_order(order, cost);
        }
        if let Some(order) = greedy::play(HealthRules::new(&graph, cost), 0, &mut endless_effort()).unwrap() {
            fired("dungeons: the greedy player wins");
            check_order(order, cost);
        }
    }
    if let Some((cost, order)) = Annealer::new(&graph).run(&graph, 1000, i64::MIN, 1, budget.deadline()) {
        fired("dungeons: the annealer wins");
        check_order(order, cost);
    }
}

#[test]
fn every_answer_in_a_tower_is_the_brute_forces() {
    let rules = [
        "dungeons: lost before with as much health",
        "dungeons: lost even if nothing spills",
        "dungeons: the outlook is hopeless",
        "dungeons: a node opens no way",
        "dungeons: an errand is finished first",
        "dungeons: a potion is safe to drink",
        "dungeons: the hero outlasts every fight",
        "dungeons: there is a key for every door",
        "dungeons: the annealer wins",
        "dungeons: the greedy player wins",
    ];
    let maps = prop_oneof![any_dungeon(Moves::FourWay, 3, 4), with_stacks(any_dungeon(Moves::FourWay, 2, 5))];
    let cases = (with_tower_rules(maps), prop::collection::vec(1..20_i64, 4));
    crate::testing::check_pruning(600, &rules, &cases, |(dungeon, mut healths)| {
        for health in &mut healths {
            *health = dungeon.highest_health().min(*health);
        }
        check_tower(&dungeon, &healths, |health| can_win(&dungeon, health));
        let left = most_left(&dungeon, healths[0]);
        let costs = [-left - 1, -left.max(1), -healths[1], -healths[2]];
        check_tower(&dungeon.with_aim(Aim::MostLeft(healths[0])), &costs, |cost| -cost <= left);
        Ok(())
    });
}

#[test]
fn the_greedy_player_goes_down_a_ledge_and_makes_no_side_trip_over_one() {
    // The potion of 9 lies beyond a ledge from which there is no way back, and that of 4 behind a trap of 1.
    let wall = Cell::Wall.pack();
    let cells =
        [[9, 0, -1, 0, 0, -5, 0], [wall, wall, wall, -1, wall, wall, wall], [wall, wall, wall, 4, wall, wall, wall]];
    let one_ways = [(1, Heading::Left), (4, Heading::Right)].into();
    let map = Map { one_ways, ..Map::plain(7, cells.concat()) };
    let dungeon = Dungeon { start: 3, goals: vec![6], ..Dungeon::new(Arc::new(map), Moves::FourWay) };
    for (aim, cost) in [(Aim::LeastHealth, 3), (Aim::MostLeft(10), -8)] {
        let dungeon = dungeon.with_aim(aim);
        let events = MapEvents::new(&dungeon);
        let graph = MapGraph::whole(&events, Detail::Events, &Budget::unlimited()).unwrap();
        let order = greedy::play(HealthRules::new(&graph, cost), 0, &mut endless_effort()).unwrap().unwrap();
        let path = witness::path_of(&graph, order, &mut endless_effort()).unwrap().unwrap();
        assert_eq!(path.cells, [3, 10, 17, 10, 3, 4, 5, 6]);
    }
}

#[test]
fn the_annealer_gives_the_same_on_any_number_of_threads() {
    let mut random = fastrand::Rng::with_seed(1);
    let map = Map::plain(8, (0..64).map(|_| random.i32(-9..5)).collect());
    let dungeon = Dungeon::new(Arc::new(map), Moves::FourWay).with_aim(Aim::MostLeft(100));
    let events = MapEvents::new(&dungeon);
    let graph = simplified(&events, MOST_NODES);
    let [one, two] = [1, 2]
        .map(|threads| Annealer::new(&graph).run(&graph, 50_000, i64::MIN, threads, Budget::unlimited().deadline()));
    assert!(one.is_some() && one == two);
}

proptest! {
    #![proptest_config(crate::testing::seeded(1000))]

    #[test]
    fn the_search_through_stacks_is_the_brute_forces(
        dungeon in with_stacks(any_dungeon(Moves::FourWay, 3, 4)),
        dropper in 0..8_usize,
        healths in prop::collection::vec(1..25_i64, 5),
    ) {
        let mut dungeon = dungeon;
        if let Some(feature) = Arc::make_mut(&mut dungeon.map).features.get_mut(dropper)
            && feature.action.is_enemy()
        {
            feature.drops = vec![("red".to_owned(), 1)];
        }
        let events = MapEvents::new(&dungeon);
        let graph = MapGraph::whole(&events, Detail::Events, &Budget::unlimited()).unwrap();
        let mut search = PathSearch::new(&graph);
        for health in healths {
            let health = health.min(dungeon.highest_health());
            let path = search.winning_path(health, &mut endless_effort()).unwrap();
            prop_assert_eq!(path.is_some(), can_win(&dungeon, health), "with {}", health);
            prop_assert!(path.is_none_or(|path| path_wins(&dungeon, health, &path)));
        }
    }

    #[test]
    fn the_steiner_sweep_finds_the_best_of_all_sets_and_a_bound(dungeon in any_map()) {
        let events = MapEvents::new(&dungeon);
        let graph = simplified(&events, MOST_NODES);
        let Some(mut sweep) = SteinerSweep::new(&graph) else { return Ok(()) };
        let found = sweep.finish(&mut endless_effort()).unwrap().map(|(health, _)| health);
        prop_assert_eq!(found, least_on_credit(&graph));
        let least = found.unwrap_or(1000);
        let most = if let MaxHealth::Fixed(cap) = dungeon.max_health { cap } else { least };
        prop_assert!(least < 2 || !can_win(&dungeon, most.min(least - 1)));
    }
}
