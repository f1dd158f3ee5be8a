//! Files that no editor would write. Each must be refused with its cause, before it takes much time or memory.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};

use super::ldtk::{entities, entity, int_grid, level, project};
use super::tiled::{layer, packed, room, tmj, tmx};
use super::{legend, pointers, read, read_files, refusal};

fn assert_refused(name: &str, text: &str, cause: &str) {
    let message = refusal(name, text);
    assert!(message.contains(cause) && message.len() < 600, "{message}");
}

#[test]
fn a_layer_must_hold_what_it_promises() {
    let flood = vec![1; 1 << 18];
    for compression in ["zlib", "gzip", "zstd"] {
        let map = |size, data: &str| {
            let data = format!(r#"<data encoding="base64" compression="{compression}">{data}</data>"#);
            tmx(2, 2, &format!(r#"<layer name="ground" width="{size}" height="{size}">{data}</layer>"#))
        };
        assert_refused("a.tmx", &map(2, &packed(&flood, compression)), "layer `ground`: it has more tiles than its 4");
        assert_refused("a.tmx", &map(10_000, &packed(&[1], compression)), "1 tiles for its 100000000 cells");
        assert_refused("a.tmx", &map(2, "AAAA"), &format!("not valid {compression}"));
    }
    assert_refused("a.tmx", &tmx(1, 1, &layer("", 1, "-1")), "`-1` is not the number of a tile");
    assert_refused("a.tmx", &room("").replace("firstgid=\"1", "firstgid=\"2"), "[0, 0]: tile 1 belongs to no tileset");
}

#[test]
fn nesting_is_bounded() {
    let nest = |open: &str, close: &str| open.repeat(100_000) + &close.repeat(100_000);
    assert_refused("a.tmx", &tmx(1, 1, &nest("<group>", "</group>")), "nested too deeply");
    assert_refused("a.tmj", &nest(r#"{"type": "group", "layers": ["#, "]}"), "nested too deeply");
    let field = entities(&[entity("ogre", [0; 2], [0; 2], [0.0; 2], &json!("deep"))]);
    let deep = project(&[level("Cave", [1, 1], &[field])]).to_string().replace("\"deep\"", &nest("[", "]"));
    assert_refused("a.ldtk", &deep, "nested too deeply");
    assert!(read("a.tmx", &tmx(1, 1, &("<group>".repeat(60) + &"</group>".repeat(60)))).is_ok());
}

#[test]
fn absurd_sizes_are_refused() {
    assert_refused("a.tmx", &tmx(1_000_000, 1_000_000, ""), "past the limit");
    assert_refused("a.tmx", &room("").replace("tilewidth=\"10", "tilewidth=\"0"), "`tilewidth` is `0`");
    let vast = r#"<object type="wall" width="100000" height="100000"/>"#.repeat(5);
    assert_refused("a.tmx", &tmx(10_000, 10_000, &format!("<objectgroup>{vast}</objectgroup>")), "more than the limit");
    let huge = project(&[level("Cave", [4_000_000_000; 2], &[int_grid(1, 1, &[0])])]);
    assert_refused("a.ldtk", &huge.to_string(), "past the limit");
    for (far, cause) in [("900000", "past the limit"), ("2147483647", "`x` is `2147483647`")] {
        let chunk = |at| format!(r#"<chunk x="{at}" y="{at}" width="1" height="1">1</chunk>"#);
        let layer = format!(r#"<layer><data encoding="csv">{}{}</data></layer>"#, chunk("0"), chunk(far));
        assert_refused("a.tmx", &tmx(1, 1, &layer).replace("infinite=\"0", "infinite=\"1"), cause);
    }
}

#[test]
fn a_coordinate_must_be_a_number() {
    for number in ["NaN", "inf", "1e30", ""] {
        assert_refused("a.tmx", &room(&format!(r#"<object id="2" x="{number}"/>"#)), "object (id 2): `x` is");
        assert_refused("a.tmx", &room(&format!(r#"<object><polygon points="0,0 1,{number}"/></object>"#)), "`points`");
    }
}

#[test]
fn references_cannot_lead_in_a_circle() {
    let map = room(r#"<object template="a.tx"/>"#);
    for (template, cause) in [
        (r#"<template><object template="./a.tx"/></template>"#, "itself made from a template"),
        (r#"<template><tileset firstgid="1" source="a.tx"/><object/></template>"#, "not as Tiled writes it"),
        (r#"<template><tileset firstgid="1" source="a.tmx"/><object/></template>"#, "not as Tiled writes it"),
    ] {
        let (file, _) = read_files(&[("a.tmx", map.as_bytes()), ("a.tx", template.as_bytes())], &legend(), None);
        assert!(file.unwrap_err().message().contains(cause), "{template}");
    }
}

#[test]
fn other_files_are_not_maps() {
    for name in ["a.tmx", "a.tmj", "a.ldtk"] {
        for text in ["", "{}", "[1]", "<html/>", "<map", "S.G"] {
            assert_refused(name, text, "save it again");
        }
    }
}

fn sound_files() -> Vec<(&'static str, Value)> {
    let object = json!({
        "id": 1, "type": "ogre", "x": 1, "y": 9, "width": 20, "height": 9, "rotation": 30, "gid": 2,
        "properties": [{"name": "damage", "value": 3}],
    });
    let polygon = json!({"type": "wall", "polygon": [{"x": 0, "y": 0}, {"x": 9, "y": 0}, {"x": 9, "y": 19}]});
    let objects = json!({"type": "objectgroup", "offsetx": 2, "objects": [object, polygon, {"type": "start"}]});
    let tiles = json!({"type": "tilelayer", "offsety": 1, "width": 2, "height": 1, "data": [1, 3]});
    let chunk = json!({"x": -1, "y": 0, "width": 2, "height": 1, "data": [1, 3]});
    let mut infinite = tmj(2, 1, &json!([{"type": "tilelayer", "offsetx": 0, "chunks": [chunk]}, objects]));
    infinite["infinite"] = true.into();
    let things = entities(&[
        entity("start", [8, 8], [9, 9], [0.5; 2], &json!(1)),
        entity("door", [0; 2], [32; 2], [0.0; 2], &json!(1)),
    ]);
    let cave = project(&[level("Cave", [32, 16], &[things, int_grid(16, 2, &[1, 2]), int_grid(32, 1, &[2])])]);
    vec![
        ("a.tmj", tmj(2, 1, &json!([tiles, {"type": "group", "layers": [objects]}]))),
        ("a.tmj", infinite),
        ("a.ldtk", cave),
    ]
}

fn odd_values() -> Vec<Value> {
    let numbers = [0.0, -1.0, 0.5, 1e300, -1e30].map(Value::from).into_iter();
    let whole = [0_i64, 1, 2, 7, -1, -17, 1000, -2_147_483_648, 4_294_967_295, 1 << 40].map(Value::from);
    let texts = ["", "NaN", "start", "wall", "<&\"", "base64", "group", "IntGrid"].map(Value::from);
    numbers.chain(whole).chain(texts).chain([Value::Null, true.into(), json!([]), json!({})]).collect()
}

proptest! {
    #![proptest_config(crate::testing::seeded(400))]

    #[test]
    fn a_damaged_file_gives_a_sound_map_or_an_error(
        (name, mut file) in select(sound_files()),
        changes in prop::collection::vec((any::<Index>(), select(odd_values())), 1..4),
    ) {
        for (place, value) in changes {
            let pointers = pointers(&file);
            *file.pointer_mut(&pointers[place.index(pointers.len())]).unwrap() = value;
        }
        match super::drawing(name, &file.to_string()) {
            Ok(drawing) => {
                let cells = drawing.map.cells.len();
                prop_assert!(cells > 0 && cells % drawing.map.columns == 0);
                prop_assert!(drawing.marks.iter().all(|mark| mark.cell < cells));
            }
            Err(error) => prop_assert!(error.file().is_some() && error.remedy().is_some(), "{error}"),
        }
    }
}
