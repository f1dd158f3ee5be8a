//! The ways in which games mark walls and things.

use serde_json::{Value, json};

use super::ldtk::{entities, entity, int_grid, level, project};
use super::tiled::{layer, room, tmj, tmx};
use super::{drawing, legend, legend_with, picture, read_files, refusal};
use crate::dungeon::Action;
use crate::maps::legend::{Legend, Meaning};
use crate::support::error::Error;

/// The rows of a map with spaces between, and its warnings. Each key of `more` is a wall or an amount.
fn drawn(name: &str, text: &str, more: &[(&str, i32)]) -> (String, String) {
    let meaning = |amount| if amount == 0 { Meaning::Wall } else { Meaning::Amount(amount) };
    let more: Vec<_> = more.iter().map(|&(key, amount)| (key, meaning(amount))).collect();
    let mut file = read_files(&[(name, text.as_bytes())], &legend_with(&more), None).0.unwrap();
    (picture(&file.drawings.remove(0).1.unwrap()).join(" "), file.warnings.join("\n"))
}

fn properties(list: &str) -> String {
    let property = |text| format!("<property {text}/>");
    format!("<properties>{}</properties>", list.split(';').map(property).collect::<String>())
}

/// What acts in the first cell of the first file.
fn actions(files: &[(&str, &str)], more: &[(&str, Meaning)]) -> Vec<Action> {
    let files: Vec<_> = files.iter().map(|(name, text)| (*name, text.as_bytes())).collect();
    let map = read_files(&files, &legend_with(more), None).0.unwrap().drawings.remove(0).1.unwrap().map;
    map.contents(0).filter_map(|content| Some(map.feature_of(content)?.action.clone())).collect()
}

fn key(colour: &str) -> Action {
    Action::Key(colour.to_owned())
}

#[test]
fn the_first_key_that_matches_wins() {
    let tile = format!(
        r#"<tile id="0" type="Rock">{}<objectgroup><object/></objectgroup></tile>
        <wangsets><wangset name="Cave"><wangcolor name="Stone"/><wangtile tileid="0" wangid="0,1,0,1,0,1,0,1"/></wangset></wangsets>"#,
        properties(r#"name="size" type="float" value="2.0";name="hard" type="bool" value="true""#)
    );
    let map = tmx(1, 1, &format!(r#"<group name="Inside">{}</group>"#, layer("Ground", 1, "1")));
    let map = map.replace("</tileset>", &format!("{tile}</tileset>"));
    let keys = [
        "Rock:size=2, hard=true",
        "Rock:size=2",
        "Rock:true",
        "tile:set/0",
        "tile:0",
        "size=2,hard=True",
        "hard=true",
        "tile:collision",
        "Rock",
        "Ground",
        "Stone",
        "Cave",
        "set",
        "Inside",
    ];
    for first in 0..keys.len() {
        let entries: Vec<_> = keys[first..].iter().map(|&key| (key, if key == keys[first] { 7 } else { 1 })).collect();
        let misses = [("Rock:size=3", 1), ("Rock:size=2,hard=false", 1), ("tile:other/0", 1), ("hard=false", 1)];
        let (cells, warnings) = drawn("a.tmx", &map, &[&entries[..], &misses].concat());
        assert!(cells == "7" && !warnings.contains("ambiguous"), "{}: {cells} {warnings}", keys[first]);
    }
    assert!(
        drawn("a.tmx", &map, &[("size=2", 1), ("hard=true", 2)]).1.contains("ambiguous_map: tile `Rock` matches both")
    );
    let (cells, warnings) = drawn("a.tmx", &map, &[("hard=true", 2), ("Inside", 0)]);
    assert!(cells == "#" && warnings.contains("both `Inside` and `hard=true`"), "{warnings}");
}

#[test]
fn a_tileset_leaves_its_name_to_a_layer_that_has_it() {
    let map = tmx(2, 1, &(layer("Ground", 2, "1,1") + &layer("set", 2, "0,1")));
    assert_eq!(drawn("a.tmx", &map, &[("set", 0)]).0, ".#");
}

#[test]
fn json_tilesets_of_every_age_are_read() {
    let layers = json!([{"type": "tilelayer", "width": 4, "height": 1, "data": [1, 2, 3, 4]}]);
    let shapes = json!({"objects": [{"width": 10, "height": 10}]});
    let old = json!({
        "tileproperties": {"0": {"collides": true}}, "terrains": [{"name": "Grass"}, {"name": "Water"}],
        "tiles": {"1": {"objectgroup": shapes}, "2": {"terrain": [1, 1, 1, 0]}, "3": {"terrain": [0, 0, 0, 1]}},
    });
    let wangtiles =
        json!([{"tileid": 2, "wangid": [0, 2, 0, 2, 0, 2, 0, 1]}, {"tileid": 3, "wangid": [0, 1, 0, 1, 0, 1, 0, 2]}]);
    let new = json!({
        "tiles": [{"id": 0, "properties": [{"name": "collides", "type": "bool", "value": true}]}, {"id": 1, "objectgroup": shapes}],
        "wangsets": [{"name": "Land", "colors": [{"name": "Grass"}, {"name": "Water"}], "wangtiles": wangtiles}],
    });
    for tileset in [old, new] {
        let mut map = tmj(4, 1, &layers);
        map["tilesets"][0].as_object_mut().unwrap().extend(tileset.as_object().unwrap().clone());
        let keys = [("collides=true", 1), ("tile:collision", 2), ("Water", 3), ("Grass", 4)];
        assert_eq!(drawn("a.json", &map.to_string(), &keys).0, "1234");
        let warnings = drawn("a.json", &map.to_string(), &[("Water", 0)]).1;
        assert!(
            warnings.contains("ignored `collides=true`") && warnings.contains("ignored `tile:collision`"),
            "{warnings}"
        );
    }
}

#[test]
fn a_property_comes_from_the_nearest_that_has_it() {
    let set = |colour: &str, is_set: bool| {
        if is_set { properties(&format!(r#"name="key" value="{colour}""#)) } else { String::new() }
    };
    for (first, colour) in ["object", "template", "tile", "class", "layer", "group"].into_iter().enumerate() {
        let tileset = format!(
            r#"<tileset tilewidth="10" tileheight="10"><tile id="0" type="Chest">{}</tile></tileset>"#,
            set("tile", first <= 2)
        );
        let template = format!(
            r#"<template><tileset firstgid="1" source="a.tsx"/><object gid="1">{}</object></template>"#,
            set("template", first <= 1)
        );
        let members = if first <= 3 { json!([{"name": "key", "type": "string", "value": "class"}]) } else { json!([]) };
        let types =
            json!({"propertyTypes": [{"type": "class", "name": "Chest", "useAs": ["object"], "members": members}]})
                .to_string();
        let objects = format!(
            r#"{}<object template="a.tx" y="10">{}</object>"#,
            set("layer", first <= 4),
            set("object", first == 0)
        );
        let map = tmx(1, 1, &format!("<group>{}<objectgroup>{objects}</objectgroup></group>", set("group", true)));
        let files =
            [("maps/a.tmx", &*map), ("maps/a.tx", &template), ("maps/a.tsx", &tileset), ("a.tiled-project", &types)];
        assert_eq!(actions(&files, &[]), [key(colour)]);
    }
}

#[test]
fn properties_keep_their_types() {
    let types = json!({"propertyTypes": [
        {"type": "enum", "name": "Colour", "values": ["Red", "Blue"]},
        {"type": "enum", "name": "Colours", "values": ["Red", "Blue", "Gold"], "valuesAsFlags": true},
    ]});
    let map = |property: &str| {
        room(&format!(r#"<object type="Chest"><properties><property {property}</property></properties></object>"#))
    };
    let sword = [("Chest:holds=Blue", Meaning::thing("sword", key("sword")))];
    for (property, colours) in [
        (r#"name="key" type="int" value="0">"#, &[][..]),
        (r#"name="door" type="object" value="12">"#, &[]),
        (r#"name="door" type="file" value="next.tmx">"#, &[]),
        (r#"name="damage" type="object" value="0">"#, &[]),
        (r#"name="key" type="int" propertytype="Colour" value="0">"#, &["Red"]),
        (r#"name="key" type="int" propertytype="Colours" value="5">"#, &["Red", "Gold"]),
        (r#"name="key" propertytype="Colours" value="Red,Blue">"#, &["Red", "Blue"]),
        (r#"name="key" type="list"><item value="a"/><item value="a"/>"#, &["a", "a"]),
        (r#"name="holds" type="int" propertytype="Colour" value="1">"#, &["sword"]),
    ] {
        let found = actions(&[("a.tmx", &map(property)), ("a.tiled-project", &types.to_string())], &sword);
        assert_eq!(found, colours.iter().map(|colour| key(colour)).collect::<Vec<_>>(), "{property}");
    }
    let with_members = map(r#"name="damage" type="class" propertytype="Hit">"#);
    assert!(
        refusal("a.tmx", &with_members)
            .contains("a.tmx:6: object `Chest` (id 0): `damage`: it is a reference or has members")
    );
    assert!(drawing("a.tmx", &with_members.replace("Chest", "door")).is_ok());
}

#[test]
fn a_list_in_a_field_gives_every_key_that_the_legend_knows() {
    let chest = entity("Item", [0; 2], [16; 2], [0.0; 2], &json!(["KeyA", "Bread", "KeyB"]));
    let map = project(&[level("Cave", [16, 16], &[entities(&[chest]), int_grid(16, 1, &[0])])]).to_string();
    let blue = [("Item:KeyB", Meaning::thing("key", key("blue")))];
    assert_eq!(actions(&[("a.json", &map)], &blue), [key("red"), key("blue")]);
}

#[test]
fn ldtk_has_tags_groups_tiles_and_parallax() {
    let tiles = |name: &str, kind: &str, list: &str, tiles: Value| {
        let mut layer = int_grid(16, 6, &[0; 6]);
        for (key, value) in [
            ("__identifier", name.into()),
            ("__type", kind.into()),
            ("__tilesetDefUid", 9.into()),
            ("layerDefUid", 2.into()),
            (list, tiles),
        ] {
            layer[key] = value;
        }
        layer
    };
    let mut bat = entity("Bat", [0; 2], [16; 2], [0.0; 2], &Value::Null);
    bat["__tags"] = json!(["actor", "foe"]);
    let by_hand = tiles(
        "Rocks",
        "Tiles",
        "gridTiles",
        json!([{"px": [32, 0], "t": 1}, {"px": [48, 0], "t": 2}, {"px": [64, 0], "t": 3}]),
    );
    let by_rules = tiles("Trim", "AutoLayer", "autoLayerTiles", json!([{"px": [80, 0], "t": 1}]));
    let mut map = project(&[level(
        "Cave",
        [96, 16],
        &[entities(&[bat]), by_hand, by_rules, int_grid(16, 6, &[0, 3, 0, 0, 0, 0])],
    )]);
    map["defs"]["tilesets"] =
        json!([{"uid": 9, "identifier": "Set", "enumTags": [{"enumValueId": "Sharp", "tileIds": [1]}]}]);
    map["defs"]["layers"][0]["intGridValues"][2]["groupUid"] = 5.into();
    map["defs"]["layers"][0]["intGridValuesGroups"] = json!([{"uid": 5, "identifier": "Gas"}]);
    let keys = [("foe", 1), ("Gas", 2), ("Sharp", 3), ("tile:Set/2", 4), ("Rocks", 5)];
    assert_eq!(drawn("a.ldtk", &map.to_string(), &keys).0, "123453");
    map["defs"]["layers"][1]["parallaxFactorX"] = 0.5.into();
    let (cells, warnings) = drawn("a.ldtk", &map.to_string(), &keys);
    assert!(
        cells == "12...." && warnings.contains("ignored tile 2 of `Set` in a parallax layer"),
        "{cells} {warnings}"
    );
}

#[test]
fn json_that_is_no_map_is_refused() {
    for text in ["{}", "[1]", "{\n\"tilewidth\": 16}", "{"] {
        let error = read_files(&[("a.json", text.as_bytes())], &legend(), None).0.unwrap_err();
        assert!(error.file().is_some() && error.to_string().contains("from Tiled or LDtk"), "{error}");
    }
}

#[test]
fn a_thing_that_cannot_be_read_fails_only_a_map_that_has_it() {
    let broken = Legend::new([("troll".to_owned(), Err(Error::invalid("its row is damaged")))].into());
    let outcome = |class: &str| {
        read_files(&[("a.tmx", room(&format!(r#"<object type="{class}"/>"#)).as_bytes())], &broken, None).0
    };
    assert!(outcome("bat").is_ok() && outcome("troll").unwrap_err().message().ends_with("its row is damaged"));
}
