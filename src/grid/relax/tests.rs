//! Every bound against the best that brute force can do.

use std::collections::HashSet;

use proptest::collection::vec;
use proptest::prelude::*;

use super::checkpoints::checkpoints;
use super::prices::{Proposal, QuotaPrices};
use super::{Prices, Program, ceilings, whole};
use crate::grid::model::{Model, Snapshot};
use crate::grid::rules::GridState;
use crate::grid::simulation::{BuildPlan, Simulation};
use crate::grid::tests::ample;
use crate::grid::tests::levels::{brute_force, next_minute, north_pole, small_level};
use crate::testing::seeded;

/// The game after trying to activate each of `choices`, one a round, by the batch and by the plain rules.
fn opening(model: &Model, choices: &[usize]) -> (Simulation, Vec<i64>, GridState) {
    let (mut game, mut plan, mut state) =
        (Simulation::new(model).unwrap(), BuildPlan::new(model), GridState::new(model.grid));
    state.produce(model.grid).unwrap();
    for &component in choices.iter().take(model.rounds - 1) {
        if state.activate(model.grid, component).is_ok() {
            game.activate(model, component, 1);
            plan.round_mut(game.round)[component] = 1;
        }
        game.end_round(model, &plan).unwrap();
        state.produce(model.grid).unwrap();
    }
    let fleet = game.fleet(model, &plan);
    (game, fleet, state)
}

fn best_from(model: &Model, state: GridState, left: usize) -> i64 {
    let ends = (0..left).fold(HashSet::from([state]), |games, _| next_minute(model.grid, &games));
    ends.iter().map(|game| game.stocks[model.goal()] as i64).max().unwrap()
}

#[test]
fn the_north_pole_is_bounded_to_within_a_gift() {
    let grid = north_pole();
    for (horizon, gifts) in [(30, 96), (240, 6373)] {
        let model = Model::new(&grid, horizon);
        let (game, fleet, _) = opening(&model, &[]);
        let start = Snapshot { stocks: &game.stocks, fleet: &fleet };
        let program = Program::new(&model, model.rounds, usize::MAX, usize::MAX);
        let relaxed = program.solve(&model, &[start], ample().deadline());
        assert_eq!(whole(relaxed[0].prices.bound(&model, start, model.rounds)), gifts);
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_ceiling_is_never_passed((grid, horizon) in small_level()) {
        let ceilings = ceilings(&Model::new(&grid, horizon));
        prop_assert!(brute_force(&grid, horizon).iter().zip(&ceilings).all(|(most, ceiling)| most <= ceiling));
    }

    /// Prices made for the start and for the position itself, from exact and from rough programs.
    #[test]
    fn proposed_prices_bound_any_position(
        (grid, horizon) in small_level(),
        choices in vec(0..4_usize, 0..5),
        spans in 2..12_usize,
    ) {
        let model = Model::new(&grid, horizon.max(2));
        let (game, fleet, state) = opening(&model, &choices);
        let (position, left) = (Snapshot { stocks: &game.stocks, fleet: &fleet }, model.rounds - game.round);
        let best = best_from(&model, state, left);
        for choices in [&choices[..], &[]] {
            let (game, fleet, _) = opening(&model, choices);
            let program = Program::new(&model, model.rounds - game.round, spans, usize::MAX);
            let origin = Snapshot { stocks: &game.stocks, fleet: &fleet };
            let relaxed = program.solve(&model, &[origin], ample().deadline());
            prop_assert!(whole(relaxed[0].prices.bound(&model, position, left)) >= best);
        }
    }

    #[test]
    fn arbitrary_prices_bound_any_position(
        (grid, horizon) in small_level(),
        choices in vec(0..4_usize, 0..9),
        noise in vec(prop_oneof![30 => Just(0.0), 10 => 0.0..1.5, 1 => prop::num::f64::ANY], 250),
    ) {
        let model = Model::new(&grid, horizon.max(2));
        let (game, fleet, state) = opening(&model, &choices);
        let (position, left) = (Snapshot { stocks: &game.stocks, fleet: &fleet }, model.rounds - game.round);
        let quota = |two: &[f64]| QuotaPrices { toll: two[0], bounty: two[1] };
        let quotas = noise.chunks(4).take(4).map(|four| [quota(&four[..2]), quota(&four[2..])]).collect();
        let proposal = Proposal { jumps: noise[60..].to_vec(), fees: noise[16..].to_vec(), quotas };
        let prices = Prices::new(&model, &checkpoints(&model), left, &proposal);
        prop_assert!(whole(prices.bound(&model, position, left)) >= best_from(&model, state, left));
    }

    #[test]
    fn forced_units_always_run((grid, horizon) in small_level(), choices in vec(0..4_usize, 0..6)) {
        let model = Model::new(&grid, horizon.max(2));
        let (game, fleet, state) = opening(&model, &choices);
        let mut forced = vec![0; grid.components.len()];
        model.forced_runs(&fleet, &mut forced);
        let mut games = HashSet::from([state]);
        for _ in game.round..model.rounds {
            for (game, choice) in games.iter().flat_map(|game| (0..5).map(move |choice| (game, choice))) {
                let mut game = game.clone();
                while choice < 4 && game.activate(&grid, choice).is_ok() {}
                for stall in game.produce(&grid).unwrap() {
                    prop_assert!(game.active[stall.component] - stall.units >= forced[stall.component]);
                }
            }
            games = next_minute(&grid, &games);
        }
    }
}
