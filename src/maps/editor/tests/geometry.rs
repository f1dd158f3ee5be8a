//! The cells that shapes, pictures and layers cover, and what lies on top.

use proptest::prelude::*;

use super::tiled::{layer, room, tmx};
use super::{read, refusal, rows};

fn in_room(objects: &str) -> String {
    rows("a.tmx", &room(objects)).join(" ")
}

#[test]
fn a_parallax_layer_is_not_ground() {
    let sky = format!(r#"<group parallaxx="0.5">{}</group>"#, layer("sky", 2, "1,1"));
    assert_eq!(rows("a.tmx", &tmx(2, 1, &(sky + &layer("ground", 2, "1,0")))), [".#"]);
}

#[test]
fn a_thin_wall_covers_the_cells_that_it_passes_through() {
    for (object, expected) in [
        (r#"x="11" y="0" width="2" height="30">"#, ".#.. .#.. .#.. ...."),
        (r#"x="18" y="10" width="2" height="20">"#, ".... .#.. .#.. ...."),
        (r#"x="19" y="10" width="2" height="10">"#, ".... .##. .... ...."),
        (r#"x="10" y="10" width="20">"#, ".... .##. .... ...."),
        (r#"x="12" y="10" width="20" height="2" rotation="90">"#, ".... .#.. .#.. ...."),
        (r#"x="10" y="10"><polyline points="0,0 20,0 20,20"/>"#, ".... .### ...# ...."),
        (r#"><polyline points="0,0 40,40"/>"#, "#... .#.. ..#. ...#"),
        (r#"><polygon points="0,0 40,0 40,2 2,2 2,40 0,40"/>"#, "#### #... #... #..."),
        (r#"><polygon points="0,0 40,0 40,10 10,10 10,40 0,40"/>"#, "#### #... #... #..."),
        (r#"x="3" y="3" width="10" height="20">"#, "#... #... .... ...."),
        (r#"x="10" y="10"><point/>"#, ".... .#.. .... ...."),
    ] {
        assert_eq!(in_room(&format!(r#"<object type="wall" {object}</object>"#)), expected, "{object}");
    }
}

#[test]
fn a_thin_wall_leaves_open_the_cells_that_it_only_grazes() {
    for (object, expected) in [
        (r#"x="0" y="11" width="20.5" height="8">"#, ".... ##.. .... ...."),
        (r#"x="9.5" y="9.5" width="21" height="8">"#, ".... .##. .... ...."),
        (r#"x="0" y="18" width="20.5" height="2">"#, ".... ##.. .... ...."),
        (r#"x="0" y="9.8" width="20" height="2">"#, ".... ##.. .... ...."),
        (r#"x="19" y="0" width="8" height="20.5">"#, "..#. ..#. .... ...."),
        (r#"x="0" y="11" width="23" height="8">"#, ".... ###. .... ...."),
        (r#"x="-5" y="0" width="5.2" height="40">"#, ".... .... .... ...."),
        (r#"y="15"><polyline points="0,0 20.5,0"/>"#, ".... ##.. .... ...."),
        (r#"y="10"><polyline points="0,0 20.5,0"/>"#, ".... ##.. .... ...."),
        (r#"><polygon points="0,0 20.5,0 20.5,4 4,4 4,20.5 0,20.5"/>"#, "##.. #... .... ...."),
    ] {
        assert_eq!(in_room(&format!(r#"<object type="wall" {object}</object>"#)), expected, "{object}");
    }
}

#[test]
fn an_oblique_map_is_a_square_grid_whose_offsets_are_on_the_screen() {
    let objects = r#"<object gid="5" x="30" y="10"/><object type="wall" y="10" width="20" height="10"/>
        </objectgroup><objectgroup offsetx="20" offsety="20"><object type="lava" x="5" y="15"/>"#;
    let skewed = |skew: &str| room(objects).replace(r#""orthogonal""#, &format!(r#""oblique" {skew}"#));
    assert_eq!(rows("a.tmx", &skewed(r#"skewx="10""#)), ["...o", "##..", "....", "2..."]);
    assert_eq!(rows("a.tmx", &skewed(r#"skewy="10""#)), ["...o", "##2.", "....", "...."]);
    assert!(refusal("a.tmx", &skewed(r#"skewx="10" skewy="10""#)).contains("its cells are flat"));
}

#[test]
fn only_doors_and_floors_open_walls() {
    let wall = r#"<object type="wall" x="10" width="10" height="10"/>"#;
    for (class, over, under) in [("door", "DDD.", "DDD."), ("floor", "....", ".#.."), ("ogre", "O#O.", "O#O.")] {
        let object = format!(r#"<object type="{class}" width="30" height="10"/>"#);
        assert_eq!(
            [&in_room(&format!("{wall}{object}"))[..4], &in_room(&format!("{object}{wall}"))[..4]],
            [over, under]
        );
    }
    let ogre = r#"<object type="ogre" x="10" width="10" height="10"/>"#;
    for (objects, warning) in [([wall, ogre], "stands wholly on walls"), ([ogre, wall], "lies wholly under walls")] {
        assert!(read("a.tmx", &room(&objects.concat())).unwrap().warnings.concat().contains(warning));
    }
}

#[test]
fn objects_further_down_are_on_top_unless_the_layer_says_otherwise() {
    let map = room(r#"<object type="ogre" x="5" y="6"/><object type="lava" x="5" y="4"/>"#);
    assert_eq!(
        [&rows("a.tmx", &map)[0], &rows("a.tmx", &map.replace("<objectgroup", r#"<objectgroup draworder="index""#))[0]],
        ["o...", "2..."]
    );
}

#[test]
fn a_tile_object_has_the_size_of_its_own_image_and_a_stretched_offset() {
    let collection = r#"<tileset firstgid="9" tilewidth="40" tileheight="40"><tileoffset x="10" y="0"/>
        <tile id="0" type="ogre"><image width="10" height="20"/></tile></tileset><layer"#;
    let cells = |size: &str| {
        rows("a.tmx", &room(&format!(r#"<object gid="9" y="20" {size}/>"#)).replacen("<layer", collection, 1)).join(" ")
    };
    assert_eq!([cells(""), cells(r#"width="20" height="10""#)], [".O.. .O.. .... ....", ".... ..OO .... ...."]);
}

#[test]
fn an_isometric_map_is_a_square_grid() {
    let objects = r#"<object gid="5" x="30" y="10" width="20" height="40"/><object type="wall" y="10" width="20" height="10"/>
        </objectgroup><objectgroup offsetx="10" offsety="15"><object type="lava" x="15" y="25"/>"#;
    let map = room(objects).replace("orthogonal", "isometric").replace(r#"tilewidth="10""#, r#"tilewidth="20""#);
    assert_eq!(rows("a.tmx", &map), ["..o.", "##..", "....", "...2"]);
}

proptest! {
    #![proptest_config(crate::testing::seeded(300))]

    /// Between whole pixels, a line of at most 50 has a thousandth of its length in each cell that it passes through.
    #[test]
    fn a_polyline_closes_the_cells_that_it_does_not_merely_graze(ends in prop::array::uniform4(0..40_i32)) {
        let [x, y, to_x, to_y] = ends;
        let line = format!(r#"<object type="wall"><polyline points="{x},{y} {to_x},{to_y}"/></object>"#);
        let cells = in_room(&line).replace(' ', "").into_bytes();
        let is_wall = |point: [i32; 2]| {
            let [column, row] = point.map(|it| it.div_euclid(200_000));
            (0..4).contains(&column) && (0..4).contains(&row) && cells[(row * 4 + column) as usize] == b'#'
        };
        let mut touched = [false; 16];
        for step in (1..20_000).step_by(2).filter(|step| step % 5 != 0) {
            let [x, y] = [(x, to_x), (y, to_y)].map(|(from, to)| from * 20_000 + (to - from) * step);
            touched[(y / 200_000 * 4 + x / 200_000) as usize] = true;
            let near = [-50_000, 50_000];
            prop_assert!(near.iter().any(|across| near.iter().any(|down| is_wall([x + across, y + down]))));
        }
        prop_assert!((0..16).all(|cell| touched[cell] || cells[cell] != b'#'));
    }

    #[test]
    fn a_freehand_wall_across_the_map_has_no_gap(bends in prop::collection::vec((0..400_i32, 60..340_i32), 2..7)) {
        let mut bends = bends;
        let last = bends.len() - 1;
        (bends[0].0, bends[last].0) = (-3, 403);
        let points: Vec<String> = bends.iter().map(|(x, y)| format!("{x}e-1,{y}e-1")).collect();
        let line = format!(r#"<object type="wall"><polyline points="{}"/></object>"#, points.join(" "));
        let cells = in_room(&line).replace(' ', "").into_bytes();
        let mut reached: Vec<usize> = (0..4).filter(|&cell| cells[cell] != b'#').collect();
        for _ in 0..16 {
            for (cell, &symbol) in cells.iter().enumerate() {
                let is_next_to = |other: &usize| (cell / 4).abs_diff(other / 4) + (cell % 4).abs_diff(other % 4) == 1;
                if symbol != b'#' && !reached.contains(&cell) && reached.iter().any(is_next_to) {
                    reached.push(cell);
                }
            }
        }
        prop_assert!(reached.iter().all(|&cell| cell < 12), "{}", in_room(&line));
    }
}
