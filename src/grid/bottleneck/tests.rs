use proptest::prelude::*;

use super::*;
use crate::grid::Component;
use crate::grid::tests::levels::{best_results, boost, component, grid, north_pole, small_level};
use crate::grid::tests::{ample, proven};
use crate::support::budget::Cancel;
use crate::testing::seeded;

fn bottleneck(grid: &Grid, solution: &GridSolution) -> String {
    super::bottleneck(grid, solution, &ample()).unwrap()
}

#[test]
fn cancelling_stops_a_long_analysis_and_the_default_limit_does_not() {
    let mut stalled = north_pole();
    for component in &mut stalled.components {
        component.start = 1;
    }
    let unbeatable = GridSolution { best: 0, bound: 1_000_000, schedule: vec![Vec::new(); 10_000] };
    let no_time = Budget::new(std::time::Duration::ZERO);
    assert!(super::bottleneck(&stalled, &unbeatable, &no_time).unwrap().starts_with("not known"));
    let cancel = Cancel::new();
    cancel.cancel();
    assert_eq!(super::bottleneck(&stalled, &unbeatable, &ample().with_cancel(&cancel)), Err(Stopped));
}

#[test]
fn the_limit_that_is_met_most_often_is_named() {
    let said = |grid: &Grid, horizon| bottleneck(grid, &proven(grid, horizon));
    assert_eq!(said(&north_pole(), 2), "nothing adds gifts in time");
    assert!(said(&north_pole(), 30).starts_with("the activation rate"));
    let mut level = grid(&["fish"], vec![Component { max: Some(2), ..component("boat", &[0], &[0], &[1]) }]);
    assert_eq!(said(&level, 10), "boat at its max in 8 of 10 minutes");
    level.resources[0].cap = Some(5);
    assert_eq!(said(&level, 10), "the cap of 5 fish");
    level.resources[0].cap = None;
    level.components[0].start = 2;
    assert_eq!(said(&level, 10), "the horizon of 10 minutes");
}

#[test]
fn a_one_time_upgrade_is_named_only_if_nothing_else_binds() {
    let mine = Component { start: 1, max: Some(1), ..component("mine", &[0], &[0], &[2]) };
    let drill = Component { max: Some(1), boosts: vec![boost(0, 2)], ..component("drill", &[5], &[0], &[0]) };
    let mut level = grid(&["gold"], vec![mine, drill]);
    assert!(bottleneck(&level, &proven(&level, 30)).starts_with("too little gold"));
    level.components[1].cost[0] = 0;
    assert!(bottleneck(&level, &proven(&level, 30)).starts_with("drill at its max"));
}

#[test]
fn nothing_is_blamed_that_the_bound_does_not_support() {
    let unproven = |bound| bottleneck(&north_pole(), &GridSolution { bound, ..proven(&north_pole(), 30) });
    assert_eq!(unproven(900), "not known: the best found makes 96, and the optimum is 96 to 900");
    assert!(unproven(97).ends_with("minutes of the best found"));
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_named_limit_binds((grid, horizon) in small_level()) {
        // Lifting a limit multiplies the plays.
        let horizon = horizon.min(if grid.activations_per_minute == 1 { 5 } else { 3 });
        let (solution, most) = (proven(&grid, horizon), |grid: &Grid, horizon| best_results(grid, horizon).pop());
        let said = bottleneck(&grid, &solution);
        if let Some(Suspect { constraint, .. }) = confirmed(&grid, &solution, &mut ample().meter()).unwrap() {
            prop_assert!(constraint.lifted(&grid).iter().all(|lifted| most(lifted, horizon) > most(&grid, horizon)));
            if let Constraint::Stall { component: unit, .. } | Constraint::NoSpare { component: unit, .. } | Constraint::Max(unit) = constraint {
                prop_assert!(grid.components[unit].produces[grid.maximize] >= grid.components[unit].consumes[grid.maximize]);
            }
        } else if said.starts_with("the horizon") {
            prop_assert!(most(&grid, horizon + 1) > most(&grid, horizon));
        } else if said.starts_with("nothing adds") {
            prop_assert_eq!(most(&grid, horizon), Some(grid.result(grid.resources[grid.maximize].start)));
        } else {
            prop_assert_eq!(said, "no single limit was found to bind");
        }
    }
}
