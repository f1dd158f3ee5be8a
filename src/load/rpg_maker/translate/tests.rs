//! The novice's results against the real engines'. Each `expected.csv` was measured by running the engine's own code.

use std::fs;
use std::path::{Path, PathBuf};

use super::script::translated;
use crate::battle::level::Battle;
use crate::battle::run::{Ending, Novice, Runner};
use crate::level::Puzzle;
use crate::load::Listing;
use crate::load::level::Variation;
use crate::support::budget::Budget;

fn case(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").join(name)
}

/// The novice's win chance, and the rounds on average.
fn play(battle: &Battle, runs: u32) -> (f64, f64) {
    let mut runner = Runner::new(battle, (), &Budget::unlimited());
    let mut wins = 0.0;
    let mut rounds = 0.0;
    for seed in 0..runs {
        let run = runner.run(&mut Novice, seed.into()).unwrap();
        wins += f64::from(run.ending == Ending::Won);
        rounds += run.rounds as f64;
    }
    (wins / f64::from(runs), rounds / f64::from(runs))
}

/// Holds the levels of a project to the chances in `expected`, give or take `slack`, and to its rounds within 3%.
fn compare(project: &Path, expected: &Path, runs: u32, slack: f64) {
    let mut listing = Listing::default();
    listing.add(&[project.to_owned()], None).unwrap();
    let levels: Vec<_> = listing.files.iter().flat_map(|file| file.levels().unwrap()).collect();
    let mut misses = Vec::new();
    for row in csv::Reader::from_path(expected).unwrap().into_deserialize() {
        let (name, chance, rounds): (String, f64, f64) = row.unwrap();
        let level = levels.iter().find(|level| level.name() == name).unwrap();
        let (_, level) = level.load_outline(&Variation::default()).levels.remove(0);
        let Puzzle::Battle(battle) = level.unwrap().puzzle else { panic!("{name} is no battle") };
        let (own_chance, own_rounds) = play(&battle, runs);
        if (own_chance - chance).abs() > slack || (own_rounds / rounds - 1.0).abs() > 0.03 {
            misses.push(format!("{name}: {own_chance} in {own_rounds} rounds, against {chance} in {rounds}"));
        }
    }
    assert!(misses.is_empty(), "{misses:#?}");
}

#[test]
fn lantern_plays_as_in_the_engine() {
    compare(&case("lantern"), &case("lantern/expected.csv"), 40_000, 0.015);
}

/// With so few runs the slack is four standard errors.
fn compare_stress(project: &Path, expected: &str) {
    compare(project, &case("stress").join(expected), 2_500, 0.045);
}

#[test]
fn each_rule_plays_as_in_mv() {
    compare_stress(&case("stress"), "expected-mv.csv");
}

#[test]
fn each_rule_plays_as_in_mz() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("data")).unwrap();
    let data = fs::read_dir(case("stress/data")).unwrap().map(|file| Path::new("data").join(file.unwrap().file_name()));
    for file in data.chain(["calibra.toml".into(), "levels.toml".into()]) {
        let text = fs::read_to_string(case("stress").join(&file)).unwrap();
        fs::write(folder.path().join(file), text.replace("{\"gameTitle\"", "{\"battleSystem\":0,\"gameTitle\""))
            .unwrap();
    }
    compare_stress(folder.path(), "expected-mz.csv");
}

#[test]
fn scripts_that_are_more_than_arithmetic_are_not_read() {
    let scripts = [
        "v[3] * 2",
        "b.addState(4); a.atk",
        "a.atk ^ 2",
        "if (b.hp < 9) { b.addState(4); 1 } else { 2 }",
        "if (b.hp < 9) { 1 } 2",
        "if (b.hp < 9) if (a.hp < 9) 1; else 2",
        "if (b.hp < 9) { 1 } else { 2",
        "{ 1 } { 2 }",
        "a.atck * 4",
        "$gameParty.gold()",
        "a.atk *",
        "d6",
    ];
    for script in scripts {
        assert_eq!(translated(script, false), None, "{script}");
    }
    assert_eq!(translated(" b.mhp - a.def;", false).unwrap(), "max(b.max_hp - round(a.def), 0)");
}
