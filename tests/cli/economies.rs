//! Decimals, growing costs, grants, raised caps and boosts; and what a grid can be held to.

use crate::project::{NORTH_POLE, Project, column};

const BAKERY: &str = include_str!("../cases/economies/bakery.toml");
const BARRACKS: &str = include_str!("../cases/economies/barracks.toml");

/// A level of gold with these keys, and these further keys of its only component.
fn mint(keys: &str, component: &str) -> Project {
    Project::level(&format!(
        "kind = 'grid'\nhorizon = 10\nmaximize = 'gold'\n{keys}\n[[component]]\nname = 'mint'\nstart = 1\n{component}\n"
    ))
}

fn made(project: &Project, arguments: &str) -> String {
    column(&project.rows(arguments), "available")
}

#[test]
fn the_barracks_gives_its_known_answer() {
    Project::level(BARRACKS).run("solve").exits(0).prints(&["at most 26 soldiers", "2.5"]);
}

#[test]
fn the_bakery_gives_its_known_answers() {
    let rows = Project::level(BAKERY).rows("--time-limit 600");
    assert_eq!(column(&rows, "available"), "2037 26261 234502 2438777 15378967");
    assert_eq!(column(&rows, "bound"), column(&rows, "available"));
}

#[test]
fn an_unproven_row_gives_its_interval_and_no_false_diagnosis() {
    let project = Project::level(include_str!("../cases/bottlenecks/false-nothing-adds.toml"));
    let run = project.run("solve --time-limit 0");
    run.prints(&["the best found makes", "the optimum is"]);
    assert!(!run.out.contains("nothing adds"), "{run:?}");
}

#[test]
fn the_cap_that_is_blamed_is_the_one_that_binds() {
    let project = Project::level(include_str!("../cases/bottlenecks/cap-blamed.toml"));
    assert_eq!(column(&project.rows(""), "bottleneck"), "ore lost to its cap in 20 of 20 minutes");
    assert_eq!(made(&project, "--set resources.wood.cap=99"), made(&project, ""));
    assert_ne!(made(&project, "--set resources.ore.cap=99"), made(&project, ""));
}

#[test]
fn a_unit_that_harms_the_goal_is_not_blamed() {
    let rows = Project::level(include_str!("../cases/bottlenecks/harmful-stall-blamed.toml")).rows("--time-limit 600");
    assert!(!column(&rows, "bottleneck").contains("hog"), "{rows:?}");
}

#[test]
fn stocks_are_exact_and_the_result_is_rounded_down() {
    assert_eq!(made(&mint("", "max = 1\nproduces.gold = 0.1"), ""), "1");
    assert_eq!(made(&mint("", "max = 1\nproduces.gold = 0.299"), ""), "2");
    assert_eq!(made(&mint("", "max = 1\nproduces.gold = '2.5'"), "--set component.mint.produces.gold=0.35"), "3");
    // No double holds this start.
    let large = mint("resources.gold.start = 999_999_999_999_998.991", "max = 1\nproduces.gold = 0.001");
    assert_eq!(made(&large, "--horizon 8,9"), "999999999999998 999999999999999");
    assert_eq!(made(&mint("", "max = 1\nproduces.gold = 1e15"), ""), "10000000000000000");
}

#[test]
fn growing_costs_are_exact_and_rounded_up() {
    let left = |keys: &str, schedule: &str| {
        let project = mint("resources.gold.start = 1000\nresources.dust = {}", &format!("produces.dust = 1\n{keys}"));
        project.run(&format!("replay --schedule {schedule}")).exits(0).out.clone()
    };
    // In doubles, 100 × 1.1 is above 110.
    assert!(left("cost.gold = 100\ncost_growth = 1.1", "mint,mint,mint,mint").contains("makes 535 gold"));
    assert!(left("cost.gold = 2.5\ncost_growth = 1", "mint,mint").contains("makes 994 gold"));
    assert!(left("cost.gold = 2.5", "mint,mint").contains("makes 995 gold"));
}

#[test]
fn a_cap_is_raised_before_the_grant_that_it_cuts() {
    let project = mint("resources.gold = { start = 12, cap = 10 }", "max = 2\ngrants.gold = 50\nraises_cap.gold = 5");
    assert_eq!(made(&project, "--horizon 1,2"), "12 20");
}

#[test]
fn mistakes_in_the_keys_are_explained() {
    for (keys, component, says) in [
        ("", "produces.gold = 0.0001", "three decimals"),
        ("", "produces.gold = -1", "at least 0"),
        ("", "produces.gold = nan", "not allowed"),
        ("", "produces.gold = '1.500'", "not allowed"),
        ("", "produces.gold = 1000000000000001", "limit of 1000000000000000"),
        ("resources.gold.cap = 1e17", "produces.gold = 0.5", "with decimals"),
        ("resources.gold = { start = 2.5, cap = 2 }", "produces.gold = 1", "`start` is 2.5"),
        ("", "produces.gold = 1\ncost_growth = 0.15", "1.15"),
        ("", "produces.gold = 1\nboosts.mint = 2", "needs a `max`"),
        ("", "produces.gold = 1\nmax = 2\nboosts.mimt = 2", "did you mean `mint`?"),
        ("", "produces.gold = 1\nmax = 2\nboosts.mint = 0.5", "at least 1"),
        ("", "produces.gold = 1\nraises_cap.gol = 2", "did you mean `gold`?"),
        ("", "produces.gold = 1e15\nmax = 3\nboosts.mint = 1000", "overflow"),
        ("tick = ''", "produces.gold = 1", "`tick`"),
    ] {
        mint(keys, component).run("solve").complains(&[says]);
    }
    let endless = mint("activations_per_minute = 1000", "produces.gold = 1\ncost.gold = 1\ncost_growth = 1.00001");
    endless.run("solve --horizon 200").complains(&["limit of 100000", "`max`"]);
    let uncapped = mint("", "produces.gold = 1\nraises_cap.gold = 2").run("solve");
    assert!(uncapped.exits(0).err.contains("no cap to raise"));
}

#[test]
fn a_long_schedule_is_a_list_of_purchases_that_replay_takes() {
    let project = Project::level(BAKERY);
    let run = project.run("solve --horizon 300");
    run.exits(0).prints(&["at most 2037 cookies in 300 seconds"]);
    let list = run.out.split("Purchases, by second\n").nth(1).unwrap().split("\n\n").next().unwrap();
    project.run(&format!("replay --horizon 300 --schedule '{list}'")).exits(0).prints(&["is 2037 too"]);
    let replay = |schedule: &str| project.run(&format!("replay --horizon 300 --schedule {schedule}"));
    replay("3:cursor,6:cursor").exits(1).prints(&["in second 6", "is 18 cookies, and the stock is 15.3"]);
    replay("20:cursor,20:cursor").exits(1).prints(&["`activations_per_minute`"]);
    replay("301:cursor").exits(1).prints(&["past the horizon"]);
    replay("20:cursor,9:cursor").complains(&["in order"]);
    replay("0:cursor").complains(&["in order"]);
}

#[test]
fn the_earliest_minute_is_checked_and_tuned() {
    // The North Pole makes 42 gifts in 20 minutes.
    let held = |target: i64, range: &str| {
        let level = NORTH_POLE.lines().filter(|line| !line.starts_with("target") && !line.starts_with("horizon"));
        let level: Vec<&str> = level.collect();
        Project::level(&format!("horizon = 30\ntarget = {target}\nexpect.earliest = {range}\n{}", level.join("\n")))
    };
    held(42, "[20, 20]").run("check").exits(0);
    held(43, "[21, 99]").run("check").exits(0);
    for (target, range, says) in [
        (42, "[21, 26]", "earliest is 20, expected 21 to 26"),
        (43, "[5, 20]", "earliest is 21"),
        (97, "[20, 99]", "past the horizon"),
    ] {
        let project = held(target, range);
        let run = project.run("check");
        let said = run.exits(1).out.clone() + &run.err;
        assert!(said.contains(says), "{said}");
        let advised: String =
            said.split("set target = ").nth(1).unwrap().chars().take_while(char::is_ascii_digit).collect();
        held(advised.parse().unwrap(), range).run("check").exits(0);
        project.run("tune --write").exits(0);
        project.run("check").exits(0);
    }
    Project::level("kind = 'energy'\nlives = 1\nencounters = [-1]\nexpect.earliest = [1, 2]")
        .run("check")
        .complains(&["only for grids"]);
}

/// With no time to search, the best play buys nothing, and the bound has the second mint for free.
#[test]
fn a_bounded_result_is_tuned_if_its_whole_interval_passes() {
    let held = |range: &str| {
        mint(&format!("target = 1\nexpect.difficulty = {range}"), "max = 2\ncost.gold = 50\nproduces.gold = 100")
    };
    let rows = held("[0, 1]").rows("--time-limit 0");
    assert_eq!(["status", "available", "bound"].map(|key| column(&rows, key)), ["bounded", "1000", "1900"]);
    for (range, code) in [("[0.4, 0.8]", 0), ("[0.5, 0.8]", 1)] {
        let project = held(range);
        project.run("check --time-limit 0").exits(1);
        project.run("tune --write --time-limit 0").exits(code);
        project.run("check --time-limit 0").exits(code);
    }
}
