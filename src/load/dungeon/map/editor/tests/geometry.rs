//! The cells that shapes, pictures and layers cover, and what lies on top.

use proptest::prelude::*;

use super::tiled::{layer, room, tmx};
use super::{read, rows};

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
    fn a_polyline_covers_the_cells_of_its_points(ends in prop::array::uniform4(-5..45_i32)) {
        let [x, y, to_x, to_y] = ends;
        let mut expected = ['.'; 16];
        for step in (1..20_000).step_by(2).filter(|step| step % 5 != 0) {
            let [column, row] = [(x, to_x), (y, to_y)].map(|(from, to)| (from * 20_000 + (to - from) * step).div_euclid(200_000));
            if (0..4).contains(&column) && (0..4).contains(&row) {
                expected[(row * 4 + column) as usize] = '#';
            }
        }
        let line = format!(r#"<object type="wall"><polyline points="{x},{y} {to_x},{to_y}"/></object>"#);
        prop_assert_eq!(in_room(&line).replace(' ', ""), String::from_iter(expected));
    }
}
