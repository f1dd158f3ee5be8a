//! Slips that would give a wrong answer in silence, and the edges of what can be proven.

use crate::project::{Project, column};

const BOAR: &str = "kind = 'energy'\nlives = 1\nencounters = ['boar']\n";
const SQUIRE: &str = "heroes.squire = { hp = 12, damage = 2 }\n";

fn with_table(table: &str, project: &str, level: &str) -> Project {
    let project = format!("things_file = 'foes.csv'\n{project}");
    Project::new(&[("calibra.toml", &project), ("foes.csv", table), ("levels/a.toml", level)])
}

#[test]
fn hit_points_under_another_header_are_named_and_the_mapping_mends_it() {
    for header in ["health", "Hit Points", "max_hp", "MaxHP", "mhp", "HP (max)", "life"] {
        for (in_project, in_level) in [("[combat]", ""), ("", "[combat]")] {
            let table = format!("name,{header},damage\nboar,14,3\nfrog,1,\n");
            let project = with_table(&table, &format!("{SQUIRE}{in_project}"), &format!("{BOAR}{in_level}"));
            let mapping = format!("things_columns = {{ hp = \"{header}\" }}");
            project.run("check --deny-warnings").exits(1).prints(&["[missing_column]", &mapping]);
            project.write("calibra.toml", format!("{mapping}\n{}", project.read("calibra.toml")));
            assert_eq!(project.values(""), "19");
            assert!(!project.run("check").out.contains("missing_column"));
        }
    }
}

#[test]
fn a_table_of_heroes_is_checked_for_hit_points_too() {
    let project = with_table("name,hp,damage\nboar,14,3", "heroes_file = 'heroes.csv'\n[combat]", BOAR);
    project.write("heroes.csv", "name,Health,damage\nsquire,12,2");
    project.run("check").prints(&["[missing_column]", "heroes_columns = { hp = \"Health\" }"]);
}

#[test]
fn a_column_that_is_read_is_not_taken_for_a_slip() {
    let rules = format!("things_columns.heal = 'health'\n{SQUIRE}[combat]");
    with_table("name,damage,health\nboar,3,\ntea,,4", &rules, BOAR).run("check --deny-warnings").exits(0);
    let rules = format!("{SQUIRE}[combat]\nfirst = 'a.dex >= b.dex'\ndefaults.dex = 0");
    with_table("name,hp,damage,def\nboar,4,3,1", &rules, BOAR).run("check --deny-warnings").exits(0);
    with_table("name,hp,damage,dxe\nboar,4,3,1", &rules, BOAR).run("check").prints(&["dex = \"dxe\""]);
}

#[test]
fn an_empty_hp_is_doubted_beside_a_stat_that_only_counts_in_a_fight() {
    let rules = format!("{SQUIRE}[combat]\ndamage = 'a.damage - b.armour'\ndefaults.armour = 0");
    let with_row = |row| with_table(&format!("name,hp,damage,armour\n{row}"), &rules, BOAR);
    let forgotten = with_row("boar,,3,1");
    forgotten.run("check --deny-warnings").exits(1).prints(&["[bad_row]", "foes.csv:2", "`armour` and no `hp`"]);
    assert_eq!(forgotten.values(""), "4");
    with_row("boar,,,1").run("solve").complains(&["foes.csv:2", "`armour` and no `hp`"]);
    for trap in ["boar,,3,", "boar,,3,0", "boar,0,3,1", "boar,-,3,1"] {
        with_row(trap).run("check --deny-warnings").exits(0);
    }
}

#[test]
fn a_short_row_is_doubted_only_among_full_ones() {
    let level = format!("{BOAR}energy = 9");
    let among_full = with_table("name,damage,heal\nboar,3\ntea,,4\nrat,1,", "", &level);
    among_full.run("check --deny-warnings").exits(1).prints(&["[bad_row]", "foes.csv:2", "2 cells"]);
    assert_eq!(among_full.values(""), "4");
    with_table("name,damage,heal\nboar,3\ntea,,4\nrat,1", "", &level).run("check --deny-warnings").exits(0);
}

#[test]
fn a_number_in_quotes_is_the_thing_of_that_name_and_a_bare_one_is_doubted() {
    let project = with_table("name,damage\n7,30", "", "");
    let energy = |encounters| format!("kind = 'energy'\nlives = 1\nenergy = 50\nencounters = [{encounters}]");
    let dungeon = |map| format!("kind = 'dungeon'\nmoves = 'four-way'\nhealth = 50\n{map}");
    for (doubted, mended) in [
        (energy("7"), energy("'7'")),
        (energy("{ one_of = [7] }"), energy("{ one_of = ['7'] }")),
        (dungeon("map = 'SmG'\nlegend.m = 7"), dungeon("map = 'SmG'\nlegend.m = '7'")),
    ] {
        project.write("levels/a.toml", doubted);
        project.run("check --deny-warnings").exits(1).prints(&["[ambiguous_name]"]);
        project.write("levels/a.toml", &mended);
        project.run("check --deny-warnings").exits(0);
        assert_eq!(project.values(""), "31", "{mended}");
    }
}

#[test]
fn a_by_product_is_no_unused_output() {
    let grid = |cart| {
        let mine = "{ name = 'mine', start = 1, produces = { coins = 2 } }";
        format!(
            "kind = 'grid'\nhorizon = 5\nmaximize = 'coins'\ntarget = 5\ncomponent = [{mine}, {{ name = 'cart', {cart} }}]"
        )
    };
    for cart in ["produces = { slag = 4 }", "grants = { slag = 4 }"] {
        let project = Project::new(&[("levels/a.toml", &grid(cart))]);
        project.run("check --deny-warnings").exits(1).prints(&["[unused_output]", "`slag`"]);
    }
    let project = Project::new(&[("levels/a.toml", &grid("produces = { coins = 1, slag = 4 }"))]);
    project.run("check --deny-warnings").exits(0);
}

#[test]
fn a_chance_that_equals_the_confidence_reaches_it_unless_it_is_only_approached() {
    let level = "kind = 'energy'
        lives = 1
        encounters = [{ one_of = ['rat', 'ghost'], weights = [99, 1] }]
        heroes.hero = { damage = 3, armour = 0 }
        things.rat = { hp = 5, damage = 2, armour = 0 }
        things.ghost = { hp = 5, damage = 2, armour = 9 }
        combat.damage = 'a.damage - b.armour'\n";
    let project = Project::new(&[("levels/a.toml", level)]);
    assert_eq!(project.values(""), "3");
    assert_eq!(column(&project.rows("--set confidence=0.991"), "status"), "impossible");
    project.write("levels/a.toml", format!("{level}combat.hit = 'd2 == 1'"));
    project.run("solve").prints(&["stays below 99.00%"]);
    let dungeon =
        "kind = 'dungeon'\nmoves = 'four-way'\nmap = 'SmG'\nlegend.m.damage = 'd4'\nconfidence = 0.5\nmax_health = 3";
    project.write("levels/a.toml", dungeon);
    assert_eq!(project.values(""), "3");
}

#[test]
fn tune_finds_a_novice_chance_on_a_stretch_where_it_falls() {
    for (scale, best) in [(1, 13), (100, 1300)] {
        let level = format!(
            "kind = 'dungeon'\nmoves = 'four-way'\nhealth = {}\nmap = 'tSmG'\nlegend = {{ t = -{}, m = -{} }}\n",
            5 * scale,
            10 * scale,
            3 * scale
        );
        let project = Project::new(&[("levels/a.toml", &format!("{level}expect.novice_chance = [0.4, 0.6]"))]);
        project.run("tune --write").exits(0);
        project.run("check").exits(0);
        let health = project.rows("")[0]["available"].as_i64().unwrap();
        assert!((10 * scale + 1..=best).contains(&health), "{health}");
        project.write("levels/a.toml", format!("{level}expect.novice_chance = [0.7, 0.8]"));
        let run = project.run("tune");
        assert!((run.out + &run.err).contains("that was tried"));
    }
}

#[test]
fn wide_rolls_add_up_as_they_do_pair_by_pair() {
    let level = |damage| format!("{BOAR}heroes.h.hp = 400\nthings.boar.hp = 900\n[combat]\ndamage = '{damage}'");
    // Halves are added pair by pair.
    for (whole, halves) in [
        ("between(0, 99) + 3 * d40", "between(0, 99) + 0.5 + 3 * d40"),
        ("100 + d90 - between(5, 70)", "100.5 + d90 - between(5, 70)"),
    ] {
        let [whole, halves] = [whole, halves].map(|damage| Project::new(&[("levels/a.toml", &level(damage))]).rows(""));
        assert_eq!(whole[0]["required"], halves[0]["required"]);
        assert!((whole[0]["win_chance"].as_f64().unwrap() - halves[0]["win_chance"].as_f64().unwrap()).abs() < 1e-11);
    }
}
