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
        ("t.csv", "name,damage,Real,heal\nrat,99,2d4,\ntea,,,3", "things_columns.damage = 'Real'"),
        ("t.json", r#"[null, {"Name": "rat", "damage": "2d4", "heal": null}, {"Name": "tea", "heal": 3.0}]"#, ""),
        ("t.JSON", r#"{"rat": {"name": "Giant Rat", "damage": "2-8"}, "tea": {"heal": 3}}"#, ""),
        (
            "t.json",
            r#"{"v": 2, "monsters": [{"name": "rat", "damage": 8}], "items": [{"name": "tea", "heal": 3}]}"#,
            "",
        ),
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
