//! The search, its rules and its bound against brute force, on small levels that mix every key.

use std::sync::Arc;
use std::time::Duration;

use proptest::collection::vec;
use proptest::option::weighted;
use proptest::prelude::*;
use proptest::sample::select;

use super::bound::upper_bound;
use super::exhaustive::{Exhaustive, Progress, sooner_is_never_worse};
use super::sketch::Game;
use super::*;
use crate::formula::{Dialect, Formula, Rational};
use crate::grid::earliest::{self, Earliest};
use crate::grid::level::{Purchase, schedule_of};
use crate::grid::replay::{GridReplay, result_of};
use crate::grid::rules::GridState;
use crate::grid::solve::solve;
use crate::grid::tests::crowded::crowded_level;
use crate::grid::tests::levels::{
    COMPONENTS, best_results, brute_force, component, grid, idle_level, saving_level, small_level,
};
use crate::grid::tests::{ample, proven};
use crate::grid::{AmountFormula, Boost, Boosted, Component, Count, Grid};
use crate::support::budget::Budget;
use crate::testing::{check_pruning, seeded};

/// `X` and `Y` stand for the units of two components.
const RISING_PRODUCTS: [&str; 5] = ["0.5 + X", "1.5 ^ X", "X * Y + 1 / 3", "if(X >= 2, 6, 1)", "min(4, 1 + sqrt(X))"];
const OTHER_PRODUCTS: [&str; 5] = ["7 - 3 * X", "6 / (1 + X)", "5 * (X % 2)", "if(X == Y, 4, 0.5)", "abs(3 * X - 4)"];
const OWN_COSTS: [&str; 4] = ["1.5 * 1.7 ^ bought", "5 - 2 * bought", "1 + 4 * (bought % 2)", "2 / 3"];
const OTHER_COSTS: [&str; 3] = ["6 - 5 * X", "1 + 3 * X + bought", "4 * 0.5 ^ Y"];

fn formula(text: &str, components: [usize; 2]) -> Arc<AmountFormula> {
    let text = text.replace('X', "units.x").replace('Y', "units.y");
    let formula = Formula::parse("", &text, Dialect::Economy).unwrap();
    let count = |name: &str| match name {
        "bought" => Count::Bought,
        _ => Count::Units(components[usize::from(name == "units.y")]),
    };
    let counts = formula.variables.iter().map(|variable| count(&variable.name)).collect();
    AmountFormula::new(&text, formula, counts).unwrap().into()
}

/// The further keys of one component. Each formula has its resource, and the components that it counts.
#[derive(Clone, Debug)]
struct Keys {
    product: Option<(&'static str, usize, [usize; 2])>,
    cost: Option<(&'static str, usize, [usize; 2])>,
    /// Whether it boosts a resource, which one or which component, and by how many hundredths.
    boost: Option<(bool, usize, i128)>,
    requires: Option<(usize, i64)>,
}

fn keys() -> impl Strategy<Value = Keys> {
    let resource = || prop_oneof![3 => Just(0), 1 => 0..3_usize];
    let counted = || [0..COMPONENTS, 0..COMPONENTS];
    let product = prop_oneof![2 => select(&RISING_PRODUCTS[..]), 1 => select(&OTHER_PRODUCTS[..])];
    let cost = prop_oneof![3 => select(&OWN_COSTS[..]), 1 => select(&OTHER_COSTS[..])];
    let boost = (any::<bool>(), 0..COMPONENTS, 101..260_i128);
    let formulas = (weighted(0.35, (product, resource(), counted())), weighted(0.25, (cost, resource(), counted())));
    (formulas, weighted(0.25, boost), weighted(0.2, (0..COMPONENTS, 1..4_i64)))
        .prop_map(|((product, cost), boost, requires)| Keys { product, cost, boost, requires })
}

fn add_keys(component: &mut Component, keys: &Keys) {
    let resources = component.cost.len();
    if let Some((text, resource, counted)) = keys.product {
        component.produces[resource % resources] = 0;
        component.product_formulas.push((resource % resources, formula(text, counted)));
    }
    if let (Some((text, resource, counted)), None) = (keys.cost, &component.rising_costs) {
        component.cost[resource % resources] = 0;
        component.cost_formulas.push((resource % resources, formula(text, counted)));
    }
    if let Some((is_resource, place, hundredths)) = keys.boost {
        let target = if is_resource { Boosted::Resource(place % resources) } else { Boosted::Component(place) };
        component.boosts.push(Boost { target, factor: Rational::new(hundredths, 100) });
        component.max = component.max.or(Some(component.start + 2));
    }
    component.requires.extend(keys.requires);
}

/// Adds a unit that uses up the goal for as long as another resource lasts. It pays to spend that on anything at all.
fn add_moth(grid: &mut Grid, appetite: i64) {
    let nothing = vec![0; grid.resources.len()];
    let mut consumes = nothing.clone();
    consumes[usize::from(grid.maximize == 0) % nothing.len()] = 1;
    consumes[grid.maximize] = appetite;
    grid.components.push(Component { start: 1, max: Some(1), ..component("moth", &nothing, &consumes, &nothing) });
}

/// A level of any sort that `solver` takes, with the further keys added.
fn levels() -> impl Strategy<Value = (Grid, u32)> {
    let plain = prop_oneof![2 => small_level(), 3 => saving_level(), 2 => idle_level(), 3 => crowded_level(0.0)];
    let moth = weighted(0.15, 1..4_i64);
    (plain, vec(keys(), COMPONENTS), any::<bool>(), moth).prop_map(|((mut grid, horizon), keys, earned, moth)| {
        grid.earned = earned;
        for (component, keys) in grid.components.iter_mut().zip(&keys) {
            add_keys(component, keys);
        }
        if let Some(appetite) = moth {
            add_moth(&mut grid, appetite);
        }
        let longest = [7, 4, 3][grid.activations_per_minute as usize - 1];
        (grid, horizon.min(longest))
    })
}

fn exhaustive_score(grid: &Grid, horizon: u32) -> i128 {
    let mut search = Exhaustive::new(grid, horizon, Scoring::End).unwrap();
    assert_eq!(search.run(usize::MAX, ample().deadline()), Ok(Progress::Finished));
    search.best().score
}

#[test]
fn the_exhaustive_search_and_the_bound_agree_with_brute_force() {
    let rules = [
        "orders: a position is as good",
        "orders: an earlier position is as good",
        "orders: a unit is bought as early as it can be",
    ];
    check_pruning(500, &rules, &levels(), |(grid, horizon)| {
        let most = brute_force(&grid, horizon);
        prop_assert_eq!(exhaustive_score(&grid, horizon), most[horizon as usize - 1].into());
        let bound = upper_bound(&grid, horizon, ample().deadline()).unwrap();
        prop_assert!(most.into_iter().all(|score| i128::from(score) <= bound));
        Ok(())
    });
}

/// A level with a well that makes this formula of `X`, the units of the first of some further components.
fn with_well(product: &str, others: Vec<Component>) -> Grid {
    let product_formulas = vec![(0, formula(product, [1, 1]))];
    let well = Component { start: 1, max: Some(1), product_formulas, ..component("well", &[0], &[0], &[0]) };
    grid(&["gold"], [vec![well], others].concat())
}

/// The permit dries up the well, so it is best bought only just before the palace that requires it.
#[test]
fn a_unit_that_lowers_a_formula_is_bought_late() {
    let permit = Component { max: Some(1), ..component("permit", &[0], &[0], &[0]) };
    let palace = Component { max: Some(1), requires: vec![(1, 1)], ..component("palace", &[20], &[0], &[100]) };
    let level = with_well("5 - 5 * X", vec![permit, palace]);
    assert!(!sooner_is_never_worse(&level, 8));
    assert_eq!(proven(&level, 8).best, 300);
}

/// The mill can be paid for at once, but is better bought after the coupon has arrived.
#[test]
fn a_unit_waits_for_its_discount() {
    let coupon = Component { max: Some(1), delay: 2, ..component("coupon", &[0], &[0], &[0]) };
    let cost_formulas = vec![(0, formula("50 - 50 * X", [1, 1]))];
    let mill = Component { max: Some(1), cost_formulas, ..component("mill", &[0], &[0], &[1]) };
    let mut level = with_well("0 * X", vec![coupon, mill]);
    level.resources[0].start = 50;
    assert_eq!(proven(&level, 10).best, 56);
}

/// The coat is never finished, but it takes the wool without which the moth cannot eat gold.
#[test]
fn a_unit_that_never_runs_can_starve_a_consumer() {
    let product_formulas = vec![(1, formula("5 + 0 * X", [0, 0]))];
    let well = Component { start: 1, max: Some(1), product_formulas, ..component("well", &[0; 2], &[0; 2], &[0; 2]) };
    let coat = Component { delay: 10, ..component("coat", &[9, 0], &[0; 2], &[0; 2]) };
    let mut level = grid(&["wool", "gold"], vec![well, coat]);
    level.resources[0].start = 10;
    add_moth(&mut level, 4);
    assert_eq!(proven(&level, 5).best, 21);
}

#[test]
fn a_formula_that_may_divide_by_nothing_leaves_no_bound() {
    let level = with_well("abs(9 / (2 * X - 5))", vec![component("pump", &[1], &[0], &[0])]);
    assert_eq!(upper_bound(&level, 50, ample().deadline()), None);
}

/// No game ever has to save up for a free unit, so every change to the order is played to its end.
#[test]
fn an_allowance_stops_the_payback_player_and_the_local_search() {
    let free = vec![component("pump", &[0], &[0], &[1]), component("mill", &[0], &[0], &[2])];
    let level = with_well("1 + X", free);
    let sketch = Sketch::new(&level, 100_000).with_allowance(5_000);
    let mut local = LocalSearch::new(&sketch, ample().deadline());
    local.cool(ample().deadline());
    assert!((100..5_000).contains(&local.best().len()), "{}", local.best().len());
    assert!(local.work() < 15_000, "{}", local.work());
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn the_result_is_proven_and_has_no_pointless_purchase((grid, horizon) in levels()) {
        let solution = proven(&grid, horizon);
        prop_assert_eq!(solution.best, best_results(&grid, horizon)[horizon as usize - 1]);
        prop_assert_eq!(result_of(&grid, &solution.schedule), Some(solution.best));
        for minute in 0..solution.schedule.len() {
            for index in 0..solution.schedule[minute].len() {
                let mut without = solution.schedule.clone();
                without[minute].remove(index);
                prop_assert!(result_of(&grid, &without) < Some(solution.best));
            }
        }
    }

    /// Over many minutes the bound takes long steps, which brute force is too slow to reach.
    #[test]
    fn the_bound_holds_for_good_plays_of_long_games((grid, _) in levels(), horizon in 130..400_u32) {
        let sketch = Sketch::new(&grid, horizon);
        if let Ok(search) = IdleSearch::new(&sketch, &[], Scoring::End, ample().deadline()) {
            prop_assert!(upper_bound(&grid, horizon, ample().deadline()).is_none_or(|bound| bound >= search.best.score));
        }
    }

    #[test]
    fn the_earliest_minute_and_the_peak_agree_with_brute_force((grid, horizon) in levels(), share in 0..12_i64, minute in 0..8_u32) {
        let most = [vec![grid.result(grid.first_score())], best_results(&grid, horizon)].concat();
        let target = most.iter().max().unwrap() * share / 10 + 1;
        let first = most.iter().position(|&result| result >= target).map(|minute| minute as u32);
        let solution = proven(&grid, horizon);
        prop_assert_eq!(earliest::earliest(&grid, target, horizon, &solution, &ample()), Earliest { minute: first, proven: true });
        let minute = minute.min(horizon);
        let highest = *most[..=minute as usize].iter().max().unwrap();
        prop_assert_eq!(earliest::peak(&grid, minute, &solution, &ample()), [highest, highest]);
    }

    #[test]
    fn with_no_time_the_known_play_still_counts((mut grid, horizon) in prop_oneof![levels(), small_level()]) {
        let solution = proven(&grid, horizon);
        grid.known_play = GridReplay::new(&grid, &solution.schedule, horizon).unwrap().purchases().collect();
        let hurried = solve(&grid, &[horizon], &Budget::new(Duration::ZERO)).remove(0).unwrap();
        prop_assert!(hurried.best == solution.best && hurried.bound >= solution.best);
    }

    #[test]
    fn jumps_and_replays_follow_single_minutes((grid, _) in levels(), order in vec(0..COMPONENTS, 0..8), horizon in 1..40_u32) {
        let play = Play::of_order(&grid, &order, horizon).unwrap();
        let run = GridReplay::new(&grid, &schedule_of(&play.purchases, horizon), horizon).unwrap();
        let mut state = GridState::new(&grid);
        let mut scores = Vec::new();
        for minute in 1..=horizon {
            state.produce(&grid).unwrap();
            scores.push(state.score(&grid));
            for &Purchase { component, .. } in play.purchases.iter().filter(|purchase| purchase.minute == minute) {
                state.activate(&grid, component).unwrap();
            }
            let replayed = run.minute(minute);
            prop_assert!(replayed.resources.iter().map(|held| held.stock).eq(state.stocks.iter().copied()));
            prop_assert_eq!(replayed.score, state.score(&grid));
        }
        prop_assert_eq!(play.score, state.score(&grid));
        let score = scores[scores.len() / 2].max(i128::from(grid.first_score()) + 1);
        let first = scores.iter().position(|&reached| reached >= score).map(|place| place as u32 + 1);
        prop_assert_eq!(first_meeting(&grid, &play.purchases, score, horizon), first);
    }

    /// With whole amounts there is no rounding for a sketch to leave out.
    #[test]
    fn a_sketch_follows_the_rules((grid, horizon) in prop_oneof![small_level(), saving_level()], order in vec(0..COMPONENTS, 0..8)) {
        let sketch = Sketch::new(&grid, 3 * horizon);
        let mut game = Game::new(&sketch);
        let bought = game.finish(&sketch, &order);
        let play = Play::of_order(&grid, &order, 3 * horizon).unwrap();
        prop_assert_eq!((bought, game.score(&sketch).round() as i128), (play.purchases.len(), play.score));
    }
}
