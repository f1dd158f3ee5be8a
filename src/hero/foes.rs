//! One hero against each of a level's enemies, at every strength that the level's gains can give.
//!
//! A fight has three parts: the hero's turn, the enemy's turn, and who begins. Each reads only some of the hero's
//! stats, so each has a ladder of its own, and the work grows with the sum of the ladders and not with their product.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, Mutex, PoisonError};

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use super::effect::Luck;
use super::fight::{Begins, Duel, Fight, Turns};
use super::ladder::{Gain, Ladder};
use super::turn::Turn;
use crate::confidence::Confidence;
use crate::limits;

/// The chances that the remembered fights may hold before they are forgotten.
const REMEMBERED: usize = 1 << 22;

/// A thing with `hp`, and the stats that one object has in place of the thing's.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Fighter {
    pub thing: String,
    pub stats: Vec<(String, String)>,
}

/// What the hero has gained: a rung of each ladder.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Strength([u32; 3]);

/// The three parts of a fight, each for every rung of its ladder.
#[derive(Debug)]
pub struct Enemy {
    /// Missing where the hero cannot hurt it.
    pub turns: Vec<Option<Arc<Turns>>>,
    pub strikes: Vec<Turn>,
    pub begins: Vec<Begins>,
}

/// The damage of an enemy at whatever strength beats it.
#[derive(Clone, Copy, Debug)]
pub struct Extremes {
    pub least: i64,
    /// With any luck.
    pub most: i64,
    pub has_worst_dice: bool,
    pub has_dice: bool,
}

#[derive(Debug, Default)]
pub struct Foes {
    /// Stands for all the rest in a hash.
    pub fingerprint: u128,
    pub enemies: IndexMap<Fighter, Enemy>,
    pub gains: IndexSet<Gain>,
    pub ladders: [Ladder; 3],
    /// Whether some gain, at some strength, may make some fight worse.
    pub gains_may_hurt: bool,
    pub fights: Mutex<Remembered>,
}

#[derive(Debug, Default)]
pub struct Remembered {
    fights: FxHashMap<(usize, Strength), Arc<Fight>>,
    size: usize,
}

impl Foes {
    pub fn after(&self, Strength(rungs): Strength, gain: usize) -> Strength {
        Strength([0, 1, 2].map(|part| self.ladders[part].after(rungs[part], gain)))
    }

    fn parts(&self, enemy: usize, Strength(rungs): Strength) -> Option<(&Arc<Turns>, &Turn, Begins)> {
        let (Enemy { turns, strikes, begins }, rungs) = (&self.enemies[enemy], rungs.map(|rung| rung as usize));
        Some((turns[rungs[0]].as_ref()?, &strikes[rungs[1]], begins[rungs[2]]))
    }

    /// The least damage of a fight, and the most if it has worst dice. Nothing if it cannot be won.
    pub fn range(&self, enemy: usize, strength: Strength) -> Option<(i64, Option<i64>)> {
        self.parts(enemy, strength).map(|(turns, strikes, begins)| turns.damage(strikes.extremes(), begins))
    }

    /// The damage of a fight that can be won. Without worst dice, it is what the fight stays within with `confidence`.
    pub fn damage(&self, enemy: usize, strength: Strength, luck: Luck, confidence: Confidence) -> Option<i64> {
        let within = |Confidence(chance)| self.fight(enemy, strength).map(|fight| fight.within(chance));
        match (luck, self.range(enemy, strength)) {
            (Luck::Unhurt, _) => Some(0),
            (_, None) => None,
            (Luck::Worst, Some((_, most))) => most.or_else(|| within(confidence)),
            (Luck::Within(chance), Some((least, most))) if most != Some(least) => within(chance),
            (_, Some((least, _))) => Some(least),
        }
    }

    pub fn fight(&self, enemy: usize, strength: Strength) -> Option<Arc<Fight>> {
        let (turns, strikes, begins) = self.parts(enemy, strength)?;
        let mut known = self.fights.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(fight) = known.fights.get(&(enemy, strength)) {
            return Some(fight.clone());
        } else if known.size > REMEMBERED {
            *known = Remembered::default();
        }
        let fight = Arc::new(Fight::new(0, &[&Duel::new("", Some(turns.clone()), strikes.clone())], begins));
        known.size += 32 + fight.damage.chances.len();
        known.fights.insert((enemy, strength), fight.clone());
        Some(fight)
    }
}

impl Enemy {
    /// Nothing if no strength beats it.
    pub fn extremes(&self) -> Option<Extremes> {
        // Damage grows with each of the three parts, so only the extreme rungs of each need be tried.
        let rounds = || self.strikes.iter().map(Turn::extremes);
        let widest = rounds().max_by_key(|(weakest, strongest)| strongest - weakest);
        let rounds = [rounds().min(), rounds().max(), rounds().max_by_key(|&(_, strongest)| strongest), widest];
        let mut begins = self.begins.clone();
        begins.sort_by_key(|begins| begins.map(|chance| chance.is_some()));
        begins.dedup_by_key(|begins| begins.map(|chance| chance.is_some()));
        let ranges = self.turns.iter().flatten().flat_map(|turns| {
            begins
                .iter()
                .flat_map(move |&begins| rounds.into_iter().flatten().map(move |round| turns.damage(round, begins)))
        });
        let extremes = |(least, most): (i64, Option<i64>)| Extremes {
            least,
            most: most.unwrap_or(least.max(limits::FIGHT_ENERGY)),
            has_worst_dice: most.is_some(),
            has_dice: most != Some(least),
        };
        ranges.map(extremes).reduce(|a, b| Extremes {
            least: a.least.min(b.least),
            most: a.most.max(b.most),
            has_worst_dice: a.has_worst_dice && b.has_worst_dice,
            has_dice: a.has_dice || b.has_dice,
        })
    }
}

impl Hash for Foes {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.fingerprint.hash(state);
    }
}
