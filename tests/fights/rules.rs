//! The rules, played turn by turn over every state of the hero and the enemy.

use std::collections::{BTreeMap, HashMap};

use calibra::Insight;

use crate::formula::{Formula, is_true};
use crate::game::{Encounter, Game};

const HERO: usize = 2;
type Amounts = BTreeMap<i64, f64>;

#[derive(Clone, Copy)]
pub enum Player<'a> {
    Best,
    Novice,
    Advised(&'a [Insight]),
}

/// Before an encounter.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Position {
    index: usize,
    lives: i64,
    flasks: usize,
    energy: i64,
}

pub struct Rules<'a> {
    game: &'a Game,
    full: i64,
    player: Player<'a>,
    /// The damage of a turn: of the hero to each enemy, and of each to the hero.
    dealt: [Amounts; 2],
    taken: [Amounts; 2],
    positions: HashMap<Position, f64>,
    /// By the living enemies and the first one's hit points: the chances at the hero's turn and at theirs.
    turns: HashMap<(Position, &'a [usize], i64), [f64; 2]>,
}

fn scaled(amount: i64, percent: i64) -> i64 {
    (amount * percent + 99) / 100
}

fn sum(one: &Amounts, other: &Amounts) -> Amounts {
    let mut sums = Amounts::new();
    for ((a, p), (b, q)) in one.iter().flat_map(|a| other.iter().map(move |b| (a, b))) {
        *sums.entry(a + b).or_default() += p * q;
    }
    sums
}

fn turn(game: &Game, from: usize, to: usize) -> Amounts {
    let chances = |formula: &Formula, roll| formula.chances(roll, [&game.powers[from], &game.powers[to]]);
    let (mut strike, mut total) = (Amounts::new(), Amounts::new());
    for (roll, p) in chances(&game.roll, 0.into()) {
        for (hit, q) in chances(&game.hit, roll) {
            for (damage, r) in chances(&game.damage, roll) {
                let damage = if is_true(hit) { damage.floor().to_integer().max(0) as i64 } else { 0 };
                *strike.entry(scaled(damage, if to == HERO { game.percent[0] } else { 100 })).or_default() += p * q * r;
            }
        }
    }
    for (strikes, p) in chances(&game.strikes, 0.into()) {
        for (damage, q) in (0..strikes.floor().to_integer()).fold([(0, 1.0)].into(), |all, _| sum(&all, &strike)) {
            *total.entry(damage).or_default() += p * q;
        }
    }
    total
}

impl<'a> Rules<'a> {
    pub fn new(game: &'a Game, full: i64, player: Player<'a>) -> Self {
        let (dealt, taken) = ([0, 1].map(|enemy| turn(game, HERO, enemy)), [0, 1].map(|enemy| turn(game, enemy, HERO)));
        Self { game, full, player, dealt, taken, positions: HashMap::new(), turns: HashMap::new() }
    }

    pub fn chance(mut self) -> f64 {
        self.from(Position { index: 0, lives: self.game.lives, flasks: self.game.flasks, energy: self.full })
    }

    fn from(&mut self, at: Position) -> f64 {
        if at.lives == 0 || at.index == self.game.encounters.len() {
            return f64::from(at.lives > 0);
        } else if let Some(&chance) = self.positions.get(&at) {
            return chance;
        }
        let mut chance = self.meet(at, &self.game.encounters[at.index]);
        if at.flasks > 0 {
            let drink = |face| {
                let energy = self.full.min(at.energy + face * self.game.percent[1] / 100);
                self.from(Position { flasks: at.flasks - 1, energy, ..at }) / 4.0
            };
            let drinking: f64 = (1..=4).map(drink).sum();
            let advises = |insight: &Insight| {
                matches!(*insight, Insight::Drink { before, lives, flasks, lowest, highest, .. }
                    if (before, lives, flasks) == (at.index, at.lives, at.flasks) && (lowest..=highest).contains(&at.energy))
            };
            let drinks = match self.player {
                Player::Best => drinking > chance,
                Player::Novice => 2 * at.energy <= self.full,
                Player::Advised(advice) => advice.iter().any(advises),
            };
            chance = if drinks { drinking } else { chance };
        }
        self.positions.insert(at, chance);
        chance
    }

    fn fall(&mut self, at: Position) -> f64 {
        self.from(Position { lives: at.lives - 1, energy: self.full, ..at })
    }

    fn go_on(&mut self, at: Position, change: i64) -> f64 {
        let energy = self.full.min(at.energy + change);
        if energy > 0 { self.from(Position { index: at.index + 1, energy, ..at }) } else { self.fall(at) }
    }

    fn meet(&mut self, at: Position, encounter: &'a Encounter) -> f64 {
        let Game { percent, powers, first, .. } = self.game;
        match encounter {
            Encounter::Damage(faces) => {
                (1..=*faces).map(|face| self.go_on(at, -scaled(face, percent[0])) / *faces as f64).sum()
            }
            Encounter::Heal(amount) => self.go_on(at, amount * percent[1] / 100),
            Encounter::OneOf(choices) => {
                let total: u32 = choices.iter().map(|(weight, _)| weight).sum();
                choices
                    .iter()
                    .map(|(weight, choice)| self.meet(at, choice) * f64::from(*weight) / f64::from(total))
                    .sum()
            }
            Encounter::Fight(enemies)
                if enemies.iter().any(|&enemy| self.dealt[enemy].keys().all(|&damage| damage == 0)) =>
            {
                self.fall(at)
            }
            Encounter::Fight(enemies) => {
                let begins = first.chances(0.into(), [&powers[HERO], &powers[enemies[0]]]);
                begins.into_iter().map(|(hero, p)| p * self.face(at, enemies)[usize::from(!is_true(hero))]).sum()
            }
        }
    }

    /// Rolls the hit points of the first of `enemies`.
    fn face(&mut self, at: Position, enemies: &'a [usize]) -> [f64; 2] {
        let Some(&enemy) = enemies.first() else { return [self.go_on(at, 0); 2] };
        let hp = &self.game.hp[enemy];
        hp.chances(0.into(), [hp; 2]).into_iter().fold([0.0; 2], |[hero, theirs], (hp, p)| {
            let chances = self.round(at, enemies, scaled(hp.to_integer() as i64, self.game.percent[2]));
            [hero + p * chances[0], theirs + p * chances[1]]
        })
    }

    fn round(&mut self, at: Position, enemies: &'a [usize], hp: i64) -> [f64; 2] {
        if let Some(&chances) = self.turns.get(&(at, enemies, hp)) {
            return chances;
        }
        let (mut hero, mut theirs, mut hero_idle, mut they_idle) = (0.0, 0.0, 0.0, 0.0);
        for (damage, p) in self.dealt[enemies[0]].clone() {
            match damage {
                0 => hero_idle = p,
                _ if damage >= hp => hero += p * self.face(at, &enemies[1..])[1],
                _ => hero += p * self.round(at, enemies, hp - damage)[1],
            }
        }
        for (damage, p) in enemies.iter().fold([(0, 1.0)].into(), |all, &enemy| sum(&all, &self.taken[enemy])) {
            match damage {
                0 => they_idle = p,
                _ if damage >= at.energy => theirs += p * self.fall(at),
                _ => theirs += p * self.round(Position { energy: at.energy - damage, ..at }, enemies, hp)[0],
            }
        }
        // A round in which nobody is hurt comes back to the same state.
        let hero = (hero + hero_idle * theirs) / (1.0 - hero_idle * they_idle);
        let chances = [hero, theirs + they_idle * hero];
        self.turns.insert((at, enemies, hp), chances);
        chances
    }
}
