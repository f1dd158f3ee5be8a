//! The build gate.

use serde_json::Value;

use crate::project::{NORTH_POLE, PRINCESS, Project, ROAD, Run, utf16};

#[test]
fn a_level_must_be_winnable() {
    Project::level(&format!("{PRINCESS}health = 7")).run("check").exits(0).prints(&["1 passed"]);
    Project::level(&format!("{PRINCESS}health = 6")).run("check").exits(1).prints(&[
        "a.toml:3",
        "grants 6",
        "set health = 7",
    ]);
    Project::level(&format!("target = 97\n{NORTH_POLE}")).run("check").exits(1).prints(&["set target = 96"]);
    Project::level("kind = 'dungeon'\nmap = [[0, '#', 0]]").run("check").exits(1).prints(&["impossible"]);
    Project::level(&format!("{ROAD}energy = 1\nexpect.win_chance = [0, 1]"))
        .run("check")
        .exits(1)
        .prints(&["luckiest"]);
}

#[test]
fn without_an_expectation_an_energy_level_must_be_a_certain_win() {
    Project::level(&format!("{ROAD}energy = 10")).run("check").exits(1).prints(&["set energy = 11"]);
    Project::level(&format!("{ROAD}energy = 10\nexpect.win_chance = [0.9, 1]")).run("check").exits(0);
    Project::level(ROAD).run("check").exits(0).prints(&["0 passed", "1 unchecked"]);
    Project::level(&format!("{ROAD}expect.difficulty = [0, 1]")).run("check").exits(1).prints(&["is empty"]);
}

#[test]
fn ranges_are_inclusive_and_exact() {
    let even = "kind = 'energy'\nlives = 1\nenergy = 4\nencounters = [-10]\nexpect.win_chance = [0.3, 0.3]";
    Project::level(even).run("check").exits(0);
    let three_tenths = "kind = 'dungeon'\nhealth = 10\nmap = [[-2]]";
    let project = Project::new(&[
        ("calibra.toml", "curve = { difficulty = [0.4], tolerance = 0.1 }"),
        ("levels/a.toml", three_tenths),
    ]);
    project.run("check").exits(0);
    project.run("check --set health=11").exits(1).prints(&["0.2727", "0.3 to 0.5", "set health = 8"]);
}

#[test]
fn a_place_on_the_curve_is_among_all_the_projects_levels() {
    let level = |health| format!("{PRINCESS}health = {health}\n");
    let project = Project::new(&[
        ("calibra.toml", "curve = { difficulty = [0.1, 0.7, 1.0], tolerance = 0.01 }"),
        ("levels/1.toml", &format!("[[level]]\n{}[[level]]\n{}", level(70), level(14))),
        ("levels/2.toml", &level(9)),
        ("levels/10.toml", &level(7)),
    ]);
    project.run("check").exits(1).prints(&["3 passed", "2: difficulty is 0.7778", "0.79 to 0.81"]);
    project.run("check levels/10.toml").exits(0).prints(&["1 passed"]);
}

#[test]
fn a_mode_is_held_to_its_own_expectation_only() {
    let level = format!("{PRINCESS}health = 10\nexpect.difficulty = [0.7, 0.7]\n[modes.easy]\nhealth = 70\n");
    Project::level(&level).run("check").exits(0).prints(&["2 passed"]);
    let strict = Project::level(&format!("{level}expect.difficulty = [0.2, 0.3]"));
    strict.run("check").exits(1).prints(&["a (easy)", "a.toml:7", "set health = 28 under [modes.easy]"]);
    strict.edit("levels/a.toml", "modes.easy", "modes.'very easy'");
    strict.run("check").exits(1).prints(&["under [modes.\"very easy\"]"]);
    let listed = format!("[[level]]\n{}expect.difficulty = [0.2, 0.3]\n", level.replace("[modes", "[level.modes"));
    Project::level(&listed).run("check").exits(1).prints(&["set health = 28 under [level.modes.easy]"]);
}

#[test]
fn only_the_longest_horizon_counts_and_a_bounded_row_passes_only_whole() {
    Project::level(&format!("target = 40\n{NORTH_POLE}")).run("check --horizon 10,20").exits(0).prints(&["1 passed"]);
    let project = Project::level(include_str!("../cases/grid/circuits.toml"));
    project
        .run("check --horizon 45 --time-limit 0 --set expect.available=[0,185]")
        .exits(1)
        .prints(&["between", "--time-limit"]);
    project.run("check --horizon 45 --time-limit 0 --set expect.available=[0,999999999]").exits(0);
}

#[test]
fn a_gate_that_checked_nothing_does_not_pass_and_errors_outrank_failures() {
    let project = Project::new(&[
        ("empty/notes.txt", ""),
        ("levels/a.toml", &format!("{ROAD}energy = 2")),
        ("levels/b.toml", "?"),
    ]);
    project.run("check nowhere").complains(&["nowhere"]);
    project.run("check empty").complains(&["no levels"]);
    project.run("check --no-such-flag").exits(2);
    project.run("check").exits(2).prints(&["1 failed", "1 could not be read"]);
}

fn with_baseline() -> Project {
    let project = Project::new(&[
        ("calibra.toml", ""),
        ("levels/a.toml", &format!("name = '=é'\n{PRINCESS}health = 100")),
        ("levels/b.toml", &format!("name = '007'\n{ROAD}energy = 7\nexpect.win_chance = [0, 1]")),
        (
            "levels/c.toml",
            "kind = 'energy'\nlives = 1\nenergy = 8\nencounters = [{ damage = 'd6', times = 7 }]\nexpect.win_chance = [0, 1]",
        ),
    ]);
    project.run("report --format csv").exits(0);
    project
}

const AGAINST: &str = "check --baseline reports/difficulty.csv";

#[test]
fn drift_fails_beyond_the_tolerance_and_new_and_gone_levels_are_noted() {
    let project = with_baseline();
    let mut elsewhere = project.command("check --baseline ../reports/difficulty.csv");
    assert_eq!(
        Run::of(elsewhere.current_dir(project.path("levels")), b"").exits(0).out,
        "Checked: 3 passed, 0 failed.\n"
    );
    assert!(!project.run(&format!("{AGAINST} levels/b.toml")).exits(0).out.contains("gone"));
    project.write("levels/a.toml", format!("name = '=é'\n{PRINCESS}health = 105"));
    std::fs::rename(project.path("levels/b.toml"), project.path("levels/d.toml")).unwrap();
    project.run(AGAINST).exits(1).prints(&["available 100 → 105", "007: new", "gone: 007 in levels/b.toml"]);
    project.run(&format!("{AGAINST} --tolerance 0.049")).exits(1);
    project.run(&format!("{AGAINST} --tolerance 0.05")).exits(0).prints(&["within the tolerance"]);
    project.run(&format!("{AGAINST} levels/d.toml")).complains(&["matches none"]);
}

#[test]
fn a_baseline_matches_from_any_folder_without_a_project_file_too() {
    let project = with_baseline();
    std::fs::remove_file(project.path("calibra.toml")).unwrap();
    let mut elsewhere = project.command("check . --baseline ../reports/difficulty.csv");
    assert_eq!(
        Run::of(elsewhere.current_dir(project.path("levels")), b"").exits(0).out,
        "Checked: 3 passed, 0 failed.\n"
    );
}

#[test]
fn a_baseline_survives_a_spreadsheet() {
    let project = with_baseline();
    let original = project.read("reports/difficulty.csv");
    assert!(original.contains("3.57224508e-6"));
    let resave = |cell: &str| match cell {
        "007" => "7".to_owned(),
        "3.57224508e-6" => "3,57225E-06".to_owned(),
        cell if cell.starts_with("0.") => cell.trim_end_matches('0').replace('.', ","),
        cell => cell.trim_start_matches('\'').to_owned(),
    };
    let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(original.as_bytes());
    let lines: Vec<String> =
        reader.records().map(|row| row.unwrap().iter().map(resave).collect::<Vec<_>>().join(";")).collect();
    project.write("reports/difficulty.csv", utf16(&lines.join("\r\n")));
    assert_eq!(project.run(AGAINST).exits(0).out, "Checked: 3 passed, 0 failed.\n");
    project.write("reports/difficulty.csv", original.replace("3.57224508e-6", "3.57224509e-6"));
    project.run(AGAINST).exits(1).prints(&["win_chance"]);
}

#[test]
fn formats_for_build_servers() {
    let failing = format!("name = '50%: <a>, \"b\"'\n{PRINCESS}health = 6");
    let project = Project::new(&[("levels/a,b.toml", &failing), ("levels/c.toml", ROAD), ("levels/d.toml", "?")]);
    let command = "::error file=levels/a%2Cb.toml,line=4,title=calibra%3A 50%25%3A <a>%2C \"b\"::50%25: <a>";
    project.run("check --format github").prints(&[command, "::error file=levels/d.toml,line=1,"]);
    let junit = project.run("check --format junit");
    junit.prints(&[
        r#"tests="3" failures="1" errors="1" skipped="1""#,
        "name=\"50%: &lt;a&gt;, &quot;b&quot;\"><failure",
    ]);
    let mut reader = quick_xml::Reader::from_str(&junit.out);
    while reader.read_event().unwrap() != quick_xml::events::Event::Eof {}
    let json: Value = serde_json::from_str(&project.run("check --format json").out).unwrap();
    assert_eq!((&json["ok"], &json["results"][0]["failures"][0]["line"]), (&false.into(), &4.into()));
}
