//! Maps from editors, pictures and sheets, and `calibra legend`.

use serde_json::{Value, json};

use crate::project::{Project, REPOSITORY, column, has_all};

const FOUR_WAY: &str = "kind = 'dungeon'\nmoves = 'four-way'\n";

/// A copy of a folder under `tests/fixtures`.
fn fixture(folder: &str) -> Project {
    let project = Project::new(&[]);
    project.copy_from(&format!("{REPOSITORY}/tests/fixtures/{folder}"), ".");
    project
}

fn marked(case: &str) -> Project {
    fixture(&format!("maps-marked/{case}"))
}

/// The vault's project, with `level.toml` for one of its drawings.
fn vault(map: &str) -> Project {
    let project = fixture("maps");
    project.write("level.toml", format!("{FOUR_WAY}map_file = '{map}'\n"));
    project
}

/// The value of `level.toml`, and its warnings.
fn solve(project: &Project) -> (String, String) {
    let run = project.run("solve level.toml --format value");
    (run.exits(0).out.trim().to_owned(), run.err)
}

#[test]
fn one_dungeon_drawn_five_ways_gives_one_result() {
    let project = fixture("maps");
    let rows = project.rows("vault.toml");
    assert_eq!(column(&rows, "required"), "10 10 10 10 10");
    assert!(rows.iter().all(|row| row["status"] == "optimal" && row["witness"]["path"] == rows[0]["witness"]["path"]));
    assert_eq!(project.run("solve vault.toml").exits(0).err, "");
}

#[test]
fn maps_are_read_as_games_mark_them() {
    for (case, value) in [
        ("class-default", "10"),
        ("collides-property", "4"),
        ("collision-shape", "impossible"),
        ("damage-on-a-wall-layer", "impossible"),
        ("group-layer", "impossible"),
        ("json-ending", "5"),
        ("ldtk-tiles-layer", "impossible"),
        ("named-field", "51"),
        ("polyline-wall", "impossible"),
        ("ragged-picture", "8"),
        ("tall-monster", "impossible"),
        ("tall-player", "1"),
        ("thin-wall", "8"),
        ("three-in-one-cell", "30"),
        ("tile-offset", "10"),
        ("unset-reference", "1"),
        ("zone-across-a-wall", "impossible"),
    ] {
        assert_eq!(solve(&marked(case)).0, value, "{case}");
    }
}

#[test]
fn a_misspelt_key_is_shown_with_the_name_that_was_meant() {
    let project = marked("legend-typo");
    has_all(
        &solve(&project).1,
        &[
            "level.toml:6",
            "`walls` matches nothing",
            "did you mean `Walls`?",
            "nothing in the map is a wall",
            "unused_legend",
            "ignored_in_map",
        ],
    );
    project.edit("level.toml", "walls =", "Walls =");
    assert_eq!(solve(&project), ("impossible".to_owned(), String::new()));
    project.write("level.toml", format!("{FOUR_WAY}map = 'S.xG'\n[legend]\nx = -1\ny = -2"));
    let warnings = solve(&project).1;
    assert!(warnings.contains("`y` matches nothing") && !warnings.contains("`x` matches"), "{warnings}");
}

#[test]
fn a_sheet_of_tile_numbers_must_say_what_minus_one_is() {
    let project = marked("tiled-csv-export");
    has_all(&solve(&project).1, &["map.csv:1", "`-1` was read as 1 damage", "ambiguous_map"]);
    project.edit("level.toml", "17 =", "-1 = 'floor'\n17 =");
    assert_eq!(solve(&project), ("1".to_owned(), String::new()));
}

#[test]
fn a_blank_line_inside_a_sheet_is_named() {
    for (sheet, line) in
        [("-1,-2\n\n-3,-4\n", "map.csv:2"), ("\r\n-1,-2\r\n \r\n-3,-4", "map.csv:3"), ("\n\n-1,-2\n-3,-4\n\n\n", "")]
    {
        let project = Project::new(&[("level.toml", "kind = 'dungeon'\nmap_file = 'map.csv'"), ("map.csv", sheet)]);
        let (value, warnings) = solve(&project);
        assert!(
            value == "8" && warnings.contains(line) && warnings.contains("is blank") != line.is_empty(),
            "{warnings}"
        );
    }
}

#[test]
fn a_ragged_picture_is_told_how_to_be_filled() {
    let project = marked("ragged-picture");
    project.edit("level.toml", "\" \" = \"wall\"", "");
    project.run("solve level.toml").complains(&["map.txt:3", "ragged", "\" \" = \"wall\""]);
}

#[test]
fn things_in_one_cell_all_act_or_are_warned_of() {
    let project = marked("three-in-one-cell");
    project.run("solve level.toml").exits(0).prints(&[
        "(Lava, Goblin, Coin): 29 damage",
        "-20 -9 +1",
        "1 × Coin (heal 1)",
    ]);
    project.run("replay level.toml --path RRRR --start 29").exits(1).prints(&["dies at [0, 2]"]);
    project.edit("level.toml", "map_stack = true", "");
    let (value, warnings) = solve(&project);
    assert_eq!(value, "1");
    has_all(&warnings, &["m.tmx:6", "`Goblin` hides something that acts, first at [0, 2]", "map_stack = true"]);
}

#[test]
fn an_object_that_the_legend_lacks_is_warned_of_once() {
    let project = vault("vault.tmx");
    project.edit("vault.tmx", "goblin", "gobbo");
    let (value, warnings) = solve(&project);
    assert_eq!((value.as_str(), warnings.matches("object `gobbo`").count()), ("1", 1));
}

#[test]
fn a_misplaced_start_is_named() {
    for (old, new, cell) in [("\"goal\"", "\"start\"", "[4, 0]"), (r#""start" x="0""#, r#""start" x="64""#, "[0, 4]")] {
        let project = vault("vault.tmx");
        project.edit("vault.tmx", old, new);
        project.run("solve level.toml").complains(&[cell, "vault.tmx"]);
    }
}

#[test]
fn each_level_of_an_ldtk_project_is_a_row_whatever_the_ending() {
    for map in ["vault.ldtk", "vault.json"] {
        let project = vault(map);
        let mut file: Value = serde_json::from_str(&project.read("vault.ldtk")).unwrap();
        let unfinished = file["levels"][0].to_string().replace("Vault", "Draft").replace("goal", "torch");
        file["levels"].as_array_mut().unwrap().push(serde_json::from_str(&unfinished).unwrap());
        project.write(map, file.to_string());
        let rows = project.rows("level.toml");
        assert_eq!([column(&rows, "level"), column(&rows, "status")], ["Vault Draft", "optimal error"]);
        assert_eq!(project.values("level.toml --level Vault"), "10");
    }
}

#[test]
fn a_large_walled_map_is_drawn_whole() {
    let rows: Vec<String> = (0..60).map(|row| format!("{}#", if row == 59 { "x" } else { "." }.repeat(99))).collect();
    let level = format!("{FOUR_WAY}start = [0, 0]\ngoal = [0, 2]\nlegend.x = -1\nmap = '''\n{}'''", rows.join("\n"));
    Project::level(&level).run("solve").exits(0).prints(&["\nS*G...", &format!("\n{}#\n", "-".repeat(99))]);
}

/// Makes `level.toml` of the printed legend, and gives that.
fn paste(project: &Project, map: &str) -> String {
    let legend = project.run(&format!("legend {map}")).exits(0).out.clone();
    project.write("level.toml", format!("{FOUR_WAY}map_file = '{map}'\n{legend}"));
    legend
}

#[test]
fn a_printed_legend_pastes_into_a_working_level() {
    for (case, map, value) in [
        ("collides-property", "map.tmx", "1"),
        ("class-default", "m.tmx", "10"),
        ("collision-shape", "m.tmx", "impossible"),
        ("group-layer", "m.tmx", "impossible"),
        ("ldtk-tiles-layer", "p.ldtk", "impossible"),
        ("polyline-wall", "m.tmx", "impossible"),
        ("tall-monster", "p.ldtk", "impossible"),
    ] {
        let project = marked(case);
        let legend = paste(&project, map);
        assert_eq!(solve(&project).0, value, "{legend}");
    }
    // Some of this layer's tiles say that they do not collide, so its name is no sure guess.
    let project = marked("collides-property");
    project.edit("map.tmx", "\"things\"", "\"Walls\"");
    let legend = paste(&project, "map.tmx");
    has_all(&legend, &["# Walls = \"wall\""]);
    has_all(
        &legend,
        &["\n\"collides=true\" = \"wall\"  # 2 cells, the first at [0, 2]", "# bat = ", "# \"tile:set/2\" = "],
    );
    has_all(
        &marked("ragged-picture").run("legend map.txt").out,
        &["# \" \" = ", "8 cells", "# o = ", "1 cell at [3, 3]"],
    );
    has_all(&marked("tiled-csv-export").run("legend map.csv").out, &["# -1 = ", "9 cells", "# 17 = "]);
    marked("tall-player").run("legend p.ldtk --level Level_1").complains(&["p.ldtk", "did you mean `Level_0`?"]);
}

#[test]
fn every_printed_key_is_toml_and_matches_the_map() {
    let project = marked("collides-property");
    let odd =
        r#"name="b&quot;\&#10;[x]&#27;[2J&#x202e; = é"><properties><property name="a:b" value="1,&#9;2"/></properties"#;
    project.edit("map.tmx", r#"name="bat" x="40" y="40""#, odd);
    let legend = paste(&project, "map.tmx");
    assert!(!legend.contains(['\u{1b}', '\u{202e}', '\t']) && legend.contains("\\u001B[2J"), "{legend}");
    let uncommented =
        legend.lines().map(|line| if line.contains(" = ") { line.trim_start_matches("# ") } else { line });
    project
        .write("level.toml", format!("{FOUR_WAY}map_file = 'map.tmx'\n{}", uncommented.collect::<Vec<_>>().join("\n")));
    let warnings = solve(&project).1;
    assert!(!warnings.contains("matches nothing"), "{warnings}");
}

#[test]
fn a_row_that_cannot_be_read_fails_only_the_map_that_uses_it() {
    let project = Project::level(&format!("{FOUR_WAY}map = 'SxG'\nlegend.x = 'rat'"));
    project.write("levels/b.toml", format!("{FOUR_WAY}map = 'SyG'"));
    project.write("calibra.toml", "things_file = 'things.csv'\nlegend.y = 'ghost'");
    project.write("things.csv", "name,damage\nrat,2\nghost,lots\n");
    let rows = project.rows("");
    assert_eq!(column(&rows, "required"), "3 null");
    has_all(&column(&rows, "message"), &["things.csv:3", "lots"]);
}

/// A corridor of five cells from `Start` to `Exit` in `maps/m.tmx`, above a row with no tiles. `objects` lie in it.
fn corridor(objects: &str, legend: &str) -> Project {
    let map = format!(
        r#"<map orientation="orthogonal" width="5" height="2" tilewidth="16" tileheight="16">
        <tileset firstgid="1" name="t" tilewidth="16" tileheight="16"><tile id="1" type="Bat"/></tileset>
        <layer name="Ground" width="5" height="2"><data encoding="csv">1,1,1,1,1,0,0,0,0,0</data></layer>
        <objectgroup name="Things"><object name="Start" x="8" y="8"/><object name="Exit" x="72" y="8"/>{objects}
        </objectgroup></map>"#
    );
    let level = format!("{FOUR_WAY}map_file = 'maps/m.tmx'\n[legend]\nStart = 'start'\nExit = 'goal'\n{legend}");
    Project::new(&[("level.toml", &level), ("maps/m.tmx", &map)])
}

/// A goblin in the middle of the corridor.
fn goblin(properties: &str) -> String {
    format!(r#"<object type="Goblin" x="40" y="8"><properties>{properties}</properties></object>"#)
}

/// A Tiled project that lists `folder`, and whose class `Goblin` does `damage` where it is used as `usage`.
fn tiled_project(folder: &str, usage: &str, damage: i64) -> String {
    let members = json!([{"name": "damage", "type": "int", "value": damage}]);
    let class = json!({"type": "class", "name": "Goblin", "useAs": [usage], "members": members});
    json!({"folders": [folder], "propertyTypes": [class]}).to_string()
}

fn add_to_level(project: &Project, line: &str) {
    project.edit("level.toml", "[legend]", &format!("{line}\n[legend]"));
}

#[track_caller]
fn solves_quietly(project: &Project, value: &str) {
    assert_eq!(solve(project), (value.to_owned(), String::new()));
}

#[track_caller]
fn solves_with_warning(project: &Project, value: &str, parts: &[&str]) {
    let (found, warnings) = solve(project);
    assert_eq!(found, value);
    has_all(&warnings, parts);
}

#[test]
fn a_class_lends_its_defaults_only_where_it_may_be_used() {
    let project = corridor(&goblin(""), "Goblin = { damage = 2 }");
    for (usage, value) in [("object", "10"), ("tile", "3"), ("property", "3"), ("wangset", "3")] {
        project.write("g.tiled-project", tiled_project(".", usage, 9));
        solves_quietly(&project, value);
    }
    let project = corridor("", "Goblin = { damage = 2 }");
    project.edit("maps/m.tmx", "Bat", "Goblin");
    project.edit("maps/m.tmx", "1,1,1,1,1", "1,1,2,1,1");
    for (usage, value) in [("object", "3"), ("tile", "10")] {
        project.write("g.tiled-project", tiled_project(".", usage, 9));
        solves_quietly(&project, value);
    }
}

#[test]
fn an_object_that_shows_another_tile_keeps_the_class_of_its_template() {
    let project = corridor(r#"<object template="a.tx" gid="2" x="32" y="16"/>"#, "Ogre = { damage = 7 }");
    let tileset = r#"<tileset firstgid="1" tilewidth="16" tileheight="16"><tile id="0" type="Ogre"/></tileset>"#;
    project.write("maps/a.tx", format!(r#"<template>{tileset}<object gid="1" width="16" height="16"/></template>"#));
    solves_quietly(&project, "8");
}

#[test]
fn the_project_that_lists_a_map_is_found_or_can_be_named() {
    let project = corridor(&goblin(""), "Goblin = { damage = 2 }");
    project.write("art/other.tiled-project", tiled_project(".", "object", 50));
    solves_quietly(&project, "3");
    project.write("above.tiled-project", tiled_project("art", "object", 4));
    solves_quietly(&project, "5");
    project.write("editor/game.tiled-project", tiled_project("../maps", "object", 9));
    solves_quietly(&project, "10");
    project.write("second.tiled-project", tiled_project("maps", "object", 6));
    solves_quietly(&project, "7");
    add_to_level(&project, "map_project = 'art/other.tiled-project'");
    solves_quietly(&project, "51");
    project.edit("level.toml", "art/other", "art/gone");
    project.run("solve level.toml").exits(2).complains(&["level.toml:4", "gone.tiled-project"]);
}

#[test]
fn two_projects_that_list_a_map_are_a_warning_if_they_differ() {
    let project = corridor(&goblin(""), "");
    project.write("backup/game.tiled-project", tiled_project("../maps", "object", 4));
    project.write("editor/game.tiled-project", tiled_project("..", "object", 4));
    solves_quietly(&project, "5");
    project.write("editor/game.tiled-project", tiled_project("..", "object", 9));
    solves_with_warning(&project, "5", &["unknown_type", "backup", "editor", "map_project"]);
    add_to_level(&project, "map_project = 'editor/game.tiled-project'");
    solves_quietly(&project, "10");
}

#[test]
fn a_crowded_folder_is_not_searched_for_projects() {
    let project = corridor(&goblin(""), "Goblin = { damage = 2 }");
    project.write("editor/game.tiled-project", tiled_project("../maps", "object", 9));
    for number in 0..98 {
        project.write(&format!("{number}/notes.md"), "");
    }
    solves_quietly(&project, "10");
    project.write("one more/notes.md", "");
    solves_quietly(&project, "3");
}

#[test]
fn a_type_that_no_project_defines_is_a_warning_until_the_project_is_named() {
    let project = corridor(&goblin(r#"<property name="door" type="int" propertytype="Lock" value="0"/>"#), "");
    solves_with_warning(&project, "1", &["unknown_type", "m.tmx:4", "`Lock`", "map_project"]);
    let lock = json!({"type": "enum", "name": "Lock", "storageType": "int", "values": ["Red"]});
    project.write("tools/tiled/g.tiled-project", json!({"propertyTypes": [lock]}).to_string());
    add_to_level(&project, "map_project = 'tools/tiled/g.tiled-project'");
    solves_quietly(&project, "impossible");
}

#[test]
fn object_types_are_read_in_either_format_and_missed_if_they_are_gone() {
    let project = corridor(&goblin(""), "Goblin = { damage = 2 }");
    let types = tiled_project(".", "object", 4).replacen('{', r#"{"objectTypesFile": "data/types","#, 1);
    project.write("g.tiled-project", types);
    solves_with_warning(&project, "5", &["unknown_type", "object types", "objectTypesFile"]);
    for types in [
        r#"<objecttypes><objecttype name="Goblin"><property name="damage" default="9"/></objecttype></objecttypes>"#,
        r#"[{"name": "Goblin", "properties": [{"name": "damage", "type": "int", "value": 9}]}]"#,
    ] {
        project.write("data/types", types);
        solves_quietly(&project, "10");
    }
}

#[test]
fn a_value_called_none_is_not_set() {
    for value in ["None", "NONE", "Nothing"] {
        let door = format!(r#"<property name="door" value="{value}"/>"#);
        assert_eq!(solve(&corridor(&goblin(&door), "")).0, "1", "{value}");
    }
}

#[test]
fn a_member_that_would_act_is_a_warning_with_a_key_that_matches_it() {
    let stats = r#"<property name="stats" type="class" propertytype="Stats"/>"#;
    let class = |name: &str, member: Value| json!({"type": "class", "name": name, "members": [member]});
    let types = json!({"propertyTypes": [
        class("Stats", json!({"name": "hit", "type": "class", "propertyType": "Hit", "value": {"damage": 40}})),
        class("Hit", json!({"name": "damage", "type": "int", "value": 1})),
    ]});
    let with = |properties: &str, legend: &str| {
        let project = corridor(&goblin(properties), legend);
        project.write("g.tiled-project", types.to_string());
        project
    };
    let key = r#""Goblin:stats.hit.damage=40""#;
    solves_with_warning(
        &with(stats, "Goblin = { damage = 5 }"),
        "6",
        &["ignored_member", "ignored `stats.hit.damage`", key],
    );
    solves_quietly(&with(stats, &format!("{key} = {{ damage = 40 }}")), "41");
    solves_quietly(&with(&format!(r#"{stats}<property name="damage" value="40"/>"#), "Goblin = { damage = 5 }"), "41");
    solves_quietly(&with(stats, "Goblin = 'scenery'"), "1");

    let project = with(stats, "");
    project.edit("g.tiled-project", r#""propertyType":"Hit""#, r#""propertyType":"Stats""#);
    project.run("solve level.toml").exits(2).complains(&["m.tmx:4", "none that holds itself"]);
}

#[test]
fn text_in_a_property_keeps_its_spaces_and_loses_its_carriage_returns() {
    let note = "<property name=\"note\">a &amp; b\r\nc &#233;</property>";
    solves_quietly(&corridor(&goblin(note), r#""Goblin:note=a & b\nc é" = { damage = 4 }"#), "5");
}

#[test]
fn an_offset_that_moves_walls_is_a_warning_until_the_level_decides() {
    let tiles = r#"<layer name="Rock" width="5" height="2"><data encoding="csv">0,0,0,0,0,0,0,1,0,0</data></layer>"#;
    let object = r#"<objectgroup name="Rock"><object x="32" y="16" width="16" height="16"/></objectgroup>"#;
    for layer in [tiles, object] {
        let raised = |pixels: i32, setting: &str| {
            let project = corridor("", "Rock = 'wall'");
            project.edit("maps/m.tmx", "</map>", &format!(r#"<group offsety="-{pixels}">{layer}</group></map>"#));
            add_to_level(&project, setting);
            project
        };
        solves_with_warning(&raised(12, ""), "impossible", &["layer_offset", "layer `Rock`", "map_offsets = false"]);
        solves_quietly(&raised(12, "map_offsets = false"), "1");
        solves_quietly(&raised(12, "map_offsets = true"), "impossible");
        solves_quietly(&raised(4, ""), "1");
    }
}

#[test]
fn a_small_offset_is_a_warning_where_it_moves_an_object_into_another_cell() {
    let project = corridor("", "Rock = 'wall'");
    let layer = r#"<objectgroup name="Rock" offsety="-6"><object x="32" y="17" width="16" height="4"/></objectgroup>"#;
    project.edit("maps/m.tmx", "</map>", &format!("{layer}</map>"));
    solves_with_warning(&project, "impossible", &["layer_offset", "layer `Rock`"]);
    add_to_level(&project, "map_offsets = false");
    solves_quietly(&project, "1");
}

#[test]
fn a_wall_that_grazes_the_map_from_outside_is_no_warning() {
    let fence = |x: f64| corridor(&format!(r#"<object type="Rock" x="{x}" width="8" height="32"/>"#), "Rock = 'wall'");
    solves_quietly(&fence(-7.5), "1");
    solves_with_warning(&fence(-40.0), "1", &["outside the map"]);
}

#[test]
fn raised_scenery_is_a_warning_only_where_it_makes_ground() {
    let raised = |tiles: &str| {
        let project = corridor("", "");
        let layer = format!(r#"<layer offsetx="16" width="5" height="2"><data encoding="csv">{tiles}</data></layer>"#);
        project.edit("maps/m.tmx", "</map>", &format!("{layer}</map>"));
        project
    };
    solves_quietly(&raised("0,1,0,0,0,0,0,0,0,0"), "1");
    solves_with_warning(&raised("0,0,0,0,0,0,1,0,0,0"), "1", &["layer_offset"]);
}

#[test]
fn the_offsets_of_an_ldtk_layer_can_be_turned_off() {
    let project = vault("vault.ldtk");
    let mut map: Value = serde_json::from_str(&project.read("vault.ldtk")).unwrap();
    let layers = map["levels"][0]["layerInstances"].as_array_mut().unwrap();
    layers.iter_mut().find(|layer| layer["__type"] == "IntGrid").unwrap()["__pxTotalOffsetY"] = json!(-40);
    project.write("vault.ldtk", map.to_string());
    project.run("solve level.toml").complains(&["layer_offset"]);
    project.edit("level.toml", "map_file", "map_offsets = false\nmap_file");
    solves_quietly(&project, "10");
}

#[test]
fn diff_sees_a_change_in_a_project_that_lies_elsewhere() {
    let project = corridor(&goblin(""), "");
    project.write("calibra.toml", "");
    project.write("levels/a.toml", project.read("level.toml").replace("maps/", "../maps/"));
    project.write("editor/game.tiled-project", tiled_project("../maps", "object", 9));
    project.commit();
    project.write("editor/game.tiled-project", tiled_project("../maps", "object", 46));
    project.run("diff HEAD").prints(&["game.tiled-project", "10", "47"]);
}

#[test]
fn the_legend_shows_the_image_of_a_tile_that_has_its_own() {
    let xml = r#"<map orientation="orthogonal" width="2" height="1" tilewidth="8" tileheight="8">
        <tileset firstgid="1" name="props" tilewidth="8" tileheight="8">
        <tile id="0"><image source="../art/barrel.png" width="8" height="8"/></tile></tileset>
        <layer name="a" width="2" height="1"><data encoding="csv">1,2</data></layer></map>"#;
    let json = r#"{"orientation": "orthogonal", "width": 2, "height": 1, "tilewidth": 8, "tileheight": 8,
        "tilesets": [{"firstgid": 1, "name": "props", "tilewidth": 8, "tileheight": 8,
            "tiles": [{"id": 0, "image": "art\\barrel.png"}]}],
        "layers": [{"type": "tilelayer", "name": "a", "width": 2, "height": 1, "data": [1, 2]}]}"#;
    for (name, map) in [("a.tmx", xml), ("a.tmj", json)] {
        Project::new(&[(name, map)]).run(&format!("legend {name}")).exits(0).prints(&[
            "\"tile:props/0\" = \"scenery\"  # barrel.png: 1 cell at [0, 0]",
            "\"tile:props/1\" = \"scenery\"  # 1 cell at [0, 1]",
        ]);
    }
}
