//! The chance of a hero who keeps to one path, whatever the dice do.

use super::blow::{Blow, Blows, TooWide, need};
use crate::dungeon::Dungeon;
use crate::dungeon::need::{Meeting, meetings};
use crate::hero::Distribution;
use crate::odds::FINEST;

pub struct Route<'a> {
    dungeon: &'a Dungeon,
    blows: Vec<(Meeting, Blow)>,
}

/// How runs fare at one thing on the path.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command line shows the steps"))]
pub struct Leg {
    pub meeting: Meeting,
    /// The damage to expect; healing is below 0.
    pub damage: f64,
    /// The share of all runs that end here.
    pub deaths: f64,
    /// The health to expect of those who live.
    pub health: f64,
}

impl<'a> Route<'a> {
    pub fn new(dungeon: &'a Dungeon, path: &[usize]) -> Self {
        let blows = Blows::new(dungeon);
        Self { dungeon, blows: meetings(dungeon, path).map(|met| (met, blows.of(met.content, met.strength))).collect() }
    }

    fn survives(&self, health: i64, damage: fn(&Blow) -> Option<i64>) -> bool {
        let damages = self.blows.iter().map(|(_, blow)| damage(blow));
        need(damages, 1, self.dungeon.cap(health)).is_some_and(|need| need <= health)
    }

    /// Whether it wins under the worst dice.
    pub fn is_certain(&self, health: i64) -> bool {
        self.survives(health, Blow::most)
    }

    /// Nothing if the rolls are too wide. Only a certain win gives 1, and only a certain loss 0.
    pub fn chance(&self, health: i64) -> Option<f64> {
        if self.is_certain(health) {
            return Some(1.0);
        } else if !self.survives(health, Blow::least) {
            return Some(0.0);
        }
        let carry = |runs, (_, blow): &(Meeting, Blow)| blow.carry(&runs, self.dungeon.cap(health));
        self.blows.iter().try_fold(Distribution::certain(health), carry).ok().map(|runs| uncertain(runs.total()))
    }

    /// Nothing if the rolls are too wide.
    pub fn legs(&self, health: i64) -> Option<Vec<Leg>> {
        let mut runs = Distribution::certain(health);
        let leg = |(meeting, blow): &(Meeting, Blow)| -> Result<Leg, TooWide> {
            let alive = runs.total();
            runs = blow.carry(&runs, self.dungeon.cap(health))?;
            let (damage, deaths) = (blow.with_damages(0, Distribution::mean)?, alive - runs.total());
            let (deaths, health) =
                (if deaths < FINEST { 0.0 } else { deaths }, runs.mean() / runs.total().max(f64::MIN_POSITIVE));
            Ok(Leg { meeting: *meeting, damage, deaths, health })
        };
        self.blows.iter().map(leg).collect::<Result<_, _>>().ok()
    }
}

/// The chance of what is neither sure nor impossible, however it was rounded.
pub(super) fn uncertain(chance: f64) -> f64 {
    chance.clamp(FINEST, 1.0_f64.next_down())
}
