//! Levels under a project, as modes, sweeps and edits change them.

use std::fs;
use std::sync::Arc;

use super::sweep::Sweep;
use super::{Draft, LevelDefinition, LevelFile, Variation};
use crate::level::Puzzle;
use crate::load::project::Project;
use crate::result::row::Row;

/// `table` is `things.csv`, for a `project` that names it.
fn level(project: &str, table: &str, text: &str) -> LevelDefinition {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("calibra.toml");
    fs::write(&path, project).unwrap();
    fs::write(folder.path().join("things.csv"), table).unwrap();
    let project = Arc::new(Project::read(&path).unwrap());
    let draft = Arc::new(Draft { built: Vec::new(), text: text.to_owned() });
    LevelFile::in_memory("a.toml".to_owned(), draft, project).levels().unwrap().remove(0)
}

#[test]
fn an_enemy_of_the_project_drops_its_key_whatever_damage_is_set() {
    let guard = "{ damage = 3, drops = 'red' }";
    for (project, sweep) in [
        (format!("things.guard = {guard}\nlegend.g = 'guard'"), "things.guard.damage=5"),
        (format!("legend.g = {guard}"), "legend.g.damage=5"),
    ] {
        let level = level(&project, "", "kind = 'dungeon'\nmoves = 'four-way'\nmap = 'SgG'");
        let sweep: Sweep = sweep.parse().unwrap();
        let mut loaded = level.load_outline(&Variation { settings: vec![sweep.setting(0)], ..Variation::default() });
        let Puzzle::Dungeon(dungeon) = loaded.levels.remove(0).1.unwrap().puzzle else { panic!("not a dungeon") };
        assert_eq!(dungeon.map.features[0].drops, [("red".to_owned(), 1)], "{project}");
    }
}

#[test]
fn a_grant_in_a_long_list_is_the_item_at_the_rank() {
    let text = "kind = 'energy'\nrank = 3\nheroes.wizard.hp = [8, 14, 20, 26, 32, 38, 44, 50]";
    let row = Row { hero: Some("wizard".to_owned()), is_granted_by_hero: true, ..Row::default() };
    assert_eq!(&text[level("", "", text).own_grant(&row).unwrap().span.unwrap()], "20");
}

#[test]
fn times_can_be_set_for_groups_and_draws() {
    let level = level("", "", "kind = 'energy'\nencounters = [{ fight = ['rat', 'rat'] }, { one_of = [-1, -2] }]");
    for key in ["encounters.0.times", "encounters.1.times"] {
        assert!(level.accepts(&key.parse().unwrap()), "{key}");
    }
}

#[test]
fn a_mode_that_sets_one_stat_keeps_the_fight() {
    let project = "combat = {}\nheroes.knight = { damage = 4 }\nthings.ogre = { hp = 9, damage = 2 }";
    let text = "kind = 'energy'\nlives = 1\nencounters = ['ogre']\nmodes.hard = { 'things.ogre.damage' = 3 }";
    assert!(level(project, "", text).outline_in(Some("hard")).depends_on_heroes());
}

#[test]
fn a_row_whose_hp_is_zero_in_any_spelling_does_not_fight() {
    let table = "name,hp,damage\ntrap,0.0,3\npit,0,3\nrat,4.0,1\n";
    let project = level("things_file = 'things.csv'", table, "kind = 'energy'").project;
    assert_eq!(["trap", "pit", "rat"].map(|name| project.things[name].has_hp), [false, false, true]);
}

#[test]
fn a_grant_or_a_raised_cap_can_be_set_before_it_is_written() {
    let level = level("", "", "kind = 'grid'\ncomponent = [{ name = 'depot', produces.ore = 1 }]");
    for key in ["component.depot.grants.ore", "component.depot.raises_cap.ore"] {
        assert!(level.accepts(&key.parse().unwrap()), "{key}");
    }
}
