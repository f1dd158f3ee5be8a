//! The solver against known answers and against brute force. Each pruning rule has further tests beside it.

pub mod crowded;
pub mod levels;

use std::sync::atomic::AtomicUsize;
use std::time::Duration;

use levels::{any_level, best_results, circuits, component, greedy_heaters, grid, north_pole, small_level};
use proptest::prelude::*;

use super::anneal::Annealer;
use super::earliest::{Earliest, earliest, peak};
use super::model::Model;
use super::order::{OrderPlayer, WAIT};
use super::replay::result_of;
use super::rules::{Failure, GridState, Overflow};
use super::simulation::BuildPlan;
use super::solve::{GridSolution, solve};
use super::{Component, Grid, SolvedGrid};
use crate::result::outcome::Outcome;
use crate::support::budget::{Budget, Cancel};
use crate::support::limits;
use crate::testing::seeded;

/// More time than any test needs.
pub fn ample() -> Budget<'static> {
    Budget::new(Duration::from_hours(1))
}

pub fn proven(grid: &Grid, horizon: u32) -> GridSolution {
    let solution = solve(grid, &[horizon], &ample()).remove(0).unwrap();
    assert_eq!(solution.best, solution.bound);
    solution
}

#[test]
fn the_north_pole_opens_as_the_rules_say() {
    let grid = north_pole();
    let mut state = GridState::new(&grid);
    for component in 0..4 {
        state.produce(&grid).unwrap();
        state.activate(&grid, component).unwrap();
    }
    assert_eq!(state.stocks, [3, 2, 1, 0]);
}

#[test]
fn known_answers_are_proven() {
    for (horizon, gifts) in [(1, 0), (10, 10), (20, 42), (30, 96), (60, 393)] {
        assert_eq!(proven(&north_pole(), horizon).best, gifts);
    }
    assert_eq!(proven(&greedy_heaters(), 12).best, 21);
    assert_eq!(proven(&greedy_heaters(), 24).best, 84);
}

/// Searched whole, this takes tens of millions of nodes.
#[test]
fn splitting_settles_a_long_factory() {
    assert_eq!(proven(&circuits(), 45).best, 187);
}

#[test]
fn a_schedule_is_the_same_in_a_list_and_on_more_threads() {
    let idle = AtomicUsize::new(3);
    let horizons = [12, 13, 25];
    let together = solve(&north_pole(), &horizons, &ample().with_idle_threads(&idle));
    assert_eq!(together, horizons.map(|horizon| Ok(proven(&north_pole(), horizon))));
}

/// The linear program rests the surplus ingot works, which in the game drain the battery.
#[test]
fn annealing_alone_makes_a_factory_with_a_battery_work() {
    let components = vec![
        Component { start: 1, ..component("mine", &[3, 0, 0, 0], &[0; 4], &[2, 0, 0, 0]) },
        component("generator", &[9, 0, 0, 0], &[1, 0, 0, 0], &[0, 6, 0, 0]),
        component("ingot-works", &[5, 0, 0, 0], &[2, 3, 0, 0], &[0, 0, 1, 0]),
        component("plate-works", &[8, 0, 0, 0], &[0, 1, 2, 0], &[0, 0, 0, 1]),
    ];
    let mut level = grid(&["ore", "power", "ingots", "plates"], components);
    level.resources[1].cap = Some(30);
    let model = Model::new(&level, 60);
    let mut annealer = Annealer::new(&model).unwrap();
    annealer.try_openings(ample().deadline());
    let made = annealer.run(50_000, 180, None);
    assert!(made >= 180, "{made}");
    assert_eq!(result_of(&level, &annealer.plan().to_schedule(&model)), Some(made));
}

#[test]
fn a_grant_waits_for_the_cap_to_rise() {
    let vault = Component { max: Some(1), delay: 2, raises_cap: vec![100], ..component("vault", &[0], &[0], &[0]) };
    let chest = Component { max: Some(1), grants: vec![50], ..component("chest", &[0], &[0], &[0]) };
    let mut level = grid(&["gold"], vec![vault, chest]);
    level.resources[0].start = 1;
    level.resources[0].cap = Some(1);
    assert_eq!(proven(&level, 4).best, 51);
    assert_eq!(earliest(&level, 51, 9, &proven(&level, 9), &ample()), Earliest { minute: Some(4), proven: true });
}

/// Nothing else is on its way when the chest is bought, so only the round tells the positions apart.
#[test]
fn an_early_grant_does_not_stand_in_for_a_late_one() {
    let forest = Component { start: 1, max: Some(1), ..component("forest", &[0, 0], &[0, 0], &[1, 0]) };
    let vault = Component { max: Some(1), raises_cap: vec![0, 100], ..component("vault", &[6, 0], &[0, 0], &[0, 0]) };
    let chest =
        Component { max: Some(1), delay: 3, grants: vec![0, 50], ..component("chest", &[0, 0], &[0, 0], &[0, 0]) };
    let mut level = grid(&["wood", "gold"], vec![forest, vault, chest]);
    level.resources[1].cap = Some(1);
    assert_eq!(proven(&level, 8).best, 50);
}

#[test]
fn a_cancelled_search_claims_no_more_than_it_knows() {
    let grid = north_pole();
    let cancel = Cancel::new();
    cancel.cancel();
    let cancelled = ample().with_cancel(&cancel);
    let solution = solve(&grid, &[30], &cancelled).remove(0).unwrap();
    assert!(solution.best < 96 && solution.bound >= 96);
    assert!(!earliest(&grid, 42, 30, &proven(&grid, 30), &cancelled).proven);
}

#[test]
fn a_peak_that_was_cut_short_is_not_remembered() {
    let solved = SolvedGrid::solve(north_pole(), vec![30], &ample()).next().unwrap();
    let cancel = Cancel::new();
    cancel.cancel();
    for stopped in [ample().with_cancel(&cancel), ample().with_total(Duration::ZERO)] {
        assert_eq!(solved.peak(20, &stopped), Some([0, i64::MAX]));
    }
    assert_eq!(solved.peak(20, &ample()), Some([42, 42]));
}

#[test]
fn an_overflow_is_an_error() {
    let flood = Component { start: limits::AMOUNT, ..component("flood", &[0], &[0], &[limits::AMOUNT]) };
    let solutions = solve(&grid(&["water"], vec![flood]), &[9, 10], &ample());
    let solution = solutions[0].as_ref().unwrap();
    assert_eq!((solution.best, solution.bound), (9_000_000_036_000_000_000, 9_000_000_036_000_000_000));
    assert_eq!(solutions[1], Err(Failure::Overflow(Overflow { resource: 0, minute: 10 })));
}

#[test]
fn a_level_with_many_activations_is_proven() {
    let mut level = grid(&["fish"], vec![Component { delay: 3, ..component("boat", &[0], &[0], &[1]) }]);
    level.activations_per_minute = limits::ACTIVATIONS;
    assert_eq!(proven(&level, 14).best, 55_000);
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn every_horizon_agrees_with_brute_force((grid, horizon) in any_level()) {
        let solutions = solve(&grid, &(1..=horizon).collect::<Vec<_>>(), &ample());
        for ((solution, most), minutes) in solutions.into_iter().zip(best_results(&grid, horizon)).zip(1..) {
            let GridSolution { best, bound, schedule } = solution.unwrap();
            prop_assert_eq!((best, bound, schedule.len()), (most, most, minutes));
            prop_assert_eq!(result_of(&grid, &schedule), Some(most));
        }
    }

    #[test]
    fn no_activation_is_pointless((grid, horizon) in any_level()) {
        let GridSolution { best, schedule, .. } = proven(&grid, horizon);
        for minute in 0..schedule.len() {
            for index in 0..schedule[minute].len() {
                let mut without = schedule.clone();
                without[minute].remove(index);
                prop_assert!(result_of(&grid, &without) < Some(best));
            }
        }
    }

    #[test]
    fn with_no_time_the_answer_is_still_true((grid, horizon) in small_level()) {
        let solution = solve(&grid, &[horizon], &Budget::new(Duration::ZERO)).remove(0).unwrap();
        prop_assert_eq!(result_of(&grid, &solution.schedule), Some(solution.best));
        prop_assert!(solution.bound >= best_results(&grid, horizon)[horizon as usize - 1]);
    }

    #[test]
    fn the_earliest_minute_agrees_with_brute_force((grid, horizon) in any_level(), share in 0..12_i64) {
        let most = [vec![grid.result(grid.resources[grid.maximize].start)], best_results(&grid, horizon)].concat();
        let target = most.iter().max().unwrap() * share / 10 + 1;
        let first = most.iter().position(|&stock| stock >= target);
        let expected = Earliest { minute: first.map(|minute| minute as u32), proven: true };
        prop_assert_eq!(earliest(&grid, target, horizon, &proven(&grid, horizon), &ample()), expected);
    }

    #[test]
    fn the_peak_agrees_with_brute_force((grid, horizon) in small_level(), minute in 0..9_u32) {
        let (minute, start) = (minute.min(horizon), grid.result(grid.resources[grid.maximize].start));
        let most = best_results(&grid, horizon)[..minute as usize].iter().copied().fold(start, i64::max);
        prop_assert_eq!(peak(&grid, minute, &proven(&grid, horizon), &ample()), [most, most]);
    }

    #[test]
    fn any_order_is_legal_and_any_plan_has_one(
        (grid, horizon) in any_level(),
        order in prop::collection::vec(prop_oneof![4 => 0..4_usize, 1 => Just(WAIT)], 0..9),
    ) {
        let model = Model::new(&grid, horizon);
        let mut player = OrderPlayer::new(&model).unwrap();
        let (stock, plan) = (player.play(&order).unwrap(), player.plan.clone());
        prop_assert_eq!(result_of(&grid, &plan.to_schedule(&model)), Some(grid.result(stock)));
        prop_assert_eq!(player.play(&player.order_of(&plan)), Some(stock));
        prop_assert_eq!(&player.plan, &plan);
    }

    #[test]
    fn batches_follow_the_plain_rules(
        (grid, horizon) in small_level(),
        activations in prop::collection::vec((0..10_usize, 0..4_usize), 0..6),
    ) {
        let mut schedule = vec![Vec::new(); horizon as usize];
        for (minute, component) in activations.into_iter().filter(|&(minute, _)| minute + 1 < horizon as usize) {
            schedule[minute].push(component);
        }
        let model = Model::new(&grid, horizon);
        prop_assert_eq!(BuildPlan::from_schedule(&model, &schedule).result(&model).unwrap().map(|stock| grid.result(stock)), result_of(&grid, &schedule));
    }

    /// Amounts near the limit leave floating point no digits to spare.
    #[test]
    fn huge_amounts_are_exact((mut grid, horizon) in any_level(), odd in 0..3_i64, factor in prop_oneof![Just(40_000_000), Just(400_000_000_000)]) {
        let scale = |amount: &mut i64| *amount = *amount * factor + odd * i64::from(*amount > 1);
        for resource in &mut grid.resources {
            scale(&mut resource.start);
            resource.cap.iter_mut().for_each(scale);
        }
        for Component { cost, rising_costs, consumes, produces, grants, raises_cap, .. } in &mut grid.components {
            cost.iter_mut().chain(consumes).chain(produces).chain(grants).chain(raises_cap).for_each(scale);
            *rising_costs = None;
        }
        prop_assert_eq!(proven(&grid, horizon).best, best_results(&grid, horizon)[horizon as usize - 1]);
    }
}
