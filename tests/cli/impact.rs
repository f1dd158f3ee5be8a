//! `impact`, against levels from which each part was taken out of the file.

use serde_json::Value;

use crate::project::{NORTH_POLE, Project, column};

fn impacts(project: &Project, arguments: &str) -> Vec<Value> {
    serde_json::from_str(&project.run(&format!("impact --format json {arguments}")).exits(0).out).unwrap()
}

fn columns<const N: usize>(rows: &[Value], keys: [&str; N]) -> [String; N] {
    keys.map(|key| column(rows, key))
}

#[test]
fn things_are_ranked_by_what_they_change() {
    let things = "things = { ogre.damage = 9, rat.damage = 2, herb.heal = 1, tea.heal = 5, ghost.damage = 1 }";
    let project =
        Project::level(&format!("kind = 'energy'\nlives = 1\nencounters = ['tea', 'rat', 'herb', 'ogre']\n{things}"));
    let found = columns(&impacts(&project, ""), ["without", "required", "change", "verdict"]);
    assert_eq!(found, ["ogre herb rat tea", "3 12 10 11", "-8 1 -1 0", "matters matters matters no_effect"]);
    project
        .run("impact --format csv")
        .exits(0)
        .prints(&[",soft_lock,without,verdict,change,margin,rounds\n", ",ogre,matters,-8,,\n"]);
    project.run("impact").exits(0).prints(&["a needs 11 energy.", "no effect"]);
}

#[test]
fn a_fighter_leaves_its_group_and_the_level_keeps_its_heroes_and_confidence() {
    let level = |encounters: &str| {
        format!(
            "kind = 'energy'\nlives = 1\nconfidence = 0.99\nencounters = [{encounters}, -50]\ncombat = {{}}\n\
             heroes = {{ elf.damage = 2, orc.damage = 'd4' }}\nthings = {{ imp = {{ hp = 5, damage = 'd4' }}, bat = {{ hp = 3, damage = 1 }} }}"
        )
    };
    let required = |encounters| column(&Project::level(&level(encounters)).rows("--hero orc"), "required");
    let project = Project::level(
        &level("{ fight = ['imp', 'bat', 'imp'] }, { one_of = ['bat', 1] }").replace("confidence = 0.99\n", ""),
    );
    let expected = format!("{} {}", required("'bat', { one_of = ['bat', 1] }"), required("{ fight = ['imp', 'imp'] }"));
    assert_eq!(columns(&impacts(&project, "--hero orc"), ["without", "required"]), ["imp bat", &expected]);

    let project = Project::level(&level("'imp'").replace("confidence = 0.99\n", ""));
    assert_eq!(columns(&impacts(&project, ""), ["hero", "confidence", "required"]), ["elf orc", "0.99 0.99", "51 51"]);
}

#[test]
fn a_dungeons_entries_become_floor_and_its_walls_stay() {
    let legend = "legend = { k.key = 'red', D.door = 'red', g = 'goblin', h = 'goblin', x = -1, p = 4, W = 'wall' }";
    let map = "map = \"\"\"\nSkgDhG\nxWWWWW\np#####\n\"\"\"\nthings.goblin.damage = 2";
    let project =
        Project::level(&format!("kind = 'dungeon'\nmoves = 'four-way'\n{legend}\n{map}\nmodes.calm.legend.x = 0"));
    let found = columns(&impacts(&project, ""), ["without", "required", "verdict"]);
    assert_eq!(found, ["k p goblin x D", "null 5 1 1 2", "essential matters matters matters no_effect"]);
    assert!(!column(&impacts(&project, "--mode calm"), "without").contains('x'));
}

#[test]
fn an_editors_objects_are_left_out_too() {
    let rows = impacts(&Project::campaign(), "--level tower");
    let verdict = |name: &str| &rows.iter().find(|row| row["without"] == name).unwrap()["verdict"];
    assert_eq!([verdict("Item:BrassKey"), verdict("Knight")], ["essential", "matters"]);
}

#[test]
fn a_component_neither_runs_nor_is_bought() {
    let idle = "\n[[component]]\nname = 'statue'\ncost = { electricity = 1 }\n";
    let project = Project::level(&format!("{NORTH_POLE}{idle}"));
    let rows = impacts(&project, "--horizon 12,20");
    assert_eq!(columns(&rows[..1], ["verdict", "available", "horizon"]), ["essential", "0", "20"]);
    assert_eq!(columns(&rows[rows.len() - 1..], ["without", "verdict"]), ["statue", "no_effect"]);
    assert!(column(&impacts(&project, "--horizon 400 --time-limit 0"), "verdict").ends_with("unproven"));
}

#[test]
fn a_broken_level_is_an_error_and_the_others_are_still_weighed() {
    let project = Project::level("kind = 'energy'\nlives = 1\nencounters = ['=a']\nthings.'=a'.damage = 1");
    project.write("levels/b.toml", "kind = 'energy'\nlives = 1\nencounters = ['nobody']");
    project.write("levels/c.toml", "kind = ");
    project.run("impact --format csv").complains(&["nobody", "c.toml"]).prints(&[",'=a,matters,-1,,\n"]);
}
