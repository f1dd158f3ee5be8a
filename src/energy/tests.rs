//! The energy solvers against a brute force that throws every face of every die.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use num_traits::{One, ToPrimitive, Zero};
use proptest::prelude::*;

use super::least::{least_energy, least_energy_on, trial, trials};
use super::replay::tightest_stretch;
use super::rules::{self, Hero};
use super::*;
use crate::formula::Dice;
use crate::formula::dice::{Die, Group, Keep};
use crate::hero::{Effect, Scaling};
use crate::result::confidence::Confidence;
use crate::result::odds::{NoChance, Odds};
use crate::result::outcome::{Insight, Outcome, Proof};
use crate::support::budget::{Budget, Cancel, Stopped};
use crate::support::numbers::{Fraction, fraction};
use crate::testing::{dice_throws, groups};

/// Each change that an encounter can bring, with the number of throws that bring it.
fn throws(level: &Energy, index: usize) -> BTreeMap<i64, i64> {
    let effect = effect(level, level.encounters[index]);
    let mut sums = vec![effect.dice().bonus];
    for group in &effect.dice().groups {
        let sign = if group.subtracted { -1 } else { 1 };
        for _ in 0..group.count {
            let faces = if let Die::Plain(faces) = group.die { 1..=i64::from(faces) } else { -1..=1 };
            sums = sums.iter().flat_map(|sum| faces.clone().map(move |face| sum + sign * face)).collect();
        }
    }
    let mut changes = BTreeMap::new();
    for sum in sums {
        *changes.entry(effect.change(sum, level.scaling)).or_default() += 1;
    }
    changes
}

fn brute_chance(level: &Energy, index: usize, hero: Hero, known: &mut HashMap<(usize, Hero), Fraction>) -> Fraction {
    if hero.lives == 0 || index == level.encounters.len() {
        return fraction((hero.lives > 0).into(), 1);
    }
    if let Some(chance) = known.get(&(index, hero)) {
        return chance.clone();
    }
    let throws = throws(level, index);
    let mut chance = Fraction::zero();
    for (&change, &count) in &throws {
        let mut hero = hero;
        let next = index + usize::from(hero.survives(change));
        chance += brute_chance(level, next, hero, known) * fraction(count, throws.values().sum());
    }
    known.insert((index, hero), chance.clone());
    chance
}

fn exact_chance(level: &Energy, energy: i64) -> Fraction {
    brute_chance(level, 0, Hero::new(level.lives, energy), &mut HashMap::new())
}

fn wins(changes: &[i64], lives: i64, energy: i64) -> bool {
    energy > 0 && rules::play(changes, lives, energy).all(|step| step.lives > 0)
}

fn level_of(lives: i64, effects: Vec<Effect>, times: usize) -> Energy {
    let encounters = (0..effects.len() as u32).map(Encounter::Thing).collect::<Vec<_>>().repeat(times);
    let things = effects.into_iter().map(thing).collect();
    plain(lives, encounters, things, Scaling::NONE)
}

fn plain(lives: i64, encounters: Vec<Encounter>, things: Vec<Thing>, scaling: Scaling) -> Energy {
    Energy { lives, encounters, things, scaling, flasks: None, confidence: Confidence(1.0) }
}

fn thing(effect: Effect) -> Thing {
    Thing { name: None, event: Event::Effect(effect) }
}

fn effect(level: &Energy, encounter: Encounter) -> Effect {
    let Event::Effect(effect) = level.event(encounter) else { panic!("these levels are plain") };
    effect
}

fn solve(level: Energy) -> SolvedEnergy {
    SolvedEnergy::solve(level, &Budget::unlimited())
}

fn chance(level: &Energy, energy: i64) -> Option<f64> {
    solve(level.clone()).chance_if_known(energy, &Budget::unlimited()).unwrap()
}

fn damage(dice: &str) -> Effect {
    Effect::Damage(dice.parse().unwrap())
}

fn levels() -> impl Strategy<Value = Energy> {
    let die = prop_oneof![6 => (1..=5_u32).prop_map(Die::Plain), 1 => Just(Die::Fudge)];
    let group = (1..=2_u32, die, prop::bool::weighted(0.2));
    levels_with(group.prop_map(|(count, die, subtracted)| Group { count, die, keep: Keep::All, subtracted }))
}

fn levels_with(group: impl Strategy<Value = Group>) -> impl Strategy<Value = Energy> {
    let dice = (prop::collection::vec(group, 0..=2), -4..=4_i64).prop_map(|(groups, bonus)| Dice { groups, bonus });
    let thing = (dice, prop::bool::weighted(0.65))
        .prop_map(|(dice, hurts)| thing(if hurts { Effect::Damage(dice) } else { Effect::Heal(dice) }));
    let encounter = prop_oneof![(-7..=5).prop_map(Encounter::Bare), (0..3_u32).prop_map(Encounter::Thing)];
    let percent = || prop::sample::select(vec![100, 100, 100, 0, 35, 75, 150, 210]);
    (1..=3_i64, prop::collection::vec(encounter, 0..=6), prop::collection::vec(thing, 3), percent(), percent())
        .prop_map(|(lives, encounters, things, damage, heal)| {
            plain(lives, encounters, things, Scaling { damage, heal })
        })
}

proptest! {
    #![proptest_config(crate::testing::seeded(300))]

    #[test]
    fn required_is_the_least_energy_that_no_roll_beats(level in levels()) {
        let worst = level.worst();
        let required = least_energy(&worst, level.lives);
        prop_assert!(exact_chance(&level, required).is_one());
        for energy in (1..required).rev().take(4) {
            prop_assert!(!exact_chance(&level, energy).is_one());
        }
        prop_assert!(wins(&worst, level.lives, required) && !wins(&worst, level.lives, required - 1));
        prop_assert!((Replay::new(&solve(level.clone()), required).deaths().len() as i64) < level.lives);
        prop_assert!(rules::play(&worst, level.lives, 1).skip_while(|step| step.lives > 0).count() <= 1);
        if let Some(stretch) = tightest_stretch(&worst, level.lives, required) {
            prop_assert_eq!(worst[stretch].iter().sum::<i64>(), 1 - required);
        } else {
            prop_assert_eq!(required, 1);
        }
    }

    #[test]
    fn win_chance_matches_exact_fractions(level in levels(), energy in 1..=16_i64) {
        let (found, exact) = (chance(&level, energy).unwrap(), exact_chance(&level, energy));
        prop_assert!((found - exact.to_f64().unwrap()).abs() <= 1e-12 * found, "{found} for {exact}");
        prop_assert_eq!(found >= 1.0, exact.is_one());
    }

    #[test]
    fn every_instruction_set_agrees_with_the_plain_rules(
        changes in prop::collection::vec(-1000..700_i64, 0..300),
        unit in prop::sample::select(vec![1, 1_000_003, 999_999_999_989]),
        lives in 1..20_i64,
    ) {
        let changes: Vec<i64> = changes.iter().map(|change| change * unit + change % 7).collect();
        for arch in crate::testing::instruction_sets() {
            let required = least_energy_on(arch, &changes, lives, &mut Budget::unlimited().meter()).unwrap();
            prop_assert!(wins(&changes, lives, required) && !wins(&changes, lives, required - 1));
            if unit < 1 << 30 {
                let energies = std::array::from_fn(|lane| (1010 + 400 * lane as i64) * unit);
                let plain = energies.map(|energy| trial(&changes, lives, energy));
                prop_assert_eq!(trials(arch, &changes, lives, energies), plain);
            }
        }
    }
}

#[test]
fn big_dice_with_a_few_totals_below_zero_are_exact() {
    let heal = Effect::Heal("2d40-7".parse().unwrap());
    let level = level_of(2, vec![damage("2d45-6"), heal, damage("d90-d5")], 1);
    for energy in [3, 30] {
        let exact = exact_chance(&level, energy).to_f64().unwrap();
        assert!((chance(&level, energy).unwrap() / exact - 1.0).abs() < 1e-11);
    }
}

#[test]
fn a_tiny_chance_keeps_its_digits() {
    let level = level_of(1, vec![damage("d6")], 200);
    assert!((chance(&level, 201).unwrap() * 6_f64.powi(200) - 1.0).abs() < 1e-11);
    assert_eq!(chance(&level, 200), Some(0.0));
    assert!(chance(&level, 1200).unwrap() < 1.0);
}

#[test]
fn faces_cost_nothing() {
    let level = level_of(1, vec![damage("d1000000000")], 2);
    let exact = 999_999.0 * 999_998.0 / 2.0 / 1e18;
    assert!((chance(&level, 1_000_000).unwrap() / exact - 1.0).abs() < 1e-11);
}

#[test]
fn a_level_past_the_size_limit_has_no_chance_given() {
    assert_eq!(chance(&level_of(10, vec![damage("d1000000")], 1000), 10_000_000), None);
}

#[test]
fn a_level_without_encounters_is_explained_however_many_lives_it_has() {
    let flasks = Some(Flasks { count: 100, heal: Effect::Heal(Dice::fixed(1)) });
    let answer = solve(Energy { flasks, ..level_of(1_000_000_000, Vec::new(), 1) });
    let lives = [999_999_999, 1_000_000_001].map(|lives| Insight::OtherLives { lives, required: 1 });
    let grants = [0.5, 0.9, 0.99].map(|chance| Insight::GrantForChance { chance, grant: 1 });
    let mut insights = Vec::new();
    answer.add_insights(Some(10), &mut insights, &Budget::new(Duration::ZERO)).unwrap();
    assert_eq!(insights, [&lives[..], &grants[..]].concat());
}

#[test]
fn cancelling_stops_each_question() {
    let cancel = Cancel::new();
    cancel.cancel();
    let cancelled = Budget::unlimited().with_cancel(&cancel);
    let plain = level_of(2, vec![damage("d4")], 1100);
    let with_flasks = Energy { flasks: Some(Flasks { count: 1, heal: Effect::Heal(Dice::fixed(1)) }), ..plain.clone() };
    for level in [plain.clone(), with_flasks.clone()] {
        let solved = solve(level);
        assert_eq!(solved.chance(1999, &cancelled), Err(NoChance::Stopped));
        assert_eq!(solved.ends(1999, u64::MAX, &cancelled), Err(Stopped));
        assert_eq!(solved.add_insights(Some(1999), &mut Vec::new(), &cancelled), Err(Stopped));
    }
    assert_eq!(solve(plain.clone()).curve(&cancelled), Err(Stopped));
    assert_eq!(solve(with_flasks).novice_chance(1999, &cancelled), Err(Stopped));

    let stopped = SolvedEnergy::solve(Energy { confidence: Confidence(0.9), ..plain }, &cancelled);
    assert!(matches!(stopped.proof(), Proof::Stopped));
    assert_eq!(stopped.chance(1999, &Budget::unlimited()), Err(NoChance::Stopped));
}

#[test]
fn a_roll_that_was_stopped_is_worked_out_when_there_is_time() {
    let level = Energy {
        flasks: Some(Flasks { count: 0, heal: Effect::Heal(Dice::fixed(1)) }),
        ..level_of(1, vec![damage("2d50000")], 1)
    };
    let solved = SolvedEnergy::solve(level, &Budget::unlimited().with_total(Duration::ZERO));
    assert_eq!(solved.energy(), Some(100_001));
    assert!(solved.known_transitions().next().is_none());
    let chance = solved.chance(1001, &Budget::unlimited()).unwrap().value;
    assert!((chance - 999.0 * 1000.0 / 2.0 / 25e8).abs() < 1e-12, "{chance}");
}

#[test]
fn the_largest_contest_level_needs_a_trillion() {
    assert_eq!(least_energy(&vec![-10_000_000; 100_000], 1), 1_000_000_000_001);
    assert_eq!(least_energy(&vec![-10_000_000; 100_000], 100_000), 10_000_001);
}

/// The same chance with every roll listed outcome by outcome, and nothing skipped.
fn chance_by_convolution(level: &Energy, energy: usize) -> f64 {
    let outcomes = |effect: Effect| {
        // Dice that all count are thrown one at a time, as there are too many ways for a dozen to fall.
        let one_by_one = |&group: &Group| match group.keep {
            Keep::All => vec![Group { count: 1, ..group }; group.count as usize],
            _ => vec![group],
        };
        let groups = effect.dice().groups.iter().flat_map(one_by_one).collect();
        let sums = dice_throws(&Dice { groups, ..*effect.dice() });
        sums.into_iter().map(|(sum, chance)| (effect.change(sum, level.scaling), chance)).collect::<Vec<_>>()
    };
    let mut fallen = vec![0.0; level.encounters.len()];
    for _ in 0..level.lives {
        let mut table = vec![1.0; energy + 1];
        for (&encounter, fallen) in level.encounters.iter().zip(&mut fallen).rev() {
            let outcomes = outcomes(effect(level, encounter));
            table[0] = *fallen;
            let after = |at: usize, change: i64| table[(at as i64 + change).clamp(0, energy as i64) as usize];
            table = (0..=energy)
                .map(|at| outcomes.iter().map(|&(change, chance)| chance * after(at, change)).sum())
                .collect();
            *fallen = table[energy];
        }
    }
    fallen.first().copied().unwrap_or(1.0)
}

proptest! {
    #![proptest_config(crate::testing::seeded(40))]

    #[test]
    fn skipping_the_flat_ends_of_a_long_table_changes_no_chance(
        rolls in prop::collection::vec("((9|12)d6|3d9kh2|d4!)(-11|\\+20|-d4)?", 3), order in prop::collection::vec(0..9_u32, 120),
        lives in 1..3_i64, energy in 1100..3000_usize, damage in prop_oneof![Just(100_u32), 90..130_u32],
    ) {
        let effects = [Effect::Heal, Effect::Damage, Effect::Damage].into_iter().zip(&rolls);
        let things = effects.map(|(effect, roll)| thing(effect(roll.parse().unwrap()))).collect();
        let encounters = order.iter().map(|&at| Encounter::Thing(at.div_ceil(4))).collect();
        let level = plain(lives, encounters, things, Scaling { damage, heal: 100 });
        let (found, plain) = (chance(&level, energy as i64).unwrap(), chance_by_convolution(&level, energy));
        prop_assert!((found - plain).abs() <= plain * 1e-10 + 1e-299, "{found:e} against {plain:e}");
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(150))]

    #[test]
    fn dice_that_explode_or_are_left_out_give_the_plain_chance(level in levels_with(groups()), energy in 1..40_usize) {
        let found = chance(&level, energy as i64).unwrap();
        let plain = chance_by_convolution(&level, energy);
        prop_assert!((found - plain).abs() <= plain * 1e-10 + 1e-299, "{found:e} against {plain:e}");
    }
}
