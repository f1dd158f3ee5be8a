//! What `solve` says about one level, and what-ifs.

use serde_json::json;

use crate::project::{NORTH_POLE, PRINCESS, Project, ROAD, column};

#[test]
fn witnesses() {
    assert_eq!(
        Project::level(PRINCESS).rows("")[0]["witness"],
        json!({ "path": [[0, 0], [0, 1], [0, 2], [1, 2], [2, 2]] })
    );
    let falls = "kind = 'energy'\nlives = 3\nencounters = [1, { damage = 6, times = 3 }]";
    assert_eq!(Project::level(falls).rows("")[0]["witness"], json!({ "deaths": [2, 3] }));
    let row = Project::level(NORTH_POLE).rows("").remove(0);
    let minute = |minute: &serde_json::Value| minute[0].as_str().unwrap_or("-").to_owned();
    let schedule: Vec<String> = row["witness"]["schedule"].as_array().unwrap().iter().map(minute).collect();
    assert_eq!(schedule.len(), 30);
    Project::level(NORTH_POLE)
        .run(&format!("replay --schedule {}", schedule.join(",")))
        .exits(0)
        .prints(&["makes 96 gifts"]);
}

#[test]
fn an_energy_level_is_explained() {
    let project = Project::level("kind = 'energy'\nlives = 1\nenergy = 4\nencounters = [-10]");
    project.run("solve").prints(&[
        "needs 11 energy",
        "30.00%",
        "d10",
        "11 with 2 lives",
        "6 for 50%, 10 for 90%, 11 for 99%",
    ]);
}

#[test]
fn json_has_the_explanations_figures_on_request() {
    let project = Project::level(&format!("target = 10\n{NORTH_POLE}"));
    assert_eq!(project.rows("")[0].get("insights"), None);
    assert_eq!(project.rows("--explain")[0]["insights"], json!([{ "kind": "earliest", "minute": 10, "proven": true }]));
    project.run("solve --explain").complains(&["--format json"]);
}

#[test]
fn a_long_run_is_shortened_round_its_bottleneck() {
    let project = Project::level(
        "kind = 'energy'\nlives = 1\nencounters = [{ heal = 1, times = 499 }, -9, { heal = 1, times = 500 }]",
    );
    let run = project.run("solve");
    run.prints(&["more …", "encounter 500", "< bottleneck", "1000  medkit"]);
    assert!(run.out.lines().count() < 60);
}

#[test]
fn a_grid_shows_its_curve_earliest_minute_and_stalls() {
    let run = Project::level(NORTH_POLE).run("solve --horizon 10,20 --set target=10");
    run.prints(&["at most 42 gifts", "earliest that it can be met is minute 10", "█"]);
    Project::level(include_str!("../cases/grid/greedy-heaters.toml"))
        .run("solve --horizon 12")
        .prints(&["heater (no coal)"]);
}

#[test]
fn only_a_certain_win_is_shown_as_one() {
    let project = Project::level("kind = 'energy'\nlives = 1\nencounters = [{ damage = 'd6', times = 40 }]");
    project.run("solve --set energy=40,41,240,241").prints(&[" 0%", "7.48e-30%", ">99.99%", "100%"]);
    project.run("solve --set energy=40,41,240,241 --format csv").prints(&[
        ",0,",
        ",7.48083343e-32,",
        ",0.999999999,",
        ",1,",
    ]);
}

#[test]
fn a_level_too_large_for_a_win_chance_says_so() {
    let row = Project::level(
        "kind = 'energy'\nlives = 9\nenergy = 9000000\nencounters = [{ damage = 'd999999', times = 999 }]",
    )
    .rows("")
    .remove(0);
    assert!(row["win_chance"].is_null() && row["message"].as_str().unwrap().contains("too large"));
}

#[test]
fn sweeps_give_each_combination_and_leave_other_kinds_alone() {
    let project = Project::new(&[("levels/a.toml", ROAD), ("levels/b.toml", PRINCESS), ("levels/c.toml", NORTH_POLE)]);
    let rows = project.rows("--horizon 10 --set lives=1..2 --set encounters.0=-20,-30");
    assert_eq!(rows[1]["variant"], "lives=1 encounters.0=-30");
    assert_eq!(column(&rows, "required"), "21 31 21 31 7 null");
    assert_eq!(project.values("--level b --set map.2.2=-9,0"), "8 6");
    assert_eq!(project.values("levels/c.toml --horizon 10 --set component.wrapping-robot.max=0,99"), "0 10");
    assert_eq!(project.values("levels/c.toml --horizon 10 --set resources.gifts.start=5"), "15");
    project
        .run("solve --set component.geothermal.cots.electricity=1")
        .complains(&["component.geothermal.cost.electricity"]);
    project.run("solve --set livs=1").complains(&["`lives`"]);
    project.run("solve --level d").complains(&["no level is called `d`"]);
}

#[test]
fn modes_override_and_then_scale() {
    let project = Project::new(&[
        (
            "calibra.toml",
            "things_file = 'things.csv'\n[things]\nbat = { damage = 3 }\n[modes.hard]\ndamage = 150\nheal = 50",
        ),
        ("things.csv", "name,damage,heal\nbat,100,\nrat,d4,\ntea,,3"),
        (
            "levels/a.toml",
            "kind = 'energy'\nlives = 1\nencounters = ['bat', 'tea', 'rat']\n[modes.hard]\nthings.rat = { damage = 5 }\n\
             [modes.long]\n'encounters.1' = -10",
        ),
    ]);
    assert_eq!(column(&project.rows("--mode all"), "mode"), "null hard long");
    assert_eq!(project.values("--mode all"), "5 13 18");
    assert_eq!(project.values("--set things.bat.damage=9"), "11");
    project.run("solve --mode hardd").complains(&["did you mean `hard`?"]);
}

#[test]
fn start_and_goal_keys_win_over_marks() {
    let project = Project::level("kind = 'dungeon'\nmap = [[-9, 'S', -1], [-9, -2, 'G'], [-9, '#', -9]]");
    assert_eq!(project.values(""), "2");
    assert_eq!(project.values("--set start=[1,0] --set goal=[1,1],[0,0]"), "12 impossible");
}

#[test]
fn time_running_out_gives_a_true_interval() {
    let row = Project::level(include_str!("../cases/grid/circuits.toml")).rows("--horizon 45 --time-limit 0").remove(0);
    assert_eq!(row["status"], "bounded");
    assert!(row["available"].as_i64().unwrap() <= 187 && row["bound"].as_i64().unwrap() >= 186);
}
