//! Each part on its own against the brute force, since in a whole solve a good first path can hide a wrong pruning.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use proptest::prelude::*;

use super::game::Game;
use super::graph::{Graph, MOST_NODES, Node, START};
use super::haul::Haul;
use super::search::Search;
use super::{forage, trim, walk};
use crate::dungeon::cells::Cells;
use crate::dungeon::effort::Effort;
use crate::dungeon::tests::{any_dungeon, can_win, path_wins};
use crate::dungeon::{Action, Cell, Dungeon, Feature, Map, MaxHealth, Moves};

fn any_map() -> impl Strategy<Value = Dungeon> {
    prop_oneof![any_dungeon(Moves::FourWay, 4, 4), any_dungeon(Moves::FourWay, 2, 8), any_dungeon(Moves::FourWay, 5, 3)]
}

fn check(dungeon: &Dungeon, healths: &[i64], surroundings: usize) {
    let cells = Cells::new(dungeon);
    let effort = &mut Effort::until(Instant::now() + Duration::from_hours(1));
    let [graph, near] = [MOST_NODES, surroundings].map(|nodes| Graph::new(&cells, nodes, effort).unwrap());
    // One search for all, so that what it remembers is put to the test.
    let mut search = Search::default();
    for &health in healths {
        let health = if let MaxHealth::Fixed(cap) = dungeon.max_health { health.min(cap) } else { health };
        let [game, escape] = [&graph, &near].map(|graph| Game::new(&cells, graph, health));
        let order = search.run(game, game.start(health), effort).unwrap();
        assert_eq!(order.is_some(), can_win(dungeon, health), "with {health}");
        let escapes = Search::default().run(escape, escape.start(health), effort).unwrap().is_some();
        assert!(escapes || order.is_none(), "the surroundings rule out {health}");
        for order in order.into_iter().chain(forage::play(game, health, health as u64 % 2, effort).unwrap()) {
            let order = trim::trim(&cells, &graph, order, effort).unwrap().unwrap();
            let path = walk::walk(&cells, &graph, &order, effort).unwrap();
            assert!(path_wins(dungeon, health, &path), "{path:?} loses with {health}");
        }
    }
}

/// The least health of a hero on credit, over every connected set of nodes.
fn least_on_credit(cells: &Cells, graph: &Graph) -> Option<i64> {
    let change = |node: usize| {
        let Node { deed, split, .. } = graph.nodes[node];
        deed.heal() - if split.is_some() { 0 } else { deed.damage() }
    };
    let (mut seen, mut sets, mut least) = (HashSet::new(), vec![BTreeSet::from([START])], None::<i64>);
    while let Some(set) = sets.pop() {
        if set.iter().any(|&node| graph.nodes[node].cell == cells.dungeon.goal) {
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
    let (cells, effort) = (Cells::new(&dungeon), &mut Effort::of(u64::MAX));
    let graph = Graph::new(&cells, MOST_NODES, effort).unwrap();
    for seed in 0..30 {
        let order = forage::play(Game::new(&cells, &graph, damage + 1), damage + 1, seed, effort).unwrap();
        assert_eq!(order, Some(vec![0, 1, 2]));
    }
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

proptest! {
    #![proptest_config(crate::testing::seeded(1000))]

    #[test]
    fn the_best_haul_is_that_of_all_sets_and_a_bound(dungeon in any_map()) {
        let (cells, effort) = (Cells::new(&dungeon), &mut Effort::of(u64::MAX));
        let graph = Graph::new(&cells, MOST_NODES, effort).unwrap();
        let Some(mut haul) = Haul::new(&cells, &graph) else { return Ok(()) };
        let found = haul.finish(effort).unwrap().map(|(health, _)| health);
        prop_assert_eq!(found, least_on_credit(&cells, &graph));
        let least = found.unwrap_or(1000);
        let most = if let MaxHealth::Fixed(cap) = dungeon.max_health { cap } else { least };
        prop_assert!(least < 2 || !can_win(&dungeon, most.min(least - 1)));
    }
}
