//! The gate has no holes, and its advice is safe to follow.

use serde_json::{Value, json};

use crate::project::{NORTH_POLE, PRINCESS, Project, ROAD};

const AGAINST: &str = "check --baseline reports/difficulty.csv";

#[test]
fn an_empty_expect_leaves_a_level_on_the_curve() {
    let project = Project::new(&[
        ("CALIBRA.toml", "curve.win_chance = [0.99]"),
        ("levels/a.toml", &format!("{ROAD}energy = 7\n[expect]")),
    ]);
    project.run("check").exits(1).prints(&["the curve wants 0.89 to 1\n"]);
    project.run("check --set expect.win_chance=[0,1]").exits(0);
    project.write("levels/inner/Calibra.toml", "curve.difficulty = [0.1]\nlevels = '.'");
    project.write("levels/inner/b.toml", format!("{PRINCESS}health = 7"));
    project.run("check --level b").exits(1).prints(&["the curve wants 0 to 0.2"]);
}

#[test]
fn what_stops_a_check_shows_in_every_format() {
    let broken = Project::new(&[("calibra.toml", "levels = [oops"), ("levels/a.toml", ROAD)]);
    broken.run("check --format github").exits(2).prints(&["::error file=calibra.toml,line=1,"]);
    broken.run("check --format junit").exits(2).prints(&["tests=\"1\" failures=\"0\" errors=\"1\"", "calibra.toml:1"]);
    for run in [broken.run("check --format json"), Project::level(ROAD).run(&format!("{AGAINST} --format json"))] {
        let json: Value = serde_json::from_str(&run.exits(2).out).unwrap();
        assert_eq!((&json["ok"], &json["results"][0]["verdict"]), (&json!(false), &json!("error")));
    }
}

#[test]
fn json_has_the_new_columns_and_meta() {
    let project = Project::new(&[
        ("levels/a.toml", &format!("{ROAD}meta = {{ by = 'é', on = 2026-01-02, ids = [1, 2, 3, 4, 5, 6, 7, 8] }}")),
        ("levels/b.toml", NORTH_POLE),
    ]);
    let rows = project.rows("--horizon 4");
    assert_eq!(rows[0]["meta"], json!({ "by": "é", "on": "2026-01-02", "ids": [1, 2, 3, 4, 5, 6, 7, 8] }));
    assert_eq!(
        [&rows[0]["confidence"], &rows[1]["confidence"], &rows[1]["meta"]],
        [&json!(1.0), &Value::Null, &Value::Null]
    );
    let keys: Vec<&String> = rows[0].as_object().unwrap().keys().skip(14).take(5).collect();
    assert_eq!(keys, ["message", "hero", "confidence", "novice_chance", "soft_lock"]);
}

#[test]
fn an_unproven_row_drifts_only_where_the_intervals_do_not_meet() {
    let project = Project::level(&format!("{PRINCESS}health = 20"));
    for (stored, exit) in [
        ("bounded,9,20,5,", 0),
        ("bounded,7,20,5,", 0),
        ("unknown,,20,7,", 0),
        ("optimal,7,,7,", 0),
        ("bounded,6,20,5,", 1),
        ("bounded,9,20,8,", 1),
        ("bounded,9,21,5,", 1),
        ("unknown,,20,8,", 1),
        ("impossible,,20,,", 1),
        ("optimal,7,20,7,0.5", 1),
    ] {
        let header = "level,file,mode,variant,horizon,status,required,available,bound,win_chance,novice_chance";
        project.write("reports/difficulty.csv", format!("{header}\na,levels/a.toml,,,,{stored},0.25"));
        assert_eq!(project.run(AGAINST).code, Some(exit), "{stored}");
    }
    let project = Project::level(&include_str!("../cases/grid/slow-start.toml").replace("[30, 50]", "30"));
    for [first, second] in [[600, 0], [0, 600]] {
        project.run(&format!("report --time-limit {first}")).exits(0);
        assert_eq!(project.read("reports/difficulty.csv").contains("bounded"), first == 0);
        project.run(&format!("{AGAINST} --time-limit {second}")).exits(0);
    }
}

#[test]
fn a_name_that_became_a_date_hides_no_drift() {
    let levels = |health| {
        ["1-1", "1-2", "2-10"]
            .map(|name| format!("[[level]]\nname = '{name}'\n{PRINCESS}health = {}\n", health + name.len()))
    };
    for dates in [["1-Jan", "2-Jan", "10-Feb"], ["01.01.2026", "01.02.2026", "02. Okt"], ["46023", "46024", "46063"]] {
        let project = Project::level(&levels(10).concat());
        project.run("report").exits(0);
        let report = project.read("reports/difficulty.csv");
        let resaved = ["1-1", "1-2", "2-10"]
            .iter()
            .zip(dates)
            .fold(report, |text, (name, date)| text.replace(&format!("\n{name},"), &format!("\n{date},")));
        project.write("reports/difficulty.csv", resaved);
        assert_eq!(project.run(AGAINST).exits(0).out, "Checked: 3 passed, 0 failed.\n");
        project.write("levels/a.toml", [&*levels(10)[0], &levels(11)[1], &levels(10)[2]].concat());
        project.run(AGAINST).exits(1).prints(&["1-2: changed from the baseline: available 13 → 14", "2 passed"]);
    }
}

#[test]
fn advice_from_a_sweep_is_not_for_the_file() {
    let project = Project::level(&format!("target = 48\nexpect.difficulty = [0.4, 0.6]\n{NORTH_POLE}"));
    project.run("check").exits(0);
    for sweep in ["--horizon 60", "--set horizon=60", "--set resources.gifts.start=200"] {
        let run = project.run(&format!("check {sweep}"));
        assert!(!run.exits(1).prints(&["check it without them"]).out.contains("set target"));
    }
    project.run("check --horizon 30 --set target=5").exits(1).prints(&["set target = 48"]);
}

#[test]
fn a_mode_gets_advice_of_its_own_only_if_fixing_the_level_would_not_cure_it() {
    let level = |health| format!("health = {health}\n{PRINCESS}expect.difficulty = [0.4, 0.6]\n");
    let project = Project::new(&[
        ("calibra.toml", "modes = { hard.damage = 150, cruel.damage = 400 }"),
        ("levels/a.toml", &level(3)),
    ]);
    project.run("check --mode hard").exits(1).prints(&["set health = 14 in the level as written"]);
    let run = project.run("check");
    assert!(
        !run.exits(1)
            .prints(&["set health = 14\n", "set health = 29 under [modes.cruel]"])
            .out
            .contains("[modes.hard]")
    );
    project.write("levels/a.toml", level(14) + "[modes.cruel]\nhealth = 29");
    project.run("check").exits(0);
}
