//! Battles against a brute force of their own, on known cases and on seeded random levels that use every key.

mod by_hand;
mod dice;
mod formula;
mod game;
mod random;
mod rules;
mod sampling;
mod solve;
mod state;

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::ops::Range;

use calibra::{Campaign, Row, Status};
use tempfile::TempDir;

use game::{Game, Mode};
use random::Battle;
use solve::{Truth, most_rounds, solve};

const NEAR: f64 = 1e-7;

/// What the brute force notes when it sees it take effect.
const KEYS: &str = "sides, first, initiative, commands, lost command, replaced target, \
    enemy, ally, fallen, self, enemies, allies, random_enemy, \
    like, then, spill, quick, between, cost of a pool, cost of a supply, when, strikes, hit, heal, raising, free heal, \
    damage and heal, restore, restore below 0, cure, inflict, roll, roll with heal or inflict, \
    dealt, fight.round, fight.allies, fight.enemies, rank, action.STAT, action_defaults, a.hp, a.POOL, a.CONDITION, \
    stats, stacked stats, skips, damage of a condition, heal of a condition, ends, turns, turns = 0, rounds, \
    ends_on_damage, lasting, \
    tactics of a hero, tactics of an enemy, default tactics, when of a rule, chance, prefer, weights, threat, waiting, \
    rest, a hit, a heal, one_of, times, rolled hp, max_hp, max_POOL, a hero twice, mode damage, mode heal, mode hp, \
    a fight without end";

/// The same, for the keys that most games do without.
const CUSTOMS: &str = "extra_actions, weight_window, several weights, cost_rates, start_with, when_hurt, taken, gain, \
    regenerate hp, regenerate a pool, counter, reflect, cover, any_ally, all_fallen, whole_side, everyone, draws, \
    wasteful, a cure that fails, lasts, lingers, disables, must_attack, blocks, stacks, opposite, learns, painless";

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().unwrap())
}

/// The variables that set the length and the seed of the other property tests do so here too.
fn seeds(cases: u64) -> Range<u64> {
    let first = setting("PROPTEST_RNG_SEED", 0) * 1_000_000;
    first..first + setting("PROPTEST_CASES", cases)
}

/// The battle as a campaign in its mode, and the folder that holds it.
fn campaign(battle: &Battle) -> (Campaign, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let Mode { damage, heal, hp } = battle.mode;
    let project = format!("levels = ['.']\nmodes.other = {{ damage = {damage}, heal = {heal}, hp = {hp} }}");
    fs::write(folder.path().join("calibra.toml"), project).unwrap();
    fs::write(folder.path().join("battle.toml"), battle.toml()).unwrap();
    (Campaign::load(folder.path()).unwrap().mode("other"), folder)
}

fn only_row(campaign: &Campaign) -> Row {
    let report = campaign.solve().unwrap();
    assert_eq!(report.rows().count(), 1);
    report.rows().next().unwrap().clone()
}

fn is_uncertain(chance: f64) -> bool {
    (0.001..0.999).contains(&chance)
}

fn agrees(row: &Row, truth: &Truth) -> bool {
    let is_near = |found: Option<f64>, plain: f64| found.is_some_and(|found| (found - plain).abs() <= NEAR);
    let has_same_rounds = match (row.rounds, truth.rounds) {
        (Some(found), Some(plain)) => (found - plain).abs() <= NEAR * plain.max(1.0),
        (found, plain) => found.is_none() && plain.is_none(),
    };
    row.status == if truth.can_be_won { Status::Optimal } else { Status::Impossible }
        && is_near(row.win_chance, truth.best)
        && is_near(row.novice_chance, truth.novice)
        && row.margin.is_none()
        && has_same_rounds
}

/// Shows the battle if it is not.
fn is_solved_rightly(battle: &Battle, truth: &Truth) -> bool {
    let (campaign, _folder) = campaign(battle);
    let row = only_row(&campaign);
    let is_right = agrees(&row, truth);
    if !is_right {
        println!("{}in {:?}\ngives {row:?}\nagainst {truth:?}\n", battle.toml(), battle.mode);
    }
    is_right
}

#[test]
fn calibra_and_the_brute_force_give_the_known_answers() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases/battles");
    let file: toml::Table = fs::read_to_string(format!("{folder}/tiny.toml")).unwrap().parse().unwrap();
    let levels = file["level"].as_array().unwrap();
    let report = Campaign::load(format!("{folder}/tiny.toml")).unwrap().solve().unwrap();
    let answers = csv::Reader::from_path(format!("{folder}/tiny.csv")).unwrap().into_deserialize();
    let answers: Vec<(String, f64, f64, f64)> = answers.map(Result::unwrap).collect();
    assert_eq!(answers.len(), levels.len());
    for ((name, best, novice, rounds), level) in answers.into_iter().zip(levels) {
        let truth = solve(&Game::read(level.as_table().unwrap(), Mode::default()), usize::MAX).unwrap();
        // The file gives chances to nine decimals, and rounds to four.
        assert!((truth.best - best).abs() < 1e-9 && (truth.novice - novice).abs() < 1e-9, "{name}: {truth:?}");
        assert!((truth.rounds.unwrap() - rounds).abs() < 1e-4, "{name}: {truth:?}");
        let row = report.rows().find(|row| row.level == name).unwrap();
        assert!(agrees(row, &truth), "{row:?} against {truth:?}");
    }
}

#[test]
fn random_battles_agree_with_the_brute_force_and_bring_every_key_into_play() {
    let mut solved = Vec::new();
    let mut wrong = Vec::new();
    for seed in seeds(400) {
        let battle = Battle::new(seed);
        // Only a long run comes to the seeds whose battles may be large.
        let allowance = if seed % 500 >= 480 { 1_000_000 } else { 20_000 };
        let Some(truth) = solve(&Game::read(&battle.level, battle.mode), allowance) else { continue };
        if !is_solved_rightly(&battle, &truth) {
            wrong.push(seed);
        }
        solved.push(truth);
    }
    assert!(wrong.is_empty(), "the seeds {wrong:?} give other answers");
    check_coverage(&solved);
}

#[test]
fn random_battles_with_the_rarer_keys_agree_with_the_brute_force() {
    let mut seen = HashSet::new();
    let mut wrong = Vec::new();
    for seed in seeds(300) {
        let battle = Battle::with_customs(seed);
        let Some(truth) = solve(&Game::read(&battle.level, battle.mode), 10_000) else { continue };
        if !is_solved_rightly(&battle, &truth) {
            wrong.push(seed);
        }
        if is_uncertain(truth.best) || is_uncertain(truth.novice) {
            seen.extend(truth.seen);
        }
    }
    assert!(wrong.is_empty(), "the seeds {wrong:?} give other answers");
    let unseen: Vec<&str> = CUSTOMS.split(", ").filter(|key| !seen.contains(key)).collect();
    assert!(unseen.is_empty(), "{unseen:?} never come into play");
}

/// Where calibra sees no pattern in what formulas make of the round, it looks only at so many rounds. That cannot
/// prove a battle impossible.
#[test]
fn rounds_that_are_cut_off_change_no_answer() {
    let mut compared = 0;
    for seed in seeds(150) {
        let mut battle = Battle::new(seed);
        battle.level = battle.toml().replace("fight.round", "(fight.round + 0 * a.speed)").parse().unwrap();
        let game = Game::read(&battle.level, battle.mode);
        if game.names_round
            && most_rounds(&game, 5_000).is_some_and(|rounds| rounds < 10.0)
            && let Some(truth) = solve(&game, 10_000)
            && truth.can_be_won
        {
            assert!(is_solved_rightly(&battle, &truth), "seed {seed}");
            compared += 1;
        }
    }
    assert!(compared > 5);
}

/// Only battles that can go either way count, since a wrong rule may not show in the others.
fn check_coverage(solved: &[Truth]) {
    let uncertain: Vec<&Truth> =
        solved.iter().filter(|truth| is_uncertain(truth.best) || is_uncertain(truth.novice)).collect();
    let mut counts: BTreeMap<&str, usize> = KEYS.split(", ").map(|key| (key, 0)).collect();
    let mut pairs = HashSet::new();
    for truth in &uncertain {
        for key in &truth.seen {
            *counts.get_mut(key).unwrap() += 1;
            pairs.extend(truth.seen.iter().filter(|other| *other < key).map(|other| (key, other)));
        }
    }
    let all_pairs = counts.len() * (counts.len() - 1) / 2;
    let impossible = solved.iter().filter(|truth| !truth.can_be_won).count();
    println!("{} battles: {} can go either way, and {impossible} are impossible.", solved.len(), uncertain.len());
    println!("{} of {all_pairs} pairs of keys met. Battles with each key in play: {counts:#?}", pairs.len());
    assert!(uncertain.len() * 2 > solved.len() && impossible * 100 > solved.len());
    assert!(pairs.len() * 5 > all_pairs * 4);
    for (key, count) in counts {
        assert!(count * 100 >= uncertain.len(), "`{key}` is hardly ever in play");
    }
}
