//! Fights and heroes in every command. `tests/fights` holds the numbers to a brute force.

use crate::project::{Project, REPOSITORY, column, has_all};

const RULES: &str = "levels = ['levels']
[combat]
hit = 'd100 <= a.aim'
[heroes]
knight = { hp = [20, 30], aim = 80, damage = 'd8' }
wizard = { hp = 12, aim = 60, damage = '2d6' }
[things]
ogre = { hp = 20, aim = 50, damage = 'd6' }
";
const DUEL: &str = "kind = 'energy'\nlives = 1\nencounters = ['ogre']\n";

fn game(level: &str) -> Project {
    Project::new(&[("calibra.toml", RULES), ("levels/a.toml", level)])
}

fn chances(project: &Project, arguments: &str) -> Vec<f64> {
    project.rows(arguments).iter().map(|row| row["win_chance"].as_f64().unwrap()).collect()
}

#[test]
fn the_cases_give_their_known_answers() {
    let project = Project::new(&[]);
    project.copy_from(&format!("{REPOSITORY}/tests/cases/fights"), "levels");
    for (level, hero, required, chance, novice) in [
        ("d20", "knight", 32, 0.906_737_453_4, Some(0.892_855_057)),
        ("d20", "witch", 48, 0.442_293_536_6, Some(0.414_199_601_8)),
        ("gauntlet", "champion", 130, 0.033_358_619_09, None),
        ("tactics", "lancer", 49, 0.391_360_566_4, None),
    ] {
        let row = project.rows(&format!("levels/{level}.toml --hero {hero}")).remove(0);
        assert_eq!(row["required"], required);
        assert!((row["win_chance"].as_f64().unwrap() - chance).abs() < 1e-10, "{row}");
        assert!((row["novice_chance"].as_f64().unwrap_or(9.0) - novice.unwrap_or(9.0)).abs() < 1e-9, "{row}");
    }
}

#[test]
fn heroes_are_a_dimension_and_their_hp_is_the_grant() {
    let project = game(DUEL);
    project.write("levels/b.toml", format!("{DUEL}rank = 2"));
    project.write("levels/c.toml", format!("{DUEL}energy = 7"));
    project.write("levels/d.toml", DUEL.replace("'ogre'", "-4") + "energy = 5");
    project.write("levels/e.toml", DUEL.replace("'ogre'", "-4"));
    let rows = project.rows("");
    assert_eq!(column(&rows, "hero"), "knight wizard knight wizard knight wizard null knight wizard");
    assert_eq!(column(&rows, "available"), "20 12 30 12 7 7 5 20 12");
    assert_eq!(column(&rows, "confidence"), "0.99 0.99 0.99 0.99 0.99 0.99 1.0 1.0 1.0");
    assert_eq!(column(&project.rows("--hero wizard"), "available"), "12 12 7 5 12");
    project.run("solve --hero wizzard").complains(&["wizzard", "wizard"]);
    let all = chances(&project, "--hero wizard");
    let clear = format!("{:.2}%", 100.0 * all.iter().product::<f64>());
    project.run("solve").exits(0).prints(&["clear rate", &clear, "most runs end at"]);
    project.write("levels/b.toml", format!("{DUEL}rank = 3"));
    project.run("solve").complains(&["rank", "knight"]);
}

#[test]
fn without_combat_hit_points_in_a_sheet_are_ignored() {
    let project = Project::new(&[("things.csv", "name,hp,damage\nogre,20,d6\n"), ("levels/a.toml", DUEL)]);
    project.write("calibra.toml", "levels = ['levels']\nthings_file = 'things.csv'\n");
    assert_eq!(project.values(""), "7");
    project
        .write("calibra.toml", "levels = ['levels']\nthings_file = 'things.csv'\n[combat]\n[heroes.cat]\ndamage = 5");
    // It dies at the fourth strike, having struck three times.
    project.write("levels/a.toml", format!("{DUEL}confidence = 1"));
    assert_eq!(project.values(""), "19");
}

#[test]
fn heroes_come_from_a_table_too() {
    let (project, expected) = (game(DUEL), chances(&game(DUEL), ""));
    project.write("heroes.csv", "Name,HP,Aim,Damage,Notes\nknight,20,80,d8,tall\nwizard,12,60,2d6,\n");
    let rules = RULES.lines().filter(|line| !line.starts_with(['k', 'w'])).collect::<Vec<_>>().join("\n");
    project.write("calibra.toml", format!("heroes_file = 'heroes.csv'\n{rules}"));
    assert_eq!(chances(&project, ""), expected);
    for aim in ["80.5", "\"80,5\"", "8.05E+01", "805e-1"] {
        project.write("heroes.csv", format!("name,hp,aim,damage\nknight,20,{aim},d8\n"));
        assert_eq!(chances(&project, ""), expected[..1]);
    }
}

#[test]
fn sweeps_reach_the_projects_heroes_and_enemies() {
    let project = game(DUEL);
    let aims = chances(&project, "--hero wizard --set heroes.wizard.aim=59..61");
    assert!(aims.is_sorted_by(|a, b| a < b) && aims[1..2] == chances(&project, "--hero wizard"), "{aims:?}");
    let ogres = chances(&project, "--hero knight --set things.ogre.hp=19..21");
    assert!(ogres.is_sorted_by(|a, b| a > b) && ogres[1..2] == chances(&project, "--hero knight"), "{ogres:?}");
    project.run("solve --set heroes.wizard.aym=1").complains(&["heroes.wizard.aym"]);
}

#[test]
fn each_swept_formula_has_its_own_clear_rate() {
    let project = game(DUEL);
    project.write("levels/b.toml", DUEL);
    let arguments = "--hero wizard --set 'combat.hit=d100 <= a.aim + 10,d100 <= a.aim'";
    let (run, all) = (project.run(&format!("solve {arguments}")), chances(&project, arguments));
    let rates = run.exits(0).out.split_once("clear rate").unwrap().1;
    for (line, chance) in [1, 2].into_iter().zip(all) {
        has_all(rates.lines().nth(line).unwrap(), &[&format!("{:.2}%", 100.0 * chance * chance)]);
    }
}

#[test]
fn tuning_sets_each_heros_hp_in_the_level_or_else_the_energy_that_they_share() {
    let project = game(DUEL);
    project.run("check").exits(1).prints(&["knight", "wizard"]);
    let required = project.rows("");
    project.run("tune --write").exits(0);
    project.run("check").exits(0);
    assert_eq!(column(&project.rows(""), "available"), column(&required, "required"));
    assert_eq!(project.read("calibra.toml"), RULES);
    assert!(!project.read("levels/a.toml").contains("energy ="));

    project.write("levels/a.toml", format!("{DUEL}energy = 3"));
    project.run("tune --write").exits(0);
    let most = required.iter().map(|row| row["required"].as_i64()).max().flatten().unwrap();
    assert_eq!(project.read("levels/a.toml"), format!("{DUEL}energy = {most}"));
}

#[test]
fn a_hero_has_an_expectation_and_a_baseline_of_their_own() {
    let project = game(&format!("{DUEL}[expect]\nwin_chance = [0.9, 1]\n"));
    project.run("check").exits(1).prints(&["wizard", "1 passed, 1 failed"]);
    project.write("levels/a.toml", project.read("levels/a.toml") + "[expect.heroes.wizard]\nwin_chance = [0.5, 0.9]\n");
    project.run("report").exits(0);
    project.run("check --baseline reports/difficulty.csv").exits(0);
    project.write("calibra.toml", RULES.replace("aim = 60", "aim = 62"));
    let run = project.run("check --baseline reports/difficulty.csv");
    assert!(!run.exits(1).prints(&["wizard", "win_chance"]).out.contains("knight"));
}

#[test]
fn a_replay_counts_a_fight_at_the_damage_that_it_stays_within() {
    let project = game(DUEL);
    let required: i64 = project.values("--hero knight").parse().unwrap();
    project.run(&format!("replay --hero knight --start {required}")).exits(0);
    project.run(&format!("replay --hero knight --start {}", required - 1)).exits(1).prints(&["ogre"]);
}

#[test]
fn a_mistake_in_a_formula_is_pointed_at() {
    let deep = format!("{}1{}", "(".repeat(41), ")".repeat(41));
    for (formula, place, says) in [
        ("a.damage + a.aym", ":5:22", "`aim`"),
        ("a.damage / (d4 - 1)", ":5:22", "can be 0"),
        ("a.damage + b.hp", ":5:22", "may not name `hp`"),
        ("a.damage + flor(2)", ":5:22", "`floor`"),
        ("a.damage + ", ":5:22", "ends"),
        ("a.damage = 2", ":5:20", "=="),
        ("d1000 + d1000 * 1000", ":5:11", "limit"),
        (&deep, ":5:52", "too deep"),
    ] {
        game(&format!("{DUEL}[combat]\ndamage = '{formula}'")).run("solve").complains(&[place, says]);
    }
    game(&format!("{DUEL}combat.damage = 'if(a.aim > 0, a.damage, 1 / 0)'")).run("solve").exits(0);
}

#[test]
fn what_cannot_be_is_said() {
    game(&format!("{DUEL}confidence = 1")).run("solve").complains(&["confidence", "ogre"]);
    game(&format!("{DUEL}confidence = 0")).run("solve").complains(&["confidence"]);
    game(&format!("{DUEL}heroes.wizard.luck = 1")).run("solve").complains(&["luck"]);
    game(&format!("{DUEL}things.ogre = {{ hp = 4, damage = 1 }}")).run("solve").complains(&["ogre", "aim"]);
    game(&DUEL.replace("ogre", "o\u{308}gre")).run("solve").complains(&["accents"]);
    let rows = game(&format!("{DUEL}heroes.wizard.aim = 0")).rows("");
    assert_eq!(column(&rows, "status"), "optimal impossible");
    assert!(column(&rows, "message").contains("ogre"));
}

#[test]
fn the_stated_sizes_are_solved() {
    let level = format!(
        "kind = 'energy'\nlives = 1\nenergy = 100000\nflasks = {{ count = 20, heal = '10d10' }}
         encounters = ['titan', {{ fight = {:?} }}]\nthings.titan = {{ hp = 10000, aim = 90, damage = 'd78' }}",
        ["ogre"; 12]
    );
    let row = game(&level).rows("--hero knight").remove(0);
    assert!(row["status"] == "optimal" && (0.01..0.99).contains(&row["win_chance"].as_f64().unwrap()), "{row}");
}

#[test]
fn a_time_limit_stops_every_sort_of_work_and_the_row_says_what_is_missing() {
    let wide_formula = "lives = 1\nencounters = ['ogre']\nheroes.h = { hp = 9 }\nthings.ogre = { hp = 9 }
        combat.damage = 'd2000 * d2000 / d2000'";
    let long_kill = "lives = 1\nencounters = ['ogre']\nheroes.h = { hp = 9 }\nthings.ogre = { hp = 500000 }
        combat.damage = 'd2000'";
    let long_fight = "lives = 1\nencounters = ['ogre']\nheroes.h = { hp = 9, aim = 10, damage = 'd6' }
        things.ogre = { hp = 7, aim = 100, damage = 'd1000' }\ncombat.hit = 'd100 <= a.aim'";
    let run = "lives = 3\nenergy = 20000\nencounters = [{ damage = 'd100', times = 1000 }]";
    let search = format!("{run}\nconfidence = 0.9");
    let many_flasks = format!("{run}\nflasks = {{ count = 100, heal = 5 }}");
    let one_flask = format!("{run}\nflasks = {{ count = 1, heal = 5 }}");
    for (level, has_required, missing) in [
        (wide_formula, false, &["any number"][..]),
        (long_kill, false, &["any number"]),
        (long_fight, false, &["`required`", "`win_chance`"]),
        (&search, false, &["`required`", "`win_chance`"]),
        (&many_flasks, false, &["`required`", "`win_chance`", "`novice_chance`"]),
        (run, true, &["`win_chance`"]),
        (&one_flask, true, &["`win_chance`", "`novice_chance`"]),
    ] {
        let project = Project::level(&format!("kind = 'energy'\n{level}"));
        let row = project.rows("--time-limit 0").remove(0);
        assert_eq!(row["required"].is_i64(), has_required, "{row}");
        assert!(row["win_chance"].is_null(), "{row}");
        for what in missing {
            has_all(row["message"].as_str().unwrap(), &[&format!("time ran out before {what} was worked out")]);
        }
        for command in ["solve", "check", "report"] {
            let run = project.run(&format!("{command} --time-limit 0"));
            let said = format!("{}{}", run.out, run.err);
            assert!(!said.contains("impossible"), "{command}: {said}");
        }
    }
}

#[test]
fn a_dungeons_long_fight_is_stopped_too() {
    let project = Project::level(
        "kind = 'dungeon'\nmoves = 'four-way'\nhealth = 9\nmap = 'SfG'\nlegend.f = 'ogre'\nheroes.h = { aim = 10, damage = 'd6' }
        things.ogre = { hp = 7, aim = 100, damage = 'd1000' }\ncombat.hit = 'd100 <= a.aim'",
    );
    let row = project.rows("--time-limit 0").remove(0);
    assert!(row["status"] == "unknown" && row["bound"] == 1 && row["win_chance"].is_null(), "{row}");
    assert!(!project.run("solve --time-limit 0").exits(0).out.contains("ogre"));
    project.run("report --time-limit 0").exits(0);
}

#[test]
fn a_small_fight_is_solved_under_any_time_limit() {
    let project = game(DUEL);
    assert_eq!(project.rows("--time-limit 0"), project.rows(""));
}

/// The second release gives the same numbers, with one convolution after another.
#[test]
fn fights_with_very_wide_damage_keep_their_numbers() {
    let project = Project::new(&[]);
    project.copy_from(&format!("{REPOSITORY}/tests/cases/wide-fights"), "levels");
    assert_eq!(project.values(""), "434895 19957 132842");
}
