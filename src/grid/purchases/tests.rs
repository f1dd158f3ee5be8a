//! Each rule and bound of the search of purchases against brute force.

use std::collections::HashSet;

use proptest::collection::vec;
use proptest::prelude::*;

use super::*;
use crate::grid::model::Model;
use crate::grid::rules::GridState;
use crate::grid::tests::ample;
use crate::grid::tests::crowded::crowded_level;
use crate::grid::tests::levels::{brute_force, component, grid, grow, idle_level, next_minute, saving_level};
use crate::grid::{Component, Grid};
use crate::testing::{check_pruning, seeded};

fn levels() -> impl Strategy<Value = (Grid, u32)> {
    prop_oneof![2 => saving_level(), 1 => idle_level(), 3 => crowded_level(0.0)]
        .prop_map(|(grid, horizon)| (grid, horizon.max(2)))
}

fn pass(offers: &Offers, wanted: i64, width: usize, allowance: usize) -> PurchaseResult {
    let plan = greedy(offers, GreedyRule::SoonestRepaid, ample().deadline()).unwrap().unwrap();
    let mut bounds = QuickBounds::new(offers);
    bounds.payback = Payback::new(offers.model, &plan, plan.result(offers.model).unwrap().unwrap(), ample().deadline());
    PurchasePass {
        offers,
        wanted,
        stops_at_first: false,
        width,
        assigns: wanted % 2 == 0,
        allowance,
        deadline: ample().deadline(),
    }
    .run(&bounds)
    .unwrap()
}

/// The game after buying what can be had of `order`: by jumps, as a plan, and by the plain rules.
fn opening(model: &Model, order: &[usize]) -> (Economy, BuildPlan, GridState) {
    let (mut at, mut plan, mut state) =
        (Economy::new(model).unwrap(), BuildPlan::new(model), GridState::new(model.grid));
    for &component in order.iter().filter(|&&component| model.recipes[component].for_sale) {
        let mut next = at.clone();
        if let Some(round) = next.buy(model, component).unwrap() {
            while state.minute as usize <= round {
                state.produce(model.grid).unwrap();
            }
            state.activate(model.grid, component).unwrap();
            plan.round_mut(round)[component] += 1;
            at = next;
        }
    }
    while state.minute as usize <= at.round {
        state.produce(model.grid).unwrap();
    }
    (at, plan, state)
}

fn best_from(model: &Model, state: GridState) -> i64 {
    let ends =
        (state.minute as usize..=model.rounds).fold(HashSet::from([state]), |games, _| next_minute(model.grid, &games));
    ends.iter().map(|game| game.stocks[model.goal()] as i64).max().unwrap()
}

#[test]
fn a_building_that_no_play_can_afford_leaves_the_payback_bound_tight() {
    let mut level = grid(&["gold"], vec![Component { start: 1, max: Some(1), ..component("", &[0], &[0], &[4]) }]);
    for (cost, makes, percent) in [(50, 1, 115), (30_000_000, 100_000, 150)] {
        let mut building = component("", &[cost], &[0], &[makes]);
        grow(&mut building, &level.resources, percent);
        level.components.push(building);
    }
    let model = Model::new(&level, 2_000);
    let plan = greedy(&Offers::new(&model).unwrap(), GreedyRule::SoonestRepaid, ample().deadline()).unwrap().unwrap();
    let result = plan.result(&model).unwrap().unwrap();
    let bound =
        Payback::new(&model, &plan, result, ample().deadline()).unwrap().bound(&model, &Economy::new(&model).unwrap());
    assert!(bound < result + result / 20, "{bound} for {result}");
}

#[test]
fn a_wide_pass_finds_the_optimum() {
    let rules = [
        "purchases: the bound is too low",
        "purchases: the bound without competition is too low",
        "purchases: the bound by assignment is too low",
        "purchases: another position is as good",
        "purchases: the unit is too late",
        "purchases: the unit cannot repay its cost",
        "purchases: enough of its product comes in",
        "purchases: waiting makes no room",
    ];
    check_pruning(600, &rules, &(levels(), prop_oneof![Just(0), 0..30_i64]), |((grid, horizon), below)| {
        let model = Model::new(&grid, horizon);
        let most = brute_force(&grid, horizon)[horizon as usize - 1];
        let outcome = pass(&Offers::new(&model).unwrap(), most - below, usize::MAX, usize::MAX);
        let found = outcome.plan.map(|plan| grid.result(plan.result(&model).unwrap().unwrap()));
        prop_assert_eq!(found, Some(grid.result(most)));
        prop_assert_eq!(grid.result(model.attainable(outcome.bound)), grid.result(most));
        Ok(())
    });
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_pass_gives_a_true_bound((grid, horizon) in levels(), width in 1..4_usize, allowance in 0..400_usize) {
        let (model, most) = (Model::new(&grid, horizon), brute_force(&grid, horizon)[horizon as usize - 1]);
        prop_assert!(pass(&Offers::new(&model).unwrap(), 0, width, allowance).bound >= most);
    }

    #[test]
    fn jumps_follow_the_plain_rules((grid, horizon) in levels(), order in vec(0..4_usize, 0..7)) {
        let model = Model::new(&grid, horizon);
        let (at, plan, state) = opening(&model, &order);
        prop_assert!(at.stocks().iter().map(|&stock| i128::from(stock)).eq(state.stocks));
        prop_assert_eq!(plan.result(&model), at.idle_result(&model).map(Some));
    }

    /// The payback bound is fitted to any plan at all.
    #[test]
    fn every_bound_holds_for_any_position(
        (grid, horizon) in levels(),
        order in vec(0..4_usize, 0..6),
        fitted in vec(0..4_usize, 0..9),
    ) {
        let model = Model::new(&grid, horizon);
        let (offers, (at, _, state), (end, plan, _)) = (Offers::new(&model).unwrap(), opening(&model, &order), opening(&model, &fitted));
        let (bounds, best) = (QuickBounds::new(&offers), best_from(&model, state));
        prop_assert!(bounds.by_activations(&at) >= best && NoCompetition::default().bound(&offers, &at) >= best);
        if at.round < model.rounds {
            prop_assert!(bounds.without_purchases(&at) + Assignment::new(&offers).most_gain(&model, &at) >= best);
        }
        let payback = Payback::new(&model, &plan, end.idle_result(&model).unwrap(), ample().deadline());
        prop_assert!(payback.map_or(i64::MAX, |payback| payback.bound(&model, &at)) >= best);
    }

    #[test]
    fn a_pointless_unit_is_never_missed((grid, horizon) in levels(), order in vec(0..4_usize, 0..5)) {
        let model = Model::new(&grid, horizon);
        let (offers, (at, _, state)) = (Offers::new(&model).unwrap(), opening(&model, &order));
        let mut without = grid.clone();
        for component in (0..grid.components.len()).filter(|&component| offers.is_pointless(&at, component)) {
            without.components[component].max = Some(at.owned()[component]);
        }
        prop_assert_eq!(best_from(&Model::new(&without, horizon), state.clone()), best_from(&model, state));
    }

    /// The same purchases in two orders, and in one of them a further one.
    #[test]
    fn a_position_that_is_covered_does_no_better(
        (grid, horizon) in levels(),
        orders in vec(0..4_usize, 1..5).prop_flat_map(|order| (Just(order.clone()), Just(order).prop_shuffle())),
        further in vec(0..4_usize, 0..2),
    ) {
        let model = Model::new(&grid, horizon);
        let (offers, mut fronts) = (Offers::new(&model).unwrap(), Fronts::default());
        let mut games = [opening(&model, &orders.0), opening(&model, &[orders.1, further].concat())];
        games.sort_by_key(|(at, ..)| (at.round, std::cmp::Reverse(at.slots)));
        let [first, second] = games.map(|(at, _, state)| {
            fronts.enter(&offers, &at).unwrap();
            (fronts.merge(model.resources(), at.round).0.len(), best_from(&model, state))
        });
        prop_assert!(second.0 == 1 || first.1 >= second.1);
    }
}
