//! The chance of a win in a level with fights, drawn encounters or flasks, by backward induction.
//!
//! As in `chance`, a table over energies is carried from the last encounter back to the first, once for each number of
//! lives. Here there is a table for each number of flasks, and before each encounter the player chooses between meeting
//! it and drinking one more.

use super::carrier::Carrier;
use super::transition::{Transition, Transitions};
use crate::support::budget::{Meter, Stopped};
use crate::support::{limits, memory};

/// A drink that adds less than this to the chance is not worth it.
const WORTH_A_FLASK: f64 = 1e-13;
/// A level is refused at once if it cannot afford all of its lives up to so many. Further lives may prove unneeded.
const LIVES_LIKELY_NEEDED: i64 = 1000;

/// Who decides when to drink.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Player {
    Best,
    /// Drinks while they have half of their energy or less.
    Novice,
}

/// A level, ready to be played with one full `energy`.
#[derive(Clone, Copy)]
pub struct Induction<'a> {
    pub transitions: &'a Transitions,
    pub lives: i64,
    pub flasks: usize,
    pub energy: i64,
}

/// The moment before an encounter, with some number of lives and flasks. Each list has an entry for each energy.
#[derive(Clone)]
pub struct Stage {
    /// The chance of a win.
    pub chances: Vec<f64>,
    /// Whether the player drinks. It is empty without a flask.
    pub drinks: Vec<bool>,
}

impl Induction<'_> {
    /// Roughly the multiplications that each life takes.
    pub fn work(self) -> u64 {
        let mut work: u64 = self.transitions.iter().map(|transition| transition.work(self.energy)).sum();
        if self.flasks > 0 {
            let drinks = self.transitions.flask.work(self.energy) * self.transitions.encounters() as u64;
            work = work.saturating_add(drinks);
        }
        work.saturating_mul(self.flasks as u64 + 1)
    }

    /// The chance of a win, or `None` if that is past the limits on size.
    pub fn chance(self, player: Player, meter: &mut Meter<'_>) -> Result<Option<f64>, Stopped> {
        self.visit_stages(player, meter, |_| ())
    }

    /// Like [`Self::chance`], and shows `visit` each encounter's stages, by the number of flasks.
    ///
    /// The encounters come from the last back to the first. They come with one life, then with two, and so on until more
    /// lives change nothing.
    pub fn visit_stages(
        self,
        player: Player,
        meter: &mut Meter<'_>,
        mut visit: impl FnMut(&[Stage]),
    ) -> Result<Option<f64>, Stopped> {
        if self.energy > limits::FIGHT_ENERGY {
            return Ok(None);
        }
        let affordable_lives = limits::FIGHT_WORK / self.work().max(1);
        if affordable_lives < self.lives.min(LIVES_LIKELY_NEEDED) as u64 {
            return Ok(None);
        }
        let width = self.flasks + 1;
        let length = self.energy as usize;
        let _memory = memory::TABLES.reserve(length * (width * 9 + 160));
        // For each encounter and number of flasks: the chance with full energy and one life fewer.
        let mut after_a_fall = vec![0.0; width * self.transitions.encounters()];
        let mut stages = Stages::new(&self.transitions.flask, width, length);
        let mut chance = 1.0;
        for life in 0..self.lives as u64 {
            if life >= affordable_lives || life as usize * after_a_fall.len() > limits::CHANCE_STEPS / 8 {
                return Ok(None);
            }
            meter.spend(width * length)?;
            stages.go_to_the_end();
            let mut is_settled = true;
            for (transition, fallen) in self.transitions.iter().zip(after_a_fall.chunks_mut(width)).rev() {
                stages.step_back(transition, fallen, player, meter)?;
                for (stage, fallen) in stages.by_flasks.iter().zip(fallen) {
                    let with_full_energy = stage.chances[length - 1];
                    is_settled &= (with_full_energy - *fallen).abs() <= with_full_energy * f64::EPSILON;
                    *fallen = with_full_energy;
                }
                visit(&stages.by_flasks);
            }
            chance = stages.by_flasks[self.flasks].chances[length - 1];
            if is_settled {
                break;
            }
        }
        Ok(Some(chance))
    }
}

/// The stages at the moment that the induction has come back to.
struct Stages<'a> {
    by_flasks: Vec<Stage>,
    encounter: Carrier<'a>,
    flask: Carrier<'a>,
    /// Room for the chances of a player who drinks.
    drinking: Vec<f64>,
}

impl<'a> Stages<'a> {
    /// There are `width` of them, each with `length` energies.
    fn new(flask: &'a Transition, width: usize, length: usize) -> Self {
        Self {
            by_flasks: vec![Stage { chances: vec![1.0; length], drinks: Vec::new() }; width],
            encounter: Carrier::new(flask),
            flask: Carrier::new(flask),
            drinking: Vec::new(),
        }
    }

    /// After the last encounter, every hero who stands has won.
    fn go_to_the_end(&mut self) {
        for stage in &mut self.by_flasks {
            stage.chances.fill(1.0);
        }
    }

    /// Turns the stages after an `encounter` into those before it. `fallen` has the chances after losing a life there.
    fn step_back(
        &mut self,
        encounter: &'a Transition,
        fallen: &[f64],
        player: Player,
        meter: &mut Meter<'_>,
    ) -> Result<(), Stopped> {
        self.encounter.turn_to(encounter);
        for (flasks, &fallen) in fallen.iter().enumerate() {
            self.encounter.backward(&mut self.by_flasks[flasks].chances, fallen, meter)?;
            if flasks > 0 {
                self.drinking.clone_from(&self.by_flasks[flasks - 1].chances);
                self.flask.backward(&mut self.drinking, 0.0, meter)?;
                self.by_flasks[flasks].choose(&self.drinking, player);
            }
        }
        Ok(())
    }
}

impl Stage {
    /// Decides at each energy whether the player drinks. Where they do, the chance becomes that of `drinking`.
    fn choose(&mut self, drinking: &[f64], player: Player) {
        let full = drinking.len();
        self.drinks.resize(full, false);
        let entries = self.chances.iter_mut().zip(&mut self.drinks).zip(drinking);
        for (index, ((chance, drinks), &drinking)) in entries.enumerate() {
            *drinks = match player {
                Player::Best => drinking > *chance + WORTH_A_FLASK,
                Player::Novice => 2 * (index + 1) <= full,
            };
            if *drinks {
                *chance = drinking;
            }
        }
    }
}
