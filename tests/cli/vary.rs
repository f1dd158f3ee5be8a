//! `tune --vary`.

use std::collections::BTreeSet;

use calibra::Campaign;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::project::{Project, utf16, windows_1252};

/// A level that needs 1 more than the goblin's damage, and wants that to be within `range`.
fn duel(range: &str) -> String {
    format!("kind = 'energy'\nlives = 1\nencounters = ['goblin']\nexpect.required = {range}\n")
}

fn with_table(name: &str, table: impl AsRef<[u8]>) -> Project {
    let project = Project::new(&[
        ("calibra.toml", &format!("things_file = '{name}'")),
        ("levels/cave.toml", &duel("[4, 20]")),
        ("levels/pit.toml", &duel("[1, 7]")),
    ]);
    project.write(name, table);
    project
}

#[test]
fn it_names_the_safe_values_and_the_level_at_each_end_whichever_path_is_given() {
    let project = with_table("t.csv", "name,damage\ngoblin,9\n");
    let said = ["9 → 6", "t.csv:2", "for 2 levels", "These pass: 3..6.", "2 fails cave: required is 3", "7 fails pit"];
    project.run("tune levels/cave.toml --vary things.goblin.damage=1..12").exits(0).prints(&said);
    assert_eq!(project.read("t.csv"), "name,damage\ngoblin,9\n");
    project.run("tune --vary things.goblin.damage=1..12 --write").exits(0);
    project.run("check").exits(0);
    project.run("tune --vary things.goblin.damage=d4,6,d6").exits(0).prints(&["stays 6"]);
}

#[test]
fn where_levels_disagree_nothing_is_written() {
    let project = with_table("t.csv", "name,damage\ngoblin,9\n");
    project.write("levels/cave.toml", duel("[9, 20]"));
    let said = ["No combination passes", "stays 9", "pit passes with 1..6", "cave passes with 8..12"];
    project.run("tune --vary things.goblin.damage=1..12 --write").exits(1).prints(&said);
    project.run("tune --vary things.goblin.damage=1..8 --write").exits(1);
    assert_eq!(project.read("t.csv"), "name,damage\ngoblin,9\n");
}

#[test]
fn a_write_changes_only_its_value() {
    for (name, table, values, written) in [
        (
            "t.csv",
            "sep=;\r\nThe foes\r\n\r\nName;Note;Damage\r\nrat;\"a;\"\"b\"\"\r\nc\";9\r\ngoblin;\"é;\r\n\"; @ \r\n",
            "6",
            "6",
        ),
        ("t.csv", "damage,name\n9,rat\n\"@\",goblin", "d4+2", "d4+2"),
        ("t.tsv", "name\tdamage\rrat\t9\rgoblin\t@\r", "'d6'", "d6"),
        (
            "t.json",
            "{\"foes\": [null, {\"name\": \"rat\", \"damage\": 9},\n {\"name\":\"goblin\", \"damage\" : @ }]}",
            "d6",
            "\"d6\"",
        ),
        ("t.json", "{\"rat\": {\"damage\": 9}, \"goblin\": {\"damage\": \"@\"}}", "6", "6"),
        ("t.toml", "[[foe]]\nname = 'rat'\ndamage = 9\n[[foe]]\nname = 'goblin'\ndamage = '@'  # 9\n", "d6", "d6"),
        ("t.toml", "rat.damage = 9\ngoblin.damage = @\n", "6", "6"),
    ] {
        for encode in [|text: &str| text.as_bytes().to_vec(), utf16, windows_1252] {
            let project = with_table(name, encode(&table.replace('@', "9")));
            project.run(&format!("tune --vary \"things.goblin.damage={values}\" --write")).exits(0);
            assert_eq!(std::fs::read(project.path(name)).unwrap(), encode(&table.replace('@', written)), "{table}");
        }
    }
}

#[test]
fn mapped_columns_short_rows_lists_and_modes_are_places_too() {
    let project = with_table("t.csv", "name,heal,dmg\ngoblin\n");
    project.write("calibra.toml", "things_file = 't.csv'\nthings_columns.damage = 'dmg'");
    project.run("tune --vary things.goblin.damage=5 --vary things.goblin.heal=0 --write").exits(0);
    assert_eq!(project.read("t.csv"), "name,heal,dmg\ngoblin,0,5\n");

    let level =
        "kind = 'energy'\nlives = 1\nenergy = 9\nencounters = [0,0,0,0,0,0,0,  @ ,0]\n[modes.easy]\nenergy = %\n";
    let project = Project::level(&level.replace('@', "-20").replace('%', "9"));
    project.run("tune --vary encounters.7=-12..-1 --vary modes.easy.energy=7,8 --write").exits(0);
    assert_eq!(project.read("levels/a.toml"), level.replace('@', "-8").replace('%', "8"));
}

#[test]
fn a_rank_is_read_only_by_the_levels_of_that_rank() {
    let level = |rank| format!("kind = 'energy'\nlives = 1\nrank = {rank}\nencounters = [-6]\n");
    let files =
        [("calibra.toml", "heroes.elf.hp = [1, 2]"), ("levels/a.toml", &level(1)), ("levels/b.toml", &level(2))];
    let project = Project::new(&files);
    project.run("tune --vary heroes.elf.hp.1=1..9 --write").exits(0).prints(&["for 1 level"]);
    assert_eq!(project.read("calibra.toml"), "heroes.elf.hp = [1, 7]");
}

#[test]
fn a_denied_lint_fails_a_value() {
    let project = Project::level(include_str!("../cases/whole-dungeons/wrong-door.toml"));
    project.edit("levels/a.toml", "health = 5", "health = 5\nstart_keys.small = 0\nlints.soft_lock = 'deny'");
    project.run("tune --vary start_keys.small=0..2").exits(0).prints(&["0 → 1", "a player can get stuck"]);
    let unchecked = Project::level("kind = 'energy'\nlives = 1\nencounters = [-4]\nlints.unchecked = 'deny'");
    unchecked.run("tune --vary lives=1..2").exits(1).prints(&["No combination passes", "no grant"]);
}

#[test]
fn a_file_that_has_changed_stops_every_write() {
    let project = with_table("t.csv", "name,damage\ngoblin,9\n");
    let balance =
        Campaign::load(project.path("calibra.toml")).unwrap().vary(["things.goblin.damage=5", "lives=2"]).unwrap();
    project.write("t.csv", "name,damage\ngoblin,8\n");
    assert!(balance.write().unwrap_err().message().contains("changed since it was read"));
    assert_eq!(project.read("levels/cave.toml"), duel("[4, 20]"));
}

#[test]
fn what_has_no_place_is_refused() {
    let project = with_table("t.csv", "name,damage\ngoblin,9\nrat,1\n");
    for (key, said) in [
        ("things.gobin.damage=1", "`things.goblin.damage`"),
        ("things.rat.damage=1", "none of these levels reads"),
        ("energy=1..3", "not written anywhere"),
        ("expect=1", "a whole table"),
        ("encounters=[] --vary encounters.0=1", "in the same place"),
        ("lives=1 --mode hard", "cannot be used with"),
    ] {
        project.run(&format!("tune --vary {key}")).complains(&[said]);
    }
    project.write("levels/z.toml", "kind = ");
    project.run("tune levels/pit.toml --vary things.goblin.damage=5").complains(&["z.toml"]);
}

/// Its kind, whether it meets the imp, the middle and the width of what it may require, and its own number today.
type Level = (u8, bool, i64, i64, i64);

/// The imp's `mood` hurts least at 4, so it acts both ways.
fn write_project(project: &Project, levels: &[Level], in_table: bool, [mood, hard]: [i64; 2], own: &[i64]) {
    let imp =
        if in_table { "things_file = 't.csv'".to_owned() } else { format!("things.imp = {{ hp = 3, mood = {mood} }}") };
    let rules = "combat.damage = '(a.mood - 4) * (a.mood - 4) + 1'\nheroes = { elf.mood = 4, orc.mood = 5 }";
    project.write("calibra.toml", format!("{imp}\n{rules}\nmodes.hard.damage = {hard}\n"));
    project.write("t.csv", format!("name,hp,mood\nimp,3,{mood}\n"));
    for (index, (&(kind, meets, middle, width, _), own)) in levels.iter().zip(own).enumerate() {
        let foe = if meets { "'imp'" } else { "-2" };
        let rules = match kind {
            0 => format!("kind = 'energy'\nlives = 1\nencounters = [{foe}, 'trap']"),
            _ => format!("kind = 'dungeon'\nmap = [[0, {foe}, 'trap']]"),
        };
        let (low, high) = ((middle - width).max(0), middle + width);
        let held = format!("expect.required = [{low}, {high}]\nmodes.hard.expect.required = [{low}, {}]", high + 3);
        project.write(&format!("levels/{index}.toml"), format!("{rules}\nthings.trap.damage = {own}\n{held}\n"));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(40) })]

    #[test]
    fn it_agrees_with_checking_every_combination(
        levels in prop::collection::vec((0..2_u8, prop::bool::weighted(0.7), 5..12_i64, 2..7_i64, 1..5_i64), 1..4),
        in_table: bool,
        today in 1..8_i64,
        moods in Just(vec![1_i64, 2, 3, 4, 5, 6]).prop_shuffle(),
    ) {
        prop_assume!(levels.iter().any(|level| level.1));
        let project = Project::new(&[]);
        let mut lists = vec![moods[..4].to_vec(), vec![150, 100]];
        lists.extend(levels.iter().map(|_| vec![3, 1]));
        let todays: Vec<i64> = [today, 150].into_iter().chain(levels.iter().map(|level| level.4)).collect();
        let campaign = |values: &[i64]| {
            write_project(&project, &levels, in_table, [values[0], values[1]], &values[2..]);
            Campaign::load(project.path("calibra.toml")).unwrap().jobs(1)
        };
        let mut all = vec![Vec::new()];
        for list in &lists {
            all = all.iter().flat_map(|start: &Vec<i64>| list.iter().map(move |&value| [&start[..], &[value]].concat())).collect();
        }
        all.retain(|values| campaign(values).solve().unwrap().check().is_empty());
        let cost = |values: &&Vec<i64>| {
            let distances = values.iter().zip(&todays).map(|(value, today)| (value - today).abs() * 2100 / today);
            (distances.clone().filter(|&distance| distance > 0).count(), distances.sum::<i64>())
        };

        let moods = lists[0].iter().map(i64::to_string).collect::<Vec<_>>().join(",");
        let keys = [format!("things.imp.mood={moods}"), "modes.hard.damage=150,100".into(), "things.trap.damage=3,1".into()];
        let balance = campaign(&todays).vary(keys).unwrap();
        prop_assert_eq!(balance.failures().is_empty(), !all.is_empty());
        for (at, place) in balance.places().enumerate() {
            let passing: BTreeSet<String> = all.iter().map(|values| values[at].to_string()).collect();
            prop_assert_eq!(place.passing.iter().cloned().collect::<BTreeSet<_>>(), passing);
            prop_assert!(place.limits.iter().all(|limit| !limit.failures.is_empty() && !place.passing.contains(&limit.value)));
        }
        if let Some(best) = all.iter().min_by_key(cost) {
            prop_assert_eq!(&balance.places().map(|place| place.chosen.parse().unwrap()).collect::<Vec<i64>>(), best);
            balance.write().unwrap();
            prop_assert_eq!(Campaign::load(project.path("calibra.toml")).unwrap().solve().unwrap().check(), []);
        }
    }
}

#[test]
fn a_sheet_keeps_its_decimal_mark() {
    let rules =
        "things_file = 't.csv'\ncombat.damage = 'a.damage * a.power'\nheroes.elf = { hp = 99, damage = 1, power = 1 }";
    let level = "kind = 'energy'\nlives = 1\nencounters = ['orc']\nexpect.required = [9, 20]";
    for (delimiter, cells, value, written) in [
        (";", "0,5;x", "1.5", "1,5;x"),
        (";", "0;x", "1.5", "1,5;x"),
        (";", "0;0.25", "1.5", "1.5;0.25"),
        (";", "0,5;x", "1.125", "1,1250;x"),
        ("\t", "0\t2,5", "1.5", "1,5\t2,5"),
        ("\t", "0\t2,500", "1.5", "1.5\t2,500"),
        (",", "\"0,5\",x", "1.5", "\"1,5\",x"),
        (",", "0,x", "1.5", "1.5,x"),
    ] {
        let start = "name|hp|damage|power|other\norc|2|8|".replace('|', delimiter);
        let project = Project::new(&[("calibra.toml", rules), ("levels/a.toml", level)]);
        project.write("t.csv", format!("{start}{cells}\n"));
        let line = format!("tune --vary things.orc.power={value} --write");
        project.run(&line).exits(0);
        assert_eq!(project.read("t.csv"), format!("{start}{written}\n"));
        project.run("check").exits(0);
        project.run(&line).exits(0).prints(&["stays"]);
    }
}
