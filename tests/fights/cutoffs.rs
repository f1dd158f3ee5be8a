//! Fights that are mild on average and now and then hurt a lot. The solver first cuts their damage off at 96, and has
//! to go further for a hero with more energy.

use calibra::Insight;

use crate::formula::Formula;
use crate::game::{Encounter, Game};
use crate::rules::{Player, Rules};
use crate::{is_near, solve, solve_in_mode};

/// Half of all strikes hit, and one hit in 32 does 48 times the damage.
fn game_with_rare_blows(energy: i64) -> Game {
    let one_in = |faces| Formula::Apply("==", vec![Formula::Dice(faces, 0), Formula::Halves(2)]);
    let blow = Formula::Apply("*", vec![Formula::Power(0), Formula::Halves(96)]);
    let drawn = vec![(2, Encounter::Fight(vec![0, 1])), (1, Encounter::Heal(30))];
    Game {
        roll: Formula::Halves(0),
        hit: one_in(2),
        damage: Formula::Apply("if", vec![one_in(32), blow, Formula::Power(0)]),
        strikes: Formula::Halves(2),
        first: one_in(2),
        powers: vec![Formula::Dice(2, 2), Formula::Dice(2, 3), Formula::Dice(2, 0)],
        hp: vec![Formula::Dice(2, 0), Formula::Dice(1, 0)],
        encounters: vec![Encounter::OneOf(drawn), Encounter::Fight(vec![0])],
        lives: 1,
        energy,
        flasks: 1,
        confidence: 0.99,
        percent: [100; 3],
    }
}

#[test]
fn chances_on_both_sides_of_each_cutoff_agree_with_the_plain_rules() {
    for energy in [96, 97, 192, 193, 384, 385, 768, 769] {
        let game = game_with_rare_blows(energy);
        let found = solve(&game).win_chance;
        let plain = Rules::new(&game, energy, Player::Best).chance();
        assert!(is_near(found, plain), "{found:?} against {plain} with {energy} energy");
    }
}

#[test]
fn a_wide_trap_does_not_stand_in_for_the_fight_damage_that_is_cut_off() {
    // The imp strikes once. The damage is above x with a chance of 0.145 - 0.00024 x, for any x up to 500.
    let level = "kind = 'energy'
        encounters = [{ one_of = ['imp', { damage = 'd1000' }], weights = [19, 1] }]
        combat = { hit = 'd10 <= a.aim', first = '0' }
        heroes.hero = { damage = 1, aim = 10 }
        things.imp = { hp = 1, damage = 'd500', aim = 1 }";
    for (lives, confidence, required) in [(1, 0.87, 64), (1, 0.9, 189), (1, 0.95, 397), (2, 0.984, 79), (2, 0.99, 189)]
    {
        let row = solve_in_mode([100; 3], &format!("lives = {lives}\nconfidence = {confidence}\n{level}"));
        assert_eq!(row.required, Some(required), "{row:?}");
        let is_right = |insight: &Insight| matches!(insight, Insight::Encounter { damage_95: Some(396), .. });
        assert!(row.insights.iter().any(is_right), "{row:?}");
    }
}
