//! Whole dungeons against a brute force of their own, on seeded random levels that are read from files.

mod rules;
mod towers;
mod world;

use std::collections::HashMap;

use calibra::{Campaign, Insight, Report, Row, Status, Witness};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use rules::Games;
use world::{Cap, Kind, Strike, World, maze, world};

/// The most health that the brute force is asked about.
const HIGHEST: i64 = 70;
const NEAR: f64 = 1e-10;

fn seeded(cases: u32) -> ProptestConfig {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |cases| cases.parse().unwrap());
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..ProptestConfig::default()
    }
}

/// Shows the level if a test fails.
struct Shown(String);

impl Drop for Shown {
    fn drop(&mut self) {
        if std::thread::panicking() {
            println!("{}", self.0);
        }
    }
}

fn check(world: &World) {
    let folder = tempfile::tempdir().unwrap();
    let toml = world.write(folder.path());
    let report = Campaign::load(folder.path().join("level.toml")).unwrap().explain().solve().unwrap();
    let row = report.rows().next().unwrap();
    let _shown = Shown(format!("{toml}\n{world:?}\n{row:?}"));
    if row.status == Status::Error {
        let has_no_worst_dice = world.confidence >= 1.0 && world.strike != Strike::Plain;
        return assert!(has_no_worst_dice && row.message.as_ref().unwrap().contains("confidence"));
    }
    check_required(world, row);
    if row.status == Status::Optimal {
        check_chances(world, row);
        check_must_meet(world, &report);
        if world.is_four_way {
            check_soft_lock(world, row);
            check_unreachable(world, row);
        }
    }
}

fn check_required(world: &World, row: &Row) {
    let allowed = 1.0 - world.confidence;
    let is_too_little = |health| Games::new(world, health).risk() > (allowed - NEAR).max(0.0);
    let highest = if let Cap::At(cap) = world.cap { cap } else { HIGHEST };
    match (row.status, row.required) {
        (Status::Optimal, Some(required)) if required <= highest => {
            assert!(Games::new(world, required).risk() <= allowed * (1.0 + NEAR), "it takes more");
            assert!(required == 1 || is_too_little(required - 1), "less is enough");
            let path: Vec<usize> = match row.witness.as_ref().unwrap() {
                Witness::Path(path) => path.iter().map(|address| world.cell(address)).collect(),
                Witness::PathOverFloors(path) => path.iter().map(|address| world.cell(address)).collect(),
                other => panic!("{other:?}"),
            };
            // The best player may leave the path when the dice call for it.
            let risk = Games::new(world, required).risk_on(&path);
            assert!(if allowed > 0.0 { risk < 1.0 - NEAR } else { risk == 0.0 }, "the path loses");
        }
        (Status::Optimal | Status::Impossible, _) => assert!(is_too_little(highest)),
        _ => panic!("there was time enough"),
    }
}

fn check_chances(world: &World, row: &Row) {
    let mut games = Games::new(world, world.health);
    let chance = 1.0 - games.risk();
    let without_dice = f64::from(u8::from(row.required.unwrap() <= world.health));
    assert!((row.win_chance.unwrap_or(without_dice) - chance).abs() < NEAR, "the best player wins {chance}");
    if world.is_four_way {
        let chance = games.novice_chance();
        let margin = row.novice_margin.map_or(NEAR, |margin| 2.0 * margin + NEAR);
        assert!((row.novice_chance.unwrap() - chance).abs() < margin, "the novice wins {chance}");
        let ends = row.insights.iter().find_map(|insight| match insight {
            Insight::Novice { deaths, stuck, .. } => Some(deaths.iter().chain(stuck).map(|end| end.1).sum::<f64>()),
            _ => None,
        });
        assert!((ends.unwrap() + chance - 1.0).abs() < margin);
    }
}

fn check_must_meet(world: &World, report: &Report) {
    let is_bypass = |&(acted, is_in_goal): &(u32, bool)| is_in_goal && acted >> world.wanted & 1 == 0;
    let can_bypass = !world.things.is_empty() && world.unhurt(None, 0).iter().any(is_bypass);
    assert_eq!(report.check().iter().any(|failure| failure.message().contains("without meeting")), can_bypass);
}

fn check_soft_lock(world: &World, row: &Row) {
    let mut known = HashMap::new();
    let mut is_stranded = |acted| !world.can_finish(acted, &mut known);
    let can_strand = world.unhurt(None, 0).into_iter().any(|(acted, is_in_goal)| !is_in_goal && is_stranded(acted));
    let has_door = world.things.iter().any(|thing| matches!(thing.kind, Kind::Door(_)));
    assert_eq!(row.soft_lock.as_deref(), has_door.then_some(if can_strand { "yes" } else { "no" }));
    let doors =
        row.insights.iter().find_map(|it| if let Insight::SoftLock { doors, .. } = it { Some(doors) } else { None });
    assert_eq!(doors.is_some(), can_strand);
    let mut acted = world.after(world.start, 0);
    for (left, door) in doors.into_iter().flat_map(|doors| (0..doors.len()).rev().zip(doors)) {
        let door = world.cell(&door.cell);
        if world.things_in(door).eq(world.things_in(world.start)) {
            continue;
        }
        let choices = |acted| world.choices(Some(world.start), acted).into_iter();
        while let Some(cell) = choices(acted).find(|&cell| cell != world.goal && !world.has_door(cell, acted)) {
            acted = world.after(cell, acted);
        }
        assert!(choices(acted).any(|cell| world.things_in(cell).eq(world.things_in(door))), "a door cannot be opened");
        acted = world.after(door, acted);
        assert_eq!(is_stranded(acted), left == 0, "the last door is the fatal one");
    }
}

fn check_unreachable(world: &World, row: &Row) {
    let reached = world.unhurt(None, 0).into_iter().fold(0, |all, (acted, _)| all | acted);
    let never = world.things.iter().enumerate().filter(|(index, _)| reached >> index & 1 == 0);
    let mut cells: Vec<Vec<usize>> = never.map(|(_, thing)| world.address(thing.cells[0])).collect();
    cells.sort();
    let named =
        row.insights.iter().flat_map(|it| if let Insight::Unreachable { things, .. } = it { &things[..] } else { &[] });
    assert_eq!(named.map(|spot| spot.cell.clone()).collect::<Vec<_>>(), cells);
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn four_way_without_dice(seed: u64) {
        check(&world(seed, true, false));
    }

    #[test]
    fn four_way_with_dice(seed: u64) {
        check(&world(seed, true, true));
    }

    #[test]
    fn right_down_with_dice(seed: u64) {
        check(&world(seed, false, true));
    }

    #[test]
    fn mazes_of_doors(seed: u64) {
        check(&maze(seed));
    }
}

#[test]
fn the_best_players_path_is_found_in_a_position_that_comes_about_in_two_ways() {
    check(&world(8_751_600_394_424_722_927, true, true));
}
