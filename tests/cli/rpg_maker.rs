//! RPG Maker games: their names, their encounters, what is not modelled, `init`, and changes to their files.

use serde_json::{Value, json};

use crate::project::{Project, column, has_all};

const CRABS: &str = "kind = 'battle'\nrank = 4\nencounters = [{ troop = 2 }]\n";
const ENEMIES: &str = "data/Enemies.json";
const SKILLS: &str = "data/Skills.json";

/// The example game, with one level.
fn game(level: &str) -> Project {
    let project = Project::game();
    project.write("calibra.toml", "rpg_maker = '.'\nconfidence = 0.9\n");
    project.write("levels/a.toml", level);
    project
}

/// The best player's chance, the novice's, and the rounds.
fn figures(project: &Project, arguments: &str) -> [f64; 3] {
    let row = project.rows(&format!("levels/a.toml {arguments}")).remove(0);
    ["win_chance", "novice_chance", "rounds"].map(|key| row[key].as_f64().unwrap_or_else(|| panic!("{row}")))
}

fn of_level(level: &str) -> [f64; 3] {
    figures(&game(level), "")
}

fn with_crabs(more: &str) -> [f64; 3] {
    of_level(&format!("{CRABS}{more}"))
}

#[track_caller]
fn assert_same(one: [f64; 3], other: [f64; 3]) {
    assert!(one.iter().zip(other).all(|(one, other)| (one - other).abs() < 1e-6), "{one:?} is not {other:?}");
}

/// What a run of the novice says on standard error.
fn warnings(project: &Project) -> String {
    project.run("replay levels/a.toml --novice").err
}

#[test]
fn a_troop_is_its_enemies_by_any_name() {
    let expected = with_crabs("");
    assert!(expected[1] > 0.01 && expected[1] < 0.99, "{expected:?}");
    for encounter in ["{ troop = 'Crab*2' }", "{ troop = '#2' }", "{ fight = ['Crab', '#2'] }"] {
        assert_same(of_level(&CRABS.replace("{ troop = 2 }", encounter)), expected);
    }
    assert_same(with_crabs("party = ['#1']"), expected);
    assert!(with_crabs("party = ['Odo']")[1] < expected[1]);
}

#[test]
fn a_map_draws_its_troops_by_their_weights() {
    let level = |encounter| of_level(&CRABS.replace("{ troop = 2 }", encounter));
    let by_hand = level("{ one_of = [{ troop = 1 }, { troop = 2 }], weights = [2, 1], times = 2 }");
    assert_same(level("{ map = 'Mudflats', times = 2 }"), by_hand);
}

#[test]
fn the_project_and_the_level_change_single_keys_of_the_game() {
    let edited = game(CRABS);
    edited.edit(ENEMIES, "[24,0,7,", "[16,0,6,");
    let expected = figures(&edited, "");
    assert!(expected[1] > with_crabs("")[1]);

    let project = game(&format!("{CRABS}things.Crab.hp = 16"));
    project.write("calibra.toml", "rpg_maker = '.'\nthings.'#2' = { hp = 90, atk = 6 }");
    assert_same(figures(&project, ""), expected);
    assert_same(figures(&game(CRABS), "--set things.#2.hp=16 --set things.Crab.atk=6"), expected);
}

#[test]
fn equipment_stands_in_for_the_starting_gear() {
    let edited = game(CRABS);
    edited.edit("data/Actors.json", "[1,0,0,0,0]", "[2,0,0,1,0]");
    let expected = figures(&edited, "");
    assert!(expected[1] > with_crabs("")[1]);
    assert_same(with_crabs("heroes.Wren.equipment = ['Boat Hook', 'armor #1']"), expected);

    let project = game(CRABS);
    project.write("calibra.toml", "rpg_maker = '.'\nheroes.'#1'.equipment = ['weapon #2', 'Oilskin']");
    assert_same(figures(&project, ""), expected);
    project.write("levels/a.toml", format!("{CRABS}heroes.Wren.equipment = ['Boat Hok']"));
    project.run("solve").complains(&["a.toml:4", "no weapon or armor called `Boat Hok`", "`Boat Hook`"]);
}

#[test]
fn an_item_is_there_only_once_it_is_supplied() {
    let without = with_crabs("");
    assert_same(with_crabs("heroes.Wren.tactics = [{ use = 'Eel Pie' }]"), without);
    let with = with_crabs("supplies = { 'Eel Pie' = 1 }");
    assert!(with[0] > without[0], "{with:?}");
    assert_same(with_crabs("supplies = { 'item #1' = 1 }"), with);
    assert_same(figures(&game(CRABS), "--set 'supplies.Eel Pie=1'"), with);
}

#[test]
fn a_tactic_for_a_skill_that_is_not_learned_is_passed_over() {
    let sweeps = format!("{CRABS}heroes.Wren.tactics = [{{ use = '#3' }}]");
    assert!(of_level(&sweeps)[1] > with_crabs("")[1]);
    assert_same(figures(&game(&sweeps), "--set rank=1"), figures(&game(CRABS), "--set rank=1"));

    let never = game(&format!("{CRABS}heroes.Wren.tactics = [{{ use = 'Spark' }}]"));
    assert_same(figures(&never, ""), with_crabs(""));
    has_all(&warnings(&never), &["never_applies", "no level teaches them `Spark`"]);
}

#[test]
fn blank_repeated_and_foreign_names_work() {
    let expected = with_crabs("");
    for name in ["", "Rat", "カニ (大)", "St. \\\"Crab\\\"", "#1", "12"] {
        let project = game(CRABS);
        project.edit(ENEMIES, "\"Crab\"", &format!("\"{name}\""));
        project.edit("data/States.json", "\"Guarding\"", &format!("\"{name}\""));
        project.edit(SKILLS, "\"Oar Sweep\"", &format!("\"{name}\""));
        assert_same(figures(&project, ""), expected);
    }
    let project = game("kind = 'battle'\nencounters = ['Rat']");
    project.edit(ENEMIES, "\"Crab\"", "\"Rat\"");
    project.run("solve").complains(&["a.toml:2", "has 2 called `Rat`", "\"#1\", \"#2\""]);
}

#[test]
fn mistakes_name_their_cause() {
    for (encounter, says) in [
        ("{ troop = 'Crab*3' }", "did you mean `Crab*2`"),
        ("{ troop = 40 }", "no troop called `#40`"),
        ("{ map = 'Cave' }", "no map called `Cave`"),
        ("{ troop = 1, fight = ['Rat'] }", "says by itself who is met"),
    ] {
        game(&CRABS.replace("{ troop = 2 }", encounter)).run("solve").complains(&["a.toml:3", says]);
    }
    Project::level(&format!("{CRABS}heroes.elf = {{ hp = 3, damage = 1 }}")).run("solve").complains(&["rpg_maker"]);
    let project = game(CRABS);
    project.edit(ENEMIES, "[24,0,7,", "[\"many\",0,7,");
    project.run("solve").complains(&["Enemies.json:4", "#2", "\"many\""]);
    project.write("calibra.toml", "rpg_maker = 'levels'");
    project.run("solve").complains(&["calibra.toml:1", "data/System.json"]);
}

#[test]
fn a_broken_map_or_party_stops_only_the_levels_that_need_it() {
    let project = game(&format!("{CRABS}party = ['Wren']"));
    project.write("levels/b.toml", CRABS);
    project.write("levels/c.toml", "kind = 'battle'\nparty = ['Wren']\nencounters = [{ map = 1 }]");
    project.write("data/Map001.json", "{\n\"encounterList\":[");
    project.edit("data/System.json", "\"partyMembers\":[1]", "\"partyMembers\":[9,null]");
    assert_eq!(column(&project.rows(""), "status"), "optimal error error");
    project.run("solve").complains(&["starting party has no actor", "party = [\"Wren\"]", "Map001.json:2"]);
}

#[test]
fn one_lint_names_all_that_touches_a_level() {
    let project = game("kind = 'battle'\nencounters = [{ troop = 3 }]");
    let plugin = |name: &str, status| format!(r#"{{"name":"{name}","status":{status},"parameters":{{"a":"]"}}}}"#);
    let plugins = [plugin("Cruel", true), plugin("BattleHud", true), plugin("Off", false)].join(",");
    project.write("js/plugins.js", format!("// Generated [by the editor].\nvar $plugins =\n[{plugins}];\n"));
    for name in ["Cruel", "Off"] {
        project.write(&format!("js/plugins/{name}.js"), "Game_Action.prototype.applyCritical = function(x) {};");
    }
    project.write("js/plugins/BattleHud.js", "Window_BattleLog.prototype.speed = function() { return a.speed(); };");
    project.edit("data/System.json", "\"startMapId\"", "\"battleSystem\":1,\"startMapId\"");
    project.edit(ENEMIES, "\"rating\":4,\"conditionType\":0", "\"rating\":4,\"conditionType\":6");
    project.edit(SKILLS, "\"code\":21,\"dataId\":2", "\"code\":44,\"dataId\":1");
    project
        .write("data/CommonEvents.json", r#"[null,{"list":[{"code":117,"parameters":[2]}]},{"list":[{"code":311}]}]"#);
    let said = warnings(&project);
    assert_eq!(said.matches("[not_modelled]").count(), 1, "{said}");
    has_all(
        &said,
        &["time-progress", "the plugin `Cruel`;", "events of `Bell Eel`", "off, of `Bell Eel`", "of `Guard`"],
    );

    // An event that only shows text changes nothing.
    let project = game("kind = 'battle'\nencounters = [{ troop = 3 }]");
    project.edit("data/Troops.json", "\"code\":331", "\"code\":401");
    assert_eq!(warnings(&project), "");
}

/// Gives the skill Toll these keys.
fn change_toll(project: &Project, keys: &Value) {
    let mut skills: Value = serde_json::from_str(&project.read(SKILLS)).unwrap();
    let toll = skills.as_array_mut().unwrap().iter_mut().find(|skill| skill["name"] == "Toll").unwrap();
    toll.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
    project.write(SKILLS, skills.to_string());
}

/// What one strike of Toll does with this formula, in the hands of an enemy whose M.Attack is 10.
fn toll(formula: &str) -> String {
    let project = game(
        "kind = 'battle'\nrank = 8\nencounters = ['Rat']\nthings.Rat = { mat = 10, agi = 99, actions = ['Toll'] }",
    );
    change_toll(&project, &json!({ "damage": { "type": 1, "formula": formula } }));
    let run = project.run("replay --novice");
    let line = run.out.lines().find(|line| line.contains("Toll")).unwrap_or_else(|| panic!("{}", run.err));
    line.split_once(" damage").map_or("0", |(before, _)| before.rsplit(' ').next().unwrap()).to_owned()
}

#[test]
fn formulas_with_choices_and_levels_give_what_they_do_in_javascript() {
    for (formula, damage) in [
        ("if (a.mat ** 2 / 4 <= 0){1} else {a.mat - 3}", "7"),
        ("if (a.mat < 5) { 1; } else if (a.mat < 11) { if (b.level > 7) { 2 } else { 3 } } else { 4 };", "2"),
        ("if (a.mat > 5) a.mat > 20 ? 1 : 2; else 3;", "2"),
        ("if (a.mat > 50) { 9 }", "0"),
        ("b.level + 1; // was b.level / 2", "9"),
        ("Math.max(a.level, 5) + 1", "0"),
        ("a.isActor() ? a.level : 5", "5"),
        ("2 + (a.mat > 5 ? a.level : 5)", "0"),
        ("a.mat - (a.level < 10 ? 2 : 1)", "9"),
        ("(a.level || 3) + (a.level != 0) + (a.level == 0)", "4"),
    ] {
        assert_eq!(toll(formula), damage, "{formula}");
    }
}

#[test]
fn an_enemys_script_is_refused_and_the_remedy_mends_it() {
    let project = game("kind = 'battle'\nrank = 8\nencounters = [{ troop = 3 }]");
    project.write("levels/b.toml", CRABS);
    project.edit(SKILLS, "\"formula\":\"a.mat\"", "\"formula\":\"b.addState(4); $gameVariables.value(2)\"");
    assert_eq!(column(&project.rows(""), "status"), "error optimal");
    let said = warnings(&project);
    has_all(&said, &["Skills.json:9", "`Toll`, which `Bell Eel` uses"]);
    let (_, remedy) = said.split_once("in calibra.toml: ").unwrap();
    project.write("calibra.toml", format!("rpg_maker = '.'\n[actions]\n{remedy}"));
    assert_eq!(column(&project.rows(""), "status"), "impossible optimal");
}

#[test]
fn the_remedy_for_any_script_works_at_the_end_of_the_project_that_init_writes() {
    let project = Project::game();
    project.write("data/Map001.json", r#"{"encounterList":[]}"#);
    project.run("init");
    let starter = project.read("calibra.toml");
    project.write("levels/a.toml", "kind = 'battle'\nrank = 8\nencounters = [{ troop = 3 }]");
    let skills = project.read(SKILLS);
    for (index, name) in ["Toll", "Eel's \\C[2]Toll", "St. Toll", "鐘", "\"Toll\"", ""].into_iter().enumerate() {
        project.write(SKILLS, &skills);
        change_toll(&project, &json!({ "name": name, "damage": { "type": index + 1, "formula": "v[1]" } }));
        project.write("calibra.toml", &starter);
        let said = warnings(&project);
        let (_, remedy) = said.split_once("in calibra.toml: ").unwrap_or_else(|| panic!("{said}"));
        project.write("calibra.toml", format!("{starter}{remedy}"));
        project.run("replay levels/a.toml --novice").prints(&["Round 1"]);
    }
}

#[test]
fn costs_that_the_editor_would_not_write_do_not_stop_the_game() {
    let with_cost = |cost: Value| {
        let project = game(&format!("{CRABS}heroes.Wren.tactics = [{{ use = 'Oar Sweep' }}]"));
        let mut skills: Value = serde_json::from_str(&project.read(SKILLS)).unwrap();
        skills[3]["mpCost"] = cost;
        project.write(SKILLS, skills.to_string());
        project
    };
    let of_cost = |cost| figures(&with_cost(cost), "");
    assert_same(of_cost(json!("90")), of_cost(json!(90)));
    assert_same(of_cost(json!(90.5)), of_cost(json!(90)));
    assert_same(of_cost(json!(-1)), of_cost(json!(0)));
    assert!(of_cost(json!(90))[1] < of_cost(json!(0))[1]);
    has_all(&warnings(&with_cost(json!(-1))), &["not_modelled", "a cost below 0 (`Oar Sweep`)"]);
}

#[test]
fn init_can_be_run_again_once_a_script_is_replaced() {
    let project = Project::game();
    project.edit(SKILLS, "a.atk * 2 - b.def * 2", "if (v[1]) { 1 } else { 2 }");
    project.write("data/Map001.json", r#"{"encounterList":[{"troopId":1,"weight":5}]}"#);
    project.run("init").exits(1).prints(&["No file for troop 1, Rat", "Attack = { damage ="]);
    let own = project.read("calibra.toml") + "Attack = { damage = 'a.atk' }\n";
    project.write("calibra.toml", &own);
    project.run("init").exits(0).prints(&["001-rat.toml"]);
    assert_eq!(project.read("calibra.toml"), own);
    project.run("init").complains(&["nothing was written"]);
}

#[test]
fn a_heros_script_is_left_out_until_it_is_replaced() {
    let level = format!("{CRABS}heroes.Wren.tactics = [{{ use = 'Oar Sweep' }}]\n");
    let project = game(&level);
    let sweep = "\"scope\":2,\"occasion\":1,\"speed\":0,\"successRate\":100,\"repeats\":1,\"tpGain\":0,\"hitType\":1,\
                 \"damage\":{\"type\":1,\"elementId\":-1,\"formula\":\"";
    project.edit(SKILLS, sweep, &format!("{sweep}var x = v[1]; "));
    assert!((figures(&project, "")[1] - with_crabs("")[1]).abs() < 1e-6);
    has_all(&warnings(&project), &["not_modelled", "`Oar Sweep`"]);

    project.write("levels/a.toml", format!("{level}actions.'#3'.damage = 'a.atk * 2 - b.def * 2'"));
    assert!(figures(&project, "")[1] > with_crabs("")[1]);
    assert_eq!(warnings(&project), "");
}

#[test]
fn init_gives_each_troop_its_party_and_the_rank_that_it_requires() {
    let project = Project::new(&[]);
    project.copy_from(&Project::game().path("").to_string_lossy(), "www");
    project.edit("www/data/MapInfos.json", "}\n]", "},\n{\"id\":2,\"name\":\"Lost\"}\n]");
    let run = project.run("init");
    run.exits(0).prints(&["002-crab-2.toml", "No file for troop 4, The Tide"]);
    has_all(&run.err, &["Map002.json", "passed over"]);
    has_all(&project.read("levels/002-crab-2.toml"), &["party = [\"Wren\"]"]);
    has_all(&project.read("levels/003-bell-eel.toml"), &["party = [\"Wren\", \"Odo\"]"]);
    project.run("check").exits(0);

    project.run("report --format html,json").exits(0).prints(&["needs level", "Wren: Guard, Splash"]);
    let rows: Vec<Value> = serde_json::from_str(&project.read("reports/difficulty.json")).unwrap();
    assert_eq!(column(&rows, "level"), "Rat Crab*2 Bell Eel");
    assert_eq!(column(&rows, "required"), column(&rows, "available"));
    let page = project.read("reports/difficulty.html");
    assert!(page.find("id=\"troops\"").unwrap() < page.find("id=\"attention\"").unwrap());

    let before = project.read("levels/001-rat.toml") + "# mine";
    project.write("levels/001-rat.toml", &before);
    std::fs::remove_file(project.path("calibra.toml")).unwrap();
    project.run("init").complains(&["001-rat.toml", "nothing was written"]);
    assert_eq!(project.read("levels/001-rat.toml"), before);
    assert!(!project.path("calibra.toml").exists());
}

#[test]
fn the_report_puts_the_troops_in_order_and_keeps_names_as_text() {
    let project = game(&format!("name = '<b>crabs'\n{CRABS}"));
    project.write("levels/b.toml", "kind = 'battle'\nname = 'rat'\nencounters = [{ troop = 1 }]");
    let out = project.run("report").out;
    assert!(out.find("\nrat").unwrap() < out.find("\n<b>crabs").unwrap(), "{out}");
    assert!(!project.read("reports/difficulty.html").contains("<b>crabs"));
}

#[test]
fn the_report_judges_no_skill_where_the_novice_plays_best() {
    let project = game("kind = 'battle'\nencounters = ['Crab']\nheroes.Wren.hp = 30");
    project.run("report --format csv").prints(&["No play does better than the novice's"]);
}

#[test]
fn tune_changes_only_the_bytes_of_the_number_and_diff_names_it() {
    let project = game(CRABS);
    project.write("levels/b.toml", "kind = 'battle'\nencounters = [{ troop = 1 }]");
    let before = format!("\u{feff}{}", project.read(ENEMIES).replace('\n', "\r\n"));
    project.write(ENEMIES, &before);
    project.commit();
    project.run("tune --vary things.Crab.hp=1.5 --write").complains(&["whole numbers"]);
    project.run("tune --vary heroes.Wren.hp.3=50 --write").complains(&["no one number"]);
    project.run("tune --vary things.#2.hp=8,300 --write").exits(0);
    assert_eq!(project.read(ENEMIES), before.replace("[24,0,7,", "[8,0,7,"));
    project.run("diff").prints(&["things.Crab.hp 24 → 8, in data/Enemies.json:4", "1 result moved"]);

    project.commit();
    project.edit("data/Troops.json", "\"Rat\",\"members\":[{\"enemyId\":1", "\"Rat\",\"members\":[{\"enemyId\":3");
    project.run("diff").prints(&["troops.Rat.0 Rat → Bell Eel, in data/Troops.json:3", "1 result moved"]);
}

#[test]
fn diff_sees_a_weapon_that_only_one_level_wears() {
    let project = game(&format!("{CRABS}heroes.Wren.equipment = ['Boat Hook']"));
    project.commit();
    project.edit("data/Weapons.json", "[0,0,4,", "[0,0,9,");
    project.run("diff").prints(&["data/Weapons.json", "1 result moved"]);
}
