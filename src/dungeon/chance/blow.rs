//! What one thing may do to health. Healing is damage below 0.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::dungeon::{Action, Cell, Dungeon};
use crate::hero::foes::Strength;
use crate::hero::{Distribution, Effect, Scaling};
use crate::limits;

#[derive(Clone)]
pub enum Blow {
    Fixed(i64),
    Rolled(Rc<Roll>),
    /// An enemy that cannot be beaten.
    Fatal,
}

pub struct Roll {
    least: i64,
    most: Option<i64>,
    /// Missing for dice that are too wide to list.
    damages: Option<Distribution>,
    /// Whether damage from [`limits::FIGHT_ENERGY`] up is left out of those.
    is_cut: bool,
    dice: Option<(Effect, Scaling)>,
}

/// A roll or a health is past the limits of exact chances.
#[derive(Clone, Copy, Debug)]
pub struct TooWide;

/// The blows of a dungeon, each worked out when it is first needed.
pub struct Blows<'a> {
    dungeon: &'a Dungeon,
    known: RefCell<FxHashMap<(usize, Strength), Blow>>,
}

impl<'a> Blows<'a> {
    pub fn new(dungeon: &'a Dungeon) -> Self {
        Self { dungeon, known: RefCell::default() }
    }

    #[inline]
    pub fn of(&self, content: Cell, strength: Strength) -> Blow {
        match content {
            Cell::Wall => Blow::Fatal,
            Cell::Amount(amount) => Blow::Fixed(-self.dungeon.scaling.apply(amount.into())),
            Cell::Feature(feature) => {
                let action = &self.dungeon.map.features[feature].action;
                let strength = if let Action::Fight(_) = action { strength } else { Strength::default() };
                let work_out = || self.work_out(action, strength).unwrap_or(Blow::Fatal);
                self.known.borrow_mut().entry((feature, strength)).or_insert_with(work_out).clone()
            }
        }
    }

    fn work_out(&self, action: &Action, strength: Strength) -> Option<Blow> {
        let Dungeon { foes, scaling, .. } = self.dungeon;
        let roll = match action {
            Action::Effect(effect) => match effect.extremes(*scaling) {
                (worst, luckiest) if worst == luckiest => return Some(Blow::Fixed(-worst)),
                (worst, luckiest) => {
                    let (damages, dice) = (effect.damages(*scaling), Some((effect.clone(), *scaling)));
                    Roll { least: -luckiest, most: Some(-worst), damages, is_cut: false, dice }
                }
            },
            Action::Fight(fighter) => {
                let enemy = foes.enemies.get_index_of(fighter)?;
                let (least, most) = foes.range(enemy, strength)?;
                if most == Some(least) {
                    return Some(Blow::Fixed(least));
                }
                let damages = foes.fight(enemy, strength)?.damage.clone();
                Roll { least, most, is_cut: damages.total() < 1.0 - 1e-10, damages: Some(damages), dice: None }
            }
            _ => return Some(Blow::Fixed(0)),
        };
        Some(Blow::Rolled(roll.into()))
    }
}

impl Blow {
    /// The damage under the luckiest dice, if it can be survived at all.
    #[inline]
    pub fn least(&self) -> Option<i64> {
        match self {
            Self::Fixed(damage) => Some(*damage),
            Self::Rolled(roll) => Some(roll.least),
            Self::Fatal => None,
        }
    }

    /// The damage under the worst dice, if there are any and it can be survived.
    pub fn most(&self) -> Option<i64> {
        if let Self::Rolled(roll) = self { roll.most } else { self.least() }
    }

    /// Calls `with` the chances of its damage, for a hero with at most this `health`. Those that are missing are fatal.
    pub fn with_damages<T>(&self, health: i64, with: impl FnOnce(&Distribution) -> T) -> Result<T, TooWide> {
        match self {
            Self::Fixed(damage) => Ok(with(&Distribution::certain(*damage))),
            Self::Rolled(roll) if roll.is_cut && health > limits::FIGHT_ENERGY => Err(TooWide),
            Self::Rolled(roll) => roll.damages.as_ref().map(with).ok_or(TooWide),
            Self::Fatal => Ok(with(&Distribution::default())),
        }
    }

    /// The damage of one throw at a hero with this `health`.
    #[inline]
    pub fn throw(&self, health: i64, random: &mut fastrand::Rng) -> Result<i64, TooWide> {
        match self {
            Self::Fixed(damage) => Ok(*damage),
            Self::Rolled(roll) if let Some((effect, scaling)) = &roll.dice => {
                let groups = effect.dice().groups.iter().flat_map(|group| (0..group.count).map(move |_| group));
                let faces =
                    groups.map(|die| i64::from(random.u32(1..=die.faces)) * if die.subtracted { -1 } else { 1 });
                Ok(-effect.change(effect.dice().bonus + faces.sum::<i64>(), *scaling))
            }
            _ => self.with_damages(health, |damages| damages.quantile(random.f64()).unwrap_or(health)),
        }
    }

    /// The shares of runs at each health after it, from those `before`. Runs that die are left out.
    pub fn carry(&self, before: &Distribution, cap: i64) -> Result<Distribution, TooWide> {
        let highest = before.least + before.chances.len() as i64;
        let mut after = self.with_damages(highest, |damages| before.plus(&damages.negated(), i64::MAX))?;
        let dead = (1 - after.least).clamp(0, after.chances.len() as i64);
        after.chances.drain(..dead as usize);
        after.least += dead;
        let below = cap.saturating_sub(after.least).clamp(0, after.chances.len() as i64) as usize;
        if below < after.chances.len() {
            let spilled = after.chances.drain(below..).sum();
            after.chances.push(spilled);
            after.least = after.least.min(cap);
        }
        if after.chances.len() as i64 > 4 * limits::FIGHT_ENERGY { Err(TooWide) } else { Ok(after) }
    }
}

/// The least health that lives through `damages` in turn and has `after` left, unless the `cap` is too low for that.
pub fn need(damages: impl DoubleEndedIterator<Item = Option<i64>>, after: i64, cap: i64) -> Option<i64> {
    damages
        .rev()
        .try_fold(after, |after, damage| Some(after.saturating_add(damage?).max(1)).filter(|&need| need <= cap))
}
