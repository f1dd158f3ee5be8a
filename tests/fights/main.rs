//! Fights against a brute force that plays them round by round, on seeded random formulas and levels.

mod cutoffs;
mod formula;
mod game;
mod hints;
mod language;
mod rules;

use std::fs;

use calibra::{Campaign, Insight, Row, Status};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use game::{Encounter, Game, games};
use rules::{Player, Rules};

fn solve(game: &Game) -> Row {
    solve_in_mode(game.percent, &game.toml())
}

fn solve_in_mode([damage, heal, hp]: [i64; 3], toml: &str) -> Row {
    let folder = tempfile::tempdir().unwrap();
    let project = format!("levels = ['.']\nmodes.hard = {{ damage = {damage}, heal = {heal}, hp = {hp} }}");
    fs::write(folder.path().join("calibra.toml"), project).unwrap();
    fs::write(folder.path().join("game.toml"), toml).unwrap();
    let report = Campaign::load(folder.path()).unwrap().mode("hard").explain().solve().unwrap();
    let row = report.rows().next().unwrap().clone();
    assert_ne!(row.status, Status::Error, "{:?}", row.message);
    row
}

fn seeded(cases: u32) -> ProptestConfig {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |cases| cases.parse().unwrap());
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

fn is_near(found: Option<f64>, plain: f64) -> bool {
    found.is_some_and(|found| (found - plain).abs() < 1e-10)
}

proptest! {
    #![proptest_config(seeded(250))]

    #[test]
    fn chances_and_the_required_energy_agree_with_the_plain_rules(game in games()) {
        let (row, toml) = (solve(&game), game.toml());
        let chance = |energy, player| Rules::new(&game, energy, player).chance();
        if row.status == Status::Impossible {
            prop_assert!(chance(60, Player::Best) < game.confidence + 1e-9, "{toml}");
            prop_assert!(row.message.unwrap().contains("can never hurt"));
            return Ok(());
        }
        prop_assert_eq!(row.status, Status::Optimal, "{:?} in {}", row.message, toml);
        prop_assert!(is_near(row.win_chance, chance(game.energy, Player::Best)), "{row:?} for {toml}");
        if game.flasks > 0 {
            prop_assert!(is_near(row.novice_chance, chance(game.energy, Player::Novice)), "{row:?} for {toml}");
        }
        let required = row.required.unwrap();
        if required <= 120 {
            prop_assert!(chance(required, Player::Best) > game.confidence - 1e-10, "{row:?} for {toml}");
            prop_assert!(required == 1 || chance(required - 1, Player::Best) < game.confidence, "{row:?} for {toml}");
        } else {
            prop_assert!(chance(120, Player::Best) < game.confidence, "{row:?} for {toml}");
        }
    }

    #[test]
    fn the_advice_on_flasks_wins_as_often_as_is_promised_and_the_other_runs_end_somewhere(game in games()) {
        let row = solve(&game);
        let Some(promised) = row.win_chance.filter(|_| row.status == Status::Optimal) else { return Ok(()) };
        let advised = Rules::new(&game, game.energy, Player::Advised(&row.insights)).chance();
        prop_assert!((advised - promised).abs() < 1e-7, "{advised} for {row:?} in {}", game.toml());
        let ends = |insight: &Insight| if let Insight::Encounter { run_ends, .. } = insight { *run_ends } else { None };
        prop_assert!(is_near(Some(row.insights.iter().filter_map(ends).sum()), 1.0 - promised), "{}", game.toml());
    }

    #[test]
    fn no_encounter_costs_more_wins_than_the_bottleneck(game in games()) {
        let row = solve(&game);
        let named = row.bottleneck.as_ref().and_then(|text| text.strip_prefix("encounter ")?.split([' ', ':']).next());
        let Some(number) = named.map(|number| number.parse::<usize>().unwrap()) else { return Ok(()) };
        let short = row.required.unwrap() - 1;
        if short > 60 {
            return Ok(());
        }
        let without = |index: usize| {
            let mut game = game.clone();
            game.encounters[index] = Encounter::Heal(0);
            Rules::new(&game, short, Player::Best).chance()
        };
        let (before, after) = (Rules::new(&game, short, Player::Best).chance(), without(number - 1));
        for other in 0..game.encounters.len() {
            prop_assert!(after - before >= (without(other) - before) * 0.998 - 1e-10, "{row:?} in {}", game.toml());
        }
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn a_battle_of_one_hero_who_only_attacks_is_the_energy_level_with_one_life(game in games()) {
        let game = Game { lives: 1, flasks: 0, ..game };
        let battle = solve_in_mode(game.percent, &game.battle_toml());
        let chance = solve(&game).win_chance.unwrap_or_else(|| Rules::new(&game, game.energy, Player::Best).chance());
        prop_assert!(battle.margin.is_none(), "{}", game.battle_toml());
        prop_assert!(is_near(battle.novice_chance, chance), "{battle:?} against {chance} for {}", game.battle_toml());
    }
}
