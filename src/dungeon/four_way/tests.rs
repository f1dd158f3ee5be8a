//! Each part on its own against the brute force, since in a whole solve a good first path can hide a wrong pruning.

use std::time::{Duration, Instant};

use proptest::prelude::*;

use super::game::Game;
use super::graph::{Graph, MOST_NODES};
use super::search::Search;
use super::{forage, trim, walk};
use crate::dungeon::cells::Cells;
use crate::dungeon::effort::Effort;
use crate::dungeon::tests::{any_dungeon, can_win, path_wins};
use crate::dungeon::{Dungeon, MaxHealth, Moves};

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
            let order = trim::trim(&cells, &graph, order, effort).unwrap();
            let path = walk::walk(&cells, &graph, &order, effort).unwrap();
            assert!(path_wins(dungeon, health, &path), "{path:?} loses with {health}");
        }
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(1000))]

    #[test]
    fn every_answer_is_the_brute_forces(
        dungeon in any_map(),
        healths in prop::collection::vec(1..20_i64, 6),
        surroundings in 1..12_usize,
    ) {
        check(&dungeon, &healths, surroundings);
    }
}
