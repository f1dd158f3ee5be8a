//! Gold, shops, one-way steps, the health that is left, and known plays.

use serde_json::json;

use crate::project::{Project, column};

const FOUR_WAY: &str = "kind = 'dungeon'\nmoves = 'four-way'\n";
/// 35 gold buys two potions of 5 before a blow of 12.
const MARKET: &str = "map = 'Sc$xG'\nlegend.c = { key = 'gold', count = 35 }\nlegend.x = -12\n\
    legend.'$' = { shop = [{ cost = { gold = '10 + 10 * bought' }, heal = 5 }] }\n";

fn dungeon(keys: &str) -> Project {
    Project::level(&format!("{FOUR_WAY}{keys}"))
}

fn shop(offers: &str) -> Project {
    dungeon(&format!("map = 'S$G'\nstart_keys.gold = 100\nlegend.'$' = {{ shop = [{offers}] }}"))
}

#[test]
fn the_moves_in_json_replay_and_the_path_has_no_purchases() {
    let project = dungeon(MARKET);
    let row = &project.rows("")[0];
    assert_eq!((&row["required"], &row["moves"]), (&json!(3), &json!("RRB1B1RR")));
    assert_eq!(row["witness"]["path"], json!([[0, 0], [0, 1], [0, 2], [0, 3], [0, 4]]));
    project.run("replay --path rrb1,b1rr").exits(0).prints(&["won with 3 health", "B1: heal 5"]);
}

#[test]
fn replay_names_the_rule_that_a_move_breaks() {
    let project = dungeon(MARKET);
    project.run("replay --path RRB1B1B1").exits(1).prints(&["move 5, buy", "it takes 30 gold, and the hero has 5"]);
    project.run("replay --path RB1").exits(1).prints(&["there is no shop here"]);
    project.run("replay --path RRB2").exits(1).prints(&["only one offer"]);
    project.run("replay --path RRB").complains(&["B1"]);
    shop("{ cost = { gold = 1 }, heal = 1, max = 1 }").run("replay --path RB1B1").exits(1).prints(&["sold out"]);

    let legend =
        "legend = { v = { one_way = 'right' }, o = { portal = 'pit' }, e = { portal = 'pit', exit_only = true } }";
    let project = dungeon(&format!("map = 'Svo#eG'\n{legend}"));
    project.run("replay --path RL").exits(1).prints(&["leads only right"]);
    project.run("replay --path RRTT").exits(1).prints(&["only an exit"]);
    project.run("solve").exits(0).prints(&["Path: RRTR", "> only right", "t portal's exit"]);
}

#[test]
fn a_fatal_purchase_is_named_and_its_remedy_works() {
    let level = |max| {
        let shop = format!("{{ shop = [{{ cost = {{ gold = 4 }}, heal = 5{max} }}] }}");
        dungeon(&format!(
            "health = 1\nmap = 'S$TG'\nstart_keys.gold = 10\nlegend = {{ '$' = {shop}, T = {{ door = 'gold', count = 5 }} }}"
        ))
    };
    let project = level("");
    let finding = "after the offer B1 (heal 5) at [0, 1], buying the offer B1 (heal 5) at [0, 1] leaves no way";
    project.run("solve").exits(0).prints(&[finding, "? fatal purchase"]);
    project.run("replay --path RB1B1R").exits(1).prints(&["it takes 5 gold, and the hero has 2"]);
    project.run("replay --path RB1RR").exits(0);
    assert_eq!(column(&level(", max = 1").rows(""), "soft_lock"), "no");
}

#[test]
fn a_pit_strands_even_beside_the_goal() {
    let legend = "legend = { o = { portal = 'pit' }, e = { portal = 'pit', exit_only = true } }";
    let project = dungeon(&format!("map = 'e#oSG'\n{legend}"));
    project.run("solve").exits(0).prints(&["taking the one-way portal at [0, 2] leaves no way", "? fatal step"]);
}

#[test]
fn the_health_that_is_left_is_available_and_the_target_is_required() {
    let project = dungeon(&format!("health = 20\nmaximize = 'health'\ntarget = 19\n{MARKET}"));
    let row = &project.rows("")[0];
    assert_eq!([&row["required"], &row["available"], &row["bound"]], [&json!(19), &json!(18), &json!(18)]);
    project.run("check").exits(1).prints(&["the most that can be left is 18", "set target = 18"]);
    project.run("replay --path RRB1B1RR").exits(1).prints(&["short of its target of 19"]);
    let stale = "it leaves 18 health, and the target is 19";
    project.run("check --set known_play=RRB1B1RR").prints(&["stale_play", stale]);
    project.run("tune --write").exits(0);
    project.run("check").exits(0);
    assert_eq!(column(&project.rows(""), "required"), "18");
    let weak = &project.rows("--set health=2")[0];
    assert_eq!(weak["status"], "impossible");
    assert_eq!(weak["message"], "2 health is not enough to reach the goal: it takes 3");
}

#[test]
fn a_heros_hp_is_the_start_and_never_the_target() {
    let project = dungeon(&format!("maximize = 'health'\ntarget = 30\nheroes.elf.hp = 20\n{MARKET}"));
    assert_eq!(column(&project.rows(""), "available"), "18");
    project.run("check").exits(1).prints(&["set target = 18"]);
}

#[test]
fn no_target_is_said_to_change_a_novices_chance() {
    let keys = "health = 3\nmaximize = 'health'\ntarget = 1\nexpect.novice_chance = [0, 0.5]";
    dungeon(&format!("{keys}\n{MARKET}")).run("check").exits(1).prints(&["no value of `target` meets all"]);
}

#[test]
fn a_known_play_that_no_longer_wins_says_where() {
    let project = dungeon(&format!("health = 5\nknown_play = 'route.txt'\n{MARKET}"));
    project.run("solve").complains(&["there is no file", "route.txt"]);
    for (route, says) in [
        ("RRB1RR", "with 5 health, the hero dies at [0, 3], on move 4"),
        ("RRB1B1R", "the path ends at [0, 3]"),
        ("RU", "move 2, up from [0, 1], is illegal"),
    ] {
        project.write("levels/route.txt", route);
        project.run("check --deny-warnings").exits(1).prints(&["stale_play", says]);
    }
    project.write("levels/route.txt", "\u{feff}RR B1 B1\r\nRR\r\n");
    project.run("check --deny-warnings").exits(0);
    project.write("levels/route.txt", "RRX");
    project.run("solve").complains(&["route.txt", "`X` is not a move"]);
}

/// No search finishes on this map.
#[test]
fn no_result_is_worse_than_the_known_play_and_an_unproven_one_reads_as_a_range() {
    let cell = |row: usize, column: usize| if (row * 7 + column * column).is_multiple_of(5) { 6 } else { -9 };
    let rows: Vec<Vec<i64>> = (0..60).map(|row| (0..60).map(|column| cell(row, column)).collect()).collect();
    let project = dungeon(&format!("health = 50\nmap = {rows:?}\n"));
    let found = project.rows("--time-limit 1").remove(0);
    assert_eq!(found["status"], "bounded");
    let known = &project.rows(&format!("--time-limit 0.001 --set known_play={}", found["moves"].as_str().unwrap()))[0];
    assert!(known["required"].as_i64().unwrap() <= found["required"].as_i64().unwrap());
    project.run("solve --time-limit 0.2").prints(&["needs between "]);
    let check = project.run("check --time-limit 0.2");
    assert!(check.exits(1).out.contains("is between ") && !check.out.contains("cannot be won"), "{check:?}");
    // With a limit of an hour, this would not end if it searched first.
    project.run("replay --time-limit 3600 --path RD").exits(1).prints(&["the path ends at [1, 1]", "between"]);
}

#[test]
fn a_table_gives_counted_drops() {
    let level = format!("{FOUR_WAY}map = [['S', 'rat', 'bat', 'T', 'G']]\nlegend.T = {{ door = 'Gold', count = 3 }}");
    let project = Project::new(&[
        (
            "calibra.toml",
            "things_file = 'foes.csv'\nthings_columns = { 'drops.Gold' = 'coins' }\n[combat]\n[heroes.elf]\ndamage = 1",
        ),
        ("foes.csv", "name,hp,damage,coins\nrat,2,1,3\nbat,2,1,\n"),
        ("levels/a.toml", &level),
    ]);
    assert_eq!(column(&project.rows(""), "required"), "3");
    assert_eq!(column(&project.rows("--set things.rat.drops.Gold=2"), "status"), "impossible");
    project.edit("foes.csv", "1,3", "1,lots");
    project.run("solve").complains(&["foes.csv:2", "lots", "whole number"]);
}

#[test]
fn mistakes_in_the_new_keys_are_refused_with_a_remedy() {
    for (offers, says) in [
        ("", "from 1 offer"),
        ("{ cost = {}, heal = 1 }", "costs nothing"),
        ("{ cost = { gold = 0 }, heal = 1 }", "from 1 up"),
        ("{ cost = { gold = 'd6' }, heal = 1 }", "cannot have dice"),
        ("{ cost = { gold = 'a.attack' }, heal = 1 }", "`a.attack` means nothing in a price"),
        ("{ cost = { gold = '3 * 1.5 ^ bought' }, heal = 1 }", "4.5 when `bought` is 1"),
        ("{ cost = { gold = '2 - bought' }, heal = 1 }", "max(1, …)"),
        ("{ cost = { gold = 1 } }", "none of `heal`, `gain` and `key`"),
        ("{ cost = { gold = 1 }, heal = 1, key = 'red' }", "more than one"),
        ("{ cost = { gold = 1 }, heal = 1, count = 2 }", "`max` is the most"),
        ("{ cost = { gold = 1 }, key = 'gold', count = 2 }", "`max`"),
    ] {
        shop(offers).run("solve").complains(&[says]);
    }
    for (keys, says) in [
        ("legend.x = { heal = 1, count = 2 }", "only for a key or a door"),
        ("legend.x = { key = 'red', keep = true, count = 2 }", "no `count`"),
        ("legend.x = { heal = 1, exit_only = true }", "only for a portal"),
        ("legend.x = { one_way = 'north' }", "north"),
        ("legend.x = { damage = 1, drops = { gold = -1 } }", "-1"),
        ("legend.x = -1\ntarget = 3", "maximize"),
        ("legend.x = -1\nmaximize = 'health'", "add `health`"),
        ("legend.x = -1\nmaximize = 'health'\nhealth = 3\nconfidence = 0.9", "worst dice"),
    ] {
        dungeon(&format!("map = 'SxG'\n{keys}")).run("solve").complains(&[says]);
    }
    for keys in ["map = [[0, 'x', 0]]\nlegend.x = { one_way = 'right' }", "map = [[0, 'G', 'G']]"] {
        Project::level(&format!("kind = 'dungeon'\n{keys}")).run("solve").complains(&["four-way"]);
    }
}

#[test]
fn prices_may_grow_past_all_gold_and_keys_may_be_sold_back_at_a_loss() {
    let doubling = "{ cost = { gold = '2 ^ bought' }, heal = 9 }, { cost = { gold = 1 }, heal = 1 }";
    let trade = "{ cost = { gold = 50 }, key = 'red' }, { cost = { red = 1 }, key = 'gold', count = 20 }";
    for offers in [doubling, trade] {
        assert_eq!(column(&shop(offers).rows(""), "required"), "1");
    }
    shop("{ cost = { gols = 1 }, heal = 1 }").run("check").prints(&["unused_name", "did you mean `gold`"]);
}

#[test]
fn goals_may_be_listed() {
    let project = dungeon("map = [[0, -2, 0, -5, 0]]\nstart = [0, 2]\ngoal = [[0, 4], [0, 0]]");
    assert_eq!(column(&project.rows(""), "moves"), "LL");
    project.run("replay --path R").exits(1).prints(&["none of the goals"]);
}

#[test]
fn impact_weighs_the_health_that_is_left() {
    for moves in ["four-way", "right-down"] {
        let level =
            format!("kind = 'dungeon'\nmoves = '{moves}'\nhealth = 10\nmap = 'SpxG'\nlegend = {{ p = 500, x = -399 }}");
        let run = Project::level(&level).run("impact");
        run.exits(0).prints(&["Of the 10 that it grants, 111 can be left.", "510 (+399)  matters"]);
    }
}

#[test]
fn impact_gives_no_health_left_where_a_fight_has_no_worst_dice() {
    let fight = "combat = { hit = 'd20 > 5', damage = '1' }\nheroes.elf.hp = 50\nthings.rat.hp = 2";
    let project = dungeon(&format!("map = [['S', 'rat', 'G']]\n{fight}"));
    let run = project.run("impact");
    assert!(run.exits(0).out.contains("rat") && !run.out.contains("can be left"), "{run:?}");
}

#[test]
fn editors_give_the_new_cells_through_the_legend() {
    let object = |id, name, [x, y, width, height]: [i32; 4]| json!({ "id": id, "type": name, "x": 16 * x, "y": 16 * y, "width": 16 * width, "height": 16 * height });
    let things = [
        ("Ground", [0, 0, 5, 2]),
        ("Hero", [0, 0, 1, 1]),
        ("Smith", [1, 0, 1, 2]),
        ("Ledge", [2, 0, 1, 2]),
        ("Ogre", [3, 0, 1, 2]),
        ("Exit", [4, 0, 1, 1]),
        ("Exit", [4, 1, 1, 1]),
    ];
    let objects: Vec<_> = (1..).zip(things).map(|(id, (name, place))| object(id, name, place)).collect();
    let tiled = json!({
        "type": "map", "orientation": "orthogonal", "width": 5, "height": 2, "tilewidth": 16, "tileheight": 16,
        "tilesets": [], "layers": [{ "type": "objectgroup", "name": "all", "draworder": "index", "objects": objects }],
    });
    let entity = |(name, [x, y, width, height]): (&str, [i32; 4])| {
        json!({
            "__identifier": name, "__grid": [x, y], "__pivot": [0, 0], "px": [16 * x, 16 * y],
            "width": 16 * width, "height": 16 * height, "fieldInstances": [],
        })
    };
    let layer = json!({
        "__identifier": "All", "__type": "Entities", "__cWid": 5, "__cHei": 2, "__gridSize": 16, "layerDefUid": 1,
        "entityInstances": things.map(entity),
    });
    let ldtk = json!({
        "jsonVersion": "1.5.3", "defs": { "layers": [], "tilesets": [], "entities": [], "enums": [] },
        "levels": [{ "identifier": "Keep", "pxWid": 80, "pxHei": 32, "layerInstances": [layer] }],
    });
    let legend = "start_keys.gold = 30\n[legend]\nGround = 'floor'\nHero = 'start'\nExit = 'goal'\nOgre = -20\n\
        Ledge = { one_way = 'right' }\nSmith = { shop = [{ cost = { gold = '10 + 10 * bought' }, heal = 5 }] }";
    for (name, map) in [("keep.tmj", tiled), ("keep.ldtk", ldtk)] {
        let project = dungeon(&format!("map_file = '{name}'\n{legend}"));
        project.write(&format!("levels/{name}"), map.to_string());
        // Both cells of the smith are one shop, and both cells of the ledge lead one way.
        assert_eq!(column(&project.rows(""), "required"), "11", "{name}");
        project.run("replay --path RB1B1DB1").exits(1).prints(&["it takes 30 gold, and the hero has 0"]);
        project.run("replay --path DRRL").exits(1).prints(&["leads only right"]);
        project.run("replay --path DRRRR").exits(0);
    }
}

const LEDGE: &str =
    "start = [0, 0]\ngoal = [0, 4]\n[legend]\nLedge = { one_way = 'right' }\nBridge = 'floor'\nSpike = -3\n";

/// A Tiled corridor of five cells. These tiles and then these objects lie in its second cell, from the lowest up.
fn corridor(tiles: &[&str], objects: &[&str]) -> Project {
    let classes = ["", "Ledge", "Bridge", "Spike"];
    let layer = |data: [usize; 5]| json!({ "type": "tilelayer", "width": 5, "height": 1, "data": data });
    let mut layers = vec![layer([1; 5])];
    for tile in tiles {
        layers.push(layer([0, 1 + classes.iter().position(|class| class == tile).unwrap(), 0, 0, 0]));
    }
    let objects: Vec<_> =
        objects.iter().map(|class| json!({ "type": class, "x": 16, "width": 16, "height": 16 })).collect();
    layers.push(json!({ "type": "objectgroup", "draworder": "index", "objects": objects }));
    let tiles: Vec<_> = (0..).zip(classes).map(|(id, class)| json!({ "id": id, "type": class })).collect();
    let map = json!({
        "orientation": "orthogonal", "width": 5, "height": 1, "tilewidth": 16, "tileheight": 16, "layers": layers,
        "tilesets": [{ "firstgid": 1, "tilewidth": 16, "tileheight": 16, "tiles": tiles }],
    });
    let project = dungeon(&format!("health = 9\nmap_file = 'hall.tmj'\n{LEDGE}"));
    project.write("levels/hall.tmj", map.to_string());
    project
}

#[test]
fn a_floor_on_top_hides_one_way_floor_and_a_thing_does_not() {
    for (project, says) in [
        (corridor(&["Ledge", "Spike"], &[]), "leads only right"),
        (corridor(&["Ledge"], &["Spike"]), "leads only right"),
        (corridor(&[], &["Bridge", "Ledge"]), "leads only right"),
        (corridor(&["Ledge", "Bridge"], &[]), "the path ends at [0, 0]"),
        (corridor(&["Ledge"], &["Bridge"]), "the path ends at [0, 0]"),
        (corridor(&[], &["Ledge", "Bridge"]), "the path ends at [0, 0]"),
    ] {
        project.run("replay --path RL").exits(1).prints(&[says]);
    }
}

#[test]
fn without_a_one_way_object_what_lay_under_it_still_acts() {
    let run = corridor(&["Spike"], &["Ledge"]).run("impact --format csv");
    run.exits(0).prints(&["Ledge,no_effect", "Spike,matters,-3"]);
}

#[test]
fn a_one_way_tile_of_a_coarser_layer_lies_in_all_its_cells() {
    let int_grid = |uid: i32, size: i32, values: &[i32]| {
        json!({
            "__identifier": format!("Grid{uid}"), "__type": "IntGrid", "__cWid": 48 / size, "__cHei": 16 / size,
            "__gridSize": size, "layerDefUid": uid, "intGridCsv": values,
        })
    };
    let definition = |uid: i32, name| json!({ "uid": uid, "intGridValues": [{ "value": 1, "identifier": name }] });
    let layers = [int_grid(1, 16, &[0, 1, 0]), int_grid(2, 8, &[0; 12])];
    let map = json!({
        "defs": { "layers": [definition(1, "Ledge"), definition(2, "Spike")] },
        "levels": [{ "identifier": "Hall", "pxWid": 48, "pxHei": 16, "layerInstances": layers }],
    });
    let project = dungeon(&format!("map_file = 'hall.ldtk'\n{LEDGE}"));
    project.write("levels/hall.ldtk", map.to_string());
    for path in ["RRL", "DRRL", "RRRL", "DRRRL"] {
        project.run(&format!("replay --path {path}")).exits(1).prints(&["leads only right"]);
    }
}
