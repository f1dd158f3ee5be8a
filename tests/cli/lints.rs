//! What is legal, and probably a mistake.

use serde_json::Value;

use crate::project::{NORTH_POLE, PRINCESS, Project, ROAD, column, has_all};

fn codes(project: &Project, arguments: &str) -> String {
    let json: Value = serde_json::from_str(&project.run(&format!("check --format json {arguments}")).out).unwrap();
    column(json["lints"].as_array().unwrap(), "code")
}

fn with_stray_thing(project: &str, level: &str) -> Project {
    let level = format!("{ROAD}energy = 11\nthings.'<r%t>'.damage = 1\n{level}");
    Project::new(&[("calibra.toml", &format!("{project}\n[modes.hard]")), ("levels/a.toml", &level)])
}

#[test]
fn a_lint_is_told_once_in_every_format() {
    let project = with_stray_thing("", "");
    project.run("check").exits(0).prints(&["warning[unused_name]: nothing uses `<r%t>`", "a.toml:5", "1 warning."]);
    project
        .run("check --format github")
        .exits(0)
        .prints(&["::warning file=levels/a.toml,line=5,title=calibra%3A unused_name::"]);
    project.run("check --format junit").exits(0).prints(&[
        "failures=\"0\"",
        "warning[unused_name]: levels/a.toml:5",
        "&lt;r%t",
    ]);
    assert_eq!(codes(&project, ""), "unused_name");
    has_all(&project.run("report").exits(0).err, &["warning[unused_name]"]);
    has_all(&project.read("reports/difficulty.html"), &["1 lint", "nothing uses <code>&lt;r%t&gt;</code>"]);
}

#[test]
fn a_lint_can_be_denied_or_allowed_and_the_level_has_the_last_word() {
    let denied = with_stray_thing("lints.unused_name = 'deny'", "");
    denied.run("check").exits(1).prints(&["failed[unused_name]", "1 denied lint"]);
    denied.run("check --format github").exits(1).prints(&["::error file=levels/a.toml,line=5"]);
    denied.run("check --format junit").exits(1).prints(&["tests=\"3\" failures=\"1\"", "lints.unused_name"]);
    denied.run("check --format json").exits(1).prints(&["\"ok\":false", "\"severity\":\"deny\""]);
    denied.run("solve").exits(0);
    let report = calibra::Campaign::load(denied.path("calibra.toml")).unwrap().solve().unwrap();
    assert_eq!(report.check().iter().map(calibra::Error::lint).collect::<Vec<_>>(), [Some(calibra::Lint::UnusedName)]);

    with_stray_thing("", "").run("check --deny-warnings").exits(1);
    with_stray_thing("lints.unused_name = 'deny'", "lints.unused_name = 'warn'").run("check").exits(0);
    let allowed = with_stray_thing("lints.unused_name = 'deny'", "[Lints]\nUnused-Name = 'Allow'");
    assert_eq!(allowed.run("check --deny-warnings").exits(0).out, "Checked: 2 passed, 0 failed.\n");
    with_stray_thing("lints.unused_nam = 'deny'", "").run("check").complains(&["calibra.toml:1", "`unused_name`?"]);
    with_stray_thing("", "lints.unused_name = 'denny'").run("check").complains(&["a.toml:6", "`deny`?"]);
}

#[test]
fn names_that_nothing_uses() {
    let dungeon =
        "kind = 'dungeon'\nmoves = 'four-way'\nhealth = 50\nmap = 'SxgG'\nthings = { x.damage = 1, gnat.damage = 1 }\n";
    let energy = format!("{ROAD}energy = 50\n");
    for (level, lints) in [
        (dungeon.to_owned(), ""),
        (format!("{dungeon}modes.hard.things.x.damage = 2"), ""),
        (format!("{dungeon}modes.hard.things.y.damage = 2"), "unused_name"),
        (format!("{energy}things.bat.damage = 1\nmodes.hard.encounters = ['bat']"), ""),
        (format!("{energy}name = 'bat'\nthings.bat.damage = 1"), "unused_name"),
        (format!("{energy}modes.hard.'things.gnat.damage' = 2"), "unused_name"),
        (format!("{energy}modes.hrad.lives = 1"), "unused_name"),
        (format!("{energy}modes.harder.lives = 1"), ""),
        (format!("target = 1\nmodes.hard.resources.paper.start = 1\n{NORTH_POLE}"), ""),
        (format!("target = 1\nmodes.hard.resources.wood.start = 1\n{NORTH_POLE}"), "unused_name"),
    ] {
        let project = Project::new(&[("calibra.toml", "legend.g = 'gnat'\n[modes.hard]"), ("levels/a.toml", &level)]);
        assert_eq!(codes(&project, "--horizon 8"), lints, "{level}");
    }
}

#[test]
fn files_that_look_like_levels_and_are_passed_over() {
    let level = format!("{PRINCESS}health = 9");
    for name in ["b.toml.txt", "b.tml", "b.txt", "b", ".b.toml", "Cargo.toml", "target/b.toml"] {
        let project = Project::new(&[("levels/a.toml", &level), (&format!("levels/{name}"), &level)]);
        assert_eq!(codes(&project, ""), "skipped_file", "{name}");
        assert_eq!(codes(&project, &format!("levels levels/{name}")), "", "{name}");
    }
    let others = [
        ("levels/a.toml~", &*level),
        ("levels/Cargo.toml", "[package]"),
        ("levels/map.txt", "S.G"),
        ("levels/a.toml", &level),
    ];
    assert_eq!(codes(&Project::new(&others), ""), "");
}

#[test]
fn what_the_gate_cannot_hold() {
    assert_eq!(codes(&Project::new(&[("calibra.toml", "[modes.hard]"), ("levels/a.toml", ROAD)]), ""), "unchecked");
    let project = Project::level(&format!("target = 0\n{}", include_str!("../cases/grid/circuits.toml")));
    assert_eq!(codes(&project, "--horizon 45 --time-limit 0"), "unproven");
    has_all(
        &project.run("solve --horizon 45 --time-limit 0 --format value").exits(0).err,
        &["[unproven]", "the best found"],
    );
    assert_eq!(project.run("solve --horizon 5 --format value").exits(0).err, "");

    let project = Project::level(&format!("{PRINCESS}health = 9"));
    project.write("calibra.toml", "curve = { difficulty = [0.1], tolerance = 10 }");
    project.run("check").exits(0).prints(&["[wide_tolerance]", "1000%", "calibra.toml:1"]);
    project.write("calibra.toml", "");
    project.write("levels/b.toml", format!("{PRINCESS}health = 9"));
    project.run("report").exits(0);
    let against = "--baseline reports/difficulty.csv";
    assert_eq!(codes(&project, &format!("{against} --tolerance 0.99")), "");
    assert_eq!(codes(&project, &format!("{against} --tolerance 5")), "wide_tolerance");
    std::fs::rename(project.path("levels/b.toml"), project.path("levels/c.toml")).unwrap();
    assert_eq!(codes(&project, against), "baseline_gap baseline_gap");
    project.run(&format!("check {against} --deny-warnings")).exits(1);
    let report = calibra::Campaign::load(project.path("calibra.toml")).unwrap().solve().unwrap();
    assert_eq!(report.warnings_against(project.path("reports/difficulty.csv"), 0.0).unwrap().len(), 2);
}

#[test]
fn a_report_of_some_levels_warns_before_it_replaces_a_fuller_one() {
    let project =
        Project::new(&[("calibra.toml", "[modes.hard]"), ("levels/a.toml", ROAD), ("levels/b.toml", PRINCESS)]);
    for part in ["levels/a.toml", "--level b", "--mode hard", "--set lives=1"] {
        project.run("report").exits(0);
        has_all(&project.run(&format!("report {part}")).exits(0).err, &["[partial_report]", "leaves out 2 results"]);
        assert!(!project.run(&format!("report {part}")).exits(0).err.contains("warning"));
    }
    project.run("report").exits(0);
    assert!(!project.run("report levels").exits(0).err.contains("warning"));
    let whole = project.read("reports/difficulty.csv");
    project.write("calibra.toml", "lints.partial_report = 'deny'\n[modes.hard]");
    project.run("report --level a").complains(&["fuller report"]);
    assert_eq!(project.read("reports/difficulty.csv"), whole);
}
