//! `diff`, and how `check --baseline` tells of a change.

use std::collections::BTreeSet;

use calibra::{Campaign, Row};
use serde_json::Value;

use crate::project::{Project, has_all};

const RULES: &str = "things_file = 'foes.csv'\nthings.herb.heal = 2\nlegend = { g = 'goblin', x = -1 }\nmodes.hard.damage = 150\n\
                     combat.damage = 'a.damage - b.armour'\ncurve = { difficulty = [0.2, 0.9], tolerance = 0.3 }\n\
                     heroes = { elf = { hp = [9, 20], damage = 3, armour = 0 }, orc = { hp = 30, damage = 2, armour = 1 } }\n";

fn game() -> Project {
    Project::new(&[
        ("calibra.toml", RULES),
        ("foes.csv", "name,damage,hp,armour,note\ngoblin,d6,,,small\nogre,4,7,0,\nbat,1,,,\n"),
        ("levels/1-road.toml", "kind = 'energy'\nlives = 1\nenergy = 20\nencounters = ['goblin', 'herb', -4, -1]\n"),
        ("levels/2-den.toml", "kind = 'energy'\nlives = 1\nrank = 2\nencounters = ['ogre', -3]\n"),
        (
            "levels/3-cave.toml",
            "kind = 'dungeon'\nhealth = 12\nmoves = 'four-way'\nmap_file = 'cave.txt'\nmodes.easy.legend.x = 'bat'\n",
        ),
        ("levels/cave.txt", "SgxG\n"),
        (
            "levels/4-own.toml",
            "kind = 'energy'\nlives = 1\nenergy = 9\nencounters = ['goblin']\nthings.goblin.damage = 2\n",
        ),
        (
            "levels/5-mine.toml",
            "kind = 'grid'\nhorizon = [3, 5]\nmaximize = 'ore'\ntarget = 4\n[[component]]\nname = 'pit'\nstart = 1\nproduces.ore = 1\n",
        ),
    ])
}

fn committed() -> Project {
    let project = game();
    project.commit();
    project
}

fn json(project: &Project) -> Value {
    serde_json::from_str(&project.run("diff --format json").exits(0).out).unwrap()
}

const EDITS: [(&str, &str, &str); 27] = [
    ("foes.csv", "goblin,d6", "goblin,d12"),
    ("foes.csv", "4,7,0", "4,11,0"),
    ("foes.csv", "4,7,0", "4,,0"),
    ("foes.csv", "bat,1,,", "bat,5,4,0"),
    ("foes.csv", "small", "large"),
    ("foes.csv", "\nbat", "\ngoblin,1,,,\nbat"),
    ("foes.csv", "armour,note", "note,armour"),
    ("calibra.toml", "heal = 2", "heal = 1"),
    ("calibra.toml", "x = -1", "x = 'ogre'"),
    ("calibra.toml", "g = 'goblin'", "g = 'nobody'"),
    ("calibra.toml", "150", "300"),
    ("calibra.toml", "modes.hard", "modes.calm.heal = 50\nmodes.hard"),
    ("calibra.toml", "- b.armour", "* 2 - b.armour"),
    ("calibra.toml", "[9, 20]", "[9, 4]"),
    ("calibra.toml", "armour = 1", "armour = 2"),
    ("calibra.toml", "armour = 1", "armour = 1, luck = 1"),
    ("calibra.toml", "orc = {", "imp = { hp = 5, damage = 1, armour = 0 }, orc = {"),
    ("calibra.toml", "tolerance = 0.3", "tolerance = 0.01"),
    ("calibra.toml", "things_file", "confidence = 0.5\nthings_file"),
    ("calibra.toml", "things_file", "things.goblin.damage = 1\nthings_file"),
    ("calibra.toml", "things_file", "things_columns.damage = 'hp'\nthings_file"),
    ("levels/cave.txt", "gx", "ggg"),
    ("levels/1-road.toml", "-4", "-9"),
    ("levels/1-road.toml", "energy = 20\n", ""),
    ("levels/3-cave.toml", "'bat'", "'goblin'"),
    ("levels/5-mine.toml", "[3, 5]", "[3, 4]"),
    ("levels/5-mine.toml", "produces.ore = 1", "produces.ore = 2"),
];

#[test]
fn it_finds_every_result_that_solving_everything_finds() {
    let told = |row: &Row, fails: bool| {
        format!(
            "{:?}",
            (
                (&row.level, &row.mode, &row.hero, row.horizon),
                row.status,
                row.required,
                row.available,
                row.win_chance,
                row.confidence,
                fails
            )
        )
    };
    let everything = |project: &Project| {
        let results: Value = serde_json::from_str(&project.run("check --format json").out).unwrap();
        let report = Campaign::load(project.path("calibra.toml")).unwrap().solve().unwrap();
        let fails = results["results"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["verdict"] == "failed" || it["verdict"] == "error");
        report.rows().zip(fails).map(|(row, fails)| told(row, fails)).collect::<BTreeSet<_>>()
    };
    let (base, mut random) = (game(), fastrand::Rng::with_seed(1));
    let before = everything(&base);
    let pairs: Vec<Vec<usize>> = (0..40).map(|_| random.choose_multiple(0..EDITS.len(), 2)).collect();
    for edits in (0..EDITS.len()).map(|edit| vec![edit]).chain(pairs).chain([Vec::new()]) {
        let project = game();
        for (file, old, new) in edits.iter().map(|&edit| EDITS[edit]) {
            project.write(file, project.read(file).replacen(old, new, 1));
        }
        if edits.is_empty() {
            project.write("levels/0.toml", "kind = 'dungeon'\nhealth = 1\nmap = [[0]]\nexpect.required = [1, 1]");
        }
        let (after, diff) =
            (everything(&project), Campaign::load(project.path("calibra.toml")).unwrap().diff(base.path("")).unwrap());
        let rows = diff.causes.iter().flat_map(|cause| &cause.rows).filter_map(|moved| moved.new.as_ref());
        let found: BTreeSet<String> = rows.map(|new| told(new.row(), new.fails())).collect();
        assert_eq!(found, &after - &before, "{edits:?}");
        assert!(
            !diff.errors.is_empty() || diff.unchanged + found.len() == after.len(),
            "{edits:?}: {}",
            diff.unchanged
        );
    }
}

#[test]
fn it_names_the_cell_and_solves_only_what_reads_it() {
    let project = committed();
    project.run("diff").exits(0).prints(&["Nothing has changed: 15 results"]);
    project.edit("foes.csv", "goblin,d6", "goblin,d12");
    let index = std::fs::read(project.path(".git/index")).unwrap();
    let said = ["things.goblin.damage d6 → d12, in foes.csv:2", "1-road (hard)", "required 10 → 16", "passes → fails"];
    project.run("diff").exits(0).prints(&said);
    assert_eq!((&json(&project)["solved"], &json(&project)["unchanged"]), (&10.into(), &10.into()));
    assert_eq!(std::fs::read(project.path(".git/index")).unwrap(), index);

    project.edit("foes.csv", "goblin,d12,,,small", "goblin,d6,,,large");
    project.edit("calibra.toml", "armour = 1", "armour = 2");
    assert_eq!(json(&project)["solved"], 4);
}

#[test]
fn a_map_and_a_formula_are_causes() {
    let project = committed();
    project.edit("levels/cave.txt", "x", "g");
    project.edit("calibra.toml", "- b.armour", "- 2 * b.armour");
    project
        .run("diff")
        .exits(0)
        .prints(&["the map changed, in levels/cave.txt", "combat.damage a.damage - b.armour → "]);
}

#[test]
fn a_renamed_level_is_followed() {
    let project = committed();
    project.git("mv levels/1-road.toml levels/1-lane.toml");
    assert_eq!((&json(&project)["moved"], &json(&project)["causes"][0]["new"]), (&0.into(), &"1-lane".into()));
    project.edit("levels/1-lane.toml", "-4", "-5");
    project.edit("levels/2-den.toml", "lives = 1", "lives = 2\nname = 'lair'");
    let said = ["name 1-road → 1-lane", "1-lane: encounters.2 -4 → -5", "required 10 → 11", "lair: lives 1 → 2"];
    assert!(!project.run("diff").exits(0).prints(&said).out.contains("gone"));
}

#[test]
fn a_project_inside_a_repository_is_compared_with_any_revision() {
    let repository = Project::new(&[("readme.txt", "")]);
    repository.commit();
    repository.copy_from(game().path("").to_str().unwrap(), "game/data");
    repository.commit();
    repository.run("diff --config game/data/calibra.toml").exits(0).prints(&["Nothing has changed"]);
    repository
        .run("diff HEAD~1 --config game/data/calibra.toml")
        .exits(0)
        .prints(&["level added: 1-road", "15 results moved"]);
}

#[test]
fn a_base_that_is_not_there_is_a_clear_error() {
    game().run("diff").complains(&["no Git repository"]);
    let project = committed();
    project.run("diff nowhere").complains(&["`nowhere` is neither"]);
    project.run("diff -- --output=x").complains(&["is neither"]);
    project.write("calibra.toml", "oops");
    project.git("commit -am second");
    project.git("revert --no-edit HEAD");
    project.run("diff HEAD~1").complains(&["HEAD~1:calibra.toml:1"]);
    project.git(&format!("clone --depth 1 file://{} shallow", project.path("").display()));
    project.run("diff HEAD~2 --config shallow/calibra.toml").complains(&["shallow clone", "fetch-depth: 0"]);
    project.write("levels/2-den.toml", "kind = ");
    assert!(!project.run("diff").complains(&["2-den.toml"]).out.contains("gone"));
}

#[test]
fn the_markdown_keeps_names_as_text_and_fits_a_comment() {
    let level = |index: usize, lives: usize| {
        format!(
            "[[level]]\nname = \"<b>*{index}*|[a](b) @team\\n# {}\"\nkind = 'energy'\nlives = {lives}\nencounters = [-5, -5]\n",
            "_".repeat(90)
        )
    };
    let [base, project] =
        [1, 2].map(|lives| Project::level(&(0..900).map(|index| level(index, lives)).collect::<String>()));
    let run = project.run(&format!("diff '{}' --format markdown", base.path("").display()));
    run.exits(0).prints(&["900 results moved", r"| &lt;b&gt;\*0\*\|\[a\](b) @&#8203;team\\n\#", "more changes"]);
    assert!(run.out.len() < 65_536 && !run.out.contains('<'));
}

#[test]
fn a_shifted_curve_is_not_blamed_on_a_thing_with_curve_in_its_name() {
    let level = |encounter| format!("kind = 'energy'\nlives = 1\nenergy = 20\nencounters = [{encounter}]\n");
    let rules = "things.curved_sword.damage = 10\ncurve = { difficulty = [0.2, 0.9], tolerance = 0.1 }";
    let project = Project::new(&[
        ("calibra.toml", rules),
        ("levels/1.toml", &level("-3")),
        ("levels/2.toml", &level("'curved_sword'")),
        ("levels/4.toml", &level("-17")),
    ]);
    project.commit();
    project.edit("calibra.toml", "= 10", "= 11");
    project.write("levels/3.toml", level("-13"));
    project.run("diff").exits(0).prints(&["things.curved_sword.damage 10 → 11", "places on the curve"]);
}

#[test]
fn a_baseline_fails_each_level_once_and_annotates_the_worst_first() {
    let project = game();
    project.edit("calibra.toml", "curve = { difficulty = [0.2, 0.9], tolerance = 0.3 }", "");
    project.run("report").exits(0);
    project.edit("foes.csv", "goblin,d6", "goblin,d8");
    project.edit("levels/5-mine.toml", "target = 4", "target = 400");
    let run = project.run("check --baseline reports/difficulty.csv");
    run.exits(1).prints(&[
        "1-road: 2 results changed from the baseline",
        "1-road (hard): required 16 → 19",
        "`calibra diff`",
    ]);
    assert_eq!(run.out.matches("failed: 1-road").count(), 1);
    let run = project.run("check --baseline reports/difficulty.csv --format github");
    let lines: Vec<&str> = run.exits(1).out.lines().collect();
    has_all(lines[0], &["cannot be won"]);
    let drifts: Vec<&&str> = lines.iter().filter(|line| line.contains("from the baseline")).collect();
    assert_eq!(drifts.len(), 3);
    has_all(drifts[0], &["5-mine"]);
}

pub const CAVE: &str = "kind = 'dungeon'\nmoves = 'four-way'\nhealth = 10\nstart = [0, 0]\ngoal = [0, 2]\n\
                        map_file = 'cave.tmj'\nlegend = { empty = 'floor' }\n";
pub const CAVE_MAP: &str = r#"{"type":"map","orientation":"orthogonal","width":3,"height":1,"tilewidth":16,"tileheight":16,
    "tilesets":[],"layers":[{"type":"objectgroup","name":"things","objects":[
    {"id":1,"name":"","type":"Spikes","x":16,"y":0,"width":16,"height":16}]}]}"#;
/// With this beside it, the cave needs 21 health, and without it 1.
pub const CAVE_CLASSES: &str = r#"{"propertyTypes":[{"id":1,"name":"Spikes","type":"class","useAs":["object"],
    "members":[{"name":"damage","type":"int","value":20}]}]}"#;

#[test]
fn an_input_that_came_or_went_is_a_cause_whatever_else_has_changed() {
    let project = Project::new(&[
        ("calibra.toml", "modes.hard.damage = 150"),
        ("levels/cave.toml", CAVE),
        ("levels/cave.tmj", CAVE_MAP),
    ]);
    project.commit();
    project.write("levels/game.tiled-project", CAVE_CLASSES);
    project.edit("calibra.toml", "150", "200");
    project.run("diff").exits(0).prints(&["2 results moved", "input added: game.tiled-project", "required 1 → 21"]);
    project.commit();
    std::fs::remove_file(project.path("levels/game.tiled-project")).unwrap();
    project.run("diff").exits(0).prints(&["2 results moved", "input removed: game.tiled-project", "required 21 → 1"]);
}

#[test]
fn a_removed_hero_breaks_the_level_that_expects_something_of_them() {
    let level =
        "kind = 'energy'\nlives = 1\nenergy = 9\nencounters = [-6]\nexpect.heroes.knight.difficulty = [0.5, 0.9]";
    let project = Project::new(&[("calibra.toml", "heroes.knight.hp = 10"), ("levels/road.toml", level)]);
    project.commit();
    project.edit("calibra.toml", "knight", "paladin");
    project.run("diff").complains(&["no hero called `knight`"]).prints(&["1 result moved", "heroes.knight removed"]);
}

#[test]
fn a_level_that_loads_otherwise_is_solved_even_if_no_rule_says_why() {
    // The level has no fight, so `combat` is thought to be nothing to it. But its hero's stat must be in a formula.
    let level = "kind = 'energy'\nlives = 1\nenergy = 9\nencounters = [-6]\nheroes.elf.luck = 1";
    let project = Project::new(&[("calibra.toml", "combat.damage = 'a.damage + a.luck'"), ("levels/road.toml", level)]);
    project.run("check").exits(0);
    project.commit();
    project.edit("calibra.toml", " + a.luck", "");
    project.run("check").exits(2);
    let run = project.run("diff");
    run.complains(&["luck"]).prints(&["1 change: 1 result moved", "combat.damage"]);
}

#[test]
fn a_thing_that_only_a_mode_names_can_break_that_mode() {
    let level = "kind = 'energy'\nlives = 1\nenergy = 9\nencounters = [-6]\nmodes.hard = { 'things.ogre.armour' = 2 }";
    let rules = "combat.damage = 'a.damage - b.armour'\nthings.ogre = { hp = 5, damage = 1, armour = 0 }\n\
                 heroes.elf = { damage = 3, armour = 0 }";
    let project = Project::new(&[("calibra.toml", rules), ("levels/road.toml", level)]);
    project.run("check").exits(0);
    project.commit();
    project.edit("calibra.toml", "hp = 5, damage = 1, armour = 0", "damage = 1");
    project.run("diff").exits(2).prints(&["things.ogre", "road (hard"]);
}

#[test]
fn a_faulty_row_is_no_change_in_a_copy() {
    let [base, project] = [game(), game()];
    for version in [&base, &project] {
        version.edit("foes.csv", "bat,1,,,", "bat,1,,,\nimp,1,,,\nimp,2,,,");
    }
    project.run(&format!("diff {}", base.path("").display())).exits(0).prints(&["Nothing has changed"]);
}

#[test]
fn two_curves_that_shift_are_both_checked() {
    let level = |damage| format!("kind = 'energy'\nlives = 1\nenergy = 20\nencounters = [-{damage}]\n");
    let curve = "curve = { difficulty = [0.2, 0.9], tolerance = 0.1 }";
    let project = Project::new(&[
        ("calibra.toml", &format!("{curve}\nmodes.hard.{curve}")),
        ("levels/1.toml", &level(3)),
        ("levels/2.toml", &level(10)),
        ("levels/4.toml", &level(17)),
    ]);
    project.commit();
    project.write("levels/3.toml", level(13));
    project.run("diff").exits(0).prints(&["2 changes: 4 results moved", "2 (hard)"]);
}

#[test]
fn a_cell_of_a_mapped_column_is_one_cause_by_whichever_name_it_is_read() {
    for (mapping, formula) in [("hp = 'Power'", "a.damage"), ("might = 'Power'", "a.damage + a.power")] {
        let rules = format!(
            "things_file = 'foes.csv'\nthings_columns = {{ {mapping} }}\ncombat.damage = '{formula}'\n\
             heroes.elf = {{ hp = 90, damage = 1 }}\n"
        );
        let defaults = if formula.contains("power") { "combat.defaults.power = 0" } else { "" };
        let project = Project::new(&[
            ("calibra.toml", &(rules + defaults)),
            ("foes.csv", "name,damage,hp,Power\norc,3,4,2\n"),
            ("levels/den.toml", "kind = 'energy'\nlives = 1\nencounters = ['orc']"),
        ]);
        project.commit();
        project.edit("foes.csv", ",2\n", ",5\n");
        let run = project.run("diff");
        assert!(!run.exits(0).prints(&["1 change: 1 result moved", "2 → 5"]).out.contains("Without effect"));
    }
}

#[test]
fn a_result_that_time_ran_out_on_is_not_called_unchanged() {
    let project = Project::new(&[
        ("calibra.toml", "levels = ['levels']\n"),
        (
            "levels/duel.toml",
            "kind = 'energy'\nlives = 1\nencounters = ['ogre']\nheroes.h = { hp = 9 }\nthings.ogre = { hp = 500000 }\n\
             combat.damage = 'd2000'\n",
        ),
        ("levels/road.toml", "kind = 'energy'\nlives = 1\nencounters = [-3, 1]\n"),
    ]);
    project.commit();
    project.edit("levels/duel.toml", "500000", "499000");
    let heading = "No effect was found, but that is not proven";
    for format in ["text", "markdown"] {
        let run = project.run(&format!("diff --time-limit 0 --format {format}"));
        run.exits(0).prints(&["0 results moved, 1 unchanged, 1 not proven either way.", heading]);
        assert!(!run.out.contains("Without effect"), "{run:?}");
    }

    // The road is proven to need the same, so its change stands apart.
    project.edit("levels/road.toml", "-3, 1", "-3, 2");
    project.run("diff --time-limit 0").exits(0).prints(&[heading, "Without effect on any result"]);
    let diff: Value = serde_json::from_str(&project.run("diff --time-limit 0 --format json").exits(0).out).unwrap();
    assert!(diff["moved"] == 0 && diff["unchanged"] == 1 && diff["unproven"] == 1, "{diff}");
    assert!(diff["causes"][0]["unproven"] == 1 && diff["causes"][1]["unproven"] == 0, "{diff}");
}

#[test]
fn a_chance_that_time_ran_out_on_in_one_version_has_not_moved() {
    // Both need 100001. Only the chance of the one long roll is a job so small that no limit stops it.
    let [quick, slow] = ["{ damage = 'd100000' }", "{ damage = 'd100', times = 1000 }"].map(|encounter| {
        Project::level(&format!(
            "kind = 'energy'\nlives = 1\nenergy = 50000\nexpect.required = [1, 200000]\nencounters = [{encounter}]"
        ))
    });
    assert!(quick.rows("--time-limit 0")[0]["win_chance"].is_number());
    assert!(slow.rows("--time-limit 0")[0]["win_chance"].is_null());
    for (base, project) in [(&quick, &slow), (&slow, &quick)] {
        let run = project.run(&format!("diff '{}' --time-limit 0", base.path("").display()));
        run.exits(0).prints(&["0 results moved, 0 unchanged, 1 not proven either way."]);
    }
}

#[test]
fn a_fight_moves_when_only_the_headers_of_its_table_do() {
    let project = committed();
    project.edit("foes.csv", "damage,hp", "hp,damage");
    project.edit("foes.csv", "goblin,d6,,", "goblin,,d6,");
    project.edit("foes.csv", "bat,1,,", "bat,,1,");
    let line = format!("diff --config {}", project.path("calibra.toml").display());
    project.run(&line).exits(0).prints(&["2 changes: 4 results moved", "things.ogre.hp 7 → 4"]);
}

#[cfg(unix)]
#[test]
fn absolute_paths_and_links_lead_to_the_old_files_in_a_revision_and_in_a_copy() {
    let project = game();
    let copy = Project::new(&[]);
    project.edit("calibra.toml", "foes.csv", project.path("foes.csv").to_str().unwrap());
    project.edit("levels/3-cave.toml", "cave.txt", project.path("levels/link.txt").to_str().unwrap());
    project.write("maps/den.txt", "SgG");
    project.write("levels/6-den.toml", "kind = 'dungeon'\nmoves = 'four-way'\nhealth = 30\nmap_file = 'maps/den.txt'");
    copy.copy_from(project.path("").to_str().unwrap(), "old");
    for (link, target) in [("levels/link.txt", "levels/cave.txt"), ("levels/maps", "maps")] {
        std::os::unix::fs::symlink(project.path(target), project.path(link)).unwrap();
        std::os::unix::fs::symlink(project.path(target), copy.path("old").join(link)).unwrap();
    }
    project.commit();
    let lines = ["diff".to_owned(), format!("diff {}", copy.path("old").display())];
    for line in &lines {
        project.run(line).exits(0).prints(&["Nothing has changed: 17 results"]);
    }
    project.edit("foes.csv", "4,7,0", "4,11,0");
    project.edit("levels/cave.txt", "x", "g");
    project.edit("maps/den.txt", "g", "gg");
    for line in &lines {
        let said = ["3 changes", "things.ogre.hp 7 → 11", "in levels/link.txt", "in levels/maps/den.txt", "7 → 13"];
        project.run(line).exits(0).prints(&said);
    }
}

#[test]
fn a_file_matches_its_baseline_row_however_its_accents_are_stored() {
    let names = ["levels/for\u{ea}t.toml", "levels/fore\u{302}t.toml"];
    for [stored, today] in [names, [names[1], names[0]]] {
        let project = Project::new(&[(stored, "kind = 'energy'\nlives = 1\nencounters = [-3]")]);
        project.run("report --format csv").exits(0);
        std::fs::rename(project.path(stored), project.path(today)).unwrap();
        project.run("check --baseline reports/difficulty.csv").exits(0);
        for name in ["for\u{ea}t", "fore\u{302}t"] {
            project.run(&format!("check --level {name}")).exits(0).prints(&["Checked"]);
        }
        let copy = Project::new(&[(stored, &project.read(today))]);
        project.run(&format!("diff {}", copy.path("").display())).exits(0).prints(&["Nothing has changed"]);
        project.edit(today, "-3", "-4");
        project.run("check --baseline reports/difficulty.csv").exits(1).prints(&["4 → 5"]);
    }
}
