//! The game's own tables.

use crate::project::{Project, has_all};

/// Needs 14 with a rat of 2d4 and tea of 3.
const LEVEL: &str = "kind = 'energy'\nlives = 1\nenergy = 20\nencounters = ['rat', 'tea', 'rat']";

fn with(name: &str, table: &str, keys: &str) -> Project {
    Project::new(&[
        ("calibra.toml", &format!("things_file = '{name}'\n{keys}")),
        (name, table),
        ("levels/a.toml", LEVEL),
    ])
}

#[test]
fn bestiaries() {
    let with = |text| with("b.csv", text, "");
    assert_eq!(
        with("Monsters;;;\n;;;\n HEAL ;Notes;Name;Damage\n-;\"a; b\";rat;2D4\n;;;\n3,0;;tea;0\n").values(""),
        "14"
    );
    with("name,damage\nrat,d4\nrat,d6").run("solve").complains(&["b.csv:3", "same name"]);
    with("name,damage,heal\nrat,3,4").run("solve").complains(&["b.csv:2", "both"]);
    with("name,damage\nrat,2,5").run("solve").complains(&["b.csv:2", "more cells"]);
    with("monster,damage\nrat,3").run("solve").complains(&["b.csv", "`name`"]);
}

#[test]
fn every_shape_of_table_gives_the_same_things() {
    let nested = "things_columns = { name = 'monsterName', damage = 'attacks.0.Dice', heal = 'stats.heal' }";
    for (name, table, keys) in [
        (
            "t.csv",
            "Monster,Damage Dice,Heal\nrat,2d4,\ntea,,3",
            "things_columns = { name = 'monster', damage = 'damage_dice' }",
        ),
        (
            "t.csv",
            "12\" figures\nname;notes;damage;heal\nrat;\"a, b\nc, \"\"d\ne, f\ng, h\ni, j\nk, l\";8;\ntea;;;3",
            "",
        ),
        (
            "t.csv",
            "name,\"Bite\r\nDice\",Gives\u{a0}Back\nrat,8,\ntea,,3",
            "things_columns = { damage = 'Bite Dice', heal = 'Gives Back' }",
        ),
        ("t.csv", "name,damage,Real,heal\nrat,99,2d4,\ntea,,,3", "things_columns.damage = 'Real'"),
        ("t.json", r#"[null, {"Name": "rat", "damage": "2d4", "heal": null}, {"Name": "tea", "heal": 3.0}]"#, ""),
        ("t.JSON", r#"{"rat": {"name": "Giant Rat", "damage": "2-8"}, "tea": {"heal": 3}}"#, ""),
        (
            "t.json",
            r#"{"v": 2, "monsters": [{"name": "rat", "damage": 8}], "items": [{"name": "tea", "heal": 3}]}"#,
            "",
        ),
        ("t.json", r#"{"about": {"name": "Game"}, "all": {"rat": {"damage": 8}, "tea": {"heal": 3}}}"#, ""),
        ("t.yaml", "about: {name: Game}\nall: [{name: rat, damage: 8}, {name: tea, heal: 3}]", ""),
        ("t.json", r#"{"about": {"v": 2}, "all": {"rat": {"damage": 8}, "tea": {"heal": 3}}}"#, ""),
        (
            "t.json",
            r#"[{"monsterName": "rat", "attacks": [{"dice": "2d4"}]}, {"monsterName": "tea", "stats": {"heal": 3}}]"#,
            nested,
        ),
        ("t.toml", "[[thing]]\nname = 'rat'\ndamage = '2d4'\nfur = true\n[[thing]]\nname = 'tea'\nheal = 3", ""),
        ("t.toml", "rat = { damage = '2d4' }\n[tea]\nheal = 3", ""),
    ] {
        assert_eq!(with(name, table, keys).values(""), "14", "{table}");
    }
    let project = with("a.csv", "Monster,damage\nrat,2d4", "");
    project.write("b.json", r#"{"tea": {"heal": 3}}"#);
    project.write("calibra.toml", "things_file = ['a.csv', 'b.json']\nthings_columns.name = 'Monster'");
    assert_eq!(project.run("check").exits(0).out, "Checked: 1 passed, 0 failed.\n");
    project.write("b.json", "{\"tea\": {\"heal\": 3},\n\"rat\": {\"damage\": 1}}");
    project.run("solve").complains(&["b.json:2", "a.csv:2 has the same name"]);
}

#[test]
fn a_table_in_the_levels_folder_is_no_level() {
    let project = with("levels/things.toml", "rat.damage = 8\ntea.heal = 3", "");
    assert_eq!(project.values(""), "14");
}

#[test]
fn a_bad_row_harms_only_the_levels_that_use_it() {
    let project = with("t.csv", "name,damage,heal\nrat,2d4,\ntea,,3\nnewt,5-Feb,\n,4,\nhydra,4,4", "");
    assert_eq!(project.run("solve").exits(0).err, "");
    project.run("check").exits(0).prints(&["[bad_row]", "t.csv:4", "is a date", "t.csv:5", "t.csv:6", "3 warnings"]);
    project.write("levels/b.toml", LEVEL.replace("tea", "newt"));
    project.run("check").complains(&["t.csv:4", "`newt`", "is a date"]).prints(&["1 passed", "2 warnings"]);
    assert_eq!(project.values("--level b --set things.newt.damage=1"), "18");
    with("t.json", "{\"rat\": {\"damage\": 1},\n\"rat\": {\"damage\": 8}}", "").run("solve").complains(&["same name"]);
    with("t.json", "[{\"name\": \"rat\",}]", "").run("solve").complains(&["t.json:1", "not valid JSON"]);
    with("t.json", &"[".repeat(100_000), "").run("solve").complains(&["not valid JSON"]);
}

#[test]
fn a_missing_column_lists_the_headers_and_the_mapping_that_it_suggests_works() {
    for (table, header) in [
        ("Monster Name,damage,heal\nrat,2d4,\ntea,,3", "`Monster Name`"),
        ("name,Damage (dice),Heal\nrat,2d4,0\ntea,0,3", "`Damage (dice)`"),
        ("name,Cost,Bite,heal\nrat,1,2d4,0\ntea,1,,3", "`Bite`"),
        ("name,DMG,heal\nrat,8,\ntea,,3", "`DMG`"),
        ("name,Health,damage,Healing\nrat,9,8,\ntea,1,,3", "`Healing`"),
    ] {
        let run = with("t.csv", table, "").run("solve");
        let mapping =
            run.complains(&["t.csv:1", header]).err.split_once("where it is: ").unwrap().1.lines().next().unwrap();
        assert_eq!(with("t.csv", table, mapping).values(""), "14", "{mapping}");
    }
    with("t.csv", "name,damage\nrat,1", "things_columns.damage = 'Damge'")
        .run("solve")
        .complains(&["calibra.toml:2", "`name`, `damage`"]);
    // These may be harmless things with a price, so they only warn.
    has_all(
        &with("t.csv", "name,Bite,heal\nrat,8,0\ntea,,3", "").run("solve").exits(0).err,
        &["[missing_column]", "`Bite`"],
    );
}

#[test]
fn yaml_is_read_as_json_is() {
    for table in [
        "# Bêtes\n- name: rat\n  damage: 2d4  # fierce\n  heal: ~\n- {name: tea, heal: 3, damage: }",
        "version: 2\r\nmonsters:\r\n  rat:\r\n    damage: '2-8'\r\n  tea: !item\r\n    heal: 3\r\n",
        "---\nname: rat\ndamage: 8\n---\nname: tea\nheal: 3\n---\n",
        "beast: &beast {damage: 8, fur: yes}\nrat: {<<: *beast, fur: no}\ntea: {<<: *beast, damage: 0, heal: 3}",
    ] {
        assert_eq!(with("t.yml", table, "").values(""), "14", "{table}");
    }
    let refused = |table: &str, parts| _ = with("t.yaml", table, "").run("solve").complains(parts);
    refused("- name: tée\n  heal: 3\n- name: rat\n  damage: lots", &["t.yaml:3", "`lots`"]);
    refused("rat:\n  damage: 1\n tea: [", &["t.yaml:3", "not valid YAML"]);
    refused("rat:\n  damage:\u{a0}1\n  heal: 0", &["non-breaking"]);
    refused("rat: &r {kin: *r}", &["inside the value that it repeats"]);
    refused(&"- ".repeat(100), &["nested past the limit"]);
    let twice = with("t.yaml", "rat: {damage: 8, damage: 1}\ntea: {heal: 3}", "");
    twice.run("check").prints(&["[bad_row]", "`damage` is given twice"]);
}

#[cfg(target_os = "linux")]
#[test]
fn yaml_that_multiplies_its_aliases_is_refused_in_little_memory() {
    let layer = |n: usize| format!("a{}: &a{} [{}]\n", n + 1, n + 1, format!("*a{n}, ").repeat(9));
    let layers: String = (0..12).map(layer).collect();
    for first in ["x".to_owned(), "x".repeat(100_000)] {
        let project = with("t.yaml", &format!("a0: &a0 {first}\n{layers}"), "");
        project.run_after("ulimit -d 250000", "solve", b"").complains(&["t.yaml:", "past the limit of 1000000"]);
    }
}

#[test]
fn values_are_tried_in_yaml_and_never_written_there() {
    let table = "tée: &drink\n  heal: 3\ntea: *drink\nrat:\n  damage: 12 # too much\n";
    let project = with("t.yaml", table, "");
    project.edit("levels/a.toml", "energy = 20", "energy = 21");
    let run = project.run("tune --vary things.rat.damage=9..12 --vary energy=20,21 --write");
    has_all(&run.exits(1).err, &["`things.rat.damage` to 11 in t.yaml:5"]);
    assert_eq!(project.read("t.yaml"), table);
    project.run("tune --vary things.tea.heal=1..9").complains(&["t.yaml:2", "through an alias"]);
    project.edit("t.yaml", "*drink", "{<<: *drink, heal: 3}");
    project.run("tune --vary things.tea.heal=1..9").exits(0).prints(&["3 → 4", "t.yaml:3"]);
}

fn with_folder(files: &[(&str, &str)], keys: &str) -> Project {
    let project = Project::new(files);
    project.write("calibra.toml", format!("things_file = 'foes'\n{keys}"));
    project.write("levels/a.toml", LEVEL);
    project
}

#[test]
fn a_folder_gives_its_tables_and_its_files_of_one_record() {
    for (name, rat, keys) in [
        ("foes/rat.json", r#"{"damage": "2d4"}"#, ""),
        ("foes/07.yaml", "name: rat\ndamage: 8\nloot:\n- name: tail\n", ""),
        ("foes/rat.toml", "[[bites]]\nname = 'nip'\ndice = '2d4'", "things_columns.damage = 'bites.*.dice'"),
        ("foes/rat.csv", "damage,heal\n8,", ""),
        ("foes/rat.json", r#"[{"damage": 8}]"#, ""),
        ("foes/all.json", r#"{"rat": {"damage": 8}, "bat": {"damage": 1}}"#, ""),
    ] {
        let others = [("foes/items.CSV", "name,heal\ntea,3"), ("foes/rat.png", "?"), ("foes/~$a.xlsx", "\0")];
        let project = with_folder(&others, keys);
        project.write(name, rat);
        assert_eq!(project.run("check").exits(0).out, "Checked: 1 passed, 0 failed.\n", "{rat}");
        assert_eq!(project.values(""), "14", "{rat}");
    }
    let accented = with_folder(&[("foes/Kro\u{308}te.yaml", "damage: 8"), ("foes/tea.yaml", "heal: 3")], "");
    accented.write("levels/a.toml", LEVEL.replace("rat", "Kr\u{f6}te"));
    assert_eq!(accented.values(""), "14");
    with_folder(&[("foes/old/rat.json", "{}")], "").run("solve").complains(&["calibra.toml:1", "holds no table"]);
    assert_eq!(with("rat.json", r#"{"damage": 8}"#, "things.tea.heal = 3").values(""), "14");
}

#[test]
fn a_record_in_a_folder_is_tuned_and_compared() {
    let project = with_folder(&[("foes/rat.json", r#"{"damage": 12}"#), ("foes/tea.toml", "heal = 3")], "");
    project.commit();
    project.run("tune --vary things.rat.damage=12 --vary things.tea.heal=3..9 --write").exits(0);
    assert_eq!(project.read("foes/tea.toml"), "heal = 5");
    std::fs::remove_file(project.path("foes/rat.json")).unwrap();
    project.write("foes/vermin.yaml", "rat: {damage: 2}");
    project.run("diff HEAD").prints(&["things.rat.damage", "12 → 2", "foes/vermin.yaml", "things.tea.heal"]);
}

#[test]
fn another_ending_is_a_sheet_or_names_the_formats() {
    assert_eq!(with("t.dat", "name,damage,heal\nrat,8,\ntea,,3", "").values(""), "14");
    with("t.dat", "who,damage\nrat,8", "").run("solve").complains(&["t.dat:1", "no `name` column"]);
    for (name, text) in [("rat.tres", "[gd_resource format=3]\n[resource]\nname = \"rat\""), ("rat.asset", "\0\0")] {
        with(name, text, "").run("solve").complains(&[name, "does not read tables", ".xlsx", ".yaml"]);
    }
}

const RANGE: &str = "things_columns.damage = ['Dmg Min', 'Dmg Max']";

#[test]
fn two_columns_are_a_range() {
    let table = |ends: &str| format!("name,Dmg Min,Dmg Max,heal\nrat,{ends},\ntea,,-,3");
    let result =
        |table: &str, keys| with("t.csv", table, keys).run("solve --set energy=9 --format csv").exits(0).out.clone();
    for (ends, dice) in [("2,8", "d7+1"), ("0,8", "d9-1"), ("5.0,5", "5")] {
        let plain = format!("name,damage,heal\nrat,{dice},\ntea,,3");
        assert_eq!(result(&table(ends), RANGE), result(&plain, ""), "{ends}");
    }
    for ends in ["8,2", "2,", "d4,8", "-1,3"] {
        with("t.csv", &table(ends), RANGE).run("solve").complains(&["t.csv:2", "no range", "`Dmg Min` and `Dmg Max`"]);
    }
    with("t.csv", &table("2,8"), &RANGE.replace("Max", "Mux")).run("solve").complains(&["did you mean `Dmg Max`?"]);
    with("t.csv", &table("2,8"), "things_columns.damage = []").run("solve").complains(&["two ends"]);
    let unmapped = with("t.csv", &table("2,8"), "").run("solve");
    unmapped.complains(&[r#"{ damage = ["Dmg Min", "Dmg Max"] }"#]);

    let project = with("t.csv", &table("2,12"), RANGE);
    project.commit();
    project.run("tune --vary things.rat.damage=1..3").complains(&["or `things.rat.dmg_max`"]);
    project.run("tune --vary things.rat.dmg_max=2..12 --write").exits(0);
    assert_eq!(project.read("t.csv"), table("2,11"));
    let changes = project.run("diff HEAD");
    assert!(!changes.prints(&["things.rat.damage", "2..12 → 2..11"]).out.contains("dmg_max"));
}

#[test]
fn a_star_is_the_first_item_that_has_the_rest() {
    let table = r#"[{"name": "bat", "acts": [{}, {}, {"hits": [{"dice": 1}]}]}, {"name": "tea", "heal": 3},
        {"name": "rat", "acts": [{"name": "Wait"}, {"hits": [{"dice": null}, {"dice": 12}]}, {"hits": [{"dice": 2}]}]}]"#;
    let project = with("t.json", table, "things_columns.damage = 'Acts.*.hits.*.dice'");
    assert_eq!(project.values(""), "22");
    project.run("tune --vary things.rat.damage=1..12 --write").exits(0);
    assert_eq!(project.read("t.json"), table.replace("12", "11"));
    assert_eq!(with("t.csv", "name,*,heal\nrat,8,\ntea,,3", "things_columns.damage = '*'").values(""), "14");
}

/// The hero needs two strikes, and so is struck once, for 100 times the rat's `might`.
fn fight(table: &str, keys: &str) -> Project {
    let rules = "heroes.knight.might = 0.05\ncombat.damage = '100 * a.might'";
    let project = with("t.csv", table, &format!("{rules}\n{keys}"));
    project.write("levels/a.toml", "kind = 'energy'\nlives = 1\nenergy = 50\nencounters = ['rat']");
    project
}

#[test]
fn a_stat_may_be_a_percentage_or_a_fraction_unless_that_could_be_a_date() {
    for (cell, energy) in [("85%", "86"), ("12.0 %", "13"), ("3/4", "76"), ("1 / 2", "51")] {
        assert_eq!(fight(&format!("name,hp,might\nrat,10,{cell}\nbat,1,2"), "").values(""), energy);
    }
    for table in ["rat,10,3/4\nbat,1,2-5", "rat,10,3/4\nbat,1,d6", "rat,3/4,1"] {
        fight(&format!("name,hp,might\n{table}"), "").run("solve").complains(&["t.csv:2", "`3/4` is a date"]);
    }
    let by_damage = with("t.csv", "name,hp,damage\nrat,10,3/4\ntea,1,1", "heroes.knight.damage = 5\n[combat]");
    by_damage.run("solve").complains(&["`3/4` is a date"]);
    fight("name,hp,might\nrat,10,40%", "").run("tune --vary things.rat.might=0.3,0.4").prints(&["stays 40%"]);
}

#[test]
fn varying_a_cell_checks_the_levels_that_read_it_by_its_header() {
    let fight = "kind = 'energy'\nlives = 1\nencounters = ['rat']\nheroes.elf = { power = 1, atk = 1 }\n";
    let project = Project::new(&[
        ("calibra.toml", "things_file = 't.csv'\nthings_columns.power = 'ATK'\ncombat.damage = 'a.power'"),
        ("t.csv", "name,hp,ATK\nrat,2,1"),
        ("levels/key.toml", &format!("energy = 9\n{}", fight.replace(", atk = 1", ""))),
        ("levels/header.toml", &format!("energy = 3\n{fight}combat.damage = 'a.atk'")),
    ]);
    let run = project.run("tune --vary things.rat.power=1..5");
    assert!(run.out.contains("for 2 levels") && run.out.contains("These pass: 1, 2."), "{run:?}");
}

#[test]
fn the_header_of_a_mapped_column_leads_to_its_key() {
    let project = fight("name,Hit Points,might\nrat,10,1", "things_columns.hp = 'Hit Points'");
    for line in ["solve --set things.rat.hit_points=5", "tune --write --vary things.rat.hit_points=1..9"] {
        let run = project.run(line);
        let key = run.complains(&["is mapped to `hp`"]).err.split_once("write `").unwrap().1.split('`').next().unwrap();
        project.run(&line.replace("things.rat.hit_points", key)).exits(0);
    }
    assert_eq!(project.read("t.csv"), "name,Hit Points,might\nrat,5,1");
}
