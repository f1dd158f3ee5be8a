//! Bad input gets a place, a cause and a remedy.

use crate::project::{NORTH_POLE, PRINCESS, Project, ROAD};

#[track_caller]
fn refused(level: &str, line: usize, parts: &[&str]) {
    Project::level(level).run("solve").complains(parts).complains(&[&format!("levels/a.toml:{line}:"), "help:"]);
}

#[test]
fn keys_and_types() {
    refused(&ROAD.replace("lives", "livs"), 2, &["unknown key `livs`", "did you mean `lives`?", "livs = 2"]);
    refused(&ROAD.replace("= 2", "= 'two'"), 2, &["the text \"two\"", "whole number"]);
    refused(&ROAD.replace("= 2", "= 2.5"), 2, &["2.5"]);
    refused(&ROAD.replace("= 2", "= 0"), 2, &["`lives`", "at least 1"]);
    refused(&ROAD.replace("lives = 2\n", ""), 1, &["`lives` is missing"]);
    refused(&ROAD.replace("energy", "enrgy"), 1, &["did you mean `energy`?"]);
    refused(&format!("{ROAD}Lives = 3"), 4, &["given twice"]);
    refused(&format!("{ROAD}[expect]\ndifficulty = [0.9, 0.1]"), 5, &["backwards"]);
    refused(&format!("{ROAD}[expect]\nwin_chance = [80, 100]"), 5, &["0.8"]);
    refused(&format!("{ROAD}[modes.easy]\nlivs = 3"), 5, &["did you mean `lives`?"]);
    refused(&format!("[[level]]\nname = 'x'\n{ROAD}[[level]]\nname = 'x'\n{ROAD}"), 7, &["two levels"]);
    refused(&format!("[[level]]\n{ROAD}[things]"), 5, &["[level.things]"]);
}

#[test]
fn dice_and_things() {
    let with = |encounter: &str| {
        format!("kind = 'energy'\nlives = 1\nthings.goblin = {{ damage = 3 }}\nencounters = [\n1,\n{encounter}]")
    };
    for dice in ["2d", "d0", "3x6"] {
        refused(&with(&format!("{{ damage = '{dice}' }}")), 6, &[dice, "2d6+3"]);
    }
    refused(&with("'gobln'"), 6, &["did you mean `goblin`?"]);
    refused(&with("'2d6'"), 6, &["{ damage = \"2d6\" }"]);
    refused(&with("{ damage = 1, heal = 1 }"), 6, &["more than one"]);
    refused(&with("{ damage = -3 }"), 6, &["minus"]);
}

#[test]
fn grids() {
    refused(&NORTH_POLE.replace("toys = 1, paper", "toy = 1, paper"), 27, &["`toy`", "did you mean `toys`?"]);
    refused(&NORTH_POLE.replace("= \"gifts\"", "= \"gift\""), 4, &["did you mean `gifts`?"]);
    refused(&NORTH_POLE.replace("paper-robot", "toy-robot"), 19, &["two components"]);
    refused(&NORTH_POLE.replace("start = 1", "start = 3\nmax = 2"), 8, &["above the `max`"]);
    refused(&format!("{NORTH_POLE}requires = ['geothermel']"), 29, &["did you mean `geothermal`?"]);
    let slip = Project::level(&format!("{NORTH_POLE}[resources]\npapr = {{ start = 5 }}")).run("solve");
    assert!(slip.exits(0).err.contains("nothing uses `papr`"));
}

#[test]
fn maps() {
    let picture = |rows: &str| format!("kind = 'dungeon'\nmoves = 'four-way'\nmap = '''\n{rows}\n'''");
    refused("kind = 'dungeon'\nmap = [\n[1, 2],\n[3],\n]", 4, &["ragged"]);
    refused(&picture("S..\n.x.\n..G"), 5, &["cell [1, 1]", "unknown symbol `x`"]);
    refused(&picture("S.S\n..G"), 3, &["more than one start", "[0, 2]"]);
    refused(&picture("S.."), 3, &["no goal"]);
    refused(&picture("SG").replace("moves", "#"), 3, &["how the hero moves"]);
    refused("kind = 'dungeon'\nmap = [['#', 0]]", 2, &["in a wall"]);
    refused(&format!("{PRINCESS}goal = [3, 0]"), 3, &["outside the map"]);
    refused(&format!("{PRINCESS}max_health = 5\nhealth = 6"), 4, &["above the `max_health`"]);
    refused("kind = 'dungeon'\nmap = [[0, 'k']]\nlegend.k = { key = 'red' }", 2, &["four-way"]);
    let gem = "kind = 'dungeon'\nmoves = 'four-way'\nmap = 'SeG'\nlegend.e.gain.attack = [1, 5]";
    refused(gem, 4, &["a gain cannot be a list"]);
    refused("kind = 'dungeon'\nmap_file = 'gone.csv'", 2, &["no file `gone.csv`"]);
}

#[test]
fn contest_input_names_the_case_and_the_token() {
    let project = Project::new(&[]);
    project.feed("judge energy", "1 1 -5\n2 3 -1 oops 4").complains(&["case 2", "`oops`"]).prints(&["6\n"]);
    project.feed("judge energy", "1 1 -5\n2 3 -17").complains(&["case 2", "`-17`", "1 of its 3"]);
    project.feed("judge energy", "1 2 1,000 5").complains(&["case 1", "`1,000`"]);
    project.feed("judge energy", "0 1 5").complains(&["case 1", "`0` lives"]);
    project.feed("judge dungeon", "1 2\n3 x").complains(&["cell [1, 1]", "`x`"]);
    project.feed("judge dungeon", "[[1,2],[3,4").complains(&["ends before"]);
    project.feed("judge dungeon", "1,,2").complains(&["missing"]);
    project.feed("judge dungeon", "").complains(&["no matrix"]);
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let name = r#"name = "a\u001b[2Jb\u009b\u202e""#;
    let project = Project::new(&[
        ("levels/a.toml", &format!("{name}\nenergy = 1\n{ROAD}")),
        ("levels/b.toml", &format!("{name}\n\"\\u001b[2J\" = 1\n{ROAD}")),
        ("levels/c.toml", "\u{1b}[2J"),
    ]);
    let formats = ["solve --format csv", "solve --format json", "check --format github", "check --format junit"];
    for line in ["solve", "solve levels/a.toml", "check", "tune", "replay levels/a.toml"].iter().chain(&formats) {
        let run = crate::project::Run::of(project.command(line).env("CLICOLOR_FORCE", "1"), b"");
        let all = run.out + &run.err;
        assert!(
            all.contains("[2Jb") && !all.contains("\u{1b}[2J") && !all.contains(['\u{9b}', '\u{202e}']),
            "{line}: {all}"
        );
    }
}
