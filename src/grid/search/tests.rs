//! Single passes against brute force. They are asked for exactly the optimum, or for one more, since that is where
//! a rule that prunes too much or too little shows.

use std::sync::atomic::AtomicUsize;

use proptest::collection::vec;
use proptest::prelude::*;

use super::dominance::thin;
use super::layer::{Group, Link, Node};
use super::{Dominance, Outcome, Pass, Programs, Shelves, span};
use crate::budget::Budget;
use crate::grid::game::{Game, Plan};
use crate::grid::model::{Model, Position, Quota};
use crate::grid::rules::State;
use crate::grid::tests::ample;
use crate::grid::tests::levels::{brute_force, every_game, north_pole, small_level};
use crate::testing::seeded;

fn pass(model: &Model, wanted: i64, width: usize, dominance: Dominance, budget: &Budget) -> Outcome {
    let game = Game::new(model).unwrap();
    let start = Position { stocks: &game.stocks, fleet: &game.fleet(model, &Plan::new(model)) };
    let (mut programs, mut shelves, deadline) = (Programs::default(), Shelves::default(), budget.deadline());
    shelves.put(model.rounds, &programs.get(model, model.rounds).advise(model, &[start], deadline)[0].prices);
    Pass { model, wanted, width, dominance, budget, deadline }.run(start, &mut programs, &mut shelves)
}

fn any_dominance() -> impl Strategy<Value = Dominance> {
    prop_oneof![Just(Dominance::Spanned), Just(Dominance::Strict)]
}

fn contains(span: &[i64], stocks: &[i64]) -> bool {
    stocks.iter().enumerate().all(|(resource, stock)| (span[stocks.len() + resource]..=span[resource]).contains(stock))
}

/// Asking for little keeps the layers large enough to be shared out.
#[test]
fn threads_do_not_change_a_pass() {
    let grid = north_pole();
    let model = Model::new(&grid, 16);
    let idle = AtomicUsize::new(2);
    let [alone, shared] =
        [ample(), ample().with_idle_threads(&idle)].map(|budget| pass(&model, 1, 12_000, Dominance::Strict, &budget));
    assert!(alone.narrowed);
    assert_eq!((alone.plans, alone.bound), (shared.plans, shared.bound));
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_strict_pass_finds_the_optimum((grid, horizon) in small_level(), below in prop_oneof![Just(0), 0..30_i64]) {
        let model = Model::new(&grid, horizon.max(2));
        let most = brute_force(&grid, horizon.max(2))[model.rounds];
        let outcome = pass(&model, most - below, usize::MAX, Dominance::Strict, &ample());
        prop_assert_eq!((outcome.plans[0].result(&model), outcome.bound), (Ok(Some(most)), most));
        prop_assert_eq!(pass(&model, most + 1, usize::MAX, Dominance::Strict, &ample()).bound, most);
    }

    #[test]
    fn any_pass_gives_a_true_bound(
        (grid, horizon) in small_level(),
        below in prop_oneof![Just(0), 0..30_i64],
        width in prop_oneof![1..6_usize, Just(usize::MAX)],
        dominance in any_dominance(),
    ) {
        let model = Model::new(&grid, horizon.max(2));
        let most = brute_force(&grid, horizon.max(2))[model.rounds];
        prop_assert!(pass(&model, most - below, width, dominance, &ample()).bound >= most);
    }

    #[test]
    fn a_split_loses_no_play(
        (grid, horizon) in small_level(),
        component in 0..4_usize,
        more in 0..3_i64,
        dominance in any_dominance(),
    ) {
        let model = Model::new(&grid, horizon.max(2));
        let best = brute_force(&grid, horizon.max(2))[model.rounds];
        let quota = model.quotas[component];
        let most = (quota.least + more).min(quota.most);
        let halves = [Quota { most, ..quota }, Quota { least: most + 1, ..quota }];
        let bounds = halves.map(|half| pass(&model.with_quota(component, half), best, usize::MAX, dominance, &ample()).bound);
        prop_assert!(bounds[0].max(bounds[1]) >= best);
    }

    #[test]
    fn every_result_is_attainable((grid, horizon) in small_level()) {
        let model = Model::new(&grid, horizon);
        for game in &every_game(&grid, horizon)[model.rounds] {
            prop_assert_eq!(model.attainable(game.stocks[grid.maximize]), game.stocks[grid.maximize]);
        }
    }

    #[test]
    fn spans_cover_what_each_position_in_them_does(
        (mut grid, _) in small_level(),
        active in vec(0..4_i64, 4),
        stocks in vec((0..8_i64, 0..5_i64, 0..5_i64), 3),
    ) {
        grid.resources.iter_mut().for_each(|resource| resource.cap = resource.cap.map(|cap| cap + 16));
        let mut state = State::new(&grid);
        state.active.clone_from(&active);
        state.stocks = stocks.iter().map(|(low, below, _)| low + below).collect();
        state.produce(&grid).unwrap();
        let highs = stocks.iter().map(|(low, below, above)| low + below + above);
        let mut spans: Vec<i64> = highs.chain(stocks.iter().map(|stock| stock.0)).collect();
        span::produce(&Model::new(&grid, 2), &active, &mut spans, &mut vec![()]).unwrap();
        prop_assert!(spans.chunks(6).any(|span| contains(span, &state.stocks)));
    }

    /// The larger scale does not fit the packed keys.
    #[test]
    fn thinning_leaves_a_stand_in_for_every_position(
        (grid, _) in small_level(),
        positions in vec(vec((0..4_i64, 0..2_i64), 3), 1..60),
        scale in prop_oneof![Just(2), Just(1_i64 << 60)],
        dominance in any_dominance(),
    ) {
        let model = Model::new(&grid, 2);
        let positions: Vec<Vec<i64>> = positions.iter().map(|at| at.iter().map(|(a, b)| a * scale + b).collect()).collect();
        let nodes = vec![Node { bound: 0.0, link: Link::default() }; positions.len()];
        let spans = positions.iter().flat_map(|stocks| stocks.repeat(2)).collect();
        let thinned = thin(&model, dominance, &Group { nodes, spans, ..Group::default() });
        for stocks in &positions {
            let stands_in = |span: &[i64]| (0..3).all(|r| span[r] >= stocks[r] && (!model.consumed[r] || span[3 + r] <= stocks[r]));
            prop_assert!(thinned.spans.chunks(6).any(stands_in));
        }
        prop_assert!(dominance == Dominance::Spanned || thinned.spans.chunks(6).all(|span| span[..3] == span[3..]));
    }
}
