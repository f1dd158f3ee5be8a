//! Sampled chances against the exact ones of the brute force. The seeds are fixed, so these tests never pass or fail by luck.

use calibra::{Row, Status};

use crate::game::Game;
use crate::random::Battle;
use crate::solve::{Truth, solve};
use crate::{campaign, only_row, seeds};

const RUNS: u32 = 1000;
/// A margin is so many standard deviations.
const Z: f64 = 1.96;
/// No chance is off by so many margins, but about once in a million.
const FURTHEST: f64 = 2.5;

/// Battles that the novice often wins and often loses, and soon.
fn battles(count: u64) -> impl Iterator<Item = (Battle, Truth)> {
    let seeds = seeds(count);
    let solved = (seeds.start..).filter_map(|seed| {
        // calibra rolls the same numbers in every level. Empty encounters shift them, so that the errors are independent.
        let mut battle = Battle::new(seed);
        let nothing = toml::toml! { heal = 0 };
        let encounters = battle.level["encounters"].as_array_mut().unwrap();
        encounters.splice(..0, vec![nothing.into(); seed as usize % 50]);
        let truth = solve(&Game::read(&battle.level, battle.mode), 10_000)?;
        ((0.05..0.95).contains(&truth.novice) && truth.rounds? < 10.0).then_some((battle, truth))
    });
    solved.take(seeds.count())
}

fn sampled(battle: &Battle, jobs: usize) -> Row {
    let (campaign, _folder) = campaign(battle);
    only_row(&campaign.sample().runs(RUNS).jobs(jobs))
}

#[test]
fn nineteen_margins_in_twenty_hold_the_truth_and_no_play_beats_the_optimum() {
    // Each is in margins: how far the novice's chance is above the truth, and the best play's above the optimum.
    let mut errors = Vec::new();
    let mut excesses = Vec::new();
    for (battle, truth) in battles(20) {
        let row = sampled(&battle, 1);
        let context = format!("{row:?} against {truth:?} for\n{}", battle.toml());
        assert_eq!(row.status, Status::Sampled, "{context}");
        let error = (row.novice_chance.unwrap() - truth.novice) / row.novice_margin.unwrap();
        let excess = (row.win_chance.unwrap() - truth.best) / row.margin.unwrap();
        assert!(error.abs() < FURTHEST && excess < FURTHEST, "{context}");
        assert!(row.win_chance >= row.novice_chance, "{context}");
        assert!((row.rounds.unwrap() / truth.rounds.unwrap() - 1.0).abs() < 0.2, "{context}");
        errors.push(error);
        excesses.push(excess);
    }

    let count = errors.len() as f64;
    let outside = errors.iter().filter(|error| error.abs() > 1.0).count();
    let too_good = excesses.iter().filter(|&&excess| excess > 1.0).count();
    let mean = errors.iter().map(|error| Z * error).sum::<f64>() / count;
    let variance = errors.iter().map(|error| (Z * error).powi(2)).sum::<f64>() / count;
    println!("Of {count} battles, {outside} are outside their margins, and {too_good} above the optimum by more.");
    println!("In standard deviations, the errors have the mean {mean:.3} and the mean square {variance:.3}.");

    // Each bound is three standard deviations of what it bounds.
    let most_outside = 0.05 * count + 3.0 * (0.05 * 0.95 * count).sqrt();
    assert!(outside as f64 <= most_outside && too_good as f64 <= most_outside);
    assert!(mean.abs() < 3.0 / count.sqrt(), "the chances are biased");
    assert!(variance < 1.0 + 3.0 * (2.0 / count).sqrt(), "the margins are too narrow");
    // A margin reaches to the further end of its interval, and so is up to a tenth wider than it need be.
    assert!(variance > 0.8 * (1.0 - 3.0 * (2.0 / count).sqrt()), "the margins are too wide");
}

#[test]
fn the_number_of_jobs_changes_no_byte() {
    let has_much_to_learn = |(_, truth): &(Battle, Truth)| truth.best > truth.novice + 0.1;
    let battles: Vec<_> = battles(30).filter(has_much_to_learn).take(2).collect();
    assert!(!battles.is_empty());
    for (battle, _) in battles {
        let [alone, together] = [1, 4].map(|jobs| serde_json::to_string(&sampled(&battle, jobs)).unwrap());
        assert_eq!(alone, together, "{}", battle.toml());
    }
}
