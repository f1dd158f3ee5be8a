//! Battles in every command, and the mistakes that can be made in them.
//!
//! Most tests play one duel, in which each side hits half the time and the rat has one hit point. A cat with `h` hit
//! points then loses once in 3^h runs.

use serde_json::Value;

use crate::project::{Project, REPOSITORY, column};

const GAME: &str = "\
[combat]
hit = 'd2 == 1'
[heroes]
cat = { hp = [1, 2, 3, 4, 5, 6], damage = 1 }
[things]
rat = { hp = 1, damage = 1 }
";
const DUEL: &str = "kind = 'battle'\nencounters = ['rat']\n";

/// `shared` goes into the project's file, after its `[things]`, and `own` into the level's.
fn duel(shared: &str, own: &str) -> Project {
    Project::new(&[("calibra.toml", &format!("{GAME}{shared}")), ("levels/a.toml", &format!("{DUEL}{own}"))])
}

fn win_with(hp: i32) -> f64 {
    1.0 - 3_f64.powi(-hp)
}

#[track_caller]
fn assert_near(rows: &[Value], key: &str, expected: &[f64]) {
    let found: Vec<f64> = rows.iter().map(|row| row[key].as_f64().unwrap_or(f64::NAN)).collect();
    let is_near = found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-6);
    assert!(is_near, "{key} is {found:?}, and not {expected:?}, in {rows:?}");
}

fn columns<const N: usize>(rows: &[Value], keys: [&str; N]) -> [String; N] {
    keys.map(|key| column(rows, key))
}

#[test]
fn small_battles_have_the_answers_of_a_brute_force() {
    let rows = Project::new(&[]).rows(&format!("{REPOSITORY}/tests/cases/battles/tiny.toml"));
    let expected: Vec<&str> = include_str!("../cases/battles/tiny.csv").lines().skip(1).collect();
    assert_eq!(rows.len(), expected.len());
    for (row, line) in rows.iter().zip(expected) {
        let cells: Vec<&str> = line.split(',').collect();
        assert_eq!(row["level"], cells[0]);
        for (key, cell, error) in [("win_chance", 1, 1e-6), ("novice_chance", 2, 1e-6), ("rounds", 3, 1e-3)] {
            let is_near = match (row[key].as_f64(), cells[cell].parse::<f64>().ok()) {
                (Some(found), Some(expected)) => (found - expected).abs() < error,
                (found, expected) => found == expected,
            };
            assert!(is_near, "{key} should be {} in {row}", cells[cell]);
        }
    }
}

#[test]
fn a_row_has_the_chances_the_rounds_and_the_ranks() {
    let project = duel("", "");
    let rows = project.rows("");
    assert_near(&rows, "win_chance", &[win_with(1)]);
    assert_near(&rows, "novice_chance", &[win_with(1)]);
    assert_near(&rows, "rounds", &[4.0 / 3.0]);
    let found = columns(&rows, ["kind", "status", "unit", "required", "available", "confidence", "margin", "hero"]);
    assert_eq!(found, ["battle", "optimal", "rank", "5", "1", "0.99", "null", "null"]);
    project.run("solve --format csv").exits(0).prints(&[",soft_lock,margin,rounds\n", ",,,1.3333\n"]);
    assert!(project.values("").starts_with("0.66666"));
    project.run("report").exits(0);
    assert!(project.read("reports/difficulty.html").contains("66.67%"));

    let rows = duel("", "confidence = 0.9999").rows("");
    assert_eq!(columns(&rows, ["required", "message"]), ["null", "no rank up to 6 wins 99.99% of runs"]);
    let rows = duel("", "heroes.cat.hp = 2").rows("");
    assert_eq!(columns(&rows, ["unit", "required", "available", "message"]), ["null"; 4]);
    let rows = duel("", "heroes.cat.damage = 0").rows("");
    assert_eq!(columns(&rows, ["status", "win_chance"]), ["impossible", "0.0"]);
}

#[test]
fn a_sampled_row_says_so_and_more_runs_narrow_its_margin() {
    let project = duel("", "heroes.cat.hp = 1");
    let margin = |arguments| {
        let rows = project.rows(arguments);
        let margin = rows[0]["margin"].as_f64().unwrap();
        assert_eq!(rows[0]["status"], "sampled");
        assert!((rows[0]["win_chance"].as_f64().unwrap() - win_with(1)).abs() < 2.0 * margin);
        margin
    };
    assert!(margin("--sample") <= 0.005);
    assert!(margin("--sample --runs 400") > 1.8 * margin("--sample --runs 1600"));
    assert_eq!(project.rows("--sample --runs 400 --jobs 1"), project.rows("--sample --runs 400 --jobs 2"));
    project.run("solve --runs 0").complains(&["--runs"]);
}

#[test]
fn a_novice_who_only_attacks_has_the_chance_of_the_energy_level() {
    let encounters = "encounters = [-2, 'imp', 1, { one_of = ['trap', { one_of = ['imp', { heal = 'd2' }] }], \
                      weights = [1, 3] }, { fight = ['imp', 'imp'], times = 2 }, { one_of = ['imp', 'ogre'], weights = [1, 0] }]";
    let shared = "combat = { hit = 'd4 > 1', first = 'd2 == 1' }\nmodes.hard = { damage = 150, hp = 150, heal = 50 }\n\
                  heroes.elf = { hp = 14, damage = 'd3' }\n\
                  things = { imp = { hp = 'd3', damage = 'd2' }, trap.damage = 'd4', ogre.hp = 9 }";
    let energy = format!("kind = 'energy'\nlives = 1\nthings.ogre = {{ hp = 1, damage = 1 }}\n{encounters}");
    let battle = format!("kind = 'battle'\n{encounters}");
    let project = Project::new(&[("calibra.toml", shared), ("a.toml", &energy), ("b.toml", &battle)]);
    let expected: Vec<f64> =
        project.rows("a.toml --mode all").iter().map(|row| row["win_chance"].as_f64().unwrap()).collect();
    assert!(expected[0] < 0.99 && expected[1] < expected[0] - 0.1);
    assert_near(&project.rows("b.toml --mode all"), "novice_chance", &expected);
}

#[test]
fn a_levels_tables_merge_over_the_projects_key_by_key() {
    let shared = "[actions]\nbomb = { cost = { bomb = 1, mp = 1 }, damage = 'action.power', power = 0 }\n\
                  big = { like = 'bomb' }\n[supplies]\nbomb = 1";
    let own = "heroes.cat = { mp = 2, actions = ['attack', 'big'] }\n";
    assert_near(&duel(shared, own).rows(""), "win_chance", &[win_with(1)]);
    let own = format!("{own}actions.bomb = {{ power = 1, cost.mp = 2 }}\n");
    assert_near(&duel(shared, &own).rows(""), "win_chance", &[1.0]);
    assert_near(&duel(shared, &format!("{own}supplies.bomb = 0")).rows(""), "win_chance", &[win_with(1)]);
    assert_near(&duel("", "rank = 4\nthings.rat.damage = 2").rows(""), "win_chance", &[win_with(2)]);
}

#[test]
fn each_party_has_a_row_its_own_ranges_and_a_clear_rate() {
    let parties = "[parties]\nsolo = ['cat']\npair = ['cat', 'cat']";
    let project = duel(parties, "expect = { win_chance = [0.6, 0.7], heroes.pair.win_chance = [0.9, 1] }");
    // Two cats both miss once in four rounds, and then lose one of them half the time.
    let pair = 1.0 - (1.0 / 7.0) / 3.0;
    assert_eq!(column(&project.rows(""), "hero"), "solo pair");
    assert_near(&project.rows(""), "win_chance", &[win_with(1), pair]);
    assert_near(&project.rows("--hero pair"), "win_chance", &[pair]);
    project.run("check").exits(0).prints(&["2 passed"]);
    project.run("solve --hero piar").complains(&["`pair`"]);

    project.write("levels/b.toml", format!("{DUEL}party = 'solo'"));
    assert_eq!(column(&project.rows("levels/b.toml"), "hero"), "null");
    project.run("solve").exits(0).prints(&["44.44%", "63.49%"]);
    project.edit("levels/a.toml", "heroes.pair", "heroes.cat");
    project.run("check").complains(&["there is no party called `cat`"]);
}

#[test]
fn sweeps_and_modes_reach_into_the_projects_tables() {
    let shared = "bat = { hp = 1, damage = 1, actions = { attack = 1, hide = 0 } }\n[actions]\nhide = { target = 'self' }\n\
                  bomb = { cost = { bomb = 1 }, damage = 1 }\n[modes.hard]\ndamage = 200";
    let project = duel(shared, "heroes.cat.actions = ['attack', 'bomb']\nmodes.hard.rank = 6");
    assert_near(&project.rows("--set rank=1..3"), "win_chance", &[win_with(1), win_with(2), win_with(3)]);
    assert_near(&project.rows("--mode hard"), "win_chance", &[win_with(3)]);
    assert_near(&project.rows("--set heroes.cat.hp.0=2"), "win_chance", &[win_with(2)]);
    assert_near(&project.rows("--set supplies.bomb=0,1"), "win_chance", &[win_with(1), 1.0]);
    assert_near(&project.rows("--set supplies.bomb=1 --set actions.bomb.cost.bomb=2"), "win_chance", &[win_with(1)]);
    assert_near(&project.rows("--set combat.first=false"), "win_chance", &[1.0 / 3.0]);
    project.run("solve --set actions.bomb.damge=1").complains(&["`actions.bomb.damage`"]);
    project.edit("levels/a.toml", "['rat']", "['bat']");
    assert_near(&project.rows("--set things.bat.actions.hide=1"), "win_chance", &[0.8]);
}

#[test]
fn check_holds_a_battle_to_its_ranges_or_the_curve_or_its_confidence() {
    let project = duel("", "");
    project
        .run("check")
        .exits(1)
        .prints(&["wins 66.67% of runs, and with no [expect] that must be 99%", "set rank = 5"]);
    project.run("check --set rank=5").exits(0).prints(&["1 passed"]);
    duel("[modes.hard]\ndamage = 300", "rank = 5").run("check").exits(0).prints(&["2 passed"]);
    duel("[curve]\ndifficulty = [5]", "").run("check").exits(1).prints(&["must be 99%"]);
    duel("[curve]\nwin_chance = [0.7]", "").run("check").exits(0);
    duel("[curve]\nwin_chance = [0.9]", "").run("check").exits(1).prints(&["the curve wants", "set rank = 2"]);
    duel("", "expect.rounds = [1, 1.5]").run("check").exits(0);
    duel("", "expect.rounds = [3, 5]").run("check").exits(1).prints(&["rounds is 1.3333, expected 3 to 5"]);
    duel("", "expect.difficulty = [0.8, 0.9]").run("check").exits(1).prints(&["difficulty is 5.0000", "set rank = 6"]);
    duel("", "heroes.cat.hp = 1\nexpect.required = [1, 2]").run("check").exits(1).prints(&["do not grow by rank"]);

    let lost = "heroes.cat.damage = 0\n";
    duel("", &format!("{lost}expect.rounds = [0, 9]")).run("check").exits(1).prints(&["it cannot be won"]);
    duel("", &format!("{lost}expect.win_chance = [0, 0]")).run("check").exits(0);
    Project::level("kind = 'dungeon'\nmap = [[0]]\nexpect.rounds = [1, 2]")
        .run("solve")
        .complains(&["only for battles"]);
}

#[test]
fn a_margin_that_reaches_across_an_end_is_a_lint() {
    let project = duel("", "heroes.cat.hp = 1\nexpect.win_chance = [0, 0.67]");
    let check = |arguments: &str| project.run(&format!("check --format json {arguments}")).out;
    assert!(check("--sample --runs 200").contains("too_close"));
    assert!(!check("").contains("too_close"));
    project.edit("levels/a.toml", "0.67", "1");
    project.run("check --sample --runs 200 --deny-warnings").exits(0);
}

#[test]
fn sampled_chances_drift_only_where_their_intervals_do_not_meet() {
    let project = duel("", "heroes.cat.hp = 1\nexpect.win_chance = [0, 1]");
    let check = |arguments: &str| project.run(&format!("check --baseline reports/difficulty.csv {arguments}"));
    project.run("report --format csv --sample --runs 500").exits(0);
    check("--sample --runs 900").exits(0);
    check("").exits(0);
    project.commit();
    project.edit("calibra.toml", "d2 == 1", "d200 <= 101");
    check("--sample --runs 500").exits(0);
    project.run("diff --sample --runs 500 --format json").exits(0).prints(&["\"moved\":0"]);
    project.run("diff").exits(0).prints(&["win chance 66.67% → 66.89%", "rounds"]);
    project.edit("levels/a.toml", "hp = 1", "hp = 2");
    check("--sample --runs 500").exits(1).prints(&["changed from the baseline: win_chance"]);

    project.run("report --format csv").exits(0);
    let without_new_columns = |line: &str| line.rsplitn(3, ',').last().unwrap().to_owned() + "\n";
    let old: String = project.read("reports/difficulty.csv").lines().map(without_new_columns).collect();
    project.write("reports/difficulty.csv", old);
    check("").exits(0);
    project.edit("levels/a.toml", "hp = 2", "hp = 3");
    check("").exits(1);
}

#[test]
fn diff_blames_the_keys_that_a_battle_reads() {
    let shared = "[actions]\nbase = { damage = 1, hit = 'd4 == 1' }\nswipe = { like = 'base' }\nidle = { damage = 1 }\n\
                  [parties]\nsolo = ['cat']";
    let project = duel(shared, "heroes.cat.actions = ['swipe']");
    project.write("levels/b.toml", "kind = 'energy'\nlives = 1\nencounters = ['rat']");
    project.commit();
    project.edit("calibra.toml", "d4 == 1", "d3 == 1");
    project.edit("calibra.toml", "idle = { damage = 1", "idle = { damage = 2");
    project.edit("calibra.toml", "5, 6]", "5, 60]");
    let diff: Value = serde_json::from_str(&project.run("diff --format json").exits(0).out).unwrap();
    let mut moved = Vec::new();
    for cause in diff["causes"].as_array().unwrap().iter().filter(|cause| cause["rows"][0].is_object()) {
        moved.push(cause["key"].as_str().unwrap());
    }
    moved.sort_unstable();
    assert_eq!(moved, ["actions.base.hit", "heroes.cat.hp.5"]);
    assert_eq!(diff["moved"], 1);
}

#[test]
fn tune_chooses_the_rank() {
    let project = duel("[modes.hard]\ndamage = 200", "expect.win_chance = [0.95, 0.97]");
    project.run("tune --win-chance 0.8").exits(0).prints(&["rank 1 → 2", "66.67% → 88.89%"]);
    project.run("tune --difficulty 1").exits(0).prints(&["rank 1 → 5"]);
    project.run("tune --win-chance 0.9999").exits(1).prints(&["no `rank` from 1 to 6 fits"]);
    project.run("tune --write").exits(0).prints(&["rank 1 → 3"]);
    project.run("tune --write --mode hard --win-chance 0.9").exits(0).prints(&["rank 3 → 5"]);
    assert_eq!(column(&project.rows("--mode all"), "available"), "3 5");
    project.run("check --level a --set confidence=0.9").exits(0);

    let parties = "[parties]\nsolo = ['cat']\npair = ['cat', 'cat']";
    let project = duel(parties, "");
    project.run("tune --write").exits(0).prints(&["a (solo): rank 1 → 5", "a (pair): rank 1 → 5"]);
    project.run("check").exits(0);
    duel(parties, "expect.win_chance = [0.6, 0.9]").run("tune").exits(1).prints(&["suits every party"]);
    duel("", "heroes.cat.hp = 1").run("tune").exits(1).prints(&["do not grow by rank"]);
}

#[test]
fn vary_chooses_a_value_of_a_shared_action() {
    let shared = "[actions]\nswipe = { damage = 1, hit = 'd10 <= action.aim', aim = 1 }";
    let project = duel(shared, "heroes.cat.actions = ['swipe']\nexpect.win_chance = [0.6, 0.7]");
    project.run("check").exits(1);
    project.run("tune --vary actions.swipe.aim=1..9 --write").exits(0).prints(&["actions.swipe.aim 1 → 5"]);
    project.run("check").exits(0);

    // The level's bat takes its damage from the project's rat.
    let project = duel("", "rank = 2\nthings.bat.like = 'rat'\nexpect.win_chance = [0.6, 0.7]");
    project.edit("levels/a.toml", "['rat']", "['bat']");
    project.run("tune --vary things.rat.damage=1,2").exits(0).prints(&["things.rat.damage 1 → 2"]);
}

#[test]
fn impact_weighs_heroes_actions_supplies_and_enemies() {
    let shared = "[actions]\nbomb = { cost = { bomb = 1 }, hit = 'd4 > 1', damage = 1 }\nnap = { target = 'self' }";
    let own = "supplies.bomb = 1\nheroes.cat = { hp = 1, actions = ['attack', 'bomb', 'nap'] }\n";
    let impacts = |project: &Project, arguments: &str| -> Vec<Value> {
        serde_json::from_str(&project.run(&format!("impact --format json {arguments}")).exits(0).out).unwrap()
    };
    let project = duel(shared, own);
    let rows = impacts(&project, "");
    let parts = "heroes.cat.actions.bomb supplies.bomb rat heroes.cat.actions.attack heroes.cat.actions.nap";
    let mut found: Vec<_> = rows.iter().map(|row| row["without"].as_str().unwrap()).collect();
    // The first three change the chance by the same amount, but for rounding.
    found[..3].sort_by_key(|part| parts.find(&format!("{part} ")));
    assert_eq!(found.join(" "), parts);
    assert_eq!(column(&rows, "verdict"), "matters matters matters matters no_effect");
    assert_near(&rows[3..], "win_chance", &[0.75, 0.75 + 0.125 * win_with(1)]);
    project.run("impact").exits(0).prints(&["a is won in 83.33% of runs", "-16.67", "no effect"]);
    let sampled = impacts(&project, "--sample --runs 300");
    assert!(column(&sampled, "verdict").ends_with("unproven unused"), "{sampled:?}");
    assert_eq!(sampled[4]["without"], "heroes.cat.actions.nap");

    let project = duel("[parties]\nsolo = ['cat']\npair = ['cat', 'cat']", "heroes.cat.hp = 1");
    let rows = impacts(&project, "");
    let expected = [
        "solo solo pair pair pair",
        "heroes.cat.actions.attack rat heroes.cat.actions.attack heroes.cat rat",
        "essential matters essential matters matters",
    ];
    assert_eq!(columns(&rows, ["hero", "without", "verdict"]), expected);
    assert_near(&rows[3..4], "win_chance", &[win_with(1)]);
}

#[test]
fn a_time_limit_names_what_it_cuts_short() {
    let level = "kind = 'battle'\nencounters = [{ fight = ['ogre', 'ogre'], times = 500 }]\n\
                 heroes.elf = { hp = [90000, 99000], damage = 'd20' }\nthings.ogre = { hp = 200, damage = 'd6' }";
    let project = Project::level(level);
    let rows = project.rows("--time-limit 0");
    assert_eq!(columns(&rows, ["status", "win_chance", "required"]), ["unknown", "null", "null"]);
    assert!(column(&rows, "message").contains("time ran out before"));
    project.run("check --time-limit 0").exits(1).prints(&["--time-limit"]);
    project.run("tune --time-limit 0").exits(1).prints(&["time ran out"]);
}

#[test]
fn fighters_and_their_actions_are_read_from_tables() {
    let shared = "things_file = ['foes.csv', 'foes.json']\nheroes_file = 'party.csv'\nheroes_columns.damage = ['low', 'high']\ncombat.hit = 'd2 == 1'\nactions.hide.target = 'self'";
    let foes = "name,hp,damage,actions,tactics\nrat,1,1,,\nbat,1,1,\"attack = min(1, a.hp); hide = 1\",\n\
                owl,1,1,\"attack, hide\",\"[{ use = 'hide', chance = 0.5 }, { use = 'attack' }]\"\nelk,1,1,atack,";
    let json = r#"{ "imp": { "hp": 1, "damage": 1, "actions": ["attack", "hide"], "tactics": [{ "use": "hide", "chance": 0.5 }, { "use": "attack" }] },
                    "ape": { "hp": 1, "damage": 1, "actions": [{ "name": "Fist", "bonus": 5 }] },
                    "orc": { "hp": 1, "damage": 1, "actions": { "attack": 1, "hide": 1 } } }"#;
    let party = "name,hp.0,hp.1,low,high,actions.0\ncat,1,9,1,2,attack";
    let files = [
        ("calibra.toml", shared),
        ("foes.csv", foes),
        ("foes.json", json),
        ("party.csv", party),
        ("levels/a.toml", DUEL),
    ];
    let project = Project::new(&files);
    let rows = project.rows("--set encounters.0=rat,bat,owl,imp,orc,ape");
    assert_near(&rows, "win_chance", &[win_with(1), 0.8, 0.8, 0.8, 0.8, win_with(1)]);
    assert_eq!(column(&rows[..1], "required"), "2");
    project.run("solve --set encounters.0=elk").complains(&["foes.csv:5", "did you mean `attack`?"]);
}

#[test]
fn other_kinds_ignore_what_is_only_for_battles() {
    let shared = "imp = { hp = 1, damage = 1, mp = 3, max_mp = 9, will = 2, actions = { hex = 1 }, tactics = [{ use = 'hex' }] }\n\
                  [actions]\nhex = { cost.mp = 1, damage = 'a.will' }";
    let project = duel(shared, "");
    project.edit("calibra.toml", "[combat]", "[combat]\norder = 'initiative'\ninitiative = 'a.hp + fight.round'");
    project.write("levels/a.toml", "kind = 'energy'\nlives = 1\nencounters = ['imp']");
    assert_near(&project.rows(""), "win_chance", &[win_with(1)]);
    project.edit("calibra.toml", "will = 2", "wll = 2");
    project.run("solve").complains(&["unknown key `wll`", "did you mean `will`?"]);
    project.edit("calibra.toml", "d2 == 1", "d2 <= fight.round");
    project.run("solve").complains(&["calibra.toml:4", "only a battle has `fight.round`"]);
}

#[test]
fn a_stat_called_actions_stays_a_stat() {
    let rules =
        "combat.strikes = 'a.actions'\nheroes.cat.actions = 2\nthings.rat = { hp = 1, damage = 1, actions = 1 }";
    let project = duel("", rules);
    project.write("levels/b.toml", format!("kind = 'energy'\nlives = 1\nencounters = ['rat']\n{rules}"));
    assert_near(&project.rows(""), "win_chance", &[6.0 / 7.0, 6.0 / 7.0]);
}

#[test]
fn a_fighter_needs_only_the_stats_that_can_be_read_of_it() {
    let own = "heroes.cat = { wit = 1, actions = ['hex'] }\nthings.rat.will = 0\n\
               actions.hex = { hit = 'd2 <= a.wit - b.will', damage = 1, inflict.weak = true }\n\
               conditions.weak.stats = { wit = 'a.wit - a.gloom' }";
    assert_near(&duel("", own).rows(""), "win_chance", &[win_with(1)]);
    let own = own
        .replace("things.rat.will = 0", "things.rat = { will = 0, wit = 1, actions = ['hex'] }\nheroes.cat.will = 0");
    let own =
        own.replace("heroes.cat = { wit = 1, actions = ['hex'] }", "heroes.cat.wit = 1\nheroes.cat.actions = ['hex']");
    duel("", &own).run("solve").complains(&["`cat` has no `gloom`"]);
}

#[test]
fn mistakes_are_refused_with_their_place_and_a_remedy() {
    let many = |count: usize, item: &dyn Fn(usize) -> String| (0..count).map(item).collect::<Vec<_>>().join(", ");
    let pools = format!("actions.x.cost = {{ {} }}", many(33, &|index| format!("p{index} = 1")));
    let party = format!("party = [{}]", many(33, &|_| "'cat'".to_owned()));
    let ranks = format!("heroes.cat.hp = [{}]", many(1001, &|_| "1".to_owned()));
    let mistakes: &[(&str, &[&str])] = &[
        ("heroes.cat.actions = ['atack']", &["no action called `atack`", "did you mean `attack`?"]),
        ("heroes.cat.actions = ['attack', 'attack']", &["`attack` is given twice"]),
        ("heroes.cat.actions = [['attack']]", &["list its `actions` by name"]),
        ("heroes.cat.tactics = [{ use = 'atack' }]", &["not among the `actions` of `cat`", "did you mean `attack`?"]),
        ("heroes.cat.tactics = [{ use = 'attack', wen = 1 }]", &["did you mean `when`?"]),
        ("heroes.cat.tactics = [{ use = 'attack', chance = 25 }]", &["write 25% as 0.25"]),
        ("heroes.cat.tactics = [{ use = 'attack', when = 'd2 == 1' }]", &["may not roll dice", "`chance`"]),
        ("heroes.cat.tactics = [{ use = 'attack', chance = 'b.hp' }]", &["there is no target here"]),
        ("heroes.cat.tactics = 'attack'", &["must be a list of rules"]),
        ("heroes.cat.tactcs = []", &["unknown key `tactcs`"]),
        ("things.rat.sp = 3", &["unknown key `sp`", "name it in a formula. If you meant `hp`"]),
        ("heroes.cat.hp = 0", &["hit points go from 1"]),
        ("things.rat = { damage = 'd2', actions.attack = 'a.damage' }", &["the `damage` of `rat` does"]),
        ("things.rat.actions.attack = 'b.hp'", &["there is no target here"]),
        ("party = ['cta']", &["no hero called `cta`", "did you mean `cat`?"]),
        ("party = []", &["a party has from 1 hero"]),
        (&party, &["limit of 32"]),
        (&pools, &["limit of 32 pools"]),
        (&ranks, &["limit of 1000"]),
        ("actions = { x.like = 'y', y.like = 'x' }", &["ring: `x` is like `y` is like `x`"]),
        ("actions.x.like = 'atack'", &["did you mean `attack`?"]),
        ("actions.x.then = ['nothing']", &["no action called `nothing`", "[actions]"]),
        ("actions.x.dmage = 1", &["unknown key `dmage`", "did you mean `damage`?"]),
        ("actions.x.target = 'all'", &["`all` is not one of the choices"]),
        ("actions.x.cost.hp = 1", &["hit points cannot be a cost", "`then`"]),
        ("actions.x.cost.mp = -1", &["at least 0"]),
        ("actions.x.restore.hp = 1", &["use `heal`"]),
        ("actions.x.restore.oil = 1\nsupplies.oil = 1", &["`oil` is a supply"]),
        ("actions.x = { between = true, cost.mp = 1 }", &["no enemies to aim at"]),
        ("actions.x = { between = true, target = 'ally' }", &["give it a `cost`"]),
        ("actions.x = { target = 'random_enemy', strikes = 'b.hp' }", &["before any target is drawn"]),
        ("actions.x.damage = 'roll'", &["there is no `roll`"]),
        ("actions.x = { roll = 'd6', strikes = 'roll' }", &["can name `roll`"]),
        ("actions.x.inflict.dazd = true\nconditions.dazed = {}", &["no condition called `dazd`", "`dazed`?"]),
        ("actions.x.cure = 'cold'", &["no condition called `cold`", "[conditions]"]),
        ("conditions.c = { turns = 1, rounds = 1 }", &["both `turns` and `rounds`"]),
        ("conditions.c.damage = 'b.hp'", &["write a.hp"]),
        ("conditions.c.stats.max_hp = 1", &["cannot stand in for `max_hp`"]),
        ("conditions.c.stats.damge = 1", &["unknown key `damge`"]),
        ("conditions.c.skip = true", &["did you mean `skips`?"]),
        ("conditions = { Hot = {}, hot = {} }", &["could not tell `hot` from the condition `Hot`"]),
        ("combat.hit = 'b.hot'\nconditions.hot = {}\nheroes.cat.hot = 1", &["both a condition and a stat of `cat`"]),
        ("combat.hit = 'b.dazd'\nconditions.dazed = {}", &["has no `dazd`", "did you mean `dazed`?"]),
        ("combat.damage = 'action.power'", &["the action `attack` has no `power`", "`action_defaults`"]),
        ("combat = { order = 'commands', initiative = 'action.speed' }", &["has no `speed`"]),
        ("combat.action_defaults.powr = 1", &["unknown key `powr`"]),
        ("combat.threat = 'd6'", &["may not roll dice"]),
        ("combat.order = 'speed'", &["`initiative`"]),
        ("combat.damage = '1 / (a.hp - 1)'", &["the formula divides by it"]),
    ];
    let project = duel("", "");
    for (mistake, words) in mistakes {
        project.write("levels/a.toml", format!("{DUEL}{mistake}"));
        project.run("solve").complains(words).complains(&["a.toml:3", "help:"]);
    }
    duel("", "rank = 7").run("solve").complains(&["calibra.toml:4", "lower `rank`"]);
    duel("[parties]\nsolo = ['cta']", "").run("solve").complains(&["calibra.toml:8", "did you mean `cat`?"]);
    Project::level("kind = 'battle'\nencounters = []").run("solve").complains(&["a battle needs a hero"]);
    for (encounter, words) in
        [("{ rest = 'camp' }", "no action called `camp`"), ("{ thing = 'rat', times = 10001 }", "10000")]
    {
        project.write("levels/a.toml", DUEL.replace("'rat'", encounter));
        project.run("solve").complains(&["a.toml:2", words]);
    }
}

#[test]
fn what_can_never_happen_is_a_lint() {
    let shared = "[actions]\nzap = { cost.mp = 2, damage = 1 }\ntea = { cost.tea = 1, target = 'self', heal = 1 }";
    let cat = "heroes.cat.actions = ['attack', 'zap', 'tea']\nheroes.cat.mp = 1\nheroes.cat.tactics =";
    let lints = [
        ("things.rat.actions = []".to_owned(), "`rat` can never act: it has no actions"),
        ("things.rat.actions = { attack = 0, zap = 1 }".to_owned(), "is 0, and `zap` costs 2 `mp`, which it never has"),
        (format!("{cat} [{{ use = 'zap' }}]"), "can never apply: `zap` costs 2 `mp`"),
        (format!("{cat} [{{ use = 'attack', when = '1 > 2' }}]"), "its `when` never holds"),
        (format!("{cat} [{{ use = 'attack' }}, {{ use = 'tea' }}]"), "comes before it, and always applies"),
        ("actions.zpa.damage = 2".to_owned(), "nothing uses `zpa`"),
        ("supplies.tee = 2".to_owned(), "did you mean `tea`?"),
        ("conditions.wet = {}".to_owned(), "nothing uses `wet`"),
        (format!("{cat} []\nsupplies.tea = 1\nactions.zap.cost.tae = 1"), "nobody has any `tae`"),
    ];
    for (own, words) in lints {
        duel(shared, &format!("confidence = 0.5\n{own}")).run("check --deny-warnings").exits(1).prints(&[words]);
    }
    let fine = format!(
        "confidence = 0.5\n{cat} [{{ use = 'tea' }}, {{ use = 'attack', chance = 0.5 }}, {{ use = 'attack' }}]"
    );
    duel(shared, &fine).run("check --deny-warnings").exits(0);
}

#[test]
fn a_rate_that_is_used_as_a_test_is_a_lint_and_its_remedy_works() {
    let hex = |test: &str| {
        let cat = "heroes.cat = { hp = 1, actions = ['hex'] }\nconditions.doomed.damage = 1\nconfidence = 0.5";
        duel("", &format!("{cat}\nactions.hex = {{ rate = 0.5, when = 'not b.doomed', inflict.doomed = '{test}' }}"))
    };
    for test in ["action.rate", "d100 <= action.rate"] {
        let project = hex(test);
        let check: Value = serde_json::from_str(&project.run("check --format json").out).unwrap();
        let lint = &check["lints"][0];
        assert_eq!((&lint["code"], &lint["line"]), (&"suspect_formula".into(), &6.into()), "{check}");
        let mended = lint["remedy"].as_str().unwrap().rsplit(['`', '"']).nth(1).unwrap();
        let rows = hex(mended).rows("");
        // The rat gets one more turn once it is doomed.
        assert_near(&rows, "win_chance", &[1.0 / 3.0]);
        assert!(!hex(mended).run("check").out.contains("suspect_formula"));
    }
}
