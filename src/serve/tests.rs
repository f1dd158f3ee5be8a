//! The page must show what saving would give, and solve every level that a value can move.

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::board::{Board, Focus, Lane};
use super::draft::Draft;
use super::version::{Value, Version};
use crate::load::level::{LevelDefinition, Scope};
use crate::load::watched::Watched;
use crate::support::cache::fingerprint;

fn copy(from: &Path, to: &Path) {
    let Ok(entries) = fs::read_dir(from) else {
        fs::copy(from, to).unwrap();
        return;
    };
    fs::create_dir_all(to).unwrap();
    for entry in entries.map(Result::unwrap) {
        copy(&entry.path(), &to.join(entry.file_name()));
    }
}

fn campaign() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for name in ["calibra.toml", "levels"] {
        copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join(name), &folder.path().join(name));
    }
    folder
}

fn read(folder: &Path) -> Arc<Version> {
    Arc::new(Version::read(0, Watched::list(&[folder.join("levels")], None), 1))
}

fn find(version: &Version, level: &str, key: &str) -> (usize, Arc<Value>) {
    let level = version.levels.iter().position(|it| it.name == level).unwrap();
    (level, version.values_of(level).iter().find(|it| it.name.key.to_string() == key).unwrap().clone())
}

/// All that a level gives its solver and its check, in every mode and for every hero.
fn contents(level: &LevelDefinition) -> Vec<String> {
    let scope = Scope::all_modes();
    let variations = scope.variations(level);
    let loaded = (0..variations.count()).flat_map(|index| level.load_outline(&variations.get(index)).levels);
    let summary = |level: crate::level::Level| format!("{:?}", (fingerprint(&level.puzzle), level.grant, level.expect));
    loaded.map(|(_, level)| level.map_or_else(|error| error.message().to_owned(), summary)).collect()
}

fn saved_contents(version: &Version) -> Vec<Vec<String>> {
    version.levels.iter().map(|level| contents(level.definition.as_ref().unwrap())).collect()
}

#[test]
fn a_step_of_any_slider_shows_what_saving_gives_and_moves_only_its_readers() {
    let folder = campaign();
    let version = read(folder.path());
    let before = saved_contents(&version);
    let mut tried = std::collections::HashSet::new();
    let mut moving = 0;
    for level in 0..version.levels.len() {
        for value in version.values_of(level).iter().filter(|value| tried.insert(value.name.id())) {
            let Some(scale) = value.scale(&value.saved()) else { continue };
            let draft = Draft::empty(version.clone()).with(level, value, &scale.spell(scale.position + scale.step));
            if draft.changes[0].problem.is_some() {
                continue;
            }
            draft.write().unwrap();
            let written = read(folder.path());
            let others = if value.name.is_shared() { 0..version.levels.len() } else { level..level + 1 };
            for index in others {
                let after = contents(written.levels[index].definition.as_ref().unwrap());
                let is_reached = draft.fingerprint_of(index).is_some();
                let shown = if is_reached { contents(&draft.level(index).unwrap()) } else { before[index].clone() };
                assert_eq!(shown, after, "{} in {}", value.name.key, version.levels[index].name);
                moving += usize::from(after != before[index]);
            }
            fs::write(&value.slot.source.path, &*value.slot.source.text).unwrap();
        }
    }
    assert!(moving > 200, "only {moving} levels moved");
}

#[test]
fn no_value_is_a_name_or_a_path() {
    let folder = campaign();
    fs::write(folder.path().join("levels/1+1.csv"), "-1,-2\n").unwrap();
    fs::write(
        folder.path().join("levels/sum.toml"),
        "kind = 'dungeon'\nname = '7'\nhealth = 9\nmap_file = '1+1.csv'\n",
    )
    .unwrap();
    let version = read(folder.path());
    let (level, health) = find(&version, "7", "health");
    let own: Vec<_> = version.values_of(level).iter().filter(|value| !value.name.is_shared()).collect();
    assert_eq!(own.len(), 1);
    for typed in ["{ map_file = 'x' }", "[1]", "true", "", "\"9\"\nmap_file = 'x'"] {
        let draft = Draft::empty(version.clone()).with(level, &health, typed);
        assert!(draft.changes[0].problem.is_some() && draft.write().is_err(), "{typed}");
    }
}

#[test]
fn of_two_values_that_conflict_the_later_is_refused_until_the_earlier_is_undone() {
    let folder = campaign();
    let version = read(folder.path());
    let (level, from) = find(&version, "goblin road", "expect.win_chance.0");
    let (_, to) = find(&version, "goblin road", "expect.win_chance.1");
    let draft = Draft::empty(version).with(level, &from, "0.9").with(level, &to, "0.85");
    assert_eq!(draft.changes.iter().map(|it| it.problem.is_some()).collect::<Vec<_>>(), [false, true]);
    assert!(draft.without(&from.name.id()).changes[0].problem.is_none());
}

#[test]
fn a_move_cancels_the_work_on_the_last_move_and_no_other() {
    let folder = campaign();
    let version = read(folder.path());
    let (level, goblin) = find(&version, "goblin road", "things.goblin.damage");
    let mut board = Board::new(Draft::empty(version.clone()).with(level, &goblin, "d10"));
    board.look("tab", Focus { level: version.levels[level].id.clone(), result: 0 });
    let started: Vec<_> = std::iter::from_fn(|| board.start_next(2)).collect();
    assert!(started.iter().map(|(_, lane, _)| *lane).eq([Lane::Watched, Lane::Watched, Lane::Reached, Lane::Reached]));
    assert!(started.iter().all(|(task, ..)| goblin.readers.contains(&task.level)));

    board.set_draft(board.draft.with(level, &goblin, "d12"));
    for (task, _, cancel) in &started {
        assert_eq!(cancel.is_cancelled(), task.stamp.changes.is_some());
        board.finish_solving(*task, cancel, None, Duration::ZERO);
    }
    assert!(board.before_changes(level).is_some() && board.current(level).is_none());
}

/// Two parties, a mapped column, a trap that does not fight yet, and levels without names.
fn small_project() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let energy = "kind = 'energy'\nlives = 1\nenergy = 10\n";
    let project = "things_file = 'things.csv'\nthings_columns = { power = 'ATK' }\nheroes_file = 'heroes.csv'\n\
                   parties = { first = ['knight'], second = ['mage'] }\ncombat.damage = 'a.power'\n";
    fs::create_dir(folder.path().join("levels")).unwrap();
    for (name, text) in [
        ("calibra.toml", project.to_owned()),
        ("things.csv", "name,hp,ATK,damage\nrat,6,2,\ntrap,0,3,1\n".to_owned()),
        ("heroes.csv", "name,hp,power,atk\nknight,20,4,4\nmage,12,5,5\n".to_owned()),
        ("levels/by-key.toml", format!("{energy}encounters = ['rat']\nexpect.win_chance = [0.5, 1]")),
        ("levels/by-header.toml", format!("{energy}encounters = ['rat']\ncombat.damage = 'max(a.atk, 1)'")),
        ("levels/pit.toml", format!("{energy}encounters = ['trap']")),
        ("levels/brawl.toml", "kind = 'battle'\nencounters = ['rat']".to_owned()),
        ("levels/many.toml", format!("[[level]]\n{energy}encounters = [-2]\n")),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

fn with(draft: &Draft, level: &str, key: &str, typed: &str) -> Draft {
    let (level, value) = find(&draft.version, level, key);
    draft.with(level, &value, typed)
}

#[test]
fn a_level_that_a_change_makes_read_more_follows_those_values_too() {
    let folder = small_project();
    let version = read(folder.path());
    let (pit, _) = find(&version, "pit", "energy");
    let fights = with(&Draft::empty(version), "pit", "things.trap.hp", "20");
    let stronger = with(&fights, "by-key", "heroes.knight.power", "20");
    assert_ne!(contents(&fights.level(pit).unwrap()), contents(&stronger.level(pit).unwrap()));
    assert_ne!(fights.fingerprint_of(pit), stronger.fingerprint_of(pit));
}

#[test]
fn a_cell_is_one_value_by_whichever_key_a_level_reads_it() {
    let folder = small_project();
    let version = read(folder.path());
    let (_, power) = find(&version, "by-header", "things.rat.power");
    let readers: Vec<&str> = power.readers.iter().map(|&level| &*version.levels[level].name).collect();
    assert_eq!(readers, ["brawl", "by-header", "by-key"]);
}

#[test]
fn a_value_is_checked_for_every_party_and_may_be_any_formula() {
    let folder = small_project();
    let saved = Draft::empty(read(folder.path()));
    assert!(with(&saved, "brawl", "heroes.mage.hp", "-4").changes[0].problem.is_some());
    assert_eq!(with(&saved, "by-key", "combat.damage", "a.power - b.power").changes[0].problem, None);
    assert_eq!(with(&saved, "by-header", "combat.damage", "a.atk-1").changes[0].problem, None);
    let scale = find(&saved.version, "by-key", "expect.win_chance.1").1.scale("1").unwrap();
    assert_eq!([scale.step, scale.high].map(|position| scale.spell(position)), ["0.01", "1"]);
}

#[test]
fn a_value_whose_position_may_be_another_levels_is_listed_anew() {
    let folder = small_project();
    let draft = with(&Draft::empty(read(folder.path())), "many#1", "energy", "11");
    let path = folder.path().join("levels/many.toml");
    let text = fs::read_to_string(&path).unwrap();
    fs::write(&path, format!("# A note.\n{text}")).unwrap();
    assert_eq!(draft.carried_to(read(folder.path())).list_id(), draft.list_id());
    fs::write(&path, text.replace("-2", "-3") + &text).unwrap();
    assert_ne!(draft.carried_to(read(folder.path())).list_id(), draft.list_id());
}

#[test]
fn a_file_and_its_levels_stand_in_for_each_other_while_it_is_broken() {
    let folder = small_project();
    let mended = read(folder.path());
    fs::write(folder.path().join("levels/many.toml"), "[[level").unwrap();
    let broken = read(folder.path());
    let (index, _) = find(&mended, "many#1", "energy");
    assert_eq!(broken.index_of(&mended.levels[index].id), Some(index));
    assert_eq!(mended.index_of(&broken.levels[index].id), Some(index));
}
