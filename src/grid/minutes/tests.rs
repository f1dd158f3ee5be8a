//! Single passes against brute force. They are asked for exactly the optimum, or for one more, since that is where
//! a rule that prunes too much or too little shows.

use std::sync::atomic::AtomicUsize;

use proptest::collection::vec;
use proptest::prelude::*;

use super::dominance::undominated;
use super::layer::{Group, Link, Node};
use super::{MinutePass, MinuteResult, PriceCache, ProgramCache};
use crate::grid::model::{MARKS, Model, Quota, Snapshot};
use crate::grid::simulation::{BuildPlan, Simulation};
use crate::support::budget::Budget;

use crate::grid::tests::ample;
use crate::grid::tests::levels::{brute_force, every_game, north_pole, small_level};
use crate::testing::{check_pruning, seeded};

fn pass(model: &Model, wanted: i64, width: usize, budget: &Budget) -> MinuteResult {
    let game = Simulation::new(model).unwrap();
    let start = Snapshot { stocks: &game.stocks, fleet: &game.fleet(model, &BuildPlan::new(model)) };
    let (mut programs, mut prices, deadline) = (ProgramCache::default(), PriceCache::default(), budget.deadline());
    prices.put(model.rounds, &programs.get(model, model.rounds).solve(model, &[start], deadline)[0].prices);
    MinutePass { model, wanted, width, budget, deadline }.run(start, &mut programs, &mut prices)
}

/// Asking for little keeps the layers large enough to be shared out.
#[test]
fn threads_do_not_change_a_pass() {
    let grid = north_pole();
    let model = Model::new(&grid, 16);
    let idle = AtomicUsize::new(2);
    let [alone, shared] = [ample(), ample().with_idle_threads(&idle)].map(|budget| pass(&model, 1, 6_000, &budget));
    assert!(alone.narrowed);
    assert_eq!((alone.plan, alone.bound), (shared.plan, shared.bound));
}

#[test]
fn a_wide_pass_finds_the_optimum() {
    let rules = [
        "minutes: the bound is too low",
        "minutes: another position is as good",
        "minutes: the unit is too late",
        "minutes: the unit is past saturation",
        "minutes: the unit is locked out",
    ];
    check_pruning(400, &rules, &(small_level(), prop_oneof![Just(0), 0..30_i64]), |((grid, horizon), below)| {
        let model = Model::new(&grid, horizon.max(2));
        let most = brute_force(&grid, horizon.max(2))[model.rounds];
        let outcome = pass(&model, most - below, usize::MAX, &ample());
        prop_assert_eq!((outcome.plan.unwrap().result(&model), outcome.bound), (Ok(Some(most)), most));
        prop_assert_eq!(pass(&model, most + 1, usize::MAX, &ample()).bound, most);
        Ok(())
    });
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_pass_gives_a_true_bound(
        (grid, horizon) in small_level(),
        below in prop_oneof![Just(0), 0..30_i64],
        width in 1..6_usize,
    ) {
        let model = Model::new(&grid, horizon.max(2));
        let most = brute_force(&grid, horizon.max(2))[model.rounds];
        prop_assert!(pass(&model, most - below, width, &ample()).bound >= most);
    }

    #[test]
    fn a_split_loses_no_play(
        (grid, horizon) in small_level(),
        component in 0..4_usize,
        mark in 0..MARKS.len(),
        more in 0..3_i64,
    ) {
        let model = Model::new(&grid, horizon.max(2));
        let best = brute_force(&grid, horizon.max(2))[model.rounds];
        let quota = model.quotas[component][mark];
        let most = (quota.least + more).min(quota.most);
        let halves = [Quota { most, ..quota }, Quota { least: most + 1, ..quota }];
        let halves = halves.map(|half| model.with_quota(component, mark, half));
        let bounds = halves.map(|half| pass(&half, best, usize::MAX, &ample()).bound);
        prop_assert!(bounds[0].max(bounds[1]) >= best);
    }

    #[test]
    fn more_of_a_harmless_resource_never_hurts((grid, horizon) in small_level(), resource in 0..3_usize, more in 1..5_i64) {
        let mut richer = grid.clone();
        let stock = &mut richer.resources[resource];
        stock.start = (stock.start + more).min(stock.cap.unwrap_or(i64::MAX));
        let is_no_worse = brute_force(&richer, horizon).pop() >= brute_force(&grid, horizon).pop();
        prop_assert!(is_no_worse || !Model::new(&grid, horizon).harmless[resource]);
    }

    #[test]
    fn nothing_is_bought_after_its_lockout((grid, horizon) in small_level()) {
        let model = Model::new(&grid, horizon);
        for game in every_game(&grid, horizon).iter().flatten() {
            for (component, recipe) in model.recipes.iter().enumerate() {
                prop_assert!(!model.is_locked_out(&game.active, component) || game.clone().activate(&grid, component).is_err());
                prop_assert!(game.active[component].min(recipe.saturation.unwrap_or(i64::MAX)) <= model.quotas[component][0].most);
            }
        }
    }

    #[test]
    fn a_unit_past_saturation_changes_nothing((grid, horizon) in small_level(), component in 0..4_usize) {
        let units = Model::new(&grid, horizon).recipes[component].saturation;
        let made = [0, 3].map(|more| {
            let mut grid = grid.clone();
            if let Some(units) = units {
                grid.components[component].start = units + more;
            }
            brute_force(&grid, horizon)
        });
        prop_assert_eq!(&made[0], &made[1]);
    }

    #[test]
    fn every_result_is_attainable((grid, horizon) in small_level()) {
        let model = Model::new(&grid, horizon);
        for game in &every_game(&grid, horizon)[model.rounds] {
            let stock = game.stocks[grid.maximize] as i64;
            prop_assert_eq!(model.attainable(stock), stock);
        }
    }

    /// The larger scale does not fit the packed keys.
    #[test]
    fn a_dropped_position_is_dominated_by_one_that_stays(
        (grid, _) in small_level(),
        positions in vec(vec((0..4_i64, 0..2_i64), 3), 1..60),
        scale in prop_oneof![Just(2), Just(1_i64 << 60)],
    ) {
        let model = Model::new(&grid, 2);
        let scaled = |stocks: &Vec<(i64, i64)>| stocks.iter().map(|(high, low)| high * scale + low).collect();
        let positions: Vec<Vec<i64>> = positions.iter().map(scaled).collect();
        let nodes = vec![Node { bound: 0.0, link: Link::default() }; positions.len()];
        let thinned = undominated(&model, &Group { nodes, stocks: positions.concat(), ..Group::default() });
        for stocks in &positions {
            let covers = |r: usize, kept: i64| kept == stocks[r] || (kept > stocks[r] && model.harmless[r]);
            let stands_in = |kept: &[i64]| (0..3).all(|r| covers(r, kept[r]));
            prop_assert!(thinned.stocks.chunks(3).any(stands_in));
        }
    }
}
