//! The chance of a hero who keeps to one path, whatever the dice do.

use crate::dungeon::Dungeon;
use crate::dungeon::damage::{FairDice, HealthNeed, ThingDamage};
use crate::dungeon::effort::{GaveUp, unless_too_large};
use crate::dungeon::path::{Meeting, Path, meetings};
use crate::formula::Distribution;
use crate::result::odds::FINEST;
use crate::support::budget::{Budget, Meter, Stopped};

/// All that acts on one path, each with its damage.
pub struct Route<'a> {
    dungeon: &'a Dungeon,
    damages: Vec<(Meeting, ThingDamage)>,
}

/// How runs fare at one thing on the path.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command line shows the steps"))]
pub struct Leg {
    pub meeting: Meeting,
    /// The damage to expect. Healing is below 0.
    pub damage: f64,
    /// The share of all runs that end here.
    pub deaths: f64,
    /// The health to expect of those who live.
    pub health: f64,
}

impl<'a> Route<'a> {
    pub fn new(dungeon: &'a Dungeon, path: &Path, budget: &Budget<'_>) -> Result<Self, Stopped> {
        let dice = FairDice::new(dungeon, budget);
        let damages = meetings(dungeon, path).map(|met| (met, dice.damage(met.content, met.strength))).collect();
        dice.check()?;
        Ok(Self { dungeon, damages })
    }

    /// Whether it wins under the worst dice.
    pub fn is_certain(&self, health: i64) -> bool {
        self.survives(health, ThingDamage::most)
    }

    /// Gives `None` if the rolls are too wide. Only a certain win gives 1, and only a certain loss 0.
    pub fn chance(&self, health: i64, meter: &mut Meter<'_>) -> Result<Option<f64>, Stopped> {
        if self.is_certain(health) {
            return Ok(Some(1.0));
        }
        if !self.survives(health, ThingDamage::least) {
            return Ok(Some(0.0));
        }
        let mut runs = Distribution::certain(health);
        for (_, damage) in &self.damages {
            let Some(after) = unless_too_large(damage.apply(&runs, self.dungeon.cap(health), meter))? else {
                return Ok(None);
            };
            runs = after;
        }
        Ok(Some(uncertain(runs.total())))
    }

    /// Gives `None` if the rolls are too wide.
    pub fn legs(&self, health: i64, meter: &mut Meter<'_>) -> Result<Option<Vec<Leg>>, Stopped> {
        unless_too_large(self.list_legs(health, meter))
    }

    fn list_legs(&self, health: i64, meter: &mut Meter<'_>) -> Result<Vec<Leg>, GaveUp> {
        let mut runs = Distribution::certain(health);
        let mut legs = Vec::new();
        for (meeting, damage) in &self.damages {
            let alive = runs.total();
            runs = damage.apply(&runs, self.dungeon.cap(health), meter)?;
            let deaths = alive - runs.total();
            legs.push(Leg {
                meeting: *meeting,
                damage: damage.with_distribution(0, Distribution::mean)?,
                deaths: if deaths < FINEST { 0.0 } else { deaths },
                health: runs.mean() / runs.total().max(f64::MIN_POSITIVE),
            });
        }
        Ok(legs)
    }

    /// Whether the hero lives if each damage has this `amount`.
    fn survives(&self, health: i64, amount: fn(&ThingDamage) -> Option<i64>) -> bool {
        let need = HealthNeed::of(self.damages.iter().map(|(_, damage)| amount(damage)), 1);
        need.and_then(|need| need.under_cap(self.dungeon.cap(health))).is_some_and(|needed| needed <= health)
    }
}

/// The chance of what is neither sure nor impossible, however it was rounded.
pub(super) fn uncertain(chance: f64) -> f64 {
    chance.clamp(FINEST, 1.0_f64.next_down())
}
