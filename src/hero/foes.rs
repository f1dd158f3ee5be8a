//! One hero against each of a level's enemies, at every strength that the level's gains can give.
//!
//! A fight has three parts: the hero's turn, the enemy's turn, and who begins. Each reads only some of the hero's
//! stats, so each has a ladder of its own, and the work grows with the sum of the ladders and not with their product.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::cutoff::Cutoff;
use super::damage::{Damage, FATAL};
use super::effect::Luck;
use super::fight::{Duel, Fight, Initiative, damage_range};
use super::kill::TurnsToKill;
use super::ladder::{Gain, Ladder};
use super::turn::Turn;
use crate::result::confidence::Confidence;
use crate::support::budget::{Meter, Stopped, run_to_end};
use crate::support::cache::Cache;

/// How many chances the cache of fights may hold.
const CAPACITY: usize = 1 << 22;

/// A thing with `hp`, and the stats that one object has in place of the thing's.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Fighter {
    pub thing: String,
    pub stats: Vec<(String, String)>,
}

/// What the hero has gained, as a rung of each of the [`Ladders`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Strength {
    offence: u32,
    defence: u32,
    speed: u32,
}

/// What gains can add to the stats that each part of a fight reads.
#[derive(Debug, Default)]
pub struct Ladders {
    /// For the hero's turn.
    pub offence: Ladder,
    /// For the enemy's turn.
    pub defence: Ladder,
    /// For who begins.
    pub speed: Ladder,
}

/// The three parts of a fight against one kind of enemy.
#[derive(Debug)]
pub struct Enemy {
    /// For each rung of offence. It is missing where the hero cannot hurt the enemy.
    pub turns: Vec<Option<Arc<TurnsToKill>>>,
    /// The enemy's turn, for each rung of defence.
    pub strikes: Vec<Turn>,
    /// For each rung of speed.
    pub initiatives: Vec<Initiative>,
}

/// Bounds on an enemy's damage, over all the strengths that can beat it.
#[derive(Clone, Copy, Debug)]
pub struct Extremes {
    pub least: i64,
    /// A fight that has no worst dice counts with damage that fells any hero.
    pub most: i64,
    pub has_worst_dice: bool,
    pub has_dice: bool,
}

#[derive(Debug)]
pub struct Foes {
    /// It stands for all the rest in a hash.
    fingerprint: u128,
    pub enemies: IndexMap<Fighter, Enemy>,
    pub gains: IndexSet<Gain>,
    ladders: Ladders,
    /// Whether some gain, at some strength, may make some fight worse.
    pub gains_may_hurt: bool,
    /// By the index of the enemy, and the hero's strength.
    fights: Cache<(usize, Strength), Arc<Damage>>,
}

impl Default for Foes {
    fn default() -> Self {
        Self::new(0, IndexSet::new(), Ladders::default())
    }
}

impl Foes {
    /// It has no enemy yet.
    pub fn new(fingerprint: u128, gains: IndexSet<Gain>, ladders: Ladders) -> Self {
        let fights = Cache::new(CAPACITY, |damage: &Arc<Damage>| damage.chances.chances.len());
        Self { fingerprint, enemies: IndexMap::new(), gains, ladders, gains_may_hurt: false, fights }
    }

    pub fn ladders(&self) -> &Ladders {
        &self.ladders
    }

    /// The strength after taking the gain with this index.
    pub fn after(&self, strength: Strength, gain: usize) -> Strength {
        Strength {
            offence: self.ladders.offence.after(strength.offence, gain),
            defence: self.ladders.defence.after(strength.defence, gain),
            speed: self.ladders.speed.after(strength.speed, gain),
        }
    }

    /// The first enemy whom the hero may miss for ever, so that the fight has no worst dice.
    pub fn without_worst_dice(&self) -> Option<&Fighter> {
        let is_endless = |enemy: &Enemy| enemy.extremes().is_some_and(|damage| !damage.has_worst_dice);
        self.enemies.iter().find(|(_, enemy)| is_endless(enemy)).map(|(fighter, _)| fighter)
    }

    /// The three parts of a fight, if it can be won.
    fn parts(&self, enemy: usize, strength: Strength) -> Option<(&Arc<TurnsToKill>, &Turn, Initiative)> {
        let enemy = &self.enemies[enemy];
        let turns = enemy.turns[strength.offence as usize].as_ref()?;
        Some((turns, &enemy.strikes[strength.defence as usize], enemy.initiatives[strength.speed as usize]))
    }

    /// The least damage of a fight, and the most if it has worst dice. `None` if it cannot be won.
    pub fn range(&self, enemy: usize, strength: Strength) -> Option<(i64, Option<i64>)> {
        let (turns, enemy_turn, initiative) = self.parts(enemy, strength)?;
        Some(damage_range(turns, enemy_turn.extremes(), initiative))
    }

    /// The damage of a fight with this `luck`, or `None` if it cannot be won. Where a fight has no worst dice, the
    /// damage that it stays within with `confidence` stands in for them.
    pub fn damage(&self, enemy: usize, strength: Strength, luck: Luck, confidence: Confidence) -> Option<i64> {
        if luck == Luck::Unhurt {
            return Some(0);
        }
        let (least, most) = self.range(enemy, strength)?;
        let Confidence(chance) = match luck {
            Luck::Worst if most.is_some() => return most,
            Luck::Worst => confidence,
            Luck::Within(chance) if most != Some(least) => chance,
            _ => return Some(least),
        };
        let damage = run_to_end(|meter| self.try_fight(enemy, strength, meter))?;
        Some(damage.within(chance))
    }

    /// Works out every fight at the hero's first strength, where fights are longest. [`Foes::damage`] cannot be stopped,
    /// so a search does this beforehand.
    pub fn prepare(&self, meter: &mut Meter<'_>) -> Result<(), Stopped> {
        for enemy in 0..self.enemies.len() {
            self.try_fight(enemy, Strength::default(), meter)?;
        }
        Ok(())
    }

    /// The damage of a fight, or `None` if it cannot be won.
    pub fn try_fight(
        &self,
        enemy: usize,
        strength: Strength,
        meter: &mut Meter<'_>,
    ) -> Result<Option<Arc<Damage>>, Stopped> {
        let Some((turns, enemy_turn, initiative)) = self.parts(enemy, strength) else { return Ok(None) };
        let damage = self.fights.get_or_make((enemy, strength), || {
            let duel = Duel::new("", Some(turns.clone()), enemy_turn.clone());
            Fight::new(0, vec![Arc::new(duel)], initiative).work_out_damage(Cutoff::HIGHEST, meter).map(Arc::new)
        })?;
        Ok(Some(damage))
    }
}

impl Hash for Foes {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.fingerprint.hash(state);
    }
}

impl Enemy {
    /// `None` if no strength beats it.
    pub fn extremes(&self) -> Option<Extremes> {
        // Damage grows with each of the three parts, so only the extreme rounds and initiatives need be tried.
        let rounds = self.extreme_rounds();
        let initiatives = self.distinct_initiatives();
        let mut all: Option<Extremes> = None;
        for turns in self.turns.iter().flatten() {
            for &initiative in &initiatives {
                for &round in &rounds {
                    let (least, most) = damage_range(turns, round, initiative);
                    let one = Extremes::new(least, most);
                    all = Some(all.map_or(one, |all| all.with(one)));
                }
            }
        }
        all
    }

    /// The least and the most damage of its turn, at the rungs where those are lowest, highest or furthest apart.
    fn extreme_rounds(&self) -> Vec<(i64, i64)> {
        let rounds = self.strikes.iter().map(Turn::extremes);
        let lowest_least = rounds.clone().min();
        let highest_least = rounds.clone().max();
        let highest_most = rounds.clone().max_by_key(|&(_, most)| most);
        let widest = rounds.max_by_key(|&(least, most)| most - least);
        [lowest_least, highest_least, highest_most, widest].into_iter().flatten().collect()
    }

    /// One initiative for each choice of who can begin.
    fn distinct_initiatives(&self) -> Vec<Initiative> {
        let who_can_begin = |initiative: &Initiative| (initiative.enemies.is_some(), initiative.hero.is_some());
        let mut initiatives = self.initiatives.clone();
        initiatives.sort_by_key(who_can_begin);
        initiatives.dedup_by_key(|initiative| who_can_begin(initiative));
        initiatives
    }
}

impl Extremes {
    fn new(least: i64, most: Option<i64>) -> Self {
        Self {
            least,
            most: most.unwrap_or(least.max(FATAL)),
            has_worst_dice: most.is_some(),
            has_dice: most != Some(least),
        }
    }

    /// Bounds that hold for both.
    fn with(self, other: Self) -> Self {
        Self {
            least: self.least.min(other.least),
            most: self.most.max(other.most),
            has_worst_dice: self.has_worst_dice && other.has_worst_dice,
            has_dice: self.has_dice || other.has_dice,
        }
    }
}
