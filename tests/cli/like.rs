//! Things that are `like` other things.

use crate::project::Project;

/// The hero strikes first, for 5. So an orc strikes once for each 5 hit points after its first 5.
const PROJECT: &str = "things_file = 't.csv'\nheroes.knight.damage = 5\nconfidence = 1\ncombat.strikes = 1\n";
const TABLE: &str = "name,hp,damage,heal\norc,10,3,\ntrap,,2,\ntea,,,3\n";

fn level(encounter: &str, keys: &str) -> String {
    format!("kind = 'energy'\nlives = 1\nencounters = ['{encounter}']\n{keys}")
}

fn game(shared: &str, encounter: &str, own: &str) -> Project {
    let project = format!("{PROJECT}{shared}");
    Project::new(&[("calibra.toml", &project), ("t.csv", TABLE), ("levels/a.toml", &level(encounter, own))])
}

#[test]
fn a_thing_takes_the_keys_that_it_lacks_in_a_project_or_a_level() {
    for (things, encounter, energy) in [
        ("", "orc", "4"),
        ("things.orc = { like = 'orc', hp = 20 }", "orc", "10"),
        ("things.chief = { like = 'orc', damage = 7 }", "chief", "8"),
        ("things.king = { like = 'orc', damage = 7 }\nthings.orc = { like = 'orc', hp = 20 }", "king", "22"),
        ("things.pit = { like = 'trap' }", "pit", "3"),
        ("things.pit = { like = 'trap', damage = 6 }\nthings.maw = { like = 'pit', hp = 15 }", "maw", "13"),
        ("things.pit = { damage = 6 }\nthings.maw = { like = 'pit', hp = 15 }", "maw", "13"),
    ] {
        for project in [game(things, encounter, ""), game("", encounter, things)] {
            assert_eq!(project.values(""), energy, "{things}");
            assert_eq!(project.run("solve").err, "", "{things}");
        }
    }
}

#[test]
fn without_combat_a_row_with_hit_points_still_does_its_damage() {
    let project = game("", "chief", "things.chief = { like = 'orc', damage = 7 }");
    project.write("calibra.toml", "things_file = 't.csv'");
    assert_eq!(project.values(""), "8");
}

#[test]
fn a_stat_may_still_be_called_like() {
    let own = "things.imp = { hp = 10, like = '2d4' }\nheroes.knight.like = 5\ncombat.damage = 'a.like'";
    assert_eq!(game("", "imp", own).values(""), "9");
    assert_eq!(game(own, "imp", "").values("--set things.imp.hp=15"), "17");
}

#[test]
fn in_a_battle_it_takes_the_actions_too() {
    let shared = "heroes.knight.hp = 9\nactions.maul.damage = 'd12'\nthings.orc = { like = 'orc', actions = ['maul'] }";
    let project = game(shared, "orc", "");
    project.write("levels/a.toml", "kind = 'battle'\nencounters = ['twin']\nthings.twin = { like = 'orc' }");
    let chance = project.rows("")[0]["win_chance"].as_f64().unwrap();
    assert!((chance - 8.0 / 12.0).abs() < 1e-9, "{chance}");
}

#[test]
fn mistakes_are_named() {
    for (things, words) in [
        ("things.x = { like = 'ork', hp = 3 }", "did you mean `orc`?"),
        ("things.x = { like = 100, damage = 1 }", "the name in \"quotes\""),
        ("things.x = { like = 'x' }", "no other thing called `x`"),
        ("things.x = { like = 'y' }\nthings.y = { like = 'x' }", "leads back"),
        ("things.x = { like = 'tea', damage = 1 }", "would have both"),
        ("things.x = { like = 'orc', damge = 1 }", "did you mean `damage`?"),
    ] {
        game("", "x", things).run("solve").complains(&["a.toml:", words]);
    }
}

#[test]
fn sweeps_and_changes_reach_a_thing_through_the_one_that_it_is_like() {
    let own = game("", "chief", "things.chief = { like = 'orc', hp = 20 }\nthings.pit = { like = 'trap' }");
    assert_eq!(own.values("--set things.orc.damage=1,2"), "4 7");
    assert_eq!(own.values("--set things.chief.damage=4"), "13");
    assert_eq!(game("", "pit", "things.pit = { like = 'trap' }").values("--set things.pit.damage=4"), "5");

    let project = game("things.chief = { like = 'orc', hp = 20 }", "chief", "energy = 7");
    project.commit();
    project.run("tune --vary things.orc.hp=1..3").complains(&["none of these levels reads"]);
    project.run("tune --vary things.chief.damage=1..3").complains(&["not written anywhere"]);
    project.run("tune --vary things.orc.damage=1..3 --write").exits(0);
    assert_eq!(project.read("t.csv"), TABLE.replace("orc,10,3", "orc,10,2"));
    let run = project.run("diff HEAD");
    run.prints(&["things.orc.damage", "10 → 7"]);
    assert!(!run.out.contains("things.chief"), "{}", run.out);
}
