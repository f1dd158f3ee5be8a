//! Random levels with fights.

use proptest::prelude::*;

use crate::formula::{Formula, dice, formulas};

#[derive(Clone, Debug)]
pub enum Encounter {
    /// The faces of a die.
    Damage(i64),
    Heal(i64),
    Fight(Vec<usize>),
    OneOf(Vec<(u32, Encounter)>),
}

#[derive(Clone, Debug)]
pub struct Game {
    pub roll: Formula,
    pub hit: Formula,
    pub damage: Formula,
    pub strikes: Formula,
    pub first: Formula,
    /// Of the two enemies, and then of the hero.
    pub powers: Vec<Formula>,
    pub hp: Vec<Formula>,
    pub encounters: Vec<Encounter>,
    pub lives: i64,
    pub energy: i64,
    /// Each heals d4.
    pub flasks: usize,
    pub confidence: f64,
    /// The mode's damage, heal and hp.
    pub percent: [i64; 3],
}

pub fn games() -> impl Strategy<Value = Game> {
    let fight = || prop::collection::vec(0..2_usize, 1..=3).prop_map(Encounter::Fight);
    let single =
        || prop_oneof![fight(), (1..=5_i64).prop_map(Encounter::Damage), (1..=5_i64).prop_map(Encounter::Heal)];
    let encounter =
        prop_oneof![3 => single(), 1 => prop::collection::vec((1..=3_u32, single()), 2..=3).prop_map(Encounter::OneOf)];
    let encounters = (prop::collection::vec(encounter, 0..=3), fight())
        .prop_map(|(rest, fight)| [rest, vec![fight]].concat())
        .prop_shuffle();
    let strikes = prop_oneof![
        Just(Formula::Halves(2)),
        formulas(false).prop_map(|formula| Formula::Apply("min", vec![formula, Formula::Halves(5)]))
    ];
    let combat = (dice(), formulas(true), formulas(true), strikes, formulas(false));
    let stats = (prop::collection::vec(dice(), 3), prop::collection::vec(dice(), 2));
    let percent = prop::array::uniform3(prop::sample::select(vec![100, 100, 70, 150]));
    let hero = (1..=3_i64, 1..=24_i64, 0..=2_usize, prop::sample::select(vec![0.37, 0.83, 0.99]));
    (combat, stats, encounters, hero, percent).prop_map(|(combat, (powers, hp), encounters, hero, percent)| {
        let ((roll, hit, damage, strikes, first), (lives, energy, flasks, confidence)) = (combat, hero);
        Game { roll, hit, damage, strikes, first, powers, hp, encounters, lives, energy, flasks, confidence, percent }
    })
}

fn list<T>(items: &[T], write: impl Fn(&T) -> String) -> String {
    format!("[{}]", items.iter().map(write).collect::<Vec<_>>().join(", "))
}

impl Encounter {
    fn toml(&self) -> String {
        match self {
            Self::Damage(faces) => format!("-{faces}"),
            Self::Heal(amount) => amount.to_string(),
            Self::Fight(enemies) if enemies.len() == 1 => format!("'e{}'", enemies[0]),
            Self::Fight(enemies) => format!("{{ fight = {} }}", list(enemies, |enemy| format!("'e{enemy}'"))),
            Self::OneOf(choices) => format!(
                "{{ one_of = {}, weights = {} }}",
                list(choices, |(_, encounter)| encounter.toml()),
                list(choices, |(weight, _)| weight.to_string())
            ),
        }
    }
}

impl Game {
    pub fn toml(&self) -> String {
        let Self { lives, energy, flasks, confidence, .. } = self;
        let flasks = if *flasks == 0 { String::new() } else { format!("flasks = {{ count = {flasks}, heal = 'd4' }}") };
        let fights = self.fights();
        format!("kind = 'energy'\nlives = {lives}\nenergy = {energy}\nconfidence = {confidence}\n{flasks}\n{fights}")
    }

    /// The same encounters as a battle, which has one life and no flasks.
    pub fn battle_toml(&self) -> String {
        format!("kind = 'battle'\nheroes.hero.hp = {}\n{}", self.energy, self.fights())
    }

    fn fights(&self) -> String {
        let Self { roll, hit, damage, strikes, first, .. } = self;
        let dice = |dice: &Formula| dice.to_string().replace(['(', ')'], "");
        let enemy =
            |index: usize| format!("{{ hp = '{}', power = '{}' }}", dice(&self.hp[index]), dice(&self.powers[index]));
        // A stat that no formula names is an error.
        format!(
            "encounters = {}
             combat = {{ roll = '{roll}', hit = '{hit}', damage = '({damage}) + 0 * a.power', strikes = '{strikes}', first = '{first}' }}
             heroes.hero.power = '{}'
             things = {{ e0 = {}, e1 = {} }}",
            list(&self.encounters, Encounter::toml),
            dice(&self.powers[2]),
            enemy(0),
            enemy(1),
        )
    }
}
