//! Tiled maps, with tiles of 10 pixels: 1 is floor, 2 a wall, 3 lava, 4 a torch, 5 an ogre and 6 the start.

use std::io::Write;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use proptest::prelude::*;
use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use serde_json::{Value, json};

use super::{drawing, legend, legend_with, picture, read, read_files, refusal, rows};
use crate::dungeon::Action;
use crate::formula::Dice;
use crate::hero::Effect;
use crate::maps::legend::Meaning;

const TILES: &str = r#"<tile id="1" type="wall"/><tile id="2" class="lava"/><tile id="3" type="torch"/>
    <tile id="4" type="ogre"/><tile id="5" type="start"/>"#;

pub fn tmx(columns: usize, rows: usize, body: &str) -> String {
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
        <map version="1.10" orientation="orthogonal" width="{columns}" height="{rows}" tilewidth="10" tileheight="10"
             infinite="0">
        <tileset firstgid="1" name="set" tilewidth="10" tileheight="10" tilecount="6" columns="6">{TILES}</tileset>
        {body}</map>"#
    )
}

pub fn tmj(columns: usize, rows: usize, layers: &Value) -> Value {
    let tiles = json!([{"id": 1, "type": "wall"}, {"id": 2, "class": "lava"}, {"id": 3, "type": "torch"}]);
    json!({
        "type": "map", "orientation": "orthogonal", "infinite": false, "width": columns, "height": rows,
        "tilewidth": 10, "tileheight": 10, "layers": layers,
        "tilesets": [{"firstgid": 1, "tilewidth": 10, "tileheight": 10, "tiles": tiles}],
    })
}

pub fn layer(name: &str, columns: usize, tiles: &str) -> String {
    let rows = tiles.split(',').count() / columns;
    format!(r#"<layer name="{name}" width="{columns}" height="{rows}"><data encoding="csv">{tiles}</data></layer>"#)
}

/// Objects on 4 × 4 cells of floor.
pub fn room(objects: &str) -> String {
    tmx(
        4,
        4,
        &format!(r#"{}<objectgroup name="things">{objects}</objectgroup>"#, layer("ground", 4, &["1"; 16].join(","))),
    )
}

pub fn packed(tiles: &[u32], compression: &str) -> String {
    let bytes: Vec<u8> = tiles.iter().flat_map(|tile| tile.to_le_bytes()).collect();
    let mut packed = Vec::new();
    match compression {
        "zlib" => ZlibEncoder::new(&mut packed, Compression::fast()).write_all(&bytes).unwrap(),
        "gzip" => GzEncoder::new(&mut packed, Compression::fast()).write_all(&bytes).unwrap(),
        "zstd" => packed = compress_to_vec(bytes.as_slice(), CompressionLevel::Fastest),
        _ => packed = bytes,
    }
    BASE64_STANDARD.encode(packed)
}

#[test]
fn every_encoding_and_flip_gives_the_same_cells() {
    let tiles = [1, 0x8000_0002, 0x7000_0003, 0];
    let as_elements = r#"<data><tile gid="1"/><tile gid="2147483650"/><tile gid="3"/><tile/></data>"#.to_owned();
    let as_base64 = ["", "zlib", "gzip", "zstd"].map(|compression| {
        let data = packed(&tiles, compression);
        let layers = json!([{
            "type": "tilelayer", "width": 2, "height": 2, "encoding": "base64", "compression": compression, "data": data,
        }]);
        assert_eq!(rows("a.tmj", &tmj(2, 2, &layers).to_string()), [".#", "2#"], "{compression}");
        format!("<data encoding=\"base64\" compression=\"{compression}\">\r\n  {data}\r\n</data>")
    });
    for data in as_base64.into_iter().chain([as_elements]) {
        assert_eq!(rows("a.TMX", &tmx(2, 2, &format!(r#"<layer width="2" height="2">{data}</layer>"#))), [".#", "2#"]);
    }
}

#[test]
fn upper_layers_win_and_scenery_changes_nothing() {
    let lower = layer("ground", 6, "2,2,2,1,6,0");
    let upper = format!(
        r#"<group visible="0">{}{}</group>"#,
        layer("decor", 6, "4,3,0,0,3,0"),
        layer("floor", 6, "0,0,1,0,0,0")
    );
    let objects = r#"<objectgroup><object type="lamp"/><object type="lamp"/><object type="moss"/>
        <object name="ogre" x="15" y="5"><point/></object></objectgroup>"#;
    let map = tmx(6, 1, &format!("{objects}{lower}{upper}"));
    assert_eq!(rows("a.tmx", &map), ["#o..2#"]);
    assert!(drawing("a.tmx", &map).unwrap().marks.is_empty());
    assert_eq!(
        read("a.tmx", &map).unwrap().warnings,
        [
            "ignored_in_map: ignored object `lamp`",
            "ignored_in_map: ignored tile `torch`",
            "ambiguous_map: object `ogre` hides something that acts, first at [0, 1]",
        ]
    );

    let open = legend_with(&[("empty", Meaning::Floor)]);
    let mut file = read_files(&[("a.tmx", map.as_bytes())], &open, None).0.unwrap();
    assert_eq!(picture(&file.drawings.remove(0).1.unwrap()), ["#o..2."]);
}

#[test]
fn an_object_covers_the_cells_whose_centres_it_holds() {
    for (object, expected) in [
        (r#"type="ogre" x="10" y="0" width="20" height="20">"#, ".OO. .OO. .... ...."),
        (r#"type="ogre" x="5" y="5" width="10" height="10">"#, ".... .o.. .... ...."),
        (r#"class="lava" x="11" y="11" width="2" height="2">"#, ".... .2.. .... ...."),
        (r#"type="lava" x="-10" y="30" width="30" height="90">"#, ".... .... .... LL.."),
        (r#"gid="5" x="0" y="20" width="20" height="20">"#, "OO.. OO.. .... ...."),
        (r#"gid="2147483653" x="10" y="20">"#, ".... .o.. .... ...."),
        (r#"type="door" x="20" y="10" width="30" height="10" rotation="90">"#, ".... .D.. .D.. .D.."),
        (r#"type="wall" width="40" height="40"><ellipse/>"#, ".##. #### #### .##."),
        (r#"type="wall" width="40" height="20"><capsule/>"#, "#### #### .... ...."),
        (r#"type="wall"><polygon points="0,0 39,0 0,39"/>"#, "###. ##.. #... ...."),
        (r#"type="goal" width="30" height="30">"#, ".... .>.. .... ...."),
    ] {
        assert_eq!(rows("a.tmx", &room(&format!("<object {object}</object>"))).join(" "), expected, "{object}");
    }
}

#[test]
fn offsets_and_alignment_move_objects() {
    let map = room(r#"<object gid="5" x="5" y="5" width="10" height="10"/>"#)
        .replace("<tileset ", r#"<tileset objectalignment="center" "#)
        .replace("<objectgroup ", r#"<group offsetx="10"><objectgroup offsetx="10" offsety="30" "#)
        .replace("</objectgroup>", "</objectgroup></group>");
    assert_eq!(rows("a.tmx", &map)[3], "..o.");
}

#[test]
fn properties_give_and_refine_meanings() {
    let with = |class: &str, name: &str, value: &str| {
        room(&format!(
            r#"<object id="7" type="{class}"><properties><property name="tint" type="color" value=""/>
            <property name="{name}" value="{value}"/></properties></object>"#
        ))
    };
    let action = |class, name, value| {
        drawing("a.tmx", &with(class, name, value)).unwrap().map.feature(0).map(|feature| feature.action.clone())
    };
    assert_eq!(action("bat", "Damage", "d4"), Some(Action::Effect(Effect::Damage(Dice::die(4)))));
    assert_eq!(action("ogre", "damage", "12.0"), Some(Action::Effect(Effect::Damage(Dice::fixed(12)))));
    assert_eq!(action("Item", "sort", "KeyA"), Some(Action::Key("red".into())));
    assert_eq!(action("door", "key", "blue"), Some(Action::Door("red".into())));
    assert_eq!([action("start", "damage", "3"), action("bat", "damage", "0")], [None, None]);
    assert!(refusal("a.tmx", &with("bat", "heal", "lots")).contains("object `bat` (id 7): `heal`: `lots`"));
}

#[test]
fn a_start_leaves_a_wall_standing_and_must_be_on_the_map() {
    let map = |x| {
        tmx(1, 1, &format!(r#"{}<objectgroup><object id="3" type="start" x="{x}"/></objectgroup>"#, layer("", 1, "2")))
    };
    let drawing = drawing("a.tmx", &map(5)).unwrap();
    assert_eq!((picture(&drawing)[0].as_str(), drawing.marks[0].name.as_str()), ("#", "object `start` (id 3)"));
    assert!(refusal("a.tmx", &map(10)).contains("(id 3) lies outside the map"));
}

#[test]
fn an_infinite_map_is_as_large_as_what_is_drawn() {
    let chunks = r#"<layer width="9" height="9"><data encoding="csv">
        <chunk x="-2" y="-17" width="2" height="2">0,0,0,6</chunk><chunk x="0" y="-16" width="2" height="2">1,0,3,0</chunk>
        </data></layer><objectgroup><object type="ogre" x="15" y="-145"/></objectgroup>"#;
    assert_eq!(rows("a.tmx", &tmx(9, 9, chunks).replace("infinite=\"0", "infinite=\"1")), ["@.#", "#2o"]);
}

#[test]
fn tilesets_and_templates_may_be_in_either_format_and_any_encoding() {
    let tsx = format!(r#"<tileset tilewidth="10" tileheight="10" tilecount="4000000000"><image/>{TILES}</tileset>"#);
    let utf16: Vec<u8> = format!("\u{feff}{tsx}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let tsj = "\u{feff}".to_owned() + r#"{"tilewidth": 10, "tileheight": 10, "tiles": [{"id": 0, "type": "lava"}]}"#;
    let tx = r#"<template><tileset firstgid="1" source="a.tsx"/><object gid="5" width="20" height="10"/></template>"#;
    let tj = r#"{"type": "template", "object": {"type": "ogre", "width": 10, "height": 10}}"#;
    let as_xml = format!(
        r#"<map orientation="orthogonal" width="5" height="1" tilewidth="10" tileheight="10">
        <tileset firstgid="1" source="sets\a.tsx"></tileset><tileset firstgid="7" source="b.tsj"/>{}<objectgroup>
        <object template="sets\c.tx" x="20" y="10"/><object template="d.tj" class="door" x="40"/></objectgroup></map>"#,
        layer("", 5, "2,7,1,1,1")
    );
    let objects = json!([{"template": "sets/c.tx", "x": 20, "y": 10}, {"template": "d.tj", "type": "door", "x": 40}]);
    let tiles = json!({"type": "tilelayer", "width": 5, "height": 1, "data": [2, 7, 1, 1, 1]});
    let mut as_json = tmj(5, 1, &json!([tiles, {"type": "objectgroup", "objects": objects}]));
    as_json["tilesets"] = json!([{"firstgid": 7, "source": "b.tsj"}, {"firstgid": 1, "source": "sets\\a.tsx"}]);
    for (name, map) in [("a.tmx", as_xml), ("a.tmj", as_json.to_string())] {
        let files = [
            (name, map.as_bytes()),
            ("sets/a.tsx", &utf16),
            ("b.tsj", tsj.as_bytes()),
            ("sets/c.tx", tx.as_bytes()),
            ("d.tj", tj.as_bytes()),
        ];
        let (file, inputs) = read_files(&files, &legend(), None);
        assert_eq!(picture(&file.unwrap().drawings.remove(0).1.unwrap()), ["#2OOd"]);
        assert!(files.iter().all(|(name, _)| inputs.contains(&Path::new(name).into())), "{inputs:?}");

        let (file, inputs) = read_files(&files[..1], &legend(), None);
        let error = file.unwrap_err();
        assert!(error.file().unwrap().ends_with("sets/a.tsx") && error.message().contains(name), "{error}");
        assert!(inputs.contains(&"sets/a.tsx".into()), "{inputs:?}");
    }
}

#[test]
fn only_square_grids_of_one_level_are_read() {
    assert!(refusal("a.tmx", &room("").replace("orthogonal", "hexagonal")).contains("`hexagonal`, not a square grid"));
    let (file, _) = read_files(&[("a.tmx", room("").as_bytes())], &legend(), Some("Cellar"));
    assert!(file.unwrap_err().to_string().contains("remove `map_level`"));
}

proptest! {
    #![proptest_config(crate::testing::seeded(100))]

    #[test]
    fn json_layers_stack_cell_by_cell(
        layers in prop::collection::vec(prop::collection::vec((0..5_u32, 0..8_u32), 12), 0..4),
        compression in prop::sample::select(vec!["", "zlib", "gzip", "zstd"]),
        ogre in prop::array::uniform4(0..30_usize),
    ) {
        let mut written: Vec<Value> = layers.iter().map(|tiles| {
            let data = packed(&tiles.iter().map(|&(tile, flips)| tile | flips << 29).collect::<Vec<_>>(), compression);
            json!({"type": "tilelayer", "width": 4, "height": 3, "encoding": "base64", "compression": compression, "data": data})
        }).collect();
        let [x, y, width, height] = ogre;
        let object = json!({"type": "ogre", "x": x, "y": y, "width": width, "height": height});
        written.insert(0, json!({"type": "group", "layers": [{"type": "objectgroup", "objects": [object]}]}));
        let is_covered = |cell: usize| {
            let (row, column) = (cell / 4, cell % 4);
            let is_inside = (x + 1..=x + width).contains(&(column * 10 + 5)) && (y + 1..=y + height).contains(&(row * 10 + 5));
            is_inside || ((x + width / 2) / 10, (y + height / 2) / 10) == (column, row)
        };
        let ground = |cell: usize| {
            let tiles = || layers.iter().rev().map(|tiles| tiles[cell].0);
            match tiles().find(|tile| matches!(tile, 2 | 3)) {
                Some(3) => '2',
                None if tiles().any(|tile| tile != 0) => '.',
                _ => '#',
            }
        };
        let is_on_walls = (0..12).filter(|&cell| is_covered(cell)).all(|cell| ground(cell) == '#');
        let expected = (0..12).map(|cell| if is_covered(cell) && (is_on_walls || ground(cell) != '#') { 'o' } else { ground(cell) });
        let found = rows("a.tmj", &tmj(4, 3, &written.into()).to_string()).concat().to_lowercase();
        prop_assert_eq!(found, expected.collect::<String>());
    }
}
