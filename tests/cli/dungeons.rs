//! Floors, fights and gains on a map, soft-locks and the novice.

use serde_json::json;

use crate::project::{Project, REPOSITORY, column};

fn case(name: &str) -> Project {
    Project::level(&std::fs::read_to_string(format!("{REPOSITORY}/tests/cases/whole-dungeons/{name}.toml")).unwrap())
}

fn four_way(rest: &str) -> Project {
    Project::level(&format!("kind = 'dungeon'\nmoves = 'four-way'\n{rest}"))
}

#[test]
fn the_known_answers() {
    let gamble = &case("gamble").rows("")[0];
    assert_eq!((&gamble["required"], &gamble["status"]), (&json!(25), &json!("optimal")));
    for (key, chance) in [("win_chance", 0.431_487_911_5), ("novice_chance", 0.384_661_136_8)] {
        assert!((gamble[key].as_f64().unwrap() - chance).abs() < 1e-9, "{gamble}");
    }
    for (name, answers) in [("gem-tower", ["20", "1.0", "no"]), ("wrong-door", ["4", "0.25", "yes"])] {
        let rows = case(name).rows("");
        assert_eq!(["required", "novice_chance", "soft_lock"].map(|key| column(&rows, key)), answers);
    }
}

#[test]
fn a_soft_lock_warns_fails_when_denied_and_goes_with_another_key() {
    let project = case("wrong-door");
    project.run("check").exits(0).prints(&["soft_lock", "[0, 1]"]);
    project.run("solve").exits(0).prints(&["D?", "? fatal door", "get stuck"]);
    project.edit("levels/a.toml", "health = 5", "health = 5\nlints.soft_lock = 'deny'");
    project.run("check").exits(1);
    project.edit("levels/a.toml", "health = 5", "health = 5\nstart_keys.small = 1");
    project.run("check --deny-warnings").exits(0);
}

#[test]
fn start_keys_can_be_set_before_they_are_written_if_something_takes_them() {
    let project = case("wrong-door");
    assert_eq!(column(&project.rows("--set start_keys.small=0,1"), "soft_lock"), "yes no");
    project.run("solve --set start_keys.large=1").complains(&["none of these levels has the key `start_keys.large`"]);
}

#[test]
fn a_key_behind_its_own_door_is_unreachable() {
    let project = four_way("health = 1\nmap = 'kDS.G'\nlegend = { k = { key = 'red' }, D = { door = 'red' } }");
    project.run("check").exits(0).prints(&["unreachable", "red key", "[0, 0]"]);
}

#[test]
fn a_boss_that_can_be_walked_round_fails_with_the_path() {
    let project = four_way("health = 9\nmap = '''\nSbG\n...\n'''\nlegend.b = -3\nexpect.must_meet = ['b']");
    project.run("check").exits(1).prints(&["DRRU"]);
    project.edit("levels/a.toml", "...", ".#.");
    project.run("check").exits(0);
    project.edit("levels/a.toml", "['b']", "['boss']");
    project.run("check").exits(2);
}

#[test]
fn the_novice_is_held_to_a_range() {
    let project = case("wrong-door");
    project.edit("levels/a.toml", "health = 5", "health = 5\nexpect.novice_chance = [0.3, 0.6]");
    project.run("check").exits(1).prints(&["novice_chance is 0.25"]);
    project.edit("levels/a.toml", "0.3,", "0.2,");
    project.run("check").exits(0);
}

#[test]
fn a_dungeon_held_to_a_win_chance_may_need_more_than_it_grants() {
    let project = case("gamble");
    let run = project.run("check");
    assert!(!run.exits(1).out.contains("cannot be won"), "{run:?}");
    project.edit("levels/a.toml", "health = 13", "health = 13\nexpect.win_chance = [0.4, 0.5]");
    project.run("check").exits(0);
    project.run("tune --win-chance 0.9 --write").exits(0);
    let chance = |arguments: &str| project.rows(arguments)[0]["win_chance"].as_f64().unwrap();
    let health = project.rows("")[0]["available"].as_i64().unwrap();
    assert!(chance("") >= 0.9 && chance(&format!("--set health={}", health - 1)) < 0.9);
}

#[test]
fn floors_are_drawn_one_by_one_and_their_path_replays() {
    let project = case("gem-tower");
    assert_eq!(project.rows("")[0]["witness"]["path"][0], json!([0, 0, 0]));
    let run = project.run("solve");
    let path = run.prints(&["Floor 0", "Floor 1"]).out.lines().find_map(|line| line.strip_prefix("Path: ")).unwrap();
    assert!(path.contains('T'));
    project.run(&format!("replay --start 20 --path {path}")).exits(0);
    project.run(&format!("replay --start 19 --path {path}")).exits(1);
    project.run("replay --path T").exits(1).prints(&["no stairs"]);
}

#[test]
fn floors_come_from_pictures_and_sheets_alike() {
    let project = four_way("floors = ['a.txt', 'b.csv']\nlegend = { '^' = 'up', v = 'down', x = -2 }");
    project.write("levels/a.txt", "Sx^\n");
    project.write("levels/b.csv", "v,-3,G\n");
    assert_eq!(project.values(""), "6");
    project.write("levels/a.txt", "^Sx^\n");
    project.run("solve").complains(&["[0, 0, 0]", "[0, 0, 3]"]);
}

#[test]
fn an_object_overrides_its_fighters_stats() {
    let project = four_way(
        "map_file = 'a.tmj'\ncombat = {}\nheroes.knight.damage = 2\nthings.ogre = { hp = 4, damage = 3 }\n\
         legend = { Player = 'start', Exit = 'goal', empty = 'floor' }",
    );
    let with = |properties: serde_json::Value| {
        let object = |name: &str, column: u32| {
            let properties = if name == "ogre" { properties.clone() } else { json!([]) };
            json!({ "id": column + 1, "name": name, "x": column * 8, "y": 0, "width": 8, "height": 8, "properties": properties })
        };
        let objects = [object("Player", 0), object("ogre", 1), object("Exit", 2)];
        let layers = json!([{ "type": "objectgroup", "name": "Things", "objects": objects }]);
        let map = json!({ "orientation": "orthogonal", "width": 3, "height": 1, "tilewidth": 8, "tileheight": 8, "tilesets": [], "layers": layers });
        project.write("levels/a.tmj", map.to_string());
    };
    // The ogre strikes once between the knight's two blows, and four times between five.
    with(json!([]));
    assert_eq!(project.values(""), "4");
    with(json!([{ "name": "HP", "type": "int", "value": 10 }]));
    assert_eq!(project.values(""), "13");
    with(json!([{ "name": "hp", "type": "string", "value": "lots" }]));
    project.run("solve").complains(&["a.tmj", "`hp`"]);
}

#[test]
fn swapped_stairs_are_a_warning_and_stairs_out_of_the_dungeon_are_not() {
    let warnings = |floors: [&str; 2], legend: &str| {
        let [lower, upper] = floors.map(|map| format!("{{ map = '{map}' }}"));
        let legend = format!("legend = {{ {legend}, A = {{ portal = 'p' }} }}");
        four_way(&format!("floors = [{lower}, {upper}]\n{legend}")).run("solve --format value").err
    };
    for (floors, cause) in [
        (["S.u.A", "d.G.A"], "at [0, 0, 2] leads down from the lowest floor"),
        (["S.udA", "d.G.A"], "at [1, 0, 0] leads up from the highest floor"),
        (["Sdu.A", "uGd.A"], "lie right below the next floor's stairs up"),
    ] {
        assert_eq!(warnings(floors, "u = 'up', d = 'down'"), "");
        let swapped = warnings(floors, "u = 'down', d = 'up'");
        assert!(swapped.lines().any(|line| line.contains("[swapped_stairs]") && line.contains(cause)), "{swapped}");
        assert!(swapped.contains(r#"swap "up" and "down""#), "{swapped}");
    }
}
