//! The chance of a win in a level with fights, drawn encounters or flasks, by backward induction.
//!
//! As in `chance`, a table over energies is carried from the last encounter back to the first, once for each number of
//! lives. Here there is a table for each number of flasks, and before each encounter the player chooses between meeting
//! it and drinking one more.

use super::hazard::Hazards;
use crate::{limits, memory};

/// A drink that adds less than this to the chance is not worth it.
const WORTH_A_FLASK: f64 = 1e-13;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Player {
    Best,
    /// Drinks while they have half of their energy or less.
    Novice,
}

/// A level, to be played with one full `energy`.
#[derive(Clone, Copy)]
pub struct Game<'a> {
    pub hazards: &'a Hazards,
    pub lives: i64,
    pub flasks: usize,
    pub energy: i64,
}

/// The position before an encounter, with some number of lives and flasks. Each list has an entry for each energy.
#[derive(Clone)]
pub struct Stage {
    pub chances: Vec<f64>,
    /// Empty without a flask.
    pub drinks: Vec<bool>,
}

impl Game<'_> {
    /// Roughly the multiplications that each life takes.
    pub fn work(self) -> u64 {
        let encounters: u64 = self.hazards.iter().map(|hazard| hazard.work(self.energy)).sum();
        let drinks = self.hazards.flask.work(self.energy) * self.hazards.iter().len() as u64;
        encounters.saturating_add(drinks * u64::from(self.flasks > 0)).saturating_mul(self.flasks as u64 + 1)
    }

    /// The chance of a win, unless that is past the limits on size. `visit` sees each encounter's stages by flasks:
    /// from the last encounter back to the first, with one life, then with two, until more lives change nothing.
    pub fn chance(self, player: Player, mut visit: impl FnMut(&[Stage])) -> Option<f64> {
        // A few lives will all be needed; of very many, the first few may settle it.
        let affordable = (self.energy <= limits::FIGHT_ENERGY).then(|| limits::FIGHT_WORK / self.work().max(1))?;
        if affordable < self.lives.min(1000) as u64 {
            return None;
        }
        let (width, length) = (self.flasks + 1, self.energy as usize);
        let _memory = memory::TABLES.reserve(length * (width * 9 + 160));
        let (mut after_a_fall, mut chance) = (vec![0.0; width * self.hazards.iter().len()], 1.0);
        for life in 0..self.lives as u64 {
            if life >= affordable || life as usize * after_a_fall.len() > limits::CHANCE_STEPS / 8 {
                return None;
            }
            let (mut stages, mut is_settled) =
                (vec![Stage { chances: vec![1.0; length], drinks: Vec::new() }; width], true);
            for (hazard, fallen) in self.hazards.iter().zip(after_a_fall.chunks_mut(width)).rev() {
                for flasks in 0..width {
                    stages[flasks].chances = hazard.backward(&stages[flasks].chances, fallen[flasks]);
                    if let [.., fewer, stage] = &mut stages[..=flasks] {
                        choose(stage, &self.hazards.flask.backward(&fewer.chances, 0.0), player);
                    }
                    let full = stages[flasks].chances[length - 1];
                    is_settled &= (full - std::mem::replace(&mut fallen[flasks], full)).abs() <= full * f64::EPSILON;
                }
                visit(&stages);
            }
            chance = stages[self.flasks].chances[length - 1];
            if is_settled {
                break;
            }
        }
        Some(chance)
    }
}

/// Where the player would drink, gives `stage` the chances of `drinking`.
fn choose(stage: &mut Stage, drinking: &[f64], player: Player) {
    let length = drinking.len();
    let choice = |((chance, &drinking), energy): ((&mut f64, &f64), usize)| {
        let drinks = if player == Player::Best { drinking > *chance + WORTH_A_FLASK } else { 2 * energy <= length };
        *chance = if drinks { drinking } else { *chance };
        drinks
    };
    stage.drinks = stage.chances.iter_mut().zip(drinking).zip(1..).map(choice).collect();
}
