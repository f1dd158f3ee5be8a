//! Formulas, decimal boosts, counted requirements, `earned` and `known_play`; and games that last a day.

use std::fmt::Write;

use crate::project::{Project, column, has_all};

const ORCHARD: &str = include_str!("../../examples/orchard.toml");

/// A level of gold with these keys and components, that lasts ten minutes.
fn level(keys: &str, components: &str) -> Project {
    Project::level(&format!("kind = 'grid'\nhorizon = 10\nmaximize = 'gold'\n{keys}\ncomponent = [{components}]\n"))
}

/// A component whose one unit makes this much gold from the start.
fn mint(gold: &str) -> String {
    format!("{{ name = 'mint', start = 1, max = 1, produces.gold = {gold} }},")
}

fn made(project: &Project, arguments: &str) -> String {
    column(&project.rows(arguments), "available")
}

#[test]
fn a_product_counts_active_units_and_is_rounded_down_once() {
    let towers = "{ name = 'Wizard tower', start = 3, max = 3, produces.gold = '1 / 7' }";
    // 3/7 is 0.428 a minute. Rounded for each unit it would be 0.426.
    assert_eq!(made(&level("", towers), "--horizon 1000"), "428");
    assert_eq!(made(&level("", &(mint("'2 ^ units.wizard_tower'") + towers)), ""), "84");
    assert_eq!(made(&level("", &(mint("'1 - units.wizard_tower'") + towers)), ""), "4");
}

#[test]
fn a_cost_is_rounded_up_to_three_decimals() {
    let project = level("resources.gold.start = 10", "{ name = 'stand', cost.gold = '3.738 * 1.07 ^ bought' }");
    project.run("replay --schedule stand,stand").exits(0).prints(&["6.262", "2.262"]);
    project.run("replay --schedule stand,stand,stand").exits(1).prints(&["its `cost` is 4.28 gold"]);
}

#[test]
fn boosts_have_decimals_and_may_name_a_resource() {
    let boosted = |boosts: &str, more: &str| {
        let sign = format!("{{ name = 'sign', start = 2, max = 2, boosts = {{ {boosts} }} }},");
        made(&level("", &(mint("100") + &sign + more)), "")
    };
    let other = "{ name = 'other', start = 1, max = 1, produces.gold = 10 }";
    assert_eq!(boosted("mint = 1.1", other), "1310");
    assert_eq!(boosted("gold = 1.1", other), "1331");
    assert_eq!(boosted("gold = 1.1", &other.replace("other", "gold")), "1121");
}

#[test]
fn a_requirement_counts_active_units() {
    let others = "{ name = 'farm', max = 5 }, { name = 'barn', max = 1, requires.farm = 3, grants.gold = 50 }";
    let project = level("", &(mint("1") + others));
    assert_eq!(made(&project, "--horizon 4,5"), "4 55");
    assert_eq!(made(&project, "--horizon 4 --set component.barn.requires.farm=2"), "54");
    project.run("replay --schedule farm,farm,barn").exits(1).prints(&["`requires` 3 active units of farm, and has 2"]);
}

#[test]
fn earned_counts_what_was_spent_or_lost_but_not_the_start() {
    let chest = "{ name = 'chest', max = 1, cost.gold = 5, grants.gold = 4 }";
    let project = level("earned = true\ntarget = 13\nresources.gold = { start = 2, cap = 5 }", &(mint("3") + chest));
    project.run("solve").exits(0).prints(&["earns at most 34 gold", "met is minute 3"]);
    assert_eq!(made(&project, "--set earned=false"), "5");
}

#[test]
fn a_known_play_is_a_floor_and_a_stale_one_says_where_it_fails() {
    let components = mint("2") + "{ name = 'mine', cost.gold = 4, produces.gold = 3 }";
    let project = level("target = 40\nknown_play = 'route.txt'", &components);
    project.write("levels/route.txt", "2: mine,\r\n3: mine\r\n");
    assert_eq!(project.run("solve").exits(0).err, "");
    let dear = project.run("solve --set component.mine.cost.gold=5");
    has_all(&dear.err, &["stale_play", "activating mine in minute 2 is illegal", "the stock is 4"]);
    has_all(&project.run("solve --set target=60").err, &["stale_play", "it makes 57 gold in 10 minutes"]);
    level("known_play = 'mien'", &components).run("solve").complains(&["did you mean `mine`"]);
}

#[test]
fn bad_formulas_and_boosts_are_explained() {
    for (keys, words) in [
        ("produces.gold = 'units.mnit'", "did you mean `mint`"),
        ("produces.gold = '2 * farms'", "units.NAME"),
        ("produces.gold = '1 + d6'", "no dice"),
        ("produces.gold = 'bought'", "only a `cost` has `bought`"),
        ("produces.gold = '1,5'", "not allowed as an amount"),
        ("grants.gold = '2 * units.mint'", "only `produces` and `cost`"),
        ("cost.gold = '5 / bought'", "divides by it"),
        ("cost.gold = '5 + bought', cost_growth = 1.1", "put the growth in the formula"),
        ("produces.gold = '6 / (2 - units.other)'", "units.other = 2"),
        ("max = 1, boosts.gold = 0.9", "at least 1"),
        ("max = 1, boosts.glod = 2", "did you mean `gold`"),
        ("max = 1001, boosts.gold = 1.1", "limit of 1000"),
        ("requires.mint = 1.5", "whole number"),
    ] {
        level("", &format!("{}{{ name = 'other', {keys} }}", mint("1"))).run("solve").complains(&[words]);
    }
}

#[test]
fn a_price_that_stops_rising_needs_its_exponent_limited() {
    let run = |exponent: &str| {
        let mine = format!("{{ name = 'mine', cost.gold = 'min(1, 10 ^ {exponent} / 4)', grants.gold = 2 }}");
        level("", &(mint("1") + &mine)).run("solve --horizon 60")
    };
    run("bought").complains(&["too large", "limit the exponent"]);
    run("min(bought, 10)").exits(0).prints(&["at most 119 gold"]);
}

#[test]
fn a_comma_in_a_number_is_suspect() {
    has_all(&level("", &mint("'min(1,000, 5 * units.mint)'")).run("solve").exits(0).err, &["suspect_formula"]);
}

#[test]
fn long_and_wide_levels_need_nothing_to_be_consumed() {
    let wide = |count: usize, first: &str| {
        let mut components = first.to_owned();
        for index in 1..count {
            _ = write!(components, "{{ name = 'c{index}', start = 1, max = 1, produces.gold = 1 }},");
        }
        level("", &components)
    };
    assert_eq!(made(&wide(256, &mint("1")), "--horizon 1000000"), "256000000");
    wide(257, &mint("1")).run("solve").complains(&["limit of 256"]);
    let consumer = "{ name = 'moth', consumes.gold = 1 },";
    wide(33, consumer).run("solve").complains(&["limit of 32", "consumes"]);
    wide(2, consumer).run("solve --horizon 10001").complains(&["limit of 10000", "consumes"]);
}

#[test]
fn amounts_with_decimals_go_up_to_the_limit_of_whole_ones() {
    let project = level("earned = true", &mint("'10 ^ 13 + 0.001'"));
    assert_eq!(made(&project, "--horizon 900000"), "9000000000000000900");
    project.run("solve --horizon 1000000").complains(&["overflow", "9223372036854775807"]);
}

#[test]
fn a_row_without_a_bound_is_bounded_and_claims_nothing() {
    let mine = "{ name = 'mine', cost.gold = 3, produces.gold = 'abs(9 / (2 * units.mine - 5))' }";
    let project = level("expect.available = [0, 1000000000000]", &(mint("1") + mine));
    let hurried = "--horizon 5000 --time-limit 0.05";
    let row = project.rows(hurried).remove(0);
    assert!(row["status"] == "bounded" && row["bound"].is_null(), "{row}");
    project.run(&format!("solve {hurried}")).prints(&["no bound is known"]);
    project.run(&format!("check {hurried}")).exits(1).prints(&["or more"]);
}

#[test]
fn a_day_is_told_by_its_pace_and_its_purchases_replay() {
    let project = Project::level(ORCHARD);
    let run = project.run("solve --time-limit 0");
    run.exits(0).prints(&["billion apples in 24 h", "The longest wait is", "first bought", "log scale"]);
    run.prints(&["a better schedule may buy them: golden ladders", "dearer than all it makes: moon grove"]);
    assert!(!run.out.contains("Never worth"), "{run:?}");
    let result = run.out.split("earns ").nth(1).unwrap().split(' ').next().unwrap();
    let purchases = run.out.split("Purchases, by second\n").nth(1).unwrap();
    project
        .run(&format!("replay --time-limit 0.05 --schedule '{purchases}'"))
        .exits(0)
        .prints(&[&format!("earns {result} apples")]);
    project.run("report --time-limit 0.05").exits(0);
    has_all(
        &project.read("reports/difficulty.html"),
        &["Income, on a log scale", "When each thing is first bought", "12 h"],
    );
}

#[test]
fn only_a_proof_says_what_is_never_worth_buying() {
    let project = level("", &(mint("'1 + 0 * units.mint'") + "{ name = 'statue', max = 1, cost.gold = 5 }"));
    project.run("solve --horizon 600").prints(&["proven", "Never worth buying", "statue"]);
}

/// Without its costs, such a level has a purchase in every minute.
#[test]
fn the_bottleneck_of_a_long_game_is_found_on_little_work() {
    for cost in ["cost.gold = 10, cost_growth = 20", "cost.gold = '10 * 20 ^ bought'"] {
        let mines =
            format!("{{ name = 'mine', {cost}, produces.gold = 1 }}, {{ name = 'pit', {cost}, produces.gold = 2 }}");
        let project = level("earned = true", &(mint("5") + &mines));
        has_all(&column(&project.rows("--horizon 86400"), "bottleneck"), &["too little gold for the next activation"]);
    }
}

#[test]
fn a_bottleneck_is_found_in_a_level_with_formulas() {
    let project = level("", &(mint("1") + "{ name = 'mine', cost.gold = '4 + bought', produces.gold = 3 }"));
    has_all(&column(&project.rows(""), "bottleneck"), &["too little gold for the next activation"]);
}
