//! An amount of damage, and the health that it takes to live through a series of them. Healing is damage below 0.
//!
//! The searches take every roll as the level's luck has it, so for them damage is fixed or fatal. The chances use
//! [`FairDice`], under which it may also be rolled.

use std::cell::{self, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::effort::GaveUp;
use super::{Action, Aim, Cell, Dungeon, MaxHealth};
use crate::formula::Distribution;
use crate::hero::foes::{Fighter, Strength};
use crate::hero::{Damage, Effect, Scaling};
use crate::support::budget::{Budget, Meter, Stopped};
use crate::support::limits;

/// What one thing does to health.
#[derive(Clone)]
pub enum ThingDamage {
    Fixed(i64),
    Rolled(Rc<RolledDamage>),
    /// That of an enemy that cannot be beaten.
    Fatal,
}

pub struct RolledDamage {
    least: i64,
    /// Missing for a fight that can go on for ever.
    most: Option<i64>,
    /// Missing for dice that are too wide to list.
    listed: Option<Arc<Damage>>,
    /// Whether the list leaves out damage from [`limits::FIGHT_ENERGY`] up.
    is_cut_off: bool,
    /// The dice to throw, unless it is a fight.
    dice: Option<(Effect, Scaling)>,
}

impl ThingDamage {
    /// The amount under the luckiest dice, if it can be survived at all.
    #[inline]
    pub fn least(&self) -> Option<i64> {
        match self {
            Self::Fixed(amount) => Some(*amount),
            Self::Rolled(roll) => Some(roll.least),
            Self::Fatal => None,
        }
    }

    /// The amount under the worst dice, if there are worst dice and it can be survived.
    #[inline]
    pub fn most(&self) -> Option<i64> {
        match self {
            Self::Fixed(amount) => Some(*amount),
            Self::Rolled(roll) => roll.most,
            Self::Fatal => None,
        }
    }

    /// Whether it leaves health as it is, whatever the dice do.
    #[inline]
    pub fn is_zero(&self) -> bool {
        matches!(self, Self::Fixed(0))
    }

    /// Calls `read` with the chance of each amount, for a hero with at most this `health`. If the chances add up to
    /// less than 1, the rest is fatal.
    pub fn with_distribution<T>(&self, health: i64, read: impl FnOnce(&Distribution) -> T) -> Result<T, GaveUp> {
        match self {
            Self::Fixed(amount) => Ok(read(&Distribution::certain(*amount))),
            Self::Rolled(roll) if roll.is_cut_off && health > limits::FIGHT_ENERGY => Err(GaveUp::TooLarge),
            Self::Rolled(roll) => roll.listed.as_ref().map(|listed| read(&listed.chances)).ok_or(GaveUp::TooLarge),
            Self::Fatal => Ok(read(&Distribution::default())),
        }
    }

    /// One random amount, for a hero with this `health`.
    #[inline]
    pub fn sample(&self, health: i64, random: &mut fastrand::Rng) -> Result<i64, GaveUp> {
        match self {
            Self::Fixed(amount) => Ok(*amount),
            Self::Rolled(roll) if let Some((effect, scaling)) = &roll.dice => {
                Ok(-effect.change(effect.dice().throw(random), *scaling))
            }
            _ => self.with_distribution(health, |amounts| amounts.quantile(random.f64()).unwrap_or(health)),
        }
    }

    /// The share of runs at each health after this damage, from the shares `before` it. Runs that die are left out.
    pub fn apply(&self, before: &Distribution, cap: i64, meter: &mut Meter<'_>) -> Result<Distribution, GaveUp> {
        let highest = before.least + before.chances.len() as i64;
        let mut after =
            self.with_distribution(highest, |amounts| before.try_plus(&amounts.negated(), i64::MAX, meter))??;

        let dead = (1 - after.least).clamp(0, after.chances.len() as i64);
        after.chances.drain(..dead as usize);
        after.least += dead;

        let below_cap = cap.saturating_sub(after.least).clamp(0, after.chances.len() as i64) as usize;
        if below_cap < after.chances.len() {
            let at_cap = after.chances.drain(below_cap..).sum();
            after.chances.push(at_cap);
            after.least = after.least.min(cap);
        }
        if after.chances.len() as i64 > 4 * limits::FIGHT_ENERGY {
            return Err(GaveUp::TooLarge);
        }
        Ok(after)
    }
}

/// The damage of each thing in a dungeon under fair dice, for one piece of work. Each is worked out when it is first
/// needed.
///
/// So that inner loops need not handle errors, a damage that was stopped counts as fatal. Nothing that rests on these
/// damages may be used without a [`Self::check`] at the end.
pub struct FairDice<'a> {
    dungeon: &'a Dungeon,
    /// By feature and the hero's strength.
    known: RefCell<FxHashMap<(usize, Strength), ThingDamage>>,
    meter: RefCell<Meter<'a>>,
    was_stopped: cell::Cell<bool>,
}

impl<'a> FairDice<'a> {
    pub fn new(dungeon: &'a Dungeon, budget: &Budget<'a>) -> Self {
        Self { dungeon, known: RefCell::default(), meter: RefCell::new(budget.meter()), was_stopped: false.into() }
    }

    /// Whether all the damages that were given so far are true.
    pub fn check(&self) -> Result<(), Stopped> {
        if self.was_stopped.get() { Err(Stopped) } else { Ok(()) }
    }

    #[inline]
    pub fn damage(&self, content: Cell, strength: Strength) -> ThingDamage {
        match content {
            Cell::Wall => ThingDamage::Fatal,
            Cell::Amount(amount) => ThingDamage::Fixed(-self.dungeon.scaling.apply(amount.into())),
            Cell::Feature(feature) => match &self.dungeon.map.features[feature].action {
                Action::Effect(effect) => self.remembered(feature, Strength::default(), || self.of_effect(effect)),
                Action::Fight(fighter) => self.remembered(feature, strength, || self.of_fight(fighter, strength)),
                _ => ThingDamage::Fixed(0),
            },
        }
    }

    #[inline]
    fn remembered(
        &self,
        feature: usize,
        strength: Strength,
        work_out: impl FnOnce() -> Result<ThingDamage, Stopped>,
    ) -> ThingDamage {
        let work_out_or_note_stop = || {
            work_out().unwrap_or_else(|Stopped| {
                self.was_stopped.set(true);
                ThingDamage::Fatal
            })
        };
        self.known.borrow_mut().entry((feature, strength)).or_insert_with(work_out_or_note_stop).clone()
    }

    fn of_effect(&self, effect: &Effect) -> Result<ThingDamage, Stopped> {
        let scaling = self.dungeon.scaling;
        let (worst, luckiest) = effect.extremes(scaling);
        if worst == luckiest {
            return Ok(ThingDamage::Fixed(-worst));
        }
        let listed = if luckiest - worst <= limits::FIGHT_ENERGY {
            effect.damage(scaling, i64::MAX, &mut self.meter.borrow_mut())?
        } else {
            None
        };
        Ok(ThingDamage::Rolled(Rc::new(RolledDamage {
            least: -luckiest,
            most: Some(-worst),
            listed: listed.map(Arc::new),
            is_cut_off: false,
            dice: Some((effect.clone(), scaling)),
        })))
    }

    fn of_fight(&self, fighter: &Fighter, strength: Strength) -> Result<ThingDamage, Stopped> {
        let foes = &self.dungeon.foes;
        let Some(enemy) = foes.enemies.get_index_of(fighter) else { return Ok(ThingDamage::Fatal) };
        let Some((least, most)) = foes.range(enemy, strength) else { return Ok(ThingDamage::Fatal) };
        if most == Some(least) {
            return Ok(ThingDamage::Fixed(least));
        }
        let listed = foes.try_fight(enemy, strength, &mut self.meter.borrow_mut())?;
        let is_cut_off = listed.as_ref().is_some_and(|listed| listed.chances.total() < 1.0 - 1e-10);
        Ok(ThingDamage::Rolled(Rc::new(RolledDamage { least, most, listed, is_cut_off, dice: None })))
    }
}

/// What the searches make as small as they can, for a hero who takes `amounts` of damage in this order. That *cost* is
/// the least starting health, or under [`Aim::MostLeft`] the health that is left, with a minus sign. Gives `None` if
/// the cap is too low, or if that hero dies.
pub fn cost_of(dungeon: &Dungeon, amounts: &[i64]) -> Option<i64> {
    let Aim::MostLeft(mut health) = dungeon.aim else {
        return HealthNeed::of(amounts.iter().copied().map(Some), 1)?.starting_health(dungeon.max_health);
    };
    let cap = dungeon.cap(health);
    for amount in amounts {
        health = cap.min(health - amount);
        if health <= 0 {
            return None;
        }
    }
    Some(-health)
}

/// The health that it takes to live through a series of damages.
///
/// Going backwards, the health needed before a damage is what is needed after it plus the damage, and at least 1. A cap
/// takes nothing away from a hero who has just what is needed, as long as no need is above the cap.
#[derive(Clone, Copy)]
pub struct HealthNeed {
    at_start: i64,
    /// The most that is needed at any time.
    peak: i64,
}

impl HealthNeed {
    /// The need of a hero who takes `amounts` of damage in this order, and must have `left` health afterwards. The
    /// amounts are those of [`ThingDamage::least`] or [`ThingDamage::most`], so a missing one cannot be survived.
    #[inline]
    pub fn of(amounts: impl DoubleEndedIterator<Item = Option<i64>>, left: i64) -> Option<Self> {
        let mut need = Self { at_start: left, peak: left };
        for amount in amounts.rev() {
            need.at_start = need.at_start.saturating_add(amount?).max(1);
            need.peak = need.peak.max(need.at_start);
        }
        Some(need)
    }

    /// The least health to begin with, unless healing stops at a `cap` that is too low.
    #[inline]
    pub fn under_cap(self, cap: i64) -> Option<i64> {
        (self.peak <= cap).then_some(self.at_start)
    }

    /// The least health to start a level with, unless its `max_health` is too low.
    pub fn starting_health(self, max_health: MaxHealth) -> Option<i64> {
        match max_health {
            MaxHealth::Unlimited => Some(self.at_start),
            MaxHealth::Start => Some(self.peak),
            MaxHealth::Fixed(cap) => self.under_cap(cap),
        }
    }
}
